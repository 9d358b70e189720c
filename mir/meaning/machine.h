// Runs generic MIR for one lane. docs/checking.md says what each kind of value means.
#pragma once

#include "mir/core/function.h"
#include "mir/meaning/value.h"
#include "mir/support/map.h"
#include "mir/support/random.h"

typedef struct Machine Machine;
typedef struct Meaning Meaning;

typedef struct {
    bool flushes_inputs;
    bool flushes_results;
} DenormalMode;

typedef struct {
    DenormalMode single;
    DenormalMode other;
} DenormalModes;

// What a target gives the interpreter.
typedef struct {
    const Meaning *meanings; // of its own opcodes and intrinsics
    // Where the register starts, in bits, in one space that holds all registers.
    uint64_t (*reg_offset)(Reg reg);
    // Address spaces with one number are views of one memory.
    unsigned (*memory_of)(unsigned address_space);
    DenormalModes (*initial_modes)(const Function *function);
} Semantics;

// A function that the interpreter knows every instruction of.
typedef struct {
    const Function *function;
    const Semantics *semantics;
    const Meaning **meanings; // by instruction id
    const Instr *obstacle;    // if this is set, it cannot run
} Program;

Program program_prepare(Arena *arena, const Function *function, const Semantics *semantics);

typedef struct {
    Reg reg;
    Value value;
} RegValue;

typedef struct {
    unsigned address_space;
    uint64_t address;
    Value value;
    bool is_private; // in a stack object, which is gone once the function returns
} MemoryByte;

// What registers and memory hold at the start. Several runs may share it.
typedef struct Inputs {
    Arena *arena;
    VEC(RegValue) regs; // where they overlap, the first counts
    VEC(MemoryByte *) bytes;
    Map bytes_by_place;
    // Makes up what `reader` reads and nothing has set; it is then kept. If NULL, that is
    // undefined.
    WideInt (*invent)(struct Inputs *inputs, const Instr *reader, unsigned bits);
} Inputs;

void inputs_set_byte(Inputs *inputs, const Semantics *semantics, unsigned address_space,
                     uint64_t address, uint8_t byte);

typedef enum {
    MODE_PLAIN,     // undefined bits are tracked
    MODE_REFERENCE, // likewise, and results carry their tolerances
    MODE_RESOLVED,  // undefined bits get some value, as they would on a GPU
} RunMode;

typedef enum {
    STOP_NONE,
    STOP_RETURNED,
    STOP_UNDEFINED_BEHAVIOUR,
    STOP_STEP_LIMIT,
    STOP_UNINTERPRETABLE,
} Stop;

// An implicit use, such as that of a return.
typedef struct {
    const Instr *instr;
    Reg reg;
    Value value;
} Observation;

struct Machine {
    // Set these, zero the rest, and call machine_run.
    Arena *arena;
    const Program *program;
    Inputs *inputs;
    RunMode mode;
    Random garbage; // for undefined bits; a state of 0 gives zeros, and of 1 ones
    uint64_t step_limit;

    Stop stop;
    const char *reason;
    const Instr *instr; // the one that runs, or that it stopped at
    uint64_t steps;
    VEC(RegValue) written_regs; // where they overlap, the last counts
    VEC(MemoryByte *) written_bytes;
    VEC(Observation) observations;

    Map bytes_by_place;
    Value *values; // of the virtual registers; without bits while undefined
    DenormalModes denormals;
    const Block *jump;
};

void machine_run(Machine *machine);
// What a physical register holds now.
Value machine_read_reg(Machine *machine, Reg reg);
Value machine_read_byte(Machine *machine, unsigned address_space, uint64_t address);
// How many from `first` on are neighbours in memory.
unsigned count_adjacent_bytes(MemoryByte *const *bytes, unsigned first, unsigned count);
