// Questions about constants, and arithmetic on them.
#include "mir/core/arithmetic.h"
#include "targets/amdgpu/combine/algorithms.h"

#define ARENA (match->function->arena)
#define K(index) (*given[index].constant)

static bool is_power(Arena *arena, WideInt value)
{
    (void)arena;
    return wide_count_ones(value) == 1;
}

static bool is_signed_power(Arena *arena, WideInt value)
{
    return is_power(arena, value) || is_power(arena, wide_negate(arena, value));
}

static bool all_elements(const Function *function, Reg reg, bool (*test)(Arena *, WideInt))
{
    WideIntList values = reg_constant_elements(function, reg);
    for (unsigned i = 0; i < values.count; i++)
        if (!test(function->arena, values.items[i]))
            return false;
    return values.count > 0;
}

static bool contains(const Function *function, Reg reg, int64_t number)
{
    WideIntList values = reg_constant_elements(function, reg);
    for (unsigned i = 0; i < values.count; i++)
        if (wide_equal(values.items[i], wide_signed(function->arena, values.items[i].bits, number)))
            return true;
    return false;
}

// Undefined elements count as anything.
static bool is_each_element(const Function *function, Reg reg, int64_t number)
{
    const Instr *vector = def_with_opcode(function, reg, G_BUILD_VECTOR);
    RegList elements = vector ? instr_regs_from(vector, 1) : REGS(reg);
    for (unsigned i = 0; i < elements.count; i++) {
        WideInt value;
        if (!reg_is_undef(function, elements.items[i]) &&
            !(reg_constant_through_casts(function, elements.items[i], &value) &&
              wide_equal(value, wide_signed(function->arena, value.bits, number))))
            return false;
    }
    return true;
}

static bool is_all_or_none(const Function *function, Reg reg)
{
    WideInt value;
    Float real;
    if (reg_float_constant(function, reg, &real))
        return real.bits == 0;
    return reg_constant(function, reg, &value) && (wide_is_zero(value) || wide_is_all_ones(value));
}

static bool are_same_splat(const Function *function, Reg a, Reg b)
{
    WideInt x;
    WideInt y;
    return reg_splat(function, a, &x) && reg_splat(function, b, &y) && wide_equal(x, y);
}

static WideInt fold(const Match *match, const RuleValue *given, bool *is_defined)
{
    WideInt result = K(0);
    *is_defined = opcode_is_plain_binary(match->root->opcode) &&
                  evaluate_binary(ARENA, match->root->opcode, K(0), K(1), &result);
    return result;
}

static RuleValue folds(Match *match, const RuleValue *given)
{
    bool is_defined = false;
    fold(match, given, &is_defined);
    return (RuleValue){is_defined};
}

// In the root's signedness.
static bool sum_overflows(const Match *match, WideInt a, WideInt b)
{
    WideInt (*extend)(Arena *, WideInt, unsigned) =
        match->root->opcode == G_SADDO ? wide_sext : wide_zext;
    WideInt exact = wide_add(ARENA, extend(ARENA, a, a.bits + 1), extend(ARENA, b, a.bits + 1));
    return !wide_equal(exact, extend(ARENA, wide_zext(ARENA, exact, a.bits), a.bits + 1));
}

static Reg build_like(Match *match, Reg model, WideInt value)
{
    Dest dest = match_dest(match, reg_type(match->function, model));
    dest.bank = reg_is_virtual(model) ? reg_info(match->function, model)->bank : 0;
    unsigned bits = type_element_bits(dest_type(match->builder, dest));
    return bits ? build_wide_constant(match->builder, dest, wide_sext(ARENA, value, bits)) : NO_REG;
}

static int64_t remainder_of(Arena *arena, WideInt value, int64_t divisor)
{
    unsigned bits = MAX(value.bits, 64);
    if (divisor <= 0)
        return 0;
    return wide_to_signed(
        wide_urem(arena, wide_zext(arena, value, bits), wide_signed(arena, bits, divisor)));
}

RULE_FUNCTION(vscale, reg,
              build_mixed(match->builder, G_VSCALE, match_dest(match, scalar_type(K(0).bits)),
                          NO_FLAGS, int_operand(K(0))))
RULE_FUNCTION(folded, constant, keep_constant(match, fold(match, given, &(bool){false})))
RULE_FUNCTION(overflows, number, sum_overflows(match, K(0), K(1)))
RULE_FUNCTION(holds, number,
              predicate_holds((Predicate)given[0].number, K(1), wide_zext(ARENA, K(2), K(1).bits)))
RULE_FUNCTION(fits_64, number, K(0).bits <= 64)
RULE_FUNCTION(modulo, number, remainder_of(ARENA, K(0), given[1].number))
RULE_FUNCTION(all_powers, number, all_elements(match->function, given[0].reg, is_power))
RULE_FUNCTION(all_signed_powers, number,
              all_elements(match->function, given[0].reg, is_signed_power))
RULE_FUNCTION(has_constants, number, reg_constant_elements(match->function, given[0].reg).count > 0)
RULE_FUNCTION(has_element, number, contains(match->function, given[0].reg, given[1].number))
RULE_FUNCTION(is_each, number, is_each_element(match->function, given[0].reg, given[1].number))
RULE_FUNCTION(all_or_none, number, is_all_or_none(match->function, given[0].reg))
RULE_FUNCTION(same_splat, number, are_same_splat(match->function, given[0].reg, given[1].reg))
RULE_FUNCTION(constant_like, reg, build_like(match, given[0].reg, K(1)))
RULE_FUNCTION(number_like, reg,
              build_like(match, given[0].reg, wide_signed(ARENA, 64, given[1].number)))

const RuleFunction constant_functions[] = {
    {"vscale", "!r=k", vscale},
    {"folds", "c=kk", folds},
    {"folded", "k=kk", folded},
    {"overflows", "c=kk", overflows},
    {"holds", "c=pkk", holds},
    {"fits_64", "c=k", fits_64},
    {"remainder", "n=kn", modulo},
    {"all_powers_of_two", "c=r", all_powers},
    {"all_signed_powers_of_two", "c=r", all_signed_powers},
    {"has_constant_elements", "c=r", has_constants},
    {"has_element", "c=rn", has_element},
    {"is_each", "c=rn", is_each},
    {"all_or_none", "c=r", all_or_none},
    {"same_splat", "c=rr", same_splat},
    {"constant_like", "!r=rk", constant_like},
    {"constant_like", "!r=rn", number_like},
    {0},
};

static WideInt reversed(Arena *arena, WideInt x, unsigned unit)
{
    WideInt result = x;
    for (unsigned low = 0; low + unit <= x.bits; low += unit)
        result = wide_insert(arena, result, wide_extract(arena, x, low, unit), x.bits - unit - low);
    return result;
}

static WideInt evaluate_unary(Arena *arena, Opcode opcode, WideInt x, unsigned bits)
{
    if (opcode == G_ABS)
        return wide_is_negative(x) ? wide_negate(arena, x) : x;
    if (opcode == G_BSWAP || opcode == G_BITREVERSE)
        return reversed(arena, x, opcode == G_BSWAP ? 8 : 1);
    bool is_leading = opcode == G_CTLZ || opcode == G_CTLZ_ZERO_UNDEF;
    return wide_unsigned(arena, bits,
                         opcode == G_CTPOP ? wide_count_ones(x)
                         : is_leading      ? wide_leading_zeros(x)
                                           : wide_trailing_zeros(x));
}

static Outcome fold_unary(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type type = instr_type(root, 0);
    WideIntList values = reg_constant_elements(b->function, instr_reg(root, 1));
    RegList elements = {0};
    for (unsigned i = 0; i < values.count; i++) {
        Dest dest =
            type_is_vector(type) ? type_dest(type_element(type)) : reg_dest(instr_result(root));
        Reg element = build_wide_constant(
            b, dest,
            evaluate_unary(b->arena, root->opcode, values.items[i], type_element_bits(type)));
        VEC_PUSH(b->arena, &elements, element);
    }
    if (values.count > 1)
        build_vector(b, instr_result(root), elements);
    return values.count > 0 ? OUTCOME_REPLACED : OUTCOME_UNABLE;
}

const RuleProcedure constant_procedures[] = {
    COMBINE_PROCEDURE(
        fold_unary,
        "G_ABS G_BSWAP G_BITREVERSE G_CTPOP G_CTLZ G_CTTZ G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF"),
    {0},
};

// A G_CONSTANT, or the bits of a G_FCONSTANT.
static bool match_bits(const Match *match, Group *group)
{
    const Instr *def = reg_def(match->function, group_reg(group));
    WideInt value;
    if (!def || (def->opcode != G_CONSTANT && def->opcode != G_FCONSTANT) ||
        !reg_constant_bits(match->function, group_reg(group), &value))
        return false;
    group->value.constant = keep_constant(match, value);
    return true;
}

const RuleMatcher constant_matchers[] = {
    {"bits", "k", match_bits, .needs_constant = true},
    {0},
};
