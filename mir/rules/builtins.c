// The functions, properties and operators that rules have on any target. A type that cannot exist
// is NO_TYPE.
#include "mir/rules/read/book.h"

#include "mir/analysis/query.h"
#include "mir/build/ops.h"
#include "mir/core/limits.h"

#include <math.h>

static Type make_scalar(int64_t bits)
{
    return bits > 0 && bits <= MAX_TYPE_BITS ? scalar_type((unsigned)bits) : NO_TYPE;
}

static Type make_vector(int64_t count, Type element)
{
    bool fits = count > 0 && count <= MAX_VECTOR_ELEMENTS && type_is_valid(element) &&
                count * type_element_bits(element) <= 2 * (int64_t)MAX_TYPE_BITS;
    return fits ? vector_type((unsigned)count, element) : NO_TYPE;
}

// A bfloat of another size has no kind.
static Type make_resized(Type type, int64_t bits)
{
    TypeKind kind = type_kind(type) == TYPE_BFLOAT && bits != 16 ? TYPE_ANY : type_kind(type);
    return make_vector(type_element_count(type), type_with_kind(make_scalar(bits), kind));
}

static int64_t next_multiple(int64_t n, int64_t step)
{
    return n < 0 || step <= 0 ? 0 : (int64_t)round_up((uint64_t)n, (uint64_t)step);
}

static double largest_finite(Type type)
{
    FloatFormat format = FLOAT_DOUBLE;
    if (type_element_bits(type) < 64)
        float_format_of_bits(type_element_bits(type), &format);
    return float_to_double(float_largest(format));
}

RULE_FUNCTION(bits_of, number, type_bits(given[0].type))
RULE_FUNCTION(elements_of, number, type_element_count(given[0].type))
RULE_FUNCTION(element_of, type, type_element(given[0].type))
RULE_FUNCTION(address_space_of, number, type_address_space(given[0].type))
RULE_FUNCTION(same_type, type, given[0].type)
RULE_FUNCTION(is_scalar, number, type_is_scalar(given[0].type))
RULE_FUNCTION(is_vector, number, type_is_vector(given[0].type))
RULE_FUNCTION(is_pointer, number, type_is_pointer(given[0].type))
RULE_FUNCTION(scalar_of, type, make_scalar(given[0].number))
RULE_FUNCTION(integer_of, type, type_with_kind(make_scalar(given[0].number), TYPE_INTEGER))
RULE_FUNCTION(resized, type, make_resized(given[0].type, given[1].number))
RULE_FUNCTION(has_integers, number, type_kind(given[0].type) == TYPE_INTEGER)
RULE_FUNCTION(has_floats, number, type_kind(given[0].type) >= TYPE_FLOAT)
RULE_FUNCTION(has_bfloats, number, type_kind(given[0].type) == TYPE_BFLOAT)
RULE_FUNCTION(vector_of, type, make_vector(given[0].number, given[1].type))
RULE_FUNCTION(is_power, number, is_pow2((uint64_t)given[0].number))
RULE_FUNCTION(power_above, number, (int64_t)pow2_ceil((uint64_t)given[0].number))
RULE_FUNCTION(power_below, number, (int64_t)pow2_floor((uint64_t)given[0].number))
RULE_FUNCTION(logarithm, number, log2_floor((uint64_t)MAX(given[0].number, 0)))
RULE_FUNCTION(smaller, number, MIN(given[0].number, given[1].number))
RULE_FUNCTION(larger, number, MAX(given[0].number, given[1].number))
RULE_FUNCTION(rounded_up, number, next_multiple(given[0].number, given[1].number))
RULE_FUNCTION(negated, number, (int64_t)(0 - (uint64_t)given[0].number))
RULE_FUNCTION(real_sum, real, given[0].real + given[1].real)
RULE_FUNCTION(real_difference, real, given[0].real - given[1].real)
RULE_FUNCTION(real_product, real, given[0].real *given[1].real)
RULE_FUNCTION(real_quotient, real, given[0].real / given[1].real)
RULE_FUNCTION(real_negated, real, -given[0].real)
RULE_FUNCTION(real_below, number, given[0].real < given[1].real)
RULE_FUNCTION(real_above, number, given[0].real > given[1].real)
RULE_FUNCTION(real_at_most, number, given[0].real <= given[1].real)
RULE_FUNCTION(real_at_least, number, given[0].real >= given[1].real)
RULE_FUNCTION(two_to_the, real, ldexp(1.0, (int)MAX(MIN(given[0].number, 4096), -4096)))
RULE_FUNCTION(largest, real, largest_finite(given[0].type))
RULE_FUNCTION(both_flags, number, given[0].number | given[1].number)
RULE_FUNCTION(flags_without, number, given[0].number & ~given[1].number)
RULE_FUNCTION(flags_within, number, (given[0].number & ~given[1].number) == 0)

const RuleFunction builtin_functions[] = {
    {".bits", "n=t", bits_of},
    {".elements", "n=t", elements_of},
    {".lanes", "n=t", elements_of}, // an older name, which rule files may still use
    {".element", "t=t", element_of},
    {".address_space", "n=t", address_space_of},
    {".type", "t=t", same_type},
    {"scalar", "c=t", is_scalar},
    {"vector", "c=t", is_vector},
    {"pointer", "c=t", is_pointer},
    {"scalar_of", "t=n", scalar_of},
    {"integer_of", "t=n", integer_of},
    {"resized", "t=tn", resized},
    {"has_integers", "c=t", has_integers},
    {"has_floats", "c=t", has_floats},
    {"has_bfloats", "c=t", has_bfloats},
    {"vector_of", "t=nt", vector_of},
    {"pow2", "c=n", is_power},
    {"pow2_ceil", "n=n", power_above},
    {"pow2_floor", "n=n", power_below},
    {"log2", "n=n", logarithm},
    {"min", "n=nn", smaller},
    {"max", "n=nn", larger},
    {"round_up", "n=nn", rounded_up},
    {"-", "n=n", negated},
    {"+", "d=dd", real_sum},
    {"-", "d=dd", real_difference},
    {"*", "d=dd", real_product},
    {"/", "d=dd", real_quotient},
    {"-", "d=d", real_negated},
    {"<", "c=dd", real_below},
    {">", "c=dd", real_above},
    {"<=", "c=dd", real_at_most},
    {">=", "c=dd", real_at_least},
    {"two_to_the", "d=n", two_to_the},
    {"largest", "d=t", largest},
    {"+", "f=ff", both_flags},
    {"-", "f=ff", flags_without},
    {"in", "c=ff", flags_within},
    {0},
};

#define ARENA (match->function->arena)

// The second operand takes the width of the first; a number takes that of the constant.
#define CONSTANT_OPERATOR(name, operation)                                                      \
    CONSTANT_FUNCTION(name,                                                                     \
                      operation(ARENA, *given[0].constant,                                      \
                                wide_sext(ARENA, *given[1].constant, given[0].constant->bits))) \
    CONSTANT_FUNCTION(name##_number,                                                            \
                      operation(ARENA, *given[0].constant,                                      \
                                wide_signed(ARENA, given[0].constant->bits, given[1].number)))  \
    CONSTANT_FUNCTION(number_##name,                                                            \
                      operation(ARENA,                                                          \
                                wide_signed(ARENA, given[1].constant->bits, given[0].number),   \
                                *given[1].constant))

#define OPERATOR_ROWS(token, name)                         \
    {token, "k=kk", name}, {token, "k=kn", name##_number}, \
    {                                                      \
        token, "k=nk", number_##name                       \
    }

// As a signed or as an unsigned number.
static bool equals_number(Arena *arena, WideInt constant, int64_t number)
{
    unsigned bits = MAX(constant.bits, 64) + 1;
    WideInt wanted = wide_signed(arena, bits, number);
    return wide_equal(wide_sext(arena, constant, bits), wanted) ||
           wide_equal(wide_zext(arena, constant, bits), wanted);
}

static unsigned width_of(Type type)
{
    return MAX(type_element_bits(type), 1);
}

// Ones from bit `low` up to, and not including, bit `high`.
static WideInt make_mask(Arena *arena, Type type, int64_t low, int64_t high)
{
    int64_t top = MAX(MIN(high, (int64_t)width_of(type)), 0);
    return wide_mask(arena, width_of(type), (unsigned)MAX(MIN(low, top), 0), (unsigned)top);
}

// The byte in each byte of the type's elements.
static WideInt repeat_byte(Arena *arena, Type type, int64_t byte)
{
    WideInt value =
        wide_unsigned(arena, (unsigned)round_up(width_of(type), 8), (uint64_t)byte & 0xff);
    for (unsigned done = 8; done < value.bits; done *= 2)
        value = wide_or(arena, value, wide_shl(arena, value, done));
    return wide_zext(arena, value, width_of(type));
}

static InstrFlags defining_flags(const Function *function, Reg reg)
{
    return reg_def(function, reg) ? reg_def(function, reg)->flags : NO_FLAGS;
}

static bool is_float_constant(const Function *function, Reg reg, double value)
{
    Float constant;
    return reg_float_constant(function, reg, &constant) && float_is_exactly(constant, value);
}

static Reg build_resized(Match *match, Opcode extension, const RuleValue *given)
{
    Type from = reg_type(match->function, given[1].reg);
    Dest dest = match_dest(match, given[0].type);
    Type to = dest_type(match->builder, dest);
    if (type_is_valid(to) && type_is_valid(from) &&
        type_element_count(to) == type_element_count(from))
        return build_resize(match->builder, extension, dest, given[1].reg);
    return NO_REG;
}

static Reg build_repeated(Match *match, const RuleValue *given)
{
    Dest dest = match_dest(match, given[0].type);
    Type type = dest_type(match->builder, dest);
    bool fits = type_is_vector(type) &&
                type_equal(type_element(type), reg_type(match->function, given[1].reg));
    return fits ? build_splat(match->builder, dest, given[1].reg) : NO_REG;
}

CONSTANT_OPERATOR(plus, wide_add)
CONSTANT_OPERATOR(minus, wide_sub)
CONSTANT_OPERATOR(times, wide_mul)
CONSTANT_FUNCTION(constant_negated, wide_negate(ARENA, *given[0].constant))
CONSTANT_FUNCTION(mask, make_mask(ARENA, given[0].type, given[1].number, given[2].number))
CONSTANT_FUNCTION(signed_min, wide_signed_min(ARENA, width_of(given[0].type)))
CONSTANT_FUNCTION(signed_max, wide_signed_max(ARENA, width_of(given[0].type)))
CONSTANT_FUNCTION(each_byte, repeat_byte(ARENA, given[0].type, given[1].number))
RULE_FUNCTION(constants_equal, number, wide_equal(*given[0].constant, *given[1].constant))
RULE_FUNCTION(constant_is, number, equals_number(ARENA, *given[0].constant, given[1].number))
RULE_FUNCTION(constant_is_power, number, wide_count_ones(*given[0].constant) == 1)
RULE_FUNCTION(constant_logarithm, number,
              (int64_t)given[0].constant->bits - 1 - wide_leading_zeros(*given[0].constant))
RULE_FUNCTION(as_signed, number, wide_to_signed(*given[0].constant))
RULE_FUNCTION(as_unsigned, number, (int64_t)wide_limited(*given[0].constant, INT64_MAX))
RULE_FUNCTION(root_opcode, number, match->root->opcode)
RULE_FUNCTION(root_flags, number, match->root->flags)
RULE_FUNCTION(flags_of, number, defining_flags(match->function, given[0].reg))
RULE_FUNCTION(is_unused, number, !reg_is_used(match->function, given[0].reg))
RULE_FUNCTION(is_used_once, number, reg_only_use(match->function, given[0].reg) != NULL)
RULE_FUNCTION(never_nan, number, reg_is_never_nan(match->function, given[0].reg, false))
RULE_FUNCTION(never_signaling, number, reg_is_never_nan(match->function, given[0].reg, true))
RULE_FUNCTION(is_real, number, is_float_constant(match->function, given[0].reg, given[1].real))
RULE_FUNCTION(anyext_or_trunc, reg, build_resized(match, G_ANYEXT, given))
RULE_FUNCTION(sext_or_trunc, reg, build_resized(match, G_SEXT, given))
RULE_FUNCTION(zext_or_trunc, reg, build_resized(match, G_ZEXT, given))
RULE_FUNCTION(splat, reg, build_repeated(match, given))

const RuleFunction instr_functions[] = {
    OPERATOR_ROWS("+", plus),
    OPERATOR_ROWS("-", minus),
    OPERATOR_ROWS("*", times),
    {"-", "k=k", constant_negated},
    {"==", "c=kk", constants_equal},
    {"==", "c=kn", constant_is},
    {"pow2", "c=k", constant_is_power},
    {"log2", "n=k", constant_logarithm},
    {".signed", "n=k", as_signed},
    {".unsigned", "n=k", as_unsigned},
    {"mask", "k=tnn", mask},
    {"signed_min", "k=t", signed_min},
    {"signed_max", "k=t", signed_max},
    {"each_byte", "k=tn", each_byte},
    {"opcode", "o=", root_opcode},
    {"flags", "f=", root_flags},
    {".flags", "f=r", flags_of},
    {"unused", "c=r", is_unused},
    {"used_once", "c=r", is_used_once},
    {"never_nan", "c=r", never_nan},
    {"never_signaling_nan", "c=r", never_signaling},
    {"is_fconstant", "c=rd", is_real},
    {"anyext_or_trunc", "!r=tr", anyext_or_trunc},
    {"sext_or_trunc", "!r=tr", sext_or_trunc},
    {"zext_or_trunc", "!r=tr", zext_or_trunc},
    {"splat", "!r=tr", splat},
    {0},
};

static bool match_constant(const Match *match, Group *group)
{
    WideInt value;
    if (group->origin->kind == OPERAND_INT)
        value = group->origin->integer;
    else if (!operand_is_reg(group->origin) ||
             !reg_constant_through_casts(match->function, group->origin->reg, &value))
        return false;
    group->value.constant = keep_constant(match, value);
    return true;
}

static bool match_fconstant(const Match *match, Group *group)
{
    Float value;
    if (group->origin->kind == OPERAND_FLOAT)
        value = group->origin->real;
    else if (!operand_is_reg(group->origin) ||
             !reg_float_constant(match->function, group->origin->reg, &value))
        return false;
    if (!float_has_arithmetic(value.format))
        return false;
    group->value.real = float_to_double(value);
    return true;
}

static bool match_immediate(const Match *match, Group *group)
{
    (void)match;
    group->value.number = group->arguments[0].operand.imm;
    return group->arguments[0].operand.kind == OPERAND_IMM;
}

const RuleMatcher builtin_matchers[] = {
    {"constant", "k", match_constant, .needs_constant = true},
    {"fconstant", "d", match_fconstant, .needs_constant = true},
    {"immediate", "n", match_immediate},
    {0},
};
