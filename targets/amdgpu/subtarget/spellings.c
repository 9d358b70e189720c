// Names that AMDGPU's MIR has for numbers.
#include "targets/amdgpu/subtarget/spellings.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

enum { MAX_ASM_CLASSES = 1024 };

// S_DELAY_ALU's immediate is a delay (bits 0-3), a distance (4-6) and a second delay (7-10).
static const char *const delays[] = {"NONE",
                                     "VALU_DEP_1",
                                     "VALU_DEP_2",
                                     "VALU_DEP_3",
                                     "VALU_DEP_4",
                                     "TRANS32_DEP_1",
                                     "TRANS32_DEP_2",
                                     "TRANS32_DEP_3",
                                     "SALU_CYCLE_0",
                                     "SALU_CYCLE_1",
                                     "SALU_CYCLE_2",
                                     "SALU_CYCLE_3",
                                     "SALU_CYCLE_4",
                                     "SALU_CYCLE_5",
                                     "SALU_CYCLE_6",
                                     "SALU_CYCLE_7",
                                     NULL};
static const char *const distances[] = {"SAME",   "NEXT",   "SKIP_1", "SKIP_2", "SKIP_3",
                                        "SKIP_4", "SKIP_5", "SKIP_6", NULL};

static bool is_delay(Opcode opcode)
{
    return opcode == OP_S_DELAY_ALU;
}

static int64_t parse_part(Scanner *in, const char *prefix, const char *const *names)
{
    if (scan_accept_prefix(in, prefix))
        for (int i = 0; names[i]; i++)
            if (scan_accept_prefix(in, names[i]))
                return i;
    scan_fail(in, in->at, "expected '%s' and a name such as '%s'", prefix, names[1]);
}

bool amdgpu_parse_mnemonic(Scanner *in, Opcode opcode, int64_t *value)
{
    if (!is_delay(opcode))
        return false;
    *value = parse_part(in, ".id0_", delays);
    if (scan_char(in, 0) == '_') {
        *value |= parse_part(in, "_skip_", distances) << 4;
        *value |= parse_part(in, "_id1_", delays) << 7;
    }
    scan_move(in, in->at);
    return true;
}

bool amdgpu_put_mnemonic(Buffer *out, const Instr *instr, int64_t value)
{
    if (!is_delay(instr->opcode))
        return false;
    put_format(out, ".id0_%s", delays[value & 15]);
    if (value & 0x7f0)
        put_format(out, "_skip_%s_id1_%s", distances[value >> 4 & 7], delays[value >> 7 & 15]);
    return true;
}

// LLVM's numbers for the classes that a constraint of inline assembly can choose, and for
// all those of one register, which older tests name by numbers that have since moved. LLVM 23
// has dropped those with a '-'.
void amdgpu_put_asm_class(Buffer *out, const Subtarget *subtarget, unsigned number)
{
    static const char small[] =
        "SCC_CLASS VReg_1 VS_16 VGPR_16 "
        "VS_16_Lo128 AGPR_LO16 VGPR_16_Lo128 SReg_LO16 "
        "VS_16_with_hi16 -SGPR_HI16 SGPR_LO16 VS_16_with_hi16_with_lo16_in_SGPR_LO16 "
        "TTMP_LO16 VS_16_with_hi16_with_lo16_in_TTMP_LO16 AV_32 VS_32 "
        "-VS_32_with_hi16 VRegOrLds_32 VGPR_32 VS_32_Lo256 "
        "-VS_32_Lo256_with_hi16 VS_32_Lo128 -VS_32_Lo128_with_hi16 -VRegOrLds_32_and_VS_32_Lo256 "
        "AGPR_32 VGPR_32_Lo256 SRegOrLds_32 SReg_32 "
        "SReg_32_XEXEC_HI SReg_32_XM0 SReg_32_XEXEC SReg_32_XEXEC_HI_and_SReg_32_XM0 "
        "SReg_32_XM0_XEXEC -VRegOrLds_32_and_VS_32_Lo128 VGPR_32_Lo128 SGPR_32 "
        "TTMP_32 Pseudo_SReg_32 -SRegOrLds_32_and_VRegOrLds_32 ";
    static const char *const families[][2] = {
        {"AV", ""},   {"VReg", ""},        {"AV", "_Align2"},         {"VReg", "_Align2"},
        {"AReg", ""}, {"AReg", "_Align2"}, {"VReg", "_Lo256_Align2"}, {"SReg", ""},
        {"SGPR", ""}};
    static const struct {
        uint16_t bits;
        uint16_t numbers[COUNT_OF(families)];
    } tuples[] = {
        {64, {39, 42, 43, 46, 51, 60, 62, 66, 70}},
        {96, {75, 76, 77, 80, 83, 88, 92, 98, 99}},
        {128, {103, 106, 107, 111, 120, 131, 134, 146, 148}},
        {160, {154, 155, 156, 159, 164, 172, 176, 185, 186}},
        {192, {191, 192, 193, 195, 202, 210, 213, 226, 227}},
        {224, {234, 235, 236, 239, 246, 257, 261, 273, 274}},
        {256, {281, 282, 283, 285, 294, 305, 308, 324, 326}},
        {288, {334, 335, 336, 339, 348, 362, 366, 381, 382}},
        {320, {390, 391, 392, 394, 405, 419, 422, 441, 442}},
        {352, {454, 455, 456, 459, 470, 487, 491, 509, 510}},
        {384, {522, 523, 524, 526, 539, 556, 559, 581, 582}},
        {512, {595, 596, 597, 599, 616, 639, 642, 670, 671}},
        {1024, {691, 692, 693, 695, 728, 775, 778, 831, 830}},
    };
    size_t start = out->size;
    Text rest = text_of(small);
    unsigned dropped = 0;
    for (unsigned i = 0; rest.size; i++) {
        Text name = text_split(&rest, ' ');
        if (text_consume(&name, "-") && subtarget->release >= 23)
            dropped++;
        else if (i == number + dropped)
            put_text(out, name);
    }
    for (size_t i = 0; i < COUNT_OF(tuples); i++)
        for (size_t k = 0; k < COUNT_OF(families); k++)
            if (tuples[i].numbers[k] == number + dropped)
                put_format(out, "%s_%u%s", families[k][0], tuples[i].bits, families[k][1]);
    if (out->size == start)
        put_format(out, "RC%u", number);
}

bool amdgpu_asm_class_named(const Subtarget *subtarget, Text name, unsigned *number)
{
    Buffer candidate = {0};
    for (*number = 0; *number < MAX_ASM_CLASSES; ++*number) {
        candidate.size = 0;
        amdgpu_put_asm_class(&candidate, subtarget, *number);
        if (text_equal(buffer_text(&candidate), name))
            break;
    }
    buffer_release(&candidate);
    return *number < MAX_ASM_CLASSES;
}
