// mirlab llc: stands in for llc on MIR, from after the IR translator through selection.
#include "utils/cli/commands/commands.h"

#define KNOWN_BITS_PRINTER "print<gisel-value-tracking>"

// The options of llc that need checking before they go into the pipeline.
typedef struct {
    Strings passes;
    const char *new_passes; // -passes, of the new pass manager
    const char *start_before;
    const char *start_after;
    const char *stop_before;
    const char *stop_after;
    Strings print_before;
    Strings print_after;
    bool prints_before_all;
    bool prints_after_all;
    bool is_global_isel;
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

static bool check_choice_of_passes(Call *call, const LlcOptions *llc)
{
    unsigned starts = !!llc->start_before + !!llc->start_after;
    unsigned stops = !!llc->stop_before + !!llc->stop_after;
    unsigned ways = (llc->passes.count > 0) + !!llc->new_passes + (starts + stops > 0);
    if (ways == 0)
        call_refuse(call, "-run-pass is needed, or -start-after and -stop-after: mirlab runs "
                          "GlobalISel's passes on MIR, and compiles no LLVM IR");
    else if (ways > 1)
        call_refuse(call, "-run-pass, -passes and -start-* with -stop-* exclude each other");
    else if (starts + stops > 0 && (starts != 1 || stops != 1))
        call_refuse(call, "give one of -start-before and -start-after, and one of -stop-before and "
                          "-stop-after: mirlab has only the passes from after irtranslator "
                          "through instruction-select");
    else if (starts > 0 && !llc->is_global_isel)
        call_refuse(call, "-start-* and -stop-* need -global-isel, as llc's pipeline else has none "
                          "of these passes");
    else if (!is_absent_or(llc->new_passes, KNOWN_BITS_PRINTER))
        call_refuse(call, "-passes takes only '" KNOWN_BITS_PRINTER "'; use -run-pass for others");
    return call->status == STATUS_OK;
}

static bool check_options(Call *call, const LlcOptions *llc)
{
    if (!is_absent_or(llc->architecture, "amdgcn") && !is_absent_or(llc->architecture, "amdgpu"))
        call_refuse(call, "-march=%s is not supported: mirlab has only amdgcn", llc->architecture);
    else if (!is_absent_or(llc->language, "mir"))
        call_refuse(call, "-x %s is not supported: mirlab reads only MIR", llc->language);
    else if (!is_absent_or(llc->file_type, "null") && !is_absent_or(llc->file_type, "asm"))
        call_refuse(call, "-filetype=%s is not supported", llc->file_type);
    else if (llc->abort_mode > 2)
        call_refuse(call, "-global-isel-abort takes 0, 1 or 2");
    return call->status == STATUS_OK;
}

// The pass that follows the place which one of the two names. NULL after an error.
static const Pass *find_boundary(Call *call, Pipeline *pipeline, const char *before,
                                 const char *after)
{
    if (after && strcmp(after, "irtranslator") == 0)
        return llc_passes;
    const Pass *pass = pass_named(before ? before : after, call->diagnostics);
    if (pass && pass->bank_selector)
        pipeline->named_bank_pass = pass;
    return pass && after ? pass + 1 : pass;
}

static bool add_stretch(Call *call, const LlcOptions *llc, Pipeline *pipeline)
{
    const Pass *first = find_boundary(call, pipeline, llc->start_before, llc->start_after);
    const Pass *end =
        first ? find_boundary(call, pipeline, llc->stop_before, llc->stop_after) : NULL;
    if (!end)
        return false;
    if (end < first) {
        call_refuse(call, "the pass to stop at comes before the one to start at");
        return false;
    }
    pipeline_add_stretch(call->arena, pipeline, first, end);
    return true;
}

// As in llc, a name that is no pass of this run has no effect.
static PassList passes_to_dump(Arena *arena, Strings names, bool takes_all)
{
    PassList passes = {0};
    for (const Pass *pass = llc_passes; pass->name; pass++) {
        bool is_named = takes_all;
        for (uint32_t i = 0; i < names.count; i++)
            is_named |= strcmp(names.items[i], pass->name) == 0;
        if (is_named)
            VEC_PUSH(arena, &passes, pass);
    }
    return passes;
}

static bool add_passes(Call *call, const LlcOptions *llc, Pipeline *pipeline)
{
    pipeline->bank_selector = call->bank_selector;
    pipeline->shows_known_bits = llc->new_passes != NULL;
    pipeline->dumps_before = passes_to_dump(call->arena, llc->print_before, llc->prints_before_all);
    pipeline->dumps_after = passes_to_dump(call->arena, llc->print_after, llc->prints_after_all);
    for (uint32_t i = 0; i < llc->passes.count; i++)
        if (!pipeline_add_pass(call->arena, pipeline, llc->passes.items[i], call->diagnostics))
            return false;
    return (!llc->start_before && !llc->start_after) || add_stretch(call, llc, pipeline);
}

static bool fill_pipeline(Call *call, const LlcOptions *llc, Pipeline *pipeline, regex_t *remarks)
{
    const char *processor = call->processors.count > 0 ? VEC_LAST(&call->processors) : "";
    pipeline->gpu = (Gpu){processor, text_of(processor), text_of(call->triple ? call->triple : ""),
                          text_of(strings_join(call->arena, call->features, ','))};
    pipeline->gpu.release = call->release;
    pipeline->options = call->options;
    pipeline->bank_mode = llc->is_greedy ? BANKS_GREEDY : BANKS_FAST;
    pipeline->on_failure = llc->abort_mode == 1 ? ON_FAILURE_ABORT : ON_FAILURE_MARK;
    call->status = STATUS_WRONG_CALL;
    if (!add_passes(call, llc, pipeline))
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
        {"global-isel", NULL, "use GlobalISel's pipeline for the next four",
         .flag = &llc.is_global_isel},
        {"start-before", "PASS", "start with this pass", .string = &llc.start_before},
        {"start-after", "PASS", "start after this pass, or after irtranslator",
         .string = &llc.start_after},
        {"stop-before", "PASS", "stop before this pass", .string = &llc.stop_before},
        {"stop-after", "PASS", "end with this pass", .string = &llc.stop_after},
        {"print-before", "A,B", "dump each function before these passes",
         .list = &llc.print_before},
        {"print-after", "A,B", "dump each function after these passes", .list = &llc.print_after},
        {"print-before-all", NULL, "dump each function before every pass",
         .flag = &llc.prints_before_all},
        {"print-after-all", NULL, "dump each function after every pass",
         .flag = &llc.prints_after_all},
        {"passes", "PRINTER", "'" KNOWN_BITS_PRINTER "' shows known bits",
         .string = &llc.new_passes},
        {"global-isel-abort", "N", "where a pass gives up: 1 stops, 0 and 2 go on",
         .number = &llc.abort_mode},
        {"pass-remarks-missed", "REGEX", "remark on where these passes give up",
         .string = &llc.remarks},
        {"verify-machineinstrs", NULL, "verify after each pass", .flag = &pipeline->verifies},
        {"trace", NULL, "show each step and its rule, on standard error",
         .flag = &pipeline->trace.prints},
        {"simplify-mir", NULL, "leave out fields that have their default",
         .flag = &pipeline->print.simplify},
        {"regbankselect-greedy", NULL, "weigh each instruction's other mappings too",
         .flag = &llc.is_greedy},
        {"march", "amdgcn", .string = &llc.architecture},
        {"x", "mir", .string = &llc.language},
        {"filetype", "null", .string = &llc.file_type}, // llc prints MIR whatever it says
        // These change nothing in a run of single passes in a release build of llc.
        {"regbankselect-fast", .flag = &unused},
        {"denormal-fp-math", "MODE", .string = &unused_mode},
        {"denormal-fp-math-f32", "MODE", .string = &unused_mode},
        {"disable-gisel-legality-check", .flag = &unused},
        {0},
    };
    return call_parse(call, options) && check_choice_of_passes(call, &llc) &&
           check_options(call, &llc) && fill_pipeline(call, &llc, pipeline, remarks);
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
    .takes_only_mir = true,
    .usage =
        "{-run-pass=PASS | -global-isel -start-after=PASS -stop-after=PASS} [OPTION...] [FILE]",
    .summary = "Stands in for llc on MIR, with llc's options and output",
    .example = "mirlab llc -mtriple=amdgcn -mcpu=fiji -run-pass=legalizer test.mir -o -",
    .run = run_llc,
};
