// Matches a rule's pattern against instructions. Nothing here changes the function.
#include "mir/analysis/query.h"
#include "mir/rules/interpreter.h"

typedef struct {
    const Pattern *pattern;
    Match *match;
    Mismatch *mismatch;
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

const WideInt *keep_constant(const Match *match, WideInt value)
{
    return arena_copy(match->function->arena, &value, sizeof value);
}

void match_begin(Match *match, Rulebook *book, Instr *root, Builder *builder)
{
    match->subtarget = root->function->subtarget;
    match->options = module_options(root->function->module);
    match->book = book;
    match->types = NULL;
    match->memory = NULL;
    match->function = root->function;
    match->root = root;
    match->builder = builder;
    match->error = NULL;
    match->fault_count = 0;
    match->has_sieve = false;
}

void match_sift_root(Match *match)
{
    const Instr *root = match->root;
    Reg result = root->operand_count > 0 ? instr_result(root) : NO_REG;
    match->sieve =
        instr_sieve(root, rulebook_language(match->book)->bank_of(match->function, result));
    match->has_sieve = true;
}

const RuleDialect *match_dialect(const Match *match)
{
    return rulebook_language(match->book)->dialects[match->rule->kind];
}

bool meets_features(const Rule *rule, const Subtarget *subtarget)
{
    for (unsigned i = 0; i < rule->features.count; i++) {
        FeatureId feature = rule->features.items[i];
        bool wanted = !(feature & WITHOUT_FEATURE);
        if (has_feature(subtarget, feature & (WITHOUT_FEATURE - 1)) != wanted)
            return false;
    }
    return true;
}

static bool miss(const Search *search, unsigned index, const char *reason)
{
    if (search->mismatch && (!search->mismatch->reason || index > search->mismatch->node))
        *search->mismatch = (Mismatch){index, reason};
    return false;
}

static bool is_among(Type type, const Type *types)
{
    while (type_is_valid(*types) && !type_equal(*types, type))
        types++;
    return type_is_valid(*types);
}

static bool has_given_type_and_bank(const Search *search, unsigned index, const Operand *operand)
{
    const PatternNode *node = &search->pattern->nodes[index];
    const Match *match = search->match;
    if (!operand_is_reg(operand))
        return miss(search, index, "is no register");
    if (node->types && !is_among(reg_type(match->function, operand->reg), node->types))
        return miss(search, index, "has another type");
    return !node->bank ||
           rulebook_language(match->book)->bank_of(match->function, operand->reg) == node->bank ||
           miss(search, index, "is in another bank");
}

static inline bool has_type_and_bank(const Search *search, unsigned index, const Operand *operand)
{
    const PatternNode *node = &search->pattern->nodes[index];
    return (!node->types && !node->bank) || has_given_type_and_bank(search, index, operand);
}

static bool equals_literal(const Match *match, const Operand *operand, int64_t literal)
{
    const RuleDialect *dialect = match_dialect(match);
    WideInt value;
    switch (operand->kind) {
    case OPERAND_IMM:
        return operand->imm == literal;
    case OPERAND_PREDICATE:
        return operand->predicate == literal;
    case OPERAND_INT:
        return operand->integer.bits <= 64 && wide_to_signed(operand->integer) == literal;
    case OPERAND_REG:
        return (dialect->constant_of ? dialect->constant_of : reg_constant_through_casts)(
                   match->function, operand->reg, &value) &&
               value.bits <= 64 && wide_to_signed(value) == literal;
    default:
        return false;
    }
}

static const Instr *defining_instr(const Search *search, unsigned index, const Operand *operand)
{
    const PatternNode *node = &search->pattern->nodes[index];
    const Match *match = search->match;
    Reg reg = operand_is_reg(operand) ? operand->reg : NO_REG;
    if (node->flags & PATTERN_COPIED)
        reg = reg_through_copies(match->function, reg);
    const Instr *instr = reg_def(match->function, reg);
    const char *reason = NULL;
    if (!instr || !reg_equal(instr_result(instr), reg) || operand->sub_reg ||
        (node->intrinsic ? instr_intrinsic(instr) != node->intrinsic
                         : instr->opcode != node->opcode))
        reason = "is defined by something else";
    else if ((node->flags & PATTERN_ONCE) && !reg_only_use(match->function, reg))
        reason = "has other uses";
    else if (match_dialect(match)->can_fold && !match_dialect(match)->can_fold(instr, match->root))
        reason = "cannot be moved here";
    if (!reason)
        return instr;
    miss(search, index, reason);
    return NULL;
}

// A constant becomes an immediate, and a register loses its flags.
static void set_plain(Operand *plain, const Operand *operand)
{
    if (operand_is_reg(operand)) {
        plain->kind = OPERAND_REG;
        plain->reg = operand->reg;
        plain->sub_reg = operand->sub_reg;
    } else if (operand->kind == OPERAND_INT) {
        *plain = imm_operand(wide_to_signed(operand->integer));
    } else {
        *plain =
            operand->kind == OPERAND_FLOAT ? imm_operand((int64_t)operand->real.bits) : *operand;
    }
}

static void bind(Group *group, const Operand *operand)
{
    group->origin = operand;
    group->build = NULL;
    group->is_built_for_each_use = false;
    group->count = 1;
    memset(&group->arguments[0], 0, sizeof(Argument));
    set_plain(&group->arguments[0].operand, operand);
    group->value.number = operand->kind == OPERAND_PREDICATE ? operand->predicate
                          : operand->kind == OPERAND_IMM     ? operand->imm
                                                             : 0;
}

static bool match_name(const Search *search, unsigned index, const Operand *operand)
{
    const PatternNode *node = &search->pattern->nodes[index];
    const Match *match = search->match;
    Group *group = &search->match->groups[node->name];
    bind(group, operand);
    if ((node->flags & PATTERN_ONCE) &&
        !(operand_is_reg(operand) && reg_only_use(match->function, operand->reg)))
        return miss(search, index, "has other uses");
    if (!node->matcher)
        return true;
    for (unsigned i = 1; node->matcher->binds[i]; i++)
        bind(group + i, operand);
    return node->matcher->match(match, group) || miss(search, index, "is not of that form");
}

static bool is_same_value(const Match *match, const PatternNode *node, const Operand *operand)
{
    const Operand *first = match->groups[node->name].origin;
    if (!operand_is_reg(first) || !operand_is_reg(operand))
        return first->kind == operand->kind &&
               (first->kind == OPERAND_IMM
                    ? first->imm == operand->imm
                    : first->kind == OPERAND_PREDICATE && first->predicate == operand->predicate);
    if (!(node->flags & PATTERN_COPIED))
        return reg_equal(first->reg, operand->reg);
    return reg_equal(reg_through_copies(match->function, first->reg),
                     reg_through_copies(match->function, operand->reg));
}

// Matches the rest of the pattern with `instr` at this node, in either order of its sources.
static bool match_sources(Search *search, unsigned index, const Instr *instr)
{
    const PatternNode *node = &search->pattern->nodes[index];
    if ((instr->flags & node->instr_flags) != node->instr_flags)
        return miss(search, index, "lacks a flag");
    search->instrs[index] = instr;
    search->is_swapped[index] = false;
    if (match_from(search, index + 1))
        return true;
    search->is_swapped[index] = true;
    return (node->flags & PATTERN_MAY_SWAP) && instr_is(instr, OPCODE_COMMUTES) &&
           match_from(search, index + 1);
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

static bool match_leaf(const Search *search, unsigned index, const Operand *operand)
{
    const PatternNode *node = &search->pattern->nodes[index];
    if (node->kind == PATTERN_NAME)
        return match_name(search, index, operand);
    bool holds = node->kind == PATTERN_LITERAL
                     ? equals_literal(search->match, operand, node->literal)
                     : is_same_value(search->match, node, operand);
    return holds || miss(search, index, "is another value");
}

static bool guard_holds(Match *match)
{
    const Rule *rule = match->rule;
    if (rule->unread) {
        read_rest_of_rule(rule);
        if (!meets_features(rule, match->subtarget))
            return false;
    }
    return !rule->guard || evaluate_node(rule->guard, match).number;
}

static bool match_from(Search *search, unsigned index)
{
    if (index == search->pattern->node_count)
        return search->mismatch || guard_holds(search->match);
    const PatternNode *node = &search->pattern->nodes[index];
    const Operand *operand = operand_at(search, node);
    if (!operand)
        return miss(search, index, "is not there");
    if (!has_type_and_bank(search, index, operand))
        return false;
    if (node->flags & PATTERN_LABELLED)
        bind(&search->match->groups[node->label], operand);
    if (node->kind != PATTERN_INSTR)
        return match_leaf(search, index, operand) && match_from(search, index + 1);
    const Instr *instr = defining_instr(search, index, operand);
    return instr && match_sources(search, index, instr);
}

bool pattern_matches(const Rule *rule, Match *match, Mismatch *mismatch)
{
    const Instr *root = match->root;
    Search search;
    search.pattern = rule->pattern;
    search.match = match;
    search.mismatch = mismatch;
    match->rule = rule;
    return (root->operand_count == 0 || has_type_and_bank(&search, 0, root->operands)) &&
           match_sources(&search, 0, root);
}

bool rule_matches(const Rule *rule, Match *match)
{
    if (!meets_features(rule, match->subtarget))
        return false;
    if (rule->pattern)
        return pattern_matches(rule, match, NULL);
    match->rule = rule;
    return guard_holds(match);
}
