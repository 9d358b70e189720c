// The input is a log with dumps, each of which is rewritten as MIR, read and printed.
#include "test/fuzz/fuzz.h"
#include "utils/inputs/dump.h"

void fuzz(Trial *trial)
{
    DumpLog log = dump_log_read(&trial->arena, &trial->source);
    for (unsigned i = 0; i < log.dumps.count; i++)
        trial_reprint(trial, dump_as_mir(&trial->arena, &log, i));
    if (log.dumps.count > 1)
        trial_reprint(trial, first_dumps_as_mir(&trial->arena, &log));
}
