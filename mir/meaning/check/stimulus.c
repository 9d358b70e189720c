// Inputs are words and bytes, but a function works on fields: the pieces of them that an operation
// takes as one operand. Values are drawn for the fields, and the rest is noise.
#include "mir/meaning/check/stimulus.h"

#include "mir/meaning/term/floats.h"

#include <stdlib.h>

enum { MAX_CONSTANTS = 128, PAGE_SIZE = 4096, MIN_ADDRESS_BITS = 24 };
enum { AS_INTEGER = 1 << 0, AS_FLOAT = 1 << 1, AS_ADDRESS = 1 << 2 };

typedef struct {
    Term source;
    uint64_t *row;
    unsigned low; // in the source
    unsigned at;  // in the field
    unsigned bits;
} Piece;

struct InputField {
    VEC(Piece) pieces;
    unsigned bits;
    unsigned uses;
    uint32_t order;
    bool is_minor; // it overlaps a field that by_weight puts first
};

static bool is_source(Term x)
{
    return x->op == TERM_INPUT || x->op == TERM_MEMORY;
}

static bool only_moves(Term x)
{
    return x->op == TERM_EXTRACT || x->op == TERM_CONCAT || x->op == TERM_NOT;
}

static void add_pieces(Stimulus *s, InputField *field, Term x, unsigned at)
{
    x = x->op == TERM_NOT ? x->args[0] : x;
    for (unsigned i = 0; x->op == TERM_CONCAT && i < x->count; at += x->args[i++]->bits)
        add_pieces(s, field, x->args[i], at);
    Term source = x->op == TERM_EXTRACT ? x->args[0] : x;
    if (!is_source(source) || source == s->bench->refinement->world->exec ||
        !map_get_number(&s->bench->batch.rows, source->id))
        return;
    VEC_PUSH(s->bench->batch.arena, &field->pieces,
             (Piece){source, batch_row(&s->bench->batch, source),
                     source == x ? 0 : (unsigned)x->number, at, x->bits});
    field->bits = at + x->bits;
}

// An operand that was shifted up is an index, not an address.
static void add_field(Stimulus *s, Term x, unsigned uses)
{
    InputField field = {.uses = uses};
    add_pieces(s, &field, x, 0);
    if (field.pieces.count == 0)
        return;
    unsigned shift = field.pieces.items[0].at;
    for (unsigned i = 0; i < field.pieces.count; i++)
        field.pieces.items[i].at -= shift;
    field.bits = uses & AS_FLOAT && !shift && is_float_size(x->bits) ? x->bits : field.bits - shift;
    field.uses = shift                           ? AS_INTEGER
                 : field.bits < MIN_ADDRESS_BITS ? uses & ~(unsigned)AS_ADDRESS
                                                 : uses;
    field.order = field.pieces.items[0].source->id * 64 + field.pieces.items[0].low;
    VEC_PUSH(s->bench->batch.arena, &s->fields, field);
}

// How the operation uses an argument, as AS_ flags. Sums and selects pass on `own`, which is how
// their result is used.
static unsigned use_of(Term x, unsigned index, unsigned own)
{
    if (x->op == TERM_MEMORY)
        return AS_ADDRESS;
    if (x->op >= TERM_FLESS && x->op != TERM_FROM_INT)
        return AS_FLOAT;
    if (x->op == TERM_SELECT)
        return index ? own : AS_INTEGER;
    if (x->op == TERM_CONCAT)
        return index ? own & AS_FLOAT : own;
    if (x->op == TERM_EXTRACT && x->bits < MIN_ADDRESS_BITS)
        return own & ~(unsigned)AS_ADDRESS;
    if (only_moves(x) || (x->op == TERM_READ_LANE && index == 0))
        return own;
    return AS_INTEGER |
           (x->op == TERM_ADD || x->op == TERM_SUB || x->op == TERM_OR ? own & AS_ADDRESS : 0);
}

static void note_constant(Stimulus *s, Term user, Term x)
{
    if (term_is_constant(x) && x->bits > 4 && x->bits <= 64 && !only_moves(user) &&
        x->words[0] > 1 && s->values.constants.count < MAX_CONSTANTS)
        VEC_PUSH(s->bench->batch.arena, &s->values.constants, term_value(x, 0));
}

static void find_fields(Stimulus *s)
{
    const Refinement *r = s->bench->refinement;
    Arena *arena = s->bench->batch.arena;
    TermList roots = {r->world->addresses.items, r->world->addresses.count};
    VEC_PUSH(arena, &roots, r->excluded);
    VEC_PUSH(arena, &roots, r->judged);
    VEC_PUSH(arena, &roots, r->fails);
    TermList order = terms_in_order(arena, roots.items, roots.count);
    uint8_t *uses = ARENA_ARRAY(arena, uint8_t, order.count);
    bool *is_operand = ARENA_ARRAY(arena, bool, order.count);
    for (unsigned i = 0; i < r->world->addresses.count; i++) {
        uses[roots.items[i]->place] = AS_ADDRESS;
        is_operand[roots.items[i]->place] = true;
    }
    for (unsigned i = order.count; i-- > 0;) {
        Term x = order.items[i];
        if (is_operand[i] && (is_source(x) || only_moves(x)))
            add_field(s, x, uses[i]);
        for (unsigned k = 0; k < x->count; k++) {
            uint32_t place = x->args[k]->place;
            if (!uses[place])
                note_constant(s, x, x->args[k]);
            uses[place] |= (uint8_t)use_of(x, k, uses[i]);
            is_operand[place] |= !only_moves(x);
        }
    }
}

// Addresses first, then floats, then the widest.
static int by_weight(const void *x, const void *y)
{
    const InputField *a = x;
    const InputField *b = y;
    if (a->uses / AS_FLOAT != b->uses / AS_FLOAT)
        return a->uses > b->uses ? -1 : 1;
    return a->bits != b->bits ? (a->bits > b->bits ? -1 : 1)
                              : (a->order > b->order) - (a->order < b->order);
}

static void find_minor_fields(Stimulus *s)
{
    Batch taken = {s->bench->batch.arena};
    if (s->fields.count > 0)
        qsort(s->fields.items, s->fields.count, sizeof(InputField), by_weight);
    for (unsigned i = 0; i < s->fields.count; i++) {
        InputField *field = &s->fields.items[i];
        for (unsigned k = 0; k < field->pieces.count; k++) {
            const Piece *piece = &field->pieces.items[k];
            field->is_minor |=
                (*batch_row(&taken, piece->source) >> piece->low & low_bits_mask(piece->bits)) != 0;
        }
        for (unsigned k = 0; k < field->pieces.count && !field->is_minor; k++) {
            const Piece *piece = &field->pieces.items[k];
            *batch_row(&taken, piece->source) |= low_bits_mask(piece->bits) << piece->low;
        }
    }
}

// The IR may promise that two pointers differ, though no memory operand shows it.
static bool promises_no_aliasing(const Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            for (unsigned i = 0; i < instr->memory_count; i++)
                if (instr->memory[i]->base.kind == BASE_IR_VALUE || instr->memory[i]->alias.tbaa ||
                    instr->memory[i]->alias.noalias)
                    return true;
        }
    }
    return false;
}

Stimulus stimulus_for(Bench *bench, uint64_t seed)
{
    Stimulus s = {bench, {.random = {hash_mix(1, seed)}}};
    s.may_alias = !promises_no_aliasing(bench->refinement->reference.function);
    find_fields(&s);
    find_minor_fields(&s);
    return s;
}

static void place_value(Stimulus *s, const InputField *field, WideInt value, unsigned sample)
{
    for (unsigned i = 0; i < field->pieces.count; i++) {
        const Piece *piece = &field->pieces.items[i];
        uint64_t mask = low_bits_mask(piece->bits) << piece->low;
        uint64_t bits = value.bits <= 64
                            ? value.word >> piece->at
                            : wide_extract(s->values.arena, value, piece->at, piece->bits).word;
        piece->row[sample] = (piece->row[sample] & ~mask) | (bits << piece->low & mask);
    }
}

// Some have bit 31 set, which tells the extensions of a 32-bit address apart, and some lie just
// below a carry into the high word. `style` is the same for a whole trial.
static WideInt draw_address(Stimulus *s, unsigned bits, uint64_t style)
{
    Random *random = &s->values.random;
    uint64_t address =
        (uint64_t)PAGE_SIZE * (1 + random_below(random, (UINT32_C(3) << 30) / PAGE_SIZE));
    if (style % 8 == 1 && s->may_alias)
        address = PAGE_SIZE + (random_below(random, 4) << style / 8 % 5);
    else if (style % 8 == 2)
        address += random_below(random, 64) << style / 8 % 5;
    else if (style % 8 == 3 && bits > 32)
        address = (uint64_t)random_below(random, 1 << 14) << 32 | (UINT32_MAX - 15);
    else if (style % 8 == 4)
        address |= (uint64_t)random_below(random, 1 << 14) << 32;
    return wide_unsigned(s->values.arena, bits, address);
}

static void draw_sample(Stimulus *s, unsigned sample, uint64_t style)
{
    Random *random = &s->values.random;
    Flavour common = style >> 8 & 3 ? FLAVOUR_ANY : (Flavour)((style >> 10) % FLAVOUR_COUNT);
    for (unsigned i = 0; i < s->fields.count; i++) {
        const InputField *field = &s->fields.items[i];
        bool is_address = field->uses & AS_ADDRESS;
        if (field->is_minor && (is_address || style >> 24 & 1 || random_below(random, 4)))
            continue;
        // The elements of a vector often get one flavour, and the next vector another.
        Flavour flavour = common || style >> 25 & 1
                              ? common
                              : (Flavour)(hash_mix(style, field->order / 1024 * 64 + field->bits) %
                                          FLAVOUR_COUNT);
        bool is_float = field->uses & AS_FLOAT && random_below(random, 8);
        place_value(s, field,
                    is_address && (style >> 26 & 7 || !s->may_alias)
                        ? draw_address(s, field->bits, style)
                        : draw_value(&s->values, field->bits, is_float, flavour),
                    sample);
    }
}

static uint64_t draw_exec(Random *random, unsigned lanes)
{
    uint64_t exec = UINT64_C(1) << random_below(random, lanes);
    unsigned kind = random_below(random, 4);
    for (unsigned i = 0; kind == 0 && i < 2; i++)
        exec |= UINT64_C(1) << random_below(random, lanes);
    return exec | (kind == 0 ? 0 : kind == 1 ? random_word(random) : UINT64_MAX);
}

// Some waves have few different lanes, so that branches and loops are often taken by all or none.
static void form_waves(Stimulus *s)
{
    Bench *bench = s->bench;
    for (unsigned trial = 0; trial < BATCH_SIZE; trial += bench->width) {
        uint64_t exec = bench->width > 1 ? draw_exec(&s->values.random, bench->width) : 1;
        unsigned kinds = bench->width > 1 ? 1 + random_below(&s->values.random, 8) : 1;
        for (unsigned i = 0; i < bench->width; i++)
            bench->exec[trial + i] = exec >> i & 1;
        for (unsigned k = 0; k < bench->sources.count && bench->width > 1; k++) {
            uint64_t *row = batch_row(&bench->batch, bench->sources.items[k]) + trial;
            unsigned period = bench->sources.items[k]->flags & TERM_VARIES ? kinds : 1;
            for (unsigned i = period; i < bench->width && period <= 3; i++)
                row[i] = row[i - period];
        }
    }
}

void stimulate_edges(Stimulus *s)
{
    Arena scratch = {0};
    s->values.arena = &scratch;
    for (unsigned sample = 0; sample < BATCH_SIZE; sample++) {
        for (unsigned i = 0, digit = 0; i < s->fields.count; i++) {
            const InputField *field = &s->fields.items[i];
            if (field->is_minor)
                continue;
            place_value(
                s, field,
                field->uses & AS_ADDRESS
                    ? wide_unsigned(&scratch, field->bits, (uint64_t)PAGE_SIZE * 16 * (i + 1))
                    : edge_value(&scratch, field->bits, field->uses & AS_FLOAT,
                                 (digit++ % 2 ? sample / LEADING_EDGES : sample) % LEADING_EDGES),
                sample);
        }
    }
    form_waves(s);
    arena_release(&scratch);
}

void stimulate(Stimulus *s)
{
    Bench *bench = s->bench;
    Arena scratch = {0};
    s->values.arena = &scratch;
    for (unsigned i = 0; i < bench->sources.count; i++) {
        uint64_t *row = batch_row(&bench->batch, bench->sources.items[i]);
        for (unsigned k = 0; k < BATCH_SIZE; k++)
            row[k] = random_word(&s->values.random) & low_bits_mask(bench->sources.items[i]->bits);
    }
    uint64_t style = 0;
    for (unsigned sample = 0; sample < BATCH_SIZE; sample++) {
        style = sample % bench->width ? style : random_word(&s->values.random);
        draw_sample(s, sample, style);
    }
    form_waves(s);
    arena_release(&scratch);
}
