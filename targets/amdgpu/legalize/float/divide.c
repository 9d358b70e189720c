// Floating-point division: the hardware's reciprocal, refined by Newton's method.
#include "mir/analysis/query.h"
#include "targets/amdgpu/legalize/float/float.h"

typedef struct {
    Reg result;
    Reg numerator;
    Reg denominator;
    Type type;
    InstrFlags flags;
} Division;

enum { SCALE_DENOMINATOR, SCALE_NUMERATOR };

static Reg build_reciprocal(Builder *b, Reg x, InstrFlags flags)
{
    return build_intrinsic(b, INTRINSIC_AMDGCN_RCP, type_of(b, x), flags, x);
}

// One operand, scaled so that no step overflows, and whether the quotient must be scaled back.
static RegPair build_scaled(Builder *b, const Division *d, int operand)
{
    Instr *scale =
        build_bare_intrinsic(b, INTRINSIC_AMDGCN_DIV_SCALE, DESTS(DEST(d->type), DEST(S1)));
    instr_add(scale, use_operand(d->numerator));
    instr_add(scale, use_operand(d->denominator));
    instr_add(scale, imm_operand(operand));
    instr_set_flags(scale, d->flags);
    return result_pair(scale);
}

// Puts right zeros, infinities and NaNs.
static void build_fixed_up(Builder *b, const Division *d, Reg quotient)
{
    build_intrinsic(b, INTRINSIC_AMDGCN_DIV_FIXUP, d->result, d->flags, quotient, d->denominator,
                    d->numerator);
}

static bool numerator_is(const Builder *b, const Division *d, double value)
{
    Float constant;
    return reg_float_constant(b->function, d->numerator, &constant) &&
           float_is_exactly(constant, value);
}

// False where the flags ask for more accuracy than the bare reciprocal has.
static bool build_by_reciprocal(Builder *b, const Division *d)
{
    bool approximate = d->flags & FLAG_AFN;
    if (!approximate && !type_equal(d->type, S16))
        return false;

    if (numerator_is(b, d, 1.0)) {
        build_intrinsic(b, INTRINSIC_AMDGCN_RCP, d->result, d->flags, d->denominator);
    } else if (numerator_is(b, d, -1.0)) {
        Reg negated = build_fneg(b, d->type, d->denominator, d->flags);
        build_intrinsic(b, INTRINSIC_AMDGCN_RCP, d->result, d->flags, negated);
    } else if (approximate || (d->flags & FLAG_ARCP)) {
        build_fmul(b, d->result, d->numerator, build_reciprocal(b, d->denominator, d->flags),
                   d->flags);
    } else {
        return false;
    }
    return true;
}

static void build_half_quotient(Builder *b, const Division *d)
{
    InstrFlags flags = d->flags;
    Opcode mad = builds_for(b, FEATURE_MAD_MAC_F32_INSTS) ? G_FMAD : G_FMA;
    Reg x = build_flagged(b, G_FPEXT, S32, flags, d->numerator);
    Reg y = build_flagged(b, G_FPEXT, S32, flags, d->denominator);
    Reg minus_y = build_fneg(b, S32, y, NO_FLAGS);
    Reg reciprocal = build_reciprocal(b, y, flags);

    Reg quotient = build_fmul(b, S32, x, reciprocal, flags);
    Reg error = build_flagged(b, mad, S32, flags, minus_y, quotient, x);
    quotient = build_flagged(b, mad, S32, flags, error, reciprocal, quotient);
    error = build_flagged(b, mad, S32, flags, minus_y, quotient, x);

    // The last correction keeps only its sign and exponent: it is there to break ties.
    Reg correction = build_fmul(b, S32, error, reciprocal, flags);
    Reg nudge = build_and(b, S32, correction, build_constant(b, S32, -0x800000));
    quotient = build_fadd(b, S32, nudge, quotient, flags);
    build_fixed_up(b, d, build_flagged(b, G_FPTRUNC, S16, flags, quotient));
}

static void build_single_quotient(Builder *b, const Division *d)
{
    InstrFlags flags = d->flags;
    const FloatMode *mode = float_mode(b);
    bool keeps_denormals = mode->fp32_input_denormals && mode->fp32_output_denormals;

    Reg one = build_fconstant(b, S32, 1.0);
    Reg y = build_scaled(b, d, SCALE_DENOMINATOR).first;
    RegPair x = build_scaled(b, d, SCALE_NUMERATOR);
    Reg reciprocal = build_reciprocal(b, y, flags);
    Reg minus_y = build_fneg(b, S32, y, flags);

    if (!keeps_denormals)
        build_denormal_switch(b, true);
    Reg error = build_fma(b, S32, minus_y, reciprocal, one, flags);
    reciprocal = build_fma(b, S32, error, reciprocal, reciprocal, flags);
    Reg quotient = build_fmul(b, S32, x.first, reciprocal, flags);
    error = build_fma(b, S32, minus_y, quotient, x.first, flags);
    quotient = build_fma(b, S32, error, reciprocal, quotient, flags);
    error = build_fma(b, S32, minus_y, quotient, x.first, flags);
    if (!keeps_denormals)
        build_denormal_switch(b, false);

    build_fixed_up(b, d,
                   build_intrinsic(b, INTRINSIC_AMDGCN_DIV_FMAS, S32, flags, error, reciprocal,
                                   quotient, x.second));
}

// Whether just one of the operands was scaled, judged by their high words.
static Reg build_scale_condition(Builder *b, const Division *d, Reg scaled_x, Reg scaled_y)
{
    Reg x = build_unmerge(b, S32, d->numerator).items[1];
    Reg y = build_unmerge(b, S32, d->denominator).items[1];
    Reg new_y = build_unmerge(b, S32, scaled_y).items[1];
    Reg new_x = build_unmerge(b, S32, scaled_x).items[1];
    Reg same_x = build_icmp(b, ICMP_EQ, S1, x, new_x);
    Reg same_y = build_icmp(b, ICMP_EQ, S1, y, new_y);
    return build_xor(b, S1, same_x, same_y);
}

static void build_double_quotient(Builder *b, const Division *d)
{
    InstrFlags flags = d->flags;
    Reg one = build_fconstant(b, S64, 1.0);
    Reg y = build_scaled(b, d, SCALE_DENOMINATOR).first;
    Reg minus_y = build_fneg(b, S64, y, flags);
    Reg reciprocal = build_reciprocal(b, y, flags);

    Reg error = build_fma(b, S64, minus_y, reciprocal, one, flags);
    reciprocal = build_fma(b, S64, reciprocal, error, reciprocal, flags);
    error = build_fma(b, S64, minus_y, reciprocal, one, flags);
    RegPair x = build_scaled(b, d, SCALE_NUMERATOR);
    reciprocal = build_fma(b, S64, reciprocal, error, reciprocal, flags);
    Reg quotient = build_fmul(b, S64, x.first, reciprocal, flags);
    error = build_fma(b, S64, minus_y, quotient, x.first, flags);

    Reg rescale = builds_for(b, FEATURE_USABLE_DIV_SCALE_CONDITION)
                      ? x.second
                      : build_scale_condition(b, d, x.first, y);
    build_fixed_up(b, d,
                   build_intrinsic(b, INTRINSIC_AMDGCN_DIV_FMAS, S64, flags, error, reciprocal,
                                   quotient, rescale));
}

static void build_unscaled_double_quotient(Builder *b, const Division *d)
{
    Reg minus_y = build_fneg(b, S64, d->denominator, NO_FLAGS);
    Reg one = build_fconstant(b, S64, 1.0);
    Reg reciprocal = build_reciprocal(b, d->denominator, d->flags);
    for (int step = 0; step < 2; step++) {
        Reg error = build_fma(b, S64, minus_y, reciprocal, one, NO_FLAGS);
        reciprocal = build_fma(b, S64, error, reciprocal, reciprocal, NO_FLAGS);
    }
    Reg quotient = build_fmul(b, S64, d->numerator, reciprocal, NO_FLAGS);
    Reg error = build_fma(b, S64, minus_y, quotient, d->numerator, NO_FLAGS);
    build_fma(b, d->result, error, reciprocal, quotient, NO_FLAGS);
}

Outcome lower_float_divide(Builder *b, Instr *instr)
{
    Division d = {instr_result(instr), instr_source(instr, 0), instr_source(instr, 1),
                  instr_type(instr, 0), instr->flags};
    if (type_equal(d.type, S64)) {
        if (d.flags & FLAG_AFN)
            build_unscaled_double_quotient(b, &d);
        else
            build_double_quotient(b, &d);
    } else if (!build_by_reciprocal(b, &d)) {
        if (type_equal(d.type, S16))
            build_half_quotient(b, &d);
        else
            build_single_quotient(b, &d);
    }
    return OUTCOME_REPLACED;
}

// A huge denominator is scaled down first, or its reciprocal would be flushed to zero.
Outcome lower_fast_divide(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4=44"))
        return OUTCOME_UNABLE;
    InstrFlags flags = instr->flags;
    Reg x = intrinsic_argument(instr, 0);
    Reg y = intrinsic_argument(instr, 1);

    Reg magnitude = build_fabs(b, S32, y, flags);
    Reg huge = build_fconstant(b, S32, 0x1p+96);
    Reg shrink = build_fconstant(b, S32, 0x1p-32);
    Reg one = build_fconstant(b, S32, 1.0);
    Reg is_huge = build_fcmp(b, FCMP_OGT, S1, magnitude, huge, flags);
    Reg scale = build_flagged(b, G_SELECT, S32, flags, is_huge, shrink, one);
    Reg reciprocal = build_reciprocal(b, build_fmul(b, S32, y, scale, flags), flags);
    build_fmul(b, instr_result(instr), scale, build_fmul(b, S32, x, reciprocal, flags), flags);
    return OUTCOME_REPLACED;
}
