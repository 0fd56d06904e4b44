tarn_test(vending tarn_vending)
