// Follows the bits of a register back through copies and tuples.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/fold/fold.h"

enum { LONGEST_CHAIN = 16 };

Slice operand_slice(const Operand *operand)
{
    return (Slice){operand->reg, amdgpu_sub_regs[operand->sub_reg].offset,
                   reg_operand_bits(operand)};
}

static bool is_move(Opcode opcode)
{
    return opcode == OP_S_MOV_B32 || opcode == OP_S_MOV_B64 || opcode == OP_S_MOV_B64_IMM_PSEUDO ||
           opcode == OP_V_MOV_B32_e32 || opcode == OP_V_MOV_B64_PSEUDO;
}

// `start` is the first bit that the source gives to the result.
static bool take_from(Slice *slice, const Operand *source, unsigned start)
{
    if (!operand_is_reg(source) || !reg_is_virtual(source->reg) ||
        (source->reg_flags & REG_UNDEF) || slice->offset < start ||
        slice->offset + slice->bits > start + reg_operand_bits(source))
        return false;
    slice->reg = source->reg;
    slice->offset += amdgpu_sub_regs[source->sub_reg].offset - start;
    return true;
}

static bool take_from_part(Slice *slice, const Instr *sequence)
{
    for (unsigned i = 1; i + 1 < instr_explicit_count(sequence); i += 2) {
        const SubRegInfo *part = &amdgpu_sub_regs[instr_imm(sequence, i + 1)];
        if (slice->offset + slice->bits <= part->offset + part->bits &&
            take_from(slice, &sequence->operands[i], part->offset))
            return true;
    }
    return false;
}

// Do the parts lie side by side in one register, which was only taken apart to be joined again?
static bool take_from_whole(const Function *function, Slice *slice)
{
    Slice first = {slice->reg, slice->offset, 32};
    for (unsigned depth = 0; depth < LONGEST_CHAIN && slice_source(function, &first); depth++) {
        bool is_whole = true;
        for (unsigned at = 32; is_whole && at < slice->bits; at += 32) {
            Slice part = {slice->reg, slice->offset + at, 32};
            for (unsigned i = 0; i < LONGEST_CHAIN && !reg_equal(part.reg, first.reg); i++)
                if (!slice_source(function, &part))
                    break;
            is_whole = reg_equal(part.reg, first.reg) && part.offset == first.offset + at;
        }
        if (is_whole) {
            *slice = (Slice){first.reg, first.offset, slice->bits};
            return true;
        }
    }
    return false;
}

bool slice_source(const Function *function, Slice *slice)
{
    const Instr *instr = reg_def(function, slice->reg);
    if (instr && instr->opcode == OP_REG_SEQUENCE)
        return take_from_part(slice, instr) ||
               (slice->bits > 32 && take_from_whole(function, slice));
    if (!instr || (instr->opcode != OP_COPY && !is_move(instr->opcode)))
        return false;
    // A copy to a scalar register takes one lane.
    const Operand *source = &instr->operands[1];
    return operand_is_reg(source) &&
           (operand_file(&instr->operands[0]) != FILE_SGPR || operand_file(source) == FILE_SGPR) &&
           take_from(slice, source, 0);
}

static bool join_constants(const Function *function, Slice slice, int64_t *value)
{
    int64_t low;
    int64_t high;
    unsigned half = slice.bits / 2;
    if (!slice_constant(function, (Slice){slice.reg, slice.offset, half}, &low) ||
        !slice_constant(function, (Slice){slice.reg, slice.offset + half, half}, &high))
        return false;
    *value = (int64_t)((uint64_t)high << half | ((uint64_t)low & low_bits_mask(half)));
    return true;
}

bool slice_constant(const Function *function, Slice slice, int64_t *value)
{
    for (unsigned depth = 0; depth < LONGEST_CHAIN && slice_source(function, &slice);)
        depth++;
    const Instr *instr = reg_def(function, slice.reg);
    if (!instr || slice.bits > 64 || slice.bits < 16)
        return false;
    if (instr->opcode == OP_REG_SEQUENCE)
        return slice.bits > 16 && join_constants(function, slice, value);
    const Operand *source = is_move(instr->opcode) ? &instr->operands[1]
                            : instr->opcode == OP_V_MOV_B16_t16_e64 && instr_imm(instr, 1) == 0
                                ? isa_operand(instr, ROLE_SRC0)
                                : NULL;
    if (!source || source->kind != OPERAND_IMM)
        return false;
    *value = sign_extend((uint64_t)source->imm >> slice.offset, slice.bits);
    return true;
}
