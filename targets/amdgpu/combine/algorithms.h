// The tables of this folder's files, and what they share.
#pragma once

#include "legalizer/combiner/values.h"
#include "mir/build/ops.h"
#include "mir/support/map.h"
#include "targets/amdgpu/combine/combine.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

// A search along users or a chain ends here, where llc would take quadratic time.
enum { MAX_SEARCHED = 512 };

extern const RuleFunction address_functions[];
extern const RuleFunction bank_functions[];
extern const RuleFunction constant_functions[];
extern const RuleFunction division_functions[];
extern const RuleFunction float_functions[];
extern const RuleFunction known_functions[];
extern const RuleFunction piece_functions[];
extern const RuleFunction poison_functions[];
extern const RuleFunction vector_functions[];

extern const RuleMatcher bank_matchers[];
extern const RuleMatcher constant_matchers[];
extern const RuleMatcher piece_matchers[];

extern const RuleProcedure address_procedures[];
extern const RuleProcedure bank_procedures[];
extern const RuleProcedure comparison_procedures[];
extern const RuleProcedure constant_procedures[];
extern const RuleProcedure division_procedures[];
extern const RuleProcedure float_procedures[];
extern const RuleProcedure flow_procedures[];
extern const RuleProcedure known_procedures[];
extern const RuleProcedure load_procedures[];
extern const RuleProcedure merging_procedures[];
extern const RuleProcedure negation_procedures[];
extern const RuleProcedure piece_procedures[];
extern const RuleProcedure poison_procedures[];
extern const RuleProcedure shuffle_procedures[];
extern const RuleProcedure vector_procedures[];

// Does the shuffle pick any element from `first` up to `end`?
bool shuffle_picks(const Instr *shuffle, int32_t first, int32_t end);
RegList no_regs(Builder *b, unsigned count);
// One undefined value serves all that are NO_REG.
RegList with_undefined(Builder *b, RegList parts, Type type);

// The instruction that defines source operand `index`, if it has this opcode.
static inline Instr *source_def(const Instr *instr, unsigned index, Opcode opcode)
{
    Instr *def = reg_def(instr->function, instr_reg(instr, index));
    return def && def->opcode == opcode ? def : NULL;
}

static inline bool is_used_once(const Instr *instr)
{
    return reg_only_use(instr->function, instr_result(instr)) != NULL;
}

static inline bool opcode_is_load(Opcode opcode)
{
    return opcode == G_LOAD || opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD;
}

// Can an instruction name it without a literal?
bool is_inline_float(const Subtarget *subtarget, Float value);

// What the legalizer would be asked about a load like this one.
Query load_query(Opcode opcode, Type type, const Instr *load, Type in_memory);
// It keeps neither the aliasing facts nor the range.
MemoryOperand *resized_access(Arena *arena, const MemoryOperand *memory, Type type);
// Neither volatile nor atomic.
bool is_simple_access(const MemoryOperand *memory);
// Is `to` a little further down the block, with nothing between that may write memory?
bool can_move_load(const Instr *from, const Instr *to);
