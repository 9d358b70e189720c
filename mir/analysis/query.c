// Follows a register back to what defines it.
#include "mir/analysis/query.h"

#include "mir/core/limits.h"

static bool passes_value_on(const Instr *def)
{
    return (def->opcode == OP_COPY || opcode_is_hint(def->opcode)) &&
           type_is_valid(instr_type(def, 1));
}

Reg reg_through_copies(const Function *function, Reg reg)
{
    // The bound ends the walk where copies feed each other in a cycle.
    for (unsigned steps = function->regs.count; steps > 0; steps--) {
        const Instr *def = reg_def(function, reg);
        if (!def || !passes_value_on(def))
            break;
        reg = instr_reg(def, 1);
    }
    return reg;
}

Instr *def_through_copies(const Function *function, Reg reg)
{
    return reg_def(function, reg_through_copies(function, reg));
}

Instr *def_with_opcode(const Function *function, Reg reg, Opcode opcode)
{
    Instr *def = def_through_copies(function, reg);
    return def && def->opcode == opcode ? def : NULL;
}

bool reg_constant(const Function *function, Reg reg, WideInt *value)
{
    const Instr *def = reg_def(function, reg);
    if (!def || def->opcode != G_CONSTANT || def->operands[1].kind != OPERAND_INT)
        return false;
    *value = def->operands[1].integer;
    return true;
}

bool reg_float_constant(const Function *function, Reg reg, Float *value)
{
    const Instr *def = reg_def(function, reg);
    if (!def || def->opcode != G_FCONSTANT || def->operands[1].kind != OPERAND_FLOAT)
        return false;
    *value = def->operands[1].real;
    return true;
}

static bool find_constant(const Function *function, Reg reg, bool allow_float, unsigned depth,
                          WideInt *value)
{
    const Instr *def = reg_def(function, reg);
    if (!def || depth > MAX_NESTING)
        return false;

    Float real;
    switch (def->opcode) {
    case G_FCONSTANT:
        if (!allow_float || !reg_float_constant(function, reg, &real))
            return false;
        *value = float_to_bits(function->arena, real);
        return true;
    case OP_COPY:
    case G_INTTOPTR:
        return find_constant(function, instr_reg(def, 1), allow_float, depth + 1, value);
    case G_TRUNC:
    case G_ZEXT:
    case G_SEXT:
        if (!find_constant(function, instr_reg(def, 1), allow_float, depth + 1, value))
            return false;
        *value = (def->opcode == G_SEXT ? wide_sext : wide_zext)(function->arena, *value,
                                                                 type_bits(instr_type(def, 0)));
        return true;
    default:
        return reg_constant(function, reg, value);
    }
}

bool reg_constant_through_casts(const Function *function, Reg reg, WideInt *value)
{
    return find_constant(function, reg, false, 0, value);
}

bool reg_constant_bits(const Function *function, Reg reg, WideInt *value)
{
    return find_constant(function, reg, true, 0, value);
}
