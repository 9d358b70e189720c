// Writes the instruction table as the enums and arrays that isa.h declares.
#include "utils/tablegen/instructions.h"
#include "utils/tablegen/writer.h"

// Thousands of opcodes are only ever found by name. Their constants would slow every build.
static void put_opcode_enum(Buffer *out, const Table *table)
{
    put_string(out, "enum {\n    LAST_SHARED_OPCODE = FIRST_TARGET_OPCODE - 1,\n");
    bool follows_gap = false;
    for (unsigned i = 0; i < table->opcodes.count; i++) {
        Text name = table->opcodes.items[i]->sum.name;
        bool is_listed = find_word(table->opcodes.items[i]->sum.tags, TEXT("by-name")) < 0;
        if (is_listed)
            put_format(out, "    %s%.*s", text_starts_with(name, "G_") ? "" : "OP_",
                       TEXT_ARG(name));
        if (is_listed && follows_gap)
            put_format(out, " = FIRST_TARGET_OPCODE + %u", i);
        put_string(out, is_listed ? ",\n" : "");
        follows_gap = !is_listed;
    }
    put_format(out, "    END_OF_OPCODES = FIRST_TARGET_OPCODE + %u\n};\n\n", table->opcodes.count);
}

static void write_headers(const Table *table, const char *stem)
{
    Buffer out = {0};
    put_string(&out, "#pragma once\n\n#include \"mir/core/opcode.h\"\n\n");
    put_opcode_enum(&out, table);
    save_output(stem, ".h", &out);

    put_string(&out, "#pragma once\n\n");
    put_enum(&out, "GENERATION_", table->generations);
    put_enum(&out, "VALUE_", table->types);
    put_enum(&out, "ROLE_", table->operand_names);
    Words kinds = {0};
    for (unsigned i = 0; i < table->kinds.count; i++)
        VEC_PUSH(table->arena, &kinds, table->kinds.items[i]->name);
    put_enum(&out, "KIND_", kinds);
    put_string(&out, "enum {\n");
    for (unsigned i = 0; i < table->traits.count; i++) {
        put_identifier(&out, "    TRAIT_", table->traits.items[i]);
        put_format(&out, " = 1 << %u,\n", i);
    }
    put_string(&out, "};\n");
    save_output(stem, "_terms.h", &out);
}

static void put_flags(Buffer *out, const char *prefix, Words tags, Words wanted)
{
    put_char(out, '0');
    for (unsigned i = 0; i < tags.count; i++)
        if (find_word(wanted, tags.items[i]) >= 0)
            put_identifier(out, prefix, tags.items[i]);
}

static void put_implicit_regs(Buffer *out, ArrayPool *pool, Words regs)
{
    Buffer elements = {0};
    for (unsigned i = 0; i < regs.count; i++) {
        put_identifier(&elements, "REG_", regs.items[i]);
        put_string(&elements, i + 1 < regs.count ? ", " : ", 0");
    }
    put_string(out, ", ");
    put_pooled_array(out, pool, "uint32_t", &elements);
}

static void put_opcode_info(Buffer *out, ArrayPool *pool, const Table *table,
                            const TableOpcode *opcode)
{
    const Layer *sum = &opcode->sum;
    put_format(out, "    {\"%.*s\", \"%.*s\", %zu, ", TEXT_ARG(sum->name), TEXT_ARG(sum->signature),
               sum->signature.size);
    put_flags(out, "|OPCODE_", sum->tags, table->properties);
    if (find_word(sum->tags, TEXT("valu")) >= 0)
        put_string(out, "|OPCODE_FIXED_SOURCES");
    Buffer elements = {0};
    for (unsigned i = 0; i < opcode->operands.count; i++) {
        const TableOperand *operand = &opcode->operands.items[i];
        put_identifier(&elements, "{CLASS_", operand->reg_class);
        put_format(&elements, ", %u, ", operand->tied_to);
        put_identifier(&elements, "KIND_", operand->kind->name);
        put_identifier(&elements, ", VALUE_", operand->type);
        put_identifier(&elements, ", ROLE_", operand->name);
        put_string(&elements, "}, ");
    }
    if (elements.size)
        put_string(&elements, "{0}");
    put_string(out, ", ");
    put_pooled_array(out, pool, "OperandInfo", &elements);
    put_implicit_regs(out, pool, sum->defs);
    put_implicit_regs(out, pool, sum->uses);
    put_string(out, "},\n");
}

static bool same_encoding(const TableEncoding *a, const TableEncoding *b)
{
    return a->format == b->format && memcmp(&a->bits, &b->bits, sizeof a->bits) == 0 &&
           text_equal(a->mnemonic, b->mnemonic);
}

// Puts an entry for each run of generations that agree, and returns their number.
static unsigned put_encodings(Buffer *out, const Table *table, const TableOpcode *opcode)
{
    unsigned count = 0;
    for (unsigned first = 0, end = 0; first < table->generations.count; first = end) {
        const TableEncoding *encoding = &opcode->encodings[first];
        while (end < table->generations.count && same_encoding(encoding, &opcode->encodings[end]))
            end++;
        if (!encoding->format)
            continue;
        put_format(out, "    {\"%.*s\", %u, %u, %u, {", TEXT_ARG(encoding->mnemonic),
                   encoding->format->number, first, end - 1);
        unsigned words = FIXED_WORDS;
        while (words > 1 && encoding->bits.words[words - 1] == 0)
            words--;
        for (unsigned i = 0; i < words; i++)
            put_format(out, "%#x,", encoding->bits.words[i]);
        put_string(out, "}},\n");
        count++;
    }
    return count;
}

static void put_isa_rows(Buffer *out, const Table *table)
{
    Buffer encodings = {0};
    unsigned total = 0;
    put_string(out, "const IsaRow isa_rows[] = {\n");
    for (unsigned i = 0; i < table->opcodes.count; i++) {
        const TableOpcode *opcode = table->opcodes.items[i];
        unsigned count = put_encodings(&encodings, table, opcode);
        put_format(out, "    {\"%.*s\", ", TEXT_ARG(opcode->sum.syntax));
        put_flags(out, "|TRAIT_", opcode->sum.tags, table->traits);
        put_identifier(out, ", FEATURE_",
                       opcode->sum.feature.size ? opcode->sum.feature : TEXT("count"));
        put_format(out, ", %u, %u},\n", total, count);
        total += count;
    }
    put_format(out, "};\n\nconst Encoding isa_encodings[] = {\n%.*s};\n\n",
               TEXT_ARG(buffer_text(&encodings)));
    buffer_release(&encodings);
}

static void put_formats(Buffer *out, ArrayPool *pool, const Table *table)
{
    put_string(out, "const IsaFormat isa_formats[] = {\n");
    for (unsigned i = 0; i < table->formats.count; i++) {
        const Format *format = table->formats.items[i];
        Buffer fields = {0};
        for (unsigned f = 0; f < format->fields.count; f++) {
            const Field *field = &format->fields.items[f];
            put_identifier(&fields, "{ROLE_", field->name);
            put_format(&fields, ", %u, %u, %u, %u, %d, %d, %d, %d}, ", field->shift, field->low,
                       field->width, field->fallback, field->is_inverted, field->is_signed,
                       field->may_be_signed, field->is_dropped);
        }
        put_string(out, "    {");
        put_pooled_array(out, pool, "IsaField", &fields);
        put_format(out, ", %u, %u},\n", format->fields.count, format->top_bit / 32 + 1);
    }
    put_string(out, "};\n\n");
}

static void put_role_names(Buffer *out, const Table *table)
{
    put_string(out, "const char *const isa_role_names[] = {\n");
    for (unsigned i = 0; i < table->operand_names.count; i++)
        put_format(out, "    \"%.*s\",\n", TEXT_ARG(table->operand_names.items[i]));
    put_string(out, "};\n\n");
}

static void put_value_sizes(Buffer *out, const Table *table)
{
    put_string(out, "static const uint16_t isa_value_sizes[] = {0");
    for (unsigned i = 1; i < table->types.count; i++)
        put_format(out, ", %u", type_size(&(Line){"types"}, table->types.items[i]));
    put_string(out, "};\n\n");
}

void write_instructions(const Table *table, const char *stem)
{
    write_headers(table, stem);
    ArrayPool pool = {table->arena};
    Words names = {0};
    Buffer arrays = {0};
    put_string(&arrays, "const OpcodeInfo isa_opcodes[] = {\n");
    for (unsigned i = 0; i < table->opcodes.count; i++) {
        put_opcode_info(&arrays, &pool, table, table->opcodes.items[i]);
        VEC_PUSH(table->arena, &names, table->opcodes.items[i]->sum.name);
    }
    put_string(&arrays, "};\n\n");
    put_isa_rows(&arrays, table);
    put_formats(&arrays, &pool, table);
    put_role_names(&arrays, table);
    put_value_sizes(&arrays, table);
    put_name_index(&arrays, "isa_opcodes_index", names);

    put_format(&pool.definitions, "\n%.*s", TEXT_ARG(buffer_text(&arrays)));
    buffer_release(&arrays);
    save_output(stem, ".inc", &pool.definitions);
}
