#include "targets/amdgpu/legalize/integer/integer.h"

#include "targets/amdgpu/legalize/legalize.h"

const RuleProcedure amdgpu_integer_lowerings[] = {
    LOWERING(integer_divide, "G_{SDIV, UDIV, SREM, UREM, SDIVREM, UDIVREM}"),
    LOWERING(long_multiply, "G_MUL"),
    {0},
};
