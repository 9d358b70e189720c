// Values that a function finds in registers on entry, and a kernel's block of arguments.
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"

// Without an operating system, the sizes of the grid come before a kernel's own arguments.
enum { GROUP_COUNTS_OFFSET = 0, GROUP_SIZES_OFFSET = 24, GRID_PARAMETER_BYTES = 36 };

Reg build_live_in(Builder *b, Reg physical, RegClassId reg_class, Type type)
{
    Function *function = b->function;
    Reg value = function_live_in(function, physical);
    if (!reg_is_valid(value)) {
        value = new_reg_of_class(b, type, reg_class);
        VEC_PUSH(b->arena, &function->live_ins, (FunctionLiveIn){physical, value});
    } else if (reg_def(function, value)) {
        return value;
    }
    Builder entry = *b;
    builder_move(&entry, function->first_block, function->first_block->first);
    build_machine(&entry, OP_COPY, def_operand(value), use_operand(physical));
    if (!block_has_live_in(function->first_block, physical))
        block_add_live_in(function->first_block, physical);
    return value;
}

bool build_input_at(Builder *b, Reg result, InputLocation location, RegClassId reg_class, Type type)
{
    if (!reg_is_valid(location.reg) || location.mask == 0)
        return false;
    Reg value = build_live_in(b, location.reg, reg_class, type);
    if (location.mask == UINT32_MAX) {
        build_copy(b, result, value);
        return true;
    }
    unsigned shift = (unsigned)__builtin_ctz(location.mask);
    if (shift != 0)
        value = build_lshr(b, I32, value, build_constant(b, I32, shift));
    build_and(b, result, value, build_constant(b, I32, location.mask >> shift));
    return true;
}

static Type input_type(PreloadedInput input)
{
    switch (input) {
    case INPUT_DISPATCH_PTR:
    case INPUT_QUEUE_PTR:
    case INPUT_KERNARG_SEGMENT_PTR:
    case INPUT_IMPLICIT_ARG_PTR:
    case INPUT_IMPLICIT_BUFFER_PTR:
        return CONSTANT_POINTER;
    case INPUT_DISPATCH_ID:
        return S64;
    default:
        return S32;
    }
}

bool build_input(Builder *b, Reg result, PreloadedInput input)
{
    InputLocation location = amdgpu_function_info(b->function)->inputs[input];
    if (!location.is_present) {
        // A kernel without arguments has no segment. Any other input was promised to be unused.
        if (input == INPUT_KERNARG_SEGMENT_PTR)
            build_constant(b, result, 0);
        else
            build_undef(b, result);
        return true;
    }
    Type type = input_type(input);
    RegClassId reg_class = input >= INPUT_WORKITEM_ID_X ? CLASS_VGPR_32
                           : type_bits(type) == 64      ? CLASS_SGPR_64
                                                        : CLASS_SGPR_32;
    return type_bits(type_of(b, result)) == type_bits(type) &&
           build_input_at(b, result, location, reg_class, type);
}

int64_t implicit_argument_offset(const Function *function, ImplicitArgument argument)
{
    const Subtarget *subtarget = function->subtarget;
    bool is_hsa = has_feature(subtarget, FEATURE_AMDHSA_OS);
    bool has_os = is_hsa || has_feature(subtarget, FEATURE_AMDPAL_OS) ||
                  has_feature(subtarget, FEATURE_MESA3D_OS);
    uint64_t own = round_up(amdgpu_function_info(function)->explicit_kernarg_size, is_hsa ? 8 : 4);
    return (int64_t)((has_os ? 0 : GRID_PARAMETER_BYTES) + own + argument);
}

MemoryOperand kernel_argument_memory(Type type, int64_t offset, uint64_t align)
{
    return (MemoryOperand){.type = type,
                           .flags = MEMORY_LOAD | MEMORY_DEREFERENCEABLE | MEMORY_INVARIANT,
                           .address_space = SPACE_CONSTANT,
                           .base = {.kind = BASE_CONSTANT_POOL},
                           .base_align = align_at_offset(align, offset),
                           .offset = offset};
}

static Reg build_within_object(Builder *b, Dest dest, Reg base, int64_t offset)
{
    Reg distance = build_constant(b, I64, offset);
    return build_flagged(b, G_PTR_ADD, dest, FLAGS_WITHIN_OBJECT, base, distance);
}

Reg build_constant_load(Builder *b, Dest dest, Reg address, Reg base, MemoryOperand memory)
{
    address = build_within_object(b, reg_is_valid(address) ? DEST(address) : DEST(CONSTANT_POINTER),
                                  base, memory.offset);
    if (memory.base.kind == BASE_UNKNOWN)
        memory.offset = 0;
    return build_load(b, dest, address, memory_copy(b->arena, &memory));
}

static Outcome replace_with_input(Builder *b, const Instr *instr, PreloadedInput input)
{
    return intrinsic_has_shape(instr, "r=") && build_input(b, instr_result(instr), input)
               ? OUTCOME_REPLACED
               : OUTCOME_UNABLE;
}

Outcome lower_preloaded_input(Builder *b, Instr *instr)
{
    switch (instr_intrinsic(instr)) {
    case INTRINSIC_AMDGCN_DISPATCH_PTR:
        return replace_with_input(b, instr, INPUT_DISPATCH_PTR);
    case INTRINSIC_AMDGCN_DISPATCH_ID:
        return replace_with_input(b, instr, INPUT_DISPATCH_ID);
    case INTRINSIC_AMDGCN_QUEUE_PTR:
        return replace_with_input(b, instr, INPUT_QUEUE_PTR);
    case INTRINSIC_AMDGCN_IMPLICIT_BUFFER_PTR:
        return replace_with_input(b, instr, INPUT_IMPLICIT_BUFFER_PTR);
    case INTRINSIC_AMDGCN_LDS_KERNEL_ID:
        return replace_with_input(b, instr, INPUT_LDS_KERNEL_ID);
    default:
        return OUTCOME_UNABLE;
    }
}

Outcome lower_kernel_arguments(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "q="))
        return OUTCOME_UNABLE;
    if (amdgpu_is_kernel(b->function->ir))
        return replace_with_input(b, instr, INPUT_KERNARG_SEGMENT_PTR);
    build_constant(b, instr_result(instr), 0);
    return OUTCOME_REPLACED;
}

Outcome lower_implicit_arguments(Builder *b, Instr *instr)
{
    if (!amdgpu_function_info(b->function)->is_entry_function)
        return replace_with_input(b, instr, INPUT_IMPLICIT_ARG_PTR);
    if (!intrinsic_has_shape(instr, "q="))
        return OUTCOME_UNABLE;
    Reg arguments = new_reg(b, instr_type(instr, 0));
    if (!build_input(b, arguments, INPUT_KERNARG_SEGMENT_PTR))
        return OUTCOME_UNABLE;
    build_within_object(b, DEST(instr_result(instr)), arguments,
                        implicit_argument_offset(b->function, IMPLICIT_FIRST));
    return OUTCOME_REPLACED;
}

Outcome lower_grid_parameter(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    int64_t offset =
        intrinsic_name_has(instr, "ngroups") ? GROUP_COUNTS_OFFSET : GROUP_SIZES_OFFSET;
    offset += 4 * (int64_t)intrinsic_dimension(instr);
    Reg arguments = new_reg(b, CONSTANT_POINTER);
    if (!build_input(b, arguments, INPUT_KERNARG_SEGMENT_PTR))
        return OUTCOME_UNABLE;
    build_constant_load(b, DEST(instr_result(instr)), NO_REG, arguments,
                        kernel_argument_memory(I32, offset, 4));
    return OUTCOME_REPLACED;
}
