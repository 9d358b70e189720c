// Turns structured control flow into changes of exec, the mask of the lanes that run.
#include "targets/amdgpu/codegen/pipeline/steps.h"

// The instruction moves up, with the copies that it depends on, to behind `*last` or else to the
// block's start. False if something else in the block computes its source.
static bool hoist(Instr *instr, Reg source, Instr **last)
{
    Block *block = instr->block;
    Instr *def = reg_def(instr->function, source);
    bool is_between = def && def->block == block && instr_comes_before(def, instr) &&
                      (!*last || instr_comes_before(*last, def));
    if (is_between && (def->opcode != OP_COPY || !reg_is_virtual(instr_reg(def, 1)) ||
                       !hoist(def, instr_reg(def, 1), last)))
        return false;
    Instr *position = *last ? (*last)->next : block->first;
    if (position != instr)
        instr_move(instr, block, position);
    *last = instr;
    return true;
}

// Copies for PHIs may stand between the pseudo and the branch that follows it.
static void build_exec_branch(Selector *s, Opcode opcode, const Instr *pseudo)
{
    Instr *position = pseudo->next;
    while (position && !instr_is(position, OPCODE_TERMINATOR))
        position = position->next;
    builder_move(&s->builder, pseudo->block, position);
    build_loose(s, opcode, operand_argument(*isa_operand(pseudo, ROLE_TARGET)));
}

typedef struct {
    Selector s;
    Reg exec;
    Instr *last_hoisted;
    bool has_kills;
} Lowering;

// The whole of exec is saved, which spares an S_XOR, if no SI_ELSE reads the mask and no lane can
// be killed.
static void lower_if(Lowering *lowering, const Instr *instr)
{
    Selector *s = &lowering->s;
    const Operand *user = reg_only_use(s->function, instr_result(instr));
    bool keeps_all = user && user->parent->opcode == OP_SI_END_CF && !lowering->has_kills;
    Argument before = keeps_all ? operand_argument(instr->operands[0]) : def(new_mask_reg(s));
    build_loose(s, MASK_OP(s->function, S_AND_SAVEEXEC), before,
                operand_argument(instr->operands[1]));
    if (!keeps_all)
        build_loose(s, MASK_OP(s->function, S_XOR), operand_argument(instr->operands[0]),
                    use(lowering->exec), use(before.operand.reg));
    build_exec_branch(s, OP_S_CBRANCH_EXECZ, instr);
}

static void lower_else(Lowering *lowering, const Instr *instr)
{
    Selector *s = &lowering->s;
    const Operand *operands = instr->operands;
    Argument first_lanes = use_part(operands[0].reg, operands[0].sub_reg);
    hoist(build_loose(s, MASK_OP(s->function, S_OR_SAVEEXEC), operand_argument(operands[0]),
                      operand_argument(operands[1])),
          operands[1].reg, &lowering->last_hoisted);
    if (lowering->has_kills)
        build_loose(s, MASK_OP(s->function, S_AND), operand_argument(operands[0]),
                    use(lowering->exec), first_lanes);
    build_loose(s, MASK_OP(s->function, S_XOR), def(lowering->exec), use(lowering->exec),
                first_lanes);
    build_exec_branch(s, OP_S_CBRANCH_EXECZ, instr);
}

// A comparison gives 0 for the lanes that do not run.
static void lower_break(Lowering *lowering, const Instr *instr)
{
    Selector *s = &lowering->s;
    Argument leaving = operand_argument(instr->operands[1]);
    const Instr *source = reg_def(s->function, instr_reg(instr, 1));
    if (!source || source->block != instr->block || !isa_is(source->opcode, TRAIT_COMPARE) ||
        lowering->has_kills) {
        Reg active = new_mask_reg(s);
        build_loose(s, MASK_OP(s->function, S_AND), def(active), use(lowering->exec), leaving);
        leaving = use(active);
    }
    build_loose(s, MASK_OP(s->function, S_OR), operand_argument(instr->operands[0]), leaving,
                operand_argument(instr->operands[2]));
}

// Lanes rejoin before anything else in the block, the copies for its PHIs included. They need not
// rejoin just to end the program.
static void lower_end(Lowering *lowering, const Instr *instr)
{
    Selector *s = &lowering->s;
    if (instr == instr->block->first && instr->next && instr->next->opcode == OP_S_ENDPGM)
        return;
    hoist(build_loose(s, MASK_OP(s->function, S_OR), def(lowering->exec), use(lowering->exec),
                      operand_argument(instr->operands[0])),
          instr_reg(instr, 0), &lowering->last_hoisted);
}

// False for an instruction that is no such pseudo.
static bool lower_pseudo(Lowering *lowering, Instr *instr)
{
    Selector *s = &lowering->s;
    *s = selector_at(instr);
    switch (instr->opcode) {
    case OP_SI_IF:
        lower_if(lowering, instr);
        return true;
    case OP_SI_ELSE:
        lower_else(lowering, instr);
        return true;
    case OP_SI_IF_BREAK:
        lower_break(lowering, instr);
        return true;
    case OP_SI_LOOP:
        build_loose(s, MASK_OP(s->function, S_ANDN2), def(lowering->exec), use(lowering->exec),
                    operand_argument(instr->operands[0]));
        build_exec_branch(s, OP_S_CBRANCH_EXECNZ, instr);
        return true;
    case OP_SI_WATERFALL_LOOP:
        build_exec_branch(s, OP_S_CBRANCH_EXECNZ, instr);
        return true;
    case OP_SI_END_CF:
        lower_end(lowering, instr);
        return true;
    default:
        return false;
    }
}

// A waterfall loop changes exec in terminators. As plain instructions they let spills follow.
static void drop_term_suffix(Instr *instr)
{
    if (!instr_is(instr, OPCODE_TERMINATOR) || !isa_is(instr->opcode, TRAIT_SALU))
        return;
    Opcode plain = isa_renamed(instr->opcode, "_term", "");
    if (plain != NO_OPCODE)
        instr_set_opcode(instr, plain);
}

void lower_control_flow(Function *function)
{
    Lowering lowering = {.exec = amdgpu_exec(function->subtarget)};
    FOR_EACH_OLD_INSTR(instr, function)
        lowering.has_kills |= is_kill(instr);
    FOR_EACH_BLOCK(block, function) {
        lowering.last_hoisted = NULL;
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            drop_term_suffix(instr);
            if (lower_pseudo(&lowering, instr))
                instr_erase(instr);
        }
    }
}
