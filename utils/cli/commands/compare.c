// mirlab compare: where GPUs differ, or where edited rules differ from the built-in ones.
#include "utils/cli/commands/commands.h"
#include "utils/workbench/compare/comparison.h"

typedef struct {
    const char *format;
    const char *view;
    bool is_atomic;
    const char *edited_folder;
    const char *last_pass;
} Choices;

void comparison_add_column(const Comparison *comparison, Columns *columns, const char *label,
                           const Pipeline *pipeline)
{
    Arena *arena = comparison->call->arena;
    VEC_PUSH(arena, columns, (Column){label, *pipeline});
    if (comparison->edited_rule_files)
        VEC_PUSH(arena, columns,
                 (Column){text_format(arena, "%s edited", label).data, *pipeline, true});
}

// `names` has three. Negative after an error.
static int choose(Call *call, const char *what, const char *const *names, const char *name)
{
    for (int i = 0; i < 3; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    call_refuse(call, "the %s is %s, %s or %s, not '%s'", what, names[0], names[1], names[2], name);
    return -1;
}

static bool choose_form(Comparison *comparison, const Choices *choices)
{
    static const char *const formats[] = {
        [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_HTML] = "html"};
    static const char *const views[] = {
        [VIEW_SUMMARY] = "summary", [VIEW_DIFF] = "diff", [VIEW_CODE] = "code"};
    Call *call = comparison->call;
    const char *view = is_terminal(call->output) ? "summary" : "code";
    comparison->format = (Format)choose(call, "format", formats, choices->format);
    if (call->status == STATUS_OK)
        comparison->view = (View)choose(call, "view", views, choices->view ? choices->view : view);
    return call->status == STATUS_OK;
}

static bool read_rules(Comparison *comparison, const char *edited_folder)
{
    Call edited = *comparison->call;
    edited.rules_folder = edited_folder;
    if ((comparison->rule_files = call_rule_files(comparison->call)) &&
        (!edited_folder || (comparison->edited_rule_files = call_rule_files(&edited))))
        return true;
    comparison->call->status = STATUS_FAILED;
    return false;
}

static bool add_gpus(Comparison *comparison, const char *last_pass)
{
    Call *call = comparison->call;
    static const char *const generations[] = {"si", "vi", "gfx9"};
    if (call->processors.count == 0)
        for (size_t i = 0; i < COUNT_OF(generations); i++)
            VEC_PUSH(call->arena, &call->processors, generations[i]);

    Pipeline pipeline = {.options = call->options};
    GpuList gpus = {0};
    if (!call_gpus(call, &gpus) || !call_passes_until(call, last_pass, &pipeline))
        return false;
    for (unsigned i = 0; i < gpus.count; i++) {
        pipeline.gpu = gpus.items[i];
        comparison_add_column(comparison, &comparison->columns, pipeline.gpu.label, &pipeline);
    }
    return true;
}

static bool compare_files(Comparison *comparison, const Choices *choices)
{
    Call *call = comparison->call;
    Strings paths = {0};
    for (unsigned i = 0; i < call->operands.count; i++) {
        const char *path = call->operands.items[i];
        if (!is_folder(path))
            VEC_PUSH(call->arena, &paths, path);
        else if (!folder_list(call->arena, path, ".mir", &paths, call->diagnostics))
            return false;
    }
    if (paths.count == 0)
        diagnose(call->diagnostics, SEVERITY_ERROR, "'%s' holds no .mir file",
                 call->operands.items[0]);
    // Without -mcpu, edited rules are tried on what each test's own RUN lines ask for.
    bool follows_run_lines = choices->edited_folder && call->processors.count == 0 &&
                             !is_program_file(call->operands.items[0]);
    return (follows_run_lines || add_gpus(comparison, choices->last_pass)) &&
           compare_code(comparison, paths);
}

static bool compare_opcodes(Comparison *comparison, const Choices *choices)
{
    Samples operations = {0};
    if (!add_gpus(comparison, choices->last_pass))
        return false;
    comparison->is_past_legality = !pipeline_only_legalizes(&comparison->columns.items[0].pipeline);
    if (!grid_operations(comparison->call, comparison->is_past_legality, &operations))
        return false;
    if (choices->is_atomic)
        grid_make_atomic(&operations);
    comparison->shows_outcomes |= comparison->is_past_legality || comparison->format == FORMAT_HTML;
    // The page has its own filter for differences, and a lone GPU has none.
    comparison->shows_all |= comparison->format == FORMAT_HTML ||
                             (comparison->format == FORMAT_TEXT && comparison->columns.count == 1);
    return compare_rules(comparison, operations);
}

static Status run_compare(Call *call)
{
    Comparison comparison = {call};
    Choices choices = {.format = "text"};
    const Option options[] = {
        {"format", "FORMAT", "text, json or html", .string = &choices.format},
        {"view", "VIEW", "of a file, in text: summary, diff, or code side by side",
         .string = &choices.view},
        {"outcome", NULL, "by rule: compare what each query finally becomes",
         .flag = &comparison.shows_outcomes},
        {"atomic", NULL, "by rule: make loads and stores atomic", .flag = &choices.is_atomic},
        {"all", NULL, "also show what does not differ", .flag = &comparison.shows_all},
        {"detail", NULL, "show new types and lowerings, and let them count as differences",
         .flag = &comparison.is_detailed},
        {"edited", "DIR", "set these rule files against the built-in ones",
         .string = &choices.edited_folder},
        {"stop-after", "PASS", "the last pass to run", .string = &choices.last_pass},
        PIPELINE_OPTION(call),
        {0},
    };
    if (!call_parse(call, options) || !choose_form(&comparison, &choices) ||
        !read_rules(&comparison, choices.edited_folder))
        return call->status;
    comparison.is_detailed |= choices.edited_folder != NULL;

    Output output = output_to(call->output);
    comparison.out = &output.pending;
    if (!(call_names_files(call) ? compare_files : compare_opcodes)(&comparison, &choices)) {
        output_discard(&output);
        return call->status == STATUS_OK ? STATUS_FAILED : call->status;
    }
    return output_commit(&output, call->diagnostics) && call->diagnostics->error_count == 0
               ? STATUS_OK
               : STATUS_FAILED;
}

const Command compare_command = {
    .name = "compare",
    .usage = "-mcpu=A,B,... [OPTION...] [OPCODE... | FILE... | FOLDER]",
    .summary = "Shows where GPUs differ, by rule or by the code for a file",
    .example = "mirlab compare -mcpu=si,vi,gfx9 G_FMUL",
    .run = run_compare,
};
