// Formats: `format NAME GENERATION FIELD...`. A field is [~]OPERAND[>>SHIFT]:BITS[/DEFAULT],
// =VALUE:BITS, or the name of a format whose fields this one has too. BITS is LOW[-HIGH], with `s`
// after it for a signed field and `x` for one that may be signed or not.
#include "mir/support/bits.h"
#include "utils/tablegen/instructions.h"

// The last definition before `end` that the generation can use, or -1.
static int find_definition(const Table *table, Text name, unsigned generation, unsigned end)
{
    for (int i = (int)end - 1; i >= 0; i--) {
        const FormatDefinition *definition = &table->format_definitions.items[i];
        if (definition->generation <= generation && text_equal(definition->name, name))
            return i;
    }
    return -1;
}

bool is_format_name(const Table *table, Text name)
{
    return find_definition(table, name, MAX_GENERATIONS, table->format_definitions.count) >= 0;
}

void read_format(Table *table, const Line *line)
{
    unsigned generation = find_generation(table, line, line_word(line, 2));
    Words names = expand_braces(table->arena, line, line_word(line, 1));
    for (unsigned i = 0; i < names.count; i++)
        VEC_PUSH(table->arena, &table->format_definitions,
                 (FormatDefinition){names.items[i], generation, line});
}

static void read_field(Table *table, const Line *line, Format *format, Text word)
{
    Field field = {.is_inverted = text_consume(&word, "~")};
    field.name = take_until(&word, ">:");
    if (text_consume(&word, ">>"))
        field.shift = (unsigned)parse_number(line, take_until(&word, ":"));
    text_consume(&word, ":");
    field.low = (unsigned)parse_number(line, take_until(&word, "-/"));
    unsigned high = field.low;
    if (text_consume(&word, "-"))
        high = (unsigned)parse_number(line, take_until(&word, "sx/"));
    if (high < field.low || high > 95 || high / 32 != field.low / 32)
        fail(line, "'%.*s' has an impossible range of bits", TEXT_ARG(field.name));
    field.is_signed = text_consume(&word, "s");
    field.may_be_signed = text_consume(&word, "x");
    if (text_consume(&word, "/"))
        field.fallback = (unsigned)parse_number(line, word);
    field.width = high - field.low + 1;
    format->top_bit = MAX(format->top_bit, high);

    if (text_consume(&field.name, "=")) {
        format->constant_bits |= parse_number(line, field.name) << field.low;
        return;
    }
    intern_word(table->arena, &table->operand_names, field.name);
    VEC_PUSH(table->arena, &format->fields, field);
}

// A definition that names itself extends the one before it.
static void add_fields(Table *table, Format *format, unsigned index, unsigned generation,
                       uint64_t *identity)
{
    const FormatDefinition *definition = &table->format_definitions.items[index];
    const Line *line = definition->line;
    *identity = hash_mix(*identity, index + 1);
    for (unsigned i = 3; i < line->words.count; i++) {
        Text word = line->words.items[i];
        if (text_contains(word, ":")) {
            read_field(table, line, format, word);
            continue;
        }
        unsigned end = text_equal(word, definition->name) ? index : table->format_definitions.count;
        int included = find_definition(table, word, generation, end);
        if (included < 0)
            fail(line, "unknown format '%.*s'", TEXT_ARG(word));
        add_fields(table, format, (unsigned)included, generation, identity);
    }
}

// Generations that use the same definitions share a format.
static const Format *make_format(Table *table, unsigned definition, unsigned generation)
{
    Format *format = ARENA_NEW(table->arena, Format);
    format->name = table->format_definitions.items[definition].name;
    uint64_t identity = 0;
    add_fields(table, format, definition, generation, &identity);
    const Format *same = map_get_number(&table->formats_by_identity, identity);
    if (same)
        return same;
    format->number = table->formats.count;
    map_put_number(table->arena, &table->formats_by_identity, identity, format);
    VEC_PUSH(table->arena, &table->formats, format);
    return format;
}

const Format *find_format(Table *table, Text name, unsigned generation)
{
    int index = find_definition(table, name, generation, table->format_definitions.count);
    if (index < 0)
        return NULL;
    const Format **format = &table->format_definitions.items[index].formats[generation];
    if (!*format)
        *format = make_format(table, (unsigned)index, generation);
    return *format;
}

bool place_field(const Format *format, Text name, uint64_t value, uint64_t *bits)
{
    uint64_t unplaced = value;
    for (unsigned i = 0; i < format->fields.count; i++) {
        const Field *field = &format->fields.items[i];
        if (!text_equal(field->name, name) || field->low >= 64)
            continue;
        uint64_t mask = low_bits_mask(field->width);
        *bits |= (value >> field->shift & mask) << field->low;
        unplaced &= ~(mask << field->shift);
    }
    return unplaced == 0;
}
