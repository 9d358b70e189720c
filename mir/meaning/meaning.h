// How to write down what an instruction does. Each family of opcodes has a table of meanings.
#pragma once

#include "mir/analysis/bit_facts.h"
#include "mir/meaning/machine.h"

enum { MAX_LANE_SOURCES = 4 };

// One lane of a lane-wise operation. Poison, undefined bits, denormals, NaNs and the fast-math
// flags are dealt with around it.
typedef struct {
    Machine *machine;
    Arena *arena;
    const Instr *instr;
    Opcode opcode;
    InstrFlags flags;
    WideInt x[MAX_LANE_SOURCES]; // immediates have 64 bits
    double real[MAX_LANE_SOURCES];
    FloatFormat format; // of the first float among the results and then the sources
    unsigned bits[2];   // of the results

    WideInt result[2];
    double real_result;
    double error_scale; // the tolerance counts in ULPs of this, if it is larger than the result
    bool is_poison;
    bool is_open[2]; // any value would do for this result
} Lane;

enum {
    MOVES_BITS = 1 << 0,     // undefined bits of all but the last source move as the others do
    MOVES_ALL_BITS = 1 << 1, // those of the last source too
    DIVIDES = 1 << 2,
    FLUSHES_SINGLE = 1 << 3, // whatever the mode
    IGNORES_MODE = 1 << 4,   // never flushes
    USUAL_RANGE = 1 << 5,    // says nothing of operands that are tiny, huge or special
};

// A table ends in a row without an opcode or an intrinsic.
struct Meaning {
    Opcode opcode;
    // For a lane-wise one, a letter for each result, '=', and one for each source: f for a float
    // and i for any other. A predicate has none.
    const char *kinds;
    void (*lane)(Lane *lane);
    double (*real_function)(double x); // in place of `lane`
    unsigned traits;
    unsigned ulps; // the tolerance of an approximate operation
    KnownBits (*spread)(Arena *arena, KnownBits a, KnownBits b); // of undefined bits
    // For any other.
    void (*whole)(Machine *machine, const Instr *instr);
    IntrinsicId intrinsic;
};

extern const Meaning integer_meanings[];
extern const Meaning float_meanings[];
extern const Meaning move_meanings[];
extern const Meaning memory_meanings[];
extern const Meaning control_meanings[];

// Does the instruction have the operands that the meaning expects?
bool lanewise_fits(const Meaning *meaning, const Instr *instr);
void run_lanewise(Machine *machine, const Meaning *meaning, const Instr *instr);
// A shared opcode with two sources and one result of their type, on one lane.
Value apply_binary(Machine *machine, Opcode opcode, Value x, Value y);
const Meaning *meaning_of_opcode(Opcode opcode);

// Only the first stop counts.
void machine_stop(Machine *machine, Stop stop, const char *reason);
Value machine_undefined(Machine *machine, unsigned bits);
// Operand `index`, with the bits of its type.
Value machine_get(Machine *machine, const Instr *instr, unsigned index);
// Cuts the value to the size of the operand, or adds undefined bits.
void machine_set(Machine *machine, const Instr *instr, unsigned index, Value value);
// The extension is G_ANYEXT, G_ZEXT or G_SEXT. All three also truncate.
Value machine_resize(Machine *machine, Opcode extension, Value value, unsigned bits);
// The same for each of `lanes` lanes.
Value machine_resize_lanes(Machine *machine, Opcode extension, Value value, unsigned lanes,
                           unsigned bits);
// False, after stopping, if it has poison or undefined bits.
bool machine_require_defined(Machine *machine, const Value *value, const char *reason);
void machine_write_reg(Machine *machine, Reg reg, Value value);
// Records what the instruction uses, and ends the run if it returns.
void machine_observe_uses(Machine *machine, const Instr *instr);

// The atomic read-modify-write with the pointer in operand `pointer`. Gives the old value.
Value machine_compare_exchange(Machine *machine, const Instr *instr, unsigned pointer,
                               Value expected, Value replacement);

// x * y + z, close enough that rounding it to `format` rounds only once.
double fused_multiply_add(FloatFormat format, double x, double y, double z);
// One of the ten bits of G_IS_FPCLASS.
unsigned float_class_bit(Float x);

static inline void lane_give(Lane *lane, unsigned index, uint64_t value)
{
    lane->result[index] = wide_unsigned(lane->arena, lane->bits[index], value);
}

static inline uint64_t lane_word(const Lane *lane, unsigned source)
{
    return wide_word(lane->x[source], 0);
}
