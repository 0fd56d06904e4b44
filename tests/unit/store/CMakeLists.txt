tarn_test(store tarn_test_stores)
