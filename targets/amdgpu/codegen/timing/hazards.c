// The hazards that wait states mend: where the hardware would read a register too early. Each
// function asks whether `later` depends on `earlier` in one such way.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/timing/timing.h"

static bool shares_result(const Instr *writer, const Instr *other, unsigned groups,
                          bool (*touches)(const Instr *, Reg))
{
    for (unsigned i = 0; i < writer->operand_count; i++) {
        const Operand *operand = &writer->operands[i];
        if (!operand_is_def(operand) || !(amdgpu_reg_groups(operand->reg) & groups))
            continue;
        if (touches(other, amdgpu_reg_bits(operand->reg) == 16 ? reg_dword(operand->reg, 0)
                                                               : operand->reg))
            return true;
    }
    return false;
}

bool feeds(const Instr *writer, const Instr *reader, unsigned groups)
{
    return shares_result(writer, reader, groups, instr_reads);
}

bool overwrites(const Instr *writer, const Instr *other, unsigned groups)
{
    return shares_result(writer, other, groups, instr_writes);
}

bool writes_operand(const Instr *instr, const Operand *operand)
{
    return operand && operand_is_reg(operand) && instr_writes(instr, operand->reg);
}

static bool valu_writes(const Instr *instr, const Operand *operand)
{
    return is_valu(instr) && writes_operand(instr, operand);
}

static bool sgpr_for_vmem(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_VECTOR_MEMORY) && valu_feeds(earlier, later, GROUP_SCALAR);
}

// On SI only. For a descriptor, a write by the scalar unit counts too.
static bool sgpr_for_smem(const Instr *earlier, const Instr *later)
{
    if (!isa_is(later->opcode, TRAIT_SMEM) ||
        has_feature(later->function->subtarget, FEATURE_CI_INSTS))
        return false;
    const Operand *base = isa_operand(later, ROLE_SBASE);
    bool is_buffer = base && amdgpu_reg_bits(base->reg) == 128;
    return isa_is(earlier->opcode, TRAIT_VALU | (is_buffer ? TRAIT_SALU : 0)) &&
           feeds(earlier, later, GROUP_SCALAR);
}

static bool lane_select(const Instr *earlier, const Instr *later)
{
    return (later->opcode == OP_V_READLANE_B32 || later->opcode == OP_V_WRITELANE_B32) &&
           valu_writes(earlier, isa_operand(later, ROLE_SRC1));
}

static bool vcc_for_div_fmas(const Instr *earlier, const Instr *later)
{
    return (later->opcode == OP_V_DIV_FMAS_F32_e64 || later->opcode == OP_V_DIV_FMAS_F64_e64) &&
           is_valu(earlier) && instr_writes(earlier, (Reg){REG_VCC});
}

static bool source_of_dpp(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_DPP) && feeds(earlier, later, GROUP_VGPR);
}

static bool exec_of_dpp(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_DPP) && valu_feeds(earlier, later, GROUP_EXEC);
}

static bool sets_hardware_reg(Opcode opcode)
{
    return opcode == OP_S_SETREG_B32 || opcode == OP_S_SETREG_B32_mode ||
           opcode == OP_S_SETREG_IMM32_B32 || opcode == OP_S_SETREG_IMM32_B32_mode;
}

static bool hardware_reg(const Instr *earlier, const Instr *later)
{
    return sets_hardware_reg(earlier->opcode) &&
           (sets_hardware_reg(later->opcode) || later->opcode == OP_S_GETREG_B32 ||
            later->opcode == OP_S_GETREG_B32_const);
}

static bool m0_after_salu(const Instr *earlier, const Instr *later)
{
    if (!isa_is(earlier->opcode, TRAIT_SALU) || !instr_writes(earlier, (Reg){REG_M0}))
        return false;
    const Operand *gds = isa_operand(later, ROLE_GDS);
    bool is_plain_move = later->opcode == OP_S_SET_GPR_IDX_ON || later->opcode == OP_S_MOV_B32 ||
                         (isa_is(later->opcode, TRAIT_DS) && gds &&
                          !function_has(later->function, FEATURE_GFX9_INSTS));
    return (instr_events(later) & 1U << EVENT_GDS) ||
           (isa_is(later->opcode, TRAIT_SALU | TRAIT_INTERP | TRAIT_DIRECT | TRAIT_DS) &&
            !is_plain_move && feeds(earlier, later, GROUP_M0));
}

// A store takes a second cycle to read more than 64 bits.
static bool data_of_wide_store(const Instr *earlier, const Instr *later)
{
    if (!isa_is(earlier->opcode, TRAIT_VECTOR_MEMORY) || !instr_is(earlier, OPCODE_STORES))
        return false;
    const Operand *data = isa_operand(earlier, ROLE_VDATA);
    return has_feature(later->function->subtarget, FEATURE_CI_INSTS) && data &&
           amdgpu_reg_bits(data->reg) > 64 && valu_writes(later, data);
}

static bool transcendental_result(const Instr *earlier, const Instr *later)
{
    return isa_is(earlier->opcode, TRAIT_TRANSCENDENTAL) && is_valu(later) &&
           !isa_is(later->opcode, TRAIT_TRANSCENDENTAL) && feeds(earlier, later, GROUP_VGPR);
}

// The earlier instruction may write only a part of its result, or has modifiers that look so.
static bool partial_result(const Instr *earlier, const Instr *later)
{
    if (!is_valu(earlier) || !is_valu(later))
        return false;
    const Operand *part = isa_operand(earlier, ROLE_DST_SEL);
    bool is_partial = part ? part->imm != SDWA_DWORD
                           : (isa_operand(earlier, ROLE_OP_SEL) &&
                              (source_modifiers(earlier, 0) & RESULT_OP_SEL)) ||
                                 isa_name_has(earlier->opcode, "_CVT_SCALE") ||
                                 isa_name_has(earlier->opcode, "_CVT_SR");
    return is_partial &&
           (feeds(earlier, later, GROUP_VGPR) || overwrites(earlier, later, GROUP_VGPR));
}

static bool sgpr_for_valu(const Instr *earlier, const Instr *later)
{
    return is_valu(later) && valu_feeds(earlier, later, GROUP_SCALAR & ~GROUP_EXEC);
}

static bool crosses_lanes(const Instr *instr)
{
    return instr_is(instr, OPCODE_CONVERGENT) && is_valu(instr) &&
           isa_name_has(instr->opcode, "LANE");
}

static bool source_of_one_lane(const Instr *earlier, const Instr *later)
{
    return crosses_lanes(later) && later->opcode != OP_V_WRITELANE_B32 &&
           valu_feeds(earlier, later, GROUP_VGPR);
}

static bool source_of_swapped_lanes(const Instr *earlier, const Instr *later)
{
    return source_of_one_lane(earlier, later) && isa_name_has(later->opcode, "PERMLANE");
}

static bool exec_for_one_lane(const Instr *earlier, const Instr *later)
{
    return crosses_lanes(later) && valu_writes_exec(earlier);
}

static bool denorm_mode_after_fp_atomic(const Instr *earlier, const Instr *later)
{
    return later->opcode == OP_S_DENORM_MODE && isa_is(earlier->opcode, TRAIT_ATOMIC) &&
           isa_is(earlier->opcode, TRAIT_VECTOR_MEMORY) && isa_name_has(earlier->opcode, "_F");
}

static bool buffer_after_nsa(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_BUFFER) && isa_is(earlier->opcode, TRAIT_IMAGE) &&
           isa_operand(earlier, ROLE_VADDR5);
}

static bool end_after_gds(const Instr *earlier, const Instr *later)
{
    return later->opcode == OP_S_ENDPGM && (instr_events(earlier) & 1U << EVENT_GDS);
}

#define UP_TO_GFX9 ANY, FEATURE_NO_DATA_DEP_HAZARD

const Hazard general_hazards[] = {
    {sgpr_for_vmem, 5, UP_TO_GFX9},
    {exec_of_dpp, 5, UP_TO_GFX9},
    {sgpr_for_smem, 4, UP_TO_GFX9},
    {lane_select, 4, UP_TO_GFX9},
    {vcc_for_div_fmas, 4, UP_TO_GFX9},
    {source_of_dpp, 2, UP_TO_GFX9},
    {hardware_reg, 2, UP_TO_GFX9},
    {m0_after_salu, 1, UP_TO_GFX9},
    {data_of_wide_store, 1, UP_TO_GFX9},
    {data_of_wide_store, 2, FEATURE_GFX940_INSTS, ANY},
    {transcendental_result, 1, FEATURE_GFX940_INSTS, ANY},
    {partial_result, 1, FEATURE_GFX940_INSTS, ANY},
    {sgpr_for_valu, 2, FEATURE_GFX940_INSTS, ANY},
    {source_of_one_lane, 1, FEATURE_GFX940_INSTS, ANY},
    {exec_for_one_lane, 4, FEATURE_GFX940_INSTS, ANY},
    {source_of_swapped_lanes, 2, FEATURE_GFX950_INSTS, ANY},
    {denorm_mode_after_fp_atomic, 3, FEATURE_FP_ATOMIC_TO_DENORM_MODE_HAZARD, ANY},
    {buffer_after_nsa, 1, FEATURE_NSA_TO_VMEM_BUG, ANY},
    {end_after_gds, 2, ANY, ANY},
    {0},
};
