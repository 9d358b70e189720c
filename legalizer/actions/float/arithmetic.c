// Floating-point arithmetic, powers, signs and rounding.
#include "legalizer/actions/float/float.h"
#include "legalizer/actions/operands.h"

Outcome widen_float_operands(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned count = instr_explicit_count(instr);
    for (unsigned i = 1; i < count; i++)
        convert_source(b, instr, i, G_FPEXT, type);
    convert_result(b, instr, 0, G_FPTRUNC, type);
    return OUTCOME_CHANGED;
}

// A double has enough bits that rounding twice does no harm; a single has not.
static Outcome widen_fma(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_element_bits(instr_type(instr, 0)) == 16 && type_element_bits(type) == 32 &&
        !reproduces_fault(instr, "half_fma_rounds_twice"))
        type = type_resized(type, 64);
    return widen_float_operands(b, instr, type_index, type);
}

// For G_FLDEXP and G_FPOWI: type index 0 is the float, and 1 the integer exponent.
static Outcome widen_scaling(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 1) {
        convert_source(b, instr, 2, G_SEXT, type);
        return OUTCOME_CHANGED;
    }
    // The conversions would not be strict.
    if (instr->opcode == G_STRICT_FLDEXP)
        return OUTCOME_UNABLE;
    convert_source(b, instr, 1, G_FPEXT, type);
    convert_result(b, instr, 0, G_FPTRUNC, type);
    return OUTCOME_CHANGED;
}

// Exponents past the narrow type's range all give zero or infinity, so saturating is exact.
static Outcome narrow_ldexp(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != 1)
        return OUTCOME_UNABLE;
    Type wide = instr_type(instr, 2);
    unsigned bits = type_element_bits(type);
    WideInt least = wide_sext(b->arena, wide_signed_min(b->arena, bits), type_element_bits(wide));

    Reg low = build_wide_constant(b, wide, least);
    Reg raised = build_op(b, G_SMAX, wide, instr_reg(instr, 2), low);
    Reg high = build_wide_constant(b, wide, wide_not(b->arena, least));
    Reg clamped = build_op(b, G_SMIN, wide, raised, high);
    instr_set_reg(instr, 2, build_trunc(b, type, clamped));
    return OUTCOME_CHANGED;
}

static Outcome widen_frexp(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 1) {
        convert_result(b, instr, 1, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }
    convert_source(b, instr, 2, G_FPEXT, type);
    convert_result(b, instr, 0, G_FPTRUNC, type);
    return OUTCOME_CHANGED;
}

const ActionRow float_arithmetic_actions[] = {
    {{G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FMAD, G_FNEG, G_FABS, G_FCANONICALIZE, G_FMINNUM,
      G_FMAXNUM, G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM, G_FMAXIMUMNUM},
     .widen = widen_float_operands},
    {{G_FSQRT, G_FPOW, G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2, G_FLOG10, G_FSIN, G_FCOS, G_FTAN,
      G_FASIN, G_FACOS, G_FATAN, G_FATAN2, G_FSINH, G_FCOSH, G_FTANH},
     .widen = widen_float_operands},
    {{G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND,
      G_INTRINSIC_ROUNDEVEN},
     .widen = widen_float_operands},
    {{G_FLDEXP, G_STRICT_FLDEXP}, .widen = widen_scaling, .narrow = narrow_ldexp},
    {{G_FPOWI}, .widen = widen_scaling},
    {{G_FMA}, .widen = widen_fma},
    {{G_FFREXP}, .widen = widen_frexp},
    {{NO_OPCODE}},
};
