// Shrinks one function for as long as it keeps its symptom.
#pragma once

#include "utils/workbench/reduce/symptom.h"

typedef struct Reducer {
    const Examiner *examiner;
    Worker *workers;
    unsigned threads;
    Diagnostics *diagnostics; // for a program that cannot be run
    // Called after each batch of candidates; false stops the work. May be NULL.
    bool (*goes_on)(struct Reducer *reducer, bool has_shrunk);

    // The best so far.
    Arena arena;
    Text mir;
    Symptom symptom;
    unsigned instr_count;
    unsigned tried;
} Reducer;

// A file with the job's IR and just that function, in short. Empty if it cannot be read.
Text function_alone(Arena *arena, Worker *worker, const Job *job, size_t index,
                    Diagnostics *diagnostics);
// `mir` is such a file, and has the symptom. The result does not depend on the number of threads.
void reduce(Reducer *reducer, Text mir, Symptom symptom);
// The best so far as a lit test, with its RUN line and a comment on what goes wrong.
void put_reduced_test(Buffer *out, Reducer *reducer);
