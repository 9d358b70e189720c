// Takes values apart and puts them together again.
#include "legalizer/actions/pieces.h"

#include "mir/support/bits.h"

Type common_piece_type(Type original, Type other)
{
    if (type_bits(original) == type_bits(other))
        return original;

    unsigned element_bits = type_element_bits(original);
    if (type_is_vector(original) && type_is_vector(other)) {
        unsigned bits = (unsigned)greatest_common_divisor(type_bits(original), type_bits(other));
        return bits < element_bits ? scalar_type(bits) : vector_type(bits / element_bits, original);
    }
    if (element_bits == type_element_bits(other))
        return type_element(original);
    return integer_type((unsigned)greatest_common_divisor(element_bits, type_element_bits(other)));
}

Type common_multiple_type(Type original, Type other)
{
    unsigned bits = (unsigned)least_common_multiple(type_bits(original), type_bits(other));
    if (bits == type_bits(original))
        return original;
    if (type_is_vector(original) || type_is_vector(other))
        return vector_type(bits / type_element_bits(original), original);
    return bits == type_bits(other) ? other : scalar_type(bits);
}

Type covering_type(Type original, Type piece)
{
    if (!type_is_vector(original) || !type_is_vector(piece) ||
        type_element_bits(original) != type_element_bits(piece))
        return common_multiple_type(original, piece);
    return vector_type((unsigned)round_up(type_element_count(original), type_element_count(piece)),
                       original);
}

static void append_regs(Builder *b, RegList *list, RegList more)
{
    for (unsigned i = 0; i < more.count; i++)
        VEC_PUSH(b->arena, list, more.items[i]);
}

RegList build_parts(Builder *b, Reg whole, Type part_type, unsigned count)
{
    RegList parts = {0};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(b->arena, &parts, new_reg(b, part_type));
    build_unmerge_into(b, parts, whole);
    return parts;
}

RegList build_groups(Builder *b, Type type, RegList pieces, unsigned size)
{
    RegList groups = {0};
    for (unsigned first = 0; first + size <= pieces.count; first += size)
        VEC_PUSH(b->arena, &groups, build_merge(b, type, reg_list_slice(pieces, first, size)));
    return groups;
}

RegList build_sub_vectors(Builder *b, Reg vector, unsigned size)
{
    Type type = type_of(b, vector);
    unsigned total = type_element_count(type);
    unsigned rest = total % size;
    if (rest == 0)
        return build_parts(b, vector, vector_type(size, type), total / size);

    RegList elements = build_parts(b, vector, type_element(type), total);
    RegList sub_vectors = build_groups(b, vector_type(size, type), elements, size);
    RegList tail = reg_list_slice(elements, total - rest, rest);
    Reg last = rest == 1 ? tail.items[0] : build_merge(b, vector_type(rest, type), tail);
    VEC_PUSH(b->arena, &sub_vectors, last);
    return sub_vectors;
}

void build_from_sub_vectors(Builder *b, Reg vector, RegList sub_vectors)
{
    RegList elements = {0};
    for (unsigned i = 0; i < sub_vectors.count; i++) {
        Reg part = sub_vectors.items[i];
        Type type = type_of(b, part);
        if (type_is_vector(type))
            append_regs(b, &elements,
                        build_parts(b, part, type_element(type), type_element_count(type)));
        else
            VEC_PUSH(b->arena, &elements, part);
    }
    build_merge(b, vector, elements);
}

// The elements do not divide evenly.
static Split build_vector_split(Builder *b, Reg whole, Type part_type)
{
    Type type = type_of(b, whole);
    unsigned elements = type_element_count(part_type);
    unsigned rest = type_element_count(type) % elements;
    RegList pieces;
    Split split = {.part_type = part_type};

    if (rest > 1 && elements % rest == 0 &&
        type_element_bits(type) == type_element_bits(part_type)) {
        pieces = build_parts(b, whole, vector_type(rest, type), type_element_count(type) / rest);
        split.parts = build_groups(b, part_type, pieces, elements / rest);
    } else {
        pieces = build_sub_vectors(b, whole, elements);
        split.parts = reg_list_slice(pieces, 0, pieces.count - 1);
    }
    split.leftovers = reg_list_slice(pieces, pieces.count - 1, 1);
    split.leftover_type = type_of(b, VEC_LAST(&pieces));
    return split;
}

Split build_split(Builder *b, Reg whole, Type part_type)
{
    unsigned part_bits = type_bits(part_type);
    unsigned count = type_bits(type_of(b, whole)) / part_bits;
    unsigned rest = type_bits(type_of(b, whole)) % part_bits;
    if (rest == 0)
        return (Split){.part_type = part_type, .parts = build_parts(b, whole, part_type, count)};
    if (type_is_vector(part_type))
        return build_vector_split(b, whole, part_type);

    Split split = {.part_type = part_type, .leftover_type = integer_type(rest)};
    for (unsigned i = 0; i < count; i++) {
        Reg part = new_reg(b, part_type);
        build_extract(b, part, whole, i * part_bits);
        VEC_PUSH(b->arena, &split.parts, part);
    }
    Reg leftover = new_reg(b, split.leftover_type);
    build_extract(b, leftover, whole, count * part_bits);
    VEC_PUSH(b->arena, &split.leftovers, leftover);
    return split;
}

RegList split_pieces(Builder *b, const Split *split)
{
    RegList pieces = reg_list_slice(split->parts, 0, split->parts.count);
    append_regs(b, &pieces, split->leftovers);
    return pieces;
}

void build_join(Builder *b, Reg whole, const Split *split)
{
    if (!type_is_valid(split->leftover_type)) {
        build_merge(b, whole, split->parts);
        return;
    }

    Type type = type_of(b, whole);
    RegList all = split_pieces(b, split);
    if (type_is_vector(type)) {
        build_from_sub_vectors(b, whole, all);
        return;
    }

    Type piece_type =
        common_piece_type(common_piece_type(type, split->leftover_type), split->part_type);
    RegList pieces = {0};
    for (unsigned i = 0; i < all.count; i++)
        build_common_pieces(b, &pieces, piece_type, all.items[i]);
    Type filled = build_padded_parts(b, type, split->leftover_type, piece_type, &pieces, G_ANYEXT);
    build_from_padded_parts(b, whole, filled, pieces);
}

void build_join_like(Builder *b, Reg whole, const Split *model, RegList pieces)
{
    Split split = *model;
    split.parts = reg_list_slice(pieces, 0, model->parts.count);
    split.leftovers = reg_list_slice(pieces, model->parts.count, model->leftovers.count);
    build_join(b, whole, &split);
}

void build_common_pieces(Builder *b, RegList *pieces, Type piece_type, Reg whole)
{
    if (type_equal(type_of(b, whole), piece_type))
        VEC_PUSH(b->arena, pieces, whole);
    else
        append_regs(b, pieces, build_unmerge(b, piece_type, whole));
}

// What the extension `padding` puts above `top`.
static Reg build_filler(Builder *b, Type type, Opcode padding, Reg top)
{
    if (padding == G_ZEXT)
        return build_constant(b, type, 0);
    if (padding == G_ANYEXT)
        return build_undef(b, type);
    return build_ashr(b, type, top, build_constant(b, I64, type_bits(type) - 1));
}

Type build_padded_parts(Builder *b, Type whole_type, Type part_type, Type piece_type,
                        RegList *pieces, Opcode padding)
{
    Type filled_type = common_multiple_type(whole_type, part_type);
    unsigned part_count = type_bits(filled_type) / type_bits(part_type);
    unsigned size = type_bits(part_type) / type_bits(piece_type);
    unsigned given = pieces->count;
    if (given < part_count * size) {
        Reg filler = build_filler(b, piece_type, padding, VEC_LAST(pieces));
        while (pieces->count < part_count * size)
            VEC_PUSH(b->arena, pieces, filler);
    }

    RegList parts = {0};
    Reg blank = NO_REG; // serves for every part that is all padding
    for (unsigned i = 0; i < part_count; i++) {
        bool is_blank = i * size >= given;
        if (is_blank && !reg_is_valid(blank) && padding != G_SEXT)
            blank = build_filler(b, part_type, padding, NO_REG);

        Reg part = blank;
        if (!reg_is_valid(part)) {
            RegList group = reg_list_slice(*pieces, i * size, size);
            part = size == 1 ? group.items[0] : build_merge(b, part_type, group);
        }
        if (is_blank)
            blank = part;
        VEC_PUSH(b->arena, &parts, part);
    }
    *pieces = parts;
    return filled_type;
}

void build_from_padded_parts(Builder *b, Reg whole, Type filled_type, RegList parts)
{
    Type type = type_of(b, whole);
    if (type_equal(type, filled_type)) {
        build_merge(b, whole, parts);
        return;
    }

    Reg filled = build_merge(b, filled_type, parts);
    if (!type_is_vector(filled_type)) {
        build_trunc(b, whole, filled);
        return;
    }
    RegList results = {0};
    VEC_PUSH(b->arena, &results, whole);
    while (results.count < type_bits(filled_type) / type_bits(type))
        VEC_PUSH(b->arena, &results, new_reg(b, type));
    // llc merges a second time, which shows in the register numbers where nothing is reused.
    build_unmerge_into(b, results, build_merge(b, filled_type, parts));
}

bool is_non_integral_pointer(const Builder *b, Type type)
{
    return type_is_pointer(type) && b->function->target->is_non_integral(type_address_space(type));
}

Reg build_as_scalar(Builder *b, Reg value)
{
    Type type = type_of(b, value);
    if (type_is_scalar(type))
        return value;
    if (is_non_integral_pointer(b, type))
        return NO_REG;
    // As in llc, a whole vector of pointers goes through one G_PTRTOINT to a scalar.
    if (type_has_pointers(type))
        value = build_ptrtoint(b, type_as_scalar(type), value);
    return type_is_vector(type) ? build_bitcast(b, type_as_scalar(type), value) : value;
}
