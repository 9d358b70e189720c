// Access to the element of a tuple that a scalar register chooses.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"
#include "mir/core/module.h"

typedef struct {
    Reg vector;
    unsigned count; // of elements
    unsigned bits;  // of each
    bool is_scalar;
    Reg index;      // without the constant part that `first` has taken over
    SubRegId first; // the element that index 0 means
} Indexing;

static bool has_no_bits_of(const Function *function, Reg reg, WideInt mask)
{
    WideInt zeros = reg_known_bits(function, reg).zeros;
    return wide_equal(wide_and(function->arena, zeros, mask), mask);
}

// Takes a constant below `limit` out of an index that is a sum, and gives it.
static unsigned take_offset(const Function *function, Reg *index, unsigned limit)
{
    const Instr *sum = def_through_copies(function, *index);
    WideInt offset;
    bool has_offset = false;
    if (sum && sum->opcode == G_ADD)
        has_offset =
            reg_constant(function, reg_through_copies(function, instr_reg(sum, 2)), &offset);
    else if (sum && sum->opcode == G_OR)
        has_offset = reg_constant(function, instr_reg(sum, 2), &offset) &&
                     has_no_bits_of(function, instr_reg(sum, 1), offset);
    if (!has_offset || wide_limited(offset, UINT32_MAX) >= limit)
        return 0;
    *index = instr_reg(sum, 1);
    return (unsigned)wide_word(offset, 0);
}

static Indexing indexing_of(const Instr *instr)
{
    Reg vector = instr_reg(instr, 1);
    Type type = instr_type(instr, 1);
    Indexing at = {vector, type_element_count(type), type_element_bits(type),
                   is_sgpr(instr->function, vector), instr_last_reg(instr)};
    at.first =
        amdgpu_sub_reg_at(take_offset(instr->function, &at.index, at.count) * at.bits, at.bits);
    return at;
}

// The pseudo instruction for the smallest tuple that holds `count` elements, or NO_OPCODE.
static Opcode indexed_opcode(const Selector *s, const char *family, unsigned count)
{
    Opcode opcode = NO_OPCODE;
    for (; !opcode && count <= 32; count++)
        opcode = isa_opcode_named(text_format(s->function->arena, "%s_V%u", family, count));
    return opcode;
}

static bool uses_index_mode(const Selector *s)
{
    return !selector_has(s, FEATURE_MOVREL) ||
           (selector_has(s, FEATURE_VGPR_INDEX_MODE) &&
            module_options(s->function->module)->vgpr_index_mode);
}

// False where the hardware cannot index this vector.
static bool constrain_indexed(Selector *s, const Instr *instr)
{
    Function *function = s->function;
    Reg vector = instr_reg(instr, 1);
    unsigned bits = type_element_bits(instr_type(instr, 1));
    if (!is_sgpr(function, instr_last_reg(instr)) ||
        !(is_sgpr(function, vector) ? bits == 32 || bits == 64
                                    : is_vgpr(function, vector) && bits == 32))
        return false;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Reg reg = instr_reg(instr, i);
        if (!constrain_reg(function, reg, class_on_own_bank(function, reg)))
            return false;
    }
    return true;
}

// m0 counts words.
static void build_m0(Selector *s, const Instr *instr, Reg index)
{
    if (type_element_bits(instr_type(instr, 1)) == 64 &&
        !reproduces_fault(instr, "index_of_wide_elements_is_not_doubled")) {
        Reg doubled = new_class_reg(s, CLASS_SREG_32);
        discard_implicit_defs(build_loose(s, OP_S_LSHL_B32, def(doubled), use(index), imm(1)));
        index = doubled;
    }
    build_loose(s, OP_COPY, def((Reg){REG_M0}), use(index));
}

bool select_indexed_read(Selector *s, Instr *instr)
{
    if (!constrain_indexed(s, instr))
        return false;
    Indexing at = indexing_of(instr);
    Argument result = def(instr_result(instr));
    if (!at.is_scalar && uses_index_mode(s)) {
        build_loose(s, indexed_opcode(s, "V_INDIRECT_REG_READ_GPR_IDX_B32", at.count), result,
                    use(at.vector), use(at.index), imm(at.first));
        return replaced(instr);
    }
    Opcode opcode = !at.is_scalar   ? OP_V_MOVRELS_B32_e32
                    : at.bits == 64 ? OP_S_MOVRELS_B64
                                    : OP_S_MOVRELS_B32;
    build_m0(s, instr, at.index);
    Instr *move = build_loose(s, opcode, result, use_part(at.vector, at.first));
    instr_add(move, flagged_reg_operand(at.vector, REG_IMPLICIT));
    return replaced(instr);
}

bool select_indexed_write(Selector *s, Instr *instr)
{
    if (!constrain_indexed(s, instr))
        return false;
    Indexing at = indexing_of(instr);
    Argument result = def(instr_result(instr));
    Argument value = use(instr_reg(instr, 2));
    if (!at.is_scalar && uses_index_mode(s)) {
        build_loose(s, indexed_opcode(s, "V_INDIRECT_REG_WRITE_GPR_IDX_B32", at.count), result,
                    use(at.vector), value, use(at.index), imm(at.first));
        return replaced(instr);
    }
    const char *family = !at.is_scalar   ? "V_INDIRECT_REG_WRITE_MOVREL_B32"
                         : at.bits == 64 ? "S_INDIRECT_REG_WRITE_MOVREL_B64"
                                         : "S_INDIRECT_REG_WRITE_MOVREL_B32";
    build_m0(s, instr, at.index);
    build_loose(s, indexed_opcode(s, family, at.count), result, use(at.vector), value,
                imm(at.first));
    return replaced(instr);
}
