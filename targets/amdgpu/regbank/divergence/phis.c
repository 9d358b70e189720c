// A PHI of divergent conditions becomes a variable into which each predecessor merges its lanes.
// What is left to decide is where the variable starts: before a loop that the PHI's value outlives,
// or else before the blocks that a wave may visit one after the other.
#include "targets/amdgpu/regbank/divergence/divergence.h"

#include <stdlib.h>

typedef struct {
    Reg value;
    Block *block;
    uint32_t dominance; // lower than that of the blocks that it dominates
    uint32_t position;  // among the PHI's
    Reg merged;         // NO_REG where the value is taken as it is
} Incoming;

typedef struct {
    MaskLowering *lowering;
    Arena *arena;
    Dominators dominators;
    Dominators post_dominators;
    RegClassId wave_class;
    // For the PHI in hand.
    Instr *phi;
    VEC(Incoming) incoming;
    BlockList region;
    const Instr **region_of;  // by block number: the last PHI whose region held it
    const Instr **started_at; // by block number: the last PHI whose variable starts there
} PhiLowering;

static bool is_in_region(const PhiLowering *p, const Block *block)
{
    return p->region_of[block->number] == p->phi;
}

static void add_to_region(PhiLowering *p, Block *block)
{
    if (!is_in_region(p, block))
        VEC_PUSH(p->arena, &p->region, block);
    p->region_of[block->number] = p->phi;
}

static void clear_region(PhiLowering *p)
{
    while (p->region.count > 0)
        p->region_of[VEC_POP(&p->region)->number] = NULL;
}

static int compare_incoming(const void *a, const void *b)
{
    const Incoming *left = a;
    const Incoming *right = b;
    if (left->dominance != right->dominance)
        return left->dominance < right->dominance ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

static void collect_incoming(PhiLowering *p)
{
    p->incoming.count = 0;
    for (unsigned i = 1; i < p->phi->operand_count; i += 2) {
        Block *block = p->phi->operands[i + 1].block;
        VEC_PUSH(
            p->arena, &p->incoming,
            (Incoming){instr_reg(p->phi, i), block, p->dominators.nodes[block->number].first, i});
    }
    if (p->incoming.count > 1)
        qsort(p->incoming.items, p->incoming.count, sizeof(Incoming), compare_incoming);
}

// The first block that all paths from the PHI and its users reach; NULL if they end apart.
static Block *end_of_uses(const PhiLowering *p)
{
    Block *end = p->phi->block;
    FOR_EACH_USE(use, p->phi->function, instr_result(p->phi))
        end = common_dominator(&p->post_dominators, end, use->parent->block);
    return end;
}

// Grows the region by what its blocks from `first` on lead to, but not beyond `bound`. True if it
// comes back to the PHI's block.
static bool extend_region(PhiLowering *p, uint32_t first, const Block *bound)
{
    bool comes_back = false;
    for (uint32_t i = first; i < p->region.count; i++) {
        const Block *block = p->region.items[i];
        for (unsigned k = 0; block != bound && k < block->successors.count; k++) {
            comes_back |= block->successors.items[k].block == p->phi->block;
            add_to_region(p, block->successors.items[k].block);
        }
    }
    return comes_back;
}

// Can lanes come back to the PHI while others, which wait further on, still need its value? The
// region then holds the blocks up to the first post-dominator that shows it.
static bool outlives_loop(PhiLowering *p)
{
    const Block *end = end_of_uses(p);
    Block *bound = p->phi->block;
    if (!p->lowering->divergence.cycles.innermost[bound->number])
        return false;
    add_to_region(p, bound);
    while (bound != end) {
        // The old bound is yet to be followed, so it goes last.
        uint32_t at = p->region.count - 1;
        while (at > 0 && p->region.items[at] != bound)
            at--;
        p->region.items[at] = VEC_LAST(&p->region);
        VEC_LAST(&p->region) = bound;
        bound = immediate_dominator(&p->post_dominators, bound);
        if (extend_region(p, p->region.count - 1, bound))
            return true;
    }
    clear_region(p);
    return false;
}

static void start_before_loop(PhiLowering *p)
{
    for (uint32_t i = 0; i < p->incoming.count; i++)
        add_to_region(p, p->incoming.items[i].block);
    Block *top = p->phi->block;
    for (uint32_t i = 0; i < p->region.count; i++)
        top = common_dominator(&p->dominators, top, p->region.items[i]);
    if (!is_in_region(p, top))
        define_undefined_mask(p->lowering, top);
    for (unsigned i = 0; is_in_region(p, top) && i < top->predecessors.count; i++)
        if (!is_in_region(p, top->predecessors.items[i]))
            define_undefined_mask(p->lowering, top->predecessors.items[i]);
}

static bool changes_active_lanes(const Block *block)
{
    for (const Instr *instr = block_first_terminator(block); instr; instr = instr->next)
        if (instr->opcode == OP_SI_IF || instr->opcode == OP_SI_ELSE || instr->opcode == OP_SI_LOOP)
            return true;
    return false;
}

static void push_successors(PhiLowering *p, BlockList *work, const Block *block)
{
    for (unsigned i = 0; i < block->successors.count; i++)
        VEC_PUSH(p->arena, work, block->successors.items[i].block);
}

// After a divergent branch the wave goes through the other side before it comes to the PHI.
static void find_detours(PhiLowering *p)
{
    BlockList work = {0};
    add_to_region(p, p->phi->block);
    for (uint32_t i = 0; i < p->incoming.count; i++) {
        Block *block = p->incoming.items[i].block;
        add_to_region(p, block);
        if (block != p->phi->block && changes_active_lanes(block) &&
            block_dominates(&p->post_dominators, p->phi->block, block))
            push_successors(p, &work, block);
    }
    while (work.count > 0) {
        Block *block = VEC_POP(&work);
        if (!is_in_region(p, block))
            push_successors(p, &work, block);
        add_to_region(p, block);
    }
}

static bool follows_region(const PhiLowering *p, const Block *block)
{
    for (unsigned i = 0; i < block->predecessors.count; i++)
        if (is_in_region(p, block->predecessors.items[i]))
            return true;
    return false;
}

static void start_before_detours(PhiLowering *p)
{
    for (uint32_t i = 0; i < p->region.count; i++) {
        const Block *block = p->region.items[i];
        bool merges = follows_region(p, block);
        for (unsigned k = 0; merges && k < block->predecessors.count; k++) {
            Block *from = block->predecessors.items[k];
            if (is_in_region(p, from) || p->started_at[from->number] == p->phi)
                continue;
            p->started_at[from->number] = p->phi;
            define_undefined_mask(p->lowering, from);
        }
    }
}

static void define_incoming(PhiLowering *p, Incoming *incoming, bool is_in_loop)
{
    MaskLowering *l = p->lowering;
    Block *block = incoming->block;
    bool merges = is_in_loop || (block != p->phi->block && follows_region(p, block));
    Reg mask = merges ? new_lane_mask(l) : new_reg_of_class(&l->builder, S1, p->wave_class);
    if (merges) {
        incoming->merged = mask;
    } else {
        builder_move(&l->builder, block, block_first_terminator(block));
        build_copy(&l->builder, mask, incoming->value);
    }
    ssa_define_at_end(&l->ssa, block, mask);
}

static void lower_phi(PhiLowering *p)
{
    MaskLowering *l = p->lowering;
    Block *block = p->phi->block;
    Reg result = instr_result(p->phi);
    RegClassId own = reg_info(block->function, result)->reg_class;
    RegClassId common = own ? amdgpu_target.common_subclass(own, p->wave_class) : 0;
    l->mask_class = common ? common : p->wave_class;
    l->mask_type = reg_type(block->function, result);
    reg_set_class(block->function, result, l->mask_class);
    collect_incoming(p);
    ssa_begin_variable(&l->ssa, result);
    bool is_in_loop = outlives_loop(p);
    if (is_in_loop) {
        start_before_loop(p);
    } else {
        find_detours(p);
        start_before_detours(p);
    }
    for (uint32_t i = 0; i < p->incoming.count; i++)
        define_incoming(p, &p->incoming.items[i], is_in_loop);
    // LLVM 23 places the PHIs before it merges anything.
    if (is_since_23(block->function))
        ssa_value_at_start(&l->ssa, block);
    for (uint32_t i = 0; i < p->incoming.count; i++) {
        const Incoming *incoming = &p->incoming.items[i];
        if (reg_is_valid(incoming->merged))
            build_mask_merge(l, incoming->block, incoming->merged, incoming->value);
    }
    Reg value = ssa_value_at_start(&l->ssa, block);
    builder_move(&l->builder, block, block_first_non_phi(block));
    build_copy(&l->builder, result, value);
    instr_erase(p->phi);
    clear_region(p);
}

void lower_divergent_phis(MaskLowering *l)
{
    Function *function = l->builder.function;
    Arena *arena = function->arena;
    InstrList phis = {0};
    FOR_EACH_BLOCK(block, function)
        for (Instr *phi = block->first; phi && instr_is(phi, OPCODE_PHI); phi = phi->next)
            if (phi->opcode == G_PHI && type_equal(instr_type(phi, 0), S1) &&
                l->divergence.is_divergent[reg_index(instr_result(phi))])
                VEC_PUSH(arena, &phis, phi);
    if (phis.count == 0)
        return;
    PhiLowering p = {l,
                     arena,
                     find_dominators(function),
                     find_post_dominators(function),
                     l->mask_class,
                     .region_of = ARENA_ARRAY(arena, const Instr *, function->block_count),
                     .started_at = ARENA_ARRAY(arena, const Instr *, function->block_count)};
    for (uint32_t i = 0; i < phis.count; i++) {
        p.phi = phis.items[i];
        l->builder.source_offset = p.phi->source_offset;
        lower_phi(&p);
    }
}
