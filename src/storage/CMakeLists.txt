tarn_library(storage PUBLIC tarn_base)
add_subdirectory(cloud)
