// Outside vcc a condition is a whole register, and the scalar unit has no 16-bit arithmetic.
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/select/rewrites.h"

// The extension of a lane mask becomes a select between two constants.
static void place_extension(Builder *b, Instr *extension, RegBankId bank)
{
    if (operand_bank(extension, 1) != BANK_VCC)
        return;
    builder_move(b, extension->block, extension);
    Reg one = build_constant(b, bank_dest(bank, S32), extension->opcode == G_SEXT ? -1 : 1);
    Reg zero = build_constant(b, bank_dest(bank, S32), 0);
    build_select(b, instr_result(extension), instr_source(extension, 0), one, zero);
    instr_erase(extension);
}

static void place_new_regs(Builder *b, uint32_t first, RegBankId bank)
{
    Function *function = b->function;
    for (uint32_t i = first, end = function->regs.count; i < end; i++) {
        Reg reg = virtual_reg(i);
        Instr *def = reg_def(function, reg);
        if (!def || amdgpu_bank_of(function, reg))
            continue;
        reg_set_bank(function, reg, type_equal(reg_type(function, reg), S1) ? BANK_VCC : bank);
        if (opcode_is_extension(def->opcode))
            place_extension(b, def, bank);
    }
}

bool conclude_in_bank(Builder *b, Instr *instr, Outcome outcome, uint32_t first, RegBankId bank)
{
    if (!action_conclude(b, instr, outcome))
        return false;
    place_new_regs(b, first, bank);
    return true;
}

static bool widen_to_word(Builder *b, Instr *instr, unsigned type_index)
{
    uint32_t first = b->function->regs.count;
    RegBankId bank = operand_bank(instr, 0);
    builder_at(b, instr);
    return conclude_in_bank(b, instr, action_widen(b, instr, type_index, S32), first, bank);
}

static void widen_result(Builder *b, Instr *instr, unsigned index, Reg word)
{
    Reg result = instr_reg(instr, index);
    instr_set_reg(instr, index, word);
    builder_move_after(b, instr);
    build_trunc(b, result, word);
}

bool widen_boolean_constant(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (!type_equal(instr_type(instr, 0), S1))
        return true;
    if (instr->opcode == G_CONSTANT)
        instr_set_operand(instr, 1,
                          int_operand(wide_zext(b->arena, instr->operands[1].integer, 32)));
    widen_result(b, instr, 0, dest_reg(b, bank_dest(operand_bank(instr, 0), S32)));
    return true;
}

bool rewrite_boolean_phi(Builder *b, Mapped *mapped)
{
    Instr *phi = mapped->instr;
    if (operand_bank(phi, 0) != BANK_VCC)
        return widen_to_word(b, phi, 0);
    for (unsigned i = 1; i + 1 < phi->operand_count; i += 2) {
        Block *from = phi->operands[i + 1].block;
        builder_move(b, from, block_first_terminator(from));
        instr_set_reg(phi, i, build_in_bank(b, BANK_VCC, instr_reg(phi, i)));
    }
    return true;
}

bool widen_condition(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    unsigned index = instr_result_count(instr);
    if (type_equal(instr_type(instr, index), S1))
        instr_set_reg(instr, index, build_zext(b, SGPR(S32), instr_reg(instr, index)));
    return true;
}

// A comparison's answer, or a carry out and any carry in.
bool widen_carries(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    unsigned index = instr_result_count(instr) - 1;
    if (!type_equal(instr_type(instr, index), S1))
        return true;
    Reg word = dest_reg(b, SGPR(S32));
    if (instr_explicit_count(instr) == 5)
        instr_set_reg(instr, 4, build_zext(b, SGPR(S32), instr_reg(instr, 4)));
    widen_result(b, instr, index, word);
    return true;
}

bool widen_logic(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Type type = instr_type(instr, 0);
    if (!type_equal(type, S1) && !type_equal(type, S16))
        return true;
    WideInt mask;
    if (type_equal(type, S1) || instr->opcode != G_XOR ||
        !reg_constant(b->function, instr_reg(instr, 2), &mask) || !wide_is_all_ones(mask))
        return widen_to_word(b, instr, 0);
    // A negation stays one only if its mask keeps all its ones.
    instr_set_reg(instr, 1, build_anyext(b, SGPR(S32), instr_reg(instr, 1)));
    instr_set_reg(instr, 2, build_sext(b, SGPR(S32), instr_reg(instr, 2)));
    widen_result(b, instr, 0, dest_reg(b, SGPR(S32)));
    return true;
}

bool widen_arithmetic(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Type type = instr_type(instr, 0);
    if (type_equal(type, V2S16))
        return unpack_operation(b, instr, build_unpacked);
    if (!type_equal(type, S16))
        return true;
    bool is_shift = instr->opcode == G_SHL || instr->opcode == G_LSHR || instr->opcode == G_ASHR;
    unsigned amount_bits = is_shift ? type_bits(instr_type(instr, 2)) : UINT32_MAX;
    bool extends_amount =
        amount_bits < 32 ||
        (amount_bits == 32 && reproduces_fault(instr, "amount_is_extended_to_its_own_size"));
    return widen_to_word(b, instr, 0) && (!extends_amount || widen_to_word(b, instr, 1));
}
