// Changes to blocks and to the edges between them.
#include "mir/core/edit.h"
#include "mir/text/header.h"

Block *block_create(Function *function, Block *position)
{
    Block *block = ARENA_NEW(function->arena, Block);
    block->function = function;
    block->number = function->block_count++;
    block->previous = position ? position : function->last_block;
    block->next = position ? position->next : NULL;
    *(block->previous ? &block->previous->next : &function->first_block) = block;
    *(block->next ? &block->next->previous : &function->last_block) = block;
    return block;
}

void block_move_to_end(Block *block)
{
    Function *function = block->function;
    if (!block->next)
        return;
    *(block->previous ? &block->previous->next : &function->first_block) = block->next;
    block->next->previous = block->previous;
    block->previous = function->last_block;
    block->previous->next = block;
    block->next = NULL;
    function->last_block = block;
}

void block_add_successor(Block *block, Block *successor, uint32_t probability)
{
    VEC_PUSH(block->function->arena, &block->successors, (Successor){successor, probability});
    VEC_PUSH(block->function->arena, &successor->predecessors, block);
}

static void remove_predecessor(Block *block, const Block *predecessor)
{
    BlockList *list = &block->predecessors;
    unsigned i = 0;
    while (list->items[i] != predecessor)
        i++;
    for (list->count--; i < list->count; i++)
        list->items[i] = list->items[i + 1];
}

void block_remove_successor(Block *block, Block *successor)
{
    unsigned i = 0;
    while (block->successors.items[i].block != successor)
        i++;
    for (block->successors.count--; i < block->successors.count; i++)
        block->successors.items[i] = block->successors.items[i + 1];
    remove_predecessor(successor, block);
}

static void rename_incoming_block(Block *block, const Block *from, Block *to)
{
    for (Instr *phi = block->first; phi && instr_is(phi, OPCODE_PHI); phi = phi->next) {
        for (unsigned i = 2; i < phi->operand_count; i += 2)
            if (phi->operands[i].block == from)
                instr_set_operand(phi, i, block_operand(to));
    }
}

void block_transfer_successors(Block *from, Block *to)
{
    for (unsigned i = 0; i < from->successors.count; i++) {
        Successor edge = from->successors.items[i];
        remove_predecessor(edge.block, from);
        block_add_successor(to, edge.block, edge.probability);
        rename_incoming_block(edge.block, from, to);
    }
    from->successors.count = 0;
}

Block *block_split_after(Instr *last)
{
    Block *rest = block_create(last->function, last->block);
    if (last->block->header) {
        BlockHeader *header = ARENA_NEW(last->function->arena, BlockHeader);
        header->ir = last->block->header->ir;
        rest->header = header;
    }
    while (last->next)
        instr_move(last->next, rest, NULL);
    block_transfer_successors(last->block, rest);
    return rest;
}

void block_add_live_in(Block *block, Reg reg)
{
    if (!block_has_live_in(block, reg))
        VEC_PUSH(block->function->arena, &block->live_ins, (BlockLiveIn){reg, ALL_LANES});
}
