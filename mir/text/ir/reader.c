// Reads the top level of the embedded LLVM IR: globals, attributes and metadata.
#include "mir/core/limits.h"
#include "mir/text/ir/ir.h"

#include <stdio.h>

// llc numbers metadata as it reaches it from these, in this order.
typedef enum { ROOT_VARIABLE, ROOT_NAMED, ROOT_FUNCTION, ROOT_KINDS } RootKind;

typedef struct {
    Module *module;
    Map attribute_groups;
    VEC(Text) variables; // read last, as they need all named types
    VEC(Text) type_names;
    MetadataLinks roots[ROOT_KINDS];
} ModuleReader;

static const char *const linkages[] = {
    "external", "private",   "internal",    "available_externally", "linkonce", "weak",
    "common",   "appending", "extern_weak", "linkonce_odr",         "weak_odr", NULL};
static const char *const visibilities[] = {"default", "hidden", "protected", NULL};

static Text inside(Text group)
{
    return (Text){group.data + 1, group.size - 2};
}

static void read_global_name(Scanner *in, Module *module, IrValue *global)
{
    const char *start = in->at++;
    global->is_numbered = char_is(scan_char(in, 0), CHAR_DIGIT);
    global->name = scan_name(in);
    Map *names = global->is_numbered ? &module->numbered_globals : &module->globals;
    if (map_get(names, global->name))
        scan_fail(in, start, "redefinition of global '@%.*s'", TEXT_ARG(global->name));
    map_put(in->arena, names, global->name, global);
}

static void read_linkage(Scanner *in, IrValue *global)
{
    int linkage = scan_choice(in, linkages);
    if (linkage > 0)
        global->linkage = text_of(linkages[linkage]);
    global->is_dso_local = scan_accept_word(in, "dso_local");
    scan_accept_word(in, "dso_preemptable");
    int visibility = scan_choice(in, visibilities);
    if (visibility > 0)
        global->visibility = text_of(visibilities[visibility]);

    bool is_weak_import = text_is(global->linkage, "extern_weak");
    global->is_declaration |= linkage == 0 && global->kind != IR_FUNCTION;
    global->is_declaration |= is_weak_import;
    global->is_dso_local |= text_is(global->linkage, "private") ||
                            text_is(global->linkage, "internal") ||
                            (visibility > 0 && !is_weak_import);
}

// Reads "!name !7".
static void read_attachment(Scanner *in, ModuleReader *reader, IrDetails *details, RootKind kind)
{
    scan_expect(in, '!');
    Text name = scan_word(in);
    MetadataLink link = metadata_read_link(in, &reader->module->metadata);
    link.field = name;
    VEC_PUSH(in->arena, &details->attachments, link);
    VEC_PUSH(in->arena, &reader->roots[kind], link);
}

static void read_variable(Scanner *in, ModuleReader *reader)
{
    static const char *const kinds[] = {"global", "constant", "alias", "ifunc", NULL};
    IrValue *global = ARENA_NEW(in->arena, IrValue);
    IrDetails *details = ARENA_NEW(in->arena, IrDetails);
    *global = (IrValue){.kind = IR_VARIABLE, .details = details};
    read_global_name(in, reader->module, global);
    scan_expect(in, '=');
    read_linkage(in, global);
    int kind = -1;
    while ((kind = scan_choice(in, kinds)) < 0)
        if (!ir_read_address_space(in, &global->address_space))
            scan_skip(in);

    IrType type = ir_read_type(in, reader->module);
    global->size = type.size;
    global->align = type.align;
    global->is_constant = kind == 1;
    if (kind >= 2) {
        global->kind = IR_ALIAS;
        scan_skip(in);
        if (scan_accept_word(in, "ptr"))
            ir_read_address_space(in, &global->address_space);
        return;
    }
    global->has_initializer = !global->is_declaration && !scan_accept_word(in, "undef") &&
                              !scan_accept_word(in, "poison");
    while (!scan_is_done(in)) {
        if (scan_accept_word(in, "align"))
            global->align = scan_unsigned(in, UINT64_C(1) << 32);
        else if (scan_char(in, 0) == '!')
            read_attachment(in, reader, details, ROOT_VARIABLE);
        else
            scan_skip(in);
    }
}

void ir_read_attribute(Scanner *in, Attributes *attributes)
{
    Attribute attribute = {scan_char(in, 0) == '"' ? scan_string(in) : scan_skip(in)};
    if (scan_accept(in, '='))
        attribute.value = scan_name(in);
    else if (scan_char(in, 0) == '(')
        attribute.value = inside(scan_skip(in));
    VEC_PUSH(in->arena, attributes, attribute);
}

// Reads "#7". The group may be filled later, or never.
static Attributes *read_attribute_group(Scanner *in, ModuleReader *reader)
{
    scan_expect(in, '#');
    uint64_t number = scan_unsigned(in, UINT32_MAX);
    Attributes *group = map_get_number(&reader->attribute_groups, number);
    if (!group) {
        group = ARENA_NEW(in->arena, Attributes);
        map_put_number(in->arena, &reader->attribute_groups, number, group);
    }
    return group;
}

static void read_attribute_definition(Scanner *in, ModuleReader *reader)
{
    Attributes *group = read_attribute_group(in, reader);
    scan_expect(in, '=');
    scan_expect(in, '{');
    while (!scan_accept(in, '}'))
        ir_read_attribute(in, group);
}

// llc visits an instruction's attachments in this order, and any others after them.
static unsigned attachment_rank(Text name)
{
    static const char *const names[] = {"dbg",
                                        "tbaa",
                                        "prof",
                                        "fpmath",
                                        "range",
                                        "tbaa.struct",
                                        "invariant.load",
                                        "alias.scope",
                                        "noalias",
                                        "nontemporal",
                                        "llvm.mem.parallel_loop_access",
                                        "nonnull",
                                        "dereferenceable",
                                        "dereferenceable_or_null",
                                        "unpredictable",
                                        "invariant.group",
                                        "align",
                                        "llvm.loop",
                                        "callees",
                                        "llvm.access.group",
                                        "noundef",
                                        "annotation",
                                        "nosanitize",
                                        "pcsections",
                                        "DIAssignID",
                                        "mmra",
                                        "noalias.addrspace"};
    unsigned rank = 0;
    while (rank < COUNT_OF(names) && !text_is(name, names[rank]))
        rank++;
    return rank;
}

// The cursor is past the first '!'.
static void read_instr_attachments(Scanner *in, ModuleReader *reader)
{
    MetadataLinks *roots = &reader->roots[ROOT_FUNCTION];
    uint32_t first = roots->count;
    do {
        Text name = scan_word(in);
        if (!metadata_link_is_next(in))
            return;
        MetadataLink link = metadata_read_link(in, &reader->module->metadata);
        link.field = name;
        VEC_PUSH(in->arena, roots, link);
        uint32_t place = roots->count - 1;
        for (; place > first &&
               attachment_rank(roots->items[place - 1].field) > attachment_rank(name);
             place--)
            roots->items[place] = roots->items[place - 1];
        roots->items[place] = link;
    } while (roots->count - first < MAX_NESTING && scan_accept(in, ',') && scan_accept(in, '!'));
}

static void find_body_metadata(Scanner *in, ModuleReader *reader)
{
    for (const char *at = in->at, *mark = at - 1; at < in->end;) {
        if (mark < at && !(mark = memchr(at, '!', (size_t)(in->end - at))))
            return;
        // The mark may be inside a string or a comment.
        const char *skipped = memchr(at, ';', (size_t)(mark - at));
        skipped = skipped ? skipped : mark;
        const char *quote = memchr(at, '"', (size_t)(skipped - at));
        at = quote ? quote : skipped;
        scan_move(in, at);
        if (metadata_link_is_next(in)) {
            MetadataLink link = metadata_read_link(in, &reader->module->metadata);
            if (!text_is(link.node->kind, "DIArgList"))
                VEC_PUSH(in->arena, &reader->roots[ROOT_FUNCTION], link);
        } else if (*at == '!' && scan_accept(in, '!')) {
            read_instr_attachments(in, reader);
        } else if (*at == '"') {
            scan_skip(in);
        }
        at = in->at;
    }
}

static bool is_calling_convention(Text word)
{
    return text_ends_with(word, "cc") || text_starts_with(word, "amdgpu_") ||
           text_starts_with(word, "spir_") || text_starts_with(word, "ptx_");
}

// From after "define" or "declare" up to the name.
static void read_function_prefix(Scanner *in, ModuleReader *reader, IrValue *function,
                                 IrDetails *details)
{
    while (scan_char(in, 0) == '!')
        read_attachment(in, reader, details, ROOT_FUNCTION);
    read_linkage(in, function);
    while (scan_char(in, 0) != '@') {
        if (!details->return_type.data && ir_type_is_next(in))
            details->return_type.data = in->at;
        Text word = scan_skip(in);
        if (*word.data == '%')
            scan_skip(in);
        else if (is_calling_convention(word) && !text_is(word, "ccc"))
            function->calling_convention = word;
    }
    if (!details->return_type.data)
        scan_expected(in, "the function's type");
    details->return_type = text_trim(text_between(details->return_type.data, in->at));
}

static void read_function(Scanner *in, ModuleReader *reader, bool is_declaration)
{
    IrValue *function = ARENA_NEW(in->arena, IrValue);
    IrDetails *details = ARENA_NEW(in->arena, IrDetails);
    *function = (IrValue){
        .kind = IR_FUNCTION, .is_declaration = is_declaration, .align = 1, .details = details};
    read_function_prefix(in, reader, function, details);
    read_global_name(in, reader->module, function);
    if (scan_char(in, 0) != '(')
        scan_expected(in, "'(' and the function's parameters");
    details->parameters = inside(scan_skip(in));

    while (is_declaration ? !scan_is_done(in) : scan_char(in, 0) != '{') {
        if (scan_char(in, 0) == '#')
            VEC_PUSH(in->arena, &details->groups, read_attribute_group(in, reader));
        else if (scan_char(in, 0) == '!')
            read_attachment(in, reader, details, ROOT_FUNCTION);
        else if (!ir_read_address_space(in, &function->address_space))
            ir_read_attribute(in, &details->attributes);
    }
    if (is_declaration)
        return;
    if (!text_is(function->linkage, "available_externally"))
        VEC_PUSH(in->arena, &reader->module->functions, function);
    details->body = inside(scan_skip(in));
    Scanner body = scan_within(in, details->body);
    find_body_metadata(&body, reader);
}

static void read_metadata(Scanner *in, ModuleReader *reader)
{
    Module *module = reader->module;
    const char *start = in->at;
    if (char_is(scan_char(in, 1), CHAR_DIGIT)) {
        const Metadata *node = metadata_read_definition(in, &module->metadata);
        Text text = text_between(start, node->text.data + node->text.size);
        VEC_PUSH(in->arena, &module->definitions, (MetadataDefinition){node, text});
        return;
    }
    scan_expect(in, '!');
    Text name = scan_name(in);
    scan_expect(in, '=');
    Metadata *list = metadata_read_link(in, &module->metadata).node;
    list->is_distinct = true; // it is no node, so no node may be united with it
    map_put(in->arena, &module->named_metadata, name, list);
    for (uint32_t i = 0; i < list->links.count; i++)
        VEC_PUSH(in->arena, &reader->roots[ROOT_NAMED], list->links.items[i]);
}

static void read_type_definition(Scanner *in, ModuleReader *reader)
{
    const char *start = in->at++;
    Text name = scan_name(in);
    VEC_PUSH(in->arena, &reader->type_names, text_between(start, in->at));
    scan_expect(in, '=');
    scan_expect_word(in, "type");
    NamedType *type = ARENA_NEW(in->arena, NamedType);
    type->text = scan_statement(in);
    map_put(in->arena, &reader->module->types, name, type);
}

// A global's definition may run on over lines, until the next definition begins.
static Text take_global(Scanner *in)
{
    static const char *const openers[] = {"define", "declare",      "attributes",      "target",
                                          "module", "uselistorder", "source_filename", NULL};
    Text text = scan_statement(in);
    for (Scanner ahead = *in; !scan_is_done(in); ahead = *in) {
        if (strchr("@%!$^", *in->at) || scan_choice(&ahead, openers) >= 0)
            break;
        Text more = scan_statement(in);
        text = text_between(text.data, more.data + more.size);
    }
    return text;
}

static void read_entity(Scanner *in, ModuleReader *reader)
{
    static const char *const ignored[] = {"source_filename", "module", "uselistorder",
                                          "uselistorder_bb", NULL};
    char first = scan_char(in, 0);
    if (first == '@') {
        VEC_PUSH(in->arena, &reader->variables, take_global(in));
    } else if (first == '%') {
        read_type_definition(in, reader);
    } else if (first == '!') {
        read_metadata(in, reader);
    } else if (scan_accept_word(in, "define")) {
        read_function(in, reader, false);
    } else if (scan_accept_word(in, "declare")) {
        Scanner declaration = scan_within(in, take_global(in));
        read_function(&declaration, reader, true);
    } else if (scan_accept_word(in, "attributes")) {
        read_attribute_definition(in, reader);
    } else if (scan_accept_word(in, "target")) {
        bool is_triple = text_is(scan_word(in), "triple");
        scan_expect(in, '=');
        Text value = scan_string(in);
        if (is_triple)
            reader->module->triple = value;
    } else if (first == '$' || first == '^' || scan_choice(in, ignored) >= 0) {
        scan_statement(in);
    } else {
        scan_expected(in, "a definition or declaration of LLVM IR");
    }
}

static bool claim_slot(void *context, const Metadata *node)
{
    Module *module = context;
    if (node->slot != NO_METADATA_NUMBER)
        return false;
    ((Metadata *)node)->slot = module->slot_count++;
    return true;
}

// llc wraps a !tbaa of the old kind, which names a type, in an access tag. That takes a number.
static void upgrade_access_tags(const Scanner *in, ModuleReader *reader)
{
    MetadataTable *table = &reader->module->metadata;
    uint32_t mention_count = table->mentions.count;
    for (uint32_t i = 0; i < reader->roots[ROOT_FUNCTION].count; i++) {
        MetadataLink *link = &reader->roots[ROOT_FUNCTION].items[i];
        Text name;
        if (!text_is(link->field, "tbaa") || link->node->number == NO_METADATA_NUMBER ||
            !metadata_string(link->node, 0, &name))
            continue;
        enum { TAG_BYTES = 48 };
        char *text = arena_alloc(in->arena, TAG_BYTES);
        snprintf(text, TAG_BYTES, "!{!%u, !%u, i64 0}", link->node->number, link->node->number);
        Scanner tag = scan_within(in, text_of(text));
        link->node = metadata_read_link(&tag, table).node;
    }
    table->mentions.count = mention_count;
}

void ir_read_module(Scanner *in, Module *module)
{
    ModuleReader reader = {.module = module};
    while (!scan_is_done(in))
        read_entity(in, &reader);
    for (uint32_t i = 0; i < reader.type_names.count; i++) {
        Scanner name = scan_within(in, reader.type_names.items[i]);
        ir_read_type(&name, module);
    }
    for (uint32_t i = 0; i < reader.variables.count; i++) {
        Scanner variable = scan_within(in, reader.variables.items[i]);
        read_variable(&variable, &reader);
    }
    upgrade_access_tags(in, &reader);
    metadata_resolve(in, &module->metadata, 0);
    for (RootKind kind = 0; kind < ROOT_KINDS; kind++)
        for (uint32_t i = 0; i < reader.roots[kind].count; i++)
            metadata_walk(in->arena, reader.roots[kind].items[i].node, claim_slot, module);
}
