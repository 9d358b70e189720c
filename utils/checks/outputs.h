// What each RUN line prints for a function: from our own passes, or from another compiler.
#pragma once

#include "utils/checks/patterns.h"
#include "utils/checks/run_lines.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/judge/solver.h"

typedef struct {
    const Job *job;   // NULL where another compiler ran
    Map functions;    // that compiler's output: a Printed for each name
    unsigned seconds; // that it may take, which the caller sets before the start
    unsigned release; // likewise: for a RUN line that names none
    bool has_no_file; // likewise: the test's text is not yet that of its file
    // With --verify, which the caller sets before the start.
    Verification *verification;
    const Job *reference_job;
    const Job *output_job; // on the other compiler's output
} Producer;

// Prepares the run, or with `program` carries it out.
bool producer_start(Producer *producer, Arena *arena, const MirFile *file, const RunLine *run,
                    const char *program, Diagnostics *diagnostics);
// The text may lie in `scratch`.
bool producer_print(const Producer *producer, Worker *worker, const Document *document,
                    Buffer *scratch, Printed *printed, Diagnostics *diagnostics);
