file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c checks/*.c)
add_executable(mirlab ${sources})
target_link_libraries(mirlab PRIVATE amdgpu)
target_compile_definitions(mirlab PRIVATE MIRLAB_VERSION="${PROJECT_VERSION}")
