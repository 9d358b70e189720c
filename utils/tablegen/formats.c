// Formats: `format NAME GENERATION FIELD...`, where a field is [~]OPERAND[>>SHIFT]:LOW[-HIGH][s],
// =VALUE:LOW[-HIGH], or the name of a format whose fields this one has too.
#include "mir/support/bits.h"
#include "utils/tablegen/instructions.h"

const Format *find_format(const Table *table, Text name, unsigned generation)
{
    for (unsigned i = table->formats.count; i-- > 0;) {
        const Format *format = table->formats.items[i];
        if (text_equal(format->name, name) && format->generation <= generation)
            return format;
    }
    return NULL;
}

static void include_format(Table *table, const Line *line, Format *format, Text name)
{
    const Format *other = find_format(table, name, format->generation);
    if (!other)
        fail(line, "unknown format '%.*s'", TEXT_ARG(name));
    for (unsigned i = 0; i < other->fields.count; i++)
        VEC_PUSH(table->arena, &format->fields, other->fields.items[i]);
    format->constant_bits |= other->constant_bits;
    format->top_bit = MAX(format->top_bit, other->top_bit);
}

static void read_field(Table *table, const Line *line, Format *format, Text word)
{
    Field field = {.is_inverted = text_consume(&word, "~")};
    field.name = take_until(&word, ">:");
    if (text_consume(&word, ">>"))
        field.shift = (unsigned)parse_number(line, take_until(&word, ":"));
    text_consume(&word, ":");
    field.low = (unsigned)parse_number(line, take_until(&word, "-"));
    unsigned high = field.low;
    if (text_consume(&word, "-"))
        high = (unsigned)parse_number(line, take_until(&word, "s"));
    if (high < field.low || high > 63)
        fail(line, "'%.*s' has an impossible range of bits", TEXT_ARG(field.name));
    field.is_signed = text_is(word, "s");
    field.width = high - field.low + 1;
    format->top_bit = MAX(format->top_bit, high);

    if (text_consume(&field.name, "=")) {
        format->constant_bits |= parse_number(line, field.name) << field.low;
        return;
    }
    intern_word(table->arena, &table->operand_names, field.name);
    VEC_PUSH(table->arena, &format->fields, field);
}

void read_format(Table *table, const Line *line)
{
    Format *format = ARENA_NEW(table->arena, Format);
    format->name = line_word(line, 1);
    format->generation = find_generation(table, line, line_word(line, 2));
    Words words = words_from(line->words, 3);
    for (unsigned i = 0; i < words.count; i++) {
        Text rest = words.items[i];
        text_consume(&rest, "[");
        Words fields = split_words(table->arena, rest, ' ');
        for (unsigned f = 0; f < fields.count; f++) {
            if (text_contains(fields.items[f], ":"))
                read_field(table, line, format, fields.items[f]);
            else
                include_format(table, line, format, fields.items[f]);
        }
    }
    VEC_PUSH(table->arena, &table->formats, format);
}

void place_field(const Line *line, const Format *format, Text name, uint64_t value, uint64_t *bits)
{
    uint64_t unplaced = value;
    for (unsigned i = 0; i < format->fields.count; i++) {
        const Field *field = &format->fields.items[i];
        if (!text_equal(field->name, name))
            continue;
        uint64_t mask = low_bits_mask(field->width);
        *bits |= (value >> field->shift & mask) << field->low;
        unplaced &= ~(mask << field->shift);
    }
    if (unplaced)
        fail(line, "format %.*s has no room for %.*s=%#llx", TEXT_ARG(format->name), TEXT_ARG(name),
             (unsigned long long)value);
}
