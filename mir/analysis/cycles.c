// Finds cycles from the inside out: a header is the target of an edge that leads backwards in
// reverse post-order, and its cycle is what reaches that edge without passing an earlier block.
// The search takes the last successor first, and so picks llc's header among several entries.
#include "mir/analysis/cycles.h"

typedef struct {
    Arena *arena;
    Cycles cycles;
    BlockList forward;   // reverse post-order
    uint32_t *rank;      // by block number: the index in `forward`, or UNREACHED
    BlockList *contents; // by a header's number: its own blocks, and its children's headers
} Finder;

static Cycle *outermost(Cycle *cycle)
{
    while (cycle && cycle->parent)
        cycle = cycle->parent;
    return cycle;
}

static void push_predecessors(Finder *f, BlockList *work, Cycle *cycle, Block *block)
{
    bool is_entry = false;
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        Block *from = block->predecessors.items[i];
        if (f->rank[from->number] == UNREACHED)
            continue;
        if (f->rank[from->number] >= f->rank[cycle->header->number])
            VEC_PUSH(f->arena, work, from);
        else
            is_entry = true;
    }
    if (is_entry || block == cycle->header)
        VEC_PUSH(f->arena, &cycle->entries, block);
}

static void find_cycle_at(Finder *f, Block *header)
{
    Cycle candidate = {.header = header};
    BlockList work = {0};
    push_predecessors(f, &work, &candidate, header);
    if (work.count == 0)
        return;
    Cycle *cycle = arena_copy(f->arena, &candidate, sizeof candidate);
    f->cycles.innermost[header->number] = cycle;
    VEC_PUSH(f->arena, &cycle->members, header);
    while (work.count > 0) {
        Block *block = VEC_POP(&work);
        Cycle *inner = outermost(f->cycles.innermost[block->number]);
        if (inner == cycle)
            continue;
        VEC_PUSH(f->arena, &cycle->members, inner ? inner->header : block);
        if (inner) {
            inner->parent = cycle;
            for (unsigned i = 0; i < inner->entries.count; i++)
                push_predecessors(f, &work, cycle, inner->entries.items[i]);
        } else {
            f->cycles.innermost[block->number] = cycle;
            push_predecessors(f, &work, cycle, block);
        }
    }
}

static void place_blocks(Finder *f, BlockList blocks)
{
    for (unsigned i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        Cycle *cycle = f->cycles.innermost[block->number];
        if (cycle && cycle->header == block) {
            cycle->depth = cycle->parent ? cycle->parent->depth + 1 : 1;
            f->cycles.is_irreducible |= !cycle_is_reducible(cycle);
            cycle->first_place = f->cycles.order.count;
            place_blocks(f, f->contents[block->number]);
            cycle->last_place = f->cycles.order.count;
        }
        f->cycles.places[block->number] = f->cycles.order.count;
        VEC_PUSH(f->arena, &f->cycles.order, block);
    }
}

static void order_blocks(Finder *f)
{
    BlockList top = {0};
    for (unsigned i = 0; i < f->forward.count; i++) {
        Block *block = f->forward.items[i];
        Cycle *around = f->cycles.innermost[block->number];
        if (around && around->header == block)
            around = around->parent;
        BlockList *list = around ? &f->contents[around->header->number] : &top;
        VEC_PUSH(f->arena, list, block);
    }
    place_blocks(f, top);
}

static void note_exits(Finder *f, const Block *block)
{
    for (unsigned i = 0; i < block->successors.count; i++) {
        Block *to = block->successors.items[i].block;
        for (Cycle *cycle = f->cycles.innermost[block->number];
             cycle && !cycle_contains(&f->cycles, cycle, to); cycle = cycle->parent)
            VEC_PUSH(f->arena, &cycle->exits, to);
    }
}

Cycles find_cycles(const Function *function)
{
    Arena *arena = function->arena;
    uint32_t count = function->block_count;
    Finder f = {arena,
                {.places = ARENA_ARRAY(arena, uint32_t, count),
                 .innermost = ARENA_ARRAY(arena, Cycle *, count)},
                function_reverse_post_order_by(function, LAST_SUCCESSOR_FIRST),
                ARENA_ARRAY(arena, uint32_t, count),
                ARENA_ARRAY(arena, BlockList, count)};
    for (uint32_t i = 0; i < count; i++)
        f.rank[i] = f.cycles.places[i] = UNREACHED;
    for (uint32_t i = 0; i < f.forward.count; i++)
        f.rank[f.forward.items[i]->number] = i;
    for (uint32_t i = f.forward.count; i-- > 0;)
        find_cycle_at(&f, f.forward.items[i]);
    order_blocks(&f);
    for (uint32_t i = 0; i < f.forward.count; i++)
        note_exits(&f, f.forward.items[i]);
    return f.cycles;
}
