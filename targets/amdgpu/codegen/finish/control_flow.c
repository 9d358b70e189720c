// Turns structured control flow into changes of exec, the mask of the lanes that run.
#include "targets/amdgpu/codegen/finish/steps.h"

#define EXEC ((Reg){REG_EXEC})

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
static void build_branch(Selector *s, Opcode opcode, const Instr *pseudo)
{
    Instr *position = pseudo->next;
    while (position && !instr_is(position, OPCODE_TERMINATOR))
        position = position->next;
    builder_move(&s->builder, pseudo->block, position);
    build_loose(s, opcode, operand_argument(*isa_operand(pseudo, ROLE_TARGET)));
}

// Lanes that rejoin do so before anything else in the block, the copies for its PHIs included.
// False for an instruction that is no such pseudo.
static bool lower_pseudo(Instr *instr, Instr **last_hoisted)
{
    Selector s = selector_at(instr);
    const Operand *operands = instr->operands;
    Reg mask;
    switch (instr->opcode) {
    case OP_SI_IF:
        mask = new_class_reg(&s, CLASS_SREG_64_XEXEC);
        build_loose(&s, OP_S_AND_SAVEEXEC_B64, def(mask), operand_argument(operands[1]));
        build_loose(&s, OP_S_XOR_B64, operand_argument(operands[0]), use(EXEC), use(mask));
        build_branch(&s, OP_S_CBRANCH_EXECZ, instr);
        return true;
    case OP_SI_ELSE:
        mask = new_class_reg(&s, CLASS_SREG_64_XEXEC);
        hoist(build_loose(&s, OP_S_OR_SAVEEXEC_B64, def(mask), operand_argument(operands[1])),
              operands[1].reg, last_hoisted);
        build_loose(&s, OP_S_AND_B64, operand_argument(operands[0]), use(EXEC), use(mask));
        build_loose(&s, OP_S_XOR_B64, def(EXEC), use(EXEC),
                    use_part(operands[0].reg, operands[0].sub_reg));
        build_branch(&s, OP_S_CBRANCH_EXECZ, instr);
        return true;
    case OP_SI_IF_BREAK:
        mask = new_class_reg(&s, CLASS_SREG_64_XEXEC);
        build_loose(&s, OP_S_AND_B64, def(mask), use(EXEC), operand_argument(operands[1]));
        build_loose(&s, OP_S_OR_B64, operand_argument(operands[0]), use(mask),
                    operand_argument(operands[2]));
        return true;
    case OP_SI_LOOP:
        build_loose(&s, OP_S_ANDN2_B64, def(EXEC), use(EXEC), operand_argument(operands[0]));
        build_branch(&s, OP_S_CBRANCH_EXECNZ, instr);
        return true;
    case OP_SI_WATERFALL_LOOP:
        build_branch(&s, OP_S_CBRANCH_EXECNZ, instr);
        return true;
    case OP_SI_END_CF:
        hoist(build_loose(&s, OP_S_OR_B64, def(EXEC), use(EXEC), operand_argument(operands[0])),
              operands[0].reg, last_hoisted);
        return true;
    default:
        return false;
    }
}

void lower_control_flow(Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        Instr *last_hoisted = NULL;
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            if (lower_pseudo(instr, &last_hoisted))
                instr_erase(instr);
        }
    }
}
