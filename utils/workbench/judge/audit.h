// Checks pass after pass, each against its own input.
#pragma once

#include "utils/pipeline/process.h"
#include "utils/workbench/judge/verdict.h"

// What another compiler makes of a file by the end of one pass.
typedef struct {
    const Job *job; // NULL where it failed
    Map entries;    // of its functions, by name
    const char *failure;
} CompilerStage;

// Another compiler. Set the first two, and zero the rest.
typedef struct {
    const char *program;
    ProcessLimits limits;
    PassList passes;
    CompilerStage *stages;
} Auditor;

typedef struct {
    // The first pass that is wrong, or else the first that could not be judged, or NULL.
    const char *pass;
    Text rule; // the name of the rule at fault, or its file and line; empty if that is not known
    Text step;
    Verdict verdict;
} Audit;

// Runs the compiler on the job's whole file, so that audits of its functions can share that. False,
// after an error, if the compiler cannot be started.
bool auditor_prepare(Auditor *llc, Arena *arena, const Job *job, Diagnostics *diagnostics);
// The passes are those of the trial's job: ours, or with `llc` that compiler's, which is run first
// unless it has been prepared. The result lives in the worker's arena.
Audit audit_function(const Trial *trial, const Auditor *llc, Diagnostics *diagnostics);
// Adds the verdict on one more pass. False once there is no need to go on.
bool audit_note(Audit *audit, const char *pass, Verdict verdict);
// "NAME: wrong", and the details, indented.
void put_audit(Buffer *out, const Trial *trial, const Audit *audit);
