// What the address matchers share.
#pragma once

#include "targets/amdgpu/select/matchers/matchers.h"
#include "targets/amdgpu/subtarget/address_space.h"

// An address as a base and a constant.
typedef struct {
    Reg base;
    int64_t offset;
    InstrFlags flags; // of the addition
} Address;

// The offset is 0 where the address is no such sum.
Address split_address(const Function *function, Reg address);
bool is_known_positive(const Function *function, Reg reg);

// The dword that an offset extends. From GFX1250 on it may also be one that the offset multiplies
// by the size of the access, since the hardware can do that.
typedef struct {
    Reg reg; // NO_REG if there is none
    bool is_scaled;
} Index;

Index index_of(const Match *match, Reg offset, bool is_signed);
// Ends a group with the policy that scales its index, if need be. Always true.
bool add_scaling(Group *group, Index index);

// Of the root's memory operand.
unsigned accessed_space(const Match *match);
// Global memory, or for a load also constant memory.
bool accesses_global(const Match *match);

static inline Argument offset_argument(int64_t offset)
{
    return with_role(ROLE_OFFSET, imm(offset));
}

// The stack object where `instr` takes its address, and otherwise the register.
Argument frame_index_or_reg(const Instr *instr, Reg reg);
// For a group's `build`: moves an immediate argument into a new register of the bank.
void build_argument_in_register(Selector *s, Argument *argument, RegBankId bank);
