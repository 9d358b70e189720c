add_layer(amdgpu USES legalizer regbank isel)

foreach(list classes implications intrinsics processors sub_regs)
  add_table(amdgpu list amdgpu/tables/${list} amdgpu/subtarget/${list}.table)
endforeach()
set(isa terms generic pseudo scalar vector compare long convert dual matrix local memory images)
list(TRANSFORM isa REPLACE ".+" "amdgpu/isa/\\0.isa")
add_table(amdgpu instructions amdgpu/tables/instructions ${isa})

set(rules ${CMAKE_CURRENT_SOURCE_DIR}/amdgpu/rules)
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${rules}/*.rules)
add_custom_command(OUTPUT rule_files.c DEPENDS ${rule_files} ${rules}/../language/embed.cmake
                   COMMAND ${CMAKE_COMMAND} -DRULES=${rules} -DOUTPUT=rule_files.c
                           -P ${rules}/../language/embed.cmake)
target_sources(amdgpu PRIVATE rule_files.c)
