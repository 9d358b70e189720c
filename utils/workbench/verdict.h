// Checks one function, and words the verdict.
#pragma once

#include "mir/meaning/check/check.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/wave_state.h"

typedef struct {
    Worker *worker;
    const Job *job;
    const Document *document;
    CheckOptions options;
    // For the commands that show a fault, which are left out if this is NULL.
    const char *path;
    const char *after_path; // NULL where the job's own passes gave the second function
    const char *rules_folder;
} Trial;

// Some of llc's lowerings, and so ours, break the rules of MIR. `faults` may be NULL.
bool is_valid_output(const Function *function, Buffer *faults);
// `after` comes from the job's passes or from `after_path`.
Verdict trial_judge(const Trial *trial, const Function *after, Diagnostics *diagnostics);
// "NAME: wrong", and the details, indented.
void put_verdict(Buffer *out, const Trial *trial, const Verdict *verdict);
