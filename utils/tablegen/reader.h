// Reads a table file as lines of words. `#` starts a comment. "Quotes" and [brackets] keep a word
// together, and a line that starts with either, or with `+`, continues the line before. After
// `let NAME = WORD...`, @NAME stands for those words, or inside a word for the first of them.
#pragma once

#include "mir/support/text.h"
#include "mir/support/vec.h"

typedef VEC(Text) Words;

typedef struct {
    const char *path;
    unsigned number;
    Words words; // never empty
} Line;

typedef VEC(Line) Lines;

Lines read_lines(Arena *arena, char **paths, unsigned path_count);

// Prints a located error and exits.
_Noreturn void fail(const Line *line, const char *format, ...) PRINTF_LIKE(2);

// The line must have this word.
Text line_word(const Line *line, unsigned index);
Words words_from(Words words, unsigned first);
// Splits at the separator and drops empty pieces.
Words split_words(Arena *arena, Text text, char separator);
// -1 if it is absent.
int find_word(Words words, Text word);
// Adds the word if it is absent.
unsigned intern_word(Arena *arena, Words *words, Text word);

// As a shell does: a{b,c{0..1}} gives ab, ac0, ac1.
Words expand_braces(Arena *arena, const Line *line, Text pattern);
Words expand_all(Arena *arena, const Line *line, Words patterns);

// Decimal, or hexadecimal after 0x.
uint64_t parse_number(const Line *line, Text text);
// Takes the characters before the first of `stops` off the front of `rest`.
Text take_until(Text *rest, const char *stops);
Text replace_char(Arena *arena, Text text, char placeholder, Text replacement);
