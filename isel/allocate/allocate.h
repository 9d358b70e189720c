// Takes a selected function out of SSA form, and gives it physical registers. It never spills.
//
// A target numbers the smallest pieces of its registers in one row of units. A register is a run of
// units, and each unit of a virtual register has its own liveness.
#pragma once

#include "mir/core/function.h"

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

typedef struct {
    unsigned unit_count;
    unsigned unit_bits;
    // Empty for a register that the allocator need not know about.
    Units (*units_of)(Reg physical);
    Reg (*reg_of)(Units units);
    RegPlacement (*placement)(const Function *function, Reg reg);
    // Marks the units that no virtual register may get.
    void (*reserve)(const Function *function, bool *is_reserved);
    SubRegId (*compose_sub_regs)(SubRegId outer, SubRegId inner);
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

// A physical register that the function writes counts as read where the function ends. Copies stay,
// even those that now copy a register to itself.
Allocation allocate_registers(Function *function, const AllocatorTarget *target);
