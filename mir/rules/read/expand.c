// Expands one written rule into many. It is repeated for each row of the `each` table of a variable
// that it mentions, and then once for each place in its braces, which all advance together. Braces
// after `in` are a set, and stay.
#include "mir/rules/read/book.h"

#include <ctype.h>

enum { MAX_DEPTH = 32, MAX_STEPS = 100000, MAX_RULE_BYTES = 1 << 16, MAX_ENTRY_BYTES = 1 << 25 };

typedef struct {
    Rulebook *book;
    const RuleEntry *entry;
    Text root;
    const Subtarget *subtarget;
    TextList *instances;
    size_t steps;
    size_t bytes;
} Expansion;

static bool refuse(const Expansion *e, RuleOrigin where, const char *message, Text word)
{
    diagnose_rule(e->book->diagnostics, SEVERITY_ERROR, where, "%.*s%s%s", TEXT_ARG(word),
                  word.size ? " " : "", message);
    return false;
}

static bool ends_word(char c, const char *stops)
{
    return c < 'A' && !is_digit(c) && (is_space(c) || strchr(stops, c));
}

// Up to one of `stops`, which are punctuation before 'A', outside braces.
static const char *skip_word(const char *c, const char *end, const char *stops)
{
    for (unsigned depth = 0; c < end && (depth > 0 || !ends_word(*c, stops)); c++)
        depth += (unsigned)(*c == '{') - (*c == '}' && depth > 0);
    return c;
}

static const char *skip_blanks(const char *c, const char *end)
{
    for (; c < end && (is_space(*c) || *c == '#'); c++)
        if (*c == '#' && !(c = memchr(c, '\n', (size_t)(end - c))))
            return end;
    return c;
}

// A word of a heading, such as `G_{ADD, SUB}` or `llvm.amdgcn.image.*`; empty at its end.
// A heading goes on in a line that starts with another opcode or intrinsic.
static Text take_heading_word(Text *rest)
{
    const char *first = skip_blanks(rest->data, text_end(*rest));
    Text word = text_between(first, skip_word(first, text_end(*rest), "(=#"));
    if (memchr(rest->data, '\n', (size_t)(first - rest->data)) && !text_starts_with(word, "G_") &&
        !text_starts_with(word, "llvm."))
        return (Text){0};
    if (word.size > 0)
        *rest = text_between(text_end(word), text_end(*rest));
    return word;
}

// After the names of its results, if it has any.
static Text root_word(Text rule)
{
    const char *first = rule.data;
    const char *equals = rule.size > 0 && *first == '(' ? memchr(first, '=', rule.size) : NULL;
    if (equals)
        first = skip_blanks(equals + 1, text_end(rule));
    return text_between(first, skip_word(first, text_end(rule), ":(#"));
}

// Empty if there is none.
static Text find_variable(Text text)
{
    const char *end = text_end(text);
    for (const char *c = text.data; (c = memchr(c, '<', (size_t)(end - c))); c++) {
        const char *last = c + 1;
        while (last < end && (isalnum((unsigned char)*last) || *last == '_' || *last == '-'))
            last++;
        if (last < end && *last == '>' && last > c + 1 && c[1] != '-')
            return text_between(c, last + 1);
    }
    return (Text){0};
}

static bool follows_in(Text text, const char *brace)
{
    Text before = text_trim(text_between(text.data, brace));
    return text_ends_with(before, " in") || text_ends_with(before, "\tin") ||
           text_ends_with(before, ")in");
}

// With the braces themselves; empty if there are none.
static Text find_braces(Text text)
{
    const char *end = text_end(text);
    for (const char *c = text.data; (c = memchr(c, '{', (size_t)(end - c)));) {
        const char *last = c;
        for (unsigned depth = 0; last < end && (depth > 0 || last == c); last++)
            depth += (unsigned)(*last == '{') - (*last == '}');
        if (!follows_in(text, c))
            return text_between(c, last);
        c = last;
    }
    return (Text){0};
}

// Gives how many places the braces have. Commas within inner brackets do not count.
static unsigned choose_place(Text braces, unsigned wanted, Text *choice)
{
    const char *start = braces.data + 1;
    const char *end = MAX(start, text_end(braces) - 1);
    unsigned count = 0;
    int depth = 0;
    for (const char *c = start; c <= end; c++) {
        if (c == end || (*c == ',' && depth == 0)) {
            if (count++ == wanted)
                *choice = text_trim(text_between(start, c));
            start = c + 1;
        } else {
            depth += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
        }
    }
    return count;
}

// Gives the number of places, or 0 if the braces differ in that.
static unsigned put_instance(Buffer *out, Text text, unsigned place)
{
    unsigned count = 0;
    out->size = 0;
    for (Text braces; (braces = find_braces(text)).size > 0;) {
        Text choice = {0};
        unsigned own = choose_place(braces, place, &choice);
        if (count > 0 && own != count)
            return 0;
        count = own;
        put_text(out, text_between(text.data, braces.data));
        put_text(out, choice);
        text = text_between(text_end(braces), text_end(text));
    }
    put_text(out, text);
    return MAX(count, 1);
}

static bool spend(Expansion *e, size_t bytes)
{
    e->bytes += bytes;
    return (++e->steps <= MAX_STEPS && bytes <= MAX_RULE_BYTES && e->bytes <= MAX_ENTRY_BYTES) ||
           refuse(e, e->entry->origin, "this stands for too many rules, or too long ones",
                  (Text){0});
}

static bool expand_braces(Expansion *e, Text text)
{
    Buffer instance = {0};
    bool is_sound = true;
    Text word = root_word(text);
    for (unsigned place = 0, count = 1; place < count && is_sound; place++) {
        // The first instance tells how many there are. Others are made only for the wanted root.
        if (place > 0 && e->root.size > 0 && put_instance(&instance, word, place) &&
            !text_equal(root_word(buffer_text(&instance)), e->root))
            continue;
        count = put_instance(&instance, text, place);
        is_sound = count > 0
                       ? spend(e, instance.size)
                       : refuse(e, e->entry->origin, "the braces differ in length", (Text){0});
        if (is_sound &&
            (e->root.size == 0 || text_equal(root_word(buffer_text(&instance)), e->root)))
            VEC_PUSH(e->book->arena, e->instances,
                     text_copy(e->book->arena, buffer_text(&instance)));
    }
    buffer_release(&instance);
    return is_sound;
}

// Quotes let a value hold spaces, or nothing. A row ends where the next starts with '='.
static bool take_value(Text *rest, Text *value)
{
    const char *end = text_end(*rest);
    const char *first = skip_blanks(rest->data, end);
    const char *quote =
        first < end && *first == '"' ? memchr(first + 1, '"', (size_t)(end - first - 1)) : NULL;
    const char *last = quote ? quote + 1 : skip_word(first, end, "#");
    *value = quote ? text_between(first + 1, quote) : text_between(first, last);
    if (first == last || (*first == '=' && last == first + 1))
        return false;
    *rest = text_between(last, end);
    return true;
}

static bool read_rows(const Expansion *e, Definition *each)
{
    Arena *arena = e->book->arena;
    Text rest = each->origin.text;
    Text word;
    text_split(&rest, '\n');
    while (!take_value(&rest, &word) && word.size > 0) {
        RuleOrigin where = origin_in(each->file, word);
        Row row = {0};
        Buffer guards = {0};
        rest = text_between(text_end(word), text_end(rest));
        while (row.values.count < each->variables.count && take_value(&rest, &word))
            VEC_PUSH(arena, &row.values, word);
        while (take_value(&rest, &word)) {
            put_char(&guards, ' ');
            put_text(&guards, word);
        }
        row.guards = buffer_keep(arena, &guards);
        if (row.values.count < each->variables.count) {
            each->rows.count = 0;
            return refuse(e, where, "this row needs a value for each variable", (Text){0});
        }
        VEC_PUSH(arena, &each->rows, row);
    }
    return each->rows.count > 0 ||
           refuse(e, each->origin, "the rows of this table each start with '='", (Text){0});
}

// Reads the plain `with` and `without` clauses, so that most rules for other processors cost
// nothing further.
static bool may_suit(const Expansion *e, Text text)
{
    enum { OTHER, WITH, WITHOUT } clause = OTHER;
    const char *end = text_end(text);
    for (const char *c = text.data; e->subtarget && (c = skip_blanks(c, end)) < end;) {
        Text word = text_between(c, skip_word(c, end, "#"));
        bool goes_on = text_ends_with(word, ",");
        FeatureId feature;
        if (clause != OTHER && find_feature(e->book, (Text){c, word.size - goes_on}, &feature) &&
            has_feature(e->subtarget, feature) != (clause == WITH))
            return false;
        clause = text_is(word, "with")      ? WITH
                 : text_is(word, "without") ? WITHOUT
                 : goes_on                  ? clause
                                            : OTHER;
        c = MAX(text_end(word), c + 1);
    }
    return true;
}

// The rule's guards end with its text, or with its first line if statements follow that.
static Text guarded_part(Text text)
{
    return text_contains(text, "=>") ? text : text_split(&text, '\n');
}

static void put_substituted(Buffer *out, Text text, const Definition *each, const Row *row)
{
    for (Text variable; (variable = find_variable(text)).size > 0;) {
        Text value = variable;
        for (unsigned i = 0; i < each->variables.count; i++)
            if (text_equal(each->variables.items[i], variable))
                value = row->values.items[i];
        put_text(out, text_between(text.data, variable.data));
        put_text(out, value);
        text = text_between(text_end(variable), text_end(text));
    }
    put_text(out, text);
}

static bool may_have_root(const Expansion *e, Text text)
{
    Text word = root_word(text);
    if (e->root.size == 0 || find_variable(word).size > 0)
        return true;
    Buffer name = {0};
    bool is_found = false;
    for (unsigned place = 0, count = 1; place < count && !is_found; place++) {
        count = put_instance(&name, word, place);
        is_found = text_equal(root_word(buffer_text(&name)), e->root);
    }
    buffer_release(&name);
    return is_found;
}

static bool expand_variables(Expansion *e, Text text, unsigned depth)
{
    Text variable = find_variable(text);
    if (variable.size == 0)
        return expand_braces(e, text);
    if (!may_have_root(e, text))
        return true;
    Definition *each = find_definition(e->book, e->entry->kind, e->entry->file, variable);
    if (!each || depth == MAX_DEPTH)
        return refuse(e, e->entry->origin,
                      each ? "is defined in terms of itself" : "is in no 'each' table", variable);
    bool is_sound = each->rows.count > 0 || read_rows(e, each);
    Text guarded = guarded_part(text);
    Buffer instance = {0};
    for (unsigned i = 0; i < each->rows.count && is_sound; i++) {
        const Row *row = &each->rows.items[i];
        if (!may_suit(e, row->guards))
            continue;
        instance.size = 0;
        put_substituted(&instance, guarded, each, row);
        put_text(&instance, row->guards);
        put_substituted(&instance, text_between(text_end(guarded), text_end(text)), each, row);
        put_char(&instance, ' ');
        is_sound =
            spend(e, instance.size) && expand_variables(e, buffer_text(&instance), depth + 1);
    }
    buffer_release(&instance);
    return is_sound;
}

static Text without_comments(Arena *arena, Text text)
{
    if (!memchr(text.data, '#', text.size))
        return text;
    Buffer out = {0};
    while (text.size > 0) {
        Text line = text_split(&text, '\n');
        put_text(&out, text_split(&line, '#'));
        put_char(&out, text.size > 0 ? '\n' : ' ');
    }
    return buffer_keep(arena, &out);
}

bool expand_entry(Rulebook *book, RuleEntry *entry, Text root, const Subtarget *subtarget,
                  TextList *instances)
{
    Expansion e = {book, entry, root, subtarget, instances};
    Text text = without_comments(book->arena, entry->origin.text);
    if (!may_suit(&e, guarded_part(text)))
        return true;
    if (find_variable(text).size > 0 || find_braces(text).size > 0)
        return expand_variables(&e, text, 0);
    VEC_PUSH(book->arena, instances, entry->origin.text);
    return true;
}

static bool add_roots(Expansion *e, Text word)
{
    if (!memchr(word.data, '{', word.size) && !memchr(word.data, '<', word.size)) {
        VEC_PUSH(e->book->arena, e->instances, word);
        return true;
    }
    unsigned first = e->instances->count;
    if (!expand_variables(e, word, 0))
        return false;
    for (unsigned i = first; i < e->instances->count; i++)
        e->instances->items[i] = root_word(e->instances->items[i]);
    return true;
}

bool find_roots(Rulebook *book, RuleEntry *entry)
{
    Expansion e = {book, entry, .instances = &entry->roots};
    if (entry->has_roots)
        return true;
    entry->has_roots = true;
    if (rule_kinds[entry->kind].has_patterns)
        return add_roots(&e, root_word(entry->origin.text));
    Text rest = entry->origin.text;
    entry->after_roots = rest.data;
    for (Text word; (word = take_heading_word(&rest)).size > 0; entry->after_roots = rest.data)
        if (!add_roots(&e, word))
            return false;
    return entry->roots.count > 0 || refuse(&e, entry->origin, "expected an opcode", (Text){0});
}

bool procedure_fits(const RuleProcedure *procedure, Text opcode_or_intrinsic)
{
    if (!procedure->opcodes)
        return true;
    Text rest = text_of(procedure->opcodes);
    Buffer name = {0};
    bool fits = false;
    for (Text word; !fits && (word = take_heading_word(&rest)).size > 0;) {
        for (unsigned place = 0, count = 1; place < count && !fits; place++) {
            count = put_instance(&name, word, place);
            fits = root_closeness(buffer_text(&name), opcode_or_intrinsic) > 0;
        }
    }
    buffer_release(&name);
    return fits;
}
