// AMDGPU's address spaces.
#pragma once

#include <stdbool.h>

enum {
    SPACE_FLAT,
    SPACE_GLOBAL,
    SPACE_REGION,
    SPACE_LOCAL,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_CONSTANT_32BIT,
    SPACE_BUFFER_FAT_POINTER,
    SPACE_BUFFER_RESOURCE,
    SPACE_BUFFER_STRIDED_POINTER,
};

// Spaces whose pointers are flat ones as they stand.
static inline bool space_is_flat_or_global(unsigned space)
{
    return space == SPACE_FLAT || space == SPACE_GLOBAL || space == SPACE_CONSTANT ||
           space > SPACE_BUFFER_STRIDED_POINTER;
}

// Spaces that appear in the flat one behind an aperture.
static inline bool space_is_segment(unsigned space)
{
    return space == SPACE_LOCAL || space == SPACE_PRIVATE;
}
