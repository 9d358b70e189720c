// Tells LLVM's known faults from new ones.
#pragma once

#include "utils/workbench/judge/verdict.h"

// For a function that was judged `wrong` as `after`, or by an audit if that is NULL. Gives the
// faults that explain it, with commas between, or NULL. They do if our own passes are wrong too,
// and are right once these are fixed.
const char *faults_behind(const Trial *trial, const Function *after);
// The same with --fix=all.
Trial trial_with_all_fixed(const Trial *trial);
// An indented line that names them, or says that there are none.
void put_faults_behind(Buffer *out, const char *faults);
