// Folds negations and rearrangements of a pair into the modifiers of a packed source.
#include "targets/amdgpu/select/matchers/matchers.h"

#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"

enum { SEARCH_DEPTH = 3 }; // llc's

typedef enum { PART_WHOLE, PART_LOW, PART_HIGH } Part;

// A value, told as a part of another register. For the whole, the two flags are each half's; for a
// half, `negates_high` is its own.
typedef struct {
    Reg reg;
    Part part;
    bool negates_low;
    bool negates_high;
} View;

typedef struct {
    View views[SEARCH_DEPTH + 1];
    unsigned count;
} Trail;

static bool is_pair(Type type)
{
    return type_element_count(type) == 2;
}

static bool shifts_by_half(const Instr *instr, Opcode opcode)
{
    WideInt amount;
    return instr->opcode == opcode &&
           reg_constant_through_casts(instr->function, instr_reg(instr, 2), &amount) &&
           2 * wide_limited(amount, UINT32_MAX) == type_bits(instr_type(instr, 1));
}

// A scalar's sign is in its high half.
static bool negate_view(View *view, Type type)
{
    if (!is_pair(type) && !type_is_scalar(type))
        return false;
    if (view->part == PART_WHOLE)
        view->negates_low ^= is_pair(type);
    view->negates_high ^= view->part != PART_LOW || is_pair(type);
    return true;
}

static bool take_half(View *view, const Instr *instr)
{
    if (view->part != PART_WHOLE || view->negates_low ||
        2 * type_bits(instr_type(instr, 0)) != reg_bits(instr->function, instr_last_reg(instr)))
        return false;
    view->part = reg_equal(view->reg, instr_result(instr)) ? PART_LOW : PART_HIGH;
    return true;
}

// Tells the same value in terms of the source of the register's definition.
static bool step_back(const Function *function, View *view)
{
    const Instr *instr = reg_def(function, view->reg);
    if (!instr || instr->operand_count == instr_result_count(instr))
        return false;
    Reg source = instr_source(instr, 0);
    if (instr->opcode == G_FNEG) {
        if (!negate_view(view, instr_type(instr, 0)))
            return false;
    } else if (instr->opcode == G_TRUNC || instr->opcode == G_UNMERGE_VALUES) {
        if (!take_half(view, instr))
            return false;
    } else if (view->part == PART_HIGH && shifts_by_half(instr, G_SHL)) {
        view->part = PART_LOW;
    } else if (view->part == PART_LOW && shifts_by_half(instr, G_LSHR)) {
        view->part = PART_HIGH;
    } else if (instr->opcode != G_BITCAST &&
               (instr->opcode != OP_COPY || !reg_is_virtual(source))) {
        return false;
    }
    view->reg = source;
    return true;
}

static Trail trail_of(const Function *function, Reg reg)
{
    Trail trail = {0};
    for (View view = {reg}; trail.count < COUNT_OF(trail.views) && step_back(function, &view);)
        trail.views[trail.count++] = view;
    return trail;
}

static View farthest_whole(const Function *function, Reg reg)
{
    Trail trail = trail_of(function, reg);
    while (trail.count > 0 && trail.views[trail.count - 1].part != PART_WHOLE)
        trail.count--;
    return trail.count ? trail.views[trail.count - 1] : (View){reg};
}

// Are both lanes halves of one register? Then `source` becomes that register.
static bool fold_lanes(const Function *function, const Instr *build, Argument *source)
{
    Trail lows = trail_of(function, instr_reg(build, 1));
    Trail highs = trail_of(function, instr_reg(build, 2));
    for (const View *high = highs.views + highs.count; high-- > highs.views;) {
        for (const View *low = lows.views + lows.count; low-- > lows.views;) {
            if (!reg_equal(low->reg, high->reg) || low->part == PART_WHOLE ||
                high->part == PART_WHOLE ||
                reg_bits(function, low->reg) != type_bits(instr_type(build, 0)))
                continue;
            source->operand.reg = low->reg;
            source->modifiers ^= (low->negates_high ? SOURCE_NEG : 0) |
                                 (high->negates_high ? SOURCE_NEG_HI : 0) |
                                 (low->part == PART_HIGH ? SOURCE_OP_SEL : 0) |
                                 (high->part == PART_HIGH ? SOURCE_OP_SEL_HI : 0);
            return true;
        }
    }
    return false;
}

// The copy goes before the definition of the operand that it stands in for.
static void build_vector_copy(Match *match, Group *group)
{
    Selector *s = match_selector(match);
    Instr *original = reg_def(s->function, group->origin->reg);
    Selector before = *s;
    builder_at(&before.builder, original);
    Reg copy = reg_create_like(s->function, group->origin->reg);
    build_loose(&before, OP_COPY, def(copy), use(group_reg(group)));
    group->arguments[0].operand.reg = copy;
}

static bool takes_integers(const Instr *instr)
{
    Text name = text_of(instr_intrinsic(instr) ? intrinsic_name(instr) : "");
    return opcode_is(instr->opcode, OPCODE_INTEGER) || text_contains(name, ".pk.add.") ||
           text_contains(name, ".sdot") || text_contains(name, ".udot");
}

static bool fold_pair(const Match *match, Group *group, bool may_choose_halves)
{
    const Function *function = match->function;
    Reg original = group_reg(group);
    Argument *source = &group->arguments[0];
    if (!is_pair(reg_type(function, original))) {
        source->modifiers = SOURCE_OP_SEL_HI;
        return true;
    }

    View whole = farthest_whole(function, original);
    source->operand.reg = whole.reg;
    source->modifiers =
        (whole.negates_low ? SOURCE_NEG : 0) | (whole.negates_high ? SOURCE_NEG_HI : 0);
    const Instr *build = reg_def(function, whole.reg);
    if (!build || build->opcode != G_BUILD_VECTOR || build->operand_count != 3 ||
        !may_choose_halves || !fold_lanes(function, build, source))
        source->modifiers |= SOURCE_OP_SEL_HI;

    if (source->modifiers & (SOURCE_NEG | SOURCE_NEG_HI) && takes_integers(match->root) &&
        !reproduces_fault(match->root, "packed_integers_get_a_float_negation")) {
        source->operand.reg = original;
        source->modifiers = SOURCE_OP_SEL_HI;
    }

    if (!is_vgpr(function, original) || is_vgpr(function, source->operand.reg))
        return true;
    const Instr *copy = reg_def(function, original);
    if (copy->opcode == OP_COPY && reg_equal(instr_reg(copy, 1), source->operand.reg))
        source->operand.reg = original;
    else
        group->build = build_vector_copy;
    return true;
}

bool match_packed(const Match *match, Group *group)
{
    return fold_pair(match, group, true);
}

bool match_dot_packed(const Match *match, Group *group)
{
    return fold_pair(match, group,
                     !has_feature(match->subtarget, FEATURE_GFX940_INSTS) &&
                         !has_feature(match->subtarget, FEATURE_GFX11_INSTS));
}
