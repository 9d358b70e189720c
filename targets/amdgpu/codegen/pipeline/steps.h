// The steps of amdgpu_run_codegen, in their order, and what they share.
#pragma once

#include "targets/amdgpu/codegen/pipeline/pipeline.h"
#include "targets/amdgpu/select/classes.h"
#include "targets/amdgpu/select/select.h"
#include "targets/amdgpu/subtarget/function_info.h"

// Reports what cannot be encoded, at the instruction if there is one. Always false.
bool refuse(const Function *function, const Instr *instr, const char *reason);

// In SSA form

// An instruction that reads a scalar register whose value would have to differ by lane, or NULL.
const Instr *find_divergent_scalar(const Function *function);
void lower_frame_indices(Function *function);
void equalize_copy_sizes(Function *function);
void fold_function(Function *function);

// On virtual registers, out of SSA form
void rematerialize_constants(Function *function);
void lower_control_flow(Function *function);
// Whole-quad mode, kills and demotions. False after a refusal.
bool lower_pixel_masks(Function *function);

// On physical registers
bool can_expand(Opcode opcode);
// Gives a copy that it cannot make, or NULL.
const Instr *expand_copies(Function *function);
// False after a refusal.
bool build_frame(Function *function);
void expand_pseudos(Function *function);
void shrink_instrs(Function *function);
void arrange_blocks(Function *function);
void order_memory(Function *function);
void insert_waits(Function *function);
void resolve_hazards(Function *function);
void anchor_relocations(Function *function);

// Moves between physical registers of one size, and of a constant into a register of any kind.
void build_moves(Selector *s, Reg to, Reg from);
void build_constant_move(Selector *s, Operand to, int64_t value);

static inline Selector selector_in(Block *block, Instr *position)
{
    Selector s = {plain_builder(block->function), block->function, &amdgpu_selector};
    s.builder.source_offset = position ? position->source_offset : block->source_offset;
    builder_move(&s.builder, block, position);
    return s;
}

static inline Selector selector_at(Instr *instr)
{
    Selector s = selector_in(instr->block, instr);
    builder_at(&s.builder, instr);
    return s;
}

static inline Reg reg_dword(Reg reg, unsigned index)
{
    return amdgpu_regs(amdgpu_reg_file(reg), amdgpu_reg_number(reg) + index, 1);
}

// The file, or for a virtual register the one that it will be in. The special ones count as SGPRs.
RegFile operand_file(const Operand *operand);
unsigned reg_operand_bits(const Operand *operand);
// Does it read, or write, any part of the physical register?
bool instr_reads(const Instr *instr, Reg reg);
bool instr_writes(const Instr *instr, Reg reg);
// Will something read scc before it is written, from this instruction on?
bool is_scc_live_at(const Instr *instr);

static inline bool is_kill(const Instr *instr)
{
    return instr->opcode == OP_SI_KILL_I1_PSEUDO || instr->opcode == OP_SI_DEMOTE_I1;
}

static inline bool is_parameter_load(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_INTERP) && instr_is(instr, OPCODE_LOADS);
}

// The body may erase the instruction, and does not see what it inserts.
#define FOR_EACH_OLD_INSTR(instr, function)                                              \
    FOR_EACH_BLOCK(block_, function)                                                     \
        for (Instr *instr = block_->first, *next_; instr && (next_ = instr->next, true); \
             instr = next_)

enum {
    TRAIT_VECTOR_MEMORY = TRAIT_BUFFER | TRAIT_IMAGE | TRAIT_FLAT | TRAIT_GLOBAL | TRAIT_SCRATCH
};
