#include "targets/amdgpu/legalize/legalize.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

const LegalizerTarget amdgpu_legalizer = {
    .target = &amdgpu_target,
    .rule_files = amdgpu_rule_files,
    .functions = (const RuleFunction *const[]){amdgpu_memory_functions, NULL},
    .lowerings = (const CustomLowering *const[]){amdgpu_integer_lowerings, amdgpu_float_lowerings,
                                                 amdgpu_vector_lowerings, amdgpu_memory_lowerings,
                                                 amdgpu_abi_lowerings, NULL},
};
