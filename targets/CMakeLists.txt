add_layer(amdgpu USES legalizer)

foreach(list classes implications intrinsics processors sub_regs)
  add_table(amdgpu list amdgpu/tables/${list} amdgpu/${list}.table)
endforeach()
set(isa terms generic pseudo scalar)
list(TRANSFORM isa REPLACE ".+" "amdgpu/isa/\\0.isa")
add_table(amdgpu instructions amdgpu/tables/instructions ${isa})
