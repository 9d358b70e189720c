// The instruction selector: replaces each generic instruction by the first pattern that matches.
#pragma once

#include "isel/select/pattern.h"

// Follows the work, for traces. An Observer on the function sees the edits of each step.
typedef struct SelectListener {
    void (*before_step)(struct SelectListener *listener, Instr *instr);
    // `pattern` is NULL where none matched.
    void (*after_step)(struct SelectListener *listener, const Pattern *pattern);
} SelectListener;

// Gives the instruction that cannot be selected, or NULL. After a failure the function stays as it
// was at that point. `listener` may be NULL. The caller sets the function's properties.
Instr *select_function(Function *function, const SelectorTarget *target, SelectListener *listener);
