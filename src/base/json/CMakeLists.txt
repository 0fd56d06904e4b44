tarn_library(json PUBLIC tarn_base Boost::json)
