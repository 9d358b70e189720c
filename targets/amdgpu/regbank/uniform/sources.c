// Where divergence starts on AMDGPU, and where it ends.
#include "targets/amdgpu/regbank/uniform/uniform.h"

// Of names after "llvm.amdgcn.". All lists end in NULL.
static const char *const uniform_prefixes[] = {
    "readfirstlane", "readlane", "icmp",      "fcmp",          "ballot", "if.break",
    "s.getpc",       "s.getreg", "s.memtime", "s.memrealtime", NULL};
static const char *const divergent_prefixes[] = {"workitem.id.",
                                                 "interp.mov",
                                                 "interp.p1",
                                                 "interp.p2",
                                                 "mbcnt.",
                                                 "lds.direct.",
                                                 "lds.param.",
                                                 "ps.live",
                                                 "live.mask",
                                                 "ds.swizzle",
                                                 "ds.ordered.",
                                                 "ds.read.tr",
                                                 "ds.load.tr",
                                                 "permlane16",
                                                 "permlanex16",
                                                 "permlane32",
                                                 "permlane.",
                                                 "mov.dpp",
                                                 "update.dpp",
                                                 "writelane",
                                                 "init.whole.wave",
                                                 "inverse.ballot",
                                                 "dead",
                                                 "mfma.",
                                                 "smfmac.",
                                                 "wmma.",
                                                 "swmmac.",
                                                 "global.load.tr",
                                                 "global.atomic.",
                                                 "flat.atomic.",
                                                 "if",
                                                 "else",
                                                 "loop",
                                                 NULL};

static const char *const uniform_since_23[] = {"s.quadmask", "s.wqm", NULL};
static const char *const divergent_since_23[] = {"permlane64",
                                                 "set.inactive",
                                                 "ds.add.gs.reg.rtn",
                                                 "ds.sub.gs.reg.rtn",
                                                 "ds.atomic.barrier.arrive.rtn",
                                                 NULL};

static bool starts_with_any(Text name, const char *const *prefixes)
{
    while (*prefixes && !text_starts_with(name, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static Uniformity uniformity_of_intrinsic(const Instr *instr)
{
    Text name = text_of(intrinsic_name(instr));
    text_consume(&name, "llvm.amdgcn.");
    if (starts_with_any(name, uniform_prefixes))
        return UNIFORM_ALWAYS;
    if (is_since_23(instr->function) && starts_with_any(name, uniform_since_23))
        return UNIFORM_ALWAYS;
    if (is_since_23(instr->function) && starts_with_any(name, divergent_since_23))
        return UNIFORM_NEVER;
    if (text_contains(name, ".rtz."))
        return UNIFORM_WITH_SOURCES;
    return starts_with_any(name, divergent_prefixes) || text_contains(name, "buffer.atomic.")
               ? UNIFORM_NEVER
               : UNIFORM_WITH_SOURCES;
}

// Each lane has private memory of its own, and a flat address may point there.
static bool may_load_private_memory(const Instr *load)
{
    for (unsigned i = 0; i < load->memory_count; i++)
        if (load->memory[i]->address_space == SPACE_PRIVATE ||
            load->memory[i]->address_space == SPACE_FLAT)
            return true;
    return load->memory_count == 0;
}

// Lanes take turns at an atomic operation, so each sees another value.
static bool is_atomic(Opcode opcode)
{
    return strstr(target_opcode_info(&amdgpu_target, opcode)->name, "ATOMIC") != NULL;
}

static Uniformity uniformity_of_generic(const Instr *instr)
{
    switch (instr->opcode) {
    case G_LOAD:
    case G_ZEXTLOAD:
    case G_SEXTLOAD:
        return may_load_private_memory(instr) ? UNIFORM_NEVER : UNIFORM_WITH_SOURCES;
    case G_AMDGPU_WHOLE_WAVE_FUNC_SETUP:
        return UNIFORM_NEVER;
    default:
        if (instr_intrinsic(instr))
            return uniformity_of_intrinsic(instr);
        return instr_is(instr, OPCODE_STORES) && is_atomic(instr->opcode) ? UNIFORM_NEVER
                                                                          : UNIFORM_WITH_SOURCES;
    }
}

static bool is_read(const Operand *operand)
{
    return operand_is_use(operand) && !(operand->reg_flags & REG_UNDEF);
}

static bool is_virtual_result(const Operand *operand)
{
    return operand_is_def(operand) && reg_is_virtual(operand->reg);
}

static bool has_vector_register(const Instr *instr, bool (*counts)(const Operand *))
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        RegBankId bank = counts(&instr->operands[i]) ? operand_bank(instr, i) : BANK_NONE;
        if (bank != BANK_NONE && bank != BANK_SGPR)
            return true;
    }
    return false;
}

static Uniformity uniformity_of(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_V_READLANE_B32:
    case OP_V_READFIRSTLANE_B32:
        return UNIFORM_ALWAYS;
    case OP_SI_IF:
    case OP_SI_ELSE:
    case OP_SI_LOOP:
    case OP_SI_IF_BREAK:
    case OP_V_WRITELANE_B32:
        return UNIFORM_NEVER;
    case OP_INLINEASM:
        if (is_since_23(instr->function) && has_vector_register(instr, is_virtual_result))
            return UNIFORM_NEVER;
        return has_vector_register(instr, is_read) ? UNIFORM_NEVER : UNIFORM_WITH_SOURCES;
    case OP_COPY:
        if (!reg_is_physical(instr_reg(instr, 1)))
            return UNIFORM_WITH_SOURCES;
        return operand_bank(instr, 1) == BANK_SGPR ? UNIFORM_ALWAYS : UNIFORM_NEVER;
    default:
        if (instr_is(instr, OPCODE_GENERIC))
            return uniformity_of_generic(instr);
        return has_vector_register(instr, is_read) ? UNIFORM_NEVER : UNIFORM_WITH_SOURCES;
    }
}

const UniformityTarget amdgpu_uniformity = {uniformity_of, is_sgpr};

static void note_lane_mask(bool *is_lane_mask, Reg mask)
{
    if (reg_is_virtual(mask))
        is_lane_mask[reg_index(mask)] = true;
}

const bool *find_numeric_lane_masks(const Function *function)
{
    bool *is_lane_mask = ARENA_ARRAY(function->arena, bool, function->regs.count);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            bool is_break = instr_intrinsic(instr) == INTRINSIC_AMDGCN_IF_BREAK &&
                            intrinsic_has_shape(instr, "v=vv");
            if (is_break)
                note_lane_mask(is_lane_mask, intrinsic_argument(instr, 1));
            if (is_break || instr->opcode == OP_SI_IF || instr->opcode == OP_SI_ELSE)
                note_lane_mask(is_lane_mask, instr_result(instr));
        }
    }
    return is_lane_mask;
}
