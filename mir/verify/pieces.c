// Checks the generic instructions that take values apart or put them together.
#include "mir/verify/faults.h"

// Are operands `first` to before `end` registers of one type?
static bool have_one_type(const Instr *instr, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        if (!operand_is_reg(&instr->operands[i]) || !type_is_valid(instr_type(instr, i)) ||
            !type_equal(instr_type(instr, i), instr_type(instr, first)))
            return false;
    return true;
}

static const char *find_size_fault(Type whole, Type piece, unsigned count)
{
    return (uint64_t)type_bits(piece) * count == type_bits(whole)
               ? NULL
               : "the pieces must add up to the size of the whole";
}

static const char *find_join_fault(const Instr *instr)
{
    unsigned count = instr->operand_count - 1;
    if (!have_one_type(instr, 1, instr->operand_count))
        return "the sources must be registers of one type";
    Type whole = instr_type(instr, 0);
    Type piece = instr_type(instr, 1);
    if (instr->opcode == G_MERGE_VALUES)
        return type_is_vector(whole) || type_is_vector(piece)
                   ? "it cannot work on vectors"
                   : find_size_fault(whole, piece, count);
    if (!type_is_vector(whole))
        return "the result must be a vector";
    if (instr->opcode == G_CONCAT_VECTORS && (!type_is_vector(piece) || count < 2))
        return "expected at least two vectors";
    if (instr->opcode != G_CONCAT_VECTORS &&
        (type_is_vector(piece) || count != type_element_count(whole)))
        return "expected a scalar for each element";
    if (instr->opcode == G_BUILD_VECTOR_TRUNC)
        return type_bits(piece) > type_element_bits(whole)
                   ? NULL
                   : "the sources must be larger than an element";
    if (instr->opcode == G_BUILD_VECTOR && !type_equal(type_element(whole), piece))
        return "the sources must have the type of an element";
    return find_size_fault(whole, piece, count);
}

static const char *find_unmerge_fault(const Instr *instr)
{
    unsigned count = instr->operand_count - 1;
    if (instr_result_count(instr) != count || !have_one_type(instr, count, count + 1))
        return "expected one source, a register with a type";
    if (!have_one_type(instr, 0, count))
        return "the results must have one type";
    Type piece = instr_type(instr, 0);
    Type whole = instr_type(instr, count);
    if (type_is_vector(piece) &&
        (!type_is_vector(whole) ||
         (!type_equal(type_element(piece), type_element(whole)) && !type_has_pointers(whole))))
        return "vectors can only come from a vector of the same elements";
    return find_size_fault(whole, piece, count);
}

static const char *find_field_fault(Type whole, Type piece, int64_t offset)
{
    if (type_bits(piece) >= type_bits(whole))
        return "the piece must be smaller than the whole";
    return offset < 0 || offset > type_bits(whole) - type_bits(piece)
               ? "the piece must end within the whole"
               : NULL;
}

static const char *find_element_fault(Type vector, Type element, Type index)
{
    if (!type_is_vector(vector) || type_is_vector(element))
        return "expected a vector and an element";
    return type_bits(index) == 32 ? NULL : "the index must have 32 bits";
}

static const char *find_subvector_fault(Type whole, Type piece, int64_t index)
{
    if (!type_is_vector(whole) || !type_is_vector(piece) ||
        !type_equal(type_element(whole), type_element(piece)))
        return "expected vectors of the same elements";
    if (index < 0 || index % type_element_count(piece) != 0)
        return "the index must be a multiple of the piece's length";
    return index > (int64_t)type_element_count(whole) - type_element_count(piece)
               ? "the piece must end within the whole"
               : NULL;
}

static const char *find_shuffle_fault(const Instr *instr)
{
    Type result = instr_type(instr, 0);
    Type source = instr_type(instr, 1);
    ShuffleMask mask = instr->operands[3].mask;
    if (!type_is_vector(result) || !type_is_vector(source) ||
        !type_equal(type_element(result), type_element(source)))
        return "expected vectors of the same elements";
    if (mask.count != type_element_count(result))
        return "the mask needs an index for each element of the result";
    for (unsigned i = 0; i < mask.count; i++)
        if (mask.indices[i] >= (int32_t)(2 * type_element_count(source)))
            return "an index of the mask is out of bounds";
    return NULL;
}

const char *find_piece_fault(const Instr *instr)
{
    switch (instr->opcode) {
    case G_MERGE_VALUES:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS:
        return find_join_fault(instr);
    case G_UNMERGE_VALUES:
        return find_unmerge_fault(instr);
    case G_EXTRACT:
        return find_field_fault(instr_type(instr, 1), instr_type(instr, 0), instr_imm(instr, 2));
    case G_INSERT:
        return find_field_fault(instr_type(instr, 0), instr_type(instr, 2), instr_imm(instr, 3));
    case G_EXTRACT_VECTOR_ELT:
        return find_element_fault(instr_type(instr, 1), instr_type(instr, 0), instr_type(instr, 2));
    case G_INSERT_VECTOR_ELT:
        return find_element_fault(instr_type(instr, 0), instr_type(instr, 2), instr_type(instr, 3));
    case G_EXTRACT_SUBVECTOR:
        return find_subvector_fault(instr_type(instr, 1), instr_type(instr, 0),
                                    instr_imm(instr, 2));
    case G_INSERT_SUBVECTOR:
        return find_subvector_fault(instr_type(instr, 0), instr_type(instr, 2),
                                    instr_imm(instr, 3));
    case G_SHUFFLE_VECTOR:
        return find_shuffle_fault(instr);
    default:
        return NULL;
    }
}
