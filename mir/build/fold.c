// Operands count as constant only where a constant defines them directly, with no copy between.
#include "mir/build/fold.h"

#include "mir/analysis/query.h"
#include "mir/build/ops.h"
#include "mir/core/arithmetic.h"

// Computes one element of the result from one element of each register source.
typedef bool (*FoldElement)(Builder *b, const InstrRequest *request, const Reg *elements,
                            WideInt *result);

static unsigned result_bits(const Builder *b, const InstrRequest *request)
{
    return type_element_bits(dest_type(b, request->dests[0]));
}

static bool constant_bits(Builder *b, Reg reg, WideInt *value)
{
    Float real;
    if (!reg_float_constant(b->function, reg, &real))
        return reg_constant(b->function, reg, value);
    *value = float_to_bits(b->arena, real);
    return true;
}

static bool fold_binary(Builder *b, const InstrRequest *request, const Reg *elements,
                        WideInt *result)
{
    WideInt x;
    WideInt y;
    if (!constant_bits(b, elements[1], &y) || !constant_bits(b, elements[0], &x))
        return false;
    return evaluate_binary(b->arena, request->opcode, x, y, result);
}

static bool fold_compare(Builder *b, const InstrRequest *request, const Reg *elements,
                         WideInt *result)
{
    WideInt x;
    WideInt y;
    if (!reg_constant(b->function, elements[0], &x) || !reg_constant(b->function, elements[1], &y))
        return false;
    bool holds = predicate_holds(request->sources[0].predicate, x, y);
    *result = wide_unsigned(b->arena, result_bits(b, request), holds);
    return true;
}

static bool fold_unary(Builder *b, const InstrRequest *request, const Reg *elements,
                       WideInt *result)
{
    WideInt x;
    if (!reg_constant(b->function, elements[0], &x))
        return false;
    if (request->opcode == G_SEXT_INREG) {
        WideInt field = wide_zext(b->arena, x, (unsigned)request->sources[1].imm);
        *result = wide_sext(b->arena, field, x.bits);
        return true;
    }
    unsigned count = request->opcode == G_CTLZ ? wide_leading_zeros(x) : wide_trailing_zeros(x);
    *result = wide_unsigned(b->arena, result_bits(b, request), count);
    return true;
}

static Reg build_folded_vector(Builder *b, const InstrRequest *request, FoldElement fold,
                               RegList sources)
{
    const Instr *vectors[2];
    for (unsigned i = 0; i < sources.count; i++) {
        vectors[i] = def_with_opcode(b->function, sources.items[i], G_BUILD_VECTOR);
        if (!vectors[i])
            return NO_REG;
    }

    Type type = dest_type(b, request->dests[0]);
    WideInt *values = ARENA_ARRAY(b->arena, WideInt, type_element_count(type));
    for (unsigned element = 0; element < type_element_count(type); element++) {
        Reg operands[2] = {0};
        for (unsigned i = 0; i < sources.count; i++) {
            if (1 + element >= vectors[i]->operand_count)
                return NO_REG;
            operands[i] = instr_reg(vectors[i], 1 + element);
        }
        if (!fold(b, request, operands, &values[element]))
            return NO_REG;
    }

    RegList elements = {0};
    for (unsigned element = 0; element < type_element_count(type); element++)
        VEC_PUSH(b->arena, &elements, build_wide_constant(b, type_element(type), values[element]));
    return build_vector(b, request->dests[0], elements);
}

static Reg build_folded_elements(Builder *b, const InstrRequest *request, FoldElement fold,
                                 RegList sources)
{
    if (type_is_vector(type_of(b, sources.items[0])))
        return request->opcode == G_SEXT_INREG ? NO_REG
                                               : build_folded_vector(b, request, fold, sources);
    WideInt value;
    if (!fold(b, request, sources.items, &value))
        return NO_REG;
    return build_wide_constant(b, request->dests[0], value);
}

static Reg build_folded_float(Builder *b, const InstrRequest *request, FloatOperation operation)
{
    Float x;
    Float y;
    if (!reg_float_constant(b->function, request->sources[1].reg, &y) ||
        !reg_float_constant(b->function, request->sources[0].reg, &x) ||
        !float_has_arithmetic(x.format) || (x.format != y.format && operation != FLOAT_COPYSIGN))
        return NO_REG;
    bool is_choice = operation == FLOAT_MINNUM || operation == FLOAT_MAXNUM;
    if (is_choice && (float_is_signaling(x) || float_is_signaling(y)))
        return NO_REG;
    return build_exact_fconstant(b, request->dests[0], float_apply(operation, x, y));
}

static Reg build_folded_conversion(Builder *b, const InstrRequest *request)
{
    WideInt x;
    FloatFormat format;
    if (!reg_constant(b->function, request->sources[0].reg, &x) ||
        !float_format_of_bits(result_bits(b, request), &format) || !float_has_arithmetic(format))
        return NO_REG;
    Float value = float_from_int(b->arena, format, x, request->opcode == G_SITOFP);
    return build_exact_fconstant(b, request->dests[0], value);
}

Reg build_folded(Builder *b, const InstrRequest *request)
{
    const Operand *sources = request->sources;
    FloatOperation operation;
    if (opcode_float_operation(request->opcode, &operation))
        return build_folded_float(b, request, operation);

    switch (request->opcode) {
    case G_ICMP:
        return build_folded_elements(b, request, fold_compare,
                                     REGS(sources[1].reg, sources[2].reg));
    case G_SEXT_INREG:
    case G_CTLZ:
    case G_CTTZ:
        return build_folded_elements(b, request, fold_unary, REGS(sources[0].reg));
    case G_SITOFP:
    case G_UITOFP:
        return build_folded_conversion(b, request);
    case G_PTR_ADD:
        if (b->function->target->is_non_integral(type_address_space(type_of(b, sources[0].reg))))
            return NO_REG;
        break;
    default:
        break;
    }
    if (!opcode_is_plain_binary(request->opcode))
        return NO_REG;
    return build_folded_elements(b, request, fold_binary, REGS(sources[0].reg, sources[1].reg));
}
