// Words why rules did not match.
#pragma once

#include "legalizer/rules/explain.h"

// Of all the instruction's rules of this kind, in the function's arena.
RuleTrials instr_trials(Instr *instr, RuleKind kind);

// Each rule, with the part of it that failed.
void put_trials(Buffer *out, RuleTrials trials, unsigned indent);
// The same, up to the winner. Patterns for other processors, banks and types are only counted.
// With no winner, it shows those that came nearest.
void put_trials_before(Buffer *out, RuleTrials trials, const Rule *winner, unsigned indent);
