// Writes one pattern as the nodes and steps that isel/select/pattern.h declares.
#include "utils/tablegen/patterns.h"

#include "isel/select/pattern.h"

#include <ctype.h>
#include <stdio.h>

typedef struct {
    PatternWriter *writer;
    const Line *line;
    const Term *source;
    Words names;
    Words step_labels; // one for each step so far
    unsigned node_count;
    Buffer nodes;
    Buffer steps;
} Translation;

static bool is_intrinsic(Text name)
{
    return text_starts_with(name, "llvm.");
}

static bool is_operation(const Term *term)
{
    return is_intrinsic(term->name) || text_starts_with(term->name, "G_") ||
           (term->has_parentheses && isupper((unsigned char)term->name.data[0]));
}

// A number, or a constant of C.
static bool is_literal(const Term *term)
{
    char first = term->name.data[0];
    return !is_operation(term) && first != '_' && first != '$' && !islower((unsigned char)first);
}

void put_operation(Buffer *out, Text name)
{
    if (text_consume(&name, "llvm."))
        put_identifier(out, "INTRINSIC_", name);
    else
        put_format(out, "%s%.*s", text_starts_with(name, "G_") ? "" : "OP_", TEXT_ARG(name));
}

// As the rule language spells it: s32, p1, v2s16. NO_TYPE for any other word.
static Type parse_type(Arena *arena, Text word)
{
    const char *text = text_copy(arena, word).data;
    unsigned lanes = 1, number;
    char letter;
    if (sscanf(text, "v%u%c%u", &lanes, &letter, &number) != 3 &&
        sscanf(text, "%c%u", &letter, &number) != 2)
        return NO_TYPE;
    if (letter != 's' && letter != 'p')
        return NO_TYPE;
    return vector_type(lanes, letter == 's' ? scalar_type(number) : pointer_type(number, 0));
}

// False if the word names neither a type nor a set of them.
static bool put_types(Buffer *out, const PatternWriter *writer, Text word)
{
    const Words *set = map_get(&writer->type_sets, word);
    for (unsigned i = 0; set && i < set->count; i++)
        put_types(out, writer, set->items[i]);
    Type type = parse_type(writer->arena, word);
    if (type_is_valid(type))
        put_format(out, "{%#llx}, ", (unsigned long long)type.word);
    return set || type_is_valid(type);
}

static unsigned count_mentions(const Term *term, Text name)
{
    unsigned count = text_equal(term->name, name);
    for (unsigned i = 0; i < term->children.count; i++)
        count += count_mentions(term->children.items[i], name);
    return count;
}

// A name that nothing else in the pattern mentions, perhaps within a matcher.
static bool matches_anything(const Translation *t, const Term *term)
{
    if (is_operation(term) || is_literal(term))
        return false;
    const Term *leaf = term->children.count ? term->children.items[0] : term;
    return count_mentions(t->source, leaf->name) == 1;
}

// A constant stays on the right.
static bool may_swap(const Translation *t, const Term *term)
{
    if (!is_operation(term) || term->children.count < 2 ||
        find_word(term->qualifiers, TEXT("ordered")) >= 0)
        return false;
    const Term *left = term->children.items[0];
    const Term *right = term->children.items[1];
    if (is_literal(right) || text_is(right->name, "G_CONSTANT"))
        return false;
    return !matches_anything(t, left) || !matches_anything(t, right);
}

static void put_qualifiers(Translation *t, const Term *term)
{
    Buffer types = {0};
    Buffer flags = {0};
    for (unsigned i = 0; i < term->qualifiers.count; i++) {
        Text word = term->qualifiers.items[i];
        if (text_is(word, "once") || text_is(word, "copied"))
            put_identifier(&flags, "|NODE_", word);
        else if (!text_is(word, "ordered") && !put_types(&types, t->writer, word))
            put_identifier(&t->nodes, ", .bank = BANK_", word);
    }
    put_format(&t->nodes, ", .flags = %s%.*s, .types = ", may_swap(t, term) ? "NODE_MAY_SWAP" : "0",
               TEXT_ARG(buffer_text(&flags)));
    if (types.size)
        put_string(&types, "{0}");
    put_pooled_array(&t->nodes, &t->writer->pool, "Type", &types);
    buffer_release(&flags);
}

// A name, or a matcher around one. Gives the name's own term.
static const Term *put_leaf(Translation *t, const Term *term)
{
    const Term *leaf = term;
    if (term->has_parentheses) {
        if (term->children.count != 1)
            fail(t->line, "the matcher '%.*s' takes one name", TEXT_ARG(term->name));
        leaf = term->children.items[0];
    }
    bool is_repeated = find_word(t->names, leaf->name) >= 0;
    put_format(&t->nodes, "%s, .name = %u", is_repeated ? "NODE_REPEATED_NAME" : "NODE_NAME",
               intern_word(t->writer->arena, &t->names, leaf->name));
    if (leaf != term)
        put_format(&t->nodes, ", .matcher = match_%.*s", TEXT_ARG(term->name));
    return leaf;
}

static void put_nodes(Translation *t, const Term *term, unsigned parent, unsigned source)
{
    unsigned index = t->node_count++;
    bool is_instr = index == 0 || is_operation(term);
    put_char(&t->nodes, '{');
    if (is_instr) {
        put_string(&t->nodes, is_intrinsic(term->name) ? ".intrinsic = " : ".opcode = ");
        put_operation(&t->nodes, term->name);
    } else if (is_literal(term)) {
        put_format(&t->nodes, "NODE_LITERAL, .literal = %.*s", TEXT_ARG(term->name));
    } else {
        term = put_leaf(t, term);
    }
    put_qualifiers(t, term);
    put_format(&t->nodes, ", .parent = %u, .source = %u}, ", parent, source);
    for (unsigned i = 0; is_instr && i < term->children.count; i++)
        if (!text_is(term->children.items[i]->name, "_"))
            put_nodes(t, term->children.items[i], index, i);
}

static unsigned index_of_name(const Translation *t, Text name)
{
    int index = find_word(t->names, name);
    if (index < 0)
        fail(t->line, "'%.*s' is not among the pattern's names", TEXT_ARG(name));
    return (unsigned)index;
}

static void put_named_input(Buffer *out, const Translation *t, Text spelling)
{
    Text name = text_split(&spelling, '.');
    int step = find_word(t->step_labels, name);
    if (text_consume(&name, "$"))
        put_identifier(out, "INPUT_OF_REG, .value = REG_", name);
    else if (step >= 0)
        put_format(out, "INPUT_OF_STEP, .value = %d", step);
    else
        put_format(out, "INPUT_OF_NAME, .value = %u", index_of_name(t, name));
    if (spelling.size)
        put_identifier(out, ", .sub_reg = SUB_REG_", spelling);
}

static void put_input(Buffer *out, const Translation *t, const Term *term, unsigned step)
{
    put_char(out, '{');
    if (is_operation(term))
        put_format(out, "INPUT_OF_STEP, .value = %u", step);
    else if (is_literal(term))
        put_format(out, "INPUT_OF_NUMBER, .value = (int64_t)%.*s", TEXT_ARG(term->name));
    else
        put_named_input(out, t, term->name);

    if (!is_operation(term) && term->qualifiers.count)
        put_identifier(out, ", .reg_class = CLASS_", term->qualifiers.items[0]);
    Text label = term->label;
    if (text_consume(&label, "$"))
        put_identifier(out, ", .physical = REG_", label);
    else if (label.size)
        put_identifier(out, ", .role = ROLE_", label);
    put_string(out, "}, ");
}

// Nested instructions come first, from right to left, as in llc. Gives the step's index.
static unsigned put_steps(Translation *t, const Term *term, Text label)
{
    unsigned count = term->children.count;
    unsigned *steps = ARENA_ARRAY(t->writer->arena, unsigned, count);
    for (unsigned i = count; i-- > 0;)
        if (is_operation(term->children.items[i]))
            steps[i] = put_steps(t, term->children.items[i], TEXT(""));
    Buffer inputs = {0};
    for (unsigned i = 0; i < count; i++)
        put_input(&inputs, t, term->children.items[i], steps[i]);

    put_char(&t->steps, '{');
    put_operation(&t->steps, term->name);
    Text qualifier = term->qualifiers.count ? term->qualifiers.items[0] : TEXT("none");
    Type type = parse_type(t->writer->arena, qualifier);
    put_identifier(&t->steps, ", CLASS_", type_is_valid(type) ? TEXT("none") : qualifier);
    put_format(&t->steps, ", %u, %u, ", type_bits(type), count);
    put_pooled_array(&t->steps, &t->writer->pool, "StepInput", &inputs);
    put_string(&t->steps, "}, ");
    VEC_PUSH(t->writer->arena, &t->step_labels, label);
    return t->step_labels.count - 1;
}

static void put_call(Buffer *out, const Translation *t, const Term *call)
{
    put_format(out, "%s%.*s(match", call->label.size ? "!" : "", TEXT_ARG(call->name));
    for (unsigned i = 0; i < call->children.count; i++) {
        const Term *argument = call->children.items[i];
        if (is_literal(argument))
            put_format(out, ", %.*s", TEXT_ARG(argument->name));
        else
            put_format(out, ", &match->groups[%u]", index_of_name(t, argument->name));
    }
    put_char(out, ')');
}

// Patterns that ask the same share one function.
static void put_condition(Buffer *out, const Translation *t, Terms calls)
{
    PatternWriter *writer = t->writer;
    Buffer body = {0};
    for (unsigned i = 0; i < calls.count; i++) {
        put_string(&body, i ? " && " : "");
        put_call(&body, t, calls.items[i]);
    }
    const char *name = calls.count ? map_get(&writer->conditions, buffer_text(&body)) : "NULL";
    if (!name) {
        name = text_format(writer->arena, "condition_%u", writer->conditions.count).data;
        map_put(writer->arena, &writer->conditions, text_copy(writer->arena, buffer_text(&body)),
                (void *)name);
        put_format(&writer->functions, "static bool %s(const Match *match) { return %.*s; }\n",
                   name, TEXT_ARG(buffer_text(&body)));
    }
    put_string(out, name);
    buffer_release(&body);
}

static void put_guards(Buffer *out, ArrayPool *pool, const ParsedPattern *pattern)
{
    Buffer guards = {0};
    for (unsigned i = 0; i < pattern->wanted_features.count; i++) {
        put_identifier(&guards, "FEATURE_", pattern->wanted_features.items[i]);
        put_string(&guards, ", ");
    }
    for (unsigned i = 0; i < pattern->unwanted_features.count; i++) {
        put_identifier(&guards, "WITHOUT_FEATURE|FEATURE_", pattern->unwanted_features.items[i]);
        put_string(&guards, ", ");
    }
    put_pooled_array(out, pool, "FeatureId", &guards);
}

void put_pattern(Buffer *out, PatternWriter *writer, const ParsedPattern *pattern)
{
    Translation t = {writer, pattern->line, pattern->source};
    put_nodes(&t, pattern->source, 0, 0);
    for (unsigned i = 0; i < pattern->results.count; i++)
        put_steps(&t, pattern->results.items[i], pattern->results.items[i]->label);
    if (t.node_count > MAX_PATTERN_NODES || t.names.count > MAX_PATTERN_NAMES ||
        t.step_labels.count > MAX_PATTERN_STEPS)
        fail(t.line, "the pattern is too large");

    put_format(out, "    {\"%s\", %u, 0", t.line->path, t.line->number);
    for (unsigned i = 0; i < pattern->options.count; i++)
        put_identifier(out, "|PATTERN_", pattern->options.items[i]);
    put_format(out, ", %u, %u, %u, ",
               pattern->wanted_features.count + pattern->unwanted_features.count, t.node_count,
               t.step_labels.count);
    put_guards(out, &writer->pool, pattern);
    put_string(out, ", ");
    put_pooled_array(out, &writer->pool, "PatternNode", &t.nodes);
    put_string(out, ", ");
    put_pooled_array(out, &writer->pool, "PatternStep", &t.steps);
    put_string(out, ", ");
    put_condition(out, &t, pattern->conditions);
    if (pattern->custom.size)
        put_format(out, ", select_%.*s", TEXT_ARG(pattern->custom));
    put_string(out, "},\n");
}
