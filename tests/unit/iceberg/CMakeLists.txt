tarn_test(iceberg tarn_iceberg_json)
