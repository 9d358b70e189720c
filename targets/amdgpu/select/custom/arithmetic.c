// Integer operations that work half by half, or that pass a carry through scc.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/known_bits.h"

static Reg build_half(Selector *s, Reg pair, SubRegId part, RegClassId reg_class)
{
    return build_temporary(s, OP_COPY, reg_class, use_part(pair, part));
}

static Argument unused_carry(Selector *s)
{
    Reg carry = new_mask_reg(s);
    return operand_argument(flagged_reg_operand(carry, REG_DEF | REG_DEAD));
}

bool select_add_with_unused_carry(Selector *s, Instr *add)
{
    build_target(s, OP_V_ADD_CO_U32_e64, def(instr_result(add)), unused_carry(s),
                 use(instr_reg(add, 1)), use(instr_reg(add, 2)));
    return replaced(add);
}

static void build_vector_add(Selector *s, RegPair sum, RegPair low, RegPair high)
{
    Reg carry = new_mask_reg(s);
    build_loose(s, OP_V_ADD_CO_U32_e64, def(sum.first), def(carry), use(low.first),
                use(low.second));
    build_loose(s, OP_V_ADDC_U32_e64, def(sum.second), unused_carry(s), use(high.first),
                use(high.second), operand_argument(flagged_reg_operand(carry, REG_KILLED)));
}

bool select_wide_add(Selector *s, Instr *add)
{
    Function *function = s->function;
    Reg result = instr_result(add);
    bool is_scalar = is_sgpr(function, result);
    RegClassId half_class = is_scalar ? CLASS_SREG_32 : CLASS_VGPR_32;
    RegPair halves[2], sum;
    for (unsigned i = 0; i < 2; i++) {
        halves[i].first =
            build_half(s, instr_reg(add, 1), amdgpu_sub_reg_at(32 * i, 32), half_class);
        halves[i].second =
            build_half(s, instr_reg(add, 2), amdgpu_sub_reg_at(32 * i, 32), half_class);
    }
    sum.first = new_class_reg(s, half_class);
    sum.second = new_class_reg(s, half_class);
    if (is_scalar) {
        build_loose(s, OP_S_ADD_U32, def(sum.first), use(halves[0].first), use(halves[0].second));
        discard_implicit_defs(build_loose(s, OP_S_ADDC_U32, def(sum.second), use(halves[1].first),
                                          use(halves[1].second)));
    } else {
        build_vector_add(s, sum, halves[0], halves[1]);
    }
    build_register_pair(s, result, use(sum.first), use(sum.second), 32);
    return constrain_reg(function, result, is_scalar ? CLASS_SREG_64_XEXEC : CLASS_VREG_64) &&
           replaced(add);
}

bool select_scalar_carry(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Reg carry = instr_reg(instr, 1);
    Opcode opcode = instr->opcode == G_UADDO   ? OP_S_ADD_U32
                    : instr->opcode == G_USUBO ? OP_S_SUB_U32
                    : instr->opcode == G_UADDE ? OP_S_ADDC_U32
                                               : OP_S_SUBB_U32;
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (i != 1 && !constrain_reg(function, instr_reg(instr, i), CLASS_SREG_32))
            return false;
    if (instr->opcode == G_UADDE || instr->opcode == G_USUBE)
        build_loose(s, OP_COPY, def((Reg){REG_SCC}), use(instr_last_reg(instr)));
    Instr *operation = build_loose(s, opcode, def(instr_result(instr)), use(instr_source(instr, 0)),
                                   use(instr_source(instr, 1)));
    if (!reg_is_used(function, carry)) {
        discard_implicit_defs(operation);
    } else {
        build_loose(s, OP_COPY, def(carry), use((Reg){REG_SCC}));
        if (!reg_info(function, carry)->reg_class)
            reg_set_class(function, carry, CLASS_SREG_32);
    }
    return replaced(instr);
}

static Reg build_masked_half(Selector *s, Reg half, Reg mask, SubRegId part)
{
    RegClassId reg_class = natural_class(s->function, half);
    Reg mask_half = build_half(s, mask, part, reg_class);
    return build_temporary(s, reg_class == CLASS_VGPR_32 ? OP_V_AND_B32_e64 : OP_S_AND_B32,
                           reg_class, use(half), use(mask_half));
}

// Of a 64-bit pointer. A half of the mask that is all ones needs no instruction.
bool select_pointer_mask(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Reg result = instr_result(instr);
    Reg pointer = instr_reg(instr, 1);
    Reg mask = instr_reg(instr, 2);
    if (amdgpu_bank_of(function, result) != amdgpu_bank_of(function, pointer))
        return false;
    uint64_t ones = wide_word(reg_known_bits(function, mask).ones, 0);
    bool keeps_low = (uint32_t)ones == UINT32_MAX;
    bool keeps_high = ones >> 32 == UINT32_MAX;
    bool is_vector = is_vgpr(function, result);
    if (!is_vector && !keeps_low && !keeps_high) {
        discard_implicit_defs(build_target(s, OP_S_AND_B64, def(result), use(pointer), use(mask)));
        return replaced(instr);
    }

    for (unsigned i = 0; i < 3; i++)
        constrain_naturally(function, instr_reg(instr, i));
    RegClassId half_class = is_vector ? CLASS_VGPR_32 : CLASS_SREG_32;
    Reg high = new_class_reg(s, half_class);
    Reg low = build_half(s, pointer, SUB_REG_SUB0, half_class);
    build_loose(s, OP_COPY, def(high), use_part(pointer, SUB_REG_SUB1));
    if (!keeps_low)
        low = build_masked_half(s, low, mask, SUB_REG_SUB0);
    if (!keeps_high)
        high = build_masked_half(s, high, mask, SUB_REG_SUB1);
    build_register_pair(s, result, use(low), use(high), 32);
    return replaced(instr);
}
