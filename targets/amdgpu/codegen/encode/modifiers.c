// The words that follow an instruction's operands in assembly, such as `offset:16 glc`.
#include "targets/amdgpu/codegen/encode/pack.h"

#include <inttypes.h>

// One bit of each source's modifiers, and perhaps the result's, unless all have the default.
static void put_bit_list(Buffer *out, const Instr *instr, const char *name, unsigned bit,
                         bool by_default, bool with_result)
{
    bool bits[4];
    unsigned count = 0;
    bool differs = false;
    for (; count < 3 &&
           (isa_operand(instr, source_roles[count]) || isa_operand(instr, modifier_roles[count]));
         count++)
        bits[count] = (source_modifiers(instr, count) & bit) != 0;
    if (with_result)
        bits[count++] = (source_modifiers(instr, 0) & RESULT_OP_SEL) != 0;
    for (unsigned i = 0; i < count; i++)
        differs |= bits[i] != by_default;
    for (unsigned i = 0; differs && i < count; i++)
        put_format(out, "%s%s%s%d%s", i ? "" : " ", i ? "" : name, i ? "," : ":[", bits[i],
                   i + 1 < count ? "" : "]");
}

static void put_half_selections(Buffer *out, const Instr *instr)
{
    Opcode opcode = instr->opcode;
    bool is_scaled = isa_operand(instr, ROLE_BLGP) && isa_operand(instr, ROLE_SCALE_SRC0);
    bool is_packed = isa_is(opcode, TRAIT_PACKED);
    bool is_mixed = isa_is(opcode, TRAIT_MIXED);
    if (!isa_is(opcode, TRAIT_VOP3) || isa_is(opcode, TRAIT_TRUE16))
        return;
    put_bit_list(out, instr, "op_sel", SOURCE_OP_SEL, false,
                 !is_packed && !is_scaled &&
                     (isa_is(opcode, TRAIT_DPP) || !instr_is(instr, OPCODE_CONVERGENT)));
    if (is_scaled ||
        (is_packed && isa_operand(instr, ROLE_OP_SEL_HI) && !isa_is(opcode, TRAIT_MATRIX)))
        put_bit_list(out, instr, "op_sel_hi", SOURCE_OP_SEL_HI, is_packed && !is_mixed, false);
    if (is_packed && !is_mixed) {
        put_bit_list(out, instr, "neg_lo", SOURCE_NEG, false, false);
        put_bit_list(out, instr, "neg_hi", SOURCE_NEG_HI, false, false);
    }
}

static void put_hint_and_scope(Buffer *out, const Instr *instr, unsigned policy)
{
    static const char *const loads[] = {"RT",    "NT",    "HT",    "LU",
                                        "NT_RT", "RT_NT", "NT_HT", "RESERVED"};
    static const char *const stores[] = {"RT",    "NT",    "HT",    "WB",
                                         "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
    static const char *const atomics[] = {"RT",         "RETURN",   "NT",         "NT_RETURN",
                                          "CASCADE_RT", "RESERVED", "CASCADE_NT", "RESERVED"};
    static const char *const scopes[] = {"CU", "SE", "DEV", "SYS"};
    unsigned hint = policy & 7;
    unsigned scope = policy >> 3 & 3;
    bool is_store = instr_is(instr, OPCODE_STORES);
    if (policy & POLICY_SCALE_OFFSET)
        put_string(out, " scale_offset");
    if (hint && isa_is(instr->opcode, TRAIT_ATOMIC))
        put_format(out, " th:TH_ATOMIC_%s", atomics[hint]);
    else if (hint)
        put_format(out, " th:TH_%s_%s", is_store ? "STORE" : "LOAD",
                   hint == 3 && scope == 3 ? "BYPASS" : (is_store ? stores : loads)[hint]);
    if (scope)
        put_format(out, " scope:SCOPE_%s", scopes[scope]);
}

static void put_cache_policy(Buffer *out, const Instr *instr, unsigned policy)
{
    static const char *const names[] = {"glc", "slc", "dlc", "", "scc"};
    static const char *const gfx940_names[] = {"sc0", "nt", "", "", "sc1"};
    const Subtarget *subtarget = instr->function->subtarget;
    if (has_feature(subtarget, FEATURE_CACHE_SCOPES)) {
        put_hint_and_scope(out, instr, policy);
        return;
    }
    bool is_gfx940 =
        has_feature(subtarget, FEATURE_GFX940_INSTS) && !isa_is(instr->opcode, TRAIT_SMEM);
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        if (policy >> bit & 1)
            put_format(out, " %s", (is_gfx940 ? gfx940_names : names)[bit]);
}

static void put_dpp_control(Buffer *out, const Subtarget *subtarget, unsigned control)
{
    static const char *const row_moves[] = {"row_shl", "row_shr",   "row_ror",  NULL,
                                            NULL,      "row_share", "row_xmask"};
    static const char *const wave_moves[] = {"wave_shl:1", "wave_rol:1", "wave_shr:1",
                                             "wave_ror:1"};
    static const char *const others[] = {"row_mirror", "row_half_mirror", "row_bcast:15",
                                         "row_bcast:31"};
    unsigned kind = control / 16 - 16;
    if (control < 256)
        put_format(out, " quad_perm:[%u,%u,%u,%u]", control & 3, control >> 2 & 3, control >> 4 & 3,
                   control >> 6);
    else if (kind == 3 || kind == 4)
        put_format(out, " %s", kind == 3 ? wave_moves[control >> 2 & 3] : others[control & 3]);
    else if (kind == 5 && has_feature(subtarget, FEATURE_GFX90A_INSTS))
        put_format(out, " row_newbcast:%u", control & 15);
    else
        put_format(out, " %s:%u", kind < COUNT_OF(row_moves) ? row_moves[kind] : "reserved",
                   control & 15);
}

static void put_modifier(Buffer *out, const Instr *instr, Role role, int64_t value)
{
    static const char *const selections[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                             "WORD_0", "WORD_1", "DWORD",  "RESERVED"};
    static const char *const unused_modes[] = {"PAD", "SEXT", "PRESERVE", "RESERVED"};
    static const char *const scalings[] = {"", " mul:2", " mul:4", " div:2"};
    static const char *const dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                             "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    const char *name = isa_role_names[role];
    switch (role) {
    case ROLE_DST_SEL:
    case ROLE_SRC0_SEL:
    case ROLE_SRC1_SEL:
        put_format(out, " %s:%s", name, selections[value]);
        break;
    case ROLE_DST_UNUSED:
        put_format(out, " %s:UNUSED_%s", name, unused_modes[value]);
        break;
    case ROLE_OMOD:
        put_string(out, scalings[value]);
        break;
    case ROLE_DPP_CTRL:
        put_dpp_control(out, instr->function->subtarget, (unsigned)value);
        break;
    case ROLE_DPP8:
        for (unsigned lane = 0; lane < 8; lane++)
            put_format(out, "%s%d", lane ? "," : " dpp8:[", (int)(value >> 3 * lane & 7));
        put_char(out, ']');
        break;
    case ROLE_FI:
        if (isa_operand(instr, ROLE_DPP8) ? value == DPP8_FETCHES_INACTIVE : value != 0)
            put_string(out, " fi:1");
        break;
    case ROLE_DIM:
        put_format(out, " dim:SQ_RSRC_IMG_%s", dimensions[value & 7]);
        break;
    case ROLE_R128:
        if (value)
            put_string(out, has_feature(instr->function->subtarget, FEATURE_R128_A16) ? " a16"
                                                                                      : " r128");
        break;
    case ROLE_WAIT_EXP:
    case ROLE_WAIT_VDST:
    case ROLE_WAIT_VA_VDST:
    case ROLE_WAIT_VM_VSRC:
    case ROLE_ROW_MASK:
    case ROLE_BANK_MASK:
    case ROLE_FORMAT:
        put_format(out, " %s:%" PRId64, name, value);
        break;
    case ROLE_UNORM:
    case ROLE_A16:
    case ROLE_TFE:
    case ROLE_LWE:
    case ROLE_DA:
    case ROLE_D16:
    case ROLE_HIGH:
    case ROLE_MATRIX_A_REUSE:
    case ROLE_MATRIX_B_REUSE:
    case ROLE_CLAMP:
    case ROLE_GDS:
    case ROLE_COMPR:
    case ROLE_VM:
        if (value && !is_implied(instr->function->subtarget, role))
            put_format(out, " %s", name);
        break;
    default:
        // An offset of 0 beside a scalar one chooses another encoding than none does.
        if (value || isa_is(instr->opcode, TRAIT_SMEM))
            put_format(out, " %s:%" PRId64, name, role == ROLE_BOUND_CTRL ? 1 : value);
    }
}

// A load whose mnemonic does not say so has `lds` behind its cache policy, and the one store has it
// where others have `gds`.
static bool says_lds_at(const Instr *instr, const Encoding *encoding, Role place)
{
    if (instr->opcode == OP_BUFFER_STORE_LDS_DWORD)
        return place == ROLE_GDS;
    return place == ROLE_LDS && isa_is(instr->opcode, TRAIT_DIRECT) &&
           !strstr(encoding->mnemonic, "_lds");
}

void put_modifiers(Buffer *out, const PackedInstr *packed, const char *syntax)
{
    // In the order that the assembler wants.
    static const Role roles[] = {
        // clang-format off
        ROLE_DMASK, ROLE_DIM, ROLE_UNORM, ROLE_FORMAT, ROLE_IDXEN, ROLE_OFFEN, ROLE_ADDR64, ROLE_DONE,
        ROLE_OFFSET, ROLE_OFFSET0, ROLE_OFFSET1, ROLE_GDS, ROLE_CPOL, ROLE_LDS, ROLE_R128, ROLE_A16,
        ROLE_TFE, ROLE_LWE, ROLE_DA, ROLE_D16, ROLE_COMPR, ROLE_VM, ROLE_ROW_EN, ROLE_INDEX_KEY,
        ROLE_MATRIX_A_FMT, ROLE_MATRIX_B_FMT, ROLE_MATRIX_A_SCALE, ROLE_MATRIX_B_SCALE,
        ROLE_MATRIX_A_SCALE_FMT, ROLE_MATRIX_B_SCALE_FMT, ROLE_MATRIX_A_REUSE, ROLE_MATRIX_B_REUSE,
        ROLE_BITOP3, ROLE_HIGH, ROLE_OP_SEL, ROLE_CBSZ, ROLE_ABID, ROLE_BLGP, ROLE_BYTE_SEL,
        ROLE_CLAMP, ROLE_OMOD, ROLE_SCALE_SEL, ROLE_DST_SEL, ROLE_DST_UNUSED, ROLE_SRC0_SEL,
        ROLE_SRC1_SEL, ROLE_DPP8, ROLE_DPP_CTRL, ROLE_ROW_MASK, ROLE_BANK_MASK, ROLE_BOUND_CTRL,
        ROLE_FI, ROLE_WAIT_EXP, ROLE_WAIT_VDST, ROLE_WAIT_VA_VDST, ROLE_WAIT_VM_VSRC,
        // clang-format on
    };
    const Instr *instr = packed->instr;
    const Encoding *encoding = isa_encoding(instr->function->subtarget, packed->opcode);
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        Role role = roles[i];
        int index = isa_operand_index(instr->opcode, role);
        if (role == ROLE_OP_SEL)
            put_half_selections(out, instr);
        else if (role == ROLE_CPOL)
            put_cache_policy(out, instr,
                             (unsigned)encoded_immediate(instr, role) |
                                 sets_fixed_field(encoding, role));
        else if (role == ROLE_LDS || (role == ROLE_GDS && isa_is(instr->opcode, TRAIT_DIRECT)))
            put_string(out, says_lds_at(instr, encoding, role) ? " lds" : "");
        else if (index >= 0 && !strstr(syntax, (char[]){'%', (char)('a' + index), '\0'}))
            put_modifier(out, instr, role, encoded_immediate(instr, role));
        else if (index < 0 && role != ROLE_OFFSET && sets_fixed_field(encoding, role))
            put_format(out, " %s", isa_role_names[role]);
    }
}
