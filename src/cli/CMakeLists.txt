find_library(EDIT_LIBRARY edit REQUIRED)

tarn_library(cli PUBLIC tarn_env tarn_http tarn_json PRIVATE tarn_access tarn_identity
             tarn_job_engines tarn_job_process tarn_operations tarn_postgres tarn_query_jobs tarn_replicas tarn_sqlite
             tarn_store_transfer CLI11::CLI11 mimalloc tomlplusplus::tomlplusplus)
foreach(folder client commands environment grammar importing server settings sql)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  target_sources(tarn_cli PRIVATE ${sources})
endforeach()
target_compile_definitions(tarn_cli PRIVATE TARN_VERSION="${PROJECT_VERSION}")

add_executable(tarn main/allocator.cc main/main.cc main/standard_streams.cc)
target_link_libraries(tarn PRIVATE tarn_cli tarn_api tarn_console_pages mimalloc ${EDIT_LIBRARY})
add_dependencies(tarn tarn-supervisor tarn-worker cloud-modules)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/installer ${PROJECT_BINARY_DIR}/libexec/tarn/installer SYMBOLIC)
