// Traps: a call to the trap handler where there is one, and else the end of the program.
#include "targets/amdgpu/legalize/abi/abi.h"

enum { TRAP_ID = 2, DEBUG_TRAP_ID = 3 };
enum { MESSAGE_INTERRUPT = 1, MESSAGE_GET_DOORBELL = 128 };
enum { DOORBELL_MASK = 0x3ff, ABORT_WAVE = 0x400, HALT_FOR_GOOD = 5 };

// Moves the builder to where the program may end. Unless the trap is at such a place already, that
// is a new block, which a wave enters if any of its lanes is active.
static void build_dead_end(Builder *b, Instr *trap)
{
    Block *block = trap->block;
    if (block->successors.count == 0 && !trap->next)
        return;
    if (trap->next)
        block_add_successor(block, block_split_after(trap), PROBABILITY_UNKNOWN);
    Block *dead_end = block_create(b->function, NULL);
    build_machine(b, OP_S_CBRANCH_EXECNZ, block_operand(dead_end));
    block_add_successor(block, dead_end, PROBABILITY_UNKNOWN);
    builder_move(b, dead_end, NULL);
}

Outcome lower_end_program(Builder *b, Instr *instr)
{
    build_dead_end(b, instr);
    build_machine(b, OP_S_ENDPGM, imm_operand(0));
    return OUTCOME_REPLACED;
}

static Reg build_scalar_word(Builder *b, Opcode opcode, Reg x, int64_t value)
{
    Reg result = dest_reg(b, class_dest(CLASS_SREG_32));
    Instr *instr = build_machine(b, opcode, def_operand(result));
    if (reg_is_valid(x))
        instr_add(instr, use_operand(x));
    instr_add(instr, imm_operand(value));
    return result;
}

static void build_move(Builder *b, Reg to, Reg from)
{
    build_machine(b, OP_S_MOV_B32, def_operand(to), use_operand(from));
}

static void build_jump(Builder *b, Block *target)
{
    build_machine(b, OP_S_BRANCH, block_operand(target));
    block_add_successor(b->block, target, PROBABILITY_UNKNOWN);
}

// Where s_trap may do nothing, do the handler's work: have the wave aborted, and halt.
static void build_simulated_trap(Builder *b, Instr *trap)
{
    Reg m0 = {REG_M0};
    Reg saved_m0 = trap_temporary(2);
    build_dead_end(b, trap);
    build_machine(b, OP_S_TRAP, imm_operand(TRAP_ID));
    Reg reply = build_scalar_word(b, OP_S_SENDMSG_RTN_B32, NO_REG, MESSAGE_GET_DOORBELL);
    build_move(b, saved_m0, m0);
    Reg doorbell = build_scalar_word(b, OP_S_AND_B32, reply, DOORBELL_MASK);
    build_move(b, m0, build_scalar_word(b, OP_S_OR_B32, doorbell, ABORT_WAVE));
    build_machine(b, OP_S_SENDMSG, imm_operand(MESSAGE_INTERRUPT));
    build_move(b, m0, saved_m0);

    Block *halt = block_create(b->function, NULL);
    build_jump(b, halt);
    builder_move(b, halt, NULL);
    build_machine(b, OP_S_SETHALT, imm_operand(HALT_FOR_GOOD));
    build_jump(b, halt);
}

// NO_REG where it is out of reach.
static Reg build_queue_pointer(Builder *b)
{
    Reg base = new_reg(b, CONSTANT_POINTER);
    if (amdgpu_code_object_version(b->function) < 5)
        return build_input(b, base, INPUT_QUEUE_PTR) ? base : NO_REG;
    if (!build_input(b, base, INPUT_KERNARG_SEGMENT_PTR))
        return NO_REG;
    int64_t offset = implicit_argument_offset(b->function, IMPLICIT_QUEUE_PTR);
    return build_constant_load(b, DEST(I64), new_reg(b, CONSTANT_POINTER), base,
                               kernel_argument_memory(I64, offset, 64));
}

Outcome lower_trap(Builder *b, Instr *instr)
{
    if (!builds_for(b, FEATURE_DOORBELL_ID)) {
        Reg queue = build_queue_pointer(b);
        if (!reg_is_valid(queue))
            return OUTCOME_UNABLE;
        Reg argument = build_copy(b, amdgpu_sgprs(0, 2), queue);
        build_machine(b, OP_S_TRAP, imm_operand(TRAP_ID),
                      flagged_reg_operand(argument, REG_IMPLICIT));
    } else if (builds_for(b, FEATURE_PRIV_ENABLED_TRAP2_NOP_BUG)) {
        build_simulated_trap(b, instr);
    } else {
        build_machine(b, OP_S_TRAP, imm_operand(TRAP_ID));
    }
    return OUTCOME_REPLACED;
}

Outcome lower_debug_trap(Builder *b, Instr *instr)
{
    (void)instr;
    if (builds_for(b, FEATURE_AMDHSA_OS) && builds_for(b, FEATURE_TRAP_HANDLER))
        build_machine(b, OP_S_TRAP, imm_operand(DEBUG_TRAP_ID));
    else
        report_unsupported(b, SEVERITY_WARNING, "debugtrap handler not supported");
    return OUTCOME_REPLACED;
}
