// The note in a test's first line, which says how its checks are generated.
#pragma once

#include "utils/cli/options.h"

// What a note remembers from the call that wrote it.
typedef struct {
    bool prints_fixed_stack;
    Strings filters; // an option's name, then its regular expression, and so on
} NoteOptions;

typedef struct {
    Text line;       // without its end; empty if there is no such note
    bool is_foreign; // another script generates the test, or the note forbids it
    NoteOptions options;
    NoteOptions added; // those of them that the line lacks
} Note;

Note note_read(Arena *arena, const Source *source, Diagnostics *diagnostics);
void note_add_options(Arena *arena, Note *note, NoteOptions options);
void put_note(Buffer *out, const Note *note);
