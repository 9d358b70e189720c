// Arithmetic on sizes and bit masks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool is_pow2(uint64_t n)
{
    return n != 0 && (n & (n - 1)) == 0;
}

static inline unsigned log2_floor(uint64_t n)
{
    return n == 0 ? 0 : 63U - (unsigned)__builtin_clzll(n);
}

static inline unsigned log2_ceil(uint64_t n)
{
    return n <= 1 ? 0 : log2_floor(n - 1) + 1;
}

static inline uint64_t pow2_floor(uint64_t n)
{
    return n == 0 ? 0 : UINT64_C(1) << log2_floor(n);
}

static inline uint64_t pow2_ceil(uint64_t n)
{
    return n > UINT64_C(1) << 63 ? 0 : UINT64_C(1) << log2_ceil(n);
}

static inline uint64_t divide_ceil(uint64_t n, uint64_t divisor)
{
    return (n + divisor - 1) / divisor;
}

static inline uint64_t round_up(uint64_t n, uint64_t multiple)
{
    return divide_ceil(n, multiple) * multiple;
}

static inline uint64_t low_bits_mask(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    if (bits == 0 || bits >= 64)
        return (int64_t)value;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)(((value & low_bits_mask(bits)) ^ sign) - sign);
}

static inline uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline uint64_t least_common_multiple(uint64_t a, uint64_t b)
{
    return a == 0 || b == 0 ? 0 : a / greatest_common_divisor(a, b) * b;
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
