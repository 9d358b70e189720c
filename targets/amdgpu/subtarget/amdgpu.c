// Hands AMDGPU's tables to the target-independent layers.
#include "targets/amdgpu/subtarget/amdgpu.h"

#include "mir/core/name_index.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/isa/known_bits.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/function_info.h"

#define ROW(...)    \
    {               \
        __VA_ARGS__ \
    }
#include "targets/amdgpu/tables/intrinsics.inc"
#undef ROW

// A name may go on with the types that the intrinsic is overloaded on.
static IntrinsicId intrinsic_named(Text name)
{
    while (name.size) {
        unsigned row = FIND_IN_LIST(amdgpu_intrinsics, name);
        if (row)
            return (IntrinsicId)row;
        while (name.size && name.data[--name.size] != '.')
            continue;
    }
    return INTRINSIC_NONE;
}

static unsigned pointer_bits(unsigned address_space)
{
    static const uint8_t sizes[] = {64, 64, 32, 32, 64, 32, 32, 160, 128, 192};
    return address_space < COUNT_OF(sizes) ? sizes[address_space] : 64;
}

// The three kinds of buffer pointer.
static bool is_non_integral(unsigned address_space)
{
    return pointer_bits(address_space) > 64;
}

static const char *const bank_names[BANK_COUNT] = {"", "agpr", "sgpr", "vcc", "vgpr"};

static const char *const reg_mask_names[] = {
    "amdgpu_allvgprs",
    "amdgpu_allagprs",
    "amdgpu_allvectorregs",
    "amdgpu_allallocatablesregs",
    "csr_amdgpu",
    "csr_amdgpu_agprs",
    "csr_amdgpu_cs_chainpreserve",
    "csr_amdgpu_gfx90ainsts",
    "csr_amdgpu_noregs",
    "csr_amdgpu_sgprs",
    "csr_amdgpu_si_gfx",
    "csr_amdgpu_si_gfx_gfx90ainsts",
    "csr_amdgpu_si_gfx_sgprs",
    "csr_amdgpu_vgprs",
    NULL,
};

static const NamedValue operand_flags[] = {
    {"amdgpu-gotprel", SYMBOL_GOTPCREL},
    {"amdgpu-gotprel32-lo", SYMBOL_GOTPCREL32_LO},
    {"amdgpu-gotprel32-hi", SYMBOL_GOTPCREL32_HI},
    {"amdgpu-gotprel64", SYMBOL_GOTPCREL64},
    {"amdgpu-rel32-lo", SYMBOL_REL32_LO},
    {"amdgpu-rel32-hi", SYMBOL_REL32_HI},
    {"amdgpu-rel64", SYMBOL_REL64},
    {"amdgpu-abs32-lo", SYMBOL_ABS32_LO},
    {"amdgpu-abs32-hi", SYMBOL_ABS32_HI},
    {"amdgpu-abs64", SYMBOL_ABS64},
    {NULL},
};

static const NamedValue memory_flags[] = {
    {"amdgpu-noclobber", MEMORY_NO_CLOBBER},
    {"amdgpu-last-use", MEMORY_LAST_USE},
    {"amdgpu-cooperative", MEMORY_COOPERATIVE},
    {NULL},
};

static const NamedValue virtual_reg_flags[] = {{"WWM_REG", 1}, {NULL}};

static const NamedValue target_indices[] = {
    {"amdgpu-constdata-start", 0},     {"amdgpu-scratch-rsrc-dword0", 1},
    {"amdgpu-scratch-rsrc-dword1", 2}, {"amdgpu-scratch-rsrc-dword2", 3},
    {"amdgpu-scratch-rsrc-dword3", 4}, {NULL},
};

const Target amdgpu_target = {
    .data_layout =
        "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:"
        "128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:"
        "256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
    .pointer_bits = pointer_bits,
    .is_non_integral = is_non_integral,
    .stack_address_space = SPACE_PRIVATE,
    .known_bits = amdgpu_known_bits,
    .sign_bits = amdgpu_sign_bits,
    .feature_names = amdgpu_feature_names,
    .feature_count = FEATURE_COUNT,
    .opcodes = isa_opcodes,
    .opcode_count = END_OF_OPCODES - FIRST_TARGET_OPCODE,
    .opcode_named = isa_opcode_named,
    .operand_class = isa_operand_class,
    .find_fault = isa_find_fault,
    .intrinsics = amdgpu_intrinsics,
    .intrinsic_count = INTRINSIC_COUNT,
    .intrinsic_named = intrinsic_named,
    .reg_named = amdgpu_reg_named,
    .put_reg_name = amdgpu_put_reg_name,
    .reg_bits = amdgpu_reg_bits,
    .regs_overlap = amdgpu_regs_overlap,
    .compare_regs = amdgpu_compare_regs,
    .reg_classes = amdgpu_reg_classes,
    .reg_class_count = CLASS_COUNT,
    .reg_class_named = amdgpu_class_named,
    .class_contains = amdgpu_class_contains,
    .common_subclass = amdgpu_common_subclass,
    .class_of_part = amdgpu_class_of_part,
    .bank_names = bank_names,
    .bank_count = BANK_COUNT,
    .bank_covers = amdgpu_bank_covers,
    .sub_regs = amdgpu_sub_regs,
    .sub_reg_count = SUB_REG_COUNT,
    .sub_reg_named = amdgpu_sub_reg_named,
    .function_info = &amdgpu_function_info_format,
    .reg_mask_names = reg_mask_names,
    .operand_flags = operand_flags,
    .memory_flags = memory_flags,
    .virtual_reg_flags = virtual_reg_flags,
    .target_indices = target_indices,
};
