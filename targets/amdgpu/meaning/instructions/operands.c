// Reading and writing the operands of instructions and intrinsics.
#include "targets/amdgpu/meaning/instructions/instructions.h"

#include <ctype.h>
#include <strings.h>

Text stem_of(const Instr *instr)
{
    if (instr_intrinsic(instr))
        return text_of(amdgpu_target.intrinsics[instr_intrinsic(instr)].name + strlen("llvm."));
    const char *name = instr_info(instr)->name;
    size_t end = 0;
    for (size_t i = 0; !islower((unsigned char)name[i]); i++) {
        end = name[i] == '_' || !name[i] ? i : end;
        if (!name[i])
            break;
    }
    return (Text){name, end};
}

bool has_word(Text name, const char *word)
{
    size_t size = strlen(word);
    for (size_t i = 0; i + size <= name.size; i++)
        if ((i == 0 || !isalnum((unsigned char)name.data[i - 1])) &&
            strncasecmp(name.data + i, word, size) == 0 &&
            (i + size == name.size || !isalnum((unsigned char)name.data[i + size])))
            return true;
    return false;
}

static const OperandInfo *info_of(const Operand *operand)
{
    const OpcodeInfo *info = instr_info(operand->parent);
    return info->operands && operand_index(operand) < opcode_operand_count(info)
               ? &info->operands[operand_index(operand)]
               : NULL;
}

static bool is_source(const Operand *operand)
{
    static const bool is_modifier[ROLE_COUNT] = {[ROLE_SRC0_MODIFIERS] = true,
                                                 [ROLE_SRC1_MODIFIERS] = true,
                                                 [ROLE_SRC2_MODIFIERS] = true,
                                                 [ROLE_ACCUMULATOR_MODIFIERS] = true,
                                                 [ROLE_CLAMP] = true,
                                                 [ROLE_OMOD] = true,
                                                 [ROLE_OP_SEL] = true,
                                                 [ROLE_OP_SEL_HI] = true,
                                                 [ROLE_NEG_LO] = true,
                                                 [ROLE_NEG_HI] = true,
                                                 [ROLE_DST_SEL] = true,
                                                 [ROLE_DST_UNUSED] = true,
                                                 [ROLE_SRC0_SEL] = true,
                                                 [ROLE_SRC1_SEL] = true,
                                                 [ROLE_OLD] = true,
                                                 [ROLE_VDST_IN] = true,
                                                 [ROLE_DPP_CTRL] = true,
                                                 [ROLE_ROW_MASK] = true,
                                                 [ROLE_BANK_MASK] = true,
                                                 [ROLE_BOUND_CTRL] = true,
                                                 [ROLE_DPP8] = true,
                                                 [ROLE_FI] = true,
                                                 [ROLE_BYTE_SEL] = true,
                                                 [ROLE_BITOP3] = true};
    return !operand_is_def(operand) && !operand_is_implicit(operand) &&
           operand->kind != OPERAND_INTRINSIC &&
           !(info_of(operand) && is_modifier[info_of(operand)->target_role]);
}

unsigned source_count(const Instr *instr)
{
    unsigned count = 0;
    for (unsigned i = 0; i < instr->operand_count; i++)
        count += is_source(&instr->operands[i]);
    return count;
}

static void refuse_operands(Machine *machine)
{
    machine_refuse(machine, "an intrinsic has other operands than it takes");
}

const Operand *source_operand(Machine *machine, const Instr *instr, unsigned index)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (is_source(&instr->operands[i]) && index-- == 0)
            return &instr->operands[i];
    refuse_operands(machine);
    return NULL;
}

Value source_value(Machine *machine, const Instr *instr, unsigned index)
{
    return operand_value(machine, source_operand(machine, instr, index));
}

int64_t source_immediate(Machine *machine, const Instr *instr, unsigned index)
{
    const Operand *operand = source_operand(machine, instr, index);
    if (operand && operand->kind == OPERAND_IMM)
        return operand->imm;
    refuse_operands(machine);
    return 0;
}

static bool has_result(Machine *machine, const Instr *instr, unsigned index)
{
    if (index >= instr_result_count(instr) || !reg_is_valid(instr_reg(instr, index)))
        refuse_operands(machine);
    return !machine->obstacle;
}

bool set_result(Machine *machine, const Instr *instr, unsigned index, Value value)
{
    if (has_result(machine, instr, index))
        machine_set(machine, instr, index, value);
    return true;
}

unsigned result_bits(Machine *machine, const Instr *instr, unsigned index)
{
    return has_result(machine, instr, index)
               ? machine_operand_bits(machine, &instr->operands[index])
               : 32;
}

static Term constant_value(Machine *machine, const Operand *operand, unsigned bits)
{
    switch (operand->kind) {
    case OPERAND_IMM:
        return machine_number(machine, bits, operand->imm);
    case OPERAND_INT:
        return term_sext(term_wide(machine->pool, operand->integer), bits);
    case OPERAND_FLOAT:
        return machine_number(machine, bits, (int64_t)operand->real.bits);
    case OPERAND_FRAME_INDEX:
        return term_zext(machine_frame_address(machine, operand->index), bits);
    default:
        return term_zext(symbol_value(machine, operand), bits);
    }
}

Value operand_value(Machine *machine, const Operand *operand)
{
    if (!operand || (operand_is_reg(operand) && !reg_is_valid(operand->reg)))
        return exact(machine_number(machine, 32, 0));
    if (operand_is_reg(operand) &&
        amdgpu_reg_groups(reg_is_physical(operand->reg) ? operand->reg : (Reg){REG_M0}) &
            GROUP_NULL)
        return exact(machine_number(machine, machine_operand_bits(machine, operand), 0));
    if (operand_is_reg(operand))
        return machine_get(machine, operand->parent, operand_index(operand));
    unsigned bits = info_of(operand) ? isa_value_bits(info_of(operand)->target_type) : 0;
    return exact(constant_value(machine, operand, bits ? bits : 32));
}

Term settled(Machine *machine, Value value)
{
    return machine->side == SIDE_CANDIDATE ? value.bits : term_open(value.bits, value.poison);
}

Term operand_bits(Machine *machine, const Operand *operand, unsigned bits)
{
    if (operand && !operand_is_reg(operand))
        return constant_value(machine, operand, bits);
    return term_zext(settled(machine, operand_value(machine, operand)), bits);
}

int64_t role_immediate(const Instr *instr, Role role)
{
    const Operand *operand = isa_operand(instr, role);
    return operand && operand->kind == OPERAND_IMM ? operand->imm : 0;
}

// Until banks are chosen, a mask may be held by each lane, and a condition is one bit.
Term operand_lane(Machine *machine, const Operand *operand)
{
    if (operand && !operand_is_reg(operand))
        return term_own_bit(constant_value(machine, operand, 64));
    Term x = settled(machine, operand_value(machine, operand));
    return x->bits == 1 ? x : term_own_bit(x);
}

void set_lanes(Machine *machine, const Operand *result, Term lane)
{
    if (!reg_is_valid(result->reg))
        return;
    bool is_one_bit = machine_holding(machine, result->reg) == HELD_AS_MASK ||
                      machine_operand_bits(machine, result) == 1;
    machine_set(machine, result->parent, operand_index(result),
                exact(is_one_bit
                          ? lane
                          : term_zext(term_ballot(lane), machine_operand_bits(machine, result))));
}

Term old_result(Machine *machine, const Instr *instr, const Operand *result)
{
    unsigned bits = machine_operand_bits(machine, result);
    if (reg_is_physical(result->reg))
        return settled(machine, machine_read_reg(machine, result->reg, machine->active));
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_use(operand) && (operand->tied_to == 1 + operand_index(result) ||
                                        operand == isa_operand(instr, ROLE_VDST_IN)))
            return operand_bits(machine, operand, bits);
    }
    return machine_undefined(machine, bits);
}

void set_implicit(Machine *machine, const Instr *instr, Reg reg, Term value)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand) && operand_is_implicit(operand) &&
            reg_is_physical(operand->reg) && amdgpu_regs_overlap(operand->reg, reg)) {
            unsigned bits = amdgpu_reg_bits(reg);
            machine_write_reg(
                machine, reg,
                exact(value ? term_zext(value, bits) : machine_undefined(machine, bits)),
                machine->reached);
            return;
        }
    }
}
