// Tries a refinement on batches of inputs.
#pragma once

#include "mir/meaning/check/claims.h"
#include "mir/meaning/term/tape.h"

typedef struct Cell Cell;

typedef struct {
    Batch batch;
    const Refinement *refinement;
    Tape tape;
    unsigned width;   // the samples of one trial: 1, or the size of a wave
    TermList sources; // the inputs, and the reads of memory
    uint64_t *exec;
    InputBytes given; // what memory holds in each trial, before any read
    // What the trials of this run have read.
    Cell *cells;
    uint32_t cell_count;
    uint32_t cell_capacity;
    uint32_t run;
} Bench;

enum { NO_TRIAL = BATCH_SIZE };

void bench_prepare(Bench *bench, const Refinement *refinement);
// Gives the first sample of the first trial that fails, or NO_TRIAL. Adds to `conclusive`.
unsigned bench_run(Bench *bench, unsigned *conclusive);
// One excluded lane discards the trial of its whole wave, so this makes such lanes inactive. False
// if there were none.
bool bench_drop_excluded_lanes(Bench *bench);
// Another tape, on the same inputs and memory.
Tape bench_evaluate(Bench *bench, const Term *roots, unsigned count);
InputBytes bench_bytes(const Bench *bench, Arena *arena, unsigned trial);
// Every trial gets these inputs, and other values for what they do not name.
void bench_load(Bench *bench, const Inputs *start);

// Fills in a wrong verdict, in `arena`, from a trial that fails.
void record_counterexample(Bench *bench, Arena *arena, unsigned trial, bool shrinks,
                           Verdict *verdict);
