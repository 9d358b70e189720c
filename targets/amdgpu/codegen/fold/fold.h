// What the folds share. They work in SSA form, where a register names one value.
#pragma once

#include "mir/analysis/cycles.h"
#include "targets/amdgpu/codegen/pipeline/steps.h"

// Some bits of a virtual register.
typedef struct {
    Reg reg;
    unsigned offset;
    unsigned bits;
} Slice;

Slice operand_slice(const Operand *operand);
// Steps back to the register that a copy or a REG_SEQUENCE took the bits from.
bool slice_source(const Function *function, Slice *slice);
// Are the bits, 64 at most, those of constants? The value is sign-extended.
bool slice_constant(const Function *function, Slice slice, int64_t *value);

// Gives the instruction's sources the constants, or the first registers, that they are copies of.
void fold_operands(const Cycles *cycles, Instr *instr);
// Gives values the register file in which they are needed.
void place_values(Function *function);
// A value that has gone into a tuple is read there, so that its own register is free.
void read_from_tuples(Function *function);
void eliminate_common_subexpressions(Function *function);

// Gives a vector instruction its 32-bit form if that can say the same. With `claims_vcc`, a mask
// that it writes may go through vcc.
bool shrink_vector_instr(Instr *instr, bool claims_vcc);
