// Evaluates expressions.
#include "mir/rules/interpreter.h"

enum { MAX_ARGUMENTS = 8 };

static inline RuleValue value_of_group(const Node *node, const Match *match)
{
    const Group *group = &match->groups[node->index];
    if (node->kind != RULE_OPERAND)
        return group->value;
    bool is_reg = group->count > 0 && operand_is_reg(&group->arguments[0].operand);
    return (RuleValue){.reg = is_reg ? group_reg(group) : NO_REG, .group = node->index + 1};
}

// Most operands are leaves, which are not worth a call.
static inline RuleValue value_of(const Node *node, Match *match)
{
    if (node->op == NODE_LITERAL)
        return node->literal;
    return node->op == NODE_GROUP ? value_of_group(node, match) : evaluate_node(node, match);
}

static inline int64_t number_of(const Node *node, unsigned operand, Match *match)
{
    return value_of(node->operands.items[operand], match).number;
}

static bool are_equal(const Node *node, RuleValue a, RuleValue b)
{
    return node->kind == RULE_TYPE      ? type_equal(a.type, b.type)
           : node->kind == RULE_OPERAND ? reg_equal(a.reg, b.reg)
                                        : a.number == b.number;
}

static bool operands_equal(const Node *node, unsigned a, unsigned b, Match *match)
{
    RuleValue first = value_of(node->operands.items[a], match);
    return are_equal(node->operands.items[a], first, value_of(node->operands.items[b], match));
}

static bool is_member(const Node *node, Match *match)
{
    RuleValue first = value_of(node->operands.items[0], match);
    for (unsigned tuple = node->width; tuple < node->operands.count; tuple += node->width) {
        const Node *member = node->operands.items[tuple];
        bool is_equal = are_equal(member, first, value_of(member, match));
        for (unsigned i = 1; i < node->width && is_equal; i++)
            is_equal = operands_equal(node, i, tuple + i, match);
        if (is_equal)
            return true;
    }
    return false;
}

RuleValue fail_rule(Match *match, const Node *node, const char *error)
{
    if (!match->error) {
        match->error = error;
        match->error_node = node;
    }
    return (RuleValue){0};
}

// What a function gives when it is not called.
static RuleValue no_value(const Node *node, Match *match)
{
    static const WideInt zero = {.bits = 1};
    if (node->function->signature[0] == '!')
        return fail_rule(match, node, "this needs a register, and is given none");
    return node->kind == RULE_CONSTANT ? (RuleValue){.constant = &zero} : (RuleValue){0};
}

RuleValue call_function(const Node *node, Match *match, Reg dest)
{
    RuleValue given[MAX_ARGUMENTS];
    bool is_sound = true;
    for (unsigned i = 0; i < node->operands.count; i++) {
        given[i] = value_of(node->operands.items[i], match);
        is_sound &= node->operands.items[i]->kind != RULE_OPERAND || reg_is_valid(given[i].reg);
    }
    match->dest = dest;
    if (!is_sound || (node->emits && match->error))
        return no_value(node, match);
    RuleValue value = node->function->call(match, given);
    if (node->function->signature[0] == '!' && node->kind == RULE_OPERAND &&
        !reg_is_valid(value.reg))
        return fail_rule(match, node, "this cannot be done with such operands");
    return value;
}

// Arithmetic wraps.
static int64_t apply_binary(NodeOperator op, int64_t x, int64_t y)
{
    switch (op) {
    case NODE_LESS:
        return x < y;
    case NODE_LESS_OR_EQUAL:
        return x <= y;
    case NODE_GREATER:
        return x > y;
    case NODE_GREATER_OR_EQUAL:
        return x >= y;
    case NODE_ADD:
        return (int64_t)((uint64_t)x + (uint64_t)y);
    case NODE_SUBTRACT:
        return (int64_t)((uint64_t)x - (uint64_t)y);
    case NODE_MULTIPLY:
        return (int64_t)((uint64_t)x * (uint64_t)y);
    default:
        if (y == 0 || x == INT64_MIN)
            return 0;
        return op == NODE_DIVIDE ? x / y : x % y;
    }
}

Reg nth_register(const Instr *instr, unsigned ordinal)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && ordinal-- == 0)
            return instr_reg(instr, i);
    return NO_REG;
}

static MemoryQuery memory_of(const Match *match)
{
    return match->memory ? *match->memory : instr_memory_query(match->root);
}

// The fault counts as met once this rule or a later one is applied.
static bool reproduces(const Node *node, Match *match)
{
    if (fault_is_fixed(match->options, node->fault))
        return false;
    for (unsigned i = 0; i < match->fault_count; i++)
        if (strcmp(match->faults[i], node->fault) == 0)
            return true;
    if (match->fault_count < MAX_FAULTS_IN_RULE)
        match->faults[match->fault_count++] = node->fault;
    return true;
}

RuleValue evaluate_node(const Node *node, Match *match)
{
    switch (node->op) {
    case NODE_LITERAL:
    case NODE_MEMORY:
        return node->literal;
    case NODE_NAMED:
        return value_of(node->operands.items[0], match);
    case NODE_QUERY_TYPE:
        return (RuleValue){.type = match->types[node->index]};
    case NODE_REGISTER:
        return (RuleValue){.reg = nth_register(match->root, node->index)};
    case NODE_GROUP:
        return value_of_group(node, match);
    case NODE_LOCAL:
        return match->locals[node->index];
    case NODE_MEMORY_TYPE:
        return (RuleValue){.type = memory_of(match).type};
    case NODE_MEMORY_BITS:
        return (RuleValue){type_bits(memory_of(match).type)};
    case NODE_MEMORY_ALIGN:
        return (RuleValue){(int64_t)memory_of(match).align};
    case NODE_MEMORY_ATOMIC:
        return (RuleValue){memory_of(match).ordering != ORDERING_NOT_ATOMIC};
    case NODE_FEATURE:
        return (RuleValue){has_feature(match->subtarget, node->feature)};
    case NODE_FAULT:
        return (RuleValue){reproduces(node, match)};
    case NODE_TYPE_OF:
        return (RuleValue){
            .type = reg_type(match->function, value_of(node->operands.items[0], match).reg)};
    case NODE_CALL:
        return call_function(node, match, NO_REG);
    case NODE_NOT:
        return (RuleValue){!number_of(node, 0, match)};
    case NODE_AND:
        return (RuleValue){number_of(node, 0, match) && number_of(node, 1, match)};
    case NODE_OR:
        return (RuleValue){number_of(node, 0, match) || number_of(node, 1, match)};
    case NODE_CHOICE:
        return (RuleValue){number_of(node, number_of(node, 0, match) ? 1 : 2, match)};
    case NODE_MEMBER:
        return (RuleValue){is_member(node, match)};
    case NODE_EQUAL:
    case NODE_UNEQUAL:
        return (RuleValue){operands_equal(node, 0, 1, match) == (node->op == NODE_EQUAL)};
    case NODE_LESS:
    case NODE_LESS_OR_EQUAL:
    case NODE_GREATER:
    case NODE_GREATER_OR_EQUAL:
    case NODE_ADD:
    case NODE_SUBTRACT:
    case NODE_MULTIPLY:
    case NODE_DIVIDE:
    case NODE_REMAINDER: {
        int64_t left = number_of(node, 0, match);
        return (RuleValue){apply_binary(node->op, left, number_of(node, 1, match))};
    }
    default:
        return emit_node(node, match, (RegList){0});
    }
}
