#include "mir/meaning/term/loose.h"

#include "mir/meaning/term/floats.h"

// The indices into a term's `looseness`: its value without marks, its loose bits, and its loose
// bits as an operation on floats sees them, to which all NaNs are alike.
enum { PLAIN, AS_BITS, AS_FLOAT, VIEW_COUNT };

Term term_undefined(Terms *pool, unsigned bits)
{
    return term_node(pool, TERM_UNDEFINED, bits, pool->count, NULL, 0);
}

Term term_open(Term x, Term mask)
{
    return term_is_zero(mask) ? x : term_node(x->pool, TERM_OPEN, x->bits, 0, TERMS(x, mask));
}

Term term_near(Term x, Term slack)
{
    return term_node(x->pool, TERM_NEAR, x->bits, 0, TERMS(x, slack));
}

Term term_frozen(Term x)
{
    return x->flags & TERM_MARKED && x->op != TERM_FROZEN ? term_unary(TERM_FROZEN, x) : x;
}

static bool is_pending(Term x)
{
    return !x->looseness &&
           x->flags & (x->pool->is_concrete ? TERM_MARKED : TERM_MARKED | TERM_HAS_FLOAT);
}

static Term view_of(Term x, unsigned view)
{
    return x->looseness ? x->looseness[view] : view == PLAIN ? x : term_like(x, 0);
}

static Term any_argument(Term x, unsigned view)
{
    Term any = term_constant(x->pool, 1, 0);
    for (unsigned i = 0; i < x->count; i++)
        any = term_or(any, term_any(view_of(x->args[i], view)));
    return term_repeat(any, x->bits);
}

// From the lowest set bit up.
static Term upwards(Term mask)
{
    if (mask->op == TERM_CONCAT && term_is_zero(mask->args[0]))
        return term_concat(TERMS(
            mask->args[0],
            upwards(term_extract(mask, mask->args[0]->bits, mask->bits - mask->args[0]->bits))));
    return mask->op == TERM_REPEAT ? mask : term_or(mask, term_sub(term_like(mask, 0), mask));
}

static Term nan_bits(Term plain)
{
    Term is_nan = term_is_nan(plain);
    unsigned digits = float_digits(plain->bits);
    return term_concat(TERMS(term_repeat(is_nan, digits),
                             term_constant(plain->pool, plain->bits - digits - 1, 0), is_nan));
}

static Term may_change_sign(Term plain, Term slack)
{
    return term_and(term_not(term_is_fzero(plain)),
                    term_fless(term_fabs(term_convert(plain, 64)), slack));
}

static Term near_bits(Term x, unsigned view)
{
    Term plain = view_of(x->args[0], PLAIN);
    Term slack = view_of(x->args[1], PLAIN);
    Term is_off = term_and(term_is_finite(plain), term_any(slack));
    Term own = term_with_sign(term_repeat(is_off, x->bits), may_change_sign(plain, slack));
    return term_or(term_or(own, view_of(x->args[0], view)),
                   view == AS_BITS ? nan_bits(plain) : term_like(x, 0));
}

static Term loose_logic(Term x, unsigned view)
{
    Term a = view_of(x->args[x->count - 2], PLAIN);
    Term b = view_of(x->args[x->count - 1], PLAIN);
    Term loose_a = view_of(x->args[x->count - 2], view);
    Term loose_b = view_of(x->args[x->count - 1], view);
    Term either = term_or(loose_a, loose_b);
    switch (x->op) {
    case TERM_AND:
        return term_and(either, term_and(term_or(a, loose_a), term_or(b, loose_b)));
    case TERM_OR:
        return term_and(either,
                        term_and(term_or(term_not(a), loose_a), term_or(term_not(b), loose_b)));
    case TERM_XOR:
        return either;
    case TERM_SELECT: {
        Term chosen = term_select(view_of(x->args[0], PLAIN), loose_a, loose_b);
        Term is_open = view_of(x->args[0], AS_BITS);
        return term_is_zero(is_open)
                   ? chosen
                   : term_select(is_open, term_or(either, term_xor(a, b)), chosen);
    }
    case TERM_EQUAL:
        return term_and(term_any(either), term_is(term_and(term_xor(a, b), term_not(either)), 0));
    case TERM_BELOW:
        return term_xor(term_less(term_and(a, term_not(loose_a)), term_or(b, loose_b), false),
                        term_less(term_or(a, loose_a), term_and(b, term_not(loose_b)), false));
    default:
        return upwards(either);
    }
}

// The loose bits of the first argument move as its bits do, if the others are settled.
static Term loose_move(Term x, unsigned view)
{
    Term *args = ARENA_ARRAY(x->pool->arena, Term, x->count);
    for (unsigned i = 0; i < x->count; i++)
        args[i] = view_of(x->args[i], i == 0 || x->op == TERM_CONCAT ? view : PLAIN);
    Term moved = term_rebuild(x, args);
    if (x->op == TERM_CONCAT || x->count == 1)
        return moved;
    return term_or(moved, term_repeat(term_any(view_of(x->args[1], AS_BITS)), x->bits));
}

static Term loose_bits(Term x, Term plain, unsigned view)
{
    switch (x->op) {
    case TERM_UNDEFINED:
        return term_like(x, -1);
    case TERM_OPEN:
        return term_or(view_of(x->args[0], view),
                       term_or(view_of(x->args[1], PLAIN), view_of(x->args[1], AS_BITS)));
    case TERM_NEAR:
        return near_bits(x, view);
    case TERM_NOT:
    case TERM_FROZEN:
        return view_of(x->args[0], view);
    case TERM_EXTRACT:
    case TERM_CONCAT:
    case TERM_READ_LANE:
        return loose_move(x, view);
    case TERM_SELECT:
    case TERM_XOR:
        return loose_logic(x, view);
    case TERM_REPEAT:
    case TERM_BALLOT:
    case TERM_REVERSE:
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR:
        return loose_move(x, AS_BITS);
    default:
        break;
    }
    if (x->op >= TERM_AND && x->op <= TERM_MUL)
        return term_is_zero(any_argument(x, AS_BITS)) ? term_like(x, 0) : loose_logic(x, AS_BITS);
    if (x->op < TERM_FLESS || x->op == TERM_FROM_INT)
        return any_argument(x, AS_BITS);
    Term tainted = any_argument(x, AS_FLOAT);
    return x->op < TERM_FADD || view == AS_FLOAT || x->pool->is_concrete
               ? tainted
               : term_or(tainted, nan_bits(plain));
}

// A NaN that was folded is marked, to keep it apart from a constant.
static Term unmarked(Term x)
{
    return x->op == TERM_NEAR ? x->args[0] : x;
}

static void find_looseness(Term x)
{
    Term *views = ARENA_ARRAY(x->pool->arena, Term, VIEW_COUNT + x->count);
    Term *args = views + VIEW_COUNT;
    for (unsigned i = 0; i < x->count; i++)
        args[i] = view_of(x->args[i], PLAIN);
    views[PLAIN] = x->op == TERM_UNDEFINED  ? term_like(x, 0)
                   : x->op > TERM_UNDEFINED ? args[0]
                                            : unmarked(term_rebuild(x, args));
    views[AS_BITS] = loose_bits(x, views[PLAIN], AS_BITS);
    views[AS_FLOAT] = loose_bits(x, views[PLAIN], AS_FLOAT);
    x->looseness = views;
}

static Term analyzed(Term root, unsigned view)
{
    TermList stack = {0};
    if (is_pending(root))
        VEC_PUSH(root->pool->arena, &stack, root);
    while (stack.count > 0) {
        Term x = VEC_LAST(&stack);
        unsigned count = stack.count;
        for (unsigned i = 0; i < x->count && is_pending(x); i++)
            if (is_pending(x->args[i]))
                VEC_PUSH(root->pool->arena, &stack, x->args[i]);
        if (stack.count == count && is_pending(VEC_POP(&stack)))
            find_looseness(x);
    }
    return view_of(root, view);
}

Term term_plain(Term x)
{
    return x->flags & TERM_MARKED ? analyzed(x, PLAIN) : x;
}

Term term_loose_bits(Term x)
{
    return analyzed(x, AS_BITS);
}

Term term_loose_number(Term x)
{
    return analyzed(x, AS_FLOAT);
}
