// Splits a file into documents, and a document into header and body. The body is read where it
// stands, so that errors point into the user's file.
#include "mir/text/reader.h"

#include "mir/text/ir/ir.h"
#include "mir/text/yaml/layout.h"

typedef VEC(Text) Documents;

// Takes a line off the front, with its line end.
static inline Text take_line(Text *rest)
{
    const char *newline = memchr(rest->data, '\n', rest->size);
    Text line = {rest->data, newline ? (size_t)(newline - rest->data) + 1 : rest->size};
    *rest = (Text){rest->data + line.size, rest->size - line.size};
    return line;
}

static inline bool is_marker(Text line, const char *marker)
{
    return line.size >= 3 && memcmp(line.data, marker, 3) == 0 &&
           (line.size == 3 || is_space(line.data[3]));
}

// A document runs from its first line with content to the next marker. A "..." may stand anywhere,
// as llc allows.
static Documents split_documents(Arena *arena, const Source *source)
{
    Text rest = source->text;
    size_t passed = 0;
    Documents documents = {0};
    text_consume(&rest, BYTE_ORDER_MARK);
    const char *start = NULL;
    while (rest.size > 0) {
        Text line = take_line(&rest);
        if (is_marker(line, "---") || is_marker(line, "...")) {
            if (start) {
                VEC_PUSH(arena, &documents, text_between(start, line.data));
                source_pass_over(source, &passed, VEC_LAST(&documents).size);
            }
            start = NULL;
            line = (Text){line.data + 3, line.size - 3};
        }
        if (!start && !line_is_blank(line) && line.data[0] != '%')
            start = line.data;
    }
    if (start)
        VEC_PUSH(arena, &documents, text_between(start, rest.data));
    return documents;
}

// The lines of a block scalar: those that are indented by more than `outer`.
static Text take_block(Text rest, size_t outer)
{
    const char *start = rest.data;
    const char *end = start;
    while (rest.size > 0) {
        Text line = take_line(&rest);
        Text code = text_trim_start(line);
        if (code.size > 0 && line.size - code.size <= outer)
            break;
        end = rest.data;
    }
    return text_between(start, end);
}

// Literal or folded, after any tag or anchor.
static bool is_block_scalar(Text text)
{
    Text line = text_trim_start(take_line(&text));
    while (text_starts_with(line, "!") || text_starts_with(line, "&")) {
        text_split(&line, ' ');
        line = text_trim_start(line);
    }
    return text_starts_with(line, "|") || text_starts_with(line, ">");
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
    Text after = text_between(text_end(module->text), text_end(rest));
    while (after.size > 0) {
        Text line = take_line(&after);
        if (!line_is_blank(line))
            scan_fail(&in, line.data, "embedded LLVM IR must be indented");
    }
    scan_start(&in, module->text);
    ir_read_module(&in, module);
    return true;
}

// Collects the lines with code, up to one that is indented by less than `depth`. Gives its start.
static const char *collect_lines(Arena *arena, Document *document, Text rest, size_t depth)
{
    while (rest.size > 0) {
        Text line = take_line(&rest);
        Text code = text_trim_start(line);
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

// Finds what follows "body: |", which libyaml need not see.
static void find_body(Arena *arena, Document *document, Text rest)
{
    while (rest.size > 0) {
        Text line = take_line(&rest);
        Text key = text_trim_start(line);
        size_t depth = line.size - key.size;
        if (text_consume(&key, "body:") && text_starts_with(text_trim_start(key), "|")) {
            document->body =
                text_between(rest.data, collect_lines(arena, document, rest, depth + 1));
            return;
        }
    }
}

// False, with the document as it was, unless the header has llc's layout and the body comes last.
static bool read_llc_layout(Arena *arena, Document *document, Text rest)
{
    Document read = *document;
    RegisterRows rows = {0};
    read.header = layout_read(arena, document->source, &rest, &rows);
    if (!read.header || collect_lines(arena, &read, rest, 1) != text_end(rest))
        return false;
    read.body = rest;
    read.register_rows = rows.items;
    read.register_row_count = rows.count;
    *document = read;
    return true;
}

static bool read_header(Arena *arena, Document *document, Text text, Diagnostics *diagnostics)
{
    if (!read_llc_layout(arena, document, text)) {
        find_body(arena, document, text);
        document->header =
            yaml_tree_read(arena, document->source, text, document->body, diagnostics);
    }
    if (!document->header)
        return false;
    const YamlNode *name = yaml_tree_find(document->header, "name");
    if (!name || name->kind != YAML_KIND_SCALAR) {
        diagnose_at(diagnostics, SEVERITY_ERROR, document->source, document->header->offset,
                    document->header->kind == YAML_KIND_MAPPING
                        ? "missing required key 'name'"
                        : "expected a machine function: a YAML mapping with 'name' and 'body'");
        return false;
    }
    document->name = name->text;
    const YamlNode *body = yaml_tree_find(document->header, "body");
    document->body_offset = body ? body->offset : name->offset;
    if (body && body->text.size > 0)
        collect_lines(arena, document, body->text, 0);
    return true;
}

const Document *document_read(Arena *arena, const MirFile *file, size_t index,
                              Diagnostics *diagnostics)
{
    const FunctionEntry *entry = &file->functions.items[index];
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){.source = file->source, .name = entry->name, .ir = entry->ir};
    return entry->text.size == 0 || read_header(arena, document, entry->text, diagnostics)
               ? document
               : NULL;
}

// Names are needed before any function is read. Nearly all are a plain word on the first line.
static bool find_name(Arena *arena, const Source *source, Text text, Text *name,
                      Diagnostics *diagnostics)
{
    Text rest = text;
    *name = text_trim(take_line(&rest));
    if (text_consume(name, "name: ")) {
        *name = text_trim_start(*name);
        Scanner in = {name->data, name->data + name->size};
        if (scan_peek_word(&in).size == name->size) {
            *name = text_copy(arena, *name);
            return true;
        }
    }
    Arena scratch = {0};
    Document document = {.source = source};
    bool is_read = read_header(&scratch, &document, text, diagnostics);
    *name = text_copy(arena, document.name);
    arena_release(&scratch);
    return is_read;
}

static bool list_functions(Arena *arena, MirFile *file, Documents documents,
                           Diagnostics *diagnostics)
{
    const Module *module = file->module;
    Map by_name = {0};
    size_t passed = 0;
    for (uint32_t i = 0; i < documents.count; i++) {
        Text *text = &documents.items[i];
        Text name;
        if (!find_name(arena, file->source, *text, &name, diagnostics))
            return false;
        const IrValue *ir =
            module->has_text ? map_get(&module->globals, name) : ir_stand_in(arena, name);
        bool is_repeated = map_get(&by_name, name) != NULL;
        if (is_repeated || !ir || ir->kind != IR_FUNCTION) {
            diagnose_at(diagnostics, SEVERITY_ERROR, file->source,
                        (size_t)(text->data - file->source->text.data),
                        is_repeated ? "redefinition of machine function '%.*s'"
                                    : "function '%.*s' isn't defined in the provided LLVM IR",
                        TEXT_ARG(name));
            return false;
        }
        map_put(arena, &by_name, name, text);
        source_pass_over(file->source, &passed, text->size);
        if (!module->has_text)
            VEC_PUSH(arena, &file->functions, (FunctionEntry){name, ir, *text});
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrValue *ir = module->functions.items[i];
        const Text *text = map_get(&by_name, ir->name);
        VEC_PUSH(arena, &file->functions, (FunctionEntry){ir->name, ir, text ? *text : (Text){0}});
    }
    return true;
}

bool check_encoding(const Source *source, Diagnostics *diagnostics)
{
    if (text_starts_with(source->text, "\xff\xfe") || text_starts_with(source->text, "\xfe\xff")) {
        diagnose(diagnostics, SEVERITY_ERROR, "%s: the file is UTF-16; save it as UTF-8",
                 source->name);
        return false;
    }
    Text rest = source->text;
    if (text_contains(text_trim(text_split(&rest, '\n')), "\r")) {
        diagnose(diagnostics, SEVERITY_ERROR,
                 "%s: its lines end in a bare CR; save it with LF or CRLF", source->name);
        return false;
    }
    if (source->text.size > UINT32_MAX) {
        diagnose(diagnostics, SEVERITY_ERROR, "%s: the file is larger than 4 GB", source->name);
        return false;
    }
    return true;
}

const MirFile *mir_file_read(Arena *arena, const Source *source, const Target *target,
                             Diagnostics *diagnostics)
{
    if (!check_encoding(source, diagnostics))
        return NULL;
    Module *module = ARENA_NEW(arena, Module);
    module->target = target;
    module->has_noted_unknown_key = ARENA_NEW(arena, atomic_bool);
    MirFile *file = ARENA_NEW(arena, MirFile);
    *file = (MirFile){.source = source, .module = module};
    Documents documents = split_documents(arena, source);
    if (documents.count > 0 && is_block_scalar(documents.items[0])) {
        if (!read_ir(arena, source, module, documents.items[0], diagnostics))
            return NULL;
        documents.items++;
        documents.count--;
    }
    return list_functions(arena, file, documents, diagnostics) ? file : NULL;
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
