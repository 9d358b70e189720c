// Addresses of buffer instructions that access global memory or the stack.
#include "targets/amdgpu/select/matchers/address.h"

#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/offsets.h"
#include "targets/amdgpu/select/custom/custom.h"
#include "targets/amdgpu/subtarget/function_info.h"

// The places of a group's arguments. Only some forms have the last.
enum { RESOURCE, SCALAR_OFFSET, CONSTANT_OFFSET, VECTOR_ADDRESS };

enum { POLICY_BITS = 0x1f };

// Bits of a resource's last dword.
enum {
    FORMAT_UNTYPED = 0xf000,
    FORMAT_TRANSLATED = 1 << 24,
    FORMAT_UNCACHED = 2 << 27,
    FORMAT_RAW_FLOAT = 22 << 12 | 1 << 24 | 3 << 28,
};

static bool fits_offset(const Match *match, int64_t offset)
{
    return (uint32_t)offset <= max_buffer_immediate(match->subtarget);
}

static bool set_buffer_address(Group *group, Reg resource, Argument scalar, int64_t offset)
{
    return set_group(group, with_role(ROLE_SRSRC, use(resource)), with_role(ROLE_SOFFSET, scalar),
                     offset_argument(offset));
}

static bool add_vector_address(Group *group, Argument address)
{
    group->arguments[group->count++] = with_role(ROLE_VADDR, address);
    return true;
}

static int64_t resource_format(const Selector *s)
{
    if (selector_has(s, FEATURE_GFX10_INSTS))
        return FORMAT_RAW_FLOAT;
    if (!selector_has(s, FEATURE_AMDHSA_OS) || selector_has(s, FEATURE_GFX9_INSTS))
        return FORMAT_UNTYPED;
    return FORMAT_UNTYPED | FORMAT_TRANSLATED |
           (selector_has(s, FEATURE_GFX8_INSTS) ? FORMAT_UNCACHED : 0);
}

// So far the resource's place holds only its base, or no register for a base of 0.
static void build_resource(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    int64_t size = group->count > VECTOR_ADDRESS ? 0 : UINT32_MAX;
    Reg size_reg = build_temporary(s, OP_S_MOV_B32, CLASS_SREG_32, imm(size));
    Reg format = build_temporary(s, OP_S_MOV_B32, CLASS_SREG_32, imm(resource_format(s)));
    Reg high = new_class_reg(s, CLASS_SREG_64);
    Reg resource = new_class_reg(s, CLASS_SGPR_128);
    build_register_pair(s, high, use(size_reg), use(format), 32);
    Reg base = group_reg(group);
    if (!reg_is_valid(base))
        base = build_temporary(s, OP_S_MOV_B64, CLASS_SREG_64, imm(0));
    build_register_pair(s, resource, use(base), use(high), 64);
    group->arguments[RESOURCE].operand = use_operand(resource);

    if (group->arguments[SCALAR_OFFSET].operand.imm != 0)
        build_argument_in_register(s, &group->arguments[SCALAR_OFFSET], BANK_SGPR);
}

static Address split_global_address(const Match *match, const Group *group)
{
    Address address = split_address(match->function, group_reg(group));
    return address.offset >= 0 && address.offset <= UINT32_MAX ? address
                                                               : (Address){group_reg(group)};
}

static bool set_global_address(const Match *match, Group *group, Reg base, int64_t offset)
{
    group->build = build_resource;
    return fits_offset(match, offset) ? set_buffer_address(group, base, imm(0), offset)
                                      : set_buffer_address(group, base, imm(offset), 0);
}

// As in llc, the first result of the definition stands for the value.
static Reg summand(const Instr *sum, unsigned index)
{
    const Instr *source = def_through_copies(sum->function, instr_reg(sum, index));
    return source ? instr_result(source) : instr_reg(sum, index);
}

static bool reaches_global(const Match *match)
{
    Type type = instr_type(match->root, 0);
    if (!accesses_global(match))
        return false;
    if (memory_is_atomic(match->root->memory[0]))
        return !type_is_vector(type);
    return type_bits(type) > 16 || has_feature(match->subtarget, FEATURE_16_BIT_INSTS);
}

bool match_addr64(const Match *match, Group *group)
{
    const Function *function = match->function;
    if (!reaches_global(match))
        return false;
    Address address = split_global_address(match, group);
    const Instr *sum = def_with_opcode(function, address.base, G_PTR_ADD);
    if (!sum && !is_vgpr(function, address.base))
        return false;

    Reg scalar = NO_REG;
    Reg vector = address.base;
    for (unsigned i = 1; sum && i <= 2 && !reg_is_valid(scalar); i++) {
        if (!is_vgpr(function, summand(sum, i))) {
            scalar = summand(sum, i);
            vector = summand(sum, 3 - i);
        }
    }
    return set_global_address(match, group, scalar, address.offset) &&
           add_vector_address(group, use(vector));
}

bool match_buffer_base(const Match *match, Group *group)
{
    if (!reaches_global(match))
        return false;
    Address address = split_global_address(match, group);
    return !def_with_opcode(match->function, address.base, G_PTR_ADD) &&
           !is_vgpr(match->function, address.base) &&
           set_global_address(match, group, address.base, address.offset);
}

static bool set_stack_address(const Match *match, Group *group, Argument scalar, int64_t offset)
{
    return set_buffer_address(group, amdgpu_function_info(match->function)->scratch_resource_reg,
                              scalar, offset);
}

static void build_high_offset(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    build_argument_in_register(s, &group->arguments[VECTOR_ADDRESS], BANK_VGPR);
}

bool match_stack(const Match *match, Group *group)
{
    const Function *function = match->function;
    if (accessed_space(match) != SPACE_PRIVATE)
        return false;
    Reg pointer = group_reg(group);
    WideInt constant;
    if (reg_constant(function, pointer, &constant)) {
        // As in llc, the null pointer is both the address and the offset.
        if (wide_is_all_ones(constant))
            return set_stack_address(match, group, imm(0), -1) &&
                   add_vector_address(group, use(pointer));
        uint32_t whole = (uint32_t)wide_to_signed(constant);
        int64_t low = whole & max_buffer_immediate(match->subtarget);
        group->build = build_high_offset;
        return set_stack_address(match, group, imm(0), low) &&
               add_vector_address(group, imm(whole - low));
    }

    Address address = split_address(function, pointer);
    if (address.offset == 0 || !fits_offset(match, address.offset) ||
        (has_feature(match->subtarget, FEATURE_PRIVATE_BASE_CHECK) &&
         !is_known_positive(function, address.base)))
        address = (Address){pointer};
    return set_stack_address(match, group, imm(0), address.offset) &&
           add_vector_address(group,
                              frame_index_or_reg(reg_def(function, address.base), address.base));
}

// A constant, the stack pointer, or their sum.
bool match_stack_constant(const Match *match, Group *group)
{
    const Function *function = match->function;
    if (accessed_space(match) != SPACE_PRIVATE)
        return false;
    WideInt constant;
    if (reg_constant(function, group_reg(group), &constant))
        return fits_offset(match, wide_to_signed(constant)) &&
               set_stack_address(match, group, imm(0), wide_to_signed(constant));

    Address address = split_address(function, group_reg(group));
    const Instr *wave = def_with_opcode(function, address.base, G_AMDGPU_WAVE_ADDRESS);
    return wave && fits_offset(match, address.offset) &&
           set_stack_address(match, group, use(instr_reg(wave, 1)), address.offset);
}

bool match_buffer_offset(const Match *match, Group *group)
{
    WideInt constant;
    if (has_feature(match->subtarget, FEATURE_RESTRICTED_SOFFSET) &&
        reg_constant(match->function, group_reg(group), &constant) && wide_is_zero(constant))
        set_group(group, use((Reg){REG_SGPR_NULL}));
    return true;
}

bool match_buffer_policy(const Match *match, Group *group)
{
    int64_t swizzle = has_feature(match->subtarget, FEATURE_CACHE_SCOPES) ? 1 << 6 : 1 << 3;
    int64_t flags = group->origin->imm;
    return set_group(group, with_role(ROLE_CPOL, imm(flags & POLICY_BITS & ~swizzle)),
                     with_role(ROLE_SWZ, imm((flags & swizzle) != 0)));
}

bool match_returning_policy(const Match *match, Group *group)
{
    match_buffer_policy(match, group);
    group->arguments[0].operand.imm |= POLICY_RETURNS;
    return true;
}
