tarn_test(object_stores tarn_buckets tarn_clouds tarn_sqlite)
target_compile_definitions(object_stores_test PRIVATE
                           TARN_MODULES_DIR="${PROJECT_BINARY_DIR}/libexec/tarn")
