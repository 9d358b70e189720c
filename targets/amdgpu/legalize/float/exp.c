// Exponentials and powers, from the hardware's base-2 exponential, which flushes denormal results.
#include "targets/amdgpu/legalize/float/float.h"

#include <math.h>

// The base-2 logarithm of some base as two sums of single-precision parts, and the inputs at which
// the powers of that base leave the normal range.
typedef struct {
    double rounded;
    double residue;
    double head; // 12 significant bits, so that its products with other heads are exact
    double tail;
    double underflow;
    double overflow;
    double denormal;
    double shift;       // added to an input below `denormal`
    double shift_power; // the base to the power of -shift
} ExpBase;

static const ExpBase base_e = {
    .rounded = 0x1.715476p+0,
    .residue = 0x1.4ae0bep-26,
    .head = 0x1.714p+0,
    .tail = 0x1.47652ap-12,
    .underflow = -0x1.9d1da0p+6,
    .overflow = 0x1.62e430p+6,
    .denormal = -0x1.5d58a0p+6,
    .shift = 64.0,
    .shift_power = 0x1.969d48p-93,
};

static const ExpBase base_10 = {
    .rounded = 0x1.a934f0p+1,
    .residue = 0x1.2f346ep-24,
    .head = 0x1.a92p+1,
    .tail = 0x1.4f0978p-11,
    .underflow = -0x1.66d3e8p+5,
    .overflow = 0x1.344136p+5,
    .denormal = -0x1.2f7030p+5,
    .shift = 32.0,
    .shift_power = 0x1.9f623ep-107,
};

static Reg build_bare_exp2(Builder *b, Dest dest, Reg x, InstrFlags flags)
{
    if (type_equal(type_of(b, x), S32))
        return build_intrinsic(b, INTRINSIC_AMDGCN_EXP2, dest, flags, x);
    return build_flagged(b, G_FEXP2, dest, flags, x);
}

static Reg build_either(Builder *b, Reg condition, double if_true, double if_false,
                        InstrFlags flags)
{
    Reg x = build_fconstant(b, S32, if_true);
    Reg y = build_fconstant(b, S32, if_false);
    return build_flagged(b, G_SELECT, S32, flags, condition, x, y);
}

Outcome lower_exp2(Builder *b, Instr *instr)
{
    if (type_equal(instr_type(instr, 0), S16))
        return lower_through_single(b, instr, INTRINSIC_AMDGCN_EXP2);
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    if (!may_be_denormal(b, x)) {
        build_bare_exp2(b, DEST(instr_result(instr)), x, flags);
        return OUTCOME_REPLACED;
    }
    Reg is_tiny = build_fcmp(b, FCMP_OLT, S1, x, build_fconstant(b, S32, -126.0), flags);
    Reg shifted = build_fadd(b, S32, x, build_either(b, is_tiny, 64.0, 0.0, flags), flags);
    Reg power = build_bare_exp2(b, DEST(S32), shifted, flags);
    build_fmul(b, instr_result(instr), power, build_either(b, is_tiny, 0x1p-64, 1.0, flags), flags);
    return OUTCOME_REPLACED;
}

// exp2(x * log2(base))
static Reg build_one_step_exp(Builder *b, Dest dest, Reg x, const ExpBase *base, InstrFlags flags)
{
    Type type = type_of(b, x);
    Reg exponent = build_fmul(b, type, x, build_fconstant(b, type, base->rounded), flags);
    return build_bare_exp2(b, dest, exponent, flags);
}

// exp2(x * head) * exp2(x * tail)
static Reg build_two_step_exp(Builder *b, Dest dest, Reg x, const ExpBase *base, InstrFlags flags)
{
    Type type = type_of(b, x);
    Reg head = build_fconstant(b, type, base->head);
    Reg tail = build_fconstant(b, type, base->tail);
    Reg fine = build_bare_exp2(b, DEST(type), build_fmul(b, type, x, tail, flags), flags);
    Reg coarse = build_bare_exp2(b, DEST(type), build_fmul(b, type, x, head, flags), flags);
    return build_fmul(b, dest, coarse, fine, flags);
}

static Reg build_normal_exp(Builder *b, Dest dest, Reg x, const ExpBase *base, InstrFlags flags)
{
    return base == &base_10 ? build_two_step_exp(b, dest, x, base, flags)
                            : build_one_step_exp(b, dest, x, base, flags);
}

static void build_rough_exp(Builder *b, const Instr *instr, const ExpBase *base)
{
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    if (!type_equal(type_of(b, x), S32) || !may_be_denormal(b, x)) {
        build_normal_exp(b, DEST(instr_result(instr)), x, base, flags);
        return;
    }
    // llc gives the comparison and the selects flags for base e only.
    InstrFlags choice_flags = base == &base_e ? flags : NO_FLAGS;
    Reg limit = build_fconstant(b, S32, base->denormal);
    Reg is_tiny = build_fcmp(b, FCMP_OLT, S1, x, limit, choice_flags);
    Reg shifted = build_fadd(b, S32, x, build_fconstant(b, S32, base->shift), flags);
    Reg input = build_flagged(b, G_SELECT, S32, choice_flags, is_tiny, shifted, x);
    Reg power = build_normal_exp(b, DEST(S32), input, base, flags);
    Reg shrunk = build_fmul(b, S32, power, build_fconstant(b, S32, base->shift_power), flags);
    build_flagged(b, G_SELECT, instr_result(instr), choice_flags, is_tiny, shrunk, power);
}

// x * log2(base), as a large and a small part.
static RegPair build_binary_exponent(Builder *b, Reg x, const ExpBase *base, InstrFlags flags)
{
    if (builds_for(b, FEATURE_FAST_FMAF)) {
        Reg rounded = build_fconstant(b, S32, base->rounded);
        Reg large = build_fmul(b, S32, x, rounded, flags);
        Reg error = build_fma(b, S32, x, rounded, build_fneg(b, S32, large, flags), flags);
        Reg residue = build_fconstant(b, S32, base->residue);
        return (RegPair){large, build_fma(b, S32, x, residue, error, flags)};
    }
    RegPair parts = build_head_and_tail(b, x, flags);
    Reg head = build_fconstant(b, S32, base->head);
    Reg large = build_fmul(b, S32, parts.first, head, flags);
    Reg tail = build_fconstant(b, S32, base->tail);
    Reg small = build_fmul(b, S32, parts.second, tail, flags);
    small = build_unfused(b, parts.second, head, small, flags);
    return (RegPair){large, build_unfused(b, parts.first, tail, small, flags)};
}

// The exponent's whole part goes through ldexp, which can make denormals.
static void build_accurate_exp(Builder *b, const Instr *instr, const ExpBase *base)
{
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    RegPair exponent = build_binary_exponent(b, x, base, flags);
    Reg whole = build_flagged(b, G_INTRINSIC_ROUNDEVEN, S32, flags, exponent.first);
    Reg rest = build_fsub(b, S32, exponent.first, whole, flags & ~(InstrFlags)FLAG_CONTRACT);
    Reg fraction = build_fadd(b, S32, rest, exponent.second, flags);
    Reg scale = build_op(b, G_FPTOSI, S32, whole);
    Reg power = build_bare_exp2(b, DEST(S32), fraction, flags);
    power = build_flagged(b, G_FLDEXP, S32, flags, power, scale);

    Reg least = build_fconstant(b, S32, base->underflow);
    Reg zero = build_fconstant(b, S32, 0.0);
    power = build_select(b, S32, build_fcmp(b, FCMP_OLT, S1, x, least, NO_FLAGS), zero, power);
    if (!(flags & FLAG_NINF)) {
        Reg most = build_fconstant(b, S32, base->overflow);
        Reg overflows = build_fcmp(b, FCMP_OGT, S1, x, most, NO_FLAGS);
        Reg infinity = build_fconstant(b, S32, INFINITY);
        power = build_flagged(b, G_SELECT, S32, flags, overflows, infinity, power);
    }
    build_copy(b, instr_result(instr), power);
}

Outcome lower_exp(Builder *b, Instr *instr)
{
    const ExpBase *base = instr->opcode == G_FEXP10 ? &base_10 : &base_e;
    InstrFlags flags = instr->flags;
    if (flags & FLAG_AFN) {
        build_rough_exp(b, instr, base);
    } else if (type_equal(instr_type(instr, 0), S16)) {
        Reg x = build_flagged(b, G_FPEXT, S32, flags, instr_source(instr, 0));
        Reg power = build_one_step_exp(b, DEST(new_reg(b, S32)), x, base, flags);
        build_flagged(b, G_FPTRUNC, instr_result(instr), flags, power);
    } else {
        build_accurate_exp(b, instr, base);
    }
    return OUTCOME_REPLACED;
}

// exp2(y * log2(x)), with the multiplication in which zero times anything is zero.
Outcome lower_power(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    InstrFlags flags = instr->flags;
    bool is_half = type_equal(type, S16);

    Reg log = build_flagged(b, G_FLOG2, type, flags, instr_source(instr, 0));
    Reg y = instr_source(instr, 1);
    if (is_half) {
        log = build_flagged(b, G_FPEXT, S32, flags, log);
        y = build_flagged(b, G_FPEXT, S32, flags, y);
    }
    Reg exponent = build_intrinsic(b, INTRINSIC_AMDGCN_FMUL_LEGACY, S32, flags, log, y);
    if (is_half)
        exponent = build_op(b, G_FPTRUNC, S16, exponent);
    build_flagged(b, G_FEXP2, instr_result(instr), flags, exponent);
    return OUTCOME_REPLACED;
}
