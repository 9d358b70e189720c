// The algebra of register classes and sub-register indices. A class is a size and a set of groups.
#include "mir/core/name_index.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

#define ROW(name, bits, bank, groups, is_allocatable) \
    {                                                 \
        name, bits, bank, is_allocatable, groups      \
    }
#include "targets/amdgpu/tables/classes.inc"
#undef ROW
#define ROW(...)    \
    {               \
        __VA_ARGS__ \
    }
#include "targets/amdgpu/tables/sub_regs.inc"
#undef ROW

static unsigned groups_of(RegClassId reg_class)
{
    return amdgpu_reg_classes[reg_class].target_groups;
}

static unsigned bits_of(RegClassId reg_class)
{
    return amdgpu_reg_classes[reg_class].bits;
}

// A 16-bit source reads whole scalar registers.
static bool takes_size(RegClassId reg_class, unsigned bits, unsigned groups)
{
    bool is_half_source =
        bits_of(reg_class) == 16 && amdgpu_reg_classes[reg_class].bank == BANK_NONE;
    return bits == bits_of(reg_class) ||
           (is_half_source && bits == 32 && !(groups & ~GROUP_SCALAR));
}

RegClassId amdgpu_class_named(Text name)
{
    return (RegClassId)FIND_IN_LIST(amdgpu_reg_classes, name);
}

bool amdgpu_class_contains(RegClassId reg_class, Reg reg)
{
    unsigned groups = amdgpu_reg_groups(reg);
    if (groups == 0 || (groups & ~groups_of(reg_class)))
        return false;
    return groups == GROUP_SCC || takes_size(reg_class, amdgpu_reg_bits(reg), groups);
}

bool amdgpu_bank_covers(RegBankId bank, RegClassId reg_class)
{
    if (bank == BANK_VCC)
        return amdgpu_is_subclass(reg_class, CLASS_SREG_32) ||
               amdgpu_is_subclass(reg_class, CLASS_SREG_64);
    return amdgpu_reg_classes[reg_class].bank == bank;
}

bool amdgpu_is_subclass(RegClassId inner, RegClassId outer)
{
    return takes_size(outer, bits_of(inner), groups_of(inner)) &&
           (groups_of(inner) & ~groups_of(outer)) == 0;
}

static RegClassId largest_class(unsigned bits, unsigned groups, bool must_be_allocatable)
{
    RegClassId best = CLASS_NONE;
    for (unsigned candidate = 1; candidate < CLASS_COUNT; candidate++) {
        const RegClassInfo *info = &amdgpu_reg_classes[candidate];
        if (info->bits != bits || (info->target_groups & ~groups) ||
            (must_be_allocatable && !info->is_allocatable))
            continue;
        if (!best || amdgpu_is_subclass(best, (RegClassId)candidate))
            best = (RegClassId)candidate;
    }
    return best;
}

RegClassId amdgpu_class_within(unsigned bits, unsigned groups)
{
    // Selection asks for the same few classes again and again.
    static _Thread_local struct {
        unsigned bits, groups;
        RegClassId found;
    } answers[61];
    unsigned slot = (bits + groups) % COUNT_OF(answers);
    if (answers[slot].bits != bits || answers[slot].groups != groups) {
        answers[slot].bits = bits;
        answers[slot].groups = groups;
        answers[slot].found = largest_class(bits, groups, false);
    }
    return answers[slot].found;
}

RegClassId amdgpu_common_subclass(RegClassId a, RegClassId b)
{
    if (amdgpu_is_subclass(a, b))
        return a;
    if (amdgpu_is_subclass(b, a))
        return b;
    if (bits_of(a) != bits_of(b) || bits_of(a) == 1)
        return CLASS_NONE;
    return amdgpu_class_within(bits_of(a), groups_of(a) & groups_of(b));
}

RegClassId amdgpu_allocatable_class(RegClassId reg_class)
{
    if (amdgpu_reg_classes[reg_class].is_allocatable)
        return reg_class;
    unsigned groups = groups_of(reg_class);
    if (groups & GROUP_VGPR)
        groups &= ~(unsigned)GROUP_SCALAR;
    return largest_class(bits_of(reg_class), groups, true);
}

RegClassId amdgpu_aligned_class(const Subtarget *subtarget, RegClassId reg_class)
{
    if (!has_feature(subtarget, FEATURE_VGPR_ALIGN2) || bits_of(reg_class) <= 32 ||
        !(groups_of(reg_class) & GROUP_ODD))
        return reg_class;
    return amdgpu_class_within(bits_of(reg_class), groups_of(reg_class) & ~(unsigned)GROUP_ODD);
}

RegClassId amdgpu_boolean_class(const Subtarget *subtarget)
{
    return amdgpu_wave_size(subtarget) == 32 ? CLASS_SREG_32 : CLASS_SREG_64;
}

RegClassId amdgpu_lane_mask_class(const Subtarget *subtarget)
{
    return amdgpu_wave_size(subtarget) == 32 ? CLASS_SREG_32_XM0_XEXEC : CLASS_SREG_64_XEXEC;
}

RegClassId amdgpu_class_for_bank(const Subtarget *subtarget, RegBankId bank, unsigned bits)
{
    if (bank == BANK_VCC)
        return amdgpu_lane_mask_class(subtarget);
    if (bank == BANK_VGPR && bits <= 16 && has_feature(subtarget, FEATURE_REAL_TRUE16))
        return CLASS_VGPR_16;
    if (bits <= 32)
        return bank == BANK_SGPR   ? CLASS_SREG_32
               : bank == BANK_VGPR ? CLASS_VGPR_32
                                   : CLASS_AGPR_32;
    if (bank == BANK_SGPR)
        return bits == 64 ? CLASS_SREG_64 : amdgpu_class_within(bits, GROUP_SGPR);
    unsigned groups = bank == BANK_VGPR ? GROUP_VGPR : GROUP_AGPR;
    return amdgpu_aligned_class(subtarget, amdgpu_class_within(bits, groups | GROUP_ODD));
}

RegClassId amdgpu_class_of_reg(Reg reg)
{
    unsigned groups = amdgpu_reg_groups(reg);
    unsigned bits = amdgpu_reg_bits(reg);
    if (groups == 0 || groups == GROUP_SCC)
        return groups ? CLASS_SCC_CLASS : CLASS_NONE;
    if (groups & GROUP_SCALAR)
        return amdgpu_class_within(bits, GROUP_SCALAR);
    return amdgpu_class_within(bits, GROUP_ODD | (groups & GROUP_AGPR ? GROUP_AGPR : GROUP_VGPR));
}

RegClassId amdgpu_class_of_part(RegClassId reg_class, SubRegId sub_reg)
{
    if (sub_reg == SUB_REG_NONE)
        return reg_class;
    const SubRegInfo *part = &amdgpu_sub_regs[sub_reg];
    unsigned groups = groups_of(reg_class);
    if (part->offset + part->bits > bits_of(reg_class) || part->bits == bits_of(reg_class))
        return CLASS_NONE;
    if ((groups & GROUP_SCALAR) && part->bits > 32 &&
        part->offset / 32 % amdgpu_scalar_alignment(part->bits / 32) != 0)
        return CLASS_NONE;
    if (part->bits <= 32 || part->offset / 32 % 2)
        groups |= GROUP_ODD;
    if (groups & GROUP_SGPR)
        groups |= GROUP_SGPR;
    return amdgpu_class_within(part->bits, groups);
}

SubRegId amdgpu_sub_reg_named(Text name)
{
    return (SubRegId)FIND_IN_LIST(amdgpu_sub_regs, name);
}

// The indices are in the order of their first dwords.
SubRegId amdgpu_sub_reg_at(unsigned offset, unsigned bits)
{
    enum { MOST_PER_DWORD = 10 };
    if (offset >= 1024)
        return SUB_REG_NONE;
    for (unsigned index = MIN((offset / 32 + 1) * MOST_PER_DWORD, SUB_REG_COUNT - 1U);
         index > 0 && amdgpu_sub_regs[index].offset / 32 >= offset / 32; index--)
        if (amdgpu_sub_regs[index].offset == offset && amdgpu_sub_regs[index].bits == bits)
            return (SubRegId)index;
    return SUB_REG_NONE;
}

SubRegId amdgpu_compose_sub_regs(SubRegId outer, SubRegId inner)
{
    if (outer == SUB_REG_NONE || inner == SUB_REG_NONE)
        return outer ? outer : inner;
    const SubRegInfo *part = &amdgpu_sub_regs[inner];
    return amdgpu_sub_reg_at(amdgpu_sub_regs[outer].offset + part->offset, part->bits);
}
