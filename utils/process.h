// Runs a program that the user named, without a shell.
#pragma once

#include "utils/files.h"

// `input` is the path of its standard input, or NULL for none. If it fails, that is reported with
// what it wrote to standard error.
bool process_run(Arena *arena, Strings words, const char *input, Text *output,
                 Diagnostics *diagnostics);
