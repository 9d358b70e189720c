// Which floats are canonical already: no signaling NaN, and no denormal that should be flushed.
#pragma once

#include "mir/core/function.h"

bool is_canonical(const Function *function, Reg reg);
