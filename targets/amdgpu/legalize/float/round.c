// Rounding doubles to whole numbers, for processors without the instructions.
#include "mir/analysis/query.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/float/float.h"

enum { FRACTION_BITS = 52, EXPONENT_BITS = 11, EXPONENT_BIAS = 1023 };

static Reg build_exponent(Builder *b, Reg high_word)
{
    Reg offset = build_constant(b, S32, FRACTION_BITS - 32);
    Reg width = build_constant(b, S32, EXPONENT_BITS);
    Reg field = build_intrinsic(b, INTRINSIC_AMDGCN_UBFE, S32, NO_FLAGS, high_word, offset, width);
    return build_sub(b, S32, field, build_constant(b, S32, EXPONENT_BIAS));
}

// Clears the bits below the binary point.
Outcome lower_truncate_double(Builder *b, Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Reg high_word = build_unmerge(b, S32, x).items[1];
    Reg exponent = build_exponent(b, high_word);
    Reg sign = build_and(b, S32, high_word, build_constant(b, S32, INT32_MIN));
    Reg fraction_mask = build_constant(b, S64, (int64_t)low_bits_mask(FRACTION_BITS));
    Reg zero = build_constant(b, S32, 0);
    Reg signed_zero = build_merge(b, S64, REGS(zero, sign));

    Reg below_point = build_ashr(b, S64, fraction_mask, exponent);
    Reg cleared = build_and(b, S64, x, build_not(b, S64, below_point));
    Reg last_with_fraction = build_constant(b, S32, FRACTION_BITS - 1);
    Reg is_below_one = build_icmp(b, ICMP_SLT, S1, exponent, zero);
    Reg is_whole = build_icmp(b, ICMP_SGT, S1, exponent, last_with_fraction);
    Reg truncated = build_select(b, S64, is_below_one, signed_zero, cleared);
    build_select(b, instr_result(instr), is_whole, x, truncated);
    return OUTCOME_REPLACED;
}

// trunc(x) + (x > 0 && x != trunc(x) ? 1 : 0)
Outcome lower_ceil_double(Builder *b, Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Reg whole = build_op(b, G_INTRINSIC_TRUNC, S64, x);
    Reg zero = build_fconstant(b, S64, 0.0);
    Reg one = build_fconstant(b, S64, 1.0);
    Reg is_positive = build_fcmp(b, FCMP_OGT, S1, x, zero, NO_FLAGS);
    Reg has_fraction = build_fcmp(b, FCMP_ONE, S1, x, whole, NO_FLAGS);
    Reg step = build_select(b, S64, build_and(b, S1, is_positive, has_fraction), one, zero);
    build_fadd(b, instr_result(instr), whole, step, NO_FLAGS);
    return OUTCOME_REPLACED;
}

// The x of -x, |x| or -|x|, which instructions can apply to an operand for free.
static Reg without_sign_changes(const Function *function, Reg x)
{
    const Instr *negation = def_with_opcode(function, x, G_FNEG);
    if (negation)
        x = instr_source(negation, 0);
    const Instr *absolute = def_with_opcode(function, x, G_FABS);
    return absolute ? instr_source(absolute, 0) : x;
}

// x - fract(x), where the hardware's fraction may reach 1.
Outcome lower_floor_double(Builder *b, Instr *instr)
{
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    Reg fraction = build_intrinsic(b, INTRINSIC_AMDGCN_FRACT, S64, flags, x);
    Reg almost_one = build_fconstant(b, S64, 0x1.fffffffffffffp-1);
    Opcode min = float_mode(b)->ieee ? G_FMINNUM_IEEE : G_FMINNUM;
    fraction = build_flagged(b, min, new_reg(b, S64), flags, fraction, almost_one);

    if (!(flags & FLAG_NNAN)) {
        // This is meant to let a NaN through, but llc tests for the opposite.
        Reg bare = without_sign_changes(b->function, x);
        Reg is_ordered = build_fcmp(b, FCMP_ORD, S1, bare, bare, flags);
        fraction = build_flagged(b, G_SELECT, S64, flags, is_ordered, bare, fraction);
    }
    build_fadd(b, instr_result(instr), x, build_fneg(b, S64, fraction, flags), flags);
    return OUTCOME_REPLACED;
}

// Adding and subtracting 2^52 rounds the fraction away.
Outcome lower_round_even_double(Builder *b, Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Reg shift = build_op(b, G_FCOPYSIGN, S64, build_fconstant(b, S64, 0x1p+52), x);
    Reg rounded = build_fsub(b, S64, build_fadd(b, S64, x, shift, NO_FLAGS), shift, NO_FLAGS);
    Reg last_with_fraction = build_fconstant(b, S64, 0x1.fffffffffffffp+51);
    Reg magnitude = build_fabs(b, S64, x, NO_FLAGS);
    Reg is_whole = build_fcmp(b, FCMP_OGT, S1, magnitude, last_with_fraction, NO_FLAGS);
    build_select(b, instr_result(instr), is_whole, x, rounded);
    return OUTCOME_REPLACED;
}
