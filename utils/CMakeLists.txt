file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c checks/*.c workbench/*.c)
add_executable(mirlab ${sources})
target_link_libraries(mirlab PRIVATE amdgpu)
target_compile_definitions(mirlab PRIVATE MIRLAB_VERSION="${PROJECT_VERSION}")

# A faulty built-in rule fails the build, not some later run.
add_custom_command(TARGET mirlab POST_BUILD COMMAND mirlab rules --check)
