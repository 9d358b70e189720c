// Inserts S_NOP where the hardware, up to gfx9, would otherwise read a register too early.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/finish/steps.h"

// Does `later` depend on `earlier` in a way that the hardware does not check?
typedef bool Dependence(const Instr *earlier, const Instr *later);

static bool touches(const Instr *instr, Reg reg, bool as_result)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_reg(operand) && operand_is_def(operand) == as_result &&
            amdgpu_regs_overlap(operand->reg, reg))
            return true;
    }
    return false;
}

// Does it write a register of these groups that the reader reads?
static bool feeds(const Instr *writer, const Instr *reader, unsigned groups)
{
    for (unsigned i = 0; i < writer->operand_count; i++) {
        const Operand *operand = &writer->operands[i];
        if (operand_is_def(operand) && (amdgpu_reg_groups(operand->reg) & groups) &&
            touches(reader, operand->reg, false))
            return true;
    }
    return false;
}

static bool vector_unit_writes(const Instr *instr, const Operand *operand)
{
    return isa_is(instr->opcode, TRAIT_VALU) && operand && operand_is_reg(operand) &&
           touches(instr, operand->reg, true);
}

static bool scalar_for_vector_memory(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_VECTOR_MEMORY) && isa_is(earlier->opcode, TRAIT_VALU) &&
           feeds(earlier, later, GROUP_SCALAR);
}

// On SI only. For a descriptor, a write by the scalar unit counts too.
static bool scalar_for_scalar_memory(const Instr *earlier, const Instr *later)
{
    if (!isa_is(later->opcode, TRAIT_SMEM) ||
        has_feature(later->function->subtarget, FEATURE_CI_INSTS))
        return false;
    const Operand *base = isa_operand(later, ROLE_SBASE);
    bool is_buffer = base && amdgpu_reg_bits(base->reg) == 128;
    return isa_is(earlier->opcode, TRAIT_VALU | (is_buffer ? TRAIT_SALU : 0)) &&
           feeds(earlier, later, GROUP_SCALAR);
}

static bool lane_number(const Instr *earlier, const Instr *later)
{
    return (later->opcode == OP_V_READLANE_B32 || later->opcode == OP_V_WRITELANE_B32) &&
           vector_unit_writes(earlier, isa_operand(later, ROLE_SRC1));
}

static bool division_flag(const Instr *earlier, const Instr *later)
{
    return (later->opcode == OP_V_DIV_FMAS_F32_e64 || later->opcode == OP_V_DIV_FMAS_F64_e64) &&
           isa_is(earlier->opcode, TRAIT_VALU) && touches(earlier, (Reg){REG_VCC}, true);
}

static bool source_of_other_lanes(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_DPP) && feeds(earlier, later, GROUP_VGPR);
}

static bool exec_of_other_lanes(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_DPP) && isa_is(earlier->opcode, TRAIT_VALU) &&
           feeds(earlier, later, GROUP_EXEC);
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

static bool m0_for_scalar_work(const Instr *earlier, const Instr *later)
{
    if (!isa_is(earlier->opcode, TRAIT_SALU) || !touches(earlier, (Reg){REG_M0}, true))
        return false;
    const Operand *gds = isa_operand(later, ROLE_GDS);
    bool is_plain_move = later->opcode == OP_S_SET_GPR_IDX_ON || later->opcode == OP_S_MOV_B32;
    return (gds && gds->imm) || (isa_is(later->opcode, TRAIT_SALU | TRAIT_INTERP) &&
                                 !is_plain_move && feeds(earlier, later, GROUP_M0));
}

// A store takes a second cycle to read more than 64 bits.
static bool data_of_wide_store(const Instr *earlier, const Instr *later)
{
    if (!isa_is(earlier->opcode, TRAIT_VECTOR_MEMORY) || !instr_is(earlier, OPCODE_STORES))
        return false;
    const Operand *data = isa_operand(earlier, ROLE_VDATA);
    return has_feature(later->function->subtarget, FEATURE_CI_INSTS) && data &&
           amdgpu_reg_bits(data->reg) > 64 && vector_unit_writes(later, data);
}

static const struct {
    Dependence *holds;
    unsigned distance; // the wait states that must lie between the two
} hazards[] = {
    {scalar_for_vector_memory, 5},
    {exec_of_other_lanes, 5},
    {scalar_for_scalar_memory, 4},
    {lane_number, 4},
    {division_flag, 4},
    {source_of_other_lanes, 2},
    {hardware_reg, 2},
    {m0_for_scalar_work, 1},
    {data_of_wide_store, 1},
};

enum { LONGEST_HAZARD = 5, MOST_BLOCKS = 8 };

static unsigned wait_states(const Instr *instr)
{
    return instr->opcode == OP_S_NOP ? 1 + (unsigned)(instr_imm(instr, 0) & 7)
                                     : !has_no_code(instr);
}

// How many wait states `later` lacks, looking back from `earlier`, which is `distance` away.
static unsigned missing_states(const Instr *later, const Block *block, const Instr *earlier,
                               unsigned distance, unsigned blocks)
{
    unsigned missing = 0;
    for (; earlier && distance < LONGEST_HAZARD; earlier = earlier->previous) {
        for (size_t i = 0; i < COUNT_OF(hazards); i++)
            if (hazards[i].distance > distance + missing && hazards[i].holds(earlier, later))
                missing = hazards[i].distance - distance;
        distance += wait_states(earlier);
    }
    if (distance >= LONGEST_HAZARD)
        return missing;
    // Behind a long run of nearly empty blocks, assume the worst.
    if (blocks == MOST_BLOCKS)
        return MAX(missing, LONGEST_HAZARD - distance);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Block *predecessor = block->predecessors.items[i];
        unsigned on_path =
            missing_states(later, predecessor, predecessor->last, distance, blocks + 1);
        missing = MAX(missing, on_path);
    }
    return missing;
}

// With xnack, a run of memory instructions of one kind may be replayed as a whole, so none of them
// may overwrite what any of them reads.
static bool spoils_replay(const Instr *instr)
{
    enum { LONGEST_RUN = 16 };
    uint32_t kind = isa_is(instr->opcode, TRAIT_SMEM) ? TRAIT_SMEM : TRAIT_VECTOR_MEMORY;
    if (!has_feature(instr->function->subtarget, FEATURE_XNACK_SUPPORT) ||
        !isa_is(instr->opcode, kind))
        return false;
    const unsigned any = GROUP_SCALAR | GROUP_VGPR;
    bool has_results = false;
    bool overwrites = feeds(instr, instr, any);
    unsigned length = 0;
    for (const Instr *earlier = instr->previous; earlier && isa_is(earlier->opcode, kind);
         earlier = earlier->previous) {
        has_results |= instr_result_count(earlier) > 0;
        overwrites |= feeds(earlier, instr, any) || feeds(instr, earlier, any) ||
                      feeds(earlier, earlier, any);
        if (++length == LONGEST_RUN)
            return true;
    }
    return (length && overwrites) || (has_results && instr_is(instr, OPCODE_STORES));
}

void insert_nops(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        unsigned missing = missing_states(instr, instr->block, instr->previous, 0, 0);
        if (missing == 0 && !spoils_replay(instr))
            continue;
        Selector s = selector_at(instr);
        build_loose(&s, OP_S_NOP, imm(missing ? missing - 1 : 0));
    }
}
