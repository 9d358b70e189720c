// Alignments and pieces of memory accesses.
#include "mir/core/memory_operand.h"

uint64_t align_at_offset(uint64_t align, int64_t offset)
{
    uint64_t both = align | (uint64_t)offset;
    return both & -both;
}

uint64_t memory_align(const MemoryOperand *memory)
{
    return align_at_offset(memory->base_align, memory->offset);
}

bool memory_is_atomic(const MemoryOperand *memory)
{
    return memory->ordering != ORDERING_NOT_ATOMIC;
}

MemoryOperand *memory_copy(Arena *arena, const MemoryOperand *memory)
{
    return arena_copy(arena, memory, sizeof *memory);
}

MemoryOperand *memory_piece(Arena *arena, const MemoryOperand *memory, int64_t offset, Type type)
{
    MemoryOperand *piece = memory_copy(arena, memory);
    piece->type = type;
    piece->offset = (int64_t)((uint64_t)piece->offset + (uint64_t)offset);
    piece->range = NULL;
    // With no base to measure from, llc folds the offset into the base's alignment.
    if (memory->base.kind == BASE_UNKNOWN)
        piece->base_align = align_at_offset(memory->base_align, offset);
    return piece;
}
