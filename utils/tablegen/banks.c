// Bank rules, as docs/register-banks.md describes them. The output is an enum of the demands, and a
// static BankTable named `rules_for`.
//
//   demands NAME...
//   map OPCODE...        or intrinsics; a final * matches any rest of a name
//   [or] DEMAND... = DEMAND... [if TEST...] [unless TEST...] [with FEATURE...]
//        [without FEATURE...] [cost N] [then REWRITE]
#include "utils/tablegen/generators.h"
#include "utils/tablegen/writer.h"

typedef enum { RESULTS, SOURCES, IF, UNLESS, WITH, WITHOUT, COST, THEN, CLAUSE_COUNT } Clause;

static const char *const keywords[CLAUSE_COUNT] = {"or",   "=",       "if",   "unless",
                                                   "with", "without", "cost", "then"};

typedef struct {
    Arena *arena;
    Words demands;
    Words mapped;
    ArrayPool pool;
    unsigned rule_count;
    unsigned block_count;
    Buffer tests;
    Buffer blocks;
    Buffer opcode_cases;
    Buffer intrinsic_cases;
    Buffer prefix_tests;
} Tables;

static void read_clauses(Tables *t, const Line *line, Words clauses[CLAUSE_COUNT])
{
    Clause current = RESULTS;
    for (unsigned i = 0; i < line->words.count; i++) {
        Clause named = RESULTS;
        while (named < CLAUSE_COUNT && !text_is(line->words.items[i], keywords[named]))
            named++;
        if (named < CLAUSE_COUNT)
            current = named;
        else
            VEC_PUSH(t->arena, &clauses[current], line->words.items[i]);
    }
    if (find_word(line->words, TEXT("=")) < 0)
        fail(line, "a rule needs '=' between its results and its sources");
    if (clauses[COST].count > 1 || clauses[THEN].count > 1)
        fail(line, "a rule has one cost and one rewrite");
}

// s32, p1 and v2s16 are types, and b64 is any type of that size.
static bool put_type_test(Buffer *out, const Line *line, Text reg, Text name)
{
    if (name.size < 2 || !strchr("vspb", name.data[0]) || !is_digit(name.data[1]))
        return false;
    unsigned lanes = text_consume(&name, "v") ? parse_number(line, take_until(&name, "sp")) : 1;
    if (name.size < 2)
        fail(line, "a vector type needs its element");
    unsigned number = (unsigned)parse_number(line, (Text){name.data + 1, name.size - 1});
    if (name.data[0] == 'b')
        put_format(out, "type_bits(reg_type(function, %s)) == %u", reg.data, number);
    else
        put_format(out, "type_equal(reg_type(function, %s), vector_type(%u, %s%u)))", reg.data,
                   lanes,
                   name.data[0] == 's' ? "scalar_type(" : "target_pointer_type(function->target, ",
                   number);
    return true;
}

// NAME calls NAME(instr). In N:A|B, register operand N has one of the types, or passes is_A or
// is_B.
static void put_test(Tables *t, const Line *line, Text test)
{
    if (!text_contains(test, ":")) {
        put_format(&t->tests, "%.*s(instr)", TEXT_ARG(test));
        return;
    }
    unsigned ordinal = (unsigned)parse_number(line, text_split(&test, ':'));
    Text reg = text_format(t->arena, "nth_register(instr, %u)", ordinal);
    Words choices = split_words(t->arena, test, '|');
    for (unsigned i = 0; i < choices.count; i++) {
        put_string(&t->tests, i ? " || " : "(");
        if (!put_type_test(&t->tests, line, reg, choices.items[i]))
            put_format(&t->tests, "is_%.*s(function, %s)", TEXT_ARG(choices.items[i]), reg.data);
    }
    put_char(&t->tests, ')');
}

static void put_condition(Tables *t, const Line *line, const Words clauses[CLAUSE_COUNT])
{
    if (clauses[IF].count + clauses[UNLESS].count + clauses[WITH].count + clauses[WITHOUT].count ==
        0) {
        put_string(&t->blocks, "NULL");
        return;
    }
    put_format(&t->blocks, "applies_%u", ++t->rule_count);
    put_format(
        &t->tests,
        "static bool applies_%u(const Instr *instr)\n{\n"
        "    const Function *function = instr->function;\n    (void)function;\n    return true",
        t->rule_count);
    for (Clause clause = IF; clause <= WITHOUT; clause++) {
        for (unsigned i = 0; i < clauses[clause].count; i++) {
            put_string(&t->tests, clause == IF || clause == WITH ? " && " : " && !");
            if (clause <= UNLESS) {
                put_test(t, line, clauses[clause].items[i]);
                continue;
            }
            put_identifier(&t->tests, "has_feature(function->subtarget, FEATURE_",
                           clauses[clause].items[i]);
            put_char(&t->tests, ')');
        }
    }
    put_string(&t->tests, ";\n}\n\n");
}

static void put_demands(Tables *t, const Line *line, Words demands)
{
    Buffer elements = {0};
    for (unsigned i = 0; i < demands.count; i++) {
        if (find_word(t->demands, demands.items[i]) < 0)
            fail(line, "unknown demand '%.*s'", TEXT_ARG(demands.items[i]));
        put_identifier(&elements, "DEMAND_", demands.items[i]);
        put_string(&elements, ", ");
    }
    put_char(&elements, '0');
    put_string(&t->blocks, ", ");
    put_pooled_array(&t->blocks, &t->pool, "Demand", &elements);
    buffer_release(&elements);
}

static void read_rule(Tables *t, const Line *line)
{
    Words clauses[CLAUSE_COUNT] = {0};
    if (t->block_count == 0)
        fail(line, "a rule must follow a 'map' line");
    read_clauses(t, line, clauses);
    put_string(&t->blocks, "    {");
    put_condition(t, line, clauses);
    put_demands(t, line, clauses[RESULTS]);
    put_demands(t, line, clauses[SOURCES]);
    Text rewrite = clauses[THEN].count ? clauses[THEN].items[0] : TEXT("NULL");
    unsigned cost = clauses[COST].count ? (unsigned)parse_number(line, clauses[COST].items[0]) : 1;
    put_format(&t->blocks, ", %.*s, %u, %d, %u, \"targets/%s\"},\n", TEXT_ARG(rewrite), cost,
               text_is(line_word(line, 0), "or"), line->number, line->path);
}

static void end_block(Tables *t)
{
    if (t->block_count > 0)
        put_string(&t->blocks, "    {0},\n};\n\n");
}

static void put_case(Tables *t, Text name)
{
    if (text_ends_with(name, "*")) {
        put_format(&t->prefix_tests,
                   "    if (text_starts_with(name, \"%.*s\"))\n        return rules_%u;\n",
                   (int)name.size - 1, name.data, t->block_count);
        return;
    }
    bool is_intrinsic = text_consume(&name, "llvm.");
    Buffer *cases = is_intrinsic ? &t->intrinsic_cases : &t->opcode_cases;
    if (is_intrinsic)
        put_identifier(cases, "    case INTRINSIC_", name);
    else
        put_format(cases, "    case %s%.*s", text_starts_with(name, "G_") ? "" : "OP_",
                   TEXT_ARG(name));
    put_format(cases, ":\n        return rules_%u;\n", t->block_count);
}

// Several `map` lines in a row share the rules that follow.
static void read_heading(Tables *t, const Line *line, bool continues)
{
    if (!continues) {
        end_block(t);
        put_format(&t->blocks, "static const BankRule rules_%u[] = {\n", ++t->block_count);
    }
    Words names = expand_all(t->arena, line, words_from(line->words, 1));
    for (unsigned i = 0; i < names.count; i++) {
        if (find_word(t->mapped, names.items[i]) >= 0)
            fail(line, "'%.*s' is mapped twice", TEXT_ARG(names.items[i]));
        VEC_PUSH(t->arena, &t->mapped, names.items[i]);
        put_case(t, names.items[i]);
    }
}

static void put_and_release(Buffer *out, Buffer *part, const char *after)
{
    put_text(out, buffer_text(part));
    put_string(out, after);
    buffer_release(part);
}

static void write_tables(Tables *t, const char *stem)
{
    Buffer out = {0};
    put_and_release(&out, &t->pool.definitions, "\n");
    put_and_release(&out, &t->tests, "");
    put_and_release(&out, &t->blocks,
                    "static const BankRule *rules_for(const Instr *instr)\n{\n"
                    "    switch (instr->opcode) {\n");
    put_and_release(&out, &t->opcode_cases, "    }\n    switch (instr_intrinsic(instr)) {\n");
    put_and_release(&out, &t->intrinsic_cases,
                    "    }\n    Text name = text_of(instr->function->target->"
                    "intrinsics[instr_intrinsic(instr)].name);\n    (void)name;\n");
    put_and_release(&out, &t->prefix_tests, "    return NULL;\n}\n");
    save_output(stem, ".inc", &out);

    Buffer header = {0};
    put_string(&header, "#pragma once\n\n");
    put_enum(&header, "DEMAND_", t->demands);
    save_output(stem, ".h", &header);
}

void generate_banks(Arena *arena, Lines lines, const char *stem)
{
    Tables t = {.arena = arena, .pool = {.arena = arena}};
    intern_word(arena, &t.demands, TEXT("none"));
    bool after_heading = false;
    for (unsigned i = 0; i < lines.count; i++) {
        const Line *line = &lines.items[i];
        bool is_heading = text_is(line_word(line, 0), "map");
        if (text_is(line_word(line, 0), "demands"))
            for (unsigned k = 1; k < line->words.count; k++)
                intern_word(arena, &t.demands, line->words.items[k]);
        else if (is_heading)
            read_heading(&t, line, after_heading);
        else
            read_rule(&t, line);
        after_heading = is_heading;
    }
    end_block(&t);
    write_tables(&t, stem);
}
