tarn_test(avro tarn_iceberg_avro tarn_json)
