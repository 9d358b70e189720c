// Spells out inline assembly's immediates: LLVM 22 does in a comment, and 23 in their place.
#include "mir/text/inline_asm.h"

#include "mir/text/function_info.h"

const NamedValue asm_effects[] = {{"sideeffect", 1},
                                  {"mayload", 8},
                                  {"maystore", 16},
                                  {"isconvergent", 32},
                                  {"alignstack", 2},
                                  {"unwind", 64},
                                  {0}};
const char *const asm_kinds[] = {"?",   "reguse", "regdef", "regdef-ec", "clobber",
                                 "imm", "mem",    "mem",    NULL};
const char *const asm_memory_constraints[] = {"?", "es", "i", "k", "m", "o", "v", NULL};

static void put_effects(Buffer *out, int64_t effects)
{
    for (const NamedValue *effect = asm_effects; effect->name; effect++)
        if (effects & effect->value)
            put_format(out, "%s ", effect->name);
    put_string(out, effects & ASM_INTEL_DIALECT ? "inteldialect" : "attdialect");
}

static void print_group(const Printer *printer, uint32_t group)
{
    const Function *function = printer->function;
    Buffer *out = printer->out;
    unsigned kind = group & 7;
    unsigned constraint = (group >> ASM_CONSTRAINT_SHIFT) & 0x3fff;
    put_string(out, asm_kinds[kind]);
    if (group & ASM_GROUP_IS_TIED) {
        put_format(out, " tiedto:$%u", constraint);
    } else if (kind == ASM_KIND_MEMORY) {
        bool is_known = constraint + 1 < COUNT_OF(asm_memory_constraints);
        put_format(out, ":%s", asm_memory_constraints[is_known ? constraint : 0]);
    } else if (kind != ASM_KIND_IMMEDIATE && constraint > 0) {
        put_char(out, ':');
        function->target->function_info->put_asm_class(out, function->subtarget, constraint - 1);
    }
    if (kind < 4 && (group & ASM_GROUP_IS_FOLDABLE))
        put_string(out, " foldable");
}

static bool begins_group(const Instr *instr, unsigned index)
{
    unsigned at = 2;
    while (at < index && instr->operands[at].kind == OPERAND_IMM)
        at += 1 + asm_group_size(instr_imm(instr, at));
    return at == index;
}

void print_asm_immediate(const Printer *printer, const Instr *instr, unsigned index)
{
    bool has_words = index == 1 || begins_group(instr, index);
    bool has_number = !has_words || !is_since_23(printer->function);
    if (has_number)
        print_operand(printer, &instr->operands[index]);
    if (!has_words)
        return;
    put_string(printer->out, has_number ? " /* " : "");
    if (index == 1)
        put_effects(printer->out, instr_imm(instr, index));
    else
        print_group(printer, (uint32_t)instr_imm(instr, index));
    put_string(printer->out, has_number ? " */" : "");
}
