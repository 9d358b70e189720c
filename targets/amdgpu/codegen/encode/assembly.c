// An instruction's mnemonic and operands in the assembler's syntax.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"

#include <ctype.h>
#include <inttypes.h>

// Where the mnemonic of a dual instruction's second half starts.
#define DUAL_JOINT "_::_"

void put_symbol_name(Buffer *out, Text name)
{
    bool is_plain = name.size > 0 && !is_digit(name.data[0]) && name.data[0] != '.';
    for (size_t i = 0; i < name.size; i++)
        is_plain &=
            isalnum((unsigned char)name.data[i]) || name.data[i] == '_' || name.data[i] == '.';
    if (is_plain) {
        put_text(out, name);
        return;
    }
    put_char(out, '"');
    for (size_t i = 0; i < name.size; i++) {
        unsigned char c = (unsigned char)name.data[i];
        if (iscntrl(c))
            put_format(out, "\\%03o", c);
        else
            put_format(out, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
    put_char(out, '"');
}

// No two functions that have code start at one place.
void put_block_label(Buffer *out, const MachineCode *code, const Block *block)
{
    put_format(out, ".L%" PRIx64 "_%u", code->start, block->number);
}

static void put_special_reg(Buffer *out, Reg reg)
{
    Buffer name = {0};
    amdgpu_put_reg_name(&name,
                        amdgpu_regs(FILE_SPECIAL, amdgpu_reg_number(reg), amdgpu_reg_dwords(reg)));
    Text text = buffer_text(&name);
    if (text_consume(&text, "flat_scr"))
        put_string(out, "flat_scratch");
    else if (text_starts_with(text, "sgpr_null"))
        text = TEXT("null");
    else if (text_ends_with(text, "_lo") &&
             (text_starts_with(text, "src_shared") || text_starts_with(text, "src_private")))
        text.size -= strlen("_lo");
    put_text(out, text);
    buffer_release(&name);
}

static void put_reg(Buffer *out, Reg reg, bool shows_half)
{
    static const char *const prefixes[] = {
        [FILE_AGPR] = "a", [FILE_SGPR] = "s", [FILE_TTMP] = "ttmp", [FILE_VGPR] = "v"};
    RegFile file = amdgpu_reg_file(reg);
    unsigned first = amdgpu_reg_number(reg) % 256;
    if (file == FILE_SPECIAL)
        put_special_reg(out, reg);
    else if (amdgpu_reg_dwords(reg) > 1)
        put_format(out, "%s[%u:%u]", prefixes[file], first, first + amdgpu_reg_dwords(reg) - 1);
    else
        put_format(out, "%s%u", prefixes[file], first);
    if (shows_half && file == FILE_VGPR && amdgpu_reg_bits(reg) == 16)
        put_string(out, amdgpu_reg_first_half(reg) % 2 ? ".h" : ".l");
}

static void put_constant(Buffer *out, const PackedInstr *packed, const Operand *operand)
{
    static const char *const floats[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                         "-2.0", "4.0",  "-4.0", "0.15915494"};
    const Instr *instr = packed->instr;
    unsigned type = instr_info(instr)->operands[operand_index(operand)].target_type;
    if (operand == packed->symbol) {
        put_symbol_name(out, symbol_name(operand));
        put_format(out, "%s%+" PRId64, symbol_part(operand)->suffix, operand->offset);
    } else if (isa_is_literal(operand) && packed->literal_words == 2) {
        put_format(out, "lit64(%#" PRIx64 ")", operand->imm);
    } else if (isa_is_literal(operand) && type == VALUE_F64 &&
               (operand->imm >> 52 & 0x7ff) != 0x7ff) {
        double value;
        memcpy(&value, &operand->imm, sizeof value);
        put_format(out, "%#.17g", value);
    } else if (isa_is_literal(operand)) {
        put_format(out, "%#" PRIx32, packed->words[packed->word_count - 1]);
    } else {
        int code = (int)isa_inline_code(instr->function->subtarget, type, operand->imm);
        if (code >= FIRST_FLOAT_CODE)
            put_string(out, code == FIRST_FLOAT_CODE + 8 && isa_value_bits(type) == 64 &&
                                    type != VALUE_V2F32 && type != VALUE_V2I32
                                ? "0.15915494309189532"
                                : floats[code - FIRST_FLOAT_CODE]);
        else
            put_signed(out, code <= CODE_BELOW_ZERO ? code - CODE_ZERO : CODE_BELOW_ZERO - code);
    }
}

static bool follows_modifiers(const Operand *source)
{
    unsigned index = operand_index(source);
    const OperandInfo *operands = instr_info(source->parent)->operands;
    return index > 0 &&
           text_ends_with(text_of(isa_role_names[operands[index - 1].target_role]), "_modifiers");
}

static void put_source(Buffer *out, const PackedInstr *packed, const Operand *operand, Role role)
{
    bool has_prefixes =
        !isa_is(packed->opcode, TRAIT_PACKED) || isa_is(packed->opcode, TRAIT_MIXED);
    int source = role == ROLE_SRC0 ? 0 : role == ROLE_SRC1 ? 1 : role == ROLE_SRC2 ? 2 : -1;
    unsigned modifiers =
        has_prefixes && source >= 0 ? source_modifiers(packed->instr, (unsigned)source) : 0;
    if (isa_is(packed->opcode, TRAIT_DUAL) && follows_modifiers(operand))
        modifiers = (unsigned)operand[-1].imm;
    // A minus before a number would change the number.
    bool spells_neg =
        (modifiers & SOURCE_NEG) && !(modifiers & SOURCE_ABS) && !operand_is_reg(operand);
    put_string(out, modifiers & SOURCE_SEXT  ? "sext("
                    : spells_neg             ? "neg("
                    : modifiers & SOURCE_NEG ? "-"
                                             : "");
    put_string(out, modifiers & SOURCE_ABS ? "|" : "");
    if (operand_is_reg(operand))
        put_reg(out, operand->reg, isa_is(packed->opcode, TRAIT_TRUE16));
    else
        put_constant(out, packed, operand);
    put_string(out, modifiers & SOURCE_ABS ? "|" : "");
    put_string(out, (modifiers & SOURCE_SEXT) || spells_neg ? ")" : "");
}

static void put_export_target(Buffer *out, unsigned target)
{
    static const struct {
        unsigned first;
        const char *name;
        bool is_numbered;
    } ranges[] = {{32, "param", true}, {21, "dual_src_blend", true},
                  {20, "prim"},        {12, "pos", true},
                  {9, "null"},         {8, "mrtz"},
                  {0, "mrt", true}};
    size_t i = 0;
    while (target < ranges[i].first)
        i++;
    put_string(out, ranges[i].name);
    if (ranges[i].is_numbered)
        put_unsigned(out, target - ranges[i].first);
}

bool exports_source(const Instr *instr, unsigned source)
{
    int64_t enabled = isa_operand(instr, ROLE_EN)->imm;
    return isa_operand(instr, ROLE_COMPR)->imm ? enabled >> 2 * source & 3 : enabled >> source & 1;
}

// Assembly cannot name the register of a source that is off, nor half of a compressed one.
bool has_exact_assembly(const PackedInstr *packed)
{
    const Instr *instr = packed->instr;
    if (!instr || !isa_is(instr->opcode, TRAIT_EXPORT))
        return true;
    for (unsigned source = 0; source < 4; source++)
        if (!exports_source(instr, source) && (packed->words[1] >> 8 * source & 0xff))
            return false;
    int64_t enabled = isa_operand(instr, ROLE_EN)->imm;
    return !isa_operand(instr, ROLE_COMPR)->imm || ((enabled ^ enabled >> 1) & 5) == 0;
}

// A compressed export shows each of its first two sources twice.
static void put_export_source(Buffer *out, const Instr *instr, unsigned source)
{
    unsigned shown = isa_operand(instr, ROLE_COMPR)->imm ? source / 2 : source;
    if (isa_operand(instr, ROLE_EN)->imm >> source & 1)
        put_reg(out, instr_reg(instr, 1 + shown), false);
    else
        put_string(out, "off");
}

// The registers of an image's address, where they are named one by one.
static void put_address_list(Buffer *out, const Instr *instr, unsigned first)
{
    for (unsigned i = first; instr_info(instr)->operands[i].target_role != ROLE_SRSRC; i++) {
        put_string(out, i == first ? "[" : ", ");
        put_reg(out, instr_reg(instr, i), false);
    }
    put_char(out, ']');
}

static void put_immediate(Buffer *out, const Instr *instr, Role role, int64_t value)
{
    static const char *const slots[] = {"p10", "p20", "p0", "invalid"};
    if (role == ROLE_TGT)
        put_export_target(out, (unsigned)value);
    else if (role == ROLE_ATTR)
        put_format(out, "attr%d.%c", (int)value, "xyzw"[isa_operand(instr, ROLE_ATTRCHAN)->imm]);
    else if (isa_is(instr->opcode, TRAIT_INTERP))
        put_string(out, slots[MIN(value, 3)]);
    else if (value > 64)
        put_format(out, "%#" PRIx64, value);
    else
        put_signed(out, value);
}

static void put_operand(Buffer *out, const MachineCode *code, const PackedInstr *packed,
                        unsigned index)
{
    const Instr *instr = packed->instr;
    const Operand *operand = &instr->operands[index];
    const OperandInfo *info = &instr_info(instr)->operands[index];
    if (operand->kind == OPERAND_BLOCK)
        put_block_label(out, code, operand->block);
    else if (isa_is(instr->opcode, TRAIT_EXPORT) && index > 0)
        put_export_source(out, instr, index - 1);
    else if (info->target_role == ROLE_VADDR0 && isa_operand(instr, ROLE_VADDR1))
        put_address_list(out, instr, index);
    else if (info->target_kind == KIND_SYNC)
        put_reg(out, amdgpu_regs(amdgpu_reg_file(operand->reg), amdgpu_reg_number(operand->reg), 1),
                false);
    else if (info->reg_class || info->target_kind == KIND_LITERAL)
        put_source(out, packed, operand, info->target_role);
    else
        put_immediate(out, instr, info->target_role, operand->imm);
}

// The suffix that keeps the assembler from choosing another form.
static const char *form_suffix(const Subtarget *subtarget, Opcode opcode)
{
    if (isa_is(opcode, TRAIT_SDWA | TRAIT_DPP))
        return isa_is(opcode, TRAIT_SDWA)   ? "_sdwa"
               : isa_is(opcode, TRAIT_VOP3) ? "_e64_dpp"
                                            : "_dpp";
    if (isa_encoding(subtarget, isa_short_form(opcode)))
        return "_e64";
    return isa_short_form((Opcode)(opcode + 1)) == opcode ? "_e32" : "";
}

void put_packed_instr(Buffer *out, const MachineCode *code, const PackedInstr *packed)
{
    if (!packed->instr) {
        put_string(out, "s_nop 0");
        return;
    }
    const Subtarget *subtarget = code->function->subtarget;
    const char *mnemonic = isa_encoding(subtarget, packed->opcode)->mnemonic;
    const char *joint = strstr(mnemonic, DUAL_JOINT);
    put_text(out, joint ? text_between(mnemonic, joint) : text_of(mnemonic));
    put_string(out, form_suffix(subtarget, packed->opcode));

    const char *syntax = isa_rows[packed->instr->opcode - FIRST_TARGET_OPCODE].syntax;
    const char *separator = " ";
    for (Text rest = text_of(syntax); rest.size;) {
        Text word = text_split(&rest, ' ');
        if (joint && text_is(word, "::")) {
            put_format(out, " :: %s", joint + strlen(DUAL_JOINT));
            separator = " ";
            continue;
        }
        put_string(out, separator);
        separator = isa_is(packed->opcode, TRAIT_EXPORT) && text_is(word, "%a") ? " " : ", ";
        if (text_consume(&word, "%"))
            put_operand(out, code, packed, (unsigned)(word.data[0] - 'a'));
        else if (text_is(word, "vcc"))
            put_reg(out, amdgpu_vcc(subtarget), false);
        else
            put_text(out, word);
    }
    put_modifiers(out, packed, syntax);
}
