# Builds the console with Vite, into a source file that holds its pages.
find_program(NPM npm HINTS ${PROJECT_SOURCE_DIR}/.pixi/envs/node/bin NO_DEFAULT_PATH REQUIRED)
cmake_path(GET NPM PARENT_PATH node_programs)
set(npm ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${node_programs} ${NPM})
set(packages ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)

add_custom_command(OUTPUT ${packages} DEPENDS package-lock.json
                   COMMAND ${npm} ci --ignore-scripts --no-audit --no-fund --loglevel=error
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   COMMENT "Installing the console's packages" VERBATIM)

add_custom_target(console-packages DEPENDS ${packages})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/dist/pages.cc)
add_custom_command(OUTPUT ${pages} DEPENDS ${packages} ${sources} index.html vite.config.ts embed.ts
                   COMMAND ${npm} run --silent build -- --outDir ${CMAKE_CURRENT_BINARY_DIR}/dist
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   COMMENT "Building the console" VERBATIM)

add_library(tarn_console_pages STATIC ${pages})
add_dependencies(tarn_console_pages console-packages)
target_include_directories(tarn_console_pages PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(tarn_console_pages PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
