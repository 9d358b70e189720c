// What a target adds to MIR's text: machineFunctionInfo, and a few spellings.
#pragma once

#include "mir/text/parse/mapping.h"
#include "mir/text/print/printer.h"

struct FunctionInfoFormat {
    // Sets the function's target_info. The mapping is empty where the document has none. Without a
    // document, all follows from the IR function.
    void (*read)(Mapping *mapping, bool has_document);
    void (*print)(Printer *printer);

    // Of the memory that is named without an IR value, such as the stack.
    unsigned (*base_address_space)(MemoryBaseKind kind);
    const char *const *custom_base_names; // ends in NULL
    // Immediates that are written by name, after a '.'. Both are false for any other.
    bool (*parse_mnemonic)(Scanner *in, Opcode opcode, int64_t *value);
    bool (*put_mnemonic)(Buffer *out, const Instr *instr, int64_t value);
    // For inline assembly: the name of the class that LLVM gives this number, and the reverse.
    void (*put_asm_class)(Buffer *out, const Subtarget *subtarget, unsigned number);
    bool (*asm_class_named)(const Subtarget *subtarget, Text name, unsigned *number);
};
