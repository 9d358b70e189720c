// Debug values outlive a dead copy or truncation by naming its source.
#include "mir/core/edit.h"
#include "mir/core/module.h"

enum { LOCATION, INDIRECTION, VARIABLE, EXPRESSION };

static bool is_direct_value(const Instr *user)
{
    return user->opcode == OP_DBG_VALUE && user->operand_count == EXPRESSION + 1 &&
           operand_is_reg(&user->operands[INDIRECTION]) &&
           user->operands[EXPRESSION].kind == OPERAND_METADATA;
}

static void salvage_value(const Instr *dead, Instr *user)
{
    if (dead->opcode == G_TRUNC) {
        const Metadata *expression = expression_after_truncation(
            dead->function, user->operands[EXPRESSION].metadata, type_bits(instr_type(dead, 1)),
            type_bits(instr_type(dead, 0)));
        if (!expression)
            return;
        user->operands[EXPRESSION].metadata = expression;
    }
    instr_set_reg(user, LOCATION, instr_reg(dead, 1));
    user->operands[LOCATION].sub_reg = dead->operands[1].sub_reg;
}

void salvage_debug_values(const Instr *dead)
{
    if (dead->opcode != OP_COPY &&
        (dead->opcode != G_TRUNC || !type_is_scalar(instr_type(dead, 0))))
        return;
    for (Operand *use = reg_first_use(dead->function, instr_result(dead)), *next; use; use = next) {
        next = use->next_of_reg;
        if (is_direct_value(use->parent) && operand_index(use) == LOCATION)
            salvage_value(dead, use->parent);
    }
}
