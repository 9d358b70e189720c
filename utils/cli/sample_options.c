#include "utils/cli/sample_options.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/samples/intrinsics.h"

bool call_operation(Call *call, const char *name, Sample *sample)
{
    if (!text_starts_with(text_of(name), "llvm."))
        return call_opcode(call, name, &sample->opcode);
    if ((sample->intrinsic = amdgpu_target.intrinsic_named(text_of(name)))) {
        sample->opcode = sample_of_intrinsic(sample->intrinsic).opcode;
        return true;
    }
    Suggestion suggestion = {text_of(name)};
    for (IntrinsicId id = 1; id < amdgpu_target.intrinsic_count; id++)
        suggestion_offer(&suggestion, text_of(amdgpu_target.intrinsics[id].name));
    call->status = STATUS_WRONG_CALL;
    return report_unknown(call->diagnostics, "intrinsic", &suggestion);
}

bool call_sample_model(Call *call, const char *name, SampleOptions *options)
{
    Sample *model = &options->model;
    if (!call_operation(call, name, model) ||
        (options->memory_type &&
         !call_type(call, text_of(options->memory_type), &model->memory_type)))
        return false;
    if (model->is_atomic && !opcode_is_plain_access(model->opcode) &&
        !opcode_is(model->opcode, OPCODE_ATOMIC))
        call_refuse(call, "--atomic is for loads and stores");
    return call->status == STATUS_OK;
}

static bool is_immediate(Text word)
{
    uint64_t value;
    text_consume(&word, "-");
    return text_to_unsigned(word, &value);
}

static bool parse_shape(Call *call, Text list, Sample *sample, unsigned *count)
{
    Text result = text_trim(text_split(&list, ','));
    bool has_result = result.size > 0 && !text_is(result, "none");
    if (has_result && !call_type(call, result, &sample->types[0]))
        return false;
    *count = has_result;
    const IntrinsicShape *known = intrinsic_shape(sample->intrinsic);
    if (list.size == 0) {
        sample->shape = known && has_result ? known->operands : NULL;
        return true;
    }

    Strings arguments = {0};
    while (list.size > 0) {
        Text word = text_trim(text_split(&list, ','));
        Type type;
        if (!is_immediate(word) && !call_type(call, word, &type))
            return false;
        VEC_PUSH(call->arena, &arguments, text_copy(call->arena, word).data);
    }
    sample->shape = text_format(call->arena, "%s=%s", has_result ? "T" : "",
                                strings_join(call->arena, arguments, ','))
                        .data;
    return true;
}

bool call_sample_types(Call *call, Text list, Sample *sample, unsigned *count)
{
    if (sample->intrinsic)
        return parse_shape(call, list, sample, count);
    const OpcodeInfo *info = &shared_opcodes[sample->opcode];
    unsigned most = opcode_type_count(info);
    const char *plural = most == 1 ? "" : "s";
    for (*count = 0; list.size > 0; ++*count) {
        if (*count == most) {
            call_refuse(call, "%s takes %u type%s", info->name, most, plural);
            return false;
        }
        if (!call_type(call, text_trim(text_split(&list, ',')), &sample->types[*count]))
            return false;
    }
    if (*count == most || (*count > 0 && sample_complete(sample, *count)))
        return true;
    call_refuse(call, "%s needs %u type%s", info->name, most,
                most == 1 ? "" : "s, the result's first");
    return false;
}
