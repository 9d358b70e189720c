// The words that describe an instruction, and how those of several lines add up.
#include "utils/tablegen/instructions.h"

unsigned find_generation(const Table *table, const Line *line, Text name)
{
    int generation = find_word(table->generations, name);
    if (generation < 0)
        fail(line, "unknown generation '%.*s'", TEXT_ARG(name));
    return (unsigned)generation;
}

static Text checked_tag(const Table *table, const Line *line, Text tag)
{
    if (!map_get(&table->tags, tag))
        fail(line, "unknown word '%.*s'", TEXT_ARG(tag));
    return tag;
}

bool take_conditions(const Table *table, const Line *line, Text *word, Words tags)
{
    Text rest = *word;
    *word = take_until(&rest, "?!");
    bool holds = true;
    while (rest.size && holds) {
        bool is_wanted = text_consume(&rest, "?") || !text_consume(&rest, "!");
        Text tag = checked_tag(table, line, take_until(&rest, "?!"));
        holds &= (find_word(tags, tag) >= 0) == is_wanted;
    }
    return holds;
}

// RESULT(SOURCE,...), where an empty place says nothing.
static void read_types(const Line *line, Layer *layer, Text word)
{
    for (unsigned i = 0; word.size; i++) {
        if (i == MAX_ROW_TYPES)
            fail(line, "too many types");
        layer->types[i] = take_until(&word, "(,)");
        if (word.size)
            word = (Text){word.data + 1, word.size - 1};
    }
}

// [=]NUMBER[:MNEMONIC] or `-`, which holds for the later generations too.
static void read_number(const Table *table, const Line *line, Layer *layer, unsigned generation,
                        Text value)
{
    Number number = {!text_is(value, "-")};
    number.is_exact = text_consume(&value, "=");
    if (number.exists)
        number.value = parse_number(line, text_split(&value, ':'));
    number.mnemonic = value;
    layer->has_numbers = true;
    for (unsigned i = generation; i < table->generations.count; i++)
        layer->numbers[i] = number;
}

static void read_assignment(Table *table, const Line *line, Layer *layer, Text word)
{
    Text value = word;
    int generation = find_word(table->generations, text_split(&value, '='));
    if (generation >= 0)
        read_number(table, line, layer, (unsigned)generation, value);
    else
        VEC_PUSH(table->arena, &layer->fixed_fields, word);
}

static void add_overlay(Table *table, const Line *line, Layer *layer, Text name)
{
    Text rest = name;
    if (!is_format_name(table, take_until(&rest, "?!")))
        fail(line, "unknown format '%.*s'", TEXT_ARG(name));
    VEC_PUSH(table->arena, &layer->overlays, name);
}

static void add_tags(Table *table, const Line *line, Layer *layer, Text pattern)
{
    Words tags = expand_braces(table->arena, line, pattern);
    for (unsigned i = 0; i < tags.count; i++)
        VEC_PUSH(table->arena, &layer->tags, checked_tag(table, line, tags.items[i]));
}

static void read_attribute(Table *table, const Line *line, Layer *layer, Text word)
{
    if (text_consume(&word, "\""))
        layer->syntax = word;
    else if (text_consume(&word, "["))
        layer->operands = word.size ? word : TEXT(" ");
    else if (text_consume(&word, "uses:"))
        layer->uses = split_words(table->arena, word, ',');
    else if (text_consume(&word, "defs:"))
        layer->defs = split_words(table->arena, word, ',');
    else if (text_consume(&word, "needs:"))
        layer->feature = word;
    else if (text_consume(&word, "also:"))
        add_overlay(table, line, layer, word);
    else if (text_consume(&word, "signature:"))
        layer->signature = word;
    else if (text_contains(word, "("))
        read_types(line, layer, word);
    else if (text_contains(word, "="))
        read_assignment(table, line, layer, word);
    else if (is_format_name(table, word))
        layer->format = word;
    else
        add_tags(table, line, layer, word);
}

Layer read_layer(Table *table, const Line *line, unsigned first_word)
{
    Layer layer = {line_word(line, first_word - 1)};
    for (unsigned i = first_word; i < line->words.count; i++)
        read_attribute(table, line, &layer, line->words.items[i]);
    return layer;
}

// Sums are copied by value, so a list is never grown in place.
static Words join(Arena *arena, Words first, Words second)
{
    if (first.count == 0 || second.count == 0)
        return first.count ? first : second;
    Words all = {0};
    for (unsigned i = 0; i < first.count; i++)
        VEC_PUSH(arena, &all, first.items[i]);
    for (unsigned i = 0; i < second.count; i++)
        intern_word(arena, &all, second.items[i]);
    return all;
}

static void override(Text *value, Text later)
{
    if (later.size)
        *value = later;
}

static void add_numbers(Layer *sum, const Layer *layer)
{
    for (unsigned i = 0; i < MAX_GENERATIONS; i++) {
        Number *number = &sum->numbers[i];
        number->exists = layer->numbers[i].exists && (number->exists || !sum->has_numbers);
        number->is_exact = layer->numbers[i].is_exact;
        number->value = layer->numbers[i].value + (number->is_exact ? 0 : number->value);
        override(&number->mnemonic, layer->numbers[i].mnemonic);
    }
    sum->has_numbers = true;
}

void add_layer(Table *table, Layer *sum, const Layer *layer)
{
    sum->tags = join(table->arena, sum->tags, layer->tags);
    sum->fixed_fields = join(table->arena, sum->fixed_fields, layer->fixed_fields);
    sum->overlays = join(table->arena, sum->overlays, layer->overlays);
    sum->defs = join(table->arena, sum->defs, layer->defs);
    sum->uses = join(table->arena, layer->uses, sum->uses);
    for (unsigned i = 0; i < MAX_ROW_TYPES; i++)
        override(&sum->types[i], layer->types[i]);
    if (layer->has_numbers)
        add_numbers(sum, layer);
    override(&sum->feature, layer->feature);
    override(&sum->format, layer->format);
    override(&sum->signature, layer->signature);
    override(&sum->syntax, layer->syntax);
    override(&sum->operands, layer->operands);
}
