// The instruction table in memory. docs/instruction-table.md describes its notation.
#pragma once

#include "mir/support/map.h"
#include "utils/tablegen/reader.h"

enum { MAX_GENERATIONS = 16, MAX_ROW_TYPES = 4, FIXED_WORDS = 4, MAX_FORMAT_BITS = 160 };

// The bits of an instruction that no operand decides.
typedef struct {
    uint32_t words[FIXED_WORDS];
} FixedBits;

// Bits of an operand's value, from `shift` up, and where they go in the machine word.
typedef struct {
    Text name;
    unsigned shift;
    unsigned low;
    unsigned width;
    bool is_inverted;
    bool is_signed;
    bool may_be_signed;
    bool is_dropped;   // the hardware has no use for these bits
    unsigned fallback; // the value where an opcode lacks the operand
} Field;

// A layout of machine words.
typedef struct {
    Text name;
    unsigned number;
    VEC(Field) fields;
    FixedBits constant_bits;
    unsigned top_bit;
} Format;

// Holds from its generation until the name is defined again.
typedef struct {
    Text name;
    unsigned generation;
    const Line *line;
} FormatDefinition;

// From its generation on, mnemonics have `after` in place of `before`.
typedef struct {
    unsigned generation;
    Text before;
    Text after;
    bool is_at_end;
} Rename;

typedef struct {
    Text name;
    char letter;   // in a signature
    Words classes; // BITS=CLASS, or a class in which `*` stands for the bits
} Kind;

typedef struct {
    bool exists;
    bool is_exact; // forms add nothing to it, and those without room for it have no encoding
    uint64_t value;
    Text mnemonic; // empty for the usual one
} Number;

// What a family, a `with` line, a row, a variant or a form says. An opcode is the sum of these.
typedef struct {
    Text name;
    Words tags;
    Text types[MAX_ROW_TYPES];
    bool has_numbers;
    Number numbers[MAX_GENERATIONS];
    Words fixed_fields; // NAME=VALUE
    Words uses;
    Words defs;
    Text feature;
    Text format;
    Words overlays; // formats whose fields take the place of some of its own
    Text signature;
    Text syntax;
    Text operands;
} Layer;

typedef struct {
    Text name;
    const Kind *kind;
    Text type;
    Text reg_class;
    unsigned tied_to;
} TableOperand;

typedef struct {
    const Format *format; // NULL if the generation cannot encode the opcode
    FixedBits bits;
    Text mnemonic;
} TableEncoding;

typedef struct {
    Layer sum; // its name is the opcode's, and its syntax has %a, %b, ... for the operands
    VEC(TableOperand) operands;
    TableEncoding encodings[MAX_GENERATIONS];
} TableOpcode;

typedef struct {
    Arena *arena;
    Words generations;
    Words properties;
    Words traits;
    Words switches;
    Map tags; // the names in those three
    Words types;
    Words operand_names;
    VEC(Kind *) kinds;
    Words modifiers;
    VEC(FormatDefinition) format_definitions;
    VEC(Format *) formats;
    Map formats_by_identity;
    Map formats_by_request; // by the definitions asked for, and the generation
    VEC(Rename) renames;    // of the current family
    VEC(TableOpcode *) opcodes;
    Map opcodes_by_name;
} Table;

void read_format(Table *table, const Line *line);
// The format of that name, with the overlays, as the generation has them. NULL if it lacks one.
const Format *find_format(Table *table, Text name, Words overlays, unsigned generation);
bool is_format_name(const Table *table, Text name);
// Sets the named field in `bits`. False if the value does not fit.
bool place_field(const Format *format, Text name, uint64_t value, FixedBits *bits);

unsigned find_generation(const Table *table, const Line *line, Text name);
Layer read_layer(Table *table, const Line *line, unsigned first_word);
// Lists grow, numbers add up, and for the rest the later layer wins.
void add_layer(Table *table, Layer *sum, const Layer *layer);
// Takes any ?TAG and !TAG off the end of the word, and says whether the tags meet them.
bool take_conditions(const Table *table, const Line *line, Text *word, Words tags);

unsigned type_size(const Line *line, Text type);
// `sum` has every layer and the opcode's name.
void add_opcode(Table *table, const Line *line, const Layer *sum, Text mnemonic);
void write_instructions(const Table *table, const char *stem);
