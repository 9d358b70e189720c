// Runs the steps from selected MIR to allocated, hazard-free MIR.
#include "mir/text/header.h"
#include "mir/verify/faults.h"
#include "mir/verify/verify.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/frame/frame.h"

static bool is_among(BlockList blocks, const Block *block)
{
    for (uint32_t i = 0; i < blocks.count; i++)
        if (blocks.items[i] == block)
            return true;
    return false;
}

// Tests often list other successors than a block has, which llc lets pass. As in llc, a block with
// neither successors nor a branch ends the function.
static void correct_successors(Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        bool branches = block->last && instr_is(block->last, OPCODE_BRANCH);
        if (branches ? instr_is(block->last, OPCODE_INDIRECT) : block->successors.count == 0)
            continue;
        BlockList reached = guess_successors(block);
        for (uint32_t i = block->successors.count; i-- > 0;)
            if (!is_among(reached, block->successors.items[i].block))
                block_remove_successor(block, block->successors.items[i].block);
        for (uint32_t i = 0; i < reached.count; i++)
            if (!block_has_successor(block, reached.items[i]))
                block_add_successor(block, reached.items[i], PROBABILITY_UNKNOWN);
    }
}

// Erases debug instructions and kill flags, and replaces placeholders such as $sp_reg.
static void settle_operands(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        for (unsigned i = 0; i < instr->operand_count; i++) {
            Operand operand = instr->operands[i];
            if (!operand_is_reg(&operand))
                continue;
            bool is_mask = operand.reg.id == REG_VCC && operand_is_implicit(&operand) &&
                           instr->opcode >= FIRST_TARGET_OPCODE;
            operand.reg =
                is_mask ? amdgpu_vcc(function->subtarget) : conventional_reg(function, operand.reg);
            operand.reg_flags &= (uint16_t)~REG_KILLED;
            instr_set_operand(instr, i, operand);
        }
        if (instr_is(instr, OPCODE_DEBUG))
            instr_erase(instr);
    }
}

// An indexed write reads m0, which leaves no room on the constant bus for a scalar value.
static void relieve_constant_bus(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        const Operand *value = isa_operand(instr, ROLE_VAL);
        if (!value || !isa_is(instr->opcode, TRAIT_VALU) ||
            !(isa_is_literal(value) || isa_is_scalar_source(value)))
            continue;
        Selector s = selector_at(instr);
        Reg vector = new_class_reg(&s, CLASS_VGPR_32);
        build_loose(&s, OP_V_MOV_B32_e32, def(vector), operand_argument(*value));
        instr_set_operand(instr, operand_index(value), use_operand(vector));
    }
}

// A pseudo instruction that no later step expands. It is refused before allocation, which would not
// know what it does with its operands.
static const Instr *find_unknown_pseudo(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!has_no_code(instr) && machine_opcode(instr) == NO_OPCODE &&
                !can_expand(instr->opcode))
                return instr;
    return NULL;
}

static bool prepare_allocation(Function *function, const AllocatorTarget *allocator)
{
    correct_successors(function);
    const Instr *reader = find_divergent_scalar(function);
    if (reader)
        return refuse(function, reader,
                      "a condition or scalar value that differs by lane after divergent control "
                      "flow");
    settle_operands(function);
    lower_frame_indices(function);
    equalize_copy_sizes(function);
    fold_function(function);
    relieve_constant_bus(function);
    leave_ssa(function, allocator);
    rematerialize_constants(function);
    lower_control_flow(function);
    if (!lower_pixel_masks(function))
        return false;
    const Instr *pseudo = find_unknown_pseudo(function);
    if (pseudo)
        return refuse(
            function, pseudo,
            describe_fault(pseudo, "the pseudo instruction %s", instr_info(pseudo)->name));
    settle_operands(function);
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Operand *operand = function->regs.items[i].first_operand;
        amdgpu_function_info(function)->has_accumulators |=
            operand && operand_file(operand) == FILE_AGPR;
    }
    return true;
}

// MIR spells the implicit mask `vcc` whatever the wave's size, and llc reads no other spelling.
static void widen_implicit_vcc(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function)
        for (unsigned i = instr_explicit_count(instr); i < instr->operand_count; i++)
            if (operand_is_reg(&instr->operands[i]) && instr_reg(instr, i).id == REG_VCC_LO &&
                isa_is(instr->opcode, TRAIT_VALU | TRAIT_SALU))
                instr_set_reg(instr, i, (Reg){REG_VCC});
}

bool amdgpu_run_codegen(Function *function, Rulebook *rules, const AllocatorTarget *allocator)
{
    function->rules = rules;
    if (!amdgpu_codegen_supports(function) || !prepare_allocation(function, allocator))
        return false;
    Allocation allocation = allocate_registers(function, allocator);
    if (allocation.outcome != ALLOCATED)
        return refuse(function, allocation.instr,
                      allocation.outcome == OUT_OF_REGISTERS
                          ? "an instruction that needs more registers than the function may have"
                          : "a use before its definition");
    const Instr *copy = expand_copies(function);
    if (copy)
        return refuse(function, copy,
                      "a copy to a larger register, or to or from a status register");
    if (!build_frame(function))
        return false;
    expand_pseudos(function);
    shrink_instrs(function);
    if (!amdgpu_expand_inline_assembly(function))
        return false;
    arrange_blocks(function);
    order_memory(function);
    settle_operands(function);
    insert_waits(function);
    resolve_hazards(function);
    anchor_relocations(function);
    widen_implicit_vcc(function);
    return verify_function(function, function->diagnostics);
}
