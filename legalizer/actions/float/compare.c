// Floating-point comparison, and the kinds of minimum and maximum.
#include "legalizer/actions/float/float.h"
#include "legalizer/actions/operands.h"
#include "mir/analysis/query.h"

static Outcome widen_compare(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 0) {
        convert_result(b, instr, 0, G_TRUNC, type);
    } else {
        convert_source(b, instr, 2, G_FPEXT, type);
        convert_source(b, instr, 3, G_FPEXT, type);
    }
    return OUTCOME_CHANGED;
}

static Opcode simpler_form(Opcode opcode)
{
    switch (opcode) {
    case G_FMINIMUMNUM:
        return G_FMINNUM;
    case G_FMAXIMUMNUM:
        return G_FMAXNUM;
    case G_FMINNUM:
    case G_FMINIMUM:
        return G_FMINNUM_IEEE;
    default:
        return G_FMAXNUM_IEEE;
    }
}

static Reg build_quieted(Builder *b, Reg x, InstrFlags flags)
{
    if ((flags & FLAG_NNAN) || reg_is_never_nan(b->function, x, true))
        return x;
    return build_flagged(b, G_FCANONICALIZE, type_of(b, x), flags, x);
}

// The IEEE forms pass over a NaN only if it is quiet.
static Outcome lower_min_max_number(Builder *b, Instr *instr)
{
    Reg x = build_quieted(b, instr_source(instr, 0), instr->flags);
    Reg y = build_quieted(b, instr_source(instr, 1), instr->flags);
    build_flagged(b, simpler_form(instr->opcode), instr_result(instr), instr->flags, x, y);
    return OUTCOME_REPLACED;
}

// The IEEE forms order the zeros already; what remains is to let a NaN through.
static Outcome lower_minimum_maximum(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    Reg x = instr_source(instr, 0);
    Reg y = instr_source(instr, 1);
    FloatFormat format;
    if (!float_format_of_bits(type_element_bits(type), &format) || !float_has_arithmetic(format))
        return OUTCOME_UNABLE;

    Reg chosen = build_op(b, simpler_form(instr->opcode), type, x, y);
    // llc has the test of y the wrong way round, and loses its NaN where x is known to be none.
    if (!(instr->flags & FLAG_NNAN) &&
        (!reg_is_never_nan(b->function, x, false) || reg_is_never_nan(b->function, y, false))) {
        Reg ordered = build_fcmp(b, FCMP_ORD, type_with_element(type, S1), x, y, NO_FLAGS);
        Reg nan = build_exact_fconstant(b, type, float_quiet_nan(format));
        chosen = build_select(b, type, ordered, chosen, nan);
    }
    build_copy(b, instr_result(instr), chosen);
    return OUTCOME_REPLACED;
}

const ActionRow float_compare_actions[] = {
    {{G_FCMP}, .widen = widen_compare},
    {{G_FMINNUM, G_FMAXNUM, G_FMINIMUMNUM, G_FMAXIMUMNUM}, .lower = lower_min_max_number},
    {{G_FMINIMUM, G_FMAXIMUM}, .lower = lower_minimum_maximum},
    {.opcodes = {NO_OPCODE}},
};
