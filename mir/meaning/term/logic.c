// Bitwise operations, selects and lane masks.
#include "mir/meaning/term/term.h"

enum { MAX_VARIABLES = 6, MAX_GATES = 16, MAX_RUNS = 4 };

// The top of a condition, as a function of a few variables, with a truth table for each node.
typedef struct {
    Term nodes[MAX_GATES + MAX_VARIABLES + 3];
    bool is_gate[MAX_GATES + MAX_VARIABLES + 3];
    uint64_t tables[MAX_GATES + MAX_VARIABLES + 3];
    unsigned count;
} Circuit;

static unsigned find_node(const Circuit *c, Term node)
{
    unsigned i = 0;
    while (i < c->count && c->nodes[i] != node)
        i++;
    return i;
}

static void add_nodes(Circuit *c, const Term *nodes, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (find_node(c, nodes[i]) < c->count)
            continue;
        c->is_gate[c->count] = false;
        c->nodes[c->count++] = nodes[i];
    }
}

static uint64_t gate_table(const Circuit *c, TermOp op, const Term *args)
{
    uint64_t x = c->tables[find_node(c, args[0])];
    if (op == TERM_NOT)
        return ~x;
    uint64_t y = c->tables[find_node(c, args[1])];
    if (op == TERM_SELECT)
        return (x & y) | (~x & c->tables[find_node(c, args[2])]);
    return op == TERM_AND ? x & y : op == TERM_OR ? x | y : x ^ y;
}

// Opens the newest gate first, so that what two conditions share stays one variable.
static void trace_circuit(Circuit *c, const Term *args, unsigned count)
{
    static const uint64_t variables[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                         0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                         0xffff0000ffff0000, 0xffffffff00000000};
    unsigned gates[MAX_GATES];
    unsigned opened = 0;
    c->count = 0;
    add_nodes(c, args, count);
    while (opened < MAX_GATES) {
        unsigned best = c->count;
        for (unsigned i = 0; i < c->count; i++)
            if (!c->is_gate[i] && c->nodes[i]->op >= TERM_NOT && c->nodes[i]->op <= TERM_SELECT &&
                (best == c->count || c->nodes[i]->id > c->nodes[best]->id))
                best = i;
        unsigned old = c->count;
        if (best == old)
            break;
        add_nodes(c, c->nodes[best]->args, c->nodes[best]->count);
        if (c->count - opened - 1 > MAX_VARIABLES) {
            c->count = old;
            break;
        }
        c->is_gate[gates[opened++] = best] = true;
    }
    for (unsigned i = 0, next = 0; i < c->count; i++)
        c->tables[i] = c->is_gate[i] ? 0 : variables[next++];
    while (opened-- > 0)
        c->tables[gates[opened]] =
            gate_table(c, c->nodes[gates[opened]]->op, c->nodes[gates[opened]]->args);
}

// A gate may equal a constant, or something that it is made of.
static Term make_gate(TermOp op, const Term *args, unsigned count)
{
    Term last = args[count - 1];
    if (last->bits == 1 && last->op != TERM_LANES) {
        Circuit c;
        trace_circuit(&c, args, count);
        uint64_t table = gate_table(&c, op, args);
        if (table == 0 || table == UINT64_MAX)
            return term_like(last, table != 0);
        for (unsigned i = c.count; i-- > 0;)
            if (c.tables[i] == table || c.tables[i] == ~table)
                return c.tables[i] == table ? c.nodes[i] : term_not(c.nodes[i]);
    }
    return term_node(last->pool, op, last->bits, 0, args, count);
}

static bool is_factor(Term x, Term y, unsigned *budget)
{
    return x == y || (x->op == TERM_AND && *budget > 0 && --*budget > 0 &&
                      (is_factor(x->args[1], y, budget) || is_factor(x->args[0], y, budget)));
}

bool term_implies(Term x, Term y)
{
    unsigned budget = 64;
    if (term_is_ones(y) || term_is_zero(x) || is_factor(x, y, &budget))
        return true;
    if (x->op <= TERM_LANES || y->op <= TERM_LANES)
        return x->op <= TERM_LANES && y->op <= TERM_LANES && term_and(x, y) == x;
    Circuit c;
    trace_circuit(&c, TERMS(x, y));
    return (c.tables[0] & ~c.tables[1]) == 0;
}

Term term_overwrite(Term condition, Term x, Term old)
{
    if (old->op == TERM_SELECT && old->args[0] == condition)
        old = old->args[2];
    bool is_plain =
        condition->op <= TERM_LANES || x == old || (x->op == TERM_BALLOT && old->op == TERM_BALLOT);
    return is_plain ? term_select(condition, x, old)
                    : term_node(x->pool, TERM_SELECT, x->bits, 0, TERMS(condition, x, old));
}

// Splits wide selects into words, as they are slow to evaluate and hide their pieces.
static Term by_words(Term x, unsigned depth)
{
    return x->op == TERM_SELECT && x->bits > 64 && depth > 0
               ? term_select(x->args[0], x->args[1], by_words(x->args[2], depth - 1))
               : x;
}

Term term_assuming(Term x, Term condition)
{
    for (unsigned depth = 0; x->op == TERM_SELECT && depth < 16; depth++) {
        if (term_implies(condition, x->args[0]))
            x = x->args[1];
        else if (term_implies(condition, term_not(x->args[0])))
            x = x->args[2];
        else
            break;
    }
    return by_words(x, 64);
}

Term term_not(Term x)
{
    if (x->op == TERM_NOT)
        return x->args[0];
    if (x->op == TERM_REPEAT || x->op == TERM_BALLOT)
        return term_rebuild(x, (Term[]){term_not(x->args[0])});
    if (x->op != TERM_CONCAT)
        return term_node(x->pool, TERM_NOT, x->bits, 0, &x, 1);
    Term *pieces = ARENA_ARRAY(x->pool->arena, Term, x->count);
    for (unsigned i = 0; i < x->count; i++)
        pieces[i] = term_not(x->args[i]);
    return term_concat(pieces, x->count);
}

// Where the run of equal bits ends, in a constant that has few of them.
static unsigned run_end(Term x, unsigned low)
{
    if (!term_is_constant(x) || x->bits > 64)
        return term_piece_end(x, low);
    uint64_t changes = (x->words[0] ^ x->words[0] >> 1) & low_bits_mask(x->bits - 1);
    return changes >> low == 0 || __builtin_popcountll(changes) >= MAX_RUNS
               ? x->bits
               : low + 1 + (unsigned)__builtin_ctzll(changes >> low);
}

static bool has_flat_piece(Term x)
{
    for (unsigned i = 0; x->op == TERM_CONCAT && i < x->count; i++)
        if (term_is_constant(x->args[i]) || x->args[i]->op == TERM_REPEAT)
            return true;
    return false;
}

// Where the first piece of an operation on the two ends, if it is worth doing piece by piece.
static unsigned joint_end(Term x, Term y, unsigned low)
{
    unsigned end = MIN(run_end(x, low), run_end(y, low));
    return x->bits > 64 ? MIN(end, (low / 64 + 1) * 64) : end;
}

static Term bitwise(TermOp op, Term x, Term y);

static Term piecewise(TermOp op, Term condition, Term x, Term y)
{
    TermList pieces = {0};
    for (unsigned low = 0, end = 0; low < x->bits; low = end) {
        end = joint_end(x, y, low);
        Term a = term_extract(x, low, end - low);
        Term b = term_extract(y, low, end - low);
        Term piece = condition ? term_select(condition, a, b) : bitwise(op, a, b);
        VEC_PUSH(x->pool->arena, &pieces, piece);
    }
    return term_concat(pieces.items, pieces.count);
}

static bool is_any_lane(Term x, Term of)
{
    return x->op == TERM_NOT && x->args[0]->op == TERM_EQUAL && term_is_zero(x->args[0]->args[1]) &&
           x->args[0]->args[0]->op == TERM_BALLOT && term_implies(of, x->args[0]->args[0]->args[0]);
}

static Term bitwise(TermOp op, Term x, Term y)
{
    if (term_is_constant(x) || (!term_is_constant(y) && x->id > y->id)) {
        Term first = y;
        y = x;
        x = first;
    }
    if (term_is_zero(y))
        return op == TERM_AND ? y : x;
    if (term_is_ones(y))
        return op == TERM_AND ? x : op == TERM_OR ? y : term_not(x);
    if (x->op <= TERM_LANES && y->op <= TERM_LANES)
        return term_node(x->pool, op, x->bits, 0, TERMS(x, y));
    if (x == y)
        return op == TERM_XOR ? term_like(x, 0) : x;
    if (y->op == TERM_NOT && y->args[0] == x)
        return term_like(x, op == TERM_AND ? 0 : -1);
    if (x->op == y->op && (x->op == TERM_REPEAT || x->op == TERM_BALLOT))
        return term_rebuild(x, (Term[]){bitwise(op, x->args[0], y->args[0])});
    if (op == TERM_AND && x->bits == 1 && is_any_lane(y, x))
        return x;
    if ((x->bits > 64 || term_is_constant(y) || has_flat_piece(x) || has_flat_piece(y)) &&
        joint_end(x, y, 0) < x->bits)
        return piecewise(op, NULL, x, y);
    return make_gate(op, TERMS(x, y));
}

Term term_and(Term x, Term y)
{
    return bitwise(TERM_AND, x, y);
}

Term term_or(Term x, Term y)
{
    return bitwise(TERM_OR, x, y);
}

Term term_xor(Term x, Term y)
{
    return bitwise(TERM_XOR, x, y);
}

static bool is_flat(Term x)
{
    return x->op == TERM_REPEAT || term_is_zero(x) || term_is_ones(x);
}

Term term_select(Term condition, Term x, Term y)
{
    if (term_is_constant(condition) || x == y)
        return term_is_zero(condition) ? y : x;
    if (condition->op == TERM_NOT)
        return term_select(condition->args[0], y, x);
    if (x->op == TERM_SELECT && x->args[0] == condition)
        return term_select(condition, x->args[1], y);
    if (y->op == TERM_SELECT && y->args[0] == condition)
        return term_select(condition, x, y->args[2]);
    if (x->bits == 1 && (term_is_constant(x) || term_is_constant(y)))
        return term_or(term_and(condition, x), term_and(term_not(condition), y));
    if (x->bits > 1 && is_flat(x) && is_flat(y))
        return term_repeat(term_select(condition, term_bit(x, 0), term_bit(y, 0)), x->bits);
    if (term_is_constant(x) && term_is_constant(y) && x->bits > 1 &&
        term_is_zero(term_extract(term_or(x, y), 1, x->bits - 1)))
        return term_zext(term_select(condition, term_bit(x, 0), term_bit(y, 0)), x->bits);
    if (x->op == TERM_BALLOT && y->op == TERM_BALLOT && !(condition->flags & TERM_VARIES))
        return term_ballot(term_select(condition, x->args[0], y->args[0]));
    if (x->bits > 64 && (x->op > TERM_LANES || y->op > TERM_LANES))
        return piecewise(TERM_SELECT, condition, x, y);
    return make_gate(TERM_SELECT, TERMS(condition, x, y));
}

Term term_equal(Term x, Term y)
{
    if (x == y)
        return term_constant(x->pool, 1, 1);
    if (term_is_constant(x) != term_is_constant(y) ? term_is_constant(x) : x->id > y->id)
        return term_equal(y, x);
    if (x->bits == 1)
        return term_not(term_xor(x, y));
    if (x->op == TERM_BALLOT && x->args[0] == x->pool->some_lane && term_is_zero(y))
        return term_constant(x->pool, 1, 0);
    if (x->op == TERM_XOR && term_is_zero(y))
        return term_equal(x->args[0], x->args[1]);
    if (x->op == TERM_REPEAT && term_is_constant(y))
        return is_flat(y) ? term_equal(x->args[0], term_bit(y, 0)) : term_constant(x->pool, 1, 0);
    if (x->op == TERM_ADD && term_is_constant(x->args[1]) && term_is_constant(y))
        return term_equal(x->args[0], term_sub(y, x->args[1]));
    if (x->op != TERM_CONCAT || (x->bits <= 64 && !has_flat_piece(x)))
        return term_node(x->pool, TERM_EQUAL, 1, 0, TERMS(x, y));
    Term all = term_constant(x->pool, 1, 1);
    for (unsigned i = 0, low = 0; i < x->count; low += x->args[i++]->bits)
        all = term_and(all, term_equal(x->args[i], term_extract(y, low, x->args[i]->bits)));
    return all;
}

Term term_any(Term x)
{
    return term_not(term_is(x, 0));
}

Term term_all(Term x)
{
    return term_is(x, -1);
}

Term term_ballot(Term condition)
{
    unsigned lanes = condition->pool->wave_size;
    return condition->flags & TERM_VARIES
               ? term_node(condition->pool, TERM_BALLOT, lanes, 0, &condition, 1)
               : term_repeat(condition, lanes);
}

static Term own_bit(Term mask, unsigned depth)
{
    if (mask->op == TERM_BALLOT || is_flat(mask))
        return mask->op == TERM_BALLOT ? mask->args[0] : term_bit(mask, 0);
    if (depth == 0 || mask->op < TERM_NOT || mask->op > TERM_SELECT)
        return term_bit(term_shift(TERM_LSHR, mask, term_lane_id(mask->pool)), 0);
    if (mask->op == TERM_NOT)
        return term_not(own_bit(mask->args[0], depth - 1));
    Term x = own_bit(mask->args[mask->count - 2], depth - 1);
    Term y = own_bit(mask->args[mask->count - 1], depth - 1);
    return mask->op == TERM_SELECT ? term_select(mask->args[0], x, y) : bitwise(mask->op, x, y);
}

Term term_own_bit(Term mask)
{
    return own_bit(term_zext(mask, mask->pool->wave_size), 5);
}

Term term_read_lane(Term x, Term lane)
{
    lane = term_zext(lane, log2_floor(x->pool->wave_size));
    if (!(x->flags & TERM_VARIES) || lane->op == TERM_LANE_ID)
        return x;
    if (x->bits <= 32 && !has_flat_piece(x))
        return term_node(x->pool, TERM_READ_LANE, x->bits, 0, TERMS(x, lane));
    TermList pieces = {0};
    for (unsigned low = 0, end = 0; low < x->bits; low = end) {
        end = MIN(has_flat_piece(x) ? term_piece_end(x, low) : x->bits, (low / 32 + 1) * 32);
        Term piece = term_read_lane(term_extract(x, low, end - low), lane);
        VEC_PUSH(x->pool->arena, &pieces, piece);
    }
    return term_concat(pieces.items, pieces.count);
}
