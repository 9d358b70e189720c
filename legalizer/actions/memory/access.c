// Gives the value of a load or store another type. In both, operand 0 is the value and operand 1
// the address.
#include "legalizer/actions/memory/memory.h"

#include "legalizer/actions/operands.h"
#include "legalizer/actions/pieces.h"

// Is the value as large as the bytes that are accessed?
static bool fills_its_bytes(const Instr *access)
{
    return type_bits(instr_type(access, 0)) == 8 * type_bytes(access_memory(access)->type);
}

// Loads a piece of `type`, or stores `stored`, `offset` bytes into the access. Gives the piece.
static Reg build_piece_access(Builder *b, const Instr *access, unsigned offset, Type type,
                              Reg stored)
{
    Reg address = build_offset_pointer(b, instr_reg(access, 1), offset, FLAGS_WITHIN_OBJECT);
    const MemoryOperand *memory = memory_piece(b->arena, access_memory(access), offset, type);
    if (access->opcode != G_STORE)
        return build_load(b, type, address, memory);
    build_store(b, stored, address, memory);
    return stored;
}

static void build_split_load(Builder *b, const Instr *load, Type type)
{
    Type whole = instr_type(load, 0);
    unsigned count = type_bits(whole) / type_bits(type);
    unsigned rest = type_bits(whole) % type_bits(type);

    Split split = {.part_type = type};
    for (unsigned i = 0; i < count; i++) {
        Reg part = build_piece_access(b, load, i * type_bytes(type), type, NO_REG);
        VEC_PUSH(b->arena, &split.parts, part);
    }
    if (rest != 0) {
        split.leftover_type = type_is_vector(type)
                                  ? vector_type(rest / type_element_bits(whole), whole)
                                  : scalar_type(rest);
        Reg part =
            build_piece_access(b, load, count * type_bytes(type), split.leftover_type, NO_REG);
        VEC_PUSH(b->arena, &split.leftovers, part);
    }
    build_join(b, instr_result(load), &split);
}

static void build_split_store(Builder *b, const Instr *store, Type type)
{
    Split split = build_split(b, instr_reg(store, 0), type);
    for (unsigned i = 0; i < split.parts.count; i++)
        build_piece_access(b, store, i * type_bytes(type), type, split.parts.items[i]);
    if (split.leftovers.count != 0)
        build_piece_access(b, store, split.parts.count * type_bytes(type), split.leftover_type,
                           split.leftovers.items[0]);
}

Outcome split_access(Builder *b, Instr *access, Type type)
{
    if (type_bits(type) % 8 != 0 || memory_is_atomic(access_memory(access)) ||
        !fills_its_bytes(access))
        return OUTCOME_UNABLE;
    if (access->opcode == G_STORE)
        build_split_store(b, access, type);
    else
        build_split_load(b, access, type);
    return OUTCOME_REPLACED;
}

static Outcome fewer_access(Builder *b, Instr *access, unsigned type_index, Type type)
{
    return type_index == 0 ? split_access(b, access, type) : OUTCOME_UNABLE;
}

static Outcome narrow_access(Builder *b, Instr *access, unsigned type_index, Type type)
{
    Reg value = instr_reg(access, 0);
    Reg address = instr_reg(access, 1);
    if (type_index != 0 || type_is_vector(type_of(b, value)))
        return OUTCOME_UNABLE;
    if (fills_its_bytes(access))
        return split_access(b, access, type);

    if (access->opcode == G_STORE)
        build_store(b, build_trunc(b, new_reg(b, type), value), address, access_memory(access));
    else
        build_anyext(b, value, build_load(b, type, address, access_memory(access)));
    return OUTCOME_REPLACED;
}

static Outcome narrow_extending_load(Builder *b, Instr *load, unsigned type_index, Type type)
{
    const MemoryOperand *memory = access_memory(load);
    Reg loaded = new_reg(b, type);
    if (type_index != 0 || type_bits(memory->type) > type_bits(type))
        return OUTCOME_UNABLE;

    Opcode opcode = type_bits(memory->type) == type_bits(type) ? G_LOAD : load->opcode;
    build_load_to(b, opcode, DEST(loaded), instr_reg(load, 1), memory);
    build_op(b, load->opcode == G_SEXTLOAD ? G_SEXT : G_ZEXT, instr_result(load), loaded);
    return OUTCOME_REPLACED;
}

static Outcome widen_load(Builder *b, Instr *load, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    convert_result(b, load, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome widen_store(Builder *b, Instr *store, unsigned type_index, Type type)
{
    Type value = instr_type(store, 0);
    if (type_index != 0 || !type_is_scalar(value))
        return OUTCOME_UNABLE;
    convert_source(b, store, 0, type_bits(value) == 1 ? G_ZEXT : G_ANYEXT, type);
    return OUTCOME_CHANGED;
}

// As in llc, the memory operand stays as it is.
static Outcome more_access(Builder *b, Instr *access, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    if (access->opcode == G_STORE)
        pad_source(b, access, 0, type);
    else
        pad_result(b, access, 0, type);
    return OUTCOME_CHANGED;
}

static Outcome bitcast_access(Builder *b, Instr *access, unsigned type_index, Type type)
{
    if (type_index != 0 || type_bits(access_memory(access)->type) != type_bits(type))
        return OUTCOME_UNABLE;
    if (access->opcode == G_STORE)
        convert_source(b, access, 0, G_BITCAST, type);
    else
        convert_result(b, access, 0, G_BITCAST, type);

    MemoryOperand *memory = memory_copy(b->arena, access_memory(access));
    memory->type = type;
    memory->range = NULL;
    instr_set_memory(access, memory);
    return OUTCOME_CHANGED;
}

const ActionRow access_actions[] = {
    {{G_LOAD, G_STORE},
     .narrow = narrow_access,
     .fewer = fewer_access,
     .more = more_access,
     .bitcast = bitcast_access},
    {{G_LOAD, G_SEXTLOAD, G_ZEXTLOAD}, .widen = widen_load},
    {{G_STORE}, .widen = widen_store},
    {{G_SEXTLOAD, G_ZEXTLOAD}, .narrow = narrow_extending_load},
    {{NO_OPCODE}},
};
