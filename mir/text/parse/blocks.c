// Reads the body: block labels, successors, live-ins and bundles.
#include "mir/text/parse/parser.h"

typedef struct {
    Block *block;
    bool has_successors; // they were listed
    bool in_bundle;
} OpenBlock;

static bool is_label(Text line)
{
    return text_starts_with(line, "bb.");
}

static const IrValue *parse_ir_block(Parser *parser, Scanner *in)
{
    if (!scan_accept_prefix(in, "%ir-block."))
        scan_expected(in, "an IR block reference");
    return parse_ir_local(parser, in, true);
}

static Text parse_words(Scanner *in)
{
    const char *start = in->at;
    while (scan_word(in).size > 0)
        continue;
    return text_trim(text_between(start, in->at));
}

static void parse_block_attribute(Parser *parser, Scanner *in, BlockHeader *header)
{
    int flag = scan_choice(in, block_flag_names);
    if (flag >= 0)
        header->flags |= 1U << flag;
    else if (scan_accept_word(in, "ir-block-address-taken"))
        header->address_taken = parse_ir_block(parser, in);
    else if (scan_accept_word(in, "align"))
        header->align = parse_alignment(in);
    else if (scan_accept_word(in, "bbsections"))
        header->section = parse_words(in);
    else if (scan_accept_word(in, "bb_id"))
        header->id = parse_words(in);
    else if (scan_accept_word(in, "call-frame-size"))
        header->call_frame_size = (uint32_t)scan_unsigned(in, UINT32_MAX);
    else if (scan_char(in, 0) == '%')
        header->ir = parse_ir_block(parser, in);
    else
        scan_expected(in, "a block attribute");
}

static void parse_label(Parser *parser, Scanner *in)
{
    const char *start = in->at;
    scan_accept_prefix(in, "bb.");
    unsigned id = (unsigned)scan_unsigned(in, UINT32_MAX);
    if (map_get_number(&parser->blocks, id))
        scan_fail(in, start, "redefinition of machine basic block with id #%u", id);
    BlockHeader *header = ARENA_NEW(in->arena, BlockHeader);
    if (scan_accept_prefix(in, ".")) {
        Text name = scan_word(in);
        header->ir = find_ir_local(parser, name);
        if (!header->ir || header->ir->kind != IR_BLOCK)
            scan_fail(in, start, "basic block '%.*s' is not defined in the function '%.*s'",
                      TEXT_ARG(name), TEXT_ARG(parser->function->name));
    }
    if (scan_accept(in, '(')) {
        do
            parse_block_attribute(parser, in, header);
        while (scan_accept(in, ','));
        scan_expect(in, ')');
    }
    scan_expect(in, ':');

    Block *block = block_create(parser->function, NULL);
    block->header = header;
    block->source_offset = (uint32_t)scan_offset(in, start);
    map_put_number(in->arena, &parser->blocks, id, block);
}

void parse_block_labels(Parser *parser, const Document *document)
{
    for (uint32_t i = 0; i < document->lines.count; i++) {
        if (!is_label(document->lines.items[i]))
            continue;
        Scanner in = scan_within(&parser->in, document->lines.items[i]);
        parse_label(parser, &in);
    }
}

static void parse_successors(Parser *parser, Scanner *in, Block *block)
{
    scan_expect(in, ':');
    for (bool more = !scan_is_done(in); more; more = scan_accept(in, ',')) {
        Block *successor = parse_block_reference(parser, in);
        uint32_t weight = 0;
        if (scan_accept(in, '(')) {
            weight = (uint32_t)scan_unsigned_or_hex(in, UINT32_MAX);
            scan_expect(in, ')');
        }
        block_add_successor(block, successor, weight);
    }
    normalize_probabilities(block->successors.items, block->successors.count);
}

static void parse_live_ins(Parser *parser, Scanner *in, Block *block)
{
    scan_expect(in, ':');
    for (bool more = !scan_is_done(in); more; more = scan_accept(in, ',')) {
        BlockLiveIn live_in = {parse_physical_reg(parser, in), ALL_LANES};
        if (scan_accept(in, ':'))
            live_in.lane_mask = scan_unsigned_or_hex(in, UINT64_MAX);
        VEC_PUSH(in->arena, &block->live_ins, live_in);
    }
}

static void parse_statement(Parser *parser, Scanner *in, OpenBlock *open)
{
    if (open->in_bundle && scan_accept(in, '}')) {
        open->in_bundle = false;
        return;
    }
    if (!open->block->first && scan_accept_word(in, "successors")) {
        parse_successors(parser, in, open->block);
        open->has_successors = true;
    } else if (!open->block->first && scan_accept_word(in, "liveins")) {
        parse_live_ins(parser, in, open->block);
    } else {
        Instr *instr = parse_instr(parser, in);
        instr_insert(instr, open->block, NULL);
        instr->in_bundle = open->in_bundle;
        if (!open->in_bundle && scan_accept(in, '{')) {
            open->in_bundle = true;
            return;
        }
    }
    if (!open->in_bundle || scan_char(in, 0) != '}')
        scan_expect_end(in);
}

static void close_block(const Scanner *in, const OpenBlock *open)
{
    if (open->in_bundle)
        scan_expected(in, "'}' to close the bundle");
    if (!open->block || open->has_successors)
        return;
    Block *block = open->block;
    BlockList guessed = guess_successors(block);
    for (uint32_t i = 0; i < guessed.count; i++)
        block_add_successor(block, guessed.items[i], PROBABILITY_UNKNOWN);
    normalize_probabilities(block->successors.items, block->successors.count);
}

void parse_body(Parser *parser, const Document *document)
{
    OpenBlock open = {0};
    Scanner in = parser->in;
    for (uint32_t i = 0; i < document->lines.count; i++) {
        scan_start(&in, document->lines.items[i]);
        if (is_label(document->lines.items[i])) {
            close_block(&in, &open);
            open = (OpenBlock){open.block ? open.block->next : parser->function->first_block};
            while (!scan_accept(&in, ':'))
                scan_skip(&in);
        }
        if (!open.block && !scan_is_done(&in))
            scan_expected(&in, "a basic block definition before instructions");
        while (!scan_is_done(&in))
            parse_statement(parser, &in, &open);
    }
    close_block(&in, &open);
}
