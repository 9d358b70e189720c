// G_EXTRACT and G_INSERT, which read and replace a range of bits.
#include "legalizer/actions/vector/vector.h"

// Is the range of `piece` at `offset` made of whole elements of `vector`?
static bool covers_whole_elements(Type vector, Type piece, unsigned offset)
{
    unsigned element_bits = type_element_bits(vector);
    return type_is_vector(vector) && offset % element_bits == 0 &&
           type_bits(piece) % element_bits == 0 && offset + type_bits(piece) <= type_bits(vector);
}

static void build_shifted_extract(Builder *b, Reg result, Reg scalar, unsigned offset)
{
    Type type = type_of(b, scalar);
    if (offset != 0)
        scalar = build_lshr(b, type, scalar, build_constant(b, type, offset));
    build_trunc(b, result, scalar);
}

static Outcome widen_extract_result(Builder *b, Instr *extract, Type type)
{
    Reg result = instr_result(extract);
    Reg source = instr_reg(extract, 1);
    unsigned offset = (unsigned)instr_imm(extract, 2);
    if (type_is_vector(type_of(b, source)) || type_is_vector(type_of(b, result)))
        return OUTCOME_UNABLE;
    source = build_as_scalar(b, source);
    if (!reg_is_valid(source) || type_is_pointer(type_of(b, result)))
        return OUTCOME_UNABLE;

    if (offset == 0 || type_bits(type) > type_bits(type_of(b, source)))
        source = build_resize(b, G_ANYEXT, type, source);
    build_shifted_extract(b, result, source, offset);
    return OUTCOME_REPLACED;
}

static Outcome widen_extract(Builder *b, Instr *extract, unsigned type_index, Type type)
{
    if (type_index == 0)
        return widen_extract_result(b, extract, type);
    if (!type_is_scalar(instr_type(extract, 1)))
        return OUTCOME_UNABLE;
    convert_source(b, extract, 1, G_ANYEXT, type);
    return OUTCOME_CHANGED;
}

static Outcome more_extract(Builder *b, Instr *extract, unsigned type_index, Type type)
{
    if (type_index != 1)
        return OUTCOME_UNABLE;
    pad_source(b, extract, 1, type);
    return OUTCOME_CHANGED;
}

static Outcome extract_as_integers(Builder *b, Reg result, Reg source, unsigned offset)
{
    Type type = type_of(b, result);
    if (is_non_integral_pointer(b, type) || !reg_is_valid(source = build_as_scalar(b, source)))
        return OUTCOME_UNABLE;
    Reg piece = type_is_pointer(type) ? new_reg(b, type_as_scalar(type)) : result;
    build_shifted_extract(b, piece, source, offset);
    if (type_is_pointer(type))
        build_inttoptr(b, result, piece);
    return OUTCOME_REPLACED;
}

static Outcome lower_extract(Builder *b, Instr *extract)
{
    Reg result = instr_result(extract);
    Reg source = instr_reg(extract, 1);
    Type piece = type_of(b, result);
    Type whole = type_of(b, source);
    unsigned offset = (unsigned)instr_imm(extract, 2);

    if (covers_whole_elements(whole, piece, offset)) {
        unsigned element_bits = type_element_bits(whole);
        RegList elements = reg_list_slice(build_unmerge(b, type_element(whole), source),
                                          offset / element_bits, type_bits(piece) / element_bits);
        if (elements.count == 1)
            build_copy(b, result, elements.items[0]);
        else
            build_merge(b, result, elements);
        return OUTCOME_REPLACED;
    }

    if (is_since_23(b->function) && !type_is_vector(whole) && !type_is_vector(piece))
        return extract_as_integers(b, result, source, offset);
    if (!type_is_scalar(piece))
        return OUTCOME_UNABLE;
    if (!type_is_scalar(whole)) {
        if (!type_equal(piece, type_element(whole)))
            return OUTCOME_UNABLE;
        source = build_bitcast(b, type_as_scalar(whole), source);
    }
    build_shifted_extract(b, result, source, offset);
    return OUTCOME_REPLACED;
}

static Outcome widen_insert(Builder *b, Instr *insert, unsigned type_index, Type type)
{
    if (type_index != 0 || type_is_vector(type))
        return OUTCOME_UNABLE;
    convert_source(b, insert, 1, G_ANYEXT, type);
    convert_result(b, insert, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome more_insert(Builder *b, Instr *insert, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    pad_source(b, insert, 1, type);
    pad_result(b, insert, 0, type);
    return OUTCOME_CHANGED;
}

static void build_element_insert(Builder *b, Reg result, Reg vector, Reg piece, unsigned offset)
{
    Type element = type_element(type_of(b, vector));
    RegList elements = build_unmerge(b, element, vector);
    if (type_is_pointer(type_of(b, piece)) && !type_is_pointer(element) &&
        type_bits(type_of(b, piece)) <= 32)
        piece = build_as_scalar(b, piece);
    RegList inserted = REGS(piece);
    if (type_bits(type_of(b, piece)) > type_bits(element))
        inserted = build_unmerge(b, element, piece);
    for (unsigned i = 0; i < inserted.count; i++)
        elements.items[offset / type_bits(element) + i] = inserted.items[i];
    build_merge(b, result, elements);
}

static void build_masked_insert(Builder *b, Reg result, Reg whole, Reg piece, unsigned offset)
{
    Type type =
        type_is_scalar(type_of(b, whole)) ? type_of(b, whole) : type_as_scalar(type_of(b, whole));
    unsigned end = offset + type_bits(type_of(b, piece));
    if (!type_is_scalar(type_of(b, whole)))
        whole = build_cast(b, type, whole);

    Reg field = build_zext(b, type, build_as_scalar(b, piece));
    if (offset != 0)
        field = build_shl(b, type, field, build_constant(b, type, offset));
    WideInt kept = wide_not(b->arena, wide_mask(b->arena, type_bits(type), offset, end));
    Reg rest = build_and(b, type, whole, build_wide_constant(b, type, kept));
    build_cast(b, result, build_or(b, type, rest, field));
}

static Outcome lower_insert(Builder *b, Instr *insert)
{
    Type whole = instr_type(insert, 1);
    Type piece = instr_type(insert, 2);
    unsigned offset = (unsigned)instr_imm(insert, 3);
    if (covers_whole_elements(whole, piece, offset) &&
        (!type_is_pointer(piece) ||
         (is_since_23(b->function) && !is_non_integral_pointer(b, piece)) ||
         (type_equal(type_element(whole), piece) &&
          !reproduces_fault(insert, "vector_of_pointers_is_cast_to_a_scalar")))) {
        build_element_insert(b, instr_result(insert), instr_reg(insert, 1), instr_reg(insert, 2),
                             offset);
        return OUTCOME_REPLACED;
    }

    if (type_is_vector(piece) || (type_is_vector(whole) && !type_equal(type_element(whole), piece)))
        return OUTCOME_UNABLE;
    if (is_non_integral_pointer(b, whole) || is_non_integral_pointer(b, piece))
        return OUTCOME_UNABLE;
    build_masked_insert(b, instr_result(insert), instr_reg(insert, 1), instr_reg(insert, 2),
                        offset);
    return OUTCOME_REPLACED;
}

const ActionRow subrange_actions[] = {
    {{G_EXTRACT}, .widen = widen_extract, .more = more_extract, .lower = lower_extract},
    {{G_INSERT}, .widen = widen_insert, .more = more_insert, .lower = lower_insert},
    {{NO_OPCODE}},
};
