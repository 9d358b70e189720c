// Prints instructions.
#include "mir/text/function_info.h"

// What printing an instruction's operands needs to know, and to remember.
typedef struct {
    const Printer *printer;
    const Instr *instr;
    const char *signature; // NULL where every register shows its type
    unsigned shown_types;  // a bit for each type index
    bool shows_ties;
} Line;

// Ties are shown only if they are not just the opcode's own.
static bool has_unusual_ties(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_use(&instr->operands[i]) &&
            instr->operands[i].tied_to != opcode_tie(instr, i))
            return true;
    return false;
}

// Of the operands that share a type index, only the first shows the type.
static bool shows_type(Line *line, const Operand *operand)
{
    if (!line->signature)
        return true;
    line->signature += *line->signature == '=';
    char letter = *line->signature;
    line->signature += letter != '\0';
    if (!char_is(letter, CHAR_DIGIT) || !operand_is_reg(operand) ||
        !type_is_valid(reg_type(line->printer->function, operand->reg)))
        return true;
    unsigned bit = 1U << (letter - '0');
    bool is_first = !(line->shown_types & bit);
    line->shown_types |= bit;
    return is_first;
}

static void put_reg_flags(Buffer *out, const Operand *operand, bool is_result)
{
    static const NamedValue names[] = {{"internal ", REG_INTERNAL},
                                       {"dead ", REG_DEAD},
                                       {"killed ", REG_KILLED},
                                       {"undef ", REG_UNDEF},
                                       {"early-clobber ", REG_EARLY_CLOBBER}};
    unsigned flags = operand->reg_flags;
    if (flags & REG_IMPLICIT)
        put_string(out, flags & REG_DEF ? "implicit-def " : "implicit ");
    else if ((flags & REG_DEF) && !is_result)
        put_string(out, "def ");
    for (size_t i = 0; flags > (REG_DEF | REG_IMPLICIT) && i < COUNT_OF(names); i++)
        if (flags & names[i].value)
            put_string(out, names[i].name);
    if ((flags & REG_RENAMABLE) && reg_is_physical(operand->reg) &&
        !instr_is(operand->parent, flags & REG_DEF ? OPCODE_FIXED_RESULTS : OPCODE_FIXED_SOURCES))
        put_string(out, "renamable ");
}

static void print_reg_operand(const Line *line, const Operand *operand, bool is_result,
                              bool with_type)
{
    const Printer *printer = line->printer;
    const Function *function = printer->function;
    Buffer *out = printer->out;
    Reg reg = operand->reg;
    put_reg_flags(out, operand, is_result);
    print_reg(printer, reg);
    if (operand->sub_reg) {
        put_char(out, '.');
        put_string(out, function->target->sub_regs[operand->sub_reg].name);
    }
    if (reg_is_virtual(reg) && (is_result || printer->is_standalone || !reg_def(function, reg))) {
        put_char(out, ':');
        put_string(out, reg_constraint_name(function, reg));
    }
    if (line->shows_ties && operand->tied_to && operand_is_use(operand))
        put_format(out, "(tied-def %u)", operand->tied_to - 1U);
    if (with_type && type_is_valid(reg_type(function, reg))) {
        put_char(out, '(');
        put_type(out, reg_type(function, reg));
        put_char(out, ')');
    }
}

static void print_immediate(const Printer *printer, const Instr *instr, unsigned index)
{
    const Target *target = printer->function->target;
    int64_t value = instr_imm(instr, index);
    if (is_sub_reg_index(instr->opcode, index)) {
        put_string(printer->out, "%subreg.");
        if (value > 0 && value < target->sub_reg_count) {
            put_string(printer->out, target->sub_regs[value].name);
            return;
        }
    }
    if (instr->opcode == OP_INLINEASM || instr->opcode == OP_INLINEASM_BR)
        print_asm_immediate(printer, instr, index);
    else if (index > 0 || !target->function_info->put_mnemonic(printer->out, instr, value))
        print_operand(printer, &instr->operands[index]);
}

static void print_operands(Line *line, unsigned first, unsigned end, bool are_results)
{
    for (unsigned i = first; i < end; i++) {
        const Operand *operand = &line->instr->operands[i];
        if (i > first)
            put_string(line->printer->out, ", ");
        bool with_type = shows_type(line, operand);
        if (operand_is_reg(operand))
            print_reg_operand(line, operand, are_results, with_type);
        else if (operand->kind == OPERAND_IMM)
            print_immediate(line->printer, line->instr, i);
        else
            print_operand(line->printer, operand);
    }
}

static void print_extras(const Printer *printer, const Instr *instr, bool needs_comma)
{
    for (unsigned kind = 0; instr->extras && kind < EXTRA_COUNT; kind++) {
        if (!instr->extras->has[kind])
            continue;
        put_format(printer->out, "%s %s ", needs_comma ? "," : "", instr_extra_names[kind]);
        print_operand(printer, &instr->extras->values[kind]);
        needs_comma = true;
    }
    if (instr->debug_location && !printer->is_standalone) {
        put_string(printer->out, needs_comma ? ", debug-location " : " debug-location ");
        put_metadata(printer->out, &printer->numbering, instr->debug_location);
    }
}

void print_instr(const Printer *printer, const Instr *instr)
{
    Buffer *out = printer->out;
    const OpcodeInfo *info = instr_info(instr);
    bool is_generic = info->properties & OPCODE_GENERIC;
    Line line = {printer, instr, is_generic && !opcode_is_variadic(info) ? info->signature : NULL};
    line.shows_ties = printer->is_standalone || (!is_generic && has_unusual_ties(instr));

    unsigned results = instr_result_count(instr);
    print_operands(&line, 0, results, true);
    if (results > 0)
        put_string(out, " = ");
    for (unsigned bit = 0; instr->flags >> bit; bit++) {
        if (instr->flags >> bit & 1) {
            put_string(out, instr_flag_names[bit]);
            put_char(out, ' ');
        }
    }
    put_string(out, opcode_name(instr->opcode, info, printer->function->subtarget->release));
    if (results < instr->operand_count)
        put_char(out, ' ');
    bool hides_fill = instr->opcode == OP_SUBREG_TO_REG && is_since_23(printer->function);
    print_operands(&line, results + hides_fill, instr->operand_count, false);
    print_extras(printer, instr, results < instr->operand_count);
    for (uint32_t i = 0; i < instr->memory_count; i++) {
        put_string(out, i == 0 ? " :: " : ", ");
        print_memory_operand(printer, instr->memory[i]);
    }
}

static Printer printer_of_instr(Buffer *out, const Instr *instr)
{
    const Function *function = instr->function;
    return (Printer){out, function, .numbering = {function->arena, function->module}};
}

void put_instr(Buffer *out, const Instr *instr)
{
    Printer printer = printer_of_instr(out, instr);
    printer.numbering.as_written = true;
    print_instr(&printer, instr);
}

void put_instr_standalone(Buffer *out, const Instr *instr)
{
    Printer printer = printer_of_instr(out, instr);
    printer.is_standalone = true;
    print_instr(&printer, instr);
}

void put_debug_position(Buffer *out, const Instr *instr)
{
    const Metadata *node = instr ? instr->debug_location : NULL;
    if (node)
        put_format(out, "%.*s:%u:%u", TEXT_ARG(location_file(node)), node->location.line,
                   node->location.column);
    else
        put_string(out, "<unknown>:0:0");
}
