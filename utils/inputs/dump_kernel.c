// A dump does not say where a kernel's arguments are. Its live-in registers come in a fixed order,
// so they mostly tell.
#include "utils/inputs/dump.h"

typedef struct {
    Text resource;
    Text pairs[8];
    unsigned pair_count;
    unsigned kernarg; // among the pairs
    Text singles[8];
    unsigned single_count;
    unsigned vgpr_count;
} LiveIns;

Text dump_live_ins(const Dump *dump)
{
    for (Text rest = dump->text; rest.size > 0;) {
        Text line = dump_take_line(&rest);
        if (text_consume(&line, "Function Live Ins:"))
            return line;
    }
    return (Text){0};
}

const char *dump_calling_convention(const Dump *dump)
{
    if (text_contains(dump->text, "S_ENDPGM") && dump_live_ins(dump).size > 0)
        return "amdgpu_kernel ";
    return text_contains(dump->text, "SI_RETURN_TO_EPILOG") ? "amdgpu_ps " : "";
}

// The first block lists the pointer to the arguments as live, and no other pair, until it is
// legalized.
static bool is_listed_in_block(const Dump *dump, Text reg)
{
    for (Text rest = dump->text; rest.size > 0;) {
        Text line = dump_take_line(&rest);
        if (text_consume(&line, "liveins:"))
            return text_equal(text_trim(text_split(&line, ',')), reg);
    }
    return false;
}

static LiveIns sort_live_ins(const Dump *dump)
{
    LiveIns live = {0};
    for (Text rest = dump_live_ins(dump); rest.size > 0;) {
        Text entry = text_trim(text_split(&rest, ','));
        Text reg = text_split(&entry, ' ');
        unsigned words = 0;
        for (Text parts = reg; parts.size > 0; text_split(&parts, '_'))
            words++;
        if (text_starts_with(reg, "$vgpr")) {
            live.vgpr_count++;
        } else if (words == 4) {
            live.resource = reg;
        } else if (words == 2 && live.pair_count < COUNT_OF(live.pairs)) {
            live.kernarg = is_listed_in_block(dump, reg) ? live.pair_count : live.kernarg;
            live.pairs[live.pair_count++] = reg;
        } else if (words == 1 && live.single_count < COUNT_OF(live.singles)) {
            live.singles[live.single_count++] = reg;
        }
    }
    return live;
}

static void put_argument(Buffer *out, const char *name, Text reg)
{
    if (reg.size > 0)
        put_format(out, "%s: { reg: '%.*s' }, ", name, TEXT_ARG(reg));
}

static void put_pointers(Buffer *out, const Dump *dump, const LiveIns *live)
{
    unsigned kernarg = live->pair_count >= 4 ? 2 : live->kernarg;
    unsigned next = 0;
    if (kernarg == 2 || (kernarg == 1 && !text_contains(dump->text, "queue.ptr")))
        put_argument(out, "dispatchPtr", live->pairs[next++]);
    if (next < kernarg)
        put_argument(out, "queuePtr", live->pairs[next++]);
    put_argument(out, "kernargSegmentPtr", live->pairs[next++]);
    if (live->pair_count >= 4 || text_contains(dump->text, "dispatch.id"))
        put_argument(out, "dispatchID", live->pairs[next]);
}

// Processors that pack the work-item ids into one register have it live alone.
static void put_ids(Buffer *out, const Dump *dump, const LiveIns *live)
{
    unsigned next = 0;
    put_argument(out, "workGroupIDX", live->singles[next++]);
    if (live->single_count >= 3 || text_contains(dump->text, "workgroup.id.y"))
        put_argument(out, "workGroupIDY", live->singles[next++]);
    if (live->single_count >= 3 || text_contains(dump->text, "workgroup.id.z"))
        put_argument(out, "workGroupIDZ", live->singles[next]);

    bool is_packed = live->vgpr_count == 1 &&
                     (live->pair_count >= 4 || text_contains(dump->text, "workitem.id.y") ||
                      text_contains(dump->text, "workitem.id.z"));
    for (unsigned i = 0; i < 3; i++) {
        if (is_packed)
            put_format(out, "workItemID%c: { reg: '$vgpr0', mask: %u }, ", 'X' + i,
                       0x3ffU << 10 * i);
        else if (i < live->vgpr_count)
            put_format(out, "workItemID%c: { reg: '$vgpr%u' }, ", 'X' + i, i);
    }
}

void put_dump_function_info(Buffer *out, const Dump *dump)
{
    if (strcmp(dump_calling_convention(dump), "amdgpu_kernel ") != 0)
        return;
    LiveIns live = sort_live_ins(dump);
    put_string(out, "machineFunctionInfo: { isEntryFunction: true, argumentInfo: { ");
    put_argument(out, "privateSegmentBuffer", live.resource);
    put_pointers(out, dump, &live);
    put_ids(out, dump, &live);
    put_string(out, "} }\n");
}
