// Reads operands other than registers and typed constants, and references to what the header and
// the IR define.
#include "mir/support/bits.h"
#include "mir/text/parse/parser.h"

int64_t parse_offset(Scanner *in)
{
    bool is_negative = scan_accept(in, '-');
    if (!is_negative && !scan_accept(in, '+'))
        return 0;
    uint64_t magnitude = (uint64_t)scan_signed(in);
    return (int64_t)(is_negative ? 0 - magnitude : magnitude);
}

uint64_t parse_alignment(Scanner *in)
{
    const char *start = in->at;
    uint64_t align = scan_unsigned(in, UINT64_MAX);
    if (!is_pow2(align))
        scan_fail(in, start, "expected a power-of-2 literal after 'align'");
    return align;
}

uint32_t named_value(const Scanner *in, const NamedValue *list, Text name, const char *what)
{
    for (; list && list->name; list++)
        if (text_is(name, list->name))
            return list->value;
    scan_fail(in, name.data, "use of undefined %s '%.*s'", what, TEXT_ARG(name));
}

static const IrLocals *ir_locals(Parser *parser)
{
    if (!parser->has_locals)
        ir_read_locals(&parser->in, parser->module, parser->function->ir, &parser->locals);
    parser->has_locals = true;
    return &parser->locals;
}

const IrValue *find_ir_local(Parser *parser, Text name)
{
    return map_get(&ir_locals(parser)->named, name);
}

const IrValue *parse_ir_local(Parser *parser, Scanner *in, bool is_block)
{
    const char *start = in->at;
    IrValue *value = NULL;
    Text name = scan_peek_word(in);
    if (char_is(scan_char(in, 0), CHAR_DIGIT)) {
        const IrLocals *locals = ir_locals(parser);
        uint64_t number = scan_unsigned(in, UINT32_MAX);
        value = number < locals->numbered.count ? locals->numbered.items[number] : NULL;
    } else {
        name = scan_name(in);
        value = map_get(&ir_locals(parser)->named, name);
    }
    if (!value || (value->kind == IR_BLOCK) != is_block)
        scan_fail(in, start, "use of undefined IR %s.%.*s'",
                  is_block ? "block '%ir-block" : "value '%ir", TEXT_ARG(name));
    ir_describe_local(in, parser->module, value);
    return value;
}

// Reads a prefix and an id that `ids` knows. NULL if something else comes next.
static void *parse_id(Scanner *in, const char *prefix, const Map *ids, const char *what)
{
    const char *start = in->at;
    if (!scan_accept_prefix(in, prefix))
        return NULL;
    unsigned id = (unsigned)scan_unsigned(in, UINT32_MAX);
    void *found = map_get_number(ids, id);
    if (!found)
        scan_fail(in, start, "use of undefined %s '%s%u'", what, prefix, id);
    return found;
}

// A block's or stack object's name may follow its id.
static void parse_repeated_name(Scanner *in, Text name, const char *what)
{
    if (!scan_accept_prefix(in, "."))
        return;
    Text written = scan_word(in);
    if (!text_equal(written, name))
        scan_fail(in, written.data, "the name of this %s isn't '%.*s'", what, TEXT_ARG(written));
}

Block *parse_block_reference(Parser *parser, Scanner *in)
{
    Block *block = parse_id(in, "%bb.", &parser->blocks, "machine basic block");
    if (!block)
        scan_expected(in, "a machine basic block reference");
    parse_repeated_name(in, block->header->ir ? block->header->ir->name : (Text){0}, "block");
    return block;
}

int parse_frame_reference(Parser *parser, Scanner *in)
{
    const int *index = parse_id(in, "%fixed-stack.", &parser->fixed_objects, "fixed stack object");
    if (!index)
        index = parse_id(in, "%stack.", &parser->stack_objects, "stack object");
    if (!index)
        scan_expected(in, "a stack object");
    parse_repeated_name(in, frame_object(&parser->function->frame, *index)->header->name,
                        "stack object");
    return *index;
}

const Metadata *parse_metadata(Parser *parser, Scanner *in)
{
    if (!metadata_link_is_next(in))
        scan_expected(in, "a metadata node");
    uint32_t first = parser->metadata.nodes.count;
    const Metadata *node = metadata_read_link(in, &parser->metadata).node;
    metadata_resolve(in, &parser->metadata, first);
    return metadata_unique(node);
}

static Operand parse_reference(Parser *parser, Scanner *in)
{
    if (text_starts_with(scan_rest(in), "%bb."))
        return block_operand(parse_block_reference(parser, in));
    const int *index = parse_id(in, "%const.", &parser->constants, "constant");
    if (index)
        return (Operand){OPERAND_CONSTANT_POOL, .index = *index, .offset = parse_offset(in)};
    if ((index = parse_id(in, "%jump-table.", &parser->jump_tables, "jump table")))
        return (Operand){OPERAND_JUMP_TABLE, .index = *index};
    if (!scan_accept_prefix(in, "%subreg."))
        return (Operand){OPERAND_FRAME_INDEX, .index = parse_frame_reference(parser, in)};
    return imm_operand(parse_sub_reg(parser, in));
}

static Operand parse_intrinsic(Parser *parser, Scanner *in)
{
    if (!scan_accept_prefix(in, "@"))
        scan_expected(in, "syntax intrinsic(@llvm.whatever)");
    Text name = scan_name(in);
    IntrinsicId intrinsic = parser->target->intrinsic_named(name);
    if (!intrinsic)
        reject_unknown(parser, in, "intrinsic", name, (Text){0});
    return intrinsic_operand(intrinsic);
}

static Operand parse_predicate(Scanner *in, const char *const *names, Predicate first)
{
    int index = scan_choice(in, names);
    if (index < 0)
        scan_fail(in, in->at, "invalid %s predicate",
                  first == ICMP_EQ ? "integer" : "floating-point");
    return predicate_operand((Predicate)((int)first + index));
}

static Operand parse_int_predicate(Parser *parser, Scanner *in)
{
    (void)parser;
    return parse_predicate(in, int_predicate_names, ICMP_EQ);
}

static Operand parse_float_predicate(Parser *parser, Scanner *in)
{
    (void)parser;
    return parse_predicate(in, float_predicate_names, FCMP_FALSE);
}

static Operand parse_shuffle_mask(Parser *parser, Scanner *in)
{
    VEC(int32_t) indices = {0};
    do {
        int32_t index = scan_accept_word(in, "undef") ? -1 : (int32_t)scan_signed(in);
        VEC_PUSH(parser->function->arena, &indices, index);
    } while (scan_accept(in, ','));
    return (Operand){OPERAND_SHUFFLE_MASK, .mask = {indices.items, indices.count}};
}

static Operand parse_target_index(Parser *parser, Scanner *in)
{
    uint32_t index = named_value(in, parser->target->target_indices, scan_word(in), "target index");
    return (Operand){OPERAND_TARGET_INDEX, .index = (int)index};
}

static Operand parse_block_address(Parser *parser, Scanner *in)
{
    const char *start = in->at;
    ir_read_global(in, parser->module);
    scan_expect(in, ',');
    if (!scan_accept_prefix(in, "%ir-block."))
        scan_expected(in, "an IR block reference");
    scan_name(in);
    Text text = text_trim(text_between(start, in->at));
    return (Operand){OPERAND_BLOCK_ADDRESS, .symbol = text_copy(in->arena, text).data};
}

// Sorted, and without repeats.
static Operand parse_reg_set(Parser *parser, Scanner *in)
{
    RegMask *mask = ARENA_NEW(in->arena, RegMask);
    while (scan_char(in, 0) != ')') {
        Reg reg = parse_physical_reg(parser, in);
        scan_accept(in, ',');
        uint32_t place = mask->regs.count;
        while (place > 0 && parser->target->compare_regs(mask->regs.items[place - 1], reg) > 0)
            place--;
        if (place > 0 && reg_equal(mask->regs.items[place - 1], reg))
            continue;
        VEC_PUSH(in->arena, &mask->regs, reg);
        Reg *slot = mask->regs.items + place;
        memmove(slot + 1, slot, (mask->regs.count - 1 - place) * sizeof reg);
        *slot = reg;
    }
    return (Operand){OPERAND_REG_MASK, .reg_mask = mask};
}

static Operand parse_live_out(Parser *parser, Scanner *in)
{
    Operand operand = parse_reg_set(parser, in);
    operand.kind = OPERAND_LIVE_OUT;
    return operand;
}

// The operands that are written KEYWORD(...).
static const struct {
    const char *keyword;
    Operand (*parse)(Parser *parser, Scanner *in);
} bracketed[] = {
    {"intrinsic", parse_intrinsic},       {"intpred", parse_int_predicate},
    {"floatpred", parse_float_predicate}, {"shufflemask", parse_shuffle_mask},
    {"target-index", parse_target_index}, {"blockaddress", parse_block_address},
    {"CustomRegMask", parse_reg_set},     {"liveout", parse_live_out},
};

static Operand verbatim_since(const Scanner *in, const char *start)
{
    Text text = text_trim(text_between(start, in->at));
    return (Operand){OPERAND_VERBATIM, .symbol = text_copy(in->arena, text).data};
}

Operand parse_cfi_directive(Scanner *in)
{
    const char *start = in->at;
    Scanner ahead = *in;
    while (!scan_is_done(&ahead) && !scan_accept_word(&ahead, "debug-location"))
        if (*scan_skip(&ahead).data != ',')
            *in = ahead;
    return verbatim_since(in, start);
}

static Operand parse_keyword_operand(Parser *parser, Scanner *in)
{
    Text word = scan_word(in);
    for (size_t i = 0; i < COUNT_OF(bracketed); i++) {
        if (!text_is(word, bracketed[i].keyword))
            continue;
        scan_expect(in, '(');
        Operand operand = bracketed[i].parse(parser, in);
        scan_expect(in, ')');
        return operand;
    }
    if ((text_is(word, "dbg-instr-ref") || text_is(word, "lanemask")) && scan_char(in, 0) == '(') {
        scan_skip(in);
        return verbatim_since(in, word.data);
    }
    for (const char *const *name = parser->target->reg_mask_names; *name; name++) {
        RegMask mask = {*name};
        if (text_is(word, *name))
            return (Operand){OPERAND_REG_MASK,
                             .reg_mask = arena_copy(in->arena, &mask, sizeof mask)};
    }
    scan_fail(in, word.data, "expected a machine operand");
}

static Operand parse_symbol(Scanner *in, OperandKind kind)
{
    Operand operand = {kind, .symbol = text_copy(in->arena, scan_name(in)).data};
    if (kind == OPERAND_MC_SYMBOL)
        scan_expect(in, '>');
    return operand;
}

static Operand parse_plain_operand(Parser *parser, Scanner *in)
{
    char first = scan_char(in, 0);
    Operand constant;
    if (first == '-' || char_is(first, CHAR_DIGIT))
        return imm_operand(scan_signed(in));
    if (first == '%')
        return parse_reference(parser, in);
    if (first == '@')
        return (Operand){OPERAND_GLOBAL, .global = ir_read_global(in, parser->module)};
    if (first == '!')
        return (Operand){OPERAND_METADATA, .metadata = parse_metadata(parser, in)};
    if (scan_accept_prefix(in, "&"))
        return parse_symbol(in, OPERAND_EXTERNAL);
    if (scan_accept_prefix(in, "<mcsymbol "))
        return parse_symbol(in, OPERAND_MC_SYMBOL);
    return parse_typed_constant(parser, in, &constant) ? constant
                                                       : parse_keyword_operand(parser, in);
}

Operand parse_operand(Parser *parser, Scanner *in)
{
    if (reg_operand_is_next(in))
        return parse_reg_operand(parser, in, 0);
    uint32_t target_flags = 0;
    if (scan_accept_word(in, "target-flags")) {
        scan_expect(in, '(');
        target_flags = named_value(in, parser->target->operand_flags, scan_word(in), "target flag");
        scan_expect(in, ')');
    }
    Operand operand = parse_plain_operand(parser, in);
    operand.target_flags = (uint8_t)target_flags;
    if (operand.kind >= OPERAND_TARGET_INDEX && operand.kind <= OPERAND_BLOCK_ADDRESS)
        operand.offset = parse_offset(in);
    return operand;
}
