// Reads isa/meanings.isa, once, and turns its formulas into terms.
#include "targets/amdgpu/meaning/formula/formula.h"

#include <assert.h>
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>

struct Formula {
    enum {
        FORMULA_SOURCE,
        FORMULA_INTEGER,
        FORMULA_FLOAT,
        FORMULA_HELPER,
        FORMULA_PRIMITIVE,
        FORMULA_OPCODE
    } kind;
    union {
        unsigned source;
        double number;
        const Formula *helper;
        const Primitive *primitive;
        Opcode opcode;
    };
    Text suffix;
    unsigned row;
    VEC(const Formula *) args;
};

typedef struct {
    Arena arena;
    Map formulas;
    unsigned row;
    const Formula *formula; // of that row
} Table;

static Table table;

static Text take_word(Text *rest)
{
    *rest = text_trim(*rest);
    size_t size = 0;
    while (size < rest->size && !strchr("(), \n", rest->data[size]))
        size++;
    Text word = {rest->data, size};
    *rest = text_between(rest->data + size, rest->data + rest->size);
    return word;
}

static const Primitive *primitive_named(Text name)
{
    const Primitive *const lists[] = {bit_primitives, real_primitives};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Primitive *primitive = lists[i]; primitive->name; primitive++)
            if (text_is(name, primitive->name))
                return primitive;
    return NULL;
}

static Opcode generic_opcode(Text name)
{
    char *upper = (char *)text_format(&table.arena, "G_%.*s", TEXT_ARG(name)).data;
    for (char *c = upper; *c; c++)
        *c = (char)toupper(*c);
    return shared_opcode_named(text_of(upper));
}

static Formula resolve(Text word)
{
    if (is_digit(word.data[0]) || word.data[0] == '-')
        return (Formula){text_contains(word, ".") ? FORMULA_FLOAT : FORMULA_INTEGER,
                         .number = strtod(word.data, NULL)};
    if (word.size == 1)
        return (Formula){FORMULA_SOURCE, .source = (unsigned)(word.data[0] - 'a')};
    Text name = text_split(&word, '.');
    const Formulas *helper = map_get(&table.formulas, name);
    if (helper)
        return (Formula){FORMULA_HELPER, .helper = helper->parts[PART_VALUE]};
    if (primitive_named(name))
        return (Formula){FORMULA_PRIMITIVE, .primitive = primitive_named(name), word, table.row};
    assert(generic_opcode(name));
    return (Formula){FORMULA_OPCODE, .opcode = generic_opcode(name), word};
}

static const Formula *parse(Text *rest)
{
    Formula formula = resolve(take_word(rest));
    for (bool goes_on = text_consume(rest, "("); goes_on; goes_on = text_consume(rest, ",")) {
        const Formula *arg = parse(rest);
        VEC_PUSH(&table.arena, &formula.args, arg);
    }
    if (formula.args.count > 0)
        text_consume(rest, ")");
    assert(formula.args.count <= MAX_FORMULA_SOURCES);
    return arena_copy(&table.arena, &formula, sizeof formula);
}

static unsigned expand(Arena *arena, Text word, unsigned variant,
                       void (*use)(void *, Text, unsigned), void *context)
{
    const char *open = memchr(word.data, '{', word.size);
    if (!open) {
        use(context, word, variant);
        return variant + 1;
    }
    Text tail = text_between(open + 1, word.data + word.size);
    Text choices = text_split(&tail, '}');
    for (bool goes_on = true; goes_on;) {
        goes_on = text_contains(choices, ",");
        Text choice = text_split(&choices, ',');
        variant = expand(arena,
                         text_format(arena, "%.*s%.*s%.*s", (int)(open - word.data), word.data,
                                     TEXT_ARG(choice), TEXT_ARG(tail)),
                         variant, use, context);
    }
    return variant;
}

void expand_names(Arena *arena, Text words, void (*use)(void *, Text, unsigned), void *context)
{
    while ((words = text_trim(words)).size > 0) {
        Text word = text_trim(text_split(&words, ' '));
        expand(arena, word, 0, use, context);
    }
}

static void define(void *context, Text name, unsigned variant)
{
    Table *into = context;
    Text part = name;
    name = text_split(&part, ':');
    Formulas *formulas = map_get(&into->formulas, name);
    if (!formulas) {
        formulas = ARENA_NEW(&into->arena, Formulas);
        formulas->variant = variant;
        map_put(&into->arena, &into->formulas, name, formulas);
    }
    formulas->parts[text_is(part, "carry")   ? PART_CARRY
                    : text_is(part, "scc")   ? PART_SCC
                    : text_is(part, "clamp") ? PART_CLAMP
                                             : PART_VALUE] = into->formula;
}

static void read_table(void)
{
    Text rest = amdgpu_meaning_files[0].text;
    while ((rest = text_trim(rest)).size > 0) {
        if (rest.data[0] == '#') {
            text_split(&rest, '\n');
            continue;
        }
        Text names = text_split(&rest, '=');
        table.row++;
        table.formula = parse(&rest);
        expand_names(&table.arena, names, define, &table);
    }
}

const Formulas *formulas_named(Text name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_table);
    return map_get(&table.formulas, name);
}

static bool is_number(const Formula *formula)
{
    return formula->kind == FORMULA_INTEGER || formula->kind == FORMULA_FLOAT;
}

static Term number_value(const Formula *number, Machine *machine, unsigned bits)
{
    if (number->kind == FORMULA_INTEGER)
        return machine_number(machine, bits, (int64_t)number->number);
    return is_float_size(bits) ? term_float(machine_number(machine, bits, 0), number->number)
                               : NULL;
}

static bool find_arguments(const Formula *formula, const FormulaScope *scope, Term *x)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < formula->args.count; i++) {
        if (is_number(formula->args.items[i]))
            continue;
        if (!(x[i] = formula_value(formula->args.items[i], scope)))
            return false;
        bits = bits > 1 ? bits : x[i]->bits;
    }
    for (unsigned i = 0; i < formula->args.count; i++)
        if (is_number(formula->args.items[i]) &&
            !(x[i] = number_value(formula->args.items[i], scope->machine, bits > 1 ? bits : 32)))
            return false;
    return true;
}

static Predicate predicate_named(Text name, bool is_float)
{
    static const char *const floats[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static const char *const integers[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                           "ule", "sgt", "sge", "slt", "sle"};
    unsigned i = 0;
    while (!text_is(name, (is_float ? floats : integers)[i]))
        i++;
    return (Predicate)(is_float ? i : ICMP_EQ + i);
}

// Operands of one type index have one size.
static bool has_fitting_sizes(const Element *e, unsigned count)
{
    const char *signature = shared_opcodes[e->opcode].signature;
    const char *letters = strchr(signature, '=') + 1;
    letters += *letters == '_';
    unsigned sizes[10] = {[0] = e->bits[0]};
    for (unsigned i = 0; i < count && is_digit(letters[i]); i++) {
        unsigned *size = &sizes[letters[i] - '0'];
        if (*size && *size != e->x[i]->bits)
            return false;
        *size = e->x[i]->bits;
    }
    return true;
}

static Term apply_generic(const Formula *formula, const Step *step)
{
    bool compares = formula->opcode == G_ICMP || formula->opcode == G_FCMP;
    Element e = {step->scope->machine, formula->opcode, .is_exact = true,
                 .bits = {compares     ? 1
                          : step->bits ? step->bits
                                       : step->x[0]->bits,
                          formula->opcode == G_FFREXP ? 32 : 1}};
    if (compares)
        e.predicate = predicate_named(step->suffix, formula->opcode == G_FCMP);
    memcpy(e.x, step->x, MIN(step->count, MAX_ELEMENT_SOURCES) * sizeof(Term));
    Term result = has_fitting_sizes(&e, step->count) ? apply_opcode(&e, step->count) : NULL;
    return result && text_is(step->suffix, "second") ? e.second : result;
}

static Term apply_primitive(const Primitive *primitive, const Step *step)
{
    assert(primitive->count < 0 || (unsigned)primitive->count == step->count);
    if (primitive->apply)
        return primitive->apply(step);
    for (unsigned i = 0; i < step->count; i++)
        if (!is_float_size(step->x[i]->bits) || step->x[i]->bits != step->x[0]->bits)
            return NULL;
    return term_real(primitive->real, step->x, step->count);
}

Term formula_value(const Formula *formula, const FormulaScope *scope)
{
    if (formula->kind == FORMULA_SOURCE)
        return formula->source < scope->source_count ? scope->sources[formula->source] : NULL;
    if (is_number(formula))
        return number_value(formula, scope->machine, 32);
    FormulaScope inner = {scope->machine,      scope->instr, scope->variant, {0},
                          formula->args.count, scope->old};
    if (!find_arguments(formula, scope, inner.sources))
        return NULL;
    if (formula->kind == FORMULA_HELPER)
        return formula_value(formula->helper, &inner);
    uint64_t bits = 0;
    text_to_unsigned(formula->suffix, &bits);
    Step step = {scope,        formula->suffix, (unsigned)bits,
                 formula->row, inner.sources,   inner.source_count};
    return formula->kind == FORMULA_OPCODE ? apply_generic(formula, &step)
                                           : apply_primitive(formula->primitive, &step);
}

Term formula_call(Machine *machine, const char *name, Term x)
{
    return formula_value(formulas_named(text_of(name))->parts[PART_VALUE],
                         &(FormulaScope){machine, machine->instr, 0, {x}, 1});
}
