// Combines of G_UNMERGE_VALUES.
#include "targets/amdgpu/combine/algorithms.h"

static Instr *whole_def(const Instr *unmerge)
{
    return reg_def(unmerge->function, instr_last_reg(unmerge));
}

static Outcome unmerge_merge(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *merge = whole_def(root);
    while (merge && merge->opcode == G_BITCAST)
        merge = reg_def(b->function, instr_reg(merge, 1));
    merge = merge ? def_through_copies(b->function, instr_result(merge)) : NULL;
    if (!merge || !opcode_is_merge(merge->opcode) || merge->operand_count != root->operand_count)
        return OUTCOME_UNABLE;
    for (unsigned i = 0; i + 1 < root->operand_count; i++) {
        Reg piece = instr_reg(root, i);
        Reg part = instr_reg(merge, i + 1);
        VirtualReg wanted = *reg_info(b->function, piece);
        const VirtualReg *given = reg_info(b->function, part);
        if ((wanted.bank || wanted.reg_class) &&
            (wanted.bank != given->bank || wanted.reg_class != given->reg_class))
            part =
                build_copy(b, ((Dest){given->type, NO_REG, wanted.reg_class, wanted.bank}), part);
        if (type_equal(wanted.type, type_of(b, part)))
            replace_uses(b, piece, part);
        else
            build_cast(b, piece, part);
    }
    return OUTCOME_REPLACED;
}

static Outcome unmerge_constant(Combiner *c, Instr *root)
{
    WideInt value;
    Type type = instr_type(root, 0);
    if (type_is_vector(type) || !reg_constant_bits(root->function, instr_last_reg(root), &value))
        return OUTCOME_UNABLE;
    for (unsigned i = 0; i + 1 < root->operand_count; i++)
        build_wide_constant(
            &c->builder, instr_reg(root, i),
            wide_extract(c->builder.arena, value, i * type_bits(type), type_bits(type)));
    return OUTCOME_REPLACED;
}

static Outcome unmerge_undef(Combiner *c, Instr *root)
{
    for (unsigned i = 0; i + 1 < root->operand_count; i++)
        build_undef(&c->builder, instr_reg(root, i));
    return OUTCOME_REPLACED;
}

static Outcome unmerge_zext(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *zext = whole_def(root);
    Type type = instr_type(root, 0);
    if (!zext || zext->opcode != G_ZEXT || type_bits(instr_type(zext, 1)) > type_bits(type))
        return OUTCOME_UNABLE;
    if (type_equal(type, instr_type(zext, 1)))
        replace_result(c, instr_reg(zext, 1));
    else
        build_zext(b, instr_result(root), instr_reg(zext, 1));
    Reg zero = build_constant(b, type, 0);
    for (unsigned i = 1; i + 1 < root->operand_count; i++)
        replace_uses(b, instr_reg(root, i), zero);
    return OUTCOME_REPLACED;
}

// Each of the vector's elements from `first` on, cast to those of `dest`.
static void build_from_cast_elements(Builder *b, Opcode cast, Reg dest, const Instr *vector,
                                     unsigned first)
{
    Type type = type_of(b, dest);
    RegList elements = {0};
    for (unsigned i = 0; i < type_element_count(type); i++) {
        Reg element = build_op(b, cast, type_element(type), instr_reg(vector, 1 + first + i));
        VEC_PUSH(b->arena, &elements, element);
    }
    build_vector(b, dest, elements);
}

static Outcome unmerge_extended_elements(Combiner *c, Instr *root)
{
    const Instr *extension = source_def(root, root->operand_count - 1, G_ANYEXT);
    const Instr *vector = extension ? source_def(extension, 1, G_BUILD_VECTOR) : NULL;
    Type type = instr_type(root, 0);
    if (!vector || !type_is_vector(type) ||
        !type_equal(type_element(type), type_element(instr_type(extension, 0))))
        return OUTCOME_UNABLE;
    for (unsigned i = 0; i + 1 < root->operand_count; i++)
        build_from_cast_elements(&c->builder, G_ANYEXT, instr_reg(root, i), vector,
                                 i * type_element_count(type));
    return OUTCOME_REPLACED;
}

static Outcome truncate_elements(Combiner *c, Instr *root)
{
    const Instr *vector = source_def(root, 1, G_BUILD_VECTOR);
    if (vector)
        build_from_cast_elements(&c->builder, G_TRUNC, instr_result(root), vector, 0);
    return vector ? OUTCOME_REPLACED : OUTCOME_UNABLE;
}

const RuleProcedure piece_procedures[] = {
    COMBINE_PROCEDURE(unmerge_merge, "G_UNMERGE_VALUES"),
    COMBINE_PROCEDURE(unmerge_constant, "G_UNMERGE_VALUES"),
    COMBINE_PROCEDURE(unmerge_undef, "G_UNMERGE_VALUES"),
    COMBINE_PROCEDURE(unmerge_zext, "G_UNMERGE_VALUES"),
    COMBINE_PROCEDURE(unmerge_extended_elements, "G_UNMERGE_VALUES"),
    COMBINE_PROCEDURE(truncate_elements, "G_TRUNC"),
    {0},
};

// The opcode's operands all have one type index, although they differ in type.
RULE_FUNCTION(pack_shorts, reg,
              build_flagged(match->builder, G_AMDGPU_CVT_PK_I16_I32, match_dest(match, V2S16),
                            match->root->flags, given[0].reg, given[1].reg))

const RuleFunction piece_functions[] = {
    {"pack_shorts", "!r=rr", pack_shorts},
    {0},
};

// From this operand on, its instruction lists all pieces of a value in order, and then only
// undefined ones. The group becomes that value.
static bool match_padded_whole(const Match *match, Group *group)
{
    const Instr *merge = group->origin->parent;
    const Instr *unmerge = reg_def(match->function, group_reg(group));
    unsigned first = operand_index(group->origin);
    if (!unmerge || unmerge->opcode != G_UNMERGE_VALUES ||
        unmerge->operand_count - 1 > merge->operand_count - first)
        return false;
    for (unsigned i = 0; first + i < merge->operand_count; i++)
        if (i + 1 < unmerge->operand_count
                ? !reg_equal(instr_reg(unmerge, i), instr_reg(merge, first + i))
                : !source_def(merge, first + i, G_IMPLICIT_DEF))
            return false;
    return set_group(group, operand_argument(use_operand(instr_last_reg(unmerge))));
}

const RuleMatcher piece_matchers[] = {
    {"padded_whole", "r", match_padded_whole},
    {0},
};
