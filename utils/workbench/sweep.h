// Legalizes and checks one sample of the grid.
#pragma once

#include "mir/meaning/check.h"
#include "utils/pipeline/process.h"
#include "utils/workbench/sample.h"

typedef enum {
    FINDING_OK,
    FINDING_SKIPPED,
    FINDING_GAP,
    // From here on they are faults.
    FINDING_CYCLE,
    FINDING_HANG,
    FINDING_CRASH,
    FINDING_INVALID,
    FINDING_WRONG,
    FINDING_COUNT
} Finding;

typedef struct {
    CheckOptions options;
    const char *program; // the compiler to audit, or NULL for our own legalizer
    ProcessLimits limits;
} SweepOptions;

// `details` gets what is known of a fault. `fired` gets the rules that our legalizer applied, by
// the address of their text, in the worker's lasting arena. Errors are those of the call, not
// findings.
Finding sweep_sample(Worker *worker, const Pipeline *pipeline, const SweepOptions *options,
                     const Sample *sample, Map *fired, Buffer *details, Diagnostics *diagnostics);
// The arguments that make a compiler legalize standard input.
Strings legalizer_arguments(Arena *arena, const Pipeline *pipeline, const char *program);
