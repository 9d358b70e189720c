// Where spilled values go: vector ones to the stack, and scalar ones to lanes of VGPRs.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/frame/frame.h"

static bool is_named(const Function *function, Reg reg)
{
    const FunctionInfo *info = amdgpu_function_info(function);
    for (unsigned i = 0; i < info->lane_vgprs.count; i++)
        if (reg_equal(info->lane_vgprs.items[i], reg))
            return true;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (instr_reads(instr, reg) || instr_writes(instr, reg))
                return true;
    return false;
}

// An unused VGPR, and a callee-saved one if the function makes calls. It may lie beyond the budget.
static Reg choose_lane_vgpr(const Function *function)
{
    enum { LAST_VGPR = 255 };
    unsigned number =
        function->frame.has_calls ? 0 : MIN(39, usable_count(function, FILE_VGPR) - 1);
    while (number < LAST_VGPR &&
           ((function->frame.has_calls && !is_callee_saved(function, amdgpu_vgprs(number, 1))) ||
            is_named(function, amdgpu_vgprs(number, 1))))
        number++;
    return amdgpu_vgprs(number, 1);
}

unsigned add_lanes(Function *function, unsigned count)
{
    FunctionInfo *info = amdgpu_function_info(function);
    info->spilled_sgprs += count;
    while (info->lane_vgprs.count * amdgpu_wave_size(function->subtarget) < info->spilled_sgprs) {
        Reg chosen = choose_lane_vgpr(function);
        VEC_PUSH(function->arena, &info->lane_vgprs, chosen);
    }
    return info->spilled_sgprs - count;
}

void build_lane_access(Selector *s, bool is_load, Argument scalar, unsigned lane)
{
    unsigned lanes = amdgpu_wave_size(s->function->subtarget);
    Reg vector = amdgpu_function_info(s->function)->lane_vgprs.items[lane / lanes];
    if (is_load)
        build_loose(s, OP_V_READLANE_B32, scalar, use(vector), imm(lane % lanes));
    else
        build_loose(s, OP_V_WRITELANE_B32, def(vector), scalar, imm(lane % lanes), use(vector));
}

unsigned new_spill_slot(Function *function, Reg reg)
{
    RegClassId reg_class = reg_info(function, reg)->reg_class;
    unsigned dwords = (amdgpu_reg_classes[reg_class].bits + 31U) / 32;
    return amdgpu_is_scalar_class(reg_class) ? add_lanes(function, dwords)
                                             : add_to_frame(function, 4 * dwords, 4);
}

// A 16-bit register or an AGPR is spilled through a whole VGPR.
static void build_staged_spill(Selector *s, Argument value, bool is_half, bool is_reload,
                               uint32_t offset)
{
    Reg staged = new_class_reg(s, CLASS_VGPR_32);
    Argument part = use_part(staged, is_half ? SUB_REG_LO16 : 0);
    Reg base = frame_base(s->function);
    if (is_reload) {
        build_stack_access(s, true, def(staged), base, offset);
        build_loose(s, OP_COPY, value, part);
        return;
    }
    part.operand.reg_flags = REG_DEF;
    build_loose(s, OP_IMPLICIT_DEF, def(staged));
    build_loose(s, OP_COPY, part, value);
    build_stack_access(s, false, use(staged), base, offset);
}

void build_spill(Builder *b, Spill spill)
{
    Selector s = {*b, b->function};
    const RegClassInfo *info = &amdgpu_reg_classes[reg_info(b->function, spill.reg)->reg_class];
    for (unsigned bit = 0; bit < info->bits; bit += 32) {
        Argument value = use_part(spill.reg, info->bits > 32 ? amdgpu_sub_reg_at(bit, 32) : 0);
        value.operand.reg_flags = spill.is_reload ? REG_DEF : 0;
        unsigned dword = (spill.first_bit + bit) / 32;
        if (info->bank == BANK_SGPR)
            build_lane_access(&s, spill.is_reload, value, spill.slot + dword);
        else if (info->bank == BANK_AGPR || info->bits == 16)
            build_staged_spill(&s, value, info->bits == 16, spill.is_reload,
                               spill.slot + 4 * dword);
        else
            build_stack_access(&s, spill.is_reload, value, frame_base(b->function),
                               spill.slot + 4 * dword);
    }
}
