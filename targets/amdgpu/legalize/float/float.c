// The C behind AMDGPU's floating-point lowerings.
#include "mir/analysis/query.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/legalize/float/mode.h"
#include "targets/amdgpu/legalize/legalize.h"

// The x of -x, |x| or -|x|, which instructions can apply to an operand for free.
static Reg strip_sign_changes(const Function *function, Reg x)
{
    const Instr *negation = def_with_opcode(function, x, G_FNEG);
    if (negation)
        x = instr_source(negation, 0);
    const Instr *absolute = def_with_opcode(function, x, G_FABS);
    return absolute ? instr_source(absolute, 0) : x;
}

static bool flushes_either_way(const FloatMode *mode)
{
    return !mode->fp32_input_denormals || !mode->fp32_output_denormals;
}

static RuleValue keep_denormals(Match *match, const RuleValue *given)
{
    build_denormal_switch(match->builder, given[0].number);
    return (RuleValue){0};
}

RULE_FUNCTION(without_sign_changes, reg, strip_sign_changes(match->function, given[0].reg))
RULE_FUNCTION(is_perhaps_denormal, number, may_be_denormal(match->function, given[0].reg))
RULE_FUNCTION(flushes_any, number, flushes_either_way(&amdgpu_function_info(match->function)->mode))

const RuleFunction amdgpu_float_functions[] = {
    {"without_sign_changes", "r=r", without_sign_changes},
    {"may_be_denormal", "c=r", is_perhaps_denormal},
    {"flushes_any_denormals32", "c=", flushes_any},
    {"keep_denormals32", "!v=c", keep_denormals},
    {0},
};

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
    LOWERING(median, "llvm.amdgcn.fmed3"),
    LOWERING(min_max_number, "G_{FMINNUM, FMAXNUM, FMINIMUMNUM, FMAXIMUMNUM}"),
    LOWERING(multiply_add, "G_FMAD"),
    {0},
};
