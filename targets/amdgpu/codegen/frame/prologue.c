// Saves the registers that a function must keep and changes, and moves the stack past its frame.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/frame/frame.h"

typedef struct {
    Function *function;
    RegList scalars;
    RegList vectors;
    unsigned first_lane;
    uint32_t vectors_offset;
    uint32_t lanes_offset; // of the VGPRs whose lanes hold SGPRs
} Saves;

static bool is_among(RegList regs, Reg reg)
{
    for (unsigned i = 0; i < regs.count; i++)
        if (reg_equal(regs.items[i], reg))
            return true;
    return false;
}

static bool is_returned(const Function *function, Reg reg)
{
    FOR_EACH_BLOCK(block, function)
        if (block->last && block->last->opcode == OP_SI_RETURN && instr_reads(block->last, reg))
            return true;
    return false;
}

static void note_written(Saves *saves, Reg reg)
{
    Function *function = saves->function;
    RegList *list = amdgpu_reg_file(reg) == FILE_SGPR ? &saves->scalars : &saves->vectors;
    if (is_callee_saved(function, reg) && !reg_equal(reg, STACK_POINTER) && !is_among(*list, reg) &&
        !is_among(amdgpu_function_info(function)->lane_vgprs, reg) && !is_returned(function, reg))
        VEC_PUSH(function->arena, list, reg);
}

// A callee of another convention may change what this function's caller wants kept.
static void note_clobbered(Saves *saves, const RegMask *mask)
{
    for (unsigned i = 0; i < usable_count(saves->function, FILE_SGPR); i++)
        if (!is_kept_by_call(mask, amdgpu_sgprs(i, 1)))
            note_written(saves, amdgpu_sgprs(i, 1));
}

static Saves find_saves(Function *function)
{
    Saves saves = {function};
    if (has_frame_pointer(function))
        note_written(&saves, FRAME_POINTER);
    FOR_EACH_OLD_INSTR(instr, function) {
        for (unsigned i = 0; i < instr->operand_count; i++) {
            const Operand *operand = &instr->operands[i];
            if (operand->kind == OPERAND_REG_MASK && !instr_is(instr, OPCODE_RETURN))
                note_clobbered(&saves, operand->reg_mask);
            for (unsigned k = 0; operand_is_def(operand) && k < amdgpu_reg_dwords(operand->reg);
                 k++)
                note_written(&saves, reg_dword(operand->reg, k));
        }
    }
    saves.first_lane = add_lanes(function, saves.scalars.count);
    saves.vectors_offset = add_to_frame(function, 4 * saves.vectors.count, 4);
    saves.lanes_offset =
        add_to_frame(function, 4 * amdgpu_function_info(function)->lane_vgprs.count, 4);
    return saves;
}

static Argument moved(Reg reg, bool is_load)
{
    return is_load ? def(reg) : use(reg);
}

// The caller's idle lanes may have values in these, so all lanes are moved. vcc is free at both
// ends of a function.
static void move_lane_vgprs(Selector *s, const Saves *saves, bool is_load)
{
    Function *function = s->function;
    RegList regs = amdgpu_function_info(function)->lane_vgprs;
    if (regs.count == 0)
        return;
    Reg vcc = amdgpu_vcc(function->subtarget);
    build_loose(s, MASK_OP(function, S_OR_SAVEEXEC), def(vcc), imm(-1));
    for (unsigned i = 0; i < regs.count; i++)
        build_stack_access(s, is_load, moved(regs.items[i], is_load), STACK_POINTER,
                           saves->lanes_offset + 4 * i);
    build_moves(s, amdgpu_exec(function->subtarget), vcc);
}

static void move_registers(Selector *s, const Saves *saves, bool is_load)
{
    for (unsigned i = 0; i < saves->vectors.count; i++)
        build_stack_access(s, is_load, moved(saves->vectors.items[i], is_load), STACK_POINTER,
                           saves->vectors_offset + 4 * i);
    for (unsigned i = 0; i < saves->scalars.count; i++)
        build_lane_access(s, is_load, moved(saves->scalars.items[i], is_load),
                          saves->first_lane + i);
}

// Through a buffer, the stack pointer counts the bytes of a whole wave.
static int64_t stack_growth(const Function *function)
{
    uint64_t bytes = round_up(amdgpu_function_info(function)->frame_bytes, STACK_ALIGN);
    return (int64_t)(has_flat_scratch(function->subtarget)
                         ? bytes
                         : bytes * amdgpu_wave_size(function->subtarget));
}

static void build_prologue(const Saves *saves)
{
    Function *function = saves->function;
    Selector s = selector_in(function->first_block, function->first_block->first);
    move_lane_vgprs(&s, saves, false);
    move_registers(&s, saves, false);
    if (!has_frame_pointer(function))
        return;
    build_moves(&s, FRAME_POINTER, STACK_POINTER);
    build_loose(&s, OP_S_ADD_I32, def(STACK_POINTER), use(STACK_POINTER),
                imm(stack_growth(function)));
}

static void build_epilogue(const Saves *saves, Instr *exit)
{
    Selector s = selector_at(exit);
    if (has_frame_pointer(saves->function))
        build_moves(&s, STACK_POINTER, FRAME_POINTER);
    move_registers(&s, saves, true);
    move_lane_vgprs(&s, saves, true);
}

bool build_frame(Function *function)
{
    Saves saves = returns_to_caller(function) ? find_saves(function) : (Saves){function};
    bool has_frame = amdgpu_function_info(function)->frame_bytes || function->frame.has_calls;
    if (has_frame && function->first_block->predecessors.count)
        return refuse(function, NULL, "a stack frame where a branch leads to the first block");
    if (stack_growth(function) >= INT32_MAX)
        return refuse(function, NULL, "a stack frame of this size");
    if (is_entry_point(function)) {
        Selector s = selector_in(function->first_block, function->first_block->first);
        if (has_frame_pointer(function))
            build_constant_move(&s,
                                def_operand(conventional_reg(
                                    function, amdgpu_function_info(function)->stack_pointer_reg)),
                                stack_growth(function));
        return set_up_scratch(function);
    }
    build_prologue(&saves);
    FOR_EACH_BLOCK(block, function)
        if (block->last && instr_is(block->last, OPCODE_RETURN) &&
            block->last->opcode != OP_S_ENDPGM)
            build_epilogue(&saves, block->last);
    return true;
}
