// The input is a MIR file of LLVM 23 or later, which is read, verified and printed: strictly, and
// as the commands that judge other compilers read it.
#include "test/fuzz/fuzz.h"

void fuzz(Trial *trial)
{
    trial->pipeline.gpu.release = 23;
    trial_reprint(trial, &trial->source);
    trial->pipeline.options.is_tolerant = true;
    trial_reprint(trial, &trial->source);
}
