// AMDGPU's register banks, and what both bank selectors ask about them.
//
// sgpr holds one value for the whole wave, and vgpr one for each lane. vcc holds a condition as a
// bit for each lane, and agpr the accumulators of matrix instructions.
#pragma once

#include "regbank/rules.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/subtarget/address_space.h"

// Destinations: a new register in that bank.
#define SGPR(type) bank_dest(BANK_SGPR, type)
#define VGPR(type) bank_dest(BANK_VGPR, type)
#define VCC bank_dest(BANK_VCC, S1)

// The register's own bank, or that of its class; 0 if it has neither.
RegBankId amdgpu_bank_of(const Function *function, Reg reg);

static inline RegBankId bank_of(const Builder *b, Reg reg)
{
    return amdgpu_bank_of(b->function, reg);
}

static inline RegBankId operand_bank(const Instr *instr, unsigned index)
{
    return amdgpu_bank_of(instr->function, instr_reg(instr, index));
}

static inline bool is_sgpr(const Function *function, Reg reg)
{
    return amdgpu_bank_of(function, reg) == BANK_SGPR;
}

static inline bool is_vgpr(const Function *function, Reg reg)
{
    return amdgpu_bank_of(function, reg) == BANK_VGPR;
}

static inline bool is_vcc(const Function *function, Reg reg)
{
    return amdgpu_bank_of(function, reg) == BANK_VCC;
}

// The register itself if it is in the bank, and else a copy.
Reg build_in_bank(Builder *b, RegBankId bank, Reg value);
// The flags for each half of an instruction that is split in two.
InstrFlags flags_of_halves(const Instr *instr);
// Ends a rewrite whose new instructions do the work of this one.
bool replaced(Instr *instr);

// May the scalar unit do this load, given a scalar address, and perhaps in another size?
bool is_scalar_load(const Instr *load);
// Has the scalar unit an instruction for this access of one or two bytes?
bool is_scalar_subword(const Function *function, const MemoryOperand *memory);

// An image operation's last register is its descriptor, or the last two if it has a sampler.
bool is_descriptor(const Instr *image, unsigned index);
