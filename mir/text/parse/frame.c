// Reads the stack frame from a function's header.
#include "mir/support/bits.h"
#include "mir/text/parse/mapping.h"

static void read_alloca_name(Mapping *mapping, StackObjectHeader *header)
{
    Parser *parser = mapping->parser;
    const YamlNode *name = mapping_take_filled(mapping, "name");
    if (name && !find_ir_local(parser, name->text))
        node_fail(parser, name,
                  "alloca instruction named '%.*s' isn't defined in the function '%.*s'",
                  TEXT_ARG(name->text), TEXT_ARG(parser->function->name));
    header->name = name ? name->text : (Text){0};
}

static StackObject read_object(Mapping *mapping, bool is_fixed)
{
    Parser *parser = mapping->parser;
    StackObjectHeader *header = ARENA_NEW(parser->in.arena, StackObjectHeader);
    StackObject object = {.header = header};
    if (!is_fixed)
        read_alloca_name(mapping, header);
    header->type = mapping_choice(mapping, "type", stack_type_names);
    object.is_variable_sized = header->type == STACK_TYPE_VARIABLE_SIZED;
    mapping_read_fields(mapping, stack_object_fields(&object, is_fixed), &object);
    header->stack_id = mapping_choice(mapping, "stack-id", stack_id_names);
    if (is_fixed && header->type != STACK_TYPE_SPILL_SLOT)
        mapping_read_fields(mapping, fixed_object_fields, header);
    mapping_read_fields(mapping, callee_saved_fields, header);

    const YamlNode *local_offset = is_fixed ? NULL : mapping_take(mapping, "local-offset");
    if (local_offset) {
        Scanner in = node_scan(parser, local_offset);
        header->local_offset = scan_signed(&in);
        header->has_local_offset = true;
        scan_expect_end(&in);
    }
    mapping_read_fields(mapping, debug_variable_fields, &header->debug);
    return object;
}

static void read_objects(Mapping *document, bool is_fixed)
{
    Parser *parser = document->parser;
    Frame *frame = &parser->function->frame;
    NodeList list = mapping_list(document, is_fixed ? "fixedStack" : "stack");
    for (uint32_t i = 0; i < list.count; i++) {
        Mapping mapping = mapping_open(parser, list.items[i]);
        Map *ids = is_fixed ? &parser->fixed_objects : &parser->stack_objects;
        *mapping_claim_id(&mapping, ids, "stack object") = is_fixed ? -1 - (int)i : (int)i;
        StackObject object = read_object(&mapping, is_fixed);
        mapping_close(&mapping);
        if (is_fixed)
            VEC_PUSH(parser->in.arena, &frame->fixed_objects, object);
        else
            VEC_PUSH(parser->in.arena, &frame->objects, object);
    }
}

// What an object implies for the frame as a whole.
static void account_for_objects(Function *function)
{
    Frame *frame = &function->frame;
    for (int i = -(int)frame->fixed_objects.count; i < (int)frame->objects.count; i++) {
        const StackObject *object = frame_object(frame, i);
        if (object->header->stack_id == 0)
            frame->max_align = MAX(frame->max_align, object->align);
        if (reg_is_valid(object->header->callee_saved_reg))
            function->header->is_callee_saved_info_valid = true;
    }
}

static SavePoints read_save_points(Mapping *frame, const char *key)
{
    SavePoints points = {0};
    NodeList list = mapping_list(frame, key);
    for (uint32_t i = 0; i < list.count; i++) {
        Mapping mapping = mapping_open(frame->parser, list.items[i]);
        SavePoint point = {node_block(frame->parser, mapping_require(&mapping, "point"))};
        point.regs = node_regs(frame->parser, mapping_take(&mapping, "registers"));
        mapping_close(&mapping);
        VEC_PUSH(frame->parser->in.arena, &points, point);
    }
    return points;
}

static void read_entry_value(Mapping *mapping)
{
    EntryValue value = {0};
    mapping_read_fields(mapping, entry_value_fields, &value);
    mapping_read_fields(mapping, debug_variable_fields, &value.debug);
    VEC_PUSH(mapping->parser->in.arena, &mapping->parser->header->entry_values, value);
}

void read_frame(Mapping *document)
{
    FunctionHeader *header = document->parser->header;
    Mapping frame = mapping_child(document, "frameInfo");
    read_objects(document, true);
    read_objects(document, false);
    mapping_read_each(document, "entry_values", read_entry_value);
    mapping_read_fields(&frame, frame_fields, header);
    header->save_points = read_save_points(&frame, "savePoint");
    header->restore_points = read_save_points(&frame, "restorePoint");
    mapping_close(&frame);
    account_for_objects(document->parser->function);
}
