// Checks the edges between blocks, and that definitions reach their uses.
#include "mir/text/header.h"
#include "mir/verify/faults.h"

static bool is_plain_branch(const Instr *instr)
{
    return instr_is(instr, OPCODE_BRANCH) && instr_explicit_count(instr) == 1 &&
           instr->operands[0].kind == OPERAND_BLOCK;
}

// llc checks a block's successors against its terminators only if it can analyze them: any that
// only write a register, and then machine branches to a block.
static bool has_plain_exits(const Block *block)
{
    unsigned branches = 0;
    for (const Instr *instr = block_first_terminator(block); instr; instr = instr->next) {
        bool only_writes = instr_result_count(instr) > 0 && branches == 0 &&
                           !instr_is(instr, OPCODE_BRANCH | OPCODE_SIDE_EFFECTS);
        if (instr_is(instr, OPCODE_GENERIC) || !(only_writes || is_plain_branch(instr)))
            return false;
        if (!only_writes && ++branches > 1 && (branches > 2 || !instr_is(instr, OPCODE_BARRIER)))
            return false;
        if (instr_is(instr, OPCODE_BARRIER))
            break;
    }
    return true;
}

static bool is_indirect_target(const Block *block)
{
    return block->header && (block->header->flags & (BLOCK_LANDING_PAD | BLOCK_ASM_BRANCH_TARGET));
}

static const char *find_exit_fault(const Block *block)
{
    const Block *targets[3] = {0};
    unsigned count = 0;
    bool falls_through = true;
    for (const Instr *instr = block_first_terminator(block); instr && falls_through;
         instr = instr->next) {
        if (!is_plain_branch(instr))
            continue;
        targets[count++] = instr->operands[0].block;
        if (!block_has_successor(block, instr->operands[0].block))
            return "it branches to a block that is not among its successors";
        falls_through = !instr_is(instr, OPCODE_BARRIER);
    }
    if (falls_through && count > 0 && !(block->next && block_has_successor(block, block->next)))
        return "it can fall through, but the next block is not among its successors";
    targets[2] = falls_through ? block->next : NULL;
    for (unsigned i = 0; i < block->successors.count; i++) {
        const Block *successor = block->successors.items[i].block;
        if (successor != targets[0] && successor != targets[1] && successor != targets[2] &&
            !is_indirect_target(successor))
            return "it has a successor to which it neither branches nor falls through";
    }
    return NULL;
}

const char *find_edge_fault(const Block *block, const Block **successor_of)
{
    for (unsigned i = 0; i < block->successors.count; i++) {
        const Block **mark = &successor_of[block->successors.items[i].block->number];
        if (*mark == block)
            return "a successor is listed twice";
        *mark = block;
    }
    return has_plain_exits(block) ? find_exit_fault(block) : NULL;
}

// As in llc, the order within the entry block is free, and so is a register with several
// definitions.
static bool reaches(const Dominators *dominators, const Operand *use)
{
    const Instr *user = use->parent;
    const Operand *first = reg_first_operand(user->function, use->reg);
    if (!first || !operand_is_def(first) ||
        (first->next_of_reg && operand_is_def(first->next_of_reg)))
        return true;
    const Instr *def = first->parent;
    if (instr_is(user, OPCODE_PHI))
        return block_dominates(dominators, def->block, use[1].block);
    if (def->block != user->block)
        return user->block == user->function->first_block ||
               block_dominates(dominators, def->block, user->block);
    return instr_comes_before(def, user) || !immediate_dominator(dominators, user->block);
}

const char *find_dominance_fault(const Dominators *dominators, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *use = &instr->operands[i];
        if (operand_is_use(use) && !(use->reg_flags & (REG_UNDEF | REG_DEBUG | REG_INTERNAL)) &&
            !reaches(dominators, use))
            return describe_fault(instr, "operand %u is not defined on every path to here", i);
    }
    return NULL;
}
