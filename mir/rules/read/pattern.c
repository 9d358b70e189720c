// Parses the left side of a rule: a tree of instructions, with names, literals and matchers.
#include "mir/rules/read/parser.h"

#include "mir/core/type_spelling.h"

typedef struct {
    Parser *p;
    PatternNode nodes[MAX_PATTERN_NODES];
    unsigned source_counts[MAX_PATTERN_NODES];
    unsigned count;
    bool is_repeated[MAX_PATTERN_NAMES];
} Tree;

static void parse_node(Tree *tree, unsigned parent, unsigned source);

static void parse_types(Parser *p, Text name, PatternNode *node)
{
    Type one[] = {type_from_spelling(p->compilation->target, name), NO_TYPE};
    const Type *added = type_is_valid(one[0]) ? one : find_type_set(p, name);
    if (!added) {
        parser_fail(p, name, "'%.*s' is no bank, type, set of types, flag or other qualifier",
                    TEXT_ARG(name));
        return;
    }
    if (!node->types && added != one) {
        node->types = added;
        return;
    }
    VEC(Type) types = {0};
    for (const Type *type = node->types; type && type_is_valid(*type); type++)
        VEC_PUSH(p->arena, &types, *type);
    do
        VEC_PUSH(p->arena, &types, *added);
    while (type_is_valid(*added++));
    node->types = types.items;
}

static void parse_qualifiers(Parser *p, PatternNode *node)
{
    static const NamedValue words[] = {{"once", PATTERN_ONCE},
                                       {"copied", PATTERN_COPIED},
                                       {"ordered", PATTERN_ORDERED},
                                       {"commuted", PATTERN_MAY_SWAP},
                                       {0}};
    if (!parser_accept_attached(p, ":"))
        return;
    do {
        Text name = parser_expect_name(p, "a qualifier");
        const NamedValue *word = words;
        while (word->name && !text_is(name, word->name))
            word++;
        if (word->name)
            node->flags |= word->value;
        else if (target_bank_named(p->compilation->target, name))
            node->bank = target_bank_named(p->compilation->target, name);
        else if (node->kind == PATTERN_INSTR && flag_named(name))
            node->instr_flags |= flag_named(name);
        else if (!p->compilation->has_failed)
            parse_types(p, name, node);
    } while (parser_accept_attached(p, "."));
}

static uint8_t add_group(Parser *p, Text name, RuleValueKind kind)
{
    Compilation *c = p->compilation;
    if (c->group_count == MAX_PATTERN_NAMES || find_binding(p, name)) {
        parser_fail(p, name,
                    find_binding(p, name) ? "the pattern has this name already"
                                          : "the pattern has too many names");
        return 0;
    }
    Node *node = make_node(p, NODE_GROUP, kind, name.data, (NodeList){0});
    node->index = c->group_count++;
    if (!text_is(name, "_"))
        VEC_PUSH(p->arena, &c->operands, (Binding){name, node});
    return (uint8_t)node->index;
}

// What a plain name stands for at this place of the instruction.
static RuleValueKind source_kind(const Parser *p, const PatternNode *parent, unsigned source)
{
    const OpcodeInfo *info = target_opcode_info(p->compilation->target, parent->opcode);
    if (!parent->opcode)
        return RULE_OPERAND;
    if (source == 0 && (parent->opcode == G_ICMP || parent->opcode == G_FCMP))
        return RULE_PREDICATE;
    bool is_immediate = opcode_operand_letter(info, opcode_result_count(info) + source) == 'i';
    return is_immediate && !p->compilation->dialect->emit ? RULE_NUMBER : RULE_OPERAND;
}

static void parse_leaf_name(Tree *tree, PatternNode *node, RuleValueKind kind)
{
    Parser *p = tree->p;
    Text name = parser_expect_name(p, "a name");
    const Node *earlier = find_binding(p, name);
    bool is_repeated = earlier && earlier->op == NODE_GROUP &&
                       (!node->matcher || strcmp(node->matcher->binds, "r") == 0);
    node->kind = is_repeated ? PATTERN_REPEATED_NAME : PATTERN_NAME;
    node->name = is_repeated ? (uint8_t)earlier->index : add_group(p, name, kind);
    tree->is_repeated[node->name] |= is_repeated;
    parse_qualifiers(p, node);
}

static void parse_matcher(Tree *tree, PatternNode *node)
{
    Parser *p = tree->p;
    node->matcher = find_matcher(p, parser_expect_name(p, "a matcher"));
    parser_expect(p, "(");
    if (!node->matcher)
        return;
    parse_leaf_name(tree, node, kind_of_letter(node->matcher->binds[0]));
    for (const char *letter = node->matcher->binds + 1; *letter; letter++) {
        parser_expect(p, ",");
        add_group(p, parser_expect_name(p, "a name"), kind_of_letter(*letter));
    }
    parser_expect(p, ")");
}

static void parse_literal(Parser *p, PatternNode *node)
{
    Text start = p->token;
    const Node *value = parse_any_expression(p);
    if (value->op != NODE_LITERAL || (value->kind != RULE_NUMBER && value->kind != RULE_PREDICATE))
        parser_fail(p, start, "expected a whole number or a predicate");
    node->kind = PATTERN_LITERAL;
    node->literal = value->literal.number;
}

static void parse_sources(Tree *tree, unsigned index)
{
    Parser *p = tree->p;
    PatternNode *node = &tree->nodes[index];
    node->kind = PATTERN_INSTR;
    parse_operation(p, &node->opcode, &node->intrinsic);
    parse_qualifiers(p, node);
    if (!parser_accept_attached(p, "("))
        return;
    unsigned *count = &tree->source_counts[index];
    for (; p->kind != TOKEN_EOF && !parser_accept(p, ")"); ++*count) {
        if (*count > 0 && !parser_accept(p, ","))
            parser_fail(p, p->token, "expected ',' or ')'");
        if (*count == UINT8_MAX)
            parser_fail(p, p->token, "the pattern is too large");
        if (parser_at_name_before(p, ":") || !parser_accept(p, "_"))
            parse_node(tree, index, *count);
    }
}

static void parse_node(Tree *tree, unsigned parent, unsigned source)
{
    Parser *p = tree->p;
    if (tree->count == MAX_PATTERN_NODES) {
        parser_fail(p, p->token, "the pattern is too large");
        return;
    }
    unsigned index = tree->count++;
    PatternNode *node = &tree->nodes[index];
    *node = (PatternNode){.parent = (uint8_t)parent, .source = (uint8_t)source};
    tree->source_counts[index] = 0;
    const char *start = p->token.data;
    if (index > 0 && parser_at_name_before(p, "=")) {
        node->flags = PATTERN_LABELLED;
        node->label = add_group(p, parser_expect_name(p, "a name"), RULE_OPERAND);
        parser_advance(p);
    }
    if (index == 0 || at_operation(p))
        parse_sources(tree, index);
    else if (p->kind != TOKEN_NAME || (p->token.data[0] >= 'A' && p->token.data[0] <= 'Z'))
        parse_literal(p, node);
    else if (parser_at_name_before(p, "("))
        parse_matcher(tree, node);
    else
        parse_leaf_name(tree, node, source_kind(p, &tree->nodes[parent], source));
    node->text = parser_origin(p, start).text;
}

// NULL for a source that the pattern says nothing about.
static const PatternNode *source_node(const Tree *tree, unsigned parent, unsigned source)
{
    for (unsigned i = parent + 1; i < tree->count; i++)
        if (tree->nodes[i].parent == parent && tree->nodes[i].source == source)
            return &tree->nodes[i];
    return NULL;
}

static bool matches_anything(const Tree *tree, const PatternNode *node)
{
    return !node || (node->kind == PATTERN_NAME && !tree->is_repeated[node->name]);
}

// A constant stays on the right.
static bool may_swap(const Tree *tree, unsigned index)
{
    const PatternNode *right = source_node(tree, index, 1);
    if (tree->source_counts[index] < 2 || (tree->nodes[index].flags & PATTERN_ORDERED) ||
        (right && (right->kind == PATTERN_LITERAL || right->opcode == G_CONSTANT)))
        return false;
    return !matches_anything(tree, source_node(tree, index, 0)) || !matches_anything(tree, right);
}

// (NAME, ...) = before the root names its results, which statements then define.
static void parse_results(Parser *p)
{
    Bindings *operands = &p->compilation->operands;
    do {
        Text name = parser_expect_name(p, "a name");
        Node *node = make_node(p, NODE_REGISTER, RULE_OPERAND, name.data, (NodeList){0});
        node->index = operands->count;
        node->is_declared = !p->compilation->dialect->emit;
        VEC_PUSH(p->arena, operands, (Binding){name, node});
    } while (parser_accept(p, ","));
    parser_expect(p, ")");
    parser_expect(p, "=");
}

// After the root, `: t` names the type of its first operand, and `: s64` asks for that type.
static void parse_root_type(Parser *p, PatternNode *root)
{
    Text name = parser_expect_name(p, "a type, or a name for it");
    if (p->compilation->has_failed)
        return;
    if (type_is_valid(type_from_spelling(p->compilation->target, name)) || find_type_set(p, name)) {
        parse_types(p, name, root);
        return;
    }
    const Node *result = make_node(p, NODE_REGISTER, RULE_OPERAND, name.data, (NodeList){0});
    const Node *type = convert_node(p, result, RULE_TYPE);
    VEC_PUSH(p->arena, &p->compilation->operands, (Binding){name, type});
}

static void check_results(Parser *p, const PatternNode *root, unsigned named, Text where)
{
    const OpcodeInfo *info = target_opcode_info(p->compilation->target, root->opcode);
    if (root->opcode && root->opcode != G_UNMERGE_VALUES && named > 0 &&
        named != opcode_result_count(info))
        parser_fail(p, where, "%s has %u results, not %u", info->name, opcode_result_count(info),
                    named);
}

const Pattern *parse_pattern(Parser *p)
{
    Tree tree;
    tree.p = p;
    tree.count = 0;
    memset(tree.is_repeated, 0, sizeof tree.is_repeated);
    Text start = p->token;
    if (parser_accept(p, "("))
        parse_results(p);
    unsigned named_results = p->compilation->operands.count;
    parse_node(&tree, 0, 0);
    check_results(p, tree.nodes, named_results, start);
    if (parser_accept(p, ":"))
        parse_root_type(p, tree.nodes);
    for (unsigned i = 0; p->compilation->dialect->commutes && i < tree.count; i++)
        if (may_swap(&tree, i))
            tree.nodes[i].flags |= PATTERN_MAY_SWAP;

    Pattern *pattern = ARENA_NEW(p->arena, Pattern);
    *pattern =
        (Pattern){arena_copy(p->arena, tree.nodes, tree.count * sizeof(PatternNode)), tree.count};
    return pattern;
}
