tarn_library(store PUBLIC tarn_base PRIVATE tarn_json)
add_subdirectory(sqlite)
