// Whether a value is among those that a term with marks allows.
#include "mir/meaning/term/floats.h"
#include "mir/meaning/term/loose.h"

// How many choices between floats are followed to those floats.
enum { MAX_CHOICES = 256 };

// A finite result may become infinite only where the slack reaches past the largest number.
static Term is_too_far(Term near, Term actual)
{
    Term expected = term_convert(term_fabs(term_plain(near)), 64);
    Term slack = term_plain(near->args[1]);
    Term error = term_fabs(term_fadd(term_convert(actual, 64), term_fneg(expected)));
    Term may_overflow = term_is_infinite(term_convert(term_fadd(expected, slack), near->bits));
    Term is_near =
        term_select(term_is_infinite(actual), may_overflow,
                    term_and(term_is_finite(actual), term_not(term_fless(slack, error))));
    return term_and(term_is_finite(expected), term_not(is_near));
}

// Finds the wrong floats that a mask of loose bits cannot: a number in place of a NaN, or one that
// is too far off. `actual` stands for the bits of `x` from `low` up, and may lack the sign.
static Term misses_float(Term x, unsigned low, Term actual, unsigned *budget)
{
    Term missed = term_constant(x->pool, 1, 0);
    if (!(x->flags & (TERM_HAS_FLOAT | TERM_HAS_NEAR)) || actual->bits < 15 || *budget == 0)
        return missed;
    if (x->op == TERM_EXTRACT || x->op == TERM_FROZEN)
        return misses_float(x->args[0], low + (unsigned)x->number, actual, budget);
    if (x->op == TERM_OPEN) {
        Term open = term_extract(term_plain(x->args[1]), low, MIN(actual->bits, x->bits - low - 1));
        return term_and(term_is(open, 0), misses_float(x->args[0], low, actual, budget));
    }
    if (x->op == TERM_SELECT) {
        --*budget;
        Term first = misses_float(x->args[1], low, actual, budget);
        return term_and(term_not(term_loose_bits(x->args[0])),
                        term_select(term_plain(x->args[0]), first,
                                    misses_float(x->args[2], low, actual, budget)));
    }
    for (unsigned i = 0, at = 0; x->op == TERM_CONCAT && i < x->count; at += x->args[i++]->bits) {
        unsigned first = MAX(at, low);
        unsigned end = MIN(at + x->args[i]->bits, low + actual->bits);
        if (first < end)
            missed = term_or(missed,
                             misses_float(x->args[i], first - at,
                                          term_extract(actual, first - low, end - first), budget));
    }
    if (x->op < TERM_FADD || x->op == TERM_UNDEFINED || low > 0 || actual->bits + 1 < x->bits)
        return missed;
    Term size = term_zext(term_zext(actual, x->bits - 1), x->bits);
    missed = term_and(term_is_nan(term_plain(x)), term_not(term_is_nan(size)));
    missed = x->op == TERM_NEAR ? term_or(missed, is_too_far(x, size)) : missed;
    Term tainted = term_zext(term_loose_number(x->op == TERM_NEAR ? x->args[0] : x), x->bits - 1);
    return term_and(missed, term_is(tainted, 0));
}

Term term_violates(Term reference, Term actual)
{
    Term changed = term_xor(term_plain(reference), actual);
    if (term_is_zero(changed))
        return term_any(changed);
    unsigned budget = MAX_CHOICES;
    return term_or(term_any(term_and(changed, term_not(term_loose_bits(reference)))),
                   term_and(term_any(changed), misses_float(reference, 0, actual, &budget)));
}

// A piece of a computed float may differ if it is the sign of a NaN, or all but the sign.
static Term may_miss_float(Term x, unsigned low, Term actual, Term changed)
{
    Term plain = term_plain(x);
    if (low == x->bits - 1)
        return term_and(changed, term_not(term_is_nan(plain)));
    if (low > 0 || actual->bits + 1 < x->bits)
        return changed;
    Term size = term_zext(term_zext(actual, x->bits - 1), x->bits);
    Term is_excused = term_and(term_is_nan(plain), term_is_nan(size));
    if (x->op == TERM_NEAR) {
        Term keeps_sign = actual->bits == x->bits ? term_equal(term_sign(actual), term_sign(plain))
                                                  : term_like(changed, 1);
        is_excused = term_or(is_excused, term_and(term_and(term_is_finite(plain), keeps_sign),
                                                  term_not(is_too_far(x, size))));
    }
    return term_and(changed, term_not(is_excused));
}

static bool is_undefined(Term x)
{
    return (x->op == TERM_EXTRACT ? x->args[0] : x)->op == TERM_UNDEFINED;
}

// Follows only moves and choices. Elsewhere it takes undefined bits for zeros.
static Term may_miss(Term x, unsigned low, Term actual, unsigned *budget)
{
    Term plain = term_extract(term_plain(x), low, actual->bits);
    Term changed = term_not(term_equal(plain, actual));
    if (term_is_zero(changed) || !(x->flags & (TERM_MARKED | TERM_HAS_FLOAT)) || *budget == 0)
        return changed;
    Term missed = term_like(changed, 0);
    switch (x->op) {
    case TERM_UNDEFINED:
        return missed;
    case TERM_EXTRACT:
        return may_miss(x->args[0], low + (unsigned)x->number, actual, budget);
    case TERM_NOT:
        return may_miss(x->args[0], low, term_not(actual), budget);
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
    case TERM_ADD:
    case TERM_SUB:
        return is_undefined(x->args[0]) && is_undefined(x->args[1]) ? missed : changed;
    case TERM_OPEN: {
        Term open = term_extract(term_plain(x->args[1]), low, actual->bits);
        return may_miss(x->args[0], low,
                        term_or(term_and(plain, open), term_and(actual, term_not(open))), budget);
    }
    case TERM_SELECT:
        --*budget;
        missed = may_miss(x->args[1], low, actual, budget);
        return term_select(term_plain(x->args[0]), missed,
                           may_miss(x->args[2], low, actual, budget));
    case TERM_CONCAT:
        for (unsigned i = 0, at = 0; i < x->count; at += x->args[i++]->bits) {
            unsigned first = MAX(at, low);
            unsigned end = MIN(at + x->args[i]->bits, low + actual->bits);
            if (first < end)
                missed = term_or(missed,
                                 may_miss(x->args[i], first - at,
                                          term_extract(actual, first - low, end - first), budget));
        }
        return missed;
    default:
        return x->op >= TERM_FADD && x->op != TERM_FROZEN ? may_miss_float(x, low, actual, changed)
                                                          : changed;
    }
}

Term term_may_violate(Term reference, Term actual)
{
    unsigned budget = MAX_CHOICES;
    return may_miss(reference, 0, actual, &budget);
}
