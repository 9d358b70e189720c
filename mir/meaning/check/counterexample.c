// Shrinks a trial that fails, and records it as a counterexample.
#include "mir/meaning/check/bench.h"

enum { SHRINKING_COST = 1 << 20, MAX_SHRINKING_RUNS = 400 };

typedef struct {
    Bench *bench;
    unsigned runs_left;
} Shrinker;

// Copies this trial over all others in the row.
static void spread_trial(Bench *bench, uint64_t *row, unsigned trial)
{
    for (unsigned i = 0; i < BATCH_SIZE; i++)
        row[i] = row[trial + i % bench->width];
}

// Keeps the new lanes of the first trial if it still fails with them.
static void try_lanes(Shrinker *s, uint64_t *row, const uint64_t *lanes)
{
    uint64_t old[MAX_WAVE_SIZE];
    size_t size = s->bench->width * sizeof *row;
    unsigned conclusive = 0;
    if (s->runs_left == 0 || memcmp(row, lanes, size) == 0)
        return;
    s->runs_left--;
    memcpy(old, row, size);
    memcpy(row, lanes, size);
    if (bench_run(s->bench, &conclusive) != 0)
        memcpy(row, old, size);
}

// Clears ever smaller groups of bits for as long as the trial still fails.
static void shrink_bits(Shrinker *s, uint64_t *row, unsigned bits, unsigned least)
{
    uint64_t lanes[MAX_WAVE_SIZE];
    for (unsigned size = (unsigned)pow2_ceil(bits); size >= least; size /= 2) {
        for (unsigned low = (bits - 1) / size * size; low < bits; low -= size) {
            for (unsigned i = 0; i < s->bench->width; i++)
                lanes[i] = row[i] & ~(low_bits_mask(size) << low);
            try_lanes(s, row, lanes);
        }
    }
}

static void shrink_wave(Shrinker *s)
{
    Bench *bench = s->bench;
    uint64_t lanes[MAX_WAVE_SIZE];
    for (unsigned size = bench->width / 2; size > 0; size /= 2) {
        for (unsigned low = bench->width; low > 0; low -= size) {
            for (unsigned i = 0; i < bench->width; i++)
                lanes[i] = bench->exec[i] && (i >= low || i < low - size);
            try_lanes(s, bench->exec, lanes);
        }
    }
    unsigned first = 0;
    while (!bench->exec[first])
        first++;
    for (unsigned k = 0; k < bench->sources.count; k++) {
        uint64_t *row = batch_row(&bench->batch, bench->sources.items[k]);
        for (unsigned i = 0; i < bench->width; i++)
            lanes[i] = row[bench->exec[i] ? i : first];
        try_lanes(s, row, lanes);
    }
}

static void shrink(Bench *bench)
{
    Shrinker s = {bench,
                  (unsigned)MIN(SHRINKING_COST / (bench->tape.cost + 1), MAX_SHRINKING_RUNS)};
    if (bench->width > 1)
        shrink_wave(&s);
    for (unsigned least = 32; least > 0; least /= 4)
        for (unsigned i = 0; i < bench->sources.count; i++) {
            Term source = bench->sources.items[i];
            shrink_bits(&s, batch_row(&bench->batch, source), source->bits, MAX(least / 2, 1));
        }
}

static const Claim *first_failure(Bench *bench, unsigned *lane)
{
    const Refinement *r = bench->refinement;
    Term *roots = ARENA_ARRAY(bench->batch.arena, Term, r->claims.count);
    for (unsigned i = 0; i < r->claims.count; i++)
        roots[i] = r->claims.items[i].fails;
    Tape tape = bench_evaluate(bench, roots, r->claims.count);
    for (unsigned i = 0; i < r->claims.count; i++)
        for (*lane = 0; *lane < bench->width; ++*lane)
            if (tape.results[i][*lane] & bench->exec[*lane])
                return &r->claims.items[i];
    *lane = 0;
    return r->claims.items;
}

// The bits to show as undefined. A float with a tolerance has none: its exact value is shown.
static Term undefined_bits(Term x)
{
    Term mask = term_like(x, 0);
    for (unsigned low = 0, end = 0; low < x->bits; low = end) {
        end = term_piece_end(x, low);
        Term piece = term_extract(x, low, end - low);
        if (!(piece->flags & TERM_HAS_NEAR))
            mask = term_insert(mask, term_loose_number(piece), low);
    }
    return mask;
}

static void describe_values(Bench *bench, Arena *arena, const Claim *claim, Difference *difference)
{
    Term bits = claim->expected.bits;
    Term undefined = undefined_bits(bits);
    Tape tape = bench_evaluate(bench, TERMS(term_plain(bits), undefined, claim->actual.bits,
                                            term_any(claim->actual.poison),
                                            claim->address ? claim->address : claim->when));
    unsigned lane = difference->lane;
    difference->expected =
        (LaneValue){load_sample(arena, tape.results[0], bits->bits, lane, BATCH_SIZE),
                    load_sample(arena, tape.results[1], bits->bits, lane, BATCH_SIZE)};
    difference->actual =
        (LaneValue){load_sample(arena, tape.results[2], bits->bits, lane, BATCH_SIZE),
                    wide_unsigned(arena, bits->bits, 0), tape.results[3][lane] != 0};
    difference->address = tape.results[4][lane];
}

// Records only the inputs that some tape has read.
static void record_inputs(Bench *bench, Arena *arena, Inputs *start)
{
    const World *world = bench->refinement->world;
    *start = (Inputs){bench->width, .bytes = bench_bytes(bench, arena, 0)};
    for (unsigned i = 0; i < bench->width; i++)
        start->exec |= bench->exec[i] << i;
    for (unsigned i = 0; i < world->inputs.count; i++) {
        const NamedInput *named = &world->inputs.items[i];
        if (!map_get_number(&bench->batch.rows, named->input->id))
            continue;
        InputValue input = {named->reg, text_copy(arena, named->symbol)};
        memcpy(input.lanes, bench_evaluate(bench, &named->value, 1).results[0],
               bench->width * sizeof(uint64_t));
        VEC_PUSH(arena, &start->inputs, input);
    }
}

void record_counterexample(Bench *bench, Arena *arena, unsigned trial, bool shrinks,
                           Verdict *verdict)
{
    spread_trial(bench, bench->exec, trial);
    for (unsigned i = 0; i < bench->sources.count; i++)
        spread_trial(bench, batch_row(&bench->batch, bench->sources.items[i]), trial);
    if (shrinks)
        shrink(bench);
    bench_run(bench, &verdict->conclusive);

    unsigned lane = 0;
    const Claim *claim = first_failure(bench, &lane);
    *verdict = (Verdict){VERDICT_WRONG, .difference = claim->where};
    verdict->difference.lane = lane;
    if (claim->expected.bits)
        describe_values(bench, arena, claim, &verdict->difference);
    record_inputs(bench, arena, &verdict->inputs);
}
