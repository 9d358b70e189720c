// mirlab legalize: legalizes a file, and prints MIR for people to read.
#include "utils/cli/commands/commands.h"

static Status run_legalize(Call *call)
{
    Pipeline pipeline = {
        .on_failure = ON_FAILURE_EXPLAIN, .warns_of_faults = true, .print.brief = true};
    const char *last_pass = NULL;
    const Option options[] = {
        {"trace", NULL, "show each step and its rule, on standard error",
         .flag = &pipeline.trace.prints},
        ONLY_OPTION(&pipeline.trace),
        {"stop-after", "PASS", "go on through that pass of llc's, or run that combiner alone",
         .string = &last_pass},
        PIPELINE_OPTION(call),
        {0},
    };
    if (!call_parse(call, options) || !call_gpu(call, &pipeline.gpu) ||
        !call_passes_or_encoding_until(call, last_pass, &pipeline))
        return call->status;
    if (call->operands.count == 0)
        return call_refuse(call, "name a MIR file, or - for standard input");
    pipeline.trace.prints |= pipeline.trace.only != NULL;
    pipeline.options = call->options;
    return call_run_pipeline(call, &pipeline);
}

const Command legalize_command = {
    .name = "legalize",
    .usage = "-mcpu=GPU [OPTION...] FILE",
    .summary = "Legalizes a file, and prints short MIR that llc accepts",
    .example = "mirlab legalize -mcpu=vi test.mir",
    .run = run_legalize,
};
