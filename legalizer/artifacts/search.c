// Follows some bits of a register back through the artifacts that only moved them.
#include "legalizer/artifacts/combiner.h"

typedef struct {
    Reg reg;
    unsigned first;
    unsigned bits;
    Type type;        // of the register that the search began with
    bool is_indirect; // llc makes no undefined piece for what lies behind a cast, concat or insert
} BitRange;

typedef enum { TRAIL_GOES_ON, TRAIL_ENDS, TRAIL_FOUND, TRAIL_LOST } Trail;

static unsigned bits_of(const ValueSearch *search, Reg reg)
{
    return type_bits(reg_type(search->combiner->function, reg));
}

// Goes on in `part`, which starts at bit `offset` of the range's register.
static Trail enter_part(ValueSearch *search, BitRange *range, Reg part, unsigned offset)
{
    range->reg = part;
    range->first -= offset;
    if (range->first + range->bits > bits_of(search, part))
        return TRAIL_ENDS;
    if (range->bits == bits_of(search, part))
        search->best = part;
    return TRAIL_GOES_ON;
}

static Trail through_concat(ValueSearch *search, BitRange *range, const Instr *concat)
{
    unsigned part_bits = bits_of(search, instr_reg(concat, 1));
    unsigned index = range->first / part_bits;
    range->is_indirect = true;
    if (1 + index >= concat->operand_count)
        return TRAIL_ENDS;
    return enter_part(search, range, instr_reg(concat, 1 + index), index * part_bits);
}

static Trail through_insert(ValueSearch *search, BitRange *range, const Instr *insert)
{
    unsigned begin = (unsigned)instr_imm(insert, 3);
    unsigned end = begin + bits_of(search, instr_reg(insert, 2));
    range->is_indirect = true;
    if (range->first + range->bits <= begin || end <= range->first) {
        range->reg = instr_reg(insert, 1);
        return TRAIL_GOES_ON;
    }
    if (range->first < begin || range->first + range->bits > end)
        return TRAIL_LOST;
    return enter_part(search, range, instr_reg(insert, 2), begin);
}

// Several elements are joined into a new vector, if that is legal.
static Trail build_from_elements(ValueSearch *search, BitRange *range, Instr *vector)
{
    Combiner *c = search->combiner;
    Type element = instr_type(vector, 1);
    unsigned first = range->first / type_bits(element);
    unsigned count = range->bits / type_bits(element);
    if (range->first % type_bits(element) != 0 || range->bits % type_bits(element) != 0 ||
        first + count >= vector->operand_count)
        return TRAIL_ENDS;

    if (count == 1) {
        range->reg = instr_reg(vector, 1 + first);
    } else if (count == vector->operand_count - 1) {
        range->reg = instr_result(vector);
    } else if (is_legal(c, G_BUILD_VECTOR, vector_type(count, element), element)) {
        builder_at(c->b, vector);
        range->reg = build_vector(c->b, vector_type(count, element),
                                  instr_reg_slice(vector, 1 + first, count));
    } else {
        return TRAIL_ENDS;
    }
    return TRAIL_FOUND;
}

static Trail build_undefined_piece(ValueSearch *search, BitRange *range, Instr *whole)
{
    Builder *b = search->combiner->b;
    if (!type_equal(type_of(b, range->reg), range->type)) {
        builder_at(b, whole);
        range->reg = build_undef(b, range->type);
    }
    return TRAIL_FOUND;
}

static Trail follow(ValueSearch *search, BitRange *range, Instr *def)
{
    switch (def->opcode) {
    case G_CONCAT_VECTORS:
        return through_concat(search, range, def);
    case G_BUILD_VECTOR:
        return build_from_elements(search, range, def);
    case G_IMPLICIT_DEF:
        return range->is_indirect ? TRAIL_ENDS : build_undefined_piece(search, range, def);
    case G_INSERT:
        return through_insert(search, range, def);
    case G_UNMERGE_VALUES:
        range->first += operand_index(reg_first_operand(def->function, range->reg)) *
                        bits_of(search, range->reg);
        range->reg = instr_last_reg(def);
        return TRAIL_GOES_ON;
    case G_TRUNC:
        range->is_indirect = true;
        range->reg = instr_reg(def, 1);
        return type_is_scalar(instr_type(def, 1)) ? TRAIL_GOES_ON : TRAIL_ENDS;
    default:
        if (!opcode_is_extension(def->opcode) || !type_is_scalar(instr_type(def, 1)))
            return TRAIL_ENDS;
        range->is_indirect = true;
        return enter_part(search, range, instr_reg(def, 1), 0);
    }
}

Reg find_value(ValueSearch *search, Reg reg)
{
    const Function *function = search->combiner->function;
    BitRange range = {reg, 0, bits_of(search, reg), reg_type(function, reg)};
    // Where the trail gives nothing, the last unmerge with just these bits as a result serves.
    Reg whole_piece = NO_REG;
    bool prefers_best = false;

    Trail trail = TRAIL_GOES_ON;
    for (unsigned steps = function->regs.count; trail == TRAIL_GOES_ON; steps--) {
        range.reg = reg_through_copies(function, range.reg);
        Instr *def = reg_def(function, range.reg);
        if (def && def->opcode == G_UNMERGE_VALUES) {
            prefers_best = range.first != 0 || range.bits != bits_of(search, range.reg);
            whole_piece = prefers_best ? whole_piece : range.reg;
        }
        trail = def && steps > 0 ? follow(search, &range, def) : TRAIL_ENDS;
    }
    if (trail == TRAIL_FOUND)
        return range.reg;
    return reg_is_valid(search->best) && (trail == TRAIL_ENDS || prefers_best) ? search->best
                                                                               : whole_piece;
}

Reg find_equal_value(Combiner *c, Reg reg)
{
    Type type = reg_type(c->function, reg);
    Reg found = find_value(&(ValueSearch){.combiner = c}, reg);
    return !reg_equal(found, reg) && type_equal(reg_type(c->function, found), type) ? found
                                                                                    : NO_REG;
}
