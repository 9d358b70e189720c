// Splits a file into documents, and a document into header and body. libyaml reads the header; the
// body is read where it stands, so that errors point into the user's file.
#include "mir/text/reader.h"

#include "mir/text/ir/ir.h"
#include "mir/text/yaml/tree.h"

// Takes a line off the front, with its line end.
static inline Text take_line(Text *rest)
{
    const char *newline = memchr(rest->data, '\n', rest->size);
    Text line = {rest->data, newline ? (size_t)(newline - rest->data) + 1 : rest->size};
    *rest = (Text){rest->data + line.size, rest->size - line.size};
    return line;
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline size_t indentation(Text line)
{
    size_t count = 0;
    while (count < line.size && is_space(line.data[count]))
        count++;
    return count;
}

static inline Text without_indentation(Text line)
{
    size_t count = indentation(line);
    return (Text){line.data + count, line.size - count};
}

static inline bool is_marker(Text line, const char *marker)
{
    return text_starts_with(line, marker) && (line.size == 3 || is_space(line.data[3]));
}

// Empty, or a YAML comment.
static bool is_blank(Text line)
{
    line = without_indentation(line);
    return line.size == 0 || line.data[0] == '#';
}

// A document runs from its first line with content to the next marker. A "..." may stand anywhere,
// as llc allows.
static void split_documents(Arena *arena, MirFile *file)
{
    Text rest = file->source->text;
    text_consume(&rest, "\xef\xbb\xbf");
    const char *start = NULL;
    while (rest.size > 0) {
        Text line = take_line(&rest);
        if (is_marker(line, "---") || is_marker(line, "...")) {
            if (start)
                VEC_PUSH(arena, &file->documents, text_between(start, line.data));
            start = NULL;
            line = (Text){line.data + 3, line.size - 3};
        }
        if (!start && !is_blank(line) && line.data[0] != '%')
            start = line.data;
    }
    if (start)
        VEC_PUSH(arena, &file->documents, text_between(start, rest.data));
}

// The lines of a block scalar: those that are indented by more than `outer`.
static Text take_block(Text rest, size_t outer)
{
    const char *start = rest.data;
    const char *end = start;
    while (rest.size > 0) {
        Text line = take_line(&rest);
        size_t depth = indentation(line);
        if (depth < line.size && depth <= outer)
            break;
        end = rest.data;
    }
    return text_between(start, end);
}

static bool read_ir(Arena *arena, const Source *source, Module *module, Text document,
                    Diagnostics *diagnostics)
{
    jmp_buf escape;
    Scanner in = {.source = source, .diagnostics = diagnostics, .arena = arena, .escape = &escape};
    Text rest = document;
    take_line(&rest);
    module->has_text = true;
    module->text = take_block(rest, 0);
    if (setjmp(escape))
        return false;
    Text after = text_between(module->text.data + module->text.size, rest.data + rest.size);
    while (after.size > 0) {
        Text line = take_line(&after);
        if (!is_blank(line))
            scan_fail(&in, line.data, "embedded LLVM IR must be indented");
    }
    scan_start(&in, module->text);
    ir_read_module(&in, module);
    return true;
}

const MirFile *mir_file_read(Arena *arena, const Source *source, const Target *target,
                             Diagnostics *diagnostics)
{
    if (text_starts_with(source->text, "\xff\xfe") || text_starts_with(source->text, "\xfe\xff")) {
        diagnose(diagnostics, SEVERITY_ERROR, "%s: the file is UTF-16; save it as UTF-8",
                 source->name);
        return NULL;
    }
    if (source->text.size > UINT32_MAX) {
        diagnose(diagnostics, SEVERITY_ERROR, "%s: the file is larger than 4 GB", source->name);
        return NULL;
    }
    Module *module = ARENA_NEW(arena, Module);
    module->target = target;
    MirFile *file = ARENA_NEW(arena, MirFile);
    *file = (MirFile){.source = source, .module = module};
    split_documents(arena, file);

    if (file->documents.count > 0 && *without_indentation(file->documents.items[0]).data == '|') {
        if (!read_ir(arena, source, module, file->documents.items[0], diagnostics))
            return NULL;
        file->documents.items++;
        file->documents.count--;
    }
    return file;
}

// Collects the lines with code, up to one that is indented by less than `depth`. Gives its start.
static const char *collect_lines(Arena *arena, Document *document, Text rest, size_t depth)
{
    while (rest.size > 0) {
        Text line = take_line(&rest);
        Text code = without_indentation(line);
        if (code.size == 0 || code.data[0] == '#')
            continue;
        if (line.size - code.size < depth)
            return line.data;
        if (code.data[0] == ';')
            continue;
        while (is_space(code.data[code.size - 1]))
            code.size--;
        VEC_PUSH(arena, &document->lines, code);
    }
    return rest.data;
}

// Finds what follows "body: |". A body in another style is left to libyaml.
static Text find_body(Arena *arena, Document *document, Text rest)
{
    while (rest.size > 0) {
        Text line = take_line(&rest);
        Text key = without_indentation(line);
        size_t depth = line.size - key.size;
        if (text_consume(&key, "body:") && text_starts_with(without_indentation(key), "|"))
            return text_between(rest.data, collect_lines(arena, document, rest, depth + 1));
    }
    return rest;
}

static bool find_ir_function(Arena *arena, Document *document, const Module *module,
                             Diagnostics *diagnostics)
{
    document->ir = module->has_text ? map_get(&module->globals, document->name)
                                    : ir_stand_in(arena, document->name);
    if (document->ir && document->ir->kind == IR_FUNCTION)
        return true;
    diagnose_at(diagnostics, SEVERITY_ERROR, document->source, document->name_offset,
                "function '%.*s' isn't defined in the provided LLVM IR", TEXT_ARG(document->name));
    return false;
}

const Document *document_read(Arena *arena, const MirFile *file, unsigned index,
                              Diagnostics *diagnostics)
{
    Text text = file->documents.items[index];
    Document *document = ARENA_NEW(arena, Document);
    document->source = file->source;
    document->body = find_body(arena, document, text);
    document->header = yaml_tree_read(arena, file->source, text, document->body, diagnostics);
    if (!document->header)
        return NULL;

    const YamlNode *name = yaml_tree_find(document->header, "name");
    if (!name || name->kind != YAML_KIND_SCALAR) {
        diagnose_at(diagnostics, SEVERITY_ERROR, file->source, document->header->offset,
                    document->header->kind == YAML_KIND_MAPPING
                        ? "missing required key 'name'"
                        : "expected a machine function: a YAML mapping with 'name' and 'body'");
        return NULL;
    }
    document->name = name->text;
    document->name_offset = name->offset;
    const YamlNode *body = yaml_tree_find(document->header, "body");
    document->body_offset = body ? body->offset : name->offset;
    if (body && body->text.size > 0)
        collect_lines(arena, document, body->text, 0);
    return find_ir_function(arena, document, file->module, diagnostics) ? document : NULL;
}

const Module *module_with_options(Arena *arena, const Module *module, CodegenOptions options)
{
    Module *copy = arena_copy(arena, module, sizeof *module);
    copy->options = options;
    return copy;
}

Text module_triple(const Module *module)
{
    return module->triple;
}
