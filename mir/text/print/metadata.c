// Prints metadata with the numbers that llc gives it.
#include "mir/text/print/printer.h"

#include "mir/core/limits.h"

static uint32_t slot_of(const Numbering *numbering, const Metadata *node)
{
    if (numbering->as_written)
        return node->number;
    const uint32_t *slot = node->slot == NO_METADATA_NUMBER
                               ? map_get_number(&numbering->slots, (uintptr_t)node)
                               : NULL;
    return slot ? *slot : node->slot;
}

static bool claim_slot(void *context, const Metadata *node)
{
    Numbering *numbering = context;
    if (slot_of(numbering, node) != NO_METADATA_NUMBER)
        return false;
    uint32_t slot = numbering->module->slot_count + numbering->nodes.count;
    map_put_number(numbering->arena, &numbering->slots, (uintptr_t)node,
                   arena_copy(numbering->arena, &slot, sizeof slot));
    VEC_PUSH(numbering->arena, &numbering->nodes, node);
    return true;
}

// Of a function's own metadata, llc numbers only what describes aliasing.
void number_function_metadata(Numbering *numbering, const Function *function)
{
    if (numbering->as_written) {
        numbering->nodes.items = function->header->metadata.items;
        numbering->nodes.count = function->header->metadata.count;
        return;
    }
    if (function->header->metadata.count == 0 && numbering->module->metadata.nodes.count == 0)
        return;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            for (uint32_t i = 0; i < instr->memory_count; i++) {
                const AliasInfo *alias = &instr->memory[i]->alias;
                metadata_walk(numbering->arena, alias->tbaa, claim_slot, numbering);
                metadata_walk(numbering->arena, alias->scope, claim_slot, numbering);
                metadata_walk(numbering->arena, alias->noalias, claim_slot, numbering);
            }
        }
    }
}

static void put_node(Buffer *out, const Numbering *numbering, const Metadata *node)
{
    const char *at = node->text.data;
    for (uint32_t i = 0; !numbering->as_written && i < node->links.count; i++) {
        const MetadataLink *link = &node->links.items[i];
        put_text(out, text_between(at, link->spelling.data));
        put_metadata(out, numbering, link->node);
        at = link->spelling.data + link->spelling.size;
    }
    put_text(out, text_between(at, node->text.data + node->text.size));
}

// A location that is inlined at itself would never end.
static void put_location(Buffer *out, const Numbering *numbering, const Metadata *node,
                         unsigned depth)
{
    const DebugLocation *location = &node->location;
    put_format(out, "!DILocation(line: %u", location->line);
    if (location->column)
        put_format(out, ", column: %u", location->column);
    put_string(out, ", scope: ");
    put_metadata(out, numbering, location->scope);
    const Metadata *call = location->inlined_at;
    if (call) {
        put_string(out, ", inlinedAt: ");
        if (depth < MAX_NESTING && slot_of(numbering, call) == NO_METADATA_NUMBER)
            put_location(out, numbering, call, depth + 1);
        else
            put_format(out, "!%u", slot_of(numbering, call));
    }
    if (location->is_implicit)
        put_string(out, ", isImplicitCode: true");
    if (location->atom_group)
        put_format(out, ", atomGroup: %llu", (unsigned long long)location->atom_group);
    if (location->atom_rank)
        put_format(out, ", atomRank: %u", location->atom_rank);
    put_char(out, ')');
}

void put_metadata(Buffer *out, const Numbering *numbering, const Metadata *node)
{
    node = metadata_unique(node);
    uint32_t slot = slot_of(numbering, node);
    if (slot != NO_METADATA_NUMBER) {
        put_char(out, '!');
        put_unsigned(out, slot);
    } else if (metadata_is_location(node)) {
        put_location(out, numbering, node, 0);
    } else if (numbering->as_written || text_is(node->kind, "DIExpression") ||
               text_is(node->kind, "DIArgList")) {
        put_text(out, node->text);
    } else {
        put_string(out, "<0x0>"); // llc prints the address of a node that the IR does not reach
    }
}

void put_metadata_definition(Buffer *out, const Numbering *numbering, const Metadata *node)
{
    put_format(out, "!%u = ", slot_of(numbering, node));
    put_node(out, numbering, node);
}
