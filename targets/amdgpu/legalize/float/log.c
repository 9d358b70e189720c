// Logarithms, from the hardware's base-2 logarithm, which takes denormals for zero.
#include "targets/amdgpu/legalize/float/float.h"

#include <math.h>

// The logarithm of 2 in some base, whole and as two sums of single-precision parts.
typedef struct {
    double of_two;
    double rounded;
    double residue;
    double head; // 12 significant bits, so that its products with other heads are exact
    double tail;
    double of_scale; // of DENORMAL_SCALE
} LogBase;

static const LogBase base_e = {0x1.62e42fefa39efp-1, 0x1.62e42ep-1,  0x1.efa39ep-25,
                               0x1.62ep-1,           0x1.0bfbe8p-15, 0x1.62e430p+4};
static const LogBase base_10 = {0x1.34413509f79ffp-2, 0x1.344134p-2,  0x1.09f79ep-26,
                                0x1.344p-2,           0x1.3509f6p-18, 0x1.344136p+3};

#define DENORMAL_SCALE_LOG2 32.0
#define DENORMAL_SCALE 0x1p+32

typedef struct {
    Reg value;
    Reg was_scaled; // NO_REG where it never is
} NormalInput;

static NormalInput build_normal_input(Builder *b, Reg x, InstrFlags flags)
{
    if (!may_be_denormal(b, x))
        return (NormalInput){x, NO_REG};
    Reg least_normal = build_exact_fconstant(b, S32, float_smallest_normal(FLOAT_SINGLE));
    Reg is_denormal = build_fcmp(b, FCMP_OLT, S1, x, least_normal, NO_FLAGS);
    Reg scale = build_fconstant(b, S32, DENORMAL_SCALE);
    Reg one = build_fconstant(b, S32, 1.0);
    Reg factor = build_flagged(b, G_SELECT, S32, flags, is_denormal, scale, one);
    return (NormalInput){build_fmul(b, S32, x, factor, flags), is_denormal};
}

static Reg build_value_if(Builder *b, Reg condition, double value, InstrFlags flags)
{
    Reg constant = build_fconstant(b, S32, value);
    Reg zero = build_fconstant(b, S32, 0.0);
    return build_flagged(b, G_SELECT, S32, flags, condition, constant, zero);
}

Outcome lower_log2(Builder *b, Instr *instr)
{
    if (type_equal(instr_type(instr, 0), S16))
        return lower_through_single(b, instr, INTRINSIC_AMDGCN_LOG);
    InstrFlags flags = instr->flags;
    NormalInput x = build_normal_input(b, instr_source(instr, 0), flags);
    if (!reg_is_valid(x.was_scaled)) {
        build_intrinsic(b, INTRINSIC_AMDGCN_LOG, instr_result(instr), flags, x.value);
        return OUTCOME_REPLACED;
    }
    Reg log = build_intrinsic(b, INTRINSIC_AMDGCN_LOG, S32, flags, x.value);
    Reg excess = build_value_if(b, x.was_scaled, DENORMAL_SCALE_LOG2, flags);
    build_fsub(b, instr_result(instr), log, excess, flags);
    return OUTCOME_REPLACED;
}

static void build_rough_log(Builder *b, Reg result, Reg x, const LogBase *base, InstrFlags flags)
{
    Type type = type_of(b, x);
    if (type_equal(type, S16)) {
        Reg log = build_flagged(b, G_FLOG2, type, flags, x);
        build_fmul(b, result, log, build_fconstant(b, type, base->of_two), flags);
        return;
    }
    // llc corrects for the scaling, but takes the logarithm of the unscaled input.
    Reg was_scaled = build_normal_input(b, x, flags).was_scaled;
    Reg log = build_intrinsic(b, INTRINSIC_AMDGCN_LOG, S32, flags, x);
    if (!reg_is_valid(was_scaled)) {
        build_fmul(b, result, log, build_fconstant(b, S32, base->of_two), flags);
        return;
    }
    Reg offset = build_value_if(b, was_scaled, -DENORMAL_SCALE_LOG2 * base->of_two, flags);
    Reg factor = build_fconstant(b, S32, base->of_two);
    if (builds_for(b, FEATURE_FAST_FMAF))
        build_fma(b, result, log, factor, offset, flags);
    else
        build_fadd(b, result, build_fmul(b, S32, log, factor, flags), offset, flags);
}

// log2 * base->of_two, in more than single precision.
static Reg build_rebased(Builder *b, Reg log2, const LogBase *base, InstrFlags flags)
{
    InstrFlags split_flags = flags;
    // Fusing these steps would undo them.
    flags &= ~(InstrFlags)FLAG_CONTRACT;
    if (builds_for(b, FEATURE_FAST_FMAF)) {
        Reg rounded = build_fconstant(b, S32, base->rounded);
        Reg residue = build_fconstant(b, S32, base->residue);
        Reg product = build_fmul(b, S32, log2, rounded, flags);
        Reg error = build_fma(b, S32, log2, rounded, build_fneg(b, S32, product, flags), flags);
        return build_fadd(b, S32, product, build_fma(b, S32, log2, residue, error, flags), flags);
    }
    Reg head = build_fconstant(b, S32, base->head);
    Reg tail = build_fconstant(b, S32, base->tail);
    RegPair parts = build_head_and_tail(b, log2, split_flags);
    Reg sum = build_fmul(b, S32, parts.second, tail, flags);
    sum = build_unfused(b, parts.first, tail, sum, flags);
    sum = build_unfused(b, parts.second, head, sum, flags);
    return build_unfused(b, parts.first, head, sum, flags);
}

static void build_accurate_log(Builder *b, const Instr *instr, const LogBase *base)
{
    InstrFlags flags = instr->flags;
    NormalInput x = build_normal_input(b, instr_source(instr, 0), flags);
    Reg log2 = build_intrinsic(b, INTRINSIC_AMDGCN_LOG, S32, flags, x.value);
    Reg log = build_rebased(b, log2, base, flags);

    if (!(flags & FLAG_NNAN) || !(flags & FLAG_NINF)) {
        Reg is_finite = build_is_finite(b, log2, build_fconstant(b, S32, INFINITY), flags);
        log = build_flagged(b, G_SELECT, S32, flags, is_finite, log, log2);
    }
    if (!reg_is_valid(x.was_scaled)) {
        build_copy(b, instr_result(instr), log);
        return;
    }
    Reg zero = build_fconstant(b, S32, 0.0);
    Reg of_scale = build_fconstant(b, S32, base->of_scale);
    Reg excess = build_flagged(b, G_SELECT, S32, flags, x.was_scaled, of_scale, zero);
    build_fsub(b, instr_result(instr), log, excess, flags);
}

Outcome lower_log(Builder *b, Instr *instr)
{
    const LogBase *base = instr->opcode == G_FLOG10 ? &base_10 : &base_e;
    bool is_half = type_equal(instr_type(instr, 0), S16);
    Reg x = instr_source(instr, 0);

    if (is_half && !builds_for(b, FEATURE_16_BIT_INSTS)) {
        Reg log = new_reg(b, S32);
        build_rough_log(b, log, build_op(b, G_FPEXT, S32, x), base, instr->flags);
        build_op(b, G_FPTRUNC, instr_result(instr), log);
    } else if (is_half || (instr->flags & FLAG_AFN)) {
        build_rough_log(b, instr_result(instr), x, base, instr->flags);
    } else {
        build_accurate_log(b, instr, base);
    }
    return OUTCOME_REPLACED;
}
