// Regenerates the check lines of one test.
#pragma once

#include "utils/checks/note.h"
#include "utils/checks/run_lines.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/judge/solver.h"

typedef struct {
    NoteOptions noted;
    const char *program;        // the compiler to run in place of our own passes, or NULL
    unsigned program_seconds;   // for each run of it; 0 for no limit
    const char *function;       // the only one to update, or NULL
    bool spares_handwritten;    // leave a test alone that has checks but no note
    Verification *verification; // with it, refuse output that does not keep the meaning
    unsigned release;           // for RUN lines that name none; 0 leaves it to the file
    bool migrates;              // first rewrite the test for LLVM 23
} UpdateOptions;

// Runs that gave the same output for some functions, and that no other run gave.
typedef struct {
    RunSet runs;
    unsigned function_count;
    size_t repeated_lines; // that a prefix for just these runs would save
} Agreement;

typedef struct {
    Buffer text;             // the caller releases it
    const char *why_skipped; // set if the test is left alone; `text` then means nothing
    RunLines runs;
    VEC(Agreement) agreements;
} Update;

// `update` starts zeroed.
bool update_checks(Update *update, Arena *arena, Worker *worker, const Source *source,
                   UpdateOptions options, Diagnostics *diagnostics);

// A unified diff, for two texts that differ only in comment lines.
void put_diff(Buffer *out, const Source *source, Text new_text);
// One for any two texts, in a single hunk.
void put_whole_diff(Buffer *out, const Source *source, Text new_text);
