// The instruction selector: replaces each generic instruction by the first pattern that matches.
#pragma once

#include "isel/select/selector.h"

extern const RuleDialect selection_dialect;
// For rules that rewrite instructions that are selected already.
extern const RuleDialect fold_dialect;

// Gives the instruction that cannot be selected, or NULL. After a failure the function stays as it
// was at that point. `listener` may be NULL. The caller sets the function's properties.
Instr *select_function(Function *function, Rulebook *rules, const SelectorTarget *target,
                       RuleListener *listener);
