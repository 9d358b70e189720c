// Buffers, as intrinsics, generic opcodes and instructions. An access is taken to be within range.
// What the descriptor says beyond base and stride goes into the unused high bits of the address, so
// that a wrong descriptor is a wrong address.
#include "targets/amdgpu/meaning/instructions/instructions.h"

enum { ADDRESS_BITS = 48, STRIDE_BITS = 14 };

typedef struct {
    Term descriptor;
    Term index; // NULL where the access has none
    Term offset;
    int64_t format; // of a typed access; else -1
    Transfer transfer;
    bool has_status;
    // For a formatted access.
    unsigned components;
    unsigned component_bits;
    unsigned stride; // of the components in the register
} BufferAccess;

// Extends the offset to 64 bits. Its constant part stays outermost, so that the memory model can
// tell neighbouring accesses apart. That is exact unless the sum passes 2^31, which no offset
// within range does.
static Term long_offset(Machine *machine, Term offset)
{
    uint64_t constant = 0;
    Term base = term_base(offset, &constant);
    if (!base || machine->pool->is_concrete)
        return term_sext(offset, 64);
    Term sum = term_offset(term_sext(base, 64), sign_extend(constant, 32));
    if (constant)
        machine_leave_out(machine, term_not(term_equal(sum, term_sext(offset, 64))));
    return sum;
}

static Term buffer_address(Machine *machine, const BufferAccess *b)
{
    Term address = term_add(term_zext(term_zext(b->descriptor, ADDRESS_BITS), 64),
                            long_offset(machine, b->offset));
    if (b->index)
        address = term_add(
            address, term_mul(term_zext(term_extract(b->descriptor, ADDRESS_BITS, STRIDE_BITS), 64),
                              term_zext(b->index, 64)));
    if (machine->pool->is_concrete)
        return address;
    Term rest =
        machine_unknown(machine, hash_text(b->index ? TEXT("struct") : TEXT("raw")),
                        exact(term_extract(b->descriptor, ADDRESS_BITS, 128 - ADDRESS_BITS)));
    return term_add(address, term_insert(term_like(address, 0), term_zext(rest, 64 - ADDRESS_BITS),
                                         ADDRESS_BITS));
}

static Access access_of(Machine *machine, const BufferAccess *b)
{
    return b->transfer.access.address
               ? b->transfer.access
               : machine_access(machine, SPACE_GLOBAL, exact(buffer_address(machine, b)), 0);
}

static Value with_status(Machine *machine, const BufferAccess *b, Value data)
{
    if (!b->has_status)
        return data;
    Term status =
        machine_unknown(machine, hash_text(TEXT("status")), exact(b->transfer.access.address));
    return value_join(
        (Value[]){machine_resize(machine, G_ANYEXT, data, (unsigned)round_up(data.bits->bits, 32)),
                  exact(term_zext(status, 32))},
        2);
}

// The conversion is not modelled: a load is a function of its address, and a store an event.
static Value formatted(Machine *machine, const BufferAccess *b, bool loads)
{
    Term words[6] = {b->transfer.access.address,
                     machine_number(machine, 32, b->format * 64 + b->component_bits)};
    if (loads) {
        Term digest =
            machine_unknown(machine, hash_text(TEXT("format")), exact(term_concat(words, 2)));
        Term result = machine_undefined(machine, MAX(b->transfer.bits, b->component_bits));
        for (unsigned i = 0; i * b->stride + b->component_bits <= result->bits; i++)
            result =
                term_insert(result, machine_outcome(digest, i, b->component_bits), i * b->stride);
        return exact(result);
    }
    Term data = settled(machine, machine_resize(machine, G_ANYEXT, b->transfer.data, 128));
    for (unsigned i = 0; i < MIN(b->components, 4); i++)
        words[2 + i] = term_zext(term_extract(data, i * b->stride, b->component_bits), 32);
    machine_event(machine, hash_text(TEXT("format")),
                  exact(term_concat(words, 2 + MIN(b->components, 4))));
    return b->transfer.data;
}

// Gives the result, or the data if there is none. Without bits if it has no meaning.
static Value perform(Machine *machine, const Instr *instr, BufferAccess *b)
{
    Transfer *transfer = &b->transfer;
    bool loads = instr_has_word(instr, "load");
    transfer->access = access_of(machine, b);
    if (b->component_bits)
        return with_status(machine, b, formatted(machine, b, loads));
    if (loads)
        return with_status(machine, b, load_for(machine, transfer));
    if (instr_has_word(instr, "atomic"))
        return atomic_for(machine, transfer);
    store_for(machine, transfer);
    return transfer->data;
}

static bool has_unpacked_halves(const Machine *machine)
{
    return has_feature(machine->function->subtarget, FEATURE_UNPACKED_D16_VMEM);
}

static void describe_components(Machine *machine, const Instr *instr, Type type, BufferAccess *b)
{
    if (!instr_has_word(instr, "format") && !instr_has_word(instr, "tbuffer"))
        return;
    bool is_intrinsic = instr_intrinsic(instr);
    b->component_bits =
        (is_intrinsic ? type_element_bits(type) == 16 : instr_has_word(instr, "D16")) ? 16 : 32;
    b->stride = !is_intrinsic && has_unpacked_halves(machine) ? 32 : b->component_bits;
    if (!instr_is(instr, OPCODE_GENERIC))
        b->components = instr_has_word(instr, "X")     ? 1
                        : instr_has_word(instr, "XY")  ? 2
                        : instr_has_word(instr, "XYZ") ? 3
                                                       : 4;
    else
        b->components = (unsigned)divide_ceil(
            type_bits(is_intrinsic || !instr->memory_count ? type : instr->memory[0]->type),
            b->component_bits);
}

static Term next_word(Machine *machine, const Instr *instr, unsigned *next)
{
    return operand_bits(machine, source_operand(machine, instr, (*next)++), 32);
}

// An intrinsic has data, descriptor, index, two offsets and format, each where it needs them. A
// generic opcode always has an index, and adds an immediate offset and, last, whether the index
// counts.
static void read_generic_operands(Machine *machine, const Instr *instr, BufferAccess *b)
{
    bool is_intrinsic = instr_intrinsic(instr);
    bool is_scalar = instr_has_word(instr, "s");
    unsigned next = 0;
    if (!instr_has_word(instr, "load"))
        b->transfer.data = source_value(machine, instr, next++);
    if (instr_has_word(instr, "cmpswap"))
        b->transfer.data =
            value_join((Value[]){b->transfer.data, source_value(machine, instr, next++)}, 2);
    b->descriptor = operand_bits(machine, source_operand(machine, instr, next++), 128);
    if (is_intrinsic ? instr_has_word(instr, "struct") : !is_scalar)
        b->index = next_word(machine, instr, &next);
    b->offset = next_word(machine, instr, &next);
    for (unsigned i = 0; !is_scalar && i < (is_intrinsic ? 1 : 2); i++)
        b->offset = term_add(b->offset, next_word(machine, instr, &next));
    if (instr_has_word(instr, "tbuffer"))
        b->format = source_immediate(machine, instr, next);
    if (!is_intrinsic && !is_scalar && !source_immediate(machine, instr, source_count(instr) - 1))
        b->index = NULL;
}

static bool run_generic(Machine *machine, const Instr *instr)
{
    unsigned results = instr_result_count(instr);
    const Operand *typed = results ? instr->operands : source_operand(machine, instr, 0);
    if (!typed || !operand_is_reg(typed) || !type_is_valid(reg_type(instr->function, typed->reg)))
        return false;
    Type type = reg_type(instr->function, typed->reg);
    BufferAccess b = {.format = -1,
                      .transfer.name = stem_of(instr),
                      .has_status = results == 2 || instr_has_word(instr, "TFE")};
    if (results == 1 && b.has_status && type_bits(type) <= 32)
        return false;
    b.transfer.bits = instr_has_word(instr, "fadd")
                          ? type_element_bits(type)
                          : type_bits(type) - (results == 1 && b.has_status ? 32 : 0);
    read_generic_operands(machine, instr, &b);
    describe_components(machine, instr, type, &b);
    Value result = perform(machine, instr, &b);
    if (result.bits && results == 2)
        set_result(machine, instr, 1, value_extract(result, result.bits->bits - 32, 32));
    return result.bits && (results == 0 || set_result(machine, instr, 0, result));
}

static bool is_private(const Instr *instr)
{
    if (instr->memory_count > 0)
        return instr->memory[0]->address_space == SPACE_PRIVATE;
    const Operand *descriptor = isa_operand(instr, ROLE_SRSRC);
    return reg_is_physical(descriptor->reg) &&
           reg_equal(descriptor->reg, amdgpu_function_info(instr->function)->scratch_resource_reg);
}

static bool is_global(const Instr *instr)
{
    unsigned space = instr->memory_count ? instr->memory[0]->address_space : SPACE_BUFFER_RESOURCE;
    return instr_has_word(instr, "ADDR64") || space == SPACE_GLOBAL || space == SPACE_CONSTANT ||
           space == SPACE_CONSTANT_32BIT;
}

// The compiler also reaches private and global memory through descriptors of its own. In private
// memory the scalar offset counts the bytes of all lanes.
static void find_vector_address(Machine *machine, const Instr *instr, BufferAccess *b)
{
    Term vector = operand_bits(machine, isa_operand(instr, ROLE_VADDR), 64);
    Term scalar = operand_bits(machine, isa_operand(instr, ROLE_SOFFSET), 32);
    int64_t offset = role_immediate(instr, ROLE_OFFSET);
    bool has_both = instr_has_word(instr, "BOTHEN");
    if (is_private(instr)) {
        scalar =
            term_shift(TERM_LSHR, scalar, term_like(scalar, log2_floor(machine->pool->wave_size)));
        b->transfer.access =
            machine_access(machine, SPACE_PRIVATE,
                           exact(term_offset(term_add(term_zext(vector, 32), scalar), offset)), 0);
        return;
    }
    b->descriptor = operand_bits(machine, isa_operand(instr, ROLE_SRSRC), 128);
    if (is_global(instr)) {
        Term address =
            term_add(term_add(term_zext(b->descriptor, 64), vector), term_zext(scalar, 64));
        b->transfer.access =
            machine_access(machine, SPACE_GLOBAL, exact(term_offset(address, offset)), 0);
        return;
    }
    b->index = has_both || instr_has_word(instr, "IDXEN") ? term_zext(vector, 32) : NULL;
    b->offset = term_offset(term_add(term_extract(vector, b->index ? 32 : 0, 32), scalar), offset);
}

static bool run_instruction(Machine *machine, const Instr *instr)
{
    bool has_result = instr_result_count(instr) > 0;
    bool loads = instr_has_word(instr, "LOAD");
    BufferAccess b = {.format =
                          isa_operand(instr, ROLE_FORMAT) ? role_immediate(instr, ROLE_FORMAT) : -1,
                      .transfer.name = stem_of(instr),
                      .has_status = instr_has_word(instr, "TFE")};
    if (loads != has_result && !instr_has_word(instr, "ATOMIC"))
        return false;
    if (isa_is(instr->opcode, TRAIT_SMEM)) {
        b.descriptor = operand_bits(machine, isa_operand(instr, ROLE_SBASE), 128);
        b.offset = term_offset(operand_bits(machine, isa_operand(instr, ROLE_SOFFSET), 32),
                               role_immediate(instr, ROLE_OFFSET) *
                                   (is_since(machine, GENERATION_GFX8) ? 1 : 4));
    } else {
        find_vector_address(machine, instr, &b);
    }
    if (!loads)
        b.transfer.data = operand_value(machine, &instr->operands[has_result]);
    b.transfer.bits = machine_operand_bits(machine, instr->operands) - (b.has_status ? 32 : 0);
    if (loads && instr_has_word(instr, "D16"))
        b.transfer.old = old_result(machine, instr, instr->operands);
    describe_components(machine, instr, NO_TYPE, &b);
    Value result =
        b.component_bits && instr_has_word(instr, "HI") ? (Value){0} : perform(machine, instr, &b);
    return result.bits && (!has_result || set_result(machine, instr, 0, result));
}

// The intrinsic has descriptor, local address, size, any index, and three offsets.
static bool run_copy_to_local(Machine *machine, const Instr *instr)
{
    BufferAccess b = {0};
    if (!instr_intrinsic(instr)) {
        find_vector_address(machine, instr, &b);
        return !instr_has_word(instr, "FORMAT") &&
               copy_to_m0(machine, instr, access_of(machine, &b));
    }
    unsigned next = 3;
    b.descriptor = operand_bits(machine, source_operand(machine, instr, 0), 128);
    b.index = instr_has_word(instr, "struct") ? next_word(machine, instr, &next) : NULL;
    b.offset = next_word(machine, instr, &next);
    b.offset = term_add(b.offset, next_word(machine, instr, &next));
    int64_t offset = source_immediate(machine, instr, next);
    b.offset = term_offset(b.offset, offset);
    return copy_to_local(
        machine, access_of(machine, &b),
        term_offset(operand_bits(machine, source_operand(machine, instr, 1), 32), offset),
        (unsigned)source_immediate(machine, instr, 2));
}

static bool make_descriptor(Machine *machine, const Instr *instr)
{
    static const unsigned sizes[] = {ADDRESS_BITS, 16, 32, 32};
    Term fields[4];
    for (unsigned i = 0; i < 4; i++)
        fields[i] = operand_bits(machine, source_operand(machine, instr, i), sizes[i]);
    return !is_since(machine, GENERATION_GFX1250) &&
           set_result(machine, instr, 0, exact(term_concat(fields, 4)));
}

bool run_buffer_access(Machine *machine, const Instr *instr)
{
    if (instr_intrinsic(instr) == INTRINSIC_AMDGCN_MAKE_BUFFER_RSRC)
        return make_descriptor(machine, instr);
    if (instr_has_word(instr, "lds"))
        return run_copy_to_local(machine, instr);
    if (!(instr_has_word(instr, "load") || instr_has_word(instr, "store") ||
          instr_has_word(instr, "atomic")))
        return false;
    return (instr_is(instr, OPCODE_GENERIC) ? run_generic : run_instruction)(machine, instr);
}
