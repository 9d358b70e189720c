add_layer(amdgpu USES legalizer regbank isel)

foreach(list classes implications intrinsics processors sub_regs)
  add_table(amdgpu list amdgpu/tables/${list} amdgpu/subtarget/${list}.table)
endforeach()
set(isa terms generic pseudo scalar vector compare long matrix local memory)
list(TRANSFORM isa REPLACE ".+" "amdgpu/isa/\\0.isa")
add_table(amdgpu instructions amdgpu/tables/instructions ${isa})

set(rules ${CMAKE_CURRENT_SOURCE_DIR}/amdgpu/rules)
file(GLOB rule_files CONFIGURE_DEPENDS ${rules}/legalizer/*.rules)
add_custom_command(OUTPUT rule_files.c DEPENDS ${rule_files} ${rules}/embed.cmake
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=rule_files.c -P ${rules}/embed.cmake)
target_sources(amdgpu PRIVATE rule_files.c)
add_table(amdgpu banks amdgpu/tables/banks
          amdgpu/regbank/select/opcodes.banks amdgpu/regbank/select/intrinsics.banks)
add_table(amdgpu banks amdgpu/tables/uniform_banks amdgpu/regbank/uniform/rules.banks)

set(patterns terms moves integer float memory buffers intrinsics matrix)
list(TRANSFORM patterns REPLACE ".+" "amdgpu/select/\\0.patterns")
add_table(amdgpu patterns amdgpu/tables/patterns ${patterns})
