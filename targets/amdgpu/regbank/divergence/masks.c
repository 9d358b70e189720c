// A divergent condition is a scalar register with a bit for each lane. A block that writes it must
// keep the bits of the lanes that are elsewhere.
#include "regbank/repair.h"
#include "targets/amdgpu/regbank/divergence/divergence.h"

Reg new_lane_mask(MaskLowering *l)
{
    return new_reg_of_class(&l->builder, l->mask_type, l->mask_class);
}

void define_undefined_mask(MaskLowering *l, Block *block)
{
    Reg mask = new_lane_mask(l);
    builder_move(&l->builder, block, block_first_terminator(block));
    l->builder.debug_location = NULL;
    build_machine(&l->builder, OP_IMPLICIT_DEF, def_operand(mask));
    ssa_define_at_end(&l->ssa, block, mask);
}

static bool touches_scc(const Instr *instr, bool as_def)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && instr_reg(instr, i).id == REG_SCC &&
            operand_is_def(&instr->operands[i]) == as_def)
            return true;
    return false;
}

// Before the terminators, or before the comparison that they branch on.
static Instr *last_place_free_of_scc(const Block *block)
{
    Instr *terminator = block_first_terminator(block);
    const Instr *user = terminator;
    while (user && !touches_scc(user, false) && !touches_scc(user, true))
        user = user->next;
    if (user && touches_scc(user, false))
        for (Instr *instr = terminator->previous; instr; instr = instr->previous)
            if (touches_scc(instr, true))
                return instr;
    return terminator;
}

// The copy follows the value's definition, if that has been built.
static Reg build_as_mask(MaskLowering *l, Block *block, Instr *position, Reg value)
{
    Builder *b = &l->builder;
    Reg mask = new_lane_mask(l);
    Instr *def = reg_def(b->function, value);
    if (def)
        builder_move_past(b, def);
    else
        builder_move(b, block, position);
    return build_copy(b, mask, value);
}

void build_mask_merge(MaskLowering *l, Block *block, Reg merged, Reg condition)
{
    Builder *b = &l->builder;
    Reg before = ssa_value_at_start(&l->ssa, block);
    Instr *position = last_place_free_of_scc(block);
    before = build_as_mask(l, block, position, before);
    condition = build_as_mask(l, block, position, condition);

    Operand exec = use_operand(amdgpu_exec(b->function->subtarget));
    Reg inactive = new_lane_mask(l);
    Reg active = new_lane_mask(l);
    builder_move(b, block, position);
    build_machine(b, MASK_OP(b->function, S_ANDN2), def_operand(inactive), use_operand(before),
                  exec);
    build_machine(b, MASK_OP(b->function, S_AND), def_operand(active), exec,
                  use_operand(condition));
    build_machine(b, MASK_OP(b->function, S_OR), def_operand(merged), use_operand(inactive),
                  use_operand(active));
}
