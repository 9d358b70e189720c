// Which floats are canonical already: no signaling NaN, and no denormal that should be flushed.
#include "targets/amdgpu/select/matchers/canonical.h"

#include "legalizer/combiner/values.h"
#include "targets/amdgpu/legalize/float/mode.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/function_info.h"

#include <math.h>

enum { SEARCH_DEPTH = 5 }; // llc's

static const Opcode canonicalizing_opcodes[] = {G_FCANONICALIZE,
                                                G_FADD,
                                                G_FSUB,
                                                G_FMUL,
                                                G_FCEIL,
                                                G_FFLOOR,
                                                G_FRINT,
                                                G_FNEARBYINT,
                                                G_INTRINSIC_FPTRUNC_ROUND,
                                                G_INTRINSIC_TRUNC,
                                                G_INTRINSIC_ROUNDEVEN,
                                                G_FMA,
                                                G_FMAD,
                                                G_FSQRT,
                                                G_FDIV,
                                                G_FREM,
                                                G_FPOW,
                                                G_FPEXT,
                                                G_FLOG,
                                                G_FLOG2,
                                                G_FLOG10,
                                                G_FPTRUNC,
                                                G_AMDGPU_RCP_IFLAG,
                                                G_AMDGPU_CVT_F32_UBYTE0,
                                                G_AMDGPU_CVT_F32_UBYTE1,
                                                G_AMDGPU_CVT_F32_UBYTE2,
                                                G_AMDGPU_CVT_F32_UBYTE3};

static const IntrinsicId canonicalizing_intrinsics[] = {
    INTRINSIC_AMDGCN_FMUL_LEGACY, INTRINSIC_AMDGCN_FMAD_FTZ,  INTRINSIC_AMDGCN_SQRT,
    INTRINSIC_AMDGCN_FMED3,       INTRINSIC_AMDGCN_SIN,       INTRINSIC_AMDGCN_COS,
    INTRINSIC_AMDGCN_LOG,         INTRINSIC_AMDGCN_EXP2,      INTRINSIC_AMDGCN_RCP,
    INTRINSIC_AMDGCN_RSQ,         INTRINSIC_AMDGCN_DIV_FIXUP, INTRINSIC_AMDGCN_FRACT,
    INTRINSIC_AMDGCN_FREXP_MANT,  INTRINSIC_AMDGCN_TANH};

static bool canonicalizes(const Instr *instr)
{
    for (unsigned i = 0; i < COUNT_OF(canonicalizing_opcodes); i++)
        if (instr->opcode == canonicalizing_opcodes[i])
            return true;
    for (unsigned i = 0; i < COUNT_OF(canonicalizing_intrinsics); i++)
        if (instr_intrinsic(instr) == canonicalizing_intrinsics[i])
            return true;
    return false;
}

static bool is_canonical_constant(const Function *function, Float value)
{

    double size = fabs(float_to_double(value));
    bool is_denormal = size > 0 && size < float_to_double(float_smallest_normal(value.format));
    return !float_is_signaling(value) &&
           (!is_denormal || declares_ieee_denormals(function, value.format == FLOAT_SINGLE));
}

static bool is_canonical_within(const Function *function, Reg reg, unsigned depth);

static bool has_canonical_sources(const Instr *instr, unsigned depth)
{
    for (unsigned i = 1; i < instr->operand_count; i++)
        if (!is_canonical_within(instr->function, instr_reg(instr, i), depth))
            return false;
    return true;
}

static bool is_canonical_within(const Function *function, Reg reg, unsigned depth)
{
    Float value;
    if (reg_float_splat(function, reg, true, &value))
        return float_has_arithmetic(value.format) && is_canonical_constant(function, value);
    const Instr *instr = reg_def(function, reg);
    if (!instr || depth == 0)
        return false;
    switch (instr->opcode) {
    case G_FNEG:
    case G_FABS:
    case G_FCOPYSIGN:
        return is_canonical_within(function, instr_reg(instr, 1), depth - 1);
    case G_FMINNUM:
    case G_FMAXNUM:
    case G_FMINNUM_IEEE:
    case G_FMAXNUM_IEEE:
    case G_FMINIMUM:
    case G_FMAXIMUM:
    case G_FMINIMUMNUM:
    case G_FMAXIMUMNUM:
        return has_feature(function->subtarget, FEATURE_MIN_MAX_DENORM_MODES) ||
               mode_keeps_denormals(&amdgpu_function_info(function)->mode,
                                    type_element_bits(instr_type(instr, 0))) ||
               has_canonical_sources(instr, depth - 1);
    case G_BUILD_VECTOR:
        return has_canonical_sources(instr, depth - 1);
    default:
        return canonicalizes(instr);
    }
}

bool is_canonical(const Function *function, Reg reg)
{
    return is_canonical_within(function, reg, SEARCH_DEPTH);
}
