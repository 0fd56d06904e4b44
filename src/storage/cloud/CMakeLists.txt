tarn_library(clouds PUBLIC tarn_storage PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(tarn_clouds PRIVATE TARN_VERSION="${PROJECT_VERSION}")

# tarn_cloud_module(NAME libs...)
# Makes the sources of the current folder libexec/tarn/cloud-NAME.so, which client.h describes.
function(tarn_cloud_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(cloud-${name} MODULE ${sources})
  set_target_properties(cloud-${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tarn)
  target_include_directories(cloud-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(cloud-${name} PRIVATE TARN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(cloud-${name} PRIVATE fmt::fmt ${ARGN})
  target_link_options(cloud-${name} PRIVATE LINKER:--no-undefined)
  add_dependencies(cloud-modules cloud-${name})
endfunction()

add_custom_target(cloud-modules)
add_subdirectory(s3)
add_subdirectory(gcs)
add_subdirectory(azure)
