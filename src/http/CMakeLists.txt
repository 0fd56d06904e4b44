tarn_library(http PUBLIC tarn_base PRIVATE Boost::url)
