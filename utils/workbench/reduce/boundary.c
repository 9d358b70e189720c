// The inputs and outputs of what is left of a function.
#include "mir/support/bits.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/regbank/banks.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/reduce/edits.h"
#include "utils/workbench/samples/type_filters.h"

enum { VGPR_COUNT = 256, SGPR_COUNT = 96 };

static bool is_input(const Instr *instr)
{
    return instr && instr->opcode == OP_COPY && !reg_is_virtual(instr_reg(instr, 1));
}

bool is_boundary_instr(const Instr *instr)
{
    if (instr->opcode == G_TRUNC)
        return is_input(reg_def(instr->function, instr_reg(instr, 1)));
    return instr->opcode == OP_COPY || instr->opcode == OP_S_NOP ||
           instr->opcode == G_IMPLICIT_DEF || instr->opcode == OP_IMPLICIT_DEF;
}

// Past those that are read already. When none are left, inputs share registers.
static Reg choose_registers(const Block *entry, RegFile file, unsigned words)
{
    unsigned first = 0;
    for (unsigned i = 0; i < entry->live_ins.count; i++) {
        Reg reg = entry->live_ins.items[i].reg;
        if (amdgpu_reg_file(reg) == file)
            first = MAX(first, amdgpu_reg_first_half(reg) / 2 + amdgpu_reg_dwords(reg));
    }
    first = (unsigned)round_up(first, MIN(pow2_ceil(words), file == FILE_SGPR ? 4 : 2));
    if (first + words > (file == FILE_SGPR ? SGPR_COUNT : VGPR_COUNT))
        first = entry->function->regs.count % 16 * 4;
    return amdgpu_regs(file, first, words);
}

// The type in which the value arrives; NO_TYPE if registers cannot hold it.
static Type carrier_of(const Function *function, Reg reg)
{
    Type type = reg_type(function, reg);
    if (!type_is_valid(type))
        return scalar_type(function->target->reg_classes[reg_info(function, reg)->reg_class].bits);
    if (type_bits(type) % 32 == 0 && type_element_bits(type) >= 16)
        return type;
    return is_vcc(function, reg) || type_has_pointers(type)
               ? NO_TYPE
               : type_with_element_bits(type, (unsigned)round_up(type_element_bits(type), 32));
}

void build_argument(Function *function, Reg reg, bool is_uniform)
{
    Builder b = plain_builder(function);
    Block *entry = function->first_block;
    Instr *position = entry->first;
    while (is_input(position))
        position = position->next;
    builder_move(&b, entry, position);

    Type type = reg_type(function, reg);
    Type carrier = carrier_of(function, reg);
    unsigned bits = type_is_valid(carrier) ? type_bits(carrier) : 0;
    if (bits == 0 || !fills_registers(bits)) {
        instr_add(build_bare(&b, type_is_valid(type) ? G_IMPLICIT_DEF : OP_IMPLICIT_DEF),
                  def_operand(reg));
        return;
    }
    RegBankId bank = amdgpu_bank_of(function, reg);
    bool is_scalar = bank ? bank == BANK_SGPR : is_uniform;
    Reg physical = choose_registers(entry, is_scalar ? FILE_SGPR : FILE_VGPR, bits / 32);
    if (!block_has_live_in(entry, physical))
        block_add_live_in(entry, physical);
    if (!type_is_valid(type) || type_equal(type, carrier))
        build_copy(&b, reg, physical);
    else
        build_trunc(&b, reg, build_copy(&b, bank_dest(bank, carrier), physical));
}

void build_output(Instr *position, Reg reg)
{
    Builder b = plain_builder(position->function);
    builder_at(&b, position);
    Instr *use = build_bare(&b, OP_S_NOP);
    instr_add(use, imm_operand(0));
    instr_add(use, flagged_reg_operand(reg, REG_IMPLICIT));
}

static bool is_read(const Function *function, Reg live_in)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            for (unsigned i = 0; i < instr->operand_count; i++)
                if (operand_is_use(&instr->operands[i]) && !reg_is_virtual(instr_reg(instr, i)) &&
                    amdgpu_regs_overlap(instr_reg(instr, i), live_in))
                    return true;
    return false;
}

void remove_dead_code(Function *function)
{
    for (Block *block = function->last_block; block; block = block->previous) {
        for (Instr *instr = block->last, *previous; instr; instr = previous) {
            previous = instr->previous;
            if (instr_is_dead(instr))
                instr_erase(instr);
        }
    }
    Block *entry = function->first_block;
    unsigned kept = 0;
    for (unsigned i = 0; i < entry->live_ins.count; i++)
        if (is_read(function, entry->live_ins.items[i].reg))
            entry->live_ins.items[kept++] = entry->live_ins.items[i];
    entry->live_ins.count = kept;
}
