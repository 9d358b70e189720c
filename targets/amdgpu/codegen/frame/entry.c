// A kernel or shader finds its scratch memory from what the runtime leaves in registers.
#include "targets/amdgpu/codegen/frame/frame.h"
#include "targets/amdgpu/select/reserved.h"
#include "targets/amdgpu/subtarget/address_space.h"

static Reg input_reg(const Function *function, PreloadedInput input)
{
    const InputLocation *location = &amdgpu_function_info(function)->inputs[input];
    return location->is_present ? location->reg : NO_REG;
}

static void build_wave_sum(Selector *s, Reg to, Reg from)
{
    Reg offset = input_reg(s->function, INPUT_PRIVATE_SEGMENT_WAVE_BYTE_OFFSET);
    build_loose(s, OP_S_ADD_U32, def(reg_dword(to, 0)), use(reg_dword(from, 0)), use(offset));
    build_loose(s, OP_S_ADDC_U32, def(reg_dword(to, 1)), use(reg_dword(from, 1)), imm(0));
}

// Before GFX9, flat_scratch is a size and an offset in units of 256 bytes. From GFX10 on it is a
// hardware register.
static void build_flat_scratch(Selector *s, Reg initial)
{
    if (selector_has(s, FEATURE_GFX10_INSTS)) {
        build_wave_sum(s, initial, initial);
        for (unsigned i = 0; i < 2; i++)
            build_loose(s, OP_S_SETREG_B32, use(reg_dword(initial, i)),
                        imm((int16_t)HARDWARE_FIELD(HARDWARE_FLAT_SCRATCH + i, 0, 32)));
    } else if (selector_has(s, FEATURE_GFX9_INSTS)) {
        build_wave_sum(s, (Reg){REG_FLAT_SCR}, initial);
    } else {
        Reg offset = reg_dword(initial, 0);
        build_moves(s, (Reg){REG_FLAT_SCR_LO}, reg_dword(initial, 1));
        build_loose(s, OP_S_ADD_I32, def(offset), use(offset),
                    use(input_reg(s->function, INPUT_PRIVATE_SEGMENT_WAVE_BYTE_OFFSET)));
        build_loose(s, OP_S_LSHR_B32, def((Reg){REG_FLAT_SCR_HI}), use(offset), imm(8));
    }
}

// The scratch descriptor's last dword. It swizzles by lane, with dwords as elements.
static int32_t descriptor_flags(const Selector *s)
{
    if (selector_has(s, FEATURE_GFX10_INSTS))
        return selector_has(s, FEATURE_WAVEFRONTSIZE32) ? 0x31c16000 : 0x31e16000;
    return selector_has(s, FEATURE_GFX9_INSTS)   ? 0xe00000
           : selector_has(s, FEATURE_GFX8_INSTS) ? 0xe80000
                                                 : 0xe8f000;
}

// The loader fills in the address.
static void build_relocated_descriptor(Selector *s, Reg descriptor)
{
    static const char *const symbols[] = {"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"};
    for (unsigned i = 0; i < COUNT_OF(symbols); i++)
        build_loose(s, OP_S_MOV_B32, def(reg_dword(descriptor, i)),
                    operand_argument((Operand){OPERAND_EXTERNAL, .symbol = symbols[i]}));
    build_loose(s, OP_S_MOV_B32, def(reg_dword(descriptor, 2)), imm(-1));
    build_loose(s, OP_S_MOV_B32, def(reg_dword(descriptor, 3)), imm(descriptor_flags(s)));
}

// PAL has the descriptor in its global information table, and passes only the low half of the
// address of that. The descriptor there is for wave64.
static void build_loaded_descriptor(Selector *s, Reg descriptor)
{
    enum { COMPUTE_ENTRY = 16, WAVE64_BIT = 21 };
    Text convention = s->function->ir->calling_convention;
    bool is_merged = selector_has(s, FEATURE_GFX9_INSTS) &&
                     (text_is(convention, "amdgpu_hs") || text_is(convention, "amdgpu_gs"));
    Reg table = amdgpu_sgprs(amdgpu_reg_number(descriptor), 2);
    uint32_t high = amdgpu_number_attribute(s->function->ir, "amdgpu-git-ptr-high");
    if (ir_attribute(s->function->ir, "amdgpu-git-ptr-high", NULL))
        build_loose(s, OP_S_MOV_B32, def(reg_dword(table, 1)), imm((int32_t)high));
    else
        build_loose(s, OP_S_GETPC_B64, def(table));
    build_moves(s, reg_dword(table, 0), amdgpu_sgprs(is_merged ? 8 : 0, 1));
    int64_t offset = text_is(convention, "amdgpu_cs") ? COMPUTE_ENTRY : 0;
    build_loose(s, OP_S_LOAD_DWORDX4_IMM, def(descriptor), use(table),
                imm(selector_has(s, FEATURE_SCALAR_BYTE_OFFSETS) ? offset : offset / 4));
    if (selector_has(s, FEATURE_WAVEFRONTSIZE32))
        build_loose(s, OP_S_BITSET0_B32, def(reg_dword(descriptor, 3)), imm(WAVE64_BIT),
                    use(reg_dword(descriptor, 3)));
}

static void build_descriptor(Selector *s, Reg descriptor)
{
    Reg given = input_reg(s->function, INPUT_PRIVATE_SEGMENT_BUFFER);
    if (has_runtime(s->function) && reg_is_valid(given))
        build_moves(s, descriptor, given);
    else if (selector_has(s, FEATURE_AMDPAL_OS))
        build_loaded_descriptor(s, descriptor);
    else
        build_relocated_descriptor(s, descriptor);
    build_wave_sum(s, descriptor, descriptor);
}

static bool uses_scratch(const Function *function, Reg descriptor)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            const Operand *resource = isa_operand(instr, ROLE_SRSRC);
            if (isa_is(instr->opcode, TRAIT_SCRATCH) ||
                (resource && reg_equal(resource->reg, descriptor) && instr->memory_count &&
                 instr->memory[0]->address_space == SPACE_PRIVATE))
                return true;
        }
    }
    return amdgpu_function_info(function)->frame_bytes || has_frame_pointer(function);
}

bool set_up_scratch(Function *function)
{
    Reg descriptor = conventional_reg(function, (Reg){REG_PRIVATE_RSRC_REG});
    if (function_has(function, FEATURE_ARCHITECTED_FLAT_SCRATCH) ||
        !uses_scratch(function, descriptor))
        return true;
    bool is_flat = has_flat_scratch(function->subtarget);
    Reg initial = input_reg(function, INPUT_FLAT_SCRATCH_INIT);
    if (!reg_is_valid(input_reg(function, INPUT_PRIVATE_SEGMENT_WAVE_BYTE_OFFSET)) ||
        reg_is_valid(input_reg(function, INPUT_IMPLICIT_BUFFER_PTR)) ||
        (is_flat && (!reg_is_valid(initial) || function_has(function, FEATURE_AMDPAL_OS))))
        return refuse(function, NULL, "scratch memory in an entry point with these inputs");
    Selector s = selector_in(function->first_block, function->first_block->first);
    if (reg_is_valid(initial))
        build_flat_scratch(&s, initial);
    if (!is_flat)
        build_descriptor(&s, descriptor);
    return true;
}
