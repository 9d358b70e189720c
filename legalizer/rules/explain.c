#include "legalizer/rules/explain.h"

RuleTrials rulebook_trials(Arena *arena, Rulebook *book, const RuleContext *context,
                           const Query *query)
{
    Match match;
    match_begin_query(&match, book, context, query);
    return rule_trials(arena, rules_for_query(book, query), &match, NULL);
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
    return decide_by_rules(book, &(RuleContext){&changed, context->options}, query);
}

bool decisions_agree(const Decision *a, const Decision *b)
{
    return a->action == b->action && a->type_index == b->type_index &&
           type_equal(a->type, b->type) && text_equal(a->custom, b->custom);
}

// Walks from one set of features to the other. Each feature that changes the decision on the way
// counts, unless the decision at the end of the walk is the same without it.
FeatureList rulebook_features_between(Arena *arena, Rulebook *book, const RuleContext *a,
                                      const RuleContext *b, const Query *query)
{
    Subtarget between = *a->subtarget;
    RuleContext context = {&between, a->options};
    Decision goal = decide_by_rules(book, b, query);
    Decision current = decide_by_rules(book, a, query);
    FeatureList on_the_way = {0};
    FeatureList needed = {0};
    for (FeatureId feature = 0; feature < between.target->feature_count; feature++) {
        if (has_feature(&between, feature) == has_feature(b->subtarget, feature))
            continue;
        Decision without = rulebook_decide_flipped(book, b, query, feature);
        if (!decisions_agree(&without, &goal))
            VEC_PUSH(arena, &needed, feature);
        flip(&between, feature);
        Decision next = decide_by_rules(book, &context, query);
        if (!decisions_agree(&next, &current))
            VEC_PUSH(arena, &on_the_way, feature);
        current = next;
    }
    return needed.count > 0 ? needed : on_the_way;
}
