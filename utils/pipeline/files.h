// Reading and writing the user's files. "-" is standard input or output.
#pragma once

#include "mir/support/diagnostic.h"
#include "mir/support/vec.h"

typedef VEC(const char *) Strings;

bool file_read(Arena *arena, const char *path, Source *source, Diagnostics *diagnostics);
// The same, but a large file is mapped until the program ends.
bool file_map(Arena *arena, const char *path, Source *source, Diagnostics *diagnostics);
// False with errno set.
bool descriptor_read(Arena *arena, int descriptor, Text *text);
// The same for all paths that lead to one file.
Text file_identity(Arena *arena, const char *path);
// "-", or NULL for an output that the call does not name.
bool is_standard_stream(const char *path);
bool is_folder(const char *path);
// A pipe, a device or a socket.
bool is_special_file(const char *path);
// One that exists already is fine.
bool folder_create(const char *path, Diagnostics *diagnostics);
// Adds the paths of the files below a folder that end in `suffix`, sorted by name.
bool folder_list(Arena *arena, const char *folder, const char *suffix, Strings *paths,
                 Diagnostics *diagnostics);

// A file is written under another name, and takes its place only when it is complete.
typedef struct {
    const char *path;
    Buffer pending; // put text here
    int descriptor;
    char *target; // the file behind any links; NULL where the output is written in place
    char *temporary;
    int error; // the first errno
} Output;

// A NULL path is standard output. Nothing is opened before the first write.
Output output_to(const char *path);
// Writes what is pending if that is much. False once a write has failed.
bool output_drain(Output *output);
// The same after adding the text, which is not copied if it is long.
bool output_add(Output *output, Text text);
bool output_commit(Output *output, Diagnostics *diagnostics);
// Leaves a file as it was.
void output_discard(Output *output);
bool file_write(const char *path, Text text, Diagnostics *diagnostics);
// The same, but it fails if the file no longer holds what was read from it.
bool file_replace(const Source *old, Text text, Diagnostics *diagnostics);

// Prints them to standard error, and forgets their text.
void diagnostics_flush(Diagnostics *diagnostics);
