// Lanes leave a divergent loop in different rounds, and each must keep the values of its last one.
#include "mir/support/bits.h"
#include "regbank/repair.h"
#include "targets/amdgpu/regbank/divergence/divergence.h"
#include "targets/amdgpu/regbank/regbank.h"

// A condition that is used after loops, and the outermost of those.
typedef struct {
    Reg condition;
    const Cycle *cycle;
} Escape;

typedef struct {
    Escape *slots;
    uint32_t capacity;
    uint32_t count;
} Escapes;

static void replace_in(Instr *user, Reg from, Reg to)
{
    for (unsigned i = 0; i < user->operand_count; i++)
        if (operand_is_reg(&user->operands[i]) && reg_equal(instr_reg(user, i), from))
            instr_set_reg(user, i, to);
}

// A copy that names exec goes to a vgpr, of which each round writes only its own lanes.
static void keep_uniform_values(MaskLowering *l, Reg *stand_ins)
{
    Builder *b = &l->builder;
    const bool *is_lane_mask = find_numeric_lane_masks(b->function);
    for (uint32_t i = 0; i < l->divergence.temporal_uses.count; i++) {
        Reg value = l->divergence.temporal_uses.items[i].reg;
        uint32_t index = reg_index(value);
        if (type_equal(type_of(b, value), S1) || !type_is_valid(type_of(b, value)) ||
            l->divergence.is_divergent[index] || is_lane_mask[index] ||
            reg_is_valid(stand_ins[index]))
            continue;
        builder_move_past(b, reg_def(b->function, value));
        stand_ins[index] = new_reg(b, type_of(b, value));
        build_machine(b, OP_COPY, def_operand(stand_ins[index]), use_operand(value),
                      flagged_reg_operand(amdgpu_exec(b->function->subtarget), REG_IMPLICIT));
    }
}

// llc takes the conditions in the order of a hash table, which this one shares.
static Escape *slot_of(const Escapes *escapes, Reg condition)
{
    uint32_t at = condition.id * 37U;
    for (uint32_t step = 1;; at += step++) {
        Escape *slot = &escapes->slots[at % escapes->capacity];
        if (!slot->cycle || reg_equal(slot->condition, condition))
            return slot;
    }
}

static void grow(Arena *arena, Escapes *escapes)
{
    Escapes old = *escapes;
    escapes->capacity = old.capacity ? MAX(2 * old.capacity, 64) : 4;
    escapes->slots = ARENA_ARRAY(arena, Escape, escapes->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].cycle)
            *slot_of(escapes, old.slots[i].condition) = old.slots[i];
}

static void note_escape(MaskLowering *l, Escapes *escapes, const TemporalUse *use)
{
    bool is_new = escapes->count == 0 || !slot_of(escapes, use->reg)->cycle;
    if (is_new && 4 * ++escapes->count >= 3 * escapes->capacity)
        grow(l->builder.arena, escapes);
    Escape *slot = slot_of(escapes, use->reg);
    if (is_new || cycle_contains(&l->divergence.cycles, use->cycle, slot->cycle->header))
        *slot = (Escape){use->reg, use->cycle};
}

static Reg merge_over_rounds(MaskLowering *l, Escape escape)
{
    Block *block = reg_def(l->builder.function, escape.condition)->block;
    Reg merged = new_lane_mask(l);
    ssa_begin_variable(&l->ssa, merged);
    ssa_define_at_end(&l->ssa, block, merged);
    for (uint32_t i = 0; i < escape.cycle->entries.count; i++) {
        BlockList predecessors = escape.cycle->entries.items[i]->predecessors;
        for (uint32_t k = 0; k < predecessors.count; k++)
            if (!cycle_contains(&l->divergence.cycles, escape.cycle, predecessors.items[k]))
                define_undefined_mask(l, predecessors.items[k]);
    }
    build_mask_merge(l, block, merged, escape.condition);
    return merged;
}

static void keep_conditions(MaskLowering *l, Reg *stand_ins)
{
    Escapes escapes = {0};
    for (uint32_t i = 0; i < l->divergence.temporal_uses.count; i++)
        if (type_equal(type_of(&l->builder, l->divergence.temporal_uses.items[i].reg), S1))
            note_escape(l, &escapes, &l->divergence.temporal_uses.items[i]);
    for (uint32_t i = 0; i < escapes.capacity; i++)
        if (escapes.slots[i].cycle)
            stand_ins[reg_index(escapes.slots[i].condition)] =
                merge_over_rounds(l, escapes.slots[i]);
}

void amdgpu_lower_divergence(Function *function)
{
    bool is_short = has_feature(function->subtarget, FEATURE_WAVEFRONTSIZE32);
    MaskLowering l = {plain_builder(function), find_divergence(function, &amdgpu_uniformity),
                      ssa_updater(function), is_short ? CLASS_SREG_32 : CLASS_SREG_64, S1};
    if (l.divergence.temporal_uses.count > 0) {
        Reg *stand_ins = ARENA_ARRAY(function->arena, Reg, function->regs.count);
        keep_uniform_values(&l, stand_ins);
        keep_conditions(&l, stand_ins);
        for (uint32_t i = 0; i < l.divergence.temporal_uses.count; i++) {
            const TemporalUse *use = &l.divergence.temporal_uses.items[i];
            if (reg_is_valid(stand_ins[reg_index(use->reg)]))
                replace_in(use->user, use->reg, stand_ins[reg_index(use->reg)]);
        }
    }
    lower_divergent_phis(&l);
}
