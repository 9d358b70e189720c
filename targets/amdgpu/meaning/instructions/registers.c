// Copies, indexed registers, and the hardware's own registers.
#include "targets/amdgpu/meaning/instructions/instructions.h"

enum { DENORMAL_BITS = 4 };

static bool is_whole_mask(Machine *machine, const Operand *operand)
{
    return operand_is_reg(operand) && machine_holding(machine, operand->reg) == HELD_PER_WAVE &&
           machine_operand_bits(machine, operand) >= machine->pool->wave_size &&
           !reg_equal(operand->reg, (Reg){REG_SCC});
}

// A condition and a scalar register of a wave's size pass a lane mask, and scc passes one bit.
static bool run_copy(Machine *machine, const Instr *instr)
{
    const Operand *to = &instr->operands[0];
    const Operand *from = &instr->operands[1];
    bool is_to_bit = type_bits(instr_type(instr, 0)) == 1;
    bool is_from_bit = type_bits(instr_type(instr, 1)) == 1;
    if (reg_equal(to->reg, (Reg){REG_SCC})) {
        Value x = operand_value(machine, from);
        machine_set(machine, instr, 0,
                    (Value){term_zext(term_any(x.bits), 32), term_sext(term_bit(x.poison, 0), 32)});
    } else if (reg_equal(from->reg, (Reg){REG_PRIVATE_RSRC_REG})) {
        machine_set(machine, instr, 0, exact(machine_undefined(machine, 128)));
    } else if (reg_equal(from->reg, (Reg){REG_SCC})) {
        machine_set(
            machine, instr, 0,
            machine_resize(machine, G_ZEXT, value_extract(operand_value(machine, from), 0, 1), 64));
    } else if (is_from_bit && !is_to_bit && machine_holding(machine, from->reg) != HELD_PER_WAVE &&
               is_whole_mask(machine, to)) {
        set_lanes(machine, to, operand_lane(machine, from));
    } else if (is_to_bit && !is_from_bit && machine_holding(machine, to->reg) != HELD_PER_WAVE &&
               is_whole_mask(machine, from)) {
        set_lanes(machine, to, operand_lane(machine, from));
    } else {
        machine_set(machine, instr, 0, operand_value(machine, from));
    }
    return true;
}

static Term m0_value(Machine *machine)
{
    return settled(machine, machine_read_reg(machine, (Reg){REG_M0}, machine->reached));
}

// Words beyond the tuple are not known.
static Term indexed_words(Machine *machine, Term tuple, Term index, unsigned bits)
{
    Term result = machine_undefined(machine, bits);
    for (unsigned low = 0; low + bits <= tuple->bits; low += 32)
        result = term_select(term_is(index, low / 32), term_extract(tuple, low, bits), result);
    return result;
}

static Term with_indexed_words(Term tuple, Term index, Term value)
{
    for (unsigned low = 0; low < tuple->bits; low += 32) {
        Term word = term_extract(tuple, low, 32);
        for (unsigned k = 0; k < value->bits && k <= low; k += 32)
            word = term_select(term_is(index, (low - k) / 32), term_extract(value, k, 32), word);
        tuple = term_insert(tuple, word, low);
    }
    return tuple;
}

static int64_t first_word_of(const Instr *instr, int64_t sub_reg)
{
    const Target *target = instr->function->target;
    return sub_reg > 0 && sub_reg < target->sub_reg_count ? target->sub_regs[sub_reg].offset / 32
                                                          : 0;
}

// The tuple that a relative move stays within is among its implicit operands.
static const Operand *find_tuple(const Instr *instr, const Operand *base, int64_t *first)
{
    for (unsigned i = instr_explicit_count(instr); i < instr->operand_count && operand_is_reg(base);
         i++) {
        const Operand *tuple = &instr->operands[i];
        if (!operand_is_use(tuple) || !(reg_is_physical(base->reg) && reg_is_physical(tuple->reg)
                                            ? amdgpu_regs_overlap(tuple->reg, base->reg)
                                            : reg_equal(tuple->reg, base->reg)))
            continue;
        *first = reg_is_virtual(base->reg)
                     ? first_word_of(instr, base->sub_reg)
                     : (int64_t)amdgpu_reg_number(base->reg) - amdgpu_reg_number(tuple->reg);
        return tuple;
    }
    return NULL;
}

static Term moving_index(Machine *machine, const Instr *instr)
{
    bool has_index_mode =
        instr->opcode == OP_V_MOV_B32_indirect_read || instr->opcode == OP_V_MOV_B32_indirect_write;
    return term_zext(term_zext(m0_value(machine), has_index_mode ? 8 : 32), 32);
}

static bool read_relative(Machine *machine, const Instr *instr)
{
    int64_t first = 0;
    const Operand *tuple = find_tuple(instr, &instr->operands[1], &first);
    return tuple &&
           set_result(machine, instr, 0,
                      exact(indexed_words(machine, settled(machine, operand_value(machine, tuple)),
                                          term_offset(moving_index(machine, instr), first),
                                          result_bits(machine, instr, 0))));
}

static bool write_relative(Machine *machine, const Instr *instr)
{
    int64_t first = 0;
    const Operand *tuple = find_tuple(instr, instr->operands, &first);
    if (!tuple)
        return false;
    Term value =
        operand_bits(machine, &instr->operands[1], machine_operand_bits(machine, instr->operands));
    Term words = with_indexed_words(settled(machine, operand_value(machine, tuple)),
                                    term_offset(moving_index(machine, instr), first), value);
    machine_set(machine, instr, operand_index(tuple), exact(words));
    return true;
}

static bool run_move(Machine *machine, const Instr *instr)
{
    return instr->opcode == OP_V_MOV_B32_indirect_read ? read_relative(machine, instr)
           : instr->opcode == OP_V_MOV_B32_indirect_write
               ? write_relative(machine, instr)
               : run_formulas(machine, instr, formulas_named(stem_of(instr)));
}

static bool run_indexed_pseudo(Machine *machine, const Instr *instr)
{
    const Operand *given = isa_operand(instr, ROLE_IDX);
    const Operand *value = isa_operand(instr, ROLE_VAL);
    Term index = term_offset(given ? operand_bits(machine, given, 32) : m0_value(machine),
                             first_word_of(instr, role_immediate(instr, ROLE_SUBREG)));
    Term tuple = settled(machine, operand_value(machine, isa_operand(instr, ROLE_SRC)));
    if (tuple->bits % 32 != 0)
        return false;
    return set_result(
        machine, instr, 0,
        exact(value ? with_indexed_words(
                          tuple, index,
                          operand_bits(machine, value, instr_has_word(instr, "B64") ? 64 : 32))
                    : indexed_words(machine, tuple, index, 32)));
}

static bool set_m0(Machine *machine, const Instr *instr)
{
    machine_write_reg(machine, (Reg){REG_M0}, exact(operand_bits(machine, instr->operands, 32)),
                      machine->reached);
    return true;
}

static bool swap(Machine *machine, const Instr *instr)
{
    Value first = source_value(machine, instr, 0);
    Value second = source_value(machine, instr, 1);
    return set_result(machine, instr, 0, first) && set_result(machine, instr, 1, second);
}

// Each half of the result is either half of one source.
static bool move_pair(Machine *machine, const Instr *instr)
{
    Term halves[2];
    for (unsigned i = 0; i < 2; i++) {
        bool is_high =
            role_immediate(instr, i ? ROLE_SRC1_MODIFIERS : ROLE_SRC0_MODIFIERS) & SOURCE_OP_SEL;
        halves[i] = term_extract(operand_bits(machine, source_operand(machine, instr, i), 64),
                                 is_high ? 32 : 0, 32);
    }
    return set_result(machine, instr, 0, exact(term_concat(halves, 2)));
}

static void set_mode_bits(Machine *machine, Term bits, unsigned low)
{
    Value mode = machine_read_reg(machine, (Reg){REG_MODE}, machine->reached);
    machine_write_reg(machine, (Reg){REG_MODE}, value_insert(mode, exact(bits), low),
                      machine->reached);
}

static bool set_denormal_mode(Machine *machine, const Instr *instr)
{
    set_mode_bits(machine, operand_bits(machine, instr->operands, 4), DENORMAL_BITS);
    return true;
}

typedef struct {
    unsigned reg;
    unsigned low;
    unsigned bits;
} HardwareField;

static HardwareField field_of(int64_t code)
{
    unsigned low = code >> 6 & 31;
    return (HardwareField){code & 63, low, MIN((unsigned)(code >> 11 & 31) + 1, 32 - low)};
}

static bool has_only_denormal_bits(HardwareField field)
{
    return field.reg == HARDWARE_MODE && field.low >= DENORMAL_BITS &&
           field.low + field.bits <= 2 * DENORMAL_BITS;
}

// Only the denormal mode has an effect here. To set anything else is an event.
static bool set_hardware_reg(Machine *machine, const Instr *instr)
{
    bool is_intrinsic = instr_intrinsic(instr);
    int64_t code = source_immediate(machine, instr, !is_intrinsic) & 0xffff;
    HardwareField field = field_of(code);
    Term value = operand_bits(machine, source_operand(machine, instr, is_intrinsic), field.bits);
    value = term_read_lane(value, machine_first_lane(machine));
    if (field.reg == HARDWARE_MODE)
        set_mode_bits(machine, value, field.low);
    if (has_only_denormal_bits(field))
        return true;
    machine_event(machine, hash_mix(3, (uint64_t)code), exact(term_zext(value, 32)));
    machine_note_opaque(machine, hash_mix(3, (uint64_t)code));
    return true;
}

static bool get_hardware_reg(Machine *machine, const Instr *instr)
{
    int64_t code = source_immediate(machine, instr, 0) & 0xffff;
    HardwareField field = field_of(code);
    Value name = exact(machine_number(machine, 32, field.reg));
    Term word = field.reg == HARDWARE_MODE
                    ? machine_read_reg(machine, (Reg){REG_MODE}, machine->reached).bits
                : instr->opcode == OP_S_GETREG_B32_const
                    ? machine_unknown(machine, hash_text(TEXT("getreg")), name)
                    : term_read_lane(machine_event(machine, hash_text(TEXT("getreg")), name),
                                     machine_first_lane(machine));
    return set_result(machine, instr, 0,
                      exact(term_zext(term_extract(word, field.low, field.bits), 32)));
}

static bool init_exec(Machine *machine, const Instr *instr)
{
    machine_set_exec(machine, operand_lane(machine, source_operand(machine, instr, 0)));
    return true;
}

const Handler register_handlers[] = {
    {"COPY WWM_COPY WQM SOFT_WQM STRICT_{WWM,WQM}", run_copy},
    {"V_MOV_B32", run_move},
    {"{S,V}_MOVRELS_B{32,64}", read_relative},
    {"{S,V}_MOVRELD_B{32,64}", write_relative},
    {"{S,V}_INDIRECT_REG_{WRITE_MOVREL,WRITE_GPR_IDX,READ_GPR_IDX}_B{32,64}_V{1,2,3,4,5,6,7,8,9,10,"
     "11,12,16,32}",
     run_indexed_pseudo},
    {"SI_INIT_M0 S_SET_GPR_IDX_ON", set_m0},
    {"V_SWAP_B{16,32}", swap},
    {"V_PK_MOV_B32", move_pair},
    {"S_DENORM_MODE", set_denormal_mode},
    {"S_SETREG{,_IMM32}_B32 amdgcn.s.setreg", set_hardware_reg},
    {"S_GETREG_B32 amdgcn.s.getreg", get_hardware_reg},
    {"SI_INIT_EXEC amdgcn.init.exec", init_exec},
    {0},
};
