// Conversions between floating-point formats, and to and from integers.
#include "legalizer/actions/float/float.h"
#include "legalizer/actions/operands.h"

// Also serves G_IS_FPCLASS: an integer result from a floating-point source.
static Outcome widen_to_integer(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 0)
        convert_result(b, instr, 0, G_TRUNC, type);
    else
        convert_source(b, instr, 1, G_FPEXT, type);
    return OUTCOME_CHANGED;
}

static Outcome widen_from_integer(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 0)
        convert_result(b, instr, 0, G_FPTRUNC, type);
    else
        convert_source(b, instr, 1, instr->opcode == G_SITOFP ? G_SEXT : G_ZEXT, type);
    return OUTCOME_CHANGED;
}

// Only from half precision, whose finite values fit in 16 bits and a sign.
static Outcome narrow_to_integer(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    bool is_signed = instr->opcode == G_FPTOSI;
    if (type_index != 0 || type_element_bits(instr_type(instr, 1)) != 16 ||
        type_element_bits(type) < (is_signed ? 17U : 16U))
        return OUTCOME_UNABLE;
    convert_result(b, instr, 0, is_signed ? G_SEXT : G_ZEXT, type);
    return OUTCOME_CHANGED;
}

static Outcome narrow_extension(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    convert_result(b, instr, 0, G_FPEXT, type);
    return OUTCOME_CHANGED;
}

static Outcome lower_from_boolean(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    FloatFormat format;
    if (!type_equal(instr_type(instr, 1), S1) || !float_format_of_bits(type_bits(type), &format) ||
        !float_has_arithmetic(format))
        return OUTCOME_UNABLE;
    Reg if_true = build_fconstant(b, type, instr->opcode == G_SITOFP ? -1.0 : 1.0);
    Reg if_false = build_fconstant(b, type, 0.0);
    build_select(b, instr_result(instr), instr_source(instr, 0), if_true, if_false);
    return OUTCOME_REPLACED;
}

static Outcome lower_rounded_integer(Builder *b, Instr *instr)
{
    bool ties_away = instr->opcode == G_LROUND || instr->opcode == G_LLROUND;
    Opcode rounding = ties_away ? G_INTRINSIC_ROUND : G_FRINT;
    Reg rounded = build_op(b, rounding, instr_type(instr, 1), instr_source(instr, 0));
    build_op(b, G_FPTOSI, instr_result(instr), rounded);
    return OUTCOME_REPLACED;
}

static Outcome lower_truncation(Builder *b, Instr *instr)
{
    if (!type_equal(instr_type(instr, 0), S16) || !type_equal(instr_type(instr, 1), S64))
        return OUTCOME_UNABLE;
    if (!(instr->flags & FLAG_AFN))
        return lower_double_to_half(b, instr);
    // Rounding twice is close enough.
    Reg single = build_flagged(b, G_FPTRUNC, S32, instr->flags, instr_source(instr, 0));
    build_flagged(b, G_FPTRUNC, instr_result(instr), instr->flags, single);
    return OUTCOME_REPLACED;
}

const ActionRow float_conversion_actions[] = {
    {{G_FPTOSI, G_FPTOUI}, .widen = widen_to_integer, .narrow = narrow_to_integer},
    {{G_SITOFP, G_UITOFP}, .widen = widen_from_integer, .lower = lower_from_boolean},
    {{G_LROUND, G_LLROUND, G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT},
     .widen = widen_to_integer,
     .lower = lower_rounded_integer},
    {{G_IS_FPCLASS}, .widen = widen_to_integer},
    {{G_FPEXT}, .narrow = narrow_extension},
    {{G_FPTRUNC}, .lower = lower_truncation},
    {.opcodes = {NO_OPCODE}},
};
