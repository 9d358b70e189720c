// What the fuzz targets share. Each defines `fuzz`, which may refuse its input but must return.
#pragma once

#include "utils/pipeline/pipeline.h"

typedef struct {
    Source source;
    Arena arena;
    Buffer out;
    Diagnostics diagnostics;
    Worker worker;
    Pipeline pipeline; // without passes; its processor follows from the input's size
} Trial;

void fuzz(Trial *trial);

// NULL if the source is refused.
const Job *trial_job(Trial *trial, const Source *source);
// Reads a function afresh and runs the passes, which commas separate. NULL if it is refused.
Function *trial_process(Trial *trial, const Job *job, size_t index, const char *passes);
// Reads each function, and prints the file in each style.
void trial_reprint(Trial *trial, const Source *source);

// libFuzzer's interface.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
