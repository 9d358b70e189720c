// G_IS_FPCLASS as integer tests on the value's bits.
#include "legalizer/actions/float/float.h"

typedef struct {
    Builder *b;
    Type type;
    Type answer_type;
    unsigned width;
    unsigned fraction_bits;
    Reg bits;
    Reg magnitude;
    Reg is_negative;
    Reg sign_bit;
    Reg infinity; // also the mask of the exponent
    Reg zero;
    Reg answer; // so far
} Classifier;

// Ones from bit `low` up to, and not including, bit `high`.
static Reg build_mask(const Classifier *c, unsigned low, unsigned high)
{
    return build_wide_constant(c->b, c->type, wide_mask(c->b->arena, c->width, low, high));
}

static Reg build_test(const Classifier *c, Predicate predicate, Reg x, Reg y)
{
    return build_icmp(c->b, predicate, c->answer_type, x, y);
}

static Reg build_both(const Classifier *c, Reg x, Reg y)
{
    return build_and(c->b, c->answer_type, x, y);
}

static void build_alternative(Classifier *c, Reg test)
{
    c->answer = build_or(c->b, c->answer_type, c->answer, test);
}

static void build_common_parts(Classifier *c, Reg x)
{
    c->bits = build_copy(c->b, c->type, x);
    c->sign_bit = build_mask(c, c->width - 1, c->width);
    Reg magnitude_mask = build_mask(c, 0, c->width - 1);
    c->infinity = build_mask(c, c->fraction_bits, c->width - 1);
    c->zero = build_constant(c->b, c->type, 0);
    c->magnitude = build_and(c->b, c->type, c->bits, magnitude_mask);
    c->is_negative = build_test(c, ICMP_NE, c->bits, c->magnitude);
    c->answer = build_constant(c->b, c->answer_type, 0);
}

static bool has_all(unsigned classes, unsigned wanted)
{
    return (classes & wanted) == wanted;
}

// One test can cover several classes. Gives the classes that remain.
static unsigned build_group_tests(Classifier *c, unsigned classes)
{
    if (has_all(classes, FPCLASS_FINITE)) {
        build_alternative(c, build_test(c, ICMP_ULT, c->magnitude, c->infinity));
        classes &= ~(unsigned)FPCLASS_FINITE;
    } else if ((classes & FPCLASS_FINITE) == FPCLASS_POSITIVE_FINITE) {
        build_alternative(c, build_test(c, ICMP_ULT, c->bits, c->infinity));
        classes &= ~(unsigned)FPCLASS_POSITIVE_FINITE;
    } else if ((classes & FPCLASS_FINITE) == FPCLASS_NEGATIVE_FINITE) {
        Reg is_finite = build_test(c, ICMP_ULT, c->magnitude, c->infinity);
        build_alternative(c, build_both(c, is_finite, c->is_negative));
        classes &= ~(unsigned)FPCLASS_NEGATIVE_FINITE;
    }
    if (has_all(classes, FPCLASS_ZERO | FPCLASS_SUBNORMAL)) {
        Reg exponent = build_and(c->b, c->type, c->bits, c->infinity);
        build_alternative(c, build_test(c, ICMP_EQ, exponent, c->zero));
        classes &= ~(unsigned)(FPCLASS_ZERO | FPCLASS_SUBNORMAL);
    }
    return classes;
}

static Reg build_zero_test(const Classifier *c, unsigned classes)
{
    if (classes == FPCLASS_ZERO)
        return build_test(c, ICMP_EQ, c->magnitude, c->zero);
    return build_test(c, ICMP_EQ, c->bits,
                      classes == FPCLASS_POSITIVE_ZERO ? c->zero : c->sign_bit);
}

static Reg build_subnormal_test(const Classifier *c, unsigned classes)
{
    Reg x = classes == FPCLASS_POSITIVE_SUBNORMAL ? c->bits : c->magnitude;
    Reg above_least = build_sub(c->b, c->type, x, build_constant(c->b, c->type, 1));
    Reg in_range = build_test(c, ICMP_ULT, above_least, build_mask(c, 0, c->fraction_bits));
    return classes == FPCLASS_NEGATIVE_SUBNORMAL ? build_both(c, in_range, c->is_negative)
                                                 : in_range;
}

static Reg build_infinity_test(const Classifier *c, unsigned classes)
{
    if (classes == FPCLASS_NEGATIVE_INFINITY)
        return build_test(c, ICMP_EQ, c->bits, build_mask(c, c->fraction_bits, c->width));
    return build_test(c, ICMP_EQ, classes == FPCLASS_INFINITY ? c->magnitude : c->bits,
                      c->infinity);
}

static Reg build_nan_test(const Classifier *c, unsigned classes)
{
    Reg least_quiet = build_mask(c, c->fraction_bits - 1, c->width - 1);
    if (classes == FPCLASS_QUIET_NAN)
        return build_test(c, ICMP_UGE, c->magnitude, least_quiet);
    Reg is_nan = build_test(c, ICMP_UGT, c->magnitude, c->infinity);
    if (classes == FPCLASS_NAN)
        return is_nan;
    return build_both(c, is_nan, build_test(c, ICMP_ULT, c->magnitude, least_quiet));
}

static Reg build_normal_test(const Classifier *c, unsigned classes)
{
    Reg least = build_mask(c, c->fraction_bits, c->fraction_bits + 1);
    Reg above_least = build_sub(c->b, c->type, c->magnitude, least);
    Reg count = build_mask(c, c->fraction_bits + 1, c->width - 1);
    Reg in_range = build_test(c, ICMP_ULT, above_least, count);
    if (classes == FPCLASS_NEGATIVE_NORMAL)
        return build_both(c, in_range, c->is_negative);
    if (classes == FPCLASS_POSITIVE_NORMAL)
        return build_both(c, in_range, build_not(c->b, c->answer_type, c->is_negative));
    return in_range;
}

static const struct {
    unsigned classes;
    Reg (*build)(const Classifier *c, unsigned classes);
} single_tests[] = {
    {FPCLASS_ZERO, build_zero_test},         {FPCLASS_SUBNORMAL, build_subnormal_test},
    {FPCLASS_INFINITY, build_infinity_test}, {FPCLASS_NAN, build_nan_test},
    {FPCLASS_NORMAL, build_normal_test},
};

static Outcome lower_class_test(Builder *b, Instr *instr)
{
    if (instr->operands[2].kind != OPERAND_IMM)
        return OUTCOME_UNABLE;
    unsigned classes = (unsigned)instr_imm(instr, 2) & FPCLASS_ALL;
    if (classes == 0 || classes == FPCLASS_ALL) {
        build_constant(b, instr_result(instr), classes != 0);
        return OUTCOME_REPLACED;
    }

    Classifier c = {.b = b, .type = instr_type(instr, 1), .answer_type = instr_type(instr, 0)};
    c.width = type_element_bits(c.type);
    FloatFormat format;
    if (!float_format_of_bits(c.width, &format))
        return OUTCOME_UNABLE;
    c.fraction_bits = float_fraction_bits(format);

    build_common_parts(&c, instr_source(instr, 0));
    classes = build_group_tests(&c, classes);
    for (size_t i = 0; i < COUNT_OF(single_tests); i++)
        if (classes & single_tests[i].classes)
            build_alternative(&c, single_tests[i].build(&c, classes & single_tests[i].classes));
    build_copy(b, instr_result(instr), c.answer);
    return OUTCOME_REPLACED;
}

const ActionRow float_class_actions[] = {
    {{G_IS_FPCLASS}, .lower = lower_class_test},
    {{NO_OPCODE}},
};
