// Extensions and truncations of other casts, of constants and of merges.
#include "legalizer/artifacts/combiner.h"

#include "mir/analysis/known_bits.h"

static Outcome replaced(ArtifactCombiner *c, Reg reg)
{
    note_updated(c, reg);
    return OUTCOME_REPLACED;
}

static bool can_have_constant(const ArtifactCombiner *c, Type type)
{
    Type element = type_element(type);
    return is_supported(c, G_CONSTANT, element, NO_TYPE) &&
           (!type_is_vector(type) || is_supported(c, G_BUILD_VECTOR, type, element));
}

// The operand of the cast `inner`, in the type `type`.
static Reg build_operand_as(ArtifactCombiner *c, const Instr *inner, Type type)
{
    Reg operand = instr_reg(inner, 1);
    if (type_equal(type_of(c->b, operand), type))
        return operand;
    return build_resize(c->b, inner->opcode == G_SEXT ? G_SEXT : G_ANYEXT, type, operand);
}

static Outcome anyext_of_trunc(ArtifactCombiner *c, Reg result, const Instr *trunc)
{
    if (type_equal(type_of(c->b, result), instr_type(trunc, 1)))
        build_replacement(c, result, instr_reg(trunc, 1));
    else
        build_resize(c->b, G_ANYEXT, result, instr_reg(trunc, 1));
    return replaced(c, result);
}

static Outcome zext_as_mask(ArtifactCombiner *c, Reg result, const Instr *inner)
{
    Builder *b = c->b;
    Type type = type_of(b, result);
    if (!is_supported(c, G_AND, type, NO_TYPE) || !can_have_constant(c, type))
        return OUTCOME_UNABLE;

    unsigned kept = type_element_bits(instr_type(inner, 0));
    Reg value = build_operand_as(c, inner, type);
    if (known_leading_zeros(reg_known_bits(c->function, value)) >= type_element_bits(type) - kept)
        build_replacement(c, result, value);
    else
        build_zext_inreg(b, result, value, kept);
    return OUTCOME_REPLACED;
}

static Outcome sext_of_trunc(ArtifactCombiner *c, Reg result, const Instr *trunc)
{
    Type type = type_of(c->b, result);
    if (!is_supported(c, G_SEXT_INREG, type, NO_TYPE))
        return OUTCOME_UNABLE;

    unsigned kept = type_element_bits(instr_type(trunc, 0));
    Reg value = build_operand_as(c, trunc, type);
    if (reg_sign_bits(c->function, value) > type_element_bits(type) - kept)
        build_replacement(c, result, value);
    else
        build_sext_inreg(c->b, result, value, kept);
    return OUTCOME_REPLACED;
}

static Outcome cast_of_constant(ArtifactCombiner *c, const Instr *cast, const Instr *constant)
{
    Builder *b = c->b;
    Type type = instr_type(cast, 0);
    WideInt value;
    if (!is_legal(c, G_CONSTANT, type, NO_TYPE) ||
        !reg_constant(c->function, instr_result(constant), &value))
        return OUTCOME_UNABLE;
    value = (cast->opcode == G_ZEXT ? wide_zext : wide_sext)(b->arena, value, type_bits(type));
    if (cast->opcode == G_ANYEXT && b->debug_location)
        b->debug_location =
            merge_debug_locations(c->function, b->debug_location, constant->debug_location);
    return replaced(c, build_wide_constant(b, instr_result(cast), value));
}

static Outcome extension_of_undef(ArtifactCombiner *c, const Instr *extension)
{
    Reg result = instr_result(extension);
    Type type = type_of(c->b, result);
    bool stays_undefined = extension->opcode == G_ANYEXT;
    if (stays_undefined ? !is_legal(c, G_IMPLICIT_DEF, type, NO_TYPE) : !can_have_constant(c, type))
        return OUTCOME_UNABLE;
    build_replacement(c, result,
                      stays_undefined ? build_undef(c->b, type) : build_constant(c->b, type, 0));
    return replaced(c, result);
}

static Outcome extension_of_extension(ArtifactCombiner *c, Instr *outer, const Instr *inner)
{
    Reg result = instr_result(outer);
    if (outer->opcode != G_ANYEXT && inner->opcode == G_ANYEXT)
        return OUTCOME_UNABLE;
    if (outer->opcode != G_ZEXT)
        return replaced(c, build_op(c->b, inner->opcode, result, instr_reg(inner, 1)));
    if (inner->opcode == G_SEXT)
        return zext_as_mask(c, result, inner);

    // As in llc, the inner extension stays, dead or not, unless it is still to be visited.
    instr_set_reg(outer, 1, instr_reg(inner, 1));
    instr_announce_change(outer);
    note_updated(c, result);
    return OUTCOME_CHANGED;
}

Outcome combine_extension(ArtifactCombiner *c, Instr *extension)
{
    const Instr *def = def_through_copies(c->function, instr_reg(extension, 1));
    Reg result = instr_result(extension);
    if (!def)
        return OUTCOME_UNABLE;
    if (opcode_is_extension(def->opcode))
        return extension_of_extension(c, extension, def);
    if (def->opcode == G_CONSTANT)
        return cast_of_constant(c, extension, def);
    if (def->opcode == G_IMPLICIT_DEF)
        return extension_of_undef(c, extension);
    if (def->opcode != G_TRUNC)
        return OUTCOME_UNABLE;
    if (extension->opcode == G_ANYEXT)
        return anyext_of_trunc(c, result, def);
    return (extension->opcode == G_ZEXT ? zext_as_mask : sext_of_trunc)(c, result, def);
}

static Outcome trunc_of_merge(ArtifactCombiner *c, Reg result, const Instr *merge)
{
    Reg lowest = instr_reg(merge, 1);
    Type type = type_of(c->b, result);
    Type piece = type_of(c->b, lowest);
    if (!type_is_scalar(type) || !type_is_scalar(piece))
        return OUTCOME_UNABLE;

    if (type_equal(type, piece)) {
        build_replacement(c, result, lowest);
        return OUTCOME_REPLACED;
    }
    if (type_bits(type) < type_bits(piece))
        return is_supported(c, G_TRUNC, type, piece)
                   ? replaced(c, build_trunc(c->b, result, lowest))
                   : OUTCOME_UNABLE;
    if (type_bits(type) % type_bits(piece) != 0 || !is_supported(c, G_MERGE_VALUES, type, piece))
        return OUTCOME_UNABLE;
    RegList pieces = instr_reg_slice(merge, 1, type_bits(type) / type_bits(piece));
    return replaced(c, build_merge(c->b, result, pieces));
}

Outcome combine_trunc(ArtifactCombiner *c, Instr *trunc)
{
    const Instr *def = def_through_copies(c->function, instr_reg(trunc, 1));
    Reg result = instr_result(trunc);
    if (!def)
        return OUTCOME_UNABLE;
    if (def->opcode == G_CONSTANT)
        return cast_of_constant(c, trunc, def);
    if (def->opcode == G_MERGE_VALUES)
        return trunc_of_merge(c, result, def);
    if (def->opcode == G_TRUNC)
        return replaced(c, build_trunc(c->b, result, instr_reg(def, 1)));

    Reg equal = find_equal_value(c, result);
    if (!reg_is_valid(equal))
        return OUTCOME_UNABLE;
    build_replacement(c, result, equal);
    return replaced(c, result);
}
