// Two stacks drive the work: instructions, and the artifacts (casts, merges and their kin) that
// actions leave behind. Each round empties the first by the rules and then the second by the
// combiner. Both start in reverse post-order, so that users are met before what they use.
#include "legalizer/legalizer.h"

#include "legalizer/artifacts/artifacts.h"
#include "mir/core/limits.h"
#include "mir/core/worklist.h"

// No sound chain of rules comes near this length, so a longer one is taken for a cycle.
enum { MAX_CHAIN = 512, LONGEST_CYCLE = 64, MAX_VISITS_PER_INSTR = 2000 };

// Where an instruction came from.
typedef struct {
    const LegalizeStep *cause;
    uint32_t chain_length;
    uint32_t root;        // the id of the user's instruction
    uint32_t descendants; // counted in the root's entry
} Lineage;

typedef struct {
    Builder builder;
    Observer observer;
    Rulebook *rules;
    RuleContext context;
    LegalizeListener *listener;
    Worklist instrs;
    Worklist artifacts;
    InstrList retry_list; // artifacts that no rule could handle, but that may yet combine
    VEC(Lineage) lineages;
    Lineage current; // for the instructions that are created now
    uint64_t visits;
    uint64_t max_instrs;
    LegalizeResult result;
} Legalizer;

Decision legalizer_decide(Builder *b, const Query *query)
{
    RuleContext context = {b->function->subtarget, module_options(b->function->module)};
    return rulebook_decide(b->function->rules, &context, query);
}

Action legalizer_action(Builder *b, Opcode opcode, Type type0, Type type1)
{
    return legalizer_decide(b, &(Query){.opcode = opcode, .types = {type0, type1}}).action;
}

static Lineage *lineage_of(Legalizer *legalizer, uint32_t id)
{
    while (legalizer->lineages.count <= id)
        VEC_PUSH(legalizer->builder.arena, &legalizer->lineages,
                 (Lineage){.root = legalizer->lineages.count});
    return &legalizer->lineages.items[id];
}

static bool is_artifact(const Legalizer *legalizer, const Instr *instr)
{
    Opcode opcode = instr->opcode;
    return opcode_is_extension(opcode) || opcode_is_merge(opcode) || opcode == G_TRUNC ||
           opcode == G_UNMERGE_VALUES || opcode == G_EXTRACT ||
           (opcode == G_INSERT && legalizer->context.options->insert_is_artifact);
}

static void enqueue(Observer *observer, Instr *instr)
{
    Legalizer *legalizer = CONTAINER_OF(observer, Legalizer, observer);
    if (opcode_needs_legalizing(instr->opcode))
        worklist_push(is_artifact(legalizer, instr) ? &legalizer->artifacts : &legalizer->instrs,
                      instr);
}

static void on_inserted(Observer *observer, Instr *instr)
{
    Legalizer *legalizer = CONTAINER_OF(observer, Legalizer, observer);
    *lineage_of(legalizer, instr->id) = legalizer->current;
    lineage_of(legalizer, legalizer->current.root)->descendants++;
    enqueue(observer, instr);
}

static void on_erasing(Observer *observer, Instr *instr)
{
    Legalizer *legalizer = CONTAINER_OF(observer, Legalizer, observer);
    worklist_remove(&legalizer->instrs, instr);
    worklist_remove(&legalizer->artifacts, instr);
}

static bool fail(Legalizer *legalizer, Instr *instr, FailureKind failure)
{
    Query query = query_of_instr(instr);
    legalizer->result = (LegalizeResult){.failure = failure,
                                         .instr = instr,
                                         .decision = legalizer_decide(&legalizer->builder, &query),
                                         .cause = lineage_of(legalizer, instr->id)->cause};
    return false;
}

static bool fail_for_cycle(Legalizer *legalizer, Instr *instr)
{
    fail(legalizer, instr, FAILURE_CYCLE);
    LegalizeResult *result = &legalizer->result;
    const LegalizeStep *step = result->cause;
    for (unsigned taken = 0; step && taken < LONGEST_CYCLE; taken++, step = step->cause) {
        bool is_new = true;
        for (unsigned i = 0; i < result->cycle.count; i++)
            is_new &= !rule_origin_equal(result->cycle.items[i], step->decision.origin);
        if (is_new)
            VEC_PUSH(legalizer->builder.arena, &result->cycle, step->decision.origin);
    }
    return false;
}

// Does the new type differ from the old in the way that the action says?
static bool makes_progress(const Query *query, const Decision *decision)
{
    Type old = query->types[decision->type_index];
    Type new = decision->type;
    if (!type_is_valid(old) || !type_is_valid(new) || type_is_scalable(new))
        return false;
    switch (decision->action) {
    case ACTION_WIDEN:
        return type_element_bits(new) > type_element_bits(old) &&
               type_element_count(new) == type_element_count(old);
    case ACTION_NARROW:
        return type_bits(new) < type_bits(old);
    case ACTION_FEWER:
        return type_element_count(new) < type_element_count(old) &&
               type_equal(type_element(new), type_element(old));
    case ACTION_MORE:
        return type_element_count(new) > type_element_count(old) &&
               type_equal(type_element(new), type_element(old));
    default:
        return type_bits(new) == type_bits(old) && !type_equal(new, old);
    }
}

static Outcome apply(Builder *b, Instr *instr, const Decision *decision)
{
    switch (decision->action) {
    case ACTION_UNSUPPORTED:
        return OUTCOME_UNABLE;
    case ACTION_LEGAL:
        return OUTCOME_LEGAL;
    case ACTION_LOWER:
        return action_lower(b, instr);
    case ACTION_CUSTOM:
        return action_custom(b, instr, decision->custom);
    default: {
        Retype retype = opcode_retype(instr->opcode, decision->action);
        return retype ? retype(b, instr, decision->type_index, decision->type) : OUTCOME_UNABLE;
    }
    }
}

static void begin_step(Legalizer *legalizer, Instr *instr, const Decision *decision)
{
    legalizer->current = *lineage_of(legalizer, instr->id);
    builder_at(&legalizer->builder, instr);
    if (legalizer->listener)
        legalizer->listener->before_step(legalizer->listener, instr, decision);
}

static void end_step(Legalizer *legalizer, Instr *instr, Outcome outcome)
{
    if (legalizer->listener && legalizer->listener->after_step)
        legalizer->listener->after_step(legalizer->listener, instr, outcome);
}

static Outcome take_step(Legalizer *legalizer, Instr *instr, const Query *query,
                         const Decision *decision)
{
    Builder *b = &legalizer->builder;
    begin_step(legalizer, instr, decision);
    if (decision->action != ACTION_LEGAL) {
        LegalizeStep *step = ARENA_NEW(b->arena, LegalizeStep);
        *step = (LegalizeStep){legalizer->current.cause, *query, *decision};
        legalizer->current.cause = step;
        legalizer->current.chain_length++;
    }
    Outcome outcome = apply(b, instr, decision);
    action_conclude(b, instr, outcome);
    if (outcome == OUTCOME_CHANGED) {
        lineage_of(legalizer, instr->id)->cause = legalizer->current.cause;
        lineage_of(legalizer, instr->id)->chain_length = legalizer->current.chain_length;
    }
    end_step(legalizer, instr, outcome);
    return outcome;
}

static bool is_within_bounds(Legalizer *legalizer, Instr *instr)
{
    Lineage lineage = *lineage_of(legalizer, instr->id);
    if (lineage.chain_length > MAX_CHAIN)
        return fail_for_cycle(legalizer, instr);
    if (lineage_of(legalizer, lineage.root)->descendants > MAX_EXPANSION ||
        instr->function->instr_id_count > legalizer->max_instrs ||
        ++legalizer->visits > (uint64_t)MAX_VISITS_PER_INSTR * instr->function->instr_id_count)
        return fail(legalizer, instr, FAILURE_TOO_LARGE);
    return true;
}

static bool legalize_instr(Legalizer *legalizer, Instr *instr)
{
    Query query = query_of_instr(instr);
    Decision decision = rulebook_decide(legalizer->rules, &legalizer->context, &query);
    legalizer->builder.debug_location = instr->debug_location;
    if (decision.rule)
        rulebook_note_fired(legalizer->rules, decision.rule);
    if (decision.action == ACTION_LEGAL && !legalizer->listener)
        return true;

    bool is_sound = !action_retypes(decision.action) || makes_progress(&query, &decision);
    if (is_sound && take_step(legalizer, instr, &query, &decision) != OUTCOME_UNABLE)
        return true;
    if (!is_artifact(legalizer, instr))
        return fail(legalizer, instr, is_sound ? FAILURE_UNABLE : FAILURE_BAD_RULE);
    VEC_PUSH(legalizer->builder.arena, &legalizer->retry_list, instr);
    return true;
}

static bool combine_artifact_or_defer(Legalizer *legalizer, Instr *artifact)
{
    const Metadata *last_location = legalizer->builder.debug_location;
    begin_step(legalizer, artifact, NULL);
    // As in llc, what replaces a truncation or a merge starts with the location of the step before.
    if (artifact->opcode == G_TRUNC || opcode_is_merge(artifact->opcode))
        legalizer->builder.debug_location = last_location;
    Outcome outcome = combine_artifact(&legalizer->builder, artifact);
    end_step(legalizer, artifact, outcome);
    if (outcome == OUTCOME_UNABLE)
        worklist_push(&legalizer->instrs, artifact);
    return true;
}

static bool drain(Legalizer *legalizer, Worklist *list, bool (*visit)(Legalizer *, Instr *))
{
    for (Instr *instr = NULL; (instr = worklist_pop(list));) {
        if (instr_is_dead(instr)) {
            salvage_debug_values(instr);
            instr_erase_with_sources(instr);
        } else if (!is_within_bounds(legalizer, instr) || !visit(legalizer, instr)) {
            return false;
        }
    }
    return true;
}

// Only new artifacts can give those on the retry list something to combine with.
static bool retry_artifacts(Legalizer *legalizer)
{
    bool has_new_artifacts = legalizer->artifacts.count > 0;
    for (unsigned i = 0; i < legalizer->retry_list.count && !has_new_artifacts; i++) {
        Instr *artifact = legalizer->retry_list.items[i];
        if (artifact->block)
            return fail(legalizer, artifact, FAILURE_UNABLE);
    }
    while (legalizer->retry_list.count > 0) {
        Instr *artifact = VEC_POP(&legalizer->retry_list);
        if (artifact->block)
            worklist_push(&legalizer->artifacts, artifact);
    }
    return true;
}

LegalizeResult legalize_function(Function *function, Rulebook *rules, LegalizeListener *listener)
{
    function->rules = rules;
    Legalizer legalizer = {
        .builder = reusing_builder(function),
        .observer = {.inserted = on_inserted, .erasing = on_erasing, .changed = enqueue},
        .rules = rules,
        .context = {function->subtarget, module_options(function->module)},
        .listener = listener,
        .max_instrs = MAX_EXPANSION + (uint64_t)MAX_MEAN_EXPANSION * function->instr_id_count,
    };
    BlockList blocks = function_reverse_post_order(function);
    for (unsigned i = 0; i < blocks.count; i++) {
        FOR_EACH_INSTR(instr, blocks.items[i])
            enqueue(&legalizer.observer, instr);
    }

    function_add_observer(function, &legalizer.observer);
    while (drain(&legalizer, &legalizer.instrs, legalize_instr) && retry_artifacts(&legalizer) &&
           drain(&legalizer, &legalizer.artifacts, combine_artifact_or_defer) &&
           legalizer.instrs.count > 0)
        continue;
    function_remove_observer(function, &legalizer.observer);
    builder_finish(&legalizer.builder);
    return legalizer.result;
}
