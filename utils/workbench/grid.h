// The types on which `compare` and `sweep` try each opcode. docs/workbench.md lists them.
#pragma once

#include "utils/cli/call.h"
#include "utils/workbench/sample.h"

typedef VEC(Sample) Samples;
typedef VEC(Opcode) Opcodes;

// Each is an instruction that the verifier accepts.
Samples grid_samples(Arena *arena, Opcode opcode);
// The call's operands, or every opcode on the grid where there are none. False after an error.
bool grid_opcodes(Call *call, Opcodes *opcodes);
