// Matches a pattern's tree against instructions. Nothing here changes the function.
#include "isel/select/pattern.h"

#include "mir/analysis/query.h"

typedef struct {
    const Pattern *pattern;
    Match *match;
    const Instr *instrs[MAX_PATTERN_NODES];
    bool is_swapped[MAX_PATTERN_NODES];
} Search;

static bool match_from(Search *search, unsigned index);

bool set_group_to(Group *group, const Argument *arguments, unsigned count)
{
    memcpy(group->arguments, arguments, count * sizeof(Argument));
    group->count = count;
    return true;
}

static bool meets_guards(const Pattern *pattern, const Subtarget *subtarget)
{
    for (unsigned i = 0; i < pattern->guard_count; i++) {
        FeatureId guard = pattern->guards[i];
        bool wanted = !(guard & WITHOUT_FEATURE);
        if (has_feature(subtarget, guard & (WITHOUT_FEATURE - 1)) != wanted)
            return false;
    }
    return true;
}

static bool is_among(Type type, const Type *types)
{
    if (type_has_pointers(type))
        type.word &= ~TYPE_BITS_MASK;
    while (type_is_valid(*types) && !type_equal(*types, type))
        types++;
    return type_is_valid(*types);
}

static bool has_type_and_bank(const Match *match, const PatternNode *node, const Operand *operand)
{
    if (!node->types && !node->bank)
        return true;
    if (!operand_is_reg(operand))
        return false;
    if (node->types && !is_among(reg_type(match->function, operand->reg), node->types))
        return false;
    return !node->bank ||
           match->selector->target->bank_of(match->function, operand->reg) == node->bank;
}

static bool equals_literal(const Function *function, const Operand *operand, int64_t literal)
{
    WideInt value;
    switch (operand->kind) {
    case OPERAND_IMM:
        return operand->imm == literal;
    case OPERAND_PREDICATE:
        return operand->predicate == literal;
    case OPERAND_INT:
        return operand->integer.bits <= 64 && wide_to_signed(operand->integer) == literal;
    case OPERAND_REG:
        return reg_constant_through_casts(function, operand->reg, &value) && value.bits <= 64 &&
               wide_to_signed(value) == literal;
    default:
        return false;
    }
}

// May the root do this instruction's work at its own place?
static bool can_fold(const Instr *instr, const Instr *root)
{
    if (instr->next == root)
        return true;
    if (instr_is(instr, OPCODE_CONVERGENT) && instr->block != root->block)
        return false;
    return !instr_is(instr, OPCODE_LOADS | OPCODE_STORES | OPCODE_SIDE_EFFECTS) &&
           instr_explicit_count(instr) == instr->operand_count;
}

static const Instr *defining_instr(const Match *match, const PatternNode *node, Reg reg)
{
    if (node->flags & NODE_COPIED)
        reg = reg_through_copies(match->function, reg);
    const Instr *instr = reg_def(match->function, reg);
    if (!instr || !reg_equal(instr_result(instr), reg))
        return NULL;
    if (node->intrinsic ? instr_intrinsic(instr) != node->intrinsic : instr->opcode != node->opcode)
        return NULL;
    if ((node->flags & NODE_ONCE) && !reg_only_use(match->function, reg))
        return NULL;
    return can_fold(instr, match->root) ? instr : NULL;
}

// A constant becomes an immediate, and a register loses its flags.
static Argument argument_of(const Operand *operand)
{
    if (operand_is_reg(operand))
        return use_part(operand->reg, operand->sub_reg);
    if (operand->kind == OPERAND_INT)
        return imm(wide_to_signed(operand->integer));
    if (operand->kind == OPERAND_FLOAT)
        return imm((int64_t)operand->real.bits);
    return operand_argument(*operand);
}

static bool bind(Match *match, const PatternNode *node, const Operand *operand)
{
    Group *group = &match->groups[node->name];
    group->origin = operand;
    group->build = NULL;
    group->is_built_for_each_use = false;
    group->count = 1;
    group->arguments[0] = argument_of(operand);
    return !node->matcher || node->matcher(match, group);
}

static bool is_same_value(const Match *match, const PatternNode *node, const Operand *operand)
{
    const Operand *first = match->groups[node->name].origin;
    if (!operand_is_reg(first) || !operand_is_reg(operand))
        return false;
    if (!(node->flags & NODE_COPIED))
        return reg_equal(first->reg, operand->reg);
    return reg_equal(reg_through_copies(match->function, first->reg),
                     reg_through_copies(match->function, operand->reg));
}

// Matches the rest of the pattern with `instr` at this node, in either order of its sources.
static bool match_sources(Search *search, unsigned index, const Instr *instr)
{
    search->instrs[index] = instr;
    search->is_swapped[index] = false;
    if (match_from(search, index + 1))
        return true;
    search->is_swapped[index] = true;
    return (search->pattern->nodes[index].flags & NODE_MAY_SWAP) &&
           instr_is(instr, OPCODE_COMMUTES) && match_from(search, index + 1);
}

static const Operand *operand_at(const Search *search, const PatternNode *node)
{
    const Instr *parent = search->instrs[node->parent];
    unsigned index = node->source;
    if (search->is_swapped[node->parent] && index < 2)
        index ^= 1;
    index += instr_result_count(parent) + opcode_is_intrinsic(parent->opcode);
    return index < parent->operand_count ? &parent->operands[index] : NULL;
}

static bool match_from(Search *search, unsigned index)
{
    Match *match = search->match;
    if (index == search->pattern->node_count)
        return !search->pattern->condition || search->pattern->condition(match);

    const PatternNode *node = &search->pattern->nodes[index];
    const Operand *operand = operand_at(search, node);
    if (!operand || !has_type_and_bank(match, node, operand))
        return false;
    if (node->kind == NODE_INSTR) {
        const Instr *instr =
            operand_is_reg(operand) ? defining_instr(match, node, operand->reg) : NULL;
        return instr && match_sources(search, index, instr);
    }
    bool holds = node->kind == NODE_LITERAL
                     ? equals_literal(match->function, operand, node->literal)
                 : node->kind == NODE_NAME ? bind(match, node, operand)
                                           : is_same_value(match, node, operand);
    return holds && match_from(search, index + 1);
}

bool pattern_matches(const Pattern *pattern, Match *match)
{
    const Instr *root = match->root;
    if (!meets_guards(pattern, match->subtarget) ||
        (root->operand_count > 0 && !has_type_and_bank(match, pattern->nodes, root->operands)))
        return false;
    Search search;
    search.pattern = pattern;
    search.match = match;
    return match_sources(&search, 0, root);
}
