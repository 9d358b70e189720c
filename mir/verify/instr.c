// Checks one instruction: its operands against its signature, its registers, and the opcodes that
// copy registers or their parts.
#include "mir/text/inline_asm.h"
#include "mir/verify/faults.h"
#include "mir/verify/verify.h"

const char *describe_fault(const Instr *instr, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text description = text_format_list(instr->function->arena, format, arguments);
    va_end(arguments);
    return description.data;
}

static const char *find_count_fault(const Instr *instr, const OpcodeInfo *info)
{
    unsigned wanted = opcode_operand_count(info);
    unsigned count = instr_explicit_count(instr);
    bool is_variadic = opcode_is_variadic(info);
    for (unsigned i = 0; i < count; i++)
        if (operand_is_implicit(&instr->operands[i]) &&
            (i < wanted || instr_is(instr, OPCODE_GENERIC)))
            return "an explicit operand is marked as implicit";
    // A call names the registers that it preserves.
    if (count > wanted && instr->operands[count - 1].kind == OPERAND_REG_MASK)
        count--;
    // llc lets $noreg follow the operands of any instruction.
    while (count > wanted && !instr_is(instr, OPCODE_GENERIC) &&
           operand_is_reg(&instr->operands[count - 1]) &&
           !reg_is_valid(instr_reg(instr, count - 1)))
        count--;
    if (count < wanted || (count > wanted && !is_variadic))
        return describe_fault(instr, "expected %s%u operand%s, results included, but found %u",
                              is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                              count);
    return NULL;
}

// Intrinsics and G_UNMERGE_VALUES have any number of results.
static bool has_open_results(const Instr *instr, const OpcodeInfo *info)
{
    return instr->opcode == G_UNMERGE_VALUES ||
           (opcode_is_variadic(info) &&
            (info->signature[0] == '=' || instr->opcode >= FIRST_TARGET_OPCODE));
}

static const char *find_result_fault(const Instr *instr, const OpcodeInfo *info)
{
    unsigned wanted = opcode_result_count(info);
    unsigned count = instr_result_count(instr);
    if (count < wanted || (count > wanted && !has_open_results(instr, info)))
        return describe_fault(instr, "expected %u result%s, but found %u", wanted,
                              wanted == 1 ? "" : "s", count);
    if (opcode_is_variadic(info) && !instr_is(instr, OPCODE_GENERIC))
        return NULL;
    for (unsigned i = count; i < instr->operand_count; i++)
        if (operand_is_def(&instr->operands[i]) && !operand_is_implicit(&instr->operands[i]))
            return "a source is marked as a definition";
    return NULL;
}

static const char *find_typed_fault(const Instr *instr, unsigned index, Type *expected)
{
    if (!operand_is_reg(&instr->operands[index]))
        return describe_fault(instr, "operand %u must be a register", index);
    Type type = instr_type(instr, index);
    // Bank selection gives some of a target's generic opcodes a result that has only a class.
    if (!type_is_valid(type) && instr->opcode >= FIRST_TARGET_OPCODE && index > 0 &&
        operand_is_def(&instr->operands[index]))
        return NULL;
    if (!type_is_valid(type))
        return describe_fault(instr, "operand %u must be a virtual register with a type", index);
    if (type_bits(type) == 0)
        return describe_fault(instr, "operand %u is a token, which has no bits", index);
    // A target's signatures only say which types are printed.
    if (instr->opcode < FIRST_TARGET_OPCODE && type_is_valid(*expected) &&
        !type_equal(type, *expected))
        return describe_fault(
            instr, "type mismatch: operand %u must have the type of an earlier one", index);
    if (!type_is_valid(*expected))
        *expected = type;
    return NULL;
}

static const char *find_kind_fault(const Instr *instr, const OpcodeInfo *info)
{
    if (instr->opcode == G_UNMERGE_VALUES)
        return NULL;
    Type types[10] = {0};
    unsigned index = 0;
    for (const char *letter = info->signature; *letter && *letter != '*'; letter++) {
        if (*letter == '=')
            continue;
        OperandKind kind = instr->operands[index].kind;
        const char *fault = NULL;
        if (is_digit(*letter))
            fault = find_typed_fault(instr, index, &types[*letter - '0']);
        else if (*letter == 'r' && kind != OPERAND_REG &&
                 (kind != OPERAND_FRAME_INDEX || !info->operands))
            fault = describe_fault(instr, "operand %u must be a register", index);
        else if (*letter == 'i' && (info->operands ? kind == OPERAND_REG : kind != OPERAND_IMM))
            fault = describe_fault(instr, "operand %u must be an immediate", index);
        if (fault)
            return fault;
        index++;
    }
    return NULL;
}

static const char *find_generic_reg_fault(const Operand *operand)
{
    const Instr *instr = operand->parent;
    const FunctionProperties *properties = &instr->function->properties;
    const VirtualReg *info = reg_info(instr->function, operand->reg);
    if (instr_is(instr, OPCODE_DEBUG) && !reg_def(instr->function, operand->reg))
        return NULL;
    if (operand_is_use(operand) && (operand->reg_flags & REG_UNDEF))
        return "a use of a generic register cannot be undef";
    if (properties->selected)
        return "a selected function has a register without a class";
    if (!type_is_valid(info->type))
        return "a register has neither a type nor a class";
    if (properties->reg_bank_selected && !info->bank)
        return "a register has no bank, though the function is regBankSelected";
    return operand->sub_reg ? "a generic register cannot have a sub-register index" : NULL;
}

static const char *find_virtual_reg_fault(const Operand *operand)
{
    const Function *function = operand->parent->function;
    const VirtualReg *info = reg_info(function, operand->reg);
    bool has_def = operand_is_def(info->first_operand);
    if (operand_is_def(operand) && operand != info->first_operand &&
        (function->properties.is_ssa || !info->reg_class))
        return "a register is defined more than once";
    if (!has_def && function->properties.tracks_liveness && !(operand->reg_flags & REG_UNDEF) &&
        !instr_is(operand->parent, OPCODE_DEBUG))
        return "a register is read, but never defined";
    if (!info->reg_class)
        return find_generic_reg_fault(operand);
    if (operand->sub_reg && !function->target->class_of_part(info->reg_class, operand->sub_reg))
        return describe_fault(operand->parent, "class %s has no sub-register %s",
                              function->target->reg_classes[info->reg_class].name,
                              function->target->sub_regs[operand->sub_reg].name);
    return NULL;
}

static const char *find_reg_fault(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        const char *fault = NULL;
        if (!operand_is_reg(operand))
            continue;
        if (reg_is_virtual(operand->reg))
            fault = find_virtual_reg_fault(operand);
        else if (operand->sub_reg)
            fault = "a physical register cannot have a sub-register index";
        else if (instr_is(instr, OPCODE_GENERIC) && instr->opcode < FIRST_TARGET_OPCODE)
            fault = "a generic instruction cannot have a physical register";
        if (fault)
            return fault;
    }
    return NULL;
}

// The size that a copy must keep. It is 0 for a lane mask or a sub-register, whose sizes are not
// checked.
static unsigned copied_bits(const Operand *operand)
{
    const Function *function = operand->parent->function;
    if (operand->sub_reg || !reg_is_valid(operand->reg))
        return 0;
    if (reg_is_physical(operand->reg))
        return function->target->reg_bits(operand->reg);
    const VirtualReg *info = reg_info(function, operand->reg);
    unsigned bits = type_is_valid(info->type) ? type_bits(info->type)
                                              : function->target->reg_classes[info->reg_class].bits;
    return bits == 1 ? 0 : bits;
}

static const char *find_copy_fault(const Instr *copy)
{
    Type to = instr_type(copy, 0);
    Type from = instr_type(copy, 1);
    if (type_is_valid(to) && type_is_valid(from))
        return type_equal(to, from) ? NULL : "a copy cannot change the type";
    if (!type_is_valid(to) && !type_is_valid(from))
        return NULL;
    unsigned to_bits = copied_bits(&copy->operands[0]);
    unsigned from_bits = copied_bits(&copy->operands[1]);
    bool is_half_of_register =
        (type_equal(to, S16) && from_bits == 32 && reg_is_physical(instr_reg(copy, 1))) ||
        (type_equal(from, S16) && to_bits == 32 && reg_is_physical(instr_reg(copy, 0)));
    if (to_bits && from_bits && to_bits != from_bits && !is_half_of_register)
        return describe_fault(copy, "a copy cannot turn %u bits into %u", from_bits, to_bits);
    return NULL;
}

// Operand `index` must name a part of the register in operand `whole`.
static const char *find_part_fault(const Instr *instr, unsigned whole, unsigned index)
{
    const Target *target = instr->function->target;
    const Operand *operand = &instr->operands[index];
    if (operand->kind != OPERAND_IMM || operand->imm <= 0 || operand->imm >= target->sub_reg_count)
        return describe_fault(instr, "operand %u must be a sub-register index", index);
    if (!reg_is_virtual(instr_reg(instr, whole)))
        return describe_fault(instr, "operand %u must be a virtual register", whole);
    RegClassId reg_class = reg_info(instr->function, instr_reg(instr, whole))->reg_class;
    const SubRegInfo *part = &target->sub_regs[operand->imm];
    if (reg_class && part->offset + part->bits > target->reg_classes[reg_class].bits)
        return describe_fault(instr, "class %s has no sub-register %s",
                              target->reg_classes[reg_class].name, part->name);
    return NULL;
}

static const char *find_sequence_fault(const Instr *instr)
{
    unsigned count = instr_explicit_count(instr);
    const char *fault = NULL;
    if (instr->operands[0].sub_reg)
        return "the result cannot have a sub-register index";
    for (unsigned i = 1; i < count && !fault; i += 2) {
        if (i + 1 == count || !operand_is_reg(&instr->operands[i]))
            return "expected pairs of a register and a sub-register index";
        fault = find_part_fault(instr, 0, i + 1);
    }
    return fault;
}

static const char *find_insertion_fault(const Instr *instr)
{
    const char *fault = find_part_fault(instr, 0, 3);
    if (fault || !operand_is_reg(&instr->operands[2]))
        return fault;
    unsigned room = instr->function->target->sub_regs[instr_imm(instr, 3)].bits;
    return copied_bits(&instr->operands[2]) > room ? "the value is larger than the sub-register"
                                                   : NULL;
}

static const char *find_inline_asm_fault(const Instr *instr)
{
    const Operand *operands = instr->operands;
    unsigned count = instr->operand_count;
    if (count < ASM_FIRST_GROUP || operands[0].kind != OPERAND_EXTERNAL ||
        operands[1].kind != OPERAND_IMM)
        return "inline assembly starts with its text and its effects";
    if (operands[1].imm & ~ASM_ALL_EFFECTS)
        return "inline assembly has no such effects";
    unsigned at = ASM_FIRST_GROUP;
    while (at < count && operands[at].kind == OPERAND_IMM)
        at += 1 + asm_group_size(operands[at].imm);
    if (at > count)
        return "the last group has too few operands";
    for (at += at < count && operands[at].kind == OPERAND_METADATA; at < count; at++)
        if (!operand_is_implicit(&operands[at]))
            return describe_fault(instr, "operand %u is in no group, so it must be implicit", at);
    return NULL;
}

static const char *find_standard_fault(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_COPY:
        return find_copy_fault(instr);
    case OP_REG_SEQUENCE:
        return find_sequence_fault(instr);
    case OP_EXTRACT_SUBREG:
        return find_part_fault(instr, 1, 2);
    case OP_INSERT_SUBREG:
        return find_insertion_fault(instr);
    case OP_SUBREG_TO_REG:
        return find_part_fault(instr, 0, 3);
    case OP_INLINEASM:
    case OP_INLINEASM_BR:
        return find_inline_asm_fault(instr);
    default:
        return NULL;
    }
}

const char *find_type_fault(const Instr *instr)
{
    const OpcodeInfo *info = instr_info(instr);
    const char *fault;
    if ((fault = find_count_fault(instr, info)) || (fault = find_kind_fault(instr, info)))
        return fault;
    return info->properties & OPCODE_GENERIC ? find_generic_fault(instr) : NULL;
}

const char *find_instr_fault(const Instr *instr)
{
    const OpcodeInfo *info = instr_info(instr);
    const char *fault;
    if ((fault = find_count_fault(instr, info)) || (fault = find_result_fault(instr, info)) ||
        (fault = find_reg_fault(instr)) || (fault = find_kind_fault(instr, info)))
        return fault;
    if (info->properties & OPCODE_GENERIC)
        fault = find_generic_fault(instr);
    else
        fault = find_standard_fault(instr);
    if (!fault && (instr->opcode >= FIRST_TARGET_OPCODE || instr->opcode == OP_COPY))
        fault = instr->function->target->find_fault(instr);
    return fault;
}
