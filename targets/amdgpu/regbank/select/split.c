// What the vector unit lacks: most 64-bit operations, which are done a half at a time.
#include "targets/amdgpu/regbank/select/rewrites.h"

#include "mir/core/known_faults.h"

bool rewrite_lane_select(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (!is_split(mapped, 0))
        return true;
    const RegPair *h = mapped->halves;
    Reg condition = instr_reg(instr, 1);
    InstrFlags flags = flags_of_halves(instr);
    build_flagged(b, G_SELECT, h[0].first, flags, condition, h[2].first, h[3].first);
    build_flagged(b, G_SELECT, h[0].second, flags, condition, h[2].second, h[3].second);
    return replaced(instr);
}

RegPair build_source_halves(Builder *b, const Mapped *mapped, unsigned index)
{
    if (is_split(mapped, index))
        return mapped->halves[index];
    return build_halves(b, operand_bank(mapped->instr, index), instr_reg(mapped->instr, index));
}

bool split_logic(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegPair x = build_source_halves(b, mapped, 1);
    RegPair y = build_source_halves(b, mapped, 2);
    build_flagged(b, instr->opcode, mapped->halves[0].first, instr->flags, x.first, y.first);
    build_flagged(b, instr->opcode, mapped->halves[0].second, instr->flags, x.second, y.second);
    return replaced(instr);
}

static void build_mask_extension(Builder *b, const Mapped *mapped)
{
    const Instr *instr = mapped->instr;
    RegPair words = mapped->halves[0];
    Reg mask = instr_source(instr, 0);
    Reg one = build_constant(b, VGPR(S32), instr->opcode == G_SEXT ? -1 : 1);
    Reg zero = build_constant(b, VGPR(S32), 0);
    if (type_bits(instr_type(instr, 0)) < 32) {
        build_trunc(b, instr_result(instr), build_select(b, VGPR(S32), mask, one, zero));
        return;
    }
    build_select(b, is_split(mapped, 0) ? words.first : instr_result(instr), mask, one, zero);
    if (is_split(mapped, 0) && instr->opcode == G_SEXT)
        build_copy(b, words.second, words.first);
    else if (is_split(mapped, 0))
        build_high_word(b, DEST(words.second), instr->opcode, words.first, BANK_VGPR);
}

bool rewrite_lane_extension(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegPair words = mapped->halves[0];
    if (operand_bank(instr, 1) == BANK_VCC) {
        if (!is_split(mapped, 0) && type_bits(instr_type(instr, 0)) > 32)
            return false;
        build_mask_extension(b, mapped);
    } else if (is_split(mapped, 0)) {
        build_resize(b, instr->opcode, words.first, instr_source(instr, 0));
        build_high_word(b, DEST(words.second), instr->opcode, words.first, operand_bank(instr, 1));
    } else {
        return true;
    }
    return replaced(instr);
}

bool split_sign_extension(Builder *b, Mapped *mapped)
{
    RegPair result = mapped->halves[0];
    Reg low = mapped->halves[1].first;
    int64_t bits = instr_imm(mapped->instr, 2);
    if (bits > 32) {
        bool takes_low = reproduces_fault(mapped->instr, "high_word_comes_from_the_low_one");
        build_copy(b, result.first, low);
        build_sext_inreg(b, result.second, takes_low ? result.first : mapped->halves[1].second,
                         bits - 32);
        return replaced(mapped->instr);
    }
    // Frozen, so that both words agree even about poison.
    if (bits == 32)
        build_freeze(b, result.first, low);
    else
        build_sext_inreg(b, result.first, build_freeze(b, VGPR(S32), low), bits);
    build_high_word(b, DEST(result.second), G_SEXT, result.first, BANK_VGPR);
    return replaced(mapped->instr);
}

// A search of a zero word gives all ones, so the smaller count is the right one.
bool split_bit_search(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegPair words = mapped->halves[1];
    bool from_top = instr->opcode == G_CTLZ_ZERO_UNDEF || instr->opcode == G_AMDGPU_FFBH_U32;
    Opcode search = from_top ? G_AMDGPU_FFBH_U32 : G_AMDGPU_FFBL_B32;
    if (!type_equal(instr_type(instr, 0), S32))
        return false;

    Reg near = build_op(b, search, VGPR(S32), from_top ? words.second : words.first);
    Reg far = build_op(b, search, VGPR(S32), from_top ? words.first : words.second);
    far = build_op(b, instr->opcode == search ? G_UADDSAT : G_ADD, VGPR(S32), far,
                   build_constant(b, VGPR(S32), 32));
    build_op(b, G_UMIN, instr_result(instr), near, far);
    return replaced(instr);
}

bool narrow_bit_operation(Builder *b, Mapped *mapped)
{
    uint32_t first = b->function->regs.count;
    Outcome outcome = action_narrow(b, mapped->instr, mapped->instr->opcode == G_CTPOP, S32);
    return conclude_in_bank(b, mapped->instr, outcome, first, BANK_VGPR);
}

bool rewrite_lane_abs(Builder *b, Mapped *mapped)
{
    uint32_t first = b->function->regs.count;
    Reg x = instr_source(mapped->instr, 0);
    Type type = type_of(b, x);
    Reg negated = build_sub(b, type, build_constant(b, type, 0), x);
    build_op(b, G_SMAX, instr_result(mapped->instr), x, negated);
    return conclude_in_bank(b, mapped->instr, OUTCOME_REPLACED, first, BANK_VGPR);
}

bool rewrite_scalar_field(Builder *b, Mapped *mapped)
{
    BitField field;
    if (!read_bit_field(mapped->instr, &field))
        return false;
    build_scalar_field(b, &field, build_field_selector(b, &field));
    return replaced(mapped->instr);
}

bool rewrite_lane_field(Builder *b, Mapped *mapped)
{
    BitField field;
    if (type_equal(instr_type(mapped->instr, 0), S32))
        return true;
    if (!read_bit_field(mapped->instr, &field))
        return false;
    Reg shifted = build_shifted_field(b, &field);
    RegPair words = build_halves(b, BANK_VGPR, shifted);
    uint64_t width;
    if (has_constant_width(b, &field, &width))
        build_field_of_width(b, &field, words, width);
    else if (reproduces_fault(mapped->instr, "variable_field_stays_undefined"))
        build_field_by_shifts(b, VGPR(S64), &field, shifted, BANK_VGPR);
    else if (instr_intrinsic(mapped->instr))
        return false; // its width may be 0, for which the shifts are poison
    else
        build_field_by_shifts(b, DEST(field.result), &field, shifted, BANK_VGPR);
    return replaced(mapped->instr);
}
