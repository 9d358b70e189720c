// Edits of types.
#include "targets/amdgpu/regbank/uniform/uniform.h"
#include "utils/workbench/reduce/edits.h"

// Of all vectors with that many elements, or of all integers and floats with that many bits.
typedef struct {
    bool is_of_count;
    unsigned from;
    unsigned to;
} Change;

static Type changed_type(Change change, Type type)
{
    if (!type_is_valid(type) || type_is_scalable(type))
        return type;
    if (change.is_of_count)
        return type_element_count(type) == change.from ? vector_type(change.to, type) : type;
    return type_element_bits(type) == change.from && !type_has_pointers(type)
               ? type_resized(type, change.to)
               : type;
}

// Removes the copies from and to physical registers, whose size would no longer fit. Gives the
// inputs, which need new definitions.
static RegList detach_boundary(Function *function, Change change)
{
    RegList inputs = {0};
    FOR_EACH_BLOCK(block, function) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            bool is_output = instr->opcode == OP_COPY && !reg_is_virtual(instr_result(instr));
            if (!is_boundary_instr(instr) || instr_result_count(instr) == 0 ||
                instr->operand_count < 2 ||
                (instr->opcode == OP_COPY && !is_output && reg_is_virtual(instr_reg(instr, 1))))
                continue;
            Reg reg = instr_reg(instr, is_output);
            Type type = reg_type(function, reg);
            if (instr->opcode == OP_COPY && type_is_same(changed_type(change, type), type))
                continue;
            if (is_output)
                build_output(instr, reg);
            else
                VEC_PUSH(function->arena, &inputs, reg);
            instr_erase(instr);
        }
    }
    return inputs;
}

static void retype_operands(Instr *instr, Change change)
{
    Arena *arena = instr->function->arena;
    if (instr->opcode == G_CONSTANT && instr->operands[1].kind == OPERAND_INT)
        instr_set_operand(instr, 1,
                          int_operand(wide_sext(arena, instr->operands[1].integer,
                                                type_bits(instr_type(instr, 0)))));
    if (instr->opcode == G_BUILD_VECTOR) {
        while (instr->operand_count > 1 + type_element_count(instr_type(instr, 0)))
            instr_remove_operand(instr, instr->operand_count - 1);
        if (instr->operand_count == 2)
            instr_set_opcode(instr, OP_COPY);
    }
    if (instr->memory_count == 1) {
        MemoryOperand *memory = memory_copy(arena, instr->memory[0]);
        memory->type = changed_type(change, memory->type);
        instr_set_memory(instr, memory);
    }
}

static void apply_change(Function *function, Change change)
{
    Divergence divergence = find_divergence(function, &amdgpu_uniformity);
    RegList inputs = detach_boundary(function, change);
    for (unsigned i = 0; i < function->regs.count; i++)
        function->regs.items[i].type = changed_type(change, function->regs.items[i].type);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            retype_operands(instr, change);
    remove_dead_code(function);
    for (unsigned i = 0; i < inputs.count; i++)
        if (reg_first_use(function, inputs.items[i]))
            build_argument(function, inputs.items[i],
                           !divergence.is_divergent[reg_index(inputs.items[i])]);
}

typedef VEC(Change) Changes;

static void offer(Arena *arena, Changes *changes, Change change)
{
    for (unsigned i = 0; i < changes->count; i++) {
        Change other = changes->items[i];
        if (other.is_of_count == change.is_of_count && other.from == change.from &&
            other.to == change.to)
            return;
    }
    if (change.to < change.from)
        VEC_PUSH(arena, changes, change);
}

// Below 32 bits a value needs more instructions to come in, so widths stop there.
void shrink_types(Function *function, Sites *sites)
{
    Changes changes = {0};
    for (unsigned i = 0; i < function->regs.count; i++) {
        Type type = function->regs.items[i].type;
        if (!type_is_valid(type))
            continue;
        unsigned count = type_element_count(type);
        unsigned bits = type_element_bits(type);
        const Change offers[] = {
            {true, count, 1},  {true, count, 2},  {true, count, (count + 1) / 2},
            {false, bits, 32}, {false, bits, 64}, {false, bits, 128}};
        for (size_t k = 0; k < COUNT_OF(offers); k++)
            offer(function->arena, &changes, offers[k]);
    }
    for (unsigned i = 0; i < changes.count; i++)
        if (site_is_chosen(sites))
            apply_change(function, changes.items[i]);
}
