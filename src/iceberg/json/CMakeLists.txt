tarn_library(iceberg_json PUBLIC tarn_iceberg tarn_json PRIVATE simdjson::simdjson)
