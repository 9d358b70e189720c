// Shifts and bit fields. A wide shift is done on its two halves.
#include "legalizer/actions/integer/integer.h"

#include "mir/analysis/query.h"
#include "mir/support/bits.h"

static Outcome widen_shift(Builder *b, Instr *shift, unsigned type_index, Type type)
{
    if (type_index == 1) {
        for (unsigned i = 2; i < instr_explicit_count(shift); i++)
            convert_source(b, shift, i, G_ZEXT, type);
        return OUTCOME_CHANGED;
    }
    if (shift->opcode == G_ROTL || shift->opcode == G_ROTR)
        return OUTCOME_UNABLE;
    Opcode extension = shift->opcode == G_ASHR   ? G_SEXT
                       : shift->opcode == G_LSHR ? G_ZEXT
                                                 : G_ANYEXT;
    if (extension == G_ANYEXT)
        drop_flags_of_high_bits(shift);
    convert_source(b, shift, 1, extension, type);
    convert_result(b, shift, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

typedef struct {
    Builder *b;
    Opcode opcode;
    Type half;
    Type amount_type;
    Reg low;
    Reg high;
} Halves;

static Reg build_shift_by(const Halves *h, Opcode opcode, Reg x, uint64_t amount)
{
    return build_op(h->b, opcode, h->half, x,
                    build_constant(h->b, h->amount_type, (int64_t)amount));
}

// What is shifted in.
static Reg build_fill(const Halves *h)
{
    if (h->opcode == G_ASHR)
        return build_shift_by(h, G_ASHR, h->high, type_bits(h->half) - 1);
    return build_constant(h->b, h->half, 0);
}

static RegPair build_left_by_constant(const Halves *h, uint64_t amount)
{
    unsigned bits = type_bits(h->half);
    if (amount >= bits) {
        Reg zero = build_fill(h);
        return (RegPair){zero,
                         amount == bits ? h->low : build_shift_by(h, G_SHL, h->low, amount - bits)};
    }
    Reg low = build_shift_by(h, G_SHL, h->low, amount);
    Reg kept = build_shift_by(h, G_SHL, h->high, amount);
    Reg crossing = build_shift_by(h, G_LSHR, h->low, bits - amount);
    return (RegPair){low, build_or(h->b, h->half, kept, crossing)};
}

static RegPair build_right_by_constant(const Halves *h, uint64_t amount)
{
    Builder *b = h->b;
    unsigned bits = type_bits(h->half);
    if (amount >= bits) {
        Reg low = amount == bits ? h->high : build_shift_by(h, h->opcode, h->high, amount - bits);
        return (RegPair){low, build_fill(h)};
    }
    Reg distance = build_constant(b, h->amount_type, (int64_t)amount);
    Reg kept = build_lshr(b, h->half, h->low, distance);
    Reg low = build_or(b, h->half, kept, build_shift_by(h, G_SHL, h->high, bits - amount));
    return (RegPair){low, build_op(b, h->opcode, h->half, h->high, distance)};
}

static RegPair build_by_constant(const Halves *h, uint64_t amount)
{
    if (amount == 0)
        return (RegPair){h->low, h->high};
    if (amount > 2 * (uint64_t)type_bits(h->half)) {
        Reg fill = build_fill(h);
        return (RegPair){fill, fill};
    }
    return (h->opcode == G_SHL ? build_left_by_constant : build_right_by_constant)(h, amount);
}

// Works out both a short shift, by less than a half, and a long one.
static RegPair build_by_variable(const Halves *h, Reg amount, Reg half_bits)
{
    Builder *b = h->b;
    Reg excess = build_sub(b, h->amount_type, amount, half_bits);
    Reg lack = build_sub(b, h->amount_type, half_bits, amount);
    Reg zero = build_constant(b, h->amount_type, 0);
    Reg is_short = build_icmp(b, ICMP_ULT, I1, amount, half_bits);
    Reg is_zero = build_icmp(b, ICMP_EQ, I1, amount, zero);

    // Bits leave the giving half for the taking one.
    bool goes_left = h->opcode == G_SHL;
    Reg giving = goes_left ? h->low : h->high;
    Reg taking = goes_left ? h->high : h->low;
    Reg giving_short = build_op(b, h->opcode, h->half, giving, amount);
    Reg from_low = build_lshr(b, h->half, h->low, goes_left ? lack : amount);
    Reg from_high = build_shl(b, h->half, h->high, goes_left ? amount : lack);
    Reg taking_short = build_or(b, h->half, from_low, from_high);
    Reg giving_long = build_fill(h);
    Reg taking_long = build_op(b, h->opcode, h->half, giving, excess);

    Reg low = goes_left ? build_select(b, h->half, is_short, giving_short, giving_long) : NO_REG;
    Reg moved = build_select(b, h->half, is_short, taking_short, taking_long);
    Reg taken = build_select(b, h->half, is_zero, taking, moved);
    if (goes_left)
        return (RegPair){low, taken};
    return (RegPair){taken, build_select(b, h->half, is_short, giving_short, giving_long)};
}

static Outcome narrow_shift(Builder *b, Instr *shift, unsigned type_index, Type type)
{
    if (type_index == 1) {
        convert_source(b, shift, 2, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }
    unsigned bits = type_bits(instr_type(shift, 0));
    if (type_is_vector(instr_type(shift, 0)) || bits % 2 != 0)
        return OUTCOME_UNABLE;
    if (is_pow2(type_bits(type)) && bits % type_bits(type) == 0 && bits / type_bits(type) >= 8)
        return narrow_shift_to_words(b, shift, type);

    Reg amount = instr_reg(shift, 2);
    Halves h = {b, shift->opcode, type_resized(instr_type(shift, 0), bits / 2), type_of(b, amount)};
    WideInt constant;
    bool is_constant = reg_constant_through_casts(b->function, amount, &constant);
    Reg half_bits = is_constant ? NO_REG : build_constant(b, h.amount_type, bits / 2);
    RegList halves = build_parts(b, instr_reg(shift, 1), h.half, 2);
    h.low = halves.items[0];
    h.high = halves.items[1];
    RegPair result = is_constant ? build_by_constant(&h, wide_limited(constant, UINT32_MAX))
                                 : build_by_variable(&h, amount, half_bits);
    build_merge(b, instr_result(shift), REGS(result.first, result.second));
    return OUTCOME_REPLACED;
}

const ActionRow shift_actions[] = {
    {{G_SHL, G_LSHR, G_ASHR}, .widen = widen_shift, .narrow = narrow_shift},
    {{G_ROTL, G_ROTR, G_SBFX, G_UBFX}, .widen = widen_shift},
    {{NO_OPCODE}},
};
