#include "mir/meaning/check/bench.h"

#include "mir/core/edit.h"
#include "mir/support/random.h"

#include <stdlib.h>

enum { EXCLUDED, JUDGED, FAILS };

// Eight bytes of one trial's memory.
struct Cell {
    uint64_t address;
    uint32_t memory;
    uint32_t run; // it is free unless this is the bench's
    uint16_t trial;
    uint8_t known;
    uint8_t bytes[8];
};

static Cell *slot_for(const Bench *bench, unsigned trial, unsigned memory, uint64_t address)
{
    size_t i = hash_mix(hash_mix((uint64_t)memory << 16 | trial, 1), address);
    for (;; i++) {
        Cell *cell = &bench->cells[i & (bench->cell_capacity - 1)];
        if (cell->run != bench->run ||
            (cell->address == address && cell->trial == trial && cell->memory == memory))
            return cell;
    }
}

static void grow_cells(Bench *bench)
{
    Bench old = *bench;
    bench->cell_capacity = MAX(4 * old.cell_capacity, 4096);
    bench->cells = ARENA_ARRAY(bench->batch.arena, Cell, bench->cell_capacity);
    for (const Cell *cell = old.cells; old.cells && cell < old.cells + old.cell_capacity; cell++)
        if (cell->run == bench->run)
            *slot_for(bench, cell->trial, cell->memory, cell->address) = *cell;
}

static uint8_t byte_at(Bench *bench, unsigned trial, InputByte offer)
{
    if (2 * bench->cell_count >= bench->cell_capacity)
        grow_cells(bench);
    unsigned place = offer.address % 8;
    Cell *cell = slot_for(bench, trial, offer.memory, offer.address - place);
    if (cell->run != bench->run) {
        *cell = (Cell){offer.address - place, offer.memory, bench->run, (uint16_t)trial};
        bench->cell_count++;
    }
    if (!(cell->known >> place & 1))
        cell->bytes[place] = offer.value;
    cell->known |= (uint8_t)(1U << place);
    return cell->bytes[place];
}

static void read_memory(Batch *batch, unsigned memory, const uint64_t *addresses,
                        const uint64_t *offered, uint64_t *bytes)
{
    Bench *bench = CONTAINER_OF(batch, Bench, batch);
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        unsigned trial = i & ~(bench->width - 1);
        bytes[i] =
            i > trial && addresses[i] == addresses[i - 1]
                ? bytes[i - 1]
                : byte_at(bench, trial, (InputByte){memory, addresses[i], (uint8_t)offered[i]});
    }
}

void bench_prepare(Bench *bench, const Refinement *r)
{
    Arena *arena = r->reference.arena;
    *bench = (Bench){{arena, .read_memory = read_memory}, r};
    bench->tape = tape_compile(&bench->batch, TERMS(r->excluded, r->judged, r->fails));
    bool crosses = (r->excluded->flags | r->judged->flags | r->fails->flags) & TERM_CROSSES;
    bench->width = crosses ? r->world->terms.wave_size : 1;
    bench->exec = batch_row(&bench->batch, r->world->exec);
    for (unsigned i = 0; i < bench->tape.terms.count; i++) {
        Term term = bench->tape.terms.items[i];
        if ((term->op == TERM_INPUT || term->op == TERM_MEMORY) && term != r->world->exec)
            VEC_PUSH(arena, &bench->sources, term);
    }
}

static bool any_lane(const Bench *bench, unsigned trial, unsigned root)
{
    uint64_t any = 0;
    for (unsigned i = trial; i < trial + bench->width; i++)
        any |= bench->tape.results[root][i] & bench->exec[i];
    return any;
}

// Lanes that start inactive count too, since code may make them active.
static bool is_excluded(const Bench *bench, unsigned trial)
{
    uint64_t any = 0;
    for (unsigned i = trial; i < trial + bench->width; i++)
        any |= bench->tape.results[EXCLUDED][i];
    return any;
}

unsigned bench_run(Bench *bench, unsigned *conclusive)
{
    bench->run++;
    bench->cell_count = 0;
    for (unsigned trial = 0; trial < BATCH_SIZE; trial += bench->width)
        for (unsigned i = 0; i < bench->given.count; i++)
            byte_at(bench, trial, bench->given.items[i]);
    tape_run(&bench->tape);
    for (unsigned trial = 0; trial < BATCH_SIZE; trial += bench->width) {
        if (is_excluded(bench, trial))
            continue;
        if (any_lane(bench, trial, FAILS))
            return trial;
        *conclusive += any_lane(bench, trial, JUDGED);
    }
    return NO_TRIAL;
}

// If all its active lanes are excluded, as when a loop was cut short, a wave keeps two of them, and
// then one.
bool bench_drop_excluded_lanes(Bench *bench)
{
    const uint64_t *excluded = bench->tape.results[EXCLUDED];
    bool has_changed = false;
    for (unsigned trial = 0; bench->width > 1 && trial < BATCH_SIZE; trial += bench->width) {
        unsigned active = 0;
        unsigned counted = 0;
        for (unsigned i = trial; i < trial + bench->width; i++) {
            active += bench->exec[i] != 0;
            counted += bench->exec[i] && !excluded[i];
        }
        if (counted == active || active == 1)
            continue;
        for (unsigned i = trial, kept = 0; i < trial + bench->width; i++)
            if (bench->exec[i])
                bench->exec[i] = counted ? !excluded[i] : kept++ < (active > 2 ? 2U : 1U);
        has_changed = true;
    }
    return has_changed;
}

Tape bench_evaluate(Bench *bench, const Term *roots, unsigned count)
{
    Tape tape = tape_compile(&bench->batch, roots, count);
    tape_run(&tape);
    return tape;
}

static int compare_bytes(const void *x, const void *y)
{
    const InputByte *a = x;
    const InputByte *b = y;
    if (a->memory != b->memory)
        return a->memory < b->memory ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

InputBytes bench_bytes(const Bench *bench, Arena *arena, unsigned trial)
{
    InputBytes bytes = {0};
    for (unsigned i = 0; i < bench->cell_capacity; i++) {
        const Cell *cell = &bench->cells[i];
        for (unsigned k = 0; k < 8 && cell->run == bench->run && cell->trial == trial; k++)
            if (cell->known >> k & 1)
                VEC_PUSH(arena, &bytes,
                         (InputByte){cell->memory, cell->address + k, cell->bytes[k]});
    }
    if (bytes.count > 0)
        qsort(bytes.items, bytes.count, sizeof *bytes.items, compare_bytes);
    return bytes;
}

static const InputValue *find_input(const Inputs *start, const NamedInput *wanted)
{
    for (unsigned i = 0; i < start->inputs.count; i++)
        if (reg_equal(start->inputs.items[i].reg, wanted->reg) &&
            text_equal(start->inputs.items[i].symbol, wanted->symbol))
            return &start->inputs.items[i];
    return NULL;
}

void bench_load(Bench *bench, const Inputs *start)
{
    const World *world = bench->refinement->world;
    Random random = {1};
    for (unsigned i = 0; i < bench->sources.count; i++) {
        uint64_t *row = batch_row(&bench->batch, bench->sources.items[i]);
        for (unsigned k = 0; k < BATCH_SIZE; k++)
            row[k] = k % bench->width ? row[k - 1]
                     : k <= bench->width
                         ? (k ? 0 : low_bits_mask(bench->sources.items[i]->bits))
                         : random_word(&random) & low_bits_mask(bench->sources.items[i]->bits);
    }
    for (unsigned i = 0; i < world->inputs.count; i++) {
        const InputValue *input = find_input(start, &world->inputs.items[i]);
        for (unsigned k = 0; input && k < BATCH_SIZE; k++)
            batch_row(&bench->batch, world->inputs.items[i].input)[k] =
                input->lanes[k % start->lane_count];
    }
    for (unsigned k = 0; k < BATCH_SIZE; k++)
        bench->exec[k] = start->exec >> k % start->lane_count & 1;
    bench->given = start->bytes;
}
