// Finds live ranges one unit at a time, by walking back from its reads to its writes.
#include "isel/allocate/liveness.h"

#include "mir/support/bits.h"

#include <stdlib.h>

typedef struct {
    uint32_t time;
    bool is_write;
    const Block *block;
    const Instr *instr; // NULL for a read at the function's end
} Access;

typedef VEC(Access) Accesses;

typedef struct {
    const Function *function;
    const AllocatorTarget *target;
    Liveness liveness;
    Accesses *accesses;      // by unit, in order
    Segment *block_segments; // by block number
    uint32_t *live_out_of;   // by block number: 1 + the last unit found to be live at its end
    BlockList pending;
    bool has_calls;
    LiveRange pieces; // of the unit in hand, before they are joined
} Analysis;

Units operand_units(const Liveness *liveness, const AllocatorTarget *target, const Operand *operand)
{
    if (!operand_is_reg(operand) || !reg_is_valid(operand->reg))
        return (Units){0};
    Units whole = reg_is_virtual(operand->reg) ? liveness->reg_units[reg_index(operand->reg)]
                                               : target->units_of(operand->reg);
    if (!operand->sub_reg)
        return whole;
    const SubRegInfo *part = &operand->parent->function->target->sub_regs[operand->sub_reg];
    return (Units){whole.first + part->offset / target->unit_bits, part->bits / target->unit_bits};
}

static void note_operands(Analysis *analysis, const Instr *instr, uint32_t time, bool writes)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        Units units = operand_units(&analysis->liveness, analysis->target, operand);
        if (units.count == 0 || operand_is_def(operand) != writes ||
            (!writes && (operand->reg_flags & REG_UNDEF)))
            continue;
        bool is_early = (operand->reg_flags & REG_EARLY_CLOBBER) ||
                        (i == 0 && instr_is(instr, OPCODE_EARLY_CLOBBER));
        for (unsigned unit = units.first; unit < units.first + units.count; unit++)
            VEC_PUSH(analysis->function->arena, &analysis->accesses[unit],
                     (Access){time + (writes && !is_early), writes, instr->block, instr});
    }
}

// A call writes the units that it clobbers at the same time as its results.
static void note_clobbers(Analysis *analysis, const Instr *instr, uint32_t time)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        if (instr->operands[i].kind != OPERAND_REG_MASK || instr_is(instr, OPCODE_RETURN))
            continue;
        analysis->has_calls = true;
        for (unsigned unit = 0; unit < analysis->target->unit_count; unit++)
            if (analysis->target->is_clobbered(instr->operands[i].reg_mask, unit))
                VEC_PUSH(analysis->function->arena, &analysis->accesses[unit],
                         (Access){time + 1, true, instr->block, instr});
    }
}

static void mark_outputs(const Analysis *analysis, const Instr *instr, bool *is_output)
{
    for (unsigned i = 0; i < instr_result_count(instr); i++) {
        const Operand *result = &instr->operands[i];
        if (!reg_is_physical(result->reg) || (result->reg_flags & REG_DEAD))
            continue;
        Units units = analysis->target->units_of(result->reg);
        memset(is_output + units.first, true, units.count);
    }
}

static void collect_accesses(Analysis *analysis)
{
    const Function *function = analysis->function;
    bool *is_output = ARENA_ARRAY(function->arena, bool, analysis->target->unit_count);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            mark_outputs(analysis, instr, is_output);
    uint32_t time = 0;
    FOR_EACH_BLOCK(block, function) {
        uint32_t start = time;
        FOR_EACH_INSTR(instr, block) {
            note_operands(analysis, instr, time, false);
            note_operands(analysis, instr, time, true);
            note_clobbers(analysis, instr, time);
            time += 2;
        }
        bool shows_outputs = !block->successors.count && !analysis->has_calls;
        for (unsigned unit = 0; shows_outputs && unit < analysis->target->unit_count; unit++)
            if (is_output[unit])
                VEC_PUSH(function->arena, &analysis->accesses[unit], (Access){time, false, block});
        time += 2;
        analysis->block_segments[block->number] = (Segment){start, time};
    }
}

// NULL if the block does not touch the unit.
static const Access *last_access_in(const Accesses *accesses, Segment block)
{
    uint32_t low = 0;
    for (uint32_t high = accesses->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (accesses->items[middle].time < block.end)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && accesses->items[low - 1].time >= block.start ? &accesses->items[low - 1]
                                                                   : NULL;
}

// Makes a unit that is live into the block live out of its predecessors, and so on back to its
// writes. True if that reaches the entry.
static bool extend_to_predecessors(Analysis *analysis, unsigned unit, const Block *first)
{
    Arena *arena = analysis->function->arena;
    bool reaches_entry = false;
    VEC_PUSH(arena, &analysis->pending, (Block *)first);
    while (analysis->pending.count) {
        const Block *block = VEC_POP(&analysis->pending);
        reaches_entry |= block == analysis->function->first_block;
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            Block *predecessor = block->predecessors.items[i];
            if (analysis->live_out_of[predecessor->number] == unit + 1)
                continue;
            analysis->live_out_of[predecessor->number] = unit + 1;
            Segment segment = analysis->block_segments[predecessor->number];
            const Access *last = last_access_in(&analysis->accesses[unit], segment);
            VEC_PUSH(arena, &analysis->pieces,
                     (Segment){last ? last->time : segment.start, segment.end});
            if (!last)
                VEC_PUSH(arena, &analysis->pending, predecessor);
        }
    }
    return reaches_entry;
}

static int compare_segments(const void *left, const void *right)
{
    uint32_t a = ((const Segment *)left)->start;
    uint32_t b = ((const Segment *)right)->start;
    return (a > b) - (a < b);
}

static void join_segments(LiveRange *range)
{
    if (range->count < 2)
        return;
    qsort(range->items, range->count, sizeof(Segment), compare_segments);
    uint32_t last = 0;
    for (uint32_t i = 1; i < range->count; i++) {
        if (range->items[i].start <= range->items[last].end)
            range->items[last].end = MAX(range->items[last].end, range->items[i].end);
        else
            range->items[++last] = range->items[i];
    }
    range->count = last + 1;
}

static void find_range(Analysis *analysis, unsigned unit)
{
    const Accesses *accesses = &analysis->accesses[unit];
    LiveRange *range = &analysis->pieces;
    range->count = 0;
    for (uint32_t i = 0; i < accesses->count; i++) {
        const Access *access = &accesses->items[i];
        Segment segment = {access->time, access->time + 1};
        if (access->is_write)
            segment.end = (access->time | 1) + 1;
        else if (i > 0 && access[-1].block == access->block)
            segment.start = access[-1].time;
        else
            segment.start = analysis->block_segments[access->block->number].start;
        VEC_PUSH(analysis->function->arena, range, segment);
        bool is_live_in = !access->is_write && (i == 0 || access[-1].block != access->block);
        if (is_live_in && extend_to_predecessors(analysis, unit, access->block) &&
            unit >= analysis->target->unit_count && !analysis->liveness.undefined_read)
            analysis->liveness.undefined_read = access->instr;
    }
    join_segments(range);
    range_add(analysis->function->arena, &analysis->liveness.ranges[unit], range);
}

Liveness compute_liveness(const Function *function, const AllocatorTarget *target)
{
    Arena *arena = function->arena;
    Analysis analysis = {function, target};
    analysis.liveness.reg_units = ARENA_ARRAY(arena, Units, function->regs.count);
    unsigned unit_count = target->unit_count;
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const VirtualReg *reg = &function->regs.items[i];
        unsigned bits = reg->first_operand ? function->target->reg_classes[reg->reg_class].bits : 0;
        analysis.liveness.reg_units[i] = (Units){unit_count, bits / target->unit_bits};
        unit_count += bits / target->unit_bits;
    }
    analysis.liveness.ranges = ARENA_ARRAY(arena, LiveRange, unit_count);
    analysis.accesses = ARENA_ARRAY(arena, Accesses, unit_count);
    analysis.block_segments = ARENA_ARRAY(arena, Segment, function->block_count);
    analysis.live_out_of = ARENA_ARRAY(arena, uint32_t, function->block_count);
    collect_accesses(&analysis);
    for (unsigned unit = 0; unit < unit_count; unit++)
        find_range(&analysis, unit);
    return analysis.liveness;
}

// The index of the first segment that ends after the time.
static uint32_t first_segment_after(const LiveRange *range, uint32_t time)
{
    uint32_t low = 0;
    for (uint32_t high = range->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (range->items[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool ranges_overlap(const LiveRange *a, const LiveRange *b)
{
    if (a->count > b->count)
        return ranges_overlap(b, a);
    for (uint32_t i = 0; i < a->count; i++) {
        uint32_t next = first_segment_after(b, a->items[i].start);
        if (next < b->count && b->items[next].start < a->items[i].end)
            return true;
    }
    return false;
}

void range_add(Arena *arena, LiveRange *range, const LiveRange *other)
{
    for (uint32_t i = 0; i < other->count; i++) {
        Segment segment = other->items[i];
        uint32_t at = first_segment_after(range, segment.start);
        if (at > 0 && range->items[at - 1].end == segment.start) {
            range->items[at - 1].end = segment.end;
            continue;
        }
        VEC_PUSH(arena, range, segment);
        memmove(&range->items[at + 1], &range->items[at],
                (range->count - 1 - at) * sizeof(Segment));
        range->items[at] = segment;
    }
}
