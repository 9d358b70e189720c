// Takes a selected function out of SSA form, and gives it physical registers.
//
// The smallest pieces of registers are units, like LLVM's register units, and the target numbers
// them. A register is a run of consecutive units, and each unit of a virtual register has its own
// liveness.
#pragma once

#include "mir/build/builder.h"

typedef struct {
    unsigned first;
    unsigned count;
} Units;

// Where a virtual register may go: at a multiple of `align` within `range`, or at `spare`.
typedef struct {
    Units range;
    unsigned align;
    Units spare; // used only where it is preferred, or saves a copy; may be empty
    bool prefers_spare;
} RegPlacement;

// A costly unit is taken only when no other is free, as the function then has to save it.
typedef enum { UNIT_FREE, UNIT_COSTLY, UNIT_RESERVED } UnitPrice;

// A part of a spill slot, and the register that goes to it or comes from it.
typedef struct {
    Reg reg;
    unsigned slot;
    unsigned first_bit;
    bool is_reload;
} Spill;

typedef struct {
    unsigned unit_count;
    unsigned unit_bits;
    unsigned spill_bits; // the least that a spill moves
    // Empty for a register that the allocator need not know about.
    Units (*units_of)(Reg physical);
    Reg (*reg_of)(Units units);
    RegPlacement (*placement)(const Function *function, Reg reg);
    void (*price_units)(const Function *function, UnitPrice *prices);
    // Does a call with this mask change the unit?
    bool (*is_clobbered)(const RegMask *mask, unsigned unit);
    SubRegId (*compose_sub_regs)(SubRegId outer, SubRegId inner);
    unsigned (*new_spill_slot)(Function *function, Reg reg);
    void (*build_spill)(Builder *b, Spill spill);
} AllocatorTarget;

// Leaves COPY and IMPLICIT_DEF in place of PHIs and of the opcodes that join and split registers,
// and gives each tied source the register of its result. A copy for a PHI goes before the
// terminators, unless one of them defines its value.
void leave_ssa(Function *function, const AllocatorTarget *target);

typedef enum { ALLOCATED, READS_UNDEFINED_VALUE, OUT_OF_REGISTERS } AllocationOutcome;

typedef struct {
    AllocationOutcome outcome;
    const Instr *instr; // that has the register at fault
} Allocation;

// Each of the registers then lives in a slot, and in a new register around each of its operands.
void spill_registers(Function *function, const AllocatorTarget *target, RegList regs);

// In a function without calls, a physical register that it writes counts as read where it ends.
// Copies stay, even those that now copy a register to itself.
Allocation allocate_registers(Function *function, const AllocatorTarget *target);
