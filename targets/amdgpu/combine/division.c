// Division by a constant, as a product with its scaled reciprocal (Granlund and Montgomery,
// "Division by invariant integers using multiplication"), and pairs of quotient and remainder.
#include "targets/amdgpu/combine/algorithms.h"

// The type of a shift's amount that the hardware takes.
static Type preferred_shift_type(const Subtarget *subtarget, Type shifted)
{
    bool is_short =
        type_element_bits(shifted) <= 16 && has_feature(subtarget, FEATURE_16_BIT_INSTS);
    return type_resized(shifted, is_short ? 16 : 32);
}

// x / divisor is x * factor >> (width + shift). The factor may need one bit more than the width.
typedef struct {
    WideInt factor;
    unsigned shift;
} Reciprocal;

// The smallest factor whose excess over the exact one changes no quotient up to `largest`.
static Reciprocal find_reciprocal(Arena *arena, WideInt divisor, WideInt largest)
{
    unsigned width = divisor.bits;
    unsigned bits = 2 * width + 2;
    WideInt one = wide_unsigned(arena, bits, 1);
    WideInt d = wide_zext(arena, divisor, bits);
    WideInt end = wide_add(arena, wide_zext(arena, largest, bits), one);
    WideInt worst = wide_sub(arena, wide_sub(arena, end, wide_urem(arena, end, d)), one);
    WideInt scale = wide_shl(arena, one, width);
    WideInt rest = wide_urem(arena, scale, d);
    for (unsigned shift = 0;; shift++, scale = wide_shl(arena, scale, 1)) {
        WideInt excess = wide_is_zero(rest) ? rest : wide_sub(arena, d, rest);
        if (shift == width || wide_compare_unsigned(wide_mul(arena, excess, worst), scale) < 0)
            return (Reciprocal){wide_udiv(arena, wide_add(arena, scale, excess), d), shift};
        rest = wide_shl(arena, rest, 1);
        rest = wide_compare_unsigned(rest, d) < 0 ? rest : wide_sub(arena, rest, d);
    }
}

enum { MAX_COLUMNS = 4 };

// Constants that differ from element to element.
typedef struct {
    Builder *b;
    RegList columns[MAX_COLUMNS];
} Table;

static void add_constant(Table *table, unsigned column, Type type, WideInt value)
{
    Builder *b = table->b;
    Reg reg = build_wide_constant(b, type_element(type),
                                  wide_sext(b->arena, value, type_element_bits(type)));
    VEC_PUSH(b->arena, &table->columns[column], reg);
}

static void add_number(Table *table, unsigned column, Type type, int64_t value)
{
    add_constant(table, column, type, wide_signed(table->b->arena, 64, value));
}

static Reg build_column(const Table *table, unsigned column, Type type)
{
    RegList values = table->columns[column];
    return type_is_vector(type) ? build_vector(table->b, type, values) : values.items[0];
}

typedef struct {
    unsigned first_shift;
    Reciprocal reciprocal;
    bool adds; // the factor's extra bit is set
} UnsignedPlan;

static UnsignedPlan plan_unsigned(Arena *arena, WideInt divisor, unsigned known_zeros)
{
    unsigned width = divisor.bits;
    if (wide_limited(divisor, 2) == 1)
        return (UnsignedPlan){.reciprocal.factor = wide_unsigned(arena, width, 0)};
    unsigned used = width - MIN(known_zeros, wide_leading_zeros(divisor));
    UnsignedPlan plan = {0, find_reciprocal(arena, divisor, wide_mask(arena, width, 0, used))};
    plan.adds = wide_bit(plan.reciprocal.factor, width);
    if (plan.adds && !wide_bit(divisor, 0)) {
        unsigned low = wide_trailing_zeros(divisor);
        return (UnsignedPlan){low, find_reciprocal(arena, wide_lshr(arena, divisor, low),
                                                   wide_mask(arena, width, 0, used - low))};
    }
    plan.reciprocal.shift -= plan.adds;
    return plan;
}

static Reg build_unsigned_quotient(Builder *b, Reg x, Reg divisor, WideIntList divisors)
{
    enum { FIRST_SHIFT, FACTOR, HALF, LAST_SHIFT };
    Type type = type_of(b, x);
    Type amount = preferred_shift_type(b->function->subtarget, type);
    unsigned width = type_element_bits(type);
    unsigned known_zeros = known_leading_zeros(reg_known_bits(b->function, x));
    Table table = {b};
    bool adds = false;
    for (unsigned i = 0; i < divisors.count; i++) {
        UnsignedPlan plan = plan_unsigned(b->arena, divisors.items[i], known_zeros);
        add_number(&table, FIRST_SHIFT, amount, plan.first_shift);
        add_constant(&table, FACTOR, type, plan.reciprocal.factor);
        add_constant(&table, HALF, type, wide_mask(b->arena, width, width - plan.adds, width));
        add_number(&table, LAST_SHIFT, amount, plan.reciprocal.shift);
        adds |= plan.adds;
    }
    Reg first_shift = build_column(&table, FIRST_SHIFT, amount);
    Reg factor = build_column(&table, FACTOR, type);
    Reg half = build_column(&table, HALF, type);
    Reg last_shift = build_column(&table, LAST_SHIFT, amount);

    Reg quotient = build_op(b, G_UMULH, type, build_lshr(b, type, x, first_shift), factor);
    if (adds) {
        Reg rest = build_sub(b, type, x, quotient);
        rest = type_is_vector(type) ? build_op(b, G_UMULH, type, rest, half)
                                    : build_lshr(b, type, rest, build_constant(b, amount, 1));
        quotient = build_add(b, type, rest, quotient);
    }
    quotient = build_lshr(b, type, quotient, last_shift);
    Reg is_one = build_icmp(b, ICMP_EQ, type_with_element(type, integer_type(1)), divisor,
                            build_constant(b, type, 1));
    return build_select(b, type, is_one, x, quotient);
}

typedef struct {
    WideInt factor;
    int64_t correction; // how often the dividend is added, where the factor's sign came out wrong
    unsigned shift;
    bool rounds;
} SignedPlan;

static SignedPlan plan_signed(Arena *arena, WideInt divisor)
{
    unsigned width = divisor.bits;
    bool is_negative = wide_is_negative(divisor);
    WideInt size = is_negative ? wide_negate(arena, divisor) : divisor;
    if (wide_limited(size, 2) == 1)
        return (SignedPlan){wide_unsigned(arena, width, 0), wide_to_signed(divisor)};
    Reciprocal found = find_reciprocal(
        arena, size, (is_negative ? wide_signed_min : wide_signed_max)(arena, width));
    if (wide_count_ones(size) == 1)
        found = (Reciprocal){
            wide_add(arena, wide_signed_min(arena, width), wide_unsigned(arena, width, 1)),
            wide_trailing_zeros(size) - 1};
    WideInt factor = wide_zext(arena, found.factor, width);
    factor = is_negative ? wide_negate(arena, factor) : factor;
    return (SignedPlan){factor, wide_is_negative(factor) - is_negative, found.shift, true};
}

static Reg build_signed_quotient(Builder *b, Reg x, Reg divisor, WideIntList divisors)
{
    (void)divisor;
    enum { FACTOR, CORRECTION, SHIFT, ROUNDING };
    Type type = type_of(b, x);
    Type amount = preferred_shift_type(b->function->subtarget, type);
    Table table = {b};
    for (unsigned i = 0; i < divisors.count; i++) {
        SignedPlan plan = plan_signed(b->arena, divisors.items[i]);
        add_constant(&table, FACTOR, type, plan.factor);
        add_number(&table, CORRECTION, type, plan.correction);
        add_number(&table, SHIFT, amount, plan.shift);
        add_number(&table, ROUNDING, type, plan.rounds ? -1 : 0);
    }
    Reg factor = build_column(&table, FACTOR, type);
    Reg correction = build_column(&table, CORRECTION, type);
    Reg shift = build_column(&table, SHIFT, amount);
    Reg rounding = build_column(&table, ROUNDING, type);

    Reg quotient = build_op(b, G_SMULH, type, x, factor);
    quotient = build_add(b, type, quotient, build_mul(b, type, x, correction));
    quotient = build_ashr(b, type, quotient, shift);
    Reg sign =
        build_lshr(b, type, quotient, build_constant(b, amount, type_element_bits(type) - 1));
    return build_add(b, type, quotient, build_and(b, type, sign, rounding));
}

// Modulo two to the width. Each of Newton's steps doubles the bits that are right.
static WideInt inverse_of_odd(Arena *arena, WideInt odd)
{
    WideInt two = wide_unsigned(arena, odd.bits, 2);
    WideInt inverse = odd;
    for (unsigned right = 3; right < odd.bits; right *= 2)
        inverse = wide_mul(arena, inverse, wide_sub(arena, two, wide_mul(arena, odd, inverse)));
    return inverse;
}

static Reg build_exact_quotient(Builder *b, Opcode shift, Reg x, Reg divisor, WideIntList divisors)
{
    enum { SHIFT, FACTOR };
    Type type = type_of(b, x);
    Type amount = preferred_shift_type(b->function->subtarget, type);
    bool is_splat = reg_splat(b->function, divisor, &(WideInt){0});
    Table table = {b};
    bool shifts = false;
    for (unsigned i = 0; i < divisors.count; i++) {
        if (is_splat && i > 0) {
            VEC_PUSH(b->arena, &table.columns[SHIFT], table.columns[SHIFT].items[0]);
            VEC_PUSH(b->arena, &table.columns[FACTOR], table.columns[FACTOR].items[0]);
            continue;
        }
        unsigned low = wide_trailing_zeros(divisors.items[i]);
        WideInt odd = (shift == G_ASHR ? wide_ashr : wide_lshr)(b->arena, divisors.items[i], low);
        add_number(&table, SHIFT, amount, low);
        add_constant(&table, FACTOR, type, inverse_of_odd(b->arena, odd));
        shifts |= low > 0;
    }
    Reg distance = build_column(&table, SHIFT, amount);
    Reg factor = build_column(&table, FACTOR, type);
    return build_mul(b, type, shifts ? build_flagged(b, shift, type, FLAG_EXACT, x, distance) : x,
                     factor);
}

// Empty unless all are constants of the dividend's type, and none is zero.
static WideIntList divisors_of(const Match *match, const RuleValue *given)
{
    WideIntList divisors = reg_constant_elements(match->function, given[1].reg);
    bool fits = type_equal(reg_type(match->function, given[0].reg),
                           reg_type(match->function, given[1].reg));
    for (unsigned i = 0; i < divisors.count; i++)
        fits &= !wide_is_zero(divisors.items[i]);
    return fits ? divisors : (WideIntList){0};
}

static Reg build_quotient(Match *match, const RuleValue *given,
                          Reg (*build)(Builder *, Reg, Reg, WideIntList))
{
    WideIntList divisors = divisors_of(match, given);
    return divisors.count ? build(match->builder, given[0].reg, given[1].reg, divisors) : NO_REG;
}

static RuleValue exact_quotient(Match *match, const RuleValue *given)
{
    WideIntList divisors = divisors_of(match, given);
    Opcode shift = match->root->opcode == G_SDIV ? G_ASHR : G_LSHR;
    return (RuleValue){.reg = divisors.count
                                  ? build_exact_quotient(match->builder, shift, given[0].reg,
                                                         given[1].reg, divisors)
                                  : NO_REG};
}

RULE_FUNCTION(unsigned_quotient, reg, build_quotient(match, given, build_unsigned_quotient))
RULE_FUNCTION(signed_quotient, reg, build_quotient(match, given, build_signed_quotient))

const RuleFunction division_functions[] = {
    {"exact_quotient", "!r=rr", exact_quotient},
    {"unsigned_quotient", "!r=rr", unsigned_quotient},
    {"signed_quotient", "!r=rr", signed_quotient},
    {0},
};

// Among the first users of the dividend, or of the divisor.
static Instr *find_partner(const Instr *root, Opcode opcode, unsigned source)
{
    const Function *function = root->function;
    unsigned searched = 0;
    FOR_EACH_USE(use, function, instr_reg(root, source)) {
        Instr *other = use->parent;
        if (++searched > MAX_SEARCHED)
            break;
        if (other->opcode == opcode && other->block == root->block &&
            regs_have_same_value(function, instr_reg(root, 2), instr_reg(other, 2)) &&
            regs_have_same_value(function, instr_reg(root, 1), instr_reg(other, 1)))
            return other;
    }
    return NULL;
}

static Outcome pair_division(Combiner *c, Instr *root)
{
    bool is_signed = root->opcode == G_SDIV || root->opcode == G_SREM;
    Opcode divide = is_signed ? G_SDIV : G_UDIV;
    bool divides = root->opcode == divide;
    Opcode wanted = !divides ? divide : is_signed ? G_SREM : G_UREM;
    Instr *other = find_partner(root, wanted, 1);
    other = other ? other : find_partner(root, wanted, 2);
    if (!other)
        return OUTCOME_UNABLE;
    Instr *first = instr_comes_before(root, other) ? root : other;
    builder_at(&c->builder, first);
    build_pair(&c->builder, is_signed ? G_SDIVREM : G_UDIVREM, instr_result(divides ? root : other),
               instr_result(divides ? other : root), instr_reg(first, 1), instr_reg(first, 2));
    instr_erase(root);
    instr_erase(other);
    return OUTCOME_REPLACED;
}

const RuleProcedure division_procedures[] = {
    COMBINE_PROCEDURE(pair_division, "G_SDIV G_UDIV G_SREM G_UREM"),
    {0},
};
