// Gives uniform values sgpr, divergent conditions vcc, and the rest vgpr. Copies keep registers
// that have a class away from generic instructions.
#include "regbank/repair.h"
#include "targets/amdgpu/regbank/regbank.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"

typedef struct {
    Builder builder;
    uint32_t known_count; // of registers, when these two were made
    const bool *is_divergent;
    const bool *is_lane_mask;
} Assigner;

// A copy that names exec keeps, for each lane, the value of the round in which it left a loop.
static bool is_kept_per_lane(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    return def && def->opcode == OP_COPY && def->operand_count == 3 &&
           reg_equal(instr_reg(def, 2), amdgpu_exec(function->subtarget));
}

static RegBankId bank_for(const Assigner *a, Reg reg)
{
    const Function *function = a->builder.function;
    uint32_t index = reg_index(reg);
    bool is_scalar = index >= a->known_count || !a->is_divergent[index] || a->is_lane_mask[index];
    if (is_scalar && !is_kept_per_lane(function, reg))
        return BANK_SGPR;
    return type_equal(reg_type(function, reg), S1) ? BANK_VCC : BANK_VGPR;
}

static bool has_class(const Function *function, Reg reg)
{
    return reg_info(function, reg)->reg_class != 0;
}

// llc takes such instructions for part of a block's prologue, wherever they stand.
static bool changes_exec(const Instr *instr)
{
    if (instr->opcode == OP_COPY || instr_is(instr, OPCODE_TERMINATOR))
        return false;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand->kind == OPERAND_REG_MASK ||
            (operand_is_def(operand) &&
             reg_equal(operand->reg, amdgpu_exec(instr->function->subtarget))))
            return true;
    }
    return false;
}

static void move_past_definition(Builder *b, Instr *def)
{
    builder_move_past(b, def);
    Instr *next = instr_is(def, OPCODE_PHI) ? block_first_non_phi(def->block) : def->next;
    for (; next && changes_exec(next); next = next->next)
        builder_move_after(b, next);
}

static void assign_result(Assigner *a, Instr *instr, unsigned index)
{
    Builder *b = &a->builder;
    Reg result = instr_reg(instr, index);
    if (!has_class(b->function, result)) {
        reg_set_bank(b->function, result, bank_for(a, result));
        return;
    }
    Reg generic = dest_reg(b, bank_dest(bank_for(a, result), type_of(b, result)));
    instr_set_reg(instr, index, generic);
    move_past_definition(b, instr);
    build_copy(b, result, generic);
    for (Operand *use = reg_first_use(b->function, result), *next; use; use = next) {
        next = use->next_of_reg;
        if (instr_is(use->parent, OPCODE_GENERIC))
            instr_set_reg(use->parent, operand_index(use), generic);
    }
}

static void assign_source(Assigner *a, Instr *instr, unsigned index)
{
    Builder *b = &a->builder;
    Reg source = instr_reg(instr, index);
    Instr *def = reg_def(b->function, source);
    // A generic definition that is still to come will hand over its own register.
    if (!has_class(b->function, source) || !def || instr_is(def, OPCODE_GENERIC))
        return;
    if (instr_is(instr, OPCODE_PHI))
        move_past_definition(b, def);
    else
        builder_at(b, instr);
    instr_set_reg(instr, index,
                  build_copy(b, bank_dest(bank_for(a, source), type_of(b, source)), source));
}

static void assign_instr(Assigner *a, Instr *instr)
{
    Function *function = instr->function;
    Reg result = instr->operand_count ? instr_result(instr) : NO_REG;
    if (instr->opcode == OP_COPY && reg_is_virtual(result) && !amdgpu_bank_of(function, result))
        reg_set_bank(function, result, bank_for(a, result));
    if (!instr_is(instr, OPCODE_GENERIC))
        return;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        if (!operand_is_reg(&instr->operands[i]) || !reg_is_virtual(instr_reg(instr, i)))
            continue;
        if (operand_is_def(&instr->operands[i]))
            assign_result(a, instr, i);
        else
            assign_source(a, instr, i);
    }
}

void amdgpu_assign_uniform_banks(Function *function)
{
    Assigner a = {plain_builder(function), function->regs.count,
                  find_divergence(function, &amdgpu_uniformity).is_divergent,
                  find_numeric_lane_masks(function)};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            assign_instr(&a, instr);
}
