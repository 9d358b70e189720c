// Command lines for another compiler: to run it, or to show the user how to.
#pragma once

#include "utils/pipeline/files.h"
#include "utils/pipeline/pipeline.h"

// Adds `option` and `value` as one word, unless the value is empty.
void add_option(Arena *arena, Strings *words, const char *option, Text value);
// The arguments that make a compiler run the pipeline's passes on standard input.
Strings compiler_arguments(Arena *arena, const Pipeline *pipeline, const char *program);
// Does llc's output hold a function that a pass gave up on?
bool output_has_failed_isel(Text output);
// For compilers that start later. Symbolizing a crash's stack takes llc longer than a time limit.
void disable_symbolization(void);

// Quoted where a shell would need that.
void put_shell_word(Buffer *out, Text word);
// The same for each word, with spaces between.
void put_command(Buffer *out, Strings words);
// Each line behind "# ", for the head of a reproducer.
void put_comment(Buffer *out, Text lines);
