// Memory, byte by byte: loads, stores, atomics and block operations.
#include "mir/meaning/meaning.h"

#include "mir/core/module.h"
#include "mir/support/bits.h"

// Each stack object gets a window of its own, far from the addresses that inputs are given.
enum {
    STACK_BASE = 0x60000000,
    STACK_WINDOW = 1 << 20,
    STACK_WINDOWS = 512,
    MAX_BLOCK_BYTES = 1 << 14
};

typedef struct {
    unsigned address_space;
    uint64_t address;
    uint64_t mask; // addresses wrap
} Pointer;

static uint64_t place_of(const Semantics *semantics, unsigned address_space, uint64_t address)
{
    return address ^ hash_mix(1, semantics->memory_of(address_space));
}

void inputs_set_byte(Inputs *inputs, const Semantics *semantics, unsigned address_space,
                     uint64_t address, uint8_t byte)
{
    uint64_t place = place_of(semantics, address_space, address);
    if (map_get_number(&inputs->bytes_by_place, place))
        return;
    MemoryByte *entry = ARENA_NEW(inputs->arena, MemoryByte);
    *entry = (MemoryByte){address_space, address,
                          exact_value(inputs->arena, wide_unsigned(inputs->arena, 8, byte))};
    map_put_number(inputs->arena, &inputs->bytes_by_place, place, entry);
    VEC_PUSH(inputs->arena, &inputs->bytes, entry);
}

static const MemoryByte *find_byte(const Machine *machine, unsigned address_space, uint64_t address)
{
    uint64_t place = place_of(machine->program->semantics, address_space, address);
    const MemoryByte *byte = map_get_number(&machine->bytes_by_place, place);
    return byte ? byte : map_get_number(&machine->inputs->bytes_by_place, place);
}

static Value read_bits(Machine *machine, Pointer pointer, unsigned bits)
{
    Inputs *inputs = machine->inputs;
    unsigned count = (unsigned)divide_ceil(bits, 8);
    Value *bytes = ARENA_ARRAY(machine->arena, Value, count);
    WideInt invented = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t address = (pointer.address + i) & pointer.mask;
        const MemoryByte *byte = find_byte(machine, pointer.address_space, address);
        if (!byte && inputs->invent) {
            if (invented.bits == 0)
                invented = inputs->invent(inputs, machine->instr, bits);
            inputs_set_byte(inputs, machine->program->semantics, pointer.address_space, address,
                            (uint8_t)(wide_word(invented, i / 8) >> (i % 8 * 8)));
            byte = VEC_LAST(&inputs->bytes);
        }
        bytes[i] = byte ? byte->value : machine_undefined(machine, 8);
    }
    Value all = value_join(machine->arena, bytes, count);
    return value_extract(machine->arena, &all, 0, bits);
}

Value machine_read_byte(Machine *machine, unsigned address_space, uint64_t address)
{
    return read_bits(machine, (Pointer){address_space, address, UINT64_MAX}, 8);
}

unsigned count_adjacent_bytes(MemoryByte *const *bytes, unsigned first, unsigned count)
{
    unsigned run = 1;
    while (first + run < count && bytes[first + run]->address == bytes[first]->address + run &&
           bytes[first + run]->address_space == bytes[first]->address_space)
        run++;
    return run;
}

static bool is_on_stack(const Machine *machine, Pointer pointer)
{
    const Function *function = machine->program->function;
    return pointer.address_space == function->target->stack_address_space &&
           pointer.address >= STACK_BASE &&
           pointer.address - STACK_BASE < (uint64_t)function->frame.objects.count * STACK_WINDOW;
}

// What fills the last byte is not specified.
static void write_bits(Machine *machine, Pointer pointer, Value value)
{
    value = machine_resize(machine, G_ANYEXT, value, (unsigned)round_up(value_width(&value), 8));
    for (unsigned i = 0; i < value_width(&value) / 8; i++) {
        uint64_t address = (pointer.address + i) & pointer.mask;
        uint64_t place = place_of(machine->program->semantics, pointer.address_space, address);
        MemoryByte *byte = map_get_number(&machine->bytes_by_place, place);
        if (!byte) {
            byte = ARENA_NEW(machine->arena, MemoryByte);
            map_put_number(machine->arena, &machine->bytes_by_place, place, byte);
            VEC_PUSH(machine->arena, &machine->written_bytes, byte);
        }
        *byte = (MemoryByte){pointer.address_space, address,
                             value_extract(machine->arena, &value, 8 * i, 8),
                             is_on_stack(machine, pointer)};
    }
}

// `access` is the index of the memory operand that promises the alignment.
static bool get_pointer(Machine *machine, const Instr *instr, unsigned index, unsigned access,
                        Pointer *pointer)
{
    Type type = instr_type(instr, index);
    if (!type_is_pointer(type) || type_bits(type) > 64 || access >= instr->memory_count) {
        machine_stop(machine, STOP_UNINTERPRETABLE,
                     "an access has no plain pointer or no memory operand");
        return false;
    }
    Value value = machine_get(machine, instr, index);
    if (!machine_require_defined(machine, &value, "an address is undefined"))
        return false;
    *pointer = (Pointer){type_address_space(type), value.bits.word, low_bits_mask(type_bits(type))};
    if (pointer->address % memory_align(instr->memory[access]) != 0)
        machine_stop(machine, STOP_UNDEFINED_BEHAVIOUR,
                     "an address lacks the alignment that its access states");
    return machine->stop == STOP_NONE;
}

static bool get_access(Machine *machine, const Instr *instr, unsigned index, Pointer *pointer)
{
    if (!get_pointer(machine, instr, index, 0, pointer))
        return false;
    if (!type_is_valid(instr->memory[0]->type) || type_is_scalable(instr->memory[0]->type))
        machine_stop(machine, STOP_UNINTERPRETABLE, "an access has no known size");
    return machine->stop == STOP_NONE;
}

static bool is_in_range(Arena *arena, const Metadata *range, WideInt x)
{
    WideInt low;
    WideInt end;
    for (unsigned i = 0; metadata_integer(range, i, &low) && metadata_integer(range, i + 1, &end);
         i += 2)
        if (low.bits != x.bits || end.bits != x.bits ||
            wide_compare_unsigned(wide_sub(arena, x, low), wide_sub(arena, end, low)) < 0)
            return true;
    return false;
}

static void load(Machine *machine, const Instr *instr)
{
    Pointer pointer;
    if (!get_access(machine, instr, 1, &pointer))
        return;
    Type type = instr->memory[0]->type;
    Opcode extension = instr->opcode == G_SEXTLOAD   ? G_SEXT
                       : instr->opcode == G_ZEXTLOAD ? G_ZEXT
                                                     : G_ANYEXT;
    Value value = read_bits(machine, pointer, type_bits(type));
    const Metadata *range = instr->memory[0]->range;
    if (range && !is_in_range(machine->arena, range, value.bits))
        value = poison_value(machine->arena, type_bits(type));
    machine_set(machine, instr, 0,
                machine_resize(machine, extension, value, type_bits(instr_type(instr, 0))));
}

static void store(Machine *machine, const Instr *instr)
{
    Pointer pointer;
    if (get_access(machine, instr, 1, &pointer))
        write_bits(machine, pointer,
                   machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 0),
                                  type_bits(instr->memory[0]->type)));
}

Value machine_compare_exchange(Machine *machine, const Instr *instr, unsigned pointer_index,
                               Value expected, Value replacement)
{
    Pointer pointer;
    if (!get_access(machine, instr, pointer_index, &pointer))
        return expected;
    Value old = read_bits(machine, pointer, value_width(&expected));
    const char *reason = "an exchange depends on an undefined value";
    if (machine_require_defined(machine, &old, reason) &&
        machine_require_defined(machine, &expected, reason) && wide_equal(old.bits, expected.bits))
        write_bits(machine, pointer, replacement);
    return old;
}

static void compare_exchange(Machine *machine, const Instr *instr)
{
    unsigned pointer = instr_result_count(instr);
    Value expected = machine_get(machine, instr, pointer + 1);
    Value old = machine_compare_exchange(machine, instr, pointer, expected,
                                         machine_get(machine, instr, pointer + 2));
    machine_set(machine, instr, 0, old);
    if (pointer == 2)
        machine_set(machine, instr, 1,
                    exact_value(machine->arena,
                                wide_unsigned(machine->arena, type_bits(instr_type(instr, 1)),
                                              wide_equal(old.bits, expected.bits))));
}

static Value updated(Machine *machine, Opcode opcode, Value old, Value operand)
{
    static const Opcode operations[] = {
        [G_ATOMICRMW_ADD] = G_ADD,           [G_ATOMICRMW_SUB] = G_SUB,
        [G_ATOMICRMW_AND] = G_AND,           [G_ATOMICRMW_OR] = G_OR,
        [G_ATOMICRMW_XOR] = G_XOR,           [G_ATOMICRMW_MAX] = G_SMAX,
        [G_ATOMICRMW_MIN] = G_SMIN,          [G_ATOMICRMW_UMAX] = G_UMAX,
        [G_ATOMICRMW_UMIN] = G_UMIN,         [G_ATOMICRMW_FADD] = G_FADD,
        [G_ATOMICRMW_FSUB] = G_FSUB,         [G_ATOMICRMW_FMAX] = G_FMAXNUM,
        [G_ATOMICRMW_FMIN] = G_FMINNUM,      [G_ATOMICRMW_FMAXIMUM] = G_FMAXIMUM,
        [G_ATOMICRMW_FMINIMUM] = G_FMINIMUM, [G_ATOMICRMW_USUB_SAT] = G_USUBSAT};
    Arena *arena = machine->arena;
    if (operations[opcode] || opcode == G_ATOMICRMW_XCHG)
        return operations[opcode] ? apply_binary(machine, operations[opcode], old, operand)
                                  : operand;

    Value result = apply_binary(machine, G_XOR, old, operand);
    if (!wide_is_zero(result.poison) || !wide_is_zero(result.undefined))
        return wide_is_zero(result.poison) ? machine_undefined(machine, value_width(&old)) : result;
    WideInt x = old.bits;
    WideInt y = operand.bits;
    WideInt one = wide_unsigned(arena, x.bits, 1);
    int order = wide_compare_unsigned(x, y);
    if (opcode == G_ATOMICRMW_NAND)
        result.bits = wide_not(arena, wide_and(arena, x, y));
    else if (opcode == G_ATOMICRMW_UINC_WRAP)
        result.bits = order >= 0 ? wide_unsigned(arena, x.bits, 0) : wide_add(arena, x, one);
    else if (opcode == G_ATOMICRMW_UDEC_WRAP)
        result.bits = wide_is_zero(x) || order > 0 ? y : wide_sub(arena, x, one);
    else
        result.bits = order >= 0 ? wide_sub(arena, x, y) : x;
    return result;
}

static void read_modify_write(Machine *machine, const Instr *instr)
{
    Pointer pointer;
    if (!get_access(machine, instr, 1, &pointer))
        return;
    Type type = instr_type(instr, 0);
    unsigned bits = type_element_bits(type);
    Value old = read_bits(machine, pointer, type_bits(type));
    Value operand = machine_get(machine, instr, 2);
    Value *lanes = ARENA_ARRAY(machine->arena, Value, type_lanes(type));
    for (unsigned i = 0; i < type_lanes(type); i++)
        lanes[i] =
            updated(machine, instr->opcode, value_extract(machine->arena, &old, i * bits, bits),
                    value_extract(machine->arena, &operand, i * bits, bits));
    write_bits(machine, pointer, value_join(machine->arena, lanes, type_lanes(type)));
    machine_set(machine, instr, 0, old);
}

static void fill_block(Machine *machine, const Instr *instr)
{
    Value size = machine_get(machine, instr, 2);
    Pointer to;
    Pointer from = {0};
    if (!machine_require_defined(machine, &size, "a size is undefined") ||
        wide_is_zero(size.bits) || !get_pointer(machine, instr, 0, 0, &to) ||
        (instr->opcode != G_MEMSET && !get_pointer(machine, instr, 1, 1, &from)))
        return;
    unsigned count = (unsigned)wide_limited(size.bits, MAX_BLOCK_BYTES + 1);
    machine->steps += count;
    if (count > MAX_BLOCK_BYTES) {
        machine_stop(machine, STOP_STEP_LIMIT, "a block of memory is too large");
        return;
    }

    if (to.address > to.mask - count || (from.mask && from.address > from.mask - count))
        machine_stop(machine, STOP_UNDEFINED_BEHAVIOUR, "an object wraps around the end of memory");
    if (instr->opcode == G_MEMSET) {
        Value byte = machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1), 8);
        for (; count > 0; count--, to.address++)
            write_bits(machine, to, byte);
        return;
    }
    uint64_t distance = MAX(to.address, from.address) - MIN(to.address, from.address);
    const Semantics *semantics = machine->program->semantics;
    if (instr->opcode != G_MEMMOVE && distance > 0 && distance < count &&
        semantics->memory_of(to.address_space) == semantics->memory_of(from.address_space))
        machine_stop(machine, STOP_UNDEFINED_BEHAVIOUR, "the two blocks of a copy overlap");
    write_bits(machine, to, read_bits(machine, from, 8 * count));
}

static void frame_address(Machine *machine, const Instr *instr)
{
    const Operand *object = &instr->operands[1];
    if (object->kind != OPERAND_FRAME_INDEX || object->index >= STACK_WINDOWS ||
        object->index < -STACK_WINDOWS) {
        machine_stop(machine, STOP_UNINTERPRETABLE, "there are too many stack objects");
        return;
    }
    WideInt address = wide_signed(machine->arena, type_bits(instr_type(instr, 0)),
                                  STACK_BASE + (int64_t)object->index * STACK_WINDOW);
    machine_set(machine, instr, 0, exact_value(machine->arena, address));
}

#define ATOMIC(name)                                   \
    {                                                  \
        G_ATOMICRMW_##name, .whole = read_modify_write \
    }

const Meaning memory_meanings[] = {
    {G_LOAD, .whole = load},
    {G_SEXTLOAD, .whole = load},
    {G_ZEXTLOAD, .whole = load},
    {G_STORE, .whole = store},
    {G_ATOMIC_CMPXCHG, .whole = compare_exchange},
    {G_ATOMIC_CMPXCHG_WITH_SUCCESS, .whole = compare_exchange},
    ATOMIC(XCHG),
    ATOMIC(ADD),
    ATOMIC(SUB),
    ATOMIC(AND),
    ATOMIC(NAND),
    ATOMIC(OR),
    ATOMIC(XOR),
    ATOMIC(MAX),
    ATOMIC(MIN),
    ATOMIC(UMAX),
    ATOMIC(UMIN),
    ATOMIC(FADD),
    ATOMIC(FSUB),
    ATOMIC(FMAX),
    ATOMIC(FMIN),
    ATOMIC(FMAXIMUM),
    ATOMIC(FMINIMUM),
    ATOMIC(UINC_WRAP),
    ATOMIC(UDEC_WRAP),
    ATOMIC(USUB_COND),
    ATOMIC(USUB_SAT),
    {G_MEMCPY, .whole = fill_block},
    {G_MEMCPY_INLINE, .whole = fill_block},
    {G_MEMMOVE, .whole = fill_block},
    {G_MEMSET, .whole = fill_block},
    {G_FRAME_INDEX, .whole = frame_address},
    {0},
};
