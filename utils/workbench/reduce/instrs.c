// Edits of single instructions.
#include "targets/amdgpu/regbank/uniform/uniform.h"
#include "utils/workbench/reduce/edits.h"

static bool is_virtual_use(const Operand *operand)
{
    return operand_is_use(operand) && reg_is_virtual(operand->reg);
}

// Those that make control flow divergent go only with their branch.
static bool steers_branch(const Instr *instr)
{
    for (unsigned i = 0; instr_is(instr, OPCODE_SIDE_EFFECTS) && i < instr_result_count(instr); i++)
        FOR_EACH_USE(use, instr->function, instr_reg(instr, i))
            if (instr_is(use->parent, OPCODE_BRANCH))
                return true;
    return false;
}

static InstrList choose_instrs(Function *function, Sites *sites, bool with_boundary)
{
    InstrList chosen = {0};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!instr_is(instr, OPCODE_TERMINATOR) && !steers_branch(instr) &&
                (with_boundary || !is_boundary_instr(instr)) && site_is_chosen(sites))
                VEC_PUSH(function->arena, &chosen, instr);
    return chosen;
}

static bool would_die(const Function *function, Reg reg, const bool *is_removed, uint32_t id_count)
{
    const Instr *def = reg_def(function, reg);
    if (!def || is_removed[def->id] || is_boundary_instr(def) || def->operand_count < 2 ||
        def->opcode == G_CONSTANT || def->opcode == G_FCONSTANT)
        return false;
    FOR_EACH_USE(use, function, reg)
        if (use->parent->id >= id_count || !is_removed[use->parent->id])
            return false;
    return true;
}

static void expose_sources(Function *function, InstrList removed)
{
    uint32_t id_count = function->instr_id_count;
    bool *is_removed = ARENA_ARRAY(function->arena, bool, id_count);
    for (unsigned i = 0; i < removed.count; i++)
        is_removed[removed.items[i]->id] = true;
    for (unsigned i = 0; i < removed.count; i++) {
        Instr *instr = removed.items[i];
        for (unsigned k = 0; k < instr->operand_count; k++) {
            if (!is_virtual_use(&instr->operands[k]) ||
                !would_die(function, instr_reg(instr, k), is_removed, id_count))
                continue;
            Instr *def = reg_def(function, instr_reg(instr, k));
            Instr *position =
                instr_is(def, OPCODE_PHI) ? block_first_non_phi(def->block) : def->next;
            if (position)
                build_output(position, instr_reg(instr, k));
        }
    }
}

// An input is uniform if the value was, so that branches and banks stay as they are.
static void remove_instrs(Function *function, InstrList removed, bool exposes_sources)
{
    if (removed.count == 0)
        return;
    Divergence divergence = find_divergence(function, &amdgpu_uniformity);
    if (exposes_sources)
        expose_sources(function, removed);
    RegList results = {0};
    for (unsigned i = 0; i < removed.count; i++) {
        Instr *instr = removed.items[i];
        for (unsigned k = 0; k < instr_result_count(instr); k++)
            VEC_PUSH(function->arena, &results, instr_reg(instr, k));
        instr_erase(instr);
    }
    remove_dead_code(function);
    for (unsigned i = 0; i < results.count; i++) {
        Reg reg = results.items[i];
        if (reg_first_use(function, reg) && !reg_def(function, reg))
            build_argument(function, reg, !divergence.is_divergent[reg_index(reg)]);
    }
}

void cut_instrs(Function *function, Sites *sites)
{
    remove_instrs(function, choose_instrs(function, sites, false), true);
}

void drop_instrs(Function *function, Sites *sites)
{
    remove_instrs(function, choose_instrs(function, sites, true), false);
}

void bypass_instrs(Function *function, Sites *sites)
{
    FOR_EACH_BLOCK(block, function) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            for (unsigned i = 1; instr->block && i < instr->operand_count; i++) {
                if (instr_result_count(instr) != 1 || !is_virtual_use(&instr->operands[i]) ||
                    !reg_is_virtual(instr_result(instr)) || instr->operands[i].sub_reg ||
                    !reg_can_replace(function, instr_result(instr), instr_reg(instr, i)) ||
                    !site_is_chosen(sites))
                    continue;
                Reg result = instr_result(instr);
                Reg source = instr_reg(instr, i);
                instr_erase(instr);
                reg_replace(function, result, source);
            }
        }
    }
}

static void merge_operands_of(Instr *instr, Sites *sites)
{
    unsigned first = 0;
    while (first < instr->operand_count && !is_virtual_use(&instr->operands[first]))
        first++;
    bool is_use_only = instr_result_count(instr) == 0 && !instr_is(instr, OPCODE_GENERIC);
    for (unsigned i = instr->operand_count; i-- > 0;) {
        const Operand *operand = &instr->operands[i];
        if (is_use_only && operand_is_use(operand) && operand_is_implicit(operand)) {
            if (site_is_chosen(sites))
                instr_remove_operand(instr, i);
        } else if (i > first && is_virtual_use(operand) &&
                   !reg_equal(operand->reg, instr_reg(instr, first)) &&
                   reg_can_replace(instr->function, operand->reg, instr_reg(instr, first)) &&
                   site_is_chosen(sites)) {
            instr_set_reg(instr, i, instr_reg(instr, first));
        }
    }
}

void merge_operands(Function *function, Sites *sites)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            merge_operands_of(instr, sites);
}

static void drop_memory_flags(Instr *instr, Sites *sites)
{
    for (uint32_t flag = MEMORY_VOLATILE; instr->memory_count == 1 && flag; flag <<= 1) {
        if (!(instr->memory[0]->flags & flag) || !site_is_chosen(sites))
            continue;
        MemoryOperand *memory = memory_copy(instr->function->arena, instr->memory[0]);
        memory->flags &= ~flag;
        instr_set_memory(instr, memory);
    }
}

void drop_flags(Function *function, Sites *sites)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            for (InstrFlags flag = 1; flag && flag <= instr->flags; flag <<= 1)
                if ((instr->flags & flag) && site_is_chosen(sites))
                    instr_set_flags(instr, instr->flags & ~flag);
            drop_memory_flags(instr, sites);
        }
    }
}

static bool refers_to_ir(const MemoryOperand *memory)
{
    const AliasInfo *alias = &memory->alias;
    return memory->base.kind == BASE_IR_VALUE || memory->range || alias->tbaa || alias->scope ||
           alias->noalias || alias->noalias_address_space;
}

static void drop_annotations_of(Instr *instr, Sites *sites)
{
    if ((instr->debug_location || instr->extras) && site_is_chosen(sites)) {
        instr->debug_location = NULL;
        instr->extras = NULL;
    }
    for (unsigned i = 0; i < instr->memory_count; i++) {
        if (!refers_to_ir(instr->memory[i]) || !site_is_chosen(sites))
            continue;
        MemoryOperand *memory = memory_copy(instr->function->arena, instr->memory[i]);
        if (memory->base.kind == BASE_IR_VALUE) {
            memory->base_align = memory_align(memory);
            memory->base = (MemoryBase){0};
            memory->offset = 0;
        }
        memory->alias = (AliasInfo){0};
        memory->range = NULL;
        instr->memory[i] = memory;
    }
}

void drop_annotations(Function *function, Sites *sites)
{
    FOR_EACH_BLOCK(block, function) {
        if (block->header && site_is_chosen(sites))
            block->header = NULL;
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            if (!instr_is(instr, OPCODE_DEBUG))
                drop_annotations_of(instr, sites);
            else if (site_is_chosen(sites))
                instr_erase(instr);
        }
    }
}
