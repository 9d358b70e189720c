// Random functions as the examiner's release of LLVM takes them.
#pragma once

#include "utils/workbench/generate/generate.h"
#include "utils/workbench/reduce/symptom.h"

// Empty where what came out is not valid. The text lives in the worker's arena.
Text supply_function(Worker *worker, const Examiner *examiner, unsigned number,
                     const Recipe *recipe);
