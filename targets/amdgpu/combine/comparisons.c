// Logic on comparisons, and selects that are a minimum or a maximum.
#include "targets/amdgpu/combine/algorithms.h"

// The tree of ANDs and ORs under a negation, if its leaves are comparisons of one kind.
static InstrList collect_tree(Function *function, Reg top)
{
    InstrList tree = {0};
    RegList regs = {0};
    Opcode leaf = NO_OPCODE;
    VEC_PUSH(function->arena, &regs, top);
    for (unsigned i = 0; i < regs.count; i++) {
        Instr *def = reg_def(function, regs.items[i]);
        if (!def || !reg_only_use(function, regs.items[i]))
            return (InstrList){0};
        if (def->opcode == G_AND || def->opcode == G_OR) {
            VEC_PUSH(function->arena, &regs, instr_reg(def, 1));
            VEC_PUSH(function->arena, &regs, instr_reg(def, 2));
        } else if ((def->opcode != G_ICMP && def->opcode != G_FCMP) ||
                   (leaf && leaf != def->opcode)) {
            return (InstrList){0};
        } else {
            leaf = def->opcode;
        }
        VEC_PUSH(function->arena, &tree, def);
    }
    return tree;
}

static Outcome invert_comparisons(Combiner *c, Instr *root)
{
    InstrList tree = collect_tree(root->function, instr_reg(root, 1));
    for (unsigned i = 0; i < tree.count; i++) {
        Instr *instr = tree.items[i];
        if (instr->opcode == G_AND || instr->opcode == G_OR)
            instr_set_opcode(instr, instr->opcode == G_AND ? G_OR : G_AND);
        else
            instr_set_operand(instr, 1,
                              predicate_operand(predicate_inverse(instr->operands[1].predicate)));
    }
    return tree.count ? replace_result(c, instr_reg(root, 1)) : OUTCOME_UNABLE;
}

// The `size` values from `low` on, which may wrap around. The size has two more bits than they.
typedef struct {
    WideInt low;
    WideInt size;
} Range;

static WideInt value_count(Arena *arena, unsigned bits)
{
    return wide_mask(arena, bits + 2, bits, bits + 1);
}

static WideInt distance(Arena *arena, WideInt from, WideInt to)
{
    return wide_zext(arena, wide_sub(arena, to, from), from.bits + 2);
}

static WideInt range_end(Arena *arena, Range range)
{
    return wide_add(arena, range.low, wide_zext(arena, range.size, range.low.bits));
}

static Range complement(Arena *arena, Range range)
{
    return (Range){range_end(arena, range),
                   wide_sub(arena, value_count(arena, range.low.bits), range.size)};
}

static Range satisfying(Arena *arena, Predicate predicate, WideInt bound)
{
    WideInt one = wide_unsigned(arena, bound.bits + 2, 1);
    WideInt least = predicate_is_signed(predicate) ? wide_signed_min(arena, bound.bits)
                                                   : wide_unsigned(arena, bound.bits, 0);
    switch (predicate_unsigned(predicate)) {
    case ICMP_EQ:
        return (Range){bound, one};
    case ICMP_ULT:
        return (Range){least, distance(arena, least, bound)};
    case ICMP_ULE:
        return (Range){least, wide_add(arena, distance(arena, least, bound), one)};
    default:
        return complement(arena, satisfying(arena, predicate_inverse(predicate), bound));
    }
}

// Adds `b` to `a`, if it starts within it or right after it.
static bool extend_range(Arena *arena, Range *a, Range b)
{
    if (wide_is_zero(b.size))
        return true;
    WideInt start = distance(arena, a->low, b.low);
    if (wide_compare_unsigned(start, a->size) > 0)
        return false;
    WideInt all = value_count(arena, a->low.bits);
    WideInt reach = wide_add(arena, start, b.size);
    if (wide_compare_unsigned(reach, a->size) > 0)
        a->size = wide_compare_unsigned(reach, all) > 0 ? all : reach;
    return true;
}

static bool wraps(Arena *arena, Range range)
{
    WideInt end = range_end(arena, range);
    return !wide_is_zero(end) && wide_compare_unsigned(range.low, end) > 0;
}

// Two ranges that differ in one bit are one range once that bit is cleared.
static bool unite_by_mask(Arena *arena, Range *a, Range b, WideInt *bit)
{
    WideInt one = wide_unsigned(arena, b.low.bits, 1);
    *bit = wide_xor(arena, a->low, b.low);
    WideInt at_end = wide_xor(arena, wide_sub(arena, range_end(arena, *a), one),
                              wide_sub(arena, range_end(arena, b), one));
    if (wraps(arena, *a) || wraps(arena, b) || wide_count_ones(*bit) != 1 ||
        !wide_equal(*bit, at_end) || !wide_equal(a->size, b.size))
        return false;
    *a = wide_compare_unsigned(a->low, b.low) < 0 ? *a : b;
    return true;
}

// x + offset, compared with the bound.
typedef struct {
    Predicate predicate;
    WideInt bound;
    WideInt offset;
} RangeTest;

static RangeTest test_for(Arena *arena, Range range)
{
    WideInt zero = wide_unsigned(arena, range.low.bits, 0);
    WideInt least = wide_signed_min(arena, zero.bits);
    WideInt end = range_end(arena, range);
    if (wide_equal(range.low, end))
        return (RangeTest){wide_is_zero(range.size) ? ICMP_ULT : ICMP_UGE, zero, zero};
    if (wide_limited(range.size, 2) == 1)
        return (RangeTest){ICMP_EQ, range.low, zero};
    if (wide_limited(complement(arena, range).size, 2) == 1)
        return (RangeTest){ICMP_NE, end, zero};
    if (wide_equal(range.low, least) || wide_is_zero(range.low))
        return (RangeTest){wide_is_zero(range.low) ? ICMP_ULT : ICMP_SLT, end, zero};
    if (wide_equal(end, least) || wide_is_zero(end))
        return (RangeTest){wide_is_zero(end) ? ICMP_UGE : ICMP_SGE, range.low, zero};
    return (RangeTest){ICMP_ULT, wide_sub(arena, end, range.low), wide_negate(arena, range.low)};
}

// For which values of `x` a comparison with a constant decides the root.
static bool find_range(const Instr *root, unsigned index, Reg *x, Range *range)
{
    const Instr *compare = source_def(root, index, G_ICMP);
    WideInt bound;
    if (!compare || !reg_constant_through_casts(root->function, instr_reg(compare, 3), &bound))
        return false;
    Predicate predicate = compare->operands[1].predicate;
    *x = instr_reg(compare, 2);
    *range = satisfying(root->function->arena,
                        root->opcode == G_AND ? predicate_inverse(predicate) : predicate, bound);
    return true;
}

static void look_through_offset(const Function *function, Reg *x, Range *range)
{
    const Instr *sum = def_with_opcode(function, *x, G_ADD);
    WideInt offset;
    if (!sum || !reg_constant_through_casts(function, instr_reg(sum, 2), &offset))
        return;
    *x = instr_reg(sum, 1);
    range->low = wide_sub(function->arena, range->low, offset);
}

static Outcome join_ranges(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Reg x[2];
    Range ranges[2];
    if (!find_range(root, 1, &x[0], &ranges[0]) || !find_range(root, 2, &x[1], &ranges[1]))
        return OUTCOME_UNABLE;
    for (unsigned i = 0, differ = !reg_equal(x[0], x[1]); differ && i < 2; i++)
        look_through_offset(b->function, &x[i], &ranges[i]);
    Type type = type_of(b, x[0]);
    if (!reg_equal(x[0], x[1]) || !type_is_scalar(type) || !is_allowed(c, QUERY(G_AND, type)) ||
        !is_allowed(c, QUERY(G_ADD, type)) || !is_constant_allowed(c, type))
        return OUTCOME_UNABLE;

    Range *joined = &ranges[0];
    WideInt bit = wide_unsigned(b->arena, type_bits(type), 0);
    if (!extend_range(b->arena, joined, ranges[1])) {
        if (extend_range(b->arena, &ranges[1], ranges[0]))
            joined = &ranges[1];
        else if (!unite_by_mask(b->arena, joined, ranges[1], &bit))
            return OUTCOME_UNABLE;
    }
    RangeTest test =
        test_for(b->arena, root->opcode == G_AND ? complement(b->arena, *joined) : *joined);
    Reg value = x[0];
    if (!wide_is_zero(bit))
        value = build_and(b, type, value, build_wide_constant(b, type, wide_not(b->arena, bit)));
    if (!wide_is_zero(test.offset))
        value = build_flagged(b, G_ADD, type, root->flags, value,
                              build_wide_constant(b, type, test.offset));
    Reg bound = build_wide_constant(b, type, test.bound);
    build_copy(b, instr_result(root),
               build_icmp(b, test.predicate, instr_type(root, 0), value, bound));
    return OUTCOME_REPLACED;
}

static bool is_nonzero_constant(const Function *function, Reg reg)
{
    Float value;
    return reg_float_constant(function, reg_through_copies(function, reg), &value) &&
           float_has_arithmetic(value.format) && float_to_double(value) != 0;
}

// The select gives `x` if `predicate` holds of x and y, and else `y`. One of them is no NaN.
static Opcode choose_extreme(const Combiner *c, Predicate predicate, Reg x, Reg y)
{
    const Function *function = c->match.function;
    bool is_max = predicate & FCMP_OGT;
    Opcode keeping = is_max ? G_FMAXIMUM : G_FMINIMUM;
    Opcode dropping = is_max ? G_FMAXNUM : G_FMINNUM;
    bool x_is_number = reg_is_never_nan(function, x, false);
    if (x_is_number && reg_is_never_nan(function, y, false))
        return is_legal(c, QUERY(dropping, reg_type(function, x))) ? dropping : keeping;
    bool unordered_gives_x = predicate & FCMP_UNO;
    return unordered_gives_x == x_is_number ? dropping : keeping;
}

static Outcome select_to_minmax(Combiner *c, Instr *root)
{
    const Function *function = root->function;
    const Instr *trunc = source_def(root, 1, G_TRUNC);
    const Instr *compare = source_def(trunc ? trunc : root, 1, G_FCMP);
    if (!compare)
        return OUTCOME_UNABLE;
    Reg x = instr_reg(root, 2);
    Reg y = instr_reg(root, 3);
    Predicate predicate = compare->operands[1].predicate;
    if (reg_equal(x, instr_reg(compare, 3)) && reg_equal(y, instr_reg(compare, 2)))
        predicate = predicate_swapped(predicate);
    else if (!reg_equal(x, instr_reg(compare, 2)) || !reg_equal(y, instr_reg(compare, 3)))
        return OUTCOME_UNABLE;
    if (predicate == predicate_swapped(predicate) ||
        !(reg_is_never_nan(function, x, false) || reg_is_never_nan(function, y, false)))
        return OUTCOME_UNABLE;

    Opcode opcode = choose_extreme(c, predicate, x, y);
    bool orders_zeros = opcode == G_FMAXIMUM || opcode == G_FMINIMUM;
    if (!is_legal(c, QUERY(opcode, instr_type(root, 0))) ||
        !(orders_zeros || is_nonzero_constant(function, x) || is_nonzero_constant(function, y)))
        return OUTCOME_UNABLE;
    build_op(&c->builder, opcode, instr_result(root), x, y);
    return OUTCOME_REPLACED;
}

const RuleProcedure comparison_procedures[] = {
    COMBINE_PROCEDURE(invert_comparisons, "G_XOR"),
    COMBINE_PROCEDURE(join_ranges, "G_AND G_OR"),
    COMBINE_PROCEDURE(select_to_minmax, "G_SELECT"),
    {0},
};
