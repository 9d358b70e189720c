// The legalizer pass: applies the rules to each generic instruction until all are legal.
#pragma once

#include "legalizer/rules/rules.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_UNABLE,   // no rule, or the rule's action cannot handle the instruction
    FAILURE_BAD_RULE, // the rule's new type does not do what its action says
    FAILURE_CYCLE,    // the rules in `cycle` undo each other's work
    FAILURE_TOO_LARGE // past MAX_EXPANSION
} FailureKind;

// One application of a rule.
typedef struct LegalizeStep {
    const struct LegalizeStep *cause; // the step that made the instruction; NULL for the user's own
    Query query;
    Decision decision;
} LegalizeStep;

typedef struct {
    FailureKind failure;
    Instr *instr; // where it stopped; the function stays as it was at that point
    Decision decision;
    const LegalizeStep *cause; // of that instruction
    VEC(RuleOrigin) cycle;
} LegalizeResult;

// Follows the work, for traces. An Observer on the function sees the edits of each step.
typedef struct LegalizeListener {
    // `decision` is NULL for an attempt of the artifact combiner.
    void (*before_step)(struct LegalizeListener *listener, Instr *instr, const Decision *decision);
    // May be NULL.
    void (*after_step)(struct LegalizeListener *listener, Instr *instr, Outcome outcome);
} LegalizeListener;

// `listener` may be NULL. The caller sets the function's properties.
LegalizeResult legalize_function(Function *function, Rulebook *rules, LegalizeListener *listener);

// For actions whose output depends on what else is legal, by the rules of the builder's function.
Decision legalizer_decide(Builder *b, const Query *query);
Action legalizer_action(Builder *b, Opcode opcode, Type type0, Type type1);
