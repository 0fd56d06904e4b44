find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Optimising test code takes longer than running it.
add_compile_options(-O0)

add_subdirectory(support)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM folders support)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
