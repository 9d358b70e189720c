// What the steps that insert waits and no-ops share.
#pragma once

#include "targets/amdgpu/codegen/pipeline/steps.h"

// What an instruction leaves for memory or another unit to finish.
typedef enum {
    EVENT_LOAD,
    EVENT_SAMPLE,
    EVENT_BVH,
    EVENT_STORE,
    EVENT_FLAT_LOAD, // before GFX10: it may go to LDS, and so finish out of order
    EVENT_FLAT_LDS,
    EVENT_LDS,
    EVENT_GDS,
    EVENT_SCALAR_LOAD,
    EVENT_MESSAGE,
    EVENT_LATE_READ, // of the VGPRs of an export, or of some stores
    EVENT_PARAMETER,
    EVENT_COUNT
} Event;

// Before GFX12, vmcnt counts loads of all kinds and is COUNTER_LOAD, and lgkmcnt counts LDS, GDS
// and scalar memory and is COUNTER_DS. Before GFX10, stores count with loads.
typedef enum {
    COUNTER_LOAD,
    COUNTER_STORE,
    COUNTER_EXPORT,
    COUNTER_SAMPLE,
    COUNTER_BVH,
    COUNTER_DS,
    COUNTER_SCALAR,
    COUNTER_COUNT
} Counter;

enum { NO_WAIT = 63 };

// How many operations of each counter may stay outstanding.
typedef struct {
    uint8_t counts[COUNTER_COUNT];
} Wait;

// counters.c. A set of events has a bit for each.
unsigned instr_events(const Instr *instr);
unsigned counter_events(const Subtarget *subtarget, Counter counter);
// Do these events of one counter finish in the order in which they began?
bool are_in_order(unsigned events);
void build_wait(Selector *s, Wait wait);

// Stands for a wait for whatever is outstanding, until insert_waits knows what that is.
#define OP_FULL_WAIT OP_S_WAITCNT_soft

// Does `later` depend on `earlier` in a way that the hardware does not check?
typedef bool Dependence(const Instr *earlier, const Instr *later);

#define ANY FEATURE_COUNT

// A dependence that wait states mend. A table of these ends in a row whose `holds` is NULL.
typedef struct {
    Dependence *holds;
    unsigned distance; // the wait states that must lie between the two
    FeatureId with;    // the feature of the GPUs that have it, or ANY
    FeatureId without; // the feature of the GPUs that do not, or ANY
    bool adds_passes;  // the earlier instruction's matrix_passes add to the distance
} Hazard;

extern const Hazard general_hazards[];
extern const Hazard matrix_hazards[];
unsigned matrix_passes(const Instr *instr);

// Does it write a register of these groups that the reader reads?
bool feeds(const Instr *writer, const Instr *reader, unsigned groups);
// Does it write one that the other writes too?
bool overwrites(const Instr *writer, const Instr *other, unsigned groups);
bool writes_operand(const Instr *instr, const Operand *operand);

enum { GROUP_VECTOR = GROUP_VGPR | GROUP_AGPR };

// Operands of S_WAITCNT_DEPCTR, each of which waits for one thing. `&` combines them.
enum {
    AWAIT_SCALAR_WRITES = 0xfffe,
    AWAIT_VCC_WRITES = 0xfffd,
    AWAIT_MEMORY_READS = 0xffe3,
    AWAIT_MASK_WRITES = 0xf1ff,
    AWAIT_VECTOR_WRITES = 0x0fff,
    AWAIT_NOTHING = 0xffff,
};

static inline bool awaits(const Instr *instr, unsigned what)
{
    return instr->opcode == OP_S_WAITCNT_DEPCTR && !(instr_imm(instr, 0) & ~what & AWAIT_NOTHING);
}

static inline bool is_valu(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_VALU);
}

static inline bool is_matrix(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_MATRIX);
}

static inline bool is_memory_access(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_VECTOR_MEMORY | TRAIT_DS);
}

static inline bool valu_feeds(const Instr *writer, const Instr *reader, unsigned groups)
{
    return is_valu(writer) && feeds(writer, reader, groups);
}

static inline bool valu_writes_exec(const Instr *instr)
{
    return is_valu(instr) && instr_writes(instr, (Reg){REG_EXEC});
}

// The steps of resolve_hazards.
void apply_workarounds(Function *function);
void guard_scalar_reads(Function *function);
