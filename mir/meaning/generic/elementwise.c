// What all element-wise operations share: poison, denormals, fast-math flags and tolerances.
#include "mir/meaning/generic/meaning.h"

static const Meaning *meaning_of_opcode(Opcode opcode)
{
    const Meaning *const tables[] = {move_meanings, integer_meanings, float_meanings,
                                     memory_meanings};
    for (size_t i = 0; i < COUNT_OF(tables) && opcode < FIRST_TARGET_OPCODE; i++)
        for (const Meaning *meaning = tables[i]; meaning->opcode; meaning++)
            if (meaning->opcode == opcode)
                return meaning;
    return NULL;
}

// The mode allows flushing but does not demand it, so the reference then leaves the value open.
Term flush_denormal(Machine *machine, Term x, bool is_result)
{
    Term flushes = machine->world->semantics->flushes(machine, x->bits, is_result);
    if (term_is_zero(flushes))
        return x;
    flushes = term_and(flushes, term_is_denormal(x));
    return machine_open(
        machine, term_select(flushes, term_with_sign(term_like(x, 0), term_sign(x)), x), flushes);
}

static const char *source_kinds(const Meaning *meaning)
{
    return strchr(meaning->kinds, '=') + 1;
}

static Term compute(const Meaning *meaning, Element *e)
{
    const char *kinds = source_kinds(meaning);
    unsigned count = (unsigned)strlen(kinds);
    for (unsigned i = 0; i < count; i++)
        if (kinds[i] == 'f')
            e->x[i] = flush_denormal(e->machine, e->x[i], false);
    Term result = meaning->element ? meaning->element(e) : term_real(meaning->real, e->x, count);
    if (meaning->kinds[0] == 'f')
        result = flush_denormal(
            e->machine, with_contraction(e, with_tolerance(meaning, e, result, kinds)), true);
    result = term_zext(result, e->bits[0]);
    return e->open ? machine_open(e->machine, result, e->open) : result;
}

static bool suits(char kind, unsigned bits)
{
    return kind == 'i' ? bits > 0 : (kind == 'f' || kind == 'b') && is_float_size(bits);
}

Term apply_opcode(Element *e, unsigned count)
{
    const Meaning *meaning = meaning_of_opcode(e->opcode);
    if (!meaning || !meaning->kinds || strlen(source_kinds(meaning)) != count ||
        !suits(meaning->kinds[0], e->bits[0]))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (!suits(source_kinds(meaning)[i], e->x[i]->bits))
            return NULL;
    return compute(meaning, e);
}

Term apply_binary(Machine *machine, Opcode opcode, Term x, Term y)
{
    Term result = apply_opcode(&(Element){machine, opcode, .x = {x, y}, .bits = {x->bits, 1}}, 2);
    if (!result)
        machine_refuse(machine, "a float has no known format");
    return result ? result : x;
}

static bool is_source(const Operand *operand)
{
    return (operand_is_use(operand) && !operand_is_implicit(operand)) ||
           operand->kind == OPERAND_IMM;
}

static bool fits(const Meaning *meaning, const Instr *instr)
{
    const char *kind = meaning->kinds;
    for (unsigned i = 0; i < instr_explicit_count(instr); i++) {
        const Operand *operand = &instr->operands[i];
        if (i == instr_result_count(instr) && *kind++ != '=')
            return false;
        if (!operand_is_def(operand) && !is_source(operand))
            continue;
        Type type = operand_is_reg(operand) ? instr_type(instr, i) : S64;
        if (!type_is_valid(type) || !suits(*kind++, type_element_bits(type)) ||
            (type_is_vector(type) &&
             type_element_count(type) != type_element_count(instr_type(instr, 0))))
            return false;
    }
    return *kind == '\0';
}

static void check_division(const Element *e, Value divisor)
{
    Machine *machine = e->machine;
    machine_forbid(machine, term_or(term_any(divisor.poison), term_is(divisor.bits, 0)),
                   "it divides by zero");
    if (e->opcode == G_SDIV || e->opcode == G_SREM || e->opcode == G_SDIVREM) {
        Term least = term_wide(machine->pool, wide_signed_min(machine->arena, divisor.bits->bits));
        machine_forbid(machine, term_and(term_all(divisor.bits), term_equal(e->x[0], least)),
                       "a signed division overflows");
    }
}

// The size in which a bfloat result is computed. Rounding by way of a single does no harm, unless
// the exact result can have many more digits.
static unsigned bits_for_bfloat(const Instr *instr)
{
    bool has_many_digits =
        instr->opcode == G_FMA || instr->opcode == G_STRICT_FMA || instr->opcode == G_SITOFP ||
        instr->opcode == G_UITOFP ||
        (instr->opcode == G_FPTRUNC && type_element_bits(instr_type(instr, 1)) == 64);
    return has_many_digits ? 64 : 32;
}

static bool rounds_once_to_bfloat(const Instr *instr)
{
    return instr->opcode != G_FMAD && instr->opcode != G_INTRINSIC_FPTRUNC_ROUND &&
           !((instr->opcode == G_SITOFP || instr->opcode == G_UITOFP) &&
             type_element_bits(instr_type(instr, 1)) > 53);
}

// What only changes a sign keeps the other bits as they are.
static Value as_bfloat(const Meaning *meaning, Value x)
{
    Term bits = meaning->kinds[0] == 'b' && source_kinds(meaning)[0] == 'b'
                    ? term_extract(x.bits, 16, 16)
                    : term_to_bfloat(x.bits);
    return (Value){bits, term_zext(x.poison, 16)};
}

static void run_element(const Meaning *meaning, Element e, const Value *sources, Value *first,
                        Value *second)
{
    Machine *machine = e.machine;
    const char *kinds = source_kinds(meaning);
    Term poison = machine_number(machine, 1, 0);
    Term floats[MAX_ELEMENT_SOURCES];
    unsigned float_count = 0;
    for (unsigned i = 0; kinds[i]; i++) {
        e.x[i] = sources[i].bits;
        poison = term_or(poison, machine_is_poison(machine, sources[i]));
        if (kinds[i] == 'i' || !is_float_size(e.x[i]->bits))
            continue;
        floats[float_count++] = e.x[i];
        poison = term_or(poison, breaks_flags(e.flags, e.x[i]));
    }
    if (meaning->traits & DIVIDES)
        check_division(&e, sources[1]);
    *first = exact(compute(meaning, &e));
    poison = e.poison ? term_or(poison, e.poison) : poison;
    if (meaning->kinds[0] != 'i')
        *first = with_float_flags(machine, e.flags, *first, floats, float_count);
    if (e.gives_bfloat)
        *first = as_bfloat(meaning, *first);
    *first = value_poisoned(*first, poison);
    if (e.bits[1])
        *second = value_poisoned(exact(term_zext(e.second, e.bits[1])), poison);
}

// False if the instruction lacks the operands that the meaning expects.
static bool run_elementwise(Machine *machine, const Meaning *meaning, const Instr *instr)
{
    if (!fits(meaning, instr) ||
        (type_kind(instr_type(instr, 0)) == TYPE_BFLOAT && !rounds_once_to_bfloat(instr)))
        return false;
    Element e = {machine, meaning->opcode, instr->flags};
    unsigned results = instr_result_count(instr);
    unsigned count = type_element_count(instr_type(instr, 0));
    Value wholes[MAX_ELEMENT_SOURCES];
    bool is_vector[MAX_ELEMENT_SOURCES];
    bool is_bfloat[MAX_ELEMENT_SOURCES];
    unsigned source_count = 0;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand->kind == OPERAND_PREDICATE)
            e.predicate = operand->predicate;
        if (i < results)
            e.bits[i] = type_element_bits(instr_type(instr, i));
        if (!is_source(operand))
            continue;
        is_vector[source_count] = operand_is_reg(operand) && type_is_vector(instr_type(instr, i));
        is_bfloat[source_count] = operand_is_reg(operand) &&
                                  type_kind(instr_type(instr, i)) == TYPE_BFLOAT &&
                                  source_kinds(meaning)[source_count] != 'i';
        wholes[source_count++] = machine_get(machine, instr, i);
    }
    e.gives_bfloat = type_kind(instr_type(instr, 0)) == TYPE_BFLOAT && meaning->kinds[0] != 'i';
    e.bits[0] = e.gives_bfloat ? bits_for_bfloat(instr) : e.bits[0];

    Value *elements = ARENA_ARRAY(machine->arena, Value, 2 * count);
    for (unsigned n = 0; n < count; n++) {
        Value sources[MAX_ELEMENT_SOURCES];
        for (unsigned i = 0; i < source_count; i++) {
            unsigned bits = wholes[i].bits->bits / count;
            sources[i] = is_vector[i] ? value_extract(wholes[i], n * bits, bits) : wholes[i];
            if (is_bfloat[i])
                sources[i] =
                    (Value){term_from_bfloat(sources[i].bits), term_sext(sources[i].poison, 32)};
        }
        run_element(meaning, e, sources, &elements[n], &elements[count + n]);
    }
    // A comparison clears the bits of inactive lanes in a mask.
    if ((e.opcode == G_ICMP || e.opcode == G_FCMP) && e.bits[0] == 1 &&
        machine_holding(machine, instr_result(instr)) == HELD_AS_MASK)
        *elements = value_select(machine->active, *elements, exact(machine_number(machine, 1, 0)));
    for (unsigned r = 0; r < results; r++)
        machine_set(machine, instr, r, value_join(&elements[(size_t)r * count], count));
    return true;
}

// Only the element-wise meanings model bfloat.
static bool computes_with_bfloats(const Instr *instr)
{
    bool computes = (instr->opcode == G_SELECT && instr->flags & (FLAG_NNAN | FLAG_NINF)) ||
                    opcode_is(instr->opcode, OPCODE_REDUCES) ||
                    (opcode_is(instr->opcode, OPCODE_ATOMIC) && instr->opcode != G_ATOMICRMW_XCHG);
    return computes && instr_result_count(instr) > 0 &&
           type_kind(instr_type(instr, 0)) == TYPE_BFLOAT;
}

bool execute_generic(Machine *machine, const Instr *instr)
{
    const Meaning *meaning = meaning_of_opcode(instr->opcode);
    if (meaning && meaning->whole && computes_with_bfloats(instr))
        return false;
    if (meaning && meaning->whole)
        meaning->whole(machine, instr);
    return meaning && (meaning->whole || run_elementwise(machine, meaning, instr));
}
