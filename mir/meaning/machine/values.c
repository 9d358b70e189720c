// Bits with their poison.
#include "mir/meaning/machine/machine.h"

Value exact(Term bits)
{
    return (Value){bits, term_like(bits, 0)};
}

Value value_extract(Value x, unsigned low, unsigned bits)
{
    return (Value){term_extract(x.bits, low, bits), term_extract(x.poison, low, bits)};
}

Value value_insert(Value x, Value piece, unsigned low)
{
    return (Value){term_insert(x.bits, piece.bits, low), term_insert(x.poison, piece.poison, low)};
}

Value value_join(const Value *pieces, unsigned count)
{
    if (count == 1)
        return pieces[0];
    Term *terms = ARENA_ARRAY(pieces->bits->pool->arena, Term, 2 * count);
    for (unsigned i = 0; i < count; i++) {
        terms[i] = pieces[i].bits;
        terms[count + i] = pieces[i].poison;
    }
    return (Value){term_concat(terms, count), term_concat(terms + count, count)};
}

Value value_select(Term condition, Value x, Value y)
{
    return (Value){term_select(condition, x.bits, y.bits),
                   term_select(condition, x.poison, y.poison)};
}

Value value_overwrite(Term condition, Value x, Value old)
{
    return (Value){term_overwrite(condition, x.bits, old.bits),
                   term_overwrite(condition, x.poison, old.poison)};
}

Value value_assuming(Value x, Term condition)
{
    return (Value){term_assuming(x.bits, condition), term_assuming(x.poison, condition)};
}

Value value_read_lane(Value x, Term lane)
{
    return (Value){term_read_lane(x.bits, lane), term_read_lane(x.poison, lane)};
}

Value value_poisoned(Value x, Term condition)
{
    return (Value){x.bits, term_or(x.poison, term_repeat(condition, x.bits->bits))};
}

// The candidate may pack elements into a word and compute on that, so for it a value is poison only
// if all its bits are.
Term machine_is_poison(const Machine *machine, Value x)
{
    return machine->side == SIDE_CANDIDATE ? term_all(x.poison) : term_any(x.poison);
}

Term machine_undefined(Machine *machine, unsigned bits)
{
    if (machine->side != SIDE_CANDIDATE)
        return term_undefined(machine->pool, bits);
    if (machine->world->is_literal)
        return machine_number(machine, bits, 0);
    TermList words = {0};
    for (unsigned low = 0; low < bits; low += 64) {
        Term word = term_input(machine->pool, MIN(bits - low, 64), 0);
        VEC_PUSH(machine->arena, &words, word);
    }
    return term_concat(words.items, words.count);
}

Term machine_open(Machine *machine, Term x, Term condition)
{
    return machine->side == SIDE_REFERENCE ? term_open(x, term_repeat(condition, x->bits)) : x;
}

Value machine_resize(Machine *machine, Opcode extension, Value x, unsigned bits)
{
    unsigned old = x.bits->bits;
    if (bits <= old)
        return value_extract(x, 0, bits);
    Term poison = term_concat(
        TERMS(x.poison, term_repeat(extension == G_SEXT ? term_sign(x.poison) : term_all(x.poison),
                                    bits - old)));
    return (Value){extension == G_ANYEXT
                       ? term_concat(TERMS(x.bits, machine_undefined(machine, bits - old)))
                       : term_extend(x.bits, extension == G_SEXT, bits),
                   poison};
}
