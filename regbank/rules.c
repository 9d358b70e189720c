// Reads bank rules.
#include "regbank/rules.h"

#include "mir/rules/read/parser.h"

static const Demand *parse_demands(Parser *p)
{
    VEC(Demand) demands = {0};
    while (!at_guards(p) && !parser_at(p, "<-") && (demands.count == 0 || parser_accept(p, ","))) {
        Suggestion suggestion = {parser_expect_name(p, "a demand")};
        const Compilation *c = p->compilation;
        const RuleConstant *demand = c->book->language->vocabularies[c->entry->kind]->constants;
        const RuleConstant *found = find_constant(p, suggestion.word);
        for (; !found && demand->name; demand++)
            suggestion_offer(&suggestion, text_of(demand->name));
        if (!found)
            parser_fail_unknown(p, "demand", &suggestion);
        VEC_PUSH(p->arena, &demands, found ? (Demand)found->value : 0);
    }
    VEC_PUSH(p->arena, &demands, 0);
    return demands.items;
}

// [alternative[(COST)]] DEMAND, ... <- DEMAND, ...
static void parse_mapping(Parser *p, Rule *rule)
{
    Mapping *mapping = ARENA_NEW(p->arena, Mapping);
    rule->action = mapping;
    mapping->cost = 1;
    mapping->is_alternative = parser_accept(p, "alternative");
    if (mapping->is_alternative && parser_accept(p, "(")) {
        uint64_t cost = 0;
        if (!text_to_unsigned(p->token, &cost) || cost > UINT16_MAX)
            parser_fail(p, p->token, "expected a cost of at most %d", UINT16_MAX);
        mapping->cost = (uint32_t)cost;
        parser_advance(p);
        parser_expect(p, ")");
    }
    mapping->results = parse_demands(p);
    parser_expect(p, "<-");
    mapping->sources = parse_demands(p);
}

const RuleDialect bank_dialect = {.parse_action = parse_mapping};

const Rule *first_bank_rule(RuleList rules, Match *match)
{
    for (unsigned i = 0; i < rules.count; i++) {
        const Mapping *mapping = rules.items[i]->action;
        if (!mapping->is_alternative && rule_matches(rules.items[i], match))
            return rules.items[i];
    }
    return NULL;
}

Demand mapping_demand(const Mapping *mapping, const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    if (!operand_is_reg(operand) || !type_is_valid(instr_type(instr, index)))
        return 0;
    bool is_result = operand_is_def(operand);
    const Demand *demand = is_result ? mapping->results : mapping->sources;
    for (unsigned i = 0; i < index && demand[0] && demand[1]; i++)
        if (operand_is_reg(&instr->operands[i]) && operand_is_def(&instr->operands[i]) == is_result)
            demand++;
    return *demand;
}
