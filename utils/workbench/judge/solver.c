#include "utils/workbench/judge/solver.h"

#include "mir/core/edit.h"
#include "utils/pipeline/process.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

enum { DEFAULT_SECONDS = 4, MEGABYTES = 2048, LONGEST_NAME = 100 };

// Named after the function and the script, so that threads do not change the names.
static void save_query(const Prover *prover, Arena *arena, Text function, Text script)
{
    char *name =
        (char *)text_copy(arena, (Text){function.data, MIN(function.size, LONGEST_NAME)}).data;
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '_';
    Diagnostics diagnostics = {0};
    Text path = text_format(arena, "%s/%s-%08" PRIx32 ".smt2", prover->folder, name,
                            (uint32_t)hash_text(script));
    file_write(path.data, script, &diagnostics);
    diagnostics_flush(&diagnostics);
    buffer_release(&diagnostics.text);
}

static Text ask_z3(const Solver *solver, Arena *arena, Text function, Text script, double seconds)
{
    Prover *prover = CONTAINER_OF(solver, Prover, solver);
    if (prover->folder)
        save_query(prover, arena, function, script);
    const char *words[] = {"z3", "-in", text_format(arena, "-t:%.0f", ceil(1000 * seconds)).data};
    Diagnostics unsaid = {0};
    ProcessResult result =
        process_run_limited(arena, (Strings){words, COUNT_OF(words)}, script,
                            (ProcessLimits){(unsigned)ceil(seconds), MEGABYTES}, &unsaid);
    buffer_release(&unsaid.text);
    if (result.end == PROCESS_NOT_STARTED) {
        prover->is_missing = true;
        return TEXT("");
    }
    // Z3 also fails after `unsat`, as the script then asks for values that do not exist. After any
    // other failure the counterexample may be cut off.
    return text_starts_with(result.output, "unsat") || result.end == PROCESS_SUCCEEDED
               ? result.output
               : TEXT("unknown");
}

bool prover_start(Prover *prover, unsigned threads, const Solver **solver, Diagnostics *diagnostics)
{
    prover->solver =
        (Solver){ask_z3, prover->seconds ? prover->seconds : DEFAULT_SECONDS, MAX(threads, 1)};
    *solver = prover->is_wanted || prover->folder ? &prover->solver : NULL;
    if (!prover->folder || mkdir(prover->folder, 0777) == 0 || errno == EEXIST)
        return true;
    diagnose(diagnostics, SEVERITY_ERROR, "cannot make the folder '%s': %s", prover->folder,
             strerror(errno));
    return false;
}

void prover_finish(Prover *prover, Diagnostics *diagnostics)
{
    if (prover->is_missing)
        diagnose(diagnostics, SEVERITY_NOTE,
                 "more could be proved with z3 on the path; on Debian, 'apt install z3' gets it");
}
