// Gives a vector instruction its 32-bit form where that can say the same.
#include "targets/amdgpu/codegen/finish/steps.h"

static bool is_vector_operand(const Operand *operand)
{
    return operand_is_reg(operand) && amdgpu_reg_file(operand->reg) == FILE_VGPR;
}

// The short form has no modifiers, and keeps masks in vcc.
static bool can_leave_out(const Operand *operand)
{
    return operand_is_reg(operand) ? operand->reg.id == REG_VCC
                                   : operand->kind == OPERAND_IMM && operand->imm == 0;
}

static bool is_left_out(const Instr *instr, Opcode short_form, unsigned index)
{
    return isa_operand_index(short_form, instr_info(instr)->operands[index].target_role) < 0;
}

// The short form's second source must be a vector register.
static bool arrange_sources(Instr *instr)
{
    const Operand *first = isa_operand(instr, ROLE_SRC0);
    const Operand *second = isa_operand(instr, ROLE_SRC1);
    if (!second || is_vector_operand(second))
        return true;
    if (!instr_is(instr, OPCODE_COMMUTES) || !is_vector_operand(first))
        return false;
    Operand vector = *first;
    instr_set_operand(instr, operand_index(first), *second);
    instr_set_operand(instr, operand_index(second), vector);
    return true;
}

static void shrink(Instr *instr, Opcode short_form)
{
    unsigned count = opcode_operand_count(instr_info(instr));
    for (unsigned i = 0; i < count; i++)
        if (is_left_out(instr, short_form, i) && !can_leave_out(&instr->operands[i]))
            return;
    if (!arrange_sources(instr))
        return;
    for (unsigned i = instr->operand_count; i-- > 0;)
        if (i >= count || is_left_out(instr, short_form, i))
            instr_remove_operand(instr, i);
    change_opcode(instr, short_form);
}

void shrink_instrs(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        Opcode short_form = isa_short_form(instr->opcode);
        if (isa_encoding(function->subtarget, short_form))
            shrink(instr, short_form);
    }
}
