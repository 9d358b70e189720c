// The decisions of each column for one opcode, over the grid.
#pragma once

#include "legalizer/rules/explain.h"
#include "utils/workbench/compare/comparison.h"

// In each text, entries end in a line end.
typedef struct {
    Decision decision;
    Text rules;   // that decided, each with its place and its text
    Text places;  // of the rules that a later pass applied
    Text outcome; // what the instruction finally becomes, as counts of opcodes
    Text code;    // the same in full, where edited rules are compared
    bool gave_up;
} Cell;

typedef struct {
    Sample sample;
    Query query;
    const Cell *cells; // one for each column
    bool differs;
    FeatureList features; // behind the difference
} MatrixRow;

typedef VEC(MatrixRow) MatrixRows;

// For people, rows with the same answers share a line.
typedef struct {
    const MatrixRow *first;
    VEC(const MatrixRow *) rows;
} RowGroup;

typedef VEC(RowGroup *) RowGroups;

RowGroups group_rows(const Comparison *comparison, Arena *arena, MatrixRows rows);
Text cell_text(const Comparison *comparison, Arena *arena, const Decision *decision);
Text features_text(Arena *arena, const MatrixRow *row);
// Entries end in a line end, and one holds all alignments of an access: "s32,p3 align=1,2".
Text types_text(Arena *arena, const RowGroup *group);

// Each of these prints the rows of one opcode. `printed` counts the rows that were shown before.
void put_matrix_text(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
void put_matrix_json(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
void put_matrix_html(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed);
