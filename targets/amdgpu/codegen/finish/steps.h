// The steps of amdgpu_finish, in their order.
#pragma once

#include "isel/select/selector.h"
#include "targets/amdgpu/codegen/finish/finish.h"
#include "targets/amdgpu/isa/isa.h"

// Does it go back to a caller, who then wants some registers as they were?
bool returns_to_caller(const Function *function);
// The register that the calling convention has for a stand-in, or else the register itself.
Reg conventional_reg(Reg reg);

// On virtual registers. Tests often list other successors than a block has, which llc lets pass.
void correct_successors(Function *function);
// An instruction that reads a scalar register whose value would have to differ by lane, or NULL.
const Instr *find_divergent_scalar(const Function *function);
void lower_control_flow(Function *function);

// On physical registers
bool can_expand(Opcode opcode);
// Gives a copy that it cannot make, or NULL.
const Instr *expand_pseudos(Function *function);
void shrink_instrs(Function *function);
void order_memory(Function *function);
void insert_waits(Function *function);
void insert_nops(Function *function);

// Emits an S_WAITCNT that lets nothing stay outstanding.
void build_full_wait(Selector *s);

static inline Selector selector_at(Instr *instr)
{
    Selector s = {plain_builder(instr->function), instr->function};
    builder_at(&s.builder, instr);
    return s;
}

// The body may erase the instruction, and does not see what it inserts.
#define FOR_EACH_OLD_INSTR(instr, function)                                              \
    FOR_EACH_BLOCK(block_, function)                                                     \
        for (Instr *instr = block_->first, *next_; instr && (next_ = instr->next, true); \
             instr = next_)

enum { TRAIT_VECTOR_MEMORY = TRAIT_BUFFER | TRAIT_FLAT | TRAIT_GLOBAL | TRAIT_SCRATCH };
