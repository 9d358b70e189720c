#include "utils/workbench/hunt/steering.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

enum { RIVALS = 12, FIRED_PENALTY = 3, BUILT_IN_PENALTY = 16 };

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
        for (unsigned i = 0; i < rules.count; i++)
            VEC_PUSH(arena, &steering->by_kind[kind],
                     (Quarry){rules.items[i], opcode, intrinsic, i});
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
            Quarry *quarry = &steering->by_kind[kind].items[i];
            for (unsigned k = 0; k < count && !quarry->has_fired; k++)
                quarry->has_fired =
                    *rules_of(steering, &workers[k], kind, quarry->opcode, quarry->intrinsic)
                         .items[quarry->index]
                         ->has_fired;
        }
    }
}

// A rule that cannot be made to fire loses its lead as it is tried.
static unsigned cost_of(const Quarry *quarry)
{
    return (quarry->tries + 1) * (quarry->has_fired ? FIRED_PENALTY : 1) *
           (quarry->rule->is_edited ? 1 : BUILT_IN_PENALTY);
}

void steer(Steering *steering, RuleKind kind, Random *random, Recipe *recipe)
{
    const Quarries *quarries = &steering->by_kind[kind];
    Quarry *best = NULL;
    for (unsigned i = 0; i < RIVALS && quarries->count > 0; i++) {
        Quarry *rival = &quarries->items[random_below(random, quarries->count)];
        best = !best || cost_of(rival) < cost_of(best) ? rival : best;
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
