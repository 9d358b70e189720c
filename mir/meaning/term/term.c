// The pool of terms.
#include "mir/meaning/term/compute.h"
#include "mir/meaning/term/floats.h"
#include "mir/support/map.h"

static unsigned word_count(const struct TermNode *node)
{
    return !node->words
               ? 0
               : words_of(node->bits) * (node->op == TERM_LANES ? node->pool->wave_size : 1);
}

static bool is_same(const struct TermNode *a, const struct TermNode *b)
{
    return a->hash == b->hash && a->op == b->op && a->bits == b->bits && a->number == b->number &&
           a->count == b->count &&
           (!a->count || memcmp(a->args, b->args, a->count * sizeof(Term)) == 0) &&
           (!a->words || memcmp(a->words, b->words, word_count(a) * sizeof(uint64_t)) == 0);
}

static Term *slot_for(Terms *pool, const struct TermNode *node)
{
    size_t i = node->hash & (pool->capacity - 1);
    while (pool->table[i] && !is_same(pool->table[i], node))
        i = (i + 1) & (pool->capacity - 1);
    return &pool->table[i];
}

static void grow(Terms *pool)
{
    Terms old = *pool;
    pool->capacity = MAX(4 * old.capacity, 1024);
    pool->table = ARENA_ARRAY(pool->arena, Term, pool->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
        if (old.table[i])
            *slot_for(pool, old.table[i]) = old.table[i];
}

static unsigned flags_of(const struct TermNode *node)
{
    static const uint16_t own[TERM_FROZEN + 1] = {
        [TERM_LANES] = TERM_VARIES,   [TERM_LANE_ID] = TERM_VARIES | TERM_CROSSES,
        [TERM_BALLOT] = TERM_CROSSES, [TERM_READ_LANE] = TERM_CROSSES,
        [TERM_NEAR] = TERM_HAS_NEAR,  [TERM_FROZEN] = TERM_HAS_FROZEN};
    unsigned flags = node->flags | own[node->op];
    for (unsigned i = 0; i < node->count; i++)
        flags |= node->args[i]->flags;
    if (node->op == TERM_BALLOT ||
        (node->op == TERM_READ_LANE && !(node->args[1]->flags & TERM_VARIES)))
        flags &= ~(unsigned)TERM_VARIES;
    if (node->op == TERM_MEMORY || node->op == TERM_UNKNOWN || node->op == TERM_EQUAL ||
        node->op == TERM_BELOW)
        flags &= ~(unsigned)TERM_IN_FRAME;
    if (node->op >= TERM_FADD)
        flags |= node->op >= TERM_UNDEFINED ? TERM_MARKED : TERM_HAS_FLOAT;
    return flags;
}

static Term intern(struct TermNode *node)
{
    Terms *pool = node->pool;
    unsigned words = word_count(node);
    node->hash = hash_mix((uint64_t)node->bits << 8 | node->op, node->number);
    for (unsigned i = 0; i < node->count; i++)
        node->hash = hash_mix(node->hash, node->args[i]->id);
    for (unsigned i = 0; i < words; i++)
        node->hash = hash_mix(node->hash, node->words[i]);
    if (2 * pool->count >= pool->capacity)
        grow(pool);
    Term *slot = slot_for(pool, node);
    if (*slot)
        return *slot;
    node->id = pool->count++;
    node->flags = (uint16_t)flags_of(node);
    if (node->count)
        node->args = arena_copy(pool->arena, node->args, node->count * sizeof(Term));
    if (words)
        node->words = arena_copy(pool->arena, node->words, words * sizeof(uint64_t));
    return *slot = arena_copy(pool->arena, node, sizeof *node);
}

// `lanes` is 1 or the size of the wave. This may reorder the words.
static Term constant_of(Terms *pool, unsigned bits, uint64_t *words, unsigned lanes)
{
    bool varies = false;
    for (unsigned i = 0; lanes > 1 && i < words_of(bits) * lanes; i++)
        varies |= words[i] != words[i - i % lanes];
    for (unsigned i = 0; !varies && i < words_of(bits); i++)
        words[i] = words[(size_t)i * lanes];
    return intern(&(struct TermNode){pool, varies ? TERM_LANES : TERM_CONSTANT, .bits = bits,
                                     .words = words});
}

static const uint64_t *spread(Term x, unsigned lanes)
{
    if (lanes == 1 || x->op == TERM_LANES)
        return x->words;
    uint64_t *words = ARENA_ARRAY(x->pool->arena, uint64_t, words_of(x->bits) * lanes);
    for (unsigned i = 0; i < words_of(x->bits) * lanes; i++)
        words[i] = x->words[i / lanes];
    return words;
}

static Term fold(Term node, unsigned lanes)
{
    Arena *arena = node->pool->arena;
    const uint64_t *few[4];
    uint64_t one = 0;
    const uint64_t **args =
        node->count <= COUNT_OF(few) ? few : ARENA_ARRAY(arena, const uint64_t *, node->count);
    unsigned size = words_of(node->bits) * lanes;
    uint64_t *words = size == 1 ? &one : ARENA_ARRAY(arena, uint64_t, size);
    for (unsigned i = 0; i < node->count; i++)
        args[i] = spread(node->args[i], lanes);
    term_compute(arena, node, args, words, lanes);
    return constant_of(node->pool, node->bits, words, lanes);
}

Term term_node(Terms *pool, TermOp op, unsigned bits, uint64_t number, const Term *args,
               unsigned count)
{
    struct TermNode node = {pool, op, 0, bits, 0, count, (Term *)args, {number}};
    bool folds = op >= TERM_EXTRACT && op < TERM_UNDEFINED;
    bool varies = false;
    for (unsigned i = 0; folds && i < count; i++) {
        folds = args[i]->op <= TERM_LANES;
        varies |= args[i]->op == TERM_LANES;
    }
    if (!folds)
        return intern(&node);
    Term value = fold(&node, varies ? pool->wave_size : 1);
    // A computed NaN must stay known as one, since any other would do.
    bool is_nan = op >= TERM_FADD && !pool->is_concrete && term_is_ones(term_is_nan(value));
    return is_nan ? term_node(pool, TERM_NEAR, bits, 0, TERMS(value, term_constant(pool, 64, 0)))
                  : value;
}

Term term_wide(Terms *pool, WideInt value)
{
    return intern(&(struct TermNode){pool, TERM_CONSTANT, .bits = value.bits,
                                     .words = value.bits <= 64 ? &value.word : value.words});
}

Term term_constant(Terms *pool, unsigned bits, int64_t value)
{
    return term_wide(pool, wide_signed(pool->arena, bits, value));
}

Term term_lanes(Terms *pool, const WideInt *values)
{
    unsigned lanes = pool->wave_size;
    unsigned size = words_of(values->bits) * lanes;
    uint64_t *words = ARENA_ARRAY(pool->arena, uint64_t, size);
    for (unsigned i = 0; i < size; i++)
        words[i] = wide_word(values[i % lanes], i / lanes);
    return constant_of(pool, values->bits, words, lanes);
}

Term term_input(Terms *pool, unsigned bits, unsigned flags)
{
    return intern(
        &(struct TermNode){pool, TERM_INPUT, (uint16_t)flags, bits, .number = pool->input_count++});
}

Term term_lane_id(Terms *pool)
{
    if (!pool->is_concrete)
        return term_zext(term_node(pool, TERM_LANE_ID, log2_floor(pool->wave_size), 0, NULL, 0),
                         32);
    uint64_t ids[MAX_WAVE_SIZE];
    for (unsigned i = 0; i < MAX_WAVE_SIZE; i++)
        ids[i] = i;
    return constant_of(pool, 32, ids, pool->wave_size);
}

WideInt term_value(Term x, unsigned lane)
{
    return x->op == TERM_LANES
               ? load_sample(x->pool->arena, x->words, x->bits, lane, x->pool->wave_size)
           : x->bits <= 64 ? (WideInt){.bits = x->bits, .word = x->words[0]}
                           : (WideInt){.bits = x->bits, .words = x->words};
}

bool term_is_zero(Term x)
{
    return term_is_constant(x) && wide_is_zero(term_value(x, 0));
}

bool term_is_ones(Term x)
{
    return term_is_constant(x) && wide_is_all_ones(term_value(x, 0));
}

Term term_rebuild(Term model, const Term *args)
{
    static Term (*const binary[TERM_FROZEN + 1])(Term, Term) = {
        [TERM_AND] = term_and, [TERM_OR] = term_or,
        [TERM_XOR] = term_xor, [TERM_ADD] = term_add,
        [TERM_SUB] = term_sub, [TERM_EQUAL] = term_equal,
        [TERM_MUL] = term_mul, [TERM_READ_LANE] = term_read_lane};
    if (model->count == 0 || memcmp(args, model->args, model->count * sizeof(Term)) == 0)
        return model;
    if (binary[model->op])
        return binary[model->op](args[0], args[1]);
    switch (model->op) {
    case TERM_EXTRACT:
        return term_extract(args[0], (unsigned)model->number, model->bits);
    case TERM_CONCAT:
        return term_concat(args, model->count);
    case TERM_REPEAT:
        return term_repeat(args[0], model->bits);
    case TERM_NOT:
        return term_not(args[0]);
    case TERM_SELECT:
        return term_select(args[0], args[1], args[2]);
    case TERM_BELOW:
        return term_less(args[0], args[1], false);
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR:
        return term_shift(model->op, args[0], args[1]);
    case TERM_BALLOT:
        return term_ballot(args[0]);
    case TERM_FADD:
    case TERM_FMUL:
    case TERM_FMA:
        return term_arithmetic(model->op, args, model->count);
    default:
        return term_node(model->pool, model->op, model->bits, model->number, args, model->count);
    }
}

// Terms can be far too deep for recursion. On the stack, `place` counts the arguments seen.
TermList terms_in_order(Arena *arena, const Term *roots, unsigned count)
{
    TermList order = {0};
    TermList stack = {0};
    uint32_t visit = count ? ++roots[0]->pool->visit : 0;
    for (unsigned i = 0; i < count || stack.count > 0;) {
        Term top = stack.count ? VEC_LAST(&stack) : NULL;
        if (top && top->place == top->count) {
            top->place = order.count;
            VEC_PUSH(arena, &order, VEC_POP(&stack));
            continue;
        }
        Term next = top ? top->args[top->place++] : roots[i++];
        if (next->visit == visit)
            continue;
        next->visit = visit;
        next->place = 0;
        VEC_PUSH(arena, &stack, next);
    }
    return order;
}

static Term rewrite_all(Term root, Term (*rewrite)(Term, const Term *), Term from, Term to)
{
    Arena arena = {0};
    TermList order = terms_in_order(&arena, &root, 1);
    TermList args = {0};
    for (unsigned i = 0; i < order.count; i++) {
        Term old = order.items[i];
        args.count = 0;
        for (unsigned k = 0; k < old->count; k++)
            VEC_PUSH(&arena, &args, order.items[old->args[k]->place]);
        root = order.items[i] = old == from ? to : rewrite(old, args.items);
        // A NaN that was folded on the way gets no mark.
        if (root->op == TERM_NEAR && old->op != TERM_NEAR)
            root = order.items[i] = root->args[0];
    }
    arena_release(&arena);
    return root;
}

Term term_substitute(Term root, Term from, Term to)
{
    return rewrite_all(root, term_rebuild, from, to);
}

Term term_rewrite(Term root, Term (*rewrite)(Term old, const Term *args))
{
    return rewrite_all(root, rewrite, NULL, NULL);
}
