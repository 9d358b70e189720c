// Questions about functions, blocks and the uses of registers.
#include "mir/core/function.h"

Function *function_create(Arena *arena, const Subtarget *subtarget)
{
    Function *function = ARENA_NEW(arena, Function);
    function->arena = arena;
    function->subtarget = subtarget;
    function->target = subtarget->target;
    function->frame.max_align = 1;
    return function;
}

static Operand *skip_debug_uses(Operand *use)
{
    while (use && (use->reg_flags & REG_DEBUG))
        use = use->next_of_reg;
    return use;
}

bool reg_is_used(const Function *function, Reg reg)
{
    return skip_debug_uses(reg_first_use(function, reg)) != NULL;
}

Operand *reg_only_use(const Function *function, Reg reg)
{
    Operand *use = skip_debug_uses(reg_first_use(function, reg));
    return use && !skip_debug_uses(use->next_of_reg) ? use : NULL;
}

const Operand *next_user(const Operand *use, const Instr *passed)
{
    while (use && ((use->reg_flags & REG_DEBUG) || use->parent == passed))
        use = use->next_of_reg;
    return use;
}

const Operand *reg_only_user(const Function *function, Reg reg)
{
    const Operand *use = next_user(reg_first_use(function, reg), NULL);
    return use && !next_user(use, use->parent) ? use : NULL;
}

Instr *block_first_non_phi(const Block *block)
{
    Instr *instr = block->first;
    while (instr && instr_is(instr, OPCODE_PHI))
        instr = instr->next;
    return instr;
}

Instr *block_first_terminator(const Block *block)
{
    Instr *first = NULL;
    for (Instr *instr = block->last; instr && instr_is(instr, OPCODE_TERMINATOR | OPCODE_DEBUG);
         instr = instr->previous) {
        if (instr_is(instr, OPCODE_TERMINATOR))
            first = instr;
    }
    return first;
}

bool block_has_successor(const Block *block, const Block *successor)
{
    for (unsigned i = 0; i < block->successors.count; i++)
        if (block->successors.items[i].block == successor)
            return true;
    return false;
}

bool block_has_live_in(const Block *block, Reg reg)
{
    for (unsigned i = 0; i < block->live_ins.count; i++)
        if (reg_equal(block->live_ins.items[i].reg, reg))
            return true;
    return false;
}

BlockList function_reverse_post_order(const Function *function)
{
    return function_reverse_post_order_by(function, FIRST_SUCCESSOR_FIRST);
}

BlockList function_reverse_post_order_by(const Function *function, SearchOrder order)
{
    unsigned total = function->block_count;
    if (!function->first_block)
        return (BlockList){0};
    // The path from the entry grows from the front of the array, and the result from its back.
    Block **blocks = ARENA_ARRAY(function->arena, Block *, total);
    // 0 for a block not yet seen, else 1 + the successors that were taken.
    uint32_t *progress = ARENA_ARRAY(function->arena, uint32_t, total);
    unsigned depth = 0;
    unsigned finished = 0;
    blocks[depth++] = function->first_block;
    progress[function->first_block->number] = 1;
    while (depth > 0) {
        Block *block = blocks[depth - 1];
        if (progress[block->number] > block->successors.count) {
            depth--;
            blocks[total - ++finished] = block;
            continue;
        }
        uint32_t taken = progress[block->number]++;
        uint32_t index =
            order == FIRST_SUCCESSOR_FIRST ? taken - 1 : block->successors.count - taken;
        Block *successor = block->successors.items[index].block;
        if (progress[successor->number] == 0) {
            progress[successor->number] = 1;
            blocks[depth++] = successor;
        }
    }
    return (BlockList){blocks + total - finished, finished, 0};
}

Reg function_live_in(const Function *function, Reg physical)
{
    for (unsigned i = 0; i < function->live_ins.count; i++)
        if (reg_equal(function->live_ins.items[i].physical, physical))
            return function->live_ins.items[i].virtual;
    return NO_REG;
}

static bool has_ordered_access(const Instr *instr)
{
    for (unsigned i = 0; i < instr->memory_count; i++) {
        const MemoryOperand *memory = instr->memory[i];
        if ((memory->flags & MEMORY_VOLATILE) || memory->ordering > ORDERING_UNORDERED)
            return true;
    }
    return instr->memory_count == 0;
}

static bool has_effects(const Instr *instr)
{
    uint32_t properties = instr_info(instr)->properties;
    if (properties & (OPCODE_STORES | OPCODE_CALL | OPCODE_SIDE_EFFECTS | OPCODE_TERMINATOR |
                      OPCODE_LABEL | OPCODE_DEBUG))
        return true;
    if ((properties & OPCODE_FP_EXCEPTIONS) && !(instr->flags & FLAG_NOFPEXCEPT))
        return true;
    return instr->opcode == OP_INLINEASM ||
           ((properties & OPCODE_LOADS) && has_ordered_access(instr));
}

bool instr_is_dead(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand) &&
            (reg_is_physical(operand->reg) || reg_is_used(instr->function, operand->reg)))
            return false;
    }
    return !has_effects(instr);
}
