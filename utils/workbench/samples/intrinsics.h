// The operands of the intrinsics that are on the grid.
#pragma once

#include "mir/core/instr.h"

typedef struct {
    const char *names;    // after "llvm.amdgcn.", with spaces between
    const char *operands; // a Sample's shape
    const char *types;    // that T stands for
} IntrinsicShape;

// NULL for one that is not on the grid.
const IntrinsicShape *intrinsic_shape(IntrinsicId intrinsic);
