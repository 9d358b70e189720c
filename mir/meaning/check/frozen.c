// The reference may choose the result of a G_FREEZE, but all its uses must agree. Where a result
// exposes that choice, it is worked out backwards from the candidate's result.
#include "mir/meaning/check/claims.h"

static bool has_frozen(Term x)
{
    return x->flags & TERM_HAS_FROZEN;
}

// `actual` stands for the bits of `x` from `low` up. Puts what it shows of `frozen` into the
// choice.
static Term with_shown_bits(Term choice, Term frozen, Term x, unsigned low, Term actual)
{
    if (x == frozen)
        return term_insert(choice, actual, low);
    if (!has_frozen(x))
        return choice;
    if (x->op == TERM_EXTRACT || x->op == TERM_NOT)
        return with_shown_bits(choice, frozen, x->args[0], low + (unsigned)x->number,
                               x->op == TERM_NOT ? term_not(actual) : actual);
    for (unsigned i = 0, at = 0; x->op == TERM_CONCAT && i < x->count; at += x->args[i++]->bits) {
        unsigned first = MAX(at, low);
        unsigned end = MIN(at + x->args[i]->bits, low + actual->bits);
        if (first < end)
            choice = with_shown_bits(choice, frozen, x->args[i], first - at,
                                     term_extract(actual, first - low, end - first));
    }
    if ((x->op != TERM_ADD && x->op != TERM_SUB && x->op != TERM_XOR) || low > 0)
        return choice;
    bool is_second = has_frozen(x->args[1]);
    Term other = term_zext(x->args[!is_second], actual->bits);
    if (!term_is_zero(term_loose_bits(other)))
        return choice;
    other = term_plain(other);
    actual = x->op == TERM_XOR   ? term_xor(actual, other)
             : x->op == TERM_ADD ? term_sub(actual, other)
             : is_second         ? term_sub(other, actual)
                                 : term_add(actual, other);
    return with_shown_bits(choice, frozen, x->args[is_second], 0, actual);
}

static Term as_shown(const Refinement *earlier, unsigned index, Term choice)
{
    for (unsigned i = earlier->claims.count; i-- > 0 && index < earlier->reference.frozen.count;) {
        const Claim *claim = &earlier->claims.items[i];
        Term frozen = earlier->reference.frozen.items[index];
        if (claim->expected.bits && claim->when == earlier->world->exec &&
            term_is_zero(claim->expected.poison) && frozen->bits == choice->bits)
            choice = with_shown_bits(choice, frozen, claim->expected.bits, 0, claim->actual.bits);
    }
    return choice;
}

Term choose_forced(Machine *machine, unsigned index, Term frozen)
{
    Term choice = as_shown(machine->chooser, index, frozen);
    Term open = term_loose_bits(frozen);
    return choice == frozen
               ? frozen
               : term_or(term_and(term_plain(frozen), term_not(open)), term_and(choice, open));
}

// The guess is what the candidate's freeze in the same place gave.
Term choose_guessed(Machine *machine, unsigned index, Term frozen)
{
    const Refinement *earlier = machine->chooser;
    TermList theirs = earlier->candidate.frozen;
    Term guess = index < theirs.count && theirs.items[index]->bits == frozen->bits
                     ? theirs.items[index]
                     : frozen;
    guess = as_shown(earlier, index, term_plain(guess));
    return term_select(term_may_violate(frozen->args[0], guess), term_plain(frozen), guess);
}

// Pieces that do not overlap are as good as separate values.
bool has_shared_frozen_value(const Refinement *r)
{
    Arena *arena = r->reference.arena;
    TermList roots = {0};
    for (unsigned i = 0; i < r->claims.count; i++)
        if (r->claims.items[i].expected.bits)
            VEC_PUSH(arena, &roots, r->claims.items[i].expected.bits);
    TermList order = terms_in_order(arena, roots.items, roots.count);
    unsigned *uses = ARENA_ARRAY(arena, unsigned, order.count);
    for (unsigned i = 0; i < roots.count; i++)
        uses[roots.items[i]->place] += roots.items[i]->bits;
    for (unsigned i = order.count; i-- > 0;) {
        Term x = order.items[i];
        if (has_frozen(x) && uses[i] > x->bits)
            return true;
        for (unsigned k = 0; k < x->count; k++)
            uses[x->args[k]->place] += x->op == TERM_EXTRACT ? x->bits : x->args[k]->bits;
    }
    return false;
}
