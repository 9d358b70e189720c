#include "legalizer/combiner/values.h"

#include "mir/core/limits.h"

bool reg_is_undef(const Function *function, Reg reg)
{
    return def_with_opcode(function, reg, G_IMPLICIT_DEF) != NULL;
}

static bool operands_agree(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case OPERAND_REG:
        return reg_is_virtual(a->reg) && reg_is_virtual(b->reg) &&
               (operand_is_def(a) || (reg_equal(a->reg, b->reg) && a->sub_reg == b->sub_reg));
    case OPERAND_IMM:
        return a->imm == b->imm;
    case OPERAND_INT:
        return wide_equal(a->integer, b->integer);
    case OPERAND_FLOAT:
        return a->real.format == b->real.format && a->real.bits == b->real.bits &&
               a->real.high_bits == b->real.high_bits;
    case OPERAND_PREDICATE:
        return a->predicate == b->predicate;
    case OPERAND_INTRINSIC:
        return a->intrinsic == b->intrinsic;
    case OPERAND_BLOCK:
        return a->block == b->block;
    case OPERAND_FRAME_INDEX:
        return a->index == b->index;
    case OPERAND_GLOBAL:
        return a->global == b->global && a->offset == b->offset;
    case OPERAND_SHUFFLE_MASK:
        return a->mask.count == b->mask.count &&
               memcmp(a->mask.indices, b->mask.indices, a->mask.count * sizeof(int32_t)) == 0;
    default:
        return false;
    }
}

static bool loads_same_constant(const Instr *a, const Instr *b)
{
    uint32_t wanted = MEMORY_INVARIANT | MEMORY_DEREFERENCEABLE;
    return a->opcode >= G_LOAD && a->opcode <= G_ZEXTLOAD && a->memory_count == 1 &&
           b->memory_count == 1 && type_bits(a->memory[0]->type) == type_bits(b->memory[0]->type) &&
           (a->memory[0]->flags & b->memory[0]->flags & wanted) == wanted &&
           !((a->memory[0]->flags | b->memory[0]->flags) & MEMORY_VOLATILE);
}

bool regs_have_same_value(const Function *function, Reg a, Reg b)
{
    bool is_same_reg = reg_equal(a, b);
    a = reg_through_copies(function, a);
    b = reg_through_copies(function, b);
    const Instr *x = reg_def(function, a);
    const Instr *y = reg_def(function, b);
    if (!x || !y || x == y)
        return x && is_same_reg;
    if (x->opcode != y->opcode || x->operand_count != y->operand_count ||
        (instr_is(x, OPCODE_LOADS | OPCODE_STORES) && !loads_same_constant(x, y)))
        return false;
    for (unsigned i = 0; i < x->operand_count; i++)
        if (!operands_agree(&x->operands[i], &y->operands[i]))
            return false;
    return operand_index(reg_first_operand(function, a)) ==
           operand_index(reg_first_operand(function, b));
}

static const Instr *vector_def(const Function *function, Reg reg)
{
    const Instr *def = def_through_copies(function, reg);
    bool lists_elements =
        def && (def->opcode == G_BUILD_VECTOR || def->opcode == G_CONCAT_VECTORS ||
                def->opcode == G_BUILD_VECTOR_TRUNC);
    return lists_elements ? def : NULL;
}

// Gives an element that stands for all, or NO_REG. Float constants count as their bits.
static Reg splat_element(const Function *function, Reg reg, bool allows_undef)
{
    const Instr *vector = vector_def(function, reg);
    Reg first = NO_REG;
    WideInt common;
    for (unsigned i = 1; vector && i < vector->operand_count; i++) {
        Reg element = instr_reg(vector, i);
        if (allows_undef && reg_is_undef(function, element))
            continue;
        if (vector->opcode == G_CONCAT_VECTORS)
            element = splat_element(function, element, allows_undef);
        const Instr *extension = def_with_opcode(function, element, G_ANYEXT);
        if (extension)
            element = instr_reg(extension, 1);
        WideInt value;
        if (!reg_constant_bits(function, element, &value) ||
            (reg_is_valid(first) && !wide_equal(value, common)))
            return NO_REG;
        first = reg_is_valid(first) ? first : element;
        common = value;
    }
    return first;
}

bool reg_splat(const Function *function, Reg reg, WideInt *value)
{
    Type type = reg_type(function, reg);
    if (!type_is_vector(type))
        return reg_constant_through_casts(function, reg, value);
    if (!reg_constant_through_casts(function, splat_element(function, reg, false), value))
        return false;
    *value = wide_zext(function->arena, *value, type_element_bits(type));
    return true;
}

bool reg_float_splat(const Function *function, Reg reg, bool allows_undef, Float *value)
{
    if (type_is_vector(reg_type(function, reg)))
        reg = splat_element(function, reg, allows_undef);
    const Instr *def = reg_def(function, reg);
    for (unsigned left = MAX_NESTING; def && def->opcode == OP_COPY && left > 0; left--)
        def = reg_def(function, instr_reg(def, 1));
    return def && reg_float_constant(function, instr_result(def), value) &&
           float_has_arithmetic(value->format);
}

static bool is_constant_scalar(const Instr *def)
{
    return def && (def->opcode == G_CONSTANT || def->opcode == G_FCONSTANT ||
                   def->opcode == G_IMPLICIT_DEF);
}

bool reg_is_any_constant(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    if (!def || (def->opcode != G_BUILD_VECTOR && def->opcode != G_BUILD_VECTOR_TRUNC))
        return is_constant_scalar(def);
    for (unsigned i = 1; i < def->operand_count; i++)
        if (!is_constant_scalar(reg_def(function, instr_reg(def, i))))
            return false;
    return true;
}

WideIntList reg_constant_elements(const Function *function, Reg reg)
{
    const Instr *vector = def_with_opcode(function, reg, G_BUILD_VECTOR);
    RegList elements =
        vector ? instr_regs_from(vector, 1) : REGS(reg_through_copies(function, reg));
    WideIntList values = {0};
    for (unsigned i = 0; i < elements.count; i++) {
        WideInt value;
        if (!reg_constant(function, elements.items[i], &value))
            return (WideIntList){0};
        VEC_PUSH(function->arena, &values, value);
    }
    return values;
}
