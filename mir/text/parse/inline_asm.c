// Reads the operands of inline assembly, whose flags LLVM 23 writes as words.
#include "mir/text/inline_asm.h"
#include "mir/text/function_info.h"

static bool parse_effects(Scanner *in, int64_t *effects)
{
    const char *start = in->at;
    for (const NamedValue *effect = asm_effects; effect->name;) {
        bool is_there = scan_accept_word(in, effect->name);
        *effects |= is_there ? effect->value : 0;
        effect = is_there ? asm_effects : effect + 1;
    }
    if (scan_accept_word(in, "inteldialect"))
        *effects |= ASM_INTEL_DIALECT;
    else
        scan_accept_word(in, "attdialect");
    return in->at != start;
}

static uint32_t parse_constraint(const Parser *parser, Scanner *in, unsigned kind)
{
    if (kind == ASM_KIND_MEMORY) {
        int constraint = scan_choice(in, asm_memory_constraints);
        if (constraint < 0)
            scan_expected(in, "a memory constraint, such as 'm'");
        return (uint32_t)constraint;
    }
    Text name = scan_word(in);
    unsigned number = 0;
    if (!parser->target->function_info->asm_class_named(parser->function->subtarget, name, &number))
        scan_fail(in, name.data, "unknown register class '%.*s'", TEXT_ARG(name));
    return number + 1;
}

// Reads the flag word of a group. Its size starts at 0, and parse_asm_operand counts it up.
static bool parse_group(const Parser *parser, Scanner *in, int64_t *group)
{
    int kind = scan_choice(in, asm_kinds);
    if (kind < 0)
        return false;
    *group = kind;
    if (scan_char(in, 1) != ':' && scan_accept(in, ':'))
        *group |= parse_constraint(parser, in, (unsigned)kind) << ASM_CONSTRAINT_SHIFT;
    if (scan_accept_prefix(in, "tiedto:$"))
        *group = kind | ASM_GROUP_IS_TIED | scan_unsigned(in, 0x3fff) << ASM_CONSTRAINT_SHIFT;
    if (scan_accept_word(in, "foldable"))
        *group |= ASM_GROUP_IS_FOLDABLE;
    return true;
}

Operand parse_asm_operand(Parser *parser, Scanner *in, unsigned *open_group)
{
    unsigned index = parser->operands.count;
    int64_t flags = 0;
    if (index == 1 && parse_effects(in, &flags))
        return imm_operand(flags);
    if (index > 1 && parse_group(parser, in, &flags)) {
        *open_group = index;
        return imm_operand(flags);
    }
    Operand operand = parse_operand(parser, in);
    bool is_further_reg = operand_is_reg(&operand) && !operand_is_implicit(&operand);
    if (*open_group && (index == *open_group + 1 || is_further_reg))
        parser->operands.items[*open_group].imm += 1 << ASM_SIZE_SHIFT;
    else
        *open_group = 0;
    return operand;
}
