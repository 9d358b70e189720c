// The actions on memory operations, and the lowering of the one atomic that has any.
#include "legalizer/actions/memory/memory.h"

static Outcome lower_cmpxchg_with_success(Builder *b, Instr *instr)
{
    Reg old = reg_create_like(b->function, instr_result(instr));
    Instr *exchange = build_bare(b, G_ATOMIC_CMPXCHG);
    instr_add(exchange, def_operand(old));
    for (unsigned i = 0; i < 3; i++)
        instr_add(exchange, use_operand(instr_source(instr, i)));
    if (instr->memory_count > 0)
        instr_add_memory(exchange, access_memory(instr));

    build_icmp(b, ICMP_EQ, instr_reg(instr, 1), old, instr_source(instr, 1));
    build_copy(b, instr_result(instr), old);
    return OUTCOME_REPLACED;
}

static const ActionRow atomic_actions[] = {
    {{G_ATOMIC_CMPXCHG_WITH_SUCCESS}, .lower = lower_cmpxchg_with_success},
    {{NO_OPCODE}},
};

const ActionRow *const memory_actions[] = {access_actions, access_lowerings, atomic_actions, NULL};
