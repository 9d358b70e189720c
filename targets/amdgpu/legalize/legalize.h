// AMDGPU's legality rules, and the C functions that they name.
#pragma once

#include "legalizer/rules/rules.h"

extern const LegalizerTarget amdgpu_legalizer;
// The build embeds them. The list ends in a NULL name.
extern const Source amdgpu_rule_files[];

// Each group of opcodes keeps its own table.
extern const CustomLowering amdgpu_integer_lowerings[];
extern const CustomLowering amdgpu_float_lowerings[];
extern const CustomLowering amdgpu_vector_lowerings[];
extern const CustomLowering amdgpu_memory_lowerings[];
extern const CustomLowering amdgpu_abi_lowerings[];
extern const RuleFunction amdgpu_memory_functions[];
