// Finds out which stage a function is at, and takes it through the rest.
#include "utils/pipeline/encoding.h"

#include "mir/verify/verify.h"
#include "targets/amdgpu/codegen/pipeline/pipeline.h"

static bool is_selected(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (instr_is(instr, OPCODE_GENERIC))
                return false;
    for (uint32_t i = 0; i < function->regs.count; i++)
        if (function->regs.items[i].first_operand && !function->regs.items[i].reg_class)
            return false;
    return true;
}

static PassFailure run_codegen(Worker *worker, const Pipeline *pipeline, Function *function,
                               Trace *trace)
{
    (void)pipeline;
    (void)trace;
    bool is_done = amdgpu_is_allocated(function) ||
                   amdgpu_run_codegen(function, worker_rules(worker), &amdgpu_allocator);
    return (PassFailure){is_done ? NULL : "cannot encode", NULL, true};
}

const Pass encoding_pass = {"encode", "Folding and allocation", STAGE_ENCODE, run_codegen,
                            .rule_kind = RULES_FOLD};

// A refusal by name says more than the failure of a pass would, so it comes first.
static bool run_missing_passes(Worker *worker, const Pipeline *given, Function *function)
{
    Pipeline pipeline = *given;
    pipeline.passes = (PassList){0};
    pipeline.on_failure = ON_FAILURE_EXPLAIN;
    pipeline.skips_past_stages = true;
    pipeline.needs_lane_masks = true;
    function->properties.selected = false;
    function->needs_code = true;
    const Pass *selector = pass_named("instruction-select", function->diagnostics);
    pipeline_add_until(function->arena, &pipeline, selector,
                       given->skips_past_stages ? PIPELINE_LLC : PIPELINE_PLAIN);
    PassList passes = pipeline_schedule(&pipeline, function);
    for (uint32_t i = 0; i < passes.count; i++) {
        const Pass *pass = passes.items[i];
        if (((i == 0 || pass == selector) && !amdgpu_codegen_supports(function)) ||
            !worker_run_pass(worker, &pipeline, pass, function) || function->properties.failed_isel)
            return false;
    }
    return verify_function(function, function->diagnostics);
}

bool worker_encode_function(Worker *worker, const Pipeline *pipeline, Function *function,
                            uint64_t section_size, MachineCode *code)
{
    if (function->properties.failed_isel) {
        diagnose(function->diagnostics, SEVERITY_ERROR,
                 "%s: cannot encode function '%.*s': it is marked failedISel",
                 function->source->name, TEXT_ARG(function->name));
        return false;
    }
    if (!amdgpu_is_allocated(function)) {
        if (!is_selected(function) && !run_missing_passes(worker, pipeline, function))
            return false;
        if (!amdgpu_run_codegen(function, worker_rules(worker), &amdgpu_allocator))
            return false;
    }
    return amdgpu_expand_inline_assembly(function) && amdgpu_encode(function, section_size, code);
}

bool worker_encode(Worker *worker, const Job *job, size_t index, uint64_t section_size,
                   MachineCode *code, Diagnostics *diagnostics)
{
    Function *function = worker_read_at(worker, job, index, diagnostics);
    return function && worker_encode_function(worker, job->pipeline, function, section_size, code);
}
