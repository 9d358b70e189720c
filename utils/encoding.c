// Finds out which stage a function is at, and takes it through the rest.
#include "utils/encoding.h"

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

static bool run_missing_passes(Worker *worker, const Pipeline *pipeline, Function *function)
{
    const struct {
        const char *name;
        bool is_done;
    } stages[] = {
        {"legalizer", function->properties.legalized},
        {"regbankselect", function->properties.reg_bank_selected},
        {"instruction-select", false},
    };
    Pipeline rest = *pipeline;
    rest.passes.count = rest.passes.capacity = 0;
    rest.on_failure = ON_FAILURE_EXPLAIN;
    rest.verifies = true;
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (!stages[i].is_done &&
            !pipeline_add_pass(function->arena, &rest, stages[i].name, function->diagnostics))
            return false;
    return worker_run_passes(worker, &rest, function) && !function->properties.failed_isel;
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
    }
    return amdgpu_encode(function, section_size, code);
}

bool worker_encode(Worker *worker, const Job *job, size_t index, uint64_t section_size,
                   MachineCode *code, Diagnostics *diagnostics)
{
    const Document *document = document_read(&worker->arena, job->file, index, diagnostics);
    Function *function = document ? worker_read(worker, job, document, diagnostics) : NULL;
    return function && worker_encode_function(worker, job->pipeline, function, section_size, code);
}
