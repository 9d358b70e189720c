// Which constant offsets a memory access can take in, for the combines that move them about.
#include "targets/amdgpu/combine/algorithms.h"
#include "targets/amdgpu/regbank/offsets.h"
#include "targets/amdgpu/subtarget/address_space.h"

static bool fits_unsigned(int64_t offset, unsigned bits)
{
    return offset >= 0 && offset >> bits == 0;
}

static bool fits_flat(const Subtarget *subtarget, int64_t offset, unsigned space)
{
    if (offset == 0 || !has_feature(subtarget, FEATURE_FLAT_INST_OFFSETS))
        return offset == 0;
    if (space == SPACE_FLAT && has_feature(subtarget, FEATURE_FLAT_SEGMENT_OFFSET_BUG))
        return false;
    if (offset < 0 && space == SPACE_FLAT && !has_feature(subtarget, FEATURE_NEGATIVE_FLAT_OFFSETS))
        return false;
    if (offset < 0 && space == SPACE_PRIVATE && offset % 4 != 0 &&
        has_feature(subtarget, FEATURE_NEGATIVE_UNALIGNED_SCRATCH_OFFSET_BUG))
        return false;
    return sign_extend((uint64_t)offset, flat_offset_bits(subtarget)) == offset;
}

static bool fits_buffer(const Subtarget *subtarget, int64_t offset)
{
    return (uint32_t)offset <= max_buffer_immediate(subtarget);
}

static bool fits_global(const Subtarget *subtarget, int64_t offset)
{
    if (has_feature(subtarget, FEATURE_FLAT_GLOBAL_INSTS))
        return fits_flat(subtarget, offset, SPACE_GLOBAL);
    if (!has_feature(subtarget, FEATURE_ADDR64) || has_feature(subtarget, FEATURE_FLAT_FOR_GLOBAL))
        return fits_flat(subtarget, offset, SPACE_FLAT);
    return fits_buffer(subtarget, offset);
}

static bool fits_scalar(const Subtarget *subtarget, int64_t offset, unsigned space, Type type)
{
    if (offset % 4 != 0)
        return fits_buffer(subtarget, offset);
    if (type_bytes(type) < 4 && !has_feature(subtarget, FEATURE_SCALAR_SUBWORD_LOADS))
        return fits_global(subtarget, offset);
    if (!has_feature(subtarget, FEATURE_GFX8_INSTS))
        return fits_unsigned(offset / 4, has_feature(subtarget, FEATURE_CI_INSTS) ? 32 : 8);
    if (!has_feature(subtarget, FEATURE_GFX9_INSTS) || space <= SPACE_CONSTANT_32BIT)
        return fits_unsigned(offset, has_feature(subtarget, FEATURE_24_BIT_OFFSETS) ? 23 : 20);
    return sign_extend((uint64_t)offset,
                       has_feature(subtarget, FEATURE_24_BIT_OFFSETS) ? 24 : 21) == offset;
}

static bool takes_offset(const Subtarget *subtarget, unsigned space, Type type, int64_t offset)
{
    switch (space) {
    case SPACE_FLAT:
        return fits_flat(subtarget, offset, space);
    case SPACE_CONSTANT:
    case SPACE_CONSTANT_32BIT:
    case SPACE_BUFFER_FAT_POINTER:
    case SPACE_BUFFER_RESOURCE:
    case SPACE_BUFFER_STRIDED_POINTER:
        return fits_scalar(subtarget, offset, space, type);
    case SPACE_PRIVATE:
        return has_flat_scratch(subtarget) ? fits_flat(subtarget, offset, space)
                                           : fits_buffer(subtarget, offset);
    case SPACE_LOCAL:
        return fits_unsigned(offset, 16);
    default:
        return space == SPACE_REGION && has_feature(subtarget, FEATURE_GDS)
                   ? fits_unsigned(offset, 16)
                   : fits_global(subtarget, offset);
    }
}

static bool is_access(const Instr *instr)
{
    return (opcode_is_load(instr->opcode) || instr->opcode == G_STORE) && instr->memory_count > 0;
}

static bool is_spoilt(const Match *match, unsigned space, Type type, const RuleValue *offsets)
{
    return takes_offset(match->subtarget, space, type, wide_to_signed(*offsets[0].constant)) &&
           !takes_offset(match->subtarget, space, type, wide_to_signed(*offsets[1].constant));
}

// Could an access through the root take the first offset in, and not the second?
static RuleValue spoils_any_offset(Match *match, const RuleValue *given)
{
    FOR_EACH_USE(use, match->function, instr_result(match->root)) {
        const Instr *user = use->parent;
        while ((user->opcode == G_INTTOPTR || user->opcode == G_PTRTOINT) && is_used_once(user))
            user = reg_only_use(match->function, instr_result(user))->parent;
        if (is_access(user) &&
            is_spoilt(match, type_address_space(instr_type(user, 1)), user->memory[0]->type, given))
            return (RuleValue){true};
    }
    return (RuleValue){false};
}

static RuleValue spoils_first_offset(Match *match, const RuleValue *given)
{
    FOR_EACH_USE(use, match->function, instr_result(match->root))
        if (is_access(use->parent))
            return (RuleValue){is_spoilt(match, type_address_space(instr_type(match->root, 0)),
                                         instr_type(use->parent, 0), given)};
    return (RuleValue){false};
}

static RuleValue is_stored(Match *match, const RuleValue *given)
{
    FOR_EACH_USE(use, match->function, given[0].reg)
        if (use->parent->opcode == G_STORE)
            return (RuleValue){true};
    return (RuleValue){false};
}

RULE_FUNCTION(is_integral, number,
              !match->function->target->is_non_integral(type_address_space(given[0].type)))

const RuleFunction address_functions[] = {
    {"spoils_any_offset", "c=kk", spoils_any_offset},
    {"spoils_first_offset", "c=kk", spoils_first_offset},
    {"is_stored", "c=r", is_stored},
    {"is_integral", "c=t", is_integral},
    {0},
};

// (base + constant) + offset becomes (base + offset) + constant.
static Outcome move_offset_out(Combiner *c, Instr *root)
{
    Instr *inner = source_def(root, 1, G_PTR_ADD);
    WideInt constant;
    if (!inner || !is_used_once(inner) ||
        !reg_constant_through_casts(root->function, instr_reg(inner, 2), &constant))
        return OUTCOME_UNABLE;
    InstrFlags shared = root->flags & inner->flags;
    InstrFlags flags =
        shared & FLAG_NUW ? shared & (FLAG_NUW | FLAG_NUSW | FLAG_INBOUNDS) : NO_FLAGS;
    Reg offset = instr_reg(root, 2);
    instr_move(inner, root->block, root);
    instr_set_reg(root, 2, build_wide_constant(&c->builder, instr_type(root, 2), constant));
    instr_set_flags(root, flags);
    instr_set_reg(inner, 2, offset);
    instr_set_flags(inner, flags);
    return OUTCOME_CHANGED;
}

const RuleProcedure address_procedures[] = {
    COMBINE_PROCEDURE(move_offset_out, "G_PTR_ADD"),
    {0},
};
