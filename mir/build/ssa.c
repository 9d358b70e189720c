// A search goes backwards from a block until it meets definitions. Within the region that it
// covers, a block needs a PHI if a definition lies between a predecessor and its dominator.
#include "mir/build/ssa.h"

struct SsaBlock {
    Block *block;
    uint32_t variable; // that `value` and `entry_phi` belong to
    Reg value;         // at the end
    Reg entry_phi;     // may be NO_REG

    // The rest belongs to one search.
    uint32_t search;
    uint32_t rank; // in post-order from the definitions, from 1; 0 where none reaches
    bool is_queued;
    bool is_expanded;
    SsaBlock *dominator;
    SsaBlock *source; // whose value it has: itself if it defines one or needs a PHI
};

typedef VEC(SsaBlock *) SsaBlocks;

typedef struct {
    SsaUpdater *ssa;
    Arena *arena;
    SsaBlocks open; // the blocks without a value, in post-order
    SsaBlock top;   // stands above all definitions
} Region;

SsaUpdater ssa_updater(Function *function)
{
    SsaUpdater ssa = {function, ARENA_ARRAY(function->arena, SsaBlock, function->block_count)};
    FOR_EACH_BLOCK(block, function)
        ssa.blocks[block->number].block = block;
    return ssa;
}

void ssa_begin_variable(SsaUpdater *ssa, Reg model)
{
    ssa->variable++;
    ssa->model = model;
}

static SsaBlock *state_of(const SsaUpdater *ssa, const Block *block)
{
    SsaBlock *state = &ssa->blocks[block->number];
    if (state->variable != ssa->variable)
        *state = (SsaBlock){state->block, ssa->variable};
    return state;
}

static SsaBlock *predecessor(const SsaUpdater *ssa, const SsaBlock *state, unsigned index)
{
    return state_of(ssa, state->block->predecessors.items[index]);
}

void ssa_define_at_end(SsaUpdater *ssa, const Block *block, Reg value)
{
    state_of(ssa, block)->value = value;
}

static Reg insert_definition(const SsaUpdater *ssa, Opcode opcode, Block *block, Instr *position)
{
    Instr *instr = instr_create(ssa->function, opcode, 1 + 2 * block->predecessors.count);
    instr_add(instr, def_operand(reg_create_like(ssa->function, ssa->model)));
    instr->source_offset = block->source_offset;
    instr_insert(instr, block, position);
    return instr_result(instr);
}

static void define_as_undefined(const SsaUpdater *ssa, SsaBlock *state)
{
    state->value =
        insert_definition(ssa, OP_IMPLICIT_DEF, state->block, block_first_non_phi(state->block));
}

static void fill_phi(const SsaUpdater *ssa, const SsaBlock *state, Reg result)
{
    Instr *phi = reg_def(ssa->function, result);
    for (unsigned i = 0; i < state->block->predecessors.count; i++) {
        const SsaBlock *from = predecessor(ssa, state, i);
        instr_add(phi, use_operand(from->value));
        instr_add(phi, block_operand(from->block));
    }
}

static void join_search(const SsaUpdater *ssa, SsaBlock *state)
{
    *state = (SsaBlock){state->block, state->variable,
                        state->value, state->entry_phi,
                        ssa->search,  .source = reg_is_valid(state->value) ? state : NULL};
}

// Gives the definitions that it meets.
static SsaBlocks search_backwards(const Region *r, SsaBlock *start)
{
    SsaBlocks definitions = {0};
    SsaBlocks work = {0};
    join_search(r->ssa, start);
    VEC_PUSH(r->arena, &work, start);
    while (work.count > 0) {
        const SsaBlock *state = VEC_POP(&work);
        for (unsigned i = 0; i < state->block->predecessors.count; i++) {
            SsaBlock *from = predecessor(r->ssa, state, i);
            if (from->search == r->ssa->search)
                continue;
            join_search(r->ssa, from);
            from->is_queued = from->source != NULL;
            from->dominator = from->source ? (SsaBlock *)&r->top : NULL;
            VEC_PUSH(r->arena, from->source ? &definitions : &work, from);
        }
    }
    return definitions;
}

static void rank_blocks(Region *r, SsaBlocks definitions)
{
    SsaBlocks stack = {0};
    while (definitions.count > 0)
        VEC_PUSH(r->arena, &stack, VEC_POP(&definitions));
    while (stack.count > 0) {
        SsaBlock *state = VEC_LAST(&stack);
        if (state->is_expanded) {
            state->rank = r->top.rank++;
            stack.count--;
            if (!state->source)
                VEC_PUSH(r->arena, &r->open, state);
            continue;
        }
        state->is_expanded = true;
        for (unsigned i = 0; i < state->block->successors.count; i++) {
            SsaBlock *next = state_of(r->ssa, state->block->successors.items[i].block);
            if (next->search == r->ssa->search && !next->is_queued) {
                next->is_queued = true;
                VEC_PUSH(r->arena, &stack, next);
            }
        }
    }
}

// A block whose dominator is not known yet is left out.
static SsaBlock *meet(SsaBlock *a, SsaBlock *b)
{
    while (a && b && a != b) {
        if (a->rank < b->rank)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a ? a : b;
}

static bool update_dominator(Region *r, SsaBlock *state)
{
    SsaBlock *dominator = NULL;
    for (unsigned i = 0; i < state->block->predecessors.count; i++) {
        SsaBlock *from = predecessor(r->ssa, state, i);
        if (from->rank == 0) {
            define_as_undefined(r->ssa, from);
            from->source = from;
            from->dominator = &r->top;
            from->rank = r->top.rank++;
        }
        dominator = meet(dominator, from);
    }
    bool changes = dominator != state->dominator;
    state->dominator = dominator;
    return changes;
}

static bool update_source(Region *r, SsaBlock *state)
{
    SsaBlock *source = state->source == state ? state : state->dominator->source;
    for (unsigned i = 0; i < state->block->predecessors.count && source != state; i++)
        for (const SsaBlock *on_way = predecessor(r->ssa, state, i);
             on_way != state->dominator && source != state; on_way = on_way->dominator)
            source = on_way->source == on_way ? state : source;
    bool changes = source != state->source;
    state->source = source;
    return changes;
}

static void repeat_until_stable(Region *r, bool (*update)(Region *r, SsaBlock *state))
{
    for (bool changes = true; changes;) {
        changes = false;
        for (uint32_t i = r->open.count; i-- > 0;)
            changes |= update(r, r->open.items[i]);
    }
}

// NO_REG unless all predecessors are known to have the same one.
static Reg only_incoming_value(const Region *r, const SsaBlock *state)
{
    Reg value = predecessor(r->ssa, state, 0)->source->value;
    for (unsigned i = 1; i < state->block->predecessors.count; i++)
        if (!reg_equal(value, predecessor(r->ssa, state, i)->source->value))
            return NO_REG;
    return value;
}

static void insert_phis(const Region *r)
{
    SsaBlocks with_phi = {0};
    for (uint32_t i = 0; i < r->open.count; i++) {
        SsaBlock *state = r->open.items[i];
        if (state->source != state || reg_is_valid(state->value = only_incoming_value(r, state)))
            continue;
        state->value = insert_definition(r->ssa, OP_PHI, state->block, state->block->first);
        state->entry_phi = state->value;
        VEC_PUSH(r->arena, &with_phi, state);
    }
    for (uint32_t i = 0; i < r->open.count; i++)
        r->open.items[i]->value = r->open.items[i]->source->value;
    while (with_phi.count > 0) {
        const SsaBlock *state = VEC_POP(&with_phi);
        fill_phi(r->ssa, state, state->value);
    }
}

static Reg value_at_end(SsaUpdater *ssa, SsaBlock *state)
{
    if (reg_is_valid(state->value))
        return state->value;
    ssa->search++;
    Region region = {ssa, ssa->function->arena, .top.rank = 1};
    rank_blocks(&region, search_backwards(&region, state));
    if (region.open.count == 0)
        define_as_undefined(ssa, state);
    repeat_until_stable(&region, update_dominator);
    repeat_until_stable(&region, update_source);
    insert_phis(&region);
    return state->value;
}

Reg ssa_value_at_start(SsaUpdater *ssa, Block *block)
{
    SsaBlock *state = state_of(ssa, block);
    if (!reg_is_valid(state->value))
        return value_at_end(ssa, state);
    if (block->predecessors.count == 0)
        return insert_definition(ssa, OP_IMPLICIT_DEF, block,
                                 is_since_23(ssa->function) ? block_first_non_phi(block)
                                                            : block_first_terminator(block));
    Reg first = value_at_end(ssa, predecessor(ssa, state, 0));
    bool are_equal = true;
    for (unsigned i = 1; i < block->predecessors.count; i++)
        are_equal &= reg_equal(first, value_at_end(ssa, predecessor(ssa, state, i)));
    if (!are_equal && !reg_is_valid(state->entry_phi)) {
        state->entry_phi = insert_definition(ssa, OP_PHI, block, block->first);
        fill_phi(ssa, state, state->entry_phi);
    }
    return are_equal ? first : state->entry_phi;
}
