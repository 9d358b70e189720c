// Combines of G_SHUFFLE_VECTOR.
#include "targets/amdgpu/combine/algorithms.h"

// A shuffle of two concatenations that moves only their parts.
static Outcome shuffle_pieces(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *sides[] = {source_def(root, 1, G_CONCAT_VECTORS),
                            source_def(root, 2, G_CONCAT_VECTORS)};
    if (!sides[0] || !sides[1] || sides[0]->operand_count != sides[1]->operand_count)
        return OUTCOME_UNABLE;
    Type part = instr_type(sides[0], 1);
    int32_t size = (int32_t)type_element_count(part);
    int32_t per_side = (int32_t)type_element_count(instr_type(root, 1));
    ShuffleMask mask = root->operands[3].mask;
    if (mask.count % type_element_count(part) != 0 || mask.count == type_element_count(part) ||
        !is_allowed(c, QUERY(G_CONCAT_VECTORS, instr_type(root, 0), part)))
        return OUTCOME_UNABLE;
    RegList parts = {0};
    for (int32_t i = 0; i < (int32_t)mask.count; i++) {
        int32_t first = mask.indices[i - i % size];
        if (first < 0 ? mask.indices[i] >= 0 || !is_allowed(c, QUERY(G_IMPLICIT_DEF, part))
                      : first % size != 0 || mask.indices[i] != first + i % size)
            return OUTCOME_UNABLE;
        if (i % size == 0)
            VEC_PUSH(b->arena, &parts,
                     first < 0 ? NO_REG
                               : instr_reg(sides[first / per_side], 1 + first % per_side / size));
    }
    build_merge(b, instr_result(root), with_undefined(b, parts, part));
    return OUTCOME_REPLACED;
}

// Each stretch of the result is one whole source, as far as it is defined.
static Outcome concatenate_sources(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type source = instr_type(root, 1);
    unsigned size = type_element_count(source);
    ShuffleMask mask = root->operands[3].mask;
    if (mask.count % size != 0 || mask.count == size)
        return OUTCOME_UNABLE;
    RegList parts = no_regs(b, mask.count / size);
    for (unsigned i = 0; i < mask.count; i++) {
        if (mask.indices[i] < 0)
            continue;
        Reg *part = &parts.items[i / size];
        Reg picked = instr_reg(root, 1 + (unsigned)mask.indices[i] / size);
        if ((unsigned)mask.indices[i] % size != i % size ||
            (reg_is_valid(*part) && !reg_equal(*part, picked)))
            return OUTCOME_UNABLE;
        *part = picked;
    }
    with_undefined(b, parts, source);
    return replace_result(c,
                          build_merge(b, reg_create_like(b->function, instr_result(root)), parts));
}

// A shuffle that picks only the elements of source `side`, which becomes its first source.
static void build_one_sided(Builder *b, const Instr *shuffle, unsigned side, Reg other)
{
    ShuffleMask mask = shuffle->operands[3].mask;
    int32_t size = (int32_t)type_element_count(instr_type(shuffle, 1));
    int32_t *lanes = ARENA_ARRAY(b->arena, int32_t, mask.count);
    for (unsigned i = 0; i < mask.count; i++)
        lanes[i] = mask.indices[i] >= 0 && mask.indices[i] / size == (int32_t)side
                       ? mask.indices[i] % size
                       : -1;
    build_mixed(b, G_SHUFFLE_VECTOR, instr_result(shuffle), NO_FLAGS,
                use_operand(instr_reg(shuffle, 1 + side)), use_operand(other),
                ((Operand){.kind = OPERAND_SHUFFLE_MASK, .mask = {lanes, mask.count}}));
}

static Outcome drop_unread_source(Combiner *c, Instr *root)
{
    Type type = instr_type(root, 1);
    bool reads_second = shuffle_picks(root, (int32_t)type_element_count(type), INT32_MAX);
    if (reads_second == shuffle_picks(root, 0, (int32_t)type_element_count(type)))
        return OUTCOME_UNABLE;
    build_one_sided(&c->builder, root, reads_second, build_undef(&c->builder, type));
    return OUTCOME_REPLACED;
}

static Outcome drop_undefined_picks(Combiner *c, Instr *root)
{
    if (!shuffle_picks(root, (int32_t)type_element_count(instr_type(root, 1)), INT32_MAX))
        return OUTCOME_UNABLE;
    build_one_sided(&c->builder, root, 0, instr_reg(root, 2));
    return OUTCOME_REPLACED;
}

static Outcome shuffle_by_elements(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type source = instr_type(root, 1);
    if (!type_is_vector(source) || !type_is_vector(instr_type(root, 0)))
        return OUTCOME_UNABLE;
    RegList sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = build_unmerge(b, type_element(source), instr_reg(root, 1 + i));
    ShuffleMask mask = root->operands[3].mask;
    RegList elements = no_regs(b, mask.count);
    for (unsigned i = 0; i < mask.count; i++) {
        unsigned pick = (unsigned)mask.indices[i];
        elements.items[i] = mask.indices[i] < 0
                                ? build_undef(b, type_element(source))
                                : sides[pick / sides->count].items[pick % sides->count];
    }
    build_vector(b, instr_result(root), elements);
    return OUTCOME_REPLACED;
}

const RuleProcedure shuffle_procedures[] = {
    COMBINE_PROCEDURE(shuffle_pieces, "G_SHUFFLE_VECTOR"),
    COMBINE_PROCEDURE(concatenate_sources, "G_SHUFFLE_VECTOR"),
    COMBINE_PROCEDURE(drop_unread_source, "G_SHUFFLE_VECTOR"),
    COMBINE_PROCEDURE(drop_undefined_picks, "G_SHUFFLE_VECTOR"),
    COMBINE_PROCEDURE(shuffle_by_elements, "G_SHUFFLE_VECTOR"),
    {0},
};
