// Lays a function out: packs its instructions, aligns its blocks, and resolves its branches.
#include "mir/support/bits.h"
#include "mir/text/header.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/subtarget/function_info.h"

enum { KERNEL_ALIGN = 256, MAX_BLOCK_ALIGN = 1 << 16 };

bool amdgpu_is_allocated(const Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            if (!has_no_code(instr) && machine_opcode(instr) == NO_OPCODE)
                return false;
            for (unsigned i = 0; i < instr->operand_count; i++)
                if (operand_is_reg(&instr->operands[i]) && reg_is_virtual(instr_reg(instr, i)))
                    return false;
        }
    }
    return true;
}

static bool pack_or_report(const Instr *instr, int64_t branch_distance, PackedInstr *packed)
{
    const Function *function = instr->function;
    const char *fault = pack_instr(instr, branch_distance, packed);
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

static void append(MachineCode *code, PackedInstr packed)
{
    packed.offset = code->size.bytes;
    code->size.bytes += 4 * packed.word_count;
    VEC_PUSH(code->function->arena, &code->instrs, packed);
}

// As in llc, a block is aligned within the section, whatever the alignment of its function.
static bool lay_out_block(MachineCode *code, const Block *block)
{
    uint64_t align = block->header ? MIN(block->header->align, MAX_BLOCK_ALIGN) : 0;
    while (align && (code->start + code->size.bytes) % align != 0)
        append(code, (PackedInstr){.words = {NOP_WORD}, .word_count = 1});
    code->block_offsets[block->number] = code->size.bytes;
    FOR_EACH_INSTR(instr, block) {
        PackedInstr packed = {0};
        if (has_no_code(instr))
            continue;
        if (!pack_or_report(instr, 0, &packed))
            return false;
        append(code, packed);
        count_registers(&code->size, instr);
    }
    return true;
}

static bool resolve_branch(const MachineCode *code, PackedInstr *packed)
{
    const Instr *instr = packed->instr;
    if (!instr || instr->operand_count == 0 || instr->operands[0].kind != OPERAND_BLOCK)
        return true;
    int64_t target = code->block_offsets[instr->operands[0].block->number];
    return pack_or_report(instr, (target - packed->offset) / 4 - 1, packed);
}

bool amdgpu_encode(const Function *function, uint64_t section_size, MachineCode *code)
{
    uint64_t align =
        amdgpu_is_kernel(function->ir) || amdgpu_is_shader(function->ir) ? KERNEL_ALIGN : 4;
    *code = (MachineCode){function, round_up(section_size, align), align};
    code->block_offsets = ARENA_ARRAY(function->arena, uint32_t, function->block_count);
    FOR_EACH_BLOCK(block, function)
        if (!lay_out_block(code, block))
            return false;
    for (uint32_t i = 0; i < code->instrs.count; i++)
        if (!resolve_branch(code, &code->instrs.items[i]))
            return false;
    return true;
}
