#include "legalizer/rules/explain.h"

#include "legalizer/rules/book.h"

typedef struct {
    Arena *arena;
    const RuleContext *context;
    const Query *query;
    RuleTrials trials;
} Inquiry;

static bool holds(const Inquiry *inquiry, const Node *condition)
{
    return !condition || evaluate_node(condition, inquiry->context, inquiry->query).number;
}

static void find_failed_part(const Inquiry *inquiry, const Node *node, RuleTrial *trial)
{
    for (;;) {
        while (node->op == NODE_AND)
            node = node->operands.items[holds(inquiry, node->operands.items[0])];
        VEC_PUSH(inquiry->arena, &trial->failed, node->origin);
        trial->lacks_feature = node->op == NODE_FEATURE;
        if (node->op != NODE_NAMED)
            return;
        node = node->operands.items[0];
    }
}

static bool try_rules(Inquiry *inquiry, RuleList rules, unsigned depth)
{
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = &rules.items[i];
        RuleTrial trial = {rule->origin, depth, holds(inquiry, rule->guard)};
        if (!trial.fired)
            find_failed_part(inquiry, rule->guard, &trial);
        unsigned index = inquiry->trials.count;
        VEC_PUSH(inquiry->arena, &inquiry->trials, trial);
        if (trial.fired && rule->is_shorthand) {
            trial.fired = try_rules(inquiry, rule->body, depth + 1);
            inquiry->trials.items[index] = trial;
        }
        if (trial.fired)
            return true;
    }
    return false;
}

RuleTrials rulebook_trials(Arena *arena, Rulebook *book, const RuleContext *context,
                           const Query *query)
{
    Inquiry inquiry = {arena, context, query};
    try_rules(&inquiry, rules_for_query(book, query), 0);
    return inquiry.trials;
}

static void flip(Subtarget *subtarget, FeatureId feature)
{
    subtarget->features.words[feature / 64] ^= UINT64_C(1) << (feature % 64);
}

Decision rulebook_decide_flipped(Rulebook *book, const RuleContext *context, const Query *query,
                                 FeatureId feature)
{
    Subtarget changed = *context->subtarget;
    flip(&changed, feature);
    return decide_by_rules(rules_for_query(book, query), &(RuleContext){&changed, context->options},
                           query);
}

bool decisions_agree(const Decision *a, const Decision *b)
{
    return a->action == b->action && a->type_index == b->type_index &&
           type_equal(a->type, b->type) && a->custom == b->custom;
}

// Walks from one set of features to the other. Each feature that changes the decision on the way
// counts, unless the decision at the end of the walk is the same without it.
FeatureList rulebook_features_between(Arena *arena, Rulebook *book, const RuleContext *a,
                                      const RuleContext *b, const Query *query)
{
    RuleList rules = rules_for_query(book, query);
    Subtarget between = *a->subtarget;
    RuleContext context = {&between, a->options};
    Decision goal = decide_by_rules(rules, b, query);
    Decision current = decide_by_rules(rules, a, query);
    FeatureList on_the_way = {0};
    FeatureList needed = {0};
    for (FeatureId feature = 0; feature < between.target->feature_count; feature++) {
        if (has_feature(&between, feature) == has_feature(b->subtarget, feature))
            continue;
        Decision without = rulebook_decide_flipped(book, b, query, feature);
        if (!decisions_agree(&without, &goal))
            VEC_PUSH(arena, &needed, feature);
        flip(&between, feature);
        Decision next = decide_by_rules(rules, &context, query);
        if (!decisions_agree(&next, &current))
            VEC_PUSH(arena, &on_the_way, feature);
        current = next;
    }
    return needed.count > 0 ? needed : on_the_way;
}

RuleOrigins rulebook_lines(Arena *arena, Rulebook *book, Opcode opcode)
{
    RuleList rules = rules_for_query(book, &(Query){.opcode = opcode});
    RuleOrigins lines = {0};
    for (unsigned i = 0; i < rules.count; i++)
        VEC_PUSH(arena, &lines, rules.items[i].origin);
    return lines;
}
