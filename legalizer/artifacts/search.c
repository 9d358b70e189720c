// Follows some bits of a register back through the artifacts that only moved them, as llc's
// ArtifactValueFinder does.
#include "legalizer/artifacts/combiner.h"

typedef struct {
    Reg reg;
    unsigned first;
    unsigned bits;
    Type type;        // of the register that the search began with
    bool is_indirect; // llc makes no undefined piece for what lies behind a cast, concat or insert
} BitRange;

// What came of looking through one definition.
typedef enum {
    STEP_CONTINUE, // the range is now in an earlier register
    STEP_FOUND,    // the range's register is the answer
    STEP_STOP,     // it cannot be followed further; the best register so far is the answer
    STEP_FAILED,   // it lies across the edge of an inserted value
} Step;

static unsigned bits_of(const ValueFinder *finder, Reg reg)
{
    return type_bits(reg_type(finder->combiner->function, reg));
}

// Goes on in `part`, which starts at bit `offset` of the range's register.
static Step enter_part(ValueFinder *finder, BitRange *range, Reg part, unsigned offset)
{
    range->reg = part;
    range->first -= offset;
    if (range->first + range->bits > bits_of(finder, part))
        return STEP_STOP;
    if (range->bits == bits_of(finder, part))
        finder->best = part;
    return STEP_CONTINUE;
}

static Step through_concat(ValueFinder *finder, BitRange *range, const Instr *concat)
{
    unsigned part_bits = bits_of(finder, instr_reg(concat, 1));
    unsigned index = range->first / part_bits;
    range->is_indirect = true;
    if (1 + index >= concat->operand_count)
        return STEP_STOP;
    return enter_part(finder, range, instr_reg(concat, 1 + index), index * part_bits);
}

static Step through_insert(ValueFinder *finder, BitRange *range, const Instr *insert)
{
    unsigned begin = (unsigned)instr_imm(insert, 3);
    unsigned end = begin + bits_of(finder, instr_reg(insert, 2));
    range->is_indirect = true;
    if (range->first + range->bits <= begin || end <= range->first) {
        range->reg = instr_reg(insert, 1);
        return STEP_CONTINUE;
    }
    if (range->first < begin || range->first + range->bits > end)
        return STEP_FAILED;
    return enter_part(finder, range, instr_reg(insert, 2), begin);
}

// Several elements are joined into a new vector, if that is legal.
static Step build_from_elements(ValueFinder *finder, BitRange *range, Instr *vector)
{
    ArtifactCombiner *c = finder->combiner;
    Type element = instr_type(vector, 1);
    unsigned first = range->first / type_bits(element);
    unsigned count = range->bits / type_bits(element);
    if (range->first % type_bits(element) != 0 || range->bits % type_bits(element) != 0 ||
        first + count >= vector->operand_count)
        return STEP_STOP;

    if (count == 1) {
        range->reg = instr_reg(vector, 1 + first);
    } else if (count == vector->operand_count - 1) {
        range->reg = instr_result(vector);
    } else if (is_legal(c, G_BUILD_VECTOR, vector_type(count, element), element)) {
        builder_at(c->b, vector);
        range->reg = build_vector(c->b, vector_type(count, element),
                                  instr_reg_slice(vector, 1 + first, count));
    } else {
        return STEP_STOP;
    }
    return STEP_FOUND;
}

static Step build_undefined_piece(ValueFinder *finder, BitRange *range, Instr *whole)
{
    Builder *b = finder->combiner->b;
    if (!type_equal(type_of(b, range->reg), range->type)) {
        builder_at(b, whole);
        range->reg = build_undef(b, range->type);
    }
    return STEP_FOUND;
}

static Step follow(ValueFinder *finder, BitRange *range, Instr *def)
{
    switch (def->opcode) {
    case G_CONCAT_VECTORS:
        return through_concat(finder, range, def);
    case G_BUILD_VECTOR:
        return build_from_elements(finder, range, def);
    case G_IMPLICIT_DEF:
        return range->is_indirect ? STEP_STOP : build_undefined_piece(finder, range, def);
    case G_INSERT:
        return through_insert(finder, range, def);
    case G_UNMERGE_VALUES:
        range->first += operand_index(reg_first_operand(def->function, range->reg)) *
                        bits_of(finder, range->reg);
        range->reg = instr_last_reg(def);
        return STEP_CONTINUE;
    case G_TRUNC:
        range->is_indirect = true;
        range->reg = instr_reg(def, 1);
        return type_is_scalar(instr_type(def, 1)) ? STEP_CONTINUE : STEP_STOP;
    default:
        if (!opcode_is_extension(def->opcode) || !type_is_scalar(instr_type(def, 1)))
            return STEP_STOP;
        range->is_indirect = true;
        return enter_part(finder, range, instr_reg(def, 1), 0);
    }
}

Reg find_value(ValueFinder *finder, Reg reg)
{
    const Function *function = finder->combiner->function;
    BitRange range = {reg, 0, bits_of(finder, reg), reg_type(function, reg)};
    // The fallback: the last result of an unmerge on the way that holds exactly these bits.
    Reg whole_piece = NO_REG;
    bool prefers_best = false;

    Step step = STEP_CONTINUE;
    for (unsigned steps_left = function->regs.count; step == STEP_CONTINUE; steps_left--) {
        range.reg = reg_through_copies(function, range.reg);
        Instr *def = reg_def(function, range.reg);
        if (def && def->opcode == G_UNMERGE_VALUES) {
            prefers_best = range.first != 0 || range.bits != bits_of(finder, range.reg);
            whole_piece = prefers_best ? whole_piece : range.reg;
        }
        step = def && steps_left > 0 ? follow(finder, &range, def) : STEP_STOP;
    }
    if (step == STEP_FOUND)
        return range.reg;
    return reg_is_valid(finder->best) && (step == STEP_STOP || prefers_best) ? finder->best
                                                                             : whole_piece;
}

Reg find_equal_value(ArtifactCombiner *c, Reg reg)
{
    Type type = reg_type(c->function, reg);
    Reg found = find_value(&(ValueFinder){.combiner = c}, reg);
    return !reg_equal(found, reg) && type_equal(reg_type(c->function, found), type) ? found
                                                                                    : NO_REG;
}
