# The generator takes only the support files that it needs, so that the tables are not made again
# whenever the IR changes.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(support ${PROJECT_SOURCE_DIR}/mir/support)
add_executable(mirlab-tablegen ${sources}
               ${support}/arena.c ${support}/map.c ${support}/text.c ${support}/vec.c)
set_target_properties(mirlab-tablegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Makes STEM.h and STEM.inc in the current build folder before LIBRARY is compiled. The generator
# leaves unchanged files alone, so a stamp records that it ran.
function(add_table library kind stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem})
  get_filename_component(folder ${output} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  set(products ${output}.h ${output}.inc)
  if(kind STREQUAL instructions)
    list(APPEND products ${output}_terms.h)
  endif()
  add_custom_command(OUTPUT ${output}.stamp
    BYPRODUCTS ${products}
    COMMAND mirlab-tablegen ${kind} ${output} ${ARGN}
    COMMAND ${CMAKE_COMMAND} -E touch ${output}.stamp
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS mirlab-tablegen ${ARGN})
  string(MAKE_C_IDENTIFIER ${stem} name)
  add_custom_target(${name}_table DEPENDS ${output}.stamp)
  add_dependencies(${library} ${name}_table)
endfunction()
