tarn_test(storage tarn_storage)
