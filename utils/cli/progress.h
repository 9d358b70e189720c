// A count of the work done, on standard error if that is a terminal, once it has taken a second.
#pragma once

#include "mir/support/text.h"

typedef struct {
    const char *verb;
    size_t total;
    size_t done;
    bool is_wanted;
    bool is_shown;
    double next_time;
} Progress;

Progress progress_start(const char *verb, size_t total);
void progress_advance(Progress *progress);
// For work whose total is not known.
void progress_show(Progress *progress, const char *format, ...) PRINTF_LIKE(2);
// Wipes the line. Call it before anything else is printed; the count may go on afterwards.
void progress_end(Progress *progress);
