// Writes a template of templates.c as code, now and then with a small change.
#include "mir/support/map.h"
#include "utils/workbench/generate/generator.h"
#include "utils/workbench/generate/templates.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_NESTING = 2, MAX_SOURCES = 3 };

typedef struct {
    Generator *g;
    Map values; // by a name and a type
    Map widths; // of the sources of each kind of conversion
    unsigned distance;
} Idiom;

typedef struct {
    Text label;
    Text word;
    Text detail; // a predicate or a flag
    bool is_leaf;
    Text sources[MAX_SOURCES];
    unsigned source_count;
} Template;

static Value term_of(Idiom *idiom, Text text, Type type, unsigned width, bool is_float);

static Template parse(Text text)
{
    Template t = {.word = text_split(&text, '('), .is_leaf = text.size == 0};
    if (t.is_leaf)
        return t;
    if (text_contains(t.word, "="))
        t.label = text_split(&t.word, '=');
    t.detail = t.word;
    t.word = text_split(&t.detail, '.');
    const char *start = text.data;
    for (size_t i = 0, depth = 0; i < text.size; i++) {
        char c = text.data[i];
        if (depth == 0 && (c == ',' || c == ')') && text.data + i > start) {
            t.sources[t.source_count++] = text_between(start, text.data + i);
            start = text.data + i + 1;
        }
        depth += (size_t)((c == '(') - (c == ')' && depth > 0));
    }
    return t;
}

static Text key_of(Idiom *idiom, Text name, Type type)
{
    return text_format(idiom->g->arena, "%.*s %s", TEXT_ARG(name), type_text(idiom->g, type));
}

static Value bind(Idiom *idiom, Text name, Value value)
{
    map_put(idiom->g->arena, &idiom->values, key_of(idiom, name, value.type),
            arena_copy(idiom->g->arena, &value, sizeof value));
    return value;
}

static Value new_leaf(Idiom *idiom, Text word, Type type, unsigned width, bool is_float)
{
    Generator *g = idiom->g;
    const char *spelt = text_copy(g->arena, word).data;
    if (strchr("abcd", *spelt))
        return g->depth < MAX_NESTING && chance(g, 20) ? idiom_of(g, type, is_float)
                                                       : argument_of(g, type);
    if (*spelt == 'u')
        return emit(g, type, "G_IMPLICIT_DEF");
    if ((strchr("xy", *spelt) || strchr(spelt, '.')) && is_float_type(type))
        return float_constant_of(g, type, strchr(spelt, '.') ? spelt : NULL);
    unsigned distance = idiom->distance % width;
    if (strchr("nrW", *spelt))
        return constant_of(g, type, *spelt == 'n' ? distance : width - (*spelt == 'r') * distance);
    bool is_literal = !isalpha((unsigned char)*spelt) && chance(g, 90);
    return constant_of(g, type, is_literal ? strtoll(spelt, NULL, 10) : random_number(g));
}

static Value leaf_of(Idiom *idiom, Text word, Type type, unsigned width, bool is_float)
{
    const Value *bound = map_get(&idiom->values, key_of(idiom, word, type));
    return bound && chance(idiom->g, 95)
               ? *bound
               : bind(idiom, word, new_leaf(idiom, word, type, width, is_float));
}

// It is the same throughout a template. Without a choice it is `type` itself.
static Type other_type(Idiom *idiom, Text role, Type type, bool is_float, int direction)
{
    Generator *g = idiom->g;
    Text key = key_of(idiom, role, type);
    const unsigned *chosen = map_get(&idiom->widths, key);
    unsigned own = type_element_bits(type);
    for (unsigned tries = 0; !chosen && tries < 20; tries++) {
        unsigned bits = is_float ? ONE_OF(g, unsigned, 16, 16, 32, 32, 64)
                        : chance(g, g->oddness / 10)
                            ? ONE_OF(g, unsigned, 24, 128)
                            : ONE_OF(g, unsigned, 1, 8, 16, 16, 32, 32, 32, 64, 64);
        if (direction == 0 || (bits != own && (bits > own) == (direction > 0))) {
            map_put(g->arena, &idiom->widths, key, arena_copy(g->arena, &bits, sizeof bits));
            return type_with_element_bits(type, bits);
        }
    }
    return chosen ? type_with_element_bits(type, *chosen) : type;
}

static Type source_type(Idiom *idiom, Opcode opcode, unsigned index, Type type)
{
    const OpcodeInfo *info = &shared_opcodes[opcode];
    bool is_float = opcode_is(opcode, OPCODE_FLOAT);
    bool compares = opcode == G_ICMP || opcode == G_FCMP;
    if (compares)
        return other_type(idiom, TEXT("compared"), type, true, 0);
    if (opcode_is_intrinsic(opcode) ||
        opcode_operand_letter(info, opcode_result_count(info) + index) == '0')
        return type;
    if (opcode == G_TRUNC || opcode == G_FPTRUNC)
        return other_type(idiom, text_of(info->name), type, is_float, 1);
    if (opcode_is_extension(opcode) || opcode == G_FPEXT)
        return other_type(idiom, is_float ? TEXT("real") : TEXT("extended"), type, is_float, -1);
    if (opcode == G_SELECT || opcode_result_count(info) == 2)
        return type_with_element(type, S1);
    if (opcode == G_FPOWI ||
        ((opcode == G_SHL || opcode == G_LSHR || opcode == G_ASHR) && idiom->distance / 256 % 2))
        return type_with_element(type, S32);
    return is_float ? other_type(idiom, text_of(info->name), type, true, 0) : type;
}

// One that a combine might take for the template's own.
static Opcode relative_of(Generator *g, Opcode opcode)
{
    static const Opcode families[][8] = {
        {G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR},
        {G_SHL, G_LSHR, G_ASHR},
        {G_USHLSAT, G_SSHLSAT},
        {G_SMIN, G_SMAX, G_UMIN, G_UMAX},
        {G_FSHL, G_FSHR},
        {G_ROTL, G_ROTR},
        {G_UDIV, G_SDIV, G_UREM, G_SREM},
        {G_ZEXT, G_SEXT, G_ANYEXT},
        {G_UADDO, G_SADDO, G_USUBO, G_SSUBO, G_UMULO, G_SMULO},
        {G_UADDE, G_SADDE, G_USUBE, G_SSUBE},
        {G_FADD, G_FSUB, G_FMUL, G_FDIV},
        {G_FMA, G_FMAD},
        {G_SITOFP, G_UITOFP},
        {G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM},
        {G_FNEG, G_FABS, G_FCANONICALIZE, G_FSIN, G_FRINT, G_INTRINSIC_TRUNC, G_FFLOOR},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        unsigned count = 0;
        bool is_member = false;
        for (; families[i][count]; count++)
            is_member |= families[i][count] == opcode;
        if (is_member)
            return families[i][below(g, count)];
    }
    return opcode;
}

// The operands before and after the sources.
static void put_special_operand(Buffer *out, Generator *g, const Template *t, Opcode opcode)
{
    if (opcode == G_INTRINSIC)
        put_format(out, "intrinsic(@llvm.amdgcn.%.*s), ", TEXT_ARG(t->word));
    if (opcode == G_ICMP || opcode == G_FCMP)
        put_format(out, "%spred(%s), ", opcode == G_ICMP ? "int" : "float",
                   t->detail.size > 0 && chance(g, 90) ? text_copy(g->arena, t->detail).data
                                                       : random_predicate(g, opcode));
}

static Value operation_of(Idiom *idiom, const Template *t, Opcode opcode, Type type)
{
    Generator *g = idiom->g;
    bool swaps = t->source_count == 2 && chance(g, 15);
    bool is_float = opcode_is(opcode, OPCODE_FLOAT | OPCODE_INTRINSIC);
    unsigned width = type_element_bits(source_type(idiom, opcode, 0, type));
    bool resizes = opcode_is(opcode, OPCODE_CAST) || opcode == G_FPEXT || opcode == G_FPTRUNC;
    if ((resizes && width == type_element_bits(type)) || (opcode == G_SEXT_INREG && width == 1))
        return term_of(idiom, t->sources[0], type, width, is_float);

    Buffer operands = {0};
    put_special_operand(&operands, g, t, opcode);
    for (unsigned i = 0; i < t->source_count; i++) {
        Type own = source_type(idiom, opcode, i, type);
        put_format(&operands, "%s%s", i > 0 ? ", " : "",
                   term_of(idiom, t->sources[i ^ swaps], own, width, is_float).name);
    }
    if (opcode == G_SEXT_INREG)
        put_format(&operands, ", %u",
                   1 + ONE_OF(g, unsigned, 0, 6, 7, 7, 15, 15, 31) % (width - 1));
    bool names_flag = t->detail.size > 0 && opcode != G_ICMP && opcode != G_FCMP;
    const char *flags = names_flag ? text_format(g->arena, "%.*s ", TEXT_ARG(t->detail)).data
                                   : flags_for(g, opcode);
    const char *text = buffer_keep(g->arena, &operands).data;
    if (opcode_result_count(&shared_opcodes[opcode]) < 2)
        return emit(g, type, "%s%s %s", flags, name_of(g, opcode), text);
    Value value = new_value(g, type);
    Value carry = perhaps_kept(g, new_value(g, type_with_element(type, S1)), 80);
    add_line(g, "%s:_(%s), %s:_(%s) = %s %s", value.name, type_text(g, type), carry.name,
             type_text(g, carry.type), name_of(g, opcode), text);
    return value;
}

// `width` is that of the value that a distance is for.
static Value term_of(Idiom *idiom, Text text, Type type, unsigned width, bool is_float)
{
    Generator *g = idiom->g;
    Template t = parse(text);
    if (t.is_leaf)
        return leaf_of(idiom, t.word, type, width, is_float);
    Opcode opcode = shared_opcode_named(text_format(g->arena, "G_%.*s", TEXT_ARG(t.word)));
    opcode = !opcode                               ? G_INTRINSIC
             : t.detail.size == 0 && chance(g, 12) ? relative_of(g, opcode)
                                                   : opcode;
    if ((opcode == G_ICMP || opcode == G_FCMP) && type_element_bits(type) > 1)
        return emit(g, type, "G_ZEXT %s",
                    term_of(idiom, text, type_with_element(type, S1), width, false).name);
    if (type_is_vector(type) && (opcode == G_INTRINSIC || opcode == G_FPOWI))
        return term_of(idiom, t.sources[0], type, width, is_float);
    Value value = opcode == G_LOAD ? load_of(g, type) : operation_of(idiom, &t, opcode, type);
    return perhaps_kept(g, bind(idiom, t.label, value), 8);
}

static Value from_template(Generator *g, Text text, Type type, bool is_float)
{
    Idiom idiom = {g, .distance = below(g, 512)};
    g->depth++;
    Value value = term_of(&idiom, text, type, type_element_bits(type), is_float);
    g->depth--;
    return value;
}

Value idiom_of(Generator *g, Type type, bool is_float)
{
    if (is_float && !is_float_type(type))
        return argument_of(g, type);
    const char *templates = is_float                       ? float_templates
                            : type_element_bits(type) == 1 ? condition_templates
                                                           : integer_templates;
    return from_template(g, random_word_of(g, templates), type, is_float);
}

Value some_value(Generator *g, Type type)
{
    return from_template(g, random_word_of(g, "a a a a a a a a k u"), type, false);
}

Value random_idiom(Generator *g)
{
    bool is_float = chance(g, 30);
    unsigned bits = is_float                    ? ONE_OF(g, unsigned, 16, 32, 32, 32, 64)
                    : chance(g, 18)             ? 1
                    : chance(g, g->oddness / 5) ? ONE_OF(g, unsigned, 8, 24, 128)
                                                : ONE_OF(g, unsigned, 16, 32, 32, 32, 64);
    unsigned count = chance(g, 15) ? ONE_OF(g, unsigned, 2, 2, 3, 4) : 1;
    return idiom_of(g, vector_type(count, scalar_type(bits)), is_float);
}
