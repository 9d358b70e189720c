// The comments that explain inline assembly's immediates. Operand 1 holds its effects. Groups
// follow: an immediate with the group's kind (bits 0-2), size (3-15) and constraint (16-30), then
// its operands.
#include "mir/text/function_info.h"

enum { KIND_IMMEDIATE = 5, KIND_MEMORY = 6, INTEL_DIALECT = 1 << 2 };

#define GROUP_IS_TIED (UINT32_C(1) << 31)
#define GROUP_IS_FOLDABLE (UINT32_C(1) << 30)

static void put_effects(Buffer *out, int64_t effects)
{
    static const NamedValue names[] = {{"sideeffect", 1},    {"mayload", 8},    {"maystore", 16},
                                       {"isconvergent", 32}, {"alignstack", 2}, {"unwind", 64}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (effects & names[i].value)
            put_format(out, "%s ", names[i].name);
    put_string(out, effects & INTEL_DIALECT ? "inteldialect" : "attdialect");
}

static void print_group(const Printer *printer, uint32_t group)
{
    static const char *const kinds[] = {"?",       "reguse", "regdef", "regdef-ec",
                                        "clobber", "imm",    "mem",    "mem"};
    static const char *const memory_constraints[] = {"?", "es", "i", "k", "m", "o", "v"};
    Buffer *out = printer->out;
    unsigned kind = group & 7;
    unsigned constraint = (group >> 16) & 0x3fff;
    put_string(out, kinds[kind]);
    if (group & GROUP_IS_TIED) {
        put_format(out, " tiedto:$%u", constraint);
    } else if (kind == KIND_MEMORY) {
        put_format(out, ":%s",
                   memory_constraints[constraint < COUNT_OF(memory_constraints) ? constraint : 0]);
    } else if (kind != KIND_IMMEDIATE && constraint > 0) {
        put_char(out, ':');
        printer->function->target->function_info->put_asm_class(out, constraint - 1);
    }
    if (kind < 4 && (group & GROUP_IS_FOLDABLE))
        put_string(out, " foldable");
}

static bool begins_group(const Instr *instr, unsigned index)
{
    unsigned at = 2;
    while (at < index && instr->operands[at].kind == OPERAND_IMM)
        at += 1 + (((uint32_t)instr_imm(instr, at) >> 3) & 0x1fff);
    return at == index;
}

void print_asm_comment(const Printer *printer, const Instr *instr, unsigned index)
{
    if (index != 1 && !begins_group(instr, index))
        return;
    put_string(printer->out, " /* ");
    if (index == 1)
        put_effects(printer->out, instr_imm(instr, index));
    else
        print_group(printer, (uint32_t)instr_imm(instr, index));
    put_string(printer->out, " */");
}
