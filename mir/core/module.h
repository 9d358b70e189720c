// What passes may ask about a file's embedded LLVM IR, and about the options of the run.
#pragma once

#include "mir/core/function.h"

enum { COMBINER_COUNT = 3 };

// The options of llc that change what passes do.
typedef struct {
    unsigned opt_level;
    unsigned code_object_version; // 0 for the module's own, or else the default
    bool new_load_legality;       // -amdgpu-global-isel-new-legality
    bool insert_is_artifact;      // -allow-ginsert-as-artifact
    bool vgpr_index_mode;         // -amdgpu-vgpr-index-mode
    bool is_tolerant;     // reads any release's MIR, and passes over what a later one has added
    bool no_nans;         // -enable-no-nans-fp-math
    bool no_signed_zeros; // -enable-no-signed-zeros-fp-math
    bool fuses_always;    // -fp-contract=fast
    // For each combiner, what legalizer/combiner/order.c describes. May be NULL.
    const char *combine_switches[COMBINER_COUNT];
    // -denormal-fp-math and -denormal-fp-math-f32, for functions without those attributes. May be
    // NULL.
    const char *denormal_mode;
    const char *f32_denormal_mode;
    const char
        *fixes; // --fix: the names of known faults, with commas between, or "all"; may be NULL
} CodegenOptions;

const CodegenOptions *module_options(const Module *module);
// The value of an integer in !llvm.module.flags.
bool module_flag(const Module *module, const char *name, int64_t *value);

typedef enum {
    IR_FUNCTION,
    IR_VARIABLE,
    IR_ALIAS,
    IR_ARGUMENT,
    IR_INSTRUCTION,
    IR_CONSTANT,
    IR_BLOCK,
} IrValueKind;

typedef struct IrDetails IrDetails;

struct IrValue {
    IrValueKind kind;
    Text name;              // of a constant, its type and value as written
    bool is_numbered;       // it has no name, and `name` is its number
    unsigned address_space; // where the value is a pointer

    // Globals
    Text linkage;    // as written; empty for external
    Text visibility; // as written; empty for default
    bool is_declaration;
    bool is_dso_local;
    bool is_constant;
    bool has_initializer; // other than undef or poison
    uint64_t size;        // in bytes, padding included
    uint64_t align;       // the stated one, else its type's

    // Functions
    Text calling_convention; // as written; empty for the C convention

    const IrDetails *details;
    Text unread; // an instruction's text, until MIR names it
};

// A function's or an argument's attribute, such as `optsize` or `"target-cpu"="fiji"`. `value` may
// be NULL.
bool ir_attribute(const IrValue *function, const char *name, Text *value);
// A global's or an instruction's attachment, such as `!reqd_work_group_size`, or NULL. The name has
// no '!'.
const Metadata *ir_attachment(const IrValue *global, const char *name);
// Element `index` of a metadata tuple, if it is an integer.
bool metadata_integer(const Metadata *tuple, unsigned index, WideInt *value);
// Element `index` of a metadata tuple, if it is a string. Escapes stay as written.
bool metadata_string(const Metadata *tuple, unsigned index, Text *value);
// The type of the IR function, as llc's messages give it: "void (i32, ptr)".
void put_ir_signature(Buffer *out, const Function *function);
// 0 for no location.
unsigned debug_location_line(const Metadata *location);
// The location of an instruction that stands for two. Either may be NULL, and so may the result.
const Metadata *merge_debug_locations(Function *function, const Metadata *a, const Metadata *b);
// A DIExpression for the source of a truncation, given that for its result. NULL if it grows too
// long.
const Metadata *expression_after_truncation(Function *function, const Metadata *expression,
                                            unsigned from_bits, unsigned to_bits);
