// Finds scalar registers that would have to hold different values for different lanes. Lanes leave
// a divergent loop at different times, and reach a join by different ways, while a scalar register
// only has what was written to it last.
#include "mir/analysis/cycles.h"
#include "targets/amdgpu/codegen/pipeline/steps.h"

enum { DEEPEST_SEARCH = 6 };

static bool is_scalar_reg(const Function *function, Reg reg)
{
    return reg_is_virtual(reg) && amdgpu_is_scalar_class(reg_info(function, reg)->reg_class);
}

// NULL for an undefined or physical register.
static const Instr *origin_of(const Operand *operand)
{
    const Function *function = operand->parent->function;
    const Instr *def = operand_is_reg(operand) ? reg_def(function, operand->reg) : NULL;
    for (unsigned depth = 0; def && def->opcode == OP_COPY && depth < DEEPEST_SEARCH; depth++) {
        const Instr *source = reg_def(function, instr_reg(def, 1));
        if (!source)
            break;
        def = source;
    }
    return def;
}

static bool masks_out_running_lanes(const Instr *instr)
{
    return instr && (instr->opcode == OP_S_ANDN2_B64 || instr->opcode == OP_S_ANDN2_B32) &&
           operand_is_reg(&instr->operands[2]) &&
           (amdgpu_reg_groups(instr_reg(instr, 2)) & GROUP_EXEC);
}

// Is it a lane mask that takes the bits of the lanes that do not run from an earlier one?
static bool keeps_idle_lanes(const Instr *instr)
{
    if (instr->opcode == OP_S_OR_B64 || instr->opcode == OP_S_OR_B32)
        return masks_out_running_lanes(origin_of(&instr->operands[1])) ||
               masks_out_running_lanes(origin_of(&instr->operands[2]));
    return instr->opcode == OP_SI_IF_BREAK || masks_out_running_lanes(instr);
}

static const Instr *divergent_branch(const Block *block)
{
    for (const Instr *instr = block_first_terminator(block); instr; instr = instr->next)
        if (isa_operand_index(instr->opcode, ROLE_TARGET) >= 0)
            return instr;
    return NULL;
}

// Does each round of the cycle give the same result?
static bool is_invariant(const Cycles *cycles, const Cycle *cycle, const Instr *instr,
                         unsigned depth)
{
    if (!instr || !cycle_contains(cycles, cycle, instr->block))
        return true;
    if (depth == DEEPEST_SEARCH || instr_is(instr, OPCODE_PHI | OPCODE_LOADS | OPCODE_SIDE_EFFECTS))
        return false;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_use(operand) &&
            (reg_is_physical(operand->reg) ||
             !is_invariant(cycles, cycle, reg_def(instr->function, operand->reg), depth + 1)))
            return false;
    }
    return true;
}

// For each cycle, by its `last_place`: can lanes leave it in different iterations?
static const bool *find_divergent_cycles(const Function *function, const Cycles *cycles)
{
    bool *is_divergent = ARENA_ARRAY(function->arena, bool, function->block_count);
    FOR_EACH_BLOCK(block, function)
        for (uint32_t i = 0; divergent_branch(block) && i < block->successors.count; i++)
            for (const Cycle *cycle = cycles->innermost[block->number];
                 cycle && !cycle_contains(cycles, cycle, block->successors.items[i].block);
                 cycle = cycle->parent)
                is_divergent[cycle->last_place] = true;
    return is_divergent;
}

static bool is_read_too_late(const Cycles *cycles, const bool *is_divergent, const Operand *use)
{
    const Instr *def = reg_def(use->parent->function, use->reg);
    for (const Cycle *cycle = def ? cycles->innermost[def->block->number] : NULL;
         cycle && !cycle_contains(cycles, cycle, use->parent->block); cycle = cycle->parent)
        if (is_divergent[cycle->last_place] && !keeps_idle_lanes(origin_of(use)) &&
            !is_invariant(cycles, cycle, def, 0))
            return true;
    return false;
}

static bool give_the_same(const Instr *a, const Instr *b)
{
    return a == b ||
           (a->opcode == b->opcode && a->operand_count == 2 && a->operands[1].kind == OPERAND_IMM &&
            b->operands[1].kind == OPERAND_IMM && instr_imm(a, 1) == instr_imm(b, 1));
}

// The lanes that skipped the branch's body come with the value from before it. What the body gives
// must not differ from that for them.
static bool loses_skipping_lanes(const Instr *phi)
{
    const Instr *skipped = NULL;
    for (unsigned i = 1; i < phi->operand_count && !skipped; i += 2) {
        const Instr *branch = divergent_branch(phi->operands[i + 1].block);
        if (branch && (branch->opcode == OP_SI_IF || branch->opcode == OP_SI_ELSE) &&
            isa_operand(branch, ROLE_TARGET)->block == phi->block)
            skipped = origin_of(&phi->operands[i]);
    }
    if (!skipped || skipped->opcode == OP_IMPLICIT_DEF)
        return false;
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        const Instr *value = origin_of(&phi->operands[i]);
        if (value && value->opcode != OP_IMPLICIT_DEF && !give_the_same(value, skipped) &&
            !keeps_idle_lanes(value))
            return true;
    }
    return false;
}

const Instr *find_divergent_scalar(const Function *function)
{
    Cycles cycles = find_cycles(function);
    const bool *is_divergent = find_divergent_cycles(function, &cycles);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            if (instr->opcode == OP_PHI && is_scalar_reg(function, instr_result(instr)) &&
                loses_skipping_lanes(instr))
                return instr;
            for (unsigned i = 0; i < instr->operand_count && !instr_is(instr, OPCODE_DEBUG); i++) {
                const Operand *operand = &instr->operands[i];
                if (operand_is_use(operand) && is_scalar_reg(function, operand->reg) &&
                    is_read_too_late(&cycles, is_divergent, operand))
                    return instr;
            }
        }
    }
    return NULL;
}
