// Taking terms apart and joining them. A concatenation is flat, and no two neighbours in it could
// be one piece.
#include "mir/meaning/term/term.h"

static Term extract_pieces(Term x, unsigned low, unsigned bits)
{
    TermList pieces = {0};
    for (unsigned i = 0, at = 0; at < low + bits; at += x->args[i++]->bits) {
        unsigned first = MAX(at, low);
        unsigned end = MIN(at + x->args[i]->bits, low + bits);
        if (first >= end)
            continue;
        Term piece = term_extract(x->args[i], first - at, end - first);
        if (piece->bits == bits)
            return piece;
        VEC_PUSH(x->pool->arena, &pieces, piece);
    }
    return term_concat(pieces.items, pieces.count);
}

// Is it a constant, or a concatenation in which a piece ends at that bit? Then its low bits are a
// term that exists already.
static bool is_extended(Term x, unsigned bits)
{
    return term_is_constant(x) || (x->op == TERM_CONCAT && term_piece_end(x, bits - 1) == bits);
}

Term term_extract(Term x, unsigned low, unsigned bits)
{
    if (bits == x->bits)
        return x;
    switch (x->op) {
    case TERM_EXTRACT:
        return term_extract(x->args[0], (unsigned)x->number + low, bits);
    case TERM_CONCAT:
        return extract_pieces(x, low, bits);
    case TERM_REPEAT:
        return term_repeat(x->args[0], bits);
    case TERM_NOT:
        return term_not(term_extract(x->args[0], low, bits));
    case TERM_ADD:
    case TERM_SUB:
    case TERM_MUL:
        if (low == 0 && x->args[0]->op == TERM_CONCAT && is_extended(x->args[0], bits) &&
            is_extended(x->args[1], bits)) {
            Term a = term_extract(x->args[0], 0, bits);
            Term b = term_extract(x->args[1], 0, bits);
            return (x->op == TERM_ADD ? term_add : x->op == TERM_SUB ? term_sub : term_mul)(a, b);
        }
        break;
    default:
        break;
    }
    return term_node(x->pool, TERM_EXTRACT, bits, low, &x, 1);
}

// The low bits of a sum, from those of its operands.
static Term low_part(Term x, unsigned bits, unsigned depth)
{
    if (depth == 0 || (x->op != TERM_ADD && x->op != TERM_SUB))
        return term_extract(x, 0, bits);
    Term a = low_part(x->args[0], bits, depth - 1);
    return (x->op == TERM_ADD ? term_add : term_sub)(a, low_part(x->args[1], bits, depth - 1));
}

static bool is_low_part(Term low, Term x)
{
    for (unsigned depth = 0; depth < 5 && x->op >= TERM_ADD && x->op <= TERM_MUL; depth++)
        if (low_part(x, low->bits, depth) == low)
            return true;
    return false;
}

// NULL if they must stay two.
static Term merged(Term low, Term high)
{
    unsigned bits = low->bits + high->bits;
    if (low->op <= TERM_LANES && high->op <= TERM_LANES)
        return term_node(low->pool, TERM_CONCAT, bits, 0, TERMS(low, high));
    if (low->op == TERM_EXTRACT && high->op == TERM_EXTRACT && low->args[0] == high->args[0] &&
        low->number + low->bits == high->number)
        return term_extract(low->args[0], (unsigned)low->number, bits);
    if (high->op == TERM_EXTRACT && high->number == low->bits && is_low_part(low, high->args[0]))
        return term_extract(high->args[0], 0, bits);
    if (low->op == TERM_NOT && high->op == TERM_NOT) {
        Term inner = merged(low->args[0], high->args[0]);
        return inner ? term_not(inner) : NULL;
    }
    Term bit = low->op == TERM_REPEAT ? low->args[0] : low;
    return bit->bits == 1 && bit == (high->op == TERM_REPEAT ? high->args[0] : high)
               ? term_repeat(bit, bits)
               : NULL;
}

static void append(TermList *list, Term piece)
{
    Term both = list->count ? merged(VEC_LAST(list), piece) : NULL;
    if (both)
        VEC_LAST(list) = both;
    else
        VEC_PUSH(piece->pool->arena, list, piece);
}

Term term_concat(const Term *pieces, unsigned count)
{
    if (count == 1)
        return pieces[0];
    Term few[16];
    TermList list = {few, 0, COUNT_OF(few)};
    unsigned bits = 0;
    bool is_constant = true;
    for (unsigned i = 0; i < count; i++) {
        bits += pieces[i]->bits;
        is_constant &= pieces[i]->op <= TERM_LANES;
    }
    if (is_constant)
        return term_node(pieces[0]->pool, TERM_CONCAT, bits, 0, pieces, count);
    for (unsigned i = 0; i < count; i++) {
        bool is_nested = pieces[i]->op == TERM_CONCAT;
        for (unsigned k = 0; k < (is_nested ? pieces[i]->count : 1); k++)
            append(&list, is_nested ? pieces[i]->args[k] : pieces[i]);
    }
    return list.count == 1
               ? list.items[0]
               : term_node(pieces[0]->pool, TERM_CONCAT, bits, 0, list.items, list.count);
}

Term term_insert(Term x, Term piece, unsigned low)
{
    Term pieces[3];
    unsigned count = 0;
    unsigned end = low + piece->bits;
    if (low > 0)
        pieces[count++] = term_extract(x, 0, low);
    pieces[count++] = piece;
    if (end < x->bits)
        pieces[count++] = term_extract(x, end, x->bits - end);
    return term_concat(pieces, count);
}

Term term_repeat(Term bit, unsigned bits)
{
    return bits == 1 ? bit : term_node(bit->pool, TERM_REPEAT, bits, 0, &bit, 1);
}

Term term_zext(Term x, unsigned bits)
{
    return bits <= x->bits ? term_extract(x, 0, bits)
                           : term_concat(TERMS(x, term_constant(x->pool, bits - x->bits, 0)));
}

Term term_sext(Term x, unsigned bits)
{
    return bits <= x->bits ? term_extract(x, 0, bits)
                           : term_concat(TERMS(x, term_repeat(term_sign(x), bits - x->bits)));
}

unsigned term_piece_end(Term x, unsigned low)
{
    if (x->op != TERM_CONCAT)
        return x->bits;
    unsigned end = 0;
    for (unsigned i = 0; end <= low; i++)
        end += x->args[i]->bits;
    return end;
}
