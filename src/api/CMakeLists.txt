add_subdirectory(door)
add_subdirectory(iceberg_rest)
add_subdirectory(admin)
tarn_library(api PUBLIC tarn_http PRIVATE tarn_admin tarn_iceberg_rest tarn_sqlite)
