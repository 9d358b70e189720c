// Lowers loads and stores whose size or alignment the target does not have: to whole bytes, to
// elements, or to two smaller accesses.
#include "legalizer/actions/memory/memory.h"

#include "legalizer/actions/pieces.h"
#include "mir/support/bits.h"

// The same place as `type`, without what was known of the old type's aliasing and range.
static const MemoryOperand *retyped_memory(Builder *b, const MemoryOperand *memory, Type type)
{
    MemoryOperand *copy = memory_copy(b->arena, memory);
    copy->type = type;
    copy->alias = (AliasInfo){0};
    copy->range = NULL;
    return copy;
}

// The bits of the first of two accesses: half, or the largest power of two.
static unsigned low_part_bits(unsigned bits)
{
    return is_pow2(bits) ? bits / 2 : (unsigned)pow2_floor(bits);
}

static const MemoryOperand *low_part_memory(Builder *b, const MemoryOperand *memory)
{
    return memory_piece(b->arena, memory, 0, scalar_type(low_part_bits(type_bits(memory->type))));
}

static const MemoryOperand *high_part_memory(Builder *b, const MemoryOperand *memory)
{
    unsigned bits = type_bits(memory->type);
    unsigned low_bits = low_part_bits(bits);
    return memory_piece(b->arena, memory, low_bits / 8, scalar_type(bits - low_bits));
}

static Reg build_high_part_address(Builder *b, const Instr *access)
{
    Type type = instr_type(access, 1);
    unsigned low_bits = low_part_bits(type_bits(access_memory(access)->type));
    TypeKind kind = access->opcode == G_STORE ? TYPE_INTEGER : type_kind(instr_type(access, 0));
    Reg offset = build_constant(b, type_with_kind(type_as_scalar(type), kind), low_bits / 8);
    // Where a load's address is there already, llc leaves a COPY of it.
    Dest address = access->opcode == G_STORE ? type_dest(type) : reg_dest(new_reg(b, type));
    return build_flagged(b, G_PTR_ADD, address, FLAGS_WITHIN_OBJECT, instr_reg(access, 1), offset);
}

// A store leaves zeros in the rest of its last byte, and the load counts on that.
static void build_whole_byte_load(Builder *b, const Instr *load)
{
    Reg result = instr_result(load);
    Reg address = instr_reg(load, 1);
    unsigned bits = type_bits(access_memory(load)->type);
    Type bytes = type_resized(access_memory(load)->type, (unsigned)round_up(bits, 8));
    const MemoryOperand *memory = retyped_memory(b, access_memory(load), bytes);
    Reg wide = type_bits(bytes) > type_bits(type_of(b, result)) ? new_reg(b, bytes) : result;
    Type type = type_of(b, wide);

    if (load->opcode == G_SEXTLOAD) {
        Reg loaded = build_load(b, type, address, memory);
        build_sext_inreg(b, wide, loaded, bits);
    } else if (load->opcode == G_ZEXTLOAD || type_equal(type, bytes)) {
        Reg loaded = build_load(b, type, address, memory);
        build_mixed(b, G_ASSERT_ZEXT, wide, NO_FLAGS, use_operand(loaded), imm_operand(bits));
    } else {
        build_load(b, wide, address, memory);
    }
    if (!reg_equal(wide, result))
        build_trunc(b, result, wide);
}

static void build_two_loads(Builder *b, const Instr *load)
{
    const MemoryOperand *memory = access_memory(load);
    Reg result = instr_result(load);
    Type result_type = type_of(b, result);
    Type type = type_resized(type_is_scalar(result_type) ? result_type : S1,
                             (unsigned)pow2_ceil(type_bits(result_type)));

    Reg low =
        build_load_to(b, G_ZEXTLOAD, DEST(type), instr_reg(load, 1), low_part_memory(b, memory));
    Reg address = build_high_part_address(b, load);
    Reg high = build_load_to(b, load->opcode, DEST(type), address, high_part_memory(b, memory));
    Reg amount = build_constant(b, type, low_part_bits(type_bits(memory->type)));
    Reg shifted = build_shl(b, type, high, amount);

    if (type_equal(type, result_type))
        build_or(b, result, shifted, low);
    else if (type_bits(type) != type_bits(result_type))
        build_trunc(b, result, build_or(b, type, shifted, low));
    else
        build_inttoptr(b, result, build_or(b, type, shifted, low));
}

static Outcome lower_vector_load(Builder *b, Instr *load)
{
    const MemoryOperand *memory = access_memory(load);
    Type type = instr_type(load, 0);
    if (!type_equal(memory->type, type))
        return OUTCOME_UNABLE;
    if (memory_align(memory) <= type_bytes(type) || !is_pow2(type_element_bits(type)))
        return split_access(b, load, type_element(type));

    // The alignment makes it safe to read past the end.
    Type wide = vector_type((unsigned)pow2_ceil(type_element_count(type) + 1), type);
    Reg loaded = build_load(b, wide, instr_reg(load, 1), memory_piece(b->arena, memory, 0, wide));
    build_first_elements(b, instr_result(load), loaded);
    return OUTCOME_REPLACED;
}

static Outcome lower_load(Builder *b, Instr *load)
{
    Type type = access_memory(load)->type;
    if (type_is_vector(type))
        return type_bits(type) % 8 == 0 ? lower_vector_load(b, load) : OUTCOME_UNABLE;
    if (type_bits(type) % 8 != 0)
        build_whole_byte_load(b, load);
    else if (type_bits(type) > 8)
        build_two_loads(b, load);
    else
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}

static void build_whole_byte_store(Builder *b, const Instr *store)
{
    Reg value = instr_reg(store, 0);
    unsigned bits = type_bits(access_memory(store)->type);
    Type bytes = integer_type((unsigned)round_up(bits, 8));
    if (type_bits(bytes) > type_bits(type_of(b, value)))
        value = build_anyext(b, bytes, value);
    value = build_zext_inreg(b, type_of(b, value), value, bits);
    build_store(b, value, instr_reg(store, 1), retyped_memory(b, access_memory(store), bytes));
}

static void build_two_stores(Builder *b, const Instr *store)
{
    const MemoryOperand *memory = access_memory(store);
    Reg value = instr_reg(store, 0);
    Type type = integer_type((unsigned)pow2_ceil(type_bits(memory->type)));
    if (type_is_pointer(type_of(b, value)))
        value = build_ptrtoint(b, type_as_integer(type_of(b, value)), value);

    Reg low = build_resize(b, G_ANYEXT, type, value);
    Reg amount = build_constant(b, type, low_part_bits(type_bits(memory->type)));
    Reg high = build_lshr(b, type, low, amount);
    Reg address = build_high_part_address(b, store);
    build_store(b, low, instr_reg(store, 1), low_part_memory(b, memory));
    build_store(b, high, address, high_part_memory(b, memory));
}

// Stores elements that are no whole bytes as one integer.
static void build_packed_store(Builder *b, const Instr *store)
{
    const MemoryOperand *memory = access_memory(store);
    Reg vector = instr_reg(store, 0);
    Type element = type_element(type_of(b, vector));
    Type field = type_element(memory->type);
    Type type = type_as_scalar(memory->type);

    Reg packed = build_constant(b, type, 0);
    for (unsigned i = 0; i < type_element_count(memory->type); i++) {
        Reg value = build_op(b, G_EXTRACT_VECTOR_ELT, element, vector, build_constant(b, S32, i));
        Reg bits = build_zext(b, type, build_trunc(b, field, value));
        Reg amount = build_constant(b, type, (int64_t)i * type_bits(field));
        packed = build_or(b, type, packed, build_shl(b, type, bits, amount));
    }
    build_store(b, packed, instr_reg(store, 1), retyped_memory(b, memory, type));
}

static Outcome lower_store(Builder *b, Instr *store)
{
    Type value = instr_type(store, 0);
    Type type = access_memory(store)->type;
    if (type_bits(type) % 8 != 0 && !type_is_vector(value))
        build_whole_byte_store(b, store);
    else if (type_is_vector(type) && type_equal(type, value))
        return split_access(b, store, type_element(type));
    else if (type_is_vector(type) && type_element_bits(type) % 8 != 0)
        build_packed_store(b, store);
    else if (!type_is_vector(type) && type_bits(type) > 8)
        build_two_stores(b, store);
    else
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}

const ActionRow access_lowerings[] = {
    {{G_LOAD, G_SEXTLOAD, G_ZEXTLOAD}, .lower = lower_load},
    {{G_STORE}, .lower = lower_store},
    {{NO_OPCODE}},
};
