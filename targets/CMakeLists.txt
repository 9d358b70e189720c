add_layer(amdgpu USES legalizer regbank isel)

foreach(list classes implications intrinsics processors sub_regs)
  add_table(amdgpu list amdgpu/tables/${list} amdgpu/subtarget/${list}.table)
endforeach()
set(isa terms generic pseudo scalar vector compare long convert dual matrix local memory images)
list(TRANSFORM isa REPLACE ".+" "amdgpu/isa/\\0.isa")
add_table(amdgpu instructions amdgpu/tables/instructions ${isa})

embed_files(amdgpu amdgpu_rule_files ${CMAKE_CURRENT_SOURCE_DIR}/amdgpu/rules *.rules)
embed_files(amdgpu amdgpu_meaning_files ${CMAKE_CURRENT_SOURCE_DIR}/amdgpu/isa meanings.isa)
