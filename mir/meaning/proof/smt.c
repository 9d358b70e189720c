// Terms in SMT-LIB. Each is a bit vector `tN`, and a computed float is `fN` too. What the solver
// cannot express is an uninterpreted function, so it may find a false counterexample, but never
// misses a real one.
#include "mir/meaning/proof/proof.h"
#include "mir/meaning/term/floats.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Buffer out;
    Arena *arena;
    bool hides_arithmetic;
    Map functions; // their names, by what they stand for
} Writer;

static bool is_computed_float(Term x)
{
    return x->op >= TERM_FADD && x->op < TERM_REAL;
}

static const char *format_of(unsigned bits)
{
    return bits == 16 ? "5 11" : bits == 32 ? "8 24" : "11 53";
}

static void put_floats(Buffer *out, Term x)
{
    for (unsigned i = 0; i < x->count; i++) {
        if (is_computed_float(x->args[i]))
            put_format(out, " f%u", x->args[i]->place);
        else
            put_format(out, " ((_ to_fp %s) t%u)", format_of(x->args[i]->bits), x->args[i]->place);
    }
}

static void define_float(Buffer *out, Term x)
{
    static const char *const roundings[] = {"RNE", "RTP", "RTN", "RTZ", "RNA"};
    static const char *const names[] = {
        [TERM_FADD] = "add", [TERM_FMUL] = "mul",   [TERM_FDIV] = "div",
        [TERM_FMA] = "fma",  [TERM_FSQRT] = "sqrt", [TERM_FROUND] = "roundToIntegral"};
    put_format(out, "(define-fun f%u () (_ FloatingPoint %s) (", x->place, format_of(x->bits));
    if (x->op == TERM_FROM_INT) {
        put_format(out, "(_ to_fp%s %s) RNE t%u", x->number ? "" : "_unsigned", format_of(x->bits),
                   x->args[0]->place);
    } else {
        if (x->op == TERM_FCONVERT)
            put_format(out, "(_ to_fp %s) RNE", format_of(x->bits));
        else
            put_format(out, "fp.%s %s", names[x->op], roundings[x->number]);
        put_floats(out, x);
    }
    put_string(out, "))\n");
}

static const char *function_name(Writer *w, Term x)
{
    uint64_t key = hash_mix(hash_mix(hash_mix(1, x->op), x->number), x->bits);
    for (unsigned i = 0; i < x->count; i++)
        key = hash_mix(key, x->args[i]->bits);
    char *name = map_get_number(&w->functions, key);
    if (name)
        return name;
    name = (char *)text_format(w->arena, "%s%u", x->op == TERM_MEMORY ? "memory" : "unknown",
                               w->functions.count)
               .data;
    map_put_number(w->arena, &w->functions, key, name);
    put_format(&w->out, "(declare-fun %s (", name);
    for (unsigned i = 0; i < x->count; i++)
        put_format(&w->out, "(_ BitVec %u)", x->args[i]->bits);
    put_format(&w->out, ") (_ BitVec %u))\n", x->bits);
    return name;
}

static void put_call(Buffer *out, const char *name, Term x)
{
    put_format(out, "(%s", name);
    for (unsigned i = 0; i < x->count; i++)
        put_format(out, " t%u", x->args[x->op == TERM_CONCAT ? x->count - 1 - i : i]->place);
    put_char(out, ')');
}

static void put_bit_by_bit(Buffer *out, Term x)
{
    unsigned source = x->args[0]->place;
    unsigned count_bits = log2_floor(x->bits) + 1;
    if (x->op == TERM_CTLZ) {
        for (unsigned i = 0; i < x->bits; i++)
            put_format(out, "(ite (= ((_ extract %u %u) t%u) #b1) (_ bv%u %u) ", x->bits - 1 - i,
                       x->bits - 1 - i, source, i, x->bits);
        put_format(out, "(_ bv%u %u)", x->bits, x->bits);
        put_repeated(out, ')', x->bits);
        return;
    }
    bool counts = x->op == TERM_CTPOP;
    put_format(out, "((_ zero_extend %u) (%s", counts ? x->bits - count_bits : 0,
               counts ? "bvadd" : "concat");
    for (unsigned i = 0; i < x->bits; i++)
        put_format(out, " ((_ zero_extend %u) ((_ extract %u %u) t%u))",
                   counts ? count_bits - 1 : 0, i, i, source);
    put_string(out, "))");
}

static void put_value(Buffer *out, Term x, const char *function)
{
    static const char *const names[TERM_FROZEN + 1] = {
        [TERM_CONCAT] = "concat", [TERM_NOT] = "bvnot",   [TERM_AND] = "bvand",
        [TERM_OR] = "bvor",       [TERM_XOR] = "bvxor",   [TERM_EQUAL] = "bvcomp",
        [TERM_ADD] = "bvadd",     [TERM_SUB] = "bvsub",   [TERM_MUL] = "bvmul",
        [TERM_UDIV] = "bvudiv",   [TERM_UREM] = "bvurem", [TERM_SHL] = "bvshl",
        [TERM_LSHR] = "bvlshr",   [TERM_ASHR] = "bvashr"};
    if (function || names[x->op]) {
        put_call(out, function ? function : names[x->op], x);
    } else if (x->op == TERM_CONSTANT) {
        put_string(out, "#b");
        for (unsigned i = x->bits; i-- > 0;)
            put_char(out, wide_bit(term_value(x, 0), i) ? '1' : '0');
    } else if (x->op == TERM_EXTRACT) {
        put_format(out, "((_ extract %" PRIu64 " %" PRIu64 ") t%u)", x->number + x->bits - 1,
                   x->number, x->args[0]->place);
    } else if (x->op == TERM_REPEAT) {
        put_format(out, "((_ repeat %u) t%u)", x->bits, x->args[0]->place);
    } else if (x->op == TERM_SELECT) {
        put_format(out, "(ite (= t%u #b1) t%u t%u)", x->args[0]->place, x->args[1]->place,
                   x->args[2]->place);
    } else if (x->op == TERM_BELOW) {
        put_format(out, "(ite (bvult t%u t%u) #b1 #b0)", x->args[0]->place, x->args[1]->place);
    } else if (x->op == TERM_FLESS || x->op == TERM_FEQUAL) {
        put_format(out, "(ite (fp.%s", x->op == TERM_FLESS ? "lt" : "eq");
        put_floats(out, x);
        put_string(out, ") #b1 #b0)");
    } else if (is_computed_float(x)) {
        put_format(out, "(ite (fp.isNaN f%u) (_ bv%" PRIu64 " %u) (fp.to_ieee_bv f%u))", x->place,
                   low_bits_mask(x->bits - 1) & ~low_bits_mask(float_digits(x->bits) - 1), x->bits,
                   x->place);
    } else if (x->bits == 1) {
        put_format(out, "(%s t%u)", x->op == TERM_CTLZ ? "bvnot" : "(_ repeat 1)",
                   x->args[0]->place);
    } else {
        put_bit_by_bit(out, x);
    }
}

// What other lanes hold is an input like any other.
static bool is_free(Term x)
{
    return x->op == TERM_INPUT || x->op == TERM_LANES || x->op == TERM_LANE_ID ||
           x->op == TERM_BALLOT || x->op == TERM_READ_LANE;
}

static void define(Writer *w, Term x)
{
    if (is_free(x)) {
        put_format(&w->out, "(declare-const t%u (_ BitVec %u))\n", x->place, x->bits);
        return;
    }
    bool is_unknown = x->op == TERM_MEMORY || x->op == TERM_UNKNOWN || x->op == TERM_REAL ||
                      (w->hides_arithmetic && x->op >= TERM_FADD && x->op <= TERM_FSQRT);
    const char *function = is_unknown ? function_name(w, x) : NULL;
    if (is_computed_float(x) && !is_unknown)
        define_float(&w->out, x);
    put_format(&w->out, "(define-fun t%u () (_ BitVec %u) ", x->place, x->bits);
    put_value(&w->out, x, function);
    put_string(&w->out, ")\n");
    if (is_computed_float(x) && is_unknown)
        put_format(&w->out, "(define-fun f%u () (_ FloatingPoint %s) ((_ to_fp %s) t%u))\n",
                   x->place, format_of(x->bits), format_of(x->bits), x->place);
}

SmtQuery write_query(Term condition, bool hides_arithmetic)
{
    Writer w = {.hides_arithmetic = hides_arithmetic, .arena = condition->pool->arena};
    SmtQuery query = {0};
    TermList order = terms_in_order(w.arena, &condition, 1);
    for (unsigned i = 0; i < order.count; i++)
        define(&w, order.items[i]);
    put_format(&w.out, "(assert (= t%u #b1))\n(check-sat)\n(get-value (", condition->place);
    for (unsigned i = 0; i < order.count; i++) {
        Term x = order.items[i];
        if (x->op != TERM_INPUT && x->op != TERM_MEMORY)
            continue;
        VEC_PUSH(w.arena, &query.asked, x);
        put_format(&w.out, " t%u", x->place);
        if (x->op == TERM_MEMORY)
            put_format(&w.out, " t%u", x->args[0]->place);
    }
    put_format(&w.out, " t%u))\n", condition->place);
    query.script = buffer_keep(w.arena, &w.out);
    return query;
}

// The next "#x12" or "#b101".
static uint64_t take_number(Text *rest)
{
    text_split(rest, '#');
    unsigned step = text_consume(rest, "x") ? 4 : text_consume(rest, "b");
    uint64_t value = 0;
    for (; rest->size > 0 && isxdigit((unsigned char)*rest->data); rest->data++, rest->size--)
        value = value << step | digit_value(*rest->data);
    return value;
}

Answer read_answer(Arena *arena, const SmtQuery *query, Text output)
{
    if (output.size == 0)
        return (Answer){NOT_KNOWN, "it needs a solver, and z3 cannot be run"};
    if (text_starts_with(output, "unsat"))
        return (Answer){NEVER_HOLDS};
    if (!text_starts_with(output, "sat"))
        return (Answer){NOT_KNOWN, "the solver found no answer within its limits"};
    Answer answer = {HOLDS};
    for (unsigned i = 0; i < query->asked.count; i++) {
        Term x = query->asked.items[i];
        uint64_t value = take_number(&output);
        if (x->op == TERM_INPUT)
            VEC_PUSH(arena, &answer.inputs, (Assignment){x, value});
        else
            VEC_PUSH(arena, &answer.bytes,
                     (InputByte){(unsigned)x->number, take_number(&output), (uint8_t)value});
    }
    return answer;
}
