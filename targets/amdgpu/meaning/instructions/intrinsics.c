// Intrinsics and generic opcodes that have a formula: poison and the fast-math flags around it.
#include "targets/amdgpu/meaning/instructions/instructions.h"

// Fast-math flags let an estimate be merged with others.
static Term as_estimate(Machine *machine, const Instr *instr, Term x, const FormulaScope *scope)
{
    IntrinsicId id = instr_intrinsic(instr);
    bool is_estimate = id == INTRINSIC_AMDGCN_RCP || id == INTRINSIC_AMDGCN_SQRT;
    if (!is_float_size(x->bits))
        return x;
    if (id == INTRINSIC_AMDGCN_FDIV_FAST)
        return approximately(machine, x, scope->sources, 2, 3);
    return is_estimate && instr->flags & FLAG_CONTRACT
               ? approximately(machine, x, scope->sources, 1, 2)
               : x;
}

// Gives the result and any carry, without bits if the sources do not suit.
static Value generic_element(Machine *machine, const Instr *instr, const Formulas *formulas,
                             const Value *sources, Value *carry)
{
    FormulaScope scope = {machine, instr, formulas->variant};
    Term poison = machine_number(machine, 1, 0);
    bool only_moves =
        instr_intrinsic(instr) == INTRINSIC_AMDGCN_PERM || instr_result_count(instr) == 0;
    for (unsigned i = 0; i < source_count(instr); i++) {
        add_source(&scope, only_moves ? settled(machine, sources[i]) : sources[i].bits);
        poison = only_moves ? poison : term_or(poison, machine_is_poison(machine, sources[i]));
    }
    Term x = formula_value(formulas->parts[PART_VALUE], &scope);
    Term second =
        formulas->parts[PART_CARRY] ? formula_value(formulas->parts[PART_CARRY], &scope) : NULL;
    if (!x)
        return (Value){0};
    if (second)
        *carry = value_poisoned(exact(term_zext(second, 32)), poison);
    unsigned floats = 0;
    while (machine->side == SIDE_REFERENCE && !text_contains(stem_of(instr), "CVT") &&
           !instr_has_word(instr, "cvt") && floats < scope.source_count &&
           scope.sources[floats]->bits == x->bits)
        floats++;
    Value result = exact(as_estimate(machine, instr, x, &scope));
    if (instr_result_count(instr) > 0 && type_element_bits(instr_type(instr, 0)) == x->bits &&
        !instr_has_word(instr, "frexp.exp"))
        result = with_float_flags(machine, instr->flags, result, scope.sources, floats);
    return value_poisoned(result, poison);
}

// A generic opcode works on each element of a vector, and an intrinsic on the whole.
bool run_generic_formulas(Machine *machine, const Instr *instr, const Formulas *formulas)
{
    unsigned results = instr_result_count(instr);
    bool splits =
        !instr_intrinsic(instr) && results > 0 && instr->opcode != G_AMDGPU_CVT_PK_I16_I32;
    unsigned count = splits ? type_element_count(instr_type(instr, 0)) : 1;
    Value *elements = ARENA_ARRAY(machine->arena, Value, count);
    Value carry = {0};
    if (results > 0 && type_kind(instr_type(instr, 0)) == TYPE_BFLOAT &&
        !instr_has_word(instr, "bf16"))
        return false;
    if (source_count(instr) > MAX_FORMULA_SOURCES ||
        (results > 0 && result_bits(machine, instr, 0) < count))
        return false;
    for (unsigned n = 0; n < count; n++) {
        Value sources[MAX_FORMULA_SOURCES];
        for (unsigned i = 0; i < source_count(instr); i++) {
            Value whole = source_value(machine, instr, i);
            unsigned bits = whole.bits->bits / count;
            sources[i] = bits ? value_extract(whole, n * bits, bits) : whole;
        }
        if (!(elements[n] = generic_element(machine, instr, formulas, sources, &carry)).bits)
            return false;
        if (results > 0)
            elements[n] = machine_resize(machine, G_ZEXT, elements[n],
                                         result_bits(machine, instr, 0) / count);
    }
    if (results > 1U + (carry.bits != NULL))
        return false;
    return results == 0 || (set_result(machine, instr, 0, value_join(elements, count)) &&
                            (results == 1 || set_result(machine, instr, 1, carry)));
}
