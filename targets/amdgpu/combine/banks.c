// What the combines after bank selection need: their new registers must have banks.
#include "targets/amdgpu/regbank/banks.h"
#include "targets/amdgpu/combine/algorithms.h"

static bool is_available(const Instr *copy, const Instr *root)
{
    return reg_is_virtual(instr_result(copy)) && copy->block == root->block &&
           instr_comes_before(copy, root);
}

// Reuses a copy to a VGPR if there is one.
static Reg build_in_vgpr(Match *match, Reg value)
{
    if (is_vgpr(match->function, value))
        return value;
    unsigned searched = 0;
    FOR_EACH_USE(use, match->function, value) {
        const Instr *copy = use->parent;
        if (++searched > MAX_SEARCHED)
            break;
        if (copy->opcode == OP_COPY && is_vgpr(match->function, instr_result(copy)) &&
            (is_available(copy, match->root) ||
             reproduces_fault(match->root, "median_takes_any_copy")))
            return instr_result(copy);
    }
    return build_copy(match->builder, VGPR(reg_type(match->function, value)), value);
}

// An opcode of three sources, which must be in VGPRs.
static RuleValue median(Match *match, const RuleValue *given)
{
    Opcode opcode = (Opcode)given[0].number;
    Dest dest = match_dest(match, reg_type(match->function, given[1].reg));
    bool fits =
        strcmp(target_opcode_info(match->function->target, opcode)->signature, "0=000") == 0;
    Reg x[3];
    for (unsigned i = 0; i < 3 && fits; i++) {
        fits = type_equal(reg_type(match->function, given[1 + i].reg),
                          dest_type(match->builder, dest));
        x[i] = build_in_vgpr(match, given[1 + i].reg);
    }
    return (RuleValue){.reg = fits ? build_flagged(match->builder, opcode, dest, match->root->flags,
                                                   x[0], x[1], x[2])
                                   : NO_REG};
}

static bool is_copied_float(const Function *function, Reg reg, double wanted)
{
    Float value;
    return reg_float_constant(function, reg_through_copies(function, reg), &value) &&
           float_is_exactly(value, wanted);
}

static const Instr *load_of(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    return def && opcode_is_load(def->opcode) && def->memory_count == 1 ? def : NULL;
}

// The load again, with this opcode and the register whose other half it keeps.
static RuleValue load_into(Match *match, const RuleValue *given)
{
    const Instr *load = load_of(match->function, given[1].reg);
    Opcode opcode = (Opcode)given[0].number;
    if (!load ||
        strcmp(target_opcode_info(match->function->target, opcode)->signature, "0=10") != 0)
        return (RuleValue){0};
    Reg value =
        build_op(match->builder, opcode, match_dest(match, reg_type(match->function, given[2].reg)),
                 instr_reg(load, 1), given[2].reg);
    instr_add_memory(reg_def(match->function, value), load->memory[0]);
    return (RuleValue){.reg = value};
}

// With ECC, which may be on unless -mattr says otherwise, a load writes its whole register.
static bool keeps_other_half(const Subtarget *subtarget)
{
    bool is_without_ecc = !has_feature(subtarget, FEATURE_SRAMECC_SUPPORT) ||
                          (feature_set_has(&subtarget->decided_by_attribute, FEATURE_SRAMECC) &&
                           !has_feature(subtarget, FEATURE_SRAMECC));
    return has_feature(subtarget, FEATURE_GFX9_INSTS) && is_without_ecc;
}

RULE_FUNCTION(loads_keep_half, number, keeps_other_half(match->subtarget))
// Would the load give the same value at the root?
static RuleValue is_still_there(Match *match, const RuleValue *given)
{
    const Instr *load = load_of(match->function, given[0].reg);
    return (RuleValue){load && can_move_load(load, match->root)};
}

RULE_FUNCTION(original, reg, reg_through_copies(match->function, given[0].reg))
RULE_FUNCTION(is_copy_of, number, is_copied_float(match->function, given[0].reg, given[1].real))
RULE_FUNCTION(loaded_bits, number,
              load_of(match->function, given[0].reg)
                  ? type_bits(load_of(match->function, given[0].reg)->memory[0]->type)
                  : 0)

const RuleFunction bank_functions[] = {
    {"median", "!r=orrr", median},
    {"original", "r=r", original},
    {"is_copy_of", "c=rd", is_copy_of},
    {"loads_keep_other_half", "c=", loads_keep_half},
    {"is_still_there", "c=r", is_still_there},
    {"loaded_bits", "n=r", loaded_bits},
    {"load_into", "!r=orr", load_into},
    {0},
};

// These two give the register of the constant itself, and its value.
static bool match_source_constant(const Match *match, Group *group)
{
    WideInt value;
    Reg reg = group_reg(group);
    if (!reg_constant_through_casts(match->function, reg, &value))
        return false;
    while (reg_def(match->function, reg)->opcode != G_CONSTANT)
        reg = instr_reg(reg_def(match->function, reg), 1);
    group[1].value.constant = keep_constant(match, value);
    return type_bits(reg_type(match->function, reg)) != value.bits ||
           set_group(group, operand_argument(use_operand(reg)));
}

static bool match_source_float(const Match *match, Group *group)
{
    Float value;
    Reg reg = reg_through_copies(match->function, group_reg(group));
    if (!reg_float_constant(match->function, reg, &value) || !float_has_arithmetic(value.format))
        return false;
    group[1].value.real = float_to_double(value);
    return set_group(group, operand_argument(use_operand(reg)));
}

const RuleMatcher bank_matchers[] = {
    {"source_constant", "rk", match_source_constant},
    {"source_float", "rd", match_source_float},
    {0},
};

// The extension of a masked amount becomes the mask of an extended one, which selection can drop.
static Outcome widen_amount_mask(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Instr *zext = def_with_opcode(b->function, instr_reg(root, 2), G_ZEXT);
    if (!zext)
        return OUTCOME_UNABLE;
    Reg amount = instr_reg(zext, 1);
    Dest dest = bank_dest(bank_of(b, amount), instr_type(zext, 0));
    Reg wide = build_anyext(b, dest, amount);
    Reg mask = build_wide_constant(b, dest,
                                   wide_mask(b->arena, type_element_bits(dest.type), 0,
                                             type_element_bits(type_of(b, amount))));
    build_op(b, root->opcode, instr_result(root), instr_reg(root, 1),
             build_and(b, dest, wide, mask));
    return OUTCOME_REPLACED;
}

const RuleProcedure bank_procedures[] = {
    COMBINE_PROCEDURE(widen_amount_mask, "G_SHL G_LSHR G_ASHR"),

    {0},
};
