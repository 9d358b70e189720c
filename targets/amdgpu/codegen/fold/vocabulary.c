// What the rules of folds name in C.
#include "targets/amdgpu/codegen/fold/fold.h"

// The value of a source: an immediate, or a register that holds a constant.
static bool source_value(const Match *match, const Operand *source, int64_t *value)
{
    *value = source->kind == OPERAND_IMM ? source->imm : 0;
    return source->kind == OPERAND_IMM ||
           (operand_is_reg(source) && reg_is_virtual(source->reg) &&
            slice_constant(match->function, operand_slice(source), value));
}

static bool match_known(const Match *match, Group *group)
{
    return source_value(match, group->origin, &group->value.number);
}

// A constant of 32 bits that is no inline one.
static bool match_literal(const Match *match, Group *group)
{
    int64_t value;
    return source_value(match, group->origin, &value) &&
           !isa_is_inline_constant(match->subtarget, VALUE_I32, value) &&
           set_group(group, imm(value));
}

// The two dwords of a source of 64 bits.
static bool match_dwords(const Match *match, Group *group)
{
    const Operand *source = group->origin;
    if (source->kind == OPERAND_IMM)
        return set_group(&group[0], imm((int32_t)source->imm)) &&
               set_group(&group[1], imm((int32_t)(source->imm >> 32)));
    (void)match;
    for (unsigned i = 0; i < 2 && operand_is_reg(source); i++) {
        SubRegId part = amdgpu_compose_sub_regs(source->sub_reg, amdgpu_sub_reg_at(32 * i, 32));
        set_group(&group[i], reg_is_virtual(source->reg) ? use_part(source->reg, part)
                                                         : use(reg_dword(source->reg, i)));
    }
    return operand_is_reg(source);
}

// A register that holds 0 or 1, as it is a copy of scc.
static bool match_flag(const Match *match, Group *group)
{
    const Instr *instr =
        operand_is_reg(group->origin) ? reg_def(match->function, group_reg(group)) : NULL;
    return instr && instr->opcode == OP_COPY && instr_reg(instr, 1).id == REG_SCC;
}

static bool is_scc_dead(const Match *match)
{
    for (unsigned i = 0; i < match->root->operand_count; i++) {
        const Operand *operand = &match->root->operands[i];
        if (operand_is_def(operand) && operand->reg.id == REG_SCC)
            return operand->reg_flags & REG_DEAD;
    }
    return !match->root->next || !is_scc_live_at(match->root->next);
}

RULE_FUNCTION(ask_is_scc_dead, number, is_scc_dead(match))

static const RuleFunction functions[] = {{"scc_is_dead", "c=", ask_is_scc_dead}, {0}};

static const RuleMatcher matchers[] = {
    {"known", "n", match_known},
    MATCHER(literal),
    {"dwords", "rr", match_dwords},
    MATCHER(flag),
    {0},
};

const Vocabulary amdgpu_fold_vocabulary = {
    .functions = (const RuleFunction *const[]){functions, NULL},
    .matchers = (const RuleMatcher *const[]){matchers, NULL},
};
