// Opcodes, and the table row that describes each.
#pragma once

#include "mir/support/text.h"

// A target numbers its own opcodes from FIRST_TARGET_OPCODE on.
typedef uint16_t Opcode;

enum {
    NO_OPCODE,
#define STANDARD(name, signature, properties) OP_##name,
#define GENERIC(name, signature, properties) name,
#include "mir/core/opcodes.def"
#undef STANDARD
#undef GENERIC
    FIRST_TARGET_OPCODE
};

enum {
    OPCODE_GENERIC = 1 << 0, // has typed operands: the G_ opcodes, a target's among them
    OPCODE_LOADS = 1 << 1,
    OPCODE_STORES = 1 << 2,
    OPCODE_SIDE_EFFECTS = 1 << 3,
    OPCODE_FP_EXCEPTIONS = 1 << 4,
    OPCODE_CONVERGENT = 1 << 5,
    OPCODE_COMMUTES = 1 << 6,
    OPCODE_PHI = 1 << 7,
    OPCODE_TERMINATOR = 1 << 8,
    OPCODE_BRANCH = 1 << 9,
    OPCODE_INDIRECT = 1 << 10,
    OPCODE_BARRIER = 1 << 11, // control never falls through
    OPCODE_CALL = 1 << 12,
    OPCODE_RETURN = 1 << 13,
    OPCODE_DEBUG = 1 << 14,
    OPCODE_LABEL = 1 << 15,         // marks a place, and is never dead
    OPCODE_EARLY_CLOBBER = 1 << 16, // its first result shares no register with a source
    // The registers of these operands are never `renamable`.
    OPCODE_FIXED_SOURCES = 1 << 17,
    OPCODE_FIXED_RESULTS = 1 << 18,
    OPCODE_SINCE_23 = 1 << 19,

    // The families of the shared generic opcodes.
    OPCODE_HINT = 1 << 24,
    OPCODE_CAST = 1 << 25,
    OPCODE_INTEGER = 1 << 26,
    OPCODE_FLOAT = 1 << 27,
    OPCODE_REDUCES = 1 << 28, // a vector to one element
    OPCODE_ATOMIC = 1 << 29,  // reads and writes memory in one step
    OPCODE_INTRINSIC = 1 << 30,
};

// What a target instruction asks of an explicit operand.
typedef struct {
    uint16_t reg_class; // a RegClassId, or 0
    uint8_t tied_to;    // 1 + the index of the definition that this use is tied to, or 0
    uint8_t target_kind;
    uint8_t target_type;
    uint8_t target_role;
} OperandInfo;

// A signature has a character for each explicit operand, with '=' after the results:
//   0-9  a register of that type index      r  a register
//   i    an immediate                       _  anything
// A final '*' allows more operands.
typedef struct OpcodeInfo {
    const char *name;
    const char *signature;
    uint32_t signature_size;
    uint32_t properties;
    const OperandInfo *operands;   // NULL where there are no constraints
    const uint32_t *implicit_defs; // physical register numbers that end in 0, or NULL
    const uint32_t *implicit_uses;
} OpcodeInfo;

extern const OpcodeInfo shared_opcodes[FIRST_TARGET_OPCODE];

// As that release of LLVM spells it.
const char *opcode_name(Opcode opcode, const OpcodeInfo *info, unsigned release);
// Looks among the shared opcodes only, by the names of any release. NO_OPCODE if there is none.
Opcode shared_opcode_named(Text name);

static inline unsigned opcode_result_count(const OpcodeInfo *info)
{
    unsigned count = 0;
    while (info->signature[count] != '=')
        count++;
    return count;
}

static inline bool opcode_is_variadic(const OpcodeInfo *info)
{
    return info->signature[info->signature_size - 1] == '*';
}

// Results included, variadic operands not.
static inline unsigned opcode_operand_count(const OpcodeInfo *info)
{
    return info->signature_size - 1 - opcode_is_variadic(info);
}

// The operand's character in the signature; '*' past the fixed operands.
static inline char opcode_operand_letter(const OpcodeInfo *info, unsigned index)
{
    if (index >= info->signature_size - 1)
        return '*';
    return info->signature[index + (index >= opcode_result_count(info))];
}

unsigned opcode_type_count(const OpcodeInfo *info);

// Is it a shared opcode with any of these properties?
static inline bool opcode_is(Opcode opcode, uint32_t properties)
{
    return opcode < FIRST_TARGET_OPCODE && (shared_opcodes[opcode].properties & properties);
}

// The shared generic opcodes without the hints: what the legalizer works on.
static inline bool opcode_needs_legalizing(Opcode opcode)
{
    return opcode_is(opcode, OPCODE_GENERIC) && !opcode_is(opcode, OPCODE_HINT);
}

static inline bool opcode_is_hint(Opcode opcode)
{
    return opcode_is(opcode, OPCODE_HINT);
}

static inline bool opcode_is_intrinsic(Opcode opcode)
{
    return opcode_is(opcode, OPCODE_INTRINSIC);
}

static inline bool opcode_is_extension(Opcode opcode)
{
    return opcode == G_ANYEXT || opcode == G_SEXT || opcode == G_ZEXT;
}

// A copy or an artifact that may be simplified once its source has a new definition.
static inline bool opcode_is_reshaping(Opcode opcode)
{
    return opcode == OP_COPY || opcode_is_hint(opcode) || opcode_is_extension(opcode) ||
           opcode == G_TRUNC || opcode == G_UNMERGE_VALUES || opcode == G_EXTRACT ||
           opcode == G_BUILD_VECTOR;
}

// Joins its sources, lowest first, with no bits lost.
static inline bool opcode_is_merge(Opcode opcode)
{
    return opcode == G_MERGE_VALUES || opcode == G_BUILD_VECTOR || opcode == G_CONCAT_VECTORS;
}
