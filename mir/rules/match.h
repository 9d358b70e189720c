// Tries rules on an instruction, and applies the one that matches.
#pragma once

#include "mir/rules/syntax.h"

// `builder` may be NULL where nothing is to be applied.
void match_begin(Match *match, Rulebook *book, Instr *root, Builder *builder);
void match_sift_root(Match *match);

// A quick test before rule_matches. It goes by the root's sources as they were when first asked.
static inline bool rule_may_match(const Rule *rule, Match *match)
{
    if (!(rule->sieve.absent_opcodes | rule->sieve.traits))
        return true;
    if (!match->has_sieve)
        match_sift_root(match);
    return !sieves_clash(rule->sieve, match->sieve);
}

// Its features, its pattern and its guard. Nothing here changes the function.
bool rule_matches(const Rule *rule, Match *match);
// Emits the result of the rule that has just matched. The root is the caller's to erase, or to look
// at again. A result that makes no valid instruction is an error at the rule's line.
Outcome rule_apply(const Rule *rule, Match *match);

// Counts the rule as fired, with the faults that it asked about. rule_apply does this itself.
void match_note_fired(const Match *match, const Rule *rule);

// Follows the work, for traces. An Observer on the function sees the edits of each step.
typedef struct RuleListener {
    void (*before_step)(struct RuleListener *listener, Instr *instr);
    // `rule` is NULL where none applied.
    void (*after_step)(struct RuleListener *listener, const Rule *rule);
    // May be NULL. A pass whose guards need its own state shows the rules that it is about to try.
    void (*before_matching)(struct RuleListener *listener, RuleList rules, Match *match);
} RuleListener;

// Applies the first rule that matches and does not decline, and gives it; NULL if there is none.
const Rule *apply_first_rule(RuleList rules, Match *match, Outcome *outcome);

// For a result that cannot be emitted. It keeps the first complaint, and nothing is emitted after
// it.
RuleValue fail_rule(Match *match, const Node *node, const char *error);
RuleValue evaluate_node(const Node *node, Match *match);
// Rules in blocks of opcodes count an instruction's register operands only, from 0. NO_REG past the
// last.
Reg nth_register(const Instr *instr, unsigned ordinal);

// Why a rule was tried in vain, if it was. The lines of a shorthand follow its use, one level
// deeper.
typedef struct {
    const Rule *rule;
    unsigned depth;
    bool fired;
    // How far it came: 0 if the processor rules it out, then a step for each node, then its guard.
    unsigned progress;
    Text part; // of the pattern, that did not match; and why
    const char *reason;
    // The part of its guard that did not hold, then that of the definition behind it, and so on.
    RuleOrigins failed;
    bool lacks_feature; // the last of these is a feature that is off
} RuleTrial;

typedef VEC(RuleTrial) RuleTrials;

// Up to and including the first that matches, or `last` if that is not NULL.
RuleTrials rule_trials(Arena *arena, RuleList rules, Match *match, const Rule *last);
