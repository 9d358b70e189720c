// What an instruction says about the memory that it touches. Immutable once attached: to change
// one, copy it.
#pragma once

#include "mir/core/type.h"

typedef struct Metadata Metadata;
typedef struct IrValue IrValue;

enum {
    MEMORY_LOAD = 1 << 0,
    MEMORY_STORE = 1 << 1,
    MEMORY_VOLATILE = 1 << 2,
    MEMORY_NON_TEMPORAL = 1 << 3,
    MEMORY_DEREFERENCEABLE = 1 << 4,
    MEMORY_INVARIANT = 1 << 5,
    MEMORY_FIRST_TARGET_FLAG = 1 << 6,
};

typedef enum {
    ORDERING_NOT_ATOMIC,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE = 4,
    ORDERING_RELEASE,
    ORDERING_ACQ_REL,
    ORDERING_SEQ_CST,
} AtomicOrdering;

typedef enum {
    BASE_UNKNOWN,
    BASE_IR_VALUE,
    BASE_STACK_OBJECT,
    BASE_STACK,
    BASE_GOT,
    BASE_JUMP_TABLE,
    BASE_CONSTANT_POOL,
    BASE_CALL_ENTRY_GLOBAL,
    BASE_CALL_ENTRY_SYMBOL,
    BASE_TARGET_CUSTOM,
} MemoryBaseKind;

typedef struct {
    MemoryBaseKind kind;
    union {
        const IrValue *value; // also BASE_CALL_ENTRY_GLOBAL
        int frame_index;
        const char *name; // of the symbol, or of the target's own kind of memory
    };
} MemoryBase;

// What the access promises about aliasing.
typedef struct {
    const Metadata *tbaa;
    const Metadata *scope;
    const Metadata *noalias;
    const Metadata *noalias_address_space;
} AliasInfo;

typedef struct MemoryOperand {
    Type type; // NO_TYPE for an unknown size
    uint32_t flags;
    uint32_t address_space;
    uint64_t base_align; // in bytes, of the address without the offset
    int64_t offset;
    MemoryBase base;
    AtomicOrdering ordering;
    AtomicOrdering failure_ordering;
    Text sync_scope; // empty for the system scope
    AliasInfo alias;
    const Metadata *range;
} MemoryOperand;

// The alignment in bytes that remains `offset` bytes past an address aligned to `align`.
uint64_t align_at_offset(uint64_t align, int64_t offset);
// Of the access itself, in bytes.
uint64_t memory_align(const MemoryOperand *memory);
bool memory_is_atomic(const MemoryOperand *memory);

MemoryOperand *memory_copy(Arena *arena, const MemoryOperand *memory);
// The access of `type` at `offset` bytes into this one. It keeps the aliasing facts, not the range.
MemoryOperand *memory_piece(Arena *arena, const MemoryOperand *memory, int64_t offset, Type type);
