// Divergent control flow: an intrinsic and the branch on its answer become one instruction that
// changes the execution mask.
#include "mir/analysis/query.h"
#include "targets/amdgpu/legalize/abi/abi.h"

typedef struct {
    Instr *conditional;
    Instr *jump;  // NULL where the block falls through
    Block *taken; // where the intrinsic answers true
    Block *skipped;
} Branch;

static bool is_negation(const Instr *instr)
{
    WideInt mask;
    return instr->opcode == G_XOR && reg_constant(instr->function, instr_reg(instr, 2), &mask) &&
           wide_is_all_ones(mask);
}

static Instr *only_user(const Instr *instr)
{
    const Operand *use = reg_only_use(instr->function, instr_result(instr));
    return use ? use->parent : NULL;
}

// As in llc, a negation in between is erased even if no fitting branch follows.
static bool take_branch(const Instr *intrinsic, Branch *branch)
{
    Instr *user = only_user(intrinsic);
    bool is_negated = user && is_negation(user);
    if (is_negated) {
        Instr *negation = user;
        user = only_user(negation);
        if (user)
            instr_erase_with_sources(negation);
    }
    if (!user || user->opcode != G_BRCOND || user->block != intrinsic->block)
        return false;
    Instr *jump = user->next;
    if (jump ? jump->opcode != G_BR : !user->block->next)
        return false;
    Block *if_true = user->operands[1].block;
    Block *if_false = jump ? jump->operands[0].block : user->block->next;
    *branch =
        (Branch){user, jump, is_negated ? if_false : if_true, is_negated ? if_true : if_false};
    return true;
}

Outcome lower_divergent_branch(Builder *b, Instr *instr)
{
    bool is_loop = instr_intrinsic(instr) == INTRINSIC_AMDGCN_LOOP;
    Branch branch;
    if (!intrinsic_has_shape(instr, is_loop ? "b=v" : "bv=v") || !take_branch(instr, &branch))
        return OUTCOME_UNABLE;
    Reg mask = intrinsic_argument(instr, 0);

    builder_move(b, instr->block, branch.conditional);
    if (is_loop) {
        build_machine(b, OP_SI_LOOP, use_operand(mask), block_operand(branch.skipped));
    } else {
        build_machine(b, instr_intrinsic(instr) == INTRINSIC_AMDGCN_IF ? OP_SI_IF : OP_SI_ELSE,
                      def_operand(instr_reg(instr, 1)), use_operand(mask),
                      block_operand(branch.skipped));
        reg_set_class(b->function, instr_reg(instr, 1),
                      amdgpu_lane_mask_class(b->function->subtarget));
    }
    reg_set_class(b->function, mask, amdgpu_lane_mask_class(b->function->subtarget));
    if (branch.jump)
        instr_set_operand(branch.jump, 0, block_operand(branch.taken));
    else
        build_branch(b, branch.taken);
    instr_erase(branch.conditional);
    builder_move(b, instr->block, instr);
    return OUTCOME_REPLACED;
}
