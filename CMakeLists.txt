cmake_minimum_required(VERSION 3.20)
project(mirlab VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "GlobalISel legalization and MIR testing workbench for AMD GPUs")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(MIRLAB_WERROR "Treat warnings as errors" OFF)
option(MIRLAB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MIRLAB_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(MIRLAB_FUZZ "Build the libFuzzer targets, with Clang and MIRLAB_SANITIZE's sanitizers" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O3")
# The program and the shared library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -ffp-contract=off)
if(MIRLAB_WERROR)
  add_compile_options(-Werror)
endif()
if(MIRLAB_FUZZ)
  # Tracing each comparison would make a run three times slower.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
if(MIRLAB_SANITIZE OR MIRLAB_FUZZ)
  add_compile_definitions(MIRLAB_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
elseif(MIRLAB_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g1)
  add_link_options(-fsanitize=thread)
else()
  # Loading shared libraries and relocating tables would take longer than most runs do.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -static")
endif()
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

# A library of all C files below the current folder, and of any further SOURCES.
function(add_layer name)
  cmake_parse_arguments(LAYER "" "" "SOURCES;USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(${name} STATIC ${sources} ${LAYER_SOURCES})
  target_link_libraries(${name} PUBLIC ${LAYER_USES})
endfunction()

# Compiles the files below a folder into the target, as an array of Source with this name.
function(embed_files target name folder pattern)
  set(script ${PROJECT_SOURCE_DIR}/utils/tablegen/embed.cmake)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/${pattern})
  add_custom_command(OUTPUT ${name}.c DEPENDS ${files} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} -DPATTERN=${pattern}
                             -P ${script})
  target_sources(${target} PRIVATE ${name}.c)
endfunction()

add_subdirectory(utils/tablegen)
add_subdirectory(mir)
add_subdirectory(legalizer)
add_subdirectory(regbank)
add_subdirectory(isel)
add_subdirectory(targets)
add_subdirectory(utils)

enable_testing()
add_subdirectory(test)
