tarn_library(s3_requests PUBLIC tarn_base PRIVATE tarn_http)
