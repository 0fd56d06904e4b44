tarn_library(access PUBLIC tarn_store PRIVATE tarn_json OpenSSL::Crypto)
