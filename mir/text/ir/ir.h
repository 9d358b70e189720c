// The embedded LLVM IR, as far as MIR refers to it. It is skimmed, not checked.
#pragma once

#include "mir/text/ir/metadata.h"

#include <stdatomic.h>

typedef struct {
    Text name;
    Text value;
} Attribute;

typedef VEC(Attribute) Attributes;

struct IrDetails {
    Attributes attributes;
    VEC(const Attributes *) groups;
    MetadataLinks attachments;
    Text return_type;
    Text parameters; // both without their brackets
    Text body;
};

typedef struct {
    const Metadata *node;
    Text text; // from "!7" to the end of the node
} MetadataDefinition;

// Never changes once it is read, so threads may share it.
struct Module {
    CodegenOptions options;
    atomic_bool *has_noted_unknown_key; // for the file, on any thread
    const Target *target;
    bool has_text; // false where the file has no IR
    Text text;
    Text triple;
    Map globals; // by name; the numbered ones have a map of their own
    Map numbered_globals;
    VEC(const IrValue *) functions; // those that get code, in order
    Map types;
    Map named_metadata;
    MetadataTable metadata;
    VEC(MetadataDefinition) definitions;
    uint32_t slot_count;
};

typedef struct {
    uint64_t size; // in bytes, padding included
    uint64_t align;
    bool is_pointer;
    unsigned address_space;
} IrType;

// What `%name = type ...` defines.
typedef struct {
    Text text;
    bool is_measured;
    IrType type;
} NamedType;

// The arguments, instructions and blocks of a function.
typedef struct {
    Map named;
    VEC(IrValue *) numbered;
} IrLocals;

// Fills a module whose `target` is set.
void ir_read_module(Scanner *in, Module *module);
IrType ir_read_type(Scanner *in, const Module *module);
bool ir_type_is_next(const Scanner *in);
void ir_read_attribute(Scanner *in, Attributes *attributes);
// Reads "addrspace(N)" if that comes next.
bool ir_read_address_space(Scanner *in, unsigned *address_space);
// Reads "@name" or "@7", which must be defined.
const IrValue *ir_read_global(Scanner *in, const Module *module);
void ir_read_locals(const Scanner *in, const Module *module, const IrValue *function,
                    IrLocals *locals);
// Fills in an instruction's address space and attachments, which few are asked for.
void ir_describe_local(const Scanner *in, const Module *module, IrValue *local);
// What llc makes up for a function where the file has no IR.
const IrValue *ir_stand_in(Arena *arena, Text name);

// The name or number, without a sigil.
void put_ir_name(Buffer *out, const IrValue *value);
