// Idioms that are no expression of one type: addresses, vectors, pieces, loads and branches.
#include "utils/workbench/generate/generator.h"

static Value some_vector(Generator *g, Type type, unsigned depth);

static Value some_offset(Generator *g, Type type)
{
    if (chance(g, 65))
        return constant_of(g, type,
                           ONE_OF(g, int64_t, 0, 1, 2, 4, 8, 16, 1020, 1024, 2044, 2048, 4092, 4095,
                                  4096, 65532, 65536, 0xffffc, 0x100000, 0x7ffffc, -4, -8, -2048,
                                  -4096));
    Value base = argument_of(g, type);
    if (chance(g, 50))
        return base;
    Value rest = some_offset(g, type);
    return emit(g, type, "%sG_ADD %s, %s", flags_for(g, G_ADD), base.name, rest.name);
}

static Value addresses(Generator *g)
{
    Type pointer = pointer_in(ONE_OF(g, unsigned, 0, 1, 1, 3, 4, 5));
    Type integer = scalar_type(type_bits(pointer));
    Value address = chance(g, 80)   ? argument_of(g, pointer)
                    : chance(g, 50) ? constant_of(g, pointer, 0)
                                    : emit(g, pointer, "G_INTTOPTR %s",
                                           some_value(g, ONE_OF(g, Type, S32, S64)).name);
    for (unsigned i = 1 + below(g, 3); i > 0; i--) {
        Value offset = some_offset(g, integer);
        const char *flags = ONE_OF(g, const char *, "", "", "nuw ", "nuw inbounds ",
                                   "nusw inbounds ", "nuw nusw inbounds ", "nusw ");
        address = perhaps_kept(
            g, emit(g, pointer, "%sG_PTR_ADD %s, %s", flags, address.name, offset.name), 40);
        if (!chance(g, 10))
            continue;
        Value number = emit(g, integer, "G_PTRTOINT %s", address.name);
        if (chance(g, 50))
            number = emit(g, integer, "G_ADD %s, %s", number.name, some_offset(g, integer).name);
        address = emit(g, pointer, "G_INTTOPTR %s", number.name);
    }
    Type type = ONE_OF(g, Type, S16, S32, S32, S64);
    if (chance(g, 15))
        return emit(g, type, "G_PTRTOINT %s", address.name);
    return emit(g, type, "G_LOAD %s :: (load (%s), addrspace %u)", address.name, type_text(g, type),
                type_address_space(pointer));
}

static Value some_index(Generator *g, Type vector)
{
    unsigned limit = type_element_count(vector) + chance(g, 10);
    return chance(g, 80) ? constant_of(g, S32, below(g, limit)) : some_value(g, S32);
}

static Value some_element(Generator *g, Type type, unsigned depth)
{
    if (depth == 0 || chance(g, 30))
        return some_value(g, type);
    Value whole = some_vector(g, vector_type(ONE_OF(g, unsigned, 2, 2, 3, 4), type), depth);
    for (unsigned i = chance(g, 15) ? 0 : UINT32_MAX; i < type_element_count(whole.type); i++)
        perhaps_kept(
            g,
            emit(g, type, "G_EXTRACT_VECTOR_ELT %s, %s", whole.name, constant_of(g, S32, i).name),
            100);
    return emit(g, type, "G_EXTRACT_VECTOR_ELT %s, %s", whole.name, some_index(g, whole.type).name);
}

static Value listed_vector(Generator *g, Type type, unsigned depth)
{
    Type element = type_element(type);
    Values elements = {0};
    if (depth > 0 && chance(g, 30)) {
        Type wide = scalar_type(type_bits(element) << below(g, 2));
        unsigned count =
            type_element_count(type) == 4 && chance(g, 50) ? 2 : type_element_count(type);
        elements = emit_unmerge(g, wide, some_vector(g, vector_type(count, wide), depth - 1));
        for (unsigned i = 0; i < count && !type_equal(wide, element); i++)
            elements.items[i] = emit(g, element, "G_TRUNC %s", elements.items[i].name);
    }
    for (bool pads = elements.count > 0; elements.count < type_element_count(type);) {
        Value next = pads ? emit(g, element, "G_IMPLICIT_DEF")
                          : some_element(g, element, depth - (depth > 0));
        VEC_PUSH(g->arena, &elements, next);
    }
    return emit_list(g, type, "G_BUILD_VECTOR", elements);
}

// The mask may keep to one source, and to whole pairs.
static Value shuffled_vector(Generator *g, Type type, unsigned depth)
{
    unsigned own = ONE_OF(g, unsigned, 2, 4, type_element_count(type));
    unsigned reach = own << below(g, 2);
    unsigned first = reach == own ? own * below(g, 2) : 0;
    bool takes_pairs = type_element_count(type) == 4 && own % 2 == 0 && chance(g, 50);
    Buffer mask = {0};
    for (unsigned i = 0, pick = 0, is_undefined = 0; i < type_element_count(type); i++) {
        bool goes_on = takes_pairs && i % 2;
        pick = goes_on ? pick + 1 : (first + below(g, reach)) & ~(unsigned)takes_pairs;
        is_undefined = goes_on ? is_undefined : chance(g, 15);
        put_format(&mask, is_undefined ? "%sundef" : "%s%u", i > 0 ? ", " : "", pick);
    }
    Value left = some_vector(g, vector_type(own, type), depth - 1);
    Value right = some_vector(g, left.type, depth - 1);
    return emit(g, type, "G_SHUFFLE_VECTOR %s, %s, shufflemask(%s)", left.name, right.name,
                buffer_keep(g->arena, &mask).data);
}

static Value vector_with_insertion(Generator *g, Type type, unsigned depth)
{
    Value into = some_vector(g, type, depth - below(g, 2));
    Value index = some_index(g, type);
    Value element = chance(g, 15) ? emit(g, type_element(type), "G_EXTRACT_VECTOR_ELT %s, %s",
                                         into.name, index.name)
                                  : some_element(g, type_element(type), 0);
    return emit(g, type, "G_INSERT_VECTOR_ELT %s, %s, %s", into.name, element.name, index.name);
}

static Value derived_vector(Generator *g, Type type, unsigned depth)
{
    unsigned kind = below(g, 7);
    if (kind < 2)
        return listed_vector(g, type, depth);
    if (kind < 4)
        return vector_with_insertion(g, type, depth);
    if (kind == 4 && type_element_count(type) == 4) {
        Value low = some_vector(g, vector_type(2, type), depth - 1);
        return emit(g, type, "G_CONCAT_VECTORS %s, %s", low.name,
                    some_vector(g, low.type, depth - 1).name);
    }
    Type other = type_with_element_bits(type, ONE_OF(g, unsigned, 16, 32, 64));
    if (kind != 5 || type_equal(other, type))
        return shuffled_vector(g, type, depth);
    return emit(g, type, "%s %s", type_bits(other) > type_bits(type) ? "G_TRUNC" : "G_ANYEXT",
                some_vector(g, other, depth - 1).name);
}

static Value some_vector(Generator *g, Type type, unsigned depth)
{
    if (depth == 0)
        return chance(g, 33) ? listed_vector(g, type, 0) : some_value(g, type);
    return chance(g, 20) ? load_of(g, type) : perhaps_kept(g, derived_vector(g, type, depth), 15);
}

static Value vectors(Generator *g)
{
    Type element = ONE_OF(g, Type, S16, S32, S32, S64);
    return chance(g, 50) ? some_element(g, element, 2)
                         : some_vector(g, vector_type(ONE_OF(g, unsigned, 2, 3, 4, 4), element), 2);
}

static Value pieces(Generator *g)
{
    Type part = ONE_OF(g, Type, S16, S32, S32, V2S16, V2S32);
    bool is_vector = type_is_vector(part);
    Type type = is_vector ? vector_type(4, part) : scalar_type(2 * type_bits(part));
    const char *merge = is_vector ? "G_CONCAT_VECTORS" : "G_MERGE_VALUES";
    Values parts = {0};
    while (parts.count < 2) {
        Value next = some_value(g, part);
        VEC_PUSH(g->arena, &parts, next);
    }
    unsigned kind = below(g, 5);
    Value whole =
        kind == 0   ? emit_list(g, type, merge, parts)
        : is_vector ? some_vector(g, type, 1)
        : kind == 1 ? emit(g, type, "G_BITCAST %s",
                           emit_list(g, vector_type(2, part), "G_BUILD_VECTOR", parts).name)
        : kind == 2
            ? emit(g, type, "G_ZEXT %s", some_value(g, ONE_OF(g, Type, scalar_type(8), part)).name)
            : some_value(g, type);
    if (chance(g, 15))
        return whole;
    parts = emit_unmerge(g, part, perhaps_kept(g, whole, 15));
    if (chance(g, 30))
        return emit_list(g, type, merge, parts);
    perhaps_kept(g, parts.items[1], 70);
    return parts.items[0];
}

static Value halves(Generator *g)
{
    Value word = emit(g, S32, "G_BITCAST %s", some_vector(g, V2S16, below(g, 2)).name);
    Value distance = constant_of(g, S32, chance(g, 75) ? 16 : 8);
    Value low = emit(g, S16, "G_TRUNC %s", word.name);
    Value high =
        emit(g, S16, "G_TRUNC %s", emit(g, S32, "G_LSHR %s, %s", word.name, distance.name).name);
    if (chance(g, 30))
        return chance(g, 33) ? emit(g, V2S16, "G_BITCAST %s", word.name)
                             : ONE_OF(g, Value, low, high);
    if (chance(g, 30))
        low = load_of(g, S16);
    else if (chance(g, 66))
        high = chance(g, 50) ? emit(g, S16, "G_IMPLICIT_DEF") : load_of(g, S16);
    return emit(g, V2S16, "G_BUILD_VECTOR %s, %s", low.name, high.name);
}

// Narrow loads that might be one wide load, in either byte order.
static Value loaded_bytes(Generator *g)
{
    Type type = ONE_OF(g, Type, S16, S32, S32, S64, S64);
    unsigned count = type_bits(type) > 16 && chance(g, 50) ? 4 : 2;
    unsigned bits = type_bits(type) / count;
    Value base = argument_of(g, pointer_in(ONE_OF(g, unsigned, 1, 3, 4)));
    unsigned space = type_address_space(base.type);
    unsigned step = ONE_OF(g, unsigned, 1, bits / 8);
    unsigned reversal = chance(g, 33) ? count - 1 : 0;
    unsigned order = below(g, count);
    Value value = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned number = i ^ order;
        Value offset = constant_of(g, scalar_type(type_bits(base.type)), (int64_t)number * step);
        Value address = emit(g, base.type, "G_PTR_ADD %s, %s", base.name, offset.name);
        Value part =
            emit(g, type, "G_ZEXTLOAD %s :: (load (s%u), align %u, addrspace %u)", address.name,
                 bits, number == 0 ? ONE_OF(g, unsigned, 1, 4, 8) : 1, space);
        Value distance = constant_of(g, S32, (int64_t)(number ^ reversal) * bits);
        part = perhaps_kept(g, emit(g, type, "G_SHL %s, %s", part.name, distance.name), 3);
        value = i > 0 ? emit(g, type, "G_OR %s, %s", value.name, part.name) : part;
        if (chance(g, 5))
            add_line(g, "G_STORE %s, %s :: (store (s32), addrspace 1)", distance.name,
                     argument_of(g, pointer_in(1)).name);
    }
    return value;
}

// Extensions of a PHI, and of a load in another block.
static Value branches(Generator *g)
{
    Type type = ONE_OF(g, Type, scalar_type(8), S16, S32);
    unsigned share = g->uniform_share;
    g->depth++;
    Value first = chance(g, 50) ? load_of(g, type) : some_value(g, type);
    Value early = load_of(g, type);
    g->uniform_share = g->recipe->is_executable ? 100 : share;
    Value condition = g->recipe->is_executable ? argument_of(g, S1) : idiom_of(g, S1, false);
    g->uniform_share = share;
    unsigned taken = 1 + below(g, 2);
    add_line(g, "G_BRCOND %s, %%bb.%u", condition.name, taken);
    add_line(g, "G_BR %%bb.%u", 3 - taken);
    add_line(g, "bb.%u:", g->block = 1);
    Values kept = g->kept;
    Value second = chance(g, 50)   ? ONE_OF(g, Value, first, early)
                   : chance(g, 50) ? load_of(g, type)
                                   : some_value(g, type);
    g->kept = kept;
    add_line(g, "G_BR %%bb.2");
    add_line(g, "bb.%u:", g->block = 2);
    g->depth--;
    Value phi = emit(g, type, "G_PHI %s, %%bb.0, %s, %%bb.1", first.name, second.name);
    Type wide = scalar_type(2 * type_bits(type));
    for (unsigned i = below(g, 4); i > 0; i--) {
        const char *extension = random_word_of(g, "G_ZEXT G_SEXT G_ANYEXT").data;
        perhaps_kept(g, emit(g, ONE_OF(g, Type, wide, S64), "%s %s", extension, early.name), 100);
    }
    return emit(g, wide, "%s %s", random_word_of(g, "G_ZEXT G_SEXT G_ANYEXT").data, phi.name);
}

Value random_shape(Generator *g)
{
    static Value (*const shapes[])(Generator *) = {addresses, vectors,      vectors, pieces,
                                                   halves,    loaded_bytes, branches};
    return shapes[below(g, COUNT_OF(shapes))](g);
}
