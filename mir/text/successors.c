// What MIR assumes about a block's successors where it does not list them.
#include "mir/text/header.h"

static void add_once(Arena *arena, BlockList *list, Block *block)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == block)
            return;
    VEC_PUSH(arena, list, block);
}

static bool falls_through(const Block *block)
{
    const Instr *instr = block->last;
    while (instr && instr_is(instr, OPCODE_DEBUG))
        instr = instr->previous;
    for (; instr; instr = instr->in_bundle ? instr->previous : NULL)
        if (instr_is(instr, OPCODE_BARRIER))
            return false;
    return true;
}

BlockList guess_successors(const Block *block)
{
    Arena *arena = block->function->arena;
    BlockList list = {0};
    FOR_EACH_INSTR(instr, block)
        for (unsigned i = 0; i < instr->operand_count; i++)
            if (instr->operands[i].kind == OPERAND_BLOCK && !instr->in_bundle &&
                !instr_is(instr, OPCODE_PHI))
                add_once(arena, &list, instr->operands[i].block);
    if (block->next && falls_through(block))
        add_once(arena, &list, block->next);
    return list;
}

void normalize_probabilities(Successor *successors, uint32_t count)
{
    uint64_t sum = 0;
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (successors[i].probability == PROBABILITY_UNKNOWN)
            unknown++;
        else
            sum += successors[i].probability;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *probability = &successors[i].probability;
        if (*probability == PROBABILITY_UNKNOWN)
            *probability = sum < PROBABILITY_ONE ? (uint32_t)(PROBABILITY_ONE - sum) / unknown : 0;
        else if (unknown == 0 && sum == 0)
            *probability = (PROBABILITY_ONE + count / 2) / count;
        else if (unknown == 0 || sum > PROBABILITY_ONE)
            *probability = (uint32_t)((*probability * (uint64_t)PROBABILITY_ONE + sum / 2) / sum);
    }
}
