// Shifts of many words, where halving again and again would nest too deep. Each word of the result
// comes from one word of the source, and takes the bits that cross over from that word's neighbour.
#include "legalizer/actions/integer/integer.h"

#include "mir/analysis/query.h"
#include "mir/core/limits.h"
#include "mir/support/bits.h"

typedef struct {
    Builder *b;
    Opcode opcode;
    Type word;
    Type amount_type;
    RegList words;
    Reg zero;
    Reg fill; // what is shifted in
} WordShift;

// The word `distance` places against the direction of the shift; NO_REG past the end.
static Reg source_word(const WordShift *s, unsigned index, uint64_t distance)
{
    if (s->opcode == G_SHL)
        return distance <= index ? s->words.items[index - distance] : NO_REG;
    return index + distance < s->words.count ? s->words.items[index + distance] : NO_REG;
}

static void build_fill(WordShift *s)
{
    Builder *b = s->b;
    s->fill = s->zero = build_constant(b, s->word, 0);
    if (s->opcode == G_ASHR)
        s->fill = build_ashr(b, s->word, VEC_LAST(&s->words),
                             build_constant(b, s->amount_type, type_bits(s->word) - 1));
}

static Opcode forward(const WordShift *s)
{
    return s->opcode == G_SHL ? G_SHL : G_LSHR;
}

static Opcode backward(const WordShift *s)
{
    return s->opcode == G_SHL ? G_LSHR : G_SHL;
}

static Reg build_word_by_constant(const WordShift *s, unsigned index, uint64_t amount, Reg within,
                                  Reg rest)
{
    Builder *b = s->b;
    Reg own = source_word(s, index, amount / type_bits(s->word));
    Reg neighbour = source_word(s, index, amount / type_bits(s->word) + 1);
    if (!reg_is_valid(own) || amount % type_bits(s->word) == 0)
        return reg_is_valid(own) ? own : s->fill;

    Reg kept = build_op(b, reg_is_valid(neighbour) ? forward(s) : s->opcode, s->word, own, within);
    if (!reg_is_valid(neighbour) && s->opcode != G_ASHR)
        return kept;
    Reg crossing =
        build_op(b, backward(s), s->word, reg_is_valid(neighbour) ? neighbour : s->fill, rest);
    return build_or(b, s->word, kept, crossing);
}

static RegList build_by_constant(WordShift *s, uint64_t amount)
{
    Builder *b = s->b;
    unsigned bits = type_bits(s->word);
    if (amount == 0)
        return s->words;
    // Nothing uses it, but it takes a register number in llc.
    build_constant(b, s->amount_type, (int64_t)(amount / bits));
    Reg within = build_constant(b, s->amount_type, (int64_t)(amount % bits));
    Reg rest = build_constant(b, s->amount_type, (int64_t)(bits - amount % bits));
    build_fill(s);

    RegList results = {0};
    for (unsigned i = 0; i < s->words.count; i++)
        VEC_PUSH(b->arena, &results, build_word_by_constant(s, i, amount, within, rest));
    return results;
}

// Word `index` of the result, supposing that the amount is `distance` whole words plus `within`
// bits.
static Reg build_candidate(const WordShift *s, unsigned index, unsigned distance, Reg within)
{
    Builder *b = s->b;
    Reg own = source_word(s, index, distance);
    Reg neighbour = source_word(s, index, distance + 1);
    if (!reg_is_valid(own))
        return s->fill;

    Reg kept = build_op(b, forward(s), s->word, own, within);
    if (!reg_is_valid(neighbour) && s->opcode != G_ASHR)
        return kept;
    Reg is_aligned = build_icmp(b, ICMP_EQ, S1, within, build_constant(b, s->amount_type, 0));
    Reg rest =
        build_sub(b, s->amount_type, build_constant(b, s->amount_type, type_bits(s->word)), within);
    Reg crossing =
        build_op(b, backward(s), s->word, reg_is_valid(neighbour) ? neighbour : s->fill, rest);
    return build_or(b, s->word, kept, build_select(b, s->word, is_aligned, s->zero, crossing));
}

static RegList build_by_variable(WordShift *s, Reg amount)
{
    Builder *b = s->b;
    Type type = s->amount_type;
    Reg is_zero = build_icmp(b, ICMP_EQ, S1, amount, build_constant(b, type, 0));
    Reg log = build_constant(b, type, log2_floor(type_bits(s->word)));
    Reg mask = build_constant(b, type, type_bits(s->word) - 1);
    Reg whole_words = build_lshr(b, type, amount, log);
    Reg within = build_and(b, type, amount, mask);
    build_fill(s);

    RegList results = {0};
    for (unsigned i = 0; i < s->words.count; i++) {
        Reg word = s->fill;
        for (unsigned distance = 0; distance < s->words.count; distance++) {
            Reg fits = build_icmp(b, ICMP_EQ, S1, whole_words, build_constant(b, type, distance));
            word = build_select(b, s->word, fits, build_candidate(s, i, distance, within), word);
        }
        VEC_PUSH(b->arena, &results, build_select(b, s->word, is_zero, s->words.items[i], word));
    }
    return results;
}

Outcome narrow_shift_to_words(Builder *b, Instr *shift, Type word)
{
    unsigned count = type_bits(instr_type(shift, 0)) / type_bits(word);
    WideInt constant;
    bool is_constant = reg_constant_through_casts(b->function, instr_reg(shift, 2), &constant);
    if (!is_constant && (uint64_t)count * count * 8 > MAX_EXPANSION)
        return OUTCOME_UNABLE;

    WordShift s = {b, shift->opcode, word, instr_type(shift, 2)};
    s.words = build_parts(b, instr_reg(shift, 1), word, count);
    RegList results = is_constant ? build_by_constant(&s, wide_limited(constant, UINT32_MAX))
                                  : build_by_variable(&s, instr_reg(shift, 2));
    build_merge(b, instr_result(shift), results);
    return OUTCOME_REPLACED;
}
