// Finds the rules for an opcode or an intrinsic.
#include "mir/rules/read/book.h"

#include <ctype.h>
#include <stdlib.h>

const RuleKindInfo rule_kinds[RULE_KIND_COUNT] = {
    [RULES_LEGALITY] = {"legality", "", "rules"},
    [RULES_LOWERING] = {"lowering", "lowerings/", "lower", "custom", true},
    [RULES_COMBINE] = {"combine", "combiner/", NULL, "combine", true},
    [RULES_BANKS] = {"banks", "regbankselect/", "banks"},
    [RULES_UNIFORM_BANKS] = {"uniform-banks", "regbanklegalize/", "uniform_banks"},
    [RULES_SELECTION] = {"selection", "select/", "select", NULL, true},
    [RULES_FOLD] = {"fold", "folds/", "fold", NULL, true},
};

// Files outside all kinds' folders, which describe the faults, belong to none.
static RuleKind kind_of_file(const char *name)
{
    for (RuleKind kind = RULES_LEGALITY + 1; kind < RULE_KIND_COUNT; kind++)
        if (text_starts_with(text_of(name), rule_kinds[kind].folder))
            return kind;
    return strchr(name, '/') ? RULE_KIND_COUNT : RULES_LEGALITY;
}

Rulebook *rulebook_open(Arena *arena, const RuleLanguage *language, const Source *files,
                        Diagnostics *diagnostics)
{
    Rulebook *book = ARENA_NEW(arena, Rulebook);
    book->arena = arena;
    book->language = language;
    book->diagnostics = diagnostics;
    const Source *built_in = language->files;
    for (const Source *source = files; source->name; source++, built_in += built_in->name != NULL) {
        RuleFile file = {source, RULE_KIND_COUNT, .is_edited = true, .is_own = !built_in->name};
        if (built_in->name) {
            file.kind = kind_of_file(built_in->name);
            file.is_edited = source->text.data != built_in->text.data &&
                             !text_equal(source->text, built_in->text);
        }
        book->is_edited |= file.is_edited;
        VEC_PUSH(arena, &book->files, file);
    }
    // The user's files may hold rules of any kind.
    for (unsigned i = 0; i < book->files.count; i++)
        if (book->files.items[i].is_edited && !index_file(book, &book->files.items[i]))
            return NULL;
    return book;
}

const RuleLanguage *rulebook_language(const Rulebook *book)
{
    return book->language;
}

bool rulebook_is_edited(const Rulebook *book)
{
    return book->is_edited;
}

// Whether it comes before the rules that stand in the order of the built-in files.
static bool is_tried_first(const RuleEntry *entry)
{
    return entry->file->kind != entry->kind;
}

static int compare_entries(const void *left, const void *right)
{
    const RuleEntry *a = *(const RuleEntry *const *)left;
    const RuleEntry *b = *(const RuleEntry *const *)right;
    if (is_tried_first(a) != is_tried_first(b))
        return is_tried_first(a) ? -1 : 1;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return a->origin.offset < b->origin.offset ? -1 : 1;
}

// The first eight characters, up to where braces, variables or names of results might start.
static uint64_t initials_of(Text text)
{
    uint64_t initials = 0;
    for (size_t i = 0; i < MIN(text.size, sizeof initials); i++) {
        char c = text.data[i];
        if (!isalnum((unsigned char)c) && c != '_' && c != '.')
            break;
        initials |= (uint64_t)c << 8 * i;
    }
    return initials;
}

// Is the first a prefix of the second?
static bool initials_fit(uint64_t entry, uint64_t name)
{
    return entry == name || entry >> (__builtin_ctzll(entry ^ name) & ~7) == 0;
}

Shelf *open_shelf(Rulebook *book, RuleKind kind)
{
    Shelf *shelf = &book->shelves[kind];
    if (shelf->is_indexed)
        return shelf;
    for (unsigned i = 0; i < book->files.count; i++)
        if (book->files.items[i].kind == kind && !index_file(book, &book->files.items[i]))
            return NULL;
    if (book->is_edited && shelf->entries.count > 0)
        qsort(shelf->entries.items, shelf->entries.count, sizeof(RuleEntry *), compare_entries);
    shelf->initials = ARENA_ARRAY(book->arena, uint64_t, shelf->entries.count);
    for (unsigned i = 0; i < shelf->entries.count; i++)
        shelf->initials[i] = initials_of(shelf->entries.items[i]->origin.text);
    shelf->is_indexed = true;
    return shelf;
}

Definition *find_definition(Rulebook *book, RuleKind kind, const RuleFile *file, Text name)
{
    Definition *definition = file->is_edited ? map_get(&file->names, name) : NULL;
    if (!definition && file->is_own)
        definition = map_get(&book->own_names, name);
    return definition ? definition : map_get(&book->shelves[kind].names, name);
}

bool find_feature(Rulebook *book, Text name, FeatureId *feature)
{
    const Target *target = book->language->target;
    const char *const *known = map_get(&book->features, name);
    for (FeatureId i = 0; !known && i < target->feature_count; i++) {
        if (name.size > 0 && text_is(name, target->feature_names[i])) {
            known = &target->feature_names[i];
            map_put(book->arena, &book->features, text_of(*known), (void *)known);
        }
    }
    *feature = known ? (FeatureId)(known - target->feature_names) : 0;
    return known != NULL;
}

Text rule_root_name(const Target *target, Opcode opcode, IntrinsicId intrinsic)
{
    return text_of(intrinsic ? target->intrinsics[intrinsic].name
                             : target_opcode_info(target, opcode)->name);
}

size_t root_closeness(Text word, Text name)
{
    if (word.size == 0 || word.data[word.size - 1] != '*')
        return text_equal(word, name) ? SIZE_MAX : 0;
    bool fits = name.size >= word.size - 1 && memcmp(word.data, name.data, word.size - 1) == 0;
    return fits ? word.size : 0;
}

static size_t entry_closeness(Rulebook *book, RuleEntry *entry, Text name)
{
    size_t best = 0;
    if (!entry->has_roots && !find_roots(book, entry))
        return 0;
    for (unsigned i = 0; i < entry->roots.count; i++)
        best = MAX(best, root_closeness(entry->roots.items[i], name));
    return best;
}

static void add_block(Rulebook *book, RuleEntry *block, RuleList *rules)
{
    if (!parse_block(book, block))
        return;
    for (unsigned i = 0; i < block->rules.count; i++)
        VEC_PUSH(book->arena, rules, block->rules.items[i]);
}

// The blocks that are tried first, and then the one that fits best. Among equals the user's wins.
// False if there is none of the latter.
static bool add_blocks(Rulebook *book, const Shelf *shelf, Text name, RuleList *rules)
{
    RuleEntry *best = NULL;
    size_t closest = 0;
    for (unsigned i = 0; i < shelf->entries.count; i++) {
        RuleEntry *block = shelf->entries.items[i];
        size_t closeness = entry_closeness(book, block, name);
        if (closeness > 0 && is_tried_first(block)) {
            add_block(book, block, rules);
        } else if (closeness > closest ||
                   (best && closeness == closest && block->file->is_edited)) {
            best = block;
            closest = closeness;
        }
    }
    if (best)
        add_block(book, best, rules);
    return best != NULL;
}

static void add_pattern_rules(Rulebook *book, const Shelf *shelf, const Subtarget *subtarget,
                              Text name, RuleList *rules)
{
    TextList instances = {0};
    uint64_t initials = initials_of(name);
    for (unsigned i = 0; i < shelf->entries.count; i++) {
        RuleEntry *entry = shelf->entries.items[i];
        instances.count = 0;
        if (!initials_fit(shelf->initials[i], initials) || !entry_closeness(book, entry, name) ||
            !expand_entry(book, entry, name, subtarget, &instances))
            continue;
        for (unsigned k = 0; k < instances.count; k++) {
            const Rule *rule = parse_pattern_rule(book, entry, instances.items[k]);
            if (rule)
                VEC_PUSH(book->arena, rules, rule);
        }
    }
}

static View *view_for(Rulebook *book, const Subtarget *subtarget)
{
    for (unsigned i = book->views.count; i-- > 0;)
        if (memcmp(&book->views.items[i]->features, &subtarget->features, sizeof(FeatureSet)) == 0)
            return book->views.items[i];
    View *view = ARENA_NEW(book->arena, View);
    view->features = subtarget->features;
    VEC_PUSH(book->arena, &book->views, view);
    return view;
}

static RuleList *collect_rules(Rulebook *book, RuleKind kind, const Subtarget *subtarget,
                               Opcode opcode, IntrinsicId intrinsic)
{
    RuleList *rules = ARENA_NEW(book->arena, RuleList);
    const Target *target = book->language->target;
    const Shelf *shelf = open_shelf(book, kind);
    Text name = rule_root_name(target, opcode, intrinsic);
    if (shelf && rule_kinds[kind].has_patterns)
        add_pattern_rules(book, shelf, subtarget, name, rules);
    else if (shelf && !add_blocks(book, shelf, name, rules) && intrinsic)
        add_blocks(book, shelf, rule_root_name(target, opcode, 0), rules);
    return rules;
}

RuleList rulebook_rules(Rulebook *book, RuleKind kind, const Subtarget *subtarget, Opcode opcode,
                        IntrinsicId intrinsic)
{
    View *view =
        subtarget && rule_kinds[kind].has_patterns ? view_for(book, subtarget) : &book->unpruned;
    if (!intrinsic && opcode < FIRST_TARGET_OPCODE) {
        if (!view->by_opcode[kind])
            view->by_opcode[kind] = ARENA_ARRAY(book->arena, const RuleList *, FIRST_TARGET_OPCODE);
        const RuleList **known = &view->by_opcode[kind][opcode];
        if (!*known)
            *known = collect_rules(book, kind, subtarget, opcode, 0);
        return **known;
    }
    uint64_t key = (uint64_t)kind << 32 | (uint64_t)intrinsic << 16 | opcode;
    RuleList *rules = map_get_number(&view->by_other_root, key);
    if (!rules) {
        rules = collect_rules(book, kind, subtarget, opcode, intrinsic);
        map_put_number(book->arena, &view->by_other_root, key, rules);
    }
    return *rules;
}

RuleOrigins rulebook_lines(Arena *arena, Rulebook *book, RuleKind kind)
{
    const Shelf *shelf = open_shelf(book, kind);
    RuleOrigins lines = {0};
    for (unsigned i = 0; shelf && i < shelf->entries.count; i++) {
        RuleEntry *entry = shelf->entries.items[i];
        if (rule_kinds[kind].has_patterns)
            VEC_PUSH(arena, &lines, entry->origin);
        else if (parse_block(book, entry))
            for (unsigned k = 0; k < entry->rules.count; k++)
                VEC_PUSH(arena, &lines, entry->rules.items[k]->origin);
    }
    return lines;
}

TextList rulebook_roots_of(Rulebook *book, RuleKind kind, Text name)
{
    const Shelf *shelf = open_shelf(book, kind);
    TextList roots = {0};
    for (unsigned i = 0; shelf && i < shelf->entries.count; i++) {
        RuleEntry *entry = shelf->entries.items[i];
        if (text_equal(entry->name, name) && find_roots(book, entry))
            for (unsigned k = 0; k < entry->roots.count; k++)
                VEC_PUSH(book->arena, &roots, entry->roots.items[k]);
    }
    return roots;
}

void rulebook_suggest_block(Rulebook *book, RuleKind kind, Suggestion *suggestion)
{
    const Shelf *shelf = open_shelf(book, kind);
    for (unsigned i = 0; shelf && i < shelf->entries.count; i++)
        if (shelf->entries.items[i]->name.size > 0)
            suggestion_offer(suggestion, shelf->entries.items[i]->name);
}

KnownFaults rulebook_faults(Rulebook *book)
{
    for (unsigned i = 0; i < book->files.count; i++)
        if (book->files.items[i].kind == RULE_KIND_COUNT)
            index_file(book, &book->files.items[i]);
    return book->faults;
}

void *rulebook_cache(Rulebook *book, RuleKind kind, size_t size)
{
    Shelf *shelf = &book->shelves[kind];
    if (!shelf->cache)
        shelf->cache = arena_alloc(book->arena, size);
    return shelf->cache;
}

Arena *rulebook_arena(const Rulebook *book)
{
    return book->arena;
}

void rulebook_note_fired(Rulebook *book, const Rule *rule)
{
    book->last_rule = rule;
    if (rule->is_edited && rule->kind != RULES_LEGALITY)
        book->edited_rule = rule;
    if (*rule->has_fired)
        return;
    *rule->has_fired = true;
    if (book->on_firing)
        book->on_firing(rule->origin);
}

void rulebook_watch_firing(Rulebook *book, void (*callback)(RuleOrigin origin))
{
    book->on_firing = callback;
}

const Rule *rulebook_take_last_rule(Rulebook *book)
{
    const Rule *rule = book->last_rule;
    book->last_rule = NULL;
    return rule;
}

const Rule *rulebook_take_edited_rule(Rulebook *book)
{
    const Rule *rule = book->edited_rule;
    book->edited_rule = NULL;
    return rule;
}

void diagnose_rule(Diagnostics *diagnostics, Severity severity, RuleOrigin origin,
                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (origin.file)
        diagnose_at_list(diagnostics, severity, origin.file, origin.offset, format, arguments);
    va_end(arguments);
}
