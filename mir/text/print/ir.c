// Prints the embedded IR as it was written, but with llc's numbers for its metadata.
#include "mir/text/print/printer.h"

#include <stdlib.h>

// A piece of the IR's text, and the node to name in its place; NULL to leave it out.
typedef struct {
    Text text;
    const Metadata *node;
} Edit;

static int compare_edits(const void *a, const void *b)
{
    const Edit *left = a;
    const Edit *right = b;
    if (left->text.data != right->text.data)
        return left->text.data < right->text.data ? -1 : 1;
    return (left->node != NULL) - (right->node != NULL);
}

static bool is_numbered_as_written(const Module *module)
{
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        const Metadata *node = module->definitions.items[i].node;
        if (node->slot != node->number)
            return false;
    }
    return module->definitions.count == module->slot_count;
}

// Of the first line that is not blank.
static size_t margin_of(Text text)
{
    const char *code = text_trim(text).data;
    const char *start = code;
    while (start > text.data && start[-1] == ' ')
        start--;
    return (size_t)(code - start);
}

static void put_definitions(Buffer *out, const Numbering *numbering)
{
    const Module *module = numbering->module;
    const Metadata **by_slot = ARENA_ARRAY(numbering->arena, const Metadata *, module->slot_count);
    for (uint32_t i = 0; i < module->metadata.nodes.count; i++) {
        const Metadata *node = module->metadata.nodes.items[i];
        if (node->slot != NO_METADATA_NUMBER)
            by_slot[node->slot] = node;
    }
    size_t margin = margin_of(module->text);
    for (uint32_t slot = 0; slot < module->slot_count; slot++) {
        put_char(out, '\n');
        put_repeated(out, ' ', margin);
        put_metadata_definition(out, numbering, by_slot[slot]);
    }
}

// Puts the IR without its metadata definitions, and then those of the nodes that it reaches.
static void put_renumbered_ir(Buffer *out, Arena *arena, const Module *module)
{
    VEC(Edit) edits = {0};
    for (uint32_t i = 0; i < module->definitions.count; i++)
        VEC_PUSH(arena, &edits, (Edit){module->definitions.items[i].text});
    for (uint32_t i = 0; i < module->metadata.mentions.count; i++) {
        const MetadataLink *link = &module->metadata.mentions.items[i];
        VEC_PUSH(arena, &edits, (Edit){link->spelling, link->node});
    }
    if (edits.count > 0)
        qsort(edits.items, edits.count, sizeof(Edit), compare_edits);

    Numbering numbering = {arena, module};
    const char *at = module->text.data;
    for (uint32_t i = 0; i < edits.count; i++) {
        const Edit *edit = &edits.items[i];
        if (edit->text.data < at)
            continue;
        Text before = text_between(at, edit->text.data);
        if (edit->node || text_trim(before).size > 0)
            put_text(out, before);
        if (edit->node)
            put_metadata(out, &numbering, edit->node);
        at = edit->text.data + edit->text.size;
    }
    put_text(out, text_between(at, module->text.data + module->text.size));
    put_definitions(out, &numbering);
}

static void put_stand_ins(Buffer *out, const MirFile *file, Text triple)
{
    Text name = text_of(file->source->name);
    put_string(out, "  ; ModuleID = '");
    put_text(out, text_split(&(Text){name.data, name.size}, '\n'));
    put_string(out, "'\n  source_filename = ");
    put_quoted(out, name);
    put_format(out, "\n  target datalayout = \"%s\"\n  target triple = ",
               file->module->target->data_layout);
    put_quoted(out, triple);
    put_char(out, '\n');
    for (uint32_t i = 0; i < file->functions.count; i++) {
        put_string(out, "  \n  define void @");
        put_name(out, file->functions.items[i].name);
        put_string(out, "() {\n  entry:\n    unreachable\n  }\n");
    }
}

// Drops carriage returns, and blank lines at the end.
static void tidy_lines(Buffer *out, size_t start)
{
    const char *first = memchr(out->data + start, '\r', out->size - start);
    size_t size = first ? (size_t)(first - out->data) : out->size;
    for (size_t i = size; i < out->size; i++)
        if (out->data[i] != '\r')
            out->data[size++] = out->data[i];
    while (size > start && strchr(" \n", out->data[size - 1]))
        size--;
    out->size = size;
    put_char(out, '\n');
}

void put_ir_document(Buffer *out, Arena *arena, const MirFile *file, Text triple,
                     PrintOptions options)
{
    const Module *module = file->module;
    if (!module->has_text && options.brief)
        return;
    put_string(out, "--- |\n");
    size_t start = out->size - 1;
    if (!module->has_text)
        put_stand_ins(out, file, triple);
    else if (options.brief || is_numbered_as_written(module))
        put_text(out, module->text);
    else
        put_renumbered_ir(out, arena, module);
    tidy_lines(out, start);
    put_string(out, "...\n");
}
