// Writes a small function that exercises one generic opcode on given types.
#pragma once

#include "utils/pipeline/pipeline.h"

typedef struct {
    Opcode opcode;
    Type types[MAX_TYPE_INDICES];
    Type memory_type; // NO_TYPE for the usual one
    unsigned align;   // in bytes; 0 for the natural one
} Sample;

// Fills in the usual types where only the first `count` are set. A lone type is the one that the
// opcode is about: for a comparison, that of its sources. False if the rest cannot be guessed.
bool sample_complete(Sample *sample, unsigned count);
// False for an opcode that needs more than registers and constants, such as a block or a symbol.
bool opcode_has_sample(Opcode opcode);
// A whole document. Values come from VGPRs and go to VGPRs wherever they fit.
void put_sample(Buffer *out, const Sample *sample, Text name);
// A job on a file of just that document. NULL after an error.
const Job *sample_job(Arena *arena, const Pipeline *pipeline, const Sample *sample,
                      Diagnostics *diagnostics);
// What the rules are asked about its instruction.
Query sample_query(const Sample *sample);
