// The loops of a function's control flow, and an order of its blocks that respects them.
#pragma once

#include "mir/core/function.h"

typedef struct Cycle {
    struct Cycle *parent;
    Block *header;
    BlockList exits;   // outside it, and entered from within
    BlockList entries; // entered from outside; the header is the first
    BlockList members; // its own blocks and its children's headers, as llc lists them
    uint32_t depth;    // 1 for an outermost one
    // Its blocks have these places in the order, and its header has the last.
    uint32_t first_place;
    uint32_t last_place;
} Cycle;

#define UNREACHED UINT32_MAX

// In `order` every edge leads forwards, but for those from a header into its own cycle.
typedef struct {
    BlockList order;
    uint32_t *places;    // by block number; UNREACHED where the entry does not reach it
    Cycle **innermost;   // by block number; may be NULL
    bool is_irreducible; // some cycle has several entries
} Cycles;

Cycles find_cycles(const Function *function);

static inline bool cycle_is_reducible(const Cycle *cycle)
{
    return cycle->entries.count == 1;
}

static inline bool cycle_contains(const Cycles *cycles, const Cycle *cycle, const Block *block)
{
    uint32_t place = cycles->places[block->number];
    return place >= cycle->first_place && place <= cycle->last_place;
}
