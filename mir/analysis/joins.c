// Each successor of the branch gets a label of its own. Labels flow on in the order of the cycles,
// and a block where two meet is a join, and labels what follows.
#include "mir/analysis/joins.h"

#include "mir/support/bits.h"

JoinFinder join_finder(const Function *function, const Cycles *cycles,
                       const bool *has_divergent_branch)
{
    Arena *arena = function->arena;
    return (JoinFinder){arena, cycles, has_divergent_branch,
                        .labels = ARENA_ARRAY(arena, const Block *, function->block_count),
                        .is_pending = ARENA_ARRAY(arena, bool, function->block_count)};
}

static const Block *label_of(const JoinFinder *f, const Block *block)
{
    return f->labels[f->cycles->places[block->number]];
}

// Adds the block to `meetings` if it has another label.
static void pass_label(JoinFinder *f, Block *to, const Block *label, BlockList *meetings)
{
    uint32_t place = f->cycles->places[to->number];
    const Block *old = f->labels[place];
    if (old == label)
        return;
    VEC_PUSH(f->arena, old ? meetings : &f->labelled, to);
    f->labels[place] = old ? to : label;
    if (old == to)
        return;
    f->pending_count += !f->is_pending[place];
    f->is_pending[place] = true;
    f->first_pending = MIN(f->first_pending, place);
}

// A path that reaches a header goes on, some iterations later, at any of the cycle's exits.
static void pass_label_on(JoinFinder *f, const Block *branch, const Block *block)
{
    const Block *label = label_of(f, block);
    const Cycle *cycle = f->cycles->innermost[block->number];
    if (cycle && cycle->header == block && cycle_is_reducible(cycle)) {
        bool is_around = cycle_contains(f->cycles, cycle, branch);
        for (unsigned i = 0; i < cycle->exits.count; i++)
            pass_label(f, cycle->exits.items[i], label, is_around ? &f->exits : &f->joins);
    } else {
        for (unsigned i = 0; i < block->successors.count; i++)
            pass_label(f, block->successors.items[i].block, label, &f->joins);
    }
}

// Are the only open paths the two of another divergent branch? Following that finds all that they
// lead to, and a long chain of branches would otherwise take quadratic time.
static bool leads_to_divergent_branch(const JoinFinder *f, const Block *branch, const Block *block)
{
    const Cycle *cycle = f->cycles->innermost[block->number];
    return f->pending_count == 2 && f->has_divergent_branch[block->number] &&
           !f->cycles->is_irreducible && block->successors.count == 2 &&
           block->successors.items[0].block != block->successors.items[1].block &&
           cycle == f->cycles->innermost[branch->number] && !(cycle && cycle->header == block);
}

// The outermost of the irreducible cycles that lie directly around the branch, or NULL.
static const Cycle *irreducible_cycle_around(const JoinFinder *f, const Block *branch)
{
    const Cycle *irreducible = NULL;
    for (const Cycle *cycle = f->cycles->innermost[branch->number];
         cycle && !cycle_is_reducible(cycle); cycle = cycle->parent)
        irreducible = cycle;
    return irreducible;
}

// Once a single label is left, all paths have met, unless it can come round in another way.
static void spread_labels(JoinFinder *f, const Block *branch)
{
    const Cycle *irreducible = irreducible_cycle_around(f, branch);
    while (f->pending_count > (irreducible ? 0 : 1)) {
        while (!f->is_pending[f->first_pending])
            f->first_pending++;
        const Block *block = f->cycles->order.items[f->first_pending];
        if (f->pending_count == 1 && !cycle_contains(f->cycles, irreducible, block))
            return;
        f->is_pending[f->first_pending] = false;
        f->pending_count--;
        // llc stops at the branch itself, and so misses some exits of a cycle that it heads.
        if (block == branch)
            continue;
        pass_label_on(f, branch, block);
        if (leads_to_divergent_branch(f, branch, block))
            return;
    }
}

// An irreducible cycle has no header that each iteration passes, so one is compared with its exits.
static void find_irreducible_exits(JoinFinder *f, const Cycle *cycle)
{
    for (; cycle && f->cycles->is_irreducible; cycle = cycle->parent)
        for (unsigned i = 0; !cycle_is_reducible(cycle) && i < cycle->exits.count; i++)
            if (label_of(f, cycle->exits.items[i]) != label_of(f, cycle->header))
                VEC_PUSH(f->arena, &f->exits, cycle->exits.items[i]);
}

void find_joins(JoinFinder *f, const Block *branch)
{
    const Cycle *cycle = f->cycles->innermost[branch->number];
    f->joins.count = f->exits.count = f->pending_count = 0;
    f->first_pending = UNREACHED;
    if (branch->successors.count < 2)
        return;
    for (unsigned i = 0; i < branch->successors.count; i++) {
        Block *to = branch->successors.items[i].block;
        if (cycle && !cycle_contains(f->cycles, cycle, to))
            VEC_PUSH(f->arena, &f->exits, to);
        pass_label(f, to, to, &f->joins);
    }
    spread_labels(f, branch);
    find_irreducible_exits(f, cycle);
    while (f->labelled.count > 0) {
        uint32_t place = f->cycles->places[VEC_POP(&f->labelled)->number];
        f->labels[place] = NULL;
        f->is_pending[place] = false;
    }
}
