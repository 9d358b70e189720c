// mirlab llc: stands in for `llc -run-pass=...`.
#include "utils/cli/commands/commands.h"

// The options of llc that need checking before they go into the pipeline.
typedef struct {
    Strings passes;
    unsigned abort_mode;
    const char *remarks;
    const char *architecture;
    const char *language;
    const char *file_type;
    bool is_greedy;
} LlcOptions;

static bool is_absent_or(const char *value, const char *allowed)
{
    return !value || strcmp(value, allowed) == 0;
}

static bool check_options(Call *call, const LlcOptions *llc)
{
    if (llc->passes.count == 0)
        call_refuse(
            call, "-run-pass is needed: mirlab runs single passes on MIR, and compiles no LLVM IR");
    else if (!is_absent_or(llc->architecture, "amdgcn"))
        call_refuse(call, "-march=%s is not supported: mirlab has only amdgcn", llc->architecture);
    else if (!is_absent_or(llc->language, "mir"))
        call_refuse(call, "-x %s is not supported: mirlab reads only MIR", llc->language);
    else if (!is_absent_or(llc->file_type, "null") && !is_absent_or(llc->file_type, "asm"))
        call_refuse(call, "-filetype=%s is not supported", llc->file_type);
    else if (llc->abort_mode > 2)
        call_refuse(call, "-global-isel-abort takes 0, 1 or 2");
    return call->status == STATUS_OK;
}

static bool fill_pipeline(Call *call, const LlcOptions *llc, Pipeline *pipeline, regex_t *remarks)
{
    const char *processor = call->processors.count > 0 ? VEC_LAST(&call->processors) : "";
    pipeline->gpu = (Gpu){processor, text_of(processor), text_of(call->triple ? call->triple : ""),
                          text_of(strings_join(call->arena, call->features, ','))};
    pipeline->options = call->options;
    pipeline->bank_mode = llc->is_greedy ? BANKS_GREEDY : BANKS_FAST;
    pipeline->on_failure = llc->abort_mode == 1 ? ON_FAILURE_ABORT : ON_FAILURE_MARK;
    call->status = STATUS_WRONG_CALL;
    for (uint32_t i = 0; i < llc->passes.count; i++)
        if (!pipeline_add_pass(call->arena, pipeline, llc->passes.items[i], call->diagnostics))
            return false;
    if (remarks && llc->remarks) {
        if (regcomp(remarks, llc->remarks, REG_EXTENDED | REG_NOSUB) != 0) {
            call_refuse(call, "invalid regular expression '%s' in -pass-remarks-missed",
                        llc->remarks);
            return false;
        }
        pipeline->remarks = remarks;
    }
    call->status = STATUS_OK;
    return true;
}

bool llc_parse(Call *call, Pipeline *pipeline, regex_t *remarks)
{
    LlcOptions llc = {.abort_mode = 1};
    bool unused = false;
    const char *unused_mode = NULL;
    const Option options[] = {
        {"run-pass", "A,B", "the passes to run, or none", .list = &llc.passes},
        {"global-isel-abort", "N", "where a pass gives up: 1 stops, 0 and 2 go on",
         .number = &llc.abort_mode},
        {"pass-remarks-missed", "REGEX", "remark on where these passes give up",
         .string = &llc.remarks},
        {"verify-machineinstrs", NULL, "verify after each pass", .flag = &pipeline->verifies},
        {"trace", NULL, "show each step and its rule, on standard error",
         .flag = &pipeline->traces},
        {"simplify-mir", NULL, "leave out fields that have their default",
         .flag = &pipeline->print.simplify},
        {"regbankselect-greedy", NULL, "weigh each instruction's other mappings too",
         .flag = &llc.is_greedy},
        {"march", "amdgcn", .string = &llc.architecture},
        {"x", "mir", .string = &llc.language},
        {"filetype", "null", .string = &llc.file_type}, // llc prints MIR whatever it says
        // These change nothing in a run of single passes in a release build of llc.
        {"global-isel", .flag = &unused},
        {"regbankselect-fast", .flag = &unused},
        {"denormal-fp-math", "MODE", .string = &unused_mode},
        {"denormal-fp-math-f32", "MODE", .string = &unused_mode},
        {"disable-gisel-legality-check", .flag = &unused},
        {0},
    };
    return call_parse(call, options) && check_options(call, &llc) &&
           fill_pipeline(call, &llc, pipeline, remarks);
}

static Status run_llc(Call *call)
{
    Pipeline pipeline = {0};
    regex_t remarks;
    Status status =
        llc_parse(call, &pipeline, &remarks) ? call_run_pipeline(call, &pipeline) : call->status;
    if (pipeline.remarks)
        regfree(&remarks);
    return status == STATUS_OK ? STATUS_OK : STATUS_FAILED;
}

const Command llc_command = {
    .name = "llc",
    .usage = "-run-pass=PASS [OPTION...] [FILE]",
    .summary = "Stands in for llc -run-pass, with llc's options and output",
    .example = "mirlab llc -mtriple=amdgcn -mcpu=fiji -run-pass=legalizer test.mir -o -",
    .run = run_llc,
};
