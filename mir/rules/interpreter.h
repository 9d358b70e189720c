// What the evaluator, the matcher and the emitter share.
#pragma once

#include "mir/rules/match.h"

// The furthest node that did not match.
typedef struct {
    unsigned node;
    const char *reason;
} Mismatch;

// Parses the `unread` part of a rule.
void read_rest_of_rule(const Rule *rule);
bool meets_features(const Rule *rule, const Subtarget *subtarget);
// Given a `mismatch`, only the pattern counts. Otherwise the guard is asked for each way in which
// the pattern matches.
bool pattern_matches(const Rule *rule, Match *match, Mismatch *mismatch);

// A node that emits or binds. It defines those of `dests` that are registers.
RuleValue emit_node(const Node *node, Match *match, RegList dests);
RuleValue emit_instr(const Node *node, Match *match, RegList dests);
// The node is a NODE_CONSTANT's value, or an operand that is no register.
Reg emit_constant(const Node *node, RuleValue value, Match *match, Dest dest);
RuleValue call_function(const Node *node, Match *match, Reg dest);
const RuleDialect *match_dialect(const Match *match);
