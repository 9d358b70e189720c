// Conversions between floats and 64-bit integers, by way of the 32-bit ones.
#include "targets/amdgpu/legalize/float/float.h"

// How far a signed value can move left and keep its sign.
static Reg build_signed_headroom(Builder *b, RegList words, Reg word_bits, Reg one)
{
    Reg top = build_constant(b, S32, 31);
    Reg signs_differ = build_ashr(b, S32, build_xor(b, S32, words.items[0], words.items[1]), top);
    Reg most = build_add(b, S32, word_bits, signs_differ);
    Reg sign_bits = build_intrinsic(b, INTRINSIC_AMDGCN_SFFBH, S32, NO_FLAGS, words.items[1]);
    return build_op(b, G_UMIN, S32, build_sub(b, S32, sign_bits, one), most);
}

// Moves the significant bits into the high word, with a sticky bit for the rest, and converts that.
static void build_single_from_qword(Builder *b, const Instr *instr, RegList words, Reg word_bits)
{
    Reg one = build_constant(b, S32, 1);
    Reg shift = instr->opcode == G_SITOFP ? build_signed_headroom(b, words, word_bits, one)
                                          : build_op(b, G_CTLZ, S32, words.items[1]);
    RegList shifted = build_unmerge(b, S32, build_shl(b, S64, instr_source(instr, 0), shift));
    Reg sticky = build_op(b, G_UMIN, S32, one, shifted.items[0]);
    Reg value = build_op(b, instr->opcode, S32, build_or(b, S32, shifted.items[1], sticky));
    build_op(b, G_FLDEXP, instr_result(instr), value, build_sub(b, S32, word_bits, shift));
}

Outcome lower_float_from_qword(Builder *b, Instr *instr)
{
    RegList words = build_unmerge(b, S32, instr_source(instr, 0));
    Reg word_bits = build_constant(b, S32, 32);
    if (type_equal(instr_type(instr, 0), S32)) {
        build_single_from_qword(b, instr, words, word_bits);
        return OUTCOME_REPLACED;
    }
    Reg high = build_op(b, instr->opcode, S64, words.items[1]);
    Reg low = build_op(b, G_UITOFP, S64, words.items[0]);
    build_fadd(b, instr_result(instr), build_op(b, G_FLDEXP, S64, high, word_bits), low, NO_FLAGS);
    return OUTCOME_REPLACED;
}

// high = floor(whole / 2^32), low = whole - high * 2^32
static RegPair build_words(Builder *b, Reg whole, Opcode high_conversion, InstrFlags flags)
{
    Type type = type_of(b, whole);
    Reg down = build_fconstant(b, type, 0x1p-32);
    Reg minus_up = build_fconstant(b, type, -0x1p+32);
    Reg high = build_flagged(b, G_FFLOOR, type, flags, build_fmul(b, type, whole, down, flags));
    Reg low = build_fma(b, type, high, minus_up, whole, flags);
    Reg high_word = build_op(b, high_conversion, S32, high);
    return (RegPair){build_op(b, G_FPTOUI, S32, low), high_word};
}

Outcome lower_float_to_qword(Builder *b, Instr *instr)
{
    InstrFlags flags = instr->flags;
    Reg x = instr_source(instr, 0);
    Type type = type_of(b, x);
    Reg whole = build_flagged(b, G_INTRINSIC_TRUNC, type, flags, x);
    if (instr->opcode == G_FPTOUI || type_equal(type, S64)) {
        RegPair words = build_words(b, whole, instr->opcode, flags);
        build_merge(b, instr_result(instr), REGS(words.first, words.second));
        return OUTCOME_REPLACED;
    }
    // The low word of a negative value would not fit a single, so convert the magnitude.
    Reg sign_word = build_ashr(b, S32, x, build_constant(b, S32, 31));
    RegPair words = build_words(b, build_fabs(b, S32, whole, flags), G_FPTOUI, flags);
    Reg sign = build_merge(b, S64, REGS(sign_word, sign_word));
    Reg magnitude = build_merge(b, S64, REGS(words.first, words.second));
    build_sub(b, instr_result(instr), build_xor(b, S64, magnitude, sign), sign);
    return OUTCOME_REPLACED;
}
