#include "utils/cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Progress progress_start(const char *verb, size_t total)
{
    return (Progress){verb, total, .is_wanted = isatty(STDERR_FILENO),
                      .next_time = seconds_now() + 1};
}

void progress_advance(Progress *progress)
{
    progress->done++;
    if (!progress->is_wanted || seconds_now() < progress->next_time)
        return;
    fprintf(stderr, "\r%s %zu of %zu", progress->verb, progress->done, progress->total);
    progress->is_shown = true;
    progress->next_time = seconds_now() + 0.1;
}

void progress_end(Progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
