// How far a float may be from its exact value, and what the fast-math flags allow.
#include "mir/meaning/generic/meaning.h"

#include <math.h>

// For `afn` and `arcp`, which let an operation be approximated.
enum { FAST_MATH_ULPS = 8 };

static double unit_in_last_place(const double *x, unsigned bits)
{
    (void)bits;
    int exponent = MIN(MAX(ilogb(x[0]), 1 - float_bias((unsigned)x[1])), float_bias(64));
    return ldexp(x[2], exponent - (int)float_digits((unsigned)x[1]));
}

// `scale` is a double, and so is the result.
static Term ulps_of(Term scale, unsigned bits, unsigned count)
{
    return term_real(unit_in_last_place,
                     TERMS(scale, term_float(scale, bits), term_float(scale, count)));
}

// Between the square root of the largest number and its reciprocal.
static Term is_mid_range(Term x)
{
    double limit = ldexp(1, float_bias(x->bits) / 2 + 1);
    return term_and(term_fless(term_fabs(x), term_float(x, limit)),
                    term_fless(term_float(x, 1 / limit), term_fabs(x)));
}

static Term larger(Term x, Term y)
{
    return term_select(term_fless(x, y), y, x);
}

// Outside the middle range, an approximation of a finite result need only be of about its size.
Term with_tolerance(const Meaning *meaning, Element *e, Term result, const char *kinds)
{
    bool is_fast =
        (e->flags & FLAG_AFN && (meaning->ulps || e->opcode == G_FSQRT || e->opcode == G_FREM ||
                                 (e->opcode == G_FPTRUNC && e->x[0]->bits == 4 * result->bits))) ||
        (e->flags & (FLAG_AFN | FLAG_ARCP) && e->opcode == G_FDIV);
    unsigned ulps = meaning->ulps + (is_fast ? FAST_MATH_ULPS : 0);
    if (e->machine->side != SIDE_REFERENCE || ulps == 0 || e->is_exact)
        return result;
    Term size = term_fabs(term_convert(term_plain(result), 64));
    Term slack = ulps_of(e->error_scale ? larger(size, e->error_scale) : size, result->bits, ulps);
    Term mid_range = is_mid_range(result);
    Term finite = term_is_finite(result);
    for (unsigned i = 0; kinds[i]; i++) {
        mid_range = kinds[i] == 'f' ? term_and(mid_range, is_mid_range(e->x[i])) : mid_range;
        finite = kinds[i] == 'f' ? term_and(finite, term_is_finite(e->x[i])) : finite;
    }
    if (is_fast && kinds[1])
        return machine_open(e->machine, term_near(result, slack), term_not(mid_range));
    if (!is_fast)
        return term_near(result, slack);
    Term least = term_float(size, ldexp(1, 1 - float_bias(result->bits)));
    slack = term_select(mid_range, slack, larger(slack, larger(size, least)));
    return machine_open(e->machine, term_near(result, slack), term_not(finite));
}

Term approximately(Machine *machine, Term result, const Term *sources, unsigned count,
                   unsigned ulps)
{
    if (machine->side != SIDE_REFERENCE)
        return result;
    Term mid_range = is_mid_range(result);
    for (unsigned i = 0; i < count; i++)
        mid_range = term_and(mid_range, is_mid_range(sources[i]));
    Term slack = ulps_of(term_fabs(term_convert(term_plain(result), 64)), result->bits, ulps);
    return machine_open(machine, term_near(result, slack), term_not(mid_range));
}

static bool may_fuse(const Instr *instr, InstrFlags flag, unsigned depth)
{
    for (unsigned i = 1; i < instr->operand_count && depth > 0; i++) {
        const Instr *def = operand_is_use(&instr->operands[i])
                               ? reg_def(instr->function, instr_reg(instr, i))
                               : NULL;
        if (def && def->opcode == G_FMUL && (def->flags & flag))
            return true;
        if (def &&
            (def->opcode == G_FNEG || def->opcode == G_FPEXT || def->opcode == OP_COPY ||
             def->opcode == G_FCANONICALIZE ||
             (instr->flags & FLAG_REASSOC && (def->opcode == G_FMA || def->opcode == G_FMAD))) &&
            may_fuse(def, flag, depth - 1))
            return true;
    }
    return false;
}

// A sum that may be fused with a product can be off by what the product lost in rounding.
Term with_contraction(Element *e, Term result)
{
    const Instr *instr = e->machine->instr;
    if (e->machine->side != SIDE_REFERENCE || !(e->flags & FLAG_CONTRACT) ||
        (e->opcode != G_FADD && e->opcode != G_FSUB) || !may_fuse(instr, FLAG_CONTRACT, 4))
        return result;
    unsigned bits = result->bits;
    for (unsigned i = 1; i < 3; i++) {
        const Instr *def = reg_def(instr->function, instr_reg(instr, i));
        while (def &&
               (def->opcode == G_FNEG || def->opcode == G_FCANONICALIZE || def->opcode == OP_COPY))
            def = reg_def(instr->function, instr_reg(def, 1));
        if (def && (def->opcode == G_FPEXT || def->opcode == G_FMA || def->opcode == G_FMAD))
            bits = 16;
    }
    Term x = term_plain(e->x[0]);
    Term y = term_plain(e->x[1]);
    Term size = term_convert(larger(term_fabs(x), term_fabs(y)), 64);
    Term slack = term_fmul(size, term_float(size, ldexp(4, -(int)float_digits(bits))));
    Term is_bounded = term_and(term_and(is_mid_range(x), is_mid_range(y)),
                               term_fless(slack, term_fabs(term_convert(result, 64))));
    if (bits < result->bits)
        is_bounded =
            term_and(is_bounded, term_and(term_fless(term_float(x, 0x1p-14), term_fabs(x)),
                                          term_fless(term_float(y, 0x1p-14), term_fabs(y))));
    return machine_open(e->machine, term_near(result, slack), term_not(is_bounded));
}

Term breaks_flags(InstrFlags flags, Term x)
{
    Term none = term_constant(x->pool, 1, 0);
    return term_or(flags & FLAG_NNAN ? term_is_nan(x) : none,
                   flags & FLAG_NINF ? term_is_infinite(x) : none);
}

// Under `nsz` a zero may have either sign, and so may the infinity that a zero leads to.
Value with_float_flags(Machine *machine, InstrFlags flags, Value result, const Term *sources,
                       unsigned count)
{
    if (!(flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)) || !is_float_size(result.bits->bits))
        return result;
    Term is_free = term_is_fzero(result.bits);
    result = value_poisoned(result, breaks_flags(flags, result.bits));
    for (unsigned i = 0; i < count; i++) {
        result = value_poisoned(result, breaks_flags(flags, sources[i]));
        is_free =
            term_or(is_free, term_and(term_is_fzero(sources[i]), term_is_infinite(result.bits)));
    }
    if (flags & FLAG_NSZ && machine->side == SIDE_REFERENCE)
        result.bits = term_open(result.bits, term_with_sign(term_like(result.bits, 0), is_free));
    return result;
}
