// The bank selector's walk, and its choice among an instruction's rules.
#include "regbank/regbank.h"

#include "regbank/repair.h"

#define IMPOSSIBLE_RULE UINT64_MAX

typedef struct {
    Builder builder;
    const BankTarget *target;
    BankMode mode;
    RuleListener *listener;
    // By operand index, for the instruction in hand.
    uint32_t capacity;
    Placement *placements;
    Reg *originals;
    RegPair *halves;
} BankSelector;

static RegBankId operand_bank(const BankSelector *s, const Instr *instr, unsigned index)
{
    return s->target->bank_of(instr->function, instr_reg(instr, index));
}

static Placement placement_of(const BankSelector *s, const Rule *rule, const Instr *instr,
                              unsigned index)
{
    Demand demand = mapping_demand(rule->action, instr, index);
    return demand ? s->target->place(instr, index, demand) : (Placement){0};
}

static uint32_t repair_cost(const BankSelector *s, const Instr *instr, unsigned index,
                            Placement placement)
{
    if (placement.is_split)
        return s->target->split_cost;
    RegBankId bank = placement.bank ? operand_bank(s, instr, index) : 0;
    if (bank == 0 || bank == placement.bank)
        return 0;
    return operand_is_def(&instr->operands[index]) ? s->target->copy_cost(bank, placement.bank)
                                                   : s->target->copy_cost(placement.bank, bank);
}

static uint64_t rule_cost(const BankSelector *s, const Rule *rule, const Instr *instr)
{
    uint64_t total = ((const Mapping *)rule->action)->cost;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        uint32_t cost = repair_cost(s, instr, i, placement_of(s, rule, instr, i));
        if (cost == IMPOSSIBLE_COPY)
            return IMPOSSIBLE_RULE;
        total += cost;
    }
    return total;
}

// In the greedy mode, the cheapest rule that matches, and the earliest of equally cheap ones.
static const Rule *choose_rule(const BankSelector *s, RuleList rules, Match *match)
{
    const Instr *instr = match->root;
    const Rule *best = first_bank_rule(rules, match);
    if (s->mode == BANKS_FAST || !best)
        return best;
    uint64_t least = rule_cost(s, best, instr);
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = rules.items[i];
        if (!((const Mapping *)rule->action)->is_alternative || !rule_matches(rule, match))
            continue;
        uint64_t cost = rule_cost(s, rule, instr);
        if (cost < least) {
            least = cost;
            best = rule;
        }
    }
    return least != IMPOSSIBLE_RULE && rule_matches(best, match) ? best : NULL;
}

static void reserve_operands(BankSelector *s, uint32_t count)
{
    if (count <= s->capacity)
        return;
    s->capacity = 2 * count;
    s->placements = ARENA_ARRAY(s->builder.arena, Placement, s->capacity);
    s->originals = ARENA_ARRAY(s->builder.arena, Reg, s->capacity);
    s->halves = ARENA_ARRAY(s->builder.arena, RegPair, s->capacity);
}

// As in llc, repairs carry the debug location of the instruction that was mapped before.
static bool apply_rule(BankSelector *s, Instr *instr, const Rule *rule)
{
    unsigned count = instr->operand_count;
    reserve_operands(s, count);
    Mapped mapped = {instr, rule->action, s->originals, s->halves};
    // A placement may depend on banks that the repairs change.
    for (unsigned i = 0; i < count; i++) {
        s->placements[i] = placement_of(s, rule, instr, i);
        s->originals[i] = instr_reg(instr, i);
        s->halves[i] = (RegPair){0};
    }
    s->builder.source_offset = instr->source_offset;
    for (unsigned i = 0; i < count; i++) {
        Placement placement = s->placements[i];
        if (placement.bank == 0)
            continue;
        RegBankId bank = operand_bank(s, instr, i);
        if (bank == 0)
            reg_set_bank(instr->function, instr_reg(instr, i), placement.bank);
        if (placement.is_split || (bank != 0 && bank != placement.bank))
            build_repair(&s->builder, &mapped, i, placement);
    }
    builder_at(&s->builder, instr);
    return rule->procedure ? ((BankRewrite)rule->procedure->run)(&s->builder, &mapped)
                           : s->target->complete(&s->builder, &mapped);
}

static bool needs_mapping(const Instr *instr)
{
    if (instr->opcode >= FIRST_TARGET_OPCODE)
        return instr_is(instr, OPCODE_GENERIC);
    return instr->opcode != OP_IMPLICIT_DEF && instr->opcode != OP_INLINEASM &&
           instr->opcode != OP_INLINEASM_BR;
}

static bool has_registers(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]))
            return true;
    return false;
}

static bool map_instr(BankSelector *s, Instr *instr)
{
    if (opcode_is_hint(instr->opcode)) {
        reg_set_bank(instr->function, instr_result(instr), operand_bank(s, instr, 1));
        return true;
    }
    Match match;
    match_begin(&match, instr->function->rules, instr, NULL);
    RuleList rules = rules_for_instr(match.book, RULES_BANKS, instr);
    // An instruction without registers needs no rule.
    if (rules.count == 0 && !has_registers(instr)) {
        builder_at(&s->builder, instr);
        return true;
    }
    const Rule *rule = choose_rule(s, rules, &match);
    if (s->listener)
        s->listener->before_step(s->listener, instr);
    if (rule)
        match_note_fired(&match, rule);
    bool is_mapped = rule && apply_rule(s, instr, rule);
    if (s->listener)
        s->listener->after_step(s->listener, rule);
    return is_mapped;
}

Instr *select_banks(Function *function, Rulebook *rules, const BankTarget *target, BankMode mode,
                    RuleListener *listener)
{
    function->rules = rules;
    BankSelector s = {plain_builder(function), target, mode, listener};
    BlockList blocks = function_reverse_post_order(function);
    InstrList work = {0};
    for (unsigned i = 0; i < blocks.count; i++) {
        // The list is made first: new instructions have their banks already, and a rewrite may move
        // the old ones to other blocks.
        work.count = 0;
        FOR_EACH_INSTR(instr, blocks.items[i])
            if (needs_mapping(instr))
                VEC_PUSH(function->arena, &work, instr);
        for (unsigned k = 0; k < work.count; k++)
            if (!map_instr(&s, work.items[k]))
                return work.items[k];
    }
    return NULL;
}
