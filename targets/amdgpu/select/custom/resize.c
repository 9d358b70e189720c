// Truncations and extensions.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/support/bits.h"

// The bank of a value that no lane mask can be, whatever its type.
static RegBankId data_bank(const Function *function, Reg reg)
{
    const VirtualReg *info = reg_info(function, reg);
    return info->reg_class ? amdgpu_reg_classes[info->reg_class].bank : info->bank;
}

static void build_sdwa_pack(Selector *s, Reg result, Reg low, Reg high)
{
    Instr *move = build_loose(
        s, OP_V_MOV_B32_sdwa, def(result), use(high), with_role(ROLE_DST_SEL, imm(SDWA_WORD_1)),
        with_role(ROLE_DST_UNUSED, imm(SDWA_PRESERVE)), with_role(ROLE_SRC0_SEL, imm(SDWA_WORD_0)));
    instr_add(move, flagged_reg_operand(low, REG_IMPLICIT));
    instr_tie(move, 0, move->operand_count - 1);
}

// From <2 x s32> to <2 x s16>.
static void build_pair_truncation(Selector *s, Reg result, Reg pair, RegClassId reg_class)
{
    Reg low = build_temporary(s, OP_COPY, reg_class, use_part(pair, SUB_REG_SUB0));
    Reg high = build_temporary(s, OP_COPY, reg_class, use_part(pair, SUB_REG_SUB1));
    bool is_scalar = amdgpu_is_scalar_class(reg_class);
    if (!is_scalar && selector_has(s, FEATURE_SDWA)) {
        build_sdwa_pack(s, result, low, high);
        return;
    }

    Reg shifted = new_class_reg(s, reg_class);
    Reg masked = new_class_reg(s, reg_class);
    discard_implicit_defs(
        is_scalar ? build_loose(s, OP_S_LSHL_B32, def(shifted), use(high), imm(16))
                  : build_loose(s, OP_V_LSHLREV_B32_e64, def(shifted), imm(16), use(high)));
    Reg mask =
        build_temporary(s, is_scalar ? OP_S_MOV_B32 : OP_V_MOV_B32_e32, reg_class, imm(0xffff));
    discard_implicit_defs(build_loose(s, is_scalar ? OP_S_AND_B32 : OP_V_AND_B32_e64, def(masked),
                                      use(low), use(mask)));
    discard_implicit_defs(build_loose(s, is_scalar ? OP_S_OR_B32 : OP_V_OR_B32_e64, def(result),
                                      use(shifted), use(masked)));
}

bool select_truncation(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Reg result = instr_result(instr);
    Reg source = instr_reg(instr, 1);
    Type type = instr_type(instr, 0);
    RegBankId bank = amdgpu_bank_of(function, source);
    if (!type_equal(type, S1) && amdgpu_bank_of(function, result) != bank)
        return false;
    RegClassId result_class = class_on_bank(function, result, bank);
    if (!result_class || !constrain_reg(function, source, class_on_bank(function, source, bank)) ||
        !constrain_reg(function, result, result_class))
        return false;

    if (type_equal(type, V2S16) && type_equal(instr_type(instr, 1), V2S32)) {
        build_pair_truncation(s, result, source, result_class);
        return replaced(instr);
    }
    if (result_class == CLASS_VGPR_16 && reg_bits(function, source) == 32 &&
        (!type_is_vector(type) || reproduces_fault(instr, "pair_of_bytes_is_the_low_half"))) {
        build_loose(s, OP_COPY, def(result), use_part(source, SUB_REG_LO16));
        return replaced(instr);
    }
    if (!type_is_scalar(type))
        return false;
    SubRegId part = SUB_REG_NONE;
    if (reg_bits(function, source) > 32) {
        part = amdgpu_sub_reg_at(0, MAX(type_bits(type) / 32, 1) * 32);
        if (!part)
            return false;
    }
    instr_set_operand(instr, 1, use_part(source, part).operand);
    instr_set_opcode(instr, OP_COPY);
    return true;
}

bool select_any_extension(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Reg result = instr_result(instr);
    Reg source = instr_reg(instr, 1);
    if (!type_is_scalar(instr_type(instr, 0)))
        return false;
    if (reg_bits(function, result) <= 32)
        return select_copy(s, instr);

    RegClassId source_class = class_on_bank(function, source, data_bank(function, source));
    RegClassId result_class = class_on_own_bank(function, result);
    if (!source_class || !result_class)
        return false;
    build_register_pair(s, result, use(source), use(build_implicit_def(s, source_class)), 32);
    return constrain_reg(function, result, result_class) &&
           constrain_reg(function, source, source_class) && replaced(instr);
}

typedef struct {
    Reg result;
    Reg source;
    unsigned bits; // of the source, that count
    bool is_signed;
    bool is_in_register;
} Extension;

// Is the mask of its bits an inline constant?
static bool has_cheap_mask(const Extension *e)
{
    return !e->is_signed && (e->bits <= 6 || e->bits == 32);
}

static Argument mask_of(const Extension *e)
{
    return imm((uint32_t)low_bits_mask(e->bits));
}

static void build_scalar_extension(Selector *s, const Extension *e, unsigned result_bits)
{
    if (e->is_signed && result_bits == 32 && (e->bits == 8 || e->bits == 16))
        build_loose(s, e->bits == 8 ? OP_S_SEXT_I32_I8 : OP_S_SEXT_I32_I16, def(e->result),
                    use(e->source));
    else if (has_cheap_mask(e))
        discard_implicit_defs(
            build_loose(s, OP_S_AND_B32, def(e->result), use(e->source), mask_of(e)));
    else
        build_loose(s, e->is_signed ? OP_S_BFE_I32 : OP_S_BFE_U32, def(e->result), use(e->source),
                    imm(e->bits << 16));
}

static void build_wide_scalar_extension(Selector *s, const Instr *instr, const Extension *e)
{
    Argument low = use_part(e->source, e->is_in_register ? SUB_REG_SUB0 : SUB_REG_NONE);
    if (e->bits == 32) {
        Reg high = new_class_reg(s, CLASS_SREG_32);
        discard_implicit_defs(e->is_signed ? build_loose(s, OP_S_ASHR_I32, def(high), low, imm(31))
                                           : build_loose(s, OP_S_MOV_B32, def(high), imm(0)));
        build_register_pair(s, e->result, low, use(high), 32);
        return;
    }
    Reg pair = e->source;
    if (e->bits < 32 || reproduces_fault(instr, "scalar_extension_reads_an_undefined_word")) {
        pair = new_class_reg(s, CLASS_SREG_64);
        build_register_pair(s, pair, low, use(build_implicit_def(s, CLASS_SREG_32)), 32);
    }
    build_loose(s, e->is_signed ? OP_S_BFE_I64 : OP_S_BFE_U64, def(e->result), use(pair),
                imm(e->bits << 16));
}

bool select_extension(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Extension e = {instr_result(instr), instr_reg(instr, 1), .is_signed = instr->opcode != G_ZEXT,
                   .is_in_register = instr->opcode == G_SEXT_INREG};
    e.bits = e.is_in_register ? (unsigned)instr_imm(instr, 2) : reg_bits(function, e.source);
    unsigned result_bits = reg_bits(function, e.result);
    RegBankId bank = data_bank(function, e.source);
    if (!type_is_scalar(instr_type(instr, 0)))
        return false;

    if (bank == BANK_VGPR && result_bits <= 32) {
        if (has_cheap_mask(&e))
            build_target(s, OP_V_AND_B32_e32, def(e.result), mask_of(&e), use(e.source));
        else
            build_target(s, e.is_signed ? OP_V_BFE_I32_e64 : OP_V_BFE_U32_e64, def(e.result),
                         use(e.source), imm(0), imm(e.bits));
        return replaced(instr);
    }

    bool is_wide = result_bits > 32;
    RegClassId result_class = is_wide ? CLASS_SREG_64 : CLASS_SREG_32;
    if (bank != BANK_SGPR || result_bits > 64 || (e.bits > 32 && !e.is_in_register) ||
        !constrain_reg(function, e.source, e.is_in_register ? result_class : CLASS_SREG_32) ||
        !constrain_reg(function, e.result, result_class))
        return false;
    if (is_wide)
        build_wide_scalar_extension(s, instr, &e);
    else
        build_scalar_extension(s, &e, result_bits);
    return replaced(instr);
}
