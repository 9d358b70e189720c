#include "mir/meaning/stimulus.h"

#include "mir/core/edit.h"
#include "mir/support/bits.h"

#include <math.h>

enum { MAX_CONSTANTS = 64, POINTER_ALIGNMENT = 4096 };

// Most lanes of a trial are drawn alike, or a long vector would never be free of, say, bad shifts.
enum {
    FLAVOUR_ANY,
    FLAVOUR_EDGE,
    FLAVOUR_SMALL,
    FLAVOUR_RANDOM,
    FLAVOUR_SHORT,
    FLAVOUR_CONSTANT,
    FLAVOUR_COUNT
};

// An input is fields of `stride` bits, of which the function uses the low `bits`.
typedef struct {
    unsigned stride;
    unsigned bits;
    bool is_address;
} Shape;

// A pointer that is only stored or returned may have any bits.
static bool is_passed_on(const Operand *use)
{
    const Instr *user = use->parent;
    return operand_is_implicit(use) || (user->opcode == G_STORE && operand_index(use) == 0) ||
           (user->opcode == OP_COPY && reg_is_physical(instr_result(user)));
}

static Shape shape_of(const Instr *reader, unsigned input_bits)
{
    bool has_result = reader && reader->operand_count > 0 && operand_is_def(&reader->operands[0]);
    Type type = has_result ? instr_type(reader, 0) : NO_TYPE;
    unsigned element = type_element_bits(type);
    if (element == 0 || element > input_bits)
        return (Shape){MIN(input_bits, 32), MIN(input_bits, 32)};

    // Where it is only truncated or taken apart, the pieces are what the function works on.
    Shape shape = {element, element};
    unsigned widest = 0;
    FOR_EACH_USE(use, reader->function, instr_result(reader)) {
        Opcode opcode = use->parent->opcode;
        bool regroups = opcode == G_BITCAST || opcode == G_UNMERGE_VALUES;
        unsigned bits =
            opcode == G_TRUNC || regroups ? type_element_bits(instr_type(use->parent, 0)) : element;
        shape.is_address |= opcode == G_INTTOPTR || (type_has_pointers(type) && !is_passed_on(use));
        if (regroups && reg_only_use(reader->function, instr_result(reader)))
            shape.stride = bits;
        widest = MAX(widest, bits);
    }
    shape.bits = widest > 0 ? MIN(widest, shape.stride) : element;
    return shape;
}

static WideInt float_edge(Arena *arena, FloatFormat format, unsigned index)
{
    static const double numbers[] = {0,         -0.0,    1,      -1,     INFINITY, NAN,     3,
                                     -INFINITY, 0.5,     -0.5,   1.5,    2.5,      -2.5,    2,
                                     -2,        10,      0x1p11, 0x1p15, 0x1p16,   0x1p23,  0x1p24,
                                     0x1p31,    -0x1p31, 0x1p32, 0x1p52, 0x1p63,   -0x1p63, 0x1p64};
    uint64_t normal = float_smallest_normal(format).bits;
    uint64_t sign = float_negate((Float){format}).bits;
    const uint64_t patterns[] = {1,
                                 sign | 1,
                                 normal - 1,
                                 normal,
                                 sign | normal,
                                 float_largest(format).bits,
                                 sign | float_largest(format).bits,
                                 float_infinity(format).bits | 1,
                                 sign | float_quiet_nan(format).bits,
                                 float_from_double(format, 0.5).bits - 1};
    index %= COUNT_OF(numbers) + COUNT_OF(patterns);
    return float_to_bits(arena, index < COUNT_OF(numbers)
                                    ? float_from_double(format, numbers[index])
                                    : (Float){format, patterns[index - COUNT_OF(numbers)]});
}

static WideInt integer_edge(Arena *arena, unsigned bits, unsigned index)
{
    const int64_t numbers[] = {
        0,       1,         -1,        2,          0,          0,          (int64_t)bits - 1,
        3,       bits,      bits + 1,  bits / 2,   -2,         7,          8,
        15,      16,        31,        32,         33,         63,         64,
        127,     128,       255,       256,        0x7fff,     0x8000,     0xffff,
        0x10000, INT32_MAX, INT32_MIN, 0x80000000, UINT32_MAX, 0x100000000};
    index %= COUNT_OF(numbers);
    if (index == 4 || index == 5)
        return (index == 4 ? wide_signed_min : wide_signed_max)(arena, bits);
    return wide_signed(arena, bits, numbers[index]);
}

// Of a usual size, with all its digits or only a few, as ties have.
static WideInt ordinary_float(Stimulus *s, FloatFormat format)
{
    unsigned digits = random_below(&s->random, 2) ? 53 : 1 + random_below(&s->random, 14);
    double x =
        ldexp((double)(random_word(&s->random) >> (64 - digits) | UINT64_C(1) << (digits - 1)),
              -(int)digits);
    unsigned range = random_below(&s->random, 2) ? 8 : 70;
    x = ldexp(x, (int)random_below(&s->random, range) - (int)range / 3);
    return float_to_bits(s->inputs.arena,
                         float_from_double(format, random_below(&s->random, 3) ? x : -x));
}

static WideInt near(Stimulus *s, WideInt x)
{
    static const int steps[] = {0, 0, 0, 0, 1, -1};
    return wide_add(
        s->inputs.arena, x,
        wide_signed(s->inputs.arena, x.bits, steps[random_below(&s->random, COUNT_OF(steps))]));
}

static WideInt draw_mixed(Stimulus *s, unsigned bits, unsigned flavour, const FloatFormat *format)
{
    Arena *arena = s->inputs.arena;
    Random *random = &s->random;
    if (flavour == FLAVOUR_ANY)
        flavour = random_below(random, FLAVOUR_COUNT);
    if (flavour == FLAVOUR_EDGE) {
        unsigned index = (unsigned)random_word(random);
        return near(s,
                    format ? float_edge(arena, *format, index) : integer_edge(arena, bits, index));
    }
    if (flavour == FLAVOUR_CONSTANT && s->constants.count > 0)
        return near(
            s,
            wide_sext(arena, s->constants.items[random_below(random, s->constants.count)], bits));
    if (flavour == FLAVOUR_SMALL)
        return wide_unsigned(
            arena, bits,
            random_below(random, 1 + random_below(random, MIN(bits, 1U << (1 + s->counter % 10)))));
    if (format && flavour != FLAVOUR_RANDOM)
        return ordinary_float(s, *format);

    WideInt x = random_wide(random, arena, bits);
    if (flavour == FLAVOUR_RANDOM)
        return x;
    // Runs of equal bits at either end.
    x = wide_ashr(arena, x, random_below(random, bits));
    return random_below(random, 3) ? x : wide_shl(arena, x, random_below(random, bits));
}

static uint64_t take_digit(Stimulus *s, uint64_t base)
{
    uint64_t digit = s->counter % base;
    s->counter /= base;
    return digit;
}

// Some have bit 31 set, which tells the extensions of a 32-bit address apart. None is so high that
// an access would wrap around.
static uint64_t draw_address(Stimulus *s)
{
    unsigned pages = s->plan == TRY_EDGES ? 8 : (UINT32_C(3) << 30) / POINTER_ALIGNMENT;
    return (uint64_t)POINTER_ALIGNMENT * (1 + random_below(&s->random, pages));
}

static WideInt draw_field(Stimulus *s, Shape shape, unsigned flavour, unsigned edge)
{
    Arena *arena = s->inputs.arena;
    FloatFormat format;
    bool is_float = s->has_floats && shape.bits <= 64 &&
                    float_format_of_bits(shape.bits, &format) &&
                    (s->plan == TRY_EDGES || random_below(&s->random, 4) > 0);
    s->bits_drawn += shape.bits;
    if (shape.is_address && s->has_accesses)
        return wide_unsigned(arena, shape.bits, draw_address(s));
    if (s->plan == TRY_ALL && shape.bits <= 16)
        return wide_unsigned(arena, shape.bits, take_digit(s, UINT64_C(1) << shape.bits));
    if (s->plan == TRY_EDGES)
        return is_float ? float_edge(arena, format, edge) : integer_edge(arena, shape.bits, edge);
    return draw_mixed(s, shape.bits, flavour, is_float ? &format : NULL);
}

static WideInt invent(Inputs *inputs, const Instr *reader, unsigned bits)
{
    Stimulus *s = CONTAINER_OF(inputs, Stimulus, inputs);
    Arena *arena = inputs->arena;
    Shape shape = shape_of(reader, bits);
    unsigned edge = s->plan == TRY_EDGES ? (unsigned)take_digit(s, LEADING_EDGES) : 0;
    unsigned flavour =
        s->flavour == FLAVOUR_ANY ? random_below(&s->random, FLAVOUR_COUNT) : s->flavour;

    // The bits that the function ought to disregard are noise.
    WideInt input =
        s->plan == TRY_EDGES ? wide_unsigned(arena, bits, 0) : random_wide(&s->random, arena, bits);
    for (unsigned offset = 0; offset + shape.bits <= bits; offset += shape.stride)
        input = wide_insert(arena, input, draw_field(s, shape, flavour, edge), offset);
    return input;
}

Stimulus stimulus_for(Arena *arena, const Function *function)
{
    Stimulus s = {0};
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            s.has_floats |=
                (instr->opcode >= G_FADD && instr->opcode <= G_STRICT_FLDEXP &&
                 instr->opcode != G_SITOFP && instr->opcode != G_UITOFP) ||
                (instr->opcode >= G_VECREDUCE_SEQ_FADD && instr->opcode <= G_VECREDUCE_FMINIMUM) ||
                instr_intrinsic(instr);
            s.has_accesses |= instr->memory_count > 0;
            const Operand *last = instr->operand_count == 2 ? &instr->operands[1] : NULL;
            if (last && (last->kind == OPERAND_INT || last->kind == OPERAND_FLOAT) &&
                s.constants.count < MAX_CONSTANTS)
                VEC_PUSH(arena, &s.constants,
                         last->kind == OPERAND_INT ? last->integer
                                                   : float_to_bits(arena, last->real));
        }
    }
    return s;
}

void stimulus_restart(Stimulus *s, Arena *arena, uint64_t seed, uint64_t trial)
{
    s->inputs = (Inputs){.arena = arena, .invent = invent};
    s->random = (Random){hash_mix(hash_mix(seed, s->plan), trial)};
    s->counter = trial;
    s->flavour =
        random_below(&s->random, 3) ? FLAVOUR_ANY : random_below(&s->random, FLAVOUR_COUNT);
    s->bits_drawn = 0;
}
