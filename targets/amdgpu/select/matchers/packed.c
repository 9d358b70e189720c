// Folds negations and rearrangements of a pair into the modifiers of a packed source.
#include "targets/amdgpu/select/matchers/matchers.h"

#include "mir/analysis/query.h"
#include "mir/core/known_faults.h"

enum { SEARCH_DEPTH = 3 }; // llc's

typedef enum { PART_WHOLE, PART_LOW, PART_HIGH } Part;

// Where a value comes from: a register or one half of it, and the negations on the way. For a whole
// register each half has its flag. For a half, `negates_high` says whether it is negated.
typedef struct {
    Reg reg;
    Part part;
    bool negates_low;
    bool negates_high;
} Origin;

// The nearest comes first.
typedef struct {
    Origin items[SEARCH_DEPTH + 1];
    unsigned count;
} OriginList;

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
static bool negate_origin(Origin *origin, Type type)
{
    if (!is_pair(type) && !type_is_scalar(type))
        return false;
    if (origin->part == PART_WHOLE)
        origin->negates_low ^= is_pair(type);
    origin->negates_high ^= origin->part != PART_LOW || is_pair(type);
    return true;
}

static bool take_half(Origin *origin, const Instr *instr)
{
    if (origin->part != PART_WHOLE || origin->negates_low ||
        2 * type_bits(instr_type(instr, 0)) != reg_bits(instr->function, instr_last_reg(instr)))
        return false;
    origin->part = reg_equal(origin->reg, instr_result(instr)) ? PART_LOW : PART_HIGH;
    return true;
}

// Moves the origin from a register to the source of its definition.
static bool step_back(const Function *function, Origin *origin)
{
    const Instr *instr = reg_def(function, origin->reg);
    if (!instr || instr->operand_count == instr_result_count(instr))
        return false;
    Reg source = instr_source(instr, 0);
    if (instr->opcode == G_FNEG) {
        if (!negate_origin(origin, instr_type(instr, 0)))
            return false;
    } else if (instr->opcode == G_TRUNC || instr->opcode == G_UNMERGE_VALUES) {
        if (!take_half(origin, instr))
            return false;
    } else if (origin->part == PART_HIGH && shifts_by_half(instr, G_SHL)) {
        origin->part = PART_LOW;
    } else if (origin->part == PART_LOW && shifts_by_half(instr, G_LSHR)) {
        origin->part = PART_HIGH;
    } else if (instr->opcode != G_BITCAST &&
               (instr->opcode != OP_COPY || !reg_is_virtual(source))) {
        return false;
    }
    origin->reg = source;
    return true;
}

static OriginList origins_of(const Function *function, Reg reg)
{
    OriginList origins = {0};
    for (Origin origin = {reg};
         origins.count < COUNT_OF(origins.items) && step_back(function, &origin);)
        origins.items[origins.count++] = origin;
    return origins;
}

static Origin farthest_whole(const Function *function, Reg reg)
{
    OriginList origins = origins_of(function, reg);
    while (origins.count > 0 && origins.items[origins.count - 1].part != PART_WHOLE)
        origins.count--;
    return origins.count ? origins.items[origins.count - 1] : (Origin){reg};
}

// Are both elements halves of one register? Then `source` becomes that register.
static bool fold_elements(const Function *function, const Instr *build, Argument *source)
{
    OriginList lows = origins_of(function, instr_reg(build, 1));
    OriginList highs = origins_of(function, instr_reg(build, 2));
    for (const Origin *high = highs.items + highs.count; high-- > highs.items;) {
        for (const Origin *low = lows.items + lows.count; low-- > lows.items;) {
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

    Origin whole = farthest_whole(function, original);
    source->operand.reg = whole.reg;
    source->modifiers =
        (whole.negates_low ? SOURCE_NEG : 0) | (whole.negates_high ? SOURCE_NEG_HI : 0);
    const Instr *build = reg_def(function, whole.reg);
    if (!build || build->opcode != G_BUILD_VECTOR || build->operand_count != 3 ||
        !may_choose_halves || !fold_elements(function, build, source))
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
