// The loops here are written for the compiler to vectorize. Floats are worked out in the host's
// double, which has so many more digits than the smaller sizes that rounding twice does no harm.
#include "mir/meaning/term/compute.h"

#include "mir/support/map.h"

#include <math.h>

enum { ROUND_BY = 128, CONVERT_TO = 256 };

#define INLINE static inline __attribute__((always_inline))
#define EACH(value)                    \
    for (size_t i = 0; i < count; i++) \
        out[i] = (value);              \
    break

INLINE double as_double(uint64_t x)
{
    double real;
    memcpy(&real, &x, sizeof real);
    return real;
}

INLINE uint64_t as_word(double x)
{
    uint64_t word;
    memcpy(&word, &x, sizeof word);
    return word;
}

INLINE double widen(uint64_t x, unsigned bits)
{
    if (bits == 64)
        return as_double(x);
    if (bits == 32) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)x}, sizeof single);
        return single;
    }
    int64_t size = (int64_t)(x & 0x7fff);
    uint64_t normal = (uint64_t)(size << 42) + (UINT64_C(1008) << 52);
    uint64_t denormal = as_word(as_double(normal + (UINT64_C(1) << 52)) - 0x1p-14);
    normal |= size >= 0x7c00 ? UINT64_C(0x7ff) << 52 : 0;
    return as_double((size < 0x400 ? denormal : normal) | (x & 0x8000) << 48);
}

INLINE uint64_t narrow(double x, unsigned bits)
{
    if (bits == 64)
        return x != x ? UINT64_C(0x7ff8) << 48 : as_word(x);
    if (bits == 32) {
        uint32_t single;
        memcpy(&single, &(float){(float)x}, sizeof single);
        return x != x ? 0x7fc00000 : (uint64_t)single;
    }
    double size = fabs(x);
    uint64_t word = as_word(size);
    uint64_t normal = (word - (UINT64_C(1008) << 52) + low_bits_mask(41) + (word >> 42 & 1)) >> 42;
    uint64_t denormal = as_word(size + 0x1p28) - as_word(0x1p28);
    uint64_t half = size < 0x1p-14 ? denormal : size < 0x1p16 ? normal : 0x7c00;
    return x != x ? 0x7e00 : half | as_word(x) >> 63 << 15;
}

double real_of_bits(uint64_t x, unsigned bits)
{
    return widen(x, bits);
}

uint64_t bits_of_real(double x, unsigned bits)
{
    return narrow(x, bits);
}

// The product of two smaller floats is exact in a double. An inexact sum is made odd, so that the
// second rounding still sees which side of a tie it lies on.
INLINE double fused(unsigned bits, double x, double y, double z)
{
    if (bits == 64)
        return fma(x, y, z);
    double product = x * y;
    double sum = product + z;
    double from_z = sum - product;
    double error = (product - (sum - from_z)) + (z - from_z);
    uint64_t odd = (as_word(sum) - ((as_word(sum) ^ as_word(error)) >> 63)) | 1;
    return fabs(error) > 0 ? as_double(odd) : sum;
}

double fused_multiply_add(unsigned bits, double x, double y, double z)
{
    return fused(bits, x, y, z);
}

static uint64_t from_integer(uint64_t x, Term term)
{
    bool is_negative = term->number && sign_extend(x, term->args[0]->bits) < 0;
    uint64_t size = is_negative ? 0 - (uint64_t)sign_extend(x, term->args[0]->bits) : x;
    if (term->bits < 64 && size >> 53)
        size = (size & ~UINT64_C(0x7ff)) | (size & 0x7ff ? 0x800 : 0);
    return narrow(is_negative ? -(double)size : (double)size, term->bits);
}

static uint64_t call_real(Term term, const uint64_t *const *args, size_t i)
{
    double x[4] = {0};
    for (unsigned k = 0; k < term->count; k++)
        x[k] = widen(args[k][i], term->bits);
    return narrow(term->function(x, term->bits), term->bits);
}

// `bits` is the size of the first argument.
INLINE void compute_floats(Term term, const uint64_t *const *args, uint64_t *restrict out,
                           size_t count, unsigned bits)
{

    const uint64_t *restrict x = args[0];
    const uint64_t *restrict y = args[term->count > 1];
    const uint64_t *restrict z = args[term->count - 1];
    switch (term->op == TERM_FCONVERT ? CONVERT_TO + term->bits
            : term->op == TERM_FROUND ? ROUND_BY + term->number
                                      : term->op) {
    case TERM_FLESS:
        EACH(widen(x[i], bits) < widen(y[i], bits) ? UINT64_C(1) : 0);
    case TERM_FEQUAL:
        EACH(widen(x[i], bits) == widen(y[i], bits) ? UINT64_C(1) : 0);
    case TERM_FADD:
        EACH(narrow(widen(x[i], bits) + widen(y[i], bits), bits));
    case TERM_FMUL:
        EACH(narrow(widen(x[i], bits) * widen(y[i], bits), bits));
    case TERM_FDIV:
        EACH(narrow(widen(x[i], bits) / widen(y[i], bits), bits));
    case TERM_FMA:
        EACH(narrow(fused(bits, widen(x[i], bits), widen(y[i], bits), widen(z[i], bits)), bits));
    case TERM_FSQRT:
        EACH(narrow(sqrt(widen(x[i], bits)), bits));
    case ROUND_BY + ROUND_EVEN:
        EACH(narrow(rint(widen(x[i], bits)), bits));
    case ROUND_BY + ROUND_UP:
        EACH(narrow(ceil(widen(x[i], bits)), bits));
    case ROUND_BY + ROUND_DOWN:
        EACH(narrow(floor(widen(x[i], bits)), bits));
    case ROUND_BY + ROUND_TO_ZERO:
        EACH(narrow(trunc(widen(x[i], bits)), bits));
    case ROUND_BY + ROUND_AWAY:
        EACH(narrow(round(widen(x[i], bits)), bits));
    case CONVERT_TO + 16:
        EACH(narrow(widen(x[i], bits), 16));
    case CONVERT_TO + 32:
        EACH(narrow(widen(x[i], bits), 32));
    case CONVERT_TO + 64:
        EACH(narrow(widen(x[i], bits), 64));
    default:
        EACH(call_real(term, args, i));
    }
}

static uint64_t reversed(uint64_t x)
{
    x = __builtin_bswap64(x);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    return (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
}

INLINE void compute_integers(Term term, const uint64_t *const *args, uint64_t *restrict out,
                             size_t count)
{
    const uint64_t *restrict x = args[0];
    const uint64_t *restrict y = args[term->count > 1];
    const uint64_t *restrict z = args[term->count - 1];
    uint64_t bits = term->bits;
    uint64_t mask = low_bits_mask(term->bits);
    uint64_t low = term->number;
    size_t lane_mask = term->pool->wave_size - 1;
    switch (term->op) {
    case TERM_EXTRACT:
        EACH(x[i] >> low & mask);
    case TERM_REPEAT:
        EACH((0 - x[i]) & mask);
    case TERM_NOT:
        EACH(x[i] ^ mask);
    case TERM_AND:
        EACH(x[i] & y[i]);
    case TERM_OR:
        EACH(x[i] | y[i]);
    case TERM_XOR:
        EACH(x[i] ^ y[i]);
    case TERM_SELECT:
        EACH(((y[i] ^ z[i]) & (0 - x[i])) ^ z[i]);
    case TERM_EQUAL:
        EACH(x[i] == y[i] ? UINT64_C(1) : 0);
    case TERM_BELOW:
        EACH(x[i] < y[i] ? UINT64_C(1) : 0);
    case TERM_ADD:
        EACH((x[i] + y[i]) & mask);
    case TERM_SUB:
        EACH((x[i] - y[i]) & mask);
    case TERM_MUL:
        EACH(x[i] * y[i] & mask);
    case TERM_UDIV:
        EACH(y[i] ? x[i] / y[i] : mask);
    case TERM_UREM:
        EACH(y[i] ? x[i] % y[i] : x[i]);
    case TERM_SHL:
        EACH(y[i] < bits ? x[i] << y[i] & mask : 0);
    case TERM_LSHR:
        EACH(y[i] < bits ? x[i] >> y[i] : 0);
    case TERM_ASHR:
        EACH((uint64_t)(sign_extend(x[i], term->bits) >> MIN(y[i], 63)) & mask);
    case TERM_CTPOP:
        EACH((uint64_t)__builtin_popcountll(x[i]));
    case TERM_CTLZ:
        EACH(x[i] ? bits - 1 - log2_floor(x[i]) : bits);
    case TERM_REVERSE:
        EACH(reversed(x[i]) >> (64 - bits));
    case TERM_READ_LANE:
        EACH(x[(i & ~lane_mask) + y[i]]);
    default:
        EACH(from_integer(x[i], term));
    }
}

INLINE void compute_narrow(Term term, const uint64_t *const *args, uint64_t *restrict out,
                           size_t count)
{
    unsigned bits = term->args[0]->bits;
    if (term->op == TERM_CONCAT) {
        memcpy(out, args[0], count * sizeof *out);
        for (unsigned k = 1; k < term->count; bits += term->args[k++]->bits) {
            const uint64_t *restrict x = args[k];
            for (size_t i = 0; i < count; i++)
                out[i] |= x[i] << bits;
        }
    } else if (term->op < TERM_FLESS || term->op == TERM_FROM_INT) {
        compute_integers(term, args, out, count);
    } else if (bits == 16) {
        compute_floats(term, args, out, count, 16);
    } else if (bits == 32) {
        compute_floats(term, args, out, count, 32);
    } else {
        compute_floats(term, args, out, count, 64);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2,fma,popcnt"))) static void
compute_with_avx2(Term term, const uint64_t *const *args, uint64_t *out, size_t count)
{
    compute_narrow(term, args, out, count);
}

__attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,fma,popcnt"))) static void
compute_with_avx512(Term term, const uint64_t *const *args, uint64_t *out, size_t count)
{
    compute_narrow(term, args, out, count);
}
#endif

static void compute_ballot(unsigned lanes, const uint64_t *x, uint64_t *out, unsigned count)
{
    for (unsigned first = 0; first < count; first += lanes) {
        uint64_t mask = 0;
        for (unsigned i = 0; i < lanes; i++)
            mask |= x[first + i] << i;
        for (unsigned i = 0; i < lanes; i++)
            out[first + i] = mask;
    }
}

static void compute_unknown(Term term, const uint64_t *const *args, uint64_t *out, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        uint64_t hash = hash_mix(1, term->number);
        for (unsigned k = 0; k < term->count; k++)
            hash = hash_mix(hash_mix(hash, args[k][i]), k);
        out[i] = hash & low_bits_mask(term->bits);
    }
}

void term_compute(Arena *scratch, Term term, const uint64_t *const *args, uint64_t *out,
                  unsigned count)
{
    if (term->op == TERM_LANE_ID)
        for (unsigned i = 0; i < count; i++)
            out[i] = i & (term->pool->wave_size - 1);
    else if (term->op == TERM_UNKNOWN)
        compute_unknown(term, args, out, count);
    else if (term->op == TERM_BALLOT)
        compute_ballot(term->bits, args[0], out, count);
    else if (term->bits > 64 || term->args[0]->bits > 64)
        term_compute_wide(scratch, term, args, out, count);
#ifdef __x86_64__
    else if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
             __builtin_cpu_supports("avx512bw"))
        compute_with_avx512(term, args, out, count);
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        compute_with_avx2(term, args, out, count);
#endif
    else
        compute_narrow(term, args, out, count);
}
