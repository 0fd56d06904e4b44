tarn_library(iceberg_avro PUBLIC tarn_base PRIVATE tarn_json zstd::libzstd_shared Snappy::snappy)
