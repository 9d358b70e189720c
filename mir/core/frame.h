// The stack frame, as far as passes read or change it.
#pragma once

#include "mir/support/text.h"
#include "mir/support/vec.h"

typedef struct StackObjectHeader StackObjectHeader; // the fields that only the text layer reads

typedef struct {
    uint64_t size;
    uint64_t align;
    int64_t offset;
    bool is_variable_sized;
    const StackObjectHeader *header; // NULL for an object that a pass made
} StackObject;

typedef struct {
    VEC(StackObject) objects;       // frame index 0, 1, ...
    VEC(StackObject) fixed_objects; // frame index -1, -2, ...
    uint64_t max_align;
    bool has_calls;
    bool adjusts_stack;
    bool is_return_address_taken;
} Frame;

static inline StackObject *frame_object(const Frame *frame, int index)
{
    return index >= 0 ? &frame->objects.items[index] : &frame->fixed_objects.items[-1 - index];
}

// Gives the new object's frame index.
int frame_add_object(Arena *arena, Frame *frame, uint64_t size, uint64_t align);
