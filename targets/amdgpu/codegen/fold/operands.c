// Folds constants and copies into the operands that read them, as far as each operand can take
// them.
#include "targets/amdgpu/codegen/fold/fold.h"

enum { LONGEST_CHAIN = 8 };

static bool only_moves(const Instr *instr)
{
    return instr->opcode == OP_COPY || instr->opcode == OP_REG_SEQUENCE || instr->opcode == OP_PHI;
}

static bool is_valid_with(Instr *instr, unsigned index, Operand operand)
{
    Operand before = instr->operands[index];
    operand.tied_to = operand_is_reg(&operand) ? before.tied_to : operand.tied_to;
    instr_set_operand(instr, index, operand);
    if (!isa_find_fault(instr))
        return true;
    instr_set_operand(instr, index, before);
    return false;
}

static bool can_check_constant_bus(const Instr *instr)
{
    return isa_encoding(instr->function->subtarget, instr->opcode) &&
           !isa_is(instr->opcode, TRAIT_SDWA | TRAIT_DPP | TRAIT_INTERP);
}

// How the hardware widens a literal to 64 bits depends on the type.
static bool has_literal(unsigned value_type, int64_t value)
{
    if (value_type == VALUE_F64)
        return (uint32_t)value == 0;
    return isa_value_bits(value_type) <= 32 || (value >= 0 && value <= INT32_MAX);
}

// Does the source read the constant alike on all GPUs? A packed one, or one with op_sel, may not.
static bool reads_plainly(const Instr *instr, unsigned index, int64_t value)
{
    const OperandInfo *info = &instr_info(instr)->operands[index];
    if (value == 0)
        return true;
    if (isa_is(instr->opcode, TRAIT_MIXED) || info->target_type == VALUE_V2F32 ||
        info->target_type == VALUE_V2I32 || isa_name_has(instr->opcode, "_DOT"))
        return false;
    bool has_modifiers = index > 0 && info[-1].target_kind == KIND_IMM && info[-1].target_type;
    return isa_is(instr->opcode, TRAIT_PACKED)
               ? value >= 0 && value <= 64
               : !has_modifiers || !(instr_imm(instr, index - 1) & SOURCE_OP_SEL);
}

static bool fold_constant(Instr *instr, unsigned index, int64_t value)
{
    const Subtarget *subtarget = instr->function->subtarget;
    const OperandInfo *info = &instr_info(instr)->operands[index];
    unsigned kind = info->target_kind;
    bool is_plain = reads_plainly(instr, index, value);
    if (isa_value_bits(info->target_type) == 16)
        value = (int16_t)value;
    bool is_inline = isa_is_inline_constant(subtarget, info->target_type, value);
    bool takes_any = kind == KIND_SSRC || kind == KIND_VSRC;
    if (instr->opcode == OP_V_WRITELANE_B32 && !is_inline)
        return false;
    bool takes_inline =
        kind == KIND_VINLINE ||
        (kind == KIND_SINLINE && !(info->target_role == ROLE_SOFFSET &&
                                   has_feature(subtarget, FEATURE_RESTRICTED_SOFFSET)));
    if (info->tied_to || !can_check_constant_bus(instr) || instr_is(instr, OPCODE_CALL) ||
        !(is_inline ? takes_any || takes_inline
                    : takes_any && has_literal(info->target_type, value)))
        return false;
    bool is_whole_literal = !is_inline && isa_is(instr->opcode, TRAIT_PACKED) &&
                            !isa_is(instr->opcode, TRAIT_MIXED) &&
                            isa_value_bits(info->target_type) == 32;
    if (!is_whole_literal && !is_plain)
        return false;
    if (is_valid_with(instr, index, imm_operand(value)))
        return true;
    if (is_inline || has_feature(subtarget, FEATURE_VOP3_LITERAL))
        return false;
    // Before GFX10 only the short form has room for a literal.
    Operand before = instr->operands[index];
    instr_set_operand(instr, index, imm_operand(value));
    if (shrink_vector_instr(instr, true))
        return true;
    instr_set_operand(instr, index, before);
    return false;
}

// Lanes leave a loop one by one, and each wants the scalar value of its own last round.
static bool outlives_its_round(const Cycles *cycles, Reg scalar, const Operand *use)
{
    const Instr *instr = use->parent;
    const Block *reader = instr->opcode == OP_PHI ? use[1].block : instr->block;
    const Instr *def = reg_def(instr->function, scalar);
    const Cycle *cycle = cycles->innermost[def->block->number];
    int64_t value;
    return cycle && !cycle_contains(cycles, cycle, reader) &&
           !slice_constant(instr->function, operand_slice(&def->operands[0]), &value);
}

// A move can go between any files, but not from a vector to a scalar one. Before gfx90a it cannot
// go from an SGPR to an AGPR either.
static bool moves_well(const Instr *instr, RegFile file)
{
    RegFile result = operand_file(&instr->operands[0]);
    if (file == FILE_SGPR)
        return result != FILE_AGPR || function_has(instr->function, FEATURE_GFX90A_INSTS);
    return result != FILE_SGPR;
}

// The registers of one access must all be accumulators, or none.
static bool takes_accumulator(const Instr *instr)
{
    return !instr_is(instr, OPCODE_LOADS) && !isa_operand(instr, ROLE_DATA1);
}

static bool fits_operand(Instr *instr, unsigned index, Operand source, RegClassId reg_class)
{
    Function *function = instr->function;
    const Operand *old = &instr->operands[index];
    RegFile file = operand_file(&source);
    if (only_moves(instr))
        return file == operand_file(old) || moves_well(instr, file);
    RegClassId wanted = index < opcode_operand_count(instr_info(instr))
                            ? isa_operand_class(function->subtarget, instr->opcode, index)
                            : CLASS_NONE;
    if (!wanted)
        return file == operand_file(old) && !source.sub_reg &&
               reg_class == reg_info(function, old->reg)->reg_class;
    RegClassId common = amdgpu_common_subclass(reg_class, wanted);
    bool changes_file = file != operand_file(old);
    if (!common || (changes_file && (old->tied_to || !can_check_constant_bus(instr))) ||
        (changes_file && file == FILE_AGPR && !takes_accumulator(instr)))
        return false;
    unsigned groups = amdgpu_reg_classes[common].target_groups;
    bool is_odd = amdgpu_sub_regs[source.sub_reg].offset % 64 && reg_operand_bits(&source) > 32;
    // A class that has only some of the SGPRs, or only aligned tuples, needs the copy to stay.
    return !(is_odd && !(groups & GROUP_ODD)) &&
           (file != FILE_SGPR || (groups & GROUP_SGPR) == GROUP_SGPR);
}

static bool fold_slice(const Cycles *cycles, Instr *instr, unsigned index, Slice slice)
{
    Function *function = instr->function;
    RegClassId whole = reg_info(function, slice.reg)->reg_class;
    Operand source = use_operand(slice.reg);
    source.parent = instr;
    source.reg_flags = instr->operands[index].reg_flags & REG_IMPLICIT;
    if (slice.bits != amdgpu_reg_classes[whole].bits) {
        source.sub_reg = amdgpu_sub_reg_at(slice.offset, slice.bits);
        if (!source.sub_reg)
            return false;
    }
    // A scalar register is read as a whole dword, whose low half then counts.
    if (operand_file(&source) == FILE_SGPR && slice.bits == 16) {
        if (slice.offset % 32)
            return false;
        source.sub_reg =
            amdgpu_reg_classes[whole].bits > 32 ? amdgpu_sub_reg_at(slice.offset, 32) : 0;
    }
    RegClassId reg_class = amdgpu_class_of_part(whole, source.sub_reg);
    bool becomes_scalar =
        operand_file(&source) == FILE_SGPR && operand_file(&instr->operands[index]) != FILE_SGPR;
    if (!reg_class || !fits_operand(instr, index, source, reg_class) ||
        (becomes_scalar && outlives_its_round(cycles, slice.reg, &instr->operands[index])))
        return false;
    if (!only_moves(instr))
        return is_valid_with(instr, index, source);
    instr_set_operand(instr, index, source);
    return true;
}

// The farthest source that the operand can take wins.
static void fold_operand(const Cycles *cycles, Instr *instr, unsigned index)
{
    const Function *function = instr->function;
    Slice chain[LONGEST_CHAIN];
    Slice slice = operand_slice(&instr->operands[index]);
    int64_t value;
    const OpcodeInfo *info = instr_info(instr);
    if (info->operands && index < opcode_operand_count(info) &&
        slice_constant(function, slice, &value) && fold_constant(instr, index, value))
        return;
    unsigned count = 0;
    while (count < LONGEST_CHAIN && slice_source(function, &slice))
        chain[count++] = slice;
    while (count > 0 && !fold_slice(cycles, instr, index, chain[count - 1]))
        count--;
}

void fold_operands(const Cycles *cycles, Instr *instr)
{
    // An indexed read names a tuple and a part of it, which must stay together.
    if (instr->opcode == OP_INLINEASM || isa_name_has(instr->opcode, "_MOVRELS_"))
        return;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_use(operand) && reg_is_virtual(operand->reg) &&
            !(operand->reg_flags & REG_UNDEF))
            fold_operand(cycles, instr, i);
    }
}
