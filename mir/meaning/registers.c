// Physical registers, which overlap. Reads gather their bits from the writes and the inputs.
#include "mir/meaning/meaning.h"

#include "mir/support/bits.h"

typedef struct {
    const Machine *machine;
    uint64_t offset;
    Value value;
    WideInt missing;
} Gathering;

static Gathering start_gathering(const Machine *machine, Reg reg)
{
    Arena *arena = machine->arena;
    unsigned bits = machine->program->function->target->reg_bits(reg);
    return (Gathering){machine, machine->program->semantics->reg_offset(reg),
                       exact_value(arena, wide_unsigned(arena, bits, 0)),
                       wide_all_ones(arena, bits)};
}

// What `source` holds takes the place of what was gathered before.
static void gather(Gathering *g, const RegValue *source)
{
    Arena *arena = g->machine->arena;
    uint64_t offset = g->machine->program->semantics->reg_offset(source->reg);
    uint64_t first = MAX(offset, g->offset);
    uint64_t end = MIN(offset + value_width(&source->value), g->offset + value_width(&g->value));
    if (first >= end)
        return;
    unsigned bits = (unsigned)(end - first);
    Value piece = value_extract(arena, &source->value, (unsigned)(first - offset), bits);
    g->value = value_insert(arena, &g->value, &piece, (unsigned)(first - g->offset));
    g->missing = wide_insert(arena, g->missing, wide_unsigned(arena, bits, 0),
                             (unsigned)(first - g->offset));
}

static void gather_all(Gathering *g)
{
    for (unsigned i = g->machine->inputs->regs.count; i-- > 0;)
        gather(g, &g->machine->inputs->regs.items[i]);
    for (unsigned i = 0; i < g->machine->written_regs.count; i++)
        gather(g, &g->machine->written_regs.items[i]);
}

Value machine_read_reg(Machine *machine, Reg reg)
{
    Gathering g = start_gathering(machine, reg);
    gather_all(&g);
    if (wide_is_zero(g.missing))
        return g.value;

    Inputs *inputs = machine->inputs;
    unsigned bits = value_width(&g.value);
    bool is_all_missing = wide_is_all_ones(g.missing);
    g.value = inputs->invent
                  ? exact_value(inputs->arena, inputs->invent(inputs, machine->instr, bits))
                  : machine_undefined(machine, bits);
    Value fresh = g.value;
    if (!is_all_missing)
        gather_all(&g);
    if (inputs->invent)
        VEC_PUSH(inputs->arena, &inputs->regs, (RegValue){reg, fresh});
    return g.value;
}

void machine_write_reg(Machine *machine, Reg reg, Value value)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < machine->written_regs.count; i++)
        if (!reg_equal(machine->written_regs.items[i].reg, reg))
            machine->written_regs.items[kept++] = machine->written_regs.items[i];
    machine->written_regs.count = kept;
    VEC_PUSH(machine->arena, &machine->written_regs, (RegValue){reg, value});
}
