// The counters of outstanding work in each generation, and the instructions that wait for them.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/timing/timing.h"
#include "targets/amdgpu/subtarget/address_space.h"

#define EVENT(name) (1U << EVENT_##name)

// The counter up to GFX9, in GFX10 and GFX11, and from GFX12 on.
static const Counter counters[EVENT_COUNT][3] = {
    [EVENT_LOAD] = {COUNTER_LOAD, COUNTER_LOAD, COUNTER_LOAD},
    [EVENT_SAMPLE] = {COUNTER_LOAD, COUNTER_LOAD, COUNTER_SAMPLE},
    [EVENT_BVH] = {COUNTER_LOAD, COUNTER_LOAD, COUNTER_BVH},
    [EVENT_STORE] = {COUNTER_LOAD, COUNTER_STORE, COUNTER_STORE},
    [EVENT_FLAT_LOAD] = {COUNTER_LOAD, COUNTER_LOAD, COUNTER_LOAD},
    [EVENT_FLAT_LDS] = {COUNTER_DS, COUNTER_DS, COUNTER_DS},
    [EVENT_LDS] = {COUNTER_DS, COUNTER_DS, COUNTER_DS},
    [EVENT_GDS] = {COUNTER_DS, COUNTER_DS, COUNTER_DS},
    [EVENT_SCALAR_LOAD] = {COUNTER_DS, COUNTER_DS, COUNTER_SCALAR},
    [EVENT_MESSAGE] = {COUNTER_DS, COUNTER_DS, COUNTER_SCALAR},
    [EVENT_LATE_READ] = {COUNTER_EXPORT, COUNTER_EXPORT, COUNTER_EXPORT},
    [EVENT_PARAMETER] = {COUNTER_EXPORT, COUNTER_EXPORT, COUNTER_EXPORT},
};

static Counter event_counter(const Subtarget *subtarget, Event event)
{
    return counters[event][has_feature(subtarget, FEATURE_VSCNT) +
                           has_feature(subtarget, FEATURE_EXTENDED_WAIT_COUNTS)];
}

unsigned counter_events(const Subtarget *subtarget, Counter counter)
{
    unsigned events = 0;
    for (Event event = 0; event < EVENT_COUNT; event++)
        events |= (event_counter(subtarget, event) == counter ? 1U : 0U) << event;
    return events;
}

bool are_in_order(unsigned events)
{
    return !(events & ~(EVENT(LOAD) | EVENT(SAMPLE) | EVENT(BVH) | EVENT(STORE))) ||
           events == EVENT(LDS) || events == EVENT(PARAMETER);
}

static bool may_reach(const Instr *instr, bool is_local)
{
    for (unsigned i = 0; i < instr->memory_count; i++) {
        unsigned space = instr->memory[i]->address_space;
        if (space == SPACE_FLAT || (space == SPACE_LOCAL) == is_local)
            return true;
    }
    return instr->memory_count == 0;
}

static unsigned vector_memory_events(const Instr *instr)
{
    const Function *function = instr->function;
    Opcode opcode = instr->opcode;
    bool is_store =
        instr_result_count(instr) == 0 && !isa_is(opcode, TRAIT_DIRECT) && opcode != OP_GLOBAL_INV;
    bool samples = isa_operand(instr, ROLE_SSAMP) || isa_name_has(opcode, "MSAA_LOAD");
    if (isa_is(opcode, TRAIT_BUFFER) && !instr_is(instr, OPCODE_LOADS | OPCODE_STORES) &&
        opcode != OP_BUFFER_WBL2)
        return 0;
    unsigned events = samples                                                      ? EVENT(SAMPLE)
                      : is_store                                                   ? EVENT(STORE)
                      : isa_is(opcode, TRAIT_IMAGE) && isa_name_has(opcode, "BVH") ? EVENT(BVH)
                                                                                   : EVENT(LOAD);
    if (isa_is(opcode, TRAIT_FLAT) && may_reach(instr, true))
        events |=
            EVENT(FLAT_LDS) | (function_has(function, FEATURE_GFX10_INSTS) ? 0 : EVENT(FLAT_LOAD));
    bool reads_late = instr_is(instr, OPCODE_STORES) && !function_has(function, FEATURE_CI_INSTS);
    return events | (reads_late ? EVENT(LATE_READ) : 0);
}

unsigned instr_events(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    if (isa_is(opcode, TRAIT_VECTOR_MEMORY))
        return vector_memory_events(instr);
    if (isa_is(opcode, TRAIT_DS)) {
        const Operand *gds = isa_operand(instr, ROLE_GDS);
        const Encoding *encoding = isa_encoding(instr->function->subtarget, opcode);
        bool is_global = gds ? gds->imm != 0 : encoding && sets_fixed_field(encoding, ROLE_GDS);
        return is_global ? EVENT(GDS) | EVENT(LATE_READ) : EVENT(LDS);
    }
    if (isa_is(opcode, TRAIT_SMEM))
        return EVENT(SCALAR_LOAD);
    if (isa_is(opcode, TRAIT_EXPORT))
        return EVENT(LATE_READ);
    if (is_parameter_load(instr))
        return EVENT(PARAMETER);
    bool asks = isa_is(opcode, TRAIT_SALU) && instr_is(instr, OPCODE_SIDE_EFFECTS) &&
                (isa_name_has(opcode, "SENDMSG") || isa_name_has(opcode, "BARRIER_STATE") ||
                 isa_name_has(opcode, "ISFIRST") || opcode == OP_S_BARRIER_LEAVE);
    return asks ? EVENT(MESSAGE) : 0;
}

// A count that is too large for its field is one that never waits.
static unsigned waitcnt_operand(const Selector *s, Wait wait)
{
    unsigned vmcnt =
        MIN(wait.counts[COUNTER_LOAD], selector_has(s, FEATURE_6_BIT_VMCNT) ? 63U : 15U);
    unsigned expcnt = MIN(wait.counts[COUNTER_EXPORT], 7U);
    unsigned lgkmcnt =
        MIN(wait.counts[COUNTER_DS], selector_has(s, FEATURE_GFX10_INSTS) ? 63U : 15U);
    if (selector_has(s, FEATURE_GFX11_INSTS))
        return expcnt | lgkmcnt << 4 | vmcnt << 10;
    return (vmcnt & 15) | (vmcnt >> 4) << 14 | expcnt << 4 | lgkmcnt << 8;
}

static void build_separate_waits(Selector *s, Wait wait)
{
    static const Opcode opcodes[COUNTER_COUNT] = {
        OP_S_WAIT_LOADCNT, OP_S_WAIT_STORECNT, OP_S_WAIT_EXPCNT, OP_S_WAIT_SAMPLECNT,
        OP_S_WAIT_BVHCNT,  OP_S_WAIT_DSCNT,    OP_S_WAIT_KMCNT};
    Counter paired = wait.counts[COUNTER_LOAD] != NO_WAIT ? COUNTER_LOAD : COUNTER_STORE;
    if (wait.counts[paired] != NO_WAIT && wait.counts[COUNTER_DS] != NO_WAIT) {
        build_loose(s, paired == COUNTER_LOAD ? OP_S_WAIT_LOADCNT_DSCNT : OP_S_WAIT_STORECNT_DSCNT,
                    imm(wait.counts[paired] << 8 | wait.counts[COUNTER_DS]));
        wait.counts[paired] = wait.counts[COUNTER_DS] = NO_WAIT;
    }
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait.counts[counter] != NO_WAIT)
            build_loose(s, opcodes[counter], imm(wait.counts[counter]));
}

void build_wait(Selector *s, Wait wait)
{
    if (selector_has(s, FEATURE_EXTENDED_WAIT_COUNTS)) {
        build_separate_waits(s, wait);
        return;
    }
    if (MIN(MIN(wait.counts[COUNTER_LOAD], wait.counts[COUNTER_EXPORT]), wait.counts[COUNTER_DS]) !=
        NO_WAIT)
        build_loose(s, OP_S_WAITCNT, imm(waitcnt_operand(s, wait)));
    if (wait.counts[COUNTER_STORE] != NO_WAIT)
        build_loose(s, OP_S_WAITCNT_VSCNT,
                    operand_argument(flagged_reg_operand((Reg){REG_SGPR_NULL}, REG_UNDEF)),
                    imm(wait.counts[COUNTER_STORE]));
}
