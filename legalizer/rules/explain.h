// Why the rules decide as they do. All of it comes from the evaluator that legalization uses.
#pragma once

#include "legalizer/rules/rules.h"

typedef VEC(FeatureId) FeatureList;

// Up to and including the one that fires.
RuleTrials rulebook_trials(Arena *arena, Rulebook *book, const RuleContext *context,
                           const Query *query);
// The decision if this one feature were the other way round.
Decision rulebook_decide_flipped(Rulebook *book, const RuleContext *context, const Query *query,
                                 FeatureId feature);
// Would the legalizer do the same? Which line says so does not count.
bool decisions_agree(const Decision *a, const Decision *b);
// Of the features in which the two differ, those that make their decisions differ.
FeatureList rulebook_features_between(Arena *arena, Rulebook *book, const RuleContext *a,
                                      const RuleContext *b, const Query *query);
