tarn_library(identity PUBLIC tarn_access PRIVATE tarn_json Boost::url OpenSSL::Crypto)
