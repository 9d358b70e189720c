// Instructions whose address in a data share goes through m0.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/query.h"
#include "mir/core/module.h"
#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/regbank/offsets.h"
#include "targets/amdgpu/select/matchers/address.h"

#define M0 ((Reg){REG_M0})

// Lifts the limit that m0 puts on addresses. The access itself is left to later patterns.
bool select_open_data_share(Selector *s, Instr *access)
{
    unsigned space = type_address_space(instr_type(access, 1));
    if (space == SPACE_LOCAL || space == SPACE_REGION)
        build_loose(s, OP_S_MOV_B32, def(M0), imm(-1));
    return false;
}

// Bits 16 and up of m0 are added to the number of the resource. Gives the constant part of that.
static int64_t build_resource_base(Selector *s, Reg number)
{
    Function *function = s->function;
    Instr *first_lane = def_with_opcode(function, number, OP_V_READFIRSTLANE_B32);
    OffsetSum sum =
        base_and_offset(function, first_lane ? instr_reg(first_lane, 1) : number, false);
    if (!reg_is_valid(sum.base)) {
        build_loose(s, OP_S_MOV_B32, def(M0), imm(0));
        return sum.offset;
    }
    if (first_lane) {
        constrain_reg(function, sum.base, CLASS_VGPR_32);
        instr_set_reg(first_lane, 1, sum.base);
        sum.base = instr_result(first_lane);
    } else {
        constrain_reg(function, sum.base, CLASS_SREG_32);
    }
    Reg base = new_class_reg(s, CLASS_SREG_32);
    discard_implicit_defs(build_loose(s, OP_S_LSHL_B32, def(base), use(sum.base), imm(16)));
    build_loose(s, OP_COPY, def(M0), use(base));
    return sum.offset;
}

bool select_wave_sync(Selector *s, Instr *instr)
{
    static const struct {
        IntrinsicId intrinsic;
        Opcode opcode;
    } operations[] = {
        {INTRINSIC_AMDGCN_DS_GWS_INIT, OP_DS_GWS_INIT},
        {INTRINSIC_AMDGCN_DS_GWS_BARRIER, OP_DS_GWS_BARRIER},
        {INTRINSIC_AMDGCN_DS_GWS_SEMA_V, OP_DS_GWS_SEMA_V},
        {INTRINSIC_AMDGCN_DS_GWS_SEMA_BR, OP_DS_GWS_SEMA_BR},
        {INTRINSIC_AMDGCN_DS_GWS_SEMA_P, OP_DS_GWS_SEMA_P},
        {INTRINSIC_AMDGCN_DS_GWS_SEMA_RELEASE_ALL, OP_DS_GWS_SEMA_RELEASE_ALL},
    };
    size_t row = 0;
    while (operations[row].intrinsic != instr_intrinsic(instr))
        row++;
    Opcode opcode = operations[row].opcode;
    bool has_data = isa_operand_index(opcode, ROLE_DATA0) >= 0;
    if (!intrinsic_has_shape(instr, has_data ? "=vv" : "=v") ||
        !isa_encoding(s->function->subtarget, opcode) ||
        !is_sgpr(s->function, instr_last_reg(instr)))
        return false;
    Argument offset = offset_argument(build_resource_base(s, instr_last_reg(instr)));
    Reg data = intrinsic_argument(instr, 0);
    bool is_paired = selector_has(s, FEATURE_GFX90A_INSTS);
    if (has_data && !constrain_reg(s->function, data, is_paired ? CLASS_AV_32 : CLASS_VGPR_32))
        return false;
    if (has_data && is_paired)
        data = build_padded_pair(s, data, CLASS_AV_32, CLASS_AV_64_ALIGN2);
    Instr *sync =
        has_data ? build_loose(s, opcode, use(data), offset) : build_loose(s, opcode, offset);
    copy_memory_operands(sync, instr);
    return replaced(instr);
}

// Two memory operands take the place of the intrinsic's one: the load, from no particular object,
// and the store of a dword.
static void split_memory(Instr *instr, unsigned space, int64_t offset, uint64_t store_align)
{
    Arena *arena = instr->function->arena;
    IrValue *source = ARENA_NEW(arena, IrValue);
    *source = (IrValue){IR_CONSTANT, TEXT("poison"), .address_space = space};
    MemoryOperand *load = memory_copy(arena, instr->memory[0]);
    load->offset = offset;
    MemoryOperand *store = memory_copy(arena, load);
    load->flags &= ~(uint32_t)MEMORY_STORE;
    load->base = (MemoryBase){BASE_IR_VALUE, .value = source};
    load->address_space = space;
    store->flags &= ~(uint32_t)MEMORY_LOAD;
    store->address_space = SPACE_LOCAL;
    store->type = S32;
    store->base_align = store_align;
    instr_set_memory(instr, load);
    instr_add_memory(instr, store);
}

// Puts the local address in m0. The transfer itself is left to later patterns.
bool select_begin_lds_transfer(Selector *s, Instr *instr)
{
    if (instr->memory_count != 1 || !intrinsic_has_shape(instr, "=vv*"))
        return false;
    build_loose(s, OP_COPY, def(M0), use(intrinsic_argument(instr, 1)));
    if (intrinsic_name_has(instr, ".buffer."))
        split_memory(instr, SPACE_BUFFER_RESOURCE, 0, instr->memory[0]->base_align);
    else if (intrinsic_has_shape(instr, "=vviii"))
        split_memory(instr, SPACE_GLOBAL, instr_imm(instr, 4), 4);
    return false;
}
