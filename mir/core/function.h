// A machine function: its blocks, its virtual registers and its frame.
#pragma once

#include "mir/core/frame.h"
#include "mir/core/instr.h"
#include "mir/core/target.h"
#include "mir/support/diagnostic.h"

typedef struct Module Module;
typedef struct Observer Observer;
typedef struct Rulebook Rulebook;
typedef struct FunctionHeader FunctionHeader; // the fields that only the text layer reads
typedef struct BlockHeader BlockHeader;       // likewise

// A probability is a fraction of PROBABILITY_ONE.
#define PROBABILITY_ONE (UINT32_C(1) << 31)
#define PROBABILITY_UNKNOWN UINT32_MAX

typedef struct {
    Block *block;
    uint32_t probability;
} Successor;

#define ALL_LANES UINT64_MAX

typedef struct {
    Reg reg;
    uint64_t lane_mask;
} BlockLiveIn;

typedef VEC(Block *) BlockList;
typedef VEC(Instr *) InstrList;

struct Block {
    Function *function;
    Block *previous;
    Block *next;
    Instr *first;
    Instr *last;
    uint32_t number; // in order of creation, below the function's block_count
    uint32_t source_offset;
    VEC(Successor) successors;
    BlockList predecessors;
    VEC(BlockLiveIn) live_ins;
    const BlockHeader *header; // NULL for most blocks that a pass made
};

typedef struct {
    Type type;
    RegClassId reg_class; // a register has a class or a bank, never both
    RegBankId bank;
    uint8_t target_flags;
    Reg preferred;
    uint32_t reshaping_uses; // how many uses are by instructions with a reshaping opcode
    Operand *first_operand;
    const char *name; // NULL for a numbered register
} VirtualReg;

typedef struct {
    Reg physical;
    Reg virtual; // may be NO_REG
} FunctionLiveIn;

typedef struct {
    bool legalized;
    bool reg_bank_selected;
    bool selected;
    bool failed_isel;
    bool tracks_liveness;
    bool is_ssa;
    bool no_phis;
    bool no_virtual_regs;
} FunctionProperties;

// Where a pass gave llc's answer although that is known to be wrong.
typedef struct {
    const char *name;
    uint32_t source_offset;
} FaultMet;

struct Function {
    Arena *arena;
    Text name;
    const Module *module;
    const IrValue *ir; // the LLVM IR function; a stand-in where the file has no IR
    const Target *target;
    const Subtarget *subtarget;
    const Source *source;
    Diagnostics *diagnostics;
    FunctionProperties properties;
    Block *first_block;
    Block *last_block;
    uint32_t block_count;
    uint32_t instr_id_count;
    VEC(VirtualReg) regs;
    VEC(FunctionLiveIn) live_ins;
    Frame frame;
    FunctionHeader *header;
    void *target_info; // machineFunctionInfo
    Observer *observers;
    Rulebook *rules;      // set by the pass that is at work
    bool needs_code;      // machine code is wanted, so selection may succeed where llc's gives up
    VEC(FaultMet) faults; // each of llc's known faults, where it was first met
};

#define FOR_EACH_BLOCK(block, function) \
    for (Block *block = (function)->first_block; block; block = block->next)
// The body must not erase the instruction.
#define FOR_EACH_INSTR(instr, in_block)                                                  \
    for (Instr *instr = (in_block)->first; instr && (instr_prefetch(instr->next), true); \
         instr = instr->next)
// Of a virtual register, also by debug instructions. The body must not change the use's register.
#define FOR_EACH_USE(use, function, of_reg) \
    for (Operand *use = reg_first_use(function, of_reg); use; use = use->next_of_reg)

Function *function_create(Arena *arena, const Subtarget *subtarget);

static inline bool is_since_23(const Function *function)
{
    return function->subtarget->release >= 23;
}

// Before LLVM 23, types have no kinds.
static inline Type type_in_release(const Function *function, Type type)
{
    return is_since_23(function) ? type : type_with_kind(type, TYPE_ANY);
}

// The pointer is good until the next register is created.
static inline VirtualReg *reg_info(const Function *function, Reg reg)
{
    return &function->regs.items[reg_index(reg)];
}

static inline Type reg_type(const Function *function, Reg reg)
{
    return reg_is_virtual(reg) ? reg_info(function, reg)->type : NO_TYPE;
}

static inline const OpcodeInfo *instr_info(const Instr *instr)
{
    return target_opcode_info(instr->function->target, instr->opcode);
}

// Has it any of these OPCODE_ properties?
static inline bool instr_is(const Instr *instr, uint32_t properties)
{
    return (instr_info(instr)->properties & properties) != 0;
}

// The type of the register of operand `index`; NO_TYPE if it has none.
static inline Type instr_type(const Instr *instr, unsigned index)
{
    return reg_type(instr->function, instr_reg(instr, index));
}

static inline Operand *reg_first_operand(const Function *function, Reg reg)
{
    return reg_is_virtual(reg) ? reg_info(function, reg)->first_operand : NULL;
}

static inline Operand *reg_first_use(const Function *function, Reg reg)
{
    Operand *operand = reg_first_operand(function, reg);
    while (operand && (operand->reg_flags & REG_DEF))
        operand = operand->next_of_reg;
    return operand;
}

// The newest definition of a virtual register, or NULL.
static inline Instr *reg_def(const Function *function, Reg reg)
{
    Operand *operand = reg_first_operand(function, reg);
    return operand && (operand->reg_flags & REG_DEF) ? operand->parent : NULL;
}

// These two disregard debug instructions.
bool reg_is_used(const Function *function, Reg reg);
// NULL if there are no uses, or several.
Operand *reg_only_use(const Function *function, Reg reg);
// The first use from `use` on that belongs neither to a debug instruction nor to `passed`.
const Operand *next_user(const Operand *use, const Instr *passed);
// A use by the only instruction that has any, or NULL.
const Operand *reg_only_user(const Function *function, Reg reg);

// Both are NULL where the block has no such instruction.
Instr *block_first_non_phi(const Block *block);
Instr *block_first_terminator(const Block *block);
bool block_has_successor(const Block *block, const Block *successor);
bool block_has_live_in(const Block *block, Reg reg);

// The blocks that the entry reaches, each before its successors, loops aside.
BlockList function_reverse_post_order(const Function *function);
// The same, from a search that takes successors in this order.
typedef enum { FIRST_SUCCESSOR_FIRST, LAST_SUCCESSOR_FIRST } SearchOrder;
BlockList function_reverse_post_order_by(const Function *function, SearchOrder order);
// The virtual register that holds a physical register's value on entry, or NO_REG.
Reg function_live_in(const Function *function, Reg physical);

// Has it no effect but results that nothing uses?
bool instr_is_dead(const Instr *instr);
