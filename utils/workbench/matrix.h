// The decisions of each column for one opcode, over the grid.
#pragma once

#include "legalizer/rules/explain.h"
#include "utils/workbench/comparison.h"

typedef struct {
    Query query;
    const Decision *decisions; // one for each column
    bool differs;
    FeatureList features; // behind the difference
} MatrixRow;

typedef VEC(MatrixRow) MatrixRows;

// Each of these prints the rows of one opcode. `printed` counts the rows that were shown before.
void put_matrix_text(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
void put_matrix_json(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
void put_matrix_html(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
