// Multiplications with 64-bit results, which only one of the units may have.
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/select/rewrites.h"
#include "targets/amdgpu/regbank/waterfall.h"

bool split_multiply(Builder *b, Mapped *mapped)
{
    RegPair x = build_source_halves(b, mapped, 1);
    RegPair y = build_source_halves(b, mapped, 2);
    Reg carry = build_op(b, G_UMULH, VGPR(S32), x.first, y.first);
    Reg sum = build_add(b, VGPR(S32), carry, build_mul(b, VGPR(S32), x.first, y.second));
    build_add(b, mapped->halves[0].second, sum, build_mul(b, VGPR(S32), x.second, y.first));
    build_mul(b, mapped->halves[0].first, x.first, y.first);
    return replaced(mapped->instr);
}

// The factors are known to fit 32 bits, but the scalar unit has no cheaper instruction for that.
bool rewrite_scalar_short_multiply(Builder *b, Mapped *mapped)
{
    instr_set_opcode(mapped->instr, OP_S_MUL_U64);
    for (unsigned i = 0; i < 3; i++)
        reg_set_class(b->function, instr_reg(mapped->instr, i), CLASS_SGPR_64);
    return true;
}

bool rewrite_lane_short_multiply(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (!type_equal(instr_type(instr, 0), S64))
        return false;
    Reg x = build_trunc(b, new_reg_of_class(b, S32, CLASS_VGPR_32), instr_source(instr, 0));
    Reg y = build_trunc(b, new_reg_of_class(b, S32, CLASS_VGPR_32), instr_source(instr, 1));
    Reg zero = build_constant(b, new_reg_of_class(b, S64, CLASS_VREG_64), 0);
    Opcode opcode =
        instr->opcode == G_AMDGPU_S_MUL_U64_U32 ? G_AMDGPU_MAD_U64_U32 : G_AMDGPU_MAD_I64_I32;
    build_pair(b, opcode, instr_result(instr), class_dest(CLASS_VREG_64), x, y, zero);
    return replaced(instr);
}

// A scalar product, on its way to a sum in either bank.
typedef struct {
    bool is_signed;
    RegBankId bank;
    Dest condition;
    RegPair words;
    Reg zero;
    Reg carry; // of a signed sum, its bit 64
} Sum;

static Reg build_high_product(Builder *b, const Sum *sum, Reg x, Reg y)
{
    Opcode opcode = sum->is_signed ? G_SMULH : G_UMULH;
    if (builds_for(b, FEATURE_SCALAR_MUL_HI))
        return build_op(b, opcode, SGPR(S32), x, y);
    x = build_copy(b, VGPR(S32), x);
    Reg high = build_op(b, opcode, VGPR(S32), x, build_copy(b, VGPR(S32), y));
    return sum->bank == BANK_SGPR ? build_first_lane(b, high) : high;
}

static void build_product_sign(Builder *b, Sum *sum)
{
    bool is_scalar = bank_of(b, sum->words.second) == BANK_SGPR;
    sum->zero = build_constant(b, is_scalar ? SGPR(S32) : VGPR(S32), 0);
    sum->carry = build_icmp(b, ICMP_SLT, is_scalar ? SGPR(S32) : VCC, sum->words.second, sum->zero);
    if (is_scalar && sum->bank == BANK_VGPR)
        sum->carry = build_trunc(b, VCC, sum->carry);
}

static void build_addition(Builder *b, Sum *sum, Reg addend)
{
    Dest word = bank_dest(sum->bank, S32);
    if (sum->bank == BANK_VGPR) {
        sum->words.first = build_copy(b, word, sum->words.first);
        sum->words.second = build_copy(b, word, sum->words.second);
    }
    RegPair parts = build_halves(b, sum->bank, addend);
    if (sum->is_signed) {
        Reg sign = build_icmp(b, ICMP_SLT, sum->condition, parts.second, sum->zero);
        sum->carry = build_xor(b, sum->condition, sum->carry, sign);
    }
    RegPair low = build_pair(b, G_UADDO, word, sum->condition, sum->words.first, parts.first);
    RegPair high =
        build_pair(b, G_UADDE, word, sum->condition, sum->words.second, parts.second, low.second);
    sum->words = (RegPair){low.first, high.first};
    sum->carry =
        sum->is_signed ? build_xor(b, sum->condition, sum->carry, high.second) : high.second;
}

bool expand_multiply_add(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg x = instr_source(instr, 0);
    Reg y = instr_source(instr, 1);
    Reg addend = instr_source(instr, 2);
    if (!type_equal(type_of(b, x), S32) || !type_equal(type_of(b, addend), S64) ||
        !type_equal(instr_type(instr, 1), S1))
        return false;
    bool is_scalar = bank_of(b, addend) == BANK_SGPR;
    Sum sum = {instr->opcode == G_AMDGPU_MAD_I64_I32, bank_of(b, addend),
               is_scalar ? SGPR(S32) : VCC};

    sum.words.first = build_mul(b, SGPR(S32), x, y);
    sum.words.second = build_high_product(b, &sum, x, y);
    if (sum.is_signed)
        build_product_sign(b, &sum);
    WideInt constant;
    if (!is_scalar || !reg_constant(b->function, addend, &constant) || !wide_is_zero(constant))
        build_addition(b, &sum, addend);
    else if (!sum.is_signed)
        sum.carry = build_constant(b, sum.condition, 0);
    build_merge(b, instr_result(instr), REGS(sum.words.first, sum.words.second));
    build_resize(b, G_ANYEXT, instr_reg(instr, 1), sum.carry);
    return replaced(instr);
}
