// Intrinsics that move values between a wave's lanes, one register at a time.
#include "targets/amdgpu/legalize/abi/abi.h"

enum { MAX_MOVED_ARGUMENTS = 2, DPP_ROW_BROADCAST_FIRST = 0x150, DPP_ROW_BROADCAST_LAST = 0x15f };

// A bit for each argument that has the result's type.
static unsigned moved_arguments(IntrinsicId intrinsic)
{
    switch (intrinsic) {
    case INTRINSIC_AMDGCN_WRITELANE:
        return 1 << 0 | 1 << 2;
    case INTRINSIC_AMDGCN_PERMLANE16:
    case INTRINSIC_AMDGCN_PERMLANEX16:
    case INTRINSIC_AMDGCN_SET_INACTIVE:
    case INTRINSIC_AMDGCN_SET_INACTIVE_CHAIN_ARG:
    case INTRINSIC_AMDGCN_UPDATE_DPP:
        return 1 << 0 | 1 << 1;
    default:
        return 1 << 0;
    }
}

// The indices of the operands that are taken apart with the result, and their pieces.
typedef struct {
    unsigned count;
    unsigned indices[MAX_MOVED_ARGUMENTS];
    RegList pieces[MAX_MOVED_ARGUMENTS];
} Moved;

static bool find_moved(const Instr *instr, Moved *moved)
{
    if (!intrinsic_has_shape(instr, "r=r*"))
        return false;
    for (unsigned rest = moved_arguments(instr_intrinsic(instr)); rest; rest &= rest - 1) {
        unsigned index = 2 + (unsigned)__builtin_ctz(rest);
        if (index >= instr->operand_count ||
            !type_equal(instr_type(instr, index), instr_type(instr, 0)))
            return false;
        moved->indices[moved->count++] = index;
    }
    return true;
}

static Reg build_piece(Builder *b, const Instr *instr, const Moved *moved, unsigned piece)
{
    Instr *copy = instr_clone(instr);
    instr_set_flags(copy, NO_FLAGS);
    instr_set_reg(copy, 0, new_reg(b, type_of(b, moved->pieces[0].items[piece])));
    for (unsigned i = 0; i < moved->count; i++)
        instr_set_reg(copy, moved->indices[i], moved->pieces[i].items[piece]);
    build_existing(b, copy);
    return instr_result(copy);
}

static unsigned bits_at_once(const Builder *b, const Instr *instr)
{
    if (instr_intrinsic(instr) != INTRINSIC_AMDGCN_UPDATE_DPP ||
        !intrinsic_has_shape(instr, "r=rri*") || type_bits(instr_type(instr, 0)) % 64 != 0 ||
        !builds_for(b, FEATURE_DPP_64BIT))
        return 32;
    int64_t control = instr_imm(instr, 4);
    bool is_broadcast = control >= DPP_ROW_BROADCAST_FIRST && control <= DPP_ROW_BROADCAST_LAST;
    return is_broadcast &&
                   (builds_for(b, FEATURE_GFX90A_INSTS) || builds_for(b, FEATURE_GFX12_INSTS))
               ? 64
               : 32;
}

static void build_widened(Builder *b, const Instr *instr, Moved *moved)
{
    Reg wide[MAX_MOVED_ARGUMENTS];
    for (unsigned i = 0; i < moved->count; i++) {
        wide[i] = build_anyext(b, I32, instr_reg(instr, moved->indices[i]));
        moved->pieces[i] = (RegList){&wide[i], 1, 0};
    }
    build_trunc(b, instr_result(instr), build_piece(b, instr, moved, 0));
}

static void build_in_pieces(Builder *b, const Instr *instr, Moved *moved, unsigned bits)
{
    Type type = instr_type(instr, 0);
    unsigned element = type_element_bits(type);
    bool is_float = type_kind(type) >= TYPE_FLOAT;
    bool keeps_elements =
        type_is_vector(type) && !is_float && (element == bits || element == 16 || element == 32);
    Type piece = keeps_elements ? vector_type(bits / element, type) : integer_type(bits);

    Reg wholes[MAX_MOVED_ARGUMENTS];
    for (unsigned i = 0; i < moved->count; i++) {
        wholes[i] = instr_reg(instr, moved->indices[i]);
        if (is_float)
            wholes[i] = build_bitcast(b, type_as_integer(type), wholes[i]);
    }
    for (unsigned i = 0; i < moved->count; i++)
        moved->pieces[i] = build_unmerge(b, piece, wholes[i]);
    RegList results = {0};
    for (unsigned i = 0; i < moved->pieces[0].count; i++)
        VEC_PUSH(b->arena, &results, build_piece(b, instr, moved, i));
    if (is_float || (type_is_vector(type) && !keeps_elements))
        build_bitcast(b, instr_result(instr), build_merge(b, type_as_integer(type), results));
    else
        build_merge(b, instr_result(instr), results);
}

Outcome lower_lane_operation(Builder *b, Instr *instr)
{
    Moved moved = {0};
    if (!find_moved(instr, &moved))
        return OUTCOME_UNABLE;
    Type type = instr_type(instr, 0);
    unsigned bits = bits_at_once(b, instr);
    if (type_bits(type) == bits)
        return OUTCOME_LEGAL;
    if (type_is_scalar(type) && type_bits(type) < bits)
        build_widened(b, instr, &moved);
    else if (type_bits(type) % bits == 0)
        build_in_pieces(b, instr, &moved, bits);
    else
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}
