// Makes fences, and atomic and volatile accesses, keep their promises. Every scope is treated as
// the whole system, which is right for all and more than the narrow ones need.
#include "targets/amdgpu/codegen/finish/steps.h"

enum { CACHE_GLC = 1 << 0 };

static bool acquires(AtomicOrdering ordering)
{
    return ordering == ORDERING_ACQUIRE || ordering >= ORDERING_ACQ_REL;
}

static bool releases(AtomicOrdering ordering)
{
    return ordering >= ORDERING_RELEASE;
}

static void build_cache_invalidation(Selector *s)
{
    const Subtarget *subtarget = s->function->subtarget;
    bool has_cheaper = isa_encoding(subtarget, OP_BUFFER_WBINVL1_VOL) &&
                       !has_feature(subtarget, FEATURE_AMDPAL_OS) &&
                       !has_feature(subtarget, FEATURE_MESA3D_OS);
    build_bare(&s->builder, has_cheaper ? OP_BUFFER_WBINVL1_VOL : OP_BUFFER_WBINVL1);
}

static void order_access(Instr *instr, const MemoryOperand *memory)
{
    Selector s = selector_at(instr);
    bool is_volatile =
        (memory->flags & MEMORY_VOLATILE) && isa_is(instr->opcode, TRAIT_VECTOR_MEMORY);
    bool is_acquire = instr_is(instr, OPCODE_LOADS) &&
                      (acquires(memory->ordering) || acquires(memory->failure_ordering));
    const Operand *policy = isa_operand(instr, ROLE_CPOL);
    if (policy && !instr_is(instr, OPCODE_STORES) &&
        (is_volatile || memory->ordering >= ORDERING_MONOTONIC))
        instr_set_operand(instr, operand_index(policy), imm_operand(policy->imm | CACHE_GLC));
    if (releases(memory->ordering) || releases(memory->failure_ordering))
        build_full_wait(&s);
    builder_move_after(&s.builder, instr);
    if (is_acquire || is_volatile)
        build_full_wait(&s);
    if (is_acquire)
        build_cache_invalidation(&s);
}

void order_memory(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (instr->opcode == OP_ATOMIC_FENCE) {
            Selector s = selector_at(instr);
            build_full_wait(&s);
            if (acquires((AtomicOrdering)instr_imm(instr, 0)))
                build_cache_invalidation(&s);
            instr_erase(instr);
        } else if (isa_is(instr->opcode, TRAIT_VECTOR_MEMORY | TRAIT_DS) && instr->memory_count) {
            order_access(instr, instr->memory[0]);
        }
    }
}
