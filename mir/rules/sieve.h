// Rules out most patterns in one step, by a few traits of the instruction that are found once.
#pragma once

#include "mir/core/function.h"

typedef struct Pattern Pattern;

// For an instruction, the bits of what it is and of what it lacks. For a pattern, those that it
// cannot match. Several opcodes or types may share a bit.
typedef struct {
    uint64_t absent_opcodes; // among the definitions of the sources
    uint64_t traits;
} Sieve;

Sieve pattern_sieve(const Pattern *pattern);
// `bank` is that of the first operand.
Sieve instr_sieve(const Instr *instr, RegBankId bank);

static inline bool sieves_clash(Sieve a, Sieve b)
{
    return ((a.absent_opcodes & b.absent_opcodes) | (a.traits & b.traits)) != 0;
}
