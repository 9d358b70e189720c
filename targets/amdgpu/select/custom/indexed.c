// Access to the element of a tuple that a scalar register chooses.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"
#include "mir/core/module.h"

// The index, without the constant part that a sub-register can take over.
typedef struct {
    Reg index;
    unsigned first; // the element that index 0 means
} Indexing;

static bool has_no_bits_of(const Function *function, Reg reg, WideInt mask)
{
    WideInt zeros = reg_known_bits(function, reg).zeros;
    return wide_equal(wide_and(function->arena, zeros, mask), mask);
}

static Indexing split_index(const Function *function, Reg index, Type vector)
{
    const Instr *sum = def_through_copies(function, index);
    WideInt offset;
    bool has_offset = false;
    if (sum && sum->opcode == G_ADD)
        has_offset =
            reg_constant(function, reg_through_copies(function, instr_reg(sum, 2)), &offset);
    else if (sum && sum->opcode == G_OR)
        has_offset = reg_constant(function, instr_reg(sum, 2), &offset) &&
                     has_no_bits_of(function, instr_reg(sum, 1), offset);
    if (!has_offset || wide_limited(offset, UINT32_MAX) >= type_element_count(vector))
        return (Indexing){index, 0};
    return (Indexing){instr_reg(sum, 1), (unsigned)wide_word(offset, 0)};
}

static Argument element_number(unsigned element, unsigned bits)
{
    return imm(amdgpu_sub_reg_at(element * bits, bits));
}

// The pseudo instruction for the smallest tuple that holds `lanes` elements, or NO_OPCODE.
static Opcode indexed_opcode(const Selector *s, const char *family, unsigned lanes)
{
    Opcode opcode = NO_OPCODE;
    for (; !opcode && lanes <= 32; lanes++)
        opcode = isa_opcode_named(text_format(s->function->arena, "%s_V%u", family, lanes));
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
        if (!constrain_reg(function, reg,
                           class_on_bank(function, reg, amdgpu_bank_of(function, reg))))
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
    Reg vector = instr_reg(instr, 1);
    Type type = instr_type(instr, 1);
    unsigned bits = type_element_bits(type);
    Indexing at = split_index(s->function, instr_last_reg(instr), type);
    bool is_scalar = is_sgpr(s->function, vector);
    if (!is_scalar && uses_index_mode(s)) {
        build_loose(
            s, indexed_opcode(s, "V_INDIRECT_REG_READ_GPR_IDX_B32", type_element_count(type)),
            def(instr_result(instr)), use(vector), use(at.index), element_number(at.first, bits));
        return replaced(instr);
    }

    Opcode opcode = !is_scalar   ? OP_V_MOVRELS_B32_e32
                    : bits == 64 ? OP_S_MOVRELS_B64
                                 : OP_S_MOVRELS_B32;
    build_m0(s, instr, at.index);
    Instr *move = build_loose(s, opcode, def(instr_result(instr)),
                              use_part(vector, amdgpu_sub_reg_at(at.first * bits, bits)));
    instr_add(move, flagged_reg_operand(vector, REG_IMPLICIT));
    return replaced(instr);
}

bool select_indexed_write(Selector *s, Instr *instr)
{
    if (!constrain_indexed(s, instr))
        return false;
    Reg vector = instr_reg(instr, 1);
    Type type = instr_type(instr, 1);
    unsigned bits = type_element_bits(type);
    Indexing at = split_index(s->function, instr_last_reg(instr), type);
    bool is_scalar = is_sgpr(s->function, vector);
    if (!is_scalar && uses_index_mode(s)) {
        build_loose(s,
                    indexed_opcode(s, "V_INDIRECT_REG_WRITE_GPR_IDX_B32", type_element_count(type)),
                    def(instr_result(instr)), use(vector), use(instr_reg(instr, 2)), use(at.index),
                    element_number(at.first, bits));
        return replaced(instr);
    }

    const char *family = !is_scalar   ? "V_INDIRECT_REG_WRITE_MOVREL_B32"
                         : bits == 64 ? "S_INDIRECT_REG_WRITE_MOVREL_B64"
                                      : "S_INDIRECT_REG_WRITE_MOVREL_B32";
    build_m0(s, instr, at.index);
    build_loose(s, indexed_opcode(s, family, type_element_count(type)), def(instr_result(instr)),
                use(vector), use(instr_reg(instr, 2)), element_number(at.first, bits));
    return replaced(instr);
}
