// Hazards that wait states do not mend. Each lasts from one instruction until another clears it.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/timing/timing.h"

typedef struct {
    FeatureId feature;
    bool (*is_affected)(const Instr *later);
    Dependence *holds;
    Dependence *clears;
    unsigned window; // how many vector instructions clear it too; 0 if none do
    Opcode remedy;
    unsigned operand;
    bool is_for_wave64;
    bool follows; // the remedy goes behind the later instruction
} Workaround;

// Past this many instructions, the search assumes the worst.
enum { LONGEST_SEARCH = 256 };

static bool writes_scalar(const Instr *instr)
{
    return overwrites(instr, instr, GROUP_SCALAR);
}

static bool is_scalar_write(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_SALU | TRAIT_SMEM) && instr_result_count(instr) > 0;
}

static bool is_mask_write(const Instr *instr)
{
    return is_valu(instr) && writes_scalar(instr);
}

static bool overwrites_memory_source(const Instr *earlier, const Instr *later)
{
    return is_memory_access(earlier) && (feeds(later, earlier, GROUP_SCALAR | GROUP_VGPR) ||
                                         overwrites(later, earlier, GROUP_VGPR));
}

static bool has_read_sources(const Instr *instr, const Instr *later)
{
    (void)later;
    return awaits(instr, AWAIT_MEMORY_READS) ||
           (instr->opcode == OP_S_WAITCNT && instr_imm(instr, 0) == 0);
}

static bool overwrites_scalar_load_source(const Instr *earlier, const Instr *later)
{
    return isa_is(earlier->opcode, TRAIT_SMEM) && feeds(later, earlier, GROUP_SCALAR);
}

static bool follows_scalar_loads(const Instr *instr, const Instr *later)
{
    enum { LGKMCNT_FIELD = 0x3f00 };
    (void)later;
    return (isa_is(instr->opcode, TRAIT_SALU) && instr_result_count(instr) > 0) ||
           (instr->opcode == OP_S_WAITCNT && !(instr_imm(instr, 0) & LGKMCNT_FIELD));
}

static bool reads_exec(const Instr *earlier, const Instr *later)
{
    (void)later;
    return !is_valu(earlier) && instr_reads(earlier, (Reg){REG_EXEC});
}

static bool has_written_scalars(const Instr *instr, const Instr *later)
{
    (void)later;
    return awaits(instr, AWAIT_SCALAR_WRITES);
}

static bool is_permutation(const Instr *instr)
{
    return is_valu(instr) && isa_name_has(instr->opcode, "PERMLANE");
}

static bool compares_into_exec(const Instr *earlier, const Instr *later)
{
    (void)later;
    return valu_writes_exec(earlier);
}

static bool is_other_memory_before_branch(const Instr *earlier, const Instr *later)
{
    return is_memory_access(earlier) &&
           isa_is(earlier->opcode, TRAIT_DS) != isa_is(later->opcode, TRAIT_DS) &&
           (earlier->block != later->block || !instr_comes_before(earlier, later));
}

static bool is_same_memory_or_wait(const Instr *instr, const Instr *later)
{
    return (instr->opcode == OP_S_WAITCNT_VSCNT && instr_imm(instr, 1) == 0) ||
           (is_memory_access(instr) && !isa_is(instr->opcode, TRAIT_FLAT) &&
            isa_is(instr->opcode, TRAIT_DS) == isa_is(later->opcode, TRAIT_DS));
}

static bool transcendental_source(const Instr *earlier, const Instr *later)
{
    return isa_is(earlier->opcode, TRAIT_TRANSCENDENTAL) && feeds(earlier, later, GROUP_VGPR);
}

static bool has_written_vectors(const Instr *instr, const Instr *later)
{
    (void)later;
    return is_memory_access(instr) || isa_is(instr->opcode, TRAIT_EXPORT) ||
           awaits(instr, AWAIT_VECTOR_WRITES);
}

// A source from before a change of exec, beside one from after it.
static bool source_across_exec(const Instr *earlier, const Instr *later)
{
    if (!valu_feeds(earlier, later, GROUP_VGPR))
        return false;
    const Instr *instr = earlier->next;
    while (instr && instr != later && !instr_writes(instr, (Reg){REG_EXEC}))
        instr = instr->next;
    return instr != later;
}

static bool writes_any_scalar(const Instr *instr)
{
    return isa_is(instr->opcode, TRAIT_SALU | TRAIT_VALU) &&
           overwrites(instr, instr, GROUP_SCALAR & ~(GROUP_EXEC | GROUP_M0));
}

static bool overwrites_mask(const Instr *earlier, const Instr *later)
{
    const Operand *mask = isa_operand(earlier, ROLE_SRC2);
    bool is_mask =
        mask && instr_info(earlier)->operands[operand_index(mask)].target_kind == KIND_MASK;
    return is_valu(earlier) &&
           (is_mask ? writes_operand(later, mask)
                    : instr_reads(earlier, (Reg){REG_VCC}) && instr_writes(later, (Reg){REG_VCC}));
}

// In a sparse instruction the third source has the indices.
static bool factor_from_matrix(const Instr *earlier, const Instr *later)
{
    return is_matrix(earlier) && (writes_operand(earlier, isa_operand(later, ROLE_SRC0)) ||
                                  writes_operand(earlier, isa_operand(later, ROLE_SRC1)) ||
                                  (isa_operand(later, ROLE_ACCUMULATOR) &&
                                   writes_operand(earlier, isa_operand(later, ROLE_SRC2))));
}

#define AWAIT(what) OP_S_WAITCNT_DEPCTR, (what)

static const Workaround workarounds[] = {
    {FEATURE_VMEM_TO_SCALAR_WRITE_HAZARD, is_scalar_write, overwrites_memory_source,
     has_read_sources, 1, AWAIT(AWAIT_MEMORY_READS)},
    {FEATURE_SMEM_TO_VECTOR_WRITE_HAZARD, is_mask_write, overwrites_scalar_load_source,
     follows_scalar_loads, 0, OP_S_MOV_B32},
    {FEATURE_VCMPX_EXEC_WAR_HAZARD, valu_writes_exec, reads_exec, has_written_scalars, 0,
     AWAIT(AWAIT_SCALAR_WRITES)},
    {FEATURE_VCMPX_PERMLANE_HAZARD, is_permutation, compares_into_exec, NULL, 1, OP_V_MOV_B32_e32},
    {FEATURE_LDS_BRANCH_VMEM_WAR_HAZARD, is_memory_access, is_other_memory_before_branch,
     is_same_memory_or_wait, 0, OP_S_WAITCNT_VSCNT},
    {FEATURE_VALU_TRANS_USE_HAZARD, is_valu, transcendental_source, has_written_vectors, 6,
     AWAIT(AWAIT_VECTOR_WRITES)},
    {FEATURE_VALU_PARTIAL_FORWARDING_HAZARD, is_valu, source_across_exec, has_written_vectors, 9,
     AWAIT(AWAIT_VECTOR_WRITES), .is_for_wave64 = true},
    {FEATURE_VALU_MASK_WRITE_HAZARD, writes_any_scalar, overwrites_mask, NULL, 0,
     AWAIT(AWAIT_SCALAR_WRITES &AWAIT_VCC_WRITES &AWAIT_MASK_WRITES), .is_for_wave64 = true,
     .follows = true},
    {FEATURE_GFX11_INSTS, is_matrix, factor_from_matrix, NULL, 1, OP_V_NOP_e32},
    {FEATURE_GFX11_INSTS, is_parameter_load, overwrites_memory_source, has_read_sources, 1,
     AWAIT(AWAIT_MEMORY_READS)},
};

typedef struct {
    const Workaround *row;
    const Instr *later;
    unsigned steps;
    const Instr **searched_for; // by block number
} Search;

static bool finds_hazard(Search *search, const Block *block, const Instr *earlier, unsigned vectors)
{
    const Workaround *row = search->row;
    for (; earlier; earlier = earlier->previous) {
        if (row->holds(earlier, search->later) || ++search->steps > LONGEST_SEARCH)
            return true;
        vectors += is_valu(earlier);
        if ((row->window && vectors >= row->window) ||
            (row->clears && row->clears(earlier, search->later)))
            return false;
    }
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Block *predecessor = block->predecessors.items[i];
        // Within a window, a shorter way to the block may still come.
        if (row->window <= 1 && search->searched_for[predecessor->number] == search->later)
            continue;
        search->searched_for[predecessor->number] = search->later;
        if (++search->steps > LONGEST_SEARCH ||
            finds_hazard(search, predecessor, predecessor->last, vectors))
            return true;
    }
    return false;
}

static void build_remedy(const Workaround *row, Instr *instr)
{
    Selector s = selector_at(instr);
    if (row->follows)
        builder_move_after(&s.builder, instr);
    const Reg null = {REG_SGPR_NULL};
    if (row->remedy == OP_S_MOV_B32)
        build_loose(&s, row->remedy, def(null), imm(0));
    else if (row->remedy == OP_S_WAITCNT_VSCNT)
        build_loose(&s, row->remedy, operand_argument(flagged_reg_operand(null, REG_UNDEF)),
                    imm(0));
    else if (row->remedy == OP_V_MOV_B32_e32)
        build_loose(&s, row->remedy, def(isa_operand(instr, ROLE_SRC0)->reg),
                    use(isa_operand(instr, ROLE_SRC0)->reg));
    else if (row->remedy == OP_V_NOP_e32)
        build_bare(&s.builder, row->remedy);
    else
        build_loose(&s, row->remedy, imm(row->operand));
}

static void apply_workaround(Function *function, const Workaround *row)
{
    Search search = {row, .searched_for =
                              ARENA_ARRAY(function->arena, const Instr *, function->block_count)};
    FOR_EACH_OLD_INSTR(instr, function) {
        search.later = instr;
        search.steps = 0;
        if (row->is_affected(instr) && finds_hazard(&search, instr->block, instr->previous, 0))
            build_remedy(row, instr);
    }
}

// gfx90a reads the VGPR behind the amount of a 64-bit shift too, so the wave must own that one.
static void use_vgpr_after_amount(Instr *instr)
{
    enum { GRANULE = 8 };
    const Operand *amount =
        isa_is(instr->opcode, TRAIT_NARROW_BUS) ? isa_operand(instr, ROLE_SRC0) : NULL;
    if (amount && operand_is_reg(amount) && operand_file(amount) == FILE_VGPR &&
        amdgpu_reg_number(amount->reg) % GRANULE == GRANULE - 1)
        instr_add(instr, flagged_reg_operand(reg_dword(amount->reg, 1), REG_IMPLICIT | REG_UNDEF));
}

// Shaders run at priority 2, and give way for a moment after each run of exports.
static void yield_after_exports(Function *function)
{
    enum { NORMAL_PRIORITY = 2 };
    bool exports = false;
    FOR_EACH_OLD_INSTR(instr, function) {
        if (!isa_is(instr->opcode, TRAIT_EXPORT) ||
            (instr->next && isa_is(instr->next->opcode, TRAIT_EXPORT)))
            continue;
        exports = true;
        bool goes_on = !instr->next || instr->next->opcode != OP_S_ENDPGM;
        Selector s = selector_in(instr->block, instr->next);
        build_loose(&s, OP_S_SETPRIO, imm(0));
        if (goes_on)
            build_loose(&s, OP_S_WAITCNT_EXPCNT, use((Reg){REG_SGPR_NULL}), imm(0));
        for (unsigned i = 0; i < 2; i++)
            build_loose(&s, OP_S_NOP, imm(0));
        if (goes_on)
            build_loose(&s, OP_S_SETPRIO, imm(NORMAL_PRIORITY));
    }
    Selector s = selector_in(function->first_block, function->first_block->first);
    if (amdgpu_is_shader(function->ir) && !text_is(function->ir->calling_convention, "amdgpu_cs") &&
        (exports || function->frame.has_calls))
        build_loose(&s, OP_S_SETPRIO, imm(NORMAL_PRIORITY));
}

void apply_workarounds(Function *function)
{
    for (size_t i = 0; i < COUNT_OF(workarounds); i++)
        if (function_has(function, workarounds[i].feature) &&
            !(workarounds[i].is_for_wave64 && function_has(function, FEATURE_WAVEFRONTSIZE32)))
            apply_workaround(function, &workarounds[i]);
    if (function_has(function, FEATURE_REQUIRED_EXPORT_PRIORITY))
        yield_after_exports(function);
    if (function_has(function, FEATURE_GFX90A_INSTS) &&
        !function_has(function, FEATURE_GFX940_INSTS))
        FOR_EACH_OLD_INSTR(instr, function)
            use_vgpr_after_amount(instr);
}
