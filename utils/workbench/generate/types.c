// Random types, flags and predicates.
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/generate/generator.h"

enum { MAX_BITS = 1024 };

Text random_word_of(Generator *g, const char *words)
{
    unsigned count = 0;
    for (Text rest = text_of(words); rest.size > 0; text_split(&rest, ' '))
        count++;
    Text rest = text_of(words);
    for (unsigned skipped = below(g, count); skipped > 0; skipped--)
        text_split(&rest, ' ');
    return text_copy(g->arena, text_split(&rest, ' '));
}

const char *some_flags(Generator *g, const char *words)
{
    Buffer flags = {0};
    for (Text rest = text_of(chance(g, 25) ? words : ""); rest.size > 0;) {
        Text flag = text_split(&rest, ' ');
        if (chance(g, 50))
            put_format(&flags, "%.*s ", TEXT_ARG(flag));
    }
    return buffer_keep(g->arena, &flags).data;
}

const char *flags_for(Generator *g, Opcode opcode)
{
    static const char *const flags[FIRST_TARGET_OPCODE] = {
        [G_ADD] = "nuw nsw",     [G_SUB] = "nuw nsw",
        [G_MUL] = "nuw nsw",     [G_SHL] = "nuw nsw",
        [G_TRUNC] = "nuw nsw",   [G_OR] = "disjoint",
        [G_LSHR] = "exact",      [G_ASHR] = "exact",
        [G_UDIV] = "exact",      [G_SDIV] = "exact",
        [G_ZEXT] = "nneg",       [G_ICMP] = "samesign",
        [G_SELECT] = "nnan nsz", [G_PTR_ADD] = "nuw nusw inbounds"};
    if (!opcode_is(opcode, OPCODE_FLOAT | OPCODE_INTRINSIC))
        return some_flags(g, flags[opcode] ? flags[opcode] : "");
    if (*g->float_flags && chance(g, 90))
        return g->float_flags;
    return some_flags(g, "nnan ninf nsz arcp contract afn reassoc");
}

const char *random_predicate(Generator *g, Opcode comparison)
{
    return random_word_of(g, comparison == G_ICMP
                                 ? "eq ne ugt uge ult ule sgt sge slt sle"
                                 : "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une")
        .data;
}

Type pointer_in(unsigned space)
{
    return target_pointer_type(&amdgpu_target, space);
}

const char *type_text(Generator *g, Type type)
{
    Buffer text = {0};
    put_type(&text, type);
    return buffer_keep(g->arena, &text).data;
}

static unsigned width_of(Generator *g, bool is_odd)
{
    return is_odd ? ONE_OF(g, unsigned, 1, 2, 7, 9, 17, 24, 31, 33, 40, 48, 56, 65, 88, 96, 112,
                           128, 128, 160, 256)
                  : ONE_OF(g, unsigned, 8, 16, 16, 32, 32, 32, 64, 64);
}

unsigned random_width(Generator *g)
{
    return width_of(g, chance(g, g->oddness ? 20 : 1));
}

Type random_type(Generator *g, TypeFilter filter)
{
    const Values *results = &g->scope.results;
    if (results->count > 0 && chance(g, 70) && (!filter || filter(VEC_LAST(results).type)))
        return VEC_LAST(results).type;
    for (;;) {
        unsigned count = !chance(g, 35)              ? 1
                         : chance(g, g->oddness / 2) ? 5 + below(g, 12)
                                                     : ONE_OF(g, unsigned, 2, 2, 2, 3, 3, 4, 4);
        bool is_odd = chance(g, g->oddness / (count == 1 ? 3 : 16));
        Type element = chance(g, 10) ? pointer_in(below(g, 7)) : scalar_type(width_of(g, is_odd));
        Type type = vector_type(count, element);
        if (type_bits(type) <= MAX_BITS && (!filter || filter(type)))
            return type;
    }
}
