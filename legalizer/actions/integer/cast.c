// Constants, extensions, and the integers that go into and come out of pointers.
#include "legalizer/actions/integer/integer.h"

#include "mir/support/bits.h"

static Outcome widen_constant(Builder *b, Instr *constant, unsigned type_index, Type type)
{
    (void)type_index;
    WideInt value = constant->operands[1].integer;
    value = (value.bits % 8 == 0 ? wide_sext : wide_zext)(b->arena, value, type_bits(type));
    instr_set_operand(constant, 1, int_operand(value));
    convert_result(b, constant, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome narrow_constant(Builder *b, Instr *constant, unsigned type_index, Type type)
{
    (void)type_index;
    WideInt value = constant->operands[1].integer;
    Split split = {.part_type = type};
    for (unsigned offset = 0; offset < value.bits; offset += type_bits(type)) {
        unsigned bits = MIN(type_bits(type), value.bits - offset);
        Reg piece = build_wide_constant(b, bits == type_bits(type) ? type : scalar_type(bits),
                                        wide_extract(b->arena, value, offset, bits));
        RegList *list = bits == type_bits(type) ? &split.parts : &split.leftovers;
        VEC_PUSH(b->arena, list, piece);
    }
    if (split.leftovers.count > 0)
        split.leftover_type = type_of(b, split.leftovers.items[0]);
    build_join(b, instr_result(constant), &split);
    return OUTCOME_REPLACED;
}

static Outcome narrow_extension(Builder *b, Instr *extension, unsigned type_index, Type type)
{
    Type whole = instr_type(extension, 0);
    if (type_index != 0 || type_is_vector(whole))
        return OUTCOME_UNABLE;

    Type piece = common_piece_type(common_piece_type(instr_type(extension, 1), type), whole);
    RegList pieces = {0};
    build_common_pieces(b, &pieces, piece, instr_reg(extension, 1));
    Type filled = build_padded_parts(b, whole, type, piece, &pieces, extension->opcode);
    build_from_padded_parts(b, instr_result(extension), filled, pieces);
    return OUTCOME_REPLACED;
}

static Outcome widen_sext_inreg(Builder *b, Instr *extension, unsigned type_index, Type type)
{
    (void)type_index;
    convert_source(b, extension, 1, G_ANYEXT, type);
    convert_result(b, extension, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome narrow_sext_inreg(Builder *b, Instr *extension, unsigned type_index, Type type)
{
    (void)type_index;
    unsigned kept = (unsigned)instr_imm(extension, 2);
    unsigned bits = type_element_bits(type);
    if (kept < bits) {
        convert_source(b, extension, 1, G_TRUNC, type);
        convert_result(b, extension, 0, G_SEXT, type);
        return OUTCOME_CHANGED;
    }
    Type whole = instr_type(extension, 0);
    if (type_is_vector(whole) || type_bits(whole) % bits != 0)
        return OUTCOME_UNABLE;

    RegList parts = build_parts(b, instr_reg(extension, 1), type, type_bits(whole) / bits);
    Reg sign_position = build_constant(b, type, bits - 1);
    unsigned top = (kept - 1) / bits;
    if (kept % bits != 0)
        parts.items[top] = build_sext_inreg(b, type, parts.items[top], kept % bits);
    for (unsigned i = top + 1; i < parts.count; i++)
        parts.items[i] = i == top + 1 ? build_ashr(b, type, parts.items[top], sign_position)
                                      : parts.items[i - 1];
    build_merge(b, instr_result(extension), parts);
    return OUTCOME_REPLACED;
}

// The last operand of G_INTTOPTR, G_PTR_ADD or G_PTRMASK.
static Outcome resize_integer_operand(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    unsigned index = instr_explicit_count(instr) - 1;
    if (type_index != 1)
        return OUTCOME_UNABLE;
    Opcode extension = instr->opcode == G_PTR_ADD ? G_SEXT : G_ZEXT;
    bool grows = type_bits(type) > type_bits(instr_type(instr, index));
    convert_source(b, instr, index, grows ? extension : G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome resize_address(Builder *b, Instr *cast, unsigned type_index, Type type)
{
    if (type_index != 0)
        return OUTCOME_UNABLE;
    convert_result(b, cast, 0, type_bits(type) > type_bits(instr_type(cast, 0)) ? G_TRUNC : G_ZEXT,
                   type);
    return OUTCOME_CHANGED;
}

const ActionRow cast_actions[] = {
    {{G_CONSTANT}, .widen = widen_constant, .narrow = narrow_constant},
    {{G_ANYEXT, G_SEXT, G_ZEXT}, .narrow = narrow_extension},
    {{G_SEXT_INREG}, .widen = widen_sext_inreg, .narrow = narrow_sext_inreg},
    {{G_INTTOPTR, G_PTR_ADD, G_PTRMASK},
     .widen = resize_integer_operand,
     .narrow = resize_integer_operand},
    {{G_PTRTOINT}, .widen = resize_address, .narrow = resize_address},
    {{NO_OPCODE}},
};
