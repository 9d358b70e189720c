// mirlab generate: prints the random functions that `hunt` and the tests against llc work on.
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/sample_options.h"
#include "utils/workbench/hunt/steering.h"
#include "utils/workbench/hunt/supply.h"

static const char *const kind_names[GENERATE_KIND_COUNT] = {[GENERATE_OPERATIONS] = "operations",
                                                            [GENERATE_IDIOMS] = "idioms",
                                                            [GENERATE_PATTERNS] = "patterns",
                                                            [GENERATE_GRAPHS] = "graphs"};

typedef struct {
    Recipe model;
    Examiner examiner;
    Worker worker;
    Steering steering;
    VEC(Sample) operations; // to start with
    Random random;
} Supply;

static void put_valid_function(Buffer *out, Supply *s, unsigned index)
{
    Text function = {0};
    while (function.size == 0) {
        arena_reset(&s->worker.arena);
        Recipe recipe = s->model;
        recipe.seed = random_word(&s->random);
        while (s->model.kind == GENERATE_PATTERNS && !(recipe.rule && recipe.rule->pattern))
            steer(&s->steering, random_below(&s->random, 4) ? RULES_SELECTION : RULES_COMBINE,
                  &s->random, &recipe);
        if (s->operations.count > 0) {
            const Sample *first =
                &s->operations.items[random_below(&s->random, s->operations.count)];
            recipe.opcode = first->opcode;
            recipe.intrinsic = first->intrinsic;
        }
        function = supply_function(&s->worker, &s->examiner, index, &recipe);
    }
    put_text(out, function);
}

static bool read_choices(Call *call, const char *kind, Supply *s)
{
    while (s->model.kind < GENERATE_KIND_COUNT && strcmp(kind, kind_names[s->model.kind]) != 0)
        s->model.kind++;
    if (s->model.kind == GENERATE_KIND_COUNT)
        call_refuse(call, "the kind is operations, idioms, patterns or graphs, not '%s'", kind);
    for (unsigned i = 0; i < call->operands.count && call->status == STATUS_OK; i++) {
        Sample first = {0};
        if (call_operation(call, call->operands.items[i], &first) &&
            (s->model.kind != GENERATE_OPERATIONS ||
             !generator_has_operation(first.opcode, first.intrinsic)))
            call_refuse(call, "such functions cannot start with %s", call->operands.items[i]);
        VEC_PUSH(call->arena, &s->operations, first);
    }
    return call->status == STATUS_OK;
}

static Status run_generate(Call *call)
{
    Supply s = {0};
    const char *kind = kind_names[GENERATE_OPERATIONS];
    unsigned count = 1;
    unsigned seed = 0;
    const Option options[] = {
        {"kind", "KIND", "operations, idioms (of combines), patterns (of rules) or graphs",
         .string = &kind},
        {"count", "N", "of functions", .number = &count},
        {"length", "N", "of operations in each; by default a few", .number = &s.model.length},
        {"seed", "N", "the same seed gives the same functions", .number = &seed},
        {"executable", NULL, "mark divergent branches, and let loops end",
         .flag = &s.model.is_executable},
        {0},
    };
    if (!call_parse(call, options) || !call_gpu(call, &s.examiner.pipeline.gpu) ||
        !read_choices(call, kind, &s))
        return call->status;
    if (!(s.worker.rule_files = call_rule_files(call)) ||
        !gpu_subtarget(&s.examiner.pipeline.gpu, &s.steering.subtarget, call->diagnostics))
        return STATUS_FAILED;
    s.examiner.pipeline.options = call->options;
    s.random = (Random){seed};
    s.model.wave_size = amdgpu_wave_size(&s.steering.subtarget);
    s.model.release = s.steering.subtarget.release;
    s.model.may_diverge = s.model.is_executable;
    if (s.model.kind == GENERATE_PATTERNS)
        steering_start(&s.steering, call->arena, &s.worker);

    Output output = output_to(call->output);
    for (unsigned i = 0; i < count && output_drain(&output); i++)
        put_valid_function(&output.pending, &s, i);
    worker_release(&s.worker);
    return output_commit(&output, call->diagnostics) ? STATUS_OK : STATUS_FAILED;
}

const Command generate_command = {
    .name = "generate",
    .usage = "-mcpu=GPU [OPTION...] [OPCODE...]",
    .summary = "Prints seeded random functions, which start with one of the opcodes",
    .example = "mirlab generate -mcpu=gfx9 --count=100 G_LOAD G_STORE",
    .run = run_generate,
};
