// Values that are likely to show a miscompile.
#pragma once

#include "mir/support/random.h"
#include "mir/support/vec.h"

// The first edge values, of which all pairs are tried.
enum { LEADING_EDGES = 16 };

// How a value is drawn. Most values of a trial share a flavour: otherwise a long vector would
// nearly always have an element that gives poison, such as a shift amount that is too large.
typedef enum {
    FLAVOUR_ANY,
    FLAVOUR_EDGE,
    FLAVOUR_SMALL,
    FLAVOUR_RANDOM,
    FLAVOUR_SHORT,
    FLAVOUR_CONSTANT,
    FLAVOUR_MULTIPLE,
    FLAVOUR_TIE,
    FLAVOUR_AGAIN,
    FLAVOUR_COUNT
} Flavour;

typedef struct {
    Arena *arena;
    Random random;
    VEC(WideInt) constants; // of the functions
    WideInt last;           // that was drawn; it has at most 64 bits
} ValueSource;

WideInt edge_value(Arena *arena, unsigned bits, bool is_float, unsigned index);
WideInt draw_value(ValueSource *values, unsigned bits, bool is_float, Flavour flavour);
