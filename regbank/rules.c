// Reads bank rules.
#include "regbank/rules.h"

const BankRule *first_bank_rule(BankTable table, const Instr *instr)
{
    for (const BankRule *rule = table(instr); rule && rule->results; rule++)
        if (!rule->is_alternative && bank_rule_applies(rule, instr))
            return rule;
    return NULL;
}

Demand bank_rule_demand(const BankRule *rule, const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    if (!operand_is_reg(operand) || !type_is_valid(instr_type(instr, index)))
        return 0;
    bool is_result = operand_is_def(operand);
    const Demand *demand = is_result ? rule->results : rule->sources;
    for (unsigned i = 0; i < index && demand[0] && demand[1]; i++)
        if (operand_is_reg(&instr->operands[i]) && operand_is_def(&instr->operands[i]) == is_result)
            demand++;
    return *demand;
}

Reg nth_register(const Instr *instr, unsigned ordinal)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && ordinal-- == 0)
            return instr_reg(instr, i);
    return NO_REG;
}
