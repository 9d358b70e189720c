// Instructions that only move bits, and branches. Poison moves with the bits.
#include "mir/meaning/generic/meaning.h"

static unsigned result_bits(const Instr *instr)
{
    return type_bits(instr_type(instr, 0));
}

static Value element_of(Value vector, Type type, unsigned index)
{
    return value_extract(vector, index * type_element_bits(type), type_element_bits(type));
}

static void do_nothing(Machine *machine, const Instr *instr)
{
    (void)machine;
    (void)instr;
}

static void copy(Machine *machine, const Instr *instr)
{
    machine_set(machine, instr, 0, machine_get(machine, instr, 1));
}

// In allocated code IMPLICIT_DEF emits nothing, so the register keeps its old value.
static void undefined(Machine *machine, const Instr *instr)
{
    const Operand *result = &instr->operands[0];
    if (machine->has_virtual_regs || machine->side != SIDE_CANDIDATE)
        machine_set_raw(machine, result,
                        exact(machine_undefined(machine, machine_operand_bits(machine, result))),
                        machine->active);
}

static void constant(Machine *machine, const Instr *instr)
{
    const Operand *operand = &instr->operands[1];
    if (operand->kind != OPERAND_INT && operand->kind != OPERAND_FLOAT) {
        machine_refuse(machine, "a constant has no value");
        return;
    }
    WideInt bits = operand->kind == OPERAND_INT ? operand->integer
                                                : float_to_bits(machine->arena, operand->real);
    machine_set(machine, instr, 0, exact(term_wide(machine->pool, bits)));
}

// Poison may become anything, such as the bits that hardware gives.
static void freeze(Machine *machine, const Instr *instr)
{
    Value x = machine_get(machine, instr, 1);
    Term bits = machine->side == SIDE_CANDIDATE ? x.bits : term_frozen(term_open(x.bits, x.poison));
    VEC_PUSH(machine->arena, &machine->frozen, bits);
    if (machine->choose && bits->op == TERM_FROZEN)
        bits = machine->choose(machine, machine->frozen.count - 1, bits);
    machine_set(machine, instr, 0, exact(bits));
}

// Do the instruction's flags promise something that the element does not keep?
static Term breaks_promise(const Instr *cast, Term from, Term to)
{
    Term kept = term_constant(from->pool, 1, 1);
    if (cast->opcode == G_ZEXT && cast->flags & FLAG_NNEG)
        return term_sign(from);
    if (cast->opcode == G_TRUNC && cast->flags & FLAG_NUW)
        kept = term_equal(term_zext(to, from->bits), from);
    if (cast->opcode == G_TRUNC && cast->flags & FLAG_NSW)
        kept = term_and(kept, term_equal(term_sext(to, from->bits), from));
    return term_not(kept);
}

static void resize(Machine *machine, const Instr *cast)
{
    Value x = machine_get(machine, cast, 1);
    unsigned count = type_element_count(instr_type(cast, 0));
    unsigned old = x.bits->bits / count;
    Opcode extension = opcode_is_extension(cast->opcode) ? cast->opcode : G_ZEXT;
    Value *elements = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        Value from = value_extract(x, i * old, old);
        Value to = machine_resize(machine, extension, from, result_bits(cast) / count);
        elements[i] = value_poisoned(to, breaks_promise(cast, from.bits, to.bits));
    }
    machine_set(machine, cast, 0, value_join(elements, count));
}

static void join(Machine *machine, const Instr *instr)
{
    bool is_splat = instr->opcode == G_SPLAT_VECTOR;
    unsigned count =
        is_splat ? type_element_count(instr_type(instr, 0)) : instr_explicit_count(instr) - 1;
    Value *parts = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] =
            machine_resize(machine, G_ANYEXT, machine_get(machine, instr, is_splat ? 1 : 1 + i),
                           result_bits(instr) / count);
    machine_set(machine, instr, 0, value_join(parts, count));
}

static void take_apart(Machine *machine, const Instr *instr)
{
    unsigned count = instr_result_count(instr);
    Value whole = machine_get(machine, instr, count);
    unsigned bits = whole.bits->bits / count;
    for (unsigned i = 0; i < count; i++)
        machine_set(machine, instr, i, value_extract(whole, i * bits, bits));
}

static bool piece_fits(Machine *machine, uint64_t offset, unsigned bits, unsigned whole_bits)
{
    if (bits == 0 || offset + bits > whole_bits)
        machine_refuse(machine, "a piece reaches past its whole");
    return !machine->obstacle;
}

static uint64_t piece_offset(const Instr *instr)
{
    bool counts_elements =
        instr->opcode == G_EXTRACT_SUBVECTOR || instr->opcode == G_INSERT_SUBVECTOR;
    return (uint64_t)(uint32_t)instr_imm(instr, instr_explicit_count(instr) - 1) *
           (counts_elements ? type_element_bits(instr_type(instr, 1)) : 1);
}

static void extract(Machine *machine, const Instr *instr)
{
    Value whole = machine_get(machine, instr, 1);
    if (piece_fits(machine, piece_offset(instr), result_bits(instr), whole.bits->bits))
        machine_set(machine, instr, 0,
                    value_extract(whole, (unsigned)piece_offset(instr), result_bits(instr)));
}

static void insert(Machine *machine, const Instr *instr)
{
    Value whole = machine_get(machine, instr, 1);
    Value piece = machine_get(machine, instr, 2);
    if (piece_fits(machine, piece_offset(instr), piece.bits->bits, whole.bits->bits))
        machine_set(machine, instr, 0, value_insert(whole, piece, (unsigned)piece_offset(instr)));
}

// REG_SEQUENCE and INSERT_SUBREG: values, each followed by the index of its place.
static void place_parts(Machine *machine, const Instr *instr)
{
    const Target *target = instr->function->target;
    unsigned bits = machine_operand_bits(machine, &instr->operands[0]);
    bool inserts = instr->opcode == OP_INSERT_SUBREG;
    Value whole = inserts ? machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1), bits)
                          : exact(machine_undefined(machine, bits));
    for (unsigned i = 1 + inserts; i + 1 < instr_explicit_count(instr); i += 2) {
        uint64_t index = (uint64_t)instr_imm(instr, i + 1);
        SubRegInfo part = index < target->sub_reg_count ? target->sub_regs[index] : (SubRegInfo){0};
        if (!piece_fits(machine, part.offset, part.bits, bits))
            return;
        whole = value_insert(
            whole, machine_resize(machine, G_ANYEXT, machine_get(machine, instr, i), part.bits),
            part.offset);
    }
    machine_set(machine, instr, 0, whole);
}

static void access_element(Machine *machine, const Instr *instr)
{
    Type type = instr_type(instr, 1);
    unsigned count = type_element_count(type);
    Value vector = machine_get(machine, instr, 1);
    Value given = machine_get(machine, instr, instr_explicit_count(instr) - 1);
    Term index = term_zext(given.bits, MAX(given.bits->bits, 32));
    Term is_bad =
        term_or(term_any(given.poison), term_not(term_less(index, term_like(index, count), false)));
    index = term_zext(index, 32);
    Value result = element_of(vector, type, 0);
    if (instr->opcode == G_EXTRACT_VECTOR_ELT) {
        for (unsigned i = 1; i < count; i++)
            result = value_select(term_is(index, i), element_of(vector, type, i), result);
    } else {
        Value piece = machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 2),
                                     type_element_bits(type));
        Value *elements = ARENA_ARRAY(machine->arena, Value, count);
        for (unsigned i = 0; i < count; i++)
            elements[i] = value_select(term_is(index, i), piece, element_of(vector, type, i));
        result = value_join(elements, count);
    }
    machine_set(machine, instr, 0, value_poisoned(result, is_bad));
}

static void shuffle(Machine *machine, const Instr *instr)
{
    Type type = instr_type(instr, 1);
    ShuffleMask mask = instr->operands[3].mask;
    Value sources[2] = {machine_get(machine, instr, 1)};
    sources[1] = machine_get(machine, instr, 2);
    Value *elements = ARENA_ARRAY(machine->arena, Value, mask.count);
    for (unsigned i = 0; i < mask.count; i++) {
        unsigned from = (unsigned)mask.indices[i];
        elements[i] = from < 2 * type_element_count(type)
                          ? element_of(sources[from / type_element_count(type)], type,
                                       from % type_element_count(type))
                          : exact(machine_undefined(machine, type_element_bits(type)));
    }
    machine_set(machine, instr, 0, value_join(elements, mask.count));
}

static void select_elements(Machine *machine, const Instr *instr)
{
    Type type = instr_type(instr, 0);
    Type conditions = instr_type(instr, 1);
    Value condition = machine_get(machine, instr, 1);
    Value x = machine_get(machine, instr, 2);
    Value y = machine_get(machine, instr, 3);
    Value *elements = ARENA_ARRAY(machine->arena, Value, type_element_count(type));
    for (unsigned i = 0; i < type_element_count(type); i++) {
        Value own = type_is_vector(conditions) ? element_of(condition, conditions, i) : condition;
        Value chosen =
            value_select(term_any(own.bits), element_of(x, type, i), element_of(y, type, i));
        elements[i] = value_poisoned(with_float_flags(machine, instr->flags, chosen, NULL, 0),
                                     term_bit(own.poison, 0));
    }
    machine_set(machine, instr, 0, value_join(elements, type_element_count(type)));
}

static void reduce(Machine *machine, const Instr *instr)
{
    static const Opcode operations[] = {
        [G_VECREDUCE_SEQ_FADD] = G_FADD,     [G_VECREDUCE_SEQ_FMUL] = G_FMUL,
        [G_VECREDUCE_FMAX] = G_FMAXNUM,      [G_VECREDUCE_FMIN] = G_FMINNUM,
        [G_VECREDUCE_FMAXIMUM] = G_FMAXIMUM, [G_VECREDUCE_FMINIMUM] = G_FMINIMUM,
        [G_VECREDUCE_ADD] = G_ADD,           [G_VECREDUCE_MUL] = G_MUL,
        [G_VECREDUCE_AND] = G_AND,           [G_VECREDUCE_OR] = G_OR,
        [G_VECREDUCE_XOR] = G_XOR,           [G_VECREDUCE_SMAX] = G_SMAX,
        [G_VECREDUCE_SMIN] = G_SMIN,         [G_VECREDUCE_UMAX] = G_UMAX,
        [G_VECREDUCE_UMIN] = G_UMIN};
    unsigned last = instr_explicit_count(instr) - 1;
    Type type = instr_type(instr, last);
    Value vector = machine_get(machine, instr, last);
    Value first =
        machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1), type_element_bits(type));
    Term total = first.bits;
    for (unsigned i = last == 1; i < type_element_count(type); i++)
        total = apply_binary(machine, operations[instr->opcode], total,
                             element_of(vector, type, i).bits);
    machine_set(
        machine, instr, 0,
        value_poisoned(exact(total), term_or(term_any(first.poison), term_any(vector.poison))));
}

static void jump(Machine *machine, const Instr *branch)
{
    machine_branch(machine, machine_number(machine, 1, 1), &branch->operands[0]);
}

// Before control flow is structured, each lane goes its own way. Inactive lanes follow the active
// ones.
static void jump_if(Machine *machine, const Instr *branch)
{
    Value given = machine_get(machine, branch, 0);
    Term condition =
        machine_require(machine, (Value){term_any(given.bits), term_bit(given.poison, 0)},
                        "a branch depends on an undefined value");
    if (condition->flags & TERM_VARIES && machine->exec != machine->world->exec)
        condition = term_select(machine->exec, condition, machine_any_lane(machine, condition));
    machine_branch(machine, condition, &branch->operands[1]);
}

// The order of the unordered float sums and products is open, so they have no one result.
const Meaning move_meanings[] = {
    {OP_COPY, .whole = copy},
    {G_BITCAST, .whole = copy},
    {G_CONSTANT_FOLD_BARRIER, .whole = copy},
    {OP_ARITH_FENCE, .whole = copy},
    {G_IMPLICIT_DEF, .whole = undefined},
    {OP_IMPLICIT_DEF, .whole = undefined},
    {G_CONSTANT, .whole = constant},
    {G_FCONSTANT, .whole = constant},
    {G_FREEZE, .whole = freeze},
    {G_ANYEXT, .whole = resize},
    {G_SEXT, .whole = resize},
    {G_ZEXT, .whole = resize},
    {G_TRUNC, .whole = resize},
    {G_PTRTOINT, .whole = resize},
    {G_INTTOPTR, .whole = resize},
    {G_MERGE_VALUES, .whole = join},
    {G_BUILD_VECTOR, .whole = join},
    {G_BUILD_VECTOR_TRUNC, .whole = join},
    {G_CONCAT_VECTORS, .whole = join},
    {G_SPLAT_VECTOR, .whole = join},
    {G_UNMERGE_VALUES, .whole = take_apart},
    {G_EXTRACT, .whole = extract},
    {G_EXTRACT_SUBVECTOR, .whole = extract},
    {G_INSERT, .whole = insert},
    {G_INSERT_SUBVECTOR, .whole = insert},
    {OP_REG_SEQUENCE, .whole = place_parts},
    {OP_INSERT_SUBREG, .whole = place_parts},
    {G_EXTRACT_VECTOR_ELT, .whole = access_element},
    {G_INSERT_VECTOR_ELT, .whole = access_element},
    {G_SHUFFLE_VECTOR, .whole = shuffle},
    {G_SELECT, .whole = select_elements},
    {G_VECREDUCE_SEQ_FADD, .whole = reduce},
    {G_VECREDUCE_SEQ_FMUL, .whole = reduce},
    {G_VECREDUCE_FMAX, .whole = reduce},
    {G_VECREDUCE_FMIN, .whole = reduce},
    {G_VECREDUCE_FMAXIMUM, .whole = reduce},
    {G_VECREDUCE_FMINIMUM, .whole = reduce},
    {G_VECREDUCE_ADD, .whole = reduce},
    {G_VECREDUCE_MUL, .whole = reduce},
    {G_VECREDUCE_AND, .whole = reduce},
    {G_VECREDUCE_OR, .whole = reduce},
    {G_VECREDUCE_XOR, .whole = reduce},
    {G_VECREDUCE_SMAX, .whole = reduce},
    {G_VECREDUCE_SMIN, .whole = reduce},
    {G_VECREDUCE_UMAX, .whole = reduce},
    {G_VECREDUCE_UMIN, .whole = reduce},
    {G_BR, .whole = jump},
    {G_BRCOND, .whole = jump_if},
    {G_FENCE, .whole = do_nothing},
    {G_PREFETCH, .whole = do_nothing},
    {OP_BUNDLE, .whole = do_nothing},
    {OP_KILL, .whole = do_nothing},
    {0},
};
