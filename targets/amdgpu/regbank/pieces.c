// Rewrites that both bank selectors use.
#include "targets/amdgpu/regbank/pieces.h"

#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"
#include "mir/support/bits.h"
#include "regbank/repair.h"

RegList build_pieces_in_bank(Builder *b, RegBankId bank, Type piece, Reg value)
{
    unsigned count = type_bits(type_of(b, value)) / type_bits(piece);
    Dest *dests = ARENA_ARRAY(b->arena, Dest, count);
    for (unsigned i = 0; i < count; i++)
        dests[i] = bank_dest(bank, piece);
    return instr_results(build_from_regs(b, G_UNMERGE_VALUES, dests, count, NO_FLAGS, REGS(value)));
}

RegPair build_halves(Builder *b, RegBankId bank, Reg value)
{
    Dest half = bank_dest(bank, half_type(type_of(b, value)));
    return build_pair(b, G_UNMERGE_VALUES, half, half, value);
}

RegPair build_words_in_bank(Builder *b, RegBankId bank, Reg value)
{
    return build_pair(b, G_UNMERGE_VALUES, bank_dest(bank, I32), bank_dest(bank, I32), value);
}

Reg build_high_word(Builder *b, Dest dest, Opcode extension, Reg low, RegBankId constant_bank)
{
    if (extension == G_ZEXT)
        return build_constant(b, dest, 0);
    if (extension == G_ANYEXT)
        return build_undef(b, dest);
    return build_ashr(b, dest, low, build_constant(b, bank_dest(constant_bank, I32), 31));
}

// How an operation's 16-bit operands must be extended for it to work on 32 bits.
static Opcode operand_extension(Opcode opcode)
{
    switch (opcode) {
    case G_ASHR:
    case G_SMIN:
    case G_SMAX:
    case G_ABS:
        return G_SEXT;
    case G_LSHR:
    case G_UMIN:
    case G_UMAX:
        return G_ZEXT;
    default:
        return G_ANYEXT;
    }
}

RegPair build_unpacked(Builder *b, Opcode extension, Reg packed)
{
    Reg word = build_bitcast(b, SGPR(I32), packed);
    if (extension == G_SEXT) {
        Reg low = build_sext_inreg(b, SGPR(I32), word, 16);
        return (RegPair){low, build_ashr(b, SGPR(I32), word, build_constant(b, SGPR(I32), 16))};
    }
    Reg high = build_lshr(b, SGPR(I32), word, build_constant(b, SGPR(I32), 16));
    if (extension == G_ZEXT)
        word = build_and(b, SGPR(I32), word, build_constant(b, SGPR(I32), 0xffff));
    return (RegPair){word, high};
}

bool unpack_operation(Builder *b, Instr *instr, Unpacker unpack)
{
    unsigned count = instr->opcode == G_ABS ? 1 : 2;
    Reg lows[2];
    Reg highs[2];
    for (unsigned i = 0; i < count; i++) {
        if (!type_equal(instr_type(instr, 1 + i), V2S16))
            return false;
        Opcode extension = operand_extension(instr->opcode);
        if (i == 1 && instr->opcode == G_SHL &&
            !reproduces_fault(instr, "packed_shift_amount_keeps_its_neighbour"))
            extension = G_ZEXT;
        RegPair elements = unpack(b, extension, instr_source(instr, i));
        lows[i] = elements.first;
        highs[i] = elements.second;
    }
    Reg low = build_single(b, instr->opcode, SGPR(I32), NO_FLAGS, (RegList){lows, count, 0});
    Reg high = build_single(b, instr->opcode, SGPR(I32), NO_FLAGS, (RegList){highs, count, 0});
    build_op(b, G_BUILD_VECTOR_TRUNC, instr_result(instr), low, high);
    return replaced(instr);
}

bool read_bit_field(const Instr *instr, BitField *field)
{
    IntrinsicId intrinsic = instr_intrinsic(instr);
    if (intrinsic && !intrinsic_has_shape(instr, "4=444") && !intrinsic_has_shape(instr, "8=844"))
        return false;
    unsigned first = intrinsic ? 2 : 1;
    *field = (BitField){instr_result(instr), instr_reg(instr, first), instr_reg(instr, first + 1),
                        instr_reg(instr, first + 2),
                        instr->opcode == G_SBFX || intrinsic == INTRINSIC_AMDGCN_SBFE};
    Type type = instr_type(instr, 0);
    return (type_equal(type, S32) || type_equal(type, S64)) &&
           type_equal(instr_type(instr, first + 1), S32);
}

Reg build_field_selector(Builder *b, const BitField *field)
{
    const Instr *instr = reg_def(b->function, field->result);
    unsigned bits = type_bits(type_of(b, field->result));
    WideInt known;
    bool is_in_range = reg_constant(b->function, field->width, &known) && known.word < bits;
    bool masks = instr && instr_intrinsic(instr) && !is_in_range &&
                 !reproduces_fault(instr, "scalar_field_reads_a_wider_width");
    Reg offset = build_and(b, SGPR(I32), field->offset, build_constant(b, SGPR(I32), 63));
    Reg width = masks
                    ? build_and(b, SGPR(I32), field->width, build_constant(b, SGPR(I32), bits - 1))
                    : field->width;
    width = build_shl(b, SGPR(I32), width, build_constant(b, SGPR(I32), 16));
    return build_or(b, SGPR(I32), offset, width);
}

void build_scalar_field(Builder *b, const BitField *field, Reg selector)
{
    bool is_word = type_bits(type_of(b, field->result)) == 32;
    Opcode opcode = is_word ? (field->is_signed ? OP_S_BFE_I32 : OP_S_BFE_U32)
                            : (field->is_signed ? OP_S_BFE_I64 : OP_S_BFE_U64);
    Instr *instr = build_machine(b, opcode, def_operand(field->result), use_operand(field->value),
                                 use_operand(selector));
    for (unsigned i = 0; i < 3; i++)
        if (!reg_info(b->function, instr_reg(instr, i))->reg_class)
            reg_set_class(b->function, instr_reg(instr, i),
                          is_word || i == 2 ? CLASS_SREG_32 : CLASS_SREG_64);
}

static Opcode shift_down(const BitField *field)
{
    return field->is_signed ? G_ASHR : G_LSHR;
}

Reg build_shifted_field(Builder *b, const BitField *field)
{
    return build_op(b, shift_down(field), VGPR(I64), field->value, field->offset);
}

bool has_constant_width(const Builder *b, const BitField *field, uint64_t *width)
{
    WideInt constant;
    bool is_constant = reg_constant_through_casts(b->function, field->width, &constant);
    *width = is_constant ? wide_word(constant, 0) : 0;
    return is_constant;
}

void build_field_of_width(Builder *b, const BitField *field, RegPair words, uint64_t width)
{
    Opcode extract = field->is_signed ? G_SBFX : G_UBFX;
    Reg zero = build_constant(b, VGPR(I32), 0);
    if (width > 32) {
        Reg rest = build_constant(b, VGPR(I32), (int64_t)width - 32);
        words.second = build_op(b, extract, VGPR(I32), words.second, zero, rest);
    } else {
        words.first = build_op(b, extract, VGPR(I32), words.first, zero, field->width);
        words.second =
            field->is_signed ? build_high_word(b, VGPR(I32), G_SEXT, words.first, BANK_VGPR) : zero;
    }
    build_merge(b, field->result, REGS(words.first, words.second));
}

void build_field_by_shifts(Builder *b, Dest dest, const BitField *field, Reg shifted,
                           RegBankId constant_bank)
{
    Reg bits = build_constant(b, bank_dest(constant_bank, I32), 64);
    Reg spare = build_sub(b, VGPR(I32), bits, field->width);
    build_op(b, shift_down(field), dest, build_shl(b, VGPR(I64), shifted, spare), spare);
}

Reg build_wider_load(Builder *b, Dest dest, const Instr *load)
{
    MemoryOperand *memory =
        memory_piece(b->arena, load->memory[0], 0, type_with_kind(dest_type(b, dest), TYPE_ANY));
    if (memory->base.kind == BASE_CONSTANT_POOL) // whatever the input said
        memory->address_space = SPACE_CONSTANT;
    return build_load(b, dest, instr_reg(load, 1), memory);
}

void build_word_load(Builder *b, const Instr *load)
{
    Reg result = instr_result(load);
    unsigned bits = 8 * type_bytes(load->memory[0]->type);
    Reg word = build_wider_load(b, load->opcode == G_LOAD ? DEST(result) : SGPR(I32), load);
    if (load->opcode == G_SEXTLOAD)
        build_sext_inreg(b, result, word, bits);
    else if (load->opcode == G_ZEXTLOAD)
        build_and(b, result, word, build_constant(b, SGPR(I32), (int64_t)low_bits_mask(bits)));
}
