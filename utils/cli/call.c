// The options that all commands share.
#include "utils/cli/call.h"

#include "mir/core/type_spelling.h"
#include "mir/support/bits.h"
#include "mir/support/tasks.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/encoding.h"

enum { BYTES_PER_THREAD = 128 << 10 }; // less work does not repay starting a thread

static bool has_option(const Option *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->name != NULL;
}

static Status print_help(Call *call, const Option *own, const Option *shared)
{
    const Command *command = call->command;
    Output output = output_to(NULL);
    put_format(&output.pending, "usage: mirlab %s %s\n\n%s.\n\nExample:\n  %s\n\nOptions:\n",
               command->name, command->usage, command->summary, command->example);
    put_options_help(&output.pending, own);
    for (const Option *option = shared; option->name; option++)
        if (!has_option(own, option->name))
            put_options_help(&output.pending, (const Option[]){*option, {0}});
    return output_commit(&output, call->diagnostics) ? STATUS_OK : STATUS_FAILED;
}

static Status point_to_help(Call *call)
{
    diagnose(call->diagnostics, SEVERITY_NOTE, "see 'mirlab %s --help'", call->command->name);
    return call->status = STATUS_WRONG_CALL;
}

Status call_refuse(Call *call, const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    diagnose(call->diagnostics, SEVERITY_ERROR, "%.*s", TEXT_ARG(buffer_text(&message)));
    buffer_release(&message);
    return point_to_help(call);
}

static bool is_release(uint64_t number)
{
    return number >= FIRST_RELEASE && number <= LATEST_RELEASE;
}

// `given` has each option's name and then its value.
static void set_combine_switches(Call *call, Strings given)
{
    for (unsigned i = 0; i < given.count; i += 2) {
        const char *name = given.items[i];
        const char **switches =
            &call->options
                 .combine_switches[strstr(name, "regbank") ? 2 : strstr(name, "post") != NULL];
        bool enables = strstr(name, "enable") != NULL;
        Buffer list = {0};
        put_format(&list, "%s%s", *switches ? *switches : "", enables ? "*," : "");
        for (Text rest = text_of(given.items[i + 1]); rest.size > 0;) {
            Text word = text_split(&rest, ',');
            put_format(&list, "%s%.*s,", enables ? "!" : "", TEXT_ARG(word));
        }
        *switches = buffer_keep(call->arena, &list).data;
    }
}

static bool finish_options(Call *call, Strings switches, const char *fusion)
{
    set_combine_switches(call, switches);
    call->options.fuses_always = strcmp(fusion, "fast") == 0;
    if (call->options.fuses_always || strcmp(fusion, "on") == 0 || strcmp(fusion, "off") == 0)
        return true;
    call_refuse(call, "-fp-contract takes fast, on or off");
    return false;
}

bool call_parse(Call *call, const Option *own)
{
    static const Option none[] = {{0}};
    CodegenOptions *options = &call->options;
    *options = DEFAULT_CODEGEN_OPTIONS;
    options->is_tolerant = call->command->is_tolerant;
    bool wants_help = false;
    Strings switches = {0};
    const char *fusion = "on";
    bool wants_uniform_banks = false;
    bool chooses_banks = false;
    const Option shared[] = {
        {"mcpu", "GPU", "the processor, such as fiji or gfx900", .list = &call->processors},
        {"mtriple", "TRIPLE", "by default the file's own, else amdgcn", .string = &call->triple},
        {"mattr", "+A,-B", "features to switch on or off", .list = &call->features},
        {"llvm", "RELEASE", "whose answers to give, 22 or 23; by default the file and triple tell",
         .number = &call->release},
        {"O", "LEVEL", "0 to 3; at 0 passes reuse fewer instructions",
         .number = &options->opt_level},
        {"function", "NAME", "work on that function only", .string = &call->function},
        {"o", "FILE", "where results go; by default standard output", .string = &call->output},
        {"j", "N", "the number of threads", .number = &call->threads},
        {"rules", "DIR", "rule files to use in place of the built-in ones, or before them",
         .string = &call->rules_folder},
        {"fix", "FAULT,...", "give correct code in place of these faults of LLVM's, or of all",
         .string = &options->fixes},
        {"new-reg-bank-select", NULL, "choose banks by uniformity, as LLVM 23 does by default",
         .flag = &wants_uniform_banks, .is_given = &chooses_banks},
        {"llc", "PROGRAM", "that makes MIR from .ll, .bc and .cl files",
         .string = &call->compilers.llc},
        {"clang", "PROGRAM", "that makes IR from .cl files", .string = &call->compilers.clang},
        {"amdhsa-code-object-version", "N", .number = &options->code_object_version},
        {"amdgpu-vgpr-index-mode", .flag = &options->vgpr_index_mode},
        {"amdgpu-global-isel-new-legality", .flag = &options->new_load_legality},
        {"allow-ginsert-as-artifact", .flag = &options->insert_is_artifact},
        {"denormal-fp-math", "MODE", .string = &options->denormal_mode},
        {"denormal-fp-math-f32", "MODE", .string = &options->f32_denormal_mode},
        {"enable-no-nans-fp-math", .flag = &options->no_nans},
        {"enable-no-signed-zeros-fp-math", .flag = &options->no_signed_zeros},
        {"fp-contract", "MODE", .string = &fusion},
        {"amdgpuprelegalizercombiner-disable-rule", "RULES", .tagged = &switches},
        {"amdgpuprelegalizercombiner-only-enable-rule", "RULES", .tagged = &switches},
        {"amdgpupostlegalizercombiner-disable-rule", "RULES", .tagged = &switches},
        {"amdgpupostlegalizercombiner-only-enable-rule", "RULES", .tagged = &switches},
        {"amdgpuregbankcombiner-disable-rule", "RULES", .tagged = &switches},
        {"amdgpuregbankcombiner-only-enable-rule", "RULES", .tagged = &switches},
        {"help", NULL, "show this", .flag = &wants_help},
        {"h", .flag = &wants_help},
        {0},
    };
    const Option *const lists[] = {own ? own : none, shared, NULL};
    bool is_usable = false;
    if (call->describe)
        call->describe(call->description, lists[0], shared);
    else if (!options_parse(call->arena, call->words, lists, &call->operands, call->diagnostics))
        point_to_help(call);
    else if (wants_help && call->is_run_line)
        call_refuse(call, "a call for help gives no MIR");
    else if (wants_help)
        call->status = print_help(call, lists[0], shared);
    else if (call->release && !is_release(call->release))
        call_refuse(call, "--llvm takes %d or %d", FIRST_RELEASE, LATEST_RELEASE);
    else if (options->opt_level > 3)
        call_refuse(call, "invalid optimization level %u", options->opt_level);
    else
        is_usable = finish_options(call, switches, fusion);
    if (!call->pipeline && call->operands.count > 0 && is_program_file(call->operands.items[0]))
        call->pipeline = "llc";
    if (chooses_banks)
        call->bank_selector = wants_uniform_banks ? BANK_SELECTOR_UNIFORM : BANK_SELECTOR_CLASSIC;
    return is_usable;
}

static const char *const gpu_aliases[][2] = {
    {"si", "tahiti"}, {"ci", "bonaire"}, {"vi", "fiji"}, {"gfx9", "gfx900"}};

static Text without_alias(Text name)
{
    for (size_t i = 0; i < COUNT_OF(gpu_aliases); i++)
        if (text_is(name, gpu_aliases[i][0]))
            return text_of(gpu_aliases[i][1]);
    return name;
}

static bool check_processor(Text name, Diagnostics *diagnostics)
{
    if (name.size == 0 || amdgpu_processor_named(name))
        return true;
    Suggestion suggestion = {name};
    for (unsigned i = 1; i < amdgpu_processor_count; i++)
        suggestion_offer(&suggestion, text_of(amdgpu_processors[i].name));
    return report_unknown(diagnostics, "GPU", &suggestion);
}

static bool check_feature(Text feature, Diagnostics *diagnostics)
{
    Suggestion suggestion = {feature};
    if (!text_consume(&suggestion.word, "+"))
        text_consume(&suggestion.word, "-");
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (text_is(suggestion.word, amdgpu_feature_names[i]))
            return true;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        suggestion_offer(&suggestion, text_of(amdgpu_feature_names[i]));
    return report_unknown(diagnostics, "feature", &suggestion);
}

bool check_gpu(const Gpu *gpu, Diagnostics *diagnostics)
{
    for (Text rest = gpu->features; rest.size > 0;)
        if (!check_feature(text_split(&rest, ','), diagnostics))
            return false;
    return check_triple(gpu->triple, diagnostics) && check_processor(gpu->processor, diagnostics);
}

// As "23", "llvm23" or "llvm-23".
static bool parse_release(Text part, unsigned *release)
{
    uint64_t number = 0;
    if (text_consume(&part, "llvm") && !text_consume(&part, "-"))
        text_consume(&part, "=");
    if (!text_to_unsigned(part, &number) || !is_release(number))
        return false;
    *release = (unsigned)number;
    return true;
}

// A column is GPU[:TRIPLE][:RELEASE][:+FEATURE]...
static bool parse_column(Call *call, const char *column, Gpu *gpu)
{
    Text rest = text_of(column);
    *gpu = (Gpu){.label = *column ? column : "default",
                 .processor = without_alias(text_split(&rest, ':'))};
    gpu->triple = text_of(call->triple ? call->triple : "");
    gpu->release = call->release;
    gpu->overrides_attributes = gpu->processor.size > 0;
    Strings features = {call->features.items, call->features.count};
    while (rest.size > 0) {
        Text part = text_copy(call->arena, text_split(&rest, ':'));
        if (*part.data == '+' || *part.data == '-')
            VEC_PUSH(call->arena, &features, part.data);
        else if (parse_release(part, &gpu->release))
            call->options.is_tolerant = true;
        else if (part.size > 0)
            gpu->triple = part;
    }
    gpu->features = text_of(strings_join(call->arena, features, ','));
    return check_gpu(gpu, call->diagnostics);
}

bool call_gpus(Call *call, GpuList *gpus)
{
    for (uint32_t i = 0; i < MAX(call->processors.count, 1); i++) {
        Gpu gpu;
        if (!parse_column(call, call->processors.count > 0 ? call->processors.items[i] : "",
                          &gpu)) {
            call->status = STATUS_WRONG_CALL;
            return false;
        }
        VEC_PUSH(call->arena, gpus, gpu);
    }
    return true;
}

bool call_gpu(Call *call, Gpu *gpu)
{
    GpuList gpus = {0};
    if (call->processors.count > 1)
        call_refuse(call, "'%s' takes one GPU", call->command->name);
    else if (call_gpus(call, &gpus))
        *gpu = gpus.items[0];
    return gpus.count == 1;
}

bool call_opcode(Call *call, const char *word, Opcode *opcode)
{
    *opcode = shared_opcode_named(text_of(word));
    if (*opcode)
        return true;
    call->status = STATUS_WRONG_CALL;
    Suggestion suggestion = {text_of(word), nearest_opcode_name(&amdgpu_target, text_of(word))};
    Suggestion prefixed = {text_format(call->arena, "G_%s", word)};
    for (Opcode other = 1; other < (Opcode)FIRST_TARGET_OPCODE; other++)
        suggestion_offer(&prefixed, text_of(shared_opcodes[other].name));
    // People leave out the prefix, as in LLVM IR.
    if (!text_equal(suggestion.word, suggestion.best) && prefixed.best.size > 0 &&
        (prefixed.distance == 0 || !text_contains(suggestion.word, "_")))
        suggestion.best = prefixed.best;
    if (text_equal(suggestion.word, suggestion.best)) {
        call_refuse(call, "%s is an opcode of the target, which has no legality rules", word);
        return false;
    }
    return report_unknown(call->diagnostics, "opcode", &suggestion);
}

unsigned call_release(const Call *call)
{
    unsigned of_triple = call->triple ? amdgpu_triple_release(text_of(call->triple)) : 0;
    return call->release ? call->release : MAX(of_triple, (unsigned)FIRST_RELEASE);
}

bool call_type(Call *call, Text word, Type *type)
{
    *type = type_from_spelling(&amdgpu_target, word);
    if (!type_is_valid(*type))
        call_refuse(call,
                    "'%.*s' is no type; write one such as s16, p1, v2s16, '<2 x s16>' or v4f32",
                    TEXT_ARG(word));
    else if (call_release(call) >= 23)
        return true;
    else if (text_contains(word, "bf") || text_contains(word, "ppcf"))
        diagnose(
            call->diagnostics, SEVERITY_NOTE,
            "LLVM 22's MIR has no %.*s; the answer is for s%u, which it takes for an IEEE float",
            TEXT_ARG(word), type_bits(type_element(*type)));
    *type = type_with_kind(*type, TYPE_ANY);
    return type_is_valid(*type);
}

bool call_passes_until(Call *call, const char *last_pass, Pipeline *pipeline)
{
    bool is_whole = call->pipeline && strcmp(call->pipeline, "llc") == 0;
    if (call->pipeline && !is_whole && strcmp(call->pipeline, "plain") != 0) {
        call_refuse(call, "--pipeline takes llc or plain, not '%s'", call->pipeline);
        return false;
    }
    if (!last_pass)
        last_pass = is_whole ? "instruction-select" : "legalizer";
    const Pass *last = pass_named(last_pass, call->diagnostics);
    if (!last) {
        point_to_help(call);
        return false;
    }
    pipeline->bank_selector = call->bank_selector;
    pipeline->skips_past_stages = is_whole;
    pipeline_add_until(call->arena, pipeline, last, is_whole ? PIPELINE_LLC : PIPELINE_PLAIN);
    return true;
}

bool call_passes_or_encoding_until(Call *call, const char *last_pass, Pipeline *pipeline)
{
    if (!last_pass || strcmp(last_pass, encoding_pass.name) != 0)
        return call_passes_until(call, last_pass, pipeline);
    pipeline->needs_lane_masks = true;
    if (!call_passes_until(call, "instruction-select", pipeline))
        return false;
    VEC_PUSH(call->arena, &pipeline->passes, &encoding_pass);
    return true;
}

unsigned call_threads(const Call *call, size_t input_bytes)
{
    if (call->threads > 0)
        return MIN(call->threads, MAX_THREADS);
    size_t useful = MIN(input_bytes / BYTES_PER_THREAD, MAX_THREADS);
    return useful < 2 ? 1 : (unsigned)MIN(useful, available_cores());
}

Status call_run_pipeline(Call *call, const Pipeline *pipeline)
{
    if (call->operands.count > 1)
        return call_refuse(call, "'%s' takes one file", call->command->name);
    const Source *rule_files = call_rule_files(call);
    const char *path = call->operands.count > 0 ? call->operands.items[0] : "-";
    const Job *job = rule_files ? call_read_job(call, pipeline, path) : NULL;
    if (!job)
        return STATUS_FAILED;
    unsigned threads = call_threads(call, job->file->source->text.size);
    return job_print(job, rule_files, threads, call->output, call->diagnostics) ? STATUS_OK
                                                                                : STATUS_FAILED;
}
