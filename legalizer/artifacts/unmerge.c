// Unmerges of what was just merged, unmerged or truncated.
#include "legalizer/artifacts/combiner.h"

static void note_all_updated(ArtifactCombiner *c, RegList regs)
{
    for (unsigned i = 0; i < regs.count; i++)
        note_updated(c, regs.items[i]);
}

// Gives each result's users the register that the value came from. True if none is left in use.
static bool forward_results(ArtifactCombiner *c, Instr *unmerge, RegList results)
{
    bool is_done = true;
    for (unsigned i = 0; i < results.count; i++) {
        Reg result = results.items[i];
        if (!reg_is_used(c->function, result))
            continue;
        Reg equal = find_equal_value(c, result);
        if (!reg_is_valid(equal)) {
            is_done = false;
            continue;
        }
        build_replacement(c, result, equal);
        instr_set_reg(unmerge, i, result);
        instr_announce_change(unmerge);
    }
    return is_done;
}

// An unmerge of an unmerge becomes one, unless legalizing that would split it in two again.
static bool may_unmerge_directly(ArtifactCombiner *c, Type piece, Type middle, Type whole)
{
    Decision decision =
        legalizer_decide(c->b, &(Query){.opcode = G_UNMERGE_VALUES, .types = {middle, whole}});
    switch (decision.action) {
    case ACTION_LEGAL:
        return type_is_vector(middle) && is_legal(c, G_UNMERGE_VALUES, piece, whole);
    case ACTION_LOWER:
    case ACTION_UNSUPPORTED:
        return true;
    case ACTION_FEWER:
    case ACTION_NARROW:
        return decision.type_index != 1;
    default:
        return false;
    }
}

static Outcome unmerge_of_unmerge(ArtifactCombiner *c, RegList results, Reg middle)
{
    const Operand *middle_def = reg_first_operand(c->function, middle);
    Reg whole = instr_last_reg(middle_def->parent);
    Type piece = type_of(c->b, results.items[0]);
    if (!may_unmerge_directly(c, piece, type_of(c->b, middle), type_of(c->b, whole)))
        return OUTCOME_UNABLE;

    unsigned first = operand_index(middle_def) * results.count;
    RegList pieces = build_unmerge(c->b, piece, whole);
    for (unsigned i = 0; i < results.count; i++)
        build_replacement(c, results.items[i], pieces.items[first + i]);
    return OUTCOME_REPLACED;
}

static Outcome unmerge_of_vector_trunc(ArtifactCombiner *c, RegList results, Reg wide)
{
    Builder *b = c->b;
    Type piece = type_of(b, results.items[0]);
    Type wide_piece = vector_type(type_element_count(piece), type_of(b, wide));
    if (!is_supported(c, G_UNMERGE_VALUES, wide_piece, type_of(b, wide)) ||
        legalizer_action(b, G_TRUNC, piece, wide_piece) == ACTION_MORE)
        return OUTCOME_UNABLE;

    RegList pieces = build_unmerge(b, wide_piece, wide);
    for (unsigned i = 0; i < results.count; i++)
        note_updated(c, build_trunc(b, results.items[i], pieces.items[i]));
    return OUTCOME_REPLACED;
}

static Outcome unmerge_of_trunc(ArtifactCombiner *c, RegList results, const Instr *trunc)
{
    Builder *b = c->b;
    Reg wide = instr_reg(trunc, 1);
    Type piece = type_of(b, results.items[0]);
    Type wide_type = type_of(b, wide);
    if (type_is_vector(wide_type))
        return type_equal(type_element(instr_type(trunc, 0)), type_element(piece))
                   ? unmerge_of_vector_trunc(c, results, wide)
                   : OUTCOME_UNABLE;
    if (!type_is_scalar(wide_type) || type_is_vector(piece) ||
        type_bits(wide_type) % type_bits(piece) != 0 ||
        !is_supported(c, G_UNMERGE_VALUES, piece, wide_type))
        return OUTCOME_UNABLE;

    while (results.count < type_bits(wide_type) / type_bits(piece))
        VEC_PUSH(b->arena, &results, new_reg(b, piece));
    build_unmerge_into(b, results, wide);
    note_all_updated(c, results);
    return OUTCOME_REPLACED;
}

// `cast` stands between the merge and the unmerge, or is NULL.
static Outcome split_each_part(ArtifactCombiner *c, RegList results, RegList parts,
                               const Instr *cast)
{
    Builder *b = c->b;
    if (results.count % parts.count != 0)
        return OUTCOME_UNABLE;
    unsigned size = results.count / parts.count;
    for (unsigned i = 0; i < parts.count; i++) {
        Reg part = parts.items[i];
        if (cast) {
            Type whole = instr_type(cast, 0);
            Reg converted = new_reg(b, vector_type(type_element_count(whole) / parts.count, whole));
            part = build_op(b, cast->opcode, converted, part);
        }
        build_unmerge_into(b, reg_list_slice(results, i * size, size), part);
    }
    note_all_updated(c, results);
    return OUTCOME_REPLACED;
}

static Outcome join_parts(ArtifactCombiner *c, RegList results, RegList parts)
{
    if (parts.count % results.count != 0)
        return OUTCOME_UNABLE;
    unsigned size = parts.count / results.count;
    for (unsigned i = 0; i < results.count; i++)
        note_updated(c, build_merge(c->b, results.items[i], reg_list_slice(parts, i * size, size)));
    return OUTCOME_REPLACED;
}

static Outcome pair_up_parts(ArtifactCombiner *c, RegList results, RegList parts, const Instr *cast)
{
    Type from = type_of(c->b, parts.items[0]);
    Type to = type_of(c->b, results.items[0]);
    Opcode conversion = G_BITCAST;
    if (cast)
        conversion = cast->opcode;
    else if (type_is_pointer(to) || type_is_pointer(from))
        conversion = type_is_pointer(to) ? G_INTTOPTR : G_PTRTOINT;

    for (unsigned i = 0; i < results.count; i++) {
        if (!cast && type_equal(from, to))
            build_replacement(c, results.items[i], parts.items[i]);
        else if (reg_first_use(c->function, results.items[i]))
            note_updated(c, build_op(c->b, conversion, results.items[i], parts.items[i]));
    }
    return OUTCOME_REPLACED;
}

// Can the cast be done on the merge's parts instead of on its result?
static bool cast_moves_through(const Instr *cast, const Instr *merge, Type piece)
{
    Type whole = instr_type(cast, 0);
    if (merge->opcode != G_CONCAT_VECTORS)
        return type_is_vector(whole) && type_equal(piece, type_element(whole));
    if (!type_is_vector(piece))
        return false;
    return cast->opcode == G_TRUNC ? type_bits(piece) <= type_element_bits(whole)
                                   : type_bits(piece) >= type_element_bits(whole);
}

Outcome combine_unmerge(ArtifactCombiner *c, Instr *unmerge)
{
    Reg source = reg_through_copies(c->function, instr_last_reg(unmerge));
    const Instr *def = reg_def(c->function, source);
    if (!def)
        return OUTCOME_UNABLE;

    RegList results = instr_results(unmerge);
    if (forward_results(c, unmerge, results))
        return OUTCOME_REPLACED;
    if (def->opcode == G_UNMERGE_VALUES)
        return unmerge_of_unmerge(c, results, source);

    const Instr *cast = opcode_is_extension(def->opcode) || def->opcode == G_TRUNC ? def : NULL;
    const Instr *merge = cast ? def_through_copies(c->function, instr_reg(cast, 1)) : def;
    builder_at(c->b, unmerge);
    if (!merge || !opcode_is_merge(merge->opcode) ||
        (cast && !cast_moves_through(cast, merge, instr_type(unmerge, 0))))
        return def->opcode == G_TRUNC ? unmerge_of_trunc(c, results, def) : OUTCOME_UNABLE;

    RegList parts = instr_regs_from(merge, 1);
    if (parts.count < results.count)
        return split_each_part(c, results, parts, cast);
    if (parts.count > results.count)
        return cast ? OUTCOME_UNABLE : join_parts(c, results, parts);
    return pair_up_parts(c, results, parts, cast);
}
