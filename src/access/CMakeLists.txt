tarn_library(access PUBLIC tarn_store)
add_subdirectory(identity)
