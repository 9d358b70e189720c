// Combines that rest on known bits.
#include "targets/amdgpu/combine/algorithms.h"

// The least and the greatest value, in two more bits, so that sums and differences are exact.
typedef struct {
    WideInt least;
    WideInt most;
} Bounds;

static Bounds bounds_of(Arena *arena, KnownBits known, bool is_signed)
{
    unsigned bits = known.ones.bits;
    WideInt least = known.ones;
    WideInt most = wide_not(arena, known.zeros);
    if (!is_signed)
        return (Bounds){wide_zext(arena, least, bits + 2), wide_zext(arena, most, bits + 2)};
    if (wide_is_negative(most) && !wide_is_negative(least)) {
        least = wide_or(arena, least, wide_signed_min(arena, bits));
        most = wide_and(arena, most, wide_signed_max(arena, bits));
    }
    return (Bounds){wide_sext(arena, least, bits + 2), wide_sext(arena, most, bits + 2)};
}

static bool is_below(WideInt a, WideInt b)
{
    return wide_compare_signed(a, b) < 0;
}

typedef enum { OVERFLOWS_NEVER, OVERFLOWS_ALWAYS, OVERFLOWS_MAYBE } Overflow;

static Overflow root_overflow(const Match *match, Reg x, Reg y)
{
    Arena *arena = match->function->arena;
    Opcode opcode = match->root->opcode;
    bool is_signed = opcode == G_SADDO || opcode == G_SSUBO;
    if (!type_equal(reg_type(match->function, x), reg_type(match->function, y)))
        return OVERFLOWS_MAYBE;
    if (opcode == G_SADDO && reg_sign_bits(match->function, y) > 1 &&
        reg_sign_bits(match->function, x) > 1)
        return OVERFLOWS_NEVER;
    KnownBits known = reg_known_bits(match->function, x);
    Bounds a = bounds_of(arena, known, is_signed);
    Bounds b = bounds_of(arena, reg_known_bits(match->function, y), is_signed);
    Bounds room = bounds_of(arena, known_nothing(arena, known.ones.bits), is_signed);
    Bounds exact = {wide_add(arena, a.least, b.least), wide_add(arena, a.most, b.most)};
    if (opcode == G_USUBO || opcode == G_SSUBO)
        exact = (Bounds){wide_sub(arena, a.least, b.most), wide_sub(arena, a.most, b.least)};
    if (is_below(room.most, exact.least) || is_below(exact.most, room.least))
        return OVERFLOWS_ALWAYS;
    return is_below(room.most, exact.most) || is_below(exact.least, room.least) ? OVERFLOWS_MAYBE
                                                                                : OVERFLOWS_NEVER;
}

static bool has_one_bit(const Function *function, Reg reg)
{
    const Instr *def = def_through_copies(function, reg);
    WideInt value;
    if (def && (def->opcode == G_SHL || def->opcode == G_LSHR) &&
        reg_constant(function, instr_reg(def, 1), &value) && wide_count_ones(value) == 1 &&
        wide_bit(value, def->opcode == G_SHL ? 0 : value.bits - 1))
        return true;
    if (def && def->opcode == G_BUILD_VECTOR_TRUNC) {
        for (unsigned i = 1; i < def->operand_count; i++)
            if (!reg_constant(function, instr_reg(def, i), &value) ||
                wide_count_ones(
                    wide_zext(function->arena, value, type_element_bits(instr_type(def, 0)))) != 1)
                return false;
        return true;
    }
    if (def && def->opcode == G_BUILD_VECTOR) {
        for (unsigned i = 1; i < def->operand_count; i++)
            if (!has_one_bit(function, instr_reg(def, i)))
                return false;
        return true;
    }
    KnownBits known = reg_known_bits(function, reg);
    return known_is_constant(known) && wide_count_ones(known.ones) == 1;
}

static bool may_be_zero_or_one(const Function *function, Reg reg)
{
    KnownBits known = reg_known_bits(function, reg);
    return wide_is_zero(known.ones) && known_greatest(function->arena, known, 2) == 1;
}

static bool has_zero_at(const Function *function, Reg reg, int64_t bit)
{
    KnownBits known = reg_known_bits(function, reg);
    return bit >= 0 && bit < known.zeros.bits && wide_bit(known.zeros, (unsigned)bit);
}

RULE_FUNCTION(never_overflows, number,
              root_overflow(match, given[0].reg, given[1].reg) == OVERFLOWS_NEVER)
RULE_FUNCTION(always_overflows, number,
              root_overflow(match, given[0].reg, given[1].reg) == OVERFLOWS_ALWAYS)
RULE_FUNCTION(known_power, number, has_one_bit(match->function, given[0].reg))
RULE_FUNCTION(is_zero_or_one, number, may_be_zero_or_one(match->function, given[0].reg))
RULE_FUNCTION(known_zero, number, has_zero_at(match->function, given[0].reg, given[1].number))
RULE_FUNCTION(greatest, number,
              (int64_t)known_greatest(match->function->arena,
                                      reg_known_bits(match->function, given[0].reg), INT64_MAX))

const RuleFunction known_functions[] = {
    {"never_overflows", "c=rr", never_overflows},
    {"always_overflows", "c=rr", always_overflows},
    {"known_power_of_two", "c=r", known_power},
    {"is_zero_or_one", "c=r", is_zero_or_one},
    {"known_zero", "c=rn", known_zero},
    {"greatest", "n=r", greatest},
    {0},
};

// An OR is an AND with zeros and ones the other way round.
static Outcome drop_redundant_logic(Combiner *c, Instr *root)
{
    Function *function = root->function;
    KnownBits known[2];
    known[1] = reg_known_bits(function, instr_reg(root, 2));
    if (root->opcode == G_AND && known_is_nothing(known[1]))
        return OUTCOME_UNABLE;
    known[0] = reg_known_bits(function, instr_reg(root, 1));
    for (unsigned i = 0; i < 2; i++) {
        KnownBits kept = root->opcode == G_AND ? known[i] : known_not(known[i]);
        KnownBits other = root->opcode == G_AND ? known[1 - i] : known_not(known[1 - i]);
        if (wide_is_all_ones(wide_or(function->arena, kept.zeros, other.ones)) &&
            reg_can_replace(function, instr_result(root), instr_reg(root, 1 + i)))
            return replace_result(c, instr_reg(root, 1 + i));
    }
    return OUTCOME_UNABLE;
}

// How far a shift can go before only copies of `fill` are left. The width if that is not known.
static unsigned useful_distance(Opcode opcode, KnownBits known, int64_t *fill)
{
    bool is_negative = opcode == G_ASHR && wide_is_negative(known.ones);
    *fill = is_negative ? -1 : 0;
    return known.ones.bits - (opcode == G_SHL ? wide_trailing_ones(known.zeros)
                              : is_negative   ? wide_leading_ones(known.ones)
                                              : known_leading_zeros(known));
}

static Outcome drop_large_shift(Combiner *c, Instr *root)
{
    WideIntList amounts = reg_constant_elements(root->function, instr_reg(root, 2));
    if (amounts.count == 0)
        return OUTCOME_UNABLE;
    unsigned bits = type_element_bits(instr_type(root, 0));
    int64_t fill = 0;
    unsigned useful =
        useful_distance(root->opcode, reg_known_bits(root->function, instr_reg(root, 1)), &fill);
    for (unsigned i = 0; i < amounts.count; i++)
        if (wide_limited(amounts.items[i], bits) < useful)
            return OUTCOME_UNABLE;
    if (wide_limited(VEC_LAST(&amounts), bits) == bits)
        build_undef(&c->builder, instr_result(root));
    else
        build_constant(&c->builder, instr_result(root), fill);
    return OUTCOME_REPLACED;
}

static bool always_holds(Arena *arena, Predicate predicate, KnownBits x, KnownBits y)
{
    if (predicate == ICMP_EQ)
        return known_is_constant(x) && known_is_constant(y) && wide_equal(x.ones, y.ones);
    if (predicate == ICMP_NE)
        return !wide_is_zero(wide_and(arena, x.ones, y.zeros)) ||
               !wide_is_zero(wide_and(arena, x.zeros, y.ones));
    Bounds a = bounds_of(arena, x, predicate_is_signed(predicate));
    Bounds b = bounds_of(arena, y, predicate_is_signed(predicate));
    return predicate_holds(predicate, a.least, b.most) &&
           predicate_holds(predicate, a.most, b.least);
}

static Outcome decide_comparison(Combiner *c, Instr *root)
{
    Arena *arena = root->function->arena;
    Predicate predicate = root->operands[1].predicate;
    KnownBits y = reg_known_bits(root->function, instr_reg(root, 3));
    if (known_is_nothing(y))
        return OUTCOME_UNABLE;
    KnownBits x = reg_known_bits(root->function, instr_reg(root, 2));
    bool is_true = always_holds(arena, predicate, x, y);
    if (!is_true && !always_holds(arena, predicate_inverse(predicate), x, y))
        return OUTCOME_UNABLE;
    build_constant(&c->builder, instr_result(root), is_true);
    return OUTCOME_REPLACED;
}

const RuleProcedure known_procedures[] = {
    COMBINE_PROCEDURE(drop_redundant_logic, "G_AND G_OR"),
    COMBINE_PROCEDURE(drop_large_shift, "G_SHL G_LSHR G_ASHR"),
    COMBINE_PROCEDURE(decide_comparison, "G_ICMP"),
    {0},
};
