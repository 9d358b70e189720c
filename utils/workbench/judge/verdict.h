// Checks one function, and prints the verdict.
#pragma once

#include "mir/meaning/check/check.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/judge/wave_state.h"

typedef struct {
    Worker *worker;
    const Job *job;
    const Document *document;
    CheckOptions options;
    bool skips_blame; // an audit does not look for the step that is wrong
    // For the commands that show a fault, which are left out if this is NULL.
    const char *path;
    const char *after_path; // NULL where the job's own passes gave the second function
    const char *rules_folder;
} Trial;

// Some of llc's lowerings, and so ours, break the rules of MIR. `faults` may be NULL.
bool is_valid_output(const Function *function, Buffer *faults);
// `after` comes from the job's passes or from `after_path`.
Verdict trial_judge(const Trial *trial, const Function *after, Diagnostics *diagnostics);
// The same against any other function, which is NULL if it could not be read.
Verdict judge_pair(const Trial *trial, const Function *before, const Function *after);
// Gives FunctionEntry values.
Map functions_by_name(Arena *arena, const MirFile *file);

// "NAME: wrong", and the details, indented.
void put_verdict(Buffer *out, const Trial *trial, const Verdict *verdict);
// Two parts of that: the first line, and the reason or the example.
void put_verdict_word(Buffer *out, const Trial *trial, const Verdict *verdict);
void put_verdict_details(Buffer *out, const Verdict *verdict);
