// What lowerings may ask of the legalizer.
#include "legalizer/legalizer.h"
#include "mir/analysis/query.h"

static Action action_for(Match *match, RuleValue opcode, Type type0, Type type1)
{
    return match_legality(match, (Query){.opcode = (Opcode)opcode.number, .types = {type0, type1}});
}

static bool is_available(Action action)
{
    return action == ACTION_LEGAL || action == ACTION_CUSTOM;
}

static bool is_nonzero_modulo(const Function *function, Reg amount, int64_t width)
{
    Arena *arena = function->arena;
    WideInt value;
    if (def_with_opcode(function, amount, G_IMPLICIT_DEF))
        return true;
    if (width <= 0 || !reg_constant(function, reg_through_copies(function, amount), &value))
        return false;
    value = wide_zext(arena, value, MAX(value.bits, 64));
    return !wide_is_zero(wide_urem(arena, value, wide_signed(arena, value.bits, width)));
}

// Is the amount known to be no multiple of the width? Then no shift by the whole width can arise.
static bool are_all_nonzero_modulo(const Function *function, Reg amount, int64_t width)
{
    const Instr *vector = def_with_opcode(function, amount, G_BUILD_VECTOR);
    if (!vector)
        return is_nonzero_modulo(function, amount, width);
    for (unsigned i = 1; i < vector->operand_count; i++)
        if (!is_nonzero_modulo(function, instr_reg(vector, i), width))
            return false;
    return true;
}

RULE_FUNCTION(always_moves, number,
              are_all_nonzero_modulo(match->function, given[0].reg, given[1].number))
RULE_FUNCTION(available, number, is_available(action_for(match, given[0], given[1].type, NO_TYPE)))
RULE_FUNCTION(available_for_two, number,
              is_available(action_for(match, given[0], given[1].type, given[2].type)))
RULE_FUNCTION(is_lowered, number,
              action_for(match, given[0], given[1].type, given[2].type) == ACTION_LOWER)

static const RuleFunction functions[] = {
    {"available", "c=ot", available},
    {"available", "c=ott", available_for_two},
    {"always_moves", "c=rn", always_moves},
    {"lowered", "c=ott", is_lowered},
    {0},
};

const RuleDialect lowering_dialect = {
    .vocabulary = {(const RuleFunction *const[]){functions, NULL}}};
