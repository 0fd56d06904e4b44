tarn_library(store PUBLIC tarn_base PRIVATE tarn_json)
add_subdirectory(sqlite)
add_subdirectory(postgres)
add_subdirectory(transfer)
