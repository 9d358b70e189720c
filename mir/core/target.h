// What the target-independent layers know about a target: tables and callbacks.
#pragma once

#include "mir/analysis/bit_facts.h"
#include "mir/core/instr.h"
#include "mir/support/diagnostic.h"

typedef struct Target Target;
typedef struct FunctionInfoFormat FunctionInfoFormat;

enum { MAX_FEATURES = 512 };

// An index into the target's feature names.
typedef uint16_t FeatureId;

typedef struct {
    uint64_t words[MAX_FEATURES / 64];
} FeatureSet;

static inline bool feature_set_has(const FeatureSet *set, FeatureId feature)
{
    return (set->words[feature / 64] >> (feature % 64)) & 1;
}

enum { FIRST_RELEASE = 22, LATEST_RELEASE = 23 };

// A processor, a triple and a feature string, resolved once.
typedef struct Subtarget {
    const Target *target;
    Text triple;
    Text processor;
    unsigned release; // of LLVM, whose answers the passes give
    FeatureSet features;
    // The features whose state, on or off, the triple or the feature string decided.
    FeatureSet decided_by_triple;
    FeatureSet decided_by_attribute;
} Subtarget;

static inline bool has_feature(const Subtarget *subtarget, FeatureId feature)
{
    return feature_set_has(&subtarget->features, feature);
}

typedef struct {
    const char *name; // as MIR spells it
    uint16_t bits;
    RegBankId bank; // the bank that covers it
    bool is_allocatable;
    uint16_t target_groups;
} RegClassInfo;

typedef struct {
    const char *name;
    uint16_t offset; // in bits
    uint16_t bits;
} SubRegInfo;

enum {
    INTRINSIC_SIDE_EFFECTS = 1 << 0, // reads or writes memory, or has other effects
    INTRINSIC_CONVERGENT = 1 << 1,
};

typedef struct {
    const char *name; // "llvm.amdgcn.rcp"
    uint32_t properties;
} IntrinsicInfo;

// Lists of these end in a NULL name.
typedef struct {
    const char *name;
    uint32_t value;
} NamedValue;

// Entry 0 of the tables of classes, banks, sub-registers and intrinsics is unused, and counted.
// The `_named` callbacks give 0 for an unknown name.
struct Target {
    const char *data_layout;
    unsigned (*pointer_bits)(unsigned address_space);
    // Pointers that may not be turned into integers.
    bool (*is_non_integral)(unsigned address_space);
    unsigned stack_address_space;

    const char *const *feature_names;
    unsigned feature_count;

    const OpcodeInfo *opcodes; // from FIRST_TARGET_OPCODE on
    unsigned opcode_count;
    Opcode (*opcode_named)(Text name);
    // What the subtarget allows in an explicit operand, or 0.
    RegClassId (*operand_class)(const Subtarget *subtarget, Opcode opcode, unsigned index);
    // What else is wrong with a COPY or an instruction of the target, or NULL.
    const char *(*find_fault)(const Instr *instr);

    const IntrinsicInfo *intrinsics;
    unsigned intrinsic_count;
    IntrinsicId (*intrinsic_named)(Text name);

    // Names are without the '$'.
    Reg (*reg_named)(Text name);
    void (*put_reg_name)(Buffer *out, Reg reg);
    unsigned (*reg_bits)(Reg reg);
    bool (*regs_overlap)(Reg a, Reg b);
    // Orders registers as llc does where it sorts them.
    int (*compare_regs)(Reg a, Reg b);

    const RegClassInfo *reg_classes;
    unsigned reg_class_count;
    RegClassId (*reg_class_named)(Text name);
    bool (*class_contains)(RegClassId reg_class, Reg reg);
    // The largest class whose registers are in both, or 0.
    RegClassId (*common_subclass)(RegClassId a, RegClassId b);
    // The class of that part of the class's registers, or 0 if they have no such part.
    RegClassId (*class_of_part)(RegClassId reg_class, SubRegId sub_reg);

    const char *const *bank_names;
    unsigned bank_count;
    bool (*bank_covers)(RegBankId bank, RegClassId reg_class);

    const SubRegInfo *sub_regs;
    unsigned sub_reg_count;
    SubRegId (*sub_reg_named)(Text name);

    const char *const *reg_mask_names; // ends in NULL
    const NamedValue *operand_flags;
    const NamedValue *memory_flags;
    const NamedValue *virtual_reg_flags;
    const NamedValue *target_indices;

    // Reads and prints machineFunctionInfo.
    const FunctionInfoFormat *function_info;

    // For the target's own opcodes and intrinsics. False where it knows nothing.
    bool (*known_bits)(const Instr *instr, Reg result, unsigned depth, KnownBits *known);
    // How many top bits of their results are equal, at least 1.
    unsigned (*sign_bits)(const Instr *instr, unsigned depth);
};

static inline const OpcodeInfo *target_opcode_info(const Target *target, Opcode opcode)
{
    return opcode < FIRST_TARGET_OPCODE ? &shared_opcodes[opcode]
                                        : &target->opcodes[opcode - FIRST_TARGET_OPCODE];
}

// Among the shared opcodes and the target's own. NO_OPCODE if there is none.
static inline Opcode target_opcode_named(const Target *target, Text name)
{
    Opcode opcode = shared_opcode_named(name);
    return opcode ? opcode : target->opcode_named(name);
}

// 0 if there is none.
static inline RegBankId target_bank_named(const Target *target, Text name)
{
    for (unsigned bank = 1; bank < target->bank_count; bank++)
        if (text_is(name, target->bank_names[bank]))
            return (RegBankId)bank;
    return 0;
}

static inline Type target_pointer_type(const Target *target, unsigned address_space)
{
    return pointer_type(address_space, target->pointer_bits(address_space));
}
