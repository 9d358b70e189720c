// Prints operands and memory operands.
#include "mir/text/function_info.h"

void print_reg(const Printer *printer, Reg reg)
{
    Buffer *out = printer->out;
    if (reg_is_virtual(reg)) {
        const char *name = reg_info(printer->function, reg)->name;
        put_char(out, '%');
        if (name)
            put_string(out, name);
        else
            put_unsigned(out, reg_index(reg));
    } else if (reg_is_valid(reg)) {
        put_char(out, '$');
        printer->function->target->put_reg_name(out, reg);
    } else {
        put_string(out, "$noreg");
    }
}

// The last fixed object that was read comes first.
void print_frame_reference(const Printer *printer, int index)
{
    const Frame *frame = &printer->function->frame;
    if (index < 0) {
        put_format(printer->out, "%%fixed-stack.%d", index + (int)frame->fixed_objects.count);
        return;
    }
    put_format(printer->out, "%%stack.%d", index);
    const StackObjectHeader *header = frame_object(frame, index)->header;
    if (header && header->name.size > 0)
        put_format(printer->out, ".%.*s", TEXT_ARG(header->name));
}

static void print_offset(const Printer *printer, int64_t offset)
{
    if (offset == 0)
        return;
    put_string(printer->out, offset < 0 ? " - " : " + ");
    put_unsigned(printer->out, offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset);
}

static void put_integer(Buffer *out, WideInt value)
{
    put_char(out, 'i');
    put_unsigned(out, value.bits);
    put_char(out, ' ');
    if (value.bits == 1)
        put_string(out, wide_is_zero(value) ? "false" : "true");
    else
        put_wide_signed(out, value);
}

static void put_bracketed(Buffer *out, const char *opening, const char *content)
{
    put_string(out, opening);
    put_string(out, content);
    put_char(out, ')');
}

static void put_predicate(Buffer *out, Predicate predicate)
{
    if (predicate >= ICMP_EQ)
        put_bracketed(out, "intpred(", int_predicate_names[predicate - ICMP_EQ]);
    else
        put_bracketed(out, "floatpred(", float_predicate_names[predicate]);
}

static void put_shuffle_mask(Buffer *out, ShuffleMask mask)
{
    put_string(out, "shufflemask(");
    for (uint32_t i = 0; i < mask.count; i++) {
        put_string(out, i > 0 ? ", " : "");
        if (mask.indices[i] == -1)
            put_string(out, "undef");
        else
            put_signed(out, mask.indices[i]);
    }
    put_char(out, ')');
}

static void print_reg_mask(const Printer *printer, const Operand *operand)
{
    const RegMask *mask = operand->reg_mask;
    bool is_live_out = operand->kind == OPERAND_LIVE_OUT;
    if (mask->name) {
        put_string(printer->out, mask->name);
        return;
    }
    put_string(printer->out, is_live_out ? "liveout(" : "CustomRegMask(");
    for (uint32_t i = 0; i < mask->regs.count; i++) {
        if (i > 0)
            put_string(printer->out, is_live_out ? ", " : ",");
        print_reg(printer, mask->regs.items[i]);
    }
    put_char(printer->out, ')');
}

static const char *name_of_value(const NamedValue *list, uint32_t value)
{
    while (list->name && list->value != value)
        list++;
    return list->name ? list->name : "<unknown>";
}

static void put_global(Buffer *out, const IrValue *global)
{
    put_char(out, '@');
    put_ir_name(out, global);
}

static void put_external(Buffer *out, const char *symbol)
{
    put_char(out, '&');
    put_name(out, text_of(symbol));
}

// The operands that stand for an address, and may have an offset.
static void print_address(const Printer *printer, const Operand *operand)
{
    Buffer *out = printer->out;
    const NamedValue *indices = printer->function->target->target_indices;
    if (operand->kind == OPERAND_CONSTANT_POOL)
        put_format(out, "%%const.%d", operand->index);
    else if (operand->kind == OPERAND_TARGET_INDEX)
        put_bracketed(out, "target-index(", name_of_value(indices, (uint32_t)operand->index));
    else if (operand->kind == OPERAND_JUMP_TABLE)
        put_format(out, "%%jump-table.%d", operand->index);
    else if (operand->kind == OPERAND_GLOBAL)
        put_global(out, operand->global);
    else if (operand->kind == OPERAND_EXTERNAL)
        put_external(out, operand->symbol);
    else if (operand->kind == OPERAND_MC_SYMBOL)
        put_format(out, "<mcsymbol %s>", operand->symbol);
    else
        put_bracketed(out, "blockaddress(", operand->symbol);
    print_offset(printer, operand->offset);
}

void print_operand(const Printer *printer, const Operand *operand)
{
    Buffer *out = printer->out;
    const Target *target = printer->function->target;
    if (operand->target_flags)
        put_format(out, "target-flags(%s) ",
                   name_of_value(target->operand_flags, operand->target_flags));
    switch ((OperandKind)operand->kind) {
    case OPERAND_REG:
        print_reg(printer, operand->reg);
        break;
    case OPERAND_IMM:
        put_signed(out, operand->imm);
        break;
    case OPERAND_INT:
        put_integer(out, operand->integer);
        break;
    case OPERAND_FLOAT:
        print_float(printer, operand->real);
        break;
    case OPERAND_BLOCK:
        put_string(out, "%bb.");
        put_unsigned(out, operand->block->number);
        break;
    case OPERAND_PREDICATE:
        put_predicate(out, operand->predicate);
        break;
    case OPERAND_INTRINSIC:
        put_bracketed(out, "intrinsic(@", target->intrinsics[operand->intrinsic].name);
        break;
    case OPERAND_SHUFFLE_MASK:
        put_shuffle_mask(out, operand->mask);
        break;
    case OPERAND_FRAME_INDEX:
        print_frame_reference(printer, operand->index);
        break;
    case OPERAND_REG_MASK:
    case OPERAND_LIVE_OUT:
        print_reg_mask(printer, operand);
        break;
    case OPERAND_METADATA:
        put_metadata(out, &printer->numbering, operand->metadata);
        break;
    case OPERAND_VERBATIM:
        put_string(out, operand->symbol);
        break;
    default:
        print_address(printer, operand);
    }
}

static void put_word(Buffer *out, const char *word)
{
    put_string(out, word);
    put_char(out, ' ');
}

static void print_access(const Printer *printer, const MemoryOperand *memory)
{
    Buffer *out = printer->out;
    for (unsigned i = 0; memory_flag_names[i]; i++)
        if (memory->flags & (uint32_t)MEMORY_VOLATILE << i)
            put_word(out, memory_flag_names[i]);
    for (const NamedValue *flag = printer->function->target->memory_flags; flag->name; flag++)
        if (memory->flags & flag->value)
            put_format(out, "\"%s\" ", flag->name);
    if (memory->flags & MEMORY_LOAD)
        put_string(out, "load ");
    if (memory->flags & MEMORY_STORE)
        put_string(out, "store ");
    if (memory->sync_scope.size > 0) {
        put_string(out, "syncscope(");
        put_quoted(out, memory->sync_scope);
        put_string(out, ") ");
    }
    if (memory->ordering)
        put_word(out, ordering_names[memory->ordering]);
    if (memory->failure_ordering)
        put_word(out, ordering_names[memory->failure_ordering]);
}

static void put_ir_value(Buffer *out, const IrValue *value)
{
    if (value->kind <= IR_ALIAS) {
        put_global(out, value);
    } else if (value->kind != IR_CONSTANT) {
        put_string(out, "%ir.");
        put_ir_name(out, value);
    } else if (value->address_space) {
        put_format(out, "`ptr addrspace(%u) %.*s`", value->address_space, TEXT_ARG(value->name));
    } else {
        put_format(out, "`ptr %.*s`", TEXT_ARG(value->name));
    }
}

static void print_base(const Printer *printer, MemoryBase base)
{
    Buffer *out = printer->out;
    if (base.kind == BASE_CALL_ENTRY_GLOBAL || base.kind == BASE_CALL_ENTRY_SYMBOL)
        put_string(out, "call-entry ");
    if (base.kind == BASE_UNKNOWN)
        put_string(out, "unknown-address");
    else if (base.kind == BASE_IR_VALUE || base.kind == BASE_CALL_ENTRY_GLOBAL)
        put_ir_value(out, base.value);
    else if (base.kind == BASE_STACK_OBJECT)
        print_frame_reference(printer, base.frame_index);
    else if (base.kind == BASE_CALL_ENTRY_SYMBOL)
        put_external(out, base.name);
    else if (base.kind == BASE_TARGET_CUSTOM)
        put_format(out, "custom \"%s\"", base.name);
    else
        put_string(out, memory_base_names[base.kind - BASE_STACK]);
}

static void put_property(Buffer *out, const char *name, uint64_t value)
{
    put_string(out, name);
    put_unsigned(out, value);
}

void print_memory_operand(const Printer *printer, const MemoryOperand *memory)
{
    Buffer *out = printer->out;
    put_char(out, '(');
    print_access(printer, memory);
    if (type_is_valid(memory->type)) {
        put_char(out, '(');
        put_type(out, type_in_release(printer->function, memory->type));
        put_char(out, ')');
    } else {
        put_string(out, "unknown-size");
    }
    if (memory->base.kind != BASE_UNKNOWN || memory->offset != 0) {
        put_char(out, ' ');
        put_word(out, memory_preposition(memory->flags));
        print_base(printer, memory->base);
        print_offset(printer, memory->offset);
    }

    uint64_t align = memory_align(memory);
    uint64_t bytes = type_bytes(memory->type);
    if (!type_is_valid(memory->type) || (bytes != 0 && align != bytes))
        put_property(out, ", align ", align);
    if (align != memory->base_align)
        put_property(out, ", basealign ", memory->base_align);
    for (const Field *field = memory_metadata_fields; field->key.size > 0; field++) {
        const Metadata *node = *(const Metadata **)field_member(field, memory);
        if (!node)
            continue;
        put_string(out, ", ");
        put_word(out, field->key.data);
        put_metadata(out, &printer->numbering, node);
    }
    if (memory->address_space)
        put_property(out, ", addrspace ", memory->address_space);
    put_char(out, ')');
}
