// Finds the meaning of each instruction, and describes AMDGPU's registers and memories to the
// checker.
#include "targets/amdgpu/meaning/instructions/semantics.h"

#include "targets/amdgpu/meaning/instructions/instructions.h"

#include <pthread.h>

typedef struct {
    Arena arena;
    Map by_name;
    const Handler *current;
} Handlers;

static Handlers handlers;

static void add_handler(void *context, Text name, unsigned variant)
{
    Handlers *all = context;
    (void)variant;
    map_put(&all->arena, &all->by_name, name, (void *)all->current);
}

static void index_handlers(void)
{
    const Handler *const lists[] = {control_handlers, call_handlers, lane_handlers,
                                    permute_handlers, abi_handlers,  register_handlers,
                                    access_handlers};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (handlers.current = lists[i]; handlers.current->names; handlers.current++)
            expand_names(&handlers.arena, text_of(handlers.current->names), add_handler, &handlers);
}

static bool run_instr(Machine *machine, const Instr *instr)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_handlers);
    Text stem = stem_of(instr);
    const Handler *handler = map_get(&handlers.by_name, stem);
    if (handler)
        return handler->run(machine, instr);
    if (instr->opcode < FIRST_TARGET_OPCODE && !instr_intrinsic(instr) && instr->opcode != G_FENCE)
        return false;
    if (isa_is(instr->opcode, TRAIT_DUAL))
        return run_dual(machine, instr);
    const Formulas *formulas = formulas_named(text_of(instr_info(instr)->name));
    formulas = formulas ? formulas : formulas_named(stem);
    if (formulas)
        return run_formulas(machine, instr, formulas);
    if (has_word(stem, "image"))
        return run_image_access(machine, instr);
    if (has_word(stem, "mfma") || has_word(stem, "smfmac") || has_word(stem, "wmma") ||
        has_word(stem, "swmmac"))
        return run_matrix_product(machine, instr);
    if (has_word(stem, "buffer") || has_word(stem, "tbuffer"))
        return run_buffer_access(machine, instr);
    return isa_is(instr->opcode,
                  TRAIT_SMEM | TRAIT_DS | TRAIT_FLAT | TRAIT_GLOBAL | TRAIT_SCRATCH) &&
           run_access(machine, instr);
}

static bool execute(Machine *machine, const Instr *instr)
{
    if (!runs_in_whole_wave(machine, instr))
        return run_instr(machine, instr);
    Term exec = machine->exec;
    machine_set_exec(machine, machine_number(machine, 1, 1));
    bool has_meaning = run_instr(machine, instr) || execute_generic(machine, instr);
    machine_set_exec(machine, exec);
    return has_meaning;
}

// From bit 4, two bits for single precision and two for the others: the lower of each allows
// denormal operands, and the higher denormal results.
static void start(Machine *machine)
{
    const FloatMode *mode = &amdgpu_function_info(machine->function)->mode;
    int64_t bits = mode->fp32_input_denormals << 4 | mode->fp32_output_denormals << 5 |
                   mode->fp64_fp16_input_denormals << 6 | mode->fp64_fp16_output_denormals << 7 |
                   mode->dx10_clamp << 8 | mode->ieee << 9;
    machine_write_reg(machine, (Reg){REG_MODE}, exact(machine_number(machine, 32, bits)),
                      machine->reached);
    keep_calling_convention(machine);
}

static Term flushes(Machine *machine, unsigned bits, bool results)
{
    Term mode = machine_read_reg(machine, (Reg){REG_MODE}, machine->reached).bits;
    return term_not(term_plain(term_bit(mode, (bits == 32 ? 4 : 6) + results)));
}

// Before banks are chosen, a condition that a generic instruction gives belongs to its lane,
// whatever class a user has asked for.
static Holding holding(const Function *function, Reg reg)
{
    if (!reg_is_virtual(reg))
        return amdgpu_reg_file(reg) == FILE_VGPR || amdgpu_reg_file(reg) == FILE_AGPR
                   ? HELD_PER_LANE
                   : HELD_PER_WAVE;
    const VirtualReg *info = reg_info(function, reg);
    RegBankId bank = info->reg_class ? amdgpu_reg_classes[info->reg_class].bank : info->bank;
    const Instr *def = reg_def(function, reg);
    if (bank == BANK_VCC)
        return HELD_AS_MASK;
    if (bank == BANK_SGPR && info->reg_class && type_bits(info->type) == 1)
        return !function->properties.reg_bank_selected && def && instr_is(def, OPCODE_GENERIC)
                   ? HELD_PER_LANE
                   : HELD_AS_MASK;
    return bank == BANK_SGPR || (!bank && holds_saved_lanes(function, reg)) ? HELD_PER_WAVE
                                                                            : HELD_PER_LANE;
}

// Selection replaces the stand-ins for the stack and frame pointers.
static uint32_t reg_offset(Reg reg)
{
    if (reg.id == REG_SP_REG || reg.id == REG_FP_REG)
        reg = reg.id == REG_SP_REG ? STACK_POINTER : FRAME_POINTER;
    return (uint32_t)amdgpu_reg_file(reg) << 20 | 16 * amdgpu_reg_first_half(reg);
}

static Reg word_at(uint32_t offset)
{
    return amdgpu_regs((RegFile)(offset >> 20), (offset & 0xfffff) / 32, 1);
}

static bool holds_results(Reg reg)
{
    return amdgpu_reg_file(reg) != FILE_SPECIAL && amdgpu_reg_file(reg) != FILE_TTMP;
}

// Flat addresses are taken to lie outside the apertures of local and private memory.
unsigned amdgpu_memory_of(unsigned space)
{
    return space_is_flat_or_global(space) || space == SPACE_CONSTANT_32BIT ? SPACE_GLOBAL : space;
}

// A kernel's private memory is all its own frame, once that is laid out.
static unsigned locate(Machine *machine, unsigned space, Term *address)
{
    if (space == SPACE_CONSTANT_32BIT && (*address)->bits == 32)
        *address = term_concat(TERMS(
            *address,
            machine_number(machine, 32,
                           amdgpu_function_info(machine->function)->high_bits_of_32bit_address)));
    if (space == SPACE_PRIVATE && machine->world->has_two_frames &&
        amdgpu_function_info(machine->function)->is_entry_function)
        return FRAME_MEMORY;
    return amdgpu_memory_of(space);
}

const Semantics amdgpu_semantics = {
    execute, start,      restore_lanes_on_entry, amdgpu_wave_size, holding, reg_offset,
    word_at, {REG_EXEC}, holds_results,          locate,           flushes};
