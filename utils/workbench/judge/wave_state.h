// Inputs and results of a run, as `mirlab run` takes and prints them.
#pragma once

#include "mir/meaning/check/check.h"

// "0x12??", or "poison".
void put_lane_value(Buffer *out, LaneValue value);
// "p1:0x1000"
void put_address(Buffer *out, unsigned address_space, uint64_t address);
// The options that set these inputs, each after a space.
void put_inputs(Buffer *out, const Inputs *start);
