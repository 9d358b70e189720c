// Questions about instructions and predicates.
#include "mir/core/function.h"

bool predicate_is_signed(Predicate predicate)
{
    return predicate >= ICMP_SGT;
}

bool predicate_is_equality(Predicate predicate)
{
    return predicate == ICMP_EQ || predicate == ICMP_NE;
}

Predicate predicate_unsigned(Predicate predicate)
{
    return predicate_is_signed(predicate) ? predicate - (ICMP_SGT - ICMP_UGT) : predicate;
}

Predicate predicate_swapped(Predicate predicate)
{
    if (predicate >= ICMP_EQ)
        return predicate_is_equality(predicate) ? predicate
                                                : ICMP_UGT + ((predicate - ICMP_UGT) ^ 2);
    bool is_one_sided = !(predicate & FCMP_OGT) != !(predicate & FCMP_OLT);
    return is_one_sided ? predicate ^ FCMP_ONE : predicate;
}

Predicate predicate_inverse(Predicate predicate)
{
    if (predicate < ICMP_EQ)
        return predicate ^ FCMP_TRUE;
    return predicate_is_equality(predicate) ? predicate ^ 1
                                            : ICMP_UGT + ((predicate - ICMP_UGT) ^ 3);
}

bool predicate_holds(Predicate predicate, WideInt a, WideInt b)
{
    int order =
        predicate_is_signed(predicate) ? wide_compare_signed(a, b) : wide_compare_unsigned(a, b);
    switch (predicate_unsigned(predicate)) {
    case ICMP_EQ:
        return order == 0;
    case ICMP_NE:
        return order != 0;
    case ICMP_UGT:
        return order > 0;
    case ICMP_UGE:
        return order >= 0;
    case ICMP_ULT:
        return order < 0;
    default:
        return order <= 0;
    }
}

static RegList regs_between(const Instr *instr, unsigned first, unsigned end)
{
    unsigned count = end > first ? end - first : 0;
    RegList list = {ARENA_ARRAY(instr->function->arena, Reg, count), count, count};
    for (unsigned i = 0; i < count; i++)
        list.items[i] = instr_reg(instr, first + i);
    return list;
}

RegList instr_reg_slice(const Instr *instr, unsigned first, unsigned count)
{
    return regs_between(instr, first, first + count);
}

RegList instr_results(const Instr *instr)
{
    return regs_between(instr, 0, instr_result_count(instr));
}

RegList instr_regs_from(const Instr *instr, unsigned first)
{
    return regs_between(instr, first, instr_explicit_count(instr));
}
