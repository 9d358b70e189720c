// Addresses of local and region memory.
#include "targets/amdgpu/select/matchers/address.h"

// The address, with its constant split off if that is a multiple of `unit` up to `largest`.
static Address split_ds_address(const Match *match, Reg pointer, int64_t unit, int64_t largest)
{
    Address address = split_address(match->function, pointer);
    bool folds = address.offset > 0 && address.offset <= largest && address.offset % unit == 0 &&
                 (has_feature(match->subtarget, FEATURE_USABLE_DS_OFFSET) ||
                  has_feature(match->subtarget, FEATURE_UNSAFE_DS_OFFSET_FOLDING) ||
                  is_known_positive(match->function, address.base));
    return folds ? address : (Address){pointer};
}

static bool match_ds(const Match *match, Group *group, unsigned space)
{
    if (accessed_space(match) != space)
        return false;
    Address address = split_ds_address(match, group_reg(group), 1, UINT16_MAX);
    return set_group(group, with_role(ROLE_ADDR, use(address.base)),
                     offset_argument(address.offset),
                     with_role(ROLE_GDS, imm(space == SPACE_REGION)));
}

bool match_local(const Match *match, Group *group)
{
    return match_ds(match, group, SPACE_LOCAL);
}

bool match_region(const Match *match, Group *group)
{
    return match_ds(match, group, SPACE_REGION);
}

bool match_local_halves(const Match *match, Group *group)
{
    if (accessed_space(match) != SPACE_LOCAL)
        return false;
    int64_t half = type_bytes(instr_type(match->root, 0)) / 2;
    Address address = split_ds_address(match, group_reg(group), half, (UINT8_MAX - 1) * half);
    return set_group(group, with_role(ROLE_ADDR, use(address.base)),
                     with_role(ROLE_OFFSET0, imm(address.offset / half)),
                     with_role(ROLE_OFFSET1, imm(address.offset / half + 1)));
}

bool match_any_local(const Match *match, Group *group)
{
    Address address = split_ds_address(match, group_reg(group), 1, UINT16_MAX);
    return set_group(group, with_role(ROLE_ADDR, use(address.base)),
                     offset_argument(address.offset));
}

bool match_counter(const Match *match, Group *group)
{
    Address address = split_ds_address(match, group_reg(group), 1, UINT16_MAX);
    group[1].value.number = address.offset;
    return set_group(group, use(address.base));
}
