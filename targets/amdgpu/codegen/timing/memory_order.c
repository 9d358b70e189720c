// Makes fences, and atomic and volatile accesses, keep their promises. Every scope is treated as
// the whole system, which is right for all and more than the narrow ones need.
#include "targets/amdgpu/codegen/timing/timing.h"

enum { GLC = 1, DLC = 4, SC0 = 1, SC1 = 16, SCOPE_SYSTEM = 24, NO_POLICY = -1 };

typedef struct {
    Opcode opcode;
    int policy;
} CacheOperation;

// The cache policies with which accesses go past the caches, and what a release and an acquire do
// to those. The first row whose feature the GPU has counts.
static const struct {
    FeatureId feature;
    int load;
    int store;
    int update;
    int if_volatile;
    CacheOperation write_back;
    CacheOperation invalidations[2];
} caches[] = {
    {FEATURE_GFX12_INSTS,
     SCOPE_SYSTEM,
     SCOPE_SYSTEM,
     SCOPE_SYSTEM,
     0,
     {OP_GLOBAL_WB, SCOPE_SYSTEM},
     {{OP_GLOBAL_INV, SCOPE_SYSTEM}}},
    {FEATURE_GFX11_INSTS,
     GLC,
     0,
     0,
     DLC,
     {0},
     {{OP_BUFFER_GL1_INV, NO_POLICY}, {OP_BUFFER_GL0_INV, NO_POLICY}}},
    {FEATURE_GFX10_INSTS,
     GLC | DLC,
     0,
     0,
     0,
     {0},
     {{OP_BUFFER_GL1_INV, NO_POLICY}, {OP_BUFFER_GL0_INV, NO_POLICY}}},
    {FEATURE_GFX940_INSTS,
     SC0 | SC1,
     SC0 | SC1,
     SC1,
     0,
     {OP_BUFFER_WBL2, SC0 | SC1},
     {{OP_BUFFER_INV, SC0 | SC1}}},
    {FEATURE_GFX90A_INSTS,
     GLC,
     0,
     0,
     0,
     {OP_BUFFER_WBL2, SC1},
     {{OP_BUFFER_INVL2, NO_POLICY}, {OP_BUFFER_WBINVL1_VOL, NO_POLICY}}},
    {FEATURE_CI_INSTS, GLC, 0, 0, 0, {0}, {{OP_BUFFER_WBINVL1_VOL, NO_POLICY}}},
    {ANY, GLC, 0, 0, 0, {0}, {{OP_BUFFER_WBINVL1, NO_POLICY}}},
};

static size_t cache_row(const Function *function)
{
    size_t row = 0;
    while (caches[row].feature != ANY && !function_has(function, caches[row].feature))
        row++;
    return row;
}

static bool acquires(AtomicOrdering ordering)
{
    return ordering == ORDERING_ACQUIRE || ordering >= ORDERING_ACQ_REL;
}

static bool releases(AtomicOrdering ordering)
{
    return ordering >= ORDERING_RELEASE;
}

// Graphics drivers do not mark memory as volatile, so all of the cache must go there.
static void build_cache_operation(Selector *s, CacheOperation operation)
{
    if (operation.opcode == OP_BUFFER_WBINVL1_VOL &&
        (selector_has(s, FEATURE_AMDPAL_OS) || selector_has(s, FEATURE_MESA3D_OS)))
        operation.opcode = OP_BUFFER_WBINVL1;
    if (operation.policy == NO_POLICY)
        build_bare(&s->builder, operation.opcode);
    else if (operation.opcode != NO_OPCODE)
        build_loose(s, operation.opcode, imm(operation.policy));
}

static void build_release(Selector *s)
{
    if (selector_has(s, FEATURE_GFX12_INSTS))
        build_loose(s, OP_FULL_WAIT, imm(0));
    build_cache_operation(s, caches[cache_row(s->function)].write_back);
    build_loose(s, OP_FULL_WAIT, imm(0));
}

static void build_acquire(Selector *s)
{
    build_loose(s, OP_FULL_WAIT, imm(0));
    for (unsigned i = 0; i < 2; i++)
        build_cache_operation(s, caches[cache_row(s->function)].invalidations[i]);
}

static void bypass_caches(Instr *instr, bool is_volatile)
{
    size_t row = cache_row(instr->function);
    const Operand *policy = isa_operand(instr, ROLE_CPOL);
    int bits = !instr_is(instr, OPCODE_STORES)  ? caches[row].load
               : !instr_is(instr, OPCODE_LOADS) ? caches[row].store
                                                : caches[row].update;
    if (policy)
        instr_set_operand(
            instr, operand_index(policy),
            imm_operand(policy->imm | bits | (is_volatile ? caches[row].if_volatile : 0)));
}

static void order_access(Instr *instr, const MemoryOperand *memory)
{
    Selector s = selector_at(instr);
    // The atomics of buffers and images are marked volatile only to keep their order.
    bool is_volatile = (memory->flags & MEMORY_VOLATILE) &&
                       isa_is(instr->opcode, TRAIT_VECTOR_MEMORY) &&
                       !isa_is(instr->opcode, TRAIT_ATOMIC);
    bool is_coherent = is_volatile || memory->ordering >= ORDERING_MONOTONIC;
    if (is_coherent)
        bypass_caches(instr, is_volatile);
    if (releases(memory->ordering) || releases(memory->failure_ordering))
        build_release(&s);
    else if (is_coherent && instr_is(instr, OPCODE_STORES) &&
             selector_has(&s, FEATURE_WAITS_BEFORE_SYSTEM_SCOPE_STORES))
        build_loose(&s, OP_FULL_WAIT, imm(0));
    builder_move_after(&s.builder, instr);
    if (instr_is(instr, OPCODE_LOADS) &&
        (acquires(memory->ordering) || acquires(memory->failure_ordering)))
        build_acquire(&s);
    else if (is_volatile)
        build_loose(&s, OP_FULL_WAIT, imm(0));
}

static void lower_fence(Instr *fence)
{
    Selector s = selector_at(fence);
    AtomicOrdering ordering = (AtomicOrdering)instr_imm(fence, 0);
    if (releases(ordering))
        build_release(&s);
    if (acquires(ordering))
        build_acquire(&s);
    instr_erase(fence);
}

// The hardware wants a wave to wait at once for its synchronization with others.
static void await_wave_sync(Instr *instr)
{
    Selector s = selector_in(instr->block, instr->next);
    build_loose(&s, OP_S_WAITCNT, imm(0));
}

void order_memory(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (instr->opcode == OP_ATOMIC_FENCE)
            lower_fence(instr);
        else if (isa_is(instr->opcode, TRAIT_DS) && isa_name_has(instr->opcode, "_GWS_"))
            await_wave_sync(instr);
        else if (isa_is(instr->opcode, TRAIT_VECTOR_MEMORY | TRAIT_DS) && instr->memory_count)
            order_access(instr, instr->memory[0]);
    }
}
