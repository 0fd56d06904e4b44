tarn_library(door PUBLIC tarn_access tarn_http tarn_json)
