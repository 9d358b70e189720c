// A solver cannot see that a long product is the sum of the products of its words. Here each
// product is written so, and the low words of sums are worked out from low words only.
#include "mir/meaning/proof/proof.h"

enum { WORD = 32, MAX_DEPTH = 12 };

static Term low_bits(Term x, unsigned bits, unsigned depth)
{
    if (x->op == TERM_EXTRACT && x->number == 0)
        x = x->args[0];
    if (x->op == TERM_CONCAT && x->args[0]->bits >= bits)
        return low_bits(x->args[0], bits, depth);
    if (depth == 0 || x->op < TERM_ADD || x->op > TERM_MUL || x->bits == bits)
        return term_extract(x, 0, bits);
    Term a = low_bits(x->args[0], bits, depth - 1);
    Term b = low_bits(x->args[1], bits, depth - 1);
    return (x->op == TERM_ADD ? term_add : x->op == TERM_SUB ? term_sub : term_mul)(a, b);
}

static Term word_of(Term x, unsigned low)
{
    return term_zext(term_extract(x, low, MIN(WORD, x->bits - low)), WORD);
}

static Term split_product(Term x, Term y)
{
    unsigned bits = (unsigned)round_up(x->bits, WORD);
    Term result = term_constant(x->pool, bits, 0);
    Term carried = term_constant(x->pool, 2 * WORD, 0);
    for (unsigned column = 0; column < bits; column += WORD) {
        Term sum = carried;
        carried = term_like(carried, 0);
        for (unsigned low = 0; low <= column; low += WORD) {
            Term a = word_of(x, low);
            Term b = word_of(y, column - low);
            Term whole = term_mul(term_zext(a, 2 * WORD), term_zext(b, 2 * WORD));
            sum = term_add(sum, term_zext(term_mul(a, b), 2 * WORD));
            carried = term_add(carried, term_zext(term_extract(whole, WORD, WORD), 2 * WORD));
        }
        if (column > 0)
            carried = term_add(carried, term_zext(term_extract(sum, WORD, WORD), 2 * WORD));
        result = term_insert(result, low_bits(sum, WORD, MAX_DEPTH), column);
    }
    return term_zext(result, x->bits);
}

static Term rewritten(Term old, const Term *args)
{
    if (old->op == TERM_MUL && old->bits > WORD)
        return split_product(args[0], args[1]);
    if (old->op == TERM_EXTRACT && old->number == 0)
        return low_bits(args[0], old->bits, MAX_DEPTH);
    return term_rebuild(old, args);
}

Term with_split_products(Term root)
{
    return term_rewrite(root, rewritten);
}
