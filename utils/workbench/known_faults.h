// Tells LLVM's known faults from new ones.
#pragma once

#include "utils/workbench/verdict.h"

// For a function that was judged `wrong` as `after`. Gives the faults that explain it, with commas
// between, or NULL. They do if our own passes are wrong too, and are right once these are fixed.
const char *faults_behind(const Trial *trial, const Function *after);
// An indented line that names them, or says that there are none.
void put_faults_behind(Buffer *out, const char *faults);
