// Names that AMDGPU's MIR has for numbers.
#include "targets/amdgpu/spellings.h"

#include "targets/amdgpu/amdgpu.h"

#include <ctype.h>
#include <strings.h>

// S_DELAY_ALU's immediate is a delay (bits 0-3), a distance (4-6) and a second delay (7-10).
static const char *const delays[] = {
    "NONE", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2",
    "TRANS32_DEP_3", "SALU_CYCLE_0", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3", "SALU_CYCLE_4",
    "SALU_CYCLE_5", "SALU_CYCLE_6", "SALU_CYCLE_7", NULL};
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

// MIR spells classes in lower case, and these comments as in "SReg_32_XM0" or "VReg_64_Align2".
void amdgpu_put_asm_class(Buffer *out, unsigned number)
{
    static const char *const words[] = {"SReg", "VReg", "AReg", "Align2", "Lo128", "Lo256", "with", "and", "in"};
    if (number + 1 >= CLASS_COUNT) {
        put_format(out, "RC%u", number);
        return;
    }
    for (Text rest = text_of(amdgpu_reg_classes[number + 1].name); rest.size > 0;) {
        Text part = text_split(&rest, '_');
        const char *word = NULL;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (strlen(words[i]) == part.size && strncasecmp(words[i], part.data, part.size) == 0)
                word = words[i];
        for (size_t i = 0; i < part.size; i++)
            put_char(out, word ? word[i] : (char)toupper((unsigned char)part.data[i]));
        put_string(out, rest.size > 0 ? "_" : "");
    }
}
