// The rewrites of casts, selects, packed operations and bit fields that the rules of
// amdgpu-regbanklegalize name. Their operands are converted already.
#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"
#include "regbank/repair.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"

static int64_t true_value(const Instr *extension)
{
    return extension->opcode == G_SEXT ? -1 : 1;
}

bool rewrite_bit_extension(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg one = build_constant(b, SGPR(instr_type(instr, 0)), true_value(instr));
    Reg zero = build_constant(b, SGPR(instr_type(instr, 0)), 0);
    build_select(b, instr_result(instr), instr_source(instr, 0), one, zero);
    return replaced(instr);
}

bool rewrite_mask_extension(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    bool is_long = type_equal(instr_type(instr, 0), S64);
    Dest word = VGPR(is_long ? I32 : instr_type(instr, 0));
    Reg one = build_constant(b, word, true_value(instr));
    Reg zero = build_constant(b, word, 0);
    Reg low = build_select(b, is_long ? word : DEST(instr_result(instr)), instr_source(instr, 0),
                           one, zero);
    if (is_long) {
        Reg high = instr->opcode == G_SEXT   ? low
                   : instr->opcode == G_ZEXT ? zero
                                             : build_undef(b, word);
        build_merge(b, instr_result(instr), REGS(low, high));
    }
    return replaced(instr);
}

bool rewrite_long_extension(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegBankId bank = operand_bank(instr, 0);
    Reg low = instr_source(instr, 0);
    if (!type_equal(type_of(b, low), S32))
        low = build_op(b, instr->opcode, bank_dest(bank, I32), low);
    Type word = instr->opcode == G_SEXT ? type_of(b, low) : I32;
    Reg high = build_high_word(b, bank_dest(bank, word), instr->opcode, low, bank);
    build_merge(b, instr_result(instr), REGS(low, high));
    return replaced(instr);
}

bool rewrite_mask_truncation(Builder *b, Mapped *mapped)
{
    Reg value = instr_source(mapped->instr, 0);
    if (type_equal(type_of(b, value), S16) && is_since_23(b->function) &&
        !builds_for(b, FEATURE_16_BIT_INSTS))
        value = build_anyext(b, VGPR(I32), value);
    Type type = type_of(b, value);
    Reg bit = dest_reg(b, VGPR(type));
    if (type_equal(type, S64)) {
        RegPair words = build_words_in_bank(b, BANK_VGPR, value);
        Reg low = build_and(b, VGPR(I32), words.first, build_constant(b, VGPR(I32), 1));
        Reg high = build_and(b, VGPR(I32), words.second, build_constant(b, VGPR(I32), 0));
        build_merge(b, bit, REGS(low, high));
    } else {
        build_and(b, bit, value, build_constant(b, VGPR(type), 1));
    }
    build_icmp(b, ICMP_NE, instr_result(mapped->instr), bit, build_constant(b, VGPR(type), 0));
    return replaced(mapped->instr);
}

bool rewrite_bit_constant(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    build_constant(b, instr_result(instr), !wide_is_zero(instr->operands[1].integer));
    return replaced(instr);
}

bool rewrite_bit_phi(Builder *b, Mapped *mapped)
{
    Instr *phi = mapped->instr;
    Reg result = instr_result(phi);
    builder_move_past(b, phi);
    instr_set_reg(phi, 0, dest_reg(b, SGPR(I32)));
    build_trunc(b, result, instr_result(phi));
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        Instr *def = reg_def(b->function, instr_reg(phi, i));
        if (!def)
            return false;
        builder_move_past(b, def);
        instr_set_reg(phi, i, build_anyext(b, SGPR(I32), instr_reg(phi, i)));
    }
    return true;
}

// Its last two operands are values; a select has its condition before them.
bool rewrite_in_halves(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    unsigned skipped = instr->opcode == G_SELECT ? 0 : 1;
    Reg condition = instr_source(instr, 0);
    Dest half = VGPR(half_type(instr_type(instr, 0)));
    RegPair x = build_halves(b, BANK_VGPR, instr_source(instr, 1 - skipped));
    RegPair y = build_halves(b, BANK_VGPR, instr_source(instr, 2 - skipped));
    InstrFlags flags = flags_of_halves(instr);
    Reg low = build_single(b, instr->opcode, half, flags,
                           reg_list_slice(REGS(condition, x.first, y.first), skipped, 3 - skipped));
    Reg high =
        build_single(b, instr->opcode, half, flags,
                     reg_list_slice(REGS(condition, x.second, y.second), skipped, 3 - skipped));
    build_merge(b, instr_result(instr), REGS(low, high));
    return replaced(instr);
}

bool rewrite_long_sign_extension(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    int64_t bits = instr_imm(instr, 2);
    RegPair words = build_words_in_bank(b, BANK_VGPR, instr_source(instr, 0));
    if (bits > 32) {
        words.second = build_sext_inreg(b, VGPR(I32), words.second, bits - 32);
    } else {
        // Frozen, so that both words agree even about poison.
        words.first = build_freeze(b, VGPR(I32), words.first);
        if (bits < 32)
            words.first = build_sext_inreg(b, VGPR(I32), words.first, bits);
        words.second = build_high_word(b, VGPR(I32), G_SEXT, words.first, BANK_SGPR);
    }
    build_merge(b, instr_result(instr), REGS(words.first, words.second));
    return replaced(instr);
}

// No SGPR holds half a word, so the halves are shifted out of whole ones.
bool rewrite_uniform_halves(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    unsigned count = instr_result_count(instr);
    Reg whole = instr_source(instr, 0);
    if (count % 2 != 0)
        return false;
    RegList words = count == 2 ? REGS(whole) : build_pieces_in_bank(b, BANK_SGPR, V2S16, whole);
    for (unsigned i = 0; i < words.count; i++) {
        Reg word = build_op(b, G_BITCAST, SGPR(I32), words.items[i]);
        Reg high = build_lshr(b, SGPR(I32), word, build_constant(b, SGPR(I32), 16));
        build_trunc(b, instr_reg(instr, 2 * i), word);
        build_trunc(b, instr_reg(instr, 2 * i + 1), high);
    }
    return replaced(instr);
}

static RegPair build_integer_elements(Builder *b, Opcode extension, Reg packed)
{
    if (extension != G_ZEXT)
        return build_unpacked(b, extension, packed);
    Reg word = build_bitcast(b, SGPR(I32), packed);
    Reg low = build_and(b, SGPR(I32), word, build_constant(b, SGPR(I32), 0xffff));
    return (RegPair){low, build_lshr(b, SGPR(I32), word, build_constant(b, SGPR(I32), 16))};
}

bool rewrite_packed_integers(Builder *b, Mapped *mapped)
{
    return unpack_operation(b, mapped->instr, build_integer_elements);
}

bool rewrite_packed_floats(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegList lows = {0};
    RegList highs = {0};
    Dest half = SGPR(type_element(instr_type(instr, 0)));
    for (unsigned i = 1; i < instr_explicit_count(instr); i++) {
        RegPair words = build_unpacked(b, G_ANYEXT, instr_reg(instr, i));
        VEC_PUSH(b->arena, &lows, build_trunc(b, half, words.first));
        VEC_PUSH(b->arena, &highs, build_trunc(b, half, words.second));
    }
    Reg low = build_single(b, instr->opcode, half, instr->flags, lows);
    Reg high = build_single(b, instr->opcode, half, instr->flags, highs);
    build_vector(b, instr_result(instr), REGS(low, high));
    return replaced(instr);
}

// S_BFE gives its registers classes, so copies keep those from the generic instructions around it.
bool rewrite_uniform_field(Builder *b, Mapped *mapped)
{
    BitField field;
    if (!read_bit_field(mapped->instr, &field))
        return false;
    Dest own = SGPR(type_of(b, field.result));
    Reg selector = build_field_selector(b, &field);
    field.value = build_copy(b, own, field.value);
    selector = build_copy(b, SGPR(I32), selector);
    field.result = dest_reg(b, own);
    build_scalar_field(b, &field, selector);
    build_copy(b, instr_result(mapped->instr), field.result);
    return replaced(mapped->instr);
}

static bool is_constant_within(const Builder *b, Reg reg, uint64_t low, uint64_t high)
{
    WideInt value;
    return reg_constant_through_casts(b->function, reg, &value) && wide_word(value, 0) >= low &&
           wide_word(value, 0) <= high;
}

// The intrinsics take offset and width modulo 64. Each way takes two shifts, since a width of 0
// needs 64 bits in all.
static void build_any_field(Builder *b, BitField field)
{
    Opcode down = field.is_signed ? G_ASHR : G_LSHR;
    Reg mask = build_constant(b, VGPR(I32), 63);
    Reg one = build_constant(b, VGPR(I32), 1);
    Reg spare = build_sub(b, VGPR(I32), mask, build_and(b, VGPR(I32), field.width, mask));
    field.offset = build_and(b, VGPR(I32), field.offset, mask);
    Reg top = build_shl(b, VGPR(I64), build_shifted_field(b, &field), one);
    top = build_shl(b, VGPR(I64), top, spare);
    build_op(b, down, field.result, build_op(b, down, VGPR(I64), top, spare), one);
}

bool rewrite_divergent_field(Builder *b, Mapped *mapped)
{
    BitField field;
    if (!read_bit_field(mapped->instr, &field))
        return false;
    bool is_in_range =
        is_constant_within(b, field.offset, 0, 63) && is_constant_within(b, field.width, 1, 63);
    if (instr_intrinsic(mapped->instr) && !is_in_range &&
        !reproduces_fault(mapped->instr, "wide_field_of_no_bits_is_whole")) {
        build_any_field(b, field);
        return replaced(mapped->instr);
    }
    Reg shifted = build_shifted_field(b, &field);
    uint64_t width;
    if (has_constant_width(b, &field, &width))
        build_field_of_width(b, &field, build_words_in_bank(b, BANK_VGPR, shifted), width);
    else
        build_field_by_shifts(b, DEST(field.result), &field, shifted, BANK_SGPR);
    return replaced(mapped->instr);
}
