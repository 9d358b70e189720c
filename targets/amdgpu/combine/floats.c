// Float constants, powers and reciprocals.
#include "mir/core/arithmetic.h"
#include "targets/amdgpu/combine/algorithms.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/select/matchers/canonical.h"
#include "targets/amdgpu/subtarget/function_info.h"

#include <math.h>

// With -Os, a power may take this many multiplications.
enum { MAX_SMALL_POWER_STEPS = 6 };

bool is_inline_float(const Subtarget *subtarget, Float value)
{
    static const unsigned types[] = {[FLOAT_HALF] = VALUE_F16,
                                     [FLOAT_BFLOAT] = VALUE_BF16,
                                     [FLOAT_SINGLE] = VALUE_F32,
                                     [FLOAT_DOUBLE] = VALUE_F64};
    return float_has_arithmetic(value.format) &&
           isa_is_inline_constant(subtarget, types[value.format], (int64_t)value.bits);
}

static bool holds_inline_float(const Function *function, Reg reg)
{
    Float value;
    return reg_float_splat(function, reg, true, &value) &&
           is_inline_float(function->subtarget, value);
}

static bool lists_floats(const Function *function, Reg reg)
{
    const Instr *vector = def_with_opcode(function, reg, G_BUILD_VECTOR);
    RegList elements = vector ? instr_regs_from(vector, 1) : REGS(reg);
    for (unsigned i = 0; i < elements.count; i++)
        if (!def_with_opcode(function, elements.items[i], G_FCONSTANT))
            return false;
    return true;
}

static bool is_exact_half(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    if (def && def->opcode == G_FPEXT)
        return type_equal(instr_type(def, 1), S16);
    Float value;
    if (!reg_float_constant(function, reg, &value) || !float_has_arithmetic(value.format))
        return false;
    Float half = float_from_double(FLOAT_HALF, float_to_double(value));
    return float_from_double(value.format, float_to_double(half)).bits == value.bits;
}

static Predicate order_of(double a, double b)
{
    return a < b ? FCMP_OLT : a > b ? FCMP_OGT : a == b ? FCMP_OEQ : FCMP_UNO;
}

static bool are_identical(double a, double b)
{
    return a == b && !signbit(a) == !signbit(b);
}

RULE_FUNCTION(is_exactly, number, are_identical(given[0].real, given[1].real))
RULE_FUNCTION(is_nan, number, isnan(given[0].real) != 0)
RULE_FUNCTION(is_power, number, fabs(frexp(given[0].real, &(int){0})) == 0.5)
RULE_FUNCTION(exponent_of, number, ilogb(given[0].real))
RULE_FUNCTION(holds, number, (given[0].number & order_of(given[1].real, given[2].real)) != 0)
RULE_FUNCTION(both, number, given[0].number &given[1].number)
RULE_FUNCTION(either, number, given[0].number | given[1].number)
RULE_FUNCTION(is_inline, number, holds_inline_float(match->function, given[0].reg))
RULE_FUNCTION(has_floats, number, lists_floats(match->function, given[0].reg))
RULE_FUNCTION(is_from_half, number, is_exact_half(match->function, given[0].reg))
RULE_FUNCTION(canonical, number, is_canonical(match->function, given[0].reg))
RULE_FUNCTION(dx10_clamp, number, amdgpu_function_info(match->function)->mode.dx10_clamp)

const RuleFunction float_functions[] = {
    {"is_exactly", "c=dd", is_exactly},
    {"is_nan", "c=d", is_nan},
    {"is_power", "c=d", is_power},
    {"exponent_of", "n=d", exponent_of},
    {"holds", "c=pdd", holds},
    {"both", "p=pp", both},
    {"either", "p=pp", either},
    {"is_inline_float", "c=r", is_inline},
    {"has_float_elements", "c=r", has_floats},
    {"is_from_half", "c=r", is_from_half},
    {"is_canonical", "c=r", canonical},
    {"dx10_clamp", "c=", dx10_clamp},
    {0},
};

// Rounds once. Products of the narrower formats are exact in a double, and an inexact sum of theirs
// is made odd, so that the second rounding goes the right way.
static Float fused_product(const Float *x)
{
    double a = float_to_double(x[0]);
    double b = float_to_double(x[1]);
    double c = float_to_double(x[2]);
    Float sum = float_from_double(FLOAT_DOUBLE, fma(a, b, c));
    if (float_is_nan(sum))
        return float_apply(FLOAT_ADD, float_apply(FLOAT_MUL, x[0], x[1]), x[2]);
    double rounded = float_to_double(sum);
    double share = rounded - a * b;
    double error = (a * b - (rounded - share)) + (c - share);
    if (x[0].format != FLOAT_DOUBLE && isfinite(rounded) && error != 0 && sum.bits % 2 == 0)
        rounded = nextafter(rounded, error > 0 ? INFINITY : -INFINITY);
    return float_from_double(x[0].format, rounded);
}

static double (*const functions[FIRST_TARGET_OPCODE])(double) = {[G_FSQRT] = sqrt,
                                                                 [G_FLOG2] = log2,
                                                                 [G_FCEIL] = ceil,
                                                                 [G_FFLOOR] = floor,
                                                                 [G_FRINT] = rint,
                                                                 [G_FNEARBYINT] = rint,
                                                                 [G_INTRINSIC_TRUNC] = trunc,
                                                                 [G_INTRINSIC_ROUND] = round,
                                                                 [G_INTRINSIC_ROUNDEVEN] = rint};

static Float evaluate(Opcode opcode, FloatFormat format, const Float *x)
{
    FloatOperation operation;
    if (opcode_float_operation(opcode, &operation))
        return float_apply(operation, x[0], x[1]);
    if (opcode == G_FMINIMUMNUM || opcode == G_FMAXIMUMNUM)
        return float_apply(opcode == G_FMINIMUMNUM ? FLOAT_MINNUM : FLOAT_MAXNUM, x[0], x[1]);
    if (opcode == G_FNEG || opcode == G_FABS)
        return opcode == G_FNEG || float_is_negative(x[0]) ? float_negate(x[0]) : x[0];
    if (opcode == G_FMA || opcode == G_FMAD)
        return fused_product(x);
    Float quiet = float_is_signaling(x[0]) ? float_apply(FLOAT_ADD, x[0], x[0]) : x[0];
    double value = float_to_double(quiet);
    return functions[opcode] ? float_from_double(x[0].format, functions[opcode](value))
                             : float_from_double(format, value);
}

static Outcome fold_float(Combiner *c, Instr *root)
{
    Float x[3];
    FloatFormat format;
    if (!float_format_of_bits(type_bits(instr_type(root, 0)), &format) ||
        !float_has_arithmetic(format))
        return OUTCOME_UNABLE;
    for (unsigned i = 0; i + 1 < root->operand_count; i++)
        if (!reg_float_constant(root->function, instr_reg(root, i + 1), &x[i]) ||
            !float_has_arithmetic(x[i].format) || x[i].format != x[0].format)
            return OUTCOME_UNABLE;
    bool has_no_logarithm = root->opcode == G_FLOG2 && float_to_double(x[0]) < 0;
    build_exact_fconstant(&c->builder, instr_result(root),
                          has_no_logarithm && is_since_23(root->function)
                              ? float_quiet_nan(format)
                              : evaluate(root->opcode, format, x));
    return OUTCOME_REPLACED;
}

// By repeated squaring.
static Outcome expand_power(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    Type type = instr_type(root, 0);
    WideInt exponent;
    if (!reg_constant(b->function, instr_reg(root, 2), &exponent) || exponent.bits > 64)
        return OUTCOME_UNABLE;
    bool inverts = wide_is_negative(exponent);
    uint64_t left = wide_word(inverts ? wide_negate(b->arena, exponent) : exponent, 0);
    if (left == 0) {
        build_fconstant(b, instr_result(root), 1.0);
        return OUTCOME_REPLACED;
    }
    if (ir_attribute(b->function->ir, "optsize", NULL) &&
        __builtin_popcountll(left) + log2_floor(left) > MAX_SMALL_POWER_STEPS)
        return OUTCOME_UNABLE;
    Reg power = NO_REG;
    for (Reg square = instr_reg(root, 1); left > 0; left /= 2) {
        if (left % 2)
            power = reg_is_valid(power) ? build_fmul(b, type, power, square, NO_FLAGS) : square;
        square = build_fmul(b, type, square, square, NO_FLAGS);
    }
    if (inverts)
        power = build_flagged(b, G_FDIV, type, root->flags, build_fconstant(b, type, 1.0), power);
    build_copy(b, instr_result(root), power);
    return OUTCOME_REPLACED;
}

static bool divides_one(const Instr *division)
{
    Float value;
    return reg_float_splat(division->function, instr_reg(division, 1), true, &value) &&
           fabs(float_to_double(value)) == 1;
}

// The divisions of the block that may use the reciprocal of the root's divisor, the earliest first.
static InstrList find_divisions(Instr *root)
{
    Function *function = root->function;
    InstrList found = {0};
    VEC_PUSH(function->arena, &found, root);
    FOR_EACH_USE(use, function, instr_reg(root, 2)) {
        Instr *other = use->parent;
        if (other == root || other->opcode != G_FDIV || other->block != root->block ||
            operand_index(use) != 2 || reg_equal(instr_reg(other, 1), use->reg) ||
            !(other->flags & FLAG_ARCP) || divides_one(other))
            continue;
        VEC_PUSH(function->arena, &found, other);
        if (instr_comes_before(other, found.items[0])) {
            VEC_LAST(&found) = found.items[0];
            found.items[0] = other;
        }
    }
    return found;
}

static Outcome share_reciprocal(Combiner *c, Instr *root)
{
    InstrList divisions = divides_one(root) ? (InstrList){0} : find_divisions(root);
    if (divisions.count < 2)
        return OUTCOME_UNABLE;
    Builder *b = &c->builder;
    Type type = instr_type(root, 0);
    const Instr *first = divisions.items[0];
    builder_move(b, first->block, divisions.items[0]);
    Reg reciprocal = build_flagged(b, G_FDIV, type, first->flags, build_fconstant(b, type, 1.0),
                                   instr_reg(first, 2));
    for (unsigned i = 0; i < divisions.count; i++) {
        Instr *division = divisions.items[i];
        builder_move(b, division->block, division);
        build_fmul(b, instr_result(division), instr_reg(division, 1), reciprocal, division->flags);
        instr_erase(division);
    }
    return OUTCOME_REPLACED;
}

const RuleProcedure float_procedures[] = {
    COMBINE_PROCEDURE(fold_float,
                      "G_FADD G_FSUB G_FMUL G_FDIV G_FMA G_FMAD G_FNEG G_FABS G_FSQRT "
                      "G_FLOG2 G_FPEXT G_FPTRUNC G_FREM G_FCOPYSIGN G_FMINNUM G_FMAXNUM G_FMINIMUM "
                      "G_FMAXIMUM G_FMINIMUMNUM G_FMAXIMUMNUM G_FCEIL G_FFLOOR G_FRINT "
                      "G_FNEARBYINT G_INTRINSIC_TRUNC G_INTRINSIC_ROUND G_INTRINSIC_ROUNDEVEN"),
    COMBINE_PROCEDURE(expand_power, "G_FPOWI"),
    COMBINE_PROCEDURE(share_reciprocal, "G_FDIV"),
    {0},
};
