// What a function is given: its ids and argument pointers, the addresses of globals, and apertures.
#include "targets/amdgpu/legalize/abi/abi.h"

#include "targets/amdgpu/meaning/instructions/instructions.h"

enum { POINTER_BITS = 47, POINTER_ALIGN = 64, STACK_BASE_ALIGN = 4096 };

static const InputLocation *location_of(const Machine *machine, PreloadedInput input)
{
    return &amdgpu_function_info(machine->function)->inputs[input];
}

static Term field_of(Term word, uint32_t mask)
{
    unsigned low = mask ? (unsigned)__builtin_ctz(mask) : 0;
    return mask == UINT32_MAX
               ? word
               : term_zext(term_extract(word, low, MAX(log2_floor(mask) + 1 - low, 1)), 32);
}

// As it was on entry. An input that the function has promised not to use is undefined.
static Term preloaded(Machine *machine, PreloadedInput input)
{
    const InputLocation *location = location_of(machine, input);
    if (!location->is_present)
        return input == INPUT_KERNARG_SEGMENT_PTR ? machine_number(machine, 64, 0)
                                                  : machine_undefined(machine, 64);
    if (!reg_is_valid(location->reg)) {
        machine_refuse(machine, "an input arrives on the stack");
        return machine_number(machine, 64, 0);
    }
    return term_zext(
        field_of(world_reg(machine->world, &amdgpu_target, location->reg), location->mask), 64);
}

static void keep_only_bits(Machine *machine, Reg reg, uint64_t mask)
{
    Term value = world_reg(machine->world, &amdgpu_target, reg);
    world_set_reg(machine->world, &amdgpu_target, reg,
                  term_and(value, term_like(value, (int64_t)mask)));
}

static void bound_workitem_id(Machine *machine, unsigned dimension)
{
    const InputLocation *location = location_of(machine, INPUT_WORKITEM_ID_X + dimension);
    if (!location->is_present || !reg_is_valid(location->reg) || location->mask == 0)
        return;
    unsigned largest = amdgpu_max_workitem_id(machine->function, dimension);
    unsigned low = (unsigned)__builtin_ctz(location->mask);
    unsigned bits = log2_floor(location->mask) + 1 - low;
    Term word = term_zext(world_reg(machine->world, &amdgpu_target, location->reg), 32);
    Term id = term_zext(term_extract(word, low, MIN(log2_floor(largest) + 1, bits)), bits);
    if (!is_pow2(largest + 1) || largest == 0)
        id = term_min(id, term_like(id, largest), false);
    world_set_reg(machine->world, &amdgpu_target, location->reg, term_insert(word, id, low));
}

// Tests that are written by hand use any register for data.
static bool relies_on_convention(const Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            if (instr_is(instr, OPCODE_CALL) || instr->opcode == G_ADDRSPACE_CAST ||
                (instr_intrinsic(instr) &&
                 (instr_has_word(instr, "id") || instr_has_word(instr, "is") ||
                  instr_has_word(instr, "addrspacecast") ||
                  text_ends_with(stem_of(instr), ".ptr"))))
                return true;
        }
    }
    return amdgpu_is_kernel(function->ir);
}

// Without flat scratch, the stack pointer counts the bytes of all lanes.
static void place_stack(Machine *machine)
{
    Reg pointer = amdgpu_function_info(machine->function)->stack_pointer_reg;
    if (!machine->world->has_two_frames ||
        amdgpu_function_info(machine->function)->is_entry_function)
        return;
    Term base = machine_frame_base(machine);
    if (!has_flat_scratch(machine->function->subtarget))
        base = term_mul(base, term_like(base, machine->pool->wave_size));
    world_set_reg(machine->world, &amdgpu_target,
                  amdgpu_reg_file(pointer) == FILE_SGPR ? pointer : STACK_POINTER, base);
    if (machine->function->frame.fixed_objects.count > 0)
        machine_refuse(machine, "arguments on the stack are not followed through frame lowering");
}

void keep_calling_convention(Machine *machine)
{
    static const PreloadedInput pointers[] = {INPUT_DISPATCH_PTR, INPUT_QUEUE_PTR,
                                              INPUT_KERNARG_SEGMENT_PTR, INPUT_IMPLICIT_ARG_PTR};
    if (machine->pool->is_concrete || machine->world->is_started)
        return;
    if (relies_on_convention(machine->function)) {
        for (unsigned i = 0; i < COUNT_OF(pointers); i++)
            if (location_of(machine, pointers[i])->is_present &&
                reg_is_valid(location_of(machine, pointers[i])->reg))
                keep_only_bits(machine, location_of(machine, pointers[i])->reg,
                               low_bits_mask(POINTER_BITS) & -(uint64_t)POINTER_ALIGN);
        for (unsigned i = 0; i < 3; i++)
            bound_workitem_id(machine, i);
        if (!amdgpu_function_info(machine->function)->is_entry_function)
            keep_only_bits(machine, STACK_POINTER, INT32_MAX & -STACK_BASE_ALIGN);
    }
    place_stack(machine);
}

static Term implicit_arguments(Machine *machine)
{
    if (!amdgpu_function_info(machine->function)->is_entry_function)
        return preloaded(machine, INPUT_IMPLICIT_ARG_PTR);
    return term_offset(preloaded(machine, INPUT_KERNARG_SEGMENT_PTR),
                       implicit_argument_offset(machine->function, IMPLICIT_FIRST));
}

static Term trap_word(Machine *machine, unsigned number, uint32_t mask)
{
    return field_of(world_reg(machine->world, &amdgpu_target, trap_temporary(number)), mask);
}

// Newer GPUs give a compute shader or a function its group's ids in trap registers.
static Term workgroup_id(Machine *machine, unsigned dimension)
{
    const IrValue *ir = machine->function->ir;
    if (!has_feature(machine->function->subtarget, FEATURE_ARCHITECTED_SGPRS) ||
        (amdgpu_is_shader(ir) && !text_is(ir->calling_convention, "amdgpu_cs")))
        return preloaded(machine, INPUT_WORKGROUP_ID_X + dimension);
    bool lacks_z =
        is_entry_point(machine->function) && ir_attribute(ir, "amdgpu-no-workgroup-id-z", NULL);
    return dimension == 0 ? trap_word(machine, 9, UINT32_MAX)
                          : trap_word(machine, 7,
                                      dimension == 2 ? 0xffff0000
                                      : lacks_z      ? UINT32_MAX
                                                     : 0xffff);
}

static Term input_value(Machine *machine, const Instr *instr)
{
    switch (instr_intrinsic(instr)) {
    case INTRINSIC_AMDGCN_DISPATCH_PTR:
        return preloaded(machine, INPUT_DISPATCH_PTR);
    case INTRINSIC_AMDGCN_DISPATCH_ID:
        return preloaded(machine, INPUT_DISPATCH_ID);
    case INTRINSIC_AMDGCN_QUEUE_PTR:
        return preloaded(machine, INPUT_QUEUE_PTR);
    case INTRINSIC_AMDGCN_IMPLICIT_BUFFER_PTR:
        return preloaded(machine, INPUT_IMPLICIT_BUFFER_PTR);
    case INTRINSIC_AMDGCN_LDS_KERNEL_ID:
        return preloaded(machine, INPUT_LDS_KERNEL_ID);
    case INTRINSIC_AMDGCN_KERNARG_SEGMENT_PTR:
        return amdgpu_is_kernel(machine->function->ir)
                   ? preloaded(machine, INPUT_KERNARG_SEGMENT_PTR)
                   : machine_number(machine, 64, 0);
    case INTRINSIC_AMDGCN_IMPLICITARG_PTR:
        return implicit_arguments(machine);
    case INTRINSIC_AMDGCN_WAVE_ID:
        return trap_word(machine, 8, UINT32_C(31) << 25);
    default:
        if (instr_has_word(instr, "workitem"))
            return preloaded(machine, INPUT_WORKITEM_ID_X + intrinsic_dimension(instr));
        return has_feature(machine->function->subtarget, FEATURE_CLUSTERS)
                   ? NULL
                   : workgroup_id(machine, intrinsic_dimension(instr));
    }
}

static bool read_input(Machine *machine, const Instr *instr)
{
    Term value = input_value(machine, instr);
    return value && set_result(machine, instr, 0, exact(value));
}

static Term global_address(Machine *machine, const IrValue *global)
{
    const Metadata *range = ir_attachment(global, "absolute_symbol");
    WideInt first;
    WideInt end;
    if (range && metadata_integer(range, 0, &first) && metadata_integer(range, 1, &end) &&
        wide_word(end, 0) == wide_word(first, 0) + 1)
        return machine_number(machine, 64, (int64_t)wide_word(first, 0));
    Term address = machine_symbol(
        machine, text_format(machine->arena, "@%.*s", TEXT_ARG(global->name)), 64, 0);
    return global->align > 1
               ? term_insert(address, machine_number(machine, log2_floor(global->align), 0), 0)
               : address;
}

static Term table_entry(Machine *machine, const IrValue *global)
{
    Term entry = machine_symbol(
        machine, text_format(machine->arena, "the entry of %.*s", TEXT_ARG(global->name)), 64, 0);
    entry = term_insert(entry, machine_number(machine, 3, 0), 0);
    map_put_number(machine->arena, &machine->world->contents, entry->id,
                   global_address(machine, global));
    return entry;
}

// The program counter counts as 0, so a relative address is the address itself, once the distance
// from s_getpc to its literal is taken off.
static int64_t distance_from_pc(const Operand *operand)
{
    int64_t distance = 4;
    const Instr *instr = operand->parent;
    bool is_sum = instr->opcode == OP_S_ADD_U32 || instr->opcode == OP_S_ADDC_U32;
    while ((instr->in_bundle || (is_sum && instr->previous)) &&
           !instr_has_word(instr = instr->previous, "GETPC"))
        distance += instr->opcode == OP_S_ADD_U32 ? 8 : 4;
    return instr_has_word(instr, "GETPC") ? distance : 0;
}

Term symbol_value(Machine *machine, const Operand *operand)
{
    unsigned flags = operand->target_flags;
    if (operand->kind != OPERAND_GLOBAL) {
        machine_refuse(machine, "an operand has no known value");
        return machine_number(machine, 64, 0);
    }
    bool is_entry = flags >= SYMBOL_GOTPCREL && flags <= SYMBOL_GOTPCREL64;
    Term address = (is_entry ? table_entry : global_address)(machine, operand->global);
    address =
        term_offset(address, operand->offset -
                                 (flags && flags <= SYMBOL_REL64 ? distance_from_pc(operand) : 0));
    bool is_high =
        flags == SYMBOL_GOTPCREL32_HI || flags == SYMBOL_REL32_HI || flags == SYMBOL_ABS32_HI;
    return is_high ? term_extract(address, 32, 32) : address;
}

// Has the variable no address yet, or is it a kernel's, of which a function may not make use?
static bool awaits_layout(const Machine *machine, const Operand *symbol, Term address)
{
    const IrValue *variable = symbol->global;
    bool is_shared = text_is(variable->name, "llvm.amdgcn.module.lds");
    return (variable->address_space == SPACE_LOCAL || variable->address_space == SPACE_REGION) &&
           !symbol->target_flags &&
           (!term_is_constant(address) ||
            (!is_shared && !amdgpu_function_info(machine->function)->is_entry_function));
}

static bool run_global_value(Machine *machine, const Instr *instr)
{
    const Operand *symbol = &instr->operands[1];
    Term address = symbol_value(machine, symbol);
    if (!machine->obstacle && awaits_layout(machine, symbol, address))
        machine_note_opaque(machine, hash_text(symbol->global->name));
    return set_result(machine, instr, 0, exact(address));
}

static bool relative_address(Machine *machine, const Instr *instr)
{
    Term address = symbol_value(machine, &instr->operands[1]);
    if (instr->opcode == OP_SI_PC_ADD_REL_OFFSET && instr->operands[2].kind == OPERAND_GLOBAL)
        address =
            term_insert(address, term_zext(symbol_value(machine, &instr->operands[2]), 32), 32);
    return set_result(machine, instr, 0, exact(address));
}

static bool program_counter(Machine *machine, const Instr *instr)
{
    return set_result(machine, instr, 0, exact(machine_number(machine, 64, 0)));
}

static bool wave_address(Machine *machine, const Instr *instr)
{
    Term pointer = operand_bits(machine, &instr->operands[1], 32);
    return set_result(machine, instr, 0,
                      exact(term_shift(TERM_LSHR, pointer,
                                       term_like(pointer, log2_floor(machine->pool->wave_size)))));
}

// The high word of the flat addresses of local or private memory.
static Term aperture(Machine *machine, unsigned space)
{
    bool is_local = space == SPACE_LOCAL;
    if (has_feature(machine->function->subtarget, FEATURE_APERTURE_REGS))
        return term_extract(world_reg(machine->world, &amdgpu_target,
                                      (Reg){is_local ? REG_SRC_SHARED_BASE : REG_SRC_PRIVATE_BASE}),
                            32, 32);
    Term address = amdgpu_code_object_version(machine->function) < 5
                       ? term_offset(preloaded(machine, INPUT_QUEUE_PTR),
                                     is_local ? QUEUE_SHARED_APERTURE : QUEUE_PRIVATE_APERTURE)
                       : term_offset(implicit_arguments(machine),
                                     is_local ? IMPLICIT_SHARED_BASE : IMPLICIT_PRIVATE_BASE);
    Term word = machine_load(machine, (Access){SPACE_CONSTANT, term_plain(address), true}, 32).bits;
    return machine_open(machine, word, term_any(term_loose_bits(address)));
}

static Term cast_pointer(Machine *machine, Term x, unsigned from, unsigned to, bool may_be_null)
{
    Term is_null =
        may_be_null ? term_is(x, space_is_segment(from) ? -1 : 0) : machine_number(machine, 1, 0);
    if (from == SPACE_FLAT && space_is_segment(to))
        return term_select(is_null, machine_number(machine, 32, -1), term_zext(x, 32));
    if (to == SPACE_FLAT && space_is_segment(from))
        return term_select(is_null, machine_number(machine, 64, 0),
                           term_concat(TERMS(term_zext(x, 32), aperture(machine, from))));
    if (from == SPACE_CONSTANT_32BIT && space_is_flat_or_global(to))
        return term_concat(TERMS(
            term_zext(x, 32),
            machine_number(machine, 32,
                           amdgpu_function_info(machine->function)->high_bits_of_32bit_address)));
    return space_is_flat_or_global(from) &&
                   (space_is_flat_or_global(to) || to == SPACE_CONSTANT_32BIT)
               ? x
               : machine_undefined(machine, 64);
}

static bool has_global_scratch(const Machine *machine)
{
    return has_feature(machine->function->subtarget, FEATURE_GLOBALLY_ADDRESSABLE_SCRATCH);
}

static bool cast_address(Machine *machine, const Instr *instr)
{
    const Operand *source = source_operand(machine, instr, 0);
    if (!source || !operand_is_reg(source) || instr_result_count(instr) != 1)
        return false;
    Type from = instr_type(instr, operand_index(source));
    Type to = instr_type(instr, 0);
    unsigned count = type_element_count(to);
    if (!type_has_pointers(from) || !type_has_pointers(to) || type_element_count(from) != count ||
        (has_global_scratch(machine) &&
         (type_address_space(from) == SPACE_PRIVATE || type_address_space(to) == SPACE_PRIVATE)))
        return false;
    Value pointers = operand_value(machine, source);
    Value *elements = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        Value x = value_extract(pointers, i * type_element_bits(from), type_element_bits(from));
        const Instr *def = reg_def(instr->function, source->reg);
        bool may_be_null = !instr_intrinsic(instr) && !(def && def->opcode == G_GLOBAL_VALUE);
        Term cast = cast_pointer(machine, x.bits, type_address_space(from), type_address_space(to),
                                 may_be_null);
        elements[i] = value_poisoned(exact(term_zext(cast, type_element_bits(to))),
                                     machine_is_poison(machine, x));
    }
    return set_result(machine, instr, 0, value_join(elements, count));
}

static bool test_segment(Machine *machine, const Instr *instr)
{
    unsigned space = instr_has_word(instr, "shared") ? SPACE_LOCAL : SPACE_PRIVATE;
    Term high = term_extract(operand_bits(machine, source_operand(machine, instr, 0), 64), 32, 32);
    return !(space == SPACE_PRIVATE && has_global_scratch(machine)) &&
           set_result(machine, instr, 0, exact(term_equal(high, aperture(machine, space))));
}

const Handler abi_handlers[] = {
    {"amdgcn.{dispatch,queue,kernarg.segment,implicitarg,implicit.buffer}.ptr "
     "amdgcn.{dispatch,lds.kernel,wave}.id "
     "amdgcn.{workitem,workgroup}.id.{x,y,z}",
     read_input},
    {"G_GLOBAL_VALUE", run_global_value},
    {"SI_PC_ADD_REL_OFFSET{,64}", relative_address},
    {"S_GETPC_B64 amdgcn.s.getpc", program_counter},
    {"G_AMDGPU_WAVE_ADDRESS", wave_address},
    {"G_ADDRSPACE_CAST amdgcn.addrspacecast.nonnull", cast_address},
    {"amdgcn.is.{shared,private}", test_segment},
    {0},
};
