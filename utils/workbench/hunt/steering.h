// Chooses what to generate next, and prefers rules that have not fired.
#pragma once

#include "mir/support/random.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/generate/generate.h"

typedef struct {
    const Rule *rule; // in the first worker's rulebook
    Opcode opcode;
    IntrinsicId intrinsic;
    unsigned index; // among that operation's rules
    unsigned tries;
    bool has_fired;
} RuleCoverage;

typedef VEC(RuleCoverage) RuleCoverages;

// For one GPU.
typedef struct {
    Subtarget subtarget;
    RuleCoverages by_kind[RULE_KIND_COUNT];
    VEC(unsigned) edited[RULE_KIND_COUNT]; // places in `by_kind`
} Steering;

// Lists the rules whose operations the generator can write. The subtarget is set already.
void steering_start(Steering *steering, Arena *arena, Worker *worker);
// Marks the rules that have fired in any of the workers.
void steering_update(Steering *steering, Worker *workers, unsigned count);
// Aims at a rule of this kind. Where there is none, the recipe stays as it is.
void steer(Steering *steering, RuleKind kind, Random *random, Recipe *recipe);
