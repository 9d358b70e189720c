// Operations that are not modelled. Equal operands give equal results, which still shows an operand
// that was swapped, lost or altered.
#include "mir/core/module.h"
#include "mir/meaning/machine/machine.h"

const char no_meaning[] = "the interpreter has no meaning for an instruction";

Term machine_unknown(Machine *machine, uint64_t name, Value operands)
{
    if (machine->pool->is_concrete)
        machine_refuse(machine, no_meaning);
    Term bits = machine_open(machine, operands.bits, term_any(operands.poison));
    TermList words = {0};
    for (unsigned low = 0; low < bits->bits; low += 32) {
        Term word = term_extract(bits, low, MIN(32, bits->bits - low));
        VEC_PUSH(machine->arena, &words, word);
    }
    return term_node(machine->pool, TERM_UNKNOWN, 64, name, words.items, words.count);
}

Term machine_event(Machine *machine, uint64_t name, Value operands)
{
    Term ordinal = term_assuming(machine->event_count, machine->active);
    VEC_PUSH(machine->arena, &machine->events,
             (Event){machine->instr, NO_REG, name, machine->active, ordinal, operands});
    machine->event_count =
        term_overwrite(machine->active, term_offset(ordinal, 1), machine->event_count);
    if (machine->pool->is_concrete && name)
        machine_refuse(machine, no_meaning);
    return term_node(machine->pool, TERM_UNKNOWN, 64, name, &ordinal, 1);
}

Term machine_outcome(Term digest, unsigned index, unsigned bits)
{
    TermList words = {0};
    for (unsigned low = 0; low < bits; low += 32) {
        Term word = term_node(digest->pool, TERM_UNKNOWN, 32, index + low / 32, &digest, 1);
        VEC_PUSH(digest->pool->arena, &words, word);
    }
    return term_zext(term_concat(words.items, words.count), bits);
}

static uint64_t hash_of(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_INT:
        return wide_word(operand->integer, 0);
    case OPERAND_FLOAT:
        return operand->real.bits;
    case OPERAND_PREDICATE:
        return operand->predicate;
    case OPERAND_INTRINSIC:
        return operand->intrinsic;
    case OPERAND_GLOBAL:
        return hash_text(operand->global->name);
    case OPERAND_EXTERNAL:
    case OPERAND_MC_SYMBOL:
    case OPERAND_BLOCK_ADDRESS:
        return hash_text(text_of(operand->symbol));
    case OPERAND_FRAME_INDEX:
    case OPERAND_CONSTANT_POOL:
    case OPERAND_JUMP_TABLE:
        return (uint64_t)operand->index;
    default:
        return operand->kind;
    }
}

// An implicit use of exec is no operand: it is part of the condition under which the instruction
// runs.
static bool is_result_or_exec(const Machine *machine, const Operand *operand)
{
    return operand_is_def(operand) ||
           (operand_is_implicit(operand) && reg_is_physical(operand->reg) &&
            machine->function->target->regs_overlap(operand->reg, machine->world->semantics->exec));
}

// All its sources as one value.
static Value joined_operands(Machine *machine, const Instr *instr)
{
    VEC(Value) values = {0};
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (is_result_or_exec(machine, operand) || operand->kind == OPERAND_REG_MASK)
            continue;
        Value value = operand->kind > OPERAND_IMM
                          ? exact(machine_number(machine, 32, (int64_t)hash_of(operand)))
                          : machine_get(machine, instr, i);
        value = machine_resize(machine, G_ZEXT, value, (unsigned)round_up(value.bits->bits, 32));
        VEC_PUSH(machine->arena, &values, value);
    }
    return values.count ? value_join(values.items, values.count)
                        : exact(machine_number(machine, 32, 0));
}

// A return hands over physical registers by name. All other uses count by their order.
void machine_observe_uses(Machine *machine, const Instr *instr)
{
    bool returns = instr_is(instr, OPCODE_RETURN);
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_use(operand) || !reg_is_valid(operand->reg) ||
            (operand->reg_flags & REG_UNDEF) || is_result_or_exec(machine, operand))
            continue;
        if (returns && reg_is_physical(operand->reg)) {
            VEC_PUSH(machine->arena, &machine->returns, operand->reg);
            continue;
        }
        machine_event(machine, 0, machine_get(machine, instr, i));
        VEC_LAST(&machine->events).reg = operand->reg;
    }
    if (returns)
        machine_return(machine);
}

// The name covers the kinds and sizes of the operands. A pass that changes those makes another
// opaque instruction, and the check is skipped rather than failed.
static uint64_t name_of(Machine *machine, const Instr *instr)
{
    uint64_t name = hash_mix(instr->opcode, instr_intrinsic(instr));
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        unsigned bits = !operand_is_reg(operand) || !reg_is_valid(operand->reg) ? 0
                        : machine_holding(machine, operand->reg) == HELD_AS_MASK
                            ? 1
                            : machine_operand_bits(machine, operand);
        name = hash_mix(name, (uint64_t)bits << 8 | operand->kind);
    }
    return name;
}

void machine_note_opaque(Machine *machine, uint64_t name)
{
    VEC_PUSH(machine->arena, &machine->opaque_instrs, (Event){machine->instr, NO_REG, name});
}

void machine_run_opaque(Machine *machine, const Instr *instr)
{
    if (instr_is(instr, OPCODE_BRANCH) ||
        (instr_is(instr, OPCODE_TERMINATOR) && !instr_is(instr, OPCODE_RETURN))) {
        machine_refuse(machine, no_meaning);
        return;
    }
    uint64_t name = name_of(machine, instr);
    Value operands = joined_operands(machine, instr);
    bool has_effects = instr_is(instr, OPCODE_SIDE_EFFECTS | OPCODE_STORES | OPCODE_RETURN) ||
                       instr->opcode == OP_INLINEASM;
    Term digest = (has_effects ? machine_event : machine_unknown)(machine, name, operands);
    machine_note_opaque(machine, name);
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand) && reg_is_valid(operand->reg))
            machine_set(
                machine, instr, i,
                exact(machine_outcome(digest, i << 8, machine_operand_bits(machine, operand))));
    }
    if (instr_is(instr, OPCODE_RETURN))
        machine_return(machine);
}
