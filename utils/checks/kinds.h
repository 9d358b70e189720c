// Infers whether each value of a function is an integer or a float.
#pragma once

#include "mir/core/function.h"

typedef struct {
    const Function *function;
    uint32_t *parents; // by register index: registers that must agree form a tree
    TypeKind *kinds;   // of each tree's root
} Kinds;

// Gives an instruction of whose operands nothing is known, or else NULL.
const Instr *infer_kinds(Kinds *kinds, Arena *arena, const Function *function);
// TYPE_ANY for a pointer, and for a float of a size that no format has.
TypeKind kind_of_reg(const Kinds *kinds, Reg reg);
// What the instruction needs there. Where it is not the register's kind, it needs a bitcast.
TypeKind kind_for_operand(const Kinds *kinds, const Instr *instr, unsigned index);
