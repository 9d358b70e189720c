// Copies: gives both sides one size before allocation, and turns them into moves after it.
#include "targets/amdgpu/codegen/frame/frame.h"

// Selection copies freely between a half and the dword whose low half that is.
static void equalize_sizes(Instr *copy)
{
    Operand to = copy->operands[0];
    Operand from = copy->operands[1];
    Selector s = selector_at(copy);
    unsigned to_bits = reg_operand_bits(&to);
    unsigned from_bits = reg_operand_bits(&from);
    if (to_bits == 32 && from_bits == 16 && operand_file(&from) == FILE_VGPR) {
        Reg high = build_implicit_def(&s, CLASS_VGPR_16);
        Reg dword = new_class_reg(&s, CLASS_VGPR_32);
        build_loose(&s, OP_REG_SEQUENCE, def(dword), operand_argument(from), imm(SUB_REG_LO16),
                    use(high), imm(SUB_REG_HI16));
        instr_set_operand(copy, 1, use_operand(dword));
    } else if (operand_file(&from) == FILE_AGPR && operand_file(&to) == FILE_SGPR) {
        RegClassId vector = amdgpu_class_for_bank(s.function->subtarget, BANK_VGPR, from_bits);
        instr_set_operand(
            copy, 1, use_operand(build_temporary(&s, OP_COPY, vector, operand_argument(from))));
    } else if (from.sub_reg == SUB_REG_LO16 && operand_file(&from) == FILE_SGPR) {
        instr_set_operand(copy, 1, use_operand(from.reg));
    } else if (to_bits < from_bits && to_bits >= 16 && reg_is_virtual(from.reg) &&
               (to_bits > 16 || operand_file(&from) == FILE_VGPR)) {
        SubRegId part = amdgpu_sub_reg_at(amdgpu_sub_regs[from.sub_reg].offset, to_bits);
        if (part)
            instr_set_operand(copy, 1, use_part(from.reg, part).operand);
    }
}

// Does the copy pass the scratch descriptor to a call, in the reserved registers that hold it
// anyway?
static bool passes_descriptor(const Instr *copy)
{
    Reg descriptor = conventional_reg(copy->function, (Reg){REG_PRIVATE_RSRC_REG});
    const Instr *source = reg_def(copy->function, instr_reg(copy, 1));
    return !has_flat_scratch(copy->function->subtarget) &&
           reg_equal(instr_result(copy), descriptor) && source && source->opcode == OP_COPY &&
           reg_equal(instr_reg(source, 1), descriptor) &&
           (copy->function->frame.has_calls || returns_to_caller(copy->function));
}

void equalize_copy_sizes(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function)
        if (instr->opcode == OP_COPY && passes_descriptor(instr))
            instr_erase(instr);
        else if (instr->opcode == OP_COPY && reg_is_valid(instr_reg(instr, 1)))
            equalize_sizes(instr);
}

void build_constant_move(Selector *s, Operand to, int64_t value)
{
    to.parent = s->builder.position;
    RegFile file = operand_file(&to);
    unsigned bits = reg_operand_bits(&to);
    Opcode opcode = file == FILE_AGPR   ? OP_V_ACCVGPR_WRITE_B32_e64
                    : file == FILE_SGPR ? (bits == 64 ? OP_S_MOV_B64_IMM_PSEUDO : OP_S_MOV_B32)
                    : bits == 64        ? OP_V_MOV_B64_PSEUDO
                    : bits == 16        ? OP_V_MOV_B16_t16_e64
                                        : OP_V_MOV_B32_e32;
    build_loose(s, opcode, operand_argument(to), imm(bits == 16 ? (int16_t)value : value));
}

static bool is_scalar(Reg reg)
{
    return amdgpu_reg_file(reg) != FILE_VGPR && amdgpu_reg_file(reg) != FILE_AGPR;
}

// The first GPU with accumulators fills them only from VGPRs.
static bool copies_through_vgpr(const Function *function, Reg to, Reg from)
{
    return amdgpu_reg_file(to) == FILE_AGPR && amdgpu_reg_file(from) != FILE_VGPR &&
           !function_has(function, FEATURE_GFX90A_INSTS);
}

// A scalar register has room for one value, so copying a vector register to it says that all
// lanes agree.
static Opcode move_opcode(Reg to, Reg from)
{
    bool is_wide = amdgpu_reg_bits(to) > 32;
    if (amdgpu_reg_file(from) == FILE_AGPR)
        return amdgpu_reg_file(to) == FILE_AGPR ? OP_V_ACCVGPR_MOV_B32 : OP_V_ACCVGPR_READ_B32_e64;
    if (amdgpu_reg_file(to) == FILE_AGPR)
        return OP_V_ACCVGPR_WRITE_B32_e64;
    if (!is_scalar(to))
        return is_wide                     ? OP_V_MOV_B64_e32
               : amdgpu_reg_bits(to) == 16 ? OP_V_MOV_B16_t16_e64
                                           : OP_V_MOV_B32_e32;
    return !is_scalar(from) ? OP_V_READFIRSTLANE_B32 : is_wide ? OP_S_MOV_B64 : OP_S_MOV_B32;
}

static bool moves_pairs(const Function *function, Reg to, Reg from)
{
    bool has_pairs = is_scalar(to)
                         ? is_scalar(from)
                         : amdgpu_reg_file(to) == FILE_VGPR && amdgpu_reg_file(from) != FILE_AGPR &&
                               isa_encoding(function->subtarget, OP_V_MOV_B64_e32);
    return has_pairs &&
           (amdgpu_reg_dwords(to) | amdgpu_reg_number(to) | amdgpu_reg_number(from)) % 2 == 0;
}

// Where the two overlap, it starts at the end that is safe to overwrite.
void build_moves(Selector *s, Reg to, Reg from)
{
    if (reg_equal(to, from))
        return;
    if (amdgpu_reg_bits(to) == 16) {
        build_loose(s, move_opcode(to, from), def(to), use(from));
        return;
    }
    unsigned dwords = amdgpu_reg_dwords(to);
    unsigned step = moves_pairs(s->function, to, from) ? 2 : 1;
    bool goes_down =
        amdgpu_regs_overlap(to, from) && amdgpu_reg_number(to) > amdgpu_reg_number(from);
    for (unsigned i = 0; i < dwords; i += step) {
        unsigned first = goes_down ? dwords - step - i : i;
        Reg part = amdgpu_regs(amdgpu_reg_file(to), amdgpu_reg_number(to) + first, step);
        Reg source = amdgpu_regs(amdgpu_reg_file(from), amdgpu_reg_number(from) + first, step);
        if (copies_through_vgpr(s->function, to, from)) {
            Reg between = agpr_copy_vgpr(s->function);
            build_loose(s, move_opcode(between, source), def(between), use(source));
            source = between;
        }
        build_loose(s, move_opcode(part, source), def(part), use(source));
    }
}

static bool expand_scc_copy(Selector *s, Reg to, Reg from)
{
    Reg other = to.id == REG_SCC ? from : to;
    bool is_wide = amdgpu_reg_bits(other) == 64;
    if (other.id == REG_SCC)
        return true;
    if (!is_scalar(other) || amdgpu_reg_bits(other) > 64)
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
    if (amdgpu_reg_file(from) == FILE_SPECIAL && amdgpu_reg_dwords(to) != amdgpu_reg_dwords(from) &&
        !amdgpu_reg_part(from, SUB_REG_SUB0).id)
        return false;
    if (amdgpu_reg_bits(to) > amdgpu_reg_bits(from) || !amdgpu_reg_groups(to) ||
        !amdgpu_reg_groups(from) ||
        (amdgpu_reg_bits(to) == 16 && amdgpu_reg_file(to) != FILE_VGPR) ||
        (amdgpu_reg_bits(from) == 16 && amdgpu_reg_file(from) != FILE_VGPR))
        return false;
    if (amdgpu_reg_bits(to) == 16 && amdgpu_reg_bits(from) > 16)
        from = is_scalar(from) ? reg_dword(from, 0)
                               : amdgpu_reg_part(reg_dword(from, 0), SUB_REG_LO16);
    else if (amdgpu_reg_bits(to) < amdgpu_reg_bits(from))
        from = amdgpu_regs(amdgpu_reg_file(from), amdgpu_reg_number(from), amdgpu_reg_dwords(to));
    build_moves(s, to, from);
    return true;
}

const Instr *expand_copies(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (instr->opcode != OP_COPY)
            continue;
        Selector s = selector_at(instr);
        if (!expand_copy(&s, instr))
            return instr;
        instr_erase(instr);
    }
    return NULL;
}
