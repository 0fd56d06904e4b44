tarn_test(base tarn_json)
