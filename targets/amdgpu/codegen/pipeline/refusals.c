// Refuses, by name, input for which the steps would make wrong code.
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/codegen/pipeline/steps.h"

bool refuse(const Function *function, const Instr *instr, const char *reason)
{
    size_t offset = instr ? instr->source_offset : function->first_block->source_offset;
    diagnose_at(function->diagnostics, SEVERITY_ERROR, function->source, offset,
                "encode does not support %s (in function: %.*s)", reason, TEXT_ARG(function->name));
    return false;
}

static bool is_read_too_early(const Operand *use)
{
    const Instr *instr = use->parent;
    const Operand *first = reg_first_operand(instr->function, use->reg);
    if ((use->reg_flags & REG_UNDEF) || instr_is(instr, OPCODE_DEBUG))
        return false;
    if (!operand_is_def(first))
        return true;
    bool has_one_def = !operand_is_def(first->next_of_reg);
    return has_one_def && first->parent->block == instr->block && !instr_is(instr, OPCODE_PHI) &&
           !instr_comes_before(first->parent, instr);
}

static const char *unsupported_operand(const Operand *operand)
{
    const Function *function = operand->parent->function;
    if (operand->kind == OPERAND_REG_MASK && !operand->reg_mask->name)
        return "calls with a register mask of their own";
    if (!operand_is_reg(operand) || !reg_is_valid(operand->reg))
        return NULL;
    if (reg_is_virtual(operand->reg)) {
        if (reg_info(function, operand->reg)->reg_class == CLASS_VREG_1)
            return "conditions in the class vreg_1";
        if (operand_is_use(operand) && is_read_too_early(operand))
            return "a use before its definition";
    }
    bool lacks_halves = reg_operand_bits(operand) == 16 && !function_has(function, FEATURE_TRUE16);
    bool lacks_agprs =
        operand_file(operand) == FILE_AGPR && !function_has(function, FEATURE_MAI_INSTS);
    return lacks_halves || lacks_agprs ? "registers that this GPU lacks" : NULL;
}

static const char *unsupported_instr(const Instr *instr)
{
    Opcode opcode = instr->opcode;
    if (opcode == OP_INLINEASM_BR)
        return "inline assembly that branches";
    if ((opcode == OP_V_MOV_B64_PSEUDO || opcode == OP_S_MOV_B64_IMM_PSEUDO ||
         opcode == OP_S_INVERSE_BALLOT_U64) &&
        !operand_is_reg(&instr->operands[1]) && instr->operands[1].kind != OPERAND_IMM)
        return "64-bit symbolic constants";
    if (opcode == OP_BUNDLE || instr->in_bundle)
        return "bundles before allocation";
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const char *reason = unsupported_operand(&instr->operands[i]);
        if (reason)
            return reason;
    }
    return NULL;
}

bool amdgpu_codegen_supports(const Function *function)
{
    if (function_has(function, FEATURE_GFX1250_INSTS))
        return refuse(function, NULL,
                      "unallocated MIR for gfx1250, whose hazards it does not model");
    if (amdgpu_is_chain_function(function->ir))
        return refuse(function, NULL, "unallocated MIR of chain functions");
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            const char *reason = unsupported_instr(instr);
            if (reason)
                return refuse(function, instr, reason);
        }
    }
    return true;
}
