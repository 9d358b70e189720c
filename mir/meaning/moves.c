// Instructions that only move bits. Undefined bits, poison and tolerances move with them.
#include "mir/meaning/meaning.h"

#include "mir/support/bits.h"

static unsigned result_bits(const Instr *instr)
{
    return type_bits(instr_type(instr, 0));
}

static Value lane_of(Machine *machine, const Value *vector, Type type, unsigned lane)
{
    return value_extract(machine->arena, vector, lane * type_element_bits(type),
                         type_element_bits(type));
}

static void copy(Machine *machine, const Instr *instr)
{
    machine_set(machine, instr, 0, machine_get(machine, instr, 1));
}

static void undefined(Machine *machine, const Instr *instr)
{
    machine_set(machine, instr, 0, machine_undefined(machine, 1));
}

static void constant(Machine *machine, const Instr *instr)
{
    const Operand *operand = &instr->operands[1];
    if (operand->kind != OPERAND_INT && operand->kind != OPERAND_FLOAT) {
        machine_stop(machine, STOP_UNINTERPRETABLE, "a constant has no value");
        return;
    }
    WideInt bits = operand->kind == OPERAND_INT ? operand->integer
                                                : float_to_bits(machine->arena, operand->real);
    machine_set(machine, instr, 0, exact_value(machine->arena, bits));
}

// The result is some value, so its bits count as undefined.
static void freeze(Machine *machine, const Instr *instr)
{
    Arena *arena = machine->arena;
    Value x = machine_get(machine, instr, 1);
    Value some = machine_undefined(machine, value_width(&x));
    x.bits = wide_or(arena, wide_and(arena, x.bits, wide_not(arena, x.poison)),
                     wide_and(arena, some.bits, x.poison));
    x.undefined = wide_or(arena, x.undefined, wide_and(arena, some.undefined, x.poison));
    x.poison = some.poison;
    machine_set(machine, instr, 0, x);
}

// Do the instruction's flags promise something that the lane does not keep?
static bool breaks_promise(Machine *machine, const Instr *cast, const Value *from, const Value *to)
{
    unsigned bits = value_width(from);
    if (!wide_is_zero(from->undefined))
        return false;
    if (cast->opcode == G_ZEXT)
        return (cast->flags & FLAG_NNEG) && wide_is_negative(from->bits);
    return cast->opcode == G_TRUNC &&
           (((cast->flags & FLAG_NUW) &&
             !wide_equal(wide_zext(machine->arena, to->bits, bits), from->bits)) ||
            ((cast->flags & FLAG_NSW) &&
             !wide_equal(wide_sext(machine->arena, to->bits, bits), from->bits)));
}

static void resize(Machine *machine, const Instr *cast)
{
    Type from = instr_type(cast, 1);
    unsigned bits = type_element_bits(instr_type(cast, 0));
    Opcode extension = opcode_is_extension(cast->opcode) ? cast->opcode : G_ZEXT;
    Value x = machine_get(machine, cast, 1);
    Value one;
    Value *lanes =
        type_is_vector(from) ? ARENA_ARRAY(machine->arena, Value, type_lanes(from)) : &one;
    for (unsigned i = 0; i < type_lanes(from); i++) {
        Value lane = lane_of(machine, &x, from, i);
        lanes[i] = machine_resize(machine, extension, lane, bits);
        if (cast->flags && breaks_promise(machine, cast, &lane, &lanes[i]))
            lanes[i] = poison_value(machine->arena, bits);
    }
    machine_set(machine, cast, 0, value_join(machine->arena, lanes, type_lanes(from)));
}

static void join(Machine *machine, const Instr *instr)
{
    unsigned count = instr_explicit_count(instr) - 1;
    Value *parts = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1 + i),
                                  result_bits(instr) / count);
    machine_set(machine, instr, 0, value_join(machine->arena, parts, count));
}

static void take_apart(Machine *machine, const Instr *instr)
{
    unsigned count = instr_result_count(instr);
    Value whole = machine_get(machine, instr, count);
    unsigned bits = value_width(&whole) / count;
    for (unsigned i = 0; i < count; i++)
        machine_set(machine, instr, i, value_extract(machine->arena, &whole, i * bits, bits));
}

// In bits. False, after stopping, if the piece does not fit there.
static bool get_offset(Machine *machine, const Instr *instr, unsigned piece_bits, unsigned *offset)
{
    bool counts_lanes = instr->opcode == G_EXTRACT_SUBVECTOR || instr->opcode == G_INSERT_SUBVECTOR;
    uint64_t given = (uint32_t)instr_imm(instr, instr_explicit_count(instr) - 1);
    given *= counts_lanes ? type_element_bits(instr_type(instr, 1)) : 1;
    *offset = (unsigned)given;
    if (given + piece_bits > type_bits(instr_type(instr, 1)))
        machine_stop(machine, STOP_UNINTERPRETABLE, "a piece reaches past its whole");
    return machine->stop == STOP_NONE;
}

static void extract(Machine *machine, const Instr *instr)
{
    Value whole = machine_get(machine, instr, 1);
    unsigned offset = 0;
    if (get_offset(machine, instr, result_bits(instr), &offset))
        machine_set(machine, instr, 0,
                    value_extract(machine->arena, &whole, offset, result_bits(instr)));
}

static void insert(Machine *machine, const Instr *instr)
{
    Value whole = machine_get(machine, instr, 1);
    Value piece = machine_get(machine, instr, 2);
    unsigned offset = 0;
    if (get_offset(machine, instr, value_width(&piece), &offset))
        machine_set(machine, instr, 0, value_insert(machine->arena, &whole, &piece, offset));
}

static void access_lane(Machine *machine, const Instr *instr)
{
    Type type = instr_type(instr, 1);
    Value vector = machine_get(machine, instr, 1);
    Value index = machine_get(machine, instr, instr_explicit_count(instr) - 1);
    index = value_without_tags(machine->arena, &index);
    unsigned lane = (unsigned)wide_limited(index.bits, type_lanes(type));
    if (lane == type_lanes(type) || !wide_is_zero(index.poison) || !wide_is_zero(index.undefined)) {
        machine_set(machine, instr, 0, poison_value(machine->arena, result_bits(instr)));
    } else if (instr->opcode == G_EXTRACT_VECTOR_ELT) {
        machine_set(machine, instr, 0, lane_of(machine, &vector, type, lane));
    } else {
        Value piece = machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 2),
                                     type_element_bits(type));
        machine_set(machine, instr, 0,
                    value_insert(machine->arena, &vector, &piece, lane * value_width(&piece)));
    }
}

static void shuffle(Machine *machine, const Instr *instr)
{
    Type type = instr_type(instr, 1);
    ShuffleMask mask = instr->operands[3].mask;
    Value sources[2] = {machine_get(machine, instr, 1)};
    sources[1] = machine_get(machine, instr, 2);
    Value *lanes = ARENA_ARRAY(machine->arena, Value, mask.count);
    for (unsigned i = 0; i < mask.count; i++) {
        unsigned lane = (unsigned)mask.lanes[i];
        lanes[i] =
            lane < 2 * type_lanes(type)
                ? lane_of(machine, &sources[lane / type_lanes(type)], type, lane % type_lanes(type))
                : machine_undefined(machine, type_element_bits(type));
    }
    machine_set(machine, instr, 0, value_join(machine->arena, lanes, mask.count));
}

static Value choose(Machine *machine, const Value *condition, Value x, Value y)
{
    Arena *arena = machine->arena;
    if (wide_bit(condition->poison, 0))
        return poison_value(arena, value_width(&x));
    if (!wide_bit(value_without_tags(arena, condition).undefined, 0))
        return wide_bit(condition->bits, 0) ? x : y;
    x = value_without_tags(arena, &x);
    y = value_without_tags(arena, &y);
    WideInt open =
        wide_or(arena, wide_xor(arena, x.bits, y.bits), wide_or(arena, x.undefined, y.undefined));
    return (Value){x.bits, open, wide_or(arena, x.poison, y.poison)};
}

static void select_lanes(Machine *machine, const Instr *instr)
{
    Type conditions = instr_type(instr, 1);
    unsigned count = type_lanes(conditions);
    unsigned bits = result_bits(instr) / count;
    Value condition = machine_get(machine, instr, 1);
    Value x = machine_get(machine, instr, 2);
    Value y = machine_get(machine, instr, 3);
    Value *lanes = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        Value own = lane_of(machine, &condition, conditions, i);
        lanes[i] = choose(machine, &own, value_extract(machine->arena, &x, i * bits, bits),
                          value_extract(machine->arena, &y, i * bits, bits));
    }
    machine_set(machine, instr, 0, value_join(machine->arena, lanes, count));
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
    Value total =
        machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1), type_element_bits(type));
    for (unsigned i = last == 1; i < type_lanes(type); i++)
        total = apply_binary(machine, operations[instr->opcode], total,
                             lane_of(machine, &vector, type, i));
    machine_set(machine, instr, 0, total);
}

#define REDUCTION(name)                     \
    {                                       \
        G_VECREDUCE_##name, .whole = reduce \
    }

// The order of the unordered float sums and products is open, so they have no one result.
const Meaning move_meanings[] = {
    {OP_COPY, .whole = copy},
    {G_BITCAST, .whole = copy},
    {G_CONSTANT_FOLD_BARRIER, .whole = copy},
    {G_ASSERT_ALIGN, .whole = copy},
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
    {G_UNMERGE_VALUES, .whole = take_apart},
    {G_EXTRACT, .whole = extract},
    {G_EXTRACT_SUBVECTOR, .whole = extract},
    {G_INSERT, .whole = insert},
    {G_INSERT_SUBVECTOR, .whole = insert},
    {G_EXTRACT_VECTOR_ELT, .whole = access_lane},
    {G_INSERT_VECTOR_ELT, .whole = access_lane},
    {G_SHUFFLE_VECTOR, .whole = shuffle},
    {G_SELECT, .whole = select_lanes},
    REDUCTION(SEQ_FADD),
    REDUCTION(SEQ_FMUL),
    REDUCTION(FMAX),
    REDUCTION(FMIN),
    REDUCTION(FMAXIMUM),
    REDUCTION(FMINIMUM),
    REDUCTION(ADD),
    REDUCTION(MUL),
    REDUCTION(AND),
    REDUCTION(OR),
    REDUCTION(XOR),
    REDUCTION(SMAX),
    REDUCTION(SMIN),
    REDUCTION(UMAX),
    REDUCTION(UMIN),
    {0},
};
