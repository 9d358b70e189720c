// Writes a relocatable 64-bit ELF file that holds code alone.
#pragma once

#include "mir/support/map.h"
#include "mir/support/vec.h"

typedef struct {
    Text name;
    bool is_defined;
    uint8_t binding;    // an STB_ value
    uint8_t visibility; // an STV_ value
    uint64_t offset;
    uint64_t size;
    uint32_t index; // in the file; set when that is written
} ObjectSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type;
    const ObjectSymbol *symbol;
    int64_t addend;
} Relocation;

// With `arena` and the header's fields set and the rest zeroed, it is ready.
typedef struct {
    Arena *arena;
    uint16_t machine;
    uint8_t os_abi;
    uint8_t abi_version;
    uint32_t flags;
    bool has_addends; // in its relocations; otherwise they are in the 32 bits to be relocated
    uint64_t align;
    Buffer code; // the owner releases it
    VEC(ObjectSymbol *) symbols;
    Map symbols_by_name;
    VEC(Relocation) relocations;
} ObjectFile;

// A new symbol is undefined and global.
ObjectSymbol *object_symbol(ObjectFile *object, Text name);
void put_object(Buffer *out, ObjectFile *object);
