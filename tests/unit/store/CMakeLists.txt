tarn_test(store tarn_sqlite)
