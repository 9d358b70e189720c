// Reads memory operands.
#include "mir/core/limits.h"
#include "mir/support/bits.h"
#include "mir/text/function_info.h"

static uint32_t parse_memory_flags(const Parser *parser, Scanner *in)
{
    uint32_t flags = 0;
    for (;;) {
        int index = scan_choice(in, memory_flag_names);
        if (index >= 0)
            flags |= (uint32_t)MEMORY_VOLATILE << index;
        else if (scan_char(in, 0) == '"')
            flags |=
                named_value(in, parser->target->memory_flags, scan_string(in), "target MMO flag");
        else
            break;
    }
    if (scan_accept_word(in, "load"))
        flags |= MEMORY_LOAD;
    if (scan_accept_word(in, "store"))
        flags |= MEMORY_STORE;
    if (!(flags & (MEMORY_LOAD | MEMORY_STORE)))
        scan_expected(in, "'load' or 'store' memory operation");
    return flags;
}

static AtomicOrdering parse_ordering(Scanner *in)
{
    int index = scan_choice(in, ordering_names);
    return index < 0 ? ORDERING_NOT_ATOMIC : (AtomicOrdering)index;
}

static Type parse_memory_type(Parser *parser, Scanner *in)
{
    if (scan_accept_word(in, "unknown-size"))
        return NO_TYPE;
    if (char_is(scan_char(in, 0), CHAR_DIGIT))
        return scalar_type(8 * (unsigned)scan_unsigned(in, MAX_SCALAR_BITS / 8));
    if (!scan_accept(in, '('))
        scan_expected(in, "the type in brackets, or 'unknown-size', after the memory operation");
    Type type = parse_type(parser, in);
    scan_expect(in, ')');
    return type;
}

// A pointer constant of LLVM IR in backquotes. The name is what follows its type.
static const IrValue *parse_ir_constant(const Parser *parser, Scanner *in)
{
    const char *start = in->at;
    const char *end = memchr(start + 1, '`', (size_t)(in->end - start - 1));
    if (!end)
        scan_fail(in, start, "this backquote is never closed");
    Scanner constant = scan_within(in, text_between(start + 1, end));
    scan_move(in, end + 1);
    IrType type = ir_read_type(&constant, parser->module);
    if (!type.is_pointer || scan_is_done(&constant))
        scan_fail(in, start, "expected a pointer IR value");
    if (scan_char(&constant, 0) == '@')
        return ir_read_global(&constant, parser->module);
    IrValue value = {IR_CONSTANT, scan_rest(&constant), .address_space = type.address_space};
    return arena_copy(in->arena, &value, sizeof value);
}

static MemoryBase parse_custom_base(const Parser *parser, Scanner *in)
{
    Text name = scan_string(in);
    for (const char *const *known = parser->target->function_info->custom_base_names; *known;
         known++)
        if (text_is(name, *known))
            return (MemoryBase){BASE_TARGET_CUSTOM, .name = *known};
    scan_fail(in, name.data, "unknown custom pseudo source value '%.*s'", TEXT_ARG(name));
}

static MemoryBase parse_base(Parser *parser, Scanner *in)
{
    if (scan_accept_prefix(in, "%ir."))
        return (MemoryBase){BASE_IR_VALUE, .value = parse_ir_local(parser, in, false)};
    if (scan_char(in, 0) == '@')
        return (MemoryBase){BASE_IR_VALUE, .value = ir_read_global(in, parser->module)};
    if (scan_char(in, 0) == '`')
        return (MemoryBase){BASE_IR_VALUE, .value = parse_ir_constant(parser, in)};
    if (scan_char(in, 0) == '%')
        return (MemoryBase){BASE_STACK_OBJECT, .frame_index = parse_frame_reference(parser, in)};
    if (scan_accept_word(in, "unknown-address"))
        return (MemoryBase){BASE_UNKNOWN};
    if (scan_accept_word(in, "custom"))
        return parse_custom_base(parser, in);
    if (scan_accept_word(in, "call-entry")) {
        if (scan_accept_prefix(in, "&"))
            return (MemoryBase){BASE_CALL_ENTRY_SYMBOL,
                                .name = text_copy(in->arena, scan_name(in)).data};
        return (MemoryBase){BASE_CALL_ENTRY_GLOBAL, .value = ir_read_global(in, parser->module)};
    }
    int index = scan_choice(in, memory_base_names);
    if (index < 0)
        scan_expected(in, "an IR value reference");
    return (MemoryBase){(MemoryBaseKind)(BASE_STACK + index)};
}

static void parse_address(Parser *parser, Scanner *in, MemoryOperand *memory)
{
    if (!char_is(scan_char(in, 0), CHAR_WORD))
        return;
    scan_expect_word(in, memory_preposition(memory->flags));
    memory->base = parse_base(parser, in);
    memory->offset = parse_offset(in);
    if (memory->base.kind == BASE_IR_VALUE)
        memory->address_space = memory->base.value->address_space;
    else if (memory->base.kind != BASE_UNKNOWN)
        memory->address_space =
            parser->target->function_info->base_address_space(memory->base.kind);
}

static void parse_property(Parser *parser, Scanner *in, MemoryOperand *memory)
{
    const char *start = in->at;
    if (scan_accept_word(in, "addrspace")) {
        memory->address_space = (uint32_t)scan_unsigned(in, MAX_ADDRESS_SPACE);
    } else if (scan_accept_word(in, "align")) {
        memory->base_align = parse_alignment(in);
        if ((uint64_t)memory->offset & (memory->base_align - 1))
            scan_fail(in, start, "specified alignment is more aligned than offset");
    } else if (scan_accept_word(in, "basealign")) {
        memory->base_align = parse_alignment(in);
    } else {
        const Field *field = memory_metadata_fields;
        while (field->key.size > 0 && !scan_accept_word(in, field->key.data))
            field++;
        if (field->key.size == 0)
            scan_expected(in,
                          "'align', 'addrspace', '!tbaa', '!alias.scope', '!noalias' or '!range'");
        *(const Metadata **)field_member(field, memory) = parse_metadata(parser, in);
    }
}

const MemoryOperand *parse_memory_operand(Parser *parser, Scanner *in)
{
    MemoryOperand *memory = ARENA_NEW(in->arena, MemoryOperand);
    scan_expect(in, '(');
    memory->flags = parse_memory_flags(parser, in);
    if (scan_accept_word(in, "syncscope")) {
        scan_expect(in, '(');
        memory->sync_scope = scan_string(in);
        scan_expect(in, ')');
    }
    memory->ordering = parse_ordering(in);
    memory->failure_ordering = parse_ordering(in);
    memory->type = parse_memory_type(parser, in);
    memory->base_align = pow2_ceil(MAX(type_bytes(memory->type), 1));
    parse_address(parser, in, memory);
    while (scan_accept(in, ','))
        parse_property(parser, in, memory);
    scan_expect(in, ')');
    return memory;
}
