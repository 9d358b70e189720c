// Gives an instruction a scalar operand where the value differs from lane to lane.
#include "targets/amdgpu/regbank/waterfall.h"

#include "targets/amdgpu/regbank/pieces.h"

static Reg build_first_lane_word(Builder *b, Type type, Reg word)
{
    Reg scalar = new_reg_of_class(b, type, CLASS_SREG_32_XM0);
    if (!reg_info(b->function, word)->reg_class)
        reg_set_class(b->function, word, CLASS_VGPR_32);
    build_machine(b, OP_V_READFIRSTLANE_B32, def_operand(scalar), use_operand(word));
    return scalar;
}

Reg build_first_lane(Builder *b, Reg value)
{
    Type type = type_of(b, value);
    if (bank_of(b, value) == BANK_SGPR)
        return value;
    value = build_in_bank(b, BANK_VGPR, value);
    if (type_bits(type) == 32)
        return build_first_lane_word(b, type, value);
    RegList words = build_unmerge(b, S32, value);
    RegList scalars = {0};
    for (unsigned i = 0; i < words.count; i++)
        VEC_PUSH(b->arena, &scalars, build_first_lane_word(b, S32, words.items[i]));
    return build_merge(b, SGPR(type), scalars);
}

typedef struct {
    Block *before;
    Block *head; // picks a value, and the lanes that hold it
    Block *body;
    Block *restore;
    Block *after;
    FirstLaneReader read;
    Reg matches; // so far
} Loop;

static RegList build_compared_parts(Builder *b, RegBankId bank, Reg value)
{
    unsigned bits = type_bits(type_of(b, value));
    if (bits > 64)
        return build_pieces_in_bank(b, bank, bits % 64 == 0 ? I64 : I32, value);
    return (RegList){arena_copy(b->arena, &value, sizeof value), 1, 0};
}

static Reg build_picked_value(Builder *b, Loop *loop, Reg value)
{
    builder_move(b, loop->before, NULL);
    value = build_in_bank(b, BANK_VGPR, value);
    builder_move(b, loop->head, NULL);
    Reg picked = loop->read(b, value);
    RegList own = build_compared_parts(b, BANK_VGPR, value);
    RegList wanted = build_compared_parts(b, BANK_SGPR, picked);
    for (unsigned i = 0; i < own.count; i++) {
        Reg match = build_icmp(b, ICMP_EQ, VCC, wanted.items[i], own.items[i]);
        loop->matches =
            reg_is_valid(loop->matches) ? build_and(b, VCC, loop->matches, match) : match;
    }
    return picked;
}

static void build_picked_values(Builder *b, Loop *loop, RegList values)
{
    Reg *picked = ARENA_ARRAY(b->arena, Reg, values.count);
    FOR_EACH_INSTR(instr, loop->body) {
        for (unsigned i = 0; i < instr->operand_count; i++) {
            unsigned k = 0;
            while (k < values.count && !reg_equal(values.items[k], instr_reg(instr, i)))
                k++;
            if (k == values.count || !operand_is_use(&instr->operands[i]))
                continue;
            if (!reg_is_valid(picked[k]))
                picked[k] = build_picked_value(b, loop, values.items[k]);
            instr_set_reg(instr, i, picked[k]);
        }
    }
}

static Loop make_loop_blocks(Instr *first, Instr *last)
{
    Function *function = first->function;
    Loop loop = {.before = first->block};
    loop.head = block_create(function, loop.before);
    loop.body = block_create(function, loop.head);
    loop.restore = block_create(function, loop.body);
    loop.after = block_create(function, loop.restore);
    block_transfer_successors(loop.before, loop.after);
    while (last->next)
        instr_move(last->next, loop.after, NULL);
    for (Instr *instr = first, *next; instr; instr = next) {
        next = instr->next;
        instr_move(instr, loop.body, NULL);
    }
    block_add_successor(loop.before, loop.head, PROBABILITY_UNKNOWN);
    block_add_successor(loop.head, loop.body, PROBABILITY_UNKNOWN);
    block_add_successor(loop.body, loop.restore, PROBABILITY_UNKNOWN);
    block_add_successor(loop.body, loop.head, PROBABILITY_UNKNOWN);
    block_add_successor(loop.restore, loop.after, PROBABILITY_UNKNOWN);
    return loop;
}

// Each round enables the lanes that match, and then takes them out of the running.
static void build_mask_changes(Builder *b, const Loop *loop, Reg saved, Reg previous)
{
    const Subtarget *subtarget = b->function->subtarget;
    unsigned lanes = amdgpu_wave_size(subtarget);
    bool is_32 = lanes == 32;
    Operand exec = use_operand(amdgpu_exec(subtarget));
    Operand new_exec = def_operand(exec.reg);

    builder_move(b, loop->head, NULL);
    Reg mask = new_reg_of_class(b, integer_type(lanes), amdgpu_lane_mask_class(subtarget));
    build_intrinsic(b, INTRINSIC_AMDGCN_BALLOT, mask, NO_FLAGS, loop->matches);
    build_machine(b, is_32 ? OP_S_AND_SAVEEXEC_B32 : OP_S_AND_SAVEEXEC_B64, def_operand(previous),
                  flagged_reg_operand(mask, REG_KILLED));
    reg_info(b->function, previous)->preferred = mask;

    builder_move(b, loop->body, NULL);
    build_machine(b, is_32 ? OP_S_XOR_B32_term : OP_S_XOR_B64_term, new_exec, exec,
                  use_operand(previous));
    build_machine(b, OP_SI_WATERFALL_LOOP, block_operand(loop->head));
    builder_move(b, loop->before, NULL);
    build_machine(b, is_32 ? OP_S_MOV_B32 : OP_S_MOV_B64, def_operand(saved), exec);
    builder_move(b, loop->restore, NULL);
    build_machine(b, is_32 ? OP_S_MOV_B32_term : OP_S_MOV_B64_term, new_exec, use_operand(saved));
}

void build_waterfall(Builder *b, Instr *first, Instr *last, RegList values, FirstLaneReader read)
{
    Dest mask = class_dest(amdgpu_lane_mask_class(b->function->subtarget));
    builder_move(b, first->block, first);
    Reg saved = dest_reg(b, mask);
    Reg initial = dest_reg(b, mask);
    build_machine(b, OP_IMPLICIT_DEF, def_operand(initial));
    // Nothing reads this PHI, and llc has it only where it reads lanes by target instructions.
    Reg carried = read == build_first_lane ? dest_reg(b, mask) : NO_REG;
    Reg previous = dest_reg(b, mask);

    Loop loop = make_loop_blocks(first, last);
    loop.read = read;
    builder_move(b, loop.head, NULL);
    if (reg_is_valid(carried))
        build_machine(b, OP_PHI, def_operand(carried), use_operand(initial),
                      block_operand(loop.before), use_operand(previous), block_operand(loop.body));
    build_picked_values(b, &loop, values);
    build_mask_changes(b, &loop, saved, previous);
    builder_move(b, loop.after, loop.after->first);
}
