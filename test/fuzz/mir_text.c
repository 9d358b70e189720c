// The input is a MIR file, which is read, verified and printed.
#include "test/fuzz/fuzz.h"

void fuzz(Trial *trial)
{
    trial_reprint(trial, &trial->source);
}
