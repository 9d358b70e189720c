// Addresses of flat, global and scratch instructions.
#include "targets/amdgpu/select/matchers/address.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"

// If a negative offset is above this, the sum can be a valid address only if the base is positive.
enum { LOWEST_SCRATCH_OFFSET = -0x40000000 };

static bool has(const Match *match, FeatureId feature)
{
    return has_feature(match->subtarget, feature);
}

// The offset field holds the numbers from -limit up to, and not including, limit.
static int64_t offset_limit(const Match *match)
{
    return INT64_C(1) << (flat_offset_bits(match->subtarget) - 1);
}

static bool fits_offset(const Match *match, int64_t offset)
{
    return has(match, FEATURE_FLAT_INST_OFFSETS) && offset >= -offset_limit(match) &&
           offset < offset_limit(match);
}

static bool set_vector_address(Group *group, Address address, bool folds)
{
    return set_group(group, with_role(ROLE_VADDR, use(folds ? address.base : group_reg(group))),
                     offset_argument(folds ? address.offset : 0));
}

bool match_any_flat(const Match *match, Group *group)
{
    // The base alone decides which kind of memory is meant.
    Address address = split_address(match->function, group_reg(group));
    bool folds =
        address.offset != 0 && (address.flags & FLAG_INBOUNDS) &&
        fits_offset(match, address.offset) &&
        (address.offset > 0 || has(match, FEATURE_NEGATIVE_FLAT_OFFSETS)) &&
        !(has(match, FEATURE_FLAT_SEGMENT_OFFSET_BUG) && accessed_space(match) <= SPACE_GLOBAL);
    return set_vector_address(group, address, folds);
}

bool match_flat(const Match *match, Group *group)
{
    return (accessed_space(match) == SPACE_FLAT || accesses_global(match)) &&
           match_any_flat(match, group);
}

bool match_any_global(const Match *match, Group *group)
{
    Address address = split_address(match->function, group_reg(group));
    return set_vector_address(group, address,
                              address.offset != 0 && fits_offset(match, address.offset));
}

bool match_global(const Match *match, Group *group)
{
    return accesses_global(match) && match_any_global(match, group);
}

static void build_vector_offset(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    build_argument_in_register(s, &group->arguments[0], BANK_VGPR);
}

static bool set_based_address(Group *group, Argument index, Argument base, int64_t offset)
{
    if (index.operand.kind == OPERAND_IMM)
        group->build = build_vector_offset;
    return set_group(group, with_role(ROLE_VADDR, index), with_role(ROLE_SADDR, base),
                     offset_argument(offset));
}

// Can the vector unit add the constant to a scalar base without moving either first?
static bool is_cheap_vector_sum(const Match *match, int64_t offset)
{
    unsigned literals = !isa_is_inline_constant(match->subtarget, VALUE_I32, (int32_t)offset) +
                        !isa_is_inline_constant(match->subtarget, VALUE_I32, offset >> 32);
    return isa_constant_bus_limit(match->subtarget, OP_V_ADD_U32_e64) > literals;
}

static bool match_scalar_base(const Match *match, Group *group, Reg address, int64_t offset)
{
    const Function *function = match->function;
    const Instr *instr = def_through_copies(function, address);
    if (!instr)
        return false;
    if (instr->opcode == G_PTR_ADD && reg_bits(function, address) == 64) {
        Reg base = reg_through_copies(function, instr_reg(instr, 1));
        Index index = index_of(match, instr_reg(instr, 2), has(match, FEATURE_GFX1250_INSTS));
        if (is_sgpr(function, base) && reg_is_valid(index.reg))
            return set_based_address(group, use(index.reg), use(base), offset) &&
                   add_scaling(group, index);
    }
    Reg base = reg_through_copies(function, address);
    return instr->opcode != G_IMPLICIT_DEF && instr->opcode != G_CONSTANT &&
           is_sgpr(function, base) && set_based_address(group, imm(0), use(base), offset);
}

bool match_any_base(const Match *match, Group *group)
{
    const Function *function = match->function;
    Address address = split_address(function, group_reg(group));
    if (address.offset != 0 && fits_offset(match, address.offset))
        return match_scalar_base(match, group, address.base, address.offset);

    if (address.offset != 0 && is_sgpr(function, reg_through_copies(function, address.base))) {
        int64_t rest = address.offset % offset_limit(match);
        int64_t most = has(match, FEATURE_GFX1250_INSTS) ? INT32_MAX : UINT32_MAX;
        if (address.offset > 0 && address.offset - rest <= most)
            return set_based_address(group, imm(address.offset - rest), use(address.base), rest);
        if (is_cheap_vector_sum(match, address.offset))
            return false;
    }
    return match_scalar_base(match, group, group_reg(group), 0);
}

bool match_global_base(const Match *match, Group *group)
{
    return accesses_global(match) && match_any_base(match, group);
}

bool match_flat_base(const Match *match, Group *group)
{
    return accessed_space(match) == SPACE_FLAT && match_any_base(match, group);
}

// The instruction's own offset takes the place of the address's.
static bool drop_offset(Group *group)
{
    memmove(&group->arguments[2], &group->arguments[3], (--group->count - 2) * sizeof(Argument));
    return true;
}

bool match_lds_source_base(const Match *match, Group *group)
{
    if (is_sgpr(match->function, group_reg(group)))
        return set_based_address(group, imm(0), use(group_reg(group)), 0) && drop_offset(group);
    return match_scalar_base(match, group, group_reg(group), 0) && drop_offset(group);
}

bool match_async_base(const Match *match, Group *group)
{
    Address address = split_address(match->function, group_reg(group));
    if (address.offset > 0 && address.offset <= INT32_MAX && is_sgpr(match->function, address.base))
        return set_based_address(group, imm(address.offset), use(address.base), 0) &&
               drop_offset(group);
    return match_scalar_base(match, group, group_reg(group), 0) && drop_offset(group);
}

static bool fits_scratch_offset(const Match *match, int64_t offset)
{
    if (offset < 0 &&
        (has(match, FEATURE_NEGATIVE_SCRATCH_OFFSET_BUG) ||
         (has(match, FEATURE_NEGATIVE_UNALIGNED_SCRATCH_OFFSET_BUG) && offset % 4 != 0)))
        return false;
    return offset != 0 && fits_offset(match, offset);
}

static bool is_small_negative(int64_t offset)
{
    return offset < 0 && offset > LOWEST_SCRATCH_OFFSET;
}

static bool folds_scratch_offset(const Match *match, Address address)
{
    return fits_scratch_offset(match, address.offset) &&
           ((address.flags & FLAG_NUW) || has(match, FEATURE_SIGNED_SCRATCH_BASE) ||
            is_small_negative(address.offset) || is_known_positive(match->function, address.base));
}

bool match_scratch(const Match *match, Group *group)
{
    if (accessed_space(match) != SPACE_PRIVATE)
        return false;
    Address address = split_address(match->function, group_reg(group));
    return set_vector_address(group, address, folds_scratch_offset(match, address));
}

// The third argument is what the stack object's address is added to.
static void build_object_sum(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    Reg sum = new_class_reg(s, CLASS_SREG_32);
    Argument *base = &group->arguments[0];
    discard_implicit_defs(build_loose(s, OP_S_ADD_I32, def(sum), operand_argument(base->operand),
                                      group->arguments[--group->count]));
    base->operand = use_operand(sum);
}

bool match_scratch_base(const Match *match, Group *group)
{
    const Function *function = match->function;
    if (accessed_space(match) != SPACE_PRIVATE)
        return false;
    Address address = split_address(function, group_reg(group));
    if (!folds_scratch_offset(match, address))
        address = (Address){group_reg(group)};
    Reg base = reg_through_copies(function, address.base);
    const Instr *instr = reg_def(function, base);

    if (instr && instr->opcode == G_PTR_ADD) {
        const Instr *object = def_with_opcode(function, instr_reg(instr, 1), G_FRAME_INDEX);
        Reg index = reg_through_copies(function, instr_reg(instr, 2));
        if (object && is_sgpr(function, index)) {
            group->build = build_object_sum;
            return set_group(group, with_role(ROLE_SADDR, frame_index_or_reg(object, NO_REG)),
                             offset_argument(address.offset), use(index));
        }
    }
    Argument argument = frame_index_or_reg(instr, base);
    return (!operand_is_reg(&argument.operand) || is_sgpr(function, base)) &&
           set_group(group, with_role(ROLE_SADDR, argument), offset_argument(address.offset));
}

static uint64_t largest_value(const Function *function, Reg reg)
{
    return ~wide_word(reg_known_bits(function, reg).zeros, 0);
}

// GFX11 swizzles wrongly where the sum carries out of the low two bits.
static bool may_misswizzle(const Match *match, Reg base, Reg index, int64_t offset)
{
    if (!has(match, FEATURE_SCRATCH_SVS_SWIZZLE_BUG))
        return false;
    uint64_t scalar = largest_value(match->function, base) & 3;
    if (offset & 3)
        scalar = scalar == 0 ? (uint64_t)offset & 3 : 3;
    return scalar + (largest_value(match->function, index) & 3) >= 4;
}

static bool has_unsigned_parts(const Match *match, const Instr *sum, Address address)
{
    bool cannot_wrap =
        (sum->flags & FLAG_NUW) &&
        (address.offset == 0 || (address.flags & FLAG_NUW) || is_small_negative(address.offset));
    return cannot_wrap || has(match, FEATURE_SIGNED_SCRATCH_BASE) ||
           (is_known_positive(match->function, instr_reg(sum, 1)) &&
            is_known_positive(match->function, instr_reg(sum, 2)));
}

bool match_scratch_sum(const Match *match, Group *group)
{
    const Function *function = match->function;
    if (accessed_space(match) != SPACE_PRIVATE ||
        !(has(match, FEATURE_GFX940_INSTS) || has(match, FEATURE_GFX11_INSTS)))
        return false;
    Address address = split_address(function, group_reg(group));
    if (!fits_scratch_offset(match, address.offset))
        address = (Address){group_reg(group)};
    const Instr *sum = def_with_opcode(function, address.base, G_PTR_ADD);
    if (!sum || !is_vgpr(function, instr_reg(sum, 2)) || !has_unsigned_parts(match, sum, address) ||
        may_misswizzle(match, instr_reg(sum, 1), instr_reg(sum, 2), address.offset))
        return false;

    Reg base = instr_reg(sum, 1);
    if (!is_sgpr(function, base))
        base = reg_through_copies(function, base);
    Argument argument = frame_index_or_reg(def_through_copies(function, base), base);
    Index index = index_of(match, instr_reg(sum, 2), true);
    return (!operand_is_reg(&argument.operand) || is_sgpr(function, base)) &&
           reg_is_valid(index.reg) &&
           set_based_address(group, use(index.reg), argument, address.offset) &&
           add_scaling(group, index);
}
