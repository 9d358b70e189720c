// Inserts S_NOP until every hazard of the tables has the wait states that it needs.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/timing/timing.h"

enum { MOST_PASSES = 16, MOST_BLOCKS = 8 };

// The rows of the tables that apply to one GPU.
typedef struct {
    VEC(const Hazard *) rows;
    unsigned longest; // the most wait states that any of them needs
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

void resolve_hazards(Function *function)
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
