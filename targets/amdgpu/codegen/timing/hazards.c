// Inserts S_NOP where the hardware would otherwise read a register too early.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/timing/timing.h"
#include "targets/amdgpu/select/reserved.h"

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

static bool vector_unit_writes(const Instr *instr, const Operand *operand)
{
    return is_valu(instr) && writes_operand(instr, operand);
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
           isa_is(earlier->opcode, TRAIT_VALU) && instr_writes(earlier, (Reg){REG_VCC});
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
    if (!isa_is(earlier->opcode, TRAIT_SALU) || !instr_writes(earlier, (Reg){REG_M0}))
        return false;
    const Operand *gds = isa_operand(later, ROLE_GDS);
    bool is_plain_move = later->opcode == OP_S_SET_GPR_IDX_ON || later->opcode == OP_S_MOV_B32 ||
                         (isa_is(later->opcode, TRAIT_DS) && gds &&
                          !function_has(later->function, FEATURE_GFX9_INSTS));
    return (instr_events(later) & 1U << EVENT_GLOBAL_SHARE) ||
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
           amdgpu_reg_bits(data->reg) > 64 && vector_unit_writes(later, data);
}

static bool transcendental_result(const Instr *earlier, const Instr *later)
{
    return isa_is(earlier->opcode, TRAIT_TRANSCENDENTAL) && is_valu(later) &&
           !isa_is(later->opcode, TRAIT_TRANSCENDENTAL) && feeds(earlier, later, GROUP_VGPR);
}

// One that may write a part of its result, or whose modifiers look as if it did.
static bool partial_result(const Instr *earlier, const Instr *later)
{
    enum { WHOLE_DWORD = 6 };
    if (!is_valu(earlier) || !is_valu(later))
        return false;
    const Operand *part = isa_operand(earlier, ROLE_DST_SEL);
    bool is_partial = part ? part->imm != WHOLE_DWORD
                           : (isa_operand(earlier, ROLE_OP_SEL) &&
                              (source_modifiers(earlier, 0) & RESULT_OP_SEL)) ||
                                 isa_name_has(earlier->opcode, "_CVT_SCALE") ||
                                 isa_name_has(earlier->opcode, "_CVT_SR");
    return is_partial &&
           (feeds(earlier, later, GROUP_VGPR) || overwrites(earlier, later, GROUP_VGPR));
}

static bool scalar_for_vector_unit(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && is_valu(later) && feeds(earlier, later, GROUP_SCALAR & ~GROUP_EXEC);
}

static bool crosses_lanes(const Instr *instr)
{
    return instr_is(instr, OPCODE_CONVERGENT) && is_valu(instr) &&
           isa_name_has(instr->opcode, "LANE");
}

static bool source_of_one_lane(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && crosses_lanes(later) && later->opcode != OP_V_WRITELANE_B32 &&
           feeds(earlier, later, GROUP_VGPR);
}

static bool source_of_swapped_lanes(const Instr *earlier, const Instr *later)
{
    return source_of_one_lane(earlier, later) && isa_name_has(later->opcode, "PERMLANE");
}

static bool exec_for_one_lane(const Instr *earlier, const Instr *later)
{
    return is_valu(earlier) && crosses_lanes(later) && instr_writes(earlier, (Reg){REG_EXEC});
}

static bool mode_under_float_atomic(const Instr *earlier, const Instr *later)
{
    return later->opcode == OP_S_DENORM_MODE && isa_is(earlier->opcode, TRAIT_ATOMIC) &&
           isa_is(earlier->opcode, TRAIT_VECTOR_MEMORY) && isa_name_has(earlier->opcode, "_F");
}

static bool buffer_after_long_image(const Instr *earlier, const Instr *later)
{
    return isa_is(later->opcode, TRAIT_BUFFER) && isa_is(earlier->opcode, TRAIT_IMAGE) &&
           isa_operand(earlier, ROLE_VADDR5);
}

static bool end_after_global_share(const Instr *earlier, const Instr *later)
{
    return later->opcode == OP_S_ENDPGM && (instr_events(earlier) & 1U << EVENT_GLOBAL_SHARE);
}

#define UP_TO_GFX9 ANY, FEATURE_NO_DATA_DEP_HAZARD

static const Hazard general_hazards[] = {
    {scalar_for_vector_memory, 5, UP_TO_GFX9},
    {exec_of_other_lanes, 5, UP_TO_GFX9},
    {scalar_for_scalar_memory, 4, UP_TO_GFX9},
    {lane_number, 4, UP_TO_GFX9},
    {division_flag, 4, UP_TO_GFX9},
    {source_of_other_lanes, 2, UP_TO_GFX9},
    {hardware_reg, 2, UP_TO_GFX9},
    {m0_for_scalar_work, 1, UP_TO_GFX9},
    {data_of_wide_store, 1, UP_TO_GFX9},
    {data_of_wide_store, 2, FEATURE_GFX940_INSTS, ANY},
    {transcendental_result, 1, FEATURE_GFX940_INSTS, ANY},
    {partial_result, 1, FEATURE_GFX940_INSTS, ANY},
    {scalar_for_vector_unit, 2, FEATURE_GFX940_INSTS, ANY},
    {source_of_one_lane, 1, FEATURE_GFX940_INSTS, ANY},
    {exec_for_one_lane, 4, FEATURE_GFX940_INSTS, ANY},
    {source_of_swapped_lanes, 2, FEATURE_GFX950_INSTS, ANY},
    {mode_under_float_atomic, 3, FEATURE_GFX10, ANY},
    {buffer_after_long_image, 1, FEATURE_NSA_TO_VMEM_BUG, ANY},
    {end_after_global_share, 2, ANY, ANY},
    {0},
};

enum { MOST_PASSES = 16, MOST_BLOCKS = 8 };

// Those of one GPU.
typedef struct {
    VEC(const Hazard *) rows;
    unsigned longest;
} Hazards;

static void add_hazards(Hazards *hazards, const Function *function, const Hazard *table)
{
    for (const Hazard *row = table; row->holds; row++) {
        if ((row->with != ANY && !function_has(function, row->with)) ||
            (row->without != ANY && function_has(function, row->without)))
            continue;
        VEC_PUSH(function->arena, &hazards->rows, row);
        hazards->longest =
            MAX(hazards->longest, row->distance + (row->adds_passes ? MOST_PASSES : 0));
    }
}

static unsigned longest_nop(const Function *function)
{
    return function_has(function, FEATURE_GFX9_INSTS) ? 16 : 8;
}

static unsigned wait_states(const Instr *instr)
{
    return instr->opcode == OP_S_NOP
               ? 1 + (unsigned)instr_imm(instr, 0) % longest_nop(instr->function)
               : !has_no_code(instr);
}

static unsigned needed_distance(const Hazards *hazards, const Instr *earlier, const Instr *later,
                                unsigned least)
{
    for (uint32_t i = 0; i < hazards->rows.count; i++) {
        const Hazard *row = hazards->rows.items[i];
        unsigned distance = row->distance + (row->adds_passes ? matrix_passes(earlier) : 0);
        if (distance > least && row->holds(earlier, later))
            least = distance;
    }
    return least;
}

// How many wait states `later` lacks, looking back from `earlier`, which is `distance` away.
static unsigned missing_states(const Hazards *hazards, const Instr *later, const Block *block,
                               const Instr *earlier, unsigned distance, unsigned blocks)
{
    unsigned missing = 0;
    for (; earlier && distance < hazards->longest; earlier = earlier->previous) {
        missing = needed_distance(hazards, earlier, later, distance + missing) - distance;
        distance += wait_states(earlier);
    }
    if (distance >= hazards->longest)
        return missing;
    // Behind a long run of nearly empty blocks, assume the worst.
    if (blocks == MOST_BLOCKS)
        return MAX(missing, hazards->longest - distance);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Block *predecessor = block->predecessors.items[i];
        unsigned on_path =
            missing_states(hazards, later, predecessor, predecessor->last, distance, blocks + 1);
        missing = MAX(missing, on_path);
    }
    return missing;
}

// In the order of the code, whichever block it is in.
static const Instr *instr_before(const Instr *instr)
{
    const Block *block = instr->block;
    do {
        instr = instr->previous;
        while (!instr && (block = block->previous))
            instr = block->last;
    } while (instr && has_no_code(instr));
    return instr;
}

// With xnack, a run of memory instructions of one kind may be replayed as a whole, so none of them
// may overwrite what any of them reads.
static bool spoils_replay(const Instr *instr)
{
    enum { LONGEST_RUN = 16 };
    uint32_t kind = isa_is(instr->opcode, TRAIT_SMEM) ? TRAIT_SMEM : TRAIT_VECTOR_MEMORY;
    if (!may_replay(instr->function->subtarget) ||
        (kind != TRAIT_SMEM && function_has(instr->function, FEATURE_NO_DATA_DEP_HAZARD)) ||
        !isa_is(instr->opcode, kind))
        return false;
    const unsigned any = GROUP_SCALAR | GROUP_VECTOR;
    bool has_results = false;
    bool spoils = feeds(instr, instr, any);
    unsigned length = 0;
    for (const Instr *earlier = instr_before(instr); earlier && isa_is(earlier->opcode, kind);
         earlier = instr_before(earlier)) {
        has_results |= instr_result_count(earlier) > 0;
        spoils |= feeds(earlier, instr, any) || feeds(instr, earlier, any) ||
                  feeds(earlier, earlier, any);
        if (++length == LONGEST_RUN)
            return true;
    }
    return (length && spoils) || (has_results && instr_is(instr, OPCODE_STORES));
}

static bool has_matrix_work(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (isa_is(instr->opcode, TRAIT_MATRIX) ||
                (is_valu(instr) &&
                 (isa_name_has(instr->opcode, "_DOT") || isa_name_has(instr->opcode, "_ACCVGPR"))))
                return true;
    return false;
}

void mend_hazards(Function *function)
{
    apply_workarounds(function);
    guard_scalar_reads(function);
    Hazards hazards = {0};
    add_hazards(&hazards, function, general_hazards);
    if (function_has(function, FEATURE_MAI_INSTS) && has_matrix_work(function))
        add_hazards(&hazards, function, matrix_hazards);
    FOR_EACH_OLD_INSTR(instr, function) {
        unsigned missing = missing_states(&hazards, instr, instr->block, instr->previous, 0, 0);
        Selector s = selector_at(instr);
        for (missing = MAX(missing, spoils_replay(instr)); missing > 0;
             missing -= MIN(missing, longest_nop(function)))
            build_loose(&s, OP_S_NOP, imm(MIN(missing, longest_nop(function)) - 1));
    }
}
