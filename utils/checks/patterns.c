// The conventions are those of LLVM's update_mir_test_checks.py, so that both give the same file.
#include "utils/checks/patterns.h"

#include "mir/support/bits.h"
#include "mir/support/map.h"
#include "mir/text/scanner.h"

enum { BYTES_PER_DENSE_REG = 16 };

// The opcode that a variable is named after, and how many are.
typedef struct {
    Text name;
    uint32_t count;
} Family;

typedef struct {
    const Family *family; // NULL until a definition is seen
    uint32_t number;
} Variable;

typedef struct {
    Buffer *out;
    Arena *arena;
    Map families; // by name
    Map by_opcode;
    Variable *dense; // by register number
    size_t dense_count;
    Map sparse;
} Namer;

static const char *const short_names[][2] = {{"IMPLICIT_DEF", "DEF"},
                                             {"GLOBAL_VALUE", "GV"},
                                             {"CONSTANT", "C"},
                                             {"FCONSTANT", "C"},
                                             {"MERGE_VALUES", "MV"},
                                             {"UNMERGE_VALUES", "UV"},
                                             {"INTRINSIC", "INT"},
                                             {"INTRINSIC_W_SIDE_EFFECTS", "INT"},
                                             {"INSERT_VECTOR_ELT", "IVEC"},
                                             {"EXTRACT_VECTOR_ELT", "EVEC"},
                                             {"SHUFFLE_VECTOR", "SHUF"}};

static Text family_name(Arena *arena, Text opcode)
{
    text_consume(&opcode, "G_");
    // LLVM's script keeps as many letters as this suffix has, instead of dropping it.
    if (text_ends_with(opcode, "_PSEUDO"))
        opcode.size = strlen("_PSEUDO");
    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (text_is(opcode, short_names[i][0]))
            return text_of(short_names[i][1]);
    if (opcode.size == 0 || !char_is(opcode.data[opcode.size - 1], CHAR_DIGIT))
        return opcode;
    char *name = (char *)text_copy(arena, opcode).data;
    name[opcode.size] = '_'; // keeps the variable's number apart
    return (Text){name, opcode.size + 1};
}

static Family *family_of(Namer *namer, Text opcode)
{
    Family *family = map_get(&namer->by_opcode, opcode);
    if (family)
        return family;
    Text name = family_name(namer->arena, opcode);
    family = map_get(&namer->families, name);
    if (!family) {
        family = arena_copy(namer->arena, &(Family){name}, sizeof(Family));
        map_put(namer->arena, &namer->families, name, family);
    }
    map_put(namer->arena, &namer->by_opcode, opcode, family);
    return family;
}

static Variable *variable_of(Namer *namer, Text digits)
{
    uint64_t number = 0;
    if (text_to_unsigned(digits, &number) && number < namer->dense_count)
        return &namer->dense[number];
    Variable *variable = map_get(&namer->sparse, digits);
    if (!variable)
        map_put(namer->arena, &namer->sparse, digits, variable = ARENA_NEW(namer->arena, Variable));
    return variable;
}

static void put_variable(Buffer *out, const Variable *variable, bool is_defined_here)
{
    put_string(out, "[[");
    put_text(out, variable->family->name);
    if (variable->number > 0)
        put_unsigned(out, variable->number);
    put_text(out, is_defined_here ? TEXT(":%[0-9]+]]") : TEXT("]]"));
}

// The opcode, if all the results are numbered registers with no flag but dead or undef.
// `results_end` is then set.
static Text defining_opcode(Text line, const char **results_end)
{
    Text rest = line;
    do {
        while (text_consume(&rest, "dead ") || text_consume(&rest, "undef "))
            continue;
        if (rest.size < 2 || rest.data[0] != '%' || !char_is(rest.data[1], CHAR_DIGIT))
            return (Text){0};
        while (rest.size > 0 && *rest.data != ',' && *rest.data != '=')
            rest = (Text){rest.data + 1, rest.size - 1};
    } while (text_consume(&rest, ", "));
    if (!text_consume(&rest, "= "))
        return (Text){0};
    *results_end = rest.data;
    Text word = text_split(&rest, ' ');
    while (word.size > 0 && *word.data >= 'a')
        word = text_split(&rest, ' ');
    return word;
}

// A register that is used before its definition keeps its number there.
static void put_pattern(Namer *namer, Text line)
{
    const char *results_end = line.data;
    Text opcode = defining_opcode(line, &results_end);
    Scanner in = {line.data, line.data + line.size};
    const char *copied = line.data;
    for (const char *at = line.data; at + 1 < in.end; at++) {
        if (*at != '%' && ((*at != '[' && *at != '{') || at[1] != *at))
            continue;
        Text digits = scan_span(&in, at + 1, CHAR_DIGIT);
        Variable *variable = digits.size > 0 ? variable_of(namer, digits) : NULL;
        if (variable && !variable->family && at < results_end) {
            Family *family = family_of(namer, opcode);
            *variable = (Variable){family, family->count++};
        }
        if (*at == '%' && !(variable && variable->family))
            continue;
        put_text(namer->out, text_between(copied, at));
        if (variable)
            put_variable(namer->out, variable, at < results_end);
        else
            put_format(namer->out, "{{\\%c\\%c}}", *at, *at); // escapes [[ and {{
        at += variable ? digits.size : 1;
        copied = at + 1;
    }
    put_text(namer->out, text_between(copied, in.end));
}

static void put_fixed_stack_patterns(Buffer *out, Text entries)
{
    put_string(out, ": fixedStack:\n");
    while (entries.size > 0) {
        Text line = text_split(&entries, '\n');
        line.size -= text_ends_with(line, " ");
        put_format(out, "-NEXT: %.*s\n", TEXT_ARG(line));
    }
}

void put_patterns(Buffer *out, Arena *arena, Printed printed, PatternOptions options)
{
    Namer namer = {out, arena, .dense_count = printed.body.size / BYTES_PER_DENSE_REG};
    namer.dense = ARENA_ARRAY(arena, Variable, namer.dense_count);
    if (options.with_fixed_stack)
        put_fixed_stack_patterns(out, printed.fixed_stack);
    Text rest = printed.body;
    if (options.without_label)
        text_split(&rest, '\n');
    size_t margin = text_indentation(rest);
    bool is_filtered = options.filters->count > 0;
    if (is_filtered)
        rest = filter_lines(arena, options.filters, rest);
    for (bool is_first = true; rest.size > 0; is_first = false) {
        Text line = text_split(&rest, '\n');
        size_t depth = text_indentation(line);
        put_text(out, is_first || is_filtered ? TEXT(": ") : TEXT("-NEXT: "));
        if (depth == line.size) {
            put_string(out, "{{  $}}\n");
            continue;
        }
        put_repeated(out, ' ', depth > margin ? depth - margin : 0);
        // Where a pass has split a lone block, LLVM's script cuts the margin into the new labels.
        depth = MIN(MAX(depth, margin), line.size);
        put_pattern(&namer, (Text){line.data + depth, line.size - depth});
        put_char(out, '\n');
    }
}
