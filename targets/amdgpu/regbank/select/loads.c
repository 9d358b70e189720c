// Loads in the sizes that their unit has: whole words and powers of two for the scalar one, and up
// to 128 bits for the vector one.
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/buffer_loads.h"
#include "targets/amdgpu/regbank/select/rewrites.h"
#include "targets/amdgpu/regbank/waterfall.h"

enum { MAX_LANE_LOAD_BITS = 128 };

static Outcome load_in_pieces(Builder *b, Instr *load, unsigned bits)
{
    Type type = instr_type(load, 0);
    if (type_is_vector(type) && bits % type_element_bits(type) != 0)
        return OUTCOME_UNABLE;
    return type_is_vector(type) ? action_fewer(b, load, 0, type_with_bits(type, bits))
                                : action_narrow(b, load, 0, scalar_type(bits));
}

static Outcome lower_three_word_load(Builder *b, Instr *load)
{
    Type type = instr_type(load, 0);
    if (memory_align(load->memory[0]) < 16 ||
        (type_is_vector(type) && 128 % type_element_bits(type)))
        return load_in_pieces(b, load, 64);
    Reg wide = build_wider_load(b, DEST(type_with_bits(type, 128)), load);
    if (type_is_vector(type))
        build_first_elements(b, instr_result(load), wide);
    else
        build_trunc(b, instr_result(load), wide);
    return OUTCOME_REPLACED;
}

bool rewrite_scalar_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    uint32_t first = b->function->regs.count;
    Type type = instr_type(load, 0);
    const MemoryOperand *memory = load->memory[0];
    if (type_bits(type) == 96 && !builds_for(b, FEATURE_SCALAR_DWORDX3_LOADS))
        return conclude_in_bank(b, load, lower_three_word_load(b, load), first, BANK_SGPR);
    if (type_bits(type) != 32 || type_is_vector(type) || type_bytes(memory->type) >= 4 ||
        is_scalar_subword(b->function, memory))
        return true;
    build_word_load(b, load);
    return replaced(load);
}

// As in llc, the pieces start from the address as it was, and leave any copy of it unused.
bool split_lane_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    uint32_t first = b->function->regs.count;
    unsigned bits = type_bits(instr_type(load, 0));
    unsigned space = type_address_space(instr_type(load, 1));
    bool is_wide_memory = space == SPACE_CONSTANT_32BIT || space == SPACE_BUFFER_RESOURCE ||
                          (space != SPACE_FLAT && space_is_flat_or_global(space));
    if (bits <= MAX_LANE_LOAD_BITS)
        return true;
    instr_set_reg(load, 1, mapped->originals[1]);
    if (!is_wide_memory)
        return true;
    return conclude_in_bank(b, load, load_in_pieces(b, load, MAX_LANE_LOAD_BITS), first, BANK_VGPR);
}

// A scalar buffer load whose descriptor or offset differs between lanes.
bool rewrite_as_buffer_load(Builder *b, Mapped *mapped)
{
    Instr *load = mapped->instr;
    Reg result = instr_result(load);
    Reg descriptor = instr_reg(load, 1);
    Type type = type_of(b, result);
    if (type_bits(type_of(b, descriptor)) != 128 || !type_equal(instr_type(load, 2), S32))
        return false;
    bool is_long = (type_bits(type) == 256 || type_bits(type) == 512) &&
                   (!type_is_vector(type) || type_element_bits(type) <= MAX_LANE_LOAD_BITS);
    unsigned count = is_long ? type_bits(type) / MAX_LANE_LOAD_BITS : 1;
    Type piece = is_long ? type_with_bits(type, MAX_LANE_LOAD_BITS) : type;
    BufferAddress address = build_buffer_address(b, instr_reg(load, 2), is_long ? 16 * count : 1);
    MemoryOperand base = {.type = scalar_type(8 * type_bytes(piece)),
                          .flags = MEMORY_LOAD | MEMORY_DEREFERENCEABLE | MEMORY_INVARIANT,
                          .base_align = 4};
    const MemoryOperand *memory = memory_piece(b->arena, &base, address.known, base.type);
    Reg index = build_constant(b, VGPR(S32), 0);

    RegList pieces = {0};
    for (unsigned i = 0; i < count; i++) {
        VEC_PUSH(b->arena, &pieces, is_long ? dest_reg(b, VGPR(piece)) : result);
        instr_add_memory(build_buffer_piece(b, VEC_LAST(&pieces), load, &address, index, i),
                         memory);
        // As in llc, these offsets add up, and each describes the next piece.
        if (i > 0)
            memory = memory_piece(b->arena, memory, address.known + 16 * (int64_t)i, base.type);
    }
    if (bank_of(b, descriptor) != BANK_SGPR)
        build_waterfall(b, reg_def(b->function, pieces.items[0]), load->previous, REGS(descriptor),
                        build_first_lane);
    if (is_long)
        build_merge(b, result, pieces);
    return replaced(load);
}

static bool is_prefetchable(const Instr *instr, unsigned address)
{
    unsigned space = type_address_space(instr_type(instr, address));
    return space_is_flat_or_global(space) || space == SPACE_CONSTANT_32BIT;
}

// A prefetch is only a hint, so one that the hardware cannot do safely is dropped.
bool rewrite_prefetch(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    bool has_scalar = builds_for(b, FEATURE_SAFE_SMEM_PREFETCH);
    bool has_vector = builds_for(b, FEATURE_VMEM_PREF_INSTS);
    bool is_data = instr->operands[3].kind == OPERAND_IMM && instr_imm(instr, 3) != 0;
    bool is_short = type_address_space(instr_type(instr, 0)) == SPACE_CONSTANT_32BIT;
    bool by_vector_unit = has_vector && is_data && !is_short;
    bool is_possible =
        operand_bank(instr, 0) == BANK_VGPR ? by_vector_unit : has_scalar || by_vector_unit;
    return (is_possible && is_prefetchable(instr, 0)) || replaced(instr);
}

bool rewrite_prefetch_data(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    if (!intrinsic_has_shape(instr, "=p4"))
        return false;
    if (!space_is_flat_or_global(type_address_space(instr_type(instr, 1))))
        return replaced(instr);
    return make_operands_scalar(b, mapped);
}
