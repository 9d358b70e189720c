// Integer arithmetic. A constant that is added comes last and outermost, so that term_base finds
// the offset of an address.
#include "mir/meaning/term/term.h"

static Term commuting(TermOp op, Term x, Term y)
{
    bool swaps = term_is_constant(x) || (!term_is_constant(y) && x->id > y->id);
    return term_node(x->pool, op, x->bits, 0, TERMS(swaps ? y : x, swaps ? x : y));
}

// Takes the constant off `x`, which becomes NULL if nothing is left.
static Term take_constant(Term *x)
{
    Term whole = *x;
    if (whole->op == TERM_ADD && term_is_constant(whole->args[1])) {
        *x = whole->args[0];
        return whole->args[1];
    }
    *x = term_is_constant(whole) ? NULL : whole;
    return *x ? term_like(whole, 0) : whole;
}

static Term with_constant(Term x, Term constant)
{
    return !x ? constant : term_is_zero(constant) ? x : commuting(TERM_ADD, x, constant);
}

Term term_add(Term x, Term y)
{
    Term a = take_constant(&x);
    Term constant = commuting(TERM_ADD, a, take_constant(&y));
    return with_constant(x && y ? commuting(TERM_ADD, x, y) : x ? x : y, constant);
}

Term term_sub(Term x, Term y)
{
    Term a = take_constant(&x);
    Term b = take_constant(&y);
    Term constant = term_node(a->pool, TERM_SUB, a->bits, 0, TERMS(a, b));
    if (x == y || !y)
        return with_constant(x == y ? NULL : x, constant);
    if (x && x->op == TERM_ADD && (x->args[0] == y || x->args[1] == y))
        return term_add(x->args[x->args[0] == y], constant);
    return with_constant(
        term_node(a->pool, TERM_SUB, a->bits, 0, TERMS(x ? x : term_like(a, 0), y)), constant);
}

// Has their concatenation been built before? Then they are probably the halves of one operand.
static bool is_known_pair(Term low, Term high)
{
    uint32_t count = low->pool->count;
    Term both = term_concat(TERMS(low, high));
    return both->id < count || both->op != TERM_CONCAT;
}

// A sum that takes the carry of another is the high half of one long sum.
Term term_add_carrying(TermOp op, Term x, Term y, Term carry)
{
    Term (*combine)(Term, Term) = op == TERM_ADD ? term_add : term_sub;
    Term low = carry->op == TERM_EXTRACT ? carry->args[0] : carry;
    unsigned bits = low->bits - 1;
    if (low->op != op || bits == 0 || carry->number != bits ||
        !term_is_zero(term_sign(low->args[0])) || !term_is_zero(term_sign(low->args[1])))
        return combine(combine(x, y), term_zext(carry, x->bits));
    Term a = term_zext(low->args[0], bits);
    Term b = term_zext(low->args[1], bits);
    bool crosses =
        op == TERM_ADD && (term_is_constant(b)   ? term_is_constant(x) && !term_is_constant(y)
                           : term_is_constant(x) ? is_known_pair(a, y) && !is_known_pair(b, y)
                                                 : !is_known_pair(a, x));
    Term sum =
        combine(term_concat(TERMS(a, crosses ? y : x)), term_concat(TERMS(b, crosses ? x : y)));
    return term_extract(sum, bits, x->bits);
}

Term term_base(Term x, uint64_t *offset)
{
    *offset = take_constant(&x)->words[0];
    return x;
}

// -1 unless it is a constant power of two.
static int exact_log2(Term x)
{
    return term_is_constant(x) && wide_count_ones(term_value(x, 0)) == 1
               ? (int)wide_trailing_zeros(term_value(x, 0))
               : -1;
}

Term term_mul(Term x, Term y)
{
    if (term_is_constant(x) && !term_is_constant(y))
        return term_mul(y, x);
    if (exact_log2(y) >= 0)
        return term_shift(TERM_SHL, x, term_constant(x->pool, 32, exact_log2(y)));
    return term_is_zero(y) ? y : commuting(TERM_MUL, x, y);
}

Term term_divide(TermOp op, Term x, Term y)
{
    if (exact_log2(y) < 0)
        return term_node(x->pool, op, x->bits, 0, TERMS(x, y));
    return op == TERM_UREM ? term_and(x, term_offset(y, -1))
                           : term_shift(TERM_LSHR, x, term_constant(x->pool, 32, exact_log2(y)));
}

Term term_shift(TermOp op, Term x, Term amount)
{
    if (term_is_zero(x))
        return x;
    if (!term_is_constant(amount)) {
        amount = amount->bits > x->bits ? term_saturate(amount, false, x->bits, false)
                                        : term_zext(amount, x->bits);
        return term_node(x->pool, op, x->bits, 0, TERMS(x, amount));
    }
    unsigned by = (unsigned)wide_limited(term_value(amount, 0), x->bits - (op == TERM_ASHR));
    if (by == 0 || by == x->bits)
        return by ? term_like(x, 0) : x;
    if (op == TERM_SHL)
        return term_concat(TERMS(term_constant(x->pool, by, 0), term_extract(x, 0, x->bits - by)));
    return term_extend(term_extract(x, by, x->bits - by), op == TERM_ASHR, x->bits);
}

static unsigned leading_zeros(Term x)
{
    Term top = x->op == TERM_CONCAT ? x->args[x->count - 1] : x;
    return term_is_constant(top) ? wide_leading_zeros(term_value(top, 0)) : 0;
}

static Term flip_sign(Term x)
{
    return term_insert(x, term_not(term_sign(x)), x->bits - 1);
}

Term term_less(Term x, Term y, bool is_signed)
{
    if (is_signed)
        return term_is_zero(y) ? term_sign(x) : term_less(flip_sign(x), flip_sign(y), false);
    if (x == y || term_is_zero(y))
        return term_constant(x->pool, 1, 0);
    if (term_is_constant(y) && leading_zeros(x) > leading_zeros(y))
        return term_constant(x->pool, 1, 1);
    unsigned unused = MIN(leading_zeros(x), leading_zeros(y));
    if (unused > 0)
        return term_less(term_zext(x, x->bits - unused), term_zext(y, y->bits - unused), false);
    return term_node(x->pool, TERM_BELOW, 1, 0, TERMS(x, y));
}

Term term_unary(TermOp op, Term x)
{
    return term_node(x->pool, op, x->bits, 0, &x, 1);
}

Term term_cttz(Term x)
{
    return term_unary(TERM_CTLZ, term_unary(TERM_REVERSE, x));
}

static Term extreme(Term x, Term y, bool is_signed, bool wants_less)
{
    if (x->id > y->id)
        return extreme(y, x, is_signed, wants_less);
    return term_select(term_less(x, y, is_signed), wants_less ? x : y, wants_less ? y : x);
}

Term term_min(Term x, Term y, bool is_signed)
{
    return extreme(x, y, is_signed, true);
}

Term term_max(Term x, Term y, bool is_signed)
{
    return extreme(x, y, is_signed, false);
}

Term term_saturate(Term x, bool is_signed, unsigned bits, bool gives_signed)
{
    Term low = term_zext(x, bits);
    Term is_negative = is_signed ? term_sign(x) : term_constant(x->pool, 1, 0);
    Term bound = term_repeat(term_not(is_negative), bits);
    Term fits = term_equal(term_extend(low, gives_signed, x->bits), x);
    return term_select(fits, low, gives_signed ? flip_sign(bound) : bound);
}
