// The rewrites of loads that the rules of amdgpu-regbanklegalize name.
#include "mir/support/bits.h"
#include "targets/amdgpu/regbank/buffer_loads.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"
#include "targets/amdgpu/regbank/waterfall.h"

static Type plain(Type type)
{
    return type_with_kind(type, TYPE_ANY);
}

// Splits it into pieces of `type` unless it is one.
static void append_pieces(Builder *b, RegList *pieces, Type type, Reg value)
{
    RegList own = type_equal(type, type_of(b, value))
                      ? REGS(value)
                      : build_pieces_in_bank(b, bank_of(b, value), type, value);
    for (unsigned i = 0; i < own.count; i++)
        VEC_PUSH(b->arena, pieces, own.items[i]);
}

// 96 bits as 64 and 32, and anything longer in pieces of 128.
bool rewrite_in_short_loads(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    Type type = instr_type(load, 0);
    Reg base = instr_reg(load, 1);
    RegBankId address_bank = bank_of(b, base);
    unsigned step = type_bits(type) == 96 ? 64 : 128;
    if (load->memory_count != 1)
        return false;

    RegList parts = {0};
    for (unsigned offset = 0; offset < type_bits(type); offset += step) {
        Type part =
            type_with_bits(step == 64 ? plain(type) : type, MIN(step, type_bits(type) - offset));
        if (step == 128 && type_is_scalar(part))
            part = integer_type(128);
        Reg address = base;
        if (offset > 0)
            address = build_flagged(b, G_PTR_ADD, bank_dest(address_bank, type_of(b, base)),
                                    FLAGS_WITHIN_OBJECT, base,
                                    build_constant(b, bank_dest(address_bank, I64), offset / 8));
        VEC_PUSH(b->arena, &parts,
                 build_load(b, bank_dest(operand_bank(load, 0), part), address,
                            memory_piece(b->arena, load->memory[0], offset / 8, part)));
    }
    RegList pieces = {0};
    for (unsigned i = 0; i < parts.count; i++)
        append_pieces(b, &pieces, type_of(b, VEC_LAST(&parts)), parts.items[i]);
    build_merge(b, instr_result(load), pieces);
    return replaced(load);
}

// 96 bits as 128, which the alignment makes safe.
bool rewrite_as_longer_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    Type type = plain(instr_type(load, 0));
    Reg wide = build_wider_load(b, SGPR(type_with_bits(type, 128)), load);
    if (type_is_vector(type)) {
        RegList words = build_pieces_in_bank(b, BANK_SGPR, type_with_bits(type, 32), wide);
        build_merge(b, instr_result(load), reg_list_slice(words, 0, 3));
    } else {
        build_trunc(b, instr_result(load), wide);
    }
    return replaced(load);
}

bool rewrite_as_word_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    if (type_equal(instr_type(load, 0), S16))
        build_trunc(b, instr_result(load), build_wider_load(b, SGPR(I32), load));
    else
        build_word_load(b, load);
    return replaced(load);
}

// A scalar buffer load whose descriptor or offset differs between lanes.
bool rewrite_divergent_buffer_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    Reg descriptor = instr_reg(load, 1);
    Type type = instr_type(load, 0);
    if (type_bits(type_of(b, descriptor)) != 128 || !type_equal(instr_type(load, 2), S32) ||
        load->memory_count != 1)
        return false;
    bool is_long = (type_bits(type) == 256 || type_bits(type) == 512) &&
                   (!type_is_vector(type) || type_element_bits(type) <= 128);
    unsigned count = is_long ? type_bits(type) / 128 : 1;
    Type piece = is_long ? type_with_bits(type, 128) : type;
    BufferAddress address = build_buffer_address(b, instr_reg(load, 2), is_long ? 16 * count : 1);
    Type accessed = is_long ? scalar_type(128) : load->memory[0]->type;
    Reg index = build_constant(b, VGPR(I32), 0);

    RegList pieces = {0};
    for (unsigned i = 0; i < count; i++) {
        VEC_PUSH(b->arena, &pieces, dest_reg(b, VGPR(piece)));
        instr_add_memory(
            build_buffer_piece(b, VEC_LAST(&pieces), load, &address, index, i),
            memory_piece(b->arena, load->memory[0], address.known + 16 * (int64_t)i, accessed));
    }
    if (bank_of(b, descriptor) != BANK_SGPR)
        build_waterfall(b, reg_def(b->function, pieces.items[0]), load->previous, REGS(descriptor),
                        build_generic_first_lane);
    if (is_long)
        build_merge(b, instr_result(load), pieces);
    else
        build_copy(b, instr_result(load), pieces.items[0]);
    return replaced(load);
}
