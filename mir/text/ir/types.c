// Reads an LLVM IR type for its size and alignment. All but wide integers are naturally aligned.
#include "mir/core/limits.h"
#include "mir/support/bits.h"
#include "mir/text/ir/ir.h"

enum { MAX_INTEGER_ALIGN = 8, MAX_INTEGER_BITS = 1 << 23 };

static IrType read_type(Scanner *in, const Module *module, unsigned depth, uint64_t *bits);

static IrType aligned_type(uint64_t bits, uint64_t max_align)
{
    uint64_t bytes = divide_ceil(bits, 8);
    uint64_t align = MAX(MIN(pow2_ceil(bytes), max_align), 1);
    return (IrType){.size = round_up(bytes, align), .align = align};
}

static IrType pointer_into(const Module *module, unsigned address_space, uint64_t *bits)
{
    *bits = module->target->pointer_bits(address_space);
    IrType type = aligned_type(*bits, UINT64_MAX);
    type.is_pointer = true;
    type.address_space = address_space;
    return type;
}

bool ir_read_address_space(Scanner *in, unsigned *address_space)
{
    if (!scan_accept_word(in, "addrspace"))
        return false;
    scan_expect(in, '(');
    *address_space = (unsigned)scan_unsigned(in, MAX_ADDRESS_SPACE);
    scan_expect(in, ')');
    return true;
}

// After the '{'.
static IrType read_struct(Scanner *in, const Module *module, unsigned depth, bool is_packed)
{
    IrType type = {.align = 1};
    while (!scan_accept(in, '}')) {
        uint64_t bits = 0;
        IrType member = read_type(in, module, depth + 1, &bits);
        uint64_t align = is_packed ? 1 : member.align;
        type.size = round_up(type.size, align) + member.size;
        type.align = MAX(type.align, align);
        scan_accept(in, ',');
    }
    if (is_packed)
        scan_expect(in, '>');
    type.size = round_up(type.size, type.align);
    return type;
}

// After the '[' or '<'.
static IrType read_sequence(Scanner *in, const Module *module, unsigned depth, char closer)
{
    if (scan_accept_word(in, "vscale"))
        scan_expect_word(in, "x");
    uint64_t count = scan_unsigned(in, UINT64_MAX);
    scan_expect_word(in, "x");
    uint64_t bits = 0;
    IrType element = read_type(in, module, depth + 1, &bits);
    scan_expect(in, closer);
    if (closer == ']')
        return (IrType){.size = count * element.size, .align = element.align};
    return aligned_type(count * bits, UINT64_MAX);
}

// Each is measured once, while the module is read.
static IrType read_named_type(Scanner *in, const Module *module, unsigned depth)
{
    const char *start = in->at++;
    Text name = scan_name(in);
    NamedType *named = map_get(&module->types, name);
    if (!named)
        scan_fail(in, start, "use of undefined type '%%%.*s'", TEXT_ARG(name));
    if (!named->is_measured) {
        Scanner definition = scan_within(in, named->text);
        uint64_t bits = 0;
        named->type = read_type(&definition, module, depth + 1, &bits);
        named->is_measured = true;
    }
    return named->type;
}

static const char *const simple_types[] = {"half",      "bfloat",   "float", "double", "fp128",
                                           "ppc_fp128", "x86_fp80", "void",  "opaque", "token",
                                           "metadata",  "label",    NULL};

bool ir_type_is_next(const Scanner *in)
{
    Scanner ahead = *in;
    char first = scan_char(in, 0);
    return (first && strchr("{[<%", first)) ||
           (first == 'i' && char_is(scan_char(in, 1), CHAR_DIGIT)) ||
           scan_accept_word(&ahead, "ptr") || scan_accept_word(&ahead, "target") ||
           scan_choice(&ahead, simple_types) >= 0;
}

static IrType read_simple_type(Scanner *in, const Module *module, uint64_t *bits)
{
    static const uint8_t sizes[COUNT_OF(simple_types)] = {16, 16, 32, 64, 128, 128, 80};
    int index = scan_choice(in, simple_types);
    if (index >= 0) {
        *bits = sizes[index];
        return aligned_type(*bits, UINT64_MAX);
    }
    if (scan_accept_word(in, "ptr")) {
        unsigned address_space = 0;
        ir_read_address_space(in, &address_space);
        return pointer_into(module, address_space, bits);
    }
    if (scan_accept_word(in, "target")) // the only sized one is a named barrier
        return (IrType){.size = text_contains(scan_skip(in), "named.barrier") ? 16 : 0,
                        .align = 16};
    if (scan_char(in, 0) != 'i' || !char_is(scan_char(in, 1), CHAR_DIGIT))
        scan_expected(in, "an LLVM IR type");
    in->at++;
    *bits = scan_unsigned(in, MAX_INTEGER_BITS);
    return aligned_type(*bits, MAX_INTEGER_ALIGN);
}

// `bits` is set for what can be a vector's element.
static IrType read_type(Scanner *in, const Module *module, unsigned depth, uint64_t *bits)
{
    if (depth > MAX_NESTING)
        scan_fail(in, in->at, "this type is nested too deeply, or contains itself");
    IrType type;
    if (scan_accept(in, '{'))
        type = read_struct(in, module, depth, false);
    else if (scan_accept(in, '['))
        type = read_sequence(in, module, depth, ']');
    else if (scan_accept(in, '<'))
        type = scan_accept(in, '{') ? read_struct(in, module, depth, true)
                                    : read_sequence(in, module, depth, '>');
    else if (scan_char(in, 0) == '%')
        type = read_named_type(in, module, depth);
    else
        type = read_simple_type(in, module, bits);

    // The old spelling of pointers, `i32 addrspace(1)*`.
    for (;;) {
        Scanner ahead = *in;
        unsigned address_space = 0;
        ir_read_address_space(&ahead, &address_space);
        if (!scan_accept(&ahead, '*'))
            return type;
        *in = ahead;
        type = pointer_into(module, address_space, bits);
    }
}

IrType ir_read_type(Scanner *in, const Module *module)
{
    uint64_t bits = 0;
    return read_type(in, module, 0, &bits);
}
