// Formats: `format NAME GENERATION FIELD...`. A field is [~]OPERAND[>>SHIFT]:BITS[/DEFAULT],
// =VALUE:BITS, or NAME[<<SHIFT], a format whose fields this one has too. BITS is LOW[-HIGH], with
// `s` after it for a signed field and `x` for one that may be signed or not, or `-` for a bit that
// goes nowhere. Fields after the word `over` take their bits away from those before it.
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

// A format in the making.
typedef struct {
    Format format;
    unsigned generation;
    unsigned underlying; // how many of the first fields give way to later ones
    uint64_t identity;
} Draft;

static void set_bits(FixedBits *bits, const Field *field, uint64_t value)
{
    uint32_t mask = (uint32_t)low_bits_mask(field->width) << field->low % 32;
    uint32_t *word = &bits->words[field->low / 32];
    *word = (*word & ~mask) | ((uint32_t)value << field->low % 32 & mask);
}

static void take_bits(Draft *draft, const Field *taker)
{
    Field *fields = draft->format.fields.items;
    for (unsigned i = draft->underlying; i-- > 0;) {
        if (fields[i].is_dropped || fields[i].low >= taker->low + taker->width ||
            taker->low >= fields[i].low + fields[i].width)
            continue;
        memmove(&fields[i], &fields[i + 1], (--draft->format.fields.count - i) * sizeof(Field));
        draft->underlying--;
    }
}

static void read_bits(const Line *line, Field *field, Text word, unsigned offset)
{
    field->low = (unsigned)parse_number(line, take_until(&word, "-/")) + offset;
    unsigned high = field->low;
    if (text_consume(&word, "-"))
        high = (unsigned)parse_number(line, take_until(&word, "sx/")) + offset;
    if (high < field->low || high >= MAX_FORMAT_BITS || high / 32 != field->low / 32)
        fail(line, "'%.*s' has an impossible range of bits", TEXT_ARG(field->name));
    field->is_signed = text_consume(&word, "s");
    field->may_be_signed = text_consume(&word, "x");
    if (text_consume(&word, "/"))
        field->fallback = (unsigned)parse_number(line, word);
    field->width = high - field->low + 1;
}

static void read_field(Table *table, const Line *line, Draft *draft, Text word, unsigned offset)
{
    Format *format = &draft->format;
    Field field = {.is_inverted = text_consume(&word, "~"), .width = 1};
    field.name = take_until(&word, ">:");
    if (text_consume(&word, ">>"))
        field.shift = (unsigned)parse_number(line, take_until(&word, ":"));
    text_consume(&word, ":");
    field.is_dropped = text_is(word, "-");
    if (!field.is_dropped) {
        read_bits(line, &field, word, offset);
        take_bits(draft, &field);
        format->top_bit = MAX(format->top_bit, field.low + field.width - 1);
    }
    if (text_consume(&field.name, "=")) {
        if (field.low >= FIXED_WORDS * 32)
            fail(line, "only the first %d words can have constant bits", FIXED_WORDS);
        set_bits(&format->constant_bits, &field, parse_number(line, field.name));
        return;
    }
    intern_word(table->arena, &table->operand_names, field.name);
    VEC_PUSH(table->arena, &format->fields, field);
}

// A definition that names itself extends the one before it.
static void add_fields(Table *table, Draft *draft, unsigned index, unsigned offset)
{
    const FormatDefinition *definition = &table->format_definitions.items[index];
    const Line *line = definition->line;
    draft->identity = hash_mix(draft->identity, index + 1);
    for (unsigned i = 3; i < line->words.count; i++) {
        Text word = line->words.items[i];
        if (text_is(word, "over")) {
            draft->underlying = draft->format.fields.count;
        } else if (text_contains(word, ":")) {
            read_field(table, line, draft, word, offset);
        } else {
            Text name = take_until(&word, "<");
            unsigned shift = text_consume(&word, "<<") ? (unsigned)parse_number(line, word) : 0;
            unsigned end =
                text_equal(name, definition->name) ? index : table->format_definitions.count;
            int included = find_definition(table, name, draft->generation, end);
            if (included < 0)
                fail(line, "unknown format '%.*s'", TEXT_ARG(name));
            add_fields(table, draft, (unsigned)included, offset + shift);
        }
    }
}

// Generations that use the same definitions share a format.
static const Format *make_format(Table *table, Text name, Words overlays, unsigned generation)
{
    Draft draft = {{name, table->formats.count}, generation};
    for (unsigned i = 0; i <= overlays.count; i++) {
        int definition = find_definition(table, i ? overlays.items[i - 1] : name, generation,
                                         table->format_definitions.count);
        if (definition < 0)
            return NULL;
        draft.underlying = draft.format.fields.count;
        add_fields(table, &draft, (unsigned)definition, 0);
    }
    Format *format = map_get_number(&table->formats_by_identity, draft.identity);
    if (!format) {
        format = arena_copy(table->arena, &draft.format, sizeof draft.format);
        map_put_number(table->arena, &table->formats_by_identity, draft.identity, format);
        VEC_PUSH(table->arena, &table->formats, format);
    }
    return format;
}

const Format *find_format(Table *table, Text name, Words overlays, unsigned generation)
{
    uint64_t request = hash_mix(hash_text(name), table->format_definitions.count);
    for (unsigned i = 0; i < overlays.count; i++)
        request = hash_mix(request, hash_text(overlays.items[i]));
    request = hash_mix(request, generation);
    const Format *format = map_get_number(&table->formats_by_request, request);
    if (!format && (format = make_format(table, name, overlays, generation)))
        map_put_number(table->arena, &table->formats_by_request, request, (void *)format);
    return format;
}

bool place_field(const Format *format, Text name, uint64_t value, FixedBits *bits)
{
    uint64_t unplaced = value;
    for (unsigned i = 0; i < format->fields.count; i++) {
        const Field *field = &format->fields.items[i];
        if (!text_equal(field->name, name) || field->is_dropped || field->low >= FIXED_WORDS * 32)
            continue;
        set_bits(bits, field, value >> field->shift);
        unplaced &= ~(low_bits_mask(field->width) << field->shift);
    }
    return unplaced == 0;
}
