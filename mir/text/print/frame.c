// Prints the stack frame in a function's header.
#include "mir/text/print/printer.h"

static void print_choice(Printer *printer, Text key, const char *const *names, unsigned index)
{
    if (index > 0 || !printer->options.simplify)
        yaml_write_text(&printer->yaml, key, text_of(names[index]));
}

static void print_object(Printer *printer, unsigned id, const StackObject *object, bool is_fixed)
{
    StackObjectHeader plain = {.type = object->is_variable_sized ? STACK_TYPE_VARIABLE_SIZED : 0,
                               .is_restored = true};
    const StackObjectHeader *header = object->header ? object->header : &plain;
    YamlWriter *yaml = &printer->yaml;
    yaml_open(yaml, TEXT(""), NEST_FLOW_MAPPING);
    yaml_write_unsigned(yaml, TEXT("id"), id);
    if (!is_fixed && (header->name.size > 0 || !printer->options.simplify))
        yaml_write_text(yaml, TEXT("name"), header->name);
    print_choice(printer, TEXT("type"), stack_type_names, header->type);
    print_fields(printer, stack_object_fields(object, is_fixed), object);
    print_choice(printer, TEXT("stack-id"), stack_id_names, header->stack_id);
    if (is_fixed && header->type != STACK_TYPE_SPILL_SLOT)
        print_fields(printer, fixed_object_fields, header);
    print_fields(printer, callee_saved_fields, header);
    if (header->has_local_offset) {
        yaml_begin_entry(yaml, TEXT("local-offset"));
        put_signed(printer->out, header->local_offset);
    }
    print_fields(printer, debug_variable_fields, &header->debug);
    yaml_close(yaml, true);
}

void print_stack_objects(Printer *printer, bool is_fixed)
{
    const Frame *frame = &printer->function->frame;
    int first = is_fixed ? -(int)frame->fixed_objects.count : 0;
    int end = is_fixed ? 0 : (int)frame->objects.count;
    yaml_open(&printer->yaml, is_fixed ? TEXT("fixedStack") : TEXT("stack"), NEST_LIST);
    for (int index = first; index < end; index++)
        print_object(printer, (unsigned)(index - first), frame_object(frame, index), is_fixed);
    yaml_close(&printer->yaml, !printer->options.simplify);
}

static void print_save_points(Printer *printer, Text key, const SavePoints *points)
{
    yaml_open(&printer->yaml, key, NEST_LIST);
    for (uint32_t i = 0; i < points->count; i++) {
        yaml_open(&printer->yaml, TEXT(""), NEST_MAPPING);
        print_block_entry(printer, TEXT("point"), points->items[i].block);
        print_reg_list(printer, TEXT("registers"), points->items[i].regs, NEST_LIST,
                       !printer->options.simplify);
        yaml_close(&printer->yaml, true);
    }
    yaml_close(&printer->yaml, false);
}

void print_frame(Printer *printer)
{
    const FunctionHeader *header = printer->function->header;
    YamlWriter *yaml = &printer->yaml;
    yaml_open(yaml, TEXT("frameInfo"), NEST_MAPPING);
    print_fields(printer, frame_fields, header);
    print_save_points(printer, TEXT("savePoint"), &header->save_points);
    print_save_points(printer, TEXT("restorePoint"), &header->restore_points);
    yaml_close(yaml, false);
    print_stack_objects(printer, true);
    print_stack_objects(printer, false);

    yaml_open(yaml, TEXT("entry_values"), NEST_LIST);
    for (uint32_t i = 0; i < header->entry_values.count; i++) {
        yaml_open(yaml, TEXT(""), NEST_FLOW_MAPPING);
        print_fields(printer, entry_value_fields, &header->entry_values.items[i]);
        print_fields(printer, debug_variable_fields, &header->entry_values.items[i].debug);
        yaml_close(yaml, true);
    }
    yaml_close(yaml, !printer->options.simplify);
}
