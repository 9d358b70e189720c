// Works out one opcode's operands, signature, syntax and encodings from the sum of its layers.
#include "utils/tablegen/instructions.h"

static const Kind *find_kind(const Table *table, const Line *line, Text name)
{
    for (unsigned i = 0; i < table->kinds.count; i++)
        if (text_equal(table->kinds.items[i]->name, name))
            return table->kinds.items[i];
    fail(line, "unknown kind of operand '%.*s'", TEXT_ARG(name));
}

// f32 has 32 bits, and so has v2f16.
unsigned type_size(const Line *line, Text type)
{
    uint64_t elements = text_consume(&type, "v") ? parse_number(line, take_until(&type, "bif")) : 1;
    take_until(&type, "0123456789");
    return (unsigned)(elements * parse_number(line, type));
}

static Text class_of_size(Arena *arena, const Line *line, const Kind *kind, unsigned bits)
{
    Text size = text_format(arena, "%u", bits);
    for (unsigned i = 0; i < kind->classes.count; i++) {
        Text reg_class = kind->classes.items[i];
        if (!text_contains(reg_class, "="))
            return replace_char(arena, reg_class, '*', size);
        if (text_equal(text_split(&reg_class, '='), size))
            return reg_class;
    }
    if (kind->classes.count)
        fail(line, "'%.*s' has no class of %u bits", TEXT_ARG(kind->name), bits);
    return TEXT("none");
}

static int find_operand(const TableOpcode *opcode, Text name)
{
    for (unsigned i = 0; i < opcode->operands.count; i++)
        if (text_equal(opcode->operands.items[i].name, name))
            return (int)i;
    return -1;
}

// NAME[:KIND][.TYPE][/TAG][+TAG][^RESULT]. A digit for TYPE picks one of the row's types, and
// without that type there is no operand. With the first TAG the register is half as large, and with
// the second it has a dword more. Only a `true16` opcode has registers of 16 bits.
static void read_operand(Table *table, const Line *line, TableOpcode *opcode, Text word)
{
    TableOperand operand = {take_until(&word, ":./^"), table->kinds.items[0], TEXT("none")};
    if (text_consume(&word, ":"))
        operand.kind = find_kind(table, line, take_until(&word, "./^"));
    unsigned bits = 0;
    if (text_consume(&word, ".")) {
        operand.type = take_until(&word, "/+^");
        if (operand.type.size == 1 && (unsigned)(operand.type.data[0] - '0') < MAX_ROW_TYPES)
            operand.type = opcode->sum.types[operand.type.data[0] - '0'];
        if (operand.type.size == 0)
            return;
        if (find_word(table->types, operand.type) < 0)
            fail(line, "unknown type '%.*s'", TEXT_ARG(operand.type));
        bits = type_size(line, operand.type);
        if (bits == 16 && find_word(opcode->sum.tags, TEXT("true16")) < 0)
            bits = 32;
    }
    if (text_consume(&word, "/") && find_word(opcode->sum.tags, take_until(&word, "+^")) >= 0)
        bits = bits > 32 ? bits / 2 : bits;
    if (text_consume(&word, "+") && find_word(opcode->sum.tags, take_until(&word, "^")) >= 0)
        bits += 32;
    if (text_consume(&word, "^"))
        operand.tied_to = (unsigned)(find_operand(opcode, word) + 1);
    operand.reg_class = class_of_size(table->arena, line, operand.kind, bits);
    intern_word(table->arena, &table->operand_names, operand.name);
    VEC_PUSH(table->arena, &opcode->operands, operand);
}

static void read_operands(Table *table, const Line *line, TableOpcode *opcode)
{
    Words words = split_words(table->arena, opcode->sum.operands, ' ');
    Buffer signature = {0};
    if (find_word(words, TEXT("=")) < 0)
        put_char(&signature, '=');
    for (unsigned i = 0; i < words.count; i++) {
        Text word = words.items[i];
        unsigned count = opcode->operands.count;
        if (!take_conditions(table, line, &word, opcode->sum.tags))
            continue;
        if (text_is(word, "=") || text_is(word, "*"))
            put_text(&signature, word);
        else
            read_operand(table, line, opcode, word);
        if (opcode->operands.count > count)
            put_char(&signature, VEC_LAST(&opcode->operands).kind->letter);
    }
    if (opcode->sum.signature.size == 0)
        opcode->sum.signature = text_copy(table->arena, buffer_text(&signature));
    buffer_release(&signature);
}

// Of A|B|'text the first that is there: an operand that the opcode has, or the literal text.
static Text resolve_syntax_word(Arena *arena, const TableOpcode *opcode, Text word)
{
    while (word.size) {
        Text choice = text_split(&word, '|');
        int index = find_operand(opcode, choice);
        if (index >= 0)
            return text_format(arena, "%%%c", 'a' + index);
        if (text_consume(&choice, "'"))
            return choice;
    }
    return word;
}

// Without a syntax, assembly lists the operands that are neither tied nor modifiers.
static Words usual_syntax(Table *table, const TableOpcode *opcode)
{
    Words words = {0};
    for (unsigned i = 0; i < opcode->operands.count; i++) {
        const TableOperand *operand = &opcode->operands.items[i];
        bool is_implied = operand->tied_to && !text_is(operand->name, "src2");
        if (!is_implied && find_word(table->modifiers, operand->name) < 0)
            VEC_PUSH(table->arena, &words, operand->name);
    }
    return words;
}

static void resolve_syntax(Table *table, const Line *line, TableOpcode *opcode)
{
    Words words = opcode->sum.syntax.size ? split_words(table->arena, opcode->sum.syntax, ' ')
                                          : usual_syntax(table, opcode);
    Buffer out = {0};
    for (unsigned i = 0; i < words.count; i++) {
        Text word = words.items[i];
        if (!take_conditions(table, line, &word, opcode->sum.tags))
            continue;
        word = resolve_syntax_word(table->arena, opcode, word);
        if (word.size)
            put_format(&out, "%s%.*s", out.size ? " " : "", TEXT_ARG(word));
    }
    opcode->sum.syntax = buffer_keep(table->arena, &out);
}

static Text apply_rename(Arena *arena, Text mnemonic, const Rename *rename)
{
    for (size_t at = 0; at + rename->before.size <= mnemonic.size; at++) {
        size_t end = at + rename->before.size;
        if (!text_equal((Text){mnemonic.data + at, rename->before.size}, rename->before) ||
            (rename->is_at_end && end != mnemonic.size))
            continue;
        Text rest = apply_rename(arena, (Text){mnemonic.data + end, mnemonic.size - end}, rename);
        return text_format(arena, "%.*s%.*s%.*s", (int)at, mnemonic.data, TEXT_ARG(rename->after),
                           TEXT_ARG(rest));
    }
    return mnemonic;
}

static TableEncoding encoding_in(Table *table, const Line *line, const Layer *sum,
                                 unsigned generation)
{
    Number number = sum->numbers[generation];
    const Format *format =
        number.exists ? find_format(table, sum->format, sum->overlays, generation) : NULL;
    if (!format)
        return (TableEncoding){0};
    TableEncoding encoding = {format, format->constant_bits, number.mnemonic};
    bool fits = place_field(format, TEXT("op"), number.value, &encoding.bits);
    if (!fits && number.is_exact)
        return (TableEncoding){0};
    for (unsigned i = 0; i < sum->fixed_fields.count; i++) {
        Text value = sum->fixed_fields.items[i];
        Text name = text_split(&value, '=');
        fits &= place_field(format, name, parse_number(line, value), &encoding.bits);
    }
    if (!fits)
        fail(line, "format %.*s has no room for %.*s in %.*s", TEXT_ARG(format->name),
             TEXT_ARG(sum->name), TEXT_ARG(table->generations.items[generation]));
    return encoding;
}

// False if no generation has one.
static bool find_encodings(Table *table, const Line *line, TableOpcode *opcode, Text mnemonic)
{
    bool has_any = false;
    for (unsigned i = 0; i < table->generations.count; i++) {
        opcode->encodings[i] = encoding_in(table, line, &opcode->sum, i);
        for (unsigned r = 0; r < table->renames.count; r++)
            if (table->renames.items[r].generation == i)
                mnemonic = apply_rename(table->arena, mnemonic, &table->renames.items[r]);
        if (opcode->encodings[i].mnemonic.size == 0)
            opcode->encodings[i].mnemonic = mnemonic;
        has_any |= opcode->encodings[i].format != NULL;
    }
    return has_any;
}

void add_opcode(Table *table, const Line *line, const Layer *sum, Text mnemonic)
{
    TableOpcode opcode = {*sum};
    opcode.sum.overlays = (Words){0};
    for (unsigned i = 0; i < sum->overlays.count; i++) {
        Text name = sum->overlays.items[i];
        if (take_conditions(table, line, &name, sum->tags))
            VEC_PUSH(table->arena, &opcode.sum.overlays, name);
    }
    if (!find_encodings(table, line, &opcode, mnemonic) && find_word(sum->tags, TEXT("real")) >= 0)
        return;
    if (map_get(&table->opcodes_by_name, sum->name))
        fail(line, "%.*s is defined twice", TEXT_ARG(sum->name));
    read_operands(table, line, &opcode);
    resolve_syntax(table, line, &opcode);
    TableOpcode *kept = arena_copy(table->arena, &opcode, sizeof opcode);
    map_put(table->arena, &table->opcodes_by_name, sum->name, kept);
    VEC_PUSH(table->arena, &table->opcodes, kept);
}
