// The types on which `compare` and `sweep` try each opcode. docs/workbench.md lists them.
#pragma once

#include "utils/cli/sample_options.h"
#include "utils/workbench/samples/sample.h"

typedef VEC(Sample) Samples;

// The model on each of its types. Each is an instruction that the verifier accepts.
// `with_uniform` adds them all once more, with their sources in SGPRs.
Samples grid_samples(Arena *arena, Sample model, bool with_uniform);
// The opcodes and intrinsics that the call names, or else all on the grid. False after an error.
bool grid_operations(Call *call, bool with_intrinsics, Samples *models);
// The loads and stores among them.
void grid_make_atomic(Samples *models);
