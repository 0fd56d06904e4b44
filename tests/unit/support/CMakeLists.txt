file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(tarn_test_support STATIC ${sources})
target_include_directories(tarn_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(tarn_test_support PUBLIC tarn_base GTest::gmock GTest::gmock_main)
target_compile_definitions(tarn_test_support PUBLIC TARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(tarn_test_support PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <fmt/format.h> <chrono> <expected> <filesystem> <thread>)
