// Long multiplication in 32-bit digits, with the instruction that adds a product of two digits to
// 64 bits. Each column of products is one chain of those, which covers two digits of the result.
// Carries are kept as single bits until the column that they belong to is done.
#include "targets/amdgpu/legalize/integer/integer.h"

#include "mir/analysis/known_bits.h"
#include "mir/core/limits.h"

typedef struct {
    Builder *b;
    unsigned count;
    RegList xs; // a digit known to be zero is NO_REG
    RegList ys;
    Reg *digits; // NO_REG while nothing has been added
    Reg zero32;  // both are made on first use
    Reg zero64;
    bool top_uses_mad;      // although half of its result is dropped
    bool odd_columns_apart; // where register pairs must be aligned
    Reg odd_carry;
} Product;

static Reg build_zero(Product *p, Type type)
{
    Reg *zero = type_equal(type, I32) ? &p->zero32 : &p->zero64;
    if (!reg_is_valid(*zero))
        *zero = build_constant(p->b, type, 0);
    return *zero;
}

static RegPair build_add_with_carry(Product *p, Reg x, Reg y, Reg carry)
{
    return build_pair(p->b, G_UADDE, I32, S1, x, y, carry);
}

static bool is_zero(const Product *p, Reg reg)
{
    return !reg_is_valid(reg) || known_is_zero(reg_known_bits(p->b->function, reg));
}

static bool has_term(const Product *p, unsigned column, unsigned term)
{
    return reg_is_valid(p->xs.items[term]) && reg_is_valid(p->ys.items[column - term]);
}

// Adds all `carries` to the digit, and appends the carry of that to `onward`.
static void build_carries_into(Product *p, Reg *digit, RegList carries, RegList *onward)
{
    if (carries.count == 0)
        return;
    bool was_empty = !reg_is_valid(*digit);
    if (carries.count == 1 && was_empty) {
        *digit = build_zext(p->b, I32, carries.items[0]);
        return;
    }
    Reg sum = carries.count == 1 ? build_zero(p, I32) : build_zext(p->b, I32, carries.items[0]);
    for (unsigned i = 1; i + 1 < carries.count; i++)
        sum = build_add_with_carry(p, sum, build_zero(p, I32), carries.items[i]).first;
    RegPair total =
        build_add_with_carry(p, sum, was_empty ? build_zero(p, I32) : *digit, VEC_LAST(&carries));
    *digit = total.first;
    if (!was_empty)
        VEC_PUSH(p->b->arena, onward, total.second);
}

// In the top column plain multiplications do, and their additions take carries along for free.
// Gives the number of terms that it dealt with.
static unsigned build_top_terms(Product *p, Reg *digit, unsigned column, RegList *carries)
{
    unsigned term = 0;
    for (; term <= column && (!p->top_uses_mad || carries->count > 0); term++) {
        if (!has_term(p, column, term))
            continue;
        Reg product = build_mul(p->b, I32, p->xs.items[term], p->ys.items[column - term]);
        if (is_zero(p, *digit))
            *digit = product;
        else if (carries->count == 0)
            *digit = build_add(p->b, I32, *digit, product);
        else
            *digit = build_add_with_carry(p, *digit, product, VEC_POP(carries)).first;
    }
    return term;
}

static Reg build_start_of_chain(Product *p, const Reg *digits, bool is_top)
{
    if (!reg_is_valid(digits[0]))
        return build_zero(p, I64);
    if (is_top)
        return build_anyext(p->b, I64, digits[0]);
    return reg_is_valid(digits[1]) ? build_merge(p->b, I64, REGS(digits[0], digits[1]))
                                   : build_zext(p->b, I64, digits[0]);
}

// Adds the column's products to two digits, or to one at the top. Gives the carries out of them.
static RegList build_column(Product *p, Reg *digits, unsigned column, RegList *carries_in)
{
    bool is_top = column + 1 == p->count;
    unsigned term = is_top ? build_top_terms(p, digits, column, carries_in) : 0;
    RegList carries = {0};
    if (term > column)
        return carries;

    bool may_carry = !is_top && reg_is_valid(digits[0]) && reg_is_valid(digits[1]);
    Reg sum = build_start_of_chain(p, digits, is_top);
    for (; term <= column; term++) {
        if (!has_term(p, column, term))
            continue;
        RegPair mad = build_pair(p->b, G_AMDGPU_MAD_U64_U32, I64, S1, p->xs.items[term],
                                 p->ys.items[column - term], sum);
        if (may_carry)
            VEC_PUSH(p->b->arena, &carries, mad.second);
        sum = mad.first;
        may_carry = true;
    }
    RegList halves = build_unmerge(p->b, I32, sum);
    digits[0] = halves.items[0];
    if (!is_top)
        digits[1] = halves.items[1];
    return carries;
}

static RegList build_column_apart(Product *p, unsigned column, RegList *carries_in)
{
    bool is_top = column + 1 == p->count;
    Reg *digits = &p->digits[column];
    Reg own[2] = {0};
    RegList carries = build_column(p, own, column, carries_in);
    if (!reg_is_valid(own[0]))
        own[0] = build_zero(p, I32);

    RegPair low;
    if (column > 1)
        low = build_add_with_carry(p, digits[0], own[0], p->odd_carry);
    else if (is_top)
        low = (RegPair){build_add(p->b, I32, digits[0], own[0])};
    else
        low = build_pair(p->b, G_UADDO, I32, S1, digits[0], own[0]);
    digits[0] = low.first;
    if (!is_top) {
        RegPair high = build_add_with_carry(
            p, reg_is_valid(digits[1]) ? digits[1] : build_zero(p, I32), own[1], low.second);
        digits[1] = high.first;
        p->odd_carry = high.second;
    }
    return carries;
}

// Each even column goes before the odd one below it, whose chain then starts from both its digits.
static void build_columns(Product *p)
{
    RegList into_odd = {0};
    RegList into_even = build_column(p, p->digits, 0, &into_odd);
    for (unsigned odd = 1; odd < p->count; odd += 2) {
        unsigned even = odd + 1;
        RegList next_even = {0};
        if (even < p->count)
            next_even = build_column(p, &p->digits[even], even, &into_even);
        RegList next_odd = p->odd_columns_apart ? build_column_apart(p, odd, &into_odd)
                                                : build_column(p, &p->digits[odd], odd, &into_odd);
        build_carries_into(p, &p->digits[odd], into_odd, &into_even);
        if (even < p->count)
            build_carries_into(p, &p->digits[even], into_even, &next_odd);
        into_even = next_even;
        into_odd = next_odd;
    }
}

static void build_factors(Product *p, Reg x, Reg y)
{
    Builder *b = p->b;
    for (unsigned i = 0; i < p->count; i++) {
        VEC_PUSH(b->arena, &p->xs, new_reg(b, I32));
        VEC_PUSH(b->arena, &p->ys, new_reg(b, I32));
    }
    build_unmerge_into(b, p->xs, x);
    build_unmerge_into(b, p->ys, y);
    for (unsigned i = 0; i < p->count; i++) {
        p->xs.items[i] = is_zero(p, p->xs.items[i]) ? NO_REG : p->xs.items[i];
        p->ys.items[i] = is_zero(p, p->ys.items[i]) ? NO_REG : p->ys.items[i];
    }
}

Outcome lower_long_multiply(Builder *b, Instr *multiply)
{
    const Subtarget *subtarget = b->function->subtarget;
    Type type = instr_type(multiply, 0);
    unsigned count = type_bits(type) / 32;
    if (multiply->opcode != G_MUL || !type_is_scalar(type) || type_bits(type) % 32 != 0 ||
        count < 2 || count * count > MAX_EXPANSION)
        return OUTCOME_UNABLE;

    Product p = {.b = b,
                 .count = count,
                 .digits = ARENA_ARRAY(b->arena, Reg, count),
                 .top_uses_mad = has_feature(subtarget, FEATURE_CHEAP_MAD_64_32),
                 .odd_columns_apart = has_feature(subtarget, FEATURE_FULL_RATE_64_OPS)};
    build_factors(&p, instr_source(multiply, 0), instr_source(multiply, 1));
    build_columns(&p);
    for (unsigned i = 0; i < count; i++)
        p.digits[i] = reg_is_valid(p.digits[i]) ? p.digits[i] : build_zero(&p, I32);
    build_merge(b, instr_result(multiply), ((RegList){p.digits, count, 0}));
    return OUTCOME_REPLACED;
}
