// Which combines a combiner tries on an instruction, and in what order.
#pragma once

#include "legalizer/combiner/combiner.h"

// The words that may stand among a combine's guards.
enum { COMBINE_NO_REUSE = 1 << 0, COMBINE_KEEPS_KIND = 1 << 1 };

typedef struct CombineOrder CombineOrder;

// It is kept in the book. NULL if the options switch a rule that the combiner lacks.
CombineOrder *open_combine_order(Rulebook *book, const Function *function, const CombineRow *rows,
                                 CombinerKind kind, Text *unknown);
RuleList combines_for(CombineOrder *order, const Instr *instr);
