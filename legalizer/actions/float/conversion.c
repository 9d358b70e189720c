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

// The wide result saturates too late, so it is clamped.
static Outcome widen_saturating(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 1)
        return widen_to_integer(b, instr, type_index, type);
    bool is_signed = instr->opcode == G_FPTOSI_SAT;
    unsigned bits = type_element_bits(instr_type(instr, 0));
    WideInt greatest = wide_mask(b->arena, type_element_bits(type), 0, bits - is_signed);

    Reg value = build_op(b, instr->opcode, type, instr_source(instr, 0));
    Reg high = build_wide_constant(b, type, greatest);
    Reg low = is_signed ? build_wide_constant(b, type, wide_not(b->arena, greatest)) : NO_REG;
    value = build_op(b, is_signed ? G_SMIN : G_UMIN, type, value, high);
    if (is_signed)
        value = build_op(b, G_SMAX, type, value, low);
    build_trunc(b, instr_result(instr), value);
    return OUTCOME_REPLACED;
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
    if (is_since_23(b->function))
        instr->next->flags = NO_FLAGS;
    return OUTCOME_CHANGED;
}

const ActionRow float_conversion_actions[] = {
    {{G_FPTOSI, G_FPTOUI}, .widen = widen_to_integer, .narrow = narrow_to_integer},
    {{G_FPTOSI_SAT, G_FPTOUI_SAT}, .widen = widen_saturating},
    {{G_SITOFP, G_UITOFP}, .widen = widen_from_integer},
    {{G_LROUND, G_LLROUND, G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT}, .widen = widen_to_integer},
    {{G_IS_FPCLASS}, .widen = widen_to_integer},
    {{G_FPEXT}, .narrow = narrow_extension},
    {{NO_OPCODE}},
};
