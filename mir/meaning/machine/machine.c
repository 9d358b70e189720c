// Walks over a function's blocks. The block that waits earliest in the order runs next, so all ways
// into it are known by then, and a loop's body is finished before its header runs again.
#include "mir/meaning/machine/machine.h"

#include "mir/analysis/cycles.h"

enum { MAX_TERMS = 1 << 19, MAX_LOOP_TERMS = 1 << 17, MAX_RUNS = 1 << 12 };

typedef struct {
    Term waiting; // the lanes that are to run it, or NULL
    Term last;    // those that ran it last
    unsigned rounds;
    unsigned runs; // all rounds, also those that `rounds` does not count
} Visit;

typedef struct Walk {
    Cycles cycles;
    Visit *visits; // by place in the order
    unsigned waiting_count;
    unsigned first_waiting;
    uint32_t first_term;
    const Block *block;
    Term entered; // the condition under which that block was entered
    Term leaving; // the lanes that are active at its end, or NULL before
} Walk;

World *world_create(Arena *arena, const Semantics *semantics, const Subtarget *subtarget,
                    bool is_concrete)
{
    World *world = ARENA_NEW(arena, World);
    world->terms = (Terms){arena, semantics->wave_size(subtarget), is_concrete};
    world->semantics = semantics;
    world->exec = is_concrete ? term_constant(&world->terms, 1, 1)
                              : term_input(&world->terms, 1, TERM_VARIES);
    world->terms.some_lane = world->exec;
    return world;
}

void machine_refuse(Machine *machine, const char *obstacle)
{
    if (!machine->obstacle)
        machine->obstacle = obstacle;
}

void machine_forbid(Machine *machine, Term condition, const char *reason)
{
    Term loose =
        machine->side == SIDE_CANDIDATE ? term_like(condition, 0) : term_loose_bits(condition);
    Term when = term_and(machine->active, term_or(term_plain(condition), loose));
    machine->is_lenient |= !term_is_zero(loose);
    if (term_is_zero(when))
        return;
    VEC_PUSH(machine->arena, &machine->hazards, (Hazard){when, reason, machine->instr});
    machine->undefined = term_or(machine->undefined, when);
}

void machine_leave_out(Machine *machine, Term condition)
{
    machine->unmodelled =
        term_or(machine->unmodelled, term_and(machine->active, term_plain(condition)));
}

Term machine_require(Machine *machine, Value value, const char *reason)
{
    machine_forbid(machine, term_any(value.poison), reason);
    if (machine->side != SIDE_CANDIDATE) {
        Term is_loose = term_any(term_loose_bits(value.bits));
        machine->is_lenient |= !term_is_zero(is_loose);
        machine_forbid(machine, is_loose, reason);
    }
    return term_plain(value.bits);
}

static void set_reached(Machine *machine, Term reached)
{
    machine->reached = reached;
    machine->active = term_and(reached, machine->exec);
}

void machine_set_exec(Machine *machine, Term exec)
{
    machine->exec = machine->reached == machine->walk->entered
                        ? term_plain(exec)
                        : term_select(machine->reached, term_plain(exec), machine->exec);
    set_reached(machine, machine->reached);
}

Term machine_any_lane(Machine *machine, Term condition)
{
    return term_any(term_ballot(term_and(machine->active, condition)));
}

Term machine_first_lane(Machine *machine)
{
    return term_cttz(term_ballot(machine->active));
}

// A PHI's value is put aside on the way to it, in the lanes that are active then.
static void prepare_phis(Machine *machine, const Block *to, Term lanes)
{
    for (const Instr *phi = to->first; phi && instr_is(phi, OPCODE_PHI); phi = phi->next) {
        unsigned i = 1;
        while (i + 1 < phi->operand_count && phi->operands[i + 1].block != machine->walk->block)
            i += 2;
        if (i + 1 >= phi->operand_count || !reg_is_virtual(instr_result(phi)))
            continue;
        machine->instr = phi;
        Reg result = instr_result(phi);
        Holding holding = machine_holding(machine, result);
        Value value = machine_get_raw(machine, &phi->operands[i]);
        bool was_mask = machine_holding(machine, instr_reg(phi, i)) == HELD_AS_MASK;
        if (was_mask && holding == HELD_PER_LANE)
            value = machine_get(machine, phi, i);
        else if (holding == HELD_AS_MASK && value.bits->bits == 1)
            value = (Value){term_ballot(value.bits), term_ballot(value.poison)};
        Term when = holding == HELD_PER_LANE ? lanes : machine->reached;
        value = machine_resize(machine, G_ANYEXT, value_assuming(value, when),
                               machine_operand_bits(machine, &phi->operands[0]));
        Value *old = &machine->incoming[reg_index(result)];
        *old = old->bits ? value_overwrite(when, value, *old) : value;
    }
}

static void go_to(Machine *machine, const Block *to, Term condition)
{
    Walk *walk = machine->walk;
    Term when = term_and(machine->reached, condition);
    unsigned place = walk->cycles.places[to->number];
    if (term_is_zero(when))
        return;
    if (place == UNREACHED) {
        machine_refuse(machine, "a branch goes to a block that is no successor");
        return;
    }
    Visit *visit = &walk->visits[place];
    const Cycle *cycle = walk->cycles.innermost[to->number];
    if (cycle && !cycle_contains(&walk->cycles, cycle, walk->block))
        visit->rounds = 0;
    walk->waiting_count += !visit->waiting;
    walk->first_waiting = MIN(walk->first_waiting, place);
    visit->waiting = visit->waiting ? term_or(visit->waiting, when) : when;
}

void machine_branch(Machine *machine, Term condition, const Operand *target)
{
    if (target->kind != OPERAND_BLOCK) {
        machine_refuse(machine, "a branch has no block to go to");
        return;
    }
    go_to(machine, target->block, condition);
    set_reached(machine, term_and(machine->reached, term_not(condition)));
}

void machine_begin_exit(Machine *machine)
{
    if (!machine->walk->leaving)
        machine->walk->leaving = machine->active;
}

void machine_return(Machine *machine)
{
    machine->returned = term_or(machine->returned, machine->reached);
    set_reached(machine, machine_number(machine, 1, 0));
}

// Wide values and long vectors count for more, so that the limit also bounds time and memory.
static uint64_t cost_of(const Instr *instr)
{
    bool has_result = instr->operand_count > 0 && operand_is_reg(&instr->operands[0]);
    return 1 + (has_result ? type_bits(instr_type(instr, 0)) / 256 : 0);
}

static bool has_sized_operands(Machine *machine, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_reg(operand) && reg_is_valid(operand->reg) &&
            (type_is_scalable(instr_type(instr, i)) || !machine_operand_bits(machine, operand)))
            return false;
    }
    return true;
}

// Lanes that have left a loop keep what they had.
static void run_phi(Machine *machine, const Instr *phi)
{
    Reg result = instr_result(phi);
    if (!reg_is_virtual(result) || !machine->incoming[reg_index(result)].bits) {
        machine_refuse(machine, "a PHI has no value for the way that led to it");
        return;
    }
    const Cycle *cycle = machine->walk->cycles.innermost[phi->block->number];
    bool is_masked =
        cycle && cycle->header == phi->block && machine_holding(machine, result) == HELD_PER_LANE;
    Term when = is_masked ? machine->active : machine->reached;
    machine_set_raw(machine, &phi->operands[0],
                    value_assuming(machine->incoming[reg_index(result)], when), when);
}

static bool has_wide_mask(Machine *machine, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (type_bits(instr_type(instr, i)) > 1 &&
            machine_holding(machine, instr_reg(instr, i)) == HELD_AS_MASK)
            return true;
    return false;
}

static void execute(Machine *machine, const Instr *instr)
{
    machine->instr = instr;
    machine->steps += cost_of(instr);
    if (instr_is(instr, OPCODE_DEBUG | OPCODE_LABEL))
        return;
    if (!has_sized_operands(machine, instr))
        machine_refuse(machine, "a register has no known size");
    else if (has_wide_mask(machine, instr))
        machine_refuse(machine, "a lane mask has a type of more than one bit");
    else if (machine->pool->count > MAX_TERMS && !machine->pool->is_concrete)
        machine_refuse(machine, "it is too large");
    else if (instr_is(instr, OPCODE_PHI))
        run_phi(machine, instr);
    else if (!machine->world->semantics->execute(machine, instr) &&
             !execute_generic(machine, instr))
        machine_run_opaque(machine, instr);
}

// In a function that has a return, running off the end of a block is undefined behaviour.
static void leave_block(Machine *machine, const Block *block)
{
    if (block->next && block_has_successor(block, block->next)) {
        go_to(machine, block->next, machine_number(machine, 1, 1));
        return;
    }
    if (machine->has_return && machine->side == SIDE_REFERENCE)
        machine_forbid(machine, machine->reached, "it runs off the end of a block");
    machine_return(machine);
}

// What the terminators do to exec comes after the copies for PHIs, but their results come before.
static void run_block(Machine *machine, const Block *block)
{
    Walk *walk = machine->walk;
    walk->entered = machine->reached;
    walk->leaving = NULL;
    walk->block = block;
    const Instr *first = block_first_non_phi(block);
    for (const Instr *instr = block->first;
         instr && !machine->obstacle && !term_is_zero(machine->reached); instr = instr->next) {
        if (instr == first)
            machine->world->semantics->enter(machine, block);
        if (instr_is(instr, OPCODE_TERMINATOR))
            machine_begin_exit(machine);
        execute(machine, instr);
    }
    if (machine->obstacle)
        return;
    machine_begin_exit(machine);
    leave_block(machine, block);
    set_reached(machine, walk->entered);
    for (unsigned i = 0; i < block->successors.count; i++)
        prepare_phis(machine, block->successors.items[i].block, walk->leaving);
}

// A round does not count against the limit if it has the same lanes as the last one, as in a loop
// with a constant trip count.
static bool may_run(Machine *machine, Visit *visit, const Block *block)
{
    const Cycle *cycle = machine->walk->cycles.innermost[block->number];
    if (++machine->steps > machine->max_steps && (cycle || machine->pool->is_concrete))
        return false;
    if (!cycle || cycle->header != block || machine->pool->is_concrete)
        return true;
    if (++visit->runs > MAX_RUNS)
        return false;
    visit->rounds += visit->rounds == 0 || visit->last != visit->waiting;
    visit->last = visit->waiting;
    return visit->rounds == 1 ||
           (visit->rounds <= machine->max_rounds &&
            machine->pool->count - machine->walk->first_term < MAX_LOOP_TERMS);
}

static void run_next_block(Machine *machine)
{
    Walk *walk = machine->walk;
    while (!walk->visits[walk->first_waiting].waiting)
        walk->first_waiting++;
    Visit *visit = &walk->visits[walk->first_waiting];
    const Block *block = walk->cycles.order.items[walk->first_waiting];
    bool runs = may_run(machine, visit, block);
    Term reached = visit->waiting;
    visit->waiting = NULL;
    walk->waiting_count--;
    if (!runs) {
        machine->unfinished = term_or(machine->unfinished, reached);
        return;
    }
    // No other block waits, so every lane that has not returned is here. Those in loops that were
    // cut short are excluded anyway.
    if (walk->waiting_count == 0 && !machine->pool->is_concrete &&
        !walk->cycles.innermost[block->number])
        reached = term_not(machine->returned);
    Term exec = machine->exec;
    machine->exec = term_assuming(exec, reached);
    set_reached(machine, reached);
    run_block(machine, block);
    if (walk->waiting_count > 0 || !term_is_zero(machine->returned))
        machine->exec = term_select(reached, machine->exec, exec);
}

static bool has_return(const Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        if (block->last && instr_is(block->last, OPCODE_RETURN))
            return true;
    }
    return false;
}

bool has_virtual_regs(const Function *function)
{
    for (unsigned i = 0; i < function->regs.count; i++)
        if (function->regs.items[i].first_operand)
            return true;
    return false;
}

void machine_run(Machine *machine)
{
    const Function *function = machine->function;
    Terms *pool = machine->pool = &machine->world->terms;
    Arena *arena = machine->arena = pool->arena;
    machine->values = ARENA_ARRAY(arena, Value, function->regs.count);
    machine->incoming = ARENA_ARRAY(arena, Value, function->regs.count);
    machine->holdings = ARENA_ARRAY(arena, uint8_t, function->regs.count);
    machine->undefined = machine->unfinished = machine->returned = machine->unmodelled =
        term_constant(pool, 1, 0);
    machine->event_count = term_constant(pool, 16, 0);
    machine->exec = machine->world->exec;
    set_reached(machine, term_constant(pool, 1, 1));
    machine->has_return = has_return(function);
    machine->has_virtual_regs = has_virtual_regs(function);
    machine->world->semantics->start(machine);
    machine->world->is_started = true;
    if (!function->first_block) {
        machine_return(machine);
        return;
    }

    Walk *walk = machine->walk = ARENA_NEW(arena, Walk);
    *walk =
        (Walk){find_cycles(function), .first_term = pool->count, .block = function->first_block};
    walk->visits = ARENA_ARRAY(arena, Visit, walk->cycles.order.count);
    go_to(machine, function->first_block, machine->reached);
    while (walk->waiting_count > 0 && !machine->obstacle)
        run_next_block(machine);
    set_reached(machine, term_constant(pool, 1, 1));
}
