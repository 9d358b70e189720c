// Combines that look at all elements of a vector.
#include "targets/amdgpu/combine/algorithms.h"

static bool sources_are_undefined(const Instr *instr)
{
    for (unsigned i = instr_result_count(instr); i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) &&
            !reg_is_undef(instr->function, instr_reg(instr, i)))
            return false;
    return true;
}

bool shuffle_picks(const Instr *shuffle, int32_t first, int32_t end)
{
    ShuffleMask mask = shuffle->operands[3].mask;
    for (unsigned i = 0; i < mask.count; i++)
        if (mask.indices[i] >= first && mask.indices[i] < end)
            return true;
    return false;
}

static bool uses_only_first(const Instr *instr)
{
    for (unsigned i = instr_result_count(instr); i-- > 1;)
        if (reg_is_used(instr->function, instr_reg(instr, i)))
            return false;
    return true;
}

// The instruction that lists the vector's elements, or wider ones that are then truncated.
static const Instr *element_list(const Function *function, Reg vector)
{
    const Instr *def = reg_def(function, vector);
    if (def && def->opcode == G_TRUNC)
        def = reg_def(function, instr_reg(def, 1));
    return def && (def->opcode == G_BUILD_VECTOR || def->opcode == G_BUILD_VECTOR_TRUNC) ? def
                                                                                         : NULL;
}

static RuleValue listed_element(Match *match, const RuleValue *given)
{
    const Instr *list = element_list(match->function, given[0].reg);
    bool is_there = list && (uint64_t)given[1].number < list->operand_count - 1;
    return (RuleValue){.reg = is_there ? instr_reg(list, 1 + (unsigned)given[1].number) : NO_REG};
}

RULE_FUNCTION(undefined_sources, number, sources_are_undefined(match->root))
RULE_FUNCTION(undefined_mask, number,
              match->root->opcode == G_SHUFFLE_VECTOR && !shuffle_picks(match->root, 0, INT32_MAX))
RULE_FUNCTION(only_first_result, number, uses_only_first(match->root))
RULE_FUNCTION(lists_elements, number, element_list(match->function, given[0].reg) != NULL)

const RuleFunction vector_functions[] = {
    {"has_only_undefined_sources", "c=", undefined_sources},
    {"has_undefined_mask", "c=", undefined_mask},
    {"uses_only_first_result", "c=", only_first_result},
    {"lists_elements", "c=r", lists_elements},
    {"listed_element", "r=rn", listed_element},
    {0},
};

RegList no_regs(Builder *b, unsigned count)
{
    return (RegList){ARENA_ARRAY(b->arena, Reg, count), count, count};
}

RegList with_undefined(Builder *b, RegList parts, Type type)
{
    Reg undef = NO_REG;
    for (unsigned i = 0; i < parts.count; i++) {
        if (!reg_is_valid(parts.items[i]) && !reg_is_valid(undef))
            undef = build_undef(b, type);
        parts.items[i] = reg_is_valid(parts.items[i]) ? parts.items[i] : undef;
    }
    return parts;
}

// The index of an insertion or extraction; the number of elements if that is no constant in range.
static unsigned element_index(const Instr *access)
{
    unsigned count = type_element_count(instr_type(access, 1));
    WideInt index;
    return reg_constant(access->function, instr_last_reg(access), &index)
               ? (unsigned)wide_limited(index, count)
               : count;
}

// Only the last of a chain of insertions starts this.
static Outcome build_from_inserts(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Operand *use = reg_only_use(b->function, instr_result(root));
    if (use && use->parent->opcode == G_INSERT_VECTOR_ELT)
        return OUTCOME_UNABLE;
    Type type = instr_type(root, 0);
    RegList elements = no_regs(b, type_element_count(type));
    unsigned missing = elements.count;
    const Instr *link = root;
    for (unsigned left = elements.count + MAX_SEARCHED;
         link && link->opcode == G_INSERT_VECTOR_ELT && left-- > 0;
         link = reg_def(b->function, instr_reg(link, 1))) {
        unsigned index = element_index(link);
        if (index == elements.count)
            return OUTCOME_UNABLE;
        if (!reg_is_valid(elements.items[index])) {
            elements.items[index] = instr_reg(link, 2);
            missing--;
        }
    }
    if (!link || (missing > 0 && link->opcode != G_BUILD_VECTOR && link->opcode != G_IMPLICIT_DEF))
        return OUTCOME_UNABLE;
    for (unsigned i = 0; link->opcode == G_BUILD_VECTOR && i < elements.count; i++)
        if (!reg_is_valid(elements.items[i]))
            elements.items[i] = instr_reg(link, 1 + i);
    build_vector(b, instr_result(root), with_undefined(b, elements, type_element(type)));
    return OUTCOME_REPLACED;
}

// Where every element is extracted again, and nothing else uses the vector.
static Outcome hand_out_elements(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    unsigned count = root->operand_count - 1;
    InstrList extracts = {0};
    FOR_EACH_USE(use, b->function, instr_result(root)) {
        if (use->reg_flags & REG_DEBUG)
            continue;
        if (use->parent->opcode != G_EXTRACT_VECTOR_ELT || element_index(use->parent) == count)
            return OUTCOME_UNABLE;
        VEC_PUSH(b->arena, &extracts, use->parent);
    }
    bool *is_extracted = ARENA_ARRAY(b->arena, bool, count);
    for (unsigned i = 0; i < extracts.count; i++)
        is_extracted[element_index(extracts.items[i])] = true;
    if (memchr(is_extracted, false, count))
        return OUTCOME_UNABLE;
    for (unsigned i = 0; i < extracts.count; i++) {
        Instr *extract = extracts.items[i];
        replace_uses(b, instr_result(extract), instr_reg(root, 1 + element_index(extract)));
        instr_erase(extract);
    }
    return OUTCOME_REPLACED;
}

// The unmerge whose pieces the vector lists, truncated, with only undefined elements after them.
static const Instr *truncated_unmerge(const Instr *vector, bool *is_in_order)
{
    const Instr *first = source_def(vector, 1, G_TRUNC);
    const Instr *unmerge = first ? source_def(first, 1, G_UNMERGE_VALUES) : NULL;

    bool is_padding = false;
    for (unsigned i = 1; unmerge && i < vector->operand_count; i++) {
        const Instr *trunc = source_def(vector, i, G_TRUNC);
        is_padding |= i > 2 && !trunc;
        if (is_padding ? !source_def(vector, i, G_IMPLICIT_DEF)
                       : !trunc || source_def(trunc, 1, G_UNMERGE_VALUES) != unmerge)
            return NULL;
        *is_in_order &= is_padding || (i < unmerge->operand_count &&
                                       reg_equal(instr_reg(trunc, 1), instr_reg(unmerge, i - 1)));
    }
    return unmerge;
}

static Outcome truncate_whole_vector(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    bool is_in_order = true;
    const Instr *unmerge = truncated_unmerge(root, &is_in_order);
    if (!unmerge)
        return OUTCOME_UNABLE;
    Reg whole = instr_last_reg(unmerge);
    Type part = type_of(b, whole);
    Type type = instr_type(root, 0);
    Type padded = type_with_element(type, part);
    unsigned count = type_element_count(type) / type_element_count(part);
    if (!type_equal(type_element(part), instr_type(unmerge, 0)) ||
        type_element_count(type) % type_element_count(part) != 0 ||
        (count > 1 && !is_allowed(c, QUERY(G_CONCAT_VECTORS, padded, part))) ||
        !is_allowed(c, QUERY(G_TRUNC, type, padded)) ||
        !(is_in_order ||
          (!is_since_23(b->function) && reproduces_fault(root, "vector_truncate_ignores_order"))))
        return OUTCOME_UNABLE;
    if (count > 1) {
        RegList parts = no_regs(b, count);
        parts.items[0] = whole;
        whole = build_merge(b, padded, with_undefined(b, parts, part));
    }
    build_trunc(b, instr_result(root), whole);
    return OUTCOME_REPLACED;
}

static Outcome flatten_concat(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type type = instr_type(root, 0);
    RegList elements = {0};
    Reg undef = NO_REG;
    for (unsigned i = 1; i < root->operand_count; i++) {
        const Instr *part = source_def(root, i, G_BUILD_VECTOR);
        if ((!part && !source_def(root, i, G_IMPLICIT_DEF)) ||
            !reg_only_use(b->function, instr_reg(root, i)))
            return OUTCOME_UNABLE;
        // As in llc, the undefined value is built even if a later part does not fit.
        if (!part && !reg_is_valid(undef))
            undef = build_undef(b, type_element(type));
        for (unsigned k = 0; k < type_element_count(instr_type(root, i)); k++)
            VEC_PUSH(b->arena, &elements, part ? instr_reg(part, 1 + k) : undef);
    }
    if (!is_allowed(c, QUERY(G_BUILD_VECTOR, type, type_element(type))))
        return OUTCOME_UNABLE;
    Reg flat = reg_create_like(b->function, instr_result(root));
    return replace_result(c, sources_are_undefined(root) ? build_undef(b, flat)
                                                         : build_vector(b, flat, elements));
}

static Outcome extract_from_shuffle(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *shuffle = source_def(root, 1, G_SHUFFLE_VECTOR);
    unsigned index = element_index(root);
    if (!shuffle || index >= shuffle->operands[3].mask.count)
        return OUTCOME_UNABLE;
    int32_t pick = shuffle->operands[3].mask.indices[index];
    Type type = instr_type(root, 0);
    Type source = instr_type(shuffle, 1);
    if (!is_allowed(c, pick < 0 ? QUERY(G_IMPLICIT_DEF, type)
                                : QUERY(G_EXTRACT_VECTOR_ELT, type, source, S32)))
        return OUTCOME_UNABLE;
    if (pick < 0)
        build_undef(b, instr_result(root));
    else
        build_op(b, G_EXTRACT_VECTOR_ELT, instr_result(root),
                 instr_reg(shuffle, 1 + pick / type_element_count(source)),
                 build_constant(b, S32, pick % type_element_count(source)));
    return OUTCOME_REPLACED;
}

const RuleProcedure vector_procedures[] = {
    COMBINE_PROCEDURE(build_from_inserts, "G_INSERT_VECTOR_ELT"),
    COMBINE_PROCEDURE(hand_out_elements, "G_BUILD_VECTOR"),
    COMBINE_PROCEDURE(truncate_whole_vector, "G_BUILD_VECTOR"),
    COMBINE_PROCEDURE(flatten_concat, "G_CONCAT_VECTORS"),
    COMBINE_PROCEDURE(extract_from_shuffle, "G_EXTRACT_VECTOR_ELT"),
    {0},
};
