// Runs a function from $vgpr0 to $vgpr0 on all 2^32 singles, and prints its worst error against the
// host's double.
//   mirlab legalize -mcpu=fiji exp.mir -o lowered.mir && worst_error fiji lowered.mir exp
#include "mir/meaning/term/floats.h"
#include "mir/meaning/term/tape.h"
#include "mir/support/tasks.h"
#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/files.h"
#include "utils/pipeline/pipeline.h"

#include <math.h>
#include <stdio.h>

enum { TASK_BITS = 20 };

typedef struct {
    Batch batch;
    Tape tape;
    double worst;
    uint32_t input;
} Station;

typedef struct {
    double (*truth)(double);
    Term input;
    Station stations[MAX_THREADS];
} Search;

// The host is slow to report an overflow, and these bounds lie far beyond a single's range.
static double bounded(double x)
{
    return x > 200 ? 200 : x < -200 ? -200 : x;
}

static double power_of_e(double x)
{
    return exp(bounded(x));
}

static double power_of_two(double x)
{
    return exp2(bounded(x));
}

static double power_of_ten(double x)
{
    return exp(bounded(x) * M_LN10);
}

static float single_of(uint64_t bits)
{
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return single;
}

// In units of the last place of the true result. Past the largest number, infinity is right.
static double error_of(float actual, double truth)
{
    if (actual == (float)truth && !(isfinite(actual) && actual != 0))
        return 0;
    if (isnan(truth) || isnan(actual))
        return isnan(truth) && isnan(actual) ? 0 : INFINITY;
    uint64_t word;
    memcpy(&word, &truth, sizeof word);
    word = (2 * 1023 + 23 - MAX(word >> 52 & 0x7ff, 1023 - 126)) << 52;
    double places;
    memcpy(&places, &word, sizeof places);
    return fabs((isinf(actual) ? copysign(0x1p128, actual) : actual) - truth) * places;
}

static void search_range(void *context, unsigned thread, size_t task, TaskOutput *output)
{
    Search *search = context;
    Station *station = &search->stations[thread];
    uint64_t *row = batch_row(&station->batch, search->input);
    (void)output;
    for (uint64_t first = task << TASK_BITS; first < (task + 1) << TASK_BITS; first += BATCH_SIZE) {
        for (unsigned i = 0; i < BATCH_SIZE; i++)
            row[i] = first + i;
        tape_run(&station->tape);
        for (unsigned i = 0; i < BATCH_SIZE; i++) {
            double error =
                error_of(single_of(station->tape.results[0][i]), search->truth(single_of(row[i])));
            if (error > station->worst) {
                station->input = (uint32_t)row[i];
                station->worst = error;
            }
        }
    }
}

static void ignore_output(void *context, size_t task, TaskOutput *output)
{
    (void)context;
    (void)task;
    (void)output;
}

static const Function *read_function(Worker *worker, const Pipeline *pipeline, const char *path)
{
    Diagnostics diagnostics = {0};
    Source *source = ARENA_NEW(&worker->lasting, Source);
    const MirFile *file =
        file_read(&worker->lasting, path, source, &diagnostics)
            ? mir_file_read(&worker->lasting, source, &amdgpu_target, &diagnostics)
            : NULL;
    const Job *job = file && file->functions.count == 1
                         ? job_create(&worker->lasting, pipeline, file, &diagnostics)
                         : NULL;
    const Function *function = job ? worker_process(worker, job, 0, &diagnostics) : NULL;
    diagnostics_flush(&diagnostics);
    return function;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*truth)(double);
    } functions[] = {{"exp", power_of_e}, {"exp2", power_of_two}, {"exp10", power_of_ten},
                     {"log", log},        {"log2", log2},         {"log10", log10},
                     {"sqrt", sqrt}};
    static Search search;
    for (size_t i = 0; argc == 4 && i < COUNT_OF(functions); i++)
        search.truth = strcmp(argv[3], functions[i].name) == 0 ? functions[i].truth : search.truth;
    Worker worker = {0};
    Pipeline pipeline = {.gpu.processor = text_of(argv[argc > 1]),
                         .options = DEFAULT_CODEGEN_OPTIONS};
    const Function *function = search.truth ? read_function(&worker, &pipeline, argv[2]) : NULL;
    if (!function)
        return 2;

    World *world = world_create(&worker.arena, &amdgpu_semantics, function->subtarget, false);
    Machine machine = {world, function, SIDE_CANDIDATE, 1, UINT32_MAX};
    machine_run(&machine);
    Term result = machine_read_reg(&machine, amdgpu_vgprs(0, 1), world->exec).bits;
    search.input = world_reg(world, &amdgpu_target, amdgpu_vgprs(0, 1));
    unsigned threads = MIN(available_cores(), MAX_THREADS);
    for (Station *station = search.stations; station < search.stations + threads; station++) {
        station->batch.arena = &worker.arena;
        station->tape = tape_compile(&station->batch, &result, 1);
    }
    tasks_run(&(Tasks){1 << (32 - TASK_BITS), threads, &search, search_range, ignore_output});
    const Station *worst = search.stations;
    for (unsigned i = 1; i < threads; i++)
        worst = search.stations[i].worst > worst->worst ? &search.stations[i] : worst;
    printf("%s on %s: %.3f ULPs, at 0x%08x\n", argv[3], argv[1], worst->worst, worst->input);
    worker_release(&worker);
    return machine.obstacle != NULL;
}
