#include "utils/workbench/judge/verdict.h"

#include "mir/verify/verify.h"
#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/compiler.h"
#include "utils/workbench/judge/blame.h"

bool is_valid_output(const Function *function, Buffer *faults)
{
    Diagnostics diagnostics = {0};
    bool is_valid = verify_function(function, &diagnostics);
    if (faults)
        put_text(faults, buffer_text(&diagnostics.text));
    buffer_release(&diagnostics.text);
    return is_valid;
}

Verdict judge_pair(const Trial *trial, const Function *before, const Function *after)
{
    if (after->properties.failed_isel)
        return (Verdict){VERDICT_SKIPPED, .reason = "a pass gave up on it"};
    if (!is_valid_output(after, NULL))
        return (Verdict){VERDICT_SKIPPED, .reason = "the output is not valid MIR"};
    if (!before)
        return (Verdict){VERDICT_SKIPPED, .reason = "it cannot be read"};
    return check_refinement(&trial->worker->arena, before, after, &amdgpu_semantics,
                            trial->options);
}

Verdict trial_judge(const Trial *trial, const Function *after, Diagnostics *diagnostics)
{
    return judge_pair(trial, worker_read(trial->worker, trial->job, trial->document, diagnostics),
                      after);
}

Map functions_by_name(Arena *arena, const MirFile *file)
{
    Map entries = {0};
    for (unsigned i = 0; i < file->functions.count; i++)
        if (file->functions.items[i].text.size > 0)
            map_put(arena, &entries, file->functions.items[i].name, &file->functions.items[i]);
    return entries;
}

static void put_option(Buffer *out, const char *option, Text value)
{
    if (value.size == 0)
        return;
    put_format(out, " %s=", option);
    put_shell_word(out, value);
}

static void put_target_options(Buffer *out, const Trial *trial)
{
    const Gpu *gpu = &trial->job->pipeline->gpu;
    put_option(out, "-mcpu", gpu->processor);
    put_option(out, "-mtriple", gpu->triple);
    put_option(out, "-mattr", gpu->features);
    if (gpu->release)
        put_format(out, " --llvm=%u", gpu->release);
}

static void put_run_command(Buffer *out, const Trial *trial, const char *path,
                            const Verdict *verdict)
{
    put_string(out, "mirlab run");
    put_target_options(out, trial);
    put_char(out, ' ');
    put_shell_word(out, text_of(path));
    put_option(out, "--function", trial->document->name);
    put_inputs(out, &verdict->inputs);
    if (verdict->inputs.lane_count > 1)
        put_format(out, " --lane=%u", verdict->difference.lane);
    put_char(out, '\n');
}

static void put_pass_options(Buffer *out, const Job *job)
{
    const Pipeline *pipeline = job->pipeline;
    const char *last = pipeline->passes.count > 0 ? VEC_LAST(&pipeline->passes)->name : "";
    if (pipeline->skips_past_stages)
        put_string(out, " --pipeline=llc");
    if (pipeline->bank_selector == BANK_SELECTOR_UNIFORM)
        put_string(out, " --new-reg-bank-select");
    else if (pipeline->bank_selector == BANK_SELECTOR_CLASSIC && job->subtarget.release >= 23)
        put_string(out, " --new-reg-bank-select=0");
    put_option(out, "--fix", text_of(pipeline->options.fixes ? pipeline->options.fixes : ""));
    if (pipeline->skips_past_stages || strcmp(last, "legalizer") != 0)
        put_option(out, "--stop-after", text_of(last));
}

static void put_commands(Buffer *out, const Trial *trial, const Verdict *verdict)
{
    const Pipeline *pipeline = trial->job->pipeline;
    put_string(out, "  to see it:\n    ");
    put_run_command(out, trial, trial->path, verdict);
    put_string(out, "    ");
    if (!trial->after_path) {
        put_string(out, "mirlab legalize");
        put_target_options(out, trial);
        put_string(out, pipeline->options.opt_level == 0 ? " -O0" : "");
        put_option(out, "--rules", text_of(trial->rules_folder ? trial->rules_folder : ""));
        put_pass_options(out, trial->job);
        put_char(out, ' ');
        put_shell_word(out, text_of(trial->path));
        put_string(out, " | ");
    }
    put_run_command(out, trial, trial->after_path ? trial->after_path : "-", verdict);
}

static void put_place(Buffer *out, const Difference *difference)
{
    if (difference->place == IN_REG) {
        put_char(out, '$');
        amdgpu_put_reg_name(out, difference->reg);
    } else if (difference->place == IN_MEMORY) {
        put_string(out, "memory at ");
        put_address(out, difference->address_space, difference->address);
    } else {
        put_format(out, "a use by %s",
                   instr_intrinsic(difference->instr)
                       ? amdgpu_target.intrinsics[instr_intrinsic(difference->instr)].name
                       : instr_info(difference->instr)->name);
    }
}

static void put_reason(Buffer *out, const char *reason, const Instr *instr)
{
    put_string(out, reason);
    if (instr) {
        put_string(out, ": ");
        put_instr(out, instr);
    }
    put_char(out, '\n');
}

static void put_difference(Buffer *out, const Difference *difference)
{
    if (difference->place == IN_STOP) {
        put_string(out, "  before: it returns\n  after:  ");
        put_reason(out, difference->reason, difference->instr);
        return;
    }
    put_string(out, "  before: ");
    put_place(out, difference);
    put_string(out, " = ");
    put_lane_value(out, difference->expected);
    put_string(out, "\n  after:  ");
    put_place(out, difference);
    put_string(out, " = ");
    put_lane_value(out, difference->actual);
    put_char(out, '\n');
}

static void put_first_wrong_step(Buffer *out, const Trial *trial, const Verdict *verdict)
{
    Diagnostics repeated = {0};
    const Function *before = worker_read(trial->worker, trial->job, trial->document, &repeated);
    Function *function = worker_read(trial->worker, trial->job, trial->document, &repeated);
    PassList passes = pipeline_schedule(trial->job->pipeline, function);
    Blame blame = {0};
    for (unsigned i = 0; i < passes.count && !blame.step.size && !blame.is_cut_short; i++) {
        blame = blame_step(trial, passes.items[i], before, function, verdict);
        if (!blame.step.size && verdict_also_refutes(verdict, before, function, &amdgpu_semantics))
            break;
        if (!blame.step.size && i + 1 < passes.count &&
            strcmp(passes.items[i]->name, "legalizer") == 0)
            put_string(out, "  it is still right after the legalizer\n");
    }
    if (blame.step.size > 0)
        put_format(out, "  first wrong step: %.*s\n", TEXT_ARG(blame.step));
    buffer_release(&repeated.text);
}

void put_verdict_word(Buffer *out, const Trial *trial, const Verdict *verdict)
{
    static const char *const words[] = {[VERDICT_OK] = "ok",
                                        [VERDICT_WRONG] = "wrong",
                                        [VERDICT_SKIPPED] = "skipped",
                                        [VERDICT_PROVED] = "proved"};
    put_format(out, "%.*s: %s\n", TEXT_ARG(trial->document->name), words[verdict->kind]);
}

void put_verdict_details(Buffer *out, const Verdict *verdict)
{
    if (verdict->reason) {
        put_string(out, verdict->kind == VERDICT_OK ? "  not proved: " : "  ");
        put_reason(out, verdict->reason, verdict->instr);
    }
    if (verdict->kind != VERDICT_WRONG)
        return;
    if (verdict->inputs.inputs.count + verdict->inputs.bytes.count > 0) {
        put_string(out, "  inputs:");
        put_inputs(out, &verdict->inputs);
        put_char(out, '\n');
    }
    if (verdict->inputs.lane_count > 1)
        put_format(out, "  in lane %u\n", verdict->difference.lane);
    put_difference(out, &verdict->difference);
}

void put_verdict(Buffer *out, const Trial *trial, const Verdict *verdict)
{
    put_verdict_word(out, trial, verdict);
    put_verdict_details(out, verdict);
    if (verdict->kind != VERDICT_WRONG)
        return;
    if (!trial->after_path && trial->job->pipeline->passes.count > 0)
        put_first_wrong_step(out, trial, verdict);
    if (trial->path)
        put_commands(out, trial, verdict);
}
