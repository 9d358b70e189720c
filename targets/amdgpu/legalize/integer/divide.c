// Division by an estimate of the reciprocal, which the float unit gives and Newton's method
// sharpens. The quotient from it is at most 2 too small, and is corrected twice.
#include "targets/amdgpu/legalize/integer/integer.h"

// The results that are not wanted are NO_REG.
typedef struct {
    Reg quotient;
    Reg remainder;
    Reg x;
    Reg y;
} Division;

static Reg build_float_bits(Builder *b, uint32_t bits)
{
    return build_exact_fconstant(b, F32, ((Float){.format = FLOAT_SINGLE, .bits = bits}));
}

static void build_unsigned_32(Builder *b, Division d)
{
    enum { JUST_UNDER_2_TO_32 = 0x4f7ffffe };
    bool wants_quotient = reg_is_valid(d.quotient);
    Reg inverse = build_op(b, G_AMDGPU_RCP_IFLAG, F32, build_op(b, G_UITOFP, F32, d.y));
    Reg scaled = build_fmul(b, F32, inverse, build_float_bits(b, JUST_UNDER_2_TO_32), NO_FLAGS);
    Reg z = build_op(b, G_FPTOUI, I32, scaled);
    Reg minus_y = build_sub(b, I32, build_constant(b, I32, 0), d.y);
    Reg error = build_mul(b, I32, minus_y, z);
    z = build_add(b, I32, z, build_op(b, G_UMULH, I32, z, error));

    Reg q = build_op(b, G_UMULH, I32, d.x, z);
    Reg r = build_sub(b, I32, d.x, build_mul(b, I32, q, d.y));
    Reg one = build_constant(b, I32, 1);
    Reg is_short = build_icmp(b, ICMP_UGE, S1, r, d.y);
    if (wants_quotient)
        q = build_select(b, I32, is_short, build_add(b, I32, q, one), q);
    r = build_select(b, I32, is_short, build_sub(b, I32, r, d.y), r);

    is_short = build_icmp(b, ICMP_UGE, S1, r, d.y);
    if (wants_quotient)
        build_select(b, d.quotient, is_short, build_add(b, I32, q, one), q);
    if (reg_is_valid(d.remainder))
        build_select(b, d.remainder, is_short, build_sub(b, I32, r, d.y), r);
}

// A 64-bit value that is needed both whole and in halves.
typedef struct {
    Reg low;
    Reg high;
    Reg whole;
} Long;

static Long build_halves(Builder *b, Reg whole)
{
    RegList halves = build_unmerge(b, I32, whole);
    return (Long){halves.items[0], halves.items[1], whole};
}

static Long build_long(Builder *b, Reg low, Reg high)
{
    return (Long){low, high, build_merge(b, I64, REGS(low, high))};
}

// About 2^64 / y.
static Long build_reciprocal_64(Builder *b, Reg y)
{
    enum { TWO_TO_32 = 0x4f800000, JUST_UNDER_2_TO_64 = 0x5f7ffffc, TWO_TO_MINUS_32 = 0x2f800000 };
    Long halves = build_halves(b, y);
    Reg low = build_op(b, G_UITOFP, F32, halves.low);
    Reg high = build_op(b, G_UITOFP, F32, halves.high);
    Reg real = build_op(b, G_FMAD, F32, high, build_float_bits(b, TWO_TO_32), low);
    Reg inverse = build_op(b, G_AMDGPU_RCP_IFLAG, F32, real);
    Reg scaled = build_fmul(b, F32, inverse, build_float_bits(b, JUST_UNDER_2_TO_64), NO_FLAGS);

    high = build_fmul(b, F32, scaled, build_float_bits(b, TWO_TO_MINUS_32), NO_FLAGS);
    high = build_op(b, G_INTRINSIC_TRUNC, F32, high);
    low =
        build_op(b, G_FMAD, F32, high, build_float_bits(b, TWO_TO_32 | UINT32_C(1) << 31), scaled);
    low = build_op(b, G_FPTOUI, I32, low);
    return build_long(b, low, build_op(b, G_FPTOUI, I32, high));
}

static Long build_newton_correction(Builder *b, Long z, Reg minus_y)
{
    Reg error = build_mul(b, I64, minus_y, z.whole);
    return build_halves(b, build_op(b, G_UMULH, I64, z.whole, error));
}

static Long build_long_sum(Builder *b, Long x, Long y)
{
    RegPair low = build_pair(b, G_UADDO, I32, S1, x.low, y.low);
    return build_long(b, low.first,
                      build_pair(b, G_UADDE, I32, S1, x.high, y.high, low.second).first);
}

// A remainder, with the borrow of its low half not yet taken from `raw_high`.
typedef struct {
    Long value;
    Reg raw_high;
    Reg borrow;
} Remainder;

static Remainder build_first_remainder(Builder *b, Long x, Long product)
{
    RegPair low = build_pair(b, G_USUBO, I32, S1, x.low, product.low);
    Reg high = build_pair(b, G_USUBE, I32, S1, x.high, product.high, low.second).first;
    Reg raw_high = build_sub(b, I32, x.high, product.high);
    return (Remainder){build_long(b, low.first, high), raw_high, low.second};
}

static Remainder build_next_remainder(Builder *b, Remainder r, Long y, Reg zero)
{
    RegPair low = build_pair(b, G_USUBO, I32, S1, r.value.low, y.low);
    Reg raw_high = build_pair(b, G_USUBE, I32, S1, r.raw_high, y.high, r.borrow).first;
    Reg high = build_pair(b, G_USUBE, I32, S1, raw_high, zero, low.second).first;
    return (Remainder){build_long(b, low.first, high), raw_high, low.second};
}

// All ones if r >= y, else zero.
static Reg build_is_short(Builder *b, Long r, Long y)
{
    Reg by_high = build_sext(b, I32, build_icmp(b, ICMP_UGE, S1, r.high, y.high));
    Reg by_low = build_sext(b, I32, build_icmp(b, ICMP_UGE, S1, r.low, y.low));
    return build_select(b, I32, build_icmp(b, ICMP_EQ, S1, r.high, y.high), by_low, by_high);
}

// `candidates` are the results after no correction, one and two.
static void build_corrected(Builder *b, Reg result, RegList candidates, RegPair is_short, Reg zero)
{
    if (!reg_is_valid(result))
        return;
    Reg twice = build_icmp(b, ICMP_NE, S1, is_short.second, zero);
    Reg corrected = build_select(b, I64, twice, candidates.items[2], candidates.items[1]);
    Reg once = build_icmp(b, ICMP_NE, S1, is_short.first, zero);
    build_select(b, result, once, corrected, candidates.items[0]);
}

static void build_unsigned_64(Builder *b, Division d)
{
    Long z = build_reciprocal_64(b, d.y);
    Reg minus_y = build_sub(b, I64, build_constant(b, I64, 0), d.y);
    z = build_long_sum(b, z, build_newton_correction(b, z, minus_y));
    Long correction = build_newton_correction(b, z, minus_y);
    Reg zero = build_constant(b, I32, 0);
    z = build_long_sum(b, z, correction);

    Long x = build_halves(b, d.x);
    Reg q0 = build_op(b, G_UMULH, I64, d.x, z.whole);
    Remainder r0 = build_first_remainder(b, x, build_halves(b, build_mul(b, I64, d.y, q0)));
    Long y = build_halves(b, d.y);

    RegPair is_short = {build_is_short(b, r0.value, y)};
    Remainder r1 = build_next_remainder(b, r0, y, zero);
    Reg one = build_constant(b, I64, 1);
    Reg q1 = build_add(b, I64, q0, one);
    is_short.second = build_is_short(b, r1.value, y);
    Reg q2 = build_add(b, I64, q1, one);
    Remainder r2 = build_next_remainder(b, r1, y, zero);

    build_corrected(b, d.quotient, REGS(q0, q1, q2), is_short, zero);
    build_corrected(b, d.remainder, REGS(r0.value.whole, r1.value.whole, r2.value.whole), is_short,
                    zero);
}

static void build_unsigned(Builder *b, Division d)
{
    (type_equal(type_of(b, d.x), S32) ? build_unsigned_32 : build_unsigned_64)(b, d);
}

// `sign` is zero or all ones.
static void build_with_sign(Builder *b, Reg result, Reg magnitude, Reg sign)
{
    build_sub(b, result, build_xor(b, type_of(b, result), magnitude, sign), sign);
}

static void build_signed(Builder *b, Division d)
{
    Type type = type_of(b, d.x);
    Reg sign_position = build_constant(b, I32, type_bits(type) - 1);
    Reg x_sign = build_ashr(b, type, d.x, sign_position);
    Reg y_sign = build_ashr(b, type, d.y, sign_position);

    Division magnitudes = {0};
    magnitudes.x = build_add(b, type, d.x, x_sign);
    magnitudes.y = build_add(b, type, d.y, y_sign);
    magnitudes.x = build_xor(b, type, magnitudes.x, x_sign);
    magnitudes.y = build_xor(b, type, magnitudes.y, y_sign);
    magnitudes.quotient = reg_is_valid(d.quotient) ? new_reg(b, type) : NO_REG;
    magnitudes.remainder = reg_is_valid(d.remainder) ? new_reg(b, type) : NO_REG;
    build_unsigned(b, magnitudes);

    if (reg_is_valid(d.quotient))
        build_with_sign(b, d.quotient, magnitudes.quotient, build_xor(b, type, x_sign, y_sign));
    if (reg_is_valid(d.remainder))
        build_with_sign(b, d.remainder, magnitudes.remainder, x_sign);
}

Outcome lower_integer_divide(Builder *b, Instr *divide)
{
    Opcode opcode = divide->opcode;
    bool is_signed = opcode == G_SDIV || opcode == G_SREM || opcode == G_SDIVREM;
    bool is_unsigned = opcode == G_UDIV || opcode == G_UREM || opcode == G_UDIVREM;
    if ((!is_signed && !is_unsigned) ||
        (!type_equal(instr_type(divide, 0), S32) && !type_equal(instr_type(divide, 0), S64)))
        return OUTCOME_UNABLE;

    Division d = {.x = instr_source(divide, 0), .y = instr_source(divide, 1)};
    if (opcode != G_SREM && opcode != G_UREM)
        d.quotient = instr_result(divide);
    if (opcode != G_SDIV && opcode != G_UDIV)
        d.remainder = instr_reg(divide, instr_result_count(divide) - 1);
    (is_signed ? build_signed : build_unsigned)(b, d);
    return OUTCOME_REPLACED;
}
