// Writes code that a rule's pattern is likely to match. Guards and matchers are left to chance.
#include "mir/core/type_spelling.h"
#include "mir/rules/syntax.h"
#include "mir/support/bits.h"
#include "mir/text/header.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/generate/operands.h"
#include "utils/workbench/samples/intrinsics.h"

typedef struct {
    Generator *g;
    const Pattern *pattern;
    Value names[MAX_PATTERN_NAMES];
} Instance;

static Value value_for(Instance *in, const PatternNode *node, Type type, bool is_float);

// NULL for a source that the pattern says nothing about.
static const PatternNode *source_node(const Instance *in, const PatternNode *parent,
                                      unsigned source)
{
    const PatternNode *nodes = in->pattern->nodes;
    for (const PatternNode *node = parent + 1; node < nodes + in->pattern->node_count; node++)
        if (nodes + node->parent == parent && node->source == source)
            return node;
    return NULL;
}

// NO_TYPE where the node takes any.
static Type listed_type(Generator *g, const PatternNode *node)
{
    unsigned count = 0;
    while (node && node->types && type_is_valid(node->types[count]))
        count++;
    return count > 0 ? type_with_kind(node->types[below(g, count)], TYPE_ANY) : NO_TYPE;
}

// What matchers fold: modifiers, masks, high halves and offsets.
static Value foldable_value(Generator *g, Type type, bool is_float)
{
    if (type_is_pointer(type))
        return address_in(g, type_address_space(type));
    if (type_has_pointers(type) || chance(g, 30))
        return argument_of(g, type);
    if (is_float_type(type) && chance(g, is_float ? 70 : 20)) {
        Value source = foldable_value(g, type, is_float);
        return emit(g, type, "%s %s", random_word_of(g, "G_FNEG G_FABS").data, source.name);
    }
    if (is_float && type_equal(type, S32) && chance(g, 50))
        return emit(g, type, "G_FPEXT %s", foldable_value(g, S16, true).name);
    if (chance(g, 30))
        return is_float && is_float_type(type) ? float_constant_of(g, type, NULL)
                                               : constant_of(g, type, random_number(g));
    bool is_high_half = type_equal(type, S16);
    Value source = argument_of(g, is_high_half ? S32 : type);
    Value constant =
        constant_of(g, source.type, is_high_half ? 16 : ONE_OF(g, int64_t, 15, 31, 63, 16));
    source = emit(g, source.type, "%s %s, %s", is_high_half || chance(g, 25) ? "G_LSHR" : "G_AND",
                  source.name, constant.name);
    return is_high_half ? emit(g, S16, "G_TRUNC %s", source.name) : source;
}

static Value leaf_for(Instance *in, const PatternNode *node, Type type, bool is_float)
{
    Generator *g = in->g;
    char kind = node && node->matcher ? node->matcher->binds[0] : '\0';
    if (node && node->bank)
        g->uniform_share = node->bank == BANK_SGPR ? 100 : 0;
    if (type_equal(type, S1) && kind != 'k' && chance(g, 80)) {
        Value left = argument_of(g, S32);
        return emit(g, S1, "G_ICMP intpred(slt), %s, %s", left.name, argument_of(g, S32).name);
    }
    if (kind == 'r')
        return foldable_value(g, type, is_float);
    if (!kind && !chance(g, 10))
        return argument_of(g, type);
    return (kind == 'd' || (!kind && is_float)) && is_float_type(type)
               ? float_constant_of(g, type, NULL)
               : constant_of(g, type, random_number(g));
}

static void add_immediate(Instance *in, Draft *d, const PatternNode *node, const Sample *sample)
{
    Opcode opcode = sample->opcode;
    bool is_literal = node && node->kind == PATTERN_LITERAL;
    if (opcode == G_ICMP)
        add_operand(d, "intpred(%s)",
                    is_literal ? int_predicate_names[node->literal - ICMP_EQ]
                               : random_predicate(in->g, opcode));
    else if (opcode == G_FCMP)
        add_operand(d, "floatpred(%s)",
                    is_literal ? float_predicate_names[node->literal]
                               : random_predicate(in->g, opcode));
    else if (is_literal)
        add_operand(d, "%lld", (long long)node->literal);
    else if (opcode == G_SEXT_INREG)
        add_operand(d, "%u",
                    ONE_OF(in->g, unsigned, 1, 8, 16, 32) % type_element_bits(sample->types[0]));
    else
        add_operand(d, "%u", opcode == G_IS_FPCLASS ? below(in->g, 1024) : 0);
}

// The types that the pattern leaves open are guessed until they suit the result.
static Sample sample_for(Instance *in, const PatternNode *node, Type result)
{
    Generator *g = in->g;
    const OpcodeInfo *info = &shared_opcodes[node->opcode];
    Sample sample = {node->opcode};
    for (unsigned tries = 0; tries < 30; tries++) {
        sample.types[0] = tries == 0 && type_is_valid(result)
                              ? result
                              : ONE_OF(g, Type, S16, S32, S32, S32, S64, S64, V2S16, V2S32);
        if (sample_complete(&sample, 1) &&
            (!type_is_valid(result) || type_equal(sample.types[0], result)))
            break;
    }
    if (type_is_valid(result))
        sample.types[0] = result;
    for (unsigned i = opcode_result_count(info); i < opcode_operand_count(info); i++) {
        char letter = opcode_operand_letter(info, i);
        Type listed = listed_type(g, source_node(in, node, i - opcode_result_count(info)));
        if (is_digit(letter) && type_is_valid(listed) && (letter != '0' || !type_is_valid(result)))
            sample.types[letter - '0'] = listed;
    }
    return sample;
}

static void add_opcode_operands(Instance *in, Draft *d, const PatternNode *node, Type result)
{
    Sample sample = sample_for(in, node, result);
    const OpcodeInfo *info = &shared_opcodes[node->opcode];
    unsigned results = opcode_result_count(info);
    unsigned count = opcode_operand_count(info) +
                     (node->opcode == G_UNMERGE_VALUES ? 0 : opcode_is_variadic(info));
    for (unsigned i = 0; i < count; i++) {
        char letter = opcode_operand_letter(info, MIN(i, opcode_operand_count(info) - 1));
        const PatternNode *source = i < results ? NULL : source_node(in, node, i - results);
        if (!is_digit(letter))
            add_immediate(in, d, source, &sample);
        else if (!type_is_valid(sample.types[letter - '0']))
            add_operand(d, "%%0");
        else if (i < results)
            add_result(d, sample.types[letter - '0']);
        else
            add_value(d, value_for(in, source, sample.types[letter - '0'],
                                   opcode_is(node->opcode, OPCODE_FLOAT)));
    }
    if (node->opcode == G_UNMERGE_VALUES)
        d->operation.result_count = 2;
}

static void add_intrinsic_operands(Instance *in, Draft *d, const PatternNode *node, Type result)
{
    const IntrinsicShape *shape = intrinsic_shape(node->intrinsic);
    Sample sample = sample_of_intrinsic(node->intrinsic);
    Text arguments = text_of(shape->operands);
    Text results = text_split(&arguments, '=');
    // All operands that the shape calls T must agree.
    Type common = result;
    Text rest = arguments;
    for (unsigned i = 0; rest.size > 0 && !type_is_valid(common); i++)
        if (text_is(text_split(&rest, ','), "T"))
            common = listed_type(in->g, source_node(in, node, i));
    sample.types[0] = type_is_valid(common)
                          ? common
                          : type_from_spelling(&amdgpu_target, random_word_of(in->g, shape->types));
    d->operation.opcode = sample.opcode;
    add_operand(d, "intrinsic(@%s)", amdgpu_target.intrinsics[node->intrinsic].name);
    while (results.size > 0)
        add_result(d, shape_type(&sample, text_split(&results, ',')));
    for (unsigned i = 0; arguments.size > 0; i++) {
        Text word = text_split(&arguments, ',');
        const PatternNode *source = source_node(in, node, i);
        Type type = listed_type(in->g, source);
        if (!type_is_valid(shape_type(&sample, word)))
            add_operand(d, "%.*s", TEXT_ARG(word));
        else
            add_value(d, value_for(in, source,
                                   type_is_valid(type) ? type : shape_type(&sample, word), true));
    }
}

static bool can_follow(const PatternNode *node)
{
    return generator_has_operation(node->opcode, node->intrinsic) && node->opcode != G_PHI &&
           node->opcode != G_SHUFFLE_VECTOR &&
           !opcode_is(node->opcode, OPCODE_LOADS | OPCODE_STORES);
}

static Value instr_for(Instance *in, const PatternNode *node, Type result)
{
    Generator *g = in->g;
    Draft d = {{node->opcode}};
    unsigned share = g->uniform_share;
    if (node->bank)
        g->uniform_share = node->bank == BANK_SGPR ? 100 : 10;
    (node->intrinsic ? add_intrinsic_operands : add_opcode_operands)(in, &d, node, result);
    g->uniform_share = share;
    Buffer flags = {0};
    for (unsigned i = 0; instr_flag_names[i]; i++)
        if (node->instr_flags >> i & 1)
            put_format(&flags, "%s ", instr_flag_names[i]);
    d.flags = flags.size > 0 ? buffer_keep(g->arena, &flags).data : NULL;
    unsigned unused = g->scope.unused.count;
    Value value = finish_draft(g, &d);
    if (node != in->pattern->nodes && chance(g, 95))
        g->scope.unused.count = unused;
    return value;
}

static Value value_for(Instance *in, const PatternNode *node, Type type, bool is_float)
{
    Generator *g = in->g;
    if (!node)
        return leaf_for(in, node, type, is_float);
    if (node->kind == PATTERN_LITERAL)
        return constant_of(g, type, node->literal);
    if (node->kind == PATTERN_REPEATED_NAME && in->names[node->name].name)
        return in->names[node->name];
    if (node->kind != PATTERN_INSTR)
        return in->names[node->name] = leaf_for(in, node, type, is_float);
    const PatternNode *inner = source_node(in, node, 0);
    Value value = node->opcode == G_CONSTANT
                      ? constant_of(g, type,
                                    inner && inner->kind == PATTERN_LITERAL ? inner->literal
                                                                            : random_number(g))
                  : node->opcode == G_FCONSTANT && is_float_type(type)
                      ? float_constant_of(g, type, NULL)
                  : node->opcode == G_IMPLICIT_DEF        ? emit(g, type, "G_IMPLICIT_DEF")
                  : can_follow(node)                      ? instr_for(in, node, type)
                  : opcode_is(node->opcode, OPCODE_LOADS) ? load_of(g, type)
                                                          : argument_of(g, type);
    if (node->flags & PATTERN_LABELLED)
        in->names[node->label] = value;
    return value;
}

void add_pattern(Generator *g, const Pattern *pattern)
{
    Instance in = {g, pattern};
    const PatternNode *root = pattern->nodes;
    g->oddness = 0;
    g->float_flags = ONE_OF(g, const char *, "", "", "", "contract reassoc ", "nnan ", "afn ");
    if (can_follow(root))
        instr_for(&in, root, listed_type(g, root));
    else
        add_operation(g, root->opcode, root->intrinsic);
}
