// Dominators of random graphs, against their definition.
#include "mir/analysis/dominators.h"
#include "mir/core/edit.h"
#include "test/unit/unit.h"

enum { BLOCK_COUNT = 12 };

static void mark_reached(const Block *block, const Block *avoided, bool *reached)
{
    if (block == avoided || reached[block->number])
        return;
    reached[block->number] = true;
    for (unsigned i = 0; i < block->successors.count; i++)
        mark_reached(block->successors.items[i].block, avoided, reached);
}

static void check_random_graph(Arena *arena, Random *random)
{
    Subtarget subtarget = {0};
    Function *function = function_create(arena, &subtarget);
    Block *blocks[BLOCK_COUNT];
    for (unsigned i = 0; i < BLOCK_COUNT; i++)
        blocks[i] = block_create(function, NULL);
    for (unsigned edges = 8 + random_below(random, 20); edges > 0; edges--) {
        Block *from = blocks[random_below(random, BLOCK_COUNT)];
        block_add_successor(from, blocks[random_below(random, BLOCK_COUNT)], PROBABILITY_UNKNOWN);
    }

    Dominators dominators = find_dominators(function);
    FOR_EACH_BLOCK(above, function) {
        bool reached[BLOCK_COUNT] = {0};
        mark_reached(function->first_block, above, reached);
        FOR_EACH_BLOCK(below, function)
            CHECK(block_dominates(&dominators, above, below) == !reached[below->number]);
    }
}

int main(void)
{
    Random random = {1};
    Arena arena = {0};
    for (unsigned i = 0; i < 3000; i++)
        check_random_graph(&arena, &random);
    arena_release(&arena);
    return failed_checks != 0;
}
