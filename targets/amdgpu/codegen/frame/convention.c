// Which registers a function may use, and which it must leave as it found them.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/frame/frame.h"
#include "targets/amdgpu/select/reserved.h"

bool returns_to_caller(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        if (block->last && instr_is(block->last, OPCODE_RETURN) &&
            block->last->opcode != OP_S_ENDPGM)
            return !is_entry_point(function);
    return function->frame.has_calls && !is_entry_point(function);
}

Reg conventional_reg(const Function *function, Reg reg)
{
    Reg chosen = amdgpu_function_info(function)->scratch_resource_reg;
    if (reg.id == REG_PRIVATE_RSRC_REG)
        return amdgpu_reg_file(chosen) == FILE_SGPR ? chosen : amdgpu_sgprs(0, 4);
    return reg.id == REG_SP_REG ? STACK_POINTER : reg.id == REG_FP_REG ? FRAME_POINTER : reg;
}

// Above the first 40 registers, every other eight are saved. s30 and s31 have the return address.
static bool is_saved(Reg reg, bool is_graphics, bool saves_agprs)
{
    unsigned number = amdgpu_reg_number(reg);
    switch (amdgpu_reg_file(reg)) {
    case FILE_SGPR:
        if (is_graphics)
            return (number >= 4 && number < 35) || number >= 64;
        return number >= 30 && (number < 40 || number / 8 % 2 == 0 || number >= 96);
    case FILE_VGPR:
        return number >= 40 && number / 8 % 2;
    case FILE_AGPR:
        return saves_agprs && number >= 32;
    default:
        return false;
    }
}

bool is_callee_saved(const Function *function, Reg reg)
{
    return is_saved(reg, text_is(function->ir->calling_convention, "amdgpu_gfx"),
                    function_has(function, FEATURE_GFX90A_INSTS));
}

bool is_kept_by_call(const RegMask *mask, Reg reg)
{
    Text name = text_of(mask->name);
    bool is_known = text_consume(&name, "csr_amdgpu");
    bool is_graphics = text_consume(&name, "_si_gfx");
    bool saves_agprs = text_consume(&name, "_gfx90ainsts");
    return is_known && name.size == 0 && is_saved(reg, is_graphics, saves_agprs);
}

// Where the two vector files share their room, each gets half, if accumulators are used at all.
unsigned usable_count(const Function *function, RegFile file)
{
    enum { NAMEABLE = 256 };
    if (file == FILE_SGPR)
        return usable_sgpr_count(function);
    const FunctionInfo *info = amdgpu_function_info(function);
    bool is_shared = function_has(function, FEATURE_GFX90A_INSTS) && info->has_accumulators;
    return MIN(amdgpu_vgpr_budget(function) / (is_shared ? 2 : 1), NAMEABLE);
}

// It is caller-saved, and the default convention passes no argument in it.
Reg agpr_copy_vgpr(const Function *function)
{
    return amdgpu_vgprs(MIN(32, usable_count(function, FILE_VGPR) - 1), 1);
}
