// Runs the passes on one sample of the grid, and checks the result.
#pragma once

#include "mir/meaning/check/check.h"
#include "utils/pipeline/process.h"
#include "utils/workbench/samples/sample.h"

typedef enum {
    FINDING_PROVED,
    FINDING_OK,
    FINDING_SKIPPED,
    FINDING_GAP,
    // From here on they are faults.
    FINDING_KNOWN,
    FINDING_CYCLE,
    FINDING_HANG,
    FINDING_CRASH,
    FINDING_INVALID,
    FINDING_WRONG,
    FINDING_COUNT
} Finding;

typedef struct {
    CheckOptions options;
    const char *program; // the compiler to audit, or NULL for our own passes
    ProcessLimits limits;
} SweepOptions;

// `details` gets what is known of a fault. Errors are those of the call,
// not findings.
Finding sweep_sample(Worker *worker, const Pipeline *pipeline, const SweepOptions *options,
                     const Sample *sample, Buffer *details, Diagnostics *diagnostics);
