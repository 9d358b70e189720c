// Gives registers the classes that target instructions ask for.
#include "isel/select/selector.h"

bool constrain_reg(Function *function, Reg reg, RegClassId reg_class)
{
    if (!reg_class)
        return false;
    if (!reg_is_virtual(reg))
        return true;

    VirtualReg *info = reg_info(function, reg);
    if (info->reg_class)
        reg_class = function->target->common_subclass(info->reg_class, reg_class);
    else if (info->bank && !function->target->bank_covers(info->bank, reg_class))
        return false;
    if (reg_class)
        reg_set_class(function, reg, reg_class);
    return reg_class != 0;
}

Reg new_class_reg(Selector *s, RegClassId reg_class)
{
    return dest_reg(&s->builder, class_dest(reg_class));
}

void constrain_operand(Selector *s, Instr *instr, unsigned index, RegClassId reg_class)
{
    Reg reg = instr_reg(instr, index);
    if (constrain_reg(s->function, reg, reg_class))
        return;

    Selector beside = *s;
    Reg fitting = new_class_reg(s, reg_class);
    if (operand_is_def(&instr->operands[index])) {
        builder_move_after(&beside.builder, instr);
        build_loose(&beside, OP_COPY, def(reg), use(fitting));
    } else {
        builder_move(&beside.builder, instr->block, instr);
        build_loose(&beside, OP_COPY, def(fitting), use(reg));
    }
    instr_set_reg(instr, index, fitting);
}

// Where the operand takes several banks, the register keeps its own.
static RegClassId class_for_operand(const Selector *s, const Instr *instr, unsigned index)
{
    RegClassId wanted =
        s->function->target->operand_class(s->function->subtarget, instr->opcode, index);
    if (!wanted)
        return 0;
    RegClassId natural = s->target->natural_class(s->function, instr_reg(instr, index));
    RegClassId common = natural ? s->function->target->common_subclass(wanted, natural) : 0;
    return s->target->allocatable_class(common ? common : wanted);
}

static void constrain_operands(Selector *s, Instr *instr, bool with_parts)
{
    const OpcodeInfo *info = instr_info(instr);
    if (!info->operands)
        return;
    unsigned count = opcode_operand_count(info);
    for (unsigned i = 0; i < count && i < instr->operand_count; i++) {
        if (!operand_is_reg(&instr->operands[i]) || !reg_is_virtual(instr_reg(instr, i)))
            continue;
        RegClassId reg_class = class_for_operand(s, instr, i);
        if (reg_class && (with_parts || !instr->operands[i].sub_reg))
            constrain_operand(s, instr, i, reg_class);
    }
}

void constrain_instr(Selector *s, Instr *instr)
{
    constrain_operands(s, instr, true);
}

void constrain_whole_regs(Selector *s, Instr *instr)
{
    constrain_operands(s, instr, false);
}
