// The field packer: turns each operand into a number, and puts its bits where the format says.
#include "targets/amdgpu/codegen/encode/pack.h"

#include "mir/core/module.h"
#include "mir/support/bits.h"
#include "mir/verify/faults.h"

enum {
    CODE_LONG_LITERAL = 254,
    CODE_LITERAL = 255,
    CODE_VGPR = 1 << 8,
    CODE_AGPR = 3 << 8,
    NO_CODE = -1
};

typedef struct {
    const Instr *instr;
    const Subtarget *subtarget;
    const IsaFormat *format;
    PackedInstr *packed;
    int64_t branch_distance;
    uint32_t written[5]; // the bits of each word that operands have decided
    uint64_t literal;
} Packer;

static bool is_only_comments(Text assembly)
{
    while (assembly.size) {
        Text line = text_split(&assembly, '\n');
        if (text_trim(text_split(&line, ';')).size)
            return false;
    }
    return true;
}

bool has_no_code(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    if (opcode == OP_INLINEASM)
        return is_only_comments(text_of(instr->operands[0].symbol));
    bool is_token = opcode >= OP_CONVERGENCECTRL_ENTRY && opcode <= OP_CONVERGENCECTRL_GLUE;
    return is_token || opcode == OP_IMPLICIT_DEF || opcode == OP_KILL || opcode == OP_BUNDLE ||
           opcode == OP_MEMBARRIER || instr_is(instr, OPCODE_DEBUG | OPCODE_LABEL) ||
           isa_is(opcode, TRAIT_META);
}

// A memory instruction on a 16-bit register is the D16 or D16_HI one on the whole register.
static Opcode opcode_for_half(const Instr *instr)
{
    bool is_load = instr_is(instr, OPCODE_LOADS);
    const Operand *data = isa_operand(instr, is_load ? ROLE_VDST : ROLE_VDATA);
    bool is_high = is_high_half(data ? data : isa_operand(instr, ROLE_DATA0));
    Text name = text_of(instr_info(instr)->name);
    name.size -= strlen("_t16");
    const char *tail = text_ends_with(name, "_SADDR") ? "_SADDR"
                       : text_ends_with(name, "_SVS") ? "_SVS"
                       : text_ends_with(name, "_ST")  ? "_ST"
                                                      : "";
    name.size -= strlen(tail);
    bool needs_d16 = (is_load || is_high) && !text_ends_with(name, "_D16");
    return isa_opcode_named(text_format(instr->function->arena, "%.*s%s%s%s", TEXT_ARG(name),
                                        needs_d16 ? "_D16" : "", is_high ? "_HI" : "", tail));
}

Opcode machine_opcode(const Instr *instr)
{
    if (instr->opcode < FIRST_TARGET_OPCODE)
        return NO_OPCODE;
    if (isa_rows[instr->opcode - FIRST_TARGET_OPCODE].encoding_count)
        return instr->opcode;
    return isa_is(instr->opcode, TRAIT_TRUE16) ? opcode_for_half(instr) : NO_OPCODE;
}

static int special_reg_code(const Subtarget *subtarget, Reg reg)
{
    static const uint8_t default_codes[] = {
#define SPECIAL(id, name, first, dwords, group, code) [(first)*2 + ((dwords) > 1)] = (code),
#include "targets/amdgpu/subtarget/special_regs.def"
#undef SPECIAL
    };
    Generation generation = isa_generation(subtarget);
    int code = default_codes[amdgpu_reg_number(reg) * 2 + (amdgpu_reg_dwords(reg) > 1)];
    bool exists = code != 0;
    if (reg.id == REG_M0 || amdgpu_reg_groups(reg) == GROUP_NULL) {
        exists &= reg.id == REG_M0 || generation >= GENERATION_GFX10;
        code ^= generation >= GENERATION_GFX11;
    } else if (amdgpu_regs_overlap(reg, (Reg){REG_FLAT_SCR})) {
        exists = generation >= GENERATION_GFX7 && generation < GENERATION_GFX10;
        code += generation == GENERATION_GFX7 && has_feature(subtarget, FEATURE_CI_INSTS) ? 2 : 0;
    } else if (amdgpu_regs_overlap(reg, (Reg){REG_XNACK_MASK})) {
        exists = generation >= GENERATION_GFX8 && generation < GENERATION_GFX10;
    } else if (amdgpu_regs_overlap(reg, (Reg){REG_TBA}) ||
               amdgpu_regs_overlap(reg, (Reg){REG_TMA})) {
        exists = generation < GENERATION_GFX9;
    } else if (code >= 230 && code < 240) {
        exists = has_feature(subtarget, code < 232 ? FEATURE_GLOBALLY_ADDRESSABLE_SCRATCH
                                                   : FEATURE_APERTURE_REGS);
    }
    return exists ? code : NO_CODE;
}

// NO_CODE if the GPU has no such register.
static int reg_code(const Subtarget *subtarget, Reg reg)
{
    int first = (int)amdgpu_reg_number(reg);
    unsigned end = amdgpu_reg_number(reg) + amdgpu_reg_dwords(reg);
    switch (amdgpu_reg_file(reg)) {
    case FILE_SGPR:
        return end <= amdgpu_sgpr_count(subtarget) ? first : NO_CODE;
    case FILE_VGPR:
        // S_SET_VGPR_MSB gives the higher bits.
        return end <= 256 || has_feature(subtarget, FEATURE_1024_ADDRESSABLE_VGPRS)
                   ? CODE_VGPR + first % 256
                   : NO_CODE;
    case FILE_AGPR:
        return has_feature(subtarget, FEATURE_MAI_INSTS) ? CODE_AGPR + first : NO_CODE;
    case FILE_TTMP:
        if (has_feature(subtarget, FEATURE_16_TRAP_TEMPORARIES))
            return 108 + first;
        return end <= 12 ? 112 + first : NO_CODE;
    case FILE_SPECIAL:
        return special_reg_code(subtarget, reg);
    }
    return NO_CODE;
}

unsigned source_modifiers(const Instr *instr, unsigned source)
{
    const Operand *operand = isa_operand(instr, modifier_roles[source]);
    unsigned bits = operand ? (unsigned)operand->imm : 0;
    // llc selects these for some 16-bit integers, and then leaves them out of the code.
    if (operand && !isa_is(instr->opcode, TRAIT_TRUE16) &&
        instr_info(instr)->operands[operand_index(operand)].target_type == VALUE_I16)
        bits &= ~(unsigned)(SOURCE_NEG | SOURCE_ABS);
    if (is_high_half(isa_operand(instr, source_roles[source])))
        bits |= SOURCE_OP_SEL;
    if (source == 0 && is_high_half(isa_operand(instr, ROLE_VDST)))
        bits |= RESULT_OP_SEL;
    return bits;
}

const SymbolPart *symbol_part(const Operand *operand)
{
    static const SymbolPart parts[] = {
        [0] = {4, ""},
        [SYMBOL_GOTPCREL] = {7, "@gotpcrel"},
        [SYMBOL_GOTPCREL32_LO] = {8, "@gotpcrel32@lo"},
        [SYMBOL_GOTPCREL32_HI] = {9, "@gotpcrel32@hi"},
        [SYMBOL_REL32_LO] = {10, "@rel32@lo"},
        [SYMBOL_REL32_HI] = {11, "@rel32@hi"},
        [SYMBOL_ABS32_LO] = {1, "@abs32@lo"},
        [SYMBOL_ABS32_HI] = {2, "@abs32@hi"},
        [SYMBOL_GOTPCREL64] = {7, "@gotpcrel", true},
        [SYMBOL_REL64] = {5, "@rel64", true},
        [SYMBOL_ABS64] = {3, "@abs64", true},
    };
    bool is_symbol = operand->kind == OPERAND_GLOBAL || operand->kind == OPERAND_EXTERNAL;
    return is_symbol && operand->target_flags < COUNT_OF(parts) &&
                   parts[operand->target_flags].suffix
               ? &parts[operand->target_flags]
               : NULL;
}

Text symbol_name(const Operand *operand)
{
    return operand->kind == OPERAND_GLOBAL ? operand->global->name : text_of(operand->symbol);
}

const Block *branch_target(const Instr *instr)
{
    for (unsigned i = 0; instr && i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_BLOCK)
            return instr->operands[i].block;
    return NULL;
}

bool sets_fixed_field(const Encoding *encoding, Role role)
{
    const IsaFormat *format = &isa_formats[encoding->format];
    for (unsigned i = 0; i < format->field_count; i++)
        if (format->fields[i].role == role && format->fields[i].shift == 0 &&
            format->fields[i].low < 32 * COUNT_OF(encoding->words))
            return encoding->words[format->fields[i].low / 32] >> format->fields[i].low % 32 & 1;
    return false;
}

// Fields may share a bit, as the data and the result do for being accumulators, if they agree.
static bool write_field(Packer *packer, const IsaField *field, uint64_t value)
{
    uint32_t mask = (uint32_t)low_bits_mask(field->width) << field->low % 32;
    uint32_t bits =
        (uint32_t)((field->is_inverted ? ~value : value) >> field->shift) << field->low % 32 & mask;
    uint32_t *word = &packer->packed->words[field->low / 32];
    uint32_t *written = &packer->written[field->low / 32];
    bool agrees = ((*word ^ bits) & mask & *written) == 0;
    *word |= bits;
    *written |= mask;
    return agrees;
}

// `implied` has the bits that the value must have where no field holds them.
static bool place_value(Packer *packer, Role role, int64_t value, uint64_t implied)
{
    uint64_t covered = 0;
    bool fits = true;
    bool is_signed = false;
    for (unsigned i = 0; i < packer->format->field_count; i++) {
        const IsaField *field = &packer->format->fields[i];
        if (field->role != role)
            continue;
        fits &= field->is_dropped || write_field(packer, field, (uint64_t)value);
        covered |= low_bits_mask(field->width) << field->shift;
        is_signed |= field->is_signed || (field->may_be_signed && value < 0);
    }
    // A flag that came from an i1 is -1.
    if (covered == 1 && value == -1)
        return fits;
    if (is_signed)
        return fits && sign_extend((uint64_t)value, log2_ceil(covered)) == value;
    return fits && (((uint64_t)value ^ implied) & ~covered) == 0;
}

static bool place_reg(Packer *packer, const OperandInfo *info, Reg reg)
{
    Opcode opcode = packer->packed->opcode;
    int code = reg_is_physical(reg) ? reg_code(packer->subtarget, reg) : NO_CODE;
    if (code == NO_CODE)
        return false;
    // The first GPU with accumulators cannot fill one from a scalar register.
    if (opcode == OP_V_ACCVGPR_WRITE_B32_e64 && code < CODE_VGPR &&
        !has_feature(packer->subtarget, FEATURE_GFX90A_INSTS))
        return false;
    if (isa_is(opcode, TRAIT_DPP) && code < CODE_VGPR && info->target_role == ROLE_SRC1 &&
        !has_feature(packer->subtarget, FEATURE_DPP_SRC1_SGPR))
        return false;
    if (isa_has_short_fields(opcode) && amdgpu_reg_first_half(reg) % 2)
        code |= 0x80;
    // An SDWA comparison writes vcc unless a flag beside the field says otherwise.
    if (isa_is(opcode, TRAIT_SDWA) && info->target_role == ROLE_SDST)
        code = reg_equal(reg, amdgpu_vcc(packer->subtarget)) ? 0 : code | 0x80;
    // The two results of a dual instruction are one odd and one even register.
    if (info->target_role == ROLE_VDSTY && packer->format->dwords == 2)
        return place_value(packer, ROLE_VDSTY, code,
                           CODE_VGPR | (amdgpu_reg_number(instr_result(packer->instr)) % 2 ^ 1));
    unsigned groups = amdgpu_reg_classes[info->reg_class].target_groups;
    uint64_t implied = groups & GROUP_VGPR ? CODE_VGPR : groups & GROUP_AGPR ? CODE_AGPR : 0;
    // Operands that repeat another need no field.
    Role role = info->target_role;
    return place_value(packer, role, code, implied) || info->tied_to || role == ROLE_VDST1 ||
           role == ROLE_VDST2 || role == ROLE_OLD || role == ROLE_VDST_IN;
}

// Where there are long literals, a short one stands only for a double's high half, or for an
// integer that either extension would give.
static bool needs_long_literal(const Packer *packer, const OperandInfo *info, int64_t value)
{
    if (!has_feature(packer->subtarget, FEATURE_64_BIT_LITERALS))
        return false;
    if (info->target_type == VALUE_F64)
        return (uint32_t)value != 0 || info->target_kind == KIND_LITERAL;
    return info->target_type == VALUE_I64 && (value < 0 || value > INT32_MAX);
}

static bool add_literal(Packer *packer, const OperandInfo *info, const Operand *operand)
{
    const SymbolPart *part = symbol_part(operand);
    if (!part && operand->kind != OPERAND_IMM)
        return false;
    int64_t value = part ? 0 : operand->imm;
    if (part)
        packer->packed->symbol = operand;
    if (part ? part->is_long : needs_long_literal(packer, info, value)) {
        packer->packed->literal_words = 2;
        packer->literal = (uint64_t)value;
        return packer->format->dwords == 1 &&
               has_feature(packer->subtarget, FEATURE_64_BIT_LITERALS);
    }
    // A double's literal is its high half.
    bool is_double = info->target_type == VALUE_F64;
    packer->packed->literal_words = 1;
    packer->literal = (uint64_t)value >> (is_double ? 32 : 0);
    return is_double ? (uint32_t)value == 0 : value >= INT32_MIN && value <= UINT32_MAX;
}

static bool place_constant(Packer *packer, const OperandInfo *info, const Operand *operand)
{
    Opcode opcode = packer->packed->opcode;
    if ((isa_is(opcode, TRAIT_MATRIX) &&
         has_feature(packer->subtarget, FEATURE_MFMA_INLINE_LITERAL_BUG)) ||
        (isa_is(opcode, TRAIT_DPP) && info->target_role == ROLE_SRC1 &&
         !has_feature(packer->subtarget, FEATURE_DPP_SRC1_SGPR)))
        return false;
    uint64_t implied =
        amdgpu_reg_classes[info->reg_class].target_groups & GROUP_VGPR ? CODE_VGPR : 0;
    if (!isa_is_literal(operand))
        return place_value(packer, info->target_role,
                           isa_inline_code(packer->subtarget, info->target_type, operand->imm),
                           implied);
    // A literal that is read in two sizes counts as two scalar values.
    if (packer->packed->literal_words && isa_is(opcode, TRAIT_NARROW_BUS))
        return false;
    unsigned longest = has_feature(packer->subtarget, FEATURE_VOP3_LITERAL) ? 2 : 1;
    bool allows_literal = (info->target_kind == KIND_SSRC || info->target_kind == KIND_VSRC ||
                           info->target_kind == KIND_NO_INLINE) &&
                          packer->format->dwords <= longest;
    return allows_literal && add_literal(packer, info, operand) &&
           place_value(packer, info->target_role,
                       packer->packed->literal_words == 2 ? CODE_LONG_LITERAL : CODE_LITERAL,
                       implied);
}

// From GFX11 on, every export says which lanes are valid.
bool is_implied(const Subtarget *subtarget, Role role)
{
    return role == ROLE_VM && has_feature(subtarget, FEATURE_GFX11_INSTS);
}

int64_t encoded_immediate(const Instr *instr, Role role)
{
    const Operand *operand = isa_operand(instr, role);
    if (!operand || operand->kind != OPERAND_IMM)
        return 0;
    if (role == ROLE_DMASK)
        return operand->imm & 15;
    if (role != ROLE_CPOL || has_feature(instr->function->subtarget, FEATURE_CACHE_SCOPES))
        return operand->imm;
    const Encoding *encoding = isa_encoding(instr->function->subtarget, machine_opcode(instr));
    const IsaFormat *format = &isa_formats[encoding->format];
    uint64_t lacking = low_bits_mask(5);
    for (unsigned i = 0; i < format->field_count; i++)
        if (format->fields[i].role == role)
            lacking &= ~(low_bits_mask(format->fields[i].width) << format->fields[i].shift);
    return operand->imm & ~(int64_t)lacking;
}

static bool place_immediate(Packer *packer, Role role, int64_t value)
{
    for (unsigned source = 0; source < COUNT_OF(modifier_roles); source++)
        if (role == modifier_roles[source])
            value = source_modifiers(packer->instr, source);
    // An atomic that returns has its own bit set already.
    if (role == ROLE_CPOL &&
        sets_fixed_field(isa_encoding(packer->subtarget, packer->packed->opcode), role))
        value |= 1;
    if (is_implied(packer->subtarget, role))
        return true;
    if (role == ROLE_GDS && value && !has_feature(packer->subtarget, FEATURE_GDS))
        return false;
    // A scalar load from a buffer cannot reach before it.
    const Operand *base =
        role == ROLE_OFFSET && value < 0 ? isa_operand(packer->instr, ROLE_SBASE) : NULL;
    if (base && amdgpu_reg_bits(base->reg) == 128)
        return false;
    return place_value(packer, role, value, 0);
}

static bool place_operand(Packer *packer, const OperandInfo *info, const Operand *operand)
{
    if (info->target_kind == KIND_NOTE)
        return true;
    if (operand_is_reg(operand))
        return place_reg(packer, info, operand->reg);
    if (info->target_kind == KIND_LITERAL)
        return add_literal(packer, info, operand);
    if (info->reg_class)
        return place_constant(packer, info, operand);
    if (operand->kind == OPERAND_BLOCK)
        return packer->branch_distance <= INT16_MAX &&
               place_value(packer, info->target_role, packer->branch_distance, 0);
    return operand->kind == OPERAND_IMM &&
           (info->target_kind == KIND_UNUSED ||
            place_immediate(packer, info->target_role,
                            encoded_immediate(packer->instr, info->target_role)));
}

const char *pack_instr(const Instr *instr, int64_t branch_distance, PackedInstr *packed)
{
    const Subtarget *subtarget = instr->function->subtarget;
    *packed = (PackedInstr){instr, machine_opcode(instr), packed->offset};
    if (packed->opcode == NO_OPCODE)
        return "it is a pseudo instruction";
    const Encoding *encoding = isa_encoding(subtarget, packed->opcode);
    if (!encoding)
        return "this GPU does not have it";
    Packer packer = {instr, subtarget, &isa_formats[encoding->format], packed, branch_distance};
    memcpy(packed->words, encoding->words, sizeof encoding->words);
    packed->word_count = packer.format->dwords;

    const OperandInfo *operands = instr_info(instr)->operands;
    for (unsigned i = 0; operands && operands[i].target_role != ROLE_NONE; i++)
        if (!place_operand(&packer, &operands[i], &instr->operands[i]))
            return describe_fault(instr,
                                  instr->operands[i].kind == OPERAND_BLOCK
                                      ? "the block in its %s is too far away"
                                      : "this GPU has no room or no code for its %s",
                                  isa_role_names[operands[i].target_role]);
    for (unsigned i = 0; i < packer.format->field_count; i++) {
        const IsaField *field = &packer.format->fields[i];
        if (field->fallback && isa_operand_index(instr->opcode, field->role) < 0)
            write_field(&packer, field, field->fallback);
    }
    for (unsigned i = 0; i < packed->literal_words; i++)
        packed->words[packed->word_count++] = (uint32_t)(packer.literal >> 32 * i);
    return NULL;
}
