// Checks generic instructions that touch memory against their memory operands.
#include "mir/core/module.h"
#include "mir/verify/faults.h"

static const char *find_access_fault(const Instr *instr, unsigned pointer_index)
{
    if (!type_is_pointer(instr_type(instr, pointer_index)))
        return "the address must be a pointer";
    if (instr->memory_count != 1)
        return "expected one memory operand";
    return type_is_valid(instr->memory[0]->type) ? NULL : "the memory operand needs a size";
}

static const char *find_load_or_store_fault(const Instr *instr)
{
    const char *fault = find_access_fault(instr, 1);
    if (fault)
        return fault;
    const MemoryOperand *memory = instr->memory[0];
    Type value = instr_type(instr, 0);
    if (instr->opcode != G_LOAD && instr->opcode != G_STORE &&
        type_bits(memory->type) >= type_bits(value))
        return "the memory must be narrower than the result";
    if (type_bytes(memory->type) > type_bytes(value))
        return "the memory cannot be larger than the value";
    WideInt bound;
    if (instr->opcode == G_LOAD && memory->range && metadata_integer(memory->range, 0, &bound) &&
        (bound.bits != type_element_bits(memory->type) || type_has_pointers(memory->type) ||
         !same_shape(value, memory->type)))
        return "the range must have the type of an element in memory";
    AtomicOrdering forbidden = instr->opcode == G_STORE ? ORDERING_ACQUIRE : ORDERING_RELEASE;
    if (memory->ordering == forbidden || memory->ordering == ORDERING_ACQ_REL)
        return instr->opcode == G_STORE ? "a store cannot acquire" : "a load cannot release";
    return NULL;
}

// The first memory operand is the store, and the second of a copy is the load.
static const char *find_memcpy_family_fault(const Instr *instr, unsigned pointer_count)
{
    if (instr->memory_count != pointer_count)
        return pointer_count == 1 ? "expected one memory operand" : "expected two memory operands";
    for (unsigned i = 0; i < pointer_count; i++) {
        Type pointer = instr_type(instr, i);
        const MemoryOperand *memory = instr->memory[i];
        if (!type_is_pointer(pointer))
            return "the address must be a pointer";
        if ((memory->flags & (MEMORY_LOAD | MEMORY_STORE)) != (i == 0 ? MEMORY_STORE : MEMORY_LOAD))
            return "the first memory operand must be a store, and a second one a load";
        if (memory->address_space != type_address_space(pointer))
            return "a memory operand must have the address space of its pointer";
    }
    if (pointer_count == 2 &&
        type_bytes(instr->memory[0]->type) != type_bytes(instr->memory[1]->type))
        return "the memory operands must have one size";
    const Operand *last = &instr->operands[instr->operand_count - 1];
    if (last->kind == OPERAND_IMM && last->imm != 0 && last->imm != 1)
        return "the flag for a tail call must be 0 or 1";
    return NULL;
}

const char *find_memory_fault(const Instr *instr)
{
    switch (instr->opcode) {
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
    case G_STORE:
        return find_load_or_store_fault(instr);
    case G_MEMCPY:
    case G_MEMCPY_INLINE:
    case G_MEMMOVE:
        return find_memcpy_family_fault(instr, 2);
    case G_MEMSET:
    case G_MEMSET_INLINE:
    case G_BZERO:
        return find_memcpy_family_fault(instr, 1);
    default:
        if (!opcode_is(instr->opcode, OPCODE_ATOMIC))
            return NULL;
        return find_access_fault(instr, instr_result_count(instr));
    }
}
