// Tries all inputs of a condition. A counter runs through the bits that the condition reads.
#include "mir/meaning/proof/proof.h"

#include "mir/support/tasks.h"

#include <limits.h>
#include <math.h>

enum { BATCHES_PER_TASK = 1 << 12 };

// The time of a simple operation on one sample, with vector instructions.
static const double seconds_per_cost = 0.1e-9;

typedef VEC(Assignment) Masks;

typedef struct {
    Batch batch;
    Tape tape;
} Worker;

typedef struct {
    Masks masks;
    uint64_t batch_count;
    uint64_t (*patterns)[BATCH_SIZE]; // for each input, its bits that change within a batch
    Worker *workers;                  // for each thread
    double deadline;
    Answer answer;
    uint64_t found;
} Search;

// False if it depends on more than one lane's inputs.
static bool find_masks(Term condition, Masks *masks)
{
    Arena *arena = condition->pool->arena;
    TermList order = terms_in_order(arena, &condition, 1);
    uint64_t *read = ARENA_ARRAY(arena, uint64_t, order.count);
    read[order.count - 1] = 1;
    for (unsigned i = order.count; i-- > 0;) {
        Term x = order.items[i];
        if (x->op == TERM_MEMORY || x->op == TERM_UNKNOWN || x->flags & TERM_CROSSES)
            return false;
        if (x->op == TERM_INPUT)
            VEC_PUSH(arena, masks, (Assignment){x, read[i]});
        for (unsigned k = 0; k < x->count; k++)
            if (x->args[k]->op == TERM_INPUT)
                read[x->args[k]->place] |= x->op == TERM_EXTRACT
                                               ? low_bits_mask(x->bits) << x->number
                                               : low_bits_mask(x->args[k]->bits);
    }
    return true;
}

static unsigned count_bits(Masks masks)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < masks.count; i++)
        bits += (unsigned)__builtin_popcountll(masks.items[i].value);
    return bits;
}

Extent extent_of(Term condition)
{
    Masks masks = {0};
    if (!find_masks(condition, &masks) || count_bits(masks) > 32)
        return (Extent){UINT_MAX, INFINITY};
    Batch batch = {condition->pool->arena};
    double cost = (double)tape_compile(&batch, &condition, 1).cost;
    return (Extent){count_bits(masks), ldexp(cost * seconds_per_cost, (int)count_bits(masks))};
}

// Moves the counter's lowest bits to those of the mask.
static uint64_t take_bits(uint64_t *counter, uint64_t mask)
{
    uint64_t value = 0;
    for (; mask; mask &= mask - 1, *counter >>= 1)
        value |= (0 - (*counter & 1)) & mask & (0 - mask);
    return value;
}

static bool run_batch(const Search *search, Worker *worker, uint64_t counter)
{
    for (unsigned i = 0; i < search->masks.count; i++) {
        uint64_t *restrict row = batch_row(&worker->batch, search->masks.items[i].input);
        const uint64_t *restrict pattern = search->patterns[i];
        uint64_t high = take_bits(&counter, search->masks.items[i].value);
        for (unsigned k = 0; k < BATCH_SIZE; k++)
            row[k] = pattern[k] | high;
    }
    tape_run(&worker->tape);
    uint64_t any = 0;
    for (unsigned k = 0; k < BATCH_SIZE; k++)
        any |= worker->tape.results[0][k];
    return any;
}

// The output is the counter for which the condition holds.
static void search_range(void *context, unsigned thread, size_t task, TaskOutput *output)
{
    const Search *search = context;
    Worker *worker = &search->workers[thread];
    uint64_t end = MIN((task + 1) * BATCHES_PER_TASK, search->batch_count);
    output->is_last = seconds_now() > search->deadline;
    for (uint64_t batch = task * BATCHES_PER_TASK; batch < end && !output->is_last; batch++) {
        if (!run_batch(search, worker, batch * BATCH_SIZE))
            continue;
        unsigned sample = 0;
        while (!worker->tape.results[0][sample])
            sample++;
        put_unsigned(&output->text, batch * BATCH_SIZE + sample);
        output->is_last = true;
    }
}

static void note_end(void *context, size_t task, TaskOutput *output)
{
    Search *search = context;
    (void)task;
    if (output->is_last)
        search->answer = text_to_unsigned(buffer_text(&output->text), &search->found)
                             ? (Answer){HOLDS}
                             : (Answer){NOT_KNOWN, "there was no time to try all inputs"};
}

Answer try_all_inputs(Term condition, unsigned threads, double deadline)
{
    Arena *arena = condition->pool->arena;
    Search search = {.deadline = deadline, .answer = {NEVER_HOLDS}};
    find_masks(condition, &search.masks);
    search.batch_count = divide_ceil(UINT64_C(1) << count_bits(search.masks), BATCH_SIZE);
    search.patterns = arena_alloc(arena, search.masks.count * sizeof *search.patterns);
    for (uint64_t k = 0; k < BATCH_SIZE; k++)
        for (uint64_t i = 0, counter = k; i < search.masks.count; i++)
            search.patterns[i][k] = take_bits(&counter, search.masks.items[i].value);
    size_t tasks = divide_ceil(search.batch_count, BATCHES_PER_TASK);
    threads = (unsigned)MIN(threads, tasks);
    search.workers = ARENA_ARRAY(arena, Worker, threads);
    for (Worker *worker = search.workers; worker < search.workers + threads; worker++) {
        worker->batch.arena = arena;
        worker->tape = tape_compile(&worker->batch, &condition, 1);
    }
    tasks_run(&(Tasks){tasks, threads, &search, search_range, note_end});
    for (unsigned i = 0; i < search.masks.count && search.answer.outcome == HOLDS; i++)
        VEC_PUSH(arena, &search.answer.inputs,
                 (Assignment){search.masks.items[i].input,
                              take_bits(&search.found, search.masks.items[i].value)});
    return search.answer;
}
