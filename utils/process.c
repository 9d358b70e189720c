// Runs another program. Its output goes to unnamed files, so that it can never block on a pipe.
#include "utils/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Gives an errno, or 0.
static int spawn_and_wait(Strings words, const char *input, FILE *output, FILE *errors, int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input ? input : "/dev/null", O_RDONLY,
                                     0);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    pid_t child = 0;
    int error =
        posix_spawnp(&child, words.items[0], &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error || waitpid(child, status, 0) == child ? error : errno;
}

static Text read_back(Arena *arena, FILE *file)
{
    Text text = TEXT("");
    if (file) {
        rewind(file);
        descriptor_read(arena, fileno(file), &text);
        fclose(file);
    }
    return text;
}

bool process_run(Arena *arena, Strings words, const char *input, Text *output,
                 Diagnostics *diagnostics)
{
    words.capacity = 0;
    VEC_PUSH(arena, &words, NULL);
    FILE *output_file = tmpfile();
    FILE *error_file = tmpfile();
    int status = 0;
    int error = output_file && error_file
                    ? spawn_and_wait(words, input, output_file, error_file, &status)
                    : errno;
    *output = read_back(arena, output_file);
    Text errors = read_back(arena, error_file);
    if (error) {
        diagnose(diagnostics, SEVERITY_ERROR, "cannot run '%s': %s", words.items[0],
                 strerror(error));
    } else if (status != 0) {
        diagnose(diagnostics, SEVERITY_ERROR, "'%s' failed", words.items[0]);
        put_text(&diagnostics->text, errors);
    }
    return !error && status == 0;
}
