// Generates functions, audits them, and keeps one reduced test for each distinct fault.
#pragma once

#include "utils/workbench/hunt/steering.h"
#include "utils/workbench/reduce/reducer.h"

// A GPU and its passes.
typedef struct {
    Examiner examiner;
    Steering *steering;
} Configuration;

typedef struct Hunt {
    Arena *arena;
    VEC(Configuration) configurations;
    Random random;
    unsigned threads;
    Worker *workers; // twice `threads`; the second half reduces
    Diagnostics *diagnostics;
    // Gets each distinct fault, as the reducer's best. False stops the work.
    bool (*report)(struct Hunt *hunt, Reducer *reducer);

    Map seen;
    unsigned batches;
    unsigned generated;
    unsigned judged; // in every pass
} Hunt;

// Works on some dozens of functions. What it finds does not depend on the number of threads. False
// where the work must stop.
bool hunt_round(Hunt *hunt);
