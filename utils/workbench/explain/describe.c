#include "utils/workbench/explain/describe.h"

#include "mir/core/type_spelling.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

void put_query_types(Buffer *out, const Query *query)
{
    for (unsigned i = 0; i < MAX_TYPE_INDICES && type_is_valid(query->types[i]); i++) {
        put_string(out, i > 0 ? "," : "");
        put_short_type(out, query->types[i]);
    }
    if (!type_is_valid(query->memory.type))
        return;
    if (!type_equal(query->memory.type, query->types[0])) {
        put_string(out, " mem=");
        put_short_type(out, query->memory.type);
    }
    put_string(out, " align=");
    put_unsigned(out, query->memory.align);
}

void put_query(Buffer *out, const Query *query)
{
    put_string(out, query->intrinsic ? amdgpu_target.intrinsics[query->intrinsic].name
                                     : shared_opcodes[query->opcode].name);
    put_string(out, type_is_valid(query->types[0]) ? " " : "");
    put_query_types(out, query);
}

void put_decision(Buffer *out, const Decision *decision)
{
    put_string(out, action_name(decision->action));
    if (decision->action == ACTION_CUSTOM)
        put_format(out, " %.*s", TEXT_ARG(decision->custom));
    if (!action_retypes(decision->action))
        return;
    if (decision->type_index > 0)
        put_format(out, " type %u", decision->type_index);
    put_string(out, " to ");
    if (type_is_valid(decision->type))
        put_short_type(out, decision->type);
    else
        put_string(out, "a type that cannot exist");
}

void put_rule_place(Buffer *out, RuleOrigin origin)
{
    if (!origin.file) {
        put_string(out, "no rule");
        return;
    }
    put_format(out, "%s:%u", origin.file->name, source_position(origin.file, origin.offset).line);
}

void put_rule_text(Buffer *out, RuleOrigin origin)
{
    bool needs_space = false;
    for (Text rest = origin.text; rest.size > 0; needs_space = true) {
        Text line = text_split(&rest, '\n');
        line = text_split(&line, '#');
        for (size_t i = 0; i < line.size; i++) {
            bool is_gap = is_space(line.data[i]);
            put_string(out, needs_space && !is_gap ? " " : "");
            if (!is_gap)
                put_char(out, line.data[i]);
            needs_space = is_gap;
        }
    }
}

void put_fault_description(Buffer *out, Rulebook *book, Text name)
{
    KnownFaults faults = rulebook_faults(book);
    for (unsigned i = 0; i < faults.count; i++)
        if (text_equal(faults.items[i].name, name))
            put_rule_text(out, (RuleOrigin){.text = faults.items[i].description});
}

void put_step(Buffer *out, const Query *query, const Decision *decision)
{
    put_query(out, query);
    put_string(out, ": ");
    put_decision(out, decision);
    put_string(out, " (");
    put_rule_place(out, decision->origin);
    put_char(out, ')');
}

static void put_causes(Buffer *out, const LegalizeStep *step)
{
    if (!step)
        return;
    put_causes(out, step->cause);
    put_string(out, step->cause ? "note: then " : "note: first ");
    put_step(out, &step->query, &step->decision);
    put_char(out, '\n');
}

void put_failure_chain(Buffer *out, const LegalizeResult *result)
{
    for (unsigned i = 0; i < result->cycle.count; i++) {
        put_string(out, "note: in a cycle: ");
        put_rule_place(out, result->cycle.items[i]);
        put_string(out, "  ");
        put_rule_text(out, result->cycle.items[i]);
        put_char(out, '\n');
    }
    if (result->failure == FAILURE_CYCLE)
        return;

    Query query = query_of_instr(result->instr);
    put_causes(out, result->cause);
    put_string(out, "note: the dead end is ");
    put_step(out, &query, &result->decision);
    if (result->failure == FAILURE_BAD_RULE)
        put_string(out, ", whose new type does not do what its action says");
    else if (result->failure == FAILURE_TOO_LARGE)
        put_string(out, ", after too many instructions");
    else if (!action_exists(result->instr->function->rules, &query, &result->decision))
        put_string(out, ", an action that mirlab lacks for this opcode");
    else if (result->decision.action == ACTION_LOWER || result->decision.action == ACTION_CUSTOM)
        put_string(out, ", but mirlab has no such lowering for this instruction");
    else if (result->decision.action != ACTION_UNSUPPORTED)
        put_string(out, ", which cannot be done to this instruction");
    put_char(out, '\n');
}
