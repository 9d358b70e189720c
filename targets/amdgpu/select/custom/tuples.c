// Joins registers into tuples, and reads and replaces their parts.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/query.h"

void build_register_pair(Selector *s, Reg pair, Argument low, Argument high, unsigned bits)
{
    build_loose(s, OP_REG_SEQUENCE, def(pair), low, imm(amdgpu_sub_reg_at(0, bits)), high,
                imm(amdgpu_sub_reg_at(bits, bits)));
}

// An undefined source stays so.
static Argument use_of_operand(const Operand *operand, SubRegId part)
{
    Argument argument = use_part(operand->reg, part);
    argument.operand.reg_flags = operand->reg_flags & REG_UNDEF;
    return argument;
}

bool select_merge(Selector *s, Instr *merge)
{
    Function *function = s->function;
    Reg result = instr_result(merge);
    unsigned bits = reg_bits(function, instr_reg(merge, 1));
    if (bits < 32 || !amdgpu_sub_reg_at(0, bits) ||
        !constrain_reg(function, result, class_on_own_bank(function, result)))
        return false;

    Instr *sequence = build_loose(s, OP_REG_SEQUENCE, def(result));
    for (unsigned i = 1; i < merge->operand_count; i++) {
        instr_add(sequence, use_of_operand(&merge->operands[i], SUB_REG_NONE).operand);
        instr_add(sequence, imm_operand(amdgpu_sub_reg_at((i - 1) * bits, bits)));
        constrain_naturally(function, instr_reg(merge, i));
    }
    return replaced(merge);
}

bool select_unmerge(Selector *s, Instr *unmerge)
{
    Function *function = s->function;
    const Operand *source = &unmerge->operands[unmerge->operand_count - 1];
    unsigned bits = reg_bits(function, instr_result(unmerge));
    if (!amdgpu_sub_reg_at(0, bits) ||
        !constrain_reg(function, source->reg, class_on_own_bank(function, source->reg)))
        return false;

    for (unsigned i = 0; i + 1 < unmerge->operand_count; i++) {
        Reg result = instr_reg(unmerge, i);
        SubRegId part = amdgpu_sub_reg_at(i * bits, bits);
        build_loose(s, OP_COPY, def(result), use_of_operand(source, part));
        if (bits > 32 && !amdgpu_class_of_part(natural_class(function, source->reg), part))
            return false;
        constrain_naturally(function, result);
    }
    return replaced(unmerge);
}

// The part of `whole` that a G_EXTRACT or G_INSERT names, if its class has one.
static SubRegId part_named_by(const Instr *instr, Reg whole, unsigned bits)
{
    unsigned offset = (unsigned)instr_imm(instr, instr->operand_count - 1);
    if (offset % 32 != 0 || bits > 128)
        return SUB_REG_NONE;
    SubRegId part = amdgpu_sub_reg_at(offset, bits / 32 * 32);
    RegClassId whole_class = class_on_own_bank(instr->function, whole);
    return whole_class && amdgpu_class_of_part(whole_class, part) ? part : SUB_REG_NONE;
}

bool select_extract(Selector *s, Instr *extract)
{
    Function *function = s->function;
    Reg result = instr_result(extract);
    Reg whole = instr_reg(extract, 1);
    unsigned bits = reg_bits(function, result);
    SubRegId part = part_named_by(extract, whole, bits == 16 ? 32 : bits);
    if (!part || !constrain_naturally(function, result))
        return false;
    constrain_operand(s, extract, 1, class_on_own_bank(function, whole));
    build_loose(s, OP_COPY, def(result), use_part(instr_reg(extract, 1), part));
    return replaced(extract);
}

bool select_insert(Selector *s, Instr *insert)
{
    Function *function = s->function;
    unsigned bits = reg_bits(function, instr_reg(insert, 2));
    SubRegId part = part_named_by(insert, instr_reg(insert, 1), bits);
    if (!part || bits % 32 != 0)
        return false;
    for (unsigned i = 0; i < 3; i++) {
        Reg reg = instr_reg(insert, i);
        if (!constrain_reg(function, reg, class_on_own_bank(function, reg)))
            return false;
    }
    build_loose(s, OP_INSERT_SUBREG, def(instr_result(insert)), use(instr_reg(insert, 1)),
                use(instr_reg(insert, 2)), imm(part));
    return replaced(insert);
}

// Any extensions count as sign extensions.
static bool half_constant(const Function *function, Reg reg, uint32_t *half)
{
    const Instr *extension = def_with_opcode(function, reg, G_ANYEXT);
    WideInt value;
    if (!reg_constant_bits(function, extension ? instr_reg(extension, 1) : reg, &value))
        return false;
    *half = (uint32_t)wide_to_signed(value) & UINT16_MAX;
    return true;
}

bool select_constant_halves(Selector *s, Instr *instr)
{
    uint32_t low, high;
    Reg result = instr_result(instr);
    if (!half_constant(s->function, instr_reg(instr, 1), &low) ||
        !half_constant(s->function, instr_reg(instr, 2), &high))
        return false;
    build_target(s, is_vgpr(s->function, result) ? OP_V_MOV_B32_e32 : OP_S_MOV_B32, def(result),
                 imm(low | high << 16));
    return replaced(instr);
}

// A pair of halves whose high one is undefined.
bool select_low_half(Selector *s, Instr *instr)
{
    Function *function = s->function;
    RegClassId reg_class = is_vgpr(function, instr_result(instr)) ? CLASS_VGPR_32 : CLASS_SREG_32;
    instr_set_opcode(instr, OP_COPY);
    instr_remove_operand(instr, 2);
    return constrain_reg(function, instr_result(instr), reg_class) &&
           constrain_reg(function, instr_reg(instr, 1), reg_class);
}

Reg build_padded_pair(Selector *s, Reg low, RegClassId dword_class, RegClassId pair_class)
{
    Reg high = build_implicit_def(s, dword_class);
    Reg pair = new_class_reg(s, pair_class);
    build_register_pair(s, pair, use(low), use(high), 32);
    return pair;
}
