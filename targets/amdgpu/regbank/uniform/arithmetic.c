// Integer operations that one of the units lacks, or lacks for 64 bits.
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"

bool rewrite_divergent_abs(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg value = instr_source(instr, 0);
    Type type = instr_type(instr, 0);
    Reg zero = build_constant(b, VGPR(type_element(type)), 0);
    if (type_is_vector(type))
        zero = build_vector(b, VGPR(type), REGS(zero, zero));
    build_op(b, G_SMAX, instr_result(instr), value, build_sub(b, VGPR(type), zero, value));
    return replaced(instr);
}

// The search goes on into the second word, 32 bits further, if the first has no bit.
static void build_long_search(Builder *b, const Instr *instr, RegPair words)
{
    Opcode opcode = instr->opcode;
    bool is_leading = opcode == G_CTLZ_ZERO_UNDEF || opcode == G_AMDGPU_FFBH_U32;
    bool may_be_zero = opcode == G_AMDGPU_FFBH_U32 || opcode == G_AMDGPU_FFBL_B32;
    Opcode search = is_leading ? G_AMDGPU_FFBH_U32 : G_AMDGPU_FFBL_B32;
    Reg near = build_op(b, search, VGPR(I32), is_leading ? words.second : words.first);
    Reg far = build_op(b, search, VGPR(I32), is_leading ? words.first : words.second);
    Reg distance = build_constant(b, VGPR(I32), 32);
    far = build_op(b, may_be_zero ? G_UADDSAT : G_ADD, VGPR(I32), far, distance);
    build_op(b, G_UMIN, instr_result(instr), near, far);
}

bool rewrite_long_count(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (!type_equal(instr_type(instr, 0), S32))
        return false;
    RegPair words = build_words_in_bank(b, BANK_VGPR, instr_source(instr, 0));
    if (instr->opcode == G_CTPOP) {
        Reg low = build_op(b, G_CTPOP, VGPR(I32), words.first);
        Reg high = build_op(b, G_CTPOP, VGPR(I32), words.second);
        build_flagged(b, G_ADD, instr_result(instr), FLAG_NUW | FLAG_NSW, low, high);
    } else {
        build_long_search(b, instr, words);
    }
    return replaced(instr);
}

bool rewrite_long_product(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    RegPair x = build_words_in_bank(b, BANK_VGPR, instr_source(instr, 0));
    RegPair y = build_words_in_bank(b, BANK_VGPR, instr_source(instr, 1));
    Reg low = build_mul(b, VGPR(I32), x.first, y.first);
    Reg carry = build_op(b, G_UMULH, VGPR(I32), x.first, y.first);
    Reg left = build_mul(b, VGPR(I32), x.first, y.second);
    Reg right = build_mul(b, VGPR(I32), x.second, y.first);
    Reg high = build_add(b, VGPR(I32), build_add(b, VGPR(I32), left, right), carry);
    build_merge(b, instr_result(instr), REGS(low, high));
    return replaced(instr);
}

// The factors are known to fit 32 bits, but the scalar unit has no cheaper instruction for that.
bool rewrite_uniform_short_product(Builder *b, Mapped *mapped)
{
    (void)b;
    instr_set_opcode(mapped->instr, G_MUL);
    return true;
}

bool rewrite_divergent_short_product(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg x = build_trunc(b, VGPR(I32), instr_source(instr, 0));
    Reg y = build_trunc(b, VGPR(I32), instr_source(instr, 1));
    Reg zero = build_constant(b, VGPR(I64), 0);
    Opcode opcode =
        instr->opcode == G_AMDGPU_S_MUL_U64_U32 ? G_AMDGPU_MAD_U64_U32 : G_AMDGPU_MAD_I64_I32;
    build_pair(b, opcode, instr_result(instr), SGPR(I32), x, y, zero);
    return replaced(instr);
}

static Reg build_uniform_high_product(Builder *b, Reg x, Reg y)
{
    Reg high = dest_reg(b, SGPR(I32));
    if (builds_for(b, FEATURE_SCALAR_MUL_HI))
        return build_op(b, G_UMULH, high, x, y);
    x = build_copy(b, VGPR(I32), x);
    y = build_copy(b, VGPR(I32), y);
    build_any_lane(b, high, build_op(b, G_UMULH, VGPR(I32), x, y));
    return high;
}

bool rewrite_uniform_multiply_add(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg addend = instr_source(instr, 2);
    Reg carry = instr_reg(instr, 1);
    Reg low = build_mul(b, SGPR(I32), instr_source(instr, 0), instr_source(instr, 1));
    Reg high = build_uniform_high_product(b, instr_source(instr, 0), instr_source(instr, 1));
    WideInt value;
    if (reg_constant(b->function, addend, &value) && wide_is_zero(value)) {
        build_merge(b, instr_result(instr), REGS(low, high));
        build_constant(b, carry, 0);
        return replaced(instr);
    }
    RegPair words = build_words_in_bank(b, BANK_SGPR, addend);
    RegPair first = build_pair(b, G_UADDO, SGPR(I32), SGPR(I32), low, words.first);
    RegPair second = build_pair(b, G_UADDE, SGPR(I32), SGPR(I32), high, words.second, first.second);
    build_merge(b, instr_result(instr), REGS(first.first, second.first));
    build_copy(b, carry, second.second);
    return replaced(instr);
}
