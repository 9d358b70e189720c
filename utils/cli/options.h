// Command lines. An option has one dash or two, and its value follows '=' or a space.
#pragma once

#include "utils/pipeline/files.h"

// Exactly one of the pointers is set. A list of options ends in a NULL name.
typedef struct {
    const char *name;
    const char *value_name; // for the help; NULL for a flag
    const char *help;       // NULL keeps it out of the help
    bool *flag;             // also takes =true, =false, =1 and =0
    const char **string;
    unsigned *number;
    Strings *list;   // split at commas; a repeated option adds to it
    Strings *tagged; // gets the option's name and then its value, so that options can share it
    bool *is_given;  // may be set beside any of those
} Option;

// `lists` ends in NULL. What is no option goes to `operands`.
bool options_parse(Arena *arena, Strings words, const Option *const *lists, Strings *operands,
                   Diagnostics *diagnostics);
// "--name=VALUE"
void put_option_usage(Buffer *out, const Option *option);
void put_options_help(Buffer *out, const Option *options);

// "error: unknown WHAT 'word'", and the suggestion if there is one. Gives false.
bool report_unknown(Diagnostics *diagnostics, const char *what, const Suggestion *suggestion);
const char *strings_join(Arena *arena, Strings strings, char separator);
