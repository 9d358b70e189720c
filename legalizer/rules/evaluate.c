// Answers queries. Legalization, `explain`, `compare` and `sweep` all come through here.
#include "legalizer/rules/book.h"

enum { MAX_ARGUMENTS = 8, CACHED_DECISIONS = 512 };

static int64_t number_of(const Node *node, unsigned operand, const RuleContext *context,
                         const Query *query)
{
    return evaluate_node(node->operands.items[operand], context, query).number;
}

static bool is_member(const Node *node, const RuleContext *context, const Query *query)
{
    int64_t first = number_of(node, 0, context, query);
    for (unsigned tuple = node->width; tuple < node->operands.count; tuple += node->width) {
        bool is_equal = number_of(node, tuple, context, query) == first;
        for (unsigned i = 1; i < node->width && is_equal; i++)
            is_equal =
                number_of(node, tuple + i, context, query) == number_of(node, i, context, query);
        if (is_equal)
            return true;
    }
    return false;
}

static RuleValue call_function(const Node *node, const RuleContext *context, const Query *query)
{
    RuleValue arguments[MAX_ARGUMENTS] = {{0}};
    for (unsigned i = 0; i < node->operands.count; i++)
        arguments[i] = evaluate_node(node->operands.items[i], context, query);
    return node->function->call(context, arguments);
}

// Types compare as their words. Arithmetic wraps.
static int64_t apply_binary(NodeOperator op, int64_t x, int64_t y)
{
    switch (op) {
    case NODE_EQUAL:
        return x == y;
    case NODE_UNEQUAL:
        return x != y;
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

RuleValue evaluate_node(const Node *node, const RuleContext *context, const Query *query)
{
    switch (node->op) {
    case NODE_LITERAL:
    case NODE_MEMORY:
        return node->literal;
    case NODE_NAMED:
        return evaluate_node(node->operands.items[0], context, query);
    case NODE_QUERY_TYPE:
        return (RuleValue){.type = query->types[node->type_index]};
    case NODE_MEMORY_TYPE:
        return (RuleValue){.type = query->memory.type};
    case NODE_MEMORY_BITS:
        return (RuleValue){type_bits(query->memory.type)};
    case NODE_MEMORY_ALIGN:
        return (RuleValue){(int64_t)query->memory.align};
    case NODE_MEMORY_ATOMIC:
        return (RuleValue){query->memory.ordering != ORDERING_NOT_ATOMIC};
    case NODE_FEATURE:
        return (RuleValue){has_feature(context->subtarget, node->feature)};
    case NODE_CALL:
        return call_function(node, context, query);
    case NODE_NOT:
        return (RuleValue){!number_of(node, 0, context, query)};
    case NODE_AND:
        return (RuleValue){number_of(node, 0, context, query) &&
                           number_of(node, 1, context, query)};
    case NODE_OR:
        return (RuleValue){number_of(node, 0, context, query) ||
                           number_of(node, 1, context, query)};
    case NODE_CHOICE:
        return (RuleValue){
            number_of(node, number_of(node, 0, context, query) ? 1 : 2, context, query)};
    case NODE_MEMBER:
        return (RuleValue){is_member(node, context, query)};
    default:
        return (RuleValue){apply_binary(node->op, number_of(node, 0, context, query),
                                        number_of(node, 1, context, query))};
    }
}

Decision decide_by_rules(RuleList rules, const RuleContext *context, const Query *query)
{
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = &rules.items[i];
        if (rule->guard && !evaluate_node(rule->guard, context, query).number)
            continue;
        Decision decision = {rule->action, rule->type_index, .custom = rule->custom};
        if (rule->is_shorthand) {
            decision = decide_by_rules(rule->body, context, query);
            if (!decision.origin.file)
                continue;
        } else if (rule->type) {
            decision.type = evaluate_node(rule->type, context, query).type;
        }
        decision.origin = rule->origin;
        return decision;
    }
    return (Decision){ACTION_UNSUPPORTED};
}

typedef struct {
    uint32_t generation;
    Query query;
    Decision decision;
} CachedDecision;

struct DecisionCache {
    FeatureSet features;
    bool new_load_legality;
    uint32_t generation; // entries of another were decided for other features
    CachedDecision *entries[CACHED_DECISIONS];
};

bool query_equal(const Query *a, const Query *b)
{
    return a->opcode == b->opcode && a->intrinsic == b->intrinsic &&
           memcmp(a->types, b->types, sizeof a->types) == 0 &&
           type_equal(a->memory.type, b->memory.type) && a->memory.align == b->memory.align &&
           a->memory.ordering == b->memory.ordering;
}

static CachedDecision *cache_entry(Rulebook *book, const RuleContext *context, const Query *query)
{
    if (!book->cache)
        book->cache = ARENA_NEW(book->arena, DecisionCache);
    DecisionCache *cache = book->cache;
    if (memcmp(&cache->features, &context->subtarget->features, sizeof(FeatureSet)) != 0 ||
        cache->new_load_legality != context->options->new_load_legality) {
        cache->features = context->subtarget->features;
        cache->new_load_legality = context->options->new_load_legality;
        cache->generation++;
    }

    uint64_t hash =
        hash_mix(query->opcode | (uint64_t)query->intrinsic << 16, query->memory.align << 32);
    hash = hash_mix(hash_mix(hash, query->types[0].word), query->types[1].word);
    CachedDecision **entry = &cache->entries[(hash >> 32) % CACHED_DECISIONS];
    if (!*entry)
        *entry = ARENA_NEW(book->arena, CachedDecision);
    return *entry;
}

Decision rulebook_decide(Rulebook *book, const RuleContext *context, const Query *query)
{
    CachedDecision *entry = cache_entry(book, context, query);
    if (entry->generation == book->cache->generation && query_equal(&entry->query, query))
        return entry->decision;

    Decision decision = {ACTION_UNSUPPORTED};
    if (!query_is_scalable(query))
        decision = decide_by_rules(rules_for_query(book, query), context, query);
    *entry = (CachedDecision){book->cache->generation, *query, decision};
    return decision;
}

bool query_is_scalable(const Query *query)
{
    for (unsigned i = 0; i < MAX_TYPE_INDICES; i++)
        if (type_is_scalable(query->types[i]))
            return true;
    return type_is_scalable(query->memory.type);
}

Query query_of_instr(const Instr *instr)
{
    Query query = {.opcode = instr->opcode, .intrinsic = instr_intrinsic(instr)};
    if (query.intrinsic && instr_result_count(instr) > 0)
        query.types[0] = instr_type(instr, 0);

    unsigned operand = 0;
    for (const char *c = instr_info(instr)->signature; *c && operand < instr->operand_count; c++) {
        if (is_digit(*c) && !type_is_valid(query.types[*c - '0']))
            query.types[*c - '0'] = instr_type(instr, operand);
        operand += *c != '=';
    }
    if (instr->opcode == G_UNMERGE_VALUES)
        query.types[1] = instr_type(instr, instr_result_count(instr));

    if (instr->memory_count > 0) {
        const MemoryOperand *memory = instr->memory[0];
        query.memory = (MemoryQuery){memory->type, memory_align(memory), memory->ordering};
    }
    return query;
}
