// When each unit of each register holds a value that is still wanted.
#pragma once

#include "isel/allocate/allocate.h"

// The instruction that is n-th in the function reads at time 2n, and writes at 2n + 1.
typedef struct {
    uint32_t start;
    uint32_t end; // the first time after it
} Segment;

// In order, and without overlap.
typedef VEC(Segment) LiveRange;

typedef struct {
    // The target's units, and then those of the virtual registers.
    LiveRange *ranges;
    Units *reg_units;            // by the index of a virtual register
    const Instr *undefined_read; // one that a path from the entry reaches before any definition
} Liveness;

Liveness compute_liveness(const Function *function, const AllocatorTarget *target);
// Indexes `ranges`. Empty for an operand that is no register, or one that the allocator ignores.
Units operand_units(const Liveness *liveness, const AllocatorTarget *target,
                    const Operand *operand);

bool ranges_overlap(const LiveRange *a, const LiveRange *b);
// The two do not overlap.
void range_add(Arena *arena, LiveRange *range, const LiveRange *other);
