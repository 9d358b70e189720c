// Which bits of AMDGPU's own values are always clear.
#include "targets/amdgpu/isa/known_bits.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/subtarget/function_info.h"

// The bits of an offset into one lane's share of the largest scratch allocation.
static unsigned stack_offset_bits(const Subtarget *subtarget)
{
    unsigned wave_bits = has_feature(subtarget, FEATURE_GFX12_INSTS) ? 26 : 23;
    return wave_bits - log2_floor(amdgpu_wave_size(subtarget));
}

// How many low bits the value may use.
static unsigned used_bits(const Instr *instr)
{
    const Function *function = instr->function;
    switch (instr->opcode) {
    case G_FRAME_INDEX:
        return stack_offset_bits(function->subtarget);
    case G_AMDGPU_BUFFER_LOAD_UBYTE:
        return 8;
    case G_AMDGPU_BUFFER_LOAD_USHORT:
        return 16;
    default:
        break;
    }
    IntrinsicId intrinsic = instr_intrinsic(instr);
    if (intrinsic >= INTRINSIC_AMDGCN_WORKITEM_ID_X && intrinsic <= INTRINSIC_AMDGCN_WORKITEM_ID_Z)
        return log2_ceil(amdgpu_max_workitem_id(function, intrinsic_dimension(instr)) + 1ULL);
    return UINT32_MAX;
}

bool amdgpu_known_bits(const Instr *instr, Reg result, unsigned depth, KnownBits *known)
{
    (void)depth;
    const Function *function = instr->function;
    unsigned bits = type_element_bits(reg_type(function, result));
    unsigned used = used_bits(instr);
    if (used >= bits)
        return false;
    *known = known_high_zeros(function->arena, bits, bits - used);
    if (instr->opcode == G_FRAME_INDEX && instr->operands[1].kind == OPERAND_FRAME_INDEX) {
        unsigned low = log2_floor(frame_object(&function->frame, instr->operands[1].index)->align);
        known->zeros = wide_or(function->arena, known->zeros,
                               wide_mask(function->arena, bits, 0, MIN(low, bits)));
    }
    return true;
}
