// Takes selected MIR to MIR that can be encoded as it stands. docs/encode.md lists the steps.
#pragma once

#include "isel/allocate/allocate.h"
#include "mir/rules/rules.h"

extern const AllocatorTarget amdgpu_allocator;
extern const Vocabulary amdgpu_fold_vocabulary;

// Reports, by name, anything in the function that these steps cannot do correctly. The function
// may be at any stage.
bool amdgpu_codegen_supports(const Function *function);
// False after a refusal, which the function's diagnostics then hold.
bool amdgpu_run_codegen(Function *function, Rulebook *rules, const AllocatorTarget *allocator);
// On physical registers. False, with an error, if some of it is more than can be read.
bool amdgpu_expand_inline_assembly(Function *function);
