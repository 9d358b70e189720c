// Writes instructions, and finds or makes their operands.
#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/generate/generator.h"

static void add_formatted(Generator *g, Buffer *line, const char *format, va_list arguments)
{
    put_format_list(line, format, arguments);
    VEC_PUSH(g->arena, &g->lines, buffer_keep(g->arena, line));
}

void add_line(Generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(g, &(Buffer){0}, format, arguments);
    va_end(arguments);
}

Value new_value(Generator *g, Type type)
{
    VEC_PUSH(g->arena, &g->values,
             (Value){text_format(g->arena, "%%%u", g->values.count).data, type});
    return VEC_LAST(&g->values);
}

static Values put_results(Buffer *line, Generator *g, const Type *types, unsigned count,
                          bool is_alike)
{
    Values results = {0};
    for (unsigned i = 0; i < count; i++) {
        Value value = new_value(g, types[is_alike ? 0 : i]);
        put_format(line, "%s:_(%s)%s", value.name, type_text(g, value.type),
                   i + 1 < count ? ", " : " = ");
        VEC_PUSH(g->arena, &results, value);
    }
    return results;
}

Value emit(Generator *g, Type type, const char *format, ...)
{
    Buffer line = {0};
    Value value = put_results(&line, g, &type, 1, true).items[0];
    va_list arguments;
    va_start(arguments, format);
    add_formatted(g, &line, format, arguments);
    va_end(arguments);
    return value;
}

Value emit_operation(Generator *g, Operation operation)
{
    Buffer line = {0};
    Values results = put_results(&line, g, operation.results, operation.result_count,
                                 operation.opcode == G_UNMERGE_VALUES);
    put_text(&line, operation.text);
    VEC_PUSH(g->arena, &g->lines, buffer_keep(g->arena, &line));
    for (unsigned i = 0; i < results.count; i++) {
        VEC_PUSH(g->arena, &g->scope.results, results.items[i]);
        VEC_PUSH(g->arena, &g->scope.unused, results.items[i]);
    }
    if (operation.opcode != G_PHI && operation.opcode != G_MEMCPY_INLINE)
        VEC_PUSH(g->arena, &g->scope.history, operation);
    return results.count > 0 ? results.items[0] : (Value){0};
}

Values emit_unmerge(Generator *g, Type piece, Value whole)
{
    Buffer line = {0};
    Values pieces = put_results(&line, g, &piece, type_bits(whole.type) / type_bits(piece), true);
    put_format(&line, "G_UNMERGE_VALUES %s", whole.name);
    VEC_PUSH(g->arena, &g->lines, buffer_keep(g->arena, &line));
    return pieces;
}

Value emit_list(Generator *g, Type type, const char *opcode, Values sources)
{
    Buffer list = {0};
    for (unsigned i = 0; i < sources.count; i++)
        put_format(&list, "%s%s", i > 0 ? ", " : "", sources.items[i].name);
    return emit(g, type, "%s %s", opcode, buffer_keep(g->arena, &list).data);
}

int64_t random_number(Generator *g)
{
    if (chance(g, 10))
        return (int64_t)random_word(&g->random);
    return ONE_OF(g, int64_t, 0, 0, 1, 1, -1, -1, 2, 2, 3, 4, 5, 6, 7, 8, 10, 14, 15, 16, 16, 24,
                  31, 32, 33, 63, 64, 255, 255, 256, 4096, 0xff00, 0xffff, 0xffff, -2, -4, -7, -16,
                  -17, -64, -256, -0x10000, 0x80000000, 0xffffffff, -0x100000000);
}

// Now and then a vector is no splat.
Value constant_of(Generator *g, Type type, int64_t number)
{
    unsigned bits = type_bits(type);
    if (!type_is_vector(type))
        return emit(g, type, "G_CONSTANT i%u %lld", bits,
                    (long long)(bits < 64 ? sign_extend((uint64_t)number, bits) : number));
    bool is_splat = chance(g, 85);
    Values elements = {0};
    for (unsigned i = 0; i < type_element_count(type); i++) {
        Value element = constant_of(g, type_element(type), is_splat ? number : random_number(g));
        VEC_PUSH(g->arena, &elements, element);
    }
    return emit_list(g, type, "G_BUILD_VECTOR", elements);
}

Value float_constant_of(Generator *g, Type type, const char *number)
{
    unsigned bits = type_element_bits(type);
    if (!number)
        number =
            random_word_of(g, "0.0 -0.0 1.0 1.0 -1.0 0.5 2.0 4.0 8.0 -2.0 -16.0 3.0 0.25 -3.25 "
                              "1024.0 0x7FF8000000000000 0x7FF0000000000000")
                .data;
    Value element = emit(g, type_element(type), "G_FCONSTANT %s %s",
                         bits == 16   ? "half"
                         : bits == 32 ? "float"
                                      : "double",
                         number);
    Values elements = {0};
    while (elements.count < type_element_count(type))
        VEC_PUSH(g->arena, &elements, element);
    return type_is_vector(type) ? emit_list(g, type, "G_BUILD_VECTOR", elements) : element;
}

static const char *registers_text(Generator *g, RegFile file, unsigned first, Type type)
{
    Buffer text = {0};
    put_char(&text, '$');
    amdgpu_put_reg_name(&text, amdgpu_regs(file, first, type_bits(type) / 32));
    return buffer_keep(g->arena, &text).data;
}

static Value from_registers(Generator *g, Type type)
{
    bool is_uniform = chance(g, g->uniform_share);
    unsigned first = is_uniform ? 4 * below(g, 8) : 2 * below(g, 32);
    Value value = emit(g, type, "COPY %s",
                       registers_text(g, is_uniform ? FILE_SGPR : FILE_VGPR, first, type));
    if (g->block > 0 || g->recipe->is_executable) {
        Text line = VEC_POP(&g->lines);
        VEC_PUSH(g->arena, &g->arguments, line);
    }
    return value;
}

Value argument_of(Generator *g, Type type)
{
    // llc hangs on taking a register apart into four bytes.
    if (fills_registers(type_bits(type)) && !type_equal(type, vector_type(4, scalar_type(8))))
        return from_registers(g, type);
    unsigned bits = (unsigned)round_up(type_bits(type), 32);
    while (!type_is_vector(type) && !fills_registers(bits))
        bits += 32;
    if (!type_is_vector(type))
        return emit(g, type, "G_TRUNC %s", from_registers(g, scalar_type(bits)).name);
    if (type_element_bits(type) < 32 && fills_registers(32 * type_element_count(type)) &&
        chance(g, 70))
        return emit(g, type, "G_TRUNC %s", from_registers(g, type_with_element(type, S32)).name);
    Values elements = {0};
    while (elements.count < type_element_count(type)) {
        Value element = argument_of(g, type_element(type));
        VEC_PUSH(g->arena, &elements, element);
    }
    return emit_list(g, type, "G_BUILD_VECTOR", elements);
}

// Among the last `reach` of that type. Its name is NULL if there is none.
static Value earlier_value(Generator *g, Values values, Type type, unsigned reach)
{
    Values fitting = {0};
    for (unsigned i = values.count; i-- > 0 && fitting.count < reach;)
        if (type_equal(values.items[i].type, type))
            VEC_PUSH(g->arena, &fitting, values.items[i]);
    return fitting.count > 0 ? fitting.items[below(g, fitting.count)] : (Value){0};
}

Value value_of(Generator *g, Type type, unsigned constant_share)
{
    Values *unused = &g->scope.unused;
    Value value = earlier_value(g, g->scope.results, type, 2);
    if (value.name && chance(g, 75)) {
        for (unsigned i = 0; i < unused->count; i++)
            if (unused->items[i].name == value.name)
                unused->items[i] = unused->items[--unused->count];
        return value;
    }
    value = earlier_value(g, g->scope.inputs, type, 8);
    if (value.name && chance(g, g->sharing * 7 / 10))
        return value;
    if (is_integer_type(type) && chance(g, constant_share))
        value = constant_of(g, type, random_number(g));
    else if (chance(g, g->recipe->is_executable ? 1 : 4))
        value = emit(g, type, "G_IMPLICIT_DEF");
    else
        value = argument_of(g, type);
    VEC_PUSH(g->arena, &g->scope.inputs, value);
    return value;
}

Value float_value_of(Generator *g, Type type)
{
    return chance(g, 10) ? float_constant_of(g, type, NULL) : value_of(g, type, 0);
}

Value load_of(Generator *g, Type type)
{
    if (type_bits(type) % 8 != 0)
        return argument_of(g, type);
    unsigned space = ONE_OF(g, unsigned, 1, 1, 3, 4);
    Type narrow = scalar_type(ONE_OF(g, unsigned, 8, 16, 32));
    bool extends = type_is_scalar(type) && type_bits(narrow) < type_bits(type) && chance(g, 60);
    const char *opcode =
        random_word_of(g, extends ? "G_LOAD G_ZEXTLOAD G_SEXTLOAD" : "G_LOAD").data;
    Value address = argument_of(g, pointer_in(space));
    bool is_volatile = chance(g, 10);
    return emit(g, type, "%s %s :: (%sload (%s), align %u, addrspace %u)", opcode, address.name,
                is_volatile ? "volatile " : "", type_text(g, extends ? narrow : type),
                ONE_OF(g, unsigned, 1, 4, 4), space);
}

Value perhaps_kept(Generator *g, Value value, unsigned percent)
{
    if (chance(g, percent))
        VEC_PUSH(g->arena, &g->kept, value);
    return value;
}

// In executable code each value gets registers of its own, so that all can be compared.
const char *pass_on(Generator *g, Value value)
{
    unsigned bits = type_bits(value.type);
    bool is_extended = bits % 32 != 0 && (g->recipe->is_executable || chance(g, 80));
    if (is_extended && type_element_bits(value.type) < 32)
        value = emit(g, type_with_element(value.type, S32), "%s %s",
                     random_word_of(g, "G_ANYEXT G_ANYEXT G_ZEXT G_SEXT").data, value.name);
    else if (is_extended && type_is_scalar(value.type))
        value = emit(g, scalar_type((unsigned)pow2_ceil(bits)), "G_ANYEXT %s", value.name);
    if (!fills_registers(type_bits(value.type)) || g->depth > 0 ||
        (!g->recipe->is_executable && chance(g, 20)) || g->next_output + 32 > 256)
        return value.name;
    const char *registers = registers_text(g, FILE_VGPR, g->next_output, value.type);
    if (g->recipe->is_executable)
        g->next_output += (unsigned)round_up(type_bits(value.type) / 32, 2);
    add_line(g, "%s = COPY %s", registers, value.name);
    return registers;
}
