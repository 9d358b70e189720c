// Chooses the registers that a selected function keeps for its stack and for saving exec.
#include "targets/amdgpu/select/reserved.h"

#include "mir/core/edit.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/function_info.h"

enum { TRAP_SGPRS = 16, INIT_BUG_SGPRS = 96 };

// The first number of the attribute, or 0.
static uint64_t attribute_number(const Function *function, const char *name)
{
    Text value;
    uint64_t number;
    return ir_attribute(function->ir, name, &value) &&
                   text_to_unsigned(text_trim(text_split(&value, ',')), &number)
               ? number
               : 0;
}

bool has_runtime(const Function *function)
{
    return function_has(function, FEATURE_AMDHSA_OS) ||
           (function_has(function, FEATURE_MESA3D_OS) && !amdgpu_is_shader(function->ir));
}

// vcc, the XNACK mask and flat_scratch lie behind the last register, in this order.
static unsigned special_sgpr_count(const Function *function)
{
    if (function_has(function, FEATURE_GFX10_INSTS))
        return 2;
    bool sets_flat_scratch =
        has_flat_scratch(function->subtarget)
            ? amdgpu_function_info(function)->is_entry_function
            : function_has(function, FEATURE_FLAT_ADDRESS_SPACE) && has_runtime(function) &&
                  amdgpu_is_kernel(function->ir) &&
                  !ir_attribute(function->ir, "amdgpu-no-flat-scratch-init", NULL);
    if (sets_flat_scratch || function_has(function, FEATURE_ARCHITECTED_FLAT_SCRATCH))
        return function_has(function, FEATURE_GFX8_INSTS) ? 6 : 4;
    return may_replay(function->subtarget) ? 4 : 2;
}

// What each wave gets if as many run together as the function asks for.
static unsigned sgpr_share(const Function *function)
{
    uint64_t waves = attribute_number(function, "amdgpu-waves-per-eu");
    if (function_has(function, FEATURE_FIXED_SGPR_SHARE))
        return 108;
    if (waves == 0 || waves > (function_has(function, FEATURE_GFX90A_INSTS) ? 8 : 10))
        waves = 1;
    bool is_large = function_has(function, FEATURE_GFX8_INSTS);
    unsigned share = (is_large ? 800 : 512) / (unsigned)waves;
    if (function_has(function, FEATURE_TRAP_HANDLER))
        share -= TRAP_SGPRS;
    return is_large ? MIN(share / 16 * 16, 112) : MIN(share / 8 * 8, 104);
}

unsigned usable_sgpr_count(const Function *function)
{
    unsigned share = sgpr_share(function);
    unsigned special = special_sgpr_count(function);
    uint64_t asked = attribute_number(function, "amdgpu-num-sgpr");
    unsigned count = asked > special + 4 && asked <= share ? (unsigned)asked : share;
    if (function_has(function, FEATURE_SGPR_INIT_BUG))
        count = INIT_BUG_SGPRS;
    return MIN(count - special, MIN(share, amdgpu_sgpr_count(function->subtarget)));
}

static Reg highest_sgprs(const Function *function, unsigned count)
{
    return amdgpu_sgprs(usable_sgpr_count(function) / count * count - count, count);
}

static bool is_live_in(const Function *function, Reg reg)
{
    for (unsigned i = 0; i < function->live_ins.count; i++)
        if (reg_equal(function->live_ins.items[i].physical, reg))
            return true;
    return false;
}

static Reg free_stack_pointer(const Function *function)
{
    Reg reg = STACK_POINTER;
    for (unsigned number = 0; is_live_in(function, reg); number++)
        reg = amdgpu_sgprs(number, 1);
    return reg;
}

static bool needs_frame_pointer(const Function *function)
{
    Text policy;
    if (ir_attribute(function->ir, "frame-pointer", &policy) && text_is(policy, "all"))
        return true;
    for (unsigned i = 0; i < function->frame.objects.count; i++)
        if (function->frame.objects.items[i].is_variable_sized)
            return true;
    return false;
}

static void choose_stack_registers(const Function *function, FunctionInfo *info)
{
    const Frame *frame = &function->frame;
    bool uses_stack = frame->objects.count > 0 || frame->fixed_objects.count > 0 ||
                      frame->has_calls || module_options(function->module)->opt_level == 0;
    if (!has_flat_scratch(function->subtarget))
        info->scratch_resource_reg = uses_stack && has_runtime(function)
                                         ? info->inputs[INPUT_PRIVATE_SEGMENT_BUFFER].reg
                                         : highest_sgprs(function, 4);
    info->stack_pointer_reg = free_stack_pointer(function);
    if (needs_frame_pointer(function))
        info->frame_offset_reg = FRAME_POINTER;
}

static Reg settled_reg(const Function *function, const Operand *operand)
{
    const FunctionInfo *info = amdgpu_function_info(function);
    switch (operand->reg.id) {
    case REG_SP_REG:
        return info->stack_pointer_reg;
    case REG_FP_REG:
        return info->frame_offset_reg;
    case REG_PRIVATE_RSRC_REG:
        return info->scratch_resource_reg;
    case REG_VCC:
        return operand_is_implicit(operand) && operand->parent->opcode != OP_INLINEASM
                   ? amdgpu_vcc(function->subtarget)
                   : operand->reg;
    default:
        return operand->reg;
    }
}

static void replace_placeholders(Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        if (!operand_is_reg(&instr->operands[i]))
            continue;
        Reg reg = settled_reg(instr->function, &instr->operands[i]);
        if (!reg_equal(reg, instr_reg(instr, i)))
            instr_set_reg(instr, i, reg);
    }
}

void settle_registers(Function *function)
{
    FunctionInfo *info = amdgpu_function_info(function);
    if (info->is_entry_function)
        choose_stack_registers(function, info);
    info->exec_copy_reg = highest_sgprs(function, amdgpu_wave_size(function->subtarget) / 32);

    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block)
            replace_placeholders(instr);
    }
    for (uint32_t i = 0; i < function->regs.count; i++) {
        RegClassId reg_class = function->regs.items[i].reg_class;
        if (reg_class)
            reg_set_class(function, virtual_reg(i),
                          amdgpu_aligned_class(function->subtarget, reg_class));
    }
}
