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
    case G_AMDGPU_COPY_SCC_VCC:
        return is_since_23(function) ? 1 : UINT32_MAX;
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
    if (intrinsic == INTRINSIC_AMDGCN_GROUPSTATICSIZE)
        return log2_ceil(amdgpu_local_memory_size(function->subtarget) + 1ULL);
    return UINT32_MAX;
}

static bool is_median(const Instr *instr)
{
    return instr->opcode == G_AMDGPU_SMED3 || instr->opcode == G_AMDGPU_UMED3;
}

static KnownBits of_median(const Instr *instr, unsigned depth)
{
    const Function *function = instr->function;
    KnownBits known = reg_known_bits_at_depth(function, instr_reg(instr, 3), depth + 1);
    for (unsigned i = 1; i < 3; i++)
        known = known_either(function->arena, known,
                             reg_known_bits_at_depth(function, instr_reg(instr, i), depth + 1));
    return known;
}

// A count of lanes, added to the last source.
static KnownBits of_lane_count(const Instr *instr, unsigned depth)
{
    const Function *function = instr->function;
    bool is_low = instr_intrinsic(instr) == INTRINSIC_AMDGCN_MBCNT_LO;
    unsigned used = is_low ? log2_floor(amdgpu_wave_size(function->subtarget)) : 5;
    KnownBits base = reg_known_bits_at_depth(function, instr_last_reg(instr), depth + 1);
    unsigned bits = base.zeros.bits;
    return known_add(function->arena,
                     known_high_zeros(function->arena, bits, bits - MIN(used, bits)), base);
}

unsigned amdgpu_sign_bits(const Instr *instr, unsigned depth)
{
    if (instr->opcode == G_AMDGPU_BUFFER_LOAD_SBYTE || instr->opcode == G_AMDGPU_BUFFER_LOAD_SSHORT)
        return instr->opcode == G_AMDGPU_BUFFER_LOAD_SBYTE ? 25 : 17;
    unsigned fewest = is_median(instr) ? UINT32_MAX : 1;
    for (unsigned i = 3; i > 0 && fewest > 1; i--) {
        unsigned count = reg_sign_bits_at_depth(instr->function, instr_reg(instr, i), depth + 1);
        fewest = MIN(fewest, count);
    }
    return fewest;
}

bool amdgpu_known_bits(const Instr *instr, Reg result, unsigned depth, KnownBits *known)
{
    IntrinsicId intrinsic = instr_intrinsic(instr);
    if (is_median(instr) || intrinsic == INTRINSIC_AMDGCN_MBCNT_LO ||
        intrinsic == INTRINSIC_AMDGCN_MBCNT_HI) {
        *known = is_median(instr) ? of_median(instr, depth) : of_lane_count(instr, depth);
        return true;
    }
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
