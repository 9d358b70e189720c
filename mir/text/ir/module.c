// Answers the passes' questions about the embedded IR.
#include "mir/text/ir/ir.h"

const CodegenOptions *module_options(const Module *module)
{
    return &module->options;
}

bool module_flag(const Module *module, const char *name, int64_t *value)
{
    const Metadata *flags = map_get(&module->named_metadata, TEXT("llvm.module.flags"));
    for (uint32_t i = 0; flags && i < flags->links.count; i++) {
        const Metadata *flag = flags->links.items[i].node;
        Text key;
        WideInt number;
        if (metadata_string(flag, 1, &key) && text_is(key, name) &&
            metadata_integer(flag, 2, &number)) {
            *value = wide_to_signed(number);
            return true;
        }
    }
    return false;
}

static const Attribute *find_attribute(const Attributes *attributes, Text name)
{
    for (uint32_t i = attributes->count; i-- > 0;)
        if (text_equal(attributes->items[i].name, name))
            return &attributes->items[i];
    return NULL;
}

bool ir_attribute(const IrValue *function, const char *name, Text *value)
{
    const IrDetails *details = function->details;
    if (!details)
        return false;
    const Attribute *found = find_attribute(&details->attributes, text_of(name));
    for (uint32_t i = details->groups.count; !found && i-- > 0;)
        found = find_attribute(details->groups.items[i], text_of(name));
    if (found && value)
        *value = found->value;
    return found != NULL;
}

const Metadata *ir_attachment(const IrValue *global, const char *name)
{
    const IrDetails *details = global->details;
    for (uint32_t i = 0; details && i < details->attachments.count; i++)
        if (text_is(details->attachments.items[i].field, name))
            return metadata_unique(details->attachments.items[i].node);
    return NULL;
}

const IrValue *ir_read_global(Scanner *in, const Module *module)
{
    const char *start = in->at;
    if (!scan_accept_prefix(in, "@"))
        scan_expected(in, "a global value");
    bool is_numbered = char_is(scan_char(in, 0), CHAR_DIGIT);
    Text name = scan_name(in);
    const IrValue *value =
        map_get(is_numbered ? &module->numbered_globals : &module->globals, name);
    // Without IR, the names are those of the file's functions.
    if (!value && !module->has_text && !is_numbered)
        return ir_stand_in(in->arena, name);
    if (!value)
        scan_fail(in, start, "use of undefined global value '@%.*s'", TEXT_ARG(name));
    return value;
}

const IrValue *ir_stand_in(Arena *arena, Text name)
{
    static const IrDetails details = {.return_type = {"void", 4}, .body = {"entry:", 6}};
    IrValue *function = ARENA_NEW(arena, IrValue);
    *function = (IrValue){.kind = IR_FUNCTION, .name = name, .align = 1, .details = &details};
    return function;
}

void put_ir_name(Buffer *out, const IrValue *value)
{
    if (value->is_numbered)
        put_text(out, value->name);
    else
        put_name(out, value->name);
}
