// The table of floating-point lowerings, their common pieces, and those that are little more than
// an instruction's name.
#include "targets/amdgpu/legalize/float/float.h"

#include "targets/amdgpu/legalize/legalize.h"

#include <math.h>

Reg build_unfused(Builder *b, Reg x, Reg y, Reg z, InstrFlags flags)
{
    return build_fadd(b, S32, build_fmul(b, S32, x, y, flags), z, flags);
}

RegPair build_head_and_tail(Builder *b, Reg x, InstrFlags flags)
{
    Reg head = build_and(b, S32, x, build_constant(b, S32, -0x1000));
    return (RegPair){head, build_fsub(b, S32, x, head, flags)};
}

Reg build_is_finite(Builder *b, Reg x, Reg infinity, InstrFlags flags)
{
    return build_fcmp(b, FCMP_OLT, S1, build_fabs(b, type_of(b, x), x, NO_FLAGS), infinity, flags);
}

Outcome lower_through_single(Builder *b, Instr *instr, IntrinsicId intrinsic)
{
    Reg x = build_flagged(b, G_FPEXT, S32, instr->flags, instr_source(instr, 0));
    Reg y = build_intrinsic(b, intrinsic, S32, instr->flags, x);
    build_flagged(b, G_FPTRUNC, instr_result(instr), instr->flags, y);
    return OUTCOME_REPLACED;
}

// The hardware measures angles in turns.
static Outcome lower_sine_cosine(Builder *b, Instr *instr)
{
    static const double turns_per_radian = 0x1.45f306dc9c883p-3;
    Type type = instr_type(instr, 0);
    InstrFlags flags = instr->flags;

    Reg scale = build_fconstant(b, type, turns_per_radian);
    Reg turns = build_fmul(b, type, instr_source(instr, 0), scale, flags);
    if (builds_for(b, FEATURE_TRIG_REDUCED_RANGE))
        turns = build_intrinsic(b, INTRINSIC_AMDGCN_FRACT, type, flags, turns);
    IntrinsicId function = instr->opcode == G_FSIN ? INTRINSIC_AMDGCN_SIN : INTRINSIC_AMDGCN_COS;
    build_intrinsic(b, function, instr_result(instr), flags, turns);
    return OUTCOME_REPLACED;
}

static Outcome lower_frexp(Builder *b, Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Type type = type_of(b, x);
    Type exponent_type = type_equal(type, S16) ? S16 : S32;
    InstrFlags flags = instr->flags;

    Reg mantissa = build_intrinsic(b, INTRINSIC_AMDGCN_FREXP_MANT, type, flags, x);
    Reg exponent = build_intrinsic(b, INTRINSIC_AMDGCN_FREXP_EXP, exponent_type, flags, x);
    // The instructions are wrong for infinities and NaNs there.
    if (builds_for(b, FEATURE_FRACT_BUG)) {
        Reg magnitude = build_fabs(b, type, x, NO_FLAGS);
        Reg infinity = build_fconstant(b, type, INFINITY);
        Reg is_finite = build_fcmp(b, FCMP_OLT, S1, magnitude, infinity, flags);
        Reg zero = build_constant(b, exponent_type, 0);
        exponent = build_select(b, exponent_type, is_finite, exponent, zero);
        mantissa = build_select(b, type, is_finite, mantissa, x);
    }
    build_copy(b, instr_reg(instr, 0), mantissa);
    build_resize(b, G_SEXT, instr_reg(instr, 1), exponent);
    return OUTCOME_REPLACED;
}

static Outcome lower_median(Builder *b, Instr *instr)
{
    (void)b;
    if (!intrinsic_has_shape(instr, "r=rrr"))
        return OUTCOME_UNABLE;
    instr_set_opcode(instr, G_AMDGPU_FMED3);
    instr_remove_operand(instr, 1);
    return OUTCOME_SETTLED;
}

const RuleProcedure amdgpu_float_lowerings[] = {
    LOWERING(ceil_double, "G_FCEIL"),
    LOWERING(clamped_rsq, "llvm.amdgcn.rsq.clamp"),
    LOWERING(exp, "G_{FEXP, FEXP10}"),
    LOWERING(exp2, "G_FEXP2"),
    LOWERING(fast_divide, "llvm.amdgcn.fdiv.fast"),
    LOWERING(float_divide, "G_FDIV"),
    LOWERING(float_from_qword, "G_{SITOFP, UITOFP}"),
    LOWERING(float_to_qword, "G_{FPTOSI, FPTOUI}"),
    LOWERING(floor_double, "G_FFLOOR"),
    LOWERING(frexp, "G_FFREXP"),
    LOWERING(get_environment, "G_GET_FPENV"),
    LOWERING(log, "G_{FLOG, FLOG10}"),
    LOWERING(log2, "G_FLOG2"),
    LOWERING(median, "llvm.amdgcn.fmed3"),
    LOWERING(min_max_number, "G_{FMINNUM, FMAXNUM, FMINIMUMNUM, FMAXIMUMNUM}"),
    LOWERING(multiply_add, "G_FMAD"),
    LOWERING(power, "G_FPOW"),
    LOWERING(round_even_double, "G_INTRINSIC_ROUNDEVEN"),
    LOWERING(set_environment, "G_SET_FPENV"),
    LOWERING(sine_cosine, "G_{FSIN, FCOS}"),
    LOWERING(square_root, "G_FSQRT"),
    LOWERING(truncate_double, "G_INTRINSIC_TRUNC"),
    {0},
};
