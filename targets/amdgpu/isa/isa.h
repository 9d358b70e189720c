// The instruction table, as passes read it. docs/instruction-table.md describes its notation.
#pragma once

#include "mir/core/function.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/tables/instructions_terms.h"

// An operand's OperandInfo holds its KIND_, its VALUE_ type, and its name as a ROLE_.
typedef uint8_t Role;
typedef uint8_t Generation;

// Bits of the srcN_modifiers operands.
enum {
    SOURCE_NEG = 1 << 0,
    SOURCE_ABS = 1 << 1,
    SOURCE_NEG_HI = SOURCE_ABS,
    SOURCE_OP_SEL = 1 << 2,
    SOURCE_OP_SEL_HI = 1 << 3,
    RESULT_OP_SEL = SOURCE_OP_SEL_HI, // in src0_modifiers, where the instruction is not packed
    SOURCE_SEXT = 1 << 4,
};

// Bits of an operand's value, from `shift` up, and where they go in the machine words.
typedef struct {
    Role role;
    uint8_t shift;
    uint8_t low;
    uint8_t width;
    uint8_t fallback; // the value where the opcode lacks the operand
    bool is_inverted;
    bool is_signed;
    bool may_be_signed;
    bool is_dropped; // the hardware has no use for these bits
} IsaField;

typedef struct {
    const IsaField *fields;
    uint8_t field_count;
    uint8_t dwords;
} IsaFormat;

// How a run of generations encodes an opcode.
typedef struct {
    const char *mnemonic;
    uint16_t format;
    Generation first;
    Generation last;
    uint32_t words[4]; // before any operand is placed
} Encoding;

typedef struct {
    const char *syntax; // words, of which %a is the first operand and %b the second
    uint32_t traits;
    FeatureId feature; // that it needs, or FEATURE_COUNT
    uint32_t first_encoding : 24;
    uint32_t encoding_count : 8;
} IsaRow;

// The first two count from FIRST_TARGET_OPCODE.
extern const OpcodeInfo isa_opcodes[];
extern const IsaRow isa_rows[];
extern const Encoding isa_encodings[];
extern const IsaFormat isa_formats[];
extern const char *const isa_role_names[ROLE_COUNT];

// Looks among the target's opcodes only. NO_OPCODE if there is none.
Opcode isa_opcode_named(Text name);

static inline const OpcodeInfo *isa_info(Opcode opcode)
{
    return target_opcode_info(&amdgpu_target, opcode);
}

// Has it any of these TRAIT_ bits? A shared opcode has none.
static inline bool isa_is(Opcode opcode, uint32_t traits)
{
    return opcode >= FIRST_TARGET_OPCODE &&
           (isa_rows[opcode - FIRST_TARGET_OPCODE].traits & traits) != 0;
}

Generation isa_generation(const Subtarget *subtarget);
// NULL for a pseudo instruction, and for one that the subtarget lacks.
const Encoding *isa_encoding(const Subtarget *subtarget, Opcode opcode);

// Are its registers in the narrow fields of a 32-bit vector form?
static inline bool isa_has_short_fields(Opcode opcode)
{
    return isa_is(opcode, TRAIT_SHORT | TRAIT_DPP) && !isa_is(opcode, TRAIT_VOP3);
}

// The _e32 opcode of an _e64 one, or NO_OPCODE. The subtarget may lack it.
Opcode isa_short_form(Opcode opcode);

// The opcode whose name has `to` in the place of the first `from`, or NO_OPCODE.
Opcode isa_renamed(Opcode opcode, const char *from, const char *to);

static inline bool isa_name_has(Opcode opcode, const char *part)
{
    return strstr(isa_info(opcode)->name, part) != NULL;
}

// -1 and NULL where the opcode has no operand of that name.
int isa_operand_index(Opcode opcode, Role role);
Operand *isa_operand(const Instr *instr, Role role);
// What the subtarget allows in an explicit operand; 0 if it takes no register, or any.
RegClassId isa_operand_class(const Subtarget *subtarget, Opcode opcode, unsigned index);

enum { LEAST_INLINE_INTEGER = -16, GREATEST_INLINE_INTEGER = 64 };
// Codes of inline constants: 0 to 64 count up from the first, -1 to -16 from the second.
enum { CODE_ZERO = 128, CODE_BELOW_ZERO = 192, FIRST_FLOAT_CODE = 240 };

unsigned isa_value_bits(unsigned value_type);
// The code by which a source of this VALUE_ type names the constant, or 0 if it takes a literal.
unsigned isa_inline_code(const Subtarget *subtarget, unsigned value_type, int64_t value);

static inline bool isa_is_inline_constant(const Subtarget *subtarget, unsigned value_type,
                                          int64_t value)
{
    return isa_inline_code(subtarget, value_type, value) != 0;
}

// How many different scalar registers and literals a vector instruction may read.
unsigned isa_constant_bus_limit(const Subtarget *subtarget, Opcode opcode);

// The `fi` of DPP8 is the code of its first source.
enum { DPP8_SKIPS_INACTIVE = 0xe9, DPP8_FETCHES_INACTIVE = 0xea };

// The values of SDWA's selectors, after the four bytes, and of its dst_unused.
enum { SDWA_WORD_0 = 4, SDWA_WORD_1, SDWA_DWORD };
enum { SDWA_PAD, SDWA_SEXT, SDWA_PRESERVE };

// Bits of the operand that the legalizer appends to an image intrinsic: A16 and G16.
enum { ADDRESS_IS_16_BIT = 1, GRADIENTS_ARE_16_BIT = 2 };
enum { MAX_CHANNELS = 4 }; // of an image's texel

enum { HARDWARE_MODE = 1, HARDWARE_FLAT_SCRATCH = 20, HARDWARE_STATUS_2 = 28 };

// The operand of s_getreg and s_setreg that names some bits of a hardware register.
#define HARDWARE_FIELD(reg, offset, bits) ((reg) | (offset) << 6 | ((bits)-1) << 11)

// Bits of a cache policy.
enum {
    POLICY_RETURNS = 1 << 0, // an atomic operation gives the old value
    POLICY_SCALE_OFFSET =
        1 << 11,                 // from GFX1250 on: the index counts in units of the access's size
    POLICY_VOLATILE = INT32_MIN, // only in intrinsics
};

// Does this explicit operand of a target instruction take a word after the instruction?
bool isa_is_literal(const Operand *operand);
// Is it a register that a vector instruction would read over the constant bus?
bool isa_is_scalar_source(const Operand *operand);

// For the verifier: what is wrong with the instruction, or NULL.
const char *isa_find_fault(const Instr *instr);
