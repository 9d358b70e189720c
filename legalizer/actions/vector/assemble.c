// Operations that assemble a vector from elements or from other vectors.
#include "legalizer/actions/vector/vector.h"

#include "mir/support/bits.h"

static Outcome widen_build_vector(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    for (unsigned i = 1; i < instr->operand_count; i++)
        convert_source(b, instr, i, G_ANYEXT, type_element(type));
    if (type_index == 0)
        convert_result(b, instr, 0, G_TRUNC, type);
    else
        instr_set_opcode(instr, G_BUILD_VECTOR_TRUNC);
    return OUTCOME_CHANGED;
}

static Outcome more_build_vector(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    RegList elements = instr_regs_from(instr, 1);
    while (elements.count < type_element_count(type))
        VEC_PUSH(b->arena, &elements, build_undef(b, type_element(type)));
    build_first_elements(b, instr_result(instr), build_vector(b, type, elements));
    return OUTCOME_REPLACED;
}

// Concatenates vectors of `type` instead, which are made of the sources or of their elements.
static Outcome fewer_assemble(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    Type source_type = instr_type(instr, 1);
    if (!type_is_vector(type) || type_equal(type, source_type) ||
        type_bits(instr_type(instr, 0)) % type_bits(type) != 0)
        return OUTCOME_UNABLE;

    RegList pieces = instr_regs_from(instr, 1);
    if (type_index == 1) {
        RegList elements = {0};
        source_type = type_element(source_type);
        for (unsigned i = 0; i < pieces.count; i++)
            build_common_pieces(b, &elements, source_type, pieces.items[i]);
        pieces = elements;
    } else if (instr->opcode == G_CONCAT_VECTORS) {
        return OUTCOME_UNABLE; // as in llc
    }
    RegList parts =
        build_groups(b, type, pieces, type_element_count(type) / type_element_count(source_type));
    build_merge(b, instr_result(instr), parts);
    return OUTCOME_REPLACED;
}

// Element `index` of the two sources taken together.
static Reg build_shuffled_element(Builder *b, const Instr *shuffle, unsigned index)
{
    Type type = instr_type(shuffle, 1);
    Reg source = instr_reg(shuffle, index < type_element_count(type) ? 1 : 2);
    if (!type_is_vector(type))
        return source;
    Reg position = build_constant(b, S32, index % type_element_count(type));
    return build_op(b, G_EXTRACT_VECTOR_ELT, type_element(type), source, position);
}

static Outcome lower_shuffle(Builder *b, Instr *shuffle)
{
    Reg result = instr_result(shuffle);
    ShuffleMask mask = shuffle->operands[3].mask;
    // The first stands for the undefined elements.
    Reg *made = ARENA_ARRAY(b->arena, Reg, 1 + 2 * type_element_count(instr_type(shuffle, 1)));
    RegList elements = {0};
    for (unsigned i = 0; i < mask.count; i++) {
        int index = MAX(mask.indices[i], -1);
        if (!reg_is_valid(made[index + 1]))
            made[index + 1] = index < 0 ? build_undef(b, type_element(type_of(b, result)))
                                        : build_shuffled_element(b, shuffle, (unsigned)index);
        VEC_PUSH(b->arena, &elements, made[index + 1]);
    }

    if (elements.count == 1)
        build_copy(b, result, elements.items[0]);
    else
        build_vector(b, result, elements);
    return OUTCOME_REPLACED;
}

const ActionRow assemble_actions[] = {
    {{G_BUILD_VECTOR},
     .widen = widen_build_vector,
     .fewer = fewer_assemble,
     .more = more_build_vector},
    {{G_CONCAT_VECTORS}, .fewer = fewer_assemble},
    {{G_SHUFFLE_VECTOR}, .lower = lower_shuffle},
    {{NO_OPCODE}},
};
