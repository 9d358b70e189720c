// Spreads numbered tasks over threads, and hands on their output in order, so that the number of
// threads never shows. Only a few outputs are held at a time.
#pragma once

#include "mir/support/diagnostic.h"

enum { MAX_THREADS = 64 };

typedef struct {
    Buffer text;
    Diagnostics diagnostics;
    bool is_last; // no later task's output is wanted
} TaskOutput;

typedef struct {
    size_t count;
    unsigned threads;
    void *context;
    // `thread` is below `threads`. The output starts empty.
    void (*work)(void *context, unsigned thread, size_t task, TaskOutput *output);
    // Called for one task at a time, in order.
    void (*finish)(void *context, size_t task, TaskOutput *output);
} Tasks;

void tasks_run(const Tasks *tasks);
// How many cores this process may run on.
unsigned available_cores(void);
// Since some fixed time.
double seconds_now(void);
