tarn_library(storage PUBLIC tarn_base PRIVATE Boost::headers)
add_subdirectory(cloud)
