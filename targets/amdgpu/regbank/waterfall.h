// Gives an instruction a scalar operand where the value differs from lane to lane.
#pragma once

#include "targets/amdgpu/regbank/banks.h"

typedef Reg (*FirstLaneReader)(Builder *b, Reg value);

// The value that the first active lane has. A scalar one is its own.
Reg build_first_lane(Builder *b, Reg value);
// Runs the instructions from `first` to `last` once for each different value of `values`, with the
// lanes that hold it, and with scalar copies in their place. The builder ends up behind the loop.
void build_waterfall(Builder *b, Instr *first, Instr *last, RegList values, FirstLaneReader read);
