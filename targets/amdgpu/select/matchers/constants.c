// Constants that an instruction takes in another form, or does not need.
#include "targets/amdgpu/select/matchers/matchers.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"

#include <math.h>

bool match_constant_reg(const Match *match, Group *group)
{
    WideInt value;
    return reg_constant(match->function, group_reg(group), &value);
}

bool match_all_ones(const Match *match, Group *group)
{
    const Instr *vector = reg_def(match->function, group_reg(group));
    return vector && vector->opcode == G_BUILD_VECTOR &&
           wide_is_all_ones(reg_known_bits(match->function, group_reg(group)).ones);
}

bool match_below_32(const Match *match, Group *group)
{
    WideInt value;
    return reg_constant(match->function, group_reg(group), &value) && wide_to_signed(value) < 32;
}

bool match_below_5(const Match *match, Group *group)
{
    WideInt value;
    return reg_constant_through_casts(match->function, group_reg(group), &value) &&
           wide_limited(value, UINT32_MAX) < 5;
}

bool match_negated_inline(const Match *match, Group *group)
{
    (void)match;
    int64_t value = group->arguments[0].operand.imm;
    return value < -16 && value >= -64 && set_group(group, imm(-value));
}

static bool set_exponent(Group *group, double value)
{
    int exponent;
    return frexp(value, &exponent) == 0.5 && (value < 0.5 || value > 4) &&
           set_group(group, imm(exponent - 1));
}

bool match_exponent(const Match *match, Group *group)
{
    (void)match;
    return set_exponent(group, float_to_double(group->origin->real));
}

bool match_negative_exponent(const Match *match, Group *group)
{
    (void)match;
    return set_exponent(group, -float_to_double(group->origin->real));
}

bool match_mask_width(const Match *match, Group *group)
{
    (void)match;
    unsigned width = wide_trailing_ones(group->origin->integer);
    return width > 0 && width == wide_count_ones(group->origin->integer) &&
           set_group(group, imm(width));
}

// The hardware reads the low `bits` of the amount.
static bool drop_needless_mask(const Match *match, Group *group, unsigned bits)
{
    const Function *function = match->function;
    const Instr *masking = reg_def(function, group_reg(group));
    WideInt mask;
    if (!masking || masking->opcode != G_AND ||
        !reg_constant(function, instr_reg(masking, 2), &mask))
        return true;
    WideInt zeros = reg_known_bits(function, instr_reg(masking, 1)).zeros;
    if (wide_trailing_ones(wide_or(function->arena, mask, zeros)) >= bits)
        set_group(group, use(instr_reg(masking, 1)));
    return true;
}

bool match_amount16(const Match *match, Group *group)
{
    return drop_needless_mask(match, group, 4);
}

bool match_amount32(const Match *match, Group *group)
{
    return drop_needless_mask(match, group, 5);
}

bool match_amount64(const Match *match, Group *group)
{
    return drop_needless_mask(match, group, 6);
}

bool match_mods_amount64(const Match *match, Group *group)
{
    return match_amount64(match, group) && match_lost_mods(match, group);
}
