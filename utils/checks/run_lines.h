// The RUN lines of a test that feed llc's output to FileCheck.
#pragma once

#include "utils/pipeline/files.h"

enum { MAX_RUNS = 64 };

// A bit for each run.
typedef uint64_t RunSet;

typedef struct {
    size_t offset;     // in the file
    Strings arguments; // of llc; the test itself is "%s"
    Strings prefixes;
    bool reads_standard_input;
    bool allows_unused_prefixes;
} RunLine;

typedef VEC(RunLine) RunLines;

// Passes over the lines that do something else, and reports those that it cannot follow.
void run_lines_read(Arena *arena, const Source *source, RunLines *runs, Diagnostics *diagnostics);
// "2, 3 and 5": the numbers of their lines.
void put_run_numbers(Buffer *out, const Source *source, const RunLines *runs, RunSet set);

static inline RunSet run_bit(uint32_t index)
{
    return UINT64_C(1) << index;
}
