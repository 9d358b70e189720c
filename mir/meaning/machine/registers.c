// Registers. A write keeps the old value where its condition fails, and a read drops that choice
// again where it can. Physical registers overlap, so they are held word by word.
#include "mir/meaning/machine/machine.h"

Holding machine_holding(Machine *machine, Reg reg)
{
    const Semantics *semantics = machine->world->semantics;
    if (!reg_is_virtual(reg))
        return semantics->holding(machine->function, reg);
    uint8_t *known = &machine->holdings[reg_index(reg)];
    if (!*known)
        *known = (uint8_t)(1 + semantics->holding(machine->function, reg));
    return (Holding)(*known - 1);
}

static unsigned reg_bits(Machine *machine, Reg reg)
{
    const Target *target = machine->function->target;
    if (!reg_is_virtual(reg))
        return target->reg_bits(reg);
    const VirtualReg *info = reg_info(machine->function, reg);
    if (machine_holding(machine, reg) == HELD_AS_MASK)
        return machine->pool->wave_size;
    return type_is_valid(info->type) ? type_bits(info->type)
                                     : target->reg_classes[info->reg_class].bits;
}

unsigned machine_operand_bits(Machine *machine, const Operand *operand)
{
    return operand->sub_reg ? machine->function->target->sub_regs[operand->sub_reg].bits
                            : reg_bits(machine, operand->reg);
}

static unsigned operand_offset(const Machine *machine, const Operand *operand)
{
    return operand->sub_reg ? machine->function->target->sub_regs[operand->sub_reg].offset : 0;
}

static Term first_word(World *world, const Function *function, uint32_t offset)
{
    Term word = map_get_number(&world->words, offset);
    if (word)
        return word;
    Reg reg = world->semantics->word_at(offset);
    Terms *pool = &world->terms;
    word = pool->is_concrete ? term_undefined(pool, 32)
           : world->semantics->holding(function, reg) == HELD_PER_LANE
               ? term_input(pool, 32, TERM_VARIES)
               : term_input(pool, 32, 0);
    map_put_number(pool->arena, &world->words, offset, word);
    VEC_PUSH(pool->arena, &world->inputs, (NamedInput){reg, .input = word, word});
    return word;
}

void world_set_reg(World *world, const Target *target, Reg reg, Term value)
{
    uint32_t first = world->semantics->reg_offset(reg);
    if (target->regs_overlap(reg, world->semantics->exec)) {
        Term mask = term_zext(term_ballot(world->exec), 64);
        world->exec = term_own_bit(term_insert(mask, value, first % 64));
        return;
    }
    for (unsigned low = 0; low < value->bits; low += 32) {
        uint32_t offset = (first + low) / 32 * 32;
        Term piece = term_extract(value, low, MIN(32, value->bits));
        Term word = term_insert(first_word(world, NULL, offset), piece, first % 32);
        map_put_number(world->terms.arena, &world->words, offset, word);
        for (unsigned i = 0; i < world->inputs.count; i++)
            if (reg_equal(world->inputs.items[i].reg, world->semantics->word_at(offset)))
                world->inputs.items[i].value = word;
    }
}

Term world_reg(World *world, const Target *target, Reg reg)
{
    uint32_t first = world->semantics->reg_offset(reg);
    TermList words = {0};
    for (unsigned low = 0; low < target->reg_bits(reg); low += 32) {
        Term word = first_word(world, NULL, (first + low) / 32 * 32);
        VEC_PUSH(world->terms.arena, &words, word);
    }
    return term_extract(term_concat(words.items, words.count), first % 32, target->reg_bits(reg));
}

void world_set_symbol(World *world, Text name, Term value)
{
    name = text_copy(world->terms.arena, name);
    map_put(world->terms.arena, &world->symbols, name, value);
    VEC_PUSH(world->terms.arena, &world->inputs, (NamedInput){NO_REG, name, value, value});
}

static Value word_at(Machine *machine, uint32_t offset)
{
    const Value *word = map_get_number(&machine->words, offset);
    return word ? *word : exact(first_word(machine->world, machine->function, offset));
}

static bool is_exec(const Machine *machine, Reg reg)
{
    return machine->function->target->regs_overlap(reg, machine->world->semantics->exec);
}

static Value exec_mask(const Machine *machine)
{
    return exact(term_zext(term_ballot(machine->exec), 64));
}

Value machine_read_reg(Machine *machine, Reg reg, Term assuming)
{
    uint32_t first = machine->world->semantics->reg_offset(reg);
    unsigned bits = reg_bits(machine, reg);
    if (is_exec(machine, reg))
        return value_extract(exec_mask(machine), first % 64, bits);
    unsigned count = (unsigned)divide_ceil(bits, 32);
    Value *words = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++)
        words[i] = value_assuming(word_at(machine, (first / 32 + i) * 32), assuming);
    return value_extract(value_join(words, count), first % 32, bits);
}

void machine_write_reg(Machine *machine, Reg reg, Value value, Term when)
{
    uint32_t first = machine->world->semantics->reg_offset(reg);
    if (is_exec(machine, reg)) {
        Value mask = value_insert(exec_mask(machine), value, first % 64);
        machine_set_exec(machine, term_own_bit(mask.bits));
        return;
    }
    for (unsigned low = 0; low < value.bits->bits; low += 32) {
        uint32_t offset = (first + low) / 32 * 32;
        Value word = value_extract(value, low, MIN(32, value.bits->bits - low));
        if (word.bits->bits < 32)
            word = value_insert(value_assuming(word_at(machine, offset), when), word, first % 32);
        if (!term_is_ones(when))
            word = value_overwrite(when, word, word_at(machine, offset));
        map_put_number(machine->arena, &machine->words, offset,
                       arena_copy(machine->arena, &word, sizeof word));
    }
}

// Undefined bits stay so when they are moved: two uses need not agree on them.
static Term with_new_undefined_bits(Machine *machine, Term x)
{
    if (!(x->flags & TERM_MARKED))
        return x;
    if ((x->op == TERM_EXTRACT ? x->args[0] : x)->op == TERM_UNDEFINED)
        return machine_undefined(machine, x->bits);
    if (x->op != TERM_CONCAT)
        return x;
    Term *pieces = ARENA_ARRAY(machine->arena, Term, x->count);
    for (unsigned i = 0; i < x->count; i++)
        pieces[i] = with_new_undefined_bits(machine, x->args[i]);
    return term_concat(pieces, x->count);
}

static Value read_operand(Machine *machine, const Operand *operand, Term assuming)
{
    if (!operand_is_reg(operand) || !reg_is_valid(operand->reg))
        return exact(machine_number(machine, 64, operand->kind == OPERAND_IMM ? operand->imm : 0));
    if (!reg_is_virtual(operand->reg))
        return machine_read_reg(machine, operand->reg, assuming);
    Value value = machine->values[reg_index(operand->reg)];
    unsigned bits = machine_operand_bits(machine, operand);
    unsigned low = operand_offset(machine, operand);
    if (!value.bits && !(operand->reg_flags & REG_UNDEF))
        machine_refuse(machine, "a register is used before its definition");
    // Each use of an undefined register may see other bits.
    const Instr *def = reg_def(machine->function, operand->reg);
    bool is_undefined = !value.bits || (def && def->opcode == G_IMPLICIT_DEF);
    if (machine->world->is_literal && (is_undefined || (def && def->opcode == OP_IMPLICIT_DEF)))
        return exact(machine_number(machine, bits, 0));
    if (is_undefined)
        return exact(machine_undefined(machine, bits));
    value = value_assuming(value, assuming);
    if (machine->side == SIDE_REFERENCE && !machine->world->is_literal)
        value.bits = with_new_undefined_bits(machine, value.bits);
    return value_extract(machine_resize(machine, G_ANYEXT, value, low + bits), low, bits);
}

Value machine_get_raw(Machine *machine, const Operand *operand)
{
    return read_operand(machine, operand, machine->reached);
}

Value machine_get(Machine *machine, const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    bool is_reg = operand_is_reg(operand) && reg_is_valid(operand->reg);
    Holding holding = is_reg ? machine_holding(machine, operand->reg) : HELD_PER_WAVE;
    Value value = read_operand(machine, operand,
                               holding == HELD_PER_LANE ? machine->active : machine->reached);
    return holding == HELD_AS_MASK ? (Value){term_own_bit(value.bits), term_own_bit(value.poison)}
                                   : value;
}

static void note_written(Machine *machine, Reg reg)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < machine->written.count; i++)
        if (!reg_equal(machine->written.items[i], reg))
            machine->written.items[kept++] = machine->written.items[i];
    machine->written.count = kept;
    VEC_PUSH(machine->arena, &machine->written, reg);
}

// A virtual register has no old value to keep at first, so all lanes take the new one.
void machine_set_raw(Machine *machine, const Operand *operand, Value value, Term when)
{
    if (!reg_is_valid(operand->reg))
        return;
    value = machine->world->is_literal ? exact(value.bits) : value;
    value = machine_resize(machine, G_ANYEXT, value, machine_operand_bits(machine, operand));
    if (!reg_is_virtual(operand->reg)) {
        machine_write_reg(machine, operand->reg, value, when);
        if (!operand_is_implicit(operand))
            note_written(machine, operand->reg);
        return;
    }
    Value *old = &machine->values[reg_index(operand->reg)];
    if (operand->sub_reg) {
        unsigned low = operand_offset(machine, operand);
        unsigned bits = reg_bits(machine, operand->reg);
        if (low + value.bits->bits > bits) {
            machine_refuse(machine, "a piece reaches past its whole");
            return;
        }
        value = value_insert(old->bits ? value_assuming(*old, when)
                                       : exact(machine_undefined(machine, bits)),
                             value, low);
    }
    *old = old->bits ? value_overwrite(when, value, *old) : value;
}

// A register that holds one value for the wave gets that of the first active lane.
void machine_set(Machine *machine, const Instr *instr, unsigned index, Value value)
{
    const Operand *operand = &instr->operands[index];
    if (!reg_is_valid(operand->reg))
        return;
    Holding holding = machine_holding(machine, operand->reg);
    if (holding == HELD_AS_MASK)
        value =
            (Value){term_ballot(term_bit(value.bits, 0)), term_ballot(term_bit(value.poison, 0))};
    else if (holding == HELD_PER_WAVE && (value.bits->flags | value.poison->flags) & TERM_VARIES)
        value = value_read_lane(value, machine_first_lane(machine));
    machine_set_raw(machine, operand, value,
                    holding == HELD_PER_LANE ? machine->active : machine->reached);
}

Term machine_symbol(Machine *machine, Text name, unsigned bits, unsigned flags)
{
    Term value = map_get(&machine->world->symbols, name);
    if (!value) {
        value = machine->pool->is_concrete ? term_undefined(machine->pool, 64)
                                           : term_input(machine->pool, 64, flags);
        world_set_symbol(machine->world, name, value);
    }
    return term_zext(value, bits);
}
