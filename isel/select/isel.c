// Selects from the last instruction to the first, so that a pattern still finds the generic
// instructions that it folds, and those that are left unused can be dropped on the way.
#include "isel/select/isel.h"

// The hint's source takes the place of its result, with the class that the users asked for.
static void remove_hint(Function *function, Instr *hint)
{
    Reg result = instr_result(hint);
    Reg source = instr_reg(hint, 1);
    if (reg_is_virtual(result) && reg_is_virtual(source) && reg_info(function, result)->reg_class)
        reg_set_class(function, source, reg_info(function, result)->reg_class);
    instr_erase(hint);
    reg_replace(function, result, source);
}

static bool select_instr(Selector *s, Instr *instr, RuleListener *listener)
{
    if (instr_is_dead(instr) || instr->opcode == G_INVOKE_REGION_START) {
        salvage_debug_values(instr);
        instr_erase(instr);
        return true;
    }
    if (opcode_is_hint(instr->opcode) || instr->opcode == G_CONSTANT_FOLD_BARRIER) {
        remove_hint(s->function, instr);
        return true;
    }

    RuleList rules = rules_for_instr(s->function->rules, RULES_SELECTION, instr);
    if (rules.count == 0 && !instr_is(instr, OPCODE_GENERIC))
        return true;
    if (listener)
        listener->before_step(listener, instr);
    Match match;
    Outcome outcome;
    match_begin(&match, s->function->rules, instr, &s->builder);
    builder_at(&s->builder, instr);
    const Rule *pattern = apply_first_rule(rules, &match, &outcome);
    if (outcome == OUTCOME_REPLACED)
        instr_erase(instr);
    if (listener)
        listener->after_step(listener, pattern);
    return pattern != NULL;
}

static Instr *select_block(Selector *s, Block *block, RuleListener *listener)
{
    for (Instr *instr = block->last, *previous; instr; instr = previous) {
        previous = instr_prefetch(instr->previous);
        if (!select_instr(s, instr, listener))
            return instr;
    }
    return NULL;
}

// Does it copy between virtual registers of one class?
static bool is_redundant_copy(const Function *function, const Instr *instr)
{
    if (instr->opcode != OP_COPY)
        return false;
    Reg to = instr_result(instr);
    Reg from = instr_reg(instr, 1);
    return reg_is_virtual(to) && reg_is_virtual(from) &&
           reg_info(function, to)->reg_class == reg_info(function, from)->reg_class &&
           (!instr->operands[1].sub_reg ||
            (!is_since_23(function) &&
             reproduces_fault(instr, "copy_of_a_high_half_counts_as_idle")));
}

static void clean_block(Function *function, Block *block, bool is_reached)
{
    for (Instr *instr = block->last, *previous; instr; instr = previous) {
        previous = instr_prefetch(instr->previous);
        if (!is_reached) {
            instr_erase(instr);
        } else if (is_redundant_copy(function, instr)) {
            reg_replace(function, instr_result(instr), instr_reg(instr, 1));
            instr_erase(instr);
        } else if (instr_is(instr, OPCODE_CALL) && !instr_is(instr, OPCODE_RETURN)) {
            function->frame.has_calls = true;
        }
    }
}

static bool computes_with_bfloats(const Instr *instr)
{
    if (!instr_is(instr, OPCODE_FLOAT) || instr_is(instr, OPCODE_STORES) ||
        instr->opcode == G_FNEG || instr->opcode == G_FABS || instr->opcode == G_FCOPYSIGN)
        return false;
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) && type_kind(instr_type(instr, i)) == TYPE_BFLOAT)
            return true;
    return false;
}

// A pattern for 16-bit floats would take a bf16 for a half, even in an instruction that it folds.
static Instr *first_with_bfloats(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (computes_with_bfloats(instr))
                return instr;
    return NULL;
}

Instr *select_function(Function *function, Rulebook *rules, const SelectorTarget *target,
                       RuleListener *listener)
{
    function->rules = rules;
    Instr *refused = is_since_23(function) ? first_with_bfloats(function) : NULL;
    if (refused)
        return refused;
    Selector selector = {plain_builder(function), function, target};
    BlockList order = function_reverse_post_order(function);
    bool *is_reached = ARENA_ARRAY(function->arena, bool, function->block_count);
    while (order.count > 0) {
        Block *block = VEC_POP(&order);
        is_reached[block->number] = true;
        Instr *failed = select_block(&selector, block, listener);
        if (failed)
            return failed;
    }

    FOR_EACH_BLOCK(block, function)
        clean_block(function, block, is_reached[block->number]);
    target->complete_function(function);
    for (uint32_t i = 0; i < function->regs.count; i++)
        reg_set_type(function, virtual_reg(i), NO_TYPE);
    return NULL;
}
