// Combines of branches and PHIs, and the edits that fit any instruction.
#include "targets/amdgpu/combine/algorithms.h"

// Past this many different inputs, extending each would cost more than it gains.
enum { MAX_EXTENDED_INPUTS = 2 };

static Outcome erase(Combiner *c, Instr *root)
{
    (void)c;
    return instr_result_count(root) == 0 ? OUTCOME_REPLACED : OUTCOME_UNABLE;
}

static Outcome commute(Combiner *c, Instr *root)
{
    (void)c;
    if (!instr_is(root, OPCODE_COMMUTES))
        return OUTCOME_UNABLE;
    unsigned first = instr_result_count(root);
    Reg left = instr_reg(root, first);
    instr_set_reg(root, first, instr_reg(root, first + 1));
    instr_set_reg(root, first + 1, left);
    return OUTCOME_CHANGED;
}

// A conditional branch to the next block becomes one to the other target.
static Outcome invert_branch(Combiner *c, Instr *root)
{
    Instr *conditional = root->previous;
    if (!conditional || conditional->opcode != G_BRCOND)
        return OUTCOME_UNABLE;
    Block *next = conditional->operands[1].block;
    Block *other = root->operands[0].block;
    if (next == other || next != root->block->next)
        return OUTCOME_UNABLE;
    Builder *b = &c->builder;
    builder_at(b, conditional);
    Type type = instr_type(conditional, 0);
    Reg opposite = build_xor(b, type, instr_reg(conditional, 0), build_constant(b, type, 1));
    instr_set_operand(root, 0, block_operand(next));
    instr_set_reg(conditional, 0, opposite);
    instr_set_operand(conditional, 1, block_operand(other));
    return OUTCOME_CHANGED;
}

static bool absorbs_extension(const Instr *def)
{
    return def && (def->opcode == G_LOAD || def->opcode == G_TRUNC || def->opcode == G_CONSTANT ||
                   opcode_is_extension(def->opcode));
}

static bool has_few_absorbing_inputs(const Instr *phi)
{
    const Instr *seen[MAX_EXTENDED_INPUTS] = {0};
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        const Instr *def = def_through_copies(phi->function, instr_reg(phi, i));
        unsigned place = 0;
        while (place < MAX_EXTENDED_INPUTS && seen[place] && seen[place] != def)
            place++;
        if (!absorbs_extension(def) || place == MAX_EXTENDED_INPUTS)
            return false;
        seen[place] = def;
    }
    return true;
}

static Reg extend_after_definition(Builder *b, const Instr *extension, Reg value)
{
    Instr *def = reg_def(b->function, value);
    builder_move(b, def->block,
                 instr_is(def, OPCODE_PHI) ? block_first_non_phi(def->block) : def->next);
    return build_op(b, extension->opcode, instr_type(extension, 0), value);
}

static Outcome extend_phi(Combiner *c, Instr *root)
{
    Builder *b = &c->builder;
    const Operand *use = reg_only_use(b->function, instr_result(root));
    Instr *extension = use ? use->parent : NULL;
    if (!extension || !opcode_is_extension(extension->opcode) ||
        (extension->opcode != G_ANYEXT && !has_few_absorbing_inputs(root)))
        return OUTCOME_UNABLE;

    Instr *wide = instr_create(b->function, G_PHI, root->operand_count);
    instr_add(wide, def_operand(instr_result(extension)));
    Map extended = {0};
    for (unsigned i = 1; i < root->operand_count; i += 2) {
        Reg input = instr_reg(root, i);
        Reg *value = map_get_number(&extended, input.id);
        if (!value) {
            value = ARENA_NEW(b->arena, Reg);
            *value = extend_after_definition(b, extension, input);
            map_put_number(b->arena, &extended, input.id, value);
        }
        instr_add(wide, use_operand(*value));
        instr_add(wide, root->operands[i + 1]);
    }
    builder_at(b, root);
    wide->debug_location = root->debug_location;
    build_existing(b, wide);
    instr_erase(extension);
    return OUTCOME_CHANGED;
}

const RuleProcedure flow_procedures[] = {
    COMBINE_PROCEDURE(erase, NULL),
    COMBINE_PROCEDURE(commute, NULL),
    COMBINE_PROCEDURE(invert_branch, "G_BR"),
    COMBINE_PROCEDURE(extend_phi, "G_PHI"),
    {0},
};
