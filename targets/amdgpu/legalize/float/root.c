// Square roots, correctly rounded from the hardware's estimates. Small inputs are scaled up first.
#include "legalizer/actions/float/float.h"
#include "targets/amdgpu/legalize/float/float.h"

// Zeros and positive infinity are their own roots, and the refinement would spoil them.
static void build_unless_own_root(Builder *b, const Instr *instr, Reg x, Reg root)
{
    Reg is_own_root = build_mixed(b, G_IS_FPCLASS, S1, NO_FLAGS, use_operand(x),
                                  imm_operand(FPCLASS_ZERO | FPCLASS_POSITIVE_INFINITY));
    build_flagged(b, G_SELECT, instr_result(instr), instr->flags, is_own_root, x, root);
}

// The hardware's root is within one unit of the last place: choose it or a neighbour.
static Reg build_best_neighbour(Builder *b, Reg x, InstrFlags flags)
{
    Reg root = build_intrinsic(b, INTRINSIC_AMDGCN_SQRT, S32, flags, x);
    Reg below = build_add(b, S32, root, build_constant(b, S32, -1));
    Reg below_error = build_fma(b, S32, build_fneg(b, S32, below, flags), root, x, flags);
    Reg above = build_add(b, S32, root, build_constant(b, S32, 1));
    Reg above_error = build_fma(b, S32, build_fneg(b, S32, above, flags), root, x, flags);

    Reg zero = build_fconstant(b, S32, 0.0);
    Reg too_large = build_fcmp(b, FCMP_OLE, S1, below_error, zero, flags);
    root = build_flagged(b, G_SELECT, S32, flags, too_large, below, root);
    Reg too_small = build_fcmp(b, FCMP_OGT, S1, above_error, zero, flags);
    return build_flagged(b, G_SELECT, S32, flags, too_small, above, root);
}

// One Newton step. `half_inverse` is near 1 / (2 * root).
static Reg build_refined(Builder *b, Reg x, Reg root, Reg half_inverse, InstrFlags flags)
{
    Type type = type_of(b, x);
    Reg error = build_fma(b, type, build_fneg(b, type, root, flags), root, x, flags);
    return build_fma(b, type, error, half_inverse, root, flags);
}

// Goldschmidt's iteration, which improves the root and half its inverse together.
static Reg build_single_iteration(Builder *b, Reg x, InstrFlags flags)
{
    Reg root = new_reg(b, S32);
    Reg inverse = build_intrinsic(b, INTRINSIC_AMDGCN_RSQ, S32, NO_FLAGS, x);
    build_fmul(b, root, x, inverse, flags);
    Reg half = build_fconstant(b, S32, 0.5);
    Reg half_inverse = build_fmul(b, S32, inverse, half, flags);

    Reg error = build_fma(b, S32, build_fneg(b, S32, half_inverse, flags), root, half, flags);
    half_inverse = build_fma(b, S32, half_inverse, error, half_inverse, flags);
    root = build_fma(b, S32, root, error, root, flags);
    return build_refined(b, x, root, half_inverse, flags);
}

static Reg build_double_iteration(Builder *b, Reg x)
{
    Reg inverse = build_intrinsic(b, INTRINSIC_AMDGCN_RSQ, S64, NO_FLAGS, x);
    Reg half = build_fconstant(b, S64, 0.5);
    Reg half_inverse = build_fmul(b, S64, inverse, half, NO_FLAGS);
    Reg root = build_fmul(b, S64, x, inverse, NO_FLAGS);

    Reg error = build_fma(b, S64, build_fneg(b, S64, half_inverse, NO_FLAGS), root, half, NO_FLAGS);
    root = build_fma(b, S64, root, error, root, NO_FLAGS);
    half_inverse = build_fma(b, S64, half_inverse, error, half_inverse, NO_FLAGS);
    root = build_refined(b, x, root, half_inverse, NO_FLAGS);
    return build_refined(b, x, root, half_inverse, NO_FLAGS);
}

static void build_single_root(Builder *b, const Instr *instr)
{
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);

    Reg is_small = build_fcmp(b, FCMP_OGT, S1, build_fconstant(b, S32, 0x1p-96), x, flags);
    Reg grown = build_fmul(b, S32, x, build_fconstant(b, S32, 0x1p+32), flags);
    Reg scaled = build_flagged(b, G_SELECT, S32, flags, is_small, grown, x);
    Reg root = may_be_denormal(b, x) ? build_best_neighbour(b, scaled, flags)
                                     : build_single_iteration(b, scaled, flags);
    Reg shrunk = build_fmul(b, S32, root, build_fconstant(b, S32, 0x1p-16), flags);
    root = build_flagged(b, G_SELECT, S32, flags, is_small, shrunk, root);
    build_unless_own_root(b, instr, scaled, root);
}

static void build_double_root(Builder *b, const Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Reg small = build_fconstant(b, S64, 0x1p-767);
    Reg zero = build_constant(b, S32, 0);
    Reg is_small = build_fcmp(b, FCMP_OLT, S1, x, small, NO_FLAGS);
    Reg up = build_select(b, S32, is_small, build_constant(b, S32, 256), zero);
    Reg scaled = build_flagged(b, G_FLDEXP, S64, instr->flags, x, up);

    Reg root = build_double_iteration(b, scaled);
    Reg down = build_select(b, S32, is_small, build_constant(b, S32, -128), zero);
    root = build_flagged(b, G_FLDEXP, S64, instr->flags, root, down);
    build_unless_own_root(b, instr, scaled, root);
}

Outcome lower_square_root(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    if (type_equal(type, S16))
        return lower_through_single(b, instr, INTRINSIC_AMDGCN_SQRT);
    if (type_equal(type, S64))
        build_double_root(b, instr);
    else if (instr->flags & FLAG_AFN)
        build_intrinsic(b, INTRINSIC_AMDGCN_SQRT, instr_result(instr), instr->flags,
                        instr_source(instr, 0));
    else
        build_single_root(b, instr);
    return OUTCOME_REPLACED;
}

// 1 / sqrt(x), held within the finite numbers.
Outcome lower_clamped_rsq(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4=4") && !intrinsic_has_shape(instr, "8=8"))
        return OUTCOME_UNABLE;
    Type type = instr_type(instr, 0);
    InstrFlags flags = instr->flags;
    bool ieee = float_mode(b)->ieee;
    Float largest = float_largest(type_bits(type) == 32 ? FLOAT_SINGLE : FLOAT_DOUBLE);

    Reg y = build_intrinsic(b, INTRINSIC_AMDGCN_RSQ, type, flags, intrinsic_argument(instr, 0));
    Reg high = build_exact_fconstant(b, type, largest);
    y = build_flagged(b, ieee ? G_FMINNUM_IEEE : G_FMINNUM, type, flags, y, high);
    Reg low = build_exact_fconstant(b, type, float_negate(largest));
    build_flagged(b, ieee ? G_FMAXNUM_IEEE : G_FMAXNUM, instr_result(instr), flags, y, low);
    return OUTCOME_REPLACED;
}
