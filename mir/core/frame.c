// The stack frame.
#include "mir/core/frame.h"

#include "mir/support/bits.h"

int frame_add_object(Arena *arena, Frame *frame, uint64_t size, uint64_t align)
{
    VEC_PUSH(arena, &frame->objects, (StackObject){.size = size, .align = align});
    frame->max_align = MAX(frame->max_align, align);
    return (int)frame->objects.count - 1;
}
