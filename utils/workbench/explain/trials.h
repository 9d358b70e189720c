// Says why rules did not match.
#pragma once

#include "legalizer/rules/explain.h"

// Both try every rule, even after one has matched. The result is in the function's arena.
RuleTrials all_trials(RuleList rules, Match *match);
RuleTrials instr_trials(Instr *instr, RuleKind kind);

// Each rule, with the part of it that failed.
void put_trials(Buffer *out, RuleTrials trials, unsigned indent);
// The same, up to the winner. Patterns for other processors, banks and types are only counted.
// With no winner, it shows those that came nearest, or all combines.
void put_trials_before(Buffer *out, RuleTrials trials, const Rule *winner, unsigned indent);
