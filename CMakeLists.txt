cmake_minimum_required(VERSION 3.28)
project(tarn VERSION 0.1.0 LANGUAGES CXX)

option(TARN_TESTS "Build the C++ tests" OFF)
option(TARN_FUZZ "Build the fuzzers, which need Clang" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The release and sanitize presets compile a folder's sources in batches, which saves most of the
# time. Names that are private to a file must therefore be unique within its folder.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Werror=switch -Werror=unused-result
                    -Wno-missing-field-initializers)
# So that no program names the folder in which it was built.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
# gcc takes the unused half of a std::expected for an uninitialised value.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(console)
add_subdirectory(src)
add_subdirectory(bench/disk_limit)
if(TARN_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(TARN_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
