// Reads the entries of a YAML mapping in a function's header. A key that nobody asks for is an
// error.
#pragma once

#include "mir/text/parse/parser.h"
#include "mir/text/yaml/tree.h"

typedef struct {
    Parser *parser;
    const YamlNode *node; // NULL where the mapping is absent
    uint64_t taken;       // a bit for each entry
    uint32_t next;        // where the search for a key begins
} Mapping;

typedef struct {
    const YamlNode *const *items;
    uint32_t count;
} NodeList;

_Noreturn void node_fail(const Parser *parser, const YamlNode *node, const char *format, ...)
    PRINTF_LIKE(3);
// A cursor over a scalar.
Scanner node_scan(const Parser *parser, const YamlNode *node);
Reg node_physical_reg(Parser *parser, const YamlNode *node);
Block *node_block(Parser *parser, const YamlNode *node);
// The node may be NULL.
RegList node_regs(Parser *parser, const YamlNode *node);

// The node may be NULL.
Mapping mapping_open(Parser *parser, const YamlNode *node);
void mapping_close(const Mapping *mapping);
// NULL if the key is absent.
const YamlNode *mapping_take(Mapping *mapping, const char *key);
// The same, but NULL for an empty scalar too.
const YamlNode *mapping_take_filled(Mapping *mapping, const char *key);
const YamlNode *mapping_require(Mapping *mapping, const char *key);
Mapping mapping_child(Mapping *mapping, const char *key);
NodeList mapping_list(Mapping *mapping, const char *key);
// Calls `read` on each mapping in the list under the key.
void mapping_read_each(Mapping *owner, const char *key, void (*read)(Mapping *));
// The index of the value among the names; 0 if the key is absent.
uint8_t mapping_choice(Mapping *mapping, const char *key, const char *const *names);
// Reads the key "id", and gives the place in `ids` for the index that it stands for.
int *mapping_claim_id(Mapping *mapping, Map *ids, const char *what);
// In a zeroed record, fields that are absent get their defaults.
void mapping_read_fields(Mapping *mapping, const Field *fields, void *record);

// frameInfo, fixedStack, stack and entry_values.
void read_frame(Mapping *document);
