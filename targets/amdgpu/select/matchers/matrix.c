// The operands of WMMA and SWMMAC instructions.
#include "targets/amdgpu/select/matchers/matchers.h"

#include "mir/analysis/query.h"

static bool set_flagged_modifiers(Group *group, unsigned modifiers)
{
    return set_group(group, imm(SOURCE_OP_SEL_HI | (group->origin->imm ? modifiers : 0)));
}

bool match_signedness(const Match *match, Group *group)
{
    (void)match;
    return set_flagged_modifiers(group, SOURCE_NEG);
}

bool match_op_select(const Match *match, Group *group)
{
    (void)match;
    return set_group(group, imm(group->origin->imm ? SOURCE_OP_SEL : 0));
}

bool match_half_choice(const Match *match, Group *group)
{
    (void)match;
    return set_flagged_modifiers(group, SOURCE_OP_SEL);
}

// The constant that every element of the vector holds.
static bool splat_value(const Function *function, Reg reg, WideInt *value)
{
    const Instr *join = def_through_copies(function, reg);
    if (!join || (join->opcode != G_BUILD_VECTOR && join->opcode != G_CONCAT_VECTORS))
        return reg_constant_bits(function, reg, value);
    for (unsigned i = 1; i < join->operand_count; i++) {
        WideInt element;
        if (!splat_value(function, instr_reg(join, i), &element) ||
            (i > 1 && !wide_equal(element, *value)))
            return false;
        *value = element;
    }
    return true;
}

static bool is_inline_splat(const Function *function, Reg reg, WideInt *value)
{
    return splat_value(function, reg, value) &&
           isa_is_inline_constant(function->subtarget, value->bits == 16 ? VALUE_F16 : VALUE_F32,
                                  wide_to_signed(*value));
}

bool match_splat(const Match *match, Group *group)
{
    WideInt value;
    if (!is_inline_splat(match->function, group_reg(group), &value))
        return false;
    set_group(group, imm(wide_to_signed(value)));
    group->arguments[0].modifiers = SOURCE_OP_SEL_HI;
    return true;
}

// If `opcode` defines each of the registers, puts its sources in their place.
static bool strip_from_all(const Function *function, RegList *regs, Opcode opcode)
{
    RegList sources = {0};
    for (unsigned i = 0; i < regs->count; i++) {
        const Instr *instr = reg_def(function, regs->items[i]);
        if (!instr || instr->opcode != opcode)
            return false;
        VEC_PUSH(function->arena, &sources, instr_reg(instr, 1));
    }
    *regs = sources;
    return true;
}

// The tuple's dwords, without the signs that `modifiers` stand for.
static RegList unsigned_dwords(const Function *function, Reg tuple, unsigned *modifiers)
{
    const Instr *join = reg_def(function, tuple);
    *modifiers = 0;
    if (!join || (join->opcode != G_BUILD_VECTOR && join->opcode != G_CONCAT_VECTORS) ||
        type_bits(instr_type(join, 1)) != 32)
        return (RegList){0};
    RegList dwords = instr_regs_from(join, 1);
    if (strip_from_all(function, &dwords, G_FNEG))
        *modifiers |= SOURCE_NEG;
    if (strip_from_all(function, &dwords, G_FABS))
        *modifiers |= SOURCE_ABS;
    return dwords;
}

static Reg build_tuple(Selector *s, Reg like, RegList dwords)
{
    Reg tuple = new_class_reg(s, class_on_bank(s->function, like, BANK_VGPR));
    Instr *sequence = build_loose(s, OP_REG_SEQUENCE, def(tuple));
    for (unsigned i = 0; i < dwords.count; i++) {
        instr_add(sequence, use_operand(dwords.items[i]));
        instr_add(sequence, imm_operand(amdgpu_sub_reg_at(32 * i, 32)));
    }
    return tuple;
}

static void build_unsigned_tuple(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    unsigned modifiers;
    Reg tuple = group_reg(group);
    group->arguments[0].operand.reg =
        build_tuple(s, tuple, unsigned_dwords(s->function, tuple, &modifiers));
}

static bool is_negated(const Function *function, Reg tuple)
{
    unsigned modifiers;
    unsigned_dwords(function, tuple, &modifiers);
    return modifiers & SOURCE_NEG;
}

static Reg build_without_negation(Selector *s, Reg tuple)
{
    RegList dwords = instr_regs_from(reg_def(s->function, tuple), 1);
    strip_from_all(s->function, &dwords, G_FNEG);
    return build_tuple(s, tuple, dwords);
}

// llc first tries the form of WMMA that takes a constant, and leaves the tuples that it built.
static void build_idle_tuples(Selector *s, const Instr *root)
{
    WideInt value;
    if (!intrinsic_name_has(root, ".wmma.") ||
        is_inline_splat(s->function, intrinsic_argument(root, 2), &value))
        return;
    for (unsigned i = 0; i < 2; i++)
        if (is_negated(s->function, intrinsic_argument(root, i)))
            build_without_negation(s, intrinsic_argument(root, i));
}

static void build_unnegated_tuple(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    const Instr *root = group->origin->parent;
    bool is_left = operand_index(group->origin) == instr_result_count(root) + 1;
    if (is_left || !is_negated(s->function, intrinsic_argument(root, 0)))
        build_idle_tuples(s, root);
    group->arguments[0].operand.reg = build_without_negation(s, group_reg(group));
}

bool match_matrix_mods(const Match *match, Group *group)
{
    unsigned modifiers;
    unsigned_dwords(match->function, group_reg(group), &modifiers);
    group->arguments[0].modifiers = SOURCE_OP_SEL_HI | modifiers;
    if (modifiers)
        group->build = build_unsigned_tuple;
    return true;
}

bool match_matrix_negation(const Match *match, Group *group)
{
    group->arguments[0].modifiers = SOURCE_OP_SEL_HI;
    if (is_negated(match->function, group_reg(group))) {
        group->arguments[0].modifiers |= SOURCE_NEG | SOURCE_NEG_HI;
        group->build = build_unnegated_tuple;
    }
    return true;
}

static bool match_key(const Match *match, Group *group, unsigned bits)
{
    Reg index = reg_through_copies(match->function, group_reg(group));
    const Instr *shift = reg_def(match->function, index);
    WideInt amount;
    if (!shift || shift->opcode != G_LSHR ||
        !reg_constant_through_casts(match->function, instr_reg(shift, 2), &amount) ||
        wide_word(amount, 0) % bits != 0 || wide_word(amount, 0) >= 32)
        return set_group(group, use(index));
    return set_group(group, use(instr_reg(shift, 1)),
                     with_role(ROLE_INDEX_KEY, imm((int64_t)wide_word(amount, 0) / bits)));
}

bool match_byte_key(const Match *match, Group *group)
{
    return match_key(match, group, 8);
}

bool match_half_key(const Match *match, Group *group)
{
    return match_key(match, group, 16);
}

// The high dword of a 64-bit index counts where the operand is that dword, extended.
bool match_word_key(const Match *match, Group *group)
{
    const Function *function = match->function;
    Reg index = reg_through_copies(function, group_reg(group));
    const Instr *pair = def_with_opcode(function, index, G_MERGE_VALUES);
    if (!pair || pair->operand_count != 3)
        return set_group(group, use(index));
    const Instr *high = def_through_copies(function, instr_reg(pair, 2));
    WideInt fill;
    bool extends = (high && high->opcode == G_IMPLICIT_DEF) ||
                   (reg_constant(function, instr_reg(pair, 2), &fill) && wide_is_zero(fill));
    const Instr *split = def_with_opcode(function, instr_reg(pair, 1), G_UNMERGE_VALUES);
    if (!extends || !split || split->operand_count != 3 ||
        !reg_equal(instr_reg(split, 1), reg_through_copies(function, instr_reg(pair, 1))))
        return set_group(group, use(index));
    return set_group(group, use(instr_reg(split, 2)), with_role(ROLE_INDEX_KEY, imm(1)));
}
