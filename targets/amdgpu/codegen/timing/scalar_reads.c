// GFX12 may keep an old value of a pair of SGPRs that the vector unit has once read. A later write
// to the pair must then be waited for before it is read.
#include "targets/amdgpu/codegen/frame/frame.h"
#include "targets/amdgpu/codegen/timing/timing.h"

enum { VCC_PAIR = 53 };

// A bit for each pair.
typedef struct {
    uint64_t by_scalar_unit;
    uint64_t by_vector_unit;
} Writes;

typedef struct {
    uint64_t at_risk;
    Writes *at_start; // by block number
    bool inserts;
} Guard;

static uint64_t pairs_of(const Instr *instr, bool are_written)
{
    uint64_t pairs = 0;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_reg(operand) || operand_is_def(operand) != are_written)
            continue;
        if (amdgpu_regs_overlap(operand->reg, (Reg){REG_VCC}))
            pairs |= UINT64_C(1) << VCC_PAIR;
        // llc counts every trap temporary as the first pair. A wait too many does no harm.
        if (amdgpu_reg_file(operand->reg) == FILE_TTMP)
            pairs |= 1;
        for (unsigned k = 0;
             amdgpu_reg_file(operand->reg) == FILE_SGPR && k < amdgpu_reg_dwords(operand->reg); k++)
            pairs |= UINT64_C(1) << (amdgpu_reg_number(operand->reg) + k) / 2;
    }
    return pairs;
}

// A call or a return waits for all writes, since the other function knows nothing of them.
static unsigned wait_before(const Instr *instr, Writes *writes)
{
    const uint64_t vcc = UINT64_C(1) << VCC_PAIR;
    bool leaves = instr_is(instr, OPCODE_CALL | OPCODE_RETURN) && instr->opcode != OP_S_ENDPGM;
    uint64_t read = leaves                                           ? UINT64_MAX
                    : isa_is(instr->opcode, TRAIT_SALU | TRAIT_VALU) ? pairs_of(instr, false)
                                                                     : 0;
    unsigned wait = AWAIT_NOTHING;
    if (read & writes->by_scalar_unit) {
        wait &= AWAIT_SCALAR_WRITES;
        writes->by_scalar_unit = 0;
    }
    // The scalar unit waits for the vector unit by itself.
    if (read & writes->by_vector_unit & vcc) {
        wait &= is_valu(instr) || leaves ? AWAIT_VCC_WRITES : AWAIT_NOTHING;
        writes->by_vector_unit &= ~vcc;
    }
    if (read & writes->by_vector_unit) {
        wait &= is_valu(instr) || leaves ? AWAIT_MASK_WRITES : AWAIT_NOTHING;
        writes->by_vector_unit &= vcc;
    }
    return wait;
}

static Writes follow_block(const Guard *guard, Block *block)
{
    Writes writes = guard->at_start[block->number];
    FOR_EACH_INSTR(instr, block) {
        unsigned wait = wait_before(instr, &writes);
        if (wait != AWAIT_NOTHING && guard->inserts) {
            Selector s = selector_at(
                instr_is(instr, OPCODE_TERMINATOR) ? block_first_terminator(block) : instr);
            build_loose(&s, OP_S_WAITCNT_DEPCTR, imm(wait));
        }
        if (isa_is(instr->opcode, TRAIT_SALU | TRAIT_VALU))
            *(is_valu(instr) ? &writes.by_vector_unit : &writes.by_scalar_unit) |=
                pairs_of(instr, true) & guard->at_risk;
    }
    return writes;
}

static bool merge(Writes *into, Writes from)
{
    bool has_changed = (from.by_scalar_unit & ~into->by_scalar_unit) ||
                       (from.by_vector_unit & ~into->by_vector_unit);
    into->by_scalar_unit |= from.by_scalar_unit;
    into->by_vector_unit |= from.by_vector_unit;
    return has_changed;
}

void guard_scalar_reads(Function *function)
{
    if (!function_has(function, FEATURE_VALU_READ_SGPR_HAZARD))
        return;
    Guard guard = {is_entry_point(function) && !function->frame.has_calls ? 0 : UINT64_MAX,
                   ARENA_ARRAY(function->arena, Writes, function->block_count)};
    FOR_EACH_OLD_INSTR(instr, function)
        guard.at_risk |= is_valu(instr) ? pairs_of(instr, false) : 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH_BLOCK(block, function) {
            Writes writes = follow_block(&guard, block);
            for (uint32_t i = 0; i < block->successors.count; i++)
                has_changed |=
                    merge(&guard.at_start[block->successors.items[i].block->number], writes);
        }
    }
    guard.inserts = true;
    FOR_EACH_BLOCK(block, function)
        follow_block(&guard, block);
}
