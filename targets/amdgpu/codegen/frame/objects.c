// Places the stack objects, and gives the instructions that name them their addresses.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/frame/frame.h"
#include "targets/amdgpu/subtarget/address_space.h"

// What the offset field of every stack access holds.
enum { LARGEST_OFFSET = 2047 };

bool has_frame_pointer(const Function *function)
{
    for (uint32_t i = 0; i < function->frame.objects.count; i++)
        if (function->frame.objects.items[i].is_variable_sized)
            return true;
    return function->frame.has_calls;
}

Reg frame_base(const Function *function)
{
    return is_entry_point(function)      ? NO_REG
           : has_frame_pointer(function) ? FRAME_POINTER
                                         : STACK_POINTER;
}

uint32_t add_to_frame(Function *function, uint64_t bytes, uint64_t align)
{
    FunctionInfo *info = amdgpu_function_info(function);
    uint64_t offset = round_up(info->frame_bytes, MAX(align, 1));
    info->frame_bytes = (uint32_t)MIN(offset + MIN(bytes, INT32_MAX), INT32_MAX);
    return (uint32_t)offset;
}

void build_stack_access(Selector *s, bool is_load, Argument data, Reg base, uint32_t offset)
{
    Argument start = reg_is_valid(base) ? use(base) : imm(0);
    Argument place = with_role(ROLE_OFFSET, imm(offset));
    Opcode baseless = is_load ? OP_SCRATCH_LOAD_DWORD_ST : OP_SCRATCH_STORE_DWORD_ST;
    Instr *access;
    if (!has_flat_scratch(s->function->subtarget)) {
        access = build_loose(
            s, is_load ? OP_BUFFER_LOAD_DWORD_OFFSET : OP_BUFFER_STORE_DWORD_OFFSET, data,
            use(conventional_reg(s->function, (Reg){REG_PRIVATE_RSRC_REG})), start, place);
    } else if (!reg_is_valid(base) && isa_encoding(s->function->subtarget, baseless)) {
        access = build_loose(s, baseless, data, place);
    } else {
        if (!reg_is_valid(base))
            start = use(build_temporary(s, OP_S_MOV_B32, CLASS_SGPR_32, start));
        access =
            build_loose(s, is_load ? OP_SCRATCH_LOAD_DWORD_SADDR : OP_SCRATCH_STORE_DWORD_SADDR,
                        data, start, place);
    }
    MemoryOperand memory = {S32, is_load ? MEMORY_LOAD : MEMORY_STORE, SPACE_PRIVATE, 4};
    instr_add_memory(access, memory_copy(s->builder.arena, &memory));
}

// Only an entry point knows where its frame is. Other functions pad an overaligned object, and
// round its address up at run time.
static bool is_realigned(const Function *function, const StackObject *object)
{
    return object->align > STACK_ALIGN && !is_entry_point(function);
}

static void place_objects(Function *function)
{
    Frame *frame = &function->frame;
    FunctionInfo *info = amdgpu_function_info(function);
    for (uint32_t i = 0; i < frame->fixed_objects.count; i++) {
        const StackObject *object = &frame->fixed_objects.items[i];
        info->frame_bytes =
            (uint32_t)MAX(info->frame_bytes, object->offset + (int64_t)object->size);
    }
    for (uint32_t i = 0; i < frame->objects.count; i++) {
        StackObject *object = &frame->objects.items[i];
        object->offset = is_realigned(function, object)
                             ? add_to_frame(function, object->size + object->align, STACK_ALIGN)
                             : add_to_frame(function, object->size, object->align);
    }
}

// Through a buffer, the stack pointer counts the bytes of a whole wave. The address is made where
// the function starts, since scc is free there.
static Reg build_address(Function *function, const StackObject *object)
{
    Selector s = selector_in(function->first_block, function->first_block->first);
    Reg base = frame_base(function);
    if (!reg_is_valid(base))
        return build_temporary(&s, OP_S_MOV_B32, CLASS_SREG_32, imm(object->offset));
    if (!has_flat_scratch(function->subtarget))
        base = build_temporary(&s, OP_S_LSHR_B32, CLASS_SREG_32, use(base),
                               imm(log2_floor(amdgpu_wave_size(function->subtarget))));
    int64_t slack = is_realigned(function, object) ? (int64_t)object->align - 1 : 0;
    Reg sum =
        build_temporary(&s, OP_S_ADD_I32, CLASS_SREG_32, use(base), imm(object->offset + slack));
    return slack ? build_temporary(&s, OP_S_AND_B32, CLASS_SREG_32, use(sum), imm(~slack)) : sum;
}

// An access of the object itself needs only the frame's base, and its own offset field.
static bool fold_into_access(Instr *instr, unsigned index, const StackObject *object)
{
    const Operand *offset = isa_operand(instr, ROLE_OFFSET);
    Reg base = frame_base(instr->function);
    if (!offset || is_realigned(instr->function, object) || offset->imm < 0 || object->offset < 0 ||
        offset->imm + object->offset > LARGEST_OFFSET)
        return false;
    const Operand *scalar = isa_operand(instr, ROLE_SOFFSET);
    Opcode plain = isa_renamed(instr->opcode, "_OFFEN", "_OFFSET");
    bool is_buffer = plain != NO_OPCODE && scalar->kind == OPERAND_IMM && scalar->imm == 0;
    if (!is_buffer &&
        !(reg_is_valid(base) && isa_operand_index(instr->opcode, ROLE_SADDR) == (int)index))
        return false;
    instr_set_operand(instr, operand_index(offset), imm_operand(offset->imm + object->offset));
    if (reg_is_valid(base))
        instr_set_operand(instr, is_buffer ? operand_index(scalar) : index, use_operand(base));
    if (is_buffer) {
        instr_remove_operand(instr, index);
        instr_set_opcode(instr, plain);
    }
    return true;
}

static void replace_index(Instr *instr, unsigned index, Reg *addresses)
{
    Function *function = instr->function;
    int number = instr->operands[index].index;
    const StackObject *object = frame_object(&function->frame, number);
    if (fold_into_access(instr, index, object))
        return;
    Reg *address = &addresses[number + (int)function->frame.fixed_objects.count];
    if (!reg_is_valid(*address))
        *address = build_address(function, object);
    Selector s = selector_at(instr);
    bool is_scalar = isa_is(instr->opcode, TRAIT_SALU) ||
                     isa_operand_index(instr->opcode, ROLE_SADDR) == (int)index;
    instr_set_operand(
        instr, index,
        use_operand(is_scalar ? *address
                              : build_temporary(&s, OP_COPY, CLASS_VGPR_32, use(*address))));
}

// Selection may have moved an access's address to a register first.
static void fold_moved_index(Instr *access)
{
    const Operand *address = isa_operand(access, ROLE_VADDR);
    const Instr *move =
        address && operand_is_reg(address) ? reg_def(access->function, address->reg) : NULL;
    for (unsigned depth = 0; move && move->opcode == OP_COPY && depth < 4; depth++)
        move = reg_def(access->function, instr_reg(move, 1));
    if (move && (move->opcode == OP_V_MOV_B32_e32 || move->opcode == OP_S_MOV_B32) &&
        move->operands[1].kind == OPERAND_FRAME_INDEX && access->function->properties.is_ssa)
        fold_into_access(access, operand_index(address),
                         frame_object(&access->function->frame, move->operands[1].index));
}

void lower_frame_indices(Function *function)
{
    Frame *frame = &function->frame;
    FOR_EACH_OLD_INSTR(instr, function)
        frame->has_calls |= instr_is(instr, OPCODE_CALL) && !instr_is(instr, OPCODE_RETURN);
    place_objects(function);
    FOR_EACH_OLD_INSTR(instr, function)
        fold_moved_index(instr);
    Reg *addresses =
        ARENA_ARRAY(function->arena, Reg, frame->objects.count + frame->fixed_objects.count);
    FOR_EACH_OLD_INSTR(instr, function)
        for (unsigned i = 0; i < instr->operand_count; i++)
            if (instr->operands[i].kind == OPERAND_FRAME_INDEX)
                replace_index(instr, i, addresses);
}
