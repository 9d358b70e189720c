// AMDGPU's register banks, and what both bank selectors ask about them.
#include "targets/amdgpu/regbank/banks.h"

#include "mir/core/known_faults.h"

RegBankId amdgpu_bank_of(const Function *function, Reg reg)
{
    if (!reg_is_valid(reg))
        return BANK_NONE;
    if (reg_is_virtual(reg) && !reg_info(function, reg)->reg_class)
        return reg_info(function, reg)->bank;
    RegClassId reg_class =
        reg_is_virtual(reg) ? reg_info(function, reg)->reg_class : amdgpu_class_of_reg(reg);
    RegBankId bank = amdgpu_reg_classes[reg_class].bank;
    if (bank == BANK_SGPR && type_equal(reg_type(function, reg), S1))
        return BANK_VCC;
    return bank == BANK_SGPR || bank == BANK_AGPR ? bank : BANK_VGPR;
}

Reg build_in_bank(Builder *b, RegBankId bank, Reg value)
{
    return bank_of(b, value) == bank ? value
                                     : build_copy(b, bank_dest(bank, type_of(b, value)), value);
}

// Half of a double may look like any float.
InstrFlags flags_of_halves(const Instr *instr)
{
    InstrFlags of_floats = FLAG_NNAN | FLAG_NINF | FLAG_NSZ;
    if (instr->opcode == G_SELECT && (instr->flags & of_floats) &&
        !reproduces_fault(instr, "halves_of_a_select_keep_nnan"))
        return instr->flags & ~of_floats;
    return instr->flags;
}

bool replaced(Instr *instr)
{
    instr_erase(instr);
    return true;
}

static bool arrives_in_sgprs(const Function *function, const IrValue *argument)
{
    bool is_graphics =
        amdgpu_is_shader(function->ir) || text_is(function->ir->calling_convention, "amdgpu_gfx");
    return amdgpu_is_kernel(function->ir) || ir_attribute(argument, "inreg", NULL) ||
           (is_graphics && ir_attribute(argument, "byval", NULL));
}

// Is the address the same in every lane, to judge by the memory operand alone?
static bool is_uniform_access(const Function *function, const MemoryOperand *memory)
{
    MemoryBaseKind kind = memory->base.kind;
    if (kind != BASE_IR_VALUE)
        return kind == BASE_CONSTANT_POOL || kind == BASE_STACK || kind == BASE_GOT ||
               kind == BASE_JUMP_TABLE;
    if (memory->address_space == SPACE_CONSTANT_32BIT)
        return true;
    const IrValue *address = memory->base.value;
    if (address->kind == IR_ARGUMENT)
        return arrives_in_sgprs(function, address);
    return address->kind != IR_INSTRUCTION || ir_attachment(address, "amdgpu.uniform");
}

// The scalar cache does not see what the vector unit writes.
static bool reads_unchanging_memory(const MemoryOperand *memory)
{
    if (memory_is_atomic(memory))
        return false;
    if (memory->address_space == SPACE_CONSTANT || memory->address_space == SPACE_CONSTANT_32BIT)
        return true;
    return !(memory->flags & MEMORY_VOLATILE) &&
           (memory->flags & (MEMORY_INVARIANT | MEMORY_NO_CLOBBER));
}

bool is_scalar_subword(const Function *function, const MemoryOperand *memory)
{
    unsigned bytes = type_bytes(memory->type);
    return has_feature(function->subtarget, FEATURE_SCALAR_SUBWORD_LOADS) &&
           (bytes == 1 || bytes == 2) && memory_align(memory) >= bytes;
}

bool is_scalar_load(const Instr *load)
{
    if (load->memory_count != 1)
        return false;
    const MemoryOperand *memory = load->memory[0];
    return (memory_align(memory) >= 4 || is_scalar_subword(load->function, memory)) &&
           reads_unchanging_memory(memory) && is_uniform_access(load->function, memory);
}

bool is_descriptor(const Instr *image, unsigned index)
{
    unsigned later = 0;
    bool samples = false;
    for (unsigned i = 0; i < image->operand_count; i++) {
        later += i > index && operand_is_reg(&image->operands[i]);
        if (image->operands[i].kind == OPERAND_INTRINSIC)
            samples = intrinsic_samples(image->operands[i].intrinsic);
    }
    return later < (samples ? 2U : 1U);
}
