// Walks over a function, checks what concerns several instructions, and reports the first fault.
#include "mir/verify/verify.h"

#include "mir/verify/faults.h"

// What is known of a block, by its number, while the PHIs of another are checked.
typedef struct {
    bool is_reachable;
    const Block *predecessor_of;
    const Instr *named_by;
} BlockMarks;

static const char *find_phi_fault(const Instr *phi, BlockMarks *marks)
{
    if (phi->previous && !instr_is(phi->previous, OPCODE_PHI))
        return "a PHI must come before the block's other instructions";
    if (!reg_is_virtual(instr_result(phi)))
        return "the result must be a virtual register";
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        if (i + 1 == phi->operand_count || !operand_is_reg(&phi->operands[i]) ||
            !reg_is_virtual(instr_reg(phi, i)) || phi->operands[i + 1].kind != OPERAND_BLOCK)
            return "expected pairs of a virtual register and a block";
        const Block *source = phi->operands[i + 1].block;
        if (marks[source->number].predecessor_of != phi->block)
            return describe_fault(phi, "the block of operand %u is not a predecessor", i + 1);
        marks[source->number].named_by = phi;
    }
    const BlockList *predecessors = &phi->block->predecessors;
    for (unsigned i = 0; marks[phi->block->number].is_reachable && i < predecessors->count; i++)
        if (marks[predecessors->items[i]->number].named_by != phi)
            return "a predecessor of the block has no value";
    return NULL;
}

static bool follows_terminator(const Instr *instr)
{
    return instr->previous && instr_is(instr->previous, OPCODE_TERMINATOR) &&
           instr->previous->opcode != G_INVOKE_REGION_START && !instr->in_bundle &&
           !instr_is(instr, OPCODE_TERMINATOR | OPCODE_DEBUG);
}

static bool report(Diagnostics *diagnostics, const Instr *instr, const char *fault)
{
    const Function *function = instr->function;
    diagnose_at(diagnostics, SEVERITY_ERROR, function->source, instr->source_offset,
                "bad %s in function '%.*s': %s", instr_info(instr)->name, TEXT_ARG(function->name),
                fault);
    return false;
}

static bool verify_block(const Block *block, BlockMarks *marks, Diagnostics *diagnostics)
{
    for (unsigned i = 0; i < block->predecessors.count; i++)
        marks[block->predecessors.items[i]->number].predecessor_of = block;
    FOR_EACH_INSTR(instr, block) {
        const char *fault = find_instr_fault(instr);
        if (!fault && instr_is(instr, OPCODE_PHI))
            fault = find_phi_fault(instr, marks);
        if (!fault && follows_terminator(instr))
            fault = "only terminators may follow a terminator";
        if (fault)
            return report(diagnostics, instr, fault);
    }
    return true;
}

// The instruction whose value this one only passes on or converts, or NULL.
static const Instr *sole_source(const Instr *instr)
{
    bool passes_on =
        instr->opcode == OP_COPY || opcode_is(instr->opcode, OPCODE_HINT | OPCODE_CAST);
    return passes_on && type_is_valid(instr_type(instr, 1))
               ? reg_def(instr->function, instr_reg(instr, 1))
               : NULL;
}

// Passes look through copies and casts, so a cycle of them would keep them busy for ever.
static bool verify_no_copy_cycles(const Function *function, Diagnostics *diagnostics)
{
    const Instr **walked_from =
        ARENA_ARRAY(function->arena, const Instr *, function->instr_id_count);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(start, block) {
            const Instr *instr = start;
            for (; instr && !walked_from[instr->id]; instr = sole_source(instr))
                walked_from[instr->id] = start;
            if (instr && walked_from[instr->id] == start && sole_source(instr))
                return report(diagnostics, instr, "its value is a copy or a cast of itself");
        }
    }
    return true;
}

static bool verify_flow(const Function *function, Diagnostics *diagnostics)
{
    const Block **marks = ARENA_ARRAY(function->arena, const Block *, function->block_count);
    FOR_EACH_BLOCK(block, function) {
        const char *fault = find_edge_fault(block, marks);
        if (fault) {
            diagnose_at(diagnostics, SEVERITY_ERROR, function->source, block->source_offset,
                        "bad block in function '%.*s': %s", TEXT_ARG(function->name), fault);
            return false;
        }
    }
    if (!function->properties.tracks_liveness || function->block_count == 1)
        return true;
    Dominators dominators = find_dominators(function);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            const char *fault = find_dominance_fault(&dominators, instr);
            if (fault)
                return report(diagnostics, instr, fault);
        }
    }
    return true;
}

bool verify_function(const Function *function, Diagnostics *diagnostics)
{
    if (function->properties.failed_isel || !function->first_block)
        return true;
    BlockMarks *marks = ARENA_ARRAY(function->arena, BlockMarks, function->block_count);
    BlockList reachable = function_reverse_post_order(function);
    for (unsigned i = 0; i < reachable.count; i++)
        marks[reachable.items[i]->number].is_reachable = true;
    FOR_EACH_BLOCK(block, function)
        if (!verify_block(block, marks, diagnostics))
            return false;
    return verify_no_copy_cycles(function, diagnostics) && verify_flow(function, diagnostics);
}
