// Turns inline assembly into the instructions that it spells. It knows scalar and vector arithmetic
// on registers and numbers, without modifiers.
#include "mir/text/inline_asm.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/pipeline/pipeline.h"
#include "targets/amdgpu/codegen/pipeline/steps.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { MOST_WORDS = 5 };

typedef struct {
    Operand operand;
    bool is_real; // an immediate with the bits of a float
} Word;

// $N names the N-th group of operands, each of which has a descriptor before it.
static bool read_group(const Instr *assembly, uint64_t number, Word *word)
{
    for (unsigned at = ASM_FIRST_GROUP; at + 1 < assembly->operand_count; number--) {
        const Operand *descriptor = &assembly->operands[at];
        if (descriptor->kind != OPERAND_IMM)
            return false;
        unsigned size = asm_group_size(descriptor->imm);
        if (number == 0) {
            const Operand *value = descriptor + 1;
            word->operand =
                operand_is_reg(value) ? use_operand(value->reg) : imm_operand(value->imm);
            return size == 1 && (operand_is_reg(value) || value->kind == OPERAND_IMM);
        }
        at += 1 + size;
    }
    return false;
}

// v3, s[4:7], or a name such as m0.
static Reg read_reg(Arena *arena, Text text)
{
    if (text.size < 2 || (text.data[0] != 's' && text.data[0] != 'v') ||
        !(is_digit(text.data[1]) || text.data[1] == '['))
        return amdgpu_reg_named(text);
    char file = text.data[0];
    Text rest = {text.data + 1, text.size - 1};
    bool is_range = text_consume(&rest, "[");
    uint64_t first;
    if (!text_to_unsigned(text_take_digits(&rest), &first))
        return NO_REG;
    uint64_t last = first;
    if ((is_range &&
         !(text_consume(&rest, ":") && text_to_unsigned(text_take_digits(&rest), &last) &&
           text_consume(&rest, "]"))) ||
        rest.size || last < first || last > UINT8_MAX)
        return NO_REG;
    Text name = text_format(arena, "%cgpr%u", file, (unsigned)first);
    while (first++ < last)
        name = text_format(arena, "%.*s_%cgpr%u", TEXT_ARG(name), file, (unsigned)first);
    return amdgpu_reg_named(name);
}

static bool read_number(Arena *arena, Text text, Word *word)
{
    const char *digits = text_format(arena, "%.*s", TEXT_ARG(text)).data;
    char *end;
    errno = 0;
    word->is_real = text_contains(text, ".");
    if (word->is_real) {
        float real = (float)strtod(digits, &end);
        int32_t bits;
        memcpy(&bits, &real, sizeof bits);
        word->operand = imm_operand(bits);
    } else {
        word->operand = imm_operand(strtoll(digits, &end, 0));
    }
    return errno == 0 && end == digits + text.size && word->operand.imm >= INT32_MIN &&
           word->operand.imm <= UINT32_MAX;
}

static bool read_word(const Instr *assembly, Text text, Word *word)
{
    Arena *arena = assembly->function->arena;
    uint64_t number;
    if (text_consume(&text, "$"))
        return text_to_unsigned(text, &number) && read_group(assembly, number, word);
    if (text.size && (is_digit(text.data[0]) || text.data[0] == '-'))
        return read_number(arena, text, word);
    word->operand = use_operand(read_reg(arena, text));
    return reg_is_valid(word->operand.reg);
}

// Numbers of other widths have rules of their own in the assembler, unless they are small integers.
static bool suits(const OperandInfo *info, const Word *word)
{
    int64_t value = word->operand.imm;
    if (operand_is_reg(&word->operand))
        return info->target_kind != KIND_IMM;
    if (info->target_kind == KIND_IMM)
        return !word->is_real && value >= 0 && value <= INT16_MAX;
    return info->target_type == VALUE_I32 || info->target_type == VALUE_F32 ||
           (!word->is_real && value >= LEAST_INLINE_INTEGER && value <= GREATEST_INLINE_INTEGER);
}

static bool is_plain_arithmetic(const Function *function, Opcode opcode)
{
    unsigned excluded = OPCODE_BRANCH | OPCODE_CALL | OPCODE_TERMINATOR;
    return isa_encoding(function->subtarget, opcode) && isa_is(opcode, TRAIT_SALU | TRAIT_VALU) &&
           !isa_is(opcode, TRAIT_PACKED | TRAIT_MATRIX | TRAIT_SDWA | TRAIT_DPP) &&
           !(target_opcode_info(function->target, opcode)->properties & excluded);
}

static bool build_form(Instr *assembly, Opcode opcode, const Word *words, unsigned count)
{
    if (!is_plain_arithmetic(assembly->function, opcode))
        return false;
    const OpcodeInfo *info = target_opcode_info(assembly->function->target, opcode);
    Selector s = selector_at(assembly);
    Argument arguments[MOST_WORDS];
    unsigned taken = 0;
    for (unsigned i = 0; i < opcode_operand_count(info); i++) {
        const OperandInfo *operand = &info->operands[i];
        if (operand->target_kind == KIND_IMM && isa_is(opcode, TRAIT_VALU))
            continue;
        bool is_result = i < opcode_result_count(info);
        if (taken == count || operand->tied_to || !suits(operand, &words[taken]) ||
            (is_result && !operand_is_reg(&words[taken].operand)))
            return false;
        Operand given = words[taken].operand;
        arguments[taken++] = is_result ? def(given.reg) : operand_argument(given);
    }
    if (taken != count)
        return false;
    Instr *instr = build_unconstrained(&s, opcode, arguments, count);
    instr->source_offset = assembly->source_offset;
    // The assembler spells a short form's vcc, which is no operand here.
    bool is_right = !isa_find_fault(instr);
    for (unsigned i = instr_explicit_count(instr); i < instr->operand_count; i++)
        is_right &= !amdgpu_regs_overlap(instr_reg(instr, i), (Reg){REG_VCC});
    if (!is_right)
        instr_erase(instr);
    return is_right;
}

// Like the assembler, it takes the short form if that will do.
static bool build_statement(Instr *assembly, Text statement)
{
    Arena *arena = assembly->function->arena;
    Buffer name = {0};
    for (; statement.size && !is_space(statement.data[0]); statement.data++, statement.size--)
        put_char(&name, (char)toupper((unsigned char)statement.data[0]));
    Text mnemonic = buffer_keep(arena, &name);
    Word words[MOST_WORDS] = {0};
    unsigned count = 0;
    if (text_ends_with(statement, ","))
        return false;
    for (statement = text_trim(statement); statement.size; count++)
        if (count == MOST_WORDS ||
            !read_word(assembly, text_trim(text_split(&statement, ',')), &words[count]))
            return false;
    static const char *const suffixes[] = {"", "_e32", "_e64"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (build_form(
                assembly,
                isa_opcode_named(text_format(arena, "%.*s%s", TEXT_ARG(mnemonic), suffixes[i])),
                words, count))
            return true;
    return false;
}

bool amdgpu_expand_inline_assembly(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (instr->opcode != OP_INLINEASM || has_no_code(instr))
            continue;
        if (instr->in_bundle)
            return refuse(function, instr, "this inline assembly");
        for (Text lines = text_of(instr->operands[0].symbol); lines.size;) {
            Text line = text_split(&lines, '\n');
            Text statement = text_trim(text_split(&line, ';'));
            if (statement.size && !build_statement(instr, statement))
                return refuse(function, instr, "inline assembly other than plain arithmetic");
        }
        instr_erase(instr);
    }
    return true;
}
