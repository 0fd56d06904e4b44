tarn_library(cli PUBLIC tarn_env tarn_http PRIVATE tarn_access tarn_job_process tarn_json
             tarn_postgres tarn_replicas tarn_sqlite tarn_store_transfer
             CLI11::CLI11 tomlplusplus::tomlplusplus)
target_compile_definitions(tarn_cli PRIVATE TARN_VERSION="${PROJECT_VERSION}")

add_executable(tarn main/main.cc)
target_link_libraries(tarn PRIVATE tarn_cli tarn_api)
add_dependencies(tarn tarn-supervisor tarn-worker cloud-modules)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/installer ${PROJECT_BINARY_DIR}/libexec/tarn/installer SYMBOLIC)
