// Which misaligned accesses each kind of memory takes.
#include "targets/amdgpu/legalize/memory/alignment.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

static AccessSpeed fast_if(bool allowed)
{
    return allowed ? ACCESS_FAST : ACCESS_FORBIDDEN;
}

static bool allows_unaligned(const Subtarget *subtarget, FeatureId kind)
{
    return has_feature(subtarget, kind) && has_feature(subtarget, FEATURE_UNALIGNED_ACCESS_MODE);
}

static uint64_t natural_align(unsigned bits)
{
    return pow2_ceil(divide_ceil(bits, 8));
}

// What a DS access of more than a dword needs, where two halves may serve; 0 if there is none.
static uint64_t wide_ds_align(const Subtarget *subtarget, unsigned bits)
{
    bool has_wide = has_feature(subtarget, FEATURE_CI_INSTS);
    switch (bits) {
    case 64:
        return 4;
    case 96:
        return has_wide ? 16 : 0;
    case 128:
        return has_wide && has_feature(subtarget, FEATURE_ENABLE_DS128) ? 8 : 0;
    default:
        return 0;
    }
}

static AccessSpeed ds_speed(const Subtarget *subtarget, unsigned bits, uint64_t align)
{
    bool unaligned = allows_unaligned(subtarget, FEATURE_UNALIGNED_DS_ACCESS);
    if (!unaligned && align < 4)
        return ACCESS_FORBIDDEN;
    if (align < natural_align(bits)) {
        if (bits <= 32)
            return ACCESS_SLOW;
        bool has_bug = has_feature(subtarget, FEATURE_LDS_MISALIGNED_BUG) &&
                       !has_feature(subtarget, FEATURE_CUMODE);
        if (has_bug || !has_feature(subtarget, FEATURE_USABLE_DS_OFFSET))
            return ACCESS_FORBIDDEN;
    }
    if (bits <= 32)
        return ACCESS_FAST;

    uint64_t needed = wide_ds_align(subtarget, bits);
    return fast_if(needed != 0 && (unaligned || align >= needed));
}

AccessSpeed amdgpu_access_speed(const Subtarget *subtarget, unsigned bits, unsigned address_space,
                                uint64_t align)
{
    switch (address_space) {
    case SPACE_LOCAL:
    case SPACE_REGION:
        return ds_speed(subtarget, bits, align);
    case SPACE_FLAT: // it may point to private memory
    case SPACE_PRIVATE:
        if (align < 4 && allows_unaligned(subtarget, FEATURE_UNALIGNED_SCRATCH_ACCESS))
            return ACCESS_SLOW;
        return fast_if(align >= 4);
    case SPACE_BUFFER_FAT_POINTER:
    case SPACE_BUFFER_RESOURCE:
    case SPACE_BUFFER_STRIDED_POINTER:
        // An access that starts out of bounds counts as wholly so.
        if (align < natural_align(bits) && !has_feature(subtarget, FEATURE_RELAXED_BUFFER_OOB_MODE))
            return ACCESS_FORBIDDEN;
        return fast_if(bits >= 32 && align >= 4);
    default:
        return fast_if(align >= 4 || allows_unaligned(subtarget, FEATURE_UNALIGNED_BUFFER_ACCESS));
    }
}
