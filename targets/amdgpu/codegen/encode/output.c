// A function's machine code as a listing, as assembly, and as part of an object file.
#include "mir/core/module.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/encode/pack.h"
#include "targets/amdgpu/subtarget/function_info.h"

#include <elf.h>

static uint8_t symbol_binding(const IrValue *global)
{
    if (text_is(global->linkage, "internal") || text_is(global->linkage, "private"))
        return STB_LOCAL;
    return text_contains(global->linkage, "weak") || text_contains(global->linkage, "linkonce")
               ? STB_WEAK
               : STB_GLOBAL;
}

static uint8_t symbol_visibility(const IrValue *global)
{
    return text_is(global->visibility, "hidden")      ? STV_HIDDEN
           : text_is(global->visibility, "protected") ? STV_PROTECTED
                                                      : STV_DEFAULT;
}

static void put_size(Buffer *out, const MachineCode *code)
{
    CodeSize size = code->size;
    put_format(out, "; %u bytes, %u SGPRs, %u VGPRs", size.bytes, size.sgprs, size.vgprs);
    if (size.agprs)
        put_format(out, ", %u AGPRs", size.agprs);
    put_format(out, ", occupancy %u\n",
               amdgpu_occupancy(code->function, size.sgprs, size.vgprs, size.agprs));
}

// The offset, and then the words as llvm-objdump shows them.
static void put_bytes(Buffer *out, const PackedInstr *packed)
{
    put_format(out, "  %06x:", packed->offset);
    for (unsigned i = 0; i < packed->word_count; i++)
        put_format(out, " %08x", packed->words[i]);
    put_repeated(out, ' ', 2 + 9 * (packed->word_count < 3 ? 3 - packed->word_count : 0));
}

// Puts the labels of the blocks from `block` on that start at the offset, and gives the next block.
static const Block *put_labels(Buffer *out, const MachineCode *code, const Block *block,
                               const bool *is_target, uint32_t offset)
{
    for (; block && code->block_offsets[block->number] <= offset; block = block->next) {
        if (!is_target[block->number])
            continue;
        put_block_label(out, code, block);
        put_string(out, ":\n");
    }
    return block;
}

static void put_code(Buffer *out, const MachineCode *code, bool with_bytes)
{
    const Function *function = code->function;
    bool *is_target = ARENA_ARRAY(function->arena, bool, function->block_count);
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const Block *target = branch_target(code->instrs.items[i].instr);
        if (target)
            is_target[target->number] = true;
    }
    put_symbol_name(out, function->name);
    put_string(out, ":\n");
    const Block *block = function->first_block;
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const PackedInstr *packed = &code->instrs.items[i];
        block = put_labels(out, code, block, is_target, packed->offset);
        if (with_bytes)
            put_bytes(out, packed);
        else if (has_exact_assembly(packed))
            put_char(out, '\t');
        else
            put_format(out, "\t.long %#x, %#x ; ", packed->words[0], packed->words[1]);
        put_packed_instr(out, code, packed);
        put_char(out, '\n');
    }
    put_labels(out, code, block, is_target, code->size.bytes);
}

void put_listing(Buffer *out, const MachineCode *code)
{
    put_code(out, code, true);
    put_string(out, "  ");
    put_size(out, code);
    put_char(out, '\n');
}

static void put_directive(Buffer *out, const char *directive, Text name, const char *rest)
{
    put_format(out, "\t%s ", directive);
    put_symbol_name(out, name);
    put_format(out, "%s\n", rest);
}

void put_assembly(Buffer *out, const MachineCode *code)
{
    const Function *function = code->function;
    uint8_t binding = symbol_binding(function->ir);
    uint8_t visibility = symbol_visibility(function->ir);
    if (binding != STB_LOCAL)
        put_directive(out, binding == STB_WEAK ? ".weak" : ".globl", function->name, "");
    if (visibility != STV_DEFAULT)
        put_directive(out, visibility == STV_HIDDEN ? ".hidden" : ".protected", function->name, "");
    put_format(out, "\t.p2align %u\n", log2_floor(code->align));
    put_directive(out, ".type", function->name, ",@function");
    put_code(out, code, false);
    put_string(out, "\t.size ");
    put_symbol_name(out, function->name);
    put_format(out, ", %u\n\t", code->size.bytes);
    put_size(out, code);
    put_char(out, '\n');
}

// For amdhsa, two bits say: any, off or on. For other systems, one says: not off.
static uint32_t setting_flags(const Subtarget *subtarget, FeatureId support, FeatureId setting)
{
    if (!has_feature(subtarget, support))
        return 0;
    bool is_any = !feature_set_has(&subtarget->decided_by_attribute, setting);
    if (!has_feature(subtarget, FEATURE_AMDHSA_OS))
        return is_any || has_feature(subtarget, setting);
    return is_any ? 1 : 2 + has_feature(subtarget, setting);
}

ObjectFile amdgpu_object(Arena *arena, const Subtarget *subtarget, unsigned code_object_version)
{
    enum { ABI_HSA = 64, ABI_PAL, ABI_MESA3D, FIRST_GENERIC_VERSION = 1 << 24 };
    const Processor *processor = amdgpu_processor_named(subtarget->processor);
    bool is_hsa = has_feature(subtarget, FEATURE_AMDHSA_OS);
    ObjectFile object = {arena, EM_AMDGPU, .flags = processor ? processor->elf_machine : 0};
    object.os_abi = is_hsa                                      ? ABI_HSA
                    : has_feature(subtarget, FEATURE_AMDPAL_OS) ? ABI_PAL
                    : has_feature(subtarget, FEATURE_MESA3D_OS) ? ABI_MESA3D
                                                                : ELFOSABI_NONE;
    object.has_addends = is_hsa;
    object.abi_version = (uint8_t)(is_hsa ? code_object_version - 2 : 0);
    object.flags |= setting_flags(subtarget, FEATURE_XNACK_SUPPORT, FEATURE_XNACK) << 8;
    object.flags |= setting_flags(subtarget, FEATURE_SRAMECC_SUPPORT, FEATURE_SRAMECC)
                    << (is_hsa ? 10 : 9);
    if (is_hsa && has_feature(subtarget, FEATURE_REQUIRES_COV6))
        object.flags |= FIRST_GENERIC_VERSION;
    return object;
}

static void add_word(ObjectFile *object, uint32_t word)
{
    for (unsigned shift = 0; shift < 32; shift += 8)
        put_char(&object->code, (char)(word >> shift));
}

static void add_relocation(ObjectFile *object, const PackedInstr *packed)
{
    const Operand *operand = packed->symbol;
    ObjectSymbol *symbol = object_symbol(object, symbol_name(operand));
    if (operand->kind == OPERAND_GLOBAL)
        symbol->visibility = symbol_visibility(operand->global);
    VEC_PUSH(object->arena, &object->relocations,
             (Relocation){object->code.size - 4 * (size_t)packed->literal_words,
                          symbol_part(operand)->relocation, symbol, operand->offset});
}

void amdgpu_add_to_object(ObjectFile *object, const MachineCode *code)
{
    const Function *function = code->function;
    ObjectSymbol *symbol = object_symbol(object, function->name);
    *symbol = (ObjectSymbol){symbol->name,
                             true,
                             symbol_binding(function->ir),
                             symbol_visibility(function->ir),
                             code->start,
                             code->size.bytes};
    object->align = MAX(object->align, code->align);
    while (object->code.size < code->start)
        add_word(object, NOP_WORD);
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const PackedInstr *packed = &code->instrs.items[i];
        for (unsigned word = 0; word < packed->word_count; word++)
            add_word(object, packed->words[word]);
        if (packed->symbol)
            add_relocation(object, packed);
    }
}
