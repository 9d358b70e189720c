// A product of matrices, D = A * B + C, as an intrinsic or an instruction asks for it.
#pragma once

#include "targets/amdgpu/meaning/instructions/instructions.h"

typedef enum {
    ELEMENT_INTEGER,
    ELEMENT_FLOAT,
    ELEMENT_BF16,
    ELEMENT_FP8,
    ELEMENT_BF8,
    ELEMENT_OTHER
} ElementKind;

typedef struct {
    Term registers; // with its modifiers applied
    ElementKind kind;
    unsigned bits; // of an element
    bool is_signed;
} Matrix;

typedef struct {
    Text name;
    unsigned size;  // rows and columns of the result
    unsigned depth; // the terms of each sum
    Matrix a, b, c;
    TermList extras; // the indices of a sparse A, and scales
    int64_t cbsz, abid, blgp;
    bool uses_high_half;
    bool clamps;
} Product;

// Of constants, for a dense product. NULL where that is not modelled.
Term multiply_matrices(Machine *machine, const Product *product);
