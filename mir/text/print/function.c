// Prints a function's document.
#include "mir/text/function_info.h"

// With the function's metadata numbered.
static Printer printer_create(Buffer *out, const Function *function, PrintOptions options)
{
    options.simplify |= options.brief;
    Printer printer = {out, function, options, .yaml = {out},
                       .numbering = {function->arena, function->module, options.brief}};
    number_function_metadata(&printer.numbering, function);
    return printer;
}

static bool has_default(const Field *field, const void *record)
{
    if (field->kind == FIELD_FRAME)
        return !((const FrameReference *)field_member(field, record))->is_present;
    if (field->kind == FIELD_METADATA)
        return !*(const Metadata **)field_member(field, record);
    return field_get(field, record) == field->fallback;
}

// Its sigil always needs the quotes.
static void print_quoted_reg(Printer *printer, Reg reg)
{
    put_char(printer->out, '\'');
    if (reg_is_valid(reg))
        print_reg(printer, reg);
    put_char(printer->out, '\'');
}

static void print_reference(Printer *printer, const Field *field, const void *record)
{
    size_t start = printer->out->size;
    const void *member = field_member(field, record);
    if (field->kind == FIELD_FRAME && !has_default(field, record))
        print_frame_reference(printer, ((const FrameReference *)member)->index);
    else if (field->kind == FIELD_METADATA && !has_default(field, record))
        put_metadata(printer->out, &printer->numbering, *(const Metadata *const *)member);
    yaml_quote_since(&printer->yaml, start);
}

static void put_truth(Buffer *out, bool value)
{
    if (value)
        put_string(out, "true");
    else
        put_string(out, "false");
}

static bool is_left_out(const Printer *printer, const Field *field, const void *record)
{
    if (!field_is_in_release(field, printer->function->subtarget->release))
        return true;
    bool may_go = printer->options.simplify || (field->flags & FIELD_IF_SET);
    unsigned keeps = printer->options.brief ? FIELD_REQUIRED : FIELD_REQUIRED | FIELD_ALWAYS;
    return may_go && !(field->flags & keeps) && has_default(field, record);
}

void print_fields(Printer *printer, const Field *fields, const void *record)
{
    for (const Field *field = fields; field->key.size > 0; field++) {
        const void *owner = field->flags & FIELD_IN_FUNCTION ? printer->function : record;
        if (is_left_out(printer, field, owner))
            continue;
        yaml_begin_entry(&printer->yaml, field->key);
        if (field->kind == FIELD_BOOL)
            put_truth(printer->out, *(const bool *)field_member(field, owner));
        else if (field->kind == FIELD_SIGNED)
            put_signed(printer->out, (int64_t)field_get(field, owner));
        else if (field->kind == FIELD_UNSIGNED || field->kind == FIELD_ALIGN)
            put_unsigned(printer->out, field_get(field, owner));
        else if (field->kind == FIELD_CHOICE)
            put_string(printer->out, field->names[field_get(field, owner)]);
        else if (field->kind == FIELD_REG)
            print_quoted_reg(printer, *(const Reg *)field_member(field, owner));
        else
            print_reference(printer, field, owner);
        yaml_end_entry(&printer->yaml);
    }
}

static void print_operand_entry(Printer *printer, Text key, Operand operand)
{
    yaml_begin_entry(&printer->yaml, key);
    size_t start = printer->out->size;
    print_operand(printer, &operand);
    yaml_quote_since(&printer->yaml, start);
    yaml_end_entry(&printer->yaml);
}

static void print_reg_entry(Printer *printer, Text key, Reg reg)
{
    if (!reg_is_valid(reg) && printer->options.simplify)
        return;
    yaml_begin_entry(&printer->yaml, key);
    print_quoted_reg(printer, reg);
    yaml_end_entry(&printer->yaml);
}

void print_block_entry(Printer *printer, Text key, const Block *block)
{
    print_operand_entry(printer, key, block_operand((Block *)block));
}

void print_reg_list(Printer *printer, Text key, RegList regs, NestKind kind, bool keep_empty)
{
    yaml_open(&printer->yaml, key, kind);
    for (uint32_t i = 0; i < regs.count; i++)
        print_operand_entry(printer, TEXT(""), use_operand(regs.items[i]));
    yaml_close(&printer->yaml, keep_empty);
}

// Nearly all rows differ in two words only, and fit one line.
static bool print_plain_register(Printer *printer, Reg reg)
{
    enum { MAX_NAME_SIZE = 18, MAX_INDEX = 9999999 };
    const VirtualReg *info = reg_info(printer->function, reg);
    Text name = text_of(reg_constraint_name(printer->function, reg));
    if (printer->options.simplify || info->target_flags || reg_is_valid(info->preferred) ||
        name.size > MAX_NAME_SIZE || reg_index(reg) > MAX_INDEX)
        return false;
    yaml_begin_entry(&printer->yaml, TEXT(""));
    put_text(printer->out, TEXT("{ id: "));
    put_unsigned(printer->out, reg_index(reg));
    put_text(printer->out, TEXT(", class: "));
    put_text(printer->out, name);
    put_text(printer->out, TEXT(", preferred-register: '', flags: [  ] }"));
    yaml_end_entry(&printer->yaml);
    return true;
}

static void print_register(Printer *printer, Reg reg)
{
    if (print_plain_register(printer, reg))
        return;
    YamlWriter *yaml = &printer->yaml;
    const VirtualReg *info = reg_info(printer->function, reg);
    yaml_open(yaml, TEXT(""), NEST_FLOW_MAPPING);
    yaml_write_unsigned(yaml, TEXT("id"), reg_index(reg));
    yaml_begin_entry(yaml, TEXT("class"));
    put_string(printer->out, reg_constraint_name(printer->function, reg));
    print_reg_entry(printer, TEXT("preferred-register"), info->preferred);
    yaml_open(yaml, TEXT("flags"), NEST_FLOW_LIST);
    for (const NamedValue *flag = printer->function->target->virtual_reg_flags; flag->name; flag++)
        if (info->target_flags & flag->value)
            yaml_write_text(yaml, TEXT(""), text_of(flag->name));
    yaml_close(yaml, !printer->options.simplify);
    yaml_close(yaml, true);
}

// Does the header say something about it that the body does not?
static bool needs_declaring(const Function *function, Reg reg)
{
    const VirtualReg *info = reg_info(function, reg);
    const Instr *def = reg_def(function, reg);
    if (info->target_flags || reg_is_valid(info->preferred))
        return true;
    if (def)
        return operand_index(info->first_operand) >= instr_result_count(def);
    for (uint32_t i = 0; i < function->live_ins.count; i++)
        if (reg_equal(function->live_ins.items[i].virtual, reg))
            return true;
    return false;
}

static void print_registers(Printer *printer)
{
    const Function *function = printer->function;
    yaml_open(&printer->yaml, TEXT("registers"), NEST_LIST);
    for (uint32_t i = 0; i < function->regs.count; i++)
        if (!function->regs.items[i].name &&
            (!printer->options.brief || needs_declaring(function, virtual_reg(i))))
            print_register(printer, virtual_reg(i));
    yaml_close(&printer->yaml, !printer->options.simplify);

    yaml_open(&printer->yaml, TEXT("liveins"), NEST_LIST);
    for (uint32_t i = 0; i < function->live_ins.count; i++) {
        yaml_open(&printer->yaml, TEXT(""), NEST_FLOW_MAPPING);
        print_reg_entry(printer, TEXT("reg"), function->live_ins.items[i].physical);
        print_reg_entry(printer, TEXT("virtual-reg"), function->live_ins.items[i].virtual);
        yaml_close(&printer->yaml, true);
    }
    yaml_close(&printer->yaml, !printer->options.simplify);
    print_reg_list(printer, TEXT("calleeSavedRegisters"), function->header->callee_saved_regs,
                   NEST_FLOW_LIST, function->header->has_callee_saved_regs);
}

static void print_substitutions(Printer *printer, const FunctionHeader *header)
{
    yaml_open(&printer->yaml, TEXT("debugValueSubstitutions"), NEST_LIST);
    for (uint32_t i = 0; i < header->substitutions.count; i++) {
        yaml_open(&printer->yaml, TEXT(""), NEST_FLOW_MAPPING);
        print_fields(printer, substitution_fields, &header->substitutions.items[i]);
        yaml_close(&printer->yaml, true);
    }
    yaml_close(&printer->yaml, !printer->options.simplify);
}

static void print_constants(Printer *printer, const FunctionHeader *header)
{
    yaml_open(&printer->yaml, TEXT("constants"), NEST_LIST);
    for (uint32_t i = 0; i < header->constants.count; i++) {
        const PoolConstant *constant = &header->constants.items[i];
        yaml_open(&printer->yaml, TEXT(""), NEST_MAPPING);
        yaml_write_unsigned(&printer->yaml, TEXT("id"), i);
        if (constant->text.size > 0)
            yaml_write_text(&printer->yaml, TEXT("value"), constant->text);
        else
            print_operand_entry(printer, TEXT("value"), constant->number);
        print_fields(printer, constant_fields, constant);
        yaml_close(&printer->yaml, true);
    }
    yaml_close(&printer->yaml, !printer->options.simplify);
}

static void print_jump_tables(Printer *printer, const FunctionHeader *header)
{
    YamlWriter *yaml = &printer->yaml;
    if (header->jump_tables.count == 0)
        return;
    yaml_open(yaml, TEXT("jumpTable"), NEST_MAPPING);
    yaml_write_text(yaml, TEXT("kind"), text_of(jump_table_kind_names[header->jump_table_kind]));
    yaml_open(yaml, TEXT("entries"), NEST_LIST);
    for (uint32_t i = 0; i < header->jump_tables.count; i++) {
        const BlockList *blocks = &header->jump_tables.items[i];
        yaml_open(yaml, TEXT(""), NEST_MAPPING);
        yaml_write_unsigned(yaml, TEXT("id"), i);
        yaml_open(yaml, TEXT("blocks"), NEST_FLOW_LIST);
        for (uint32_t k = 0; k < blocks->count; k++)
            print_block_entry(printer, TEXT(""), blocks->items[k]);
        yaml_close(yaml, !printer->options.simplify);
        yaml_close(yaml, true);
    }
    yaml_close(yaml, true);
    yaml_close(yaml, true);
}

static void print_machine_metadata(Printer *printer)
{
    yaml_open(&printer->yaml, TEXT("machineMetadataNodes"), NEST_LIST);
    for (uint32_t i = 0; i < printer->numbering.nodes.count; i++) {
        yaml_begin_entry(&printer->yaml, TEXT(""));
        size_t start = printer->out->size;
        put_metadata_definition(printer->out, &printer->numbering,
                                printer->numbering.nodes.items[i]);
        yaml_quote_since(&printer->yaml, start);
        yaml_end_entry(&printer->yaml);
    }
    yaml_close(&printer->yaml, false);
}

void put_function(Buffer *out, const Function *function, PrintOptions options)
{
    Printer printer = printer_create(out, function, options);
    const FunctionHeader *header = function->header;
    put_string(out, "---\n");
    yaml_write_text(&printer.yaml, TEXT("name"), function->name);
    print_fields(&printer, function_fields, header);
    if (!options.brief)
        print_fields(&printer, computed_fields, header);
    print_fields(&printer, later_function_fields, header);
    print_registers(&printer);
    print_frame(&printer);
    if (!printer.options.simplify)
        put_string(out, "callSites:       []\n");
    print_substitutions(&printer, header);
    print_constants(&printer, header);
    yaml_open(&printer.yaml, TEXT("machineFunctionInfo"), NEST_MAPPING);
    function->target->function_info->print(&printer);
    yaml_close(&printer.yaml, false);
    print_jump_tables(&printer, header);
    print_machine_metadata(&printer);
    if (function->first_block || !printer.options.simplify)
        put_string(out, "body:             |\n");
    print_blocks(&printer);
    put_string(out, "...\n");
}

void put_function_name(Buffer *out, Text name)
{
    size_t start = out->size;
    put_text(out, name);
    yaml_quote_since(&(YamlWriter){out}, start);
}

void put_body(Buffer *out, const Function *function, PrintOptions options)
{
    Printer printer = printer_create(out, function, options);
    print_blocks(&printer);
}

void put_fixed_stack(Buffer *out, const Function *function, PrintOptions options)
{
    Printer printer = printer_create(out, function, options);
    print_stack_objects(&printer, true);
}
