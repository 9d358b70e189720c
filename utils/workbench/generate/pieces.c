// Operations that cut values up, join them, and move their elements.
#include "mir/support/bits.h"
#include "utils/workbench/generate/operands.h"

static bool can_be_recast(Type type)
{
    return is_integer_type(type) && type_bits(type) % 16 == 0;
}

static bool is_part_of_scalar(Type type)
{
    return type_is_scalar(type) && type_bits(type) <= 128;
}

static bool is_part_of_vector(Type type)
{
    return is_integer_type(type) && type_is_vector(type) && type_bits(type) <= 128;
}

static bool is_divisible(Type type)
{
    return type_is_vector(type) || (type_is_scalar(type) && type_bits(type) % 2 == 0);
}

static bool has_pieces(Type type)
{
    return is_integer_type(type) && type_bits(type) > 16;
}

static void make_bitcast(Generator *g, Draft *d)
{
    unsigned bits = type_bits(d->type);
    Type result = d->type;
    while (type_equal(result, d->type)) {
        unsigned element = ONE_OF(g, unsigned, 8, 16, 32, 64, bits);
        result = bits % element == 0 ? vector_type(bits / element, scalar_type(element)) : d->type;
    }
    add_result(d, result);
    add_value(d, value_of(g, d->type, 8));
}

static void make_merge(Generator *g, Draft *d)
{
    unsigned count = ONE_OF(g, unsigned, 2, 2, 3, 4, 5, 8);
    add_result(d, d->operation.opcode == G_MERGE_VALUES
                      ? scalar_type(count * type_bits(d->type))
                      : vector_type(count * type_element_count(d->type), d->type));
    while (count-- > 0)
        add_value(d, value_of(g, d->type, 8));
}

static void make_unmerge(Generator *g, Draft *d)
{
    unsigned size = type_is_vector(d->type) ? type_element_count(d->type) : type_bits(d->type);
    unsigned count = size <= 16 ? size : 2;
    for (unsigned tries = 0; tries < 8; tries++) {
        unsigned other = 2 + below(g, 15);
        count = size % other == 0 ? other : count;
    }
    count = size % count == 0 ? count : size;
    add_result(d, type_is_vector(d->type) ? vector_type(size / count, d->type)
                                          : scalar_type(size / count));
    d->operation.result_count = count;
    add_value(d, value_of(g, d->type, 8));
}

static void make_bit_range(Generator *g, Draft *d)
{
    Type piece = scalar_type(ONE_OF(g, unsigned, 1, 8, 16, 32, 64));
    unsigned step = ONE_OF(g, unsigned, 1, 8, 16, 32);
    if (type_is_vector(d->type)) {
        piece = vector_type(1 + below(g, type_element_count(d->type) - 1), d->type);
        step = type_element_bits(d->type);
    } else if (type_bits(piece) >= type_bits(d->type)) {
        piece = S16;
    }
    add_result(d, d->operation.opcode == G_EXTRACT ? piece : d->type);
    add_value(d, value_of(g, d->type, 8));
    if (d->operation.opcode == G_INSERT)
        add_value(d, value_of(g, piece, 8));
    add_operand(d, "%u", step * below(g, (type_bits(d->type) - type_bits(piece)) / step + 1));
}

static void make_element_access(Generator *g, Draft *d)
{
    bool inserts = d->operation.opcode == G_INSERT_VECTOR_ELT;
    add_result(d, inserts ? d->type : type_element(d->type));
    add_value(d, value_of(g, d->type, 8));
    if (inserts)
        add_value(d, value_of(g, type_element(d->type), 8));
    add_value(d, chance(g, 50) ? constant_of(g, S32, below(g, type_element_count(d->type) + 1))
                               : value_of(g, S32, 0));
}

static void make_shuffle(Generator *g, Draft *d)
{
    unsigned own = type_element_count(d->type);
    unsigned count = ONE_OF(g, unsigned, 2, 3, 4, own, own);
    add_result(d, vector_type(count, d->type));
    add_value(d, value_of(g, d->type, 8));
    add_value(d, value_of(g, d->type, 8));
    add_operand(d, "shufflemask(");
    while (count-- > 0) {
        if (chance(g, 10))
            put_string(&d->operands, "undef");
        else
            put_unsigned(&d->operands, below(g, 2 * own));
        put_string(&d->operands, count > 0 ? ", " : ")");
    }
}

const Maker piece_makers[] = {
    {{{G_BITCAST}}, can_be_recast, make_bitcast},
    {{{G_MERGE_VALUES, G_BUILD_VECTOR}}, is_part_of_scalar, make_merge},
    {{{G_CONCAT_VECTORS}}, is_part_of_vector, make_merge},
    {{{G_UNMERGE_VALUES}}, is_divisible, make_unmerge},
    {{{G_EXTRACT, G_INSERT}}, has_pieces, make_bit_range},
    {{{G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT}}, type_is_vector, make_element_access},
    {{{G_SHUFFLE_VECTOR}}, type_is_vector, make_shuffle},
    {{{0}}},
};
