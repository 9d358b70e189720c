// Registers that a copy connects join one group if they are never live together. Each group then
// gets the physical register that it is copied from or to, or else the first free one. What finds
// none is spilled, and all starts again.
#include "isel/allocate/liveness.h"
#include "mir/core/edit.h"
#include "mir/support/bits.h"

#include <stdlib.h>

// A virtual register. Only a group's leader has a placement, and the live ranges of all members.
typedef struct Member {
    struct Member *leader; // NULL for a leader; may itself have one
    unsigned offset;       // in units, within the leader
    Units units;           // in the liveness
    RegPlacement placement;
    bool is_temporary; // a spill made it, so it cannot be spilled
    unsigned accesses;
    const Instr *instr; // the first that names it
    bool is_assigned;
    unsigned assigned; // the first physical unit
} Member;

typedef struct {
    Function *function;
    const AllocatorTarget *target;
    Liveness liveness;
    UnitPrice *prices;
    Member *members;
    bool ran_out; // an earlier attempt has run out of registers
} Allocator;

// Where an operand lies within its group.
typedef struct {
    Member *leader;
    int offset;
} Position;

static Member *find_leader(Member *member)
{
    Member *leader = member;
    unsigned offset = 0;
    for (; leader->leader; leader = leader->leader)
        offset += leader->offset;
    while (member != leader) {
        Member skipped = *member;
        member->leader = leader;
        member->offset = offset;
        offset -= skipped.offset;
        member = skipped.leader;
    }
    return leader;
}

static Position position_of(const Allocator *allocator, const Operand *operand)
{
    Member *member = &allocator->members[reg_index(operand->reg)];
    Member *leader = find_leader(member);
    unsigned first = operand_units(&allocator->liveness, allocator->target, operand).first;
    return (Position){leader, (int)(member->offset + first - member->units.first)};
}

// Is the group live while any of the units from `first` on is?
static bool collides(const Allocator *allocator, const Member *group, unsigned first)
{
    const LiveRange *ranges = allocator->liveness.ranges;
    for (unsigned i = 0; i < group->units.count; i++)
        if (ranges_overlap(&ranges[group->units.first + i], &ranges[first + i]))
            return true;
    return false;
}

static void occupy(Allocator *allocator, const Member *group, unsigned first)
{
    LiveRange *ranges = allocator->liveness.ranges;
    for (unsigned i = 0; i < group->units.count; i++)
        range_add(allocator->function->arena, &ranges[first + i], &ranges[group->units.first + i]);
}

// Of two groups of one size, the one with more segments takes in the other, so that fewer segments
// are copied.
static bool is_better_host(const Allocator *allocator, const Member *a, const Member *b)
{
    const LiveRange *ranges = allocator->liveness.ranges;
    if (a->units.count != b->units.count)
        return a->units.count > b->units.count;
    return ranges[a->units.first].count > ranges[b->units.first].count;
}

// One group must fit inside the other, so that coalescing never asks for a larger tuple.
static void coalesce(Allocator *allocator, Position outer, Position inner)
{
    if (is_better_host(allocator, inner.leader, outer.leader)) {
        coalesce(allocator, inner, outer);
        return;
    }
    Member *host = outer.leader;
    Member *guest = inner.leader;
    int offset = outer.offset - inner.offset;
    if (host == guest || host->is_temporary || guest->is_temporary ||
        host->placement.range.first != guest->placement.range.first || offset < 0 ||
        (unsigned)offset + guest->units.count > host->units.count ||
        (unsigned)offset % guest->placement.align != 0 ||
        collides(allocator, guest, host->units.first + (unsigned)offset))
        return;
    occupy(allocator, guest, host->units.first + (unsigned)offset);
    guest->leader = host;
    guest->offset = (unsigned)offset;
    host->accesses += guest->accesses;
    host->placement.range.count = MIN(host->placement.range.count, guest->placement.range.count);
    host->placement.align = MAX(host->placement.align, guest->placement.align);
    host->placement.spare.count = MIN(host->placement.spare.count, guest->placement.spare.count);
    host->placement.prefers_spare |= guest->placement.prefers_spare;
}

static bool try_units(Allocator *allocator, Member *group, unsigned first, UnitPrice price)
{
    for (unsigned i = 0; i < group->units.count; i++)
        if (allocator->prices[first + i] > price)
            return false;
    if (collides(allocator, group, first))
        return false;
    occupy(allocator, group, first);
    group->assigned = first;
    return group->is_assigned = true;
}

static bool is_allowed(const Member *group, int first)
{
    const RegPlacement *placement = &group->placement;
    int offset = first - (int)placement->range.first;
    if (placement->spare.count == group->units.count && first == (int)placement->spare.first)
        return true;
    return offset >= 0 && (unsigned)offset + group->units.count <= placement->range.count &&
           (unsigned)offset % placement->align == 0;
}

static void follow_hint(Allocator *allocator, const Operand *operand, const Operand *other)
{
    if (!reg_is_virtual(operand->reg) || !reg_is_physical(other->reg))
        return;
    Position position = position_of(allocator, operand);
    Units wanted = operand_units(&allocator->liveness, allocator->target, other);
    int first = (int)wanted.first - position.offset;
    if (wanted.count && !position.leader->is_assigned && is_allowed(position.leader, first))
        try_units(allocator, position.leader, (unsigned)first, UNIT_COSTLY);
}

static void visit_copies(Allocator *allocator, bool follows_hints)
{
    FOR_EACH_BLOCK(block, allocator->function) {
        FOR_EACH_INSTR(instr, block) {
            if (instr->opcode != OP_COPY)
                continue;
            const Operand *to = &instr->operands[0];
            const Operand *from = &instr->operands[1];
            if (follows_hints) {
                follow_hint(allocator, to, from);
                follow_hint(allocator, from, to);
            } else if (reg_is_virtual(to->reg) && reg_is_virtual(from->reg)) {
                coalesce(allocator, position_of(allocator, from), position_of(allocator, to));
            }
        }
    }
}

static bool assign_first_free(Allocator *allocator, Member *group)
{
    const RegPlacement *placement = &group->placement;
    for (UnitPrice price = UNIT_FREE; price < UNIT_RESERVED; price++)
        for (unsigned offset = 0; offset + group->units.count <= placement->range.count;
             offset += placement->align)
            if (try_units(allocator, group, placement->range.first + offset, price))
                return true;
    return false;
}

// A group that waits for a register. Lower ranks go first.
typedef struct {
    Member *group;
    uint64_t rank;
    uint32_t index;
} QueueEntry;

typedef VEC(QueueEntry) Queue;
typedef uint64_t Ranking(const Allocator *allocator, const Member *group);

static int compare_entries(const void *left, const void *right)
{
    const QueueEntry *a = left;
    const QueueEntry *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// How long it is live for each access: the inverse of a spill weight.
static uint64_t rank_by_sparseness(const Allocator *allocator, const Member *group)
{
    const LiveRange *range = &allocator->liveness.ranges[group->units.first];
    uint64_t length = 0;
    for (uint32_t i = 0; i < range->count; i++)
        length += range->items[i].end - range->items[i].start;
    return 16 * length / group->accesses;
}

// Large groups go first, as small ones would leave no gap for them; then in order of appearance.
static uint64_t rank_by_size(const Allocator *allocator, const Member *group)
{
    const LiveRange *range = &allocator->liveness.ranges[group->units.first];
    return (uint64_t)~group->units.count << 32 | (range->count ? range->items[0].start : 0);
}

static Queue unassigned_groups(const Allocator *allocator, Ranking *rank)
{
    Queue queue = {0};
    for (uint32_t i = 0; i < allocator->function->regs.count; i++) {
        Member *group = &allocator->members[i];
        if (group->units.count && !group->leader && !group->is_assigned)
            VEC_PUSH(allocator->function->arena, &queue,
                     (QueueEntry){group, rank(allocator, group), i});
    }
    if (queue.count)
        qsort(queue.items, queue.count, sizeof(QueueEntry), compare_entries);
    return queue;
}

static void assign_spares(Allocator *allocator)
{
    Queue queue = unassigned_groups(allocator, rank_by_sparseness);
    for (uint32_t i = 0; i < queue.count; i++) {
        Member *group = queue.items[i].group;
        if (group->placement.prefers_spare && group->placement.spare.count == group->units.count)
            try_units(allocator, group, group->placement.spare.first, UNIT_FREE);
    }
}

// Gives an instruction whose temporary finds no register, or NULL.
static const Instr *assign_temporaries(Allocator *allocator)
{
    Queue queue = unassigned_groups(allocator, rank_by_size);
    for (uint32_t i = 0; i < queue.count; i++)
        if (queue.items[i].group->is_temporary &&
            !assign_first_free(allocator, queue.items[i].group))
            return queue.items[i].group->instr;
    return NULL;
}

// Gives the registers that are left without a place.
static RegList assign_groups(Allocator *allocator)
{
    Queue queue =
        unassigned_groups(allocator, allocator->ran_out ? rank_by_sparseness : rank_by_size);
    for (uint32_t i = 0; i < queue.count; i++)
        assign_first_free(allocator, queue.items[i].group);
    RegList left = {0};
    for (uint32_t i = 0; i < allocator->function->regs.count; i++)
        if (allocator->members[i].units.count && !find_leader(&allocator->members[i])->is_assigned)
            VEC_PUSH(allocator->function->arena, &left, virtual_reg(i));
    return left;
}

static void rewrite_operands(const Allocator *allocator, Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Operand operand = instr->operands[i];
        Units units = operand_units(&allocator->liveness, allocator->target, &instr->operands[i]);
        if (units.count == 0)
            continue;
        if (reg_is_virtual(operand.reg)) {
            Position position = position_of(allocator, &instr->operands[i]);
            units.first = position.leader->assigned + (unsigned)position.offset;
        }
        operand.reg = allocator->target->reg_of(units);
        operand.sub_reg = 0;
        operand.reg_flags &= (uint16_t) ~(REG_KILLED | (operand_is_def(&operand) ? REG_UNDEF : 0));
        instr_set_operand(instr, i, operand);
    }
}

// The lists of live registers are not brought up to date, so the function no longer claims them.
static void rewrite_function(const Allocator *allocator)
{
    Function *function = allocator->function;
    FOR_EACH_BLOCK(block, function) {
        block->live_ins.count = 0;
        FOR_EACH_INSTR(instr, block)
            rewrite_operands(allocator, instr);
    }
    for (uint32_t i = 0; i < function->live_ins.count; i++)
        function->live_ins.items[i].virtual = NO_REG;
    function->regs.count = 0;
    function->properties.no_virtual_regs = true;
    function->properties.tracks_liveness = false;
}

static void add_members(Allocator *allocator, uint32_t first_temporary)
{
    const Function *function = allocator->function;
    allocator->members = ARENA_ARRAY(function->arena, Member, function->regs.count);
    for (uint32_t i = 0; i < function->regs.count; i++) {
        Member *member = &allocator->members[i];
        member->units = allocator->liveness.reg_units[i];
        if (!member->units.count)
            continue;
        member->placement = allocator->target->placement(function, virtual_reg(i));
        member->is_temporary = i >= first_temporary;
        const Operand *operand = function->regs.items[i].first_operand;
        for (member->instr = operand->parent; operand; operand = operand->next_of_reg)
            member->accesses++;
    }
}

Allocation allocate_registers(Function *function, const AllocatorTarget *target)
{
    uint32_t first_temporary = function->regs.count;
    for (bool ran_out = false;; ran_out = true) {
        Allocator allocator = {function, target, compute_liveness(function, target),
                               .ran_out = ran_out};
        if (allocator.liveness.undefined_read)
            return (Allocation){READS_UNDEFINED_VALUE, allocator.liveness.undefined_read};
        allocator.prices = ARENA_ARRAY(function->arena, UnitPrice, target->unit_count);
        target->price_units(function, allocator.prices);
        add_members(&allocator, first_temporary);
        const Instr *stuck = assign_temporaries(&allocator);
        if (stuck)
            return (Allocation){OUT_OF_REGISTERS, stuck};
        visit_copies(&allocator, false);
        visit_copies(&allocator, true);
        assign_spares(&allocator);
        RegList left = assign_groups(&allocator);
        if (left.count == 0) {
            rewrite_function(&allocator);
            return (Allocation){ALLOCATED};
        }
        if (ran_out)
            spill_registers(function, target, left);
    }
}
