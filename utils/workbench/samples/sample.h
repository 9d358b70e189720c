// A small function that exercises one generic opcode or intrinsic on given types.
#pragma once

#include "utils/pipeline/pipeline.h"

typedef struct {
    Opcode opcode;
    Type types[MAX_TYPE_INDICES];
    Type memory_type; // NO_TYPE for the default
    unsigned align;   // in bytes; 0 for the natural one
    bool is_atomic;   // for a load or a store
    bool is_uniform;  // its sources come from SGPRs
    IntrinsicId intrinsic;
    // An intrinsic's results and arguments, as in "T,s1=T,T,0": T is the first type, and a number
    // an immediate. NULL where they are not known.
    const char *shape;
} Sample;

// The listed opcodes, and those with all the properties of `family`.
typedef struct {
    Opcode listed[10];
    uint32_t family;
} OpcodeSet;

bool opcode_set_has(const OpcodeSet *set, Opcode opcode);

static inline bool opcode_is_plain_access(Opcode opcode)
{
    return opcode == G_LOAD || opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || opcode == G_STORE;
}

Sample sample_of_intrinsic(IntrinsicId intrinsic);
// Fills in default types where only the first `count` are set. A lone type is the one that the
// opcode is about: for a comparison, that of its sources. False if the rest cannot be guessed.
bool sample_complete(Sample *sample, unsigned count);
// The one that the opcode is about.
Type sample_main_type(const Sample *sample);
// False where it needs more than registers and constants, such as a block or a symbol.
bool sample_can_be_written(const Sample *sample);
// The operand that is no register, where that does not depend on the types.
const char *sample_constant(const Sample *sample);
// What the legality rules are asked about its instruction.
Query sample_query(const Sample *sample);
// Of the opcode or intrinsic.
Text sample_name(const Sample *sample);
// "uniform s32,p1 align=4"
void put_sample_types(Buffer *out, const Sample *sample);

// Of a word of an intrinsic's shape; NO_TYPE for an immediate.
Type shape_type(const Sample *sample, Text word);
// A whole document. Values come from registers and go to VGPRs wherever they fit.
void put_sample(Buffer *out, const Sample *sample, Text name);
// A job on a file of just that document. NULL after an error.
const Job *sample_job(Arena *arena, const Pipeline *pipeline, const Sample *sample,
                      Diagnostics *diagnostics);
