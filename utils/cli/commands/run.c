// mirlab run: interprets one function, and prints what it wrote.
#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/workbench/judge/results.h"

#include <ctype.h>

enum { DEFAULT_STEP_LIMIT = 200000, FIRST_ACTIVE_LANE = INT32_MAX };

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

// Values with slashes between go to the lanes in turn, and `lane` is each lane's number.
static Term parse_lanes(World *world, Text text, unsigned bits)
{
    Terms *pool = &world->terms;
    WideInt values[MAX_WAVE_SIZE];
    unsigned count = 0;
    if (text_is(text, "lane"))
        return term_zext(term_lane_id(pool), bits);
    do {
        if (count == pool->wave_size ||
            !parse_number(pool->arena, text_split(&text, '/'), bits, &values[count++]))
            return NULL;
    } while (text.size > 0);
    for (unsigned i = count; i < pool->wave_size; i++)
        values[i] = values[i - count];
    return term_lanes(pool, values);
}

static bool set_symbol(Call *call, World *world, Text name, Text number)
{
    WideInt address;
    if (parse_number(call->arena, number, 64, &address))
        world_set_symbol(world, name, term_wide(&world->terms, address));
    else
        call_refuse(call, "'%.*s' is no number of 64 bits", TEXT_ARG(number));
    return call->status == STATUS_OK;
}

static bool set_reg(Call *call, World *world, const char *word)
{
    Text number = text_of(word);
    Text lane_text = text_split(&number, '=');
    if (text_starts_with(lane_text, "@"))
        return set_symbol(call, world, lane_text, number);
    bool has_lane = text_contains(lane_text, "@");
    Text name = text_split(&lane_text, '@');
    text_consume(&name, "$");
    Reg reg = amdgpu_reg_named(name);
    uint64_t lane = 0;
    Term value = reg_is_valid(reg) ? parse_lanes(world, number, amdgpu_reg_bits(reg)) : NULL;
    if (!reg_is_valid(reg))
        call_refuse(call, "'%.*s' is no register; write --set vgpr0=0x3c00", TEXT_ARG(name));
    else if (!value)
        call_refuse(call, "'%.*s' is no number of %u bits", TEXT_ARG(number), amdgpu_reg_bits(reg));
    else if (has_lane && (!text_to_unsigned(lane_text, &lane) || lane >= world->terms.wave_size))
        call_refuse(call, "'%.*s' is no lane of a wave of %u", TEXT_ARG(lane_text),
                    world->terms.wave_size);
    else if ((has_lane || !term_is_constant(value)) &&
             amdgpu_semantics.holding(NULL, reg) != HELD_PER_LANE)
        call_refuse(call, "%.*s holds one value for all lanes", TEXT_ARG(name));
    else if (has_lane)
        value = term_select(term_is(term_lane_id(&world->terms), (int64_t)lane), value,
                            world_reg(world, &amdgpu_target, reg));
    if (call->status == STATUS_OK)
        world_set_reg(world, &amdgpu_target, reg, value);
    return call->status == STATUS_OK;
}

static bool set_memory(Call *call, World *world, const char *word)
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
        world_set_byte(world, amdgpu_memory_of((unsigned)space.word), address.word + i,
                       (uint8_t)wide_parse(call->arena, 8, (Text){bytes.data + 2 * i, 2}, 16).word);
    return true;
}

// Of two options for one place the later counts.
static bool set_all(Call *call, World *world, Strings words,
                    bool (*set)(Call *, World *, const char *))
{
    for (unsigned i = 0; i < words.count; i++)
        if (!set(call, world, words.items[i]))
            return false;
    return true;
}

static bool find_shown_regs(Call *call, Strings names, View *view)
{
    for (unsigned i = 0; i < names.count; i++) {
        Text name = text_of(names.items[i]);
        text_consume(&name, "$");
        VEC_PUSH(call->arena, &view->regs, amdgpu_reg_named(name));
        if (!reg_is_valid(VEC_LAST(&view->regs))) {
            call_refuse(call, "'%.*s' is no register", TEXT_ARG(name));
            return false;
        }
    }
    return true;
}

static bool choose_function(Call *call, const MirFile *file, size_t *index)
{
    unsigned candidates = 0;
    for (size_t i = 0; i < file->functions.count; i++) {
        if (file->functions.items[i].text.size > 0) {
            *index = i;
            candidates++;
        }
    }
    if (candidates != 1)
        call_refuse(call, "%s has %u functions; name one with --function", file->source->name,
                    candidates);
    return candidates == 1;
}

static bool report_stop(Call *call, const Machine *machine)
{
    const Hazard *hazard = machine->hazards.count ? machine->hazards.items : NULL;
    const Instr *instr = hazard ? hazard->instr : machine->instr;
    const char *reason = hazard              ? hazard->reason
                         : machine->obstacle ? machine->obstacle
                         : term_is_zero(machine->unfinished)
                             ? NULL
                             : "it does not finish within the step limit";
    if (reason)
        diagnose_at(call->diagnostics, SEVERITY_ERROR, machine->function->source,
                    instr ? instr->source_offset : machine->function->first_block->source_offset,
                    "%s%s", hazard ? "undefined behaviour: " : "", reason);
    return reason;
}

typedef struct {
    Strings regs;
    Strings memory;
    unsigned step_limit;
    View view;
} Setup;

static Status interpret(Call *call, const Function *function, Setup *setup)
{
    World *world = world_create(call->arena, &amdgpu_semantics, function->subtarget, true);
    if (!set_all(call, world, setup->regs, set_reg) ||
        !set_all(call, world, setup->memory, set_memory))
        return call->status;
    if (setup->view.lane == FIRST_ACTIVE_LANE)
        setup->view.lane =
            (unsigned)term_cttz(term_ballot(world->exec))->words[0] % world->terms.wave_size;
    if (setup->view.lane >= world->terms.wave_size)
        return call_refuse(call, "%u is no lane of a wave of %u", setup->view.lane,
                           world->terms.wave_size);
    Machine machine = {world, function, SIDE_ALONE, .max_steps = setup->step_limit};
    machine_run(&machine);
    if (report_stop(call, &machine))
        return STATUS_FAILED;
    Output output = output_to(call->output);
    put_results(&output.pending, &machine, &setup->view);
    return output_commit(&output, call->diagnostics) ? STATUS_OK : STATUS_FAILED;
}

static Status run_run(Call *call)
{
    Setup setup = {.step_limit = DEFAULT_STEP_LIMIT, .view.lane = FIRST_ACTIVE_LANE};
    Strings shown = {0};
    const Option options[] = {
        {"set", "REG=VALUE",
         "a register's first value; others are undefined. For lanes: vgpr0=1/2/3, vgpr0=lane, "
         "vgpr0@5=1, exec=0xf",
         .list = &setup.regs},
        {"memory", "pN:ADDRESS=HEX", "bytes in memory, lowest first; others are undefined",
         .list = &setup.memory},
        {"lane", "N", "show this lane, not the first active one", .number = &setup.view.lane},
        {"lanes", NULL, "show all lanes", .flag = &setup.view.has_all_lanes},
        {"show", "REG", "show this register too, such as vcc or exec", .list = &shown},
        {"steps", "N", "give up after about this many instructions", .number = &setup.step_limit},
        {0},
    };
    Pipeline pipeline = {0};
    if (!call_parse(call, options) || !call_gpu(call, &pipeline.gpu) ||
        !find_shown_regs(call, shown, &setup.view))
        return call->status;
    if (call->operands.count != 1)
        return call_refuse(call, "name one MIR file, or - for standard input");

    pipeline.options = call->options;
    const Job *job = call_read_job(call, &pipeline, call->operands.items[0]);
    size_t index = 0;
    if (!job || !choose_function(call, job->file, &index))
        return call->status ? call->status : STATUS_FAILED;
    Worker worker = {0};
    const Function *function = worker_process(&worker, job, index, call->diagnostics);
    Status status = function ? interpret(call, function, &setup) : STATUS_FAILED;
    worker_release(&worker);
    return status;
}

const Command run_command = {
    .name = "run",
    .usage = "-mcpu=GPU [OPTION...] FILE",
    .summary =
        "Interprets a function on a wave, and prints the registers and memory that it writes",
    .example = "mirlab run -mcpu=vi test.mir --set vgpr0=0x3c00 --set vgpr1=0x4000",
    .run = run_run,
    .is_tolerant = true,
};
