// Gathers the C that AMDGPU's legality rules and lowerings name.
#include "targets/amdgpu/legalize/legalize.h"

const Vocabulary amdgpu_legality_vocabulary = {
    .functions = (const RuleFunction *const[]){amdgpu_memory_functions, NULL},
};

const Vocabulary amdgpu_lowering_vocabulary = {
    .functions =
        (const RuleFunction *const[]){amdgpu_integer_functions, amdgpu_float_functions, NULL},
    .procedures = (const RuleProcedure *const[]){amdgpu_integer_lowerings, amdgpu_float_lowerings,
                                                 amdgpu_vector_lowerings, amdgpu_memory_lowerings,
                                                 amdgpu_abi_lowerings, NULL},
};
