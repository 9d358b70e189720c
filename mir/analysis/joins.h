// Where the paths from a divergent branch meet again.
#pragma once

#include "mir/analysis/cycles.h"

typedef struct {
    Arena *arena;
    const Cycles *cycles;
    const bool *has_divergent_branch; // by block number: its joins have been found, or will be

    // The answer for the last branch. Both may name a block twice.
    BlockList joins; // reached by paths that share no block
    BlockList exits; // of cycles around the branch, which threads reach in different iterations

    // A block's label is the latest block that all paths from the branch to it pass through.
    const Block **labels; // by place
    bool *is_pending;     // by place: its label is yet to be passed on
    uint32_t pending_count;
    uint32_t first_pending; // or a place before that
    BlockList labelled;
} JoinFinder;

JoinFinder join_finder(const Function *function, const Cycles *cycles,
                       const bool *has_divergent_branch);
// The entry must reach the branch.
void find_joins(JoinFinder *f, const Block *branch);
