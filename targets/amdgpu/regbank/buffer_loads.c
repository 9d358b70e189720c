// Does a scalar buffer load in the vector unit.
#include "targets/amdgpu/regbank/buffer_loads.h"

#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/offsets.h"

static bool build_constant_parts(Builder *b, Reg offset, uint32_t align, BufferAddress *address)
{
    WideInt constant;
    BufferOffset split;
    bool is_constant = reg_constant(b->function, offset, &constant);
    OffsetSum sum = base_and_offset(b->function, offset, false);
    if ((!is_constant && ((int32_t)sum.offset <= 0 || !reg_is_valid(sum.base))) ||
        !split_buffer_offset(b->function->subtarget, sum.offset, align, &split))
        return false;
    bool has_vector_base = !is_constant && bank_of(b, sum.base) == BANK_VGPR;
    bool has_scalar_base = !is_constant && !has_vector_base;
    if (has_scalar_base && split.in_register != 0)
        return false;
    address->vector = has_vector_base ? sum.base : build_constant(b, VGPR(I32), 0);
    address->scalar = has_scalar_base ? sum.base : build_constant(b, SGPR(I32), split.in_register);
    address->immediate = split.immediate;
    address->known = is_constant ? sum.offset : 0;
    return true;
}

BufferAddress build_buffer_address(Builder *b, Reg offset, uint32_t align)
{
    BufferAddress address = {0};
    if (build_constant_parts(b, offset, align, &address))
        return address;
    const Instr *sum = def_with_opcode(b->function, offset, G_ADD);
    bool is_usable = sum && (int32_t)base_and_offset(b->function, offset, false).offset >= 0;
    for (unsigned i = 0; is_usable && i < 2; i++) {
        Reg x = reg_through_copies(b->function, instr_source(sum, i));
        Reg y = reg_through_copies(b->function, instr_source(sum, 1 - i));
        if (bank_of(b, x) == BANK_VGPR && bank_of(b, y) == BANK_SGPR)
            return (BufferAddress){x, y};
    }
    address.vector = build_in_bank(b, BANK_VGPR, offset);
    address.scalar = build_constant(b, SGPR(I32), 0);
    return address;
}

static Opcode buffer_load_opcode(Opcode scalar_load)
{
    switch (scalar_load) {
    case G_AMDGPU_S_BUFFER_LOAD_UBYTE:
        return G_AMDGPU_BUFFER_LOAD_UBYTE;
    case G_AMDGPU_S_BUFFER_LOAD_SBYTE:
        return G_AMDGPU_BUFFER_LOAD_SBYTE;
    case G_AMDGPU_S_BUFFER_LOAD_USHORT:
        return G_AMDGPU_BUFFER_LOAD_USHORT;
    case G_AMDGPU_S_BUFFER_LOAD_SSHORT:
        return G_AMDGPU_BUFFER_LOAD_SSHORT;
    default:
        return G_AMDGPU_BUFFER_LOAD;
    }
}

Instr *build_buffer_piece(Builder *b, Reg result, const Instr *load, const BufferAddress *address,
                          Reg index, unsigned piece)
{
    return build_machine(
        b, buffer_load_opcode(load->opcode), def_operand(result), use_operand(instr_reg(load, 1)),
        use_operand(index), use_operand(address->vector), use_operand(address->scalar),
        imm_operand(address->immediate + 16 * (int64_t)piece), imm_operand(0), imm_operand(0));
}
