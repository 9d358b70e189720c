#include "utils/workbench/judge/results.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

enum { BYTES_PER_LINE = 16 };

typedef struct {
    const Store *store; // the first that wrote it
    uint64_t address;
    LaneValue value;
} WrittenByte;

typedef VEC(WrittenByte *) WrittenBytes;

static LaneValue lane_value(Value value, unsigned lane)
{
    return (LaneValue){term_value(term_plain(value.bits), lane),
                       term_value(term_loose_bits(value.bits), lane),
                       !wide_is_zero(term_value(term_plain(value.poison), lane))};
}

static void put_value(Buffer *out, Value value, const View *view)
{
    bool has_many = view->has_all_lanes && (value.bits->flags | value.poison->flags) & TERM_VARIES;
    for (unsigned i = 0; i < (has_many ? value.bits->pool->wave_size : 1); i++) {
        put_char(out, ' ');
        put_lane_value(out, lane_value(value, has_many ? i : view->lane));
    }
    put_char(out, '\n');
}

static void put_regs(Buffer *out, Machine *machine, RegList regs, const View *view)
{
    for (unsigned i = 0; i < regs.count; i++) {
        put_char(out, '$');
        amdgpu_put_reg_name(out, regs.items[i]);
        put_string(out, " =");
        put_value(out, machine_read_reg(machine, regs.items[i], machine->reached), view);
    }
}

static void note_store(Machine *machine, const Store *store, unsigned lane, Map *known,
                       WrittenBytes *bytes)
{
    uint64_t first = term_value(store->address, lane).word;
    for (unsigned i = 0; i < store->value.bits->bits / 8; i++) {
        uint64_t address = (first + i) & low_bits_mask(store->address->bits);
        uint64_t key = address ^ hash_mix(1, store->memory);
        WrittenByte *byte = map_get_number(known, key);
        if (!byte) {
            byte = arena_copy(machine->arena, &(WrittenByte){store, address}, sizeof *byte);
            map_put_number(machine->arena, known, key, byte);
            VEC_PUSH(machine->arena, bytes, byte);
        }
        byte->value = lane_value(value_extract(store->value, 8 * i, 8), lane);
    }
}

// In the order in which they were first written.
static WrittenBytes written_bytes(Machine *machine, const View *view)
{
    WrittenBytes bytes = {0};
    Map known = {0};
    for (unsigned i = 0; i < machine->stores.count; i++)
        for (unsigned lane = 0; lane < machine->pool->wave_size; lane++)
            if ((view->has_all_lanes || lane == view->lane) &&
                term_value(machine->stores.items[i].when, lane).word)
                note_store(machine, &machine->stores.items[i], lane, &known, &bytes);
    return bytes;
}

static void put_memory(Buffer *out, WrittenBytes bytes)
{
    Buffer value = {0};
    for (unsigned i = 0, column = 0; i < bytes.count; i++, column++) {
        const WrittenByte *byte = bytes.items[i];
        if (i == 0 || column == BYTES_PER_LINE ||
            bytes.items[i - 1]->address + 1 != byte->address ||
            bytes.items[i - 1]->store->address_space != byte->store->address_space) {
            put_string(out, i ? "\n" : "");
            put_address(out, byte->store->address_space, byte->address);
            put_string(out, " =");
            column = 0;
        }
        value.size = 0;
        put_lane_value(&value, byte->value);
        Text digits = buffer_text(&value);
        text_consume(&digits, "0x");
        put_format(out, " %.*s", TEXT_ARG(digits));
    }
    put_string(out, bytes.count ? "\n" : "");
    buffer_release(&value);
}

void put_results(Buffer *out, Machine *machine, const View *view)
{
    put_regs(out, machine, machine->written, view);
    put_regs(out, machine, view->regs, view);
    for (unsigned i = 0; i < machine->events.count; i++) {
        const Event *event = &machine->events.items[i];
        if (!reg_is_virtual(event->reg) ||
            !(view->has_all_lanes || term_value(event->when, view->lane).word))
            continue;
        put_format(out, "%s uses", instr_info(event->instr)->name);
        put_value(out, event->operands, view);
    }
    put_memory(out, written_bytes(machine, view));
}
