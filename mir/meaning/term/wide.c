// Operations on more than 64 bits, one sample at a time.
#include "mir/meaning/term/compute.h"

WideInt load_sample(Arena *arena, const uint64_t *words, unsigned bits, unsigned index,
                    unsigned count)
{
    if (bits <= 64)
        return (WideInt){.bits = bits, .word = words[index]};
    uint64_t *own = arena_take(arena, words_of(bits) * sizeof(uint64_t));
    for (size_t i = 0; i < words_of(bits); i++)
        own[i] = words[i * count + index];
    return (WideInt){.bits = bits, .words = own};
}

static WideInt reversed(Arena *arena, WideInt x)
{
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, words_of(x.bits));
    for (unsigned i = 0; i < x.bits; i++)
        words[i / 64] |= (uint64_t)wide_bit(x, x.bits - 1 - i) << i % 64;
    return (WideInt){.bits = x.bits, .words = words};
}

static WideInt compute_one(Arena *arena, Term term, const WideInt *x)
{
    static WideInt (*const binary[TERM_FROZEN + 1])(Arena *, WideInt, WideInt) = {
        [TERM_AND] = wide_and,   [TERM_OR] = wide_or,    [TERM_XOR] = wide_xor,
        [TERM_ADD] = wide_add,   [TERM_SUB] = wide_sub,  [TERM_MUL] = wide_mul,
        [TERM_UDIV] = wide_udiv, [TERM_UREM] = wide_urem};
    unsigned bits = term->bits;
    if ((term->op == TERM_UDIV || term->op == TERM_UREM) && wide_is_zero(x[1]))
        return term->op == TERM_UDIV ? wide_all_ones(arena, bits) : x[0];
    switch (term->op) {
    case TERM_REPEAT:
        return wide_sext(arena, x[0], bits);
    case TERM_NOT:
        return wide_not(arena, x[0]);
    case TERM_SELECT:
        return x[0].word ? x[1] : x[2];
    case TERM_EQUAL:
        return wide_unsigned(arena, 1, wide_equal(x[0], x[1]));
    case TERM_BELOW:
        return wide_unsigned(arena, 1, wide_compare_unsigned(x[0], x[1]) < 0);
    case TERM_SHL:
        return wide_shl(arena, x[0], wide_limited(x[1], bits));
    case TERM_LSHR:
        return wide_lshr(arena, x[0], wide_limited(x[1], bits));
    case TERM_ASHR:
        return wide_ashr(arena, x[0], wide_limited(x[1], bits));
    case TERM_CTPOP:
        return wide_unsigned(arena, bits, wide_count_ones(x[0]));
    case TERM_CTLZ:
        return wide_unsigned(arena, bits, wide_leading_zeros(x[0]));
    case TERM_REVERSE:
        return reversed(arena, x[0]);
    default:
        return binary[term->op](arena, x[0], x[1]);
    }
}

// In each sample, ORs the `bits` bits of `from` that start at `low` into `to`, from bit `at` on.
static void copy_bits(uint64_t *to, size_t at, const uint64_t *from, size_t low, size_t bits,
                      size_t count)
{
    for (size_t size = 0; bits > 0; at += size, low += size, bits -= size) {
        size = MIN(bits, 64 - MAX(at % 64, low % 64));
        uint64_t mask = low_bits_mask((unsigned)size);
        for (size_t i = 0; i < count; i++)
            to[at / 64 * count + i] |= (from[low / 64 * count + i] >> low % 64 & mask) << at % 64;
    }
}

void term_compute_wide(Arena *scratch, Term term, const uint64_t *const *args, uint64_t *out,
                       unsigned count)
{
    if (term->op == TERM_EXTRACT || term->op == TERM_CONCAT) {
        memset(out, 0, sizeof *out * count * words_of(term->bits));
        for (unsigned k = 0, at = 0; k < term->count; at += term->args[k++]->bits)
            copy_bits(out, at, args[k], term->number, MIN(term->bits, term->args[k]->bits), count);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        WideInt x[3] = {{0}};
        for (unsigned k = 0; k < term->count; k++)
            x[k] = load_sample(scratch, args[k], term->args[k]->bits, i, count);
        WideInt result = compute_one(scratch, term, x);
        for (unsigned w = 0; w < words_of(term->bits); w++)
            out[(size_t)w * count + i] = wide_word(result, w);
    }
}
