// Prints the body: labels, successors, live-ins and bundles.
#include "mir/text/print/printer.h"

#include <inttypes.h>

static void open_attribute(Buffer *out, bool *is_open)
{
    put_string(out, *is_open ? ", " : " (");
    *is_open = true;
}

static void put_ir_block(Buffer *out, const char *prefix, const IrValue *block)
{
    put_string(out, prefix);
    put_string(out, "%ir-block.");
    put_ir_name(out, block);
}

static void put_attributes(Buffer *out, const BlockHeader *header)
{
    bool is_open = false;
    if (header->ir && header->ir->is_numbered) {
        open_attribute(out, &is_open);
        put_ir_block(out, "", header->ir);
    }
    for (unsigned bit = 0; block_flag_names[bit]; bit++) {
        if (header->flags >> bit & 1) {
            open_attribute(out, &is_open);
            put_string(out, block_flag_names[bit]);
        }
        if (1U << bit == BLOCK_ADDRESS_TAKEN && header->address_taken) {
            open_attribute(out, &is_open);
            put_ir_block(out, "ir-block-address-taken ", header->address_taken);
        }
    }
    if (header->align > 1) {
        open_attribute(out, &is_open);
        put_format(out, "align %" PRIu64, header->align);
    }
    if (header->section.size > 0 && !text_is(header->section, "0")) {
        open_attribute(out, &is_open);
        put_format(out, "bbsections %.*s", TEXT_ARG(header->section));
    }
    if (header->id.size > 0) {
        open_attribute(out, &is_open);
        put_format(out, "bb_id %.*s", TEXT_ARG(header->id));
    }
    if (header->call_frame_size) {
        open_attribute(out, &is_open);
        put_format(out, "call-frame-size %u", header->call_frame_size);
    }
    put_string(out, is_open ? ")" : "");
}

void put_block_heading(Buffer *out, const Block *block)
{
    put_string(out, "bb.");
    put_unsigned(out, block->number);
    const BlockHeader *header = block->header;
    if (header && header->ir && !header->ir->is_numbered) {
        put_char(out, '.');
        put_text(out, header->ir->name);
    }
    if (header)
        put_attributes(out, header);
    put_string(out, ":\n");
}

const Successor *normalized_successors(const Block *block)
{
    uint32_t count = block->successors.count;
    Successor *copy = ARENA_ARRAY(block->function->arena, Successor, count);
    for (uint32_t i = 0; i < count; i++)
        copy[i] = block->successors.items[i];
    normalize_probabilities(copy, count);
    return copy;
}

static bool has_even_probabilities(const Block *block, const Successor *normalized)
{
    uint32_t count = block->successors.count;
    for (uint32_t i = 0; count > 1 && i < count; i++)
        if (normalized[i].probability != PROBABILITY_ONE / count)
            return false;
    return true;
}

static bool successors_are_implied(const Block *block)
{
    BlockList guessed = guess_successors(block);
    if (guessed.count != block->successors.count)
        return false;
    for (uint32_t i = 0; i < guessed.count; i++)
        if (guessed.items[i] != block->successors.items[i].block)
            return false;
    return true;
}

// False if there is no need to.
static bool print_successors(const Printer *printer, const Block *block)
{
    const Successor *normalized = normalized_successors(block);
    bool with_probabilities =
        !printer->options.simplify || !has_even_probabilities(block, normalized);
    if ((!with_probabilities || block->successors.count == 0) && successors_are_implied(block))
        return false;
    put_string(printer->out, "    successors:");
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Successor *successor = &block->successors.items[i];
        put_string(printer->out, i > 0 ? ", %bb." : " %bb.");
        put_unsigned(printer->out, successor->block->number);
        if (successor->probability == PROBABILITY_UNKNOWN)
            successor = &normalized[i];
        if (with_probabilities)
            put_format(printer->out, "(0x%08x)", successor->probability);
    }
    put_char(printer->out, '\n');
    return true;
}

bool print_block_live_ins(const Printer *printer, const Block *block, const char *heading)
{
    if (block->live_ins.count == 0)
        return false;
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        const BlockLiveIn *live_in = &block->live_ins.items[i];
        put_string(printer->out, i > 0 ? ", " : heading);
        print_reg(printer, live_in->reg);
        if (live_in->lane_mask != ALL_LANES)
            put_format(printer->out, ":0x%016" PRIX64, live_in->lane_mask);
    }
    put_char(printer->out, '\n');
    return true;
}

static void print_block(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    put_string(out, "  ");
    put_block_heading(out, block);
    bool has_lists = print_successors(printer, block);
    has_lists |= print_block_live_ins(printer, block, "    liveins: ");
    if (has_lists && block->first)
        put_string(out, printer->options.brief ? "\n" : "  \n");
    FOR_EACH_INSTR(instr, block) {
        bool bundle_goes_on = instr->next && instr->next->in_bundle;
        put_text(out, instr->in_bundle ? TEXT("      ") : TEXT("    "));
        print_instr(printer, instr);
        if (bundle_goes_on != instr->in_bundle)
            put_string(out, bundle_goes_on ? " {" : "\n    }");
        put_char(out, '\n');
    }
}

void print_blocks(const Printer *printer)
{
    FOR_EACH_BLOCK(block, printer->function) {
        if (block->previous)
            put_string(printer->out, printer->options.brief ? "\n" : "  \n");
        print_block(printer, block);
    }
}
