// Each thread takes the next task. The thread that completes the oldest one calls `finish` for all
// that are ready, in order.
#define _GNU_SOURCE // for sched_getaffinity
#include "mir/support/tasks.h"

#include "mir/support/bits.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

enum { SLOTS_PER_THREAD = 8, STACK_BYTES = 8 << 20 };

typedef struct {
    TaskOutput output;
    bool is_ready;
} Slot;

typedef struct {
    const Tasks *tasks;
    pthread_mutex_t lock;
    pthread_cond_t progress;
    Slot *slots; // task N uses slot N modulo their count
    size_t slot_count;
    size_t started;
    size_t finished;
    bool is_finishing;
    bool is_stopped;
    unsigned thread_count;
} Queue;

// The lock is held, but not while a task is finished.
static void finish_ready_tasks(Queue *queue)
{
    if (queue->is_finishing)
        return;
    queue->is_finishing = true;
    for (Slot *slot = NULL;
         !queue->is_stopped &&
         (slot = &queue->slots[queue->finished % queue->slot_count])->is_ready;) {
        pthread_mutex_unlock(&queue->lock);
        queue->tasks->finish(queue->tasks->context, queue->finished, &slot->output);
        pthread_mutex_lock(&queue->lock);
        queue->is_stopped = slot->output.is_last;
        slot->is_ready = false;
        queue->finished++;
        pthread_cond_broadcast(&queue->progress);
    }
    queue->is_finishing = false;
}

static void *take_tasks(void *argument)
{
    Queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    unsigned thread = queue->thread_count++;
    while (!queue->is_stopped && queue->started < queue->tasks->count) {
        if (queue->started - queue->finished == queue->slot_count) {
            pthread_cond_wait(&queue->progress, &queue->lock);
            continue;
        }
        size_t task = queue->started++;
        Slot *slot = &queue->slots[task % queue->slot_count];
        pthread_mutex_unlock(&queue->lock);
        slot->output.text.size = 0;
        slot->output.diagnostics.text.size = 0;
        slot->output.diagnostics.error_count = 0;
        queue->tasks->work(queue->tasks->context, thread, task, &slot->output);
        pthread_mutex_lock(&queue->lock);
        slot->is_ready = true;
        finish_ready_tasks(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

void tasks_run(const Tasks *tasks)
{
    size_t wanted = MIN(MIN(tasks->threads, MAX_THREADS), tasks->count);
    Slot slots[MAX_THREADS * SLOTS_PER_THREAD];
    Queue queue = {tasks, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, slots,
                   wanted > 1 ? wanted * SLOTS_PER_THREAD : 1};
    memset(slots, 0, queue.slot_count * sizeof(Slot));

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t helpers[MAX_THREADS];
    size_t count = 0;
    while (count + 1 < wanted &&
           pthread_create(&helpers[count], &attributes, take_tasks, &queue) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    take_tasks(&queue);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    for (size_t i = 0; i < queue.slot_count; i++) {
        buffer_release(&slots[i].output.text);
        buffer_release(&slots[i].output.diagnostics.text);
    }
}

unsigned available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
