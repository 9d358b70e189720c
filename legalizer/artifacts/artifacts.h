// The combiner for artifacts: the extensions, truncations, merges and unmerges that actions leave
// between instructions, most of which cancel out.
#pragma once

#include "legalizer/actions/actions.h"

// `b` is the legalizer's builder, before the artifact. A replaced artifact is erased here.
Outcome combine_artifact(Builder *b, Instr *artifact);
