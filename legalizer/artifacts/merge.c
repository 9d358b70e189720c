// Merges of what was just unmerged, and extractions from merges.
#include "legalizer/artifacts/combiner.h"

#include "legalizer/actions/pieces.h"

// A result of an unmerge.
typedef struct {
    const Instr *unmerge; // NULL if the part is none
    unsigned index;
} Piece;

static Piece find_piece(ValueFinder *finder, const Instr *merge, unsigned part)
{
    Reg reg = find_value(finder, instr_reg(merge, 1 + part));
    const Instr *def = reg_def(merge->function, reg);
    if (!def || def->opcode != G_UNMERGE_VALUES)
        return (Piece){0};
    return (Piece){def, operand_index(reg_first_operand(merge->function, reg))};
}

// Are `count` parts from `first_part` on the pieces from `first` on?
static bool is_run(ValueFinder *finder, const Instr *merge, unsigned first_part, unsigned count,
                   Piece first, bool allow_undef)
{
    if (first_part + count >= merge->operand_count)
        return false;
    for (unsigned i = 0; i < count; i++) {
        Piece piece = find_piece(finder, merge, first_part + i);
        const Instr *def = reg_def(merge->function, instr_reg(merge, 1 + first_part + i));
        if (piece.unmerge == first.unmerge ? piece.index != first.index + i
                                           : !allow_undef || !def || def->opcode != G_IMPLICIT_DEF)
            return false;
    }
    return true;
}

// The parts are all pieces of several unmerges, whose sources can be merged instead.
static Outcome merge_of_wholes(ValueFinder *finder, Instr *merge, const Instr *first_unmerge)
{
    Builder *b = finder->combiner->b;
    unsigned size = first_unmerge->operand_count - 1;
    RegList wholes = {0};
    for (unsigned part = 0; part + 1 < merge->operand_count; part += size) {
        Piece piece = find_piece(finder, merge, part);
        if (!piece.unmerge || piece.index != 0 || piece.unmerge->operand_count != 1 + size ||
            !is_run(finder, merge, part, size, piece, false))
            return OUTCOME_UNABLE;
        VEC_PUSH(b->arena, &wholes, instr_last_reg(piece.unmerge));
    }
    builder_at(b, merge);
    build_merge(b, instr_result(merge), wholes);
    return OUTCOME_REPLACED;
}

Outcome combine_merge(ArtifactCombiner *c, Instr *merge)
{
    ValueFinder finder = {.combiner = c};
    Piece first = find_piece(&finder, merge, 0);
    if (!first.unmerge)
        return OUTCOME_UNABLE;

    unsigned count = merge->operand_count - 1;
    Reg result = instr_result(merge);
    Reg whole = instr_last_reg(first.unmerge);
    Type type = type_of(c->b, result);
    Type whole_type = type_of(c->b, whole);
    if (type_equal(type, whole_type) && first.index == 0) {
        if (!is_run(&finder, merge, 0, count, first, type_is_vector(type)))
            return OUTCOME_UNABLE;
        builder_at(c->b, merge);
        build_replacement(c, result, whole);
        return OUTCOME_REPLACED;
    }

    if (type_is_vector(type) != type_is_vector(whole_type) ||
        (type_is_vector(type) && type_element_bits(type) != type_element_bits(whole_type)))
        return OUTCOME_UNABLE;
    if (first.index % count == 0 && type_equal(covering_type(whole_type, type), whole_type)) {
        if (!is_run(&finder, merge, 0, count, first, false))
            return OUTCOME_UNABLE;
        builder_at(c->b, merge);
        build_replacement(c, result, build_unmerge(c->b, type, whole).items[first.index / count]);
        return OUTCOME_REPLACED;
    }
    if (type_equal(covering_type(type, whole_type), type))
        return merge_of_wholes(&finder, merge, first.unmerge);
    return OUTCOME_UNABLE;
}

Outcome combine_extract(ArtifactCombiner *c, Instr *extract)
{
    const Instr *merge = def_through_copies(c->function, instr_reg(extract, 1));
    if (merge && merge->opcode == G_IMPLICIT_DEF) {
        note_updated(c, build_undef(c->b, instr_result(extract)));
        return OUTCOME_REPLACED;
    }
    if (!merge || (!opcode_is_merge(merge->opcode) && merge->opcode != G_BUILD_VECTOR_TRUNC))
        return OUTCOME_UNABLE;

    unsigned part_bits = type_bits(instr_type(merge, 0)) / (merge->operand_count - 1);
    unsigned offset = (unsigned)instr_imm(extract, 2);
    unsigned part = offset / part_bits;
    if (part != (offset + type_bits(instr_type(extract, 0)) - 1) / part_bits)
        return OUTCOME_UNABLE;
    note_updated(c, build_extract(c->b, instr_result(extract), instr_reg(merge, 1 + part),
                                  offset % part_bits));
    return OUTCOME_REPLACED;
}
