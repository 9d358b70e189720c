// Addresses of scalar loads.
#include "targets/amdgpu/select/matchers/address.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"
#include "targets/amdgpu/regbank/offsets.h"

// A G_PTR_ADD of a constant, or of a register.
typedef struct {
    Reg base; // NO_REG where the address is no sum
    Reg index;
    int64_t offset;
} ScalarSum;

static ScalarSum scalar_sum(const Function *function, Reg address)
{
    const Instr *sum = reg_def(function, address);
    if (!sum || sum->opcode != G_PTR_ADD || !is_sgpr(function, instr_reg(sum, 1)))
        return (ScalarSum){0};
    WideInt constant;
    if (reg_constant(function, instr_reg(sum, 2), &constant))
        return (ScalarSum){instr_reg(sum, 1), NO_REG, wide_to_signed(constant)};
    return (ScalarSum){instr_reg(sum, 1), instr_reg(sum, 2)};
}

static bool is_constant_sum(ScalarSum sum)
{
    return reg_is_valid(sum.base) && !reg_is_valid(sum.index);
}

// As the offset field holds it.
static bool encode_offset(const Subtarget *subtarget, int64_t offset, int64_t *field)
{
    if (!has_feature(subtarget, FEATURE_SCALAR_BYTE_OFFSETS)) {
        *field = offset / 4;
        return offset % 4 == 0 && *field >= 0 && *field <= UINT8_MAX;
    }
    *field = offset;
    if (!has_feature(subtarget, FEATURE_SIGNED_SCALAR_OFFSETS))
        return offset >= 0 && offset < 1 << 20;
    int64_t limit = has_feature(subtarget, FEATURE_24_BIT_OFFSETS) ? 1 << 23 : 1 << 19;
    return offset >= -limit && offset < limit;
}

// CI can put a larger number of dwords behind the instruction.
static bool needs_literal(int64_t offset)
{
    return offset % 4 == 0 && offset / 4 > UINT8_MAX && offset / 4 <= UINT32_MAX;
}

static Argument base_argument(Reg base)
{
    return with_role(ROLE_SBASE, use(base));
}

bool match_scalar_offset(const Match *match, Group *group)
{
    ScalarSum sum = scalar_sum(match->function, group_reg(group));
    int64_t field;
    return is_constant_sum(sum) && sum.offset >= 0 &&
           encode_offset(match->subtarget, sum.offset, &field) &&
           set_group(group, base_argument(sum.base), offset_argument(field));
}

bool match_scalar_literal(const Match *match, Group *group)
{
    ScalarSum sum = scalar_sum(match->function, group_reg(group));
    return is_constant_sum(sum) && needs_literal(sum.offset) &&
           set_group(group, base_argument(sum.base), offset_argument(sum.offset / 4));
}

static void build_scalar_offset(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    build_argument_in_register(s, &group->arguments[1], BANK_SGPR);
}

static Index scalar_index(const Match *match, ScalarSum sum)
{
    bool is_wide = reg_is_valid(sum.index) && reg_bits(match->function, sum.index) == 64;
    return is_wide && is_sgpr(match->function, sum.index) ? index_of(match, sum.index, false)
                                                          : (Index){NO_REG};
}

bool match_scalar_index(const Match *match, Group *group)
{
    ScalarSum sum = scalar_sum(match->function, group_reg(group));
    Index found = scalar_index(match, sum);
    Argument index = use(found.reg);
    if (is_constant_sum(sum) && sum.offset > 0 && sum.offset <= UINT32_MAX) {
        index = imm(sum.offset);
        group->build = build_scalar_offset;
    } else if (!reg_is_valid(index.operand.reg)) {
        return false;
    }
    return set_group(group, base_argument(sum.base), with_role(ROLE_SOFFSET, index)) &&
           add_scaling(group, found);
}

bool match_scalar_index_offset(const Match *match, Group *group)
{
    const Function *function = match->function;
    ScalarSum outer = scalar_sum(function, group_reg(group));
    int64_t field;
    if (outer.offset == 0 || !encode_offset(match->subtarget, outer.offset, &field))
        return false;
    ScalarSum inner = scalar_sum(function, outer.base);
    Index index = scalar_index(match, inner);
    // The two offsets together must not be negative.
    return reg_is_valid(index.reg) &&
           (field >= 0 || field + wide_to_signed(reg_known_bits(function, index.reg).ones) >= 0) &&
           set_group(group, base_argument(inner.base), with_role(ROLE_SOFFSET, use(index.reg)),
                     offset_argument(field)) &&
           add_scaling(group, index);
}

bool match_scalar(const Match *match, Group *group)
{
    return is_sgpr(match->function, group_reg(group)) &&
           set_group(group, base_argument(group_reg(group)));
}

bool match_buffer_constant(const Match *match, Group *group)
{
    WideInt offset;
    int64_t field;
    return reg_constant(match->function, group_reg(group), &offset) && !wide_is_negative(offset) &&
           encode_offset(match->subtarget, wide_to_signed(offset), &field) &&
           set_group(group, offset_argument(field));
}

bool match_buffer_literal(const Match *match, Group *group)
{
    WideInt constant;
    if (!reg_constant(match->function, group_reg(group), &constant))
        return false;
    int64_t offset = (uint32_t)wide_word(constant, 0);
    return needs_literal(offset) && set_group(group, offset_argument(offset / 4));
}

// Setting bits that are known to be zero adds them.
static OffsetSum buffer_index_parts(const Function *function, Reg index)
{
    const Instr *def = def_through_copies(function, index);
    WideInt constant;
    if (def && def->opcode == G_OR && reg_constant(function, instr_reg(def, 2), &constant) &&
        !(wide_word(constant, 0) &
          ~wide_word(reg_known_bits(function, instr_reg(def, 1)).zeros, 0)))
        return (OffsetSum){instr_reg(def, 1), (uint32_t)wide_word(constant, 0)};
    return base_and_offset(function, index, true);
}

bool match_buffer_index(const Match *match, Group *group)
{
    OffsetSum sum = buffer_index_parts(match->function, group_reg(group));
    int64_t field;
    if (!has_feature(match->subtarget, FEATURE_SCALAR_OFFSET_SUMS) || !reg_is_valid(sum.base) ||
        sum.offset == 0 || !encode_offset(match->subtarget, sum.offset, &field))
        return set_group(group, with_role(ROLE_SOFFSET, use(group_reg(group))));
    return set_group(group, with_role(ROLE_SOFFSET, use(sum.base)), offset_argument(field));
}
