// Each pass's dialect and vocabulary, and the functions that all passes share.
#include "targets/amdgpu/language/language.h"

#include "isel/select/isel.h"
#include "legalizer/legalizer.h"
#include "targets/amdgpu/codegen/pipeline/pipeline.h"
#include "targets/amdgpu/combine/combine.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/legalize/legalize.h"
#include "targets/amdgpu/regbank/banks.h"
#include "targets/amdgpu/regbank/regbank.h"
#include "targets/amdgpu/select/select.h"

static const FloatMode *mode_of(const Match *match)
{
    return &amdgpu_function_info(match->function)->mode;
}

RULE_FUNCTION(in_sgpr, number, is_sgpr(match->function, given[0].reg))
RULE_FUNCTION(in_vgpr, number, is_vgpr(match->function, given[0].reg))
RULE_FUNCTION(in_vcc, number, is_vcc(match->function, given[0].reg))
RULE_FUNCTION(has_bank, number, amdgpu_bank_of(match->function, given[0].reg) != BANK_NONE)
RULE_FUNCTION(wave_size, number, amdgpu_wave_size(match->subtarget))
RULE_FUNCTION(ieee_mode, number, mode_of(match)->ieee)
RULE_FUNCTION(keeps_denormals32, number, mode_keeps_denormals(mode_of(match), 32))
RULE_FUNCTION(keeps_denormals64, number, mode_keeps_denormals(mode_of(match), 64))

static const RuleFunction common_functions[] = {
    {"sgpr", "c=r", in_sgpr},
    {"vgpr", "c=r", in_vgpr},
    {"vcc", "c=r", in_vcc},
    {"has_bank", "c=r", has_bank},
    {"wave_size", "n=", wave_size},
    {"ieee_mode", "c=", ieee_mode},
    {"keeps_denormals32", "c=", keeps_denormals32},
    {"keeps_denormals64", "c=", keeps_denormals64},
    {0},
};

const RuleLanguage amdgpu_language = {
    .target = &amdgpu_target,
    .files = amdgpu_rule_files,
    .dialects =
        {
            [RULES_LEGALITY] = &legality_dialect,
            [RULES_LOWERING] = &lowering_dialect,
            [RULES_COMBINE] = &combine_dialect,
            [RULES_BANKS] = &bank_dialect,
            [RULES_UNIFORM_BANKS] = &bank_dialect,
            [RULES_SELECTION] = &selection_dialect,
            [RULES_FOLD] = &fold_dialect,
        },
    .vocabularies =
        {
            [RULES_LEGALITY] = &amdgpu_legality_vocabulary,
            [RULES_LOWERING] = &amdgpu_lowering_vocabulary,
            [RULES_COMBINE] = &amdgpu_combine_vocabulary,
            [RULES_BANKS] = &amdgpu_bank_vocabulary,
            [RULES_UNIFORM_BANKS] = &amdgpu_uniform_bank_vocabulary,
            [RULES_SELECTION] = &amdgpu_selection_vocabulary,
            [RULES_FOLD] = &amdgpu_fold_vocabulary,
        },
    .common = &(const Vocabulary){(const RuleFunction *const[]){common_functions, NULL}},
    .bank_of = amdgpu_bank_of,
    .role_names = isa_role_names,
    .role_count = ROLE_COUNT,
};
