// Runs the steps, and refuses what they would get wrong.
#include "mir/text/header.h"
#include "mir/verify/faults.h"
#include "mir/verify/verify.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/finish/steps.h"
#include "targets/amdgpu/subtarget/function_info.h"

static bool refuse(const Function *function, const Instr *instr, const char *reason)
{
    size_t offset = instr ? instr->source_offset : function->first_block->source_offset;
    diagnose_at(function->diagnostics, SEVERITY_ERROR, function->source, offset,
                "encode does not support %s (in function: %.*s)", reason, TEXT_ARG(function->name));
    return false;
}

static bool is_entry_point(const Function *function)
{
    return amdgpu_is_kernel(function->ir) || amdgpu_is_shader(function->ir);
}

// An entry point would have to set its stack up, and so would a function that grows it.
static bool needs_frame(const Operand *operand)
{
    if (operand->kind == OPERAND_FRAME_INDEX)
        return true;
    if (!operand_is_reg(operand) || !reg_is_physical(operand->reg) ||
        amdgpu_reg_groups(operand->reg) != GROUP_STAND_IN)
        return false;
    return operand->reg.id != REG_PRIVATE_RSRC_REG || is_entry_point(operand->parent->function);
}

static const char *unsupported_operand(const Operand *operand)
{
    if (needs_frame(operand))
        return "stack frames";
    if (!operand_is_reg(operand) || !reg_is_valid(operand->reg))
        return NULL;
    if (reg_is_physical(operand->reg))
        return amdgpu_reg_bits(operand->reg) == 16 || amdgpu_reg_file(operand->reg) == FILE_AGPR
                   ? "registers that this GPU lacks"
                   : NULL;
    const VirtualReg *info = reg_info(operand->parent->function, operand->reg);
    const RegClassInfo *reg_class = &amdgpu_reg_classes[info->reg_class];
    if (info->reg_class == CLASS_VREG_1 ||
        (info->bank == BANK_VCC && instr_is(operand->parent, OPCODE_PHI)))
        return "divergent boolean PHIs";
    if (operand_is_use(operand) && !(operand->reg_flags & REG_UNDEF) &&
        !instr_is(operand->parent, OPCODE_DEBUG) &&
        !reg_def(operand->parent->function, operand->reg))
        return "a use before its definition";
    bool is_partial = (info->reg_class && reg_class->bits < 32) ||
                      (operand->sub_reg && amdgpu_sub_regs[operand->sub_reg].bits < 32);
    return is_partial || reg_class->bank == BANK_AGPR ? "registers that this GPU lacks" : NULL;
}

static const char *unsupported_instr(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    if (instr_is(instr, OPCODE_CALL) || opcode == OP_ADJCALLSTACKUP ||
        opcode == OP_ADJCALLSTACKDOWN)
        return "calls";
    if (opcode == G_DYN_STACKALLOC || opcode == G_STACKSAVE || opcode == G_STACKRESTORE)
        return "stack frames";
    if (opcode == OP_INLINEASM || opcode == OP_INLINEASM_BR)
        return "inline assembly";
    if ((opcode == OP_V_MOV_B64_PSEUDO || opcode == OP_S_MOV_B64_IMM_PSEUDO ||
         opcode == OP_S_INVERSE_BALLOT_U64) &&
        !operand_is_reg(&instr->operands[1]) && instr->operands[1].kind != OPERAND_IMM)
        return "64-bit symbolic constants";
    if (opcode == OP_BUNDLE || instr->in_bundle)
        return "bundles before allocation";
    if (opcode == OP_SI_RETURN_TO_EPILOG && instr->block->next)
        return "a return to the epilog before the last block";
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const char *reason = unsupported_operand(&instr->operands[i]);
        if (reason)
            return reason;
    }
    return NULL;
}

bool amdgpu_can_finish(const Function *function)
{
    const Subtarget *subtarget = function->subtarget;
    if (has_feature(subtarget, FEATURE_MAI_INSTS) || has_feature(subtarget, FEATURE_GFX10_INSTS))
        return refuse(function, NULL,
                      "unallocated MIR for this GPU, whose hazards it does not model");
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            const char *reason = unsupported_instr(instr);
            if (reason)
                return refuse(function, instr, reason);
        }
    }
    return true;
}

static bool is_among(BlockList blocks, const Block *block)
{
    for (uint32_t i = 0; i < blocks.count; i++)
        if (blocks.items[i] == block)
            return true;
    return false;
}

// As in llc, a block with neither successors nor a branch ends the function.
void correct_successors(Function *function)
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

static void replace_stand_ins(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function)
        for (unsigned i = 0; i < instr->operand_count; i++)
            if (operand_is_reg(&instr->operands[i]))
                instr_set_reg(instr, i, conventional_reg(instr_reg(instr, i)));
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

// Before allocation, which could not make sense of what the others do with their operands.
static const Instr *find_unknown_pseudo(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!has_no_code(instr) && machine_opcode(instr) == NO_OPCODE &&
                !can_expand(instr->opcode))
                return instr;
    return NULL;
}

bool amdgpu_finish(Function *function, const AllocatorTarget *allocator)
{
    if (!amdgpu_can_finish(function))
        return false;
    correct_successors(function);
    const Instr *reader = find_divergent_scalar(function);
    if (reader)
        return refuse(function, reader,
                      "a condition or scalar value that differs by lane after divergent control "
                      "flow");
    replace_stand_ins(function);
    relieve_constant_bus(function);
    leave_ssa(function, allocator);
    lower_control_flow(function);
    const Instr *pseudo = find_unknown_pseudo(function);
    if (pseudo)
        return refuse(
            function, pseudo,
            describe_fault(pseudo, "the pseudo instruction %s", instr_info(pseudo)->name));

    Allocation allocation = allocate_registers(function, allocator);
    if (allocation.outcome != ALLOCATED)
        return refuse(function, allocation.instr,
                      allocation.outcome == OUT_OF_REGISTERS ? "spills"
                                                             : "a use before its definition");
    const Instr *copy = expand_pseudos(function);
    if (copy)
        return refuse(function, copy,
                      "a copy to a larger register, or to or from a status register");
    shrink_instrs(function);
    order_memory(function);
    insert_waits(function);
    insert_nops(function);
    return verify_function(function, function->diagnostics);
}
