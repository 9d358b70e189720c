// How a call describes one instruction: its opcode or intrinsic, its types, and its memory.
#pragma once

#include "utils/cli/call.h"
#include "utils/workbench/samples/sample.h"

typedef struct {
    Sample model; // without types
    const char *memory_type;
} SampleOptions;

// clang-format off
#define SAMPLE_OPTIONS(options)                                                                    \
    {"mem", "TYPE", "the type in memory, for loads and stores", .string = &(options)->memory_type},\
    {"align", "BYTES", "their alignment", .number = &(options)->model.align},                      \
    {"atomic", NULL, "make them atomic", .flag = &(options)->model.is_atomic},                     \
    {"uniform", NULL, "take the sources from SGPRs", .flag = &(options)->model.is_uniform}
// clang-format on

// All three report what is wrong, and set the call's status.

// Sets the opcode and the intrinsic.
bool call_operation(Call *call, const char *name, Sample *sample);
// Completes `options->model` for the named operation.
bool call_sample_model(Call *call, const char *name, SampleOptions *options);
// Sets the types from a list with commas, and gives their number in `count`. For an intrinsic they
// are its result or `none`, and then its arguments, of which a number is an immediate.
bool call_sample_types(Call *call, Text list, Sample *sample, unsigned *count);
