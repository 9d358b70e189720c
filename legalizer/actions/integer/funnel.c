// Funnel shifts and rotations, whose amounts count modulo the width.
#include "legalizer/actions/integer/integer.h"

#include "legalizer/legalizer.h"
#include "mir/analysis/query.h"
#include "mir/support/bits.h"

typedef struct {
    bool goes_left;
    Reg result;
    Reg high;
    Reg low;
    Reg amount;
    Type type;
    Type amount_type;
    unsigned bits;
} Funnel;

static Funnel funnel_of(const Instr *instr)
{
    Reg amount = instr_reg(instr, instr_explicit_count(instr) - 1);
    return (Funnel){.goes_left = instr->opcode == G_FSHL || instr->opcode == G_ROTL,
                    .result = instr_result(instr),
                    .high = instr_reg(instr, 1),
                    .low = instr_reg(instr, instr_explicit_count(instr) - 2),
                    .amount = amount,
                    .type = instr_type(instr, 0),
                    .amount_type = reg_type(instr->function, amount),
                    .bits = type_element_bits(instr_type(instr, 0))};
}

static bool lane_moves(const Builder *b, Reg amount, unsigned bits)
{
    WideInt value;
    if (def_with_opcode(b->function, amount, G_IMPLICIT_DEF))
        return true;
    if (!reg_constant(b->function, reg_through_copies(b->function, amount), &value))
        return false;
    value = wide_zext(b->arena, value, MAX(value.bits, 32));
    return !wide_is_zero(wide_urem(b->arena, value, wide_unsigned(b->arena, value.bits, bits)));
}

// Is the amount known to be no multiple of the width? Then no shift by the whole width can arise.
static bool always_moves(const Builder *b, const Funnel *f)
{
    const Instr *vector = def_with_opcode(b->function, f->amount, G_BUILD_VECTOR);
    if (!vector)
        return lane_moves(b, f->amount, f->bits);
    for (unsigned i = 1; i < vector->operand_count; i++)
        if (!lane_moves(b, instr_reg(vector, i), f->bits))
            return false;
    return true;
}

static void build_in_other_direction(Builder *b, Funnel f)
{
    Opcode other = f.goes_left ? G_FSHR : G_FSHL;
    if (always_moves(b, &f)) {
        Reg negated = build_sub(b, f.type, build_constant(b, f.amount_type, 0), f.amount);
        build_op(b, other, f.result, f.high, f.low, negated);
        return;
    }

    Reg one = build_constant(b, f.amount_type, 1);
    Reg inner = build_op(b, other, f.type, f.high, f.low, one);
    Reg high = f.goes_left ? build_lshr(b, f.type, f.high, one) : inner;
    Reg low = f.goes_left ? inner : build_shl(b, f.type, f.low, one);
    build_op(b, other, f.result, high, low, build_not(b, f.amount_type, f.amount));
}

static RegPair build_single_shifts(Builder *b, Funnel f)
{
    Reg width = build_constant(b, f.amount_type, f.bits);
    Reg amount = build_op(b, G_UREM, f.amount_type, f.amount, width);
    Reg rest = build_sub(b, f.amount_type, width, amount);
    Reg high = build_shl(b, f.type, f.high, f.goes_left ? amount : rest);
    return (RegPair){high, build_lshr(b, f.type, f.low, f.goes_left ? rest : amount)};
}

// The opposite shift goes by one and then by the rest, since the whole width would be poison.
static RegPair build_stepped_shifts(Builder *b, Funnel f)
{
    Type type = f.amount_type;
    Reg greatest = build_constant(b, type, f.bits - 1);
    Reg amount;
    Reg rest;
    if (is_pow2(f.bits)) {
        amount = build_and(b, type, f.amount, greatest);
        rest = build_and(b, type, build_not(b, type, f.amount), greatest);
    } else {
        amount = build_op(b, G_UREM, type, f.amount, build_constant(b, type, f.bits));
        rest = build_sub(b, type, greatest, amount);
    }

    Reg one = build_constant(b, type, 1);
    if (f.goes_left) {
        Reg high = build_shl(b, f.type, f.high, amount);
        return (RegPair){high, build_lshr(b, f.type, build_lshr(b, f.type, f.low, one), rest)};
    }
    Reg high = build_shl(b, f.type, build_shl(b, f.type, f.high, one), rest);
    return (RegPair){high, build_lshr(b, f.type, f.low, amount)};
}

static Outcome lower_funnel_shift(Builder *b, Instr *shift)
{
    Funnel f = funnel_of(shift);
    Action other = legalizer_action(b, f.goes_left ? G_FSHR : G_FSHL, f.type, f.amount_type);
    if (other != ACTION_LOWER && is_pow2(f.bits)) {
        build_in_other_direction(b, f);
        return OUTCOME_REPLACED;
    }
    RegPair parts = (always_moves(b, &f) ? build_single_shifts : build_stepped_shifts)(b, f);
    build_flagged(b, G_OR, f.result, FLAG_DISJOINT, parts.first, parts.second);
    return OUTCOME_REPLACED;
}

static void build_rotation_by_shifts(Builder *b, Funnel f)
{
    Type type = f.amount_type;
    Opcode forward = f.goes_left ? G_SHL : G_LSHR;
    Opcode backward = f.goes_left ? G_LSHR : G_SHL;
    Reg zero = build_constant(b, type, 0);
    Reg greatest = build_constant(b, type, f.bits - 1);
    Reg moved;
    Reg wrapped;
    if (is_pow2(f.bits)) {
        Reg negated = build_sub(b, type, zero, f.amount);
        moved = build_op(b, forward, f.type, f.high, build_and(b, type, f.amount, greatest));
        wrapped = build_op(b, backward, f.type, f.high, build_and(b, type, negated, greatest));
    } else {
        Reg amount = build_op(b, G_UREM, type, f.amount, build_constant(b, type, f.bits));
        moved = build_op(b, forward, f.type, f.high, amount);
        Reg rest = build_sub(b, type, greatest, amount);
        Reg stepped = build_op(b, backward, f.type, f.high, build_constant(b, type, 1));
        wrapped = build_op(b, backward, f.type, stepped, rest);
    }
    build_flagged(b, G_OR, f.result, FLAG_DISJOINT, moved, wrapped);
}

static Outcome lower_rotation(Builder *b, Instr *rotation)
{
    Funnel f = funnel_of(rotation);
    Opcode same = f.goes_left ? G_FSHL : G_FSHR;
    Opcode other = f.goes_left ? G_FSHR : G_FSHL;
    if (is_available(b, same, f.type, f.amount_type)) {
        build_op(b, same, f.result, f.high, f.high, f.amount);
    } else if (is_available(b, other, f.type, f.amount_type) && is_pow2(f.bits)) {
        Reg negated = build_sub(b, f.type, build_constant(b, f.type, 0), f.amount);
        build_op(b, other, f.result, f.high, f.high, negated);
    } else {
        build_rotation_by_shifts(b, f);
    }
    return OUTCOME_REPLACED;
}

const ActionRow funnel_actions[] = {
    {{G_FSHL, G_FSHR}, .lower = lower_funnel_shift},
    {{G_ROTL, G_ROTR}, .lower = lower_rotation},
    {{0}},
};
