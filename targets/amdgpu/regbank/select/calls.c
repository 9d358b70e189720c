// Calls and the stack, of which a wave has only one.
#include "mir/support/bits.h"
#include "targets/amdgpu/regbank/select/rewrites.h"

// With flat scratch the stack pointer counts one lane's bytes, which llc-22 overlooks.
static unsigned stack_scale_log2(const Function *function)
{
    if (is_since_23(function) && has_flat_scratch(function->subtarget))
        return 0;
    return log2_floor(amdgpu_wave_size(function->subtarget));
}

// The stack grows upwards, by the largest size that any lane asks for, for each lane.
bool expand_stack_allocation(Builder *b, Mapped *mapped)
{
    Instr *instr = mapped->instr;
    Reg result = instr_result(instr);
    Reg size = instr_source(instr, 0);
    Dest pointer = SGPR(type_of(b, result));
    if (!type_equal(type_of(b, size), S32) || instr->operands[2].kind != OPERAND_IMM)
        return false;
    uint64_t align = (uint64_t)instr_imm(instr, 2);
    unsigned lanes_log2 = stack_scale_log2(b->function);
    Reg stack_pointer = amdgpu_function_info(b->function)->stack_pointer_reg;

    if (bank_of(b, size) != BANK_SGPR)
        size = build_mixed(b, G_INTRINSIC_CONVERGENT, SGPR(I32), NO_FLAGS,
                           intrinsic_operand(INTRINSIC_AMDGCN_WAVE_REDUCE_UMAX), use_operand(size),
                           imm_operand(0));
    Reg wave_size = lanes_log2 == 0
                        ? size
                        : build_shl(b, SGPR(I32), size, build_constant(b, SGPR(I32), lanes_log2));
    bool is_top = align <= STACK_ALIGN && is_since_23(b->function);
    Reg top = build_copy(b, is_top ? DEST(result) : pointer, stack_pointer);
    if (align > STACK_ALIGN) {
        int64_t slack = (int64_t)((align << lanes_log2) - 1);
        Reg beyond = build_ptr_add(b, pointer, top, build_constant(b, SGPR(I32), slack));
        build_op(b, G_PTRMASK, result, beyond, build_constant(b, SGPR(I32), ~slack));
    } else if (!is_top) {
        build_copy(b, result, top);
    }
    build_copy(b, stack_pointer, build_ptr_add(b, pointer, result, wave_size));
    return replaced(instr);
}

static bool is_copy_to_physical(const Instr *instr)
{
    return instr->opcode == OP_COPY && !reg_is_virtual(instr_result(instr));
}

static bool is_copy_from_physical(const Instr *instr)
{
    return instr->opcode == OP_COPY && !reg_is_virtual(instr_reg(instr, 1));
}

// Moves all but the copies into the callee's registers out of the way. Gives the first that stays.
static Instr *gather_arguments(Instr *call)
{
    Instr *start = call;
    while (start->previous && start->opcode != OP_ADJCALLSTACKUP)
        start = start->previous;
    for (Instr *instr = start->next, *next; start != call && instr != call; instr = next) {
        next = instr->next;
        if (!is_copy_to_physical(instr))
            instr_move(instr, call->block, start);
    }
    return start;
}

// Likewise for the copies out of its registers. Gives the last that stays.
static Instr *gather_results(Instr *call)
{
    Instr *end = call;
    while (end->next && end->opcode != OP_ADJCALLSTACKDOWN)
        end = end->next;
    for (Instr *instr = end->previous, *previous; end != call && instr != call; instr = previous) {
        previous = instr->previous;
        if (!is_copy_from_physical(instr))
            instr_move(instr, call->block, end->next);
    }
    return end;
}

// Where lanes disagree about the callee, each callee is called with its own lanes.
bool call_each_callee(Builder *b, Instr *call, FirstLaneReader read)
{
    Reg callee = instr_reg(call, 1);
    if (bank_of(b, callee) == BANK_SGPR)
        return true;
    if (type_bits(type_of(b, callee)) != 64)
        return false;
    Instr *first = gather_arguments(call);
    build_waterfall(b, first, gather_results(call), REGS(callee), read);
    return true;
}

bool rewrite_call(Builder *b, Mapped *mapped)
{
    return call_each_callee(b, mapped->instr, build_first_lane);
}
