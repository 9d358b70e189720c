// Physical registers, register classes, banks and sub-register indices.
#pragma once

#include "mir/core/target.h"
#include "targets/amdgpu/tables/classes.h"
#include "targets/amdgpu/tables/sub_regs.h"

enum { BANK_NONE, BANK_AGPR, BANK_SGPR, BANK_VCC, BANK_VGPR, BANK_COUNT };

// In the order in which llc sorts them.
typedef enum { FILE_SPECIAL = 1, FILE_AGPR, FILE_SGPR, FILE_TTMP, FILE_VGPR } RegFile;

// A physical register is a run of 16-bit halves in a file, so its number needs no table.
#define PHYSICAL_REG(file, first_half, halves) ((file) << 20 | (first_half) << 8 | (halves))

// Registers that classes take or leave together. ODD allows vector tuples to start anywhere.
enum {
    GROUP_LOW_SGPR = 1 << 0, // below s30
    GROUP_MIDDLE_SGPR = 1 << 1,
    GROUP_HIGH_SGPR = 1 << 2, // from s64
    GROUP_TTMP = 1 << 3,
    GROUP_EXEC_LO = 1 << 4,
    GROUP_EXEC_HI = 1 << 5,
    GROUP_M0 = 1 << 6,
    GROUP_NULL = 1 << 7,
    GROUP_SPECIAL = 1 << 8,
    GROUP_STAND_IN = 1 << 9, // for a register that frame lowering will choose
    GROUP_SCC = 1 << 10,
    GROUP_FIRST_128 = 1 << 11,
    GROUP_SECOND_128 = 1 << 12,
    GROUP_HIGH_VGPR = 1 << 13,
    GROUP_AGPR = 1 << 14,
    GROUP_ODD = 1 << 15,

    GROUP_SGPR = GROUP_LOW_SGPR | GROUP_MIDDLE_SGPR | GROUP_HIGH_SGPR,
    GROUP_EXEC = GROUP_EXEC_LO | GROUP_EXEC_HI,
    GROUP_SCALAR = GROUP_SCC - 1,
    GROUP_FIRST_256 = GROUP_FIRST_128 | GROUP_SECOND_128,
    GROUP_VGPR = GROUP_FIRST_256 | GROUP_HIGH_VGPR,
};

// Numbers of the special registers: (Reg){REG_VCC} is one.
enum {
#define SPECIAL(id, name, first, dwords, group, code) \
    REG_##id = PHYSICAL_REG(FILE_SPECIAL, (first)*2, (dwords)*2),
#include "targets/amdgpu/subtarget/special_regs.def"
#undef SPECIAL
};

static inline RegFile amdgpu_reg_file(Reg reg)
{
    return (RegFile)(reg.id >> 20);
}

static inline unsigned amdgpu_reg_first_half(Reg reg)
{
    return reg.id >> 8 & 0xfff;
}

// Of the first dword, within the file.
static inline unsigned amdgpu_reg_number(Reg reg)
{
    return amdgpu_reg_first_half(reg) / 2;
}

static inline unsigned amdgpu_reg_bits(Reg reg)
{
    return (reg.id & 0xff) * 16;
}

static inline unsigned amdgpu_reg_dwords(Reg reg)
{
    return (amdgpu_reg_bits(reg) + 31) / 32;
}

static inline Reg amdgpu_regs(RegFile file, unsigned first, unsigned count)
{
    return (Reg){PHYSICAL_REG((unsigned)file, first * 2, count * 2)};
}

static inline Reg amdgpu_sgprs(unsigned first, unsigned count)
{
    return amdgpu_regs(FILE_SGPR, first, count);
}

static inline Reg amdgpu_vgprs(unsigned first, unsigned count)
{
    return amdgpu_regs(FILE_VGPR, first, count);
}

// The part that a lane mask fills in the subtarget's wave size.
Reg amdgpu_exec(const Subtarget *subtarget);
Reg amdgpu_vcc(const Subtarget *subtarget);

// How many numbered SGPRs an instruction can name.
unsigned amdgpu_sgpr_count(const Subtarget *subtarget);

Reg amdgpu_reg_named(Text name);
void amdgpu_put_reg_name(Buffer *out, Reg reg);
bool amdgpu_regs_overlap(Reg a, Reg b);
int amdgpu_compare_regs(Reg a, Reg b);
// The register itself for index 0, and NO_REG if it has no such part.
Reg amdgpu_reg_part(Reg reg, SubRegId sub_reg);
unsigned amdgpu_reg_groups(Reg reg);
// What the first dword of a scalar tuple of this size must be a multiple of.
unsigned amdgpu_scalar_alignment(unsigned dwords);

extern const RegClassInfo amdgpu_reg_classes[CLASS_COUNT];
extern const SubRegInfo amdgpu_sub_regs[SUB_REG_COUNT];

// Functions that give a class or an index give 0 where there is none.
RegClassId amdgpu_class_named(Text name);
bool amdgpu_class_contains(RegClassId reg_class, Reg reg);
bool amdgpu_bank_covers(RegBankId bank, RegClassId reg_class);
// Is every register of `inner` in `outer`?
bool amdgpu_is_subclass(RegClassId inner, RegClassId outer);
RegClassId amdgpu_common_subclass(RegClassId a, RegClassId b);
// The largest class of this size that keeps to these groups.
RegClassId amdgpu_class_within(unsigned bits, unsigned groups);
// The class itself if it is allocatable, or else its largest subclass that is.
RegClassId amdgpu_allocatable_class(RegClassId reg_class);
// The class without the odd tuples, where the subtarget forbids them.
RegClassId amdgpu_aligned_class(const Subtarget *subtarget, RegClassId reg_class);
// The class that selection gives to a value of this size in this bank.
RegClassId amdgpu_class_for_bank(const Subtarget *subtarget, RegBankId bank, unsigned bits);
// sreg_32 or sreg_64, and the same without exec and m0.
RegClassId amdgpu_boolean_class(const Subtarget *subtarget);
RegClassId amdgpu_lane_mask_class(const Subtarget *subtarget);
// The usual class of a physical register.
RegClassId amdgpu_class_of_reg(Reg reg);
// The class of that part of the class's registers.
RegClassId amdgpu_class_of_part(RegClassId reg_class, SubRegId sub_reg);

SubRegId amdgpu_sub_reg_named(Text name);
SubRegId amdgpu_sub_reg_at(unsigned offset, unsigned bits);
// The part `inner` of the part `outer`. Either may be 0, for the whole.
SubRegId amdgpu_compose_sub_regs(SubRegId outer, SubRegId inner);

static inline bool amdgpu_is_scalar_class(RegClassId reg_class)
{
    return amdgpu_reg_classes[reg_class].bank == BANK_SGPR;
}
