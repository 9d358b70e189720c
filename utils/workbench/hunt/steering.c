#include "utils/workbench/hunt/steering.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

enum { CANDIDATES = 12, FIRED_PENALTY = 3, BUILT_IN_PENALTY = 16 };

static RuleList rules_of(const Steering *steering, Worker *worker, RuleKind kind, Opcode opcode,
                         IntrinsicId intrinsic)
{
    return rulebook_rules(worker_rules(worker), kind, &steering->subtarget, opcode, intrinsic);
}

static void add_rules(Steering *steering, Arena *arena, Worker *worker, Opcode opcode,
                      IntrinsicId intrinsic)
{
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT && generator_has_operation(opcode, intrinsic);
         kind++) {
        RuleList rules = rules_of(steering, worker, kind, opcode, intrinsic);
        for (unsigned i = 0; i < rules.count; i++) {
            if (rules.items[i]->is_edited)
                VEC_PUSH(arena, &steering->edited[kind], steering->by_kind[kind].count);
            VEC_PUSH(arena, &steering->by_kind[kind],
                     (RuleCoverage){rules.items[i], opcode, intrinsic, i});
        }
    }
}

void steering_start(Steering *steering, Arena *arena, Worker *worker)
{
    for (Opcode opcode = 1; opcode < (Opcode)FIRST_TARGET_OPCODE; opcode++)
        add_rules(steering, arena, worker, opcode, 0);
    for (IntrinsicId intrinsic = 1; intrinsic < amdgpu_target.intrinsic_count; intrinsic++)
        add_rules(steering, arena, worker, G_INTRINSIC, intrinsic);
}

void steering_update(Steering *steering, Worker *workers, unsigned count)
{
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        for (unsigned i = 0; i < steering->by_kind[kind].count; i++) {
            RuleCoverage *coverage = &steering->by_kind[kind].items[i];
            for (unsigned k = 0; k < count && !coverage->has_fired; k++)
                coverage->has_fired =
                    *rules_of(steering, &workers[k], kind, coverage->opcode, coverage->intrinsic)
                         .items[coverage->index]
                         ->has_fired;
        }
    }
}

// The cheapest rule is aimed at. Each try costs, so one that cannot fire does not take every turn.
static unsigned cost_of(const RuleCoverage *coverage)
{
    return (coverage->tries + 1) * (coverage->has_fired ? FIRED_PENALTY : 1) *
           (coverage->rule->is_edited ? 1 : BUILT_IN_PENALTY);
}

void steer(Steering *steering, RuleKind kind, Random *random, Recipe *recipe)
{
    const RuleCoverages *coverages = &steering->by_kind[kind];
    // An edited rule is always among the candidates, however many built-in ones there are.
    unsigned edited = steering->edited[kind].count;
    RuleCoverage *best =
        edited ? &coverages->items[steering->edited[kind].items[random_below(random, edited)]]
               : NULL;
    for (unsigned i = 0; i < CANDIDATES && coverages->count > 0; i++) {
        RuleCoverage *candidate = &coverages->items[random_below(random, coverages->count)];
        best = !best || cost_of(candidate) < cost_of(best) ? candidate : best;
    }
    if (!best)
        return;
    best->tries++;
    // A lowering's pattern says little about its types.
    bool follows_pattern =
        best->rule->pattern && (kind != RULES_LOWERING || random_below(random, 2));
    recipe->kind = follows_pattern ? GENERATE_PATTERNS : GENERATE_OPERATIONS;
    recipe->rule = best->rule;
    recipe->opcode = best->opcode;
    recipe->intrinsic = best->intrinsic;
    recipe->length = random_below(random, 3);
}
