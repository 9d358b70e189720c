// What combines may name on any target, and how their results take effect.
#include "legalizer/combiner/combiner.h"

#include "legalizer/combiner/order.h"
#include "legalizer/combiner/values.h"
#include "mir/build/ops.h"
#include "mir/core/arithmetic.h"

// Narrows `to` so that it can serve the users of `from`.
static bool constrain_like(Function *function, Reg to, Reg from)
{
    const VirtualReg *old = reg_info(function, from);
    VirtualReg *new = reg_info(function, to);
    if (!type_equal(old->type, new->type))
        return false;
    if (!old->reg_class && !old->bank)
        return true;
    if (!new->reg_class && !new->bank) {
        new->reg_class = old->reg_class;
        new->bank = old->bank;
        return true;
    }
    if (!old->reg_class || !new->reg_class)
        return old->bank == new->bank;
    RegClassId common = function->target->common_subclass(old->reg_class, new->reg_class);
    new->reg_class = common ? common : new->reg_class;
    return common != 0;
}

static void redirect_uses(Function *function, Reg from, Reg to)
{
    for (Operand *use = NULL; !reg_equal(from, to) && (use = reg_first_use(function, from));)
        instr_set_reg(use->parent, operand_index(use), to);
}

void replace_uses(Builder *b, Reg from, Reg to)
{
    if (!constrain_like(b->function, to, from)) {
        build_copy(b, from, to);
        return;
    }
    reg_set_type(b->function, to, type_of(b, from));
    redirect_uses(b->function, from, to);
}

Outcome replace_result(Combiner *c, Reg value)
{
    // Like llc's, the verifier can let an instruction read its own result.
    if (reg_equal(value, instr_result(c->match.root)))
        return OUTCOME_UNABLE;
    replace_uses(&c->builder, instr_result(c->match.root), value);
    return OUTCOME_REPLACED;
}

bool is_legal(const Combiner *c, Query query)
{
    return match_legality(&c->match, query) == ACTION_LEGAL;
}

static bool is_legal_or_widened(const Combiner *c, Query query)
{
    return is_legal(c, query) || match_legality(&c->match, query) == ACTION_WIDEN;
}

bool is_allowed(const Combiner *c, Query query)
{
    return c->kind == COMBINER_PRELEGALIZER || is_legal(c, query);
}

bool is_constant_allowed(const Combiner *c, Type type)
{
    return is_allowed(c, QUERY(G_CONSTANT, type_element(type))) &&
           (!type_is_vector(type) ||
            is_allowed(c, QUERY(G_BUILD_VECTOR, type, type_element(type))));
}

static bool has_more_users(const Function *function, Reg a, Reg b)
{
    const Operand *x = reg_first_use(function, a);
    const Operand *y = reg_first_use(function, b);
    for (x = next_user(x, NULL), y = next_user(y, NULL); x && y; y = next_user(y, y->parent))
        x = next_user(x, x->parent);
    return x != NULL;
}

static Opcode defining_opcode(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    return def ? def->opcode : NO_OPCODE;
}

// The root's operation, on other sources.
static Reg build_again(Match *match, const RuleValue *given)
{
    const Instr *root = match->root;
    Type type = reg_type(match->function, given[0].reg);
    Dest dest = match_dest(match, type);
    bool has_two_types = strcmp(instr_info(root)->signature, "0=01") == 0;
    if ((!has_two_types && strcmp(instr_info(root)->signature, "0=00") != 0) ||
        !type_equal(dest_type(match->builder, dest), type) ||
        !type_equal(has_two_types ? instr_type(root, 2) : type,
                    reg_type(match->function, given[1].reg)))
        return NO_REG;
    return build_op(match->builder, root->opcode, dest, given[0].reg, given[1].reg);
}

#define COMBINER match_combiner(match)
#define FUNCTION (match->function)
#define ARENA (match->function->arena)
#define K(index) (*given[index].constant)
#define BITWISE_FUNCTION(name, operation) \
    CONSTANT_FUNCTION(name, operation(ARENA, K(0), wide_zext(ARENA, K(1), K(0).bits)))
#define ASK(name, test, ...) \
    RULE_FUNCTION(name, number, test(COMBINER, QUERY((Opcode)given[0].number, __VA_ARGS__)))

ASK(legal, is_legal, given[1].type)
ASK(legal_for_two, is_legal, given[1].type, given[2].type)
ASK(legal_or_widened, is_legal_or_widened, given[1].type)
ASK(allowed, is_allowed, given[1].type)
ASK(allowed_for_two, is_allowed, given[1].type, given[2].type)
RULE_FUNCTION(constant_allowed, number, is_constant_allowed(COMBINER, given[0].type))
RULE_FUNCTION(before_legalizer, number, COMBINER->kind == COMBINER_PRELEGALIZER)
RULE_FUNCTION(after_banks, number, COMBINER->kind == COMBINER_REGBANK)
RULE_FUNCTION(replaceable, number,
              reg_can_replace(FUNCTION, instr_result(match->root), given[0].reg))
RULE_FUNCTION(undefined, number, reg_is_undef(FUNCTION, given[0].reg))
RULE_FUNCTION(same_value, number, regs_have_same_value(FUNCTION, given[0].reg, given[1].reg))
RULE_FUNCTION(any_constant, number, reg_is_any_constant(FUNCTION, given[0].reg))
RULE_FUNCTION(is_splat, number, reg_splat(FUNCTION, given[0].reg, &(WideInt){0}))
RULE_FUNCTION(is_float_splat, number, reg_float_splat(FUNCTION, given[0].reg, false, &(Float){0}))
RULE_FUNCTION(more_users, number, has_more_users(FUNCTION, given[0].reg, given[1].reg))
RULE_FUNCTION(opcode_of, number, defining_opcode(FUNCTION, given[0].reg))
RULE_FUNCTION(sign_bits, number, reg_sign_bits(FUNCTION, given[0].reg))
RULE_FUNCTION(known_high_bits, number, known_leading_zeros(reg_known_bits(FUNCTION, given[0].reg)))
RULE_FUNCTION(again, reg, build_again(match, given))
RULE_FUNCTION(swapped, number, predicate_swapped((Predicate)given[0].number))
RULE_FUNCTION(inverted, number, predicate_inverse((Predicate)given[0].number))
RULE_FUNCTION(optimizes_for_size, number, ir_attribute(FUNCTION->ir, "optsize", NULL))
RULE_FUNCTION(minimizes_size, number, ir_attribute(FUNCTION->ir, "minsize", NULL))
RULE_FUNCTION(fuses_always, number, match->options->fuses_always)
RULE_FUNCTION(leading_zeros, number, wide_leading_zeros(K(0)))
RULE_FUNCTION(trailing_zeros, number, wide_trailing_zeros(K(0)))
RULE_FUNCTION(trailing_ones, number, wide_trailing_ones(K(0)))
RULE_FUNCTION(count_ones, number, wide_count_ones(K(0)))
BITWISE_FUNCTION(bit_and, wide_and)
BITWISE_FUNCTION(bit_or, wide_or)
CONSTANT_FUNCTION(zero_extended, wide_zext(ARENA, K(1), MAX(type_element_bits(given[0].type), 1)))
CONSTANT_FUNCTION(shifted_right, wide_lshr(ARENA, K(0), (uint64_t)given[1].number))

static const RuleFunction functions[] = {
    {"legal", "c=ot", legal},
    {"legal", "c=ott", legal_for_two},
    {"legal_or_widened", "c=ot", legal_or_widened},
    {"allowed", "c=ot", allowed},
    {"allowed", "c=ott", allowed_for_two},
    {"constant_allowed", "c=t", constant_allowed},
    {"before_legalizer", "c=", before_legalizer},
    {"after_banks", "c=", after_banks},
    {"replaceable", "c=r", replaceable},
    {"undefined", "c=r", undefined},
    {"same_value", "c=rr", same_value},
    {"any_constant", "c=r", any_constant},
    {"is_splat", "c=r", is_splat},
    {"is_float_splat", "c=r", is_float_splat},
    {"more_users", "c=rr", more_users},
    {".opcode", "o=r", opcode_of},
    {"sign_bits", "n=r", sign_bits},
    {"leading_zeros", "n=r", known_high_bits},
    {"again", "!r=rr", again},
    {"swapped", "p=p", swapped},
    {"inverted", "p=p", inverted},
    {"optsize", "c=", optimizes_for_size},
    {"minsize", "c=", minimizes_size},
    {"fuses_always", "c=", fuses_always},
    {"leading_zeros", "n=k", leading_zeros},
    {"trailing_zeros", "n=k", trailing_zeros},
    {"trailing_ones", "n=k", trailing_ones},
    {"count_ones", "n=k", count_ones},
    {"bit_and", "k=kk", bit_and},
    {"bit_or", "k=kk", bit_or},
    {"zero_extended", "k=tk", zero_extended},
    {"shifted_right", "k=kn", shifted_right},
    {0},
};

static bool bind_constant(const Match *match, Group *group,
                          bool (*find)(const Function *, Reg, WideInt *))
{
    WideInt value;
    if (!operand_is_reg(group->origin) || !find(match->function, group->origin->reg, &value))
        return false;
    group->value.constant = keep_constant(match, value);
    return true;
}

static bool match_plain(const Match *match, Group *group)
{
    return bind_constant(match, group, reg_constant);
}

static bool match_splat(const Match *match, Group *group)
{
    return bind_constant(match, group, reg_splat);
}

static bool match_float_splat(const Match *match, Group *group)
{
    Float value;
    if (!operand_is_reg(group->origin) ||
        !reg_float_splat(match->function, group->origin->reg, true, &value))
        return false;
    group->value.real = float_to_double(value);
    return true;
}

static const RuleMatcher matchers[] = {
    {"plain", "k", match_plain, .needs_constant = true},
    {"splat", "k", match_splat, .needs_constant = true},
    {"float_splat", "d", match_float_splat, .needs_constant = true},
    {0},
};

static Outcome call(Match *match, const RuleProcedure *procedure)
{
    return ((CombineProcedure)procedure->run)(CONTAINER_OF(match, Combiner, match), match->root);
}

static void replace(Match *match, Reg result, Reg value)
{
    if ((match->rule->options & COMBINE_KEEPS_KIND) &&
        reg_can_replace(match->function, result, value))
        redirect_uses(match->function, result, value);
    else
        replace_uses(match->builder, result, value);
}

const RuleDialect combine_dialect = {
    .options = (const char *const[]){"no-reuse", "keeps-kind", NULL},
    .constant_of = reg_splat,
    .call = call,
    .replace_result = replace,
    .vocabulary = {(const RuleFunction *const[]){functions, NULL},
                   (const RuleMatcher *const[]){matchers, NULL}},
};
