// Floating-point arithmetic, powers, signs and rounding.
#include "legalizer/actions/float/float.h"
#include "legalizer/actions/operands.h"

// Every operand has the result's type.
static Outcome widen_uniform(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned count = instr_explicit_count(instr);
    for (unsigned i = 1; i < count; i++)
        convert_source(b, instr, i, G_FPEXT, type);
    convert_result(b, instr, 0, G_FPTRUNC, type);
    return OUTCOME_CHANGED;
}

// A value and an integer exponent.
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

static Outcome lower_subtract(Builder *b, Instr *instr)
{
    Opcode add = instr->opcode == G_STRICT_FSUB ? G_STRICT_FADD : G_FADD;
    Reg negated = build_fneg(b, instr_type(instr, 0), instr_source(instr, 1), NO_FLAGS);
    build_flagged(b, add, instr_result(instr), instr->flags, instr_source(instr, 0), negated);
    return OUTCOME_REPLACED;
}

static Outcome lower_multiply_add(Builder *b, Instr *instr)
{
    Reg product = build_fmul(b, instr_type(instr, 0), instr_source(instr, 0),
                             instr_source(instr, 1), instr->flags);
    build_fadd(b, instr_result(instr), product, instr_source(instr, 2), instr->flags);
    return OUTCOME_REPLACED;
}

// x - trunc(x / y) * y. As in llc, this loses the sign of a zero x, and large quotients' accuracy.
static Outcome lower_remainder(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    Reg y = instr_source(instr, 1);

    Reg quotient = build_flagged(b, G_FDIV, type, flags, x, y);
    Reg whole = build_flagged(b, G_INTRINSIC_TRUNC, type, flags, quotient);
    build_fma(b, instr_result(instr), build_fneg(b, type, whole, flags), y, x, flags);
    return OUTCOME_REPLACED;
}

static Outcome lower_integer_power(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    unsigned lanes = type_lanes(instr_type(instr, 2));
    if (lanes != 1 && lanes != type_lanes(type))
        return OUTCOME_UNABLE;
    Reg exponent = build_op(b, G_SITOFP, vector_type(lanes, type), instr_source(instr, 1));
    if (lanes != type_lanes(type))
        exponent = build_splat(b, type, exponent);
    build_flagged(b, G_FPOW, instr_result(instr), instr->flags, instr_source(instr, 0), exponent);
    return OUTCOME_REPLACED;
}

// A value of `type` whose top bit is that of `x`.
static Reg build_aligned_sign(Builder *b, Type type, Reg x)
{
    Type own = type_of(b, x);
    unsigned bits = type_element_bits(type);
    unsigned own_bits = type_element_bits(own);
    if (bits > own_bits) {
        Reg distance = build_constant(b, type, bits - own_bits);
        return build_shl(b, type, build_zext(b, type, x), distance);
    }
    if (bits < own_bits) {
        Reg distance = build_constant(b, own, own_bits - bits);
        return build_trunc(b, type, build_lshr(b, own, x, distance));
    }
    return x;
}

static Outcome lower_copy_sign(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    unsigned bits = type_element_bits(type);
    if (type_lanes(type) != type_lanes(instr_type(instr, 2)))
        return OUTCOME_UNABLE;

    Reg sign_mask = build_wide_constant(b, type, wide_signed_min(b->arena, bits));
    Reg magnitude_mask = build_wide_constant(b, type, wide_signed_max(b->arena, bits));
    Reg magnitude = build_and(b, type, instr_source(instr, 0), magnitude_mask);
    Reg sign = build_and(b, type, build_aligned_sign(b, type, instr_source(instr, 1)), sign_mask);
    build_flagged(b, G_OR, instr_result(instr), instr->flags | FLAG_DISJOINT, magnitude, sign);
    return OUTCOME_REPLACED;
}

// trunc(x) + copysign(|x - trunc(x)| >= 0.5 ? 1 : 0, x)
static Outcome lower_round(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    FloatFormat format;
    if (!float_format_of_bits(type_element_bits(type), &format) || !float_has_arithmetic(format))
        return OUTCOME_UNABLE;

    Reg whole = build_flagged(b, G_INTRINSIC_TRUNC, type, flags, x);
    Reg fraction = build_fabs(b, type, build_fsub(b, type, x, whole, flags), flags);
    Reg half = build_fconstant(b, type, 0.5);
    Reg goes_up = build_fcmp(b, FCMP_OGE, type_with_element(type, S1), fraction, half, flags);
    Reg one = build_fconstant(b, type, 1.0);
    Reg zero = build_fconstant(b, type, 0.0);
    Reg step = build_select(b, type, goes_up, one, zero);
    build_fadd(b, instr_result(instr), whole, build_op(b, G_FCOPYSIGN, type, step, x), flags);
    return OUTCOME_REPLACED;
}

// Outside strict code the rounding mode is always to nearest even.
static Outcome lower_rint(Builder *b, Instr *instr)
{
    (void)b;
    instr_set_opcode(instr, G_INTRINSIC_ROUNDEVEN);
    return OUTCOME_CHANGED;
}

const ActionRow float_arithmetic_actions[] = {
    {{G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FMA, G_FMAD, G_FNEG, G_FABS, G_FCANONICALIZE,
      G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM,
      G_FMAXIMUMNUM},
     .widen = widen_uniform},
    {{G_FSQRT, G_FPOW, G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2, G_FLOG10, G_FSIN, G_FCOS, G_FTAN,
      G_FASIN, G_FACOS, G_FATAN, G_FATAN2, G_FSINH, G_FCOSH, G_FTANH},
     .widen = widen_uniform},
    {{G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND,
      G_INTRINSIC_ROUNDEVEN},
     .widen = widen_uniform},
    {{G_FLDEXP, G_STRICT_FLDEXP}, .widen = widen_scaling, .narrow = narrow_ldexp},
    {{G_FPOWI}, .widen = widen_scaling, .lower = lower_integer_power},
    {{G_FFREXP}, .widen = widen_frexp},
    {{G_FSUB, G_STRICT_FSUB}, .lower = lower_subtract},
    {{G_FMAD}, .lower = lower_multiply_add},
    {{G_FREM}, .lower = lower_remainder},
    {{G_FCOPYSIGN}, .lower = lower_copy_sign},
    {{G_INTRINSIC_ROUND}, .lower = lower_round},
    {{G_FRINT}, .lower = lower_rint},
    {.opcodes = {NO_OPCODE}},
};
