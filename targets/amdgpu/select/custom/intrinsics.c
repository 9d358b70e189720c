// Intrinsics and memory operations that need more than a pattern can say.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/module.h"
#include "mir/query.h"
#include "targets/amdgpu/address_space.h"

// Lifts the limit that m0 puts on addresses. The access itself is left to later patterns.
bool select_open_data_share(Selector *s, Instr *access)
{
    unsigned space = type_address_space(instr_type(access, 1));
    if (space == SPACE_LOCAL || space == SPACE_REGION)
        build_loose(s, OP_S_MOV_B32, def((Reg){REG_M0}), imm(-1));
    return false;
}

static bool build_ballot(Selector *s, Reg result, Reg condition)
{
    Function *function = s->function;
    bool is_wave32 = selector_has(s, FEATURE_WAVEFRONTSIZE32);
    Reg exec = amdgpu_exec(function->subtarget);
    WideInt constant;
    if (reg_constant_through_casts(function, condition, &constant)) {
        if (wide_is_zero(constant))
            build_loose(s, is_wave32 ? OP_S_MOV_B32 : OP_S_MOV_B64, def(result), imm(0));
        else
            build_loose(s, OP_COPY, def(result), use(exec));
    } else if (is_masked_by_exec(function, condition)) {
        build_loose(s, OP_COPY, def(result), use(condition));
    } else {
        discard_implicit_defs(build_target(s, is_wave32 ? OP_S_AND_B32 : OP_S_AND_B64, def(result),
                                           use(condition), use(exec)));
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
static bool select_symbol_move(Selector *s, Instr *instr, Text name)
{
    Reg result = instr_result(instr);
    IrValue *global = ARENA_NEW(s->function->arena, IrValue);
    *global = (IrValue){IR_VARIABLE, name, .is_declaration = true};
    Operand symbol = {OPERAND_GLOBAL, SYMBOL_ABS32_LO, .global = global};
    build_target(s, is_vgpr(s->function, result) ? OP_V_MOV_B32_e32 : OP_S_MOV_B32, def(result),
                 operand_argument(symbol));
    return replaced(instr);
}

bool select_relocated_constant(Selector *s, Instr *instr)
{
    const Operand *tuple = &instr->operands[instr->operand_count - 1];
    Text name;
    return tuple->kind == OPERAND_METADATA && metadata_string(tuple->metadata, 0, &name) &&
           select_symbol_move(s, instr, name);
}

bool select_group_static_size(Selector *s, Instr *instr)
{
    return select_symbol_move(s, instr, TEXT("llvm.amdgcn.groupstaticsize"));
}
