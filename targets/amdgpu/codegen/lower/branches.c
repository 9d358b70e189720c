// Orders the blocks so that most of them fall through, and removes the branches that do nothing.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/pipeline/steps.h"

enum { LONGEST_IDLE_RUN = 24 };

static bool falls_through(const Block *block)
{
    return block->next && block_has_successor(block, block->next) &&
           !(block->last && instr_is(block->last, OPCODE_BARRIER));
}

static Block *jump_target(const Instr *instr)
{
    return instr && instr->opcode == OP_S_BRANCH && instr->operands[0].kind == OPERAND_BLOCK
               ? instr->operands[0].block
               : NULL;
}

static bool returns_to_epilog(const Block *block)
{
    return block->last && block->last->opcode == OP_SI_RETURN_TO_EPILOG;
}

// Does the block run on into whatever follows it? Then it must keep its place.
static bool is_open_ended(const Block *block)
{
    return returns_to_epilog(block) || !block->last || !instr_is(block->last, OPCODE_BARRIER);
}

// Have all the blocks that come before it in the order been placed?
static bool is_ready(const Block *block, const uint32_t *places, const bool *is_placed)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        uint32_t number = block->predecessors.items[i]->number;
        if (places[number] < places[block->number] && !is_placed[number])
            return false;
    }
    return !is_placed[block->number] && !returns_to_epilog(block);
}

static Block *best_follower(const Block *block, const uint32_t *places, const bool *is_placed)
{
    Block *target = jump_target(block->last);
    if (target && is_ready(target, places, is_placed))
        return target;
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (is_ready(block->successors.items[i].block, places, is_placed))
            return block->successors.items[i].block;
    return NULL;
}

static void order_blocks(Function *function)
{
    BlockList order = function_reverse_post_order(function);
    uint32_t *places = ARENA_ARRAY(function->arena, uint32_t, function->block_count);
    bool *is_placed = ARENA_ARRAY(function->arena, bool, function->block_count);
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, function) {
        count++;
        if (is_open_ended(block) && !returns_to_epilog(block))
            return;
    }
    if (count != order.count)
        return;
    for (uint32_t i = 0; i < order.count; i++)
        places[order.items[i]->number] = i;
    for (uint32_t i = 0; i < order.count; i++) {
        for (Block *block = order.items[i]; block && !is_placed[block->number];
             block = best_follower(block, places, is_placed)) {
            is_placed[block->number] = true;
            block_move_to_end(block);
        }
    }
}

static Opcode opposite_branch(Opcode opcode)
{
    static const Opcode pairs[][2] = {{OP_S_CBRANCH_SCC0, OP_S_CBRANCH_SCC1},
                                      {OP_S_CBRANCH_VCCZ, OP_S_CBRANCH_VCCNZ},
                                      {OP_S_CBRANCH_EXECZ, OP_S_CBRANCH_EXECNZ}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == opcode || pairs[i][1] == opcode)
            return pairs[i][pairs[i][0] == opcode];
    return NO_OPCODE;
}

static void remove_jump(Block *block)
{
    Instr *jump = block->last;
    Block *target = jump_target(jump);
    Instr *branch = target ? jump->previous : NULL;
    if (branch && branch_target(branch) == block->next && opposite_branch(branch->opcode)) {
        instr_set_opcode(branch, opposite_branch(branch->opcode));
        instr_set_operand(branch, 0, block_operand(target));
        instr_erase(jump);
    } else if (target && target == block->next) {
        instr_erase(jump);
    }
}

// With no lane running, a vector instruction does nothing, and a scalar one nothing that is read.
static bool is_harmless_when_idle(const Instr *instr)
{
    bool reads_lane = instr_is(instr, OPCODE_CONVERGENT) || instr->opcode == OP_V_WRITELANE_B32;
    return has_no_code(instr) ? instr->opcode != OP_ATOMIC_FENCE
                              : isa_is(instr->opcode, TRAIT_VALU | TRAIT_SALU) && !reads_lane &&
                                    !instr_is(instr, OPCODE_TERMINATOR | OPCODE_CALL) &&
                                    !instr_writes(instr, (Reg){REG_MODE}) &&
                                    (!instr_is(instr, OPCODE_SIDE_EFFECTS) ||
                                     instr_writes(instr, (Reg){REG_EXEC}));
}

static void remove_short_skip(Block *block)
{
    Instr *skip = block->last;
    if (!skip || skip->opcode != OP_S_CBRANCH_EXECZ || !branch_target(skip))
        return;
    Block *target = skip->operands[0].block;
    unsigned length = 0;
    for (const Block *skipped = block->next; skipped != target; skipped = skipped->next) {
        if (!skipped || !falls_through(skipped) || ++length > LONGEST_IDLE_RUN)
            return;
        FOR_EACH_INSTR(instr, skipped)
            if (!is_harmless_when_idle(instr) || ++length > LONGEST_IDLE_RUN)
                return;
    }
    instr_erase(skip);
    if (target != block->next)
        block_remove_successor(block, target);
}

// The epilog follows the function, so all returns to it but one become jumps.
static void join_epilog_returns(Function *function)
{
    Block *end = NULL;
    for (Block *block = function->last_block; block; block = block->previous) {
        if (!returns_to_epilog(block))
            continue;
        Instr *leave = block->last;
        Selector s = selector_at(leave);
        if (!end) {
            end = block_create(function, NULL);
            Selector last = selector_in(end, NULL);
            Instr *copy = build_bare(&last.builder, OP_SI_RETURN_TO_EPILOG);
            for (unsigned i = 0; i < leave->operand_count; i++)
                instr_add(copy, leave->operands[i]);
        }
        build_loose(&s, OP_S_BRANCH, operand_argument(block_operand(end)));
        block_add_successor(block, end, PROBABILITY_UNKNOWN);
        instr_erase(leave);
    }
}

void arrange_blocks(Function *function)
{
    bool returns_early = false;
    FOR_EACH_BLOCK(block, function)
        returns_early |= block->next && returns_to_epilog(block);
    if (returns_early)
        join_epilog_returns(function);
    FOR_EACH_BLOCK(block, function) {
        Selector s = selector_in(block, NULL);
        if (falls_through(block))
            build_loose(&s, OP_S_BRANCH, operand_argument(block_operand(block->next)));
    }
    order_blocks(function);
    FOR_EACH_BLOCK(block, function) {
        if (returns_to_epilog(block)) {
            block_move_to_end(block);
            break;
        }
    }
    for (Block *block = function->last_block; block; block = block->previous) {
        remove_jump(block);
        remove_short_skip(block);
    }
}
