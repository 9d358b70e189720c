// Has the user's own clang and llc make MIR from a source file.
#pragma once

#include "utils/pipeline/files.h"
#include "utils/pipeline/pipeline.h"

typedef struct {
    const char *llc; // NULL for the newest on the path
    const char *clang;
} Compilers;

// .ll, .bc or .cl
bool is_program_file(const char *path);
// MIR as the IR translator leaves it for the pipeline's GPU. A note says what was run. The
// compilers that it finds are kept for the next call. NULL after an error.
const Source *program_as_mir(Arena *arena, const char *path, Compilers *compilers,
                             const Pipeline *pipeline, Diagnostics *diagnostics);
