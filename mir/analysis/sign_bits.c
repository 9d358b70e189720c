// Counts the copies of the sign bit at the top of a register.
#include "mir/analysis/known_bits.h"

#include "mir/analysis/query.h"
#include "mir/core/limits.h"
#include "mir/support/bits.h"

typedef struct {
    const Instr *def;
    unsigned bits;
    unsigned depth;
} Question;

static unsigned operand(const Question *q, unsigned index)
{
    return reg_sign_bits_at_depth(q->def->function, instr_reg(q->def, index), q->depth + 1);
}

static unsigned fewest_from(const Question *q, unsigned first)
{
    unsigned fewest = q->bits;
    for (unsigned i = first; i < q->def->operand_count && fewest > 1; i++) {
        unsigned count = operand(q, i);
        fewest = MIN(fewest, count);
    }
    return fewest;
}

static unsigned less_by(unsigned count, uint64_t lost)
{
    return count > lost ? count - (unsigned)lost : 1;
}

static KnownBits shift_amount(const Question *q)
{
    return reg_known_bits_at_depth(q->def->function, instr_reg(q->def, 2), q->depth + 1);
}

static unsigned of_extending_load(const Question *q)
{
    if (q->def->memory_count != 1 || type_is_vector(instr_type(q->def, 0)))
        return 1;
    unsigned loaded = type_bits(q->def->memory[0]->type);
    return less_by(q->bits + (q->def->opcode == G_SEXTLOAD), loaded);
}

// A carry costs one, unless it is 0 - x or x + -1 of an x that is not negative.
static unsigned of_sum(const Question *q)
{
    bool subtracts = q->def->opcode == G_SUB;
    unsigned count = fewest_from(q, 1);
    if (count == 1)
        return 1;
    const Function *function = q->def->function;
    KnownBits other =
        reg_known_bits_at_depth(function, instr_reg(q->def, subtracts ? 1 : 2), q->depth + 1);
    if (!wide_is_all_ones(subtracts ? other.zeros : other.ones))
        return count - 1;
    KnownBits x =
        reg_known_bits_at_depth(function, instr_reg(q->def, subtracts ? 2 : 1), q->depth + 1);
    if (known_leading_zeros(x) + 1 >= q->bits)
        return q->bits;
    return known_leading_zeros(x) > 0 ? count : count - 1;
}

// What follows from the operation. `is_final` tells that known bits are not asked as well.
static unsigned of_operation(const Question *q, bool *is_final)
{
    const Instr *def = q->def;
    unsigned count = 1;
    *is_final = true;
    switch (def->opcode) {
    case G_SEXT:
        return operand(q, 1) + q->bits - type_element_bits(instr_type(def, 1));
    case G_SEXT_INREG:
    case G_ASSERT_SEXT:
        count = operand(q, 1);
        return MAX(count, less_by(q->bits + 1, (uint64_t)instr_imm(def, 2)));
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
        return of_extending_load(q);
    case G_SELECT:
        return fewest_from(q, 2);
    case G_SMIN:
    case G_SMAX:
    case G_UMIN:
    case G_UMAX:
        return fewest_from(q, 1);
    case G_TRUNC:
        count = less_by(operand(q, 1), type_element_bits(instr_type(def, 1)) - q->bits);
        *is_final = count > 1;
        return count;
    default:
        break;
    }

    *is_final = false;
    switch (def->opcode) {
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_BUILD_VECTOR:
    case G_CONCAT_VECTORS:
        return fewest_from(q, 1);
    case G_ADD:
    case G_SUB:
        return of_sum(q);
    case G_ASHR:
        return operand(q, 1) + (unsigned)known_least(shift_amount(q), q->bits);
    case G_SHL:
        return less_by(operand(q, 1),
                       known_greatest(def->function->arena, shift_amount(q), q->bits));
    case G_ICMP:
    case G_FCMP:
        return less_by(q->bits, 1);
    default:
        return def->function->target->sign_bits ? def->function->target->sign_bits(def, q->depth)
                                                : 1;
    }
}

unsigned reg_sign_bits_at_depth(const Function *function, Reg reg, unsigned depth)
{
    WideInt value;
    if (reg_constant(function, reg, &value))
        return MAX(wide_leading_zeros(value), wide_leading_ones(value));
    if (depth >= known_bits_depth_limit(function))
        return 1;

    // Copies cost no depth.
    Question q = {reg_def(function, reg), type_element_bits(reg_type(function, reg)), depth};
    for (unsigned copies = 0; q.def && q.def->opcode == OP_COPY; copies++) {
        if (copies > MAX_NESTING || !type_equal(instr_type(q.def, 1), reg_type(function, reg)))
            return 1;
        reg = instr_reg(q.def, 1);
        q.def = reg_def(function, reg);
    }
    if (!q.def || q.bits == 0)
        return 1;

    bool is_final = false;
    unsigned count = of_operation(&q, &is_final);
    if (!is_final) {
        KnownBits known = reg_known_bits_at_depth(function, reg, depth);
        count = MAX(count, MAX(wide_leading_ones(known.zeros), wide_leading_ones(known.ones)));
    }
    return MIN(count, q.bits);
}

unsigned reg_sign_bits(const Function *function, Reg reg)
{
    return reg_sign_bits_at_depth(function, reg, 0);
}
