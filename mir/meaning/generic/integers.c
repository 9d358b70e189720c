// Integer operations.
#include "mir/meaning/generic/meaning.h"

static bool is_any_of(Opcode opcode, const Opcode *list)
{
    while (*list && *list != opcode)
        list++;
    return *list != NO_OPCODE;
}

#define IS(e, ...) is_any_of((e)->opcode, (const Opcode[]){__VA_ARGS__, NO_OPCODE})

static Term combined(Opcode operation, Term x, Term y)
{
    return (operation == G_ADD ? term_add : operation == G_SUB ? term_sub : term_mul)(x, y);
}

// The true result of an operation on the first two sources.
static Term unbounded(const Element *e, Opcode operation, bool is_signed)
{
    unsigned bits = operation == G_MUL ? 2 * e->x[0]->bits : e->x[0]->bits + 1;
    return combined(operation, term_extend(e->x[0], is_signed, bits),
                    term_extend(e->x[1], is_signed, bits));
}

static Term overflows(Term total, bool is_signed, unsigned bits)
{
    return term_not(term_equal(term_extend(term_zext(total, bits), is_signed, total->bits), total));
}

static void add_poison(Element *e, Term condition)
{
    e->poison = e->poison ? term_or(e->poison, condition) : condition;
}

static Term wrapping(Element *e)
{
    if (e->flags & FLAG_NUW)
        add_poison(e, overflows(unbounded(e, e->opcode, false), false, e->bits[0]));
    if (e->flags & FLAG_NSW)
        add_poison(e, overflows(unbounded(e, e->opcode, true), true, e->bits[0]));
    return combined(e->opcode, e->x[0], e->x[1]);
}

static Term logic(Element *e)
{
    Term y = term_zext(e->x[1], e->bits[0]);
    if (e->flags & FLAG_DISJOINT)
        e->poison = term_any(term_and(e->x[0], y));
    return (e->opcode == G_OR ? term_or : e->opcode == G_XOR ? term_xor : term_and)(e->x[0], y);
}

static Term offset_pointer(Element *e)
{
    e->x[1] = term_sext(e->x[1], e->bits[0]);
    if (e->flags & FLAG_NUW)
        e->poison = term_sign(unbounded(e, G_ADD, false));
    return term_add(e->x[0], e->x[1]);
}

static Term is_below(Term x, unsigned limit)
{
    x = term_zext(x, MAX(x->bits, 32));
    return term_less(x, term_like(x, limit), false);
}

static Term shifted(Element *e, TermOp op)
{
    unsigned bits = e->x[0]->bits;
    e->poison = term_not(is_below(e->x[1], bits));
    e->x[1] = term_zext(e->x[1], MAX(log2_ceil(bits), 1));
    return term_shift(op, e->x[0], e->x[1]);
}

static Term loses_bits(const Element *e, Term result, TermOp back)
{
    return term_not(term_equal(term_shift(back, result, e->x[1]), e->x[0]));
}

static Term shift(Element *e)
{
    Term result = shifted(e, e->opcode == G_SHL    ? TERM_SHL
                             : e->opcode == G_LSHR ? TERM_LSHR
                                                   : TERM_ASHR);
    if (e->opcode == G_SHL && e->flags & FLAG_NUW)
        add_poison(e, loses_bits(e, result, TERM_LSHR));
    if (e->opcode == G_SHL && e->flags & FLAG_NSW)
        add_poison(e, loses_bits(e, result, TERM_ASHR));
    if (e->opcode != G_SHL && e->flags & FLAG_EXACT)
        add_poison(e, loses_bits(e, result, TERM_SHL));
    return result;
}

static Term saturating_shift(Element *e)
{
    bool is_signed = e->opcode == G_SSHLSAT;
    Term result = shifted(e, TERM_SHL);
    Term sign = term_sign(e->x[0]);
    Term bound = is_signed
                     ? term_insert(term_repeat(term_not(sign), e->bits[0]), sign, e->bits[0] - 1)
                     : term_like(result, -1);
    return term_select(loses_bits(e, result, is_signed ? TERM_ASHR : TERM_LSHR), bound, result);
}

static Term extreme(Element *e)
{
    return (IS(e, G_SMIN, G_UMIN) ? term_min : term_max)(e->x[0], e->x[1], IS(e, G_SMIN, G_SMAX));
}

static Term absolute(Element *e)
{
    return term_negate_if(term_sign(e->x[0]), e->x[0]);
}

static Term divide(Element *e)
{
    bool is_signed = IS(e, G_SDIV, G_SREM, G_SDIVREM);
    Term x_sign = is_signed ? term_sign(e->x[0]) : machine_number(e->machine, 1, 0);
    Term y_sign = is_signed ? term_sign(e->x[1]) : x_sign;
    Term x = term_negate_if(x_sign, e->x[0]);
    Term y = term_negate_if(y_sign, e->x[1]);
    e->second = term_negate_if(x_sign, term_divide(TERM_UREM, x, y));
    if (e->flags & FLAG_EXACT)
        e->poison = term_any(e->second);
    return IS(e, G_SREM, G_UREM)
               ? e->second
               : term_negate_if(term_xor(x_sign, y_sign), term_divide(TERM_UDIV, x, y));
}

static Term high_half(Element *e)
{
    return term_extract(unbounded(e, G_MUL, e->opcode == G_SMULH), e->bits[0], e->bits[0]);
}

static Term with_overflow(Element *e)
{
    bool is_signed = IS(e, G_SADDO, G_SSUBO, G_SMULO, G_SADDE, G_SSUBE);
    Opcode operation = IS(e, G_UMULO, G_SMULO)                     ? G_MUL
                       : IS(e, G_USUBO, G_SSUBO, G_USUBE, G_SSUBE) ? G_SUB
                                                                   : G_ADD;
    Term total = unbounded(e, operation, is_signed);
    Term result = combined(operation, e->x[0], e->x[1]);
    if (e->x[2]) {
        total = combined(operation, total, term_zext(term_any(e->x[2]), total->bits));
        result = term_add_carrying(operation == G_ADD ? TERM_ADD : TERM_SUB, e->x[0], e->x[1],
                                   term_any(e->x[2]));
    }
    e->second = is_signed || operation == G_MUL ? overflows(total, is_signed, e->bits[0])
                                                : term_sign(total);
    return result;
}

static Term saturating(Element *e)
{
    bool is_signed = IS(e, G_SADDSAT, G_SSUBSAT);
    Term total = unbounded(e, IS(e, G_SADDSAT, G_UADDSAT) ? G_ADD : G_SUB, is_signed);
    return term_saturate(total, e->opcode != G_UADDSAT, e->bits[0], is_signed);
}

static Term saturating_trunc(Element *e)
{
    return term_saturate(e->x[0], e->opcode != G_TRUNC_USAT_U, e->bits[0],
                         e->opcode == G_TRUNC_SSAT_S);
}

static Term difference(Element *e)
{
    return term_negate_if(term_less(e->x[0], e->x[1], e->opcode == G_ABDS),
                          term_sub(e->x[0], e->x[1]));
}

static Term average(Element *e)
{
    Term sum = unbounded(e, G_ADD, IS(e, G_SAVGFLOOR, G_SAVGCEIL));
    return term_extract(term_offset(sum, IS(e, G_UAVGCEIL, G_SAVGCEIL)), 1, e->bits[0]);
}

static Term funnel(Element *e)
{
    bool rotates = IS(e, G_ROTL, G_ROTR);
    Term amount = e->x[rotates ? 1 : 2];
    amount = term_zext(amount, MAX(amount->bits, 32));
    amount = term_zext(term_divide(TERM_UREM, amount, term_like(amount, e->bits[0])), 32);
    Term rest = term_sub(term_like(amount, e->bits[0]), amount);
    bool goes_left = IS(e, G_ROTL, G_FSHL);
    return term_or(term_shift(TERM_SHL, e->x[0], goes_left ? amount : rest),
                   term_shift(TERM_LSHR, e->x[!rotates], goes_left ? rest : amount));
}

static Term bit_field(Element *e)
{
    unsigned bits = e->bits[0];
    Term width = term_zext(e->x[2], 32);
    Term end = term_add(term_zext(e->x[1], 32), width);
    Term fits = term_and(term_and(is_below(e->x[1], bits), is_below(e->x[2], bits + 1)),
                         term_and(is_below(end, bits + 1), term_any(width)));
    e->poison = term_not(fits);
    Term top = term_shift(TERM_SHL, e->x[0], term_sub(term_like(end, bits), end));
    return term_shift(e->opcode == G_SBFX ? TERM_ASHR : TERM_LSHR, top,
                      term_sub(term_like(end, bits), width));
}

static unsigned immediate(Term x, unsigned limit)
{
    return term_is_constant(x) ? (unsigned)wide_limited(term_value(x, 0), limit) : limit;
}

static Term extend_in_place(Element *e)
{
    Term kept = term_zext(e->x[0], MAX(immediate(e->x[1], e->bits[0]), 1));
    Term result = term_extend(kept, e->opcode != G_ASSERT_ZEXT, e->bits[0]);
    if (e->opcode == G_SEXT_INREG)
        return result;
    e->poison = term_not(term_equal(result, e->x[0]));
    return e->x[0];
}

static Term assert_alignment(Element *e)
{
    unsigned align = immediate(e->x[1], UINT32_C(1) << 31);
    if (is_pow2(align))
        e->poison = term_any(term_and(e->x[0], term_like(e->x[0], align - 1)));
    return e->x[0];
}

static Term swap_bytes(Element *e)
{
    unsigned count = e->bits[0] / 8;
    if (e->bits[0] % 8 != 0) {
        e->poison = machine_number(e->machine, 1, 1);
        return e->x[0];
    }
    Term *bytes = ARENA_ARRAY(e->machine->arena, Term, count);
    for (unsigned i = 0; i < count; i++)
        bytes[i] = term_extract(e->x[0], 8 * (count - 1 - i), 8);
    return term_concat(bytes, count);
}

static Term count_bits(Element *e)
{
    if (IS(e, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF))
        e->poison = term_is(e->x[0], 0);
    if (e->opcode == G_CTLS)
        return term_offset(term_unary(TERM_CTLZ, term_xor(e->x[0], term_repeat(term_sign(e->x[0]),
                                                                               e->x[0]->bits))),
                           -1);
    if (IS(e, G_CTTZ, G_CTTZ_ZERO_UNDEF))
        return term_cttz(e->x[0]);
    return term_unary(e->opcode == G_CTPOP        ? TERM_CTPOP
                      : e->opcode == G_BITREVERSE ? TERM_REVERSE
                                                  : TERM_CTLZ,
                      e->x[0]);
}

static Term compare(Element *e)
{
    Predicate relation = predicate_unsigned(e->predicate);
    bool swaps = relation == ICMP_UGT || relation == ICMP_ULE;
    Term holds = predicate_is_equality(relation)
                     ? term_equal(e->x[0], e->x[1])
                     : term_less(e->x[swaps], e->x[!swaps], predicate_is_signed(e->predicate));
    if (e->flags & FLAG_SAMESIGN)
        e->poison = term_xor(term_sign(e->x[0]), term_sign(e->x[1]));
    return relation == ICMP_NE || relation == ICMP_UGE || relation == ICMP_ULE ? term_not(holds)
                                                                               : holds;
}

static Term three_way(Element *e)
{
    bool is_signed = e->opcode == G_SCMP;
    return term_sub(term_zext(term_less(e->x[1], e->x[0], is_signed), e->bits[0]),
                    term_zext(term_less(e->x[0], e->x[1], is_signed), e->bits[0]));
}

const Meaning integer_meanings[] = {
    {G_ADD, "i=ii", wrapping},
    {G_SUB, "i=ii", wrapping},
    {G_MUL, "i=ii", wrapping},
    {G_AND, "i=ii", logic},
    {G_OR, "i=ii", logic},
    {G_XOR, "i=ii", logic},
    {G_PTRMASK, "i=ii", logic},
    {G_SHL, "i=ii", shift},
    {G_LSHR, "i=ii", shift},
    {G_ASHR, "i=ii", shift},
    {G_SMIN, "i=ii", extreme},
    {G_SMAX, "i=ii", extreme},
    {G_UMIN, "i=ii", extreme},
    {G_UMAX, "i=ii", extreme},
    {G_PTR_ADD, "i=ii", offset_pointer},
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
    {G_USHLSAT, "i=ii", saturating_shift},
    {G_SSHLSAT, "i=ii", saturating_shift},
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
    {G_ROTL, "i=ii", funnel},
    {G_ROTR, "i=ii", funnel},
    {G_FSHL, "i=iii", funnel},
    {G_FSHR, "i=iii", funnel},
    {G_SBFX, "i=iii", bit_field},
    {G_UBFX, "i=iii", bit_field},
    {G_SEXT_INREG, "i=ii", extend_in_place},
    {G_ASSERT_SEXT, "i=ii", extend_in_place},
    {G_ASSERT_ZEXT, "i=ii", extend_in_place},
    {G_ASSERT_ALIGN, "i=ii", assert_alignment},
    {G_BSWAP, "i=i", swap_bytes},
    {G_BITREVERSE, "i=i", count_bits},
    {G_CTLZ, "i=i", count_bits},
    {G_CTLZ_ZERO_UNDEF, "i=i", count_bits},
    {G_CTTZ, "i=i", count_bits},
    {G_CTTZ_ZERO_UNDEF, "i=i", count_bits},
    {G_CTLS, "i=i", count_bits},
    {G_CTPOP, "i=i", count_bits},
    {G_ICMP, "i=ii", compare},
    {G_SCMP, "i=ii", three_way},
    {G_UCMP, "i=ii", three_way},
    {0},
};
