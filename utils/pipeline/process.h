// Runs a program that the user named, without a shell.
#pragma once

#include "utils/pipeline/files.h"

// `seconds` may be 0, for no limit. If it fails, that is reported with what it wrote to standard
// error.
bool process_run(Arena *arena, Strings words, Text input, unsigned seconds, Text *output,
                 Diagnostics *diagnostics);

// 0 means no limit.
typedef struct {
    unsigned seconds;
    unsigned megabytes;
} ProcessLimits;

typedef struct {
    enum { PROCESS_NOT_STARTED, PROCESS_SUCCEEDED, PROCESS_FAILED, PROCESS_TIMED_OUT } end;
    Text output;
    Text errors;
} ProcessResult;

// Only a program that cannot be started is an error.
ProcessResult process_run_limited(Arena *arena, Strings words, Text input, ProcessLimits limits,
                                  Diagnostics *diagnostics);
