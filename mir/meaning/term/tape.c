// Each term gets a place for its values, which a later term takes over after its last use. That
// keeps a run within the cache.
#include "mir/meaning/term/tape.h"

#include "mir/meaning/term/loose.h"

struct TapeStep {
    Term term;
    const uint64_t **args;
    uint64_t *out;
};

static uint64_t cost_of(Term term)
{
    if (term->op == TERM_EXTRACT || term->op == TERM_CONCAT)
        return term->count;
    if (term->bits > 64 || (term->count > 0 && term->args[0]->bits > 64))
        return (term->op == TERM_UDIV || term->op == TERM_UREM ? 2000 : 100) * words_of(term->bits);
    if (term->op == TERM_MEMORY || term->op == TERM_REAL)
        return 60;
    return term->op >= TERM_FLESS || term->op == TERM_UDIV || term->op == TERM_UREM ? 6 : 1;
}

static uint64_t *new_place(Arena *arena, Term term)
{
    size_t size = (size_t)words_of(term->bits) * BATCH_SIZE;
    uint64_t *place = arena_take(arena, (size + 7) * sizeof(uint64_t));
    place += (0 - (uintptr_t)place) / sizeof(uint64_t) % 8;
    for (size_t i = 0; term->words && i < size; i++)
        place[i] = term->words[i / BATCH_SIZE];
    return place;
}

uint64_t *batch_row(Batch *batch, Term source)
{
    uint64_t *row = map_get_number(&batch->rows, source->id);
    if (!row) {
        row = memset(new_place(batch->arena, source), 0, BATCH_SIZE * sizeof *row);
        map_put_number(batch->arena, &batch->rows, source->id, row);
    }
    return row;
}

Tape tape_compile(Batch *batch, const Term *marked, unsigned count)
{
    Arena *arena = batch->arena;
    Tape tape = {.results = ARENA_ARRAY(arena, const uint64_t *, count), .batch = batch};
    Term *roots = ARENA_ARRAY(arena, Term, count);
    for (unsigned i = 0; i < count; i++)
        roots[i] = term_plain(marked[i]);
    TermList order = tape.terms = terms_in_order(arena, roots, count);
    uint32_t *uses = ARENA_ARRAY(arena, uint32_t, order.count);
    uint64_t **places = ARENA_ARRAY(arena, uint64_t *, order.count);
    VEC(uint64_t *) spare = {0};
    for (unsigned i = 0; i < count; i++)
        uses[roots[i]->place]++;
    for (unsigned i = 0; i < order.count; i++)
        for (unsigned k = 0; k < order.items[i]->count; k++)
            uses[order.items[i]->args[k]->place]++;

    for (unsigned i = 0; i < order.count; i++) {
        Term term = order.items[i];
        if (term->op <= TERM_INPUT) {
            places[i] = term->op == TERM_INPUT ? batch_row(batch, term) : new_place(arena, term);
            continue;
        }
        places[i] = spare.count && term->bits <= 64 ? VEC_POP(&spare) : new_place(arena, term);
        TapeStep step = {term, ARENA_ARRAY(arena, const uint64_t *, term->count + 1), places[i]};
        if (term->op == TERM_MEMORY)
            step.args[1] = batch_row(batch, term);
        for (unsigned k = 0; k < term->count; k++) {
            uint32_t place = term->args[k]->place;
            step.args[k] = places[place];
            if (--uses[place] == 0 && term->args[k]->op > TERM_INPUT)
                VEC_PUSH(arena, &spare, places[place]);
        }
        VEC_PUSH(arena, &tape.steps, step);
        tape.cost += cost_of(term);
    }
    for (unsigned i = 0; i < count; i++)
        tape.results[i] = places[roots[i]->place];
    return tape;
}

void tape_run(const Tape *tape)
{
    Arena scratch = {0};
    for (unsigned i = 0; i < tape->steps.count; i++) {
        const TapeStep *step = &tape->steps.items[i];
        if (step->term->op == TERM_MEMORY)
            tape->batch->read_memory(tape->batch, (unsigned)step->term->number, step->args[0],
                                     step->args[1], step->out);
        else
            term_compute(&scratch, step->term, step->args, step->out, BATCH_SIZE);
        if (scratch.chunks)
            arena_reset(&scratch);
    }
    arena_release(&scratch);
}
