#include "utils/workbench/compare/code.h"

#include "mir/core/type_spelling.h"
#include "mir/support/map.h"
#include "mir/text/writer.h"
#include "utils/workbench/explain/trace.h"

static void put_renumbered(Buffer *out, Arena *arena, Map *numbers, Text line)
{
    for (put_text(out, text_split(&line, '%')); line.size > 0;
         put_text(out, text_split(&line, '%'))) {
        Text old = text_take_digits(&line);
        put_char(out, '%');
        if (old.size == 0)
            continue;
        if (!map_get(numbers, old)) {
            uint32_t next = numbers->count;
            map_put(arena, numbers, old, arena_copy(arena, &next, sizeof next));
        }
        put_unsigned(out, *(uint32_t *)map_get(numbers, old));
    }
}

static const char *operation_name(const Instr *instr)
{
    return rule_root_name(instr->function->target, instr->opcode, instr_intrinsic(instr)).data;
}

static void split_into_lines(Arena *arena, const Function *function, Code *code)
{
    const Block *block = function->block_count == 1 ? function->first_block : NULL;
    const Instr *instr = block ? block->first : NULL;
    for (Text rest = code->text; rest.size > 0;) {
        CodeLine line = {text_split(&rest, '\n')};
        if (text_starts_with(line.text, "bb.")) {
            block = block && function->block_count > 1 ? block->next : function->first_block;
            instr = block ? block->first : NULL;
        } else if (instr && !text_starts_with(line.text, "successors:") &&
                   !text_is(line.text, "}")) {
            line.opcode = operation_name(instr);
            line.id = instr->id;
            instr = instr->next;
        }
        VEC_PUSH(arena, &code->lines, line);
    }
}

Code code_of(Arena *arena, const Function *function)
{
    Buffer body = {0};
    Buffer text = {0};
    Map numbers = {0};
    put_body(&body, function, (PrintOptions){.brief = true});
    for (Text rest = buffer_text(&body); rest.size > 0;) {
        Text line = text_trim(text_split(&rest, '\n'));
        if (line.size == 0 || text_starts_with(line, "liveins:") ||
            (function->block_count == 1 && text_is(line, "bb.0:")))
            continue;
        put_renumbered(&text, arena, &numbers, line);
        put_char(&text, '\n');
    }
    buffer_release(&body);
    Code code = {buffer_keep(arena, &text)};
    split_into_lines(arena, function, &code);
    return code;
}

// "G_ADD vgpr s32", or just the name of a target instruction.
static Text describe_operation(Arena *arena, const Instr *instr)
{
    const Function *function = instr->function;
    Buffer text = {0};
    put_string(&text, operation_name(instr));
    if (instr_is(instr, OPCODE_GENERIC) && instr->operand_count > 0 &&
        type_is_valid(instr_type(instr, 0))) {
        RegBankId bank = reg_info(function, instr_reg(instr, 0))->bank;
        put_format(&text, " %s%s", bank ? function->target->bank_names[bank] : "", bank ? " " : "");
        put_short_type(&text, instr_type(instr, 0));
    }
    return buffer_keep(arena, &text);
}

typedef struct {
    Text operation;
    unsigned count;
} Tally;

Text outcome_of_line(Arena *arena, const Function *function, const char *only)
{
    VEC(Tally) tallies = {0};
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            if (instr->opcode == OP_COPY ||
                !trace_follows(only, function->source, instr->source_offset))
                continue;
            Text operation = describe_operation(function->arena, instr);
            unsigned i = 0;
            while (i < tallies.count && !text_equal(tallies.items[i].operation, operation))
                i++;
            if (i == tallies.count)
                VEC_PUSH(function->arena, &tallies, (Tally){operation});
            tallies.items[i].count++;
        }
    }
    Buffer text = {0};
    for (unsigned i = 0; i < tallies.count; i++)
        put_format(&text, "%u %s\n", tallies.items[i].count, tallies.items[i].operation.data);
    put_string(&text, tallies.count == 0 ? "no code of its own\n" : "");
    return buffer_keep(arena, &text);
}
