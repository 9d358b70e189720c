// Finds the arguments, instructions and blocks of an LLVM IR function, for `%ir.` and `%ir-block.`.
#include "mir/text/ir/ir.h"

typedef struct {
    IrLocals *locals;
    bool in_block;
} LocalsReader;

// `name` is as written, without the '%'; empty if there is none.
static IrValue *add_local(const Scanner *in, IrLocals *locals, IrValueKind kind, Text name)
{
    IrValue *value = ARENA_NEW(in->arena, IrValue);
    value->kind = kind;
    if (name.size > 0 && !char_is(name.data[0], CHAR_DIGIT)) {
        Scanner spelling = scan_within(in, name);
        value->name = scan_name(&spelling);
        map_put(in->arena, &locals->named, value->name, value);
        return value;
    }
    // The IR may skip numbers, but MIR counts without gaps.
    char *end = (char *)arena_alloc(in->arena, 16) + 16;
    char *digit = end;
    for (uint32_t number = locals->numbered.count; number > 0 || digit == end; number /= 10)
        *--digit = (char)('0' + number % 10);
    value->name = text_between(digit, end);
    value->is_numbered = true;
    VEC_PUSH(in->arena, &locals->numbered, value);
    return value;
}

// From after its type. Gives its name.
static Text read_parameter(Scanner *in, IrDetails *details)
{
    Text name = {0};
    while (!scan_is_done(in) && !scan_accept(in, ',')) {
        if (scan_accept(in, '%'))
            name = scan_skip(in);
        else
            ir_read_attribute(in, &details->attributes);
    }
    return name;
}

static void read_parameters(Scanner *in, const Module *module, IrLocals *locals)
{
    while (!scan_is_done(in) && !scan_accept_word(in, "...")) {
        IrType type = ir_read_type(in, module);
        IrDetails *details = ARENA_NEW(in->arena, IrDetails);
        IrValue *argument = add_local(in, locals, IR_ARGUMENT, read_parameter(in, details));
        argument->address_space = type.address_space;
        argument->details = details;
    }
}

void put_ir_signature(Buffer *out, const Function *function)
{
    const IrDetails *details = function->ir->details;
    put_format(out, "%.*s (", TEXT_ARG(details->return_type));
    jmp_buf escape;
    Scanner in = {NULL, NULL, 0, function->source, function->diagnostics, function->arena, &escape};
    if (setjmp(escape))
        return;
    if (details->parameters.size > 0)
        scan_start(&in, details->parameters);
    while (!scan_is_done(&in)) {
        const char *start = in.at;
        if (!scan_accept_word(&in, "..."))
            ir_read_type(&in, function->module);
        put_text(out, text_trim(text_between(start, in.at)));
        read_parameter(&in, &(IrDetails){0});
        put_string(out, scan_is_done(&in) ? "" : ", ");
    }
    put_char(out, ')');
}

static const IrDetails *read_attachments(Scanner line, const Module *module)
{
    if (!memchr(line.at, '!', (size_t)(line.end - line.at)))
        return NULL;
    IrDetails *details = ARENA_NEW(line.arena, IrDetails);
    MetadataTable table = {.outer = &module->metadata};
    while (!scan_is_done(&line)) {
        if (*scan_skip(&line).data != '!')
            continue;
        Text name = scan_word(&line);
        if (!metadata_link_is_next(&line))
            continue;
        MetadataLink link = metadata_read_link(&line, &table);
        link.field = name;
        VEC_PUSH(line.arena, &details->attachments, link);
    }
    return details;
}

// Steps past the next such token outside brackets, if there is one.
static void skip_past(Scanner *in, const char *token)
{
    while (!scan_is_done(in) && !text_is(scan_skip(in), token))
        continue;
}

// The address space of an instruction's result, if that is a pointer. The cursor is past the
// opcode.
static unsigned result_address_space(Scanner *in, Text opcode)
{
    if (text_is(opcode, "getelementptr") || text_is(opcode, "alloca") ||
        text_is(opcode, "atomicrmw"))
        skip_past(in, ",");
    else if (text_ends_with(opcode, "cast") || text_is(opcode, "inttoptr"))
        skip_past(in, "to");

    // It is the first pointer type of what remains, even within a vector or a struct.
    bool looks_inside = text_starts_with(opcode, "extract");
    unsigned address_space = 0;
    while (!scan_is_done(in) && !ir_read_address_space(in, &address_space)) {
        if (looks_inside && (scan_accept(in, '<') || scan_accept(in, '{') || scan_accept(in, '[')))
            continue;
        if (text_is(scan_skip(in), "ptr")) {
            ir_read_address_space(in, &address_space);
            break;
        }
    }
    return address_space;
}

// Has an instruction that is given no name a result, and so a number?
static bool has_result(Scanner in)
{
    static const char *const silent[] = {"store",  "fence",   "to",           "unwind", "catch",
                                         "filter", "cleanup", "uselistorder", NULL};
    if (!char_is(scan_char(&in, 0), CHAR_WORD) || scan_choice(&in, silent) >= 0)
        return false;
    while (!scan_is_done(&in))
        if (text_is(scan_skip(&in), "void"))
            return false;
    return true;
}

static void read_statement(Scanner *in, LocalsReader *reader)
{
    static const char *const terminators[] = {"ret",    "br",          "switch", "indirectbr",
                                              "resume", "unreachable", NULL};
    Scanner ahead = *in;
    Text label = scan_skip(&ahead);
    if (scan_accept(&ahead, ':')) {
        add_local(in, reader->locals, IR_BLOCK, label);
        reader->in_block = true;
        *in = ahead;
        return;
    }
    if (!reader->in_block)
        add_local(in, reader->locals, IR_BLOCK, (Text){0});

    Scanner line = scan_within(in, scan_statement(in));
    reader->in_block = scan_choice(&line, terminators) < 0;
    Text name = {0};
    if (reader->in_block && scan_accept(&line, '%')) {
        name = scan_skip(&line);
        scan_expect(&line, '=');
    } else if (!reader->in_block || !has_result(line)) {
        return;
    }
    add_local(in, reader->locals, IR_INSTRUCTION, name)->unread = scan_rest(&line);
}

void ir_describe_local(const Scanner *in, const Module *module, IrValue *local)
{
    if (local->unread.size == 0)
        return;
    Scanner line = scan_within(in, local->unread);
    local->unread = (Text){0};
    local->details = read_attachments(line, module);
    local->address_space = result_address_space(&line, scan_word(&line));
}

void ir_read_locals(const Scanner *in, const Module *module, const IrValue *function,
                    IrLocals *locals)
{
    const IrDetails *details = function->details;
    if (details->parameters.size > 0) {
        Scanner parameters = scan_within(in, details->parameters);
        read_parameters(&parameters, module, locals);
    }
    if (details->body.size == 0)
        return;
    LocalsReader reader = {locals};
    for (Scanner body = scan_within(in, details->body); !scan_is_done(&body);)
        read_statement(&body, &reader);
}
