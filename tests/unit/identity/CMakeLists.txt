tarn_test(identity tarn_oauth tarn_test_stores OpenSSL::Crypto)
