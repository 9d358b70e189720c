#include "utils/pipeline/temporaries.h"

#include "mir/support/bits.h"
#include "mir/support/tasks.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// Two for each thread, and one for a command's own output.
static const char *paths[2 * MAX_THREADS + 1];
static atomic_flag is_locked = ATOMIC_FLAG_INIT;
static atomic_bool has_been_interrupted;

// Signals wait meanwhile, so that the handler never runs in the thread that holds the lock.
static sigset_t lock(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (atomic_flag_test_and_set(&is_locked))
        continue;
    return before;
}

static void unlock(const sigset_t *before)
{
    atomic_flag_clear(&is_locked);
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static void replace_path(const char *old, const char *new)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i] == old) {
            paths[i] = new;
            return;
        }
    }
}

int temporary_create(const char *path)
{
    sigset_t before = lock();
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        replace_path(NULL, path);
    unlock(&before);
    return descriptor;
}

void temporary_remove(const char *path)
{
    sigset_t before = lock();
    unlink(path);
    replace_path(path, NULL);
    unlock(&before);
}

// The lock is kept, so that no thread makes another file.
static void remove_all_and_end(int signal_number)
{
    while (atomic_flag_test_and_set(&is_locked))
        continue;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            unlink(paths[i]);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void remove_temporaries_on_signals(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = remove_all_and_end};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], &action, &old) == 0 && old.sa_handler == SIG_IGN)
            sigaction(signals[i], &old, NULL);
    }
}

static void note_interrupt(int signal_number)
{
    if (atomic_exchange(&has_been_interrupted, true))
        remove_all_and_end(signal_number);
}

void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool is_interrupted(void)
{
    return has_been_interrupted;
}
