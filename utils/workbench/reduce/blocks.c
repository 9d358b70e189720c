// Edits of control flow.
#include "targets/amdgpu/isa/isa.h"
#include "utils/workbench/reduce/edits.h"

static void remove_edge(Block *from, Block *to)
{
    block_remove_successor(from, to);
    for (Instr *phi = to->first; phi && instr_is(phi, OPCODE_PHI); phi = phi->next) {
        for (unsigned i = phi->operand_count - 1; i >= 2; i -= 2) {
            if (phi->operands[i].block == from) {
                instr_remove_operand(phi, i);
                instr_remove_operand(phi, i - 1);
            }
        }
    }
}

static void unlink_block(Block *block)
{
    Function *function = block->function;
    while (block->successors.count > 0)
        remove_edge(block, block->successors.items[0].block);
    while (block->last)
        instr_erase(block->last);
    block->previous->next = block->next;
    *(block->next ? &block->next->previous : &function->last_block) = block->previous;
}

static void remove_unreachable_blocks(Function *function)
{
    BlockList reached = function_reverse_post_order(function);
    bool *is_reached = ARENA_ARRAY(function->arena, bool, function->block_count);
    for (unsigned i = 0; i < reached.count; i++)
        is_reached[reached.items[i]->number] = true;
    FOR_EACH_BLOCK(block, function)
        if (!is_reached[block->number])
            unlink_block(block);
}

// An intrinsic such as amdgcn.if also defines a mask. The amdgcn.end.cf that uses it is erased too.
static void erase_with_mask_users(Instr *instr)
{
    Function *function = instr->function;
    RegList results = instr_results(instr);
    instr_erase(instr);
    for (unsigned i = 0; i < results.count; i++) {
        Reg mask = results.items[i];
        const Operand *use = reg_only_use(function, mask);
        if (use && instr_result_count(use->parent) == 0 &&
            !instr_is(use->parent, OPCODE_TERMINATOR))
            instr_erase(use->parent);
        else if (reg_first_use(function, mask))
            build_argument(function, mask, true);
    }
}

static void erase_terminators(Block *block)
{
    while (block->last && instr_is(block->last, OPCODE_TERMINATOR)) {
        Instr *branch = block->last;
        Instr *steering =
            branch->opcode == G_BRCOND ? reg_def(block->function, instr_reg(branch, 0)) : NULL;
        erase_with_mask_users(branch);
        if (steering && steering->opcode == G_INTRINSIC_W_SIDE_EFFECTS)
            erase_with_mask_users(steering);
    }
}

static void build_jump(Block *from, Block *to)
{
    Builder b = plain_builder(from->function);
    builder_move(&b, from, NULL);
    instr_add(build_bare(&b, from->function->properties.selected ? OP_S_BRANCH : G_BR),
              block_operand(to));
}

// The first successor of each block is a site, and then the second of each.
void fold_branches(Function *function, Sites *sites)
{
    Block **targets = ARENA_ARRAY(function->arena, Block *, function->block_count);
    for (unsigned side = 0; side < 2; side++)
        FOR_EACH_BLOCK(block, function)
            if (block->successors.count > 1 && site_is_chosen(sites))
                targets[block->number] = block->successors.items[side].block;
    FOR_EACH_BLOCK(block, function) {
        Block *target = targets[block->number];
        if (!target)
            continue;
        erase_terminators(block);
        for (unsigned i = block->successors.count; i-- > 0;)
            if (block->successors.items[i].block != target)
                remove_edge(block, block->successors.items[i].block);
        block->successors.items[0].probability = PROBABILITY_ONE;
        build_jump(block, target);
    }
    remove_unreachable_blocks(function);
}

static void merge_into_predecessor(Block *block)
{
    Block *predecessor = block->predecessors.items[0];
    bool falls_through = block->next && block_has_successor(block, block->next) &&
                         !(block->last && instr_is(block->last, OPCODE_BARRIER));
    erase_terminators(predecessor);
    while (block->first) {
        Instr *instr = block->first;
        if (!instr_is(instr, OPCODE_PHI)) {
            instr_move(instr, predecessor, NULL);
            continue;
        }
        RegPair regs = {instr_result(instr), instr_reg(instr, 1)};
        instr_erase(instr);
        reg_replace(block->function, regs.first, regs.second);
    }
    if (falls_through)
        build_jump(predecessor, block->next);
    block_remove_successor(predecessor, block);
    block_transfer_successors(block, predecessor);
    unlink_block(block);
}

void merge_blocks(Function *function, Sites *sites)
{
    remove_unreachable_blocks(function);
    FOR_EACH_BLOCK(block, function)
        if (block->previous && block->predecessors.count == 1 &&
            block->predecessors.items[0]->successors.count == 1 && site_is_chosen(sites))
            merge_into_predecessor(block);
}
