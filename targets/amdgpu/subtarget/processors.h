// Processors, and how one of them, a triple and a feature string become a set of features.
#pragma once

#include "mir/core/target.h"

enum {
#define FEATURE(id, name) FEATURE_##id,
#define DERIVED FEATURE
#include "targets/amdgpu/subtarget/features.def"
#undef FEATURE
#undef DERIVED
    FEATURE_COUNT
};

typedef struct {
    const char *name;
    uint16_t elf_machine;      // in an object file's flags; 0 for the default processors
    const FeatureId *features; // ends in FEATURE_COUNT
} Processor;

// Entry 0 is unused, and counted.
extern const Processor amdgpu_processors[];
extern const unsigned amdgpu_processor_count;
extern const char *const amdgpu_feature_names[FEATURE_COUNT];

// "803" for fiji. Empty for a family or a default.
Text amdgpu_processor_version(const Processor *processor);
// NULL for an unknown name.
const Processor *amdgpu_processor_named(Text name);

// Warns of an unknown processor or feature and goes on without it, as llc does.
bool amdgpu_resolve_subtarget(Subtarget *subtarget, Text triple, Text processor, Text features,
                              Diagnostics *diagnostics);
// It gives LLVM 22's answers until this says otherwise.
void amdgpu_set_release(Subtarget *subtarget, unsigned release);

// The first release of LLVM that knows the triple; 0 if it is none of AMDGPU's.
unsigned amdgpu_triple_release(Text triple);
// The processor or family that the triple names, or NULL.
const Processor *amdgpu_triple_processor(Text triple);
// False if the triple names another processor, or a family without this one.
bool amdgpu_triple_allows(Text triple, Text name);

static inline unsigned amdgpu_wave_size(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_WAVEFRONTSIZE32) ? 32 : 64;
}

// Private memory is reached by scratch instructions rather than through a buffer.
static inline bool has_flat_scratch(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_ARCHITECTED_FLAT_SCRATCH) ||
           (has_feature(subtarget, FEATURE_ENABLE_FLAT_SCRATCH) &&
            has_feature(subtarget, FEATURE_FLAT_SCRATCH_INSTS));
}

// May a memory instruction run again after a page fault? So it is unless -mattr turns XNACK off.
static inline bool may_replay(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_XNACK_SUPPORT) &&
           (has_feature(subtarget, FEATURE_XNACK) ||
            !feature_set_has(&subtarget->decided_by_attribute, FEATURE_XNACK));
}

// Of the signed offset in a flat, global or scratch instruction.
static inline unsigned flat_offset_bits(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_24_BIT_OFFSETS)        ? 24
           : has_feature(subtarget, FEATURE_12_BIT_FLAT_OFFSETS) ? 12
                                                                 : 13;
}
