// Intrinsics that need more than a pattern can say.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/query.h"
#include "mir/core/module.h"

bool select_unsupported(Selector *s, Instr *instr)
{
    (void)instr;
    report_unsupported(&s->builder, SEVERITY_ERROR, "intrinsic not supported on subtarget");
    return false;
}

bool select_whole_wave_start(Selector *s, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "v="))
        return false;
    amdgpu_function_info(s->function)->has_init_whole_wave = true;
    discard_implicit_defs(build_target(s, OP_SI_INIT_WHOLE_WAVE, def(instr_result(instr))));
    return replaced(instr);
}

// Before GFX10 the instruction reads one scalar register, but for m0.
bool select_write_lane(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Argument value = use(intrinsic_argument(instr, 0));
    Argument lane = use(intrinsic_argument(instr, 1));
    WideInt constant;
    if (reg_constant_through_casts(function, lane.operand.reg, &constant)) {
        lane = imm((int64_t)(wide_word(constant, 0) % amdgpu_wave_size(function->subtarget)));
    } else if (reg_constant_through_casts(function, value.operand.reg, &constant) &&
               isa_is_inline_constant(function->subtarget, VALUE_I32, wide_to_signed(constant))) {
        value = imm(wide_to_signed(constant));
    } else {
        constrain_reg(function, lane.operand.reg, CLASS_SREG_32_XM0);
        build_loose(s, OP_COPY, def((Reg){REG_M0}), lane);
        lane = use((Reg){REG_M0});
    }
    build_target(s, OP_V_WRITELANE_B32, def(instr_result(instr)), value, lane,
                 use(intrinsic_argument(instr, 2)));
    return replaced(instr);
}

// Was the mask made in this block, with no bits for the lanes that are inactive here?
static bool has_only_active_lanes(const Block *block, Reg mask, unsigned budget)
{
    const Function *function = block->function;
    const Instr *instr = reg_def(function, mask);
    if (!instr || instr->block != block || budget == 0)
        return false;
    if (instr->opcode == OP_COPY)
        return is_vcc(function, mask) && is_sgpr(function, instr_reg(instr, 1));
    if (instr->opcode == G_AMDGPU_COPY_VCC_SCC)
        return is_since_23(function);
    if (instr->opcode == G_AND)
        return has_only_active_lanes(block, instr_reg(instr, 1), budget / 2) ||
               has_only_active_lanes(block, instr_reg(instr, 2), budget / 2);
    return instr->opcode == G_ICMP || instr->opcode == G_FCMP;
}

static bool build_ballot(Selector *s, Reg result, Reg condition)
{
    Function *function = s->function;
    Reg exec = amdgpu_exec(function->subtarget);
    WideInt constant;
    if (reg_constant_through_casts(function, condition, &constant)) {
        if (wide_is_zero(constant))
            build_loose(s, MASK_OP(function, S_MOV), def(result), imm(0));
        else
            build_loose(s, OP_COPY, def(result), use(exec));
    } else if (has_only_active_lanes(s->builder.block, condition, 1 << 16)) {
        build_loose(s, OP_COPY, def(result), use(condition));
    } else {
        discard_implicit_defs(
            build_target(s, MASK_OP(function, S_AND), def(result), use(condition), use(exec)));
    }
    return constrain_reg(function, result, amdgpu_boolean_class(function->subtarget));
}

bool select_ballot(Selector *s, Instr *instr)
{
    Reg result = instr_result(instr);
    unsigned bits = reg_bits(s->function, result);
    if (bits == amdgpu_wave_size(s->function->subtarget))
        return build_ballot(s, result, instr_last_reg(instr)) && replaced(instr);
    if (bits != 64)
        return false;

    Reg low = new_class_reg(s, CLASS_SREG_32);
    build_ballot(s, low, instr_last_reg(instr));
    Reg high = build_temporary(s, OP_S_MOV_B32, CLASS_SREG_32, imm(0));
    build_register_pair(s, result, use(low), use(high), 32);
    return replaced(instr);
}

// The low 32 bits of the address of a global that only the linker knows.
static Argument linker_constant(Selector *s, Text name)
{
    IrValue *global = ARENA_NEW(s->function->arena, IrValue);
    *global = (IrValue){IR_VARIABLE, name, .is_declaration = true};
    return operand_argument((Operand){OPERAND_GLOBAL, SYMBOL_ABS32_LO, .global = global});
}

static bool select_move(Selector *s, Instr *instr, Argument value)
{
    Reg result = instr_result(instr);
    build_target(s, is_vgpr(s->function, result) ? OP_V_MOV_B32_e32 : OP_S_MOV_B32, def(result),
                 value);
    return replaced(instr);
}

bool select_relocated_constant(Selector *s, Instr *instr)
{
    const Operand *tuple = &instr->operands[instr->operand_count - 1];
    Text name;
    return tuple->kind == OPERAND_METADATA && metadata_string(tuple->metadata, 0, &name) &&
           select_move(s, instr, linker_constant(s, name));
}

bool select_group_static_size(Selector *s, Instr *instr)
{
    if (!selector_has(s, FEATURE_AMDHSA_OS) && !selector_has(s, FEATURE_AMDPAL_OS))
        return select_move(s, instr, linker_constant(s, TEXT("llvm.amdgcn.groupstaticsize")));
    return select_move(s, instr, imm((int64_t)amdgpu_function_info(s->function)->lds_size));
}
