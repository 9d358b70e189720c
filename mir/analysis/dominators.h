// Which blocks lie on every path from the entry to which others.
#pragma once

#include "mir/core/function.h"

typedef struct {
    Block *parent; // the immediate dominator; NULL for the entry and for an unreachable block
    // The block and those that it dominates have the `size` places from `first` on.
    uint32_t first;
    uint32_t size; // 0 where the entry does not reach it
} DominatorNode;

// Good until a block or an edge is added or removed.
typedef struct {
    DominatorNode *nodes; // by block number
} Dominators;

Dominators find_dominators(const Function *function);
// The same for paths to an exit. The tree has a root for each exit, and for each endless loop.
Dominators find_post_dominators(const Function *function);
// The nearest block that dominates both, or NULL. `a` may be NULL.
Block *common_dominator(const Dominators *dominators, Block *a, const Block *b);

static inline Block *immediate_dominator(const Dominators *dominators, const Block *block)
{
    return dominators->nodes[block->number].parent;
}

// A block dominates itself, and every block dominates an unreachable one.
static inline bool block_dominates(const Dominators *dominators, const Block *a, const Block *b)
{
    const DominatorNode *above = &dominators->nodes[a->number];
    const DominatorNode *below = &dominators->nodes[b->number];
    return below->size == 0 || below->first - above->first < above->size;
}
