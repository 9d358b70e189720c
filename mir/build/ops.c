#include "mir/build/ops.h"

static unsigned dest_element_bits(const Builder *b, Dest dest)
{
    return type_element_bits(dest_type(b, dest));
}

static Reg build_literal(Builder *b, Opcode opcode, Dest dest, Operand value)
{
    Type type = dest_type(b, dest);
    if (!type_is_vector(type))
        return build_mixed(b, opcode, dest, NO_FLAGS, value);
    return build_splat(b, dest, build_mixed(b, opcode, type_element(type), NO_FLAGS, value));
}

Reg build_constant_to(Builder *b, Dest dest, int64_t value)
{
    return build_wide_constant(b, dest, wide_signed(b->arena, dest_element_bits(b, dest), value));
}

Reg build_wide_constant_to(Builder *b, Dest dest, WideInt value)
{
    return build_literal(b, G_CONSTANT, dest, int_operand(value));
}

Reg build_fconstant_to(Builder *b, Dest dest, double value)
{
    FloatFormat format = FLOAT_DOUBLE;
    float_format_of_bits(dest_element_bits(b, dest), &format);
    if (!float_has_arithmetic(format))
        format = FLOAT_DOUBLE;
    return build_exact_fconstant(b, dest, float_from_double(format, value));
}

Reg build_exact_fconstant_to(Builder *b, Dest dest, Float value)
{
    return build_literal(b, G_FCONSTANT, dest, float_operand(value));
}

Reg build_zext_inreg_to(Builder *b, Dest dest, Reg x, unsigned bits)
{
    WideInt mask = wide_mask(b->arena, dest_element_bits(b, dest), 0, bits);
    return build_and(b, dest, x, build_wide_constant(b, dest_type(b, dest), mask));
}

Reg build_resize_to(Builder *b, Opcode extension, Dest dest, Reg x)
{
    unsigned from = type_bits(type_of(b, x));
    unsigned to = type_bits(dest_type(b, dest));
    if (from == to)
        return build_copy(b, dest, x);
    return build_op(b, to > from ? extension : G_TRUNC, dest, x);
}

Reg build_cast_to(Builder *b, Dest dest, Reg x)
{
    Type from = type_of(b, x);
    Type to = dest_type(b, dest);
    if (type_equal(from, to))
        return build_copy(b, dest, x);
    if (type_has_pointers(from))
        return build_ptrtoint(b, dest, x);
    return type_has_pointers(to) ? build_inttoptr(b, dest, x) : build_bitcast(b, dest, x);
}

Reg build_not_to(Builder *b, Dest dest, Reg x)
{
    return build_xor(b, dest, x, build_constant(b, dest_type(b, dest), -1));
}

Reg build_merge_to(Builder *b, Dest dest, RegList parts)
{
    Opcode opcode = G_MERGE_VALUES;
    if (type_is_vector(dest_type(b, dest)))
        opcode = type_is_vector(type_of(b, parts.items[0])) ? G_CONCAT_VECTORS : G_BUILD_VECTOR;
    return build_single(b, opcode, dest, NO_FLAGS, parts);
}

Reg build_splat_to(Builder *b, Dest dest, Reg element)
{
    RegList elements = {0};
    while (elements.count < type_element_count(dest_type(b, dest)))
        VEC_PUSH(b->arena, &elements, element);
    return build_vector(b, dest, elements);
}

RegList build_unmerge(Builder *b, Type piece, Reg x)
{
    unsigned count = type_bits(type_of(b, x)) / type_bits(piece);
    Dest *dests = ARENA_ARRAY(b->arena, Dest, count);
    for (unsigned i = 0; i < count; i++)
        dests[i] = type_dest(piece);
    return instr_results(build_from_regs(b, G_UNMERGE_VALUES, dests, count, NO_FLAGS, REGS(x)));
}

Instr *build_unmerge_into(Builder *b, RegList pieces, Reg x)
{
    Dest *dests = ARENA_ARRAY(b->arena, Dest, pieces.count);
    for (unsigned i = 0; i < pieces.count; i++)
        dests[i] = reg_dest(pieces.items[i]);
    return build_from_regs(b, G_UNMERGE_VALUES, dests, pieces.count, NO_FLAGS, REGS(x));
}

// As in llc, it is never a reused one.
Reg build_extract_to(Builder *b, Dest dest, Reg x, unsigned offset)
{
    if (type_bits(dest_type(b, dest)) == type_bits(type_of(b, x)))
        return build_cast(b, dest, x);
    Instr *extract = build_bare(b, G_EXTRACT);
    instr_add(extract, def_operand(dest_reg(b, dest)));
    instr_add(extract, use_operand(x));
    instr_add(extract, imm_operand(offset));
    return instr_result(extract);
}

Reg build_padded_to(Builder *b, Dest dest, Reg x)
{
    Type type = type_of(b, x);
    RegList elements = {0};
    if (type_is_vector(type))
        elements = build_unmerge(b, type_element(type), x);
    else
        VEC_PUSH(b->arena, &elements, x);
    Reg undef = build_undef(b, type_element(type));
    while (elements.count < type_element_count(dest_type(b, dest)))
        VEC_PUSH(b->arena, &elements, undef);
    return build_merge(b, dest, elements);
}

Reg build_first_elements_to(Builder *b, Dest dest, Reg x)
{
    Type type = dest_type(b, dest);
    RegList elements = build_unmerge(b, type_element(type_of(b, x)), x);
    if (!type_is_vector(type))
        return build_copy(b, dest, elements.items[0]);
    return build_merge(b, dest, reg_list_slice(elements, 0, type_element_count(type)));
}

Reg build_offset_pointer(Builder *b, Reg pointer, int64_t offset, InstrFlags flags)
{
    if (offset == 0)
        return pointer;
    Type type = type_of(b, pointer);
    Reg result = new_reg(b, type);
    Reg distance = build_constant(b, type_as_integer(type), offset);
    return build_flagged(b, G_PTR_ADD, result, flags, pointer, distance);
}

Reg build_load_to(Builder *b, Opcode opcode, Dest dest, Reg pointer, const MemoryOperand *memory)
{
    Instr *load = build_from_regs(b, opcode, &dest, 1, NO_FLAGS, REGS(pointer));
    instr_add_memory(load, memory);
    return instr_result(load);
}

Instr *build_store(Builder *b, Reg value, Reg pointer, const MemoryOperand *memory)
{
    Instr *store = build_from_regs(b, G_STORE, NULL, 0, NO_FLAGS, REGS(value, pointer));
    instr_add_memory(store, memory);
    return store;
}

Instr *build_branch(Builder *b, Block *target)
{
    return build_request(b,
                         &(InstrRequest){G_BR, NO_FLAGS, NULL, 0, OPERANDS(block_operand(target))});
}

Instr *build_bare_intrinsic(Builder *b, IntrinsicId intrinsic, const Dest *dests,
                            unsigned dest_count)
{
    static const Opcode opcodes[] = {
        [0] = G_INTRINSIC,
        [INTRINSIC_SIDE_EFFECTS] = G_INTRINSIC_W_SIDE_EFFECTS,
        [INTRINSIC_CONVERGENT] = G_INTRINSIC_CONVERGENT,
        [INTRINSIC_SIDE_EFFECTS | INTRINSIC_CONVERGENT] = G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS,
    };
    uint32_t properties = b->function->target->intrinsics[intrinsic].properties;
    Opcode opcode = opcodes[properties & (INTRINSIC_SIDE_EFFECTS | INTRINSIC_CONVERGENT)];
    return build_request(b, &(InstrRequest){opcode, NO_FLAGS, dests, dest_count,
                                            OPERANDS(intrinsic_operand(intrinsic))});
}

Reg build_intrinsic_to(Builder *b, IntrinsicId intrinsic, Dest dest, InstrFlags flags,
                       RegList arguments)
{
    Instr *instr = build_bare_intrinsic(b, intrinsic, &dest, 1);
    for (unsigned i = 0; i < arguments.count; i++)
        instr_add(instr, use_operand(arguments.items[i]));
    instr_set_flags(instr, flags);
    return instr_result(instr);
}
