// Takes a function from any stage to machine code.
#pragma once

#include "targets/amdgpu/codegen/encode/encode.h"
#include "utils/pipeline/pipeline.h"

// From selected MIR to the allocated MIR that is encoded. It is not one of llc's passes.
extern const Pass encoding_pass;

// Runs the passes that the function still lacks, all of llc's if the pipeline skips past
// stages, and else the plain ones. It places the code behind `section_size` bytes. `code->size` has
// its bytes and registers. False after an error or a refusal, which the function's diagnostics then
// hold.
bool worker_encode_function(Worker *worker, const Pipeline *pipeline, Function *function,
                            uint64_t section_size, MachineCode *code);
// The same for function `index` of the job's file.
bool worker_encode(Worker *worker, const Job *job, size_t index, uint64_t section_size,
                   MachineCode *code, Diagnostics *diagnostics);
