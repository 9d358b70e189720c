// Lays a function out: packs its instructions, aligns its blocks, and resolves its branches.
#include "mir/support/bits.h"
#include "mir/support/map.h"
#include "mir/text/header.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/subtarget/function_info.h"

enum { KERNEL_ALIGN = 256, MAX_BLOCK_ALIGN = 1 << 16 };

bool amdgpu_is_allocated(const Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            if (!has_no_code(instr) && instr->opcode != OP_INLINEASM &&
                machine_opcode(instr) == NO_OPCODE)
                return false;
            for (unsigned i = 0; i < instr->operand_count; i++)
                if (operand_is_reg(&instr->operands[i]) && reg_is_virtual(instr_reg(instr, i)))
                    return false;
        }
    }
    return true;
}

static bool accept(const Instr *instr, const char *fault)
{
    const Function *function = instr->function;
    if (fault)
        diagnose_at(function->diagnostics, SEVERITY_ERROR, function->source, instr->source_offset,
                    "cannot encode %s for %.*s: %s (in function: %.*s)", instr_info(instr)->name,
                    TEXT_ARG(function->subtarget->processor), fault, TEXT_ARG(function->name));
    return !fault;
}

static void count_registers(CodeSize *size, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Reg reg = operand_is_reg(&instr->operands[i]) ? instr_reg(instr, i) : NO_REG;
        RegFile file = amdgpu_reg_file(reg);
        unsigned *count = file == FILE_SGPR   ? &size->sgprs
                          : file == FILE_VGPR ? &size->vgprs
                          : file == FILE_AGPR ? &size->agprs
                                              : NULL;
        if (count)
            *count = MAX(*count, amdgpu_reg_number(reg) + amdgpu_reg_dwords(reg));
    }
}

// Which pair of bits in S_SET_VGPR_MSB extends the operand's register, or -1.
static int high_bits_slot(const Instr *instr, Role role)
{
    bool has_addend_last = isa_operand_index(instr->opcode, ROLE_IMM) == 2;
    switch (role) {
    case ROLE_SRC0:
    case ROLE_SRC0X:
    case ROLE_SRC0Y:
    case ROLE_ADDR:
    case ROLE_VADDR:
        return 0;
    case ROLE_SRC1:
    case ROLE_DATA0:
        return has_addend_last ? 2 : 1;
    case ROLE_SRC1X:
    case ROLE_SRC1Y:
        return isa_operand_index(instr->opcode, role == ROLE_SRC1X ? ROLE_IMMX : ROLE_IMMY) < 0
                   ? 1
                   : -1;
    case ROLE_SRC2:
    case ROLE_SRC2X:
    case ROLE_SRC2Y:
    case ROLE_DATA1:
        return 2;
    case ROLE_VDATA:
        return isa_is(instr->opcode, TRAIT_BUFFER) ? 3 : 1;
    case ROLE_VDST:
    case ROLE_VDSTX:
    case ROLE_VDSTY:
        return 3;
    default:
        return -1;
    }
}

// A field holds only 8 bits of a VGPR's number. The others are a mode, which is 0 where a block
// starts. Gives what is wrong with it, or NULL.
static const char *follow_high_bits(unsigned *mode, const Instr *instr)
{
    if (!has_feature(instr->function->subtarget, FEATURE_1024_ADDRESSABLE_VGPRS))
        return NULL;
    if (instr->opcode == OP_S_SET_VGPR_MSB)
        *mode = (unsigned)instr_imm(instr, 0);
    const OperandInfo *operands = instr_info(instr)->operands;
    for (unsigned i = 0; operands && operands[i].target_role != ROLE_NONE; i++) {
        const Operand *operand = &instr->operands[i];
        int slot = high_bits_slot(instr, operands[i].target_role);
        if (slot >= 0 && !operands[i].tied_to && operand_is_reg(operand) &&
            amdgpu_reg_file(operand->reg) == FILE_VGPR &&
            amdgpu_reg_number(operand->reg) / 256 != (*mode >> 2 * slot & 3))
            return "no S_SET_VGPR_MSB before it in its block gives the high bits of its registers";
    }
    return NULL;
}

static void append(MachineCode *code, PackedInstr packed)
{
    packed.offset = code->size.bytes;
    code->size.bytes += 4 * packed.word_count;
    VEC_PUSH(code->function->arena, &code->instrs, packed);
}

// As in llc, a block is aligned within the section, whatever the alignment of its function.
static bool lay_out_block(MachineCode *code, const Block *block, const Map *padded)
{
    uint64_t align = block->header ? MIN(block->header->align, MAX_BLOCK_ALIGN) : 0;
    while (align && (code->start + code->size.bytes) % align != 0)
        append(code, (PackedInstr){.words = {NOP_WORD}, .word_count = 1});
    code->block_offsets[block->number] = code->size.bytes;
    unsigned high_bits = 0;
    FOR_EACH_INSTR(instr, block) {
        PackedInstr packed = {0};
        if (has_no_code(instr))
            continue;
        if (!accept(instr, pack_instr(instr, 0, &packed)) ||
            !accept(instr, follow_high_bits(&high_bits, instr)))
            return false;
        append(code, packed);
        if (padded->count && map_get_number(padded, (uintptr_t)instr))
            append(code, (PackedInstr){.words = {NOP_WORD}, .word_count = 1});
        count_registers(&code->size, instr);
    }
    return true;
}

// In words, from the one after it.
static int64_t branch_distance(const MachineCode *code, const PackedInstr *branch)
{
    int64_t target = code->block_offsets[branch_target(branch->instr)->number];
    return (target - branch->offset) / 4 - 1;
}

static bool resolve_branch(const MachineCode *code, PackedInstr *packed)
{
    return !branch_target(packed->instr) ||
           accept(packed->instr, pack_instr(packed->instr, branch_distance(code, packed), packed));
}

// GFX10.1 gets a branch of one distance wrong, so that gets a no-op behind it. True if it has
// padded another branch.
static bool pad_faulty_branches(MachineCode *code, Map *padded)
{
    enum { FAULTY_DISTANCE = 0x3f };
    if (!has_feature(code->function->subtarget, FEATURE_OFFSET_3F_BUG))
        return false;
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const PackedInstr *packed = &code->instrs.items[i];
        if (branch_target(packed->instr) && branch_distance(code, packed) == FAULTY_DISTANCE &&
            !map_get_number(padded, (uintptr_t)packed->instr)) {
            map_put_number(code->function->arena, padded, (uintptr_t)packed->instr, code);
            return true;
        }
    }
    return false;
}

bool amdgpu_encode(const Function *function, uint64_t section_size, MachineCode *code)
{
    uint64_t align = is_entry_point(function) ? KERNEL_ALIGN : 4;
    *code = (MachineCode){function, round_up(section_size, align), align};
    code->block_offsets = ARENA_ARRAY(function->arena, uint32_t, function->block_count);
    Map padded = {0};
    do {
        code->instrs.count = code->size.bytes = 0;
        FOR_EACH_BLOCK(block, function)
            if (!lay_out_block(code, block, &padded))
                return false;
    } while (pad_faulty_branches(code, &padded));
    for (uint32_t i = 0; i < code->instrs.count; i++)
        if (!resolve_branch(code, &code->instrs.items[i]))
            return false;
    return true;
}
