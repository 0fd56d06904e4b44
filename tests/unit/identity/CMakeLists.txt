tarn_test(identity tarn_oauth tarn_sqlite OpenSSL::Crypto)
