// Steps through a function's blocks.
#include "mir/meaning/meaning.h"

#include "mir/support/bits.h"

static const Meaning *find_in(const Meaning *table, Opcode opcode, IntrinsicId intrinsic)
{
    for (; table->opcode || table->intrinsic; table++)
        if (intrinsic ? table->intrinsic == intrinsic : table->opcode == opcode)
            return table;
    return NULL;
}

const Meaning *meaning_of_opcode(Opcode opcode)
{
    const Meaning *const tables[] = {move_meanings, integer_meanings, float_meanings,
                                     memory_meanings, control_meanings};
    const Meaning *meaning = NULL;
    for (size_t i = 0; i < COUNT_OF(tables) && !meaning; i++)
        meaning = find_in(tables[i], opcode, 0);
    return meaning;
}

// A register without a type has no size, and a sub-register index belongs to selected code.
static bool has_plain_operands(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_reg(operand) || !reg_is_virtual(operand->reg))
            continue;
        Type type = instr_type(instr, i);
        if (operand->sub_reg || type_is_scalable(type) ||
            (!type_is_valid(type) &&
             (instr->opcode != OP_COPY || !reg_info(instr->function, operand->reg)->reg_class)))
            return false;
    }
    return true;
}

static void do_nothing(Machine *machine, const Instr *instr)
{
    (void)machine;
    (void)instr;
}

static const Meaning *find_meaning(const Semantics *semantics, const Instr *instr)
{
    static const Meaning nothing = {.whole = do_nothing};
    if (instr_is(instr, OPCODE_DEBUG | OPCODE_LABEL))
        return &nothing;
    IntrinsicId intrinsic = instr_intrinsic(instr);
    const Meaning *meaning = find_in(semantics->meanings, instr->opcode, intrinsic);
    if (!meaning && !intrinsic)
        meaning = meaning_of_opcode(instr->opcode);
    return meaning && has_plain_operands(instr) && (meaning->whole || lanewise_fits(meaning, instr))
               ? meaning
               : NULL;
}

Program program_prepare(Arena *arena, const Function *function, const Semantics *semantics)
{
    Program program = {function, semantics,
                       ARENA_ARRAY(arena, const Meaning *, function->instr_id_count)};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!(program.meanings[instr->id] = find_meaning(semantics, instr)) &&
                !program.obstacle)
                program.obstacle = instr;
    return program;
}

void machine_stop(Machine *machine, Stop stop, const char *reason)
{
    if (machine->stop != STOP_NONE)
        return;
    machine->stop = stop;
    machine->reason = reason;
}

Value machine_undefined(Machine *machine, unsigned bits)
{
    Arena *arena = machine->arena;
    Value value = exact_value(arena, wide_unsigned(arena, bits, 0));
    if (machine->mode != MODE_RESOLVED)
        value.undefined = wide_all_ones(arena, bits);
    else if (machine->garbage.state > 0)
        value.bits = machine->garbage.state == 1 ? wide_all_ones(arena, bits)
                                                 : random_wide(&machine->garbage, arena, bits);
    return value;
}

bool machine_require_defined(Machine *machine, const Value *value, const char *reason)
{
    bool is_defined = wide_is_zero(value->poison) &&
                      wide_is_zero(value_without_tags(machine->arena, value).undefined);
    if (!is_defined)
        machine_stop(machine, STOP_UNDEFINED_BEHAVIOUR, reason);
    return is_defined;
}

Value machine_resize(Machine *machine, Opcode extension, Value value, unsigned bits)
{
    Arena *arena = machine->arena;
    unsigned old = value_width(&value);
    if (bits <= old)
        return value_extract(arena, &value, 0, bits);
    if (wide_is_all_ones(value.poison))
        return poison_value(arena, bits);

    Value pieces[2] = {value};
    if (extension == G_SEXT) {
        Value sign = value_extract(arena, &value, old - 1, 1);
        sign = value_without_tags(arena, &sign);
        pieces[1] = (Value){wide_sext(arena, sign.bits, bits - old),
                            wide_sext(arena, sign.undefined, bits - old),
                            wide_sext(arena, sign.poison, bits - old)};
    } else {
        pieces[1] = extension == G_ZEXT ? exact_value(arena, wide_unsigned(arena, bits - old, 0))
                                        : machine_undefined(machine, bits - old);
    }
    return value_join(arena, pieces, 2);
}

Value machine_resize_lanes(Machine *machine, Opcode extension, Value value, unsigned lanes,
                           unsigned bits)
{
    if (lanes == 1)
        return machine_resize(machine, extension, value, bits);
    unsigned old = value_width(&value) / lanes;
    Value *pieces = ARENA_ARRAY(machine->arena, Value, lanes);
    for (unsigned i = 0; i < lanes; i++)
        pieces[i] = machine_resize(machine, extension,
                                   value_extract(machine->arena, &value, i * old, old), bits);
    return value_join(machine->arena, pieces, lanes);
}

static unsigned virtual_reg_bits(const Function *function, Reg reg)
{
    const VirtualReg *info = reg_info(function, reg);
    return type_is_valid(info->type) ? type_bits(info->type)
                                     : function->target->reg_classes[info->reg_class].bits;
}

Value machine_get(Machine *machine, const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    if (!operand_is_reg(operand) || !reg_is_valid(operand->reg)) {
        int64_t number = operand->kind == OPERAND_IMM ? operand->imm : 0;
        return exact_value(machine->arena, wide_signed(machine->arena, 64, number));
    }
    if (!reg_is_virtual(operand->reg))
        return machine_read_reg(machine, operand->reg);
    const Value *value = &machine->values[reg_index(operand->reg)];
    if (value_width(value) > 0)
        return *value;
    if (!(operand->reg_flags & REG_UNDEF))
        machine_stop(machine, STOP_UNINTERPRETABLE, "a register is used before its definition");
    return machine_undefined(machine, virtual_reg_bits(instr->function, operand->reg));
}

void machine_set(Machine *machine, const Instr *instr, unsigned index, Value value)
{
    Reg reg = instr_reg(instr, index);
    if (!reg_is_valid(reg))
        return;
    unsigned bits = reg_is_virtual(reg) ? virtual_reg_bits(instr->function, reg)
                                        : instr->function->target->reg_bits(reg);
    if (bits != value_width(&value))
        value = machine_resize(machine, G_ANYEXT, value, bits);
    if (reg_is_virtual(reg))
        machine->values[reg_index(reg)] = value;
    else
        machine_write_reg(machine, reg, value);
}

void machine_observe_uses(Machine *machine, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_use(operand) || (operand->reg_flags & REG_UNDEF))
            continue;
        Value value = machine_get(machine, instr, i);
        VEC_PUSH(machine->arena, &machine->observations, (Observation){instr, operand->reg, value});
    }
    if (instr_is(instr, OPCODE_RETURN))
        machine_stop(machine, STOP_RETURNED, NULL);
}

// All PHIs of a block read before any writes. Gives the first other instruction.
static const Instr *run_phis(Machine *machine, const Block *block, const Block *from)
{
    VEC(Value) incoming = {0};
    const Instr *first = block_first_non_phi(block);
    for (const Instr *phi = block->first; phi != first; phi = phi->next) {
        unsigned i = 1;
        while (i + 1 < phi->operand_count && phi->operands[i + 1].block != from)
            i += 2;
        machine->instr = phi;
        if (i + 1 >= phi->operand_count) {
            machine_stop(machine, STOP_UNINTERPRETABLE,
                         "a PHI has no value for the way that led to it");
            return NULL;
        }
        Value value = machine_get(machine, phi, i);
        VEC_PUSH(machine->arena, &incoming, value);
    }
    const Instr *phi = block->first;
    for (unsigned i = 0; i < incoming.count; i++, phi = phi->next)
        machine_set(machine, phi, 0, incoming.items[i]);
    return first;
}

// Wide values and long vectors count for more, so that the limit also bounds time and memory.
static uint64_t cost_of(const Instr *instr)
{
    bool has_result = instr->operand_count > 0 && operand_is_reg(&instr->operands[0]);
    return 1 + (has_result ? type_bits(instr_type(instr, 0)) / 256 : 0);
}

static const Block *run_block(Machine *machine, const Block *block, const Block *from)
{
    machine->jump = NULL;
    if (++machine->steps > machine->step_limit)
        machine_stop(machine, STOP_STEP_LIMIT, "it does not finish within the step limit");
    for (const Instr *instr = run_phis(machine, block, from);
         instr && !machine->jump && machine->stop == STOP_NONE; instr = instr->next) {
        const Meaning *meaning = machine->program->meanings[instr->id];
        machine->instr = instr;
        machine->steps += cost_of(instr);
        if (meaning->whole)
            meaning->whole(machine, instr);
        else
            run_lanewise(machine, meaning, instr);
    }
    if (machine->jump)
        return machine->jump;
    return block->next && block_has_successor(block, block->next) ? block->next : NULL;
}

void machine_run(Machine *machine)
{
    const Program *program = machine->program;
    if (program->obstacle) {
        machine->instr = program->obstacle;
        machine_stop(machine, STOP_UNINTERPRETABLE,
                     "the interpreter has no meaning for an instruction");
        return;
    }
    machine->values = ARENA_ARRAY(machine->arena, Value, program->function->regs.count);
    machine->denormals = program->semantics->initial_modes(program->function);
    const Block *from = NULL;
    for (const Block *block = program->function->first_block;
         block && machine->stop == STOP_NONE;) {
        const Block *next = run_block(machine, block, from);
        from = block;
        block = next;
    }
    machine_stop(machine, STOP_RETURNED, NULL);
}

static void jump(Machine *machine, const Instr *branch)
{
    const Operand *target = &branch->operands[branch->opcode == G_BRCOND];
    if (target->kind == OPERAND_BLOCK)
        machine->jump = target->block;
    else
        machine_stop(machine, STOP_UNINTERPRETABLE, "a branch has no block to go to");
}

static void jump_if(Machine *machine, const Instr *branch)
{
    Value condition = machine_resize(machine, G_ANYEXT, machine_get(machine, branch, 0), 1);
    if (machine_require_defined(machine, &condition, "a branch depends on an undefined value") &&
        wide_bit(condition.bits, 0))
        jump(machine, branch);
}

const Meaning control_meanings[] = {
    {G_BR, .whole = jump},
    {G_BRCOND, .whole = jump_if},
    {G_PHI, .whole = do_nothing},
    {OP_PHI, .whole = do_nothing},
    {G_FENCE, .whole = do_nothing},
    {G_PREFETCH, .whole = do_nothing},
    {0},
};
