#include "utils/cli/progress.h"

#include "mir/support/tasks.h"

#include <stdio.h>
#include <unistd.h>

Progress progress_start(const char *verb, size_t total)
{
    return (Progress){verb, total, .is_wanted = isatty(STDERR_FILENO),
                      .next_time = seconds_now() + 1};
}

void progress_show(Progress *progress, const char *format, ...)
{
    if (!progress->is_wanted || seconds_now() < progress->next_time)
        return;
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%.*s\033[K", TEXT_ARG(buffer_text(&line)));
    buffer_release(&line);
    progress->is_shown = true;
    progress->next_time = seconds_now() + 0.1;
}

void progress_advance(Progress *progress)
{
    progress->done++;
    progress_show(progress, "%s %zu of %zu", progress->verb, progress->done, progress->total);
}

void progress_end(Progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
