// Inserts waits where an instruction needs a register that memory is still busy with. What is
// outstanding at a block's start is all that may be at the end of any predecessor.
#include "mir/support/bits.h"
#include "mir/text/header.h"
#include "targets/amdgpu/codegen/frame/frame.h"
#include "targets/amdgpu/codegen/timing/timing.h"

// These stand for memory: the local data that a load is still writing, and the data that a scalar
// load is still reading.
#define LOCAL_DATA ((Reg){REG_LDS_DIRECT})
#define SCALAR_DATA ((Reg){REG_PC_REG})

// An age stops growing here, at a count that the wait instructions of every GPU can hold.
enum { GREATEST_AGE = 6, GREATEST_LOAD_AGE = 14 };

typedef struct {
    Reg reg;
    Counter counter;
    uint8_t age;       // how many operations of the counter have begun since, at least
    bool is_only_read; // so that others may read it too
} Busy;

typedef struct {
    VEC(Busy) regs;
    unsigned events;
} Outstanding;

typedef struct {
    Function *function;
    Outstanding now;
    Outstanding *at_start; // by block number
    unsigned events_of[COUNTER_COUNT];
    bool inserts;
} Waiter;

static Wait no_wait(void)
{
    Wait wait;
    memset(&wait, NO_WAIT, sizeof wait);
    return wait;
}

// True if that changes what is outstanding.
static bool add_busy(Arena *arena, Outstanding *outstanding, Busy busy)
{
    for (uint32_t i = 0; i < outstanding->regs.count; i++) {
        Busy *known = &outstanding->regs.items[i];
        if (!reg_equal(known->reg, busy.reg) || known->counter != busy.counter ||
            known->is_only_read != busy.is_only_read)
            continue;
        bool is_younger = busy.age < known->age;
        known->age = MIN(known->age, busy.age);
        return is_younger;
    }
    VEC_PUSH(arena, &outstanding->regs, busy);
    return true;
}

static bool merge(Arena *arena, Outstanding *into, const Outstanding *from)
{
    bool has_changed = from->events & ~into->events;
    into->events |= from->events;
    for (uint32_t i = 0; i < from->regs.count; i++)
        has_changed |= add_busy(arena, into, from->regs.items[i]);
    return has_changed;
}

static Wait wait_for_events(const Waiter *waiter, unsigned events)
{
    Wait wait = no_wait();
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (events & waiter->events_of[counter])
            wait.counts[counter] = 0;
    return wait;
}

// A caller waits for its own stores, if it has to.
static unsigned events_but_stores(const Waiter *waiter)
{
    return ~waiter->events_of[COUNTER_STORE];
}

static bool needs(const Instr *instr, const Busy *busy)
{
    if (reg_equal(busy->reg, LOCAL_DATA))
        return isa_is(instr->opcode, TRAIT_DS | TRAIT_FLAT);
    if (reg_equal(busy->reg, SCALAR_DATA))
        return instr_is(instr, OPCODE_STORES);
    // A callee waits for its arguments.
    if (instr_is(instr, OPCODE_CALL))
        return amdgpu_reg_file(busy->reg) == FILE_SGPR &&
               (instr_reads(instr, busy->reg) || instr_writes(instr, busy->reg));
    return instr_writes(instr, busy->reg) || (!busy->is_only_read && instr_reads(instr, busy->reg));
}

// The events that must all be over before it, whatever its operands.
static unsigned awaited_events(const Waiter *waiter, const Instr *instr)
{
    const Function *function = waiter->function;
    Opcode opcode = instr->opcode;
    if (opcode == OP_FULL_WAIT ||
        (opcode == OP_S_BARRIER && !function_has(function, FEATURE_BACK_OFF_BARRIER)))
        return UINT32_MAX;
    if (instr_is(instr, OPCODE_RETURN) && !instr_is(instr, OPCODE_CALL) && opcode != OP_S_ENDPGM)
        return events_but_stores(waiter);
    if (opcode == OP_S_SENDMSG || opcode == OP_S_SENDMSGHALT ||
        (isa_is(opcode, TRAIT_BUFFER) && instr_is(instr, OPCODE_SIDE_EFFECTS)))
        return waiter->events_of[COUNTER_LOAD];
    // An export reads exec late too.
    return instr_writes(instr, (Reg){REG_EXEC}) ? 1U << EVENT_LATE_READ : 0;
}

static Wait wait_before(const Waiter *waiter, const Instr *instr)
{
    // Nothing may overtake what synchronizes waves through the global data share.
    unsigned awaited = awaited_events(waiter, instr) | 1U << EVENT_GDS;
    Wait wait = wait_for_events(waiter, waiter->now.events & awaited);
    for (uint32_t i = 0; i < waiter->now.regs.count; i++) {
        const Busy *busy = &waiter->now.regs.items[i];
        if (!needs(instr, busy))
            continue;
        uint8_t count =
            are_in_order(waiter->now.events & waiter->events_of[busy->counter]) ? busy->age : 0;
        wait.counts[busy->counter] = MIN(wait.counts[busy->counter], count);
    }
    return wait;
}

static void pass_wait(Waiter *waiter, Wait wait)
{
    Outstanding *now = &waiter->now;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < now->regs.count; i++)
        if (now->regs.items[i].age < wait.counts[now->regs.items[i].counter])
            now->regs.items[kept++] = now->regs.items[i];
    now->regs.count = kept;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait.counts[counter] == 0)
            now->events &= ~waiter->events_of[counter];
}

static void add_operands(Waiter *waiter, const Instr *instr, Counter counter, bool is_only_read)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_reg(operand) ||
            (operand_is_implicit(operand) && operand->reg.id != REG_SCC) ||
            (is_only_read ? operand_file(operand) == FILE_SGPR : !operand_is_def(operand)))
            continue;
        // A load of a half keeps the whole dword busy.
        Reg reg = amdgpu_reg_bits(operand->reg) == 16 ? reg_dword(operand->reg, 0) : operand->reg;
        add_busy(waiter->function->arena, &waiter->now, (Busy){reg, counter, 0, is_only_read});
    }
}

static void begin_events(Waiter *waiter, const Instr *instr)
{
    Arena *arena = waiter->function->arena;
    unsigned events = instr_events(instr);
    waiter->now.events |= events;
    for (Counter counter = 0; events && counter < COUNTER_COUNT; counter++) {
        unsigned own = events & waiter->events_of[counter];
        if (!own)
            continue;
        unsigned greatest =
            counter == COUNTER_LOAD || counter == COUNTER_DS ? GREATEST_LOAD_AGE : GREATEST_AGE;
        for (uint32_t i = 0; i < waiter->now.regs.count; i++) {
            Busy *busy = &waiter->now.regs.items[i];
            busy->age += busy->counter == counter && busy->age < greatest;
        }
        add_operands(waiter, instr, counter, own == 1U << EVENT_LATE_READ);
        if (isa_is(instr->opcode, TRAIT_DIRECT) && counter == COUNTER_LOAD)
            add_busy(arena, &waiter->now, (Busy){LOCAL_DATA, counter});
        if (isa_is(instr->opcode, TRAIT_SMEM) && instr->memory_count &&
            !(instr->memory[0]->flags & MEMORY_INVARIANT))
            add_busy(arena, &waiter->now, (Busy){SCALAR_DATA, counter});
    }
}

// Functions wait where they start and before they return, for all but stores.
static void cross_call(Waiter *waiter)
{
    pass_wait(waiter, wait_for_events(waiter, UINT32_MAX));
    waiter->now.events = waiter->events_of[COUNTER_STORE];
}

// The flag that says whether vcc is zero follows only a write to all of vcc, and before gfx8 a
// scalar load can spoil it. What earlier blocks did is not known.
static bool has_stale_vcc_flag(const Instr *branch)
{
    bool minds_loads = has_feature(branch->function->subtarget, FEATURE_VCCZ_BUG);
    bool is_written = false;
    for (const Instr *instr = branch->previous; instr; instr = instr->previous) {
        bool is_load = isa_is(instr->opcode, TRAIT_SMEM);
        if (is_load && minds_loads)
            return true;
        for (unsigned i = 0; i < instr->operand_count && !is_written; i++) {
            const Operand *operand = &instr->operands[i];
            if (!operand_is_def(operand) || !amdgpu_regs_overlap(operand->reg, (Reg){REG_VCC}))
                continue;
            if (is_load || operand->reg.id != REG_VCC)
                return true;
            is_written = true;
        }
    }
    return !is_written;
}

// The write that mends it goes before all terminators.
static bool needs_fresh_vcc_flag(const Instr *first_terminator)
{
    if (function_has(first_terminator->function, FEATURE_PARTIAL_VCC_WRITES_UPDATE_VCCZ))
        return false;
    for (const Instr *instr = first_terminator; instr; instr = instr->next)
        if ((instr->opcode == OP_S_CBRANCH_VCCZ || instr->opcode == OP_S_CBRANCH_VCCNZ) &&
            has_stale_vcc_flag(instr))
            return true;
    return false;
}

static void follow_block(Waiter *waiter, Block *block)
{
    waiter->now.regs.count = waiter->now.events = 0;
    merge(waiter->function->arena, &waiter->now, &waiter->at_start[block->number]);
    Instr *first_terminator = block_first_terminator(block);
    for (Instr *instr = block->first, *next; instr; instr = next) {
        next = instr->next;
        Wait wait = wait_before(waiter, instr);
        bool refreshes = instr == first_terminator && needs_fresh_vcc_flag(instr);
        if (refreshes)
            wait.counts[COUNTER_DS] =
                waiter->now.events & 1U << EVENT_SCALAR_LOAD ? 0 : wait.counts[COUNTER_DS];
        pass_wait(waiter, wait);
        if (instr_is(instr, OPCODE_CALL))
            cross_call(waiter);
        begin_events(waiter, instr);
        if (!waiter->inserts)
            continue;
        Selector s = selector_at(instr);
        build_wait(&s, wait);
        if (refreshes)
            build_loose(&s, OP_S_MOV_B64, def((Reg){REG_VCC}), use((Reg){REG_VCC}));
        if (instr->opcode == OP_FULL_WAIT)
            instr_erase(instr);
    }
    // What follows a function without an end expects its results.
    Selector s = selector_in(block, NULL);
    if (waiter->inserts && !block->successors.count && !first_terminator)
        build_wait(&s, wait_for_events(waiter, waiter->now.events));
}

static void find_outstanding(Waiter *waiter)
{
    BlockList order = function_reverse_post_order(waiter->function);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < order.count; i++) {
            const Block *block = order.items[i];
            follow_block(waiter, order.items[i]);
            for (uint32_t k = 0; k < block->successors.count; k++)
                has_changed |= merge(waiter->function->arena,
                                     &waiter->at_start[block->successors.items[k].block->number],
                                     &waiter->now);
        }
    }
}

// A function that never returns has a caller too, unless it is a MIR fragment without IR.
static bool is_called(const Function *function)
{
    const BlockHeader *header = function->first_block->header;
    return returns_to_caller(function) || (!is_entry_point(function) && header && header->ir);
}

void insert_waits(Function *function)
{
    Waiter waiter = {function,
                     .at_start = ARENA_ARRAY(function->arena, Outstanding, function->block_count)};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        waiter.events_of[counter] = counter_events(function->subtarget, counter);
    if (is_called(function))
        waiter.at_start[function->first_block->number].events = waiter.events_of[COUNTER_STORE];
    find_outstanding(&waiter);
    waiter.inserts = true;
    FOR_EACH_BLOCK(block, function)
        follow_block(&waiter, block);
    Selector s = selector_in(function->first_block, function->first_block->first);
    if (is_called(function))
        build_wait(&s, wait_for_events(&waiter, events_but_stores(&waiter)));
}
