// The tables of AMDGPU's own lowerings of integer opcodes.
#include "targets/amdgpu/legalize/integer/integer.h"

#include "targets/amdgpu/legalize/legalize.h"

// Unlike a G_TRUNC in a rule, it is never verified.
RULE_FUNCTION(invalid_trunc, reg,
              build_trunc(match->builder, match_dest(match, given[0].type), given[1].reg))

const RuleFunction amdgpu_integer_functions[] = {
    {"invalid_trunc", "!r=tr", invalid_trunc},
    {0},
};

const RuleProcedure amdgpu_integer_lowerings[] = {
    LOWERING(integer_divide, "G_{SDIV, UDIV, SREM, UREM, SDIVREM, UDIVREM}"),
    LOWERING(long_multiply, "G_MUL"),
    {0},
};
