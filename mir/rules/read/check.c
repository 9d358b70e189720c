// Parses rules before any instruction asks for them, so that each fault is reported.
#include "mir/rules/read/parser.h"

// A name that comes from expanding braces is not in the file, so errors point at its block.
static RuleOrigin origin_of_root(const RuleEntry *block, Text root)
{
    return text_is_within(root, block->origin.text) ? origin_in(block->file, root) : block->origin;
}

static bool refuse_opcode(Rulebook *book, const RuleEntry *block, Text name)
{
    const Target *target = book->language->target;
    Suggestion suggestion = {.word = name};
    for (unsigned opcode = 1; opcode < FIRST_TARGET_OPCODE + target->opcode_count; opcode++)
        if (target_opcode_info(target, (Opcode)opcode)->properties & OPCODE_GENERIC)
            suggestion_offer(&suggestion, rule_root_name(target, (Opcode)opcode, 0));
    diagnose_rule(book->diagnostics, SEVERITY_ERROR, origin_of_root(block, name),
                  "'%.*s' is no generic opcode%s%.*s%s", TEXT_ARG(name),
                  suggestion.best.size ? "; did you mean '" : "", TEXT_ARG(suggestion.best),
                  suggestion.best.size ? "'?" : "");
    return false;
}

static bool check_root(Rulebook *book, const RuleEntry *block, Text name)
{
    const Target *target = book->language->target;
    if (!text_starts_with(name, "llvm.")) {
        Opcode opcode = target_opcode_named(target, name);
        bool fits = block->kind == RULES_LEGALITY ? opcode_needs_legalizing(opcode) : opcode != 0;
        return fits || refuse_opcode(book, block, name);
    }
    if (text_ends_with(name, "*") || target->intrinsic_named(name))
        return true;
    diagnose_rule(book->diagnostics, SEVERITY_ERROR, origin_of_root(block, name),
                  "unknown intrinsic '%.*s'", TEXT_ARG(name));
    return false;
}

static bool check_block(Rulebook *book, RuleEntry *block, Map *blocks)
{
    if (!find_roots(book, block))
        return false;
    for (unsigned i = 0; i < block->roots.count; i++) {
        Text name = block->roots.items[i];
        if (!check_root(book, block, name))
            return false;
        if (block->file->kind != block->kind)
            continue;
        const RuleEntry *earlier = map_get(blocks, name);
        if (earlier && earlier->file->is_edited == block->file->is_edited) {
            diagnose_rule(book->diagnostics, SEVERITY_ERROR, origin_of_root(block, name),
                          "%.*s has a block already, in %s", TEXT_ARG(name),
                          earlier->origin.file->name);
            return false;
        }
        if (!earlier || block->file->is_edited)
            map_put(book->arena, blocks, name, block);
    }
    return parse_block(book, block);
}

static bool check_pattern_rule(Rulebook *book, RuleEntry *entry)
{
    TextList instances = {0};
    if (!expand_entry(book, entry, (Text){0}, NULL, &instances))
        return false;
    for (unsigned i = 0; i < instances.count; i++)
        if (!parse_pattern_rule(book, entry, instances.items[i]))
            return false;
    return true;
}

// A faulty definition would be reported for each of its users, so one fault ends the check.
static bool check_shelf(Rulebook *book, RuleKind kind, bool only_edited)
{
    const Shelf *shelf = open_shelf(book, kind);
    Map blocks = {0};
    for (unsigned i = 0; shelf && i < shelf->entries.count; i++) {
        RuleEntry *entry = shelf->entries.items[i];
        if ((!only_edited || entry->file->is_edited) &&
            !(rule_kinds[kind].has_patterns ? check_pattern_rule(book, entry)
                                            : check_block(book, entry, &blocks)))
            return false;
    }
    return shelf != NULL;
}

// Legality rules come last: a faulty lowering would show as a fault of those that name it too.
bool rulebook_check(Rulebook *book)
{
    book->is_checking = true;
    for (RuleKind kind = RULE_KIND_COUNT; kind-- > 0;)
        if (!check_shelf(book, kind, false))
            return false;
    return true;
}

static bool has_edited_file(const Rulebook *book, RuleKind kind)
{
    for (unsigned i = 0; i < book->files.count; i++)
        if (book->files.items[i].kind == kind && book->files.items[i].is_edited)
            return true;
    return false;
}

// The other files of a kind use the names of an edited one, and legality rules name lowerings.
bool rulebook_check_edited(Rulebook *book)
{
    book->is_checking = true;
    for (RuleKind kind = RULE_KIND_COUNT; kind-- > 0;) {
        bool affects_all = has_edited_file(book, kind) ||
                           (kind == RULES_LEGALITY && has_edited_file(book, RULES_LOWERING));
        if ((affects_all || book->shelves[kind].entries.count > 0) &&
            !check_shelf(book, kind, !affects_all))
            return false;
    }
    return true;
}
