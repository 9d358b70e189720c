// Integer operations. Where a result may not fit, it is worked out in twice the width.
#include "mir/meaning/meaning.h"

#include "mir/core/arithmetic.h"
#include "mir/support/bits.h"

static WideInt extend(const Lane *lane, WideInt x, bool is_signed, unsigned bits)
{
    return (is_signed ? wide_sext : wide_zext)(lane->arena, x, bits);
}

static WideInt binary(const Lane *lane, Opcode opcode, WideInt x, WideInt y)
{
    WideInt result = x;
    evaluate_binary(lane->arena, opcode, x, y, &result);
    return result;
}

// The true result of an operation on the first two sources.
static WideInt unbounded(const Lane *lane, Opcode opcode, bool is_signed)
{
    unsigned bits =
        opcode == G_MUL || opcode == G_SHL ? 2 * lane->x[0].bits + 1 : lane->x[0].bits + 2;
    WideInt y = opcode == G_SHL ? lane->x[1] : extend(lane, lane->x[1], is_signed, bits);
    return binary(lane, opcode, extend(lane, lane->x[0], is_signed, bits), y);
}

static bool fits(const Lane *lane, WideInt x, bool is_signed, unsigned bits)
{
    return wide_equal(extend(lane, wide_zext(lane->arena, x, bits), is_signed, x.bits), x);
}

static bool overflows(const Lane *lane, Opcode opcode, bool is_signed)
{
    return !fits(lane, unbounded(lane, opcode, is_signed), is_signed, lane->x[0].bits);
}

static bool amount_is_too_large(const Lane *lane)
{
    return wide_limited(lane->x[1], lane->x[0].bits) == lane->x[0].bits;
}

static void plain(Lane *lane)
{
    lane->result[0] = binary(lane, lane->opcode, lane->x[0], lane->x[1]);
}

static void wrapping(Lane *lane)
{
    plain(lane);
    lane->is_poison = (lane->opcode == G_SHL && amount_is_too_large(lane)) ||
                      ((lane->flags & FLAG_NUW) && overflows(lane, lane->opcode, false)) ||
                      ((lane->flags & FLAG_NSW) && overflows(lane, lane->opcode, true));
}

static void offset_pointer(Lane *lane)
{
    plain(lane);
    lane->is_poison =
        (lane->flags & FLAG_NUW) && wide_compare_unsigned(lane->result[0], lane->x[0]) < 0;
}

static void inclusive_or(Lane *lane)
{
    plain(lane);
    lane->is_poison = (lane->flags & FLAG_DISJOINT) &&
                      !wide_is_zero(wide_and(lane->arena, lane->x[0], lane->x[1]));
}

static void mask_pointer(Lane *lane)
{
    lane->result[0] = binary(lane, G_AND, lane->x[0], lane->x[1]);
}

static void shift_right(Lane *lane)
{
    plain(lane);
    lane->is_poison =
        amount_is_too_large(lane) ||
        ((lane->flags & FLAG_EXACT) && wide_trailing_zeros(lane->x[0]) < lane_word(lane, 1));
}

static void divide(Lane *lane)
{
    Opcode opcode = lane->opcode;
    bool is_signed = opcode == G_SDIV || opcode == G_SREM || opcode == G_SDIVREM;
    WideInt x = lane->x[0];
    WideInt y = lane->x[1];
    if (is_signed && wide_is_all_ones(y) && wide_equal(x, wide_signed_min(lane->arena, x.bits)))
        machine_stop(lane->machine, STOP_UNDEFINED_BEHAVIOUR, "a signed division overflows");
    WideInt quotient = binary(lane, is_signed ? G_SDIV : G_UDIV, x, y);
    lane->result[1] = wide_sub(lane->arena, x, wide_mul(lane->arena, quotient, y));
    lane->result[0] = opcode == G_SREM || opcode == G_UREM ? lane->result[1] : quotient;
    lane->is_poison = (lane->flags & FLAG_EXACT) && !wide_is_zero(lane->result[1]);
}

static void high_half(Lane *lane)
{
    WideInt product = unbounded(lane, G_MUL, lane->opcode == G_SMULH);
    lane->result[0] = wide_extract(lane->arena, product, lane->bits[0], lane->bits[0]);
}

static void with_overflow(Lane *lane)
{
    Opcode opcode = lane->opcode;
    bool is_signed = opcode == G_SADDO || opcode == G_SSUBO || opcode == G_SMULO ||
                     opcode == G_SADDE || opcode == G_SSUBE;
    Opcode operation = G_ADD;
    if (opcode == G_USUBO || opcode == G_SSUBO || opcode == G_USUBE || opcode == G_SSUBE)
        operation = G_SUB;
    if (opcode == G_UMULO || opcode == G_SMULO)
        operation = G_MUL;

    WideInt total = unbounded(lane, operation, is_signed);
    if (opcode >= G_UADDE)
        total = binary(lane, operation, total,
                       wide_unsigned(lane->arena, total.bits, wide_bit(lane->x[2], 0)));
    lane->result[0] = wide_zext(lane->arena, total, lane->bits[0]);
    lane_give(lane, 1, !fits(lane, total, is_signed, lane->bits[0]));
}

// `total` is signed, and wider than the result.
static void give_saturated(Lane *lane, WideInt total, bool is_signed)
{
    Arena *arena = lane->arena;
    unsigned bits = lane->bits[0];
    if (fits(lane, total, is_signed, bits))
        lane->result[0] = wide_zext(arena, total, bits);
    else if (is_signed)
        lane->result[0] =
            (wide_is_negative(total) ? wide_signed_min : wide_signed_max)(arena, bits);
    else
        lane->result[0] = wide_signed(arena, bits, wide_is_negative(total) ? 0 : -1);
}

static void saturating(Lane *lane)
{
    Opcode opcode = lane->opcode;
    bool is_signed = opcode == G_SADDSAT || opcode == G_SSUBSAT || opcode == G_SSHLSAT;
    Opcode operation = opcode == G_SADDSAT || opcode == G_UADDSAT ? G_ADD : G_SUB;
    if (opcode == G_SSHLSAT || opcode == G_USHLSAT) {
        operation = G_SHL;
        lane->is_poison = amount_is_too_large(lane);
    }
    give_saturated(lane, unbounded(lane, operation, is_signed), is_signed);
}

static void saturating_trunc(Lane *lane)
{
    give_saturated(lane,
                   extend(lane, lane->x[0], lane->opcode != G_TRUNC_USAT_U, lane->x[0].bits + 1),
                   lane->opcode == G_TRUNC_SSAT_S);
}

static WideInt magnitude(const Lane *lane, WideInt x)
{
    return wide_is_negative(x) ? wide_negate(lane->arena, x) : x;
}

static void absolute(Lane *lane)
{
    lane->result[0] = magnitude(lane, lane->x[0]);
}

static void difference(Lane *lane)
{
    lane->result[0] =
        wide_zext(lane->arena, magnitude(lane, unbounded(lane, G_SUB, lane->opcode == G_ABDS)),
                  lane->bits[0]);
}

static void average(Lane *lane)
{
    Opcode opcode = lane->opcode;
    WideInt sum = unbounded(lane, G_ADD, opcode == G_SAVGFLOOR || opcode == G_SAVGCEIL);
    sum = wide_add(
        lane->arena, sum,
        wide_unsigned(lane->arena, sum.bits, opcode == G_UAVGCEIL || opcode == G_SAVGCEIL));
    lane->result[0] = wide_extract(lane->arena, sum, 1, lane->bits[0]);
}

static void funnel(Lane *lane)
{
    Arena *arena = lane->arena;
    unsigned bits = lane->bits[0];
    bool rotates = lane->opcode == G_ROTL || lane->opcode == G_ROTR;
    WideInt given = lane->x[rotates ? 1 : 2];
    given = wide_zext(arena, given, MAX(given.bits, 32));
    uint64_t amount = wide_word(wide_urem(arena, given, wide_unsigned(arena, given.bits, bits)), 0);
    if (lane->opcode == G_ROTR || lane->opcode == G_FSHR)
        amount = bits - amount;
    lane->result[0] = wide_or(arena, wide_shl(arena, lane->x[0], amount),
                              wide_lshr(arena, lane->x[!rotates], bits - amount));
}

static void bit_field(Lane *lane)
{
    unsigned bits = lane->bits[0];
    unsigned offset = (unsigned)wide_limited(lane->x[1], bits + 1);
    unsigned width = (unsigned)wide_limited(lane->x[2], bits + 1);
    lane->is_poison = width == 0 || offset + width > bits;
    if (!lane->is_poison)
        lane->result[0] = extend(lane, wide_extract(lane->arena, lane->x[0], offset, width),
                                 lane->opcode == G_SBFX, bits);
}

static void extend_in_place(Lane *lane)
{
    unsigned kept = (unsigned)MAX(wide_limited(lane->x[1], lane->bits[0]), 1);
    lane->result[0] = extend(lane, wide_zext(lane->arena, lane->x[0], kept),
                             lane->opcode != G_ASSERT_ZEXT, lane->bits[0]);
    lane->is_poison = lane->opcode != G_SEXT_INREG && !wide_equal(lane->result[0], lane->x[0]);
}

static void reverse(Lane *lane)
{
    unsigned unit = lane->opcode == G_BSWAP ? 8 : 1;
    unsigned bits = lane->bits[0];
    uint64_t *words = ARENA_ARRAY(lane->arena, uint64_t, divide_ceil(bits, 64));
    lane->is_poison = bits % unit != 0;
    for (unsigned from = 0; from < bits && !lane->is_poison; from++) {
        unsigned to = bits - unit - from / unit * unit + from % unit;
        words[to / 64] |= (uint64_t)wide_bit(lane->x[0], from) << (to % 64);
    }
    lane->result[0] = bits <= 64 ? (WideInt){.bits = bits, .word = words[0]}
                                 : (WideInt){.bits = bits, .words = words};
}

static void count_bits(Lane *lane)
{
    Opcode opcode = lane->opcode;
    WideInt x = lane->x[0];
    bool is_leading = opcode == G_CTLZ || opcode == G_CTLZ_ZERO_UNDEF;
    lane_give(lane, 0,
              opcode == G_CTPOP ? wide_count_ones(x)
              : is_leading      ? wide_leading_zeros(x)
                                : wide_trailing_zeros(x));
    lane->is_poison =
        (opcode == G_CTLZ_ZERO_UNDEF || opcode == G_CTTZ_ZERO_UNDEF) && wide_is_zero(x);
}

static void compare(Lane *lane)
{
    lane_give(lane, 0, predicate_holds(lane->instr->operands[1].predicate, lane->x[0], lane->x[1]));
    lane->is_poison = (lane->flags & FLAG_SAMESIGN) &&
                      wide_is_negative(lane->x[0]) != wide_is_negative(lane->x[1]);
}

static void three_way(Lane *lane)
{
    int order = (lane->opcode == G_SCMP ? wide_compare_signed : wide_compare_unsigned)(lane->x[0],
                                                                                       lane->x[1]);
    lane->result[0] = wide_signed(lane->arena, lane->bits[0], (order > 0) - (order < 0));
}

const Meaning integer_meanings[] = {
    {G_ADD, "i=ii", wrapping, .spread = known_add},
    {G_SUB, "i=ii", wrapping, .spread = known_sub},
    {G_MUL, "i=ii", wrapping, .spread = known_mul},
    {G_AND, "i=ii", plain, .spread = known_and},
    {G_OR, "i=ii", inclusive_or, .spread = known_or},
    {G_XOR, "i=ii", plain, .spread = known_xor},
    {G_SHL, "i=ii", wrapping, .spread = known_shl},
    {G_LSHR, "i=ii", shift_right, .spread = known_lshr},
    {G_ASHR, "i=ii", shift_right, .spread = known_ashr},
    {G_SMIN, "i=ii", plain, .spread = known_smin},
    {G_SMAX, "i=ii", plain, .spread = known_smax},
    {G_UMIN, "i=ii", plain, .spread = known_umin},
    {G_UMAX, "i=ii", plain, .spread = known_umax},
    {G_PTR_ADD, "i=ii", offset_pointer},
    {G_PTRMASK, "i=ii", mask_pointer},
    {G_SDIV, "i=ii", divide, .traits = DIVIDES},
    {G_UDIV, "i=ii", divide, .traits = DIVIDES},
    {G_SREM, "i=ii", divide, .traits = DIVIDES},
    {G_UREM, "i=ii", divide, .traits = DIVIDES},
    {G_SDIVREM, "ii=ii", divide, .traits = DIVIDES},
    {G_UDIVREM, "ii=ii", divide, .traits = DIVIDES},
    {G_UMULH, "i=ii", high_half},
    {G_SMULH, "i=ii", high_half},
    {G_UADDO, "ii=ii", with_overflow},
    {G_SADDO, "ii=ii", with_overflow},
    {G_USUBO, "ii=ii", with_overflow},
    {G_SSUBO, "ii=ii", with_overflow},
    {G_UMULO, "ii=ii", with_overflow},
    {G_SMULO, "ii=ii", with_overflow},
    {G_UADDE, "ii=iii", with_overflow},
    {G_SADDE, "ii=iii", with_overflow},
    {G_USUBE, "ii=iii", with_overflow},
    {G_SSUBE, "ii=iii", with_overflow},
    {G_UADDSAT, "i=ii", saturating},
    {G_SADDSAT, "i=ii", saturating},
    {G_USUBSAT, "i=ii", saturating},
    {G_SSUBSAT, "i=ii", saturating},
    {G_USHLSAT, "i=ii", saturating},
    {G_SSHLSAT, "i=ii", saturating},
    {G_TRUNC_SSAT_S, "i=i", saturating_trunc},
    {G_TRUNC_SSAT_U, "i=i", saturating_trunc},
    {G_TRUNC_USAT_U, "i=i", saturating_trunc},
    {G_ABS, "i=i", absolute},
    {G_ABDS, "i=ii", difference},
    {G_ABDU, "i=ii", difference},
    {G_UAVGFLOOR, "i=ii", average},
    {G_UAVGCEIL, "i=ii", average},
    {G_SAVGFLOOR, "i=ii", average},
    {G_SAVGCEIL, "i=ii", average},
    {G_ROTL, "i=ii", funnel, .traits = MOVES_BITS},
    {G_ROTR, "i=ii", funnel, .traits = MOVES_BITS},
    {G_FSHL, "i=iii", funnel, .traits = MOVES_BITS},
    {G_FSHR, "i=iii", funnel, .traits = MOVES_BITS},
    {G_SBFX, "i=iii", bit_field},
    {G_UBFX, "i=iii", bit_field},
    {G_SEXT_INREG, "i=ii", extend_in_place, .traits = MOVES_BITS},
    {G_ASSERT_SEXT, "i=ii", extend_in_place, .traits = MOVES_BITS},
    {G_ASSERT_ZEXT, "i=ii", extend_in_place, .traits = MOVES_BITS},
    {G_BSWAP, "i=i", reverse, .traits = MOVES_ALL_BITS},
    {G_BITREVERSE, "i=i", reverse, .traits = MOVES_ALL_BITS},
    {G_CTLZ, "i=i", count_bits},
    {G_CTLZ_ZERO_UNDEF, "i=i", count_bits},
    {G_CTTZ, "i=i", count_bits},
    {G_CTTZ_ZERO_UNDEF, "i=i", count_bits},
    {G_CTPOP, "i=i", count_bits},
    {G_ICMP, "i=ii", compare},
    {G_SCMP, "i=ii", three_way},
    {G_UCMP, "i=ii", three_way},
    {0},
};
