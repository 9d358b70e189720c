// The functions and type properties of the rule language. A type that cannot exist is NO_TYPE.
#include "legalizer/rules/book.h"

#include "mir/core/limits.h"
#include "mir/support/bits.h"

#define BUILTIN(name, field, expression)                                      \
    static RuleValue name(const RuleContext *context, const RuleValue *given) \
    {                                                                         \
        (void)context;                                                        \
        return (RuleValue){.field = (expression)};                            \
    }

static Type make_scalar(int64_t bits)
{
    return bits > 0 && bits <= MAX_TYPE_BITS ? scalar_type((unsigned)bits) : NO_TYPE;
}

static Type make_vector(int64_t lanes, Type element)
{
    bool fits = lanes > 0 && lanes <= MAX_VECTOR_LANES && type_is_valid(element) &&
                lanes * type_element_bits(element) <= 2 * (int64_t)MAX_TYPE_BITS;
    return fits ? vector_type((unsigned)lanes, element) : NO_TYPE;
}

static int64_t next_multiple(int64_t n, int64_t step)
{
    return n < 0 || step <= 0 ? 0 : (int64_t)round_up((uint64_t)n, (uint64_t)step);
}

BUILTIN(bits_of, number, type_bits(given[0].type))
BUILTIN(lanes_of, number, type_lanes(given[0].type))
BUILTIN(element_of, type, type_element(given[0].type))
BUILTIN(address_space_of, number, type_address_space(given[0].type))
BUILTIN(is_scalar, number, type_is_scalar(given[0].type))
BUILTIN(is_vector, number, type_is_vector(given[0].type))
BUILTIN(is_pointer, number, type_is_pointer(given[0].type))
BUILTIN(scalar_of, type, make_scalar(given[0].number))
BUILTIN(vector_of, type, make_vector(given[0].number, given[1].type))
BUILTIN(is_power, number, is_pow2((uint64_t)given[0].number))
BUILTIN(power_above, number, (int64_t)pow2_ceil((uint64_t)given[0].number))
BUILTIN(power_below, number, (int64_t)pow2_floor((uint64_t)given[0].number))
BUILTIN(smaller, number, MIN(given[0].number, given[1].number))
BUILTIN(larger, number, MAX(given[0].number, given[1].number))
BUILTIN(rounded_up, number, next_multiple(given[0].number, given[1].number))

const RuleFunction builtin_rule_functions[] = {
    {".bits", "n=t", bits_of},         {".lanes", "n=t", lanes_of},
    {".element", "t=t", element_of},   {".address_space", "n=t", address_space_of},
    {"scalar", "c=t", is_scalar},      {"vector", "c=t", is_vector},
    {"pointer", "c=t", is_pointer},    {"scalar_of", "t=n", scalar_of},
    {"vector_of", "t=nt", vector_of},  {"pow2", "c=n", is_power},
    {"pow2_ceil", "n=n", power_above}, {"pow2_floor", "n=n", power_below},
    {"min", "n=nn", smaller},          {"max", "n=nn", larger},
    {"round_up", "n=nn", rounded_up},  {0},
};
