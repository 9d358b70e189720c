// What the simplest opcodes compute, for folding constants in the builder and in combines.
#pragma once

#include "mir/core/opcode.h"
#include "mir/support/floats.h"

// Is it one that evaluate_binary knows?
bool opcode_is_plain_binary(Opcode opcode);
// False for a division by zero. A shift past the width shifts everything out.
bool evaluate_binary(Arena *arena, Opcode opcode, WideInt x, WideInt y, WideInt *result);
// False unless float_apply computes the opcode.
bool opcode_float_operation(Opcode opcode, FloatOperation *operation);
