// Divergence spreads in three ways: to a value's users; from a branch to the PHIs where its paths
// meet again; and from a branch that lets threads leave a cycle at different times, to whatever
// uses the cycle's values outside it.
#include "mir/analysis/uniformity.h"

#include "mir/analysis/cycles.h"

typedef struct {
    const Function *function;
    const UniformityTarget *target;
    Cycles cycles;
    bool *is_divergent;      // by register index
    bool *branches_apart;    // by block number
    bool *is_join;           // by block number
    bool *is_marked;         // by instruction id
    bool *is_left_apart;     // by the number of a cycle's header
    VEC(const Instr *) work; // divergent, and yet to be followed

    // While the paths from one branch are followed. A block's label is the latest block that all
    // those paths to it pass through.
    const Block **labels; // by place
    uint32_t pending;     // labelled, and not yet visited
} Analysis;

static void mark_instr(Analysis *a, const Instr *instr)
{
    if (a->is_marked[instr->id] || a->target->of_instr(instr) == UNIFORM_ALWAYS)
        return;
    a->is_marked[instr->id] = true;
    bool is_news = false;
    if (instr_is(instr, OPCODE_TERMINATOR)) {
        is_news = !a->branches_apart[instr->block->number];
        a->branches_apart[instr->block->number] = true;
    }
    for (unsigned i = 0; i < instr->operand_count && !instr_is(instr, OPCODE_TERMINATOR); i++) {
        Reg reg = instr_reg(instr, i);
        if (!operand_is_def(&instr->operands[i]) || !reg_is_virtual(reg) ||
            a->is_divergent[reg_index(reg)] || a->target->is_scalar(a->function, reg))
            continue;
        a->is_divergent[reg_index(reg)] = is_news = true;
    }
    if (is_news)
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

static void mark_uses_outside(Analysis *a, const Cycle *cycle, const Instr *instr)
{
    for (unsigned i = 0; i < instr_result_count(instr); i++)
        FOR_EACH_USE(use, a->function, instr_reg(instr, i))
            if (!cycle_contains(&a->cycles, cycle, use->parent->block))
                mark_instr(a, use->parent);
}

// Threads reach `exit` in different rounds of every cycle that they leave on the way.
static void mark_exit(Analysis *a, const Block *branch, const Block *exit)
{
    const Cycle *cycle = a->cycles.innermost[branch->number];
    while (cycle->parent && !cycle_contains(&a->cycles, cycle->parent, exit))
        cycle = cycle->parent;
    if (a->is_left_apart[cycle->header->number])
        return;
    a->is_left_apart[cycle->header->number] = true;
    for (uint32_t place = cycle->first_place; place <= cycle->last_place; place++)
        FOR_EACH_INSTR(instr, a->cycles.order.items[place])
            mark_uses_outside(a, cycle, instr);
}

// True where it meets another label.
static bool pass_label(Analysis *a, const Block *to, const Block *label)
{
    const Block **own = &a->labels[a->cycles.places[to->number]];
    bool meets = *own && *own != label;
    a->pending += !*own;
    *own = meets ? to : label;
    return meets;
}

// A path that reaches a header goes on, some rounds later, at any of the cycle's exits.
static void pass_label_on(Analysis *a, const Block *branch, const Block *block, const Block *label)
{
    const Cycle *cycle = a->cycles.innermost[block->number];
    if (!cycle || cycle->header != block) {
        for (unsigned i = 0; i < block->successors.count; i++)
            if (pass_label(a, block->successors.items[i].block, label))
                mark_join(a, block->successors.items[i].block);
        return;
    }
    // llc stops at the branch itself, and so misses some exits of a cycle that it heads.
    for (unsigned i = 0; i < cycle->exits.count && block != branch; i++) {
        if (!pass_label(a, cycle->exits.items[i], label))
            continue;
        if (cycle_contains(&a->cycles, cycle, branch))
            mark_exit(a, branch, cycle->exits.items[i]);
        else
            mark_join(a, cycle->exits.items[i]);
    }
}

// Are the only open paths the two of another divergent branch? Following that finds all that they
// lead to, and a long chain of branches would otherwise take quadratic time.
static bool hands_over(const Analysis *a, const Block *branch, const Block *block)
{
    const Cycle *cycle = a->cycles.innermost[block->number];
    return a->pending == 2 && a->branches_apart[block->number] && block->successors.count == 2 &&
           block->successors.items[0].block != block->successors.items[1].block &&
           cycle == a->cycles.innermost[branch->number] && !(cycle && cycle->header == block);
}

static void drop_labels_after(Analysis *a, const Block *block)
{
    for (unsigned i = 0; i < block->successors.count; i++)
        a->labels[a->cycles.places[block->successors.items[i].block->number]] = NULL;
    a->pending = 0;
}

static void follow_branch(Analysis *a, const Block *branch)
{
    const Cycle *cycle = a->cycles.innermost[branch->number];
    uint32_t place = UNREACHED;
    if (a->cycles.places[branch->number] == UNREACHED || branch->successors.count < 2)
        return;
    for (unsigned i = 0; i < branch->successors.count; i++) {
        const Block *to = branch->successors.items[i].block;
        if (cycle && !cycle_contains(&a->cycles, cycle, to))
            mark_exit(a, branch, to);
        pass_label(a, to, to);
        if (a->cycles.places[to->number] < place)
            place = a->cycles.places[to->number];
    }
    // Once a single label is left, all paths have met.
    for (; a->pending > 0 && place < a->cycles.order.count; place++) {
        const Block *label = a->labels[place];
        a->labels[place] = NULL;
        if (!label || --a->pending == 0)
            continue;
        const Block *block = a->cycles.order.items[place];
        pass_label_on(a, branch, block, label);
        if (hands_over(a, branch, block))
            drop_labels_after(a, block);
    }
}

static void follow_work(Analysis *a, bool follows_branches)
{
    while (a->work.count > 0) {
        const Instr *instr = VEC_POP(&a->work);
        if (instr_is(instr, OPCODE_TERMINATOR) && follows_branches)
            follow_branch(a, instr->block);
        for (unsigned i = 0; i < instr->operand_count; i++) {
            Reg reg = instr_reg(instr, i);
            if (operand_is_def(&instr->operands[i]) && reg_is_virtual(reg) &&
                a->is_divergent[reg_index(reg)])
                FOR_EACH_USE(use, a->function, reg)
                    mark_instr(a, use->parent);
        }
    }
}

static bool has_irreducible_cycle(const Analysis *a)
{
    FOR_EACH_BLOCK(block, a->function) {
        const Cycle *cycle = a->cycles.innermost[block->number];
        if (cycle && cycle->is_irreducible)
            return true;
    }
    return false;
}

// Paths cannot be followed through a cycle with several entries, so assume the worst of them all.
static void assume_paths_diverge(Analysis *a)
{
    bool has_divergent_branch = false;
    FOR_EACH_BLOCK(block, a->function)
        has_divergent_branch |= a->branches_apart[block->number] && block->successors.count > 1;
    if (!has_divergent_branch)
        return;
    FOR_EACH_BLOCK(block, a->function) {
        mark_join(a, block);
        if (a->cycles.innermost[block->number])
            FOR_EACH_INSTR(instr, block)
                mark_instr(a, instr);
    }
    follow_work(a, false);
}

const bool *find_divergent_regs(const Function *function, const UniformityTarget *target)
{
    Arena *arena = function->arena;
    Analysis a = {.function = function,
                  .target = target,
                  .cycles = find_cycles(function),
                  .is_divergent = ARENA_ARRAY(arena, bool, function->regs.count),
                  .branches_apart = ARENA_ARRAY(arena, bool, function->block_count),
                  .is_join = ARENA_ARRAY(arena, bool, function->block_count),
                  .is_marked = ARENA_ARRAY(arena, bool, function->instr_id_count),
                  .is_left_apart = ARENA_ARRAY(arena, bool, function->block_count),
                  .labels = ARENA_ARRAY(arena, const Block *, function->block_count)};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (target->of_instr(instr) == UNIFORM_NEVER)
                mark_instr(&a, instr);
    bool is_irreducible = has_irreducible_cycle(&a);
    follow_work(&a, !is_irreducible);
    if (is_irreducible)
        assume_paths_diverge(&a);
    return a.is_divergent;
}
