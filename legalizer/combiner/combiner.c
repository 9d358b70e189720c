// One walk from the top of the function. After each combine, dead code goes, and the instructions
// around the change are tried next. The order is llc's, as it shows in the result.
#include "legalizer/combiner/combiner.h"

#include "legalizer/combiner/order.h"
#include "mir/build/ops.h"
#include "mir/core/worklist.h"

// A function may take this many combines, and more for each of its operands.
enum { SPARE_STEPS = 10000, STEPS_PER_OPERAND = 16, STEPS_TO_FIND_CYCLE = 256 };

typedef struct {
    Combiner combiner;
    Observer observer;
    Function *function;
    Worklist pending;
    Worklist touched;      // made or changed by this step
    RegList released;      // those that lost a use in this step
    VEC(bool) is_released; // by register
    uint64_t steps_left;
} Driver;

static void release_sources(Driver *d, const Instr *instr)
{
    Arena *arena = d->function->arena;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_use(operand) || operand_is_implicit(operand) ||
            !reg_is_virtual(operand->reg))
            continue;
        while (d->is_released.count <= reg_index(operand->reg))
            VEC_PUSH(arena, &d->is_released, false);
        if (!d->is_released.items[reg_index(operand->reg)])
            VEC_PUSH(arena, &d->released, operand->reg);
        d->is_released.items[reg_index(operand->reg)] = true;
    }
}

static void on_inserted(Observer *observer, Instr *instr)
{
    worklist_push(&CONTAINER_OF(observer, Driver, observer)->touched, instr);
}

static void on_changing(Observer *observer, Instr *instr)
{
    Driver *d = CONTAINER_OF(observer, Driver, observer);
    if (worklist_has(&d->touched, instr))
        return;
    release_sources(d, instr);
    worklist_push(&d->touched, instr);
}

static void on_erasing(Observer *observer, Instr *instr)
{
    Driver *d = CONTAINER_OF(observer, Driver, observer);
    worklist_remove(&d->pending, instr);
    worklist_remove(&d->touched, instr);
    release_sources(d, instr);
}

static bool erase_if_dead(Instr *instr)
{
    if (!instr_is_dead(instr))
        return false;
    salvage_debug_values(instr);
    instr_erase(instr);
    return true;
}

static void push_users(Driver *d, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count && operand_is_def(&instr->operands[i]); i++)
        FOR_EACH_USE(use, d->function, instr_reg(instr, i))
            if (!(use->reg_flags & REG_DEBUG))
                worklist_push(&d->pending, use->parent);
}

static void finish_step(Driver *d)
{
    for (Instr *instr = NULL; (instr = worklist_pop(&d->touched));) {
        if (erase_if_dead(instr))
            continue;
        push_users(d, instr);
        worklist_push(&d->pending, instr);
    }
    while (d->released.count > 0) {
        Reg reg = VEC_POP(&d->released);
        d->is_released.items[reg_index(reg)] = false;
        Instr *def = reg_def(d->function, reg);
        if (!def || erase_if_dead(def))
            continue;
        const Operand *last_use = reg_only_user(d->function, reg);
        if (last_use)
            worklist_push(&d->pending, last_use->parent);
        worklist_push(&d->pending, def);
    }
}

// The legalizer leaves no dead code, so only the first combiner looks for it everywhere.
static void fill_worklist(Driver *d)
{
    BlockList blocks = function_reverse_post_order(d->function);
    for (unsigned i = blocks.count; i-- > 0;) {
        for (Instr *instr = blocks.items[i]->last, *previous; instr; instr = previous) {
            previous = instr_prefetch(instr->previous);
            if (d->combiner.kind == COMBINER_PRELEGALIZER && erase_if_dead(instr))
                continue;
            worklist_push(&d->pending, instr);
            d->steps_left += STEPS_PER_OPERAND * (uint64_t)instr->operand_count;
        }
    }
}

// Gives the rule that applied, or NULL.
static const Rule *combine_instr(Driver *d, Instr *instr, RuleList rules, CseTable *cse,
                                 RuleListener *listener)
{
    Combiner *c = &d->combiner;
    match_begin(&c->match, d->function->rules, instr, &c->builder);
    if (listener && listener->before_matching)
        listener->before_matching(listener, rules, &c->match);
    for (unsigned i = 0; i < rules.count && !c->match.error; i++) {
        const Rule *rule = rules.items[i];
        if (!rule_may_match(rule, &c->match) || !rule_matches(rule, &c->match))
            continue;
        builder_at(&c->builder, instr);
        c->builder.cse = rule->options & COMBINE_NO_REUSE ? NULL : cse;
        Outcome outcome = rule_apply(rule, &c->match);
        if (outcome == OUTCOME_REPLACED)
            instr_erase(instr);
        if (outcome != OUTCOME_UNABLE)
            return rule;
    }
    return NULL;
}

static void note_cycling(Arena *arena, RuleList *cycle, const Rule *rule)
{
    for (unsigned i = 0; i < cycle->count; i++)
        if (rule_origin_equal(cycle->items[i]->origin, rule->origin))
            return;
    VEC_PUSH(arena, cycle, rule);
}

static CombineResult run_worklist(Driver *d, CombineOrder *order, RuleListener *listener)
{
    CseTable *cse = d->combiner.builder.cse;
    CombineResult result = {0};
    for (Instr *instr = NULL;
         !result.endless && !result.misfit && (instr = worklist_pop(&d->pending));) {
        RuleList rules = combines_for(order, instr);
        if (rules.count == 0)
            continue;
        if (listener)
            listener->before_step(listener, instr);
        const Rule *rule = combine_instr(d, instr, rules, cse, listener);
        result.misfit = d->combiner.match.error ? instr : NULL;
        if (rule)
            finish_step(d);
        if (listener)
            listener->after_step(listener, rule);
        if (!rule)
            continue;
        if (--d->steps_left < STEPS_TO_FIND_CYCLE)
            note_cycling(d->function->arena, &result.cycle, rule);
        result.endless = d->steps_left == 0 ? instr : NULL;
    }
    d->combiner.builder.cse = cse;
    return result;
}

CombineResult combine_function(Function *function, Rulebook *book, const CombineRow *rows,
                               CombinerKind kind, RuleListener *listener)
{
    Text unknown = {0};
    CombineOrder *order = open_combine_order(book, function, rows, kind, &unknown);
    if (!order)
        return (CombineResult){.unknown_switch = unknown};
    function->rules = book;
    Driver d = {.combiner.kind = kind,
                .observer = {on_inserted, on_erasing, on_changing, on_changing},
                .function = function,
                .steps_left = SPARE_STEPS};

    bool reuses = kind == COMBINER_PRELEGALIZER;
    d.combiner.builder = reuses ? reusing_builder(function) : plain_builder(function);
    fill_worklist(&d);
    function_add_observer(function, &d.observer);
    CombineResult result = run_worklist(&d, order, listener);
    function_remove_observer(function, &d.observer);
    if (reuses)
        builder_finish(&d.combiner.builder);
    return result;
}
