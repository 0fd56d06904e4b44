tarn_library(catalog
  PUBLIC tarn_access tarn_iceberg tarn_iceberg_avro tarn_storage tarn_store
  PRIVATE tarn_iceberg_json)
