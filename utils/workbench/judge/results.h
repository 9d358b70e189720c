// What a run on given inputs has written.
#pragma once

#include "utils/workbench/judge/wave_state.h"

typedef struct {
    unsigned lane;
    bool has_all_lanes;
    RegList regs; // to show whether or not they were written
} View;

void put_results(Buffer *out, Machine *machine, const View *view);
