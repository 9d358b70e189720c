// Answers queries. Legalization, `explain`, `compare` and `sweep` all come through here.
#include "legalizer/rules/rules.h"

#include "mir/support/map.h"

enum { CACHED_DECISIONS = 512 };

void match_begin_query(Match *match, Rulebook *book, const RuleContext *context, const Query *query)
{
    match->subtarget = context->subtarget;
    match->options = context->options;
    match->book = book;
    match->types = query->types;
    match->memory = &query->memory;
    match->function = NULL;
    match->root = NULL;
    match->error = NULL;
}

RuleList rules_for_query(Rulebook *book, const Query *query)
{
    return rulebook_rules(book, RULES_LEGALITY, NULL, query->opcode, query->intrinsic);
}

static Decision decide_among(RuleList rules, Match *match)
{
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = rules.items[i];
        const RuleAction *action = rule->action;
        if (!rule_matches(rule, match))
            continue;
        Decision decision = {action->action, action->type_index, .custom = action->custom};
        if (rule->is_shorthand) {
            decision = decide_among(rule->body, match);
            if (!decision.rule)
                continue;
        } else if (action->type) {
            decision.type = evaluate_node(action->type, match).type;
        }
        decision.rule = rule;
        decision.origin = rule->origin;
        return decision;
    }
    return (Decision){ACTION_UNSUPPORTED};
}

Decision decide_by_rules(Rulebook *book, const RuleContext *context, const Query *query)
{
    Match match;
    match_begin_query(&match, book, context, query);
    Decision decision = decide_among(rules_for_query(book, query), &match);
    if (context->subtarget->release < 23)
        decision.type = type_with_kind(decision.type, TYPE_ANY);
    return decision;
}

typedef struct {
    uint32_t generation;
    Query query;
    Decision decision;
} CachedDecision;

typedef struct {
    FeatureSet features;
    bool new_load_legality;
    uint32_t generation; // entries of another were decided for other features
    CachedDecision *entries[CACHED_DECISIONS];
} DecisionCache;

bool query_equal(const Query *a, const Query *b)
{
    return a->opcode == b->opcode && a->intrinsic == b->intrinsic &&
           memcmp(a->types, b->types, sizeof a->types) == 0 &&
           type_is_same(a->memory.type, b->memory.type) && a->memory.align == b->memory.align &&
           a->memory.ordering == b->memory.ordering;
}

static CachedDecision *cache_entry(Rulebook *book, DecisionCache *cache, const RuleContext *context,
                                   const Query *query)
{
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
        *entry = ARENA_NEW(rulebook_arena(book), CachedDecision);
    return *entry;
}

Decision rulebook_decide(Rulebook *book, const RuleContext *context, const Query *query)
{
    DecisionCache *cache = rulebook_cache(book, RULES_LEGALITY, sizeof *cache);
    CachedDecision *entry = cache_entry(book, cache, context, query);
    if (entry->generation == cache->generation && query_equal(&entry->query, query))
        return entry->decision;

    Decision decision = {ACTION_UNSUPPORTED};
    if (!query_is_scalable(query))
        decision = decide_by_rules(book, context, query);
    *entry = (CachedDecision){cache->generation, *query, decision};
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

    query.memory = instr_memory_query(instr);
    return query;
}
