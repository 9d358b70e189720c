// Evaluates terms on a batch of inputs at a time: many trials, or the lanes of a few waves.
#pragma once

#include "mir/meaning/term/compute.h"
#include "mir/support/map.h"

enum { BATCH_SIZE = 256 };

typedef struct Batch {
    Arena *arena;
    Map rows;
    // Gives the bytes that a memory holds at the start. A byte that nothing has read yet takes the
    // offered value.
    void (*read_memory)(struct Batch *batch, unsigned memory, const uint64_t *addresses,
                        const uint64_t *offered, uint64_t *bytes);
} Batch;

// The values of an input, or those that are offered to a read of memory. They start as zeros.
uint64_t *batch_row(Batch *batch, Term source);

typedef struct TapeStep TapeStep;

// Terms compiled to a list of steps, without their marks. Threads cannot share one.
typedef struct {
    VEC(TapeStep) steps;
    const uint64_t **results; // for each root, as compute.h lays them out
    TermList terms;           // all that the roots are made of
    Batch *batch;
    uint64_t cost; // of a run, in simple operations on one sample
} Tape;

Tape tape_compile(Batch *batch, const Term *marked, unsigned count);
void tape_run(const Tape *tape);
