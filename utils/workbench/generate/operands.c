#include "utils/workbench/generate/operands.h"

void add_result(Draft *d, Type type)
{
    d->operation.results[d->operation.result_count++] = type;
}

void add_operand(Draft *d, const char *format, ...)
{
    put_string(&d->operands, d->operands.size > 0 ? ", " : " ");
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&d->operands, format, arguments);
    va_end(arguments);
}

void add_value(Draft *d, Value value)
{
    add_operand(d, "%s", value.name);
}

Value finish_draft(Generator *g, Draft *d)
{
    Opcode opcode = d->operation.opcode;
    d->operation.text = text_format(
        g->arena, "%s%s%.*s%s%s", d->flags ? d->flags : flags_for(g, opcode), name_of(g, opcode),
        TEXT_ARG(buffer_text(&d->operands)), d->memory ? " :: " : "", d->memory ? d->memory : "");
    buffer_release(&d->operands);
    return emit_operation(g, d->operation);
}
