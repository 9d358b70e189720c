// What the files of the artifact combiner share.
#pragma once

#include "legalizer/legalizer.h"
#include "mir/analysis/query.h"

// One attempt on one artifact.
typedef struct {
    Builder *b;
    Function *function;
    RegList updated; // registers with a new definition, whose users deserve another look
} ArtifactCombiner;

static inline void note_updated(ArtifactCombiner *c, Reg reg)
{
    VEC_PUSH(c->b->arena, &c->updated, reg);
}

static inline bool is_supported(const ArtifactCombiner *c, Opcode opcode, Type type0, Type type1)
{
    return legalizer_action(c->b, opcode, type0, type1) != ACTION_UNSUPPORTED;
}

static inline bool is_legal(const ArtifactCombiner *c, Opcode opcode, Type type0, Type type1)
{
    return legalizer_action(c->b, opcode, type0, type1) == ACTION_LEGAL;
}

// Makes the users of `reg` read `value`, through a copy if their classes or banks ask for one.
void build_replacement(ArtifactCombiner *c, Reg reg, Reg value);

// A search for a register that holds exactly the bits of another. Start with no `best`.
typedef struct {
    ArtifactCombiner *combiner;
    Reg best;
} ValueFinder;

// The earliest one that it can find, which may be `reg` itself, or NO_REG.
Reg find_value(ValueFinder *finder, Reg reg);
// Another register with the type and the value of `reg`, or NO_REG.
Reg find_equal_value(ArtifactCombiner *c, Reg reg);

Outcome combine_extension(ArtifactCombiner *c, Instr *extension);
Outcome combine_trunc(ArtifactCombiner *c, Instr *trunc);
Outcome combine_unmerge(ArtifactCombiner *c, Instr *unmerge);
Outcome combine_merge(ArtifactCombiner *c, Instr *merge);
Outcome combine_extract(ArtifactCombiner *c, Instr *extract);
