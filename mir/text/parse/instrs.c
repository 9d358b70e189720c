// Reads an instruction: results, flags, opcode, operands, extras and memory operands.
#include "mir/text/function_info.h"

static bool at_end_of_operands(const Scanner *in)
{
    char next = scan_char(in, 0);
    return next == '\0' || next == ':' || next == '{' || next == '}';
}

static void parse_results(Parser *parser, Scanner *in)
{
    if (!reg_operand_is_next(in))
        return;
    do
        VEC_PUSH(in->arena, &parser->operands, parse_reg_operand(parser, in, REG_DEF));
    while (scan_accept(in, ','));
    scan_expect(in, '=');
}

static InstrFlags parse_flags(Scanner *in)
{
    InstrFlags flags = NO_FLAGS;
    for (int bit = 0; scan_char(in, 0) >= 'a' && (bit = scan_choice(in, instr_flag_names)) >= 0;)
        flags |= 1U << bit;
    return flags;
}

void reject_unknown(const Parser *parser, const Scanner *in, const char *what, Text name,
                    Text nearest)
{
    bool is_misspelt = nearest.size > 0 && !is_since_23(parser->function);
    if (!parser->module->options.is_tolerant || is_misspelt)
        scan_fail(in, name.data, "unknown %s name '%.*s'%s%.*s%s", what, TEXT_ARG(name),
                  nearest.size ? "; did you mean '" : "", TEXT_ARG(nearest),
                  nearest.size ? "'?" : "");
    diagnose_at(in->diagnostics, SEVERITY_NOTE, in->source, scan_offset(in, name.data),
                "mirlab does not know the %s '%.*s', and skips function '%.*s'", what,
                TEXT_ARG(name), TEXT_ARG(parser->function->name));
    longjmp(*in->escape, 1);
}

Text nearest_opcode_name(const Target *target, Text name)
{
    Suggestion suggestion = {name};
    for (unsigned opcode = 1; opcode < FIRST_TARGET_OPCODE + target->opcode_count; opcode++)
        suggestion_offer(&suggestion, text_of(target_opcode_info(target, (Opcode)opcode)->name));
    return suggestion.best;
}

static void check_release(const Parser *parser, const Scanner *in, Opcode opcode, Text name)
{
    unsigned release = parser->function->subtarget->release;
    const OpcodeInfo *info = target_opcode_info(parser->target, opcode);
    if ((info->properties & OPCODE_SINCE_23) && release < 23)
        scan_fail(in, name.data, "LLVM %u has no %s; try --llvm=23", release, info->name);
    const char *own = opcode_name(opcode, info, release);
    if (opcode_name(opcode, info, LATEST_RELEASE) != info->name && !text_is(name, own))
        scan_fail(in, name.data, "in LLVM %u, %.*s is called %s", release, TEXT_ARG(name), own);
}

static Opcode parse_opcode(Parser *parser, Scanner *in)
{
    Text name = scan_word(in);
    Opcode *recent = &parser->recent_opcodes[hash_text(name) % RECENT_OPCODES];
    unsigned release = parser->function->subtarget->release;
    if (*recent &&
        text_is(name, opcode_name(*recent, target_opcode_info(parser->target, *recent), release)))
        return *recent;

    Opcode opcode = target_opcode_named(parser->target, name);
    if (name.size == 0)
        scan_expected(in, "a machine instruction");
    if (!opcode)
        reject_unknown(parser, in, "machine instruction", name,
                       nearest_opcode_name(parser->target, name));
    if (!parser->module->options.is_tolerant)
        check_release(parser, in, opcode, name);
    return *recent = opcode;
}

static bool extra_is_next(const Scanner *in)
{
    Scanner ahead = *in;
    return scan_char(in, 0) >= 'a' && (scan_accept_word(&ahead, "debug-location") ||
                                       scan_choice(&ahead, instr_extra_names) >= 0);
}

static void expect_separator(Scanner *in)
{
    if (!at_end_of_operands(in) && !scan_accept(in, ','))
        scan_expected(in, "',' before the next machine operand");
}

static void parse_operands(Parser *parser, Scanner *in, Opcode opcode)
{
    const FunctionInfoFormat *format = parser->target->function_info;
    bool has_words = (opcode == OP_INLINEASM || opcode == OP_INLINEASM_BR) && reads_23(parser);
    unsigned open_group = 0;
    // LLVM 23 leaves out the value that fills the rest of the register.
    if (opcode == OP_SUBREG_TO_REG && reads_23(parser) && reg_operand_is_next(in))
        VEC_PUSH(in->arena, &parser->operands, imm_operand(0));
    while (!at_end_of_operands(in) && !extra_is_next(in)) {
        if (parser->operands.count == UINT16_MAX * 4)
            scan_fail(in, in->at, "this instruction has too many operands");
        int64_t immediate = 0;
        Operand operand;
        if (opcode == OP_CFI_INSTRUCTION)
            operand = parse_cfi_directive(in);
        else if (has_words)
            operand = parse_asm_operand(parser, in, &open_group);
        else if (*in->at == '.' && format->parse_mnemonic(in, opcode, &immediate))
            operand = imm_operand(immediate);
        else
            operand = parse_operand(parser, in);
        VEC_PUSH(in->arena, &parser->operands, operand);
        expect_separator(in);
    }
}

static bool has_reg_operand(const Instr *instr, Reg reg, bool is_def)
{
    for (unsigned i = instr->operand_count; i-- > 0;) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_reg(operand) && reg_is_physical(operand->reg) &&
            operand_is_def(operand) == is_def &&
            instr->function->target->regs_overlap(operand->reg, reg))
            return true;
    }
    return false;
}

static void check_implicit_operands(const Scanner *in, const Instr *instr, const uint32_t *ids,
                                    bool is_def)
{
    for (; ids && *ids; ids++) {
        if (has_reg_operand(instr, (Reg){*ids}, is_def))
            continue;
        Buffer name = {0};
        instr->function->target->put_reg_name(&name, (Reg){*ids});
        Text kept = buffer_keep(in->arena, &name);
        scan_fail(in, in->at, "missing implicit register operand 'implicit%s $%s'",
                  is_def ? "-def" : "", kept.data);
    }
}

// The opcode's own ties need not be written.
static void tie_operands(const Parser *parser, const Scanner *in, Instr *instr, const char *start)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        unsigned tie = 0;
        if (operand_is_use(&parser->operands.items[i]))
            tie = parser->operands.items[i].tied_to;
        bool is_written = tie != 0;
        if (!is_written)
            tie = opcode_tie(instr, i);
        if (!tie || !operand_is_use(&instr->operands[i]))
            continue;
        if (i < UINT16_MAX && tie <= instr->operand_count &&
            operand_is_def(&instr->operands[tie - 1]) && !instr->operands[tie - 1].tied_to)
            instr_tie(instr, tie - 1, i);
        else if (is_written)
            scan_fail(in, start, "use of invalid tied-def operand index '%u'", tie - 1);
    }
}

static void parse_extras(Parser *parser, Scanner *in, Instr *instr)
{
    InstrExtras *extras = NULL;
    for (int kind = 0; (kind = scan_choice(in, instr_extra_names)) >= 0; expect_separator(in)) {
        if (!extras)
            instr->extras = extras = ARENA_NEW(in->arena, InstrExtras);
        extras->has[kind] = true;
        extras->values[kind] = parse_operand(parser, in);
    }
    if (scan_accept_word(in, "debug-location")) {
        const char *start = in->at;
        instr->debug_location = parse_metadata(parser, in);
        if (!metadata_is_location(instr->debug_location))
            scan_fail(in, start, "referenced metadata is not a DILocation");
    }
}

static void parse_memory_operands(Parser *parser, Scanner *in, Instr *instr)
{
    VEC(const MemoryOperand *) list = {0};
    if (!scan_accept_prefix(in, "::"))
        return;
    scan_move(in, in->at);
    while (!at_end_of_operands(in)) {
        VEC_PUSH(in->arena, &list, parse_memory_operand(parser, in));
        scan_accept(in, ',');
    }
    instr->memory = list.items;
    instr->memory_count = list.count;
}

Instr *parse_instr(Parser *parser, Scanner *in)
{
    const char *start = in->at;
    parser->operands.count = 0;
    parse_results(parser, in);
    InstrFlags flags = parse_flags(in);
    Opcode opcode = parse_opcode(parser, in);
    parse_operands(parser, in, opcode);

    Instr *instr = instr_create(parser->function, opcode, parser->operands.count);
    instr->flags = flags;
    instr->source_offset = (uint32_t)scan_offset(in, start);
    const OpcodeInfo *info = instr_info(instr);
    bool has_ties = !(info->properties & OPCODE_GENERIC);
    for (uint32_t i = 0; i < parser->operands.count; i++) {
        const Operand *operand = &parser->operands.items[i];
        has_ties |= operand_is_reg(operand) && operand->tied_to;
        instr_add(instr, *operand);
    }
    if ((info->properties & OPCODE_EARLY_CLOBBER) && instr_result_count(instr) > 0)
        instr->operands[0].reg_flags |= REG_EARLY_CLOBBER;
    if (has_ties)
        tie_operands(parser, in, instr, start);
    if (!(info->properties & OPCODE_CALL)) {
        check_implicit_operands(in, instr, info->implicit_defs, true);
        check_implicit_operands(in, instr, info->implicit_uses, false);
    }
    if (!scan_is_done(in)) {
        parse_extras(parser, in, instr);
        parse_memory_operands(parser, in, instr);
    }
    return instr;
}
