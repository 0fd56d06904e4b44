# tarn_library(NAME [PUBLIC libs...] [PRIVATE libs...])
# Makes the sources of the current folder the library `tarn_NAME`.
function(tarn_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(tarn_${name} STATIC ${sources})
  target_include_directories(tarn_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tarn_${name} ${ARGN})
endfunction()

# tarn_test(NAME libs...)
# Makes the sources of the current folder the test program `NAME_test`.
function(tarn_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE tarn_test_support ${ARGN})
  target_precompile_headers(${name}_test REUSE_FROM tarn_test_support)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()
