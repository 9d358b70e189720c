// Folds negations, absolute values and extensions into the modifiers of a source.
#include "targets/amdgpu/select/matchers/matchers.h"

#include "mir/analysis/query.h"
#include "targets/amdgpu/select/matchers/canonical.h"

typedef struct {
    Reg reg;
    unsigned modifiers;
} Modified;

// A subtraction from zero also quiets a NaN and flushes a denormal, so it is no exact negation.
typedef enum { FOLD_EXACT, FOLD_ALL } Folds;

static bool subtracts_from_zero(const Instr *instr)
{
    Float value;
    return instr->opcode == G_FSUB &&
           reg_float_constant(instr->function, instr_reg(instr, 1), &value) &&
           float_to_double(value) == 0;
}

static Modified fold_modifiers(const Function *function, Reg reg, Folds folds)
{
    Modified source = {reg};
    const Instr *instr = def_through_copies(function, reg);
    if (instr && (instr->opcode == G_FNEG || (folds == FOLD_ALL && subtracts_from_zero(instr)))) {
        source = (Modified){instr_last_reg(instr), SOURCE_NEG};
        // As in llc, an absolute value under a subtraction stays.
        instr = instr->opcode == G_FNEG ? def_through_copies(function, source.reg) : NULL;
    }
    if (instr && instr->opcode == G_FABS)
        source = (Modified){instr_reg(instr, 1), source.modifiers | SOURCE_ABS};
    return source;
}

// Looking through a copy must not add a scalar register to those that the instruction reads.
static void build_copy_to_origin_bank(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    Reg copy = reg_create_like(s->function, group->origin->reg);
    build_loose(s, OP_COPY, def(copy), use(group_reg(group)));
    group->arguments[0].operand.reg = copy;
}

// llc makes no such copy for most instructions that have op_sel.
static void build_copy_unless_op_sel(Match *match, Group *group)
{
    if (isa_operand_index(group->user, ROLE_OP_SEL) < 0)
        build_copy_to_origin_bank(match, group);
}

static bool set_modified(Group *group, Modified source)
{
    group->arguments[0].operand.reg = source.reg;
    group->arguments[0].modifiers = source.modifiers;
    return true;
}

static bool fold_into_group(const Match *match, Group *group, Folds folds)
{
    Modified source = fold_modifiers(match->function, group_reg(group), folds);
    if (source.modifiers && !is_vgpr(match->function, source.reg)) {
        group->build = build_copy_unless_op_sel;
        group->is_built_for_each_use = true;
    }
    return set_modified(group, source);
}

bool match_mods(const Match *match, Group *group)
{
    if (opcode_is(match->root->opcode, OPCODE_INTEGER) &&
        fold_modifiers(match->function, group_reg(group), FOLD_ALL).modifiers &&
        !reproduces_fault(match->root, "absolute_value_is_lost_in_an_integer_source"))
        return true;
    return fold_into_group(match, group, FOLD_ALL);
}

bool match_bus_mods(const Match *match, Group *group)
{
    match_mods(match, group);
    if (group->build)
        group->build = build_copy_to_origin_bank;
    return true;
}

bool match_exact_mods(const Match *match, Group *group)
{
    return fold_into_group(match, group, FOLD_EXACT);
}

bool match_canonical_mods(const Match *match, Group *group)
{
    return is_canonical(match->function, group_reg(group)) && match_mods(match, group);
}

static void fold_unless_fixed(const Match *match, Group *group, const char *fault)
{
    if (fold_modifiers(match->function, group_reg(group), FOLD_ALL).modifiers &&
        reproduces_fault(match->root, fault))
        match_mods(match, group);
}

bool match_lost_mods(const Match *match, Group *group)
{
    fold_unless_fixed(match, group, "absolute_value_is_lost_in_an_integer_source");
    return true;
}

bool match_stray_mods(const Match *match, Group *group)
{
    fold_unless_fixed(match, group, "negation_ends_up_in_the_clamp_operand");
    return set_group(group, use(group_reg(group)),
                     with_role(ROLE_CLAMP, imm(group->arguments[0].modifiers)));
}

bool match_as_is(const Match *match, Group *group)
{
    (void)match;
    (void)group;
    return true;
}

bool match_negated(const Match *match, Group *group)
{
    const Instr *instr = def_through_copies(match->function, group_reg(group));
    bool is_negation = instr && (instr->opcode == G_FNEG || subtracts_from_zero(instr));
    group[1].value.number = is_negation ? SOURCE_NEG : 0;
    if (is_negation && !is_vgpr(match->function, instr_last_reg(instr)))
        group->build = build_copy_to_origin_bank;
    return !is_negation || set_group(group, use(instr_last_reg(instr)));
}

bool match_no_mods(const Match *match, Group *group)
{
    return fold_modifiers(match->function, group_reg(group), FOLD_EXACT).modifiers == 0;
}

static Reg through_bitcast(const Function *function, Reg reg)
{
    const Instr *instr = reg_def(function, reg);
    return instr && instr->opcode == G_BITCAST ? instr_reg(instr, 1) : reg;
}

// The dword whose high half the 16-bit register is, or NO_REG.
static Reg dword_above(const Function *function, Reg half)
{
    const Instr *instr = reg_def(function, half);
    if (instr && instr->opcode == G_UNMERGE_VALUES && instr->operand_count == 3 &&
        reg_equal(instr_reg(instr, 1), half) && is_since_23(function))
        return instr_reg(instr, 2);
    if (!instr || instr->opcode != G_TRUNC)
        return NO_REG;
    const Instr *shift = def_with_opcode(function, instr_reg(instr, 1), G_LSHR);
    WideInt amount;
    if (!shift || !reg_constant_through_casts(function, instr_reg(shift, 2), &amount) ||
        wide_limited(amount, UINT32_MAX) != 16)
        return NO_REG;
    return through_bitcast(function, instr_reg(shift, 1));
}

bool match_high_half(const Match *match, Group *group)
{
    const Instr *shift = reg_def(match->function, group_reg(group));
    WideInt amount;
    return shift && shift->opcode == G_LSHR && reg_only_use(match->function, group_reg(group)) &&
           reg_constant(match->function, instr_reg(shift, 2), &amount) &&
           wide_limited(amount, UINT32_MAX) == 16 && set_group(group, use(instr_reg(shift, 1)));
}

// The absolute value is taken first, so nothing folds from under it.
static Modified fold_inner_modifiers(const Function *function, Modified outer)
{
    if (outer.modifiers & SOURCE_ABS)
        return outer;
    Modified inner = fold_modifiers(function, outer.reg, FOLD_ALL);
    return (Modified){inner.reg, outer.modifiers ^ inner.modifiers};
}

bool match_extended(const Match *match, Group *group)
{
    const Function *function = match->function;
    Modified source = fold_modifiers(function, group_reg(group), FOLD_ALL);
    set_modified(group, source);
    const Instr *extension = reg_def(function, source.reg);
    if (!extension || extension->opcode != G_FPEXT)
        return false;

    source.reg = through_bitcast(function, instr_reg(extension, 1));
    source = fold_inner_modifiers(function, source);
    source.modifiers |= SOURCE_OP_SEL_HI;
    Reg dword = dword_above(function, source.reg);
    if (reg_is_valid(dword))
        source =
            fold_inner_modifiers(function, (Modified){dword, source.modifiers | SOURCE_OP_SEL});
    return set_modified(group, source);
}

bool match_mixed(const Match *match, Group *group)
{
    match_extended(match, group);
    return true;
}
