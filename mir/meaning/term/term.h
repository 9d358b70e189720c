// Terms: expressions over bit vectors, which are simplified as they are built and never built
// twice, so that equal terms are one pointer. A term has a value in each lane of a wave. A float is
// its bits, of which there are 16, 32 or 64, and arithmetic gives one fixed NaN.
#pragma once

#include "mir/support/vec.h"
#include "mir/support/wide_int.h"

typedef struct TermNode *Term;
typedef VEC(Term) TermList;

typedef enum {
    TERM_CONSTANT,
    TERM_LANES,   // a constant for each lane
    TERM_INPUT,   // `number` counts the inputs
    TERM_LANE_ID, // the number of the lane
    TERM_MEMORY,  // the byte that memory `number` holds at the start, at an address
    TERM_UNKNOWN, // the function that `number` names, of which nothing else is known
    TERM_EXTRACT, // from bit `number` up
    TERM_CONCAT,  // lowest first
    TERM_REPEAT,  // of one bit
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_SELECT,
    TERM_EQUAL,
    TERM_BELOW,
    TERM_ADD,
    TERM_SUB,
    TERM_MUL,
    TERM_UDIV, // all ones for a divisor of 0
    TERM_UREM,
    TERM_SHL, // an amount past the width shifts everything out
    TERM_LSHR,
    TERM_ASHR,
    TERM_CTPOP,
    TERM_CTLZ,
    TERM_REVERSE,
    TERM_BALLOT,
    TERM_READ_LANE,
    TERM_FLESS,
    TERM_FEQUAL,
    // These give floats.
    TERM_FADD,
    TERM_FMUL,
    TERM_FDIV,
    TERM_FMA,
    TERM_FSQRT,
    TERM_FROUND, // to an integer; `number` is a Rounding
    TERM_FCONVERT,
    TERM_FROM_INT, // signed if `number` is 1
    TERM_REAL,     // `function`, which a solver takes for unknown
    // Marks, which say that other values are allowed too. All but the first evaluate to their first
    // argument.
    TERM_UNDEFINED,
    TERM_OPEN,   // the bits of a mask may be anything
    TERM_NEAR,   // a float may be off by the second argument, a double
    TERM_FROZEN, // whatever it is, each use sees the same
} TermOp;

typedef enum { ROUND_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO, ROUND_AWAY } Rounding;

// A term has the flags of its arguments, with the exceptions that these name.
enum {
    TERM_VARIES = 1 << 0,  // from lane to lane; a ballot does not
    TERM_CROSSES = 1 << 1, // needs a whole wave
    TERM_MARKED = 1 << 2,  // has any of the last four operations
    TERM_HAS_FLOAT = 1 << 3,
    TERM_HAS_NEAR = 1 << 4,
    TERM_HAS_FROZEN = 1 << 5,
    TERM_IN_FRAME = 1 << 6, // an address in the stack frame; what is loaded from it is not
};

// The operands and the result have `bits` bits.
typedef double (*RealFunction)(const double *x, unsigned bits);

// The pool of terms. Set the first four fields, and zero the rest.
typedef struct {
    Arena *arena;
    unsigned wave_size;
    bool is_concrete; // there are no inputs, and a lane's number is a constant
    Term some_lane;   // a condition that holds in at least one lane; may be NULL
    Term *table;
    uint32_t capacity;
    uint32_t count;
    uint32_t input_count;
    uint32_t visit;
} Terms;

struct TermNode {
    Terms *pool;
    uint8_t op;
    uint16_t flags;
    uint32_t bits;
    uint32_t id; // above those of its arguments
    uint32_t count;
    Term *args;
    union {
        uint64_t number;
        RealFunction function;
    };
    const uint64_t *words; // of a constant; of lanes, word 0 of each lane, then word 1, ...
    uint64_t hash;
    // Scratch space for terms_in_order, and for loose.c.
    uint32_t visit;
    uint32_t place;
    Term *looseness;
};

#define TERMS(...) (Term[]){__VA_ARGS__}, sizeof((Term[]){__VA_ARGS__}) / sizeof(Term)

// Folds constants, and simplifies no further.
Term term_node(Terms *pool, TermOp op, unsigned bits, uint64_t number, const Term *args,
               unsigned count);
// The same operation on other arguments, simplified.
Term term_rebuild(Term model, const Term *args);
// All that the roots are made of, each after its arguments. `place` is the index in the list.
TermList terms_in_order(Arena *arena, const Term *roots, unsigned count);
// These two are for terms without marks. `rewrite` stands in for term_rebuild.
Term term_substitute(Term root, Term from, Term to);
Term term_rewrite(Term root, Term (*rewrite)(Term old, const Term *args));

Term term_wide(Terms *pool, WideInt value);
// Extends the sign of `value`.
Term term_constant(Terms *pool, unsigned bits, int64_t value);
Term term_lanes(Terms *pool, const WideInt *values);
Term term_input(Terms *pool, unsigned bits, unsigned flags);
Term term_lane_id(Terms *pool);

static inline Term term_like(Term model, int64_t value)
{
    return term_constant(model->pool, model->bits, value);
}

static inline bool term_is_constant(Term x)
{
    return x->op == TERM_CONSTANT;
}

// Of a constant, or of one lane of constants.
WideInt term_value(Term x, unsigned lane);
bool term_is_zero(Term x);
bool term_is_ones(Term x);

// Slices
Term term_extract(Term x, unsigned low, unsigned bits);
Term term_concat(const Term *pieces, unsigned count);
Term term_insert(Term x, Term piece, unsigned low);
Term term_repeat(Term bit, unsigned bits);
// Both also truncate.
Term term_zext(Term x, unsigned bits);
Term term_sext(Term x, unsigned bits);
// Where the piece of `x` that holds bit `low` ends.
unsigned term_piece_end(Term x, unsigned low);

static inline Term term_bit(Term x, unsigned index)
{
    return term_extract(x, index, 1);
}

static inline Term term_sign(Term x)
{
    return term_bit(x, x->bits - 1);
}

// Logic. A condition has one bit.
Term term_not(Term x);
Term term_and(Term x, Term y);
Term term_or(Term x, Term y);
Term term_xor(Term x, Term y);
Term term_select(Term condition, Term x, Term y);
Term term_equal(Term x, Term y);
Term term_any(Term x);
Term term_all(Term x);
// False where it cannot tell.
bool term_implies(Term x, Term y);
// A select that is not simplified, so that term_assuming can undo it.
Term term_overwrite(Term condition, Term x, Term old);
// `x` without the outer selects that the condition decides.
Term term_assuming(Term x, Term condition);

// Waves
Term term_ballot(Term condition);
// Each lane's own bit of a mask.
Term term_own_bit(Term mask);
// The lane counts modulo the size of the wave.
Term term_read_lane(Term x, Term lane);

// Integers
Term term_add(Term x, Term y);
Term term_sub(Term x, Term y);
// TERM_ADD or TERM_SUB, with a carry or borrow of one bit.
Term term_add_carrying(TermOp op, Term x, Term y, Term carry);
Term term_mul(Term x, Term y);
Term term_divide(TermOp op, Term x, Term y);
// The amount may have any width.
Term term_shift(TermOp op, Term x, Term amount);
Term term_less(Term x, Term y, bool is_signed);
Term term_unary(TermOp op, Term x);
Term term_cttz(Term x);
Term term_min(Term x, Term y, bool is_signed);
Term term_max(Term x, Term y, bool is_signed);
// To a smaller size, or to its nearest bound.
Term term_saturate(Term x, bool is_signed, unsigned bits, bool gives_signed);
// `x` is the result plus `offset`. NULL for a constant.
Term term_base(Term x, uint64_t *offset);

static inline Term term_offset(Term x, int64_t offset)
{
    return term_add(x, term_like(x, offset));
}

static inline Term term_negate_if(Term condition, Term x)
{
    return term_select(condition, term_sub(term_like(x, 0), x), x);
}

static inline Term term_is(Term x, int64_t value)
{
    return term_equal(x, term_like(x, value));
}

static inline Term term_extend(Term x, bool is_signed, unsigned bits)
{
    return is_signed ? term_sext(x, bits) : term_zext(x, bits);
}
