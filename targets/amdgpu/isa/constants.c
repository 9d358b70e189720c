// Inline constants: the values that a source field can name without a literal.
#include "mir/support/bits.h"
#include "targets/amdgpu/isa/isa.h"

enum { FLOAT_COUNT = 9 };

// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi).
static const uint64_t halves[FLOAT_COUNT] = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000,
                                             0xc000, 0x4400, 0xc400, 0x3118};
static const uint64_t brain_floats[FLOAT_COUNT] = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000,
                                                   0xc000, 0x4080, 0xc080, 0x3e22};
static const uint64_t singles[FLOAT_COUNT] = {0x3f000000, 0xbf000000, 0x3f800000,
                                              0xbf800000, 0x40000000, 0xc0000000,
                                              0x40800000, 0xc0800000, 0x3e22f983};
static const uint64_t doubles[FLOAT_COUNT] = {
    0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
    0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
    0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882,
};

// The floats that a source of the type sees, and how many bits of an immediate count.
static const uint64_t *float_constants(unsigned value_type, unsigned *bits)
{
    *bits = value_type == VALUE_F16 || value_type == VALUE_BF16 ? 16 : 32;
    switch (value_type) {
    case VALUE_F16:
    case VALUE_V2F16:
    case VALUE_V8F16:
    case VALUE_V16F16:
        return halves;
    case VALUE_BF16:
    case VALUE_V2BF16:
    case VALUE_V8BF16:
    case VALUE_V16BF16:
        return brain_floats;
    case VALUE_I64:
    case VALUE_F64:
    case VALUE_V4F64:
        *bits = 64;
        return doubles;
    default:
        return singles;
    }
}

unsigned isa_inline_code(const Subtarget *subtarget, unsigned value_type, int64_t value)
{
    unsigned bits;
    const uint64_t *floats = float_constants(value_type, &bits);
    int64_t integer = sign_extend((uint64_t)value, bits);
    if (integer >= LEAST_INLINE_INTEGER && integer <= GREATEST_INLINE_INTEGER)
        return (unsigned)(integer >= 0 ? CODE_ZERO + integer : CODE_BELOW_ZERO - integer);
    unsigned count = FLOAT_COUNT - !has_feature(subtarget, FEATURE_INV_2PI_INLINE_IMM);
    for (unsigned i = 0; i < count; i++)
        if (floats[i] == ((uint64_t)value & low_bits_mask(bits)))
            return FIRST_FLOAT_CODE + i;
    return 0;
}
