add_subdirectory(s3)
tarn_library(vending PUBLIC tarn_catalog tarn_clouds tarn_identity tarn_s3_requests PRIVATE tarn_json)
