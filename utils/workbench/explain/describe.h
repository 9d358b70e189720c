// Queries, decisions and rules, as people read them.
#pragma once

#include "legalizer/legalizer.h"

// "s16", or "s32,p1 mem=s8 align=1" as the command line takes it.
void put_query_types(Buffer *out, const Query *query);
// The opcode or intrinsic, and its types.
void put_query(Buffer *out, const Query *query);
// "widen to s32"
void put_decision(Buffer *out, const Decision *decision);
// "float.rules:15", or "no rule"
void put_rule_place(Buffer *out, RuleOrigin origin);
// On one line, without its comments and alignment.
void put_rule_text(Buffer *out, RuleOrigin origin);
// On one line.
void put_fault_description(Buffer *out, Rulebook *book, Text name);
// "G_FMUL s16: widen to s32 (float.rules:20)"
void put_step(Buffer *out, const Query *query, const Decision *decision);
// The steps from the user's instruction to where the legalizer gave up, as notes.
void put_failure_chain(Buffer *out, const LegalizeResult *result);
