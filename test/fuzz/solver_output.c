// The input is what a solver answers about two equal functions. No answer may make them differ, and
// only `unsat` may prove them.
#include "mir/meaning/check/check.h"
#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "test/fuzz/fuzz.h"

#include <stdlib.h>

#define FUNCTION(name, lines)                 \
    "---\nname: " name "\nbody: |\n  bb.0:\n" \
    "    %0:_(p1) = COPY $vgpr0_vgpr1\n"      \
    "    %1:_(s32) = COPY $vgpr2\n"           \
    "    %2:_(s32) = G_LOAD %0 :: (load (s32), addrspace 1)\n" lines "    $vgpr0 = COPY %5\n...\n"

static const char functions[] = FUNCTION("sum", "    %5:_(s32) = G_ADD %1, %2\n")
    FUNCTION("by_bits", "    %3:_(s32) = G_OR %1, %2\n    %4:_(s32) = G_AND %1, %2\n"
                        "    %5:_(s32) = G_ADD %3, %4\n");

typedef struct {
    Solver solver;
    Text answer;
    bool was_asked;
} Script;

static Text give_answer(const Solver *solver, Arena *arena, Text function, Text query,
                        double seconds)
{
    (void)arena, (void)function, (void)query, (void)seconds;
    Script *script = CONTAINER_OF(solver, Script, solver);
    script->was_asked = true;
    return script->answer;
}

void fuzz(Trial *trial)
{
    Source source = {"functions", text_of(functions)};
    const Job *job = trial_job(trial, &source);
    const Function *before = trial_process(trial, job, 0, "none");
    const Function *after = trial_process(trial, job, 1, "none");
    Script script = {{give_answer, .seconds = 300, .threads = 1}, trial->source.text};
    Verdict verdict = check_refinement(&trial->worker.arena, before, after, &amdgpu_semantics,
                                       (CheckOptions){.trials = 1, .solver = &script.solver});
    bool is_proved = text_starts_with(script.answer, "unsat");
    if (!script.was_asked || verdict.kind != (is_proved ? VERDICT_PROVED : VERDICT_OK))
        abort();
}
