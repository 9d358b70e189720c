// Splits a command into words as a shell would. No shell ever sees it.
#pragma once

#include "utils/pipeline/files.h"

// A command of a pipeline, without its redirections.
typedef struct {
    Strings words;
    const char *input; // after '<'
    bool hides_output; // standard output goes to a file
} Stage;

typedef struct {
    VEC(Stage) stages; // at least one
    bool needs_shell;  // it has more than words, pipes and redirections
} ShellLine;

ShellLine shell_line_read(Arena *arena, Text text);
// For text in which only quotes and spaces are special.
Strings shell_words(Arena *arena, Text text);
// In double quotes, for shell_words to read.
void put_quoted_word(Buffer *out, const char *word);
