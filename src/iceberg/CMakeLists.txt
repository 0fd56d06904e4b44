tarn_library(iceberg PUBLIC tarn_base)
add_subdirectory(json)
add_subdirectory(avro)
