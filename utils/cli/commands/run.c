// mirlab run: interprets one function, and prints what it wrote.
#include "targets/amdgpu/isa/meaning/eval.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/workbench/verdict.h"

#include <ctype.h>

enum { DEFAULT_STEP_LIMIT = 200000, BYTES_PER_LINE = 16 };

static bool has_only(Text text, int (*is_wanted)(int))
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_wanted((unsigned char)text.data[i]))
            return false;
    return text.size > 0;
}

// False if it is no number, or does not fit.
static bool parse_number(Arena *arena, Text text, unsigned bits, WideInt *value)
{
    bool is_negative = text_consume(&text, "-");
    bool is_hex = text_consume(&text, "0x") || text_consume(&text, "0X");
    if (!has_only(text, is_hex ? isxdigit : isdigit) || text.size > bits + 64)
        return false;
    WideInt whole = wide_parse(arena, 4 * (unsigned)text.size + bits, text, is_hex ? 16 : 10);
    *value = wide_zext(arena, is_negative ? wide_negate(arena, whole) : whole, bits);
    return whole.bits - wide_leading_zeros(whole) <= bits;
}

static bool set_reg(Call *call, Inputs *inputs, const char *word)
{
    Text number = text_of(word);
    Text name = text_split(&number, '=');
    text_consume(&name, "$");
    Reg reg = amdgpu_reg_named(name);
    WideInt bits;
    if (!reg_is_valid(reg))
        call_refuse(call, "'%.*s' is no register; write --set vgpr0=0x3c00", TEXT_ARG(name));
    else if (!parse_number(call->arena, number, amdgpu_reg_bits(reg), &bits))
        call_refuse(call, "'%.*s' is no number of %u bits", TEXT_ARG(number), amdgpu_reg_bits(reg));
    else
        VEC_PUSH(call->arena, &inputs->regs, (RegValue){reg, exact_value(call->arena, bits)});
    return call->status == STATUS_OK;
}

static bool set_memory(Call *call, Inputs *inputs, const char *word)
{
    Text bytes = text_of(word);
    Text place = text_split(&bytes, '=');
    Text pointer = text_split(&place, ':');
    WideInt space;
    WideInt address;
    if (!text_consume(&pointer, "p") || !parse_number(call->arena, pointer, 24, &space) ||
        !parse_number(call->arena, place, 64, &address) || !has_only(bytes, isxdigit) ||
        bytes.size % 2 != 0) {
        call_refuse(call, "'%s' is not an address and its bytes, as in p1:0x1000=00003c00", word);
        return false;
    }
    for (size_t i = 0; i < bytes.size / 2; i++)
        inputs_set_byte(
            inputs, &amdgpu_semantics, (unsigned)space.word, address.word + i,
            (uint8_t)wide_parse(call->arena, 8, (Text){bytes.data + 2 * i, 2}, 16).word);
    return true;
}

// Of two options for one place the later counts, and of two inputs the earlier.
static bool set_all(Call *call, Inputs *inputs, Strings words,
                    bool (*set)(Call *, Inputs *, const char *))
{
    for (unsigned i = words.count; i-- > 0;)
        if (!set(call, inputs, words.items[i]))
            return false;
    return true;
}

static bool choose_function(Call *call, const MirFile *file, const char *name, size_t *index)
{
    Suggestion suggestion = {text_of(name ? name : "")};
    unsigned candidates = 0;
    for (size_t i = 0; i < file->functions.count; i++) {
        const FunctionEntry *entry = &file->functions.items[i];
        suggestion_offer(&suggestion, entry->name);
        if (entry->text.size > 0 && (!name || text_is(entry->name, name))) {
            *index = i;
            candidates++;
        }
    }
    if (candidates == 1)
        return true;
    call->status = STATUS_WRONG_CALL;
    if (name)
        return report_unknown(call->diagnostics, "function", &suggestion);
    call_refuse(call, "%s has %u functions; name one with --function", file->source->name,
                candidates);
    return false;
}

static void put_written_memory(Buffer *out, const Machine *machine)
{
    MemoryByte *const *bytes = machine->written_bytes.items;
    Buffer value = {0};
    for (unsigned first = 0, run = 0; first < machine->written_bytes.count; first += run) {
        run = count_adjacent_bytes(bytes, first, machine->written_bytes.count);
        run = run < BYTES_PER_LINE ? run : BYTES_PER_LINE;
        put_address(out, bytes[first]);
        put_string(out, " =");
        for (unsigned i = 0; i < run; i++) {
            value.size = 0;
            put_value(&value, &bytes[first + i]->value);
            Text digits = buffer_text(&value);
            text_consume(&digits, "0x");
            put_format(out, " %.*s", TEXT_ARG(digits));
        }
        put_char(out, '\n');
    }
    buffer_release(&value);
}

static void put_results(Buffer *out, Machine *machine)
{
    for (unsigned i = 0; i < machine->written_regs.count; i++) {
        Reg reg = machine->written_regs.items[i].reg;
        Value value = machine_read_reg(machine, reg);
        put_char(out, '$');
        amdgpu_put_reg_name(out, reg);
        put_string(out, " = ");
        put_value(out, &value);
        put_char(out, '\n');
    }
    for (unsigned i = 0; i < machine->observations.count; i++) {
        const Observation *seen = &machine->observations.items[i];
        if (!reg_is_virtual(seen->reg))
            continue;
        put_format(out, "%s uses ", instr_info(seen->instr)->name);
        put_value(out, &seen->value);
        put_char(out, '\n');
    }
    put_written_memory(out, machine);
}

static bool interpret(Call *call, const Function *function, Inputs *inputs, unsigned step_limit)
{
    Program program = program_prepare(call->arena, function, &amdgpu_semantics);
    Machine machine = {call->arena, &program, inputs, MODE_PLAIN, {0}, step_limit};
    machine_run(&machine);
    if (machine.stop != STOP_RETURNED) {
        diagnose_at(call->diagnostics, SEVERITY_ERROR, function->source,
                    machine.instr ? machine.instr->source_offset
                                  : function->first_block->source_offset,
                    "%s%s", machine.stop == STOP_UNDEFINED_BEHAVIOUR ? "undefined behaviour: " : "",
                    machine.reason);
        return false;
    }
    Output output = output_to(call->output);
    put_results(&output.pending, &machine);
    return output_commit(&output, call->diagnostics);
}

static Status run_run(Call *call)
{
    const char *name = NULL;
    Strings regs = {0};
    Strings memory = {0};
    unsigned step_limit = DEFAULT_STEP_LIMIT;
    const Option options[] = {
        {"function", "NAME", "which one, if the file has several", .string = &name},
        {"set", "REG=VALUE", "a register's first value; others are undefined", .list = &regs},
        {"memory", "pN:ADDRESS=HEX", "bytes in memory, lowest first; others are undefined",
         .list = &memory},
        {"steps", "N", "give up after about this many instructions", .number = &step_limit},
        {0},
    };
    Pipeline pipeline = {0};
    Inputs inputs = {call->arena};
    if (!call_parse(call, options) || !call_gpu(call, &pipeline.gpu) ||
        !set_all(call, &inputs, regs, set_reg) || !set_all(call, &inputs, memory, set_memory))
        return call->status;
    if (call->operands.count != 1)
        return call_refuse(call, "name one MIR file, or - for standard input");

    pipeline.options = call->options;
    const MirFile *file = call_read_mir(call, call->operands.items[0]);
    const Job *job = file ? job_create(call->arena, &pipeline, file, call->diagnostics) : NULL;
    size_t index = 0;
    if (!job || !choose_function(call, file, name, &index))
        return job ? call->status : STATUS_FAILED;
    Worker worker = {0};
    const Function *function = worker_process(&worker, job, index, call->diagnostics);
    bool has_run = function && interpret(call, function, &inputs, step_limit);
    worker_release(&worker);
    return has_run ? STATUS_OK : STATUS_FAILED;
}

const Command run_command = {
    .name = "run",
    .usage = "-mcpu=GPU [OPTION...] FILE",
    .summary =
        "Interprets a function for one lane, and prints the registers and memory that it writes",
    .example = "mirlab run -mcpu=vi test.mir --set vgpr0=0x3c00 --set vgpr1=0x4000",
    .run = run_run,
    .is_tolerant = true,
};
