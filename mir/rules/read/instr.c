// Parses the instructions that a rule emits: OPCODE:QUALIFIER.QUALIFIER(OPERAND, ...).
#include "mir/rules/read/parser.h"

enum { MAX_OPERANDS = 64, MAX_RESULT_TYPES = 16 };

bool at_operation(const Parser *p)
{
    if (p->kind != TOKEN_NAME)
        return false;
    const char *after = text_end(p->token);
    char next = after < text_end(p->text) ? *after : '\0';
    if (text_is(p->token, "llvm"))
        return next == '.';
    return text_starts_with(p->token, "G_") ||
           (p->token.data[0] >= 'A' && p->token.data[0] <= 'Z' && (next == '(' || next == ':'));
}

void parse_operation(Parser *p, Opcode *opcode, IntrinsicId *intrinsic)
{
    const Target *target = p->compilation->target;
    bool is_intrinsic = parser_at(p, "llvm");
    Suggestion suggestion = {is_intrinsic ? parser_take_word(p)
                                          : parser_expect_name(p, "an opcode")};
    if (p->compilation->has_failed)
        return;
    *intrinsic = is_intrinsic ? target->intrinsic_named(suggestion.word) : 0;
    *opcode = is_intrinsic ? NO_OPCODE : target_opcode_named(target, suggestion.word);
    if (*opcode || (*intrinsic && text_is(suggestion.word, target->intrinsics[*intrinsic].name)))
        return;
    unsigned count =
        is_intrinsic ? target->intrinsic_count : FIRST_TARGET_OPCODE + target->opcode_count;
    for (unsigned i = 1; i < count; i++)
        suggestion_offer(&suggestion,
                         rule_root_name(target, (Opcode)i, is_intrinsic ? (IntrinsicId)i : 0));
    parser_fail_unknown(p, is_intrinsic ? "intrinsic" : "opcode", &suggestion);
}

static RegClassId parse_class(Parser *p)
{
    const Target *target = p->compilation->target;
    Suggestion suggestion = {parser_expect_name(p, "a register class")};
    RegClassId reg_class =
        p->compilation->has_failed ? 0 : target->reg_class_named(suggestion.word);
    for (RegClassId i = 1; !reg_class && i < target->reg_class_count; i++)
        suggestion_offer(&suggestion, text_of(target->reg_classes[i].name));
    if (!reg_class)
        parser_fail_unknown(p, "register class", &suggestion);
    return reg_class;
}

// A type, flags, a bank or a class. An expression stands in brackets.
static void parse_qualifier(Parser *p, InstrSyntax *instr)
{
    const Target *target = p->compilation->target;
    Text name = p->token;
    bool is_target = p->compilation->dialect->emit != NULL;
    if (is_target && p->kind == TOKEN_NAME && target->reg_class_named(name)) {
        instr->reg_class = parse_class(p);
        return;
    }
    if (!is_target &&
        (target_bank_named(target, name) || (instr->intrinsic && text_is(name, "none")))) {
        instr->bank = target_bank_named(target, name);
        instr->has_no_result = !instr->bank;
        parser_advance(p);
        return;
    }
    const Node *value = NULL;
    if (parser_accept(p, "(")) {
        value = parse_any_expression(p);
        parser_expect(p, ")");
    } else if (p->kind == TOKEN_NAME && (value = find_named_value(p, name))) {
        parser_advance(p);
    } else if (is_target) {
        parse_class(p);
        return;
    } else {
        value = refuse_call(p, name, (NodeList){0});
    }
    if (value->emits)
        parser_fail(p, name, "a qualifier cannot emit instructions");
    if (value->kind != RULE_FLAGS)
        value = require_kind(p, value, RULE_TYPE, name.data);
    NodeList *list = value->kind == RULE_FLAGS ? &instr->flags : &instr->types;
    VEC_PUSH(p->arena, list, value);
}

static uint8_t parse_role(Parser *p, const OpcodeInfo *info)
{
    const RuleLanguage *language = p->compilation->book->language;
    Suggestion suggestion = {parser_expect_name(p, "the name of an operand")};
    for (unsigned role = 1; role < language->role_count; role++)
        if (text_is(suggestion.word, language->role_names[role]))
            return (uint8_t)role;
    for (unsigned i = 0; info->operands && i < opcode_operand_count(info); i++)
        suggestion_offer(&suggestion, text_of(language->role_names[info->operands[i].target_role]));
    parser_fail_unknown(p, "operand", &suggestion);
    return 0;
}

// [ROLE= or $REGISTER=]VALUE[.SUB_REGISTER][:CLASS]
static const Node *parse_target_operand(Parser *p, const OpcodeInfo *info)
{
    const char *start = p->token.data;
    OperandSyntax syntax = {0};
    const Node *value = NULL;
    if (parser_at_name_before(p, "="))
        syntax.role = parse_role(p, info);
    else
        value = parse_any_expression(p);
    if (parser_accept(p, "=")) {
        if (value && (value->op != NODE_LITERAL || value->kind != RULE_OPERAND))
            parser_fail(p, (Text){start, 0}, "expected an operand's name or a physical register");
        syntax.copied_to = value ? value->literal.reg : NO_REG;
        value = parse_any_expression(p);
    }
    if (!value)
        return placeholder(p);
    if (parser_accept(p, "."))
        syntax.sub_reg =
            p->compilation->target->sub_reg_named(parser_expect_name(p, "a sub-register"));
    if (parser_accept(p, ":"))
        syntax.reg_class = parse_class(p);
    if (value->kind != RULE_NUMBER || syntax.sub_reg || syntax.reg_class)
        if (value->kind != RULE_PREDICATE && value->kind != RULE_CONDITION)
            require_kind(p, value, RULE_OPERAND, start);
    if (!syntax.role && !syntax.sub_reg && !syntax.reg_class && !reg_is_valid(syntax.copied_to))
        return value;
    Node *node = make_node(p, NODE_OPERAND, value->kind, start, NODES(value));
    node->operand = syntax;
    return node;
}

static const Node *parse_generic_operand(Parser *p)
{
    const char *start = p->token.data;
    const Node *value = parse_any_expression(p);
    bool is_value = value->kind == RULE_NUMBER || value->kind == RULE_REAL ||
                    value->kind == RULE_CONSTANT || value->kind == RULE_PREDICATE ||
                    value->kind == RULE_CONDITION;
    return is_value ? value : require_kind(p, value, RULE_OPERAND, start);
}

static bool operand_fits(Opcode opcode, char letter, RuleValueKind kind)
{
    if (opcode == G_CONSTANT || opcode == G_FCONSTANT)
        return opcode == G_FCONSTANT ? kind == RULE_REAL
                                     : kind == RULE_NUMBER || kind == RULE_CONSTANT;
    if (letter == '_' && (opcode == G_ICMP || opcode == G_FCMP))
        return kind == RULE_PREDICATE;
    return kind != RULE_PREDICATE &&
           (letter != 'i' || kind == RULE_NUMBER || kind == RULE_CONSTANT);
}

static void check_generic(Parser *p, const Node *node, const OpcodeInfo *info)
{
    const InstrSyntax *instr = node->instr;
    Text name = {node->origin.text.data, strlen(info->name)};
    unsigned results = opcode_result_count(info);
    unsigned wanted = opcode_operand_count(info) - results;
    uint32_t special = OPCODE_LOADS | OPCODE_STORES | OPCODE_PHI | OPCODE_TERMINATOR;
    bool is_root =
        p->compilation->roots.count > 0 && text_is(p->compilation->roots.items[0], info->name);
    if (!(info->properties & OPCODE_GENERIC) && instr->opcode != OP_COPY)
        parser_fail(p, name, "only selection emits target instructions");
    else if (opcode_is_intrinsic(instr->opcode))
        parser_fail(p, name, "write the intrinsic's name in place of the opcode");
    else if ((info->properties & special) && !(instr->is_in_place && is_root))
        parser_fail(p, name, "a rule cannot emit memory accesses, PHIs or branches");
    else if (node->operands.count < wanted ||
             (node->operands.count > wanted && !opcode_is_variadic(info)))
        parser_fail(p, name, "%s takes %u operands, not %u", info->name, wanted,
                    node->operands.count);
    for (unsigned i = 0; i < MIN(wanted, node->operands.count); i++)
        if (!operand_fits(instr->opcode, opcode_operand_letter(info, results + i),
                          node->operands.items[i]->kind))
            parser_fail(p, name, "operand %u of %s cannot be %s", i + 1, info->name,
                        kind_names[node->operands.items[i]->kind]);
}

const Node *parse_emitted_instr(Parser *p, bool is_in_place)
{
    Text name = p->token;
    bool is_target = p->compilation->dialect->emit != NULL;
    InstrSyntax *instr = ARENA_NEW(p->arena, InstrSyntax);
    instr->is_in_place = is_in_place;
    parse_operation(p, &instr->opcode, &instr->intrinsic);
    const OpcodeInfo *info = target_opcode_info(p->compilation->target, instr->opcode);
    if (instr->opcode && !is_in_place &&
        (p->token.data != p->previous_end || (!parser_at(p, "(") && !parser_at(p, ":"))))
        return make_literal(p, RULE_OPCODE, name.data, (RuleValue){instr->opcode});
    if (parser_accept_attached(p, ":")) {
        do
            parse_qualifier(p, instr);
        while (parser_accept_attached(p, "."));
    }
    NodeList operands = {0};
    parser_expect(p, "(");
    while (p->kind != TOKEN_EOF && !parser_accept(p, ")")) {
        if (operands.count > 0 && !parser_accept(p, ","))
            parser_fail(p, p->token, "expected ',' or ')'");
        const Node *operand = is_target ? parse_target_operand(p, info) : parse_generic_operand(p);
        VEC_PUSH(p->arena, &operands, operand);
    }
    if (operands.count > MAX_OPERANDS || instr->types.count > MAX_RESULT_TYPES)
        parser_fail(p, name, "an instruction in a rule has at most %d operands and %d types",
                    MAX_OPERANDS, MAX_RESULT_TYPES);
    if (is_target && (instr->intrinsic || (info->properties & OPCODE_GENERIC)))
        parser_fail(p, name, "selection emits target instructions only");
    if (is_in_place && (is_target || instr->intrinsic || instr->opcode == G_CONSTANT ||
                        instr->opcode == G_FCONSTANT || instr->opcode == G_UNMERGE_VALUES))
        parser_fail(p, name, "an instruction cannot become this one in place");
    if (p->compilation->has_failed)
        return placeholder(p);

    bool has_result = instr->opcode ? opcode_result_count(info) > 0 : !instr->has_no_result;
    Node *node = make_node(p, NODE_INSTR, has_result && !is_in_place ? RULE_OPERAND : RULE_NOTHING,
                           name.data, operands);
    node->instr = instr;
    node->emits = true;
    if (!is_target && instr->opcode)
        check_generic(p, node, info);
    return node;
}
