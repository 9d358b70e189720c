// Runs a function on a whole wave, into terms. All paths are taken, each under the condition that
// leads to it. docs/checking.md says what each kind of value means.
#pragma once

#include "mir/core/function.h"
#include "mir/meaning/term/loose.h"
#include "mir/support/map.h"

typedef struct Machine Machine;

typedef struct {
    Term bits;
    Term poison; // a mask
} Value;

typedef enum {
    HELD_PER_LANE, // only active lanes write it
    HELD_PER_WAVE,
    HELD_AS_MASK, // a condition, with a bit for each lane
} Holding;

// What a target gives the machine.
typedef struct {
    // False for an instruction that it leaves to the generic meanings.
    bool (*execute)(Machine *machine, const Instr *instr);
    // Sets what the calling convention fixes.
    void (*start)(Machine *machine);
    // After the PHIs of a block.
    void (*enter)(Machine *machine, const Block *block);
    unsigned (*wave_size)(const Subtarget *subtarget);
    Holding (*holding)(const Function *function, Reg reg);
    // Where a register starts, in bits, in one space that holds them all, and the way back.
    uint32_t (*reg_offset)(Reg reg);
    Reg (*word_at)(uint32_t offset);
    Reg exec; // for the largest wave
    // May it hold a function's result, as a condition code may not?
    bool (*holds_results)(Reg reg);
    // Address spaces that are views of one memory give one number. The address may change.
    unsigned (*locate)(Machine *machine, unsigned address_space, Term *address);
    // Does the mode flush the denormal operands, or results, of this size?
    Term (*flushes)(Machine *machine, unsigned bits, bool results);
} Semantics;

typedef struct {
    Reg reg; // NO_REG for a symbol
    Text symbol;
    Term input;
    Term value; // the input, made to keep what the calling convention promises
} NamedInput;

// What two runs share: the terms, and the initial contents of registers and memory.
typedef struct {
    Terms terms;
    const Semantics *semantics;
    Term exec; // each lane's bit
    Map words; // of registers, by offset
    Map symbols;
    VEC(NamedInput) inputs; // both, in the order in which they were first read
    bool is_started;
    // Registers without a value hold zeros, and flags and alignments promise nothing.
    bool is_literal;
    bool is_allocated;   // the candidate has no virtual registers
    bool has_two_frames; // one function has stack objects where the other has offsets
    TermList addresses;  // of all accesses
    Map notes;           // what the target keeps from one run for the other
    Map contents;        // of tables that never change, by the id of their address
    Map bytes;           // in a concrete world, the memory that is set
} World;

// In a concrete world all is undefined that is not set, and all lanes are active.
World *world_create(Arena *arena, const Semantics *semantics, const Subtarget *subtarget,
                    bool is_concrete);
void world_set_reg(World *world, const Target *target, Reg reg, Term value);
Term world_reg(World *world, const Target *target, Reg reg);
void world_set_symbol(World *world, Text name, Term value);

typedef enum {
    SIDE_ALONE,     // undefined bits are marked
    SIDE_REFERENCE, // and so are tolerances and other results that may vary
    SIDE_CANDIDATE, // undefined bits get some value, as they would on a GPU
} RunSide;

typedef struct {
    Term when;
    const char *reason;
    const Instr *instr;
} Hazard;

// What the outside sees, in order: a call, an export, or an implicit use such as that of S_NOP.
typedef struct {
    const Instr *instr;
    Reg reg; // of an implicit use
    uint64_t name;
    Term when;
    Term ordinal; // how many came before, in this lane
    Value operands;
} Event;

typedef struct {
    const Instr *instr;
    unsigned address_space;
    unsigned memory;
    Term address;
    Term when;
    Value value; // whole bytes
} Store;

typedef struct StoredByte StoredByte;
typedef VEC(Store) StoreList;

enum { FRAME_MEMORY = 1 << 24 };

struct Machine {
    // Set these, zero the rest, and call machine_run.
    World *world;
    const Function *function;
    RunSide side;
    unsigned max_rounds; // of a loop; a round with the same lanes as the last does not count
    uint64_t max_steps;
    // What the reference takes where a freeze leaves it the choice. May be NULL.
    Term (*choose)(Machine *machine, unsigned index, Term frozen);
    void *chooser;

    // Why the run gave up, or NULL. If it did, the results below mean nothing.
    const char *obstacle;
    const Instr *instr; // the one that runs, or that it stopped at
    Term undefined;     // behaviour, for any of the reasons in `hazards`
    VEC(Hazard) hazards;
    Term unfinished; // a loop was cut short
    Term returned;
    Term unmodelled; // the inputs lead to what the model leaves out, such as a race between lanes
    bool is_lenient; // `undefined` may hold where the behaviour is in fact defined
    TermList frozen; // the result of each freeze
    bool has_return;
    bool has_virtual_regs;
    RegList written; // physical registers, in the order of their last writes
    RegList returns; // those that a return uses
    VEC(Event) events;
    Term event_count;
    StoreList stores;
    StoreList invariants; // loads from what no store may touch
    // Instructions that are not modelled, and so are uninterpreted functions of their operands.
    VEC(Event) opaque_instrs;

    Terms *pool;
    Arena *arena;
    Term reached; // control reaches the instruction that runs
    Term exec;
    Term active; // `reached` and `exec`
    Value *values;
    Value *incoming; // for PHIs, by the index of their results
    uint8_t *holdings;
    Map words;
    VEC(StoredByte *) bytes;
    Map bytes_by_place;
    bool has_mixed_bases;
    struct Walk *walk;
    void *target_state;
    uint64_t steps;
};

void machine_run(Machine *machine);
bool has_virtual_regs(const Function *function);
// Gives up on the run. Only the first reason is kept.
void machine_refuse(Machine *machine, const char *obstacle);
// The behaviour is undefined in the active lanes where the condition holds.
void machine_forbid(Machine *machine, Term condition, const char *reason);
// Likewise, for what is defined but not modelled.
void machine_leave_out(Machine *machine, Term condition);
// Gives the bits. Poison or undefined ones are undefined behaviour.
Term machine_require(Machine *machine, Value value, const char *reason);

// Control flow
void machine_branch(Machine *machine, Term condition, const Operand *target);
// The lanes that are active now are those that hand their values to the PHIs of later blocks.
void machine_begin_exit(Machine *machine);
void machine_return(Machine *machine);
void machine_set_exec(Machine *machine, Term exec);
// Is the condition true in an active lane?
Term machine_any_lane(Machine *machine, Term condition);
Term machine_first_lane(Machine *machine);

// Values
Value exact(Term bits);
Value value_extract(Value x, unsigned low, unsigned bits);
Value value_insert(Value x, Value piece, unsigned low);
Value value_join(const Value *pieces, unsigned count);
Value value_select(Term condition, Value x, Value y);
Value value_overwrite(Term condition, Value x, Value old);
Value value_assuming(Value x, Term condition);
Value value_read_lane(Value x, Term lane);
Value value_poisoned(Value x, Term condition);
// Would an operation on it give poison?
Term machine_is_poison(const Machine *machine, Value x);
Term machine_undefined(Machine *machine, unsigned bits);
// Where the condition holds, the reference allows any value.
Term machine_open(Machine *machine, Term x, Term condition);
// The extension is G_ANYEXT, G_ZEXT or G_SEXT. All three also truncate.
Value machine_resize(Machine *machine, Opcode extension, Value x, unsigned bits);

static inline Term machine_number(const Machine *machine, unsigned bits, int64_t value)
{
    return term_constant(machine->pool, bits, value);
}

// Registers. An operand that is no register has 64 bits.
Holding machine_holding(Machine *machine, Reg reg);
// As an active lane sees it, and with the bits of its type. A mask gives the lane's own bit.
Value machine_get(Machine *machine, const Instr *instr, unsigned index);
// Cuts the value to the size of the operand, or adds undefined bits.
void machine_set(Machine *machine, const Instr *instr, unsigned index, Value value);
// All its bits, and in inactive lanes too.
Value machine_get_raw(Machine *machine, const Operand *operand);
// In the lanes where `when` holds.
void machine_set_raw(Machine *machine, const Operand *operand, Value value, Term when);
Value machine_read_reg(Machine *machine, Reg reg, Term assuming);
void machine_write_reg(Machine *machine, Reg reg, Value value, Term when);
unsigned machine_operand_bits(Machine *machine, const Operand *operand);
// The address of a symbol, or another input that has no register.
Term machine_symbol(Machine *machine, Text name, unsigned bits, unsigned flags);

// Memory
typedef struct {
    unsigned address_space;
    Term address;
    bool is_invariant;
} Access;

// For the instruction's memory operand `index`, if it has one.
Access machine_access(Machine *machine, unsigned address_space, Value address, unsigned index);
Value machine_load(Machine *machine, Access access, unsigned bits);
void machine_store(Machine *machine, Access access, Value value, Term condition);
// At the end of a run. `memory` is as in a Store.
Value machine_peek(Machine *machine, unsigned memory, Term address, unsigned bytes, Term assuming);
void world_set_byte(World *world, unsigned memory, uint64_t address, uint8_t byte);
Term machine_frame_base(Machine *machine);
Term machine_frame_address(Machine *machine, int index);

extern const char no_meaning[];

// What is not modelled. Both give a hash, from which machine_outcome derives results. An event also
// has effects, so its order counts.
Term machine_event(Machine *machine, uint64_t name, Value operands);
Term machine_unknown(Machine *machine, uint64_t name, Value operands);
Term machine_outcome(Term digest, unsigned index, unsigned bits);
void machine_observe_uses(Machine *machine, const Instr *instr);
// Unless both runs note this name, a difference between them gives no verdict.
void machine_note_opaque(Machine *machine, uint64_t name);
void machine_run_opaque(Machine *machine, const Instr *instr);

// False if it is none of the shared opcodes that have a meaning.
bool execute_generic(Machine *machine, const Instr *instr);
