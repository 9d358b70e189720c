// Rewrites a test of LLVM 22 for 23, and keeps its names, comments and layout.
#pragma once

#include "utils/pipeline/pipeline.h"

// False, with an error at the place, where the test's meaning might change.
bool migrate_functions(Arena *arena, const Job *job, Buffer *out, Diagnostics *diagnostics);
// Copies a test, with the processor of each RUN line moved into its triple.
void migrate_run_lines(Text test, Buffer *out);
