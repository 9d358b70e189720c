// The C functions that AMDGPU's legality rules and lowerings name.
#pragma once

#include "legalizer/rules/rules.h"

extern const Vocabulary amdgpu_legality_vocabulary;
extern const Vocabulary amdgpu_lowering_vocabulary;

// A row for `custom NAME` and `call NAME`.
#define LOWERING(name, opcodes)                        \
    {                                                  \
#name, opcodes, PROCEDURE(Lower, lower_##name) \
    }

// Each group of opcodes keeps its own table.
extern const RuleProcedure amdgpu_integer_lowerings[];
extern const RuleProcedure amdgpu_float_lowerings[];
extern const RuleProcedure amdgpu_vector_lowerings[];
extern const RuleProcedure amdgpu_memory_lowerings[];
extern const RuleProcedure amdgpu_abi_lowerings[];
extern const RuleFunction amdgpu_memory_functions[];
extern const RuleFunction amdgpu_integer_functions[];
extern const RuleFunction amdgpu_float_functions[];
