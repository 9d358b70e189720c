// Why rules do not match. All of it comes from the matcher and the evaluator that passes use.
#include "mir/rules/interpreter.h"

typedef struct {
    Arena *arena;
    Match *match;
    const Rule *last;
    RuleTrials trials;
} Inquiry;

static void find_failed_part(const Inquiry *inquiry, const Node *node, RuleTrial *trial)
{
    for (;;) {
        while (node->op == NODE_AND)
            node = node->operands
                       .items[evaluate_node(node->operands.items[0], inquiry->match).number != 0];
        VEC_PUSH(inquiry->arena, &trial->failed, node->origin);
        trial->lacks_feature = node->op == NODE_FEATURE;
        if (node->op != NODE_NAMED)
            return;
        node = node->operands.items[0];
    }
}

// The clause of the guard that rules the processor out, or NULL.
static const Node *failed_feature(const Node *node, Match *match)
{
    if (node->op == NODE_AND) {
        const Node *failed = failed_feature(node->operands.items[0], match);
        return failed ? failed : failed_feature(node->operands.items[1], match);
    }
    const Node *tested = node->op == NODE_NOT ? node->operands.items[0] : node;
    return tested->op == NODE_FEATURE && !evaluate_node(node, match).number ? node : NULL;
}

static void find_reason(const Inquiry *inquiry, const Rule *rule, RuleTrial *trial)
{
    Match *match = inquiry->match;
    bool suits_processor = meets_features(rule, match->subtarget);
    Mismatch mismatch = {0};
    if (rule->pattern && !suits_processor) {
        find_failed_part(inquiry, failed_feature(rule->guard, match), trial);
    } else if (rule->pattern && !pattern_matches(rule, match, &mismatch)) {
        trial->progress = 1 + mismatch.node;
        trial->part = rule->pattern->nodes[mismatch.node].text;
        trial->reason = mismatch.reason;
    } else {
        trial->progress = suits_processor ? 1 + MAX_PATTERN_NODES : 0;
        find_failed_part(inquiry, rule->guard, trial);
    }
}

static bool try_rules(Inquiry *inquiry, RuleList rules, unsigned depth)
{
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = rules.items[i];
        if (rule->unread)
            read_rest_of_rule(rule);
        RuleTrial trial = {rule, depth, rule_matches(rule, inquiry->match)};
        if (!trial.fired)
            find_reason(inquiry, rule, &trial);
        unsigned index = inquiry->trials.count;
        VEC_PUSH(inquiry->arena, &inquiry->trials, trial);
        if (trial.fired && rule->is_shorthand) {
            trial.fired = try_rules(inquiry, rule->body, depth + 1);
            inquiry->trials.items[index] = trial;
        }
        if (trial.fired && (!inquiry->last || rule == inquiry->last))
            return true;
    }
    return false;
}

RuleTrials rule_trials(Arena *arena, RuleList rules, Match *match, const Rule *last)
{
    Inquiry inquiry = {arena, match, last};
    try_rules(&inquiry, rules, 0);
    return inquiry.trials;
}
