// The loops of a function's control flow, and an order of its blocks that respects them.
#pragma once

#include "mir/core/function.h"

typedef struct Cycle {
    struct Cycle *parent;
    Block *header;
    BlockList exits;     // outside it, and entered from within
    bool is_irreducible; // it can also be entered elsewhere than at its header
    // Its blocks have these places in the order, and its header has the last.
    uint32_t first_place;
    uint32_t last_place;
} Cycle;

#define UNREACHED UINT32_MAX

// In `order` every edge leads forwards, but for those from a header into its own cycle.
typedef struct {
    BlockList order;
    uint32_t *places;  // by block number; UNREACHED where the entry does not reach it
    Cycle **innermost; // by block number; may be NULL
} Cycles;

Cycles find_cycles(const Function *function);

static inline bool cycle_contains(const Cycles *cycles, const Cycle *cycle, const Block *block)
{
    uint32_t place = cycles->places[block->number];
    return place >= cycle->first_place && place <= cycle->last_place;
}
