file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c checks/*.c inputs/*.c pipeline/*.c workbench/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(commands STATIC ${sources})
embed_files(commands page_files ${CMAKE_CURRENT_SOURCE_DIR}/workbench/compare/page *)
target_link_libraries(commands PUBLIC amdgpu)
target_compile_definitions(commands PUBLIC MIRLAB_VERSION="${PROJECT_VERSION}")

add_executable(mirlab cli/main.c)
target_link_libraries(mirlab PRIVATE commands)

# A faulty built-in rule fails the build, not some later run.
add_custom_command(TARGET mirlab POST_BUILD COMMAND mirlab rules --check)

add_subdirectory(install)
