// Emits instructions. With a CSE table it folds constants and reuses equal instructions of the
// block, as llc's builder does.
//
// A destination is a Type (make a register) or a Reg (define this one). Functions give the
// register that holds the result; reg_def finds its instruction.
//
// C does not order a call's arguments, so at most one argument of a call may emit.
#pragma once

#include "mir/core/edit.h"

typedef struct CseTable CseTable;

typedef struct Builder {
    Function *function;
    Arena *arena;
    Block *block;
    Instr *position; // instructions go before it; NULL for the block's end
    const Metadata *debug_location;
    uint32_t source_offset;
    CseTable *cse; // may be NULL
} Builder;

typedef struct {
    Type type;
    Reg reg;
    RegClassId reg_class;
    RegBankId bank;
} Dest;

static inline Dest type_dest(Type type)
{
    return (Dest){.type = type};
}

static inline Dest reg_dest(Reg reg)
{
    return (Dest){.reg = reg};
}

// A new register without a type.
static inline Dest class_dest(RegClassId reg_class)
{
    return (Dest){.reg_class = reg_class};
}

static inline Dest bank_dest(RegBankId bank, Type type)
{
    return (Dest){.type = type, .bank = bank};
}

static inline Dest same_dest(Dest dest)
{
    return dest;
}

#define DEST(d) _Generic((d), Type : type_dest, Reg : reg_dest, Dest : same_dest)(d)

// Like MachineIRBuilder: it neither folds nor reuses.
Builder plain_builder(Function *function);
// Like CSEMIRBuilder: it does both, until builder_finish. At -O0 it reuses only constants and
// undefined values.
Builder reusing_builder(Function *function);
void builder_finish(Builder *b);
// Before this instruction, and with its debug location.
void builder_at(Builder *b, Instr *instr);
// These two keep the debug location.
void builder_move(Builder *b, Block *block, Instr *position);
void builder_move_after(Builder *b, Instr *instr);

static inline Type type_of(const Builder *b, Reg reg)
{
    return reg_type(b->function, reg);
}

static inline Reg new_reg(Builder *b, Type type)
{
    return reg_create(b->function, type);
}

static inline Type dest_type(const Builder *b, Dest dest)
{
    return reg_is_valid(dest.reg) ? type_of(b, dest.reg) : dest.type;
}

// The destination's register, created now if it has none.
Reg dest_reg(Builder *b, Dest dest);

// An instruction with only its implicit operands, for instr_add. It is neither folded nor reused.
Instr *build_bare(Builder *b, Opcode opcode);
// With room for its operands but none yet, for build_existing to insert.
Instr *create_bare(Builder *b, Opcode opcode, unsigned operand_count);
// Inserts one from instr_create or instr_clone.
void build_existing(Builder *b, Instr *instr);

typedef struct {
    Opcode opcode;
    InstrFlags flags;
    const Dest *dests;
    unsigned dest_count;
    const Operand *sources;
    unsigned source_count;
} InstrRequest;

// The general form. The results are those of the instruction that it gives, which may be an older
// one, a constant, or a COPY.
Instr *build_request(Builder *b, const InstrRequest *request);
// From a list of registers.
Instr *build_from_regs(Builder *b, Opcode opcode, const Dest *dests, unsigned dest_count,
                       InstrFlags flags, RegList sources);
Reg build_single(Builder *b, Opcode opcode, Dest dest, InstrFlags flags, RegList sources);

#define DESTS(...) (Dest[]){__VA_ARGS__}, sizeof((Dest[]){__VA_ARGS__}) / sizeof(Dest)
#define OPERANDS(...) (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)

// build_op(b, G_ADD, S32, x, y), and with flags build_flagged(b, G_ADD, S32, FLAG_NUW, x, y)
#define build_op(b, opcode, d, ...) build_single(b, opcode, DEST(d), NO_FLAGS, REGS(__VA_ARGS__))
#define build_flagged(b, opcode, d, flags, ...) \
    build_single(b, opcode, DEST(d), flags, REGS(__VA_ARGS__))
// Sources of any kind: build_mixed(b, G_EXTRACT, S32, NO_FLAGS, use_operand(x), imm_operand(0))
#define build_mixed(b, opcode, d, flags, ...) \
    instr_result(                             \
        build_request(b, &(InstrRequest){opcode, flags, DESTS(DEST(d)), OPERANDS(__VA_ARGS__)}))

typedef struct {
    Reg first;
    Reg second;
} RegPair;

RegPair result_pair(const Instr *instr);

// Two results: build_pair(b, G_UADDO, S32, S1, x, y)
#define build_pair(b, opcode, d0, d1, ...) \
    result_pair(build_from_regs(b, opcode, DESTS(DEST(d0), DEST(d1)), NO_FLAGS, REGS(__VA_ARGS__)))
