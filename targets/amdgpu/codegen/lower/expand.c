// Replaces pseudo instructions on physical registers by real instructions.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/frame/frame.h"

typedef void Expansion(Selector *s, const Instr *instr);

// The operand of S_SET_GPR_IDX_ON: which operands of the next instructions the index applies to.
enum { INDEX_SRC0 = 1 << 0, INDEX_DST = 1 << 3 };

static void expand_wide_move(Selector *s, const Instr *move)
{
    Reg to = instr_result(move);
    const Operand *source = &move->operands[1];
    const Subtarget *subtarget = s->function->subtarget;
    if (operand_is_reg(source)) {
        build_moves(s, to, source->reg);
        return;
    }
    Opcode whole = amdgpu_reg_file(to) == FILE_VGPR ? OP_V_MOV_B64_e32 : OP_S_MOV_B64;
    if (isa_encoding(subtarget, whole) &&
        ((source->imm >= 0 && source->imm <= INT32_MAX) ||
         isa_is_inline_constant(subtarget, VALUE_I64, source->imm))) {
        build_loose(s, whole, def(to), imm(source->imm));
        return;
    }
    for (unsigned i = 0; i < 2; i++)
        build_constant_move(s, def_operand(reg_dword(to, i)),
                            (int32_t)((uint64_t)source->imm >> 32 * i));
}

// From GFX12 on, the address comes without its sign.
static void expand_program_counter(Selector *s, const Instr *instr)
{
    Reg to = instr_result(instr);
    build_loose(s, OP_S_GETPC_B64, def(to));
    if (selector_has(s, FEATURE_GETPC_ZERO_EXTENSION))
        build_loose(s, OP_S_SEXT_I32_I16, def(reg_dword(to, 1)), use(reg_dword(to, 1)));
}

// anchor_relocations completes the offsets, once nothing more comes between these.
static void expand_relative_address(Selector *s, const Instr *instr)
{
    Reg to = instr_result(instr);
    expand_program_counter(s, instr);
    for (unsigned i = 0; i < 2; i++)
        build_loose(s, i ? OP_S_ADDC_U32 : OP_S_ADD_U32, def(reg_dword(to, i)),
                    use(reg_dword(to, i)), operand_argument(instr->operands[1 + i]));
}

static void expand_nothing(Selector *s, const Instr *instr)
{
    (void)s;
    (void)instr;
}

static void expand_return(Selector *s, const Instr *instr)
{
    if (!returns_to_caller(s->function)) {
        build_loose(s, OP_S_ENDPGM, imm(0));
        return;
    }
    Instr *jump = build_loose(s, OP_S_SETPC_B64_return, use(RETURN_ADDRESS));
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
    Opcode write = index                                 ? OP_V_MOV_B32_indirect_write
                   : amdgpu_reg_file(tuple) == FILE_VGPR ? OP_V_MOVRELD_B32_e32
                   : amdgpu_reg_bits(element) > 32       ? OP_S_MOVRELD_B64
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
    case OP_S_GETPC_B64_pseudo:
        return expand_program_counter;
    case OP_ADJCALLSTACKUP:
    case OP_ADJCALLSTACKDOWN:
    case OP_IMPLICIT_DEF:
    case OP_KILL:
        return expand_nothing;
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
    return opcode == OP_COPY || opcode == OP_INLINEASM || opcode == OP_ATOMIC_FENCE ||
           expansion_of(opcode);
}

// v0 is what the assembler makes of `off`.
static void clear_unread_sources(Instr *instr)
{
    for (unsigned source = 0; source < 4; source++)
        if (!exports_source(instr, source))
            instr_set_operand(instr, 1 + source,
                              flagged_reg_operand(amdgpu_vgprs(0, 1), REG_UNDEF));
}

void expand_pseudos(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (isa_is(instr->opcode, TRAIT_EXPORT))
            clear_unread_sources(instr);
        Expansion *expansion = expansion_of(instr->opcode);
        if (!expansion)
            continue;
        Selector s = selector_at(instr);
        expansion(&s, instr);
        instr_erase(instr);
    }
}

// A relocation counts from its own word, but the address from the end of S_GETPC_B64.
void anchor_relocations(Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        unsigned distance = 0;
        FOR_EACH_INSTR(instr, block) {
            distance = instr->opcode == OP_S_GETPC_B64 ? 0 : distance + 4;
            if (instr->opcode != OP_S_ADD_U32 && instr->opcode != OP_S_ADDC_U32)
                continue;
            Operand half = instr->operands[2];
            if (symbol_part(&half) && half.target_flags >= SYMBOL_GOTPCREL &&
                half.target_flags <= SYMBOL_REL64) {
                half.offset = (int64_t)((uint64_t)half.offset + distance);
                instr_set_operand(instr, 2, half);
            }
            distance += isa_is_literal(&instr->operands[2]) ? 4 : 0;
        }
    }
}
