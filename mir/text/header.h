// The parts of a function that passes do not read, and that are only kept to be printed again.
#pragma once

#include "mir/text/fields.h"
#include "mir/text/ir/ir.h"

typedef struct {
    bool is_present;
    int index;
} FrameReference;

typedef struct {
    const Metadata *variable;
    const Metadata *expression;
    const Metadata *location;
} DebugVariable;

enum { STACK_TYPE_DEFAULT, STACK_TYPE_SPILL_SLOT, STACK_TYPE_VARIABLE_SIZED };

struct StackObjectHeader {
    Text name;
    uint8_t type;
    uint8_t stack_id;
    bool is_immutable;
    bool is_aliased;
    Reg callee_saved_reg;
    bool is_restored;
    bool has_local_offset;
    int64_t local_offset;
    DebugVariable debug;
};

typedef struct {
    Block *block;
    RegList regs;
} SavePoint;

typedef VEC(SavePoint) SavePoints;

typedef struct {
    Reg reg;
    DebugVariable debug;
} EntryValue;

typedef struct {
    uint32_t source_instr;
    uint32_t source_operand;
    uint32_t instr;
    uint32_t operand;
    uint32_t sub_reg;
} DebugSubstitution;

typedef struct {
    Text text;      // as written, unless it is a number
    Operand number; // where `text` is empty
    uint64_t align;
    bool is_target_specific;
} PoolConstant;

struct FunctionHeader {
    uint64_t alignment;
    bool exposes_returns_twice;
    bool has_win_cfi;
    bool has_fake_uses;
    bool calls_eh_return;
    bool calls_unwind_init;
    bool has_eh_continuation;
    bool has_eh_scopes;
    bool has_eh_funclets;
    bool is_outlined;
    bool uses_debug_instr_refs;
    bool fails_verification;
    bool tracks_debug_values;
    bool has_callee_saved_regs;
    RegList callee_saved_regs;

    // frameInfo
    bool is_frame_address_taken;
    bool has_stack_map;
    bool has_patch_point;
    uint64_t stack_size;
    int32_t offset_adjustment;
    uint8_t frame_pointer_policy;
    FrameReference stack_protector;
    FrameReference function_context;
    uint32_t max_call_frame_size;
    uint32_t callee_saved_bytes;
    bool has_opaque_sp_adjustment;
    bool has_va_start;
    bool has_must_tail_in_vararg;
    bool has_tail_call;
    bool is_callee_saved_info_valid;
    uint32_t local_frame_size;
    SavePoints save_points;
    SavePoints restore_points;

    VEC(EntryValue) entry_values;
    VEC(DebugSubstitution) substitutions;
    VEC(PoolConstant) constants;
    uint8_t jump_table_kind;
    VEC(BlockList) jump_tables;
    VEC(const Metadata *) metadata; // machineMetadataNodes
};

// The attributes of a block that are a single word, in the order in which they are printed.
enum {
    BLOCK_ADDRESS_TAKEN = 1 << 0,
    BLOCK_LANDING_PAD = 1 << 1,
    BLOCK_ASM_BRANCH_TARGET = 1 << 2,
    BLOCK_FUNCLET_ENTRY = 1 << 3,
    BLOCK_SCOPE_ENTRY = 1 << 4,
};

struct BlockHeader {
    const IrValue *ir;
    const IrValue *address_taken; // the IR block whose address is taken
    unsigned flags;
    uint64_t align;
    Text section;
    Text id;
    uint32_t call_frame_size;
};

// What may follow an instruction's operands, in the order in which it is printed.
typedef enum {
    EXTRA_PRE_SYMBOL,
    EXTRA_POST_SYMBOL,
    EXTRA_HEAP_ALLOC_MARKER,
    EXTRA_PC_SECTIONS,
    EXTRA_MMRA,
    EXTRA_CFI_TYPE,
    EXTRA_DEACTIVATION_SYMBOL,
    EXTRA_DEBUG_NUMBER,
    EXTRA_COUNT
} InstrExtra;

struct InstrExtras {
    bool has[EXTRA_COUNT];
    Operand values[EXTRA_COUNT];
};

// The spellings that the parser and the printer share. Lists of names end in NULL, and are indexed
// by value or, for flags, by bit.
extern const Field function_fields[], computed_fields[], later_function_fields[];
extern const Field frame_fields[], substitution_fields[], debug_variable_fields[];
extern const Field fixed_object_fields[], callee_saved_fields[], entry_value_fields[];
extern const Field constant_fields[], memory_metadata_fields[];
extern const char float_hex_letters[]; // a space where the format has none
extern const char *const memory_base_names[];
extern const char *const stack_type_names[], *const stack_id_names[];
extern const char *const jump_table_kind_names[];
extern const char *const block_flag_names[], *const instr_flag_names[], *const instr_extra_names[];
extern const char *const float_predicate_names[], *const int_predicate_names[];
extern const char *const memory_flag_names[], *const ordering_names[], *const float_type_names[];

// Offset, size and alignment, as far as this kind of object has them.
const Field *stack_object_fields(const StackObject *object, bool is_fixed);
// "from", "into" or "on".
const char *memory_preposition(uint32_t flags);
// Its class, its bank or "_".
const char *reg_constraint_name(const Function *function, Reg reg);
bool is_sub_reg_index(Opcode opcode, unsigned index);
// 1 + the index of the definition that the opcode ties this operand to, or 0.
unsigned opcode_tie(const Instr *instr, unsigned index);

// The blocks that a block's branches name, and then the next one if control can fall through.
BlockList guess_successors(const Block *block);
// Scales them to add up to one. Unknown ones share what the others leave.
void normalize_probabilities(Successor *successors, uint32_t count);
