// The verifier's parts. Each gives a description of what is wrong, or NULL.
#pragma once

#include "mir/analysis/dominators.h"

const char *find_instr_fault(const Instr *instr);
// For these three, the operands already agree with the opcode's signature.
const char *find_generic_fault(const Instr *instr);
const char *find_memory_fault(const Instr *instr);
const char *find_piece_fault(const Instr *instr);
// `successor_of` is scratch space, by block number, that all blocks of a function share.
const char *find_edge_fault(const Block *block, const Block **successor_of);
const char *find_dominance_fault(const Dominators *dominators, const Instr *instr);

// Both are vectors of the same length, or neither is a vector.
static inline bool same_shape(Type a, Type b)
{
    return type_element_count(a) == type_element_count(b) &&
           type_is_scalable(a) == type_is_scalable(b);
}

// A description with numbers or names in it, in the function's arena.
const char *describe_fault(const Instr *instr, const char *format, ...) PRINTF_LIKE(2);
