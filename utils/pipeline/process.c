// Runs another program. Its output goes to unnamed files, so that it can never block on a pipe.
#include "utils/pipeline/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Standard input, output and error, and one for the errno of a failed start.
enum { FILE_FOR_ERRNO = 3, FILE_COUNT };

static _Noreturn void become(Strings words, FILE *const *files, ProcessLimits limits)
{
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        dup2(fileno(files[i]), i);
    rlim_t bytes = (rlim_t)limits.megabytes << 20;
    if (bytes > 0) {
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    // With a group of its own, whatever it starts can be ended with it. Ctrl-C misses that group.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (limits.seconds > 0)
        setpgid(0, 0);
    alarm(limits.seconds);
    execvp(words.items[0], (char *const *)words.items);
    int error = errno;
    _exit(write(fileno(files[FILE_FOR_ERRNO]), &error, sizeof error) < 0 ? 126 : 127);
}

// Gives an errno, or 0.
static int start_and_wait(Strings words, FILE *const *files, ProcessLimits limits, int *status)
{
    pid_t child = fork();
    if (child == 0)
        become(words, files, limits);
    if (child < 0 || waitpid(child, status, 0) != child)
        return errno;
    if (limits.seconds > 0 && WIFSIGNALED(*status))
        kill(-child, SIGKILL);
    int error = 0;
    return pread(fileno(files[FILE_FOR_ERRNO]), &error, sizeof error, 0) < 0 ? errno : error;
}

static Text read_back(Arena *arena, FILE *file)
{
    Text text = TEXT("");
    rewind(file);
    descriptor_read(arena, fileno(file), &text);
    return text;
}

ProcessResult process_run_limited(Arena *arena, Strings words, Text input, ProcessLimits limits,
                                  Diagnostics *diagnostics)
{
    words.capacity = 0;
    VEC_PUSH(arena, &words, NULL);
    FILE *files[FILE_COUNT] = {0};
    int opened = 0;
    while (opened < FILE_COUNT && (files[opened] = tmpfile()))
        opened++;
    bool is_ready = opened == FILE_COUNT && pwrite(fileno(files[STDIN_FILENO]), input.data,
                                                   input.size, 0) == (ssize_t)input.size;
    int status = 0;
    int error = is_ready ? start_and_wait(words, files, limits, &status) : errno;

    ProcessResult result = {PROCESS_NOT_STARTED};
    if (error || !is_ready) {
        diagnose(diagnostics, SEVERITY_ERROR, "cannot run '%s': %s", words.items[0],
                 strerror(error));
    } else {
        bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
        result.end = status == 0 ? PROCESS_SUCCEEDED : is_late ? PROCESS_TIMED_OUT : PROCESS_FAILED;
        result.output = read_back(arena, files[STDOUT_FILENO]);
        result.errors = read_back(arena, files[STDERR_FILENO]);
    }
    while (opened > 0)
        fclose(files[--opened]);
    return result;
}

bool process_run(Arena *arena, Strings words, Text input, unsigned seconds, Text *output,
                 Diagnostics *diagnostics)
{
    ProcessResult result =
        process_run_limited(arena, words, input, (ProcessLimits){seconds}, diagnostics);
    *output = result.output;
    if (result.end == PROCESS_TIMED_OUT) {
        diagnose(diagnostics, SEVERITY_ERROR, "'%s' did not end within %u s", words.items[0],
                 seconds);
    } else if (result.end == PROCESS_FAILED) {
        diagnose(diagnostics, SEVERITY_ERROR, "'%s' failed", words.items[0]);
        put_text(&diagnostics->text, result.errors);
    }
    return result.end == PROCESS_SUCCEEDED;
}
