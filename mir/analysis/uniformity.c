// Divergence spreads in three ways: to a value's users; from a branch to the PHIs where its paths
// meet again; and from a branch that lets threads leave a cycle at different times, to whatever
// uses the cycle's values outside it.
#include "mir/analysis/uniformity.h"

#include "mir/analysis/dominators.h"
#include "mir/analysis/joins.h"

typedef struct {
    const Function *function;
    const UniformityTarget *target;
    Divergence found;
    Dominators dominators;
    JoinFinder finder;
    bool *has_divergent_branch; // by block number
    bool *is_join;              // by block number
    bool *is_marked;            // by instruction id
    bool *has_divergent_exit;   // by the number of a cycle's header
    bool *has_divergent_entry;  // likewise
    VEC(const Instr *) work;    // divergent, and yet to be followed
} Analysis;

static void mark_instr(Analysis *a, const Instr *instr)
{
    if (a->is_marked[instr->id] || a->target->of_instr(instr) == UNIFORM_ALWAYS)
        return;
    a->is_marked[instr->id] = true;
    bool has_changed = false;
    if (instr_is(instr, OPCODE_TERMINATOR)) {
        has_changed = !a->has_divergent_branch[instr->block->number];
        a->has_divergent_branch[instr->block->number] = true;
    }
    for (unsigned i = 0; i < instr->operand_count && !instr_is(instr, OPCODE_TERMINATOR); i++) {
        Reg reg = instr_reg(instr, i);
        if (!operand_is_def(&instr->operands[i]) || !reg_is_virtual(reg) ||
            a->found.is_divergent[reg_index(reg)] || a->target->is_scalar(a->function, reg))
            continue;
        a->found.is_divergent[reg_index(reg)] = has_changed = true;
    }
    if (has_changed)
        VEC_PUSH(a->function->arena, &a->work, instr);
}

// Undefined values and the PHI's own do not count.
static bool merges_one_value(const Instr *phi)
{
    Reg only = NO_REG;
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        Reg value = instr_reg(phi, i);
        const Instr *def = reg_def(phi->function, value);
        if (def && (def == phi || def->opcode == OP_IMPLICIT_DEF || def->opcode == G_IMPLICIT_DEF))
            continue;
        if (reg_is_valid(only) && !reg_equal(only, value))
            return false;
        only = value;
    }
    return true;
}

static void mark_join(Analysis *a, const Block *block)
{
    if (a->is_join[block->number])
        return;
    a->is_join[block->number] = true;
    for (const Instr *phi = block->first; phi && instr_is(phi, OPCODE_PHI); phi = phi->next)
        if (!merges_one_value(phi))
            mark_instr(a, phi);
}

static bool is_in(const Analysis *a, const Cycle *cycle, const Block *block)
{
    return cycle_contains(&a->found.cycles, cycle, block);
}

static bool dominates_an_exit(const Analysis *a, const Cycle *cycle, const Block *block)
{
    for (unsigned i = 0; i < cycle->exits.count; i++)
        if (block_dominates(&a->dominators, block, cycle->exits.items[i]))
            return true;
    return false;
}

// A value from a block that dominates no exit can only leave through a PHI, so its uses are not
// temporal ones.
static void mark_uses_outside(Analysis *a, const Cycle *cycle, const Instr *instr)
{
    for (unsigned i = 0; i < instr_result_count(instr); i++) {
        FOR_EACH_USE(use, a->function, instr_reg(instr, i)) {
            if (is_in(a, cycle, use->parent->block))
                continue;
            mark_instr(a, use->parent);
            if (dominates_an_exit(a, cycle, instr->block))
                VEC_PUSH(a->function->arena, &a->found.temporal_uses,
                         (TemporalUse){use->reg, use->parent, cycle});
        }
    }
}

// `part` is the cycle, or one inside it.
static void mark_cycle_uses(Analysis *a, const Cycle *cycle, const Cycle *part)
{
    for (uint32_t i = 0; i < part->members.count; i++) {
        const Block *block = part->members.items[i];
        if (a->found.cycles.innermost[block->number] != part)
            mark_cycle_uses(a, cycle, a->found.cycles.innermost[block->number]);
        else
            FOR_EACH_INSTR(instr, block)
                mark_uses_outside(a, cycle, instr);
    }
}

static bool lies_in_divergent_cycle(const Analysis *a, const Cycle *cycle)
{
    while (cycle && !a->has_divergent_entry[cycle->header->number])
        cycle = cycle->parent;
    return cycle != NULL;
}

// Threads reach `exit` in different iterations of every cycle that they leave on the way. Like llc,
// this goes by the depth of the exit's cycle, though that may be another one.
static void mark_exit(Analysis *a, const Block *branch, const Block *exit)
{
    const Cycles *cycles = &a->found.cycles;
    const Cycle *cycle = cycles->innermost[branch->number];
    const Cycle *of_exit = cycles->innermost[exit->number];
    while (cycle->parent && cycle->parent->depth > (of_exit ? of_exit->depth : 0))
        cycle = cycle->parent;
    if (a->has_divergent_exit[cycle->header->number])
        return;
    a->has_divergent_exit[cycle->header->number] = true;
    if (!cycles->is_irreducible || !lies_in_divergent_cycle(a, cycle))
        mark_cycle_uses(a, cycle, cycle);
}

static bool strictly_dominates(const Analysis *a, const Block *above, const Block *below)
{
    return above != below && block_dominates(&a->dominators, above, below);
}

// The irreducible cycle that threads enter at different blocks to reach this join, or NULL. See the
// "diverged entry criterion" in LLVM's Convergence And Uniformity.
static const Cycle *cycle_with_divergent_entry(const Analysis *a, const Block *branch,
                                               const Block *join)
{
    const Cycle *entered = NULL;
    const Cycle *shared = a->found.cycles.innermost[join->number];
    for (; shared && !is_in(a, shared, branch); shared = shared->parent)
        entered = shared;
    if (!shared || cycle_is_reducible(shared) || strictly_dominates(a, branch, join) ||
        strictly_dominates(a, shared->header, join))
        return entered && !cycle_is_reducible(entered) ? entered : NULL;
    while (shared->parent && !strictly_dominates(a, shared->parent->header, join))
        shared = shared->parent;
    return shared;
}

static void mark_whole_cycle(Analysis *a, const Cycle *cycle)
{
    if (lies_in_divergent_cycle(a, cycle))
        return;
    a->has_divergent_entry[cycle->header->number] = true;
    for (uint32_t place = cycle->first_place; place <= cycle->last_place; place++)
        FOR_EACH_INSTR(instr, a->found.cycles.order.items[place])
            if (!instr_is(instr, OPCODE_TERMINATOR))
                mark_instr(a, instr);
}

static void follow_branch(Analysis *a, const Block *branch)
{
    if (a->found.cycles.places[branch->number] == UNREACHED)
        return;
    find_joins(&a->finder, branch);
    for (uint32_t i = 0; i < a->finder.joins.count; i++) {
        const Block *join = a->finder.joins.items[i];
        const Cycle *cycle =
            a->found.cycles.is_irreducible ? cycle_with_divergent_entry(a, branch, join) : NULL;
        if (cycle)
            mark_whole_cycle(a, cycle);
        else
            mark_join(a, join);
    }
    for (uint32_t i = 0; i < a->finder.exits.count; i++)
        mark_exit(a, branch, a->finder.exits.items[i]);
}

static void mark_users(Analysis *a, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Reg reg = instr_reg(instr, i);
        if (operand_is_def(&instr->operands[i]) && reg_is_virtual(reg) &&
            a->found.is_divergent[reg_index(reg)])
            FOR_EACH_USE(use, a->function, reg)
                mark_instr(a, use->parent);
    }
}

// The order decides that of the temporal uses, which shows in llc's output.
static void propagate(Analysis *a)
{
    for (uint32_t i = 0, source_count = a->work.count; i < source_count; i++)
        mark_users(a, a->work.items[i]);
    while (a->work.count > 0) {
        const Instr *instr = VEC_POP(&a->work);
        if (instr_is(instr, OPCODE_TERMINATOR))
            follow_branch(a, instr->block);
        mark_users(a, instr);
    }
}

Divergence find_divergence(const Function *function, const UniformityTarget *target)
{
    Arena *arena = function->arena;
    Analysis a = {
        .function = function,
        .target = target,
        .found = {ARENA_ARRAY(arena, bool, function->regs.count), .cycles = find_cycles(function)},
        .dominators = find_dominators(function),
        .has_divergent_branch = ARENA_ARRAY(arena, bool, function->block_count),
        .is_join = ARENA_ARRAY(arena, bool, function->block_count),
        .is_marked = ARENA_ARRAY(arena, bool, function->instr_id_count),
        .has_divergent_exit = ARENA_ARRAY(arena, bool, function->block_count),
        .has_divergent_entry = ARENA_ARRAY(arena, bool, function->block_count)};
    a.finder = join_finder(function, &a.found.cycles, a.has_divergent_branch);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (target->of_instr(instr) == UNIFORM_NEVER)
                mark_instr(&a, instr);
    propagate(&a);
    return a.found;
}
