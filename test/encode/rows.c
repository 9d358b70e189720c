// Prints MIR with a function for each opcode that a GPU can encode, used with varied operands.
//   rows GPU FEATURES
#include "mir/core/edit.h"
#include "mir/support/bits.h"
#include "mir/text/writer.h"
#include "targets/amdgpu/codegen/encode/pack.h"

#include <stdio.h>

enum { VARIATIONS = 3, ATTEMPTS = 400 };

typedef struct {
    Function *function;
    uint64_t seed;
    Opcode opcode;
    unsigned next_vector; // registers are handed out in order, so that none overlap
    bool uses_accumulators;
} Chooser;

static unsigned choose(Chooser *chooser, unsigned count)
{
    chooser->seed = hash_mix(chooser->seed, 1);
    return (unsigned)((chooser->seed >> 16) % count);
}

#define CHOOSE_FROM(chooser, ...) \
    ((const int64_t[]){           \
        __VA_ARGS__})[choose(chooser, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))]

static Reg choose_vector_reg(Chooser *chooser, Role role, RegFile file, unsigned bits)
{
    // The halves of a dual instruction need registers of different banks.
    bool is_second_half = text_ends_with(text_of(isa_role_names[role]), "y");
    unsigned first = (unsigned)round_up(chooser->next_vector, 4);
    first += isa_is(chooser->opcode, TRAIT_DUAL)
                 ? 2U * is_second_half +
                       (role == ROLE_VDSTY && !strstr(isa_info(chooser->opcode)->name, "_e96"))
                 : choose(chooser, 3);
    Reg reg = amdgpu_regs(file, first, (bits + 31) / 32);
    chooser->next_vector = first + amdgpu_reg_dwords(reg);
    return bits == 16 ? amdgpu_reg_part(reg, choose(chooser, 2) ? SUB_REG_HI16 : SUB_REG_LO16)
                      : reg;
}

static Reg choose_scalar_reg(Chooser *chooser, unsigned bits)
{
    unsigned dwords = (bits + 31) / 32;
    if (dwords <= 2 && isa_is(chooser->opcode, TRAIT_SALU) && choose(chooser, 4) == 0)
        return (Reg){(uint32_t)(dwords == 2
                                    ? CHOOSE_FROM(chooser, REG_VCC, REG_VCC, REG_EXEC)
                                    : CHOOSE_FROM(chooser, REG_VCC_LO, REG_VCC_HI, REG_M0))};
    return amdgpu_sgprs(choose(chooser, 20) * 4 + (dwords == 1 ? choose(chooser, 4) : 0), dwords);
}

static int64_t choose_constant(Chooser *chooser, unsigned type)
{
    if (isa_is(chooser->opcode, TRAIT_MATRIX) || choose(chooser, 2))
        return CHOOSE_FROM(chooser, 0, 1, 37, 64, -1, -16);
    switch (type) {
    case VALUE_F16:
    case VALUE_V2F16:
        return CHOOSE_FROM(chooser, 0x3c00, 0xc400, 0x3118, 0x4248);
    case VALUE_BF16:
    case VALUE_V2BF16:
        return CHOOSE_FROM(chooser, 0x3f80, 0xc080, 0x4248);
    case VALUE_I16:
    case VALUE_V2I16:
        return CHOOSE_FROM(chooser, 65, 0x1234);
    case VALUE_F64:
        return CHOOSE_FROM(chooser, 0x3ff0000000000000, 0x3fc45f306dc9c882, 0x4059000000000000);
    case VALUE_I64:
        return CHOOSE_FROM(chooser, 0x4000000000000000, 65, 0x12345678);
    default:
        return CHOOSE_FROM(chooser, 0x3f000000, 0xc0800000, 0x3e22f983, 65, 0x12345678, -17);
    }
}

static int64_t choose_source_modifiers(Chooser *chooser, const OperandInfo *info)
{
    Opcode opcode = chooser->opcode;
    bool is_float = info->target_type == VALUE_F16 || info->target_type == VALUE_F32 ||
                    info->target_type == VALUE_F64 || info->target_type == VALUE_BF16;
    bool selects_halves =
        isa_operand_index(opcode, ROLE_OP_SEL) >= 0 && !isa_is(opcode, TRAIT_TRUE16 | TRAIT_FAKE16);
    if (isa_is(opcode, TRAIT_PACKED) && isa_value_bits(info->target_type) == 64)
        return 0;
    if (isa_is(opcode, TRAIT_MATRIX) || strstr(isa_info(opcode)->name, "_DOT"))
        return isa_is(opcode, TRAIT_MATRIX | TRAIT_PACKED) ? SOURCE_OP_SEL_HI : 0;
    if (isa_is(opcode, TRAIT_PACKED))
        return choose(chooser, 16) &
               (isa_info(opcode)->properties & OPCODE_FP_EXCEPTIONS ? 15 : 12);
    if (isa_is(opcode, TRAIT_SDWA) && !is_float)
        return strstr(isa_info(opcode)->name, "LDEXP") || strstr(isa_info(opcode)->name, "8_sdwa")
                   ? 0
                   : choose(chooser, 2) * SOURCE_SEXT;
    unsigned half = selects_halves && isa_value_bits(info->target_type) == 16 ? SOURCE_OP_SEL : 0;
    return choose(chooser, 8) & ((is_float ? SOURCE_NEG | SOURCE_ABS : 0) | half);
}

static int64_t choose_cache_policy(Chooser *chooser)
{
    const Subtarget *subtarget = chooser->function->subtarget;
    bool returns = sets_fixed_field(isa_encoding(subtarget, chooser->opcode), ROLE_CPOL);
    if (!(isa_info(chooser->opcode)->properties & (OPCODE_LOADS | OPCODE_STORES)))
        return 0;
    if (has_feature(subtarget, FEATURE_CACHE_SCOPES))
        return choose(chooser, 3) << 3 | (isa_is(chooser->opcode, TRAIT_ATOMIC) ? returns : 0);
    if (isa_is(chooser->opcode, TRAIT_ATOMIC))
        return choose(chooser, 2) << 1 | returns;
    return choose(chooser, 8) | choose(chooser, 2) * has_feature(subtarget, FEATURE_GFX940_INSTS)
                                    << 4;
}

// As many channels as the data has registers.
static int64_t choose_channels(const Chooser *chooser, const Instr *instr)
{
    const char *name = isa_info(chooser->opcode)->name;
    if (strstr(name, "GATHER") || strstr(name, "MSAA_LOAD_V") || strstr(name, "nortn"))
        return 1;
    return (1 << MIN(amdgpu_reg_dwords(instr_reg(instr, 0)), 4U)) - 1;
}

// The names of some matrix instructions say how many bits the elements of two sources have.
static int64_t format_in_name(Opcode opcode, size_t source)
{
    const char *formats = strstr(isa_info(opcode)->name, "F8F6F4_f");
    return formats ? '8' - formats[strlen("F8F6F4_f") + 3 * source] : 0;
}

static int64_t choose_immediate(Chooser *chooser, const Instr *instr, const OperandInfo *info)
{
    switch (info->target_role) {
    case ROLE_SRC0_MODIFIERS:
    case ROLE_SRC1_MODIFIERS:
    case ROLE_SRC2_MODIFIERS:
        return choose_source_modifiers(chooser, info);
    case ROLE_ACCUMULATOR_MODIFIERS:
        return 0;
    case ROLE_CPOL:
        return choose_cache_policy(chooser);
    case ROLE_OFFSET:
        return strstr(isa_info(chooser->opcode)->name, "_ci")
                   ? 4096
                   : CHOOSE_FROM(chooser, 0, 4, 252, 2044, 4092, 65532, -8);
    case ROLE_DMASK:
        return choose_channels(chooser, instr);
    case ROLE_DIM:
        return choose(chooser, 8);
    case ROLE_UNORM:
        return 1;
    case ROLE_FI:
        return isa_operand_index(chooser->opcode, ROLE_DPP8) < 0 ? choose(chooser, 2)
                                                                 : 0xe9 + choose(chooser, 2);
    case ROLE_A16:
        return isa_operand_index(chooser->opcode, ROLE_DMASK) < 0
                   ? strstr(isa_info(chooser->opcode)->name, "_a16") != NULL
                   : choose(chooser, 2);
    case ROLE_CBSZ:
    case ROLE_MATRIX_A_FMT:
        return format_in_name(chooser->opcode, 0);
    case ROLE_BLGP:
    case ROLE_MATRIX_B_FMT:
        return format_in_name(chooser->opcode, 1);
    case ROLE_BITOP3:
    case ROLE_DPP8:
        return choose(chooser, 256);
    case ROLE_BYTE_SEL:
        return choose(chooser, 4);
    case ROLE_DPP_CTRL:
        if (isa_rows[chooser->opcode - FIRST_TARGET_OPCODE].feature == FEATURE_DPP_64BIT)
            return 0x151;
        return CHOOSE_FROM(chooser, 0x1b, 0x101, 0x11f, 0x128, 0x140, 0x141);
    case ROLE_DST_SEL:
        return isa_operand_index(chooser->opcode, ROLE_ACCUMULATOR) < 0 ? choose(chooser, 7) : 6;
    case ROLE_SRC0_SEL:
    case ROLE_SRC1_SEL:
    case ROLE_SIMM16:
    case ROLE_OFFSET0:
    case ROLE_OFFSET1:
    case ROLE_ROW_MASK:
    case ROLE_BANK_MASK:
    case ROLE_ATTR:
        return choose(chooser, 7);
    case ROLE_CLAMP:
        return has_feature(chooser->function->subtarget, FEATURE_INT_CLAMP_INSTS) ||
                       strstr(isa_info(chooser->opcode)->name, "V_ADD_F")
                   ? choose(chooser, 2)
                   : 0;
    case ROLE_EN:
        return 15;
    case ROLE_OMOD:
    case ROLE_ATTRCHAN:
    case ROLE_TGT:
    case ROLE_FORMAT:
        return choose(chooser, 4);
    case ROLE_COMPR:
    case ROLE_R128:
    case ROLE_TFE:
    case ROLE_D16:
    case ROLE_MATRIX_A_SCALE_FMT:
    case ROLE_MATRIX_B_SCALE_FMT:
    case ROLE_DST_UNUSED:
        return 0;
    default:
        return info->target_kind == KIND_UNUSED ? 0 : choose(chooser, 2);
    }
}

static Operand choose_operand(Chooser *chooser, const Instr *instr, unsigned index)
{
    const OpcodeInfo *opcode = instr_info(instr);
    const OperandInfo *info = &opcode->operands[index];
    const RegClassInfo *reg_class =
        &amdgpu_reg_classes[isa_operand_class(instr->function->subtarget, instr->opcode, index)];
    unsigned flags = index < opcode_result_count(opcode) ? REG_DEF : REG_UNDEF;
    unsigned groups = reg_class->target_groups;
    bool takes_constants = opcode_operand_letter(opcode, index) == '_' &&
                           info->target_kind != KIND_MASK && info->target_role != ROLE_SCALE_SRC0 &&
                           info->target_role != ROLE_SCALE_SRC1;
    if (info->target_kind == KIND_BLOCK && !instr_is(instr, OPCODE_BRANCH))
        return imm_operand(4);
    if (info->target_role == ROLE_SDST && strstr(opcode->name, "S_WAITCNT"))
        return use_operand((Reg){REG_SGPR_NULL});
    if (info->target_role == ROLE_SDST && isa_is(instr->opcode, TRAIT_SDWA) && choose(chooser, 2))
        return def_operand(amdgpu_vcc(instr->function->subtarget));
    if (info->target_kind == KIND_LITERAL)
        return imm_operand(0x1234);
    if (info->tied_to)
        return flagged_reg_operand(instr_reg(instr, info->tied_to - 1U), flags);
    if (info->target_kind == KIND_BLOCK)
        return block_operand(instr->function->first_block);
    if (info->target_kind == KIND_CONSTANT ||
        (groups && takes_constants && choose(chooser, 4) == 0))
        return imm_operand(choose_constant(chooser, info->target_type));
    // The constant bus of a dual instruction is easily full.
    if (isa_is(instr->opcode, TRAIT_DUAL) && (groups & GROUP_VGPR) &&
        (info->target_role != ROLE_SRC0X || strstr(opcode->name, "CNDMASK")))
        groups &= ~(unsigned)GROUP_SCALAR;
    if (!groups)
        return imm_operand(choose_immediate(chooser, instr, info));
    if ((groups & GROUP_SCALAR) && (!(groups & GROUP_VGPR) || choose(chooser, 3) == 0))
        return flagged_reg_operand(choose_scalar_reg(chooser, reg_class->bits), flags);
    bool is_accumulator =
        (groups & GROUP_AGPR) && (chooser->uses_accumulators || !(groups & GROUP_VGPR));
    return flagged_reg_operand(choose_vector_reg(chooser, info->target_role,
                                                 is_accumulator ? FILE_AGPR : FILE_VGPR,
                                                 reg_class->bits),
                               flags);
}

// NULL if the verifier or the encoder refuses what came of it.
static Instr *attempt(Chooser *chooser)
{
    unsigned count = opcode_operand_count(isa_info(chooser->opcode));
    Instr *instr = instr_create(chooser->function, chooser->opcode, count);
    chooser->next_vector = choose(chooser, 140);
    chooser->uses_accumulators = !isa_is(chooser->opcode, TRAIT_ATOMIC) && choose(chooser, 2);
    for (unsigned i = 0; i < count; i++)
        instr_add(instr, choose_operand(chooser, instr, i));
    instr_add_implicit_operands(instr);
    PackedInstr packed = {0};
    return isa_find_fault(instr) || pack_instr(instr, 0, &packed) ? NULL : instr;
}

// Each instruction has its own block, as it may be a terminator. False if no operands suit.
static bool put_row(Buffer *out, Chooser *chooser)
{
    put_format(out, "---\nname: %s\nbody: |\n", isa_info(chooser->opcode)->name);
    unsigned made = 0;
    unsigned wanted = isa_is(chooser->opcode, TRAIT_IMAGE | TRAIT_DUAL) ? 1 : VARIATIONS;
    for (unsigned i = 0; i < ATTEMPTS && made < wanted; i++) {
        const Instr *instr = attempt(chooser);
        if (!instr)
            continue;
        put_format(out, "  bb.%u:\n    ", made++);
        put_instr(out, instr);
        put_char(out, '\n');
    }
    put_format(out, "  bb.%u:\n...\n", made);
    return made > 0;
}

// The assembler knows 16-bit operands in one of two spellings at a time.
static bool is_spelt_here(const Subtarget *subtarget, Opcode opcode)
{
    return !isa_is(opcode,
                   has_feature(subtarget, FEATURE_REAL_TRUE16) ? TRAIT_FAKE16 : TRAIT_TRUE16);
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    Subtarget subtarget;
    if (argc != 3)
        return 2;
    amdgpu_resolve_subtarget(&subtarget, TEXT("amdgcn"), text_of(argv[1]), text_of(argv[2]),
                             &diagnostics);
    Chooser chooser = {function_create(&arena, &subtarget), 1};
    block_create(chooser.function, NULL);
    Buffer out = {0};
    int status = 0;
    for (chooser.opcode = FIRST_TARGET_OPCODE; chooser.opcode < END_OF_OPCODES; chooser.opcode++) {
        if (!isa_encoding(&subtarget, chooser.opcode) ||
            !is_spelt_here(&subtarget, chooser.opcode) || put_row(&out, &chooser))
            continue;
        fprintf(stderr, "no operands suit %s\n", isa_info(chooser.opcode)->name);
        status = 1;
    }
    fwrite(out.data, 1, out.size, stdout);
    buffer_release(&out);
    arena_release(&arena);
    return status;
}
