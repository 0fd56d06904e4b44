tarn_library(http PUBLIC tarn_base PRIVATE Boost::url CURL::libcurl OpenSSL::SSL)
