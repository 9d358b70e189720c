// Instructions and their operands. Read them here; change them only through edit.h.
#pragma once

#include "mir/core/memory_operand.h"
#include "mir/core/opcode.h"
#include "mir/core/reg.h"
#include "mir/support/floats.h"

typedef struct Block Block;
typedef struct Function Function;
typedef struct Instr Instr;
typedef struct Operand Operand;
typedef struct InstrExtras InstrExtras; // symbols and metadata that only the text layer reads

// The target numbers its intrinsics; 0 is none.
typedef uint16_t IntrinsicId;

// The numbers are LLVM's. In a float predicate the bits mean equal, greater, less and unordered.
typedef enum {
    FCMP_FALSE,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UNO,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_TRUE,
    ICMP_EQ = 32,
    ICMP_NE,
    ICMP_UGT,
    ICMP_UGE,
    ICMP_ULT,
    ICMP_ULE,
    ICMP_SGT,
    ICMP_SGE,
    ICMP_SLT,
    ICMP_SLE,
} Predicate;

bool predicate_is_signed(Predicate predicate);
bool predicate_is_equality(Predicate predicate);
Predicate predicate_unsigned(Predicate predicate);
// For the operands the other way round, and for the opposite answer.
Predicate predicate_swapped(Predicate predicate);
Predicate predicate_inverse(Predicate predicate);
bool predicate_holds(Predicate predicate, WideInt a, WideInt b);

typedef enum {
    OPERAND_REG,
    OPERAND_IMM,           // imm
    OPERAND_INT,           // integer, as in `i32 7`
    OPERAND_FLOAT,         // real
    OPERAND_BLOCK,         // block
    OPERAND_PREDICATE,     // predicate
    OPERAND_INTRINSIC,     // intrinsic
    OPERAND_SHUFFLE_MASK,  // mask
    OPERAND_FRAME_INDEX,   // index, negative for a fixed object
    OPERAND_CONSTANT_POOL, // index, offset
    OPERAND_TARGET_INDEX,  // index, offset
    OPERAND_JUMP_TABLE,    // index
    OPERAND_GLOBAL,        // global, offset
    OPERAND_EXTERNAL,      // symbol, offset
    OPERAND_MC_SYMBOL,     // symbol, offset
    OPERAND_BLOCK_ADDRESS, // symbol: the text between the parentheses; offset
    OPERAND_REG_MASK,      // reg_mask
    OPERAND_LIVE_OUT,      // reg_mask
    OPERAND_METADATA,      // metadata
    OPERAND_VERBATIM,      // symbol: what no pass reads, such as a CFI directive, as printed
} OperandKind;

enum {
    REG_DEF = 1 << 0,
    REG_IMPLICIT = 1 << 1,
    REG_DEAD = 1 << 2,
    REG_KILLED = 1 << 3,
    REG_UNDEF = 1 << 4,
    REG_INTERNAL = 1 << 5,
    REG_EARLY_CLOBBER = 1 << 6,
    REG_DEBUG = 1 << 7,
    REG_RENAMABLE = 1 << 8,
};

typedef struct {
    const int32_t *indices; // into the elements of both sources; -1 is undef
    uint32_t count;
} ShuffleMask;

typedef struct {
    const char *name; // of one of the target's masks; NULL for a list
    RegList regs;
} RegMask;

struct Operand {
    uint8_t kind;
    uint8_t target_flags;
    uint16_t reg_flags;
    Reg reg;
    Instr *parent;
    union {
        struct {
            // The register's definitions, newest first, then its uses, oldest first.
            Operand *next_of_reg;
            Operand *previous_of_reg; // the first one's is the last
            SubRegId sub_reg;
            uint16_t tied_to; // 1 + the index of the operand that this one is tied to, or 0
        };
        int64_t imm;
        WideInt integer;
        Float real;
        Block *block;
        Predicate predicate;
        IntrinsicId intrinsic;
        ShuffleMask mask;
        const RegMask *reg_mask;
        const Metadata *metadata;
        struct {
            union {
                int index;
                const IrValue *global;
                const char *symbol;
            };
            int64_t offset;
        };
    };
};

typedef uint32_t InstrFlags;

// In the order in which they are printed.
enum {
    NO_FLAGS = 0,
    FLAG_FRAME_SETUP = 1 << 0,
    FLAG_FRAME_DESTROY = 1 << 1,
    FLAG_NNAN = 1 << 2,
    FLAG_NINF = 1 << 3,
    FLAG_NSZ = 1 << 4,
    FLAG_ARCP = 1 << 5,
    FLAG_CONTRACT = 1 << 6,
    FLAG_AFN = 1 << 7,
    FLAG_REASSOC = 1 << 8,
    FLAG_NUW = 1 << 9,
    FLAG_NSW = 1 << 10,
    FLAG_EXACT = 1 << 11,
    FLAG_NOFPEXCEPT = 1 << 12,
    FLAG_NOMERGE = 1 << 13,
    FLAG_UNPREDICTABLE = 1 << 14,
    FLAG_NOCONVERGENT = 1 << 15,
    FLAG_NNEG = 1 << 16,
    FLAG_DISJOINT = 1 << 17,
    FLAG_NUSW = 1 << 18,
    FLAG_SAMESIGN = 1 << 19,
    FLAG_INBOUNDS = 1 << 20,
};

struct Instr {
    Opcode opcode;
    bool in_bundle; // with the instruction before it
    uint8_t cse_state;
    InstrFlags flags;
    uint32_t operand_count;
    uint32_t operand_capacity;
    Operand *operands;
    Instr *previous;
    Instr *next;
    Block *block; // NULL before insertion and after erasure; the memory stays readable
    Function *function;
    uint64_t order; // grows along the block
    const MemoryOperand **memory;
    uint32_t memory_count;
    uint32_t source_offset; // in the user's file, of this instruction or of the one it came from
    const Metadata *debug_location;
    const InstrExtras *extras;
    uint32_t id; // dense within the function, for side tables
    uint32_t cse_hash;
    Instr *cse_next;
};

// A large function does not fit the cache, so a walk fetches the next instruction, and the operands
// behind it, while it works on this one. Gives its argument, which may be NULL.
static inline Instr *instr_prefetch(Instr *instr)
{
    enum { CACHE_LINE = 64, LINES = 4 };
    for (size_t line = 0; instr && line < LINES; line++)
        __builtin_prefetch((const char *)instr + line * CACHE_LINE);
    return instr;
}

static inline bool operand_is_reg(const Operand *operand)
{
    return operand->kind == OPERAND_REG;
}

static inline bool operand_is_def(const Operand *operand)
{
    return operand_is_reg(operand) && (operand->reg_flags & REG_DEF);
}

static inline bool operand_is_use(const Operand *operand)
{
    return operand_is_reg(operand) && !(operand->reg_flags & REG_DEF);
}

static inline bool operand_is_implicit(const Operand *operand)
{
    return operand_is_reg(operand) && (operand->reg_flags & REG_IMPLICIT);
}

static inline unsigned operand_index(const Operand *operand)
{
    return (unsigned)(operand - operand->parent->operands);
}

// The explicit definitions, which come first.
static inline unsigned instr_result_count(const Instr *instr)
{
    unsigned count = 0;
    while (count < instr->operand_count && operand_is_def(&instr->operands[count]) &&
           !operand_is_implicit(&instr->operands[count]))
        count++;
    return count;
}

// The register of operand `index`, counting results and operands of every kind.
static inline Reg instr_reg(const Instr *instr, unsigned index)
{
    return instr->operands[index].reg;
}

static inline int64_t instr_imm(const Instr *instr, unsigned index)
{
    return instr->operands[index].imm;
}

static inline Reg instr_result(const Instr *instr)
{
    return instr_reg(instr, 0);
}

// The register of the operand `index` places after the results.
static inline Reg instr_source(const Instr *instr, unsigned index)
{
    return instr_reg(instr, instr_result_count(instr) + index);
}

static inline Reg instr_last_reg(const Instr *instr)
{
    return instr_reg(instr, instr->operand_count - 1);
}

// Both are in the same block.
static inline bool instr_comes_before(const Instr *a, const Instr *b)
{
    return a->order < b->order;
}

static inline unsigned instr_explicit_count(const Instr *instr)
{
    unsigned count = instr->operand_count;
    while (count > 0 && operand_is_implicit(&instr->operands[count - 1]))
        count--;
    return count;
}

// 0 unless this is one of the G_INTRINSIC opcodes.
static inline IntrinsicId instr_intrinsic(const Instr *instr)
{
    if (!opcode_is_intrinsic(instr->opcode))
        return 0;
    unsigned index = instr_result_count(instr);
    bool is_there =
        index < instr->operand_count && instr->operands[index].kind == OPERAND_INTRINSIC;
    return is_there ? instr->operands[index].intrinsic : 0;
}

RegList instr_results(const Instr *instr);
// The registers of the operands from `first` on.
RegList instr_regs_from(const Instr *instr, unsigned first);
RegList instr_reg_slice(const Instr *instr, unsigned first, unsigned count);

static inline Operand use_operand(Reg reg)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg};
}

static inline Operand flagged_reg_operand(Reg reg, unsigned reg_flags)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg, .reg_flags = (uint16_t)reg_flags};
}

static inline Operand def_operand(Reg reg)
{
    return flagged_reg_operand(reg, REG_DEF);
}

static inline Operand imm_operand(int64_t value)
{
    return (Operand){.kind = OPERAND_IMM, .imm = value};
}

static inline Operand int_operand(WideInt value)
{
    return (Operand){.kind = OPERAND_INT, .integer = value};
}

static inline Operand float_operand(Float value)
{
    return (Operand){.kind = OPERAND_FLOAT, .real = value};
}

static inline Operand block_operand(Block *block)
{
    return (Operand){.kind = OPERAND_BLOCK, .block = block};
}

static inline Operand predicate_operand(Predicate predicate)
{
    return (Operand){.kind = OPERAND_PREDICATE, .predicate = predicate};
}

static inline Operand intrinsic_operand(IntrinsicId intrinsic)
{
    return (Operand){.kind = OPERAND_INTRINSIC, .intrinsic = intrinsic};
}
