// Replaces copies and pseudo instructions on physical registers by real instructions.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/finish/steps.h"
#include "targets/amdgpu/subtarget/function_info.h"

typedef void Expansion(Selector *s, const Instr *instr);

// The operand of S_SET_GPR_IDX_ON: which operands of the next instructions the index applies to.
enum { INDEX_SRC0 = 1 << 0, INDEX_DST = 1 << 3 };

static Reg dwords_of(Reg reg, unsigned first, unsigned count)
{
    return amdgpu_regs(amdgpu_reg_file(reg), amdgpu_reg_number(reg) + first, count);
}

static bool is_vector_reg(Reg reg)
{
    return amdgpu_reg_file(reg) == FILE_VGPR;
}

// A scalar register has room for one value, so copying a vector register to it says that all
// lanes agree.
static void build_move(Selector *s, Reg to, Reg from)
{
    Opcode opcode = is_vector_reg(to)          ? OP_V_MOV_B32_e32
                    : is_vector_reg(from)      ? OP_V_READFIRSTLANE_B32
                    : amdgpu_reg_bits(to) > 32 ? OP_S_MOV_B64
                                               : OP_S_MOV_B32;
    build_loose(s, opcode, def(to), use(from));
}

// Where the two overlap, it starts at the end that is safe to overwrite.
static void build_moves(Selector *s, Reg to, Reg from)
{
    unsigned dwords = amdgpu_reg_dwords(to);
    unsigned step = is_vector_reg(to) || is_vector_reg(from) || dwords % 2 ? 1 : 2;
    bool goes_down =
        amdgpu_regs_overlap(to, from) && amdgpu_reg_number(to) > amdgpu_reg_number(from);
    for (unsigned i = 0; i < dwords && !reg_equal(to, from); i += step) {
        unsigned first = goes_down ? dwords - step - i : i;
        build_move(s, dwords_of(to, first, step), dwords_of(from, first, step));
    }
}

static bool expand_scc_copy(Selector *s, Reg to, Reg from)
{
    Reg other = to.id == REG_SCC ? from : to;
    bool is_wide = amdgpu_reg_bits(other) == 64;
    if (other.id == REG_SCC)
        return true;
    if (is_vector_reg(other) || amdgpu_reg_bits(other) > 64)
        return false;
    if (from.id == REG_SCC)
        build_loose(s, is_wide ? OP_S_CSELECT_B64 : OP_S_CSELECT_B32, def(to), imm(1), imm(0));
    else if (is_wide)
        build_loose(s, OP_S_OR_B64, def(from), use(from), use(from));
    else
        build_loose(s, OP_S_CMP_LG_U32, use(from), imm(0));
    return true;
}

static bool expand_copy(Selector *s, const Instr *copy)
{
    Reg to = instr_reg(copy, 0);
    Reg from = instr_reg(copy, 1);
    if (!reg_is_valid(from) || !reg_is_valid(to))
        return true;
    if (to.id == REG_SCC || from.id == REG_SCC)
        return expand_scc_copy(s, to, from);
    if (amdgpu_reg_file(from) == FILE_SPECIAL && amdgpu_reg_bits(to) != amdgpu_reg_bits(from) &&
        !amdgpu_reg_part(from, SUB_REG_SUB0).id)
        return false;
    if (amdgpu_reg_bits(to) > amdgpu_reg_bits(from) || !amdgpu_reg_groups(to) ||
        !amdgpu_reg_groups(from))
        return false;
    // Where no sub-register index fits, llc selects a truncation as a copy to a smaller register.
    build_moves(s, to, dwords_of(from, 0, amdgpu_reg_dwords(to)));
    return true;
}

static void expand_wide_move(Selector *s, const Instr *move)
{
    Reg to = instr_result(move);
    const Operand *source = &move->operands[1];
    if (operand_is_reg(source)) {
        build_moves(s, to, source->reg);
    } else if (!is_vector_reg(to) &&
               ((source->imm >= 0 && source->imm <= INT32_MAX) ||
                isa_is_inline_constant(s->function->subtarget, VALUE_I64, source->imm))) {
        build_loose(s, OP_S_MOV_B64, def(to), imm(source->imm));
    } else {
        for (unsigned i = 0; i < 2; i++)
            build_loose(s, is_vector_reg(to) ? OP_V_MOV_B32_e32 : OP_S_MOV_B32,
                        def(dwords_of(to, i, 1)), imm((int32_t)((uint64_t)source->imm >> 32 * i)));
    }
}

// A relocation counts from its own word, which is 4 or 12 bytes past what S_GETPC_B64 gives.
static void expand_relative_address(Selector *s, const Instr *instr)
{
    Reg to = instr_result(instr);
    build_loose(s, OP_S_GETPC_B64, def(to));
    for (unsigned i = 0; i < 2; i++) {
        Operand half = instr->operands[1 + i];
        if (symbol_part(&half))
            half.offset = (int64_t)((uint64_t)half.offset + 4 + 8 * i);
        build_loose(s, i ? OP_S_ADDC_U32 : OP_S_ADD_U32, def(dwords_of(to, i, 1)),
                    use(dwords_of(to, i, 1)), operand_argument(half));
    }
}

static void expand_return(Selector *s, const Instr *instr)
{
    if (!returns_to_caller(s->function)) {
        build_loose(s, OP_S_ENDPGM, imm(0));
        return;
    }
    Instr *jump = build_loose(s, OP_S_SETPC_B64_return, use(amdgpu_sgprs(30, 2)));
    for (unsigned i = 0; i < instr->operand_count; i++)
        instr_add(jump, instr->operands[i]);
}

static void expand_static_lds_size(Selector *s, const Instr *instr)
{
    build_loose(s, OP_S_MOV_B32, def(instr_result(instr)),
                imm((int64_t)amdgpu_function_info(s->function)->lds_size));
}

static void expand_undefined_branch(Selector *s, const Instr *instr)
{
    build_loose(s, OP_S_CBRANCH_SCC1, operand_argument(instr->operands[0]));
}

// The instruction names the element at index 0, and has the whole tuple as implicit operands.
static void expand_indexed(Selector *s, const Instr *instr)
{
    const Operand *value = isa_operand(instr, ROLE_VAL);
    const Operand *index = isa_operand(instr, ROLE_IDX);
    Reg tuple = isa_operand(instr, ROLE_SRC)->reg;
    Reg element = amdgpu_reg_part(tuple, (SubRegId)isa_operand(instr, ROLE_SUBREG)->imm);
    if (index)
        build_loose(s, OP_S_SET_GPR_IDX_ON, operand_argument(*index),
                    imm(value ? INDEX_DST : INDEX_SRC0));
    Opcode write = index                           ? OP_V_MOV_B32_indirect_write
                   : is_vector_reg(tuple)          ? OP_V_MOVRELD_B32_e32
                   : amdgpu_reg_bits(element) > 32 ? OP_S_MOVRELD_B64
                                                   : OP_S_MOVRELD_B32;
    Instr *move =
        value ? build_loose(s, write, use(element), operand_argument(*value))
              : build_loose(s, OP_V_MOV_B32_indirect_read, def(instr_result(instr)), use(element));
    if (value)
        instr_add(move, flagged_reg_operand(tuple, REG_IMPLICIT | REG_DEF));
    instr_add(move, flagged_reg_operand(tuple, REG_IMPLICIT));
    if (value)
        instr_tie(move, move->operand_count - 2, move->operand_count - 1);
    if (index)
        build_bare(&s->builder, OP_S_SET_GPR_IDX_OFF);
}

static Expansion *expansion_of(Opcode opcode)
{
    switch (opcode) {
    case OP_S_MOV_B64_IMM_PSEUDO:
    case OP_V_MOV_B64_PSEUDO:
    case OP_S_INVERSE_BALLOT_U64:
        return expand_wide_move;
    case OP_SI_PC_ADD_REL_OFFSET:
        return expand_relative_address;
    case OP_SI_RETURN:
        return expand_return;
    case OP_GET_GROUPSTATICSIZE:
        return expand_static_lds_size;
    case OP_SI_BR_UNDEF:
        return expand_undefined_branch;
    default:
        return isa_operand_index(opcode, ROLE_SUBREG) >= 0 ? expand_indexed : NULL;
    }
}

bool can_expand(Opcode opcode)
{
    return opcode == OP_COPY || expansion_of(opcode);
}

static bool is_needless(const Instr *instr)
{
    if (instr->opcode == OP_S_BRANCH)
        return instr->operands[0].kind == OPERAND_BLOCK &&
               instr->operands[0].block == instr->block->next;
    return instr->opcode == OP_IMPLICIT_DEF || instr->opcode == OP_KILL;
}

// v0 is what the assembler makes of `off`.
static void clear_unread_sources(Instr *instr)
{
    for (unsigned source = 0; source < 4; source++)
        if (!exports_source(instr, source))
            instr_set_operand(instr, 1 + source,
                              flagged_reg_operand(amdgpu_vgprs(0, 1), REG_UNDEF));
}

const Instr *expand_pseudos(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        Selector s = selector_at(instr);
        Expansion *expansion = expansion_of(instr->opcode);
        if (instr->opcode == OP_COPY && !expand_copy(&s, instr))
            return instr;
        if (isa_is(instr->opcode, TRAIT_EXPORT))
            clear_unread_sources(instr);
        if (expansion)
            expansion(&s, instr);
        if (can_expand(instr->opcode) || is_needless(instr))
            instr_erase(instr);
    }
    return NULL;
}
