// The conditions that patterns name after `if`.
#include "targets/amdgpu/select/conditions.h"
#include "mir/analysis/known_bits.h"

#include "targets/amdgpu/select/matchers/address.h"
#include "targets/amdgpu/subtarget/function_info.h"

static Type root_type(const Match *match)
{
    return reg_type(match->function, nth_register(match->root, 0));
}

static bool is_unused(const Match *match)
{
    return !reg_is_used(match->function, nth_register(match->root, 0));
}

static bool fills_lane_mask(const Match *match)
{
    return type_bits(root_type(match)) == amdgpu_wave_size(match->subtarget);
}

static bool carries_by_lane(const Match *match)
{
    return is_lane_mask(match->function, nth_register(match->root, 1));
}

static bool drops_carry(const Match *match)
{
    return !reg_is_used(match->function, nth_register(match->root, 1));
}

// May one vector instruction read these three? As in llc, a register that is read twice counts
// twice.
static bool fits_bus(const Match *match, Reg a, Reg b, Reg c)
{
    const Function *function = match->function;
    unsigned scalars = (unsigned)is_sgpr(function, a) + is_sgpr(function, b) + is_sgpr(function, c);
    return scalars <= isa_constant_bus_limit(match->subtarget, OP_V_ADD3_U32_e64);
}

static bool moves_bytes(const Match *match, unsigned count)
{
    return match->root->memory_count == 1 && type_bytes(match->root->memory[0]->type) == count;
}

static bool is_atomic(const Match *match)
{
    return match->root->memory_count == 1 && memory_is_atomic(match->root->memory[0]);
}

// The access neither extends nor truncates. As in llc, an atomic one must also be of integers.
static bool is_whole(const Match *match)
{
    Type type = root_type(match);
    if (!moves_bytes(match, type_bytes(type)))
        return false;
    return !is_atomic(match) || type_is_scalar(type) ||
           (type_equal(type_element(type), S32) && accessed_space(match) <= SPACE_GLOBAL);
}

static FeatureId float_atomic_feature(const Match *match, bool is_flat)
{
    Type type = root_type(match);
    if (match->root->opcode != G_ATOMICRMW_FADD && type_bits(type) == 64)
        return is_flat ? FEATURE_ATOMIC_FMIN_FMAX_FLAT_F64 : FEATURE_ATOMIC_FMIN_FMAX_GLOBAL_F64;
    if (match->root->opcode != G_ATOMICRMW_FADD)
        return is_flat ? FEATURE_ATOMIC_FMIN_FMAX_FLAT_F32 : FEATURE_ATOMIC_FMIN_FMAX_GLOBAL_F32;
    if (type_bits(type) == 64)
        return FEATURE_FLAT_BUFFER_GLOBAL_FADD_F64_INST;
    if (is_flat)
        return type_is_vector(type) ? FEATURE_ATOMIC_FLAT_PK_ADD_16_INSTS
                                    : FEATURE_FLAT_ATOMIC_FADD_F32_INST;
    if (!type_is_vector(type))
        return is_unused(match) ? FEATURE_ATOMIC_FADD_NO_RTN_INSTS : FEATURE_ATOMIC_FADD_RTN_INSTS;
    return is_unused(match) && has_feature(match->subtarget,
                                           FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_NO_RTN_INSTS)
               ? FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_NO_RTN_INSTS
               : FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_INSTS;
}

// Can the processor do this atomic operation on floats in flat or global memory?
static bool has_float_atomic(const Match *match)
{
    return match->root->memory_count == 1 &&
           has_feature(match->subtarget,
                       float_atomic_feature(match, accessed_space(match) == SPACE_FLAT));
}

static bool is_aligned(const Match *match, unsigned bytes)
{
    return match->root->memory_count == 1 && memory_align(match->root->memory[0]) >= bytes;
}

// A scalar load that may cross a page, on a processor that may then run it again.
static bool may_be_replayed(const Match *match)
{
    return may_replay(match->subtarget) && !is_aligned(match, type_bytes(root_type(match)));
}

static bool uses_flat_scratch(const Match *match)
{
    return has_flat_scratch(match->subtarget);
}

static bool may_reach(const Match *match, Reg reg, int64_t limit)
{
    WideInt greatest = wide_not(match->function->arena, reg_known_bits(match->function, reg).zeros);
    return (int64_t)wide_limited(greatest, INT64_MAX) >= limit;
}

RULE_FUNCTION(ask_may_reach, number, may_reach(match, given[0].reg, given[1].number))
// As DS_ORDERED_COUNT numbers them; 0 is for compute.
static unsigned shader_stage(const Match *match)
{
    static const char *const stages[] = {"amdgpu_ps", "amdgpu_vs", "amdgpu_gs"};
    for (unsigned i = 0; i < COUNT_OF(stages); i++)
        if (text_is(match->function->ir->calling_convention, stages[i]))
            return 1 + i;
    return 0;
}

RULE_FUNCTION(ask_fills_lane_mask, number, fills_lane_mask(match))
RULE_FUNCTION(ask_carries_by_lane, number, carries_by_lane(match))
RULE_FUNCTION(ask_drops_carry, number, drops_carry(match))
RULE_FUNCTION(ask_needs_code, number, match->function->needs_code)
RULE_FUNCTION(ask_is_whole, number, is_whole(match))
RULE_FUNCTION(ask_has_float_atomic, number, has_float_atomic(match))
RULE_FUNCTION(ask_may_be_replayed, number, may_be_replayed(match))
RULE_FUNCTION(ask_uses_flat_scratch, number, uses_flat_scratch(match))
RULE_FUNCTION(ask_moves_bytes, number, moves_bytes(match, (unsigned)given[0].number))
RULE_FUNCTION(ask_fits_bus, number, fits_bus(match, given[0].reg, given[1].reg, given[2].reg))
RULE_FUNCTION(ask_shader_stage, number, shader_stage(match))
RULE_FUNCTION(accesses_flat, number, accessed_space(match) == SPACE_FLAT)
RULE_FUNCTION(is_mask, number, is_lane_mask(match->function, given[0].reg))
RULE_FUNCTION(is_inline64, number,
              isa_is_inline_constant(match->subtarget, VALUE_I64, given[0].number))

const RuleFunction selection_conditions[] = {
    {"fills_lane_mask", "c=", ask_fills_lane_mask},
    {"carries_by_lane", "c=", ask_carries_by_lane},
    {"drops_carry", "c=", ask_drops_carry},
    {"needs_code", "c=", ask_needs_code},
    {"is_whole", "c=", ask_is_whole},
    {"has_float_atomic", "c=", ask_has_float_atomic},
    {"may_be_replayed", "c=", ask_may_be_replayed},
    {"uses_flat_scratch", "c=", ask_uses_flat_scratch},
    {"moves_bytes", "c=n", ask_moves_bytes},
    {"fits_bus", "c=rrr", ask_fits_bus},
    {"may_reach", "c=rn", ask_may_reach},
    {"shader_stage", "n=", ask_shader_stage},
    {"accesses_flat", "c=", accesses_flat},
    {"is_mask", "c=r", is_mask},
    {"is_inline64", "c=n", is_inline64},
    {0},
};
