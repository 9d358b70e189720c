// Emits one instruction of a rule's result. Its operands are evaluated from left to right, and then
// numbers that stand for registers become constants, once their types are known.
#include "mir/build/ops.h"
#include "mir/rules/interpreter.h"
#include "mir/verify/verify.h"

enum { MAX_SOURCES = 64, MAX_RESULTS = 64, TYPE_INDICES = 10 };

typedef struct {
    const Node *node;
    Match *match;
    const OpcodeInfo *info; // NULL for an intrinsic
    RuleValue values[MAX_SOURCES];
    Type types[TYPE_INDICES];
    Type first_type; // of the first source that is a register
    Dest dests[MAX_RESULTS];
    unsigned dest_count;
    Operand sources[MAX_SOURCES];
} Emission;

Reg emit_constant(const Node *node, RuleValue value, Match *match, Dest dest)
{
    Builder *b = match->builder;
    Type type = dest_type(b, dest);
    unsigned bits = type_element_bits(type);
    if (!type_is_valid(type) || type_is_scalable(type))
        return fail_rule(match, node, "the type of this constant is not known").reg;
    if (node->kind == RULE_REAL && bits != 16 && bits != 32 && bits != 64)
        return fail_rule(match, node, "a real number needs a type of 16, 32 or 64 bits").reg;
    if (match->error)
        return NO_REG;
    if (node->kind == RULE_REAL)
        return build_fconstant(b, dest, value.real);
    if (node->kind == RULE_CONSTANT)
        return build_wide_constant(b, dest, wide_sext(b->arena, *value.constant, bits));
    return build_constant(b, dest, value.number);
}

// The signature's letter for a source. Further sources are like the last.
static char source_letter(const Emission *e, unsigned index)
{
    if (!e->info)
        return '_';
    unsigned results = opcode_result_count(e->info);
    unsigned fixed = opcode_operand_count(e->info);
    return fixed == results ? '_' : opcode_operand_letter(e->info, MIN(results + index, fixed - 1));
}

static char result_letter(const Emission *e, unsigned index)
{
    return e->info ? opcode_operand_letter(e->info, MIN(index, opcode_result_count(e->info) - 1))
                   : '_';
}

static void learn_type(Emission *e, char letter, Type type)
{
    if (!is_digit(letter))
        return;
    if (!type_is_valid(type))
        fail_rule(e->match, e->node, "this needs registers with types");
    else if (!type_is_valid(e->types[letter - '0']))
        e->types[letter - '0'] = type;
    else if (!type_equal(e->types[letter - '0'], type_with_kind(type, TYPE_ANY)))
        fail_rule(e->match, e->node, "operands of this instruction that must agree in type do not");
}

static void evaluate_sources(Emission *e)
{
    for (unsigned i = 0; i < e->node->operands.count; i++) {
        const Node *source = e->node->operands.items[i];
        e->values[i] = evaluate_node(source, e->match);
        if (source->kind != RULE_OPERAND)
            continue;
        Type type = reg_type(e->match->function, e->values[i].reg);
        learn_type(e, source_letter(e, i), type);
        if (!type_is_valid(e->first_type))
            e->first_type = type;
    }
}

// Comparisons, carries and overflow flags are conditions. Other results are like the first source.
static Type default_result_type(const Emission *e, unsigned index)
{
    Opcode opcode = e->node->instr->opcode;
    char letter = result_letter(e, index);
    if (is_digit(letter) && type_is_valid(e->types[letter - '0']))
        return e->types[letter - '0'];
    bool is_condition = index > 0 || opcode == G_ICMP || opcode == G_FCMP || opcode == G_IS_FPCLASS;
    return is_condition && type_is_valid(e->first_type) ? type_with_element(e->first_type, S1)
                                                        : e->first_type;
}

static Dest choose_dest(Emission *e, unsigned index, RegList given)
{
    const InstrSyntax *syntax = e->node->instr;
    Type stated = NO_TYPE;
    if (index < syntax->types.count || (syntax->types.count && syntax->opcode == G_UNMERGE_VALUES))
        stated =
            evaluate_node(syntax->types.items[MIN(index, syntax->types.count - 1)], e->match).type;
    if (index >= given.count || !reg_is_valid(given.items[index]))
        return bank_dest(syntax->bank, index < syntax->types.count || type_is_valid(stated)
                                           ? stated
                                           : default_result_type(e, index));
    if (type_is_valid(stated) &&
        !type_equal(stated, type_of(e->match->builder, given.items[index])))
        fail_rule(e->match, e->node, "this is not of the type that is needed here");
    return reg_dest(given.items[index]);
}

static unsigned count_results(Emission *e, RegList given)
{
    const InstrSyntax *syntax = e->node->instr;
    if (!e->info)
        return syntax->has_no_result ? 0 : MAX(MAX(syntax->types.count, given.count), 1);
    if (syntax->opcode != G_UNMERGE_VALUES)
        return opcode_result_count(e->info);
    unsigned bits = type_bits(dest_type(e->match->builder, choose_dest(e, 0, given)));
    unsigned count = bits ? type_bits(e->first_type) / bits : 0;
    if (count < 2 || count > MAX_RESULTS || count * bits != type_bits(e->first_type))
        return (unsigned)fail_rule(e->match, e->node, "the source does not split into such pieces")
            .number;
    return count;
}

static void choose_dests(Emission *e, RegList given)
{
    e->dest_count = count_results(e, given);
    for (unsigned i = 0; i < e->dest_count; i++) {
        e->dests[i] = choose_dest(e, i, given);
        Type type = dest_type(e->match->builder, e->dests[i]);
        if (!type_is_valid(type))
            fail_rule(e->match, e->node, "the type of this result is not known, or cannot exist");
        char letter = result_letter(e, i);
        learn_type(e, letter, type);
        // Constants get the kind that is asked for, where the sources have another.
        if (is_digit(letter) && i < e->node->instr->types.count && !e->match->error)
            e->types[letter - '0'] = type;
    }
}

// A shift's amount is like its value unless something says otherwise, and a condition is an s1.
static Type constant_type(Emission *e, char letter)
{
    Type result = e->dest_count ? dest_type(e->match->builder, e->dests[0]) : e->first_type;
    if (!is_digit(letter))
        return result;
    if (!type_is_valid(e->types[letter - '0']))
        e->types[letter - '0'] = e->node->instr->opcode == G_SELECT ? S1 : result;
    return e->types[letter - '0'];
}

static Operand source_operand(Emission *e, unsigned index)
{
    const Node *source = e->node->operands.items[index];
    RuleValue value = e->values[index];
    char letter = source_letter(e, index);
    if (source->kind == RULE_PREDICATE)
        return predicate_operand((Predicate)value.number);
    if (source->kind == RULE_OPERAND && !reg_is_valid(value.reg) && value.group)
        return *e->match->groups[value.group - 1].origin;
    if (source->kind == RULE_OPERAND)
        return use_operand(value.reg);
    if (!is_digit(letter) && letter != 'r' && source->kind != RULE_REAL)
        return imm_operand(source->kind == RULE_CONSTANT ? wide_to_signed(*value.constant)
                                                         : value.number);
    Dest dest = bank_dest(e->node->instr->bank, constant_type(e, letter));
    return use_operand(emit_constant(source, value, e->match, dest));
}

static InstrFlags flags_of(const Emission *e)
{
    InstrFlags flags = NO_FLAGS;
    for (unsigned i = 0; i < e->node->instr->flags.count; i++)
        flags |= (InstrFlags)evaluate_node(e->node->instr->flags.items[i], e->match).number;
    return flags;
}

// Operands that stay keep their places among their registers' uses.
static Instr *rewrite_root(const Emission *e)
{
    Instr *root = e->match->root;
    unsigned first = instr_result_count(root);
    unsigned count = e->node->operands.count;
    if (root->opcode != e->node->instr->opcode)
        instr_set_opcode(root, e->node->instr->opcode);
    while (root->operand_count > first + count)
        instr_remove_operand(root, root->operand_count - 1);
    for (unsigned i = 0; i < count; i++) {
        if (first + i == root->operand_count)
            instr_add(root, e->sources[i]);
        else if (!operand_is_reg(&e->sources[i]) || !operand_is_reg(&root->operands[first + i]) ||
                 !reg_equal(e->sources[i].reg, instr_reg(root, first + i)))
            instr_set_operand(root, first + i, e->sources[i]);
    }
    if (e->node->instr->flags.count > 0)
        instr_set_flags(root, flags_of(e));
    e->match->outcome = OUTCOME_CHANGED;
    return root;
}

static Instr *build_instr(const Emission *e)
{
    const InstrSyntax *syntax = e->node->instr;
    Builder *b = e->match->builder;
    unsigned count = e->node->operands.count;
    if (syntax->is_in_place)
        return rewrite_root(e);
    if (e->info)
        return build_request(b, &(InstrRequest){syntax->opcode, flags_of(e), e->dests,
                                                e->dest_count, e->sources, count});
    Instr *instr = build_bare_intrinsic(b, syntax->intrinsic, e->dests, e->dest_count);
    for (unsigned i = 0; i < count; i++)
        instr_add(instr, e->sources[i]);
    instr_set_flags(instr, flags_of(e));
    return instr;
}

// The builder folds what it is given, so what a user's rule asks for is verified before that.
static void verify_request(const Emission *e)
{
    Function *function = e->match->function;
    Instr *trial = instr_create(function, e->node->instr->opcode, 0);
    uint32_t reg_count = function->regs.count;
    Operand operands[MAX_RESULTS + MAX_SOURCES];
    trial->operands = operands;
    for (unsigned i = 0; i < e->dest_count; i++)
        operands[trial->operand_count++] = def_operand(dest_reg(e->match->builder, e->dests[i]));
    for (unsigned i = 0; i < e->node->operands.count; i++)
        operands[trial->operand_count++] = e->sources[i];
    for (unsigned i = 0; i < trial->operand_count; i++)
        operands[i].parent = trial;
    if (e->node->instr->is_in_place) {
        trial->memory = e->match->root->memory;
        trial->memory_count = e->match->root->memory_count;
    }
    const char *fault = find_type_fault(trial);
    function->regs.count = reg_count;
    trial->operands = NULL;
    trial->operand_count = 0;
    if (fault)
        fail_rule(
            e->match, e->node,
            text_format(function->arena, "this makes an invalid instruction: %s", fault).data);
}

static RuleValue emit_generic(const Node *node, Match *match, RegList dests)
{
    Opcode opcode = node->instr->opcode;
    Emission e;
    e.node = node;
    e.match = match;
    e.info = opcode ? target_opcode_info(match->function->target, opcode) : NULL;
    e.first_type = NO_TYPE;
    memset(e.types, 0, sizeof e.types);
    evaluate_sources(&e);
    choose_dests(&e, node->instr->is_in_place ? instr_results(match->root) : dests);
    if (match->error)
        return (RuleValue){0};
    if (opcode == G_CONSTANT || opcode == G_FCONSTANT)
        return (RuleValue){
            .reg = emit_constant(node->operands.items[0], e.values[0], match, e.dests[0])};

    for (unsigned i = 0; i < node->operands.count; i++)
        e.sources[i] = source_operand(&e, i);
    if (rulebook_is_edited(match->book) && e.info && !match->error)
        verify_request(&e);
    if (match->error)
        return (RuleValue){0};
    Instr *instr = build_instr(&e);
    match->results = e.dest_count > 1 ? instr_results(instr) : (RegList){0};
    return (RuleValue){.reg = e.dest_count ? instr_result(instr) : NO_REG};
}

// As in llc, nested target instructions are emitted from right to left.
static RuleValue emit_for_target(const Node *node, Match *match, RegList dests)
{
    RuleValue values[MAX_SOURCES];
    for (unsigned i = node->operands.count; i-- > 0;)
        values[i] = evaluate_node(node->operands.items[i], match);
    if (match->error)
        return (RuleValue){0};
    return (RuleValue){.reg = match_dialect(match)->emit(match, node, values, dests)};
}

RuleValue emit_instr(const Node *node, Match *match, RegList dests)
{
    return (match_dialect(match)->emit ? emit_for_target : emit_generic)(node, match, dests);
}
