// The actions on loads, stores, G_MEMCPY and its kin, as far as targets and other passes call them.
#pragma once

#include "legalizer/actions/actions.h"

extern const ActionRow access_actions[];
extern const ActionRow access_lowerings[];

// The one memory operand of a load or store.
static inline const MemoryOperand *access_memory(const Instr *access)
{
    return access->memory[0];
}

// Does the work of a plain G_LOAD or G_STORE in pieces of `type`, and one for what is left.
Outcome split_access(Builder *b, Instr *access, Type type);

typedef enum { ACCESS_FORBIDDEN, ACCESS_SLOW, ACCESS_FAST } AccessSpeed;

// How the target copes with `bits` at an address that is aligned to only `align` bytes.
typedef AccessSpeed (*AccessTest)(const Subtarget *subtarget, unsigned bits, unsigned address_space,
                                  uint64_t align);

// Expands G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE or G_MEMSET of a constant length.
Outcome lower_memcpy_family(Builder *b, Instr *instr, AccessTest test);
