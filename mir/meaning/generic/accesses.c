// Loads, stores, atomics, and G_MEMCPY and its kin.
#include "mir/core/module.h"
#include "mir/meaning/generic/meaning.h"

// How many bytes of a copy are modelled, where its size is a constant and where it is not.
enum { MAX_CONSTANT_BYTES = 1 << 14, MAX_VARIABLE_BYTES = 16 };

// `which` is the index of the memory operand that promises the alignment.
static bool get_pointer(Machine *machine, const Instr *instr, unsigned index, unsigned which,
                        uint64_t bytes, Access *access)
{
    Type type = instr_type(instr, index);
    if (!type_is_pointer(type) || type_bits(type) > 64 || which >= instr->memory_count) {
        machine_refuse(machine, "an access has no plain pointer or no memory operand");
        return false;
    }
    *access = machine_access(machine, type_address_space(type), machine_get(machine, instr, index),
                             which);
    Term address = access->address;
    uint64_t align = machine->world->is_literal ? 1 : memory_align(instr->memory[which]);
    machine_forbid(machine, term_any(term_and(address, term_like(address, (int64_t)align - 1))),
                   "an address lacks the alignment that its access states");
    if (machine->side != SIDE_CANDIDATE && bytes > align)
        machine_forbid(machine, term_less(term_like(address, -(int64_t)bytes), address, false),
                       "an object wraps around the end of memory");
    return true;
}

bool generic_access(Machine *machine, const Instr *instr, unsigned index, Access *access)
{
    Type type = instr->memory_count ? instr->memory[0]->type : NO_TYPE;
    if (!get_pointer(machine, instr, index, 0, divide_ceil(type_bits(type), 8), access))
        return false;
    if (!type_is_valid(type) || type_is_scalable(type))
        machine_refuse(machine, "an access has no known size");
    return !machine->obstacle;
}

// An element outside its !range is poison.
static Value within_range(Machine *machine, const Metadata *range, Value value)
{
    WideInt low;
    WideInt end;
    if (!range || !metadata_integer(range, 0, &low) || value.bits->bits % low.bits != 0)
        return value;
    unsigned bits = low.bits;
    for (unsigned at = 0; at < value.bits->bits; at += bits) {
        Value element = value_extract(value, at, bits);
        Term is_inside = machine_number(machine, 1, 0);
        for (unsigned i = 0;
             metadata_integer(range, i, &low) && metadata_integer(range, i + 1, &end); i += 2) {
            Term first = term_zext(term_wide(machine->pool, low), bits);
            Term size = term_sub(term_zext(term_wide(machine->pool, end), bits), first);
            is_inside = term_or(is_inside, term_less(term_sub(element.bits, first), size, false));
        }
        value = value_insert(value, value_poisoned(element, term_not(is_inside)), at);
    }
    return value;
}

// LLVM lowers a G_ZEXTLOAD of a few bits to a G_LOAD and this, and relies on the load's zeros.
static bool is_asserted_zero(const Instr *load)
{
    const Operand *use = reg_only_use(load->function, instr_result(load));
    return use && use->parent->opcode == G_ASSERT_ZEXT && instr_imm(use->parent, 2) % 8 != 0;
}

// A vector is extended as one integer, not by elements. Stores truncate it likewise.
static void load(Machine *machine, const Instr *instr)
{
    Access access;
    if (!generic_access(machine, instr, 1, &access))
        return;
    Opcode extension = instr->opcode == G_SEXTLOAD   ? G_SEXT
                       : instr->opcode == G_ZEXTLOAD ? G_ZEXT
                                                     : G_ANYEXT;
    unsigned bits = type_bits(instr->memory[0]->type);
    Value bytes = machine_load(machine, access, (unsigned)round_up(bits, 8));
    Value value = value_extract(bytes, 0, bits);
    // A pass may rely on the zeros with which LLVM's stores fill the last byte.
    if (extension == G_ZEXT && bits % 8 != 0 && machine->side == SIDE_REFERENCE)
        value = value_poisoned(value, term_any(term_extract(bytes.bits, bits, 8 - bits % 8)));
    extension = extension == G_ANYEXT && is_asserted_zero(instr) ? G_ZEXT : extension;
    value = within_range(machine, instr->memory[0]->range, value);
    machine_set(machine, instr, 0,
                machine_resize(machine, extension, value, type_bits(instr_type(instr, 0))));
}

static void store(Machine *machine, const Instr *instr)
{
    Access access;
    if (generic_access(machine, instr, 1, &access))
        machine_store(machine, access,
                      machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 0),
                                     type_bits(instr->memory[0]->type)),
                      machine->active);
}

Value machine_compare_exchange(Machine *machine, Access access, Value expected, Value replacement)
{
    const char *reason = "an exchange depends on an undefined value";
    Value old = machine_load(machine, access, expected.bits->bits);
    Term wanted = machine_require(machine, expected, reason);
    machine_store(machine, access, replacement,
                  term_equal(machine_require(machine, old, reason), wanted));
    return old;
}

static void compare_exchange(Machine *machine, const Instr *instr)
{
    unsigned pointer = instr_result_count(instr);
    Access access;
    if (!generic_access(machine, instr, pointer, &access))
        return;
    Value expected = machine_get(machine, instr, pointer + 1);
    Value old = machine_compare_exchange(machine, access, expected,
                                         machine_get(machine, instr, pointer + 2));
    machine_set(machine, instr, 0, old);
    if (pointer == 2)
        machine_set(
            machine, instr, 1,
            exact(term_zext(term_equal(old.bits, expected.bits), type_bits(instr_type(instr, 1)))));
}

static Term updated(Machine *machine, Opcode opcode, Term old, Term operand)
{
    static const Opcode operations[FIRST_TARGET_OPCODE] = {
        [G_ATOMICRMW_ADD] = G_ADD,           [G_ATOMICRMW_SUB] = G_SUB,
        [G_ATOMICRMW_AND] = G_AND,           [G_ATOMICRMW_OR] = G_OR,
        [G_ATOMICRMW_XOR] = G_XOR,           [G_ATOMICRMW_MAX] = G_SMAX,
        [G_ATOMICRMW_MIN] = G_SMIN,          [G_ATOMICRMW_UMAX] = G_UMAX,
        [G_ATOMICRMW_UMIN] = G_UMIN,         [G_ATOMICRMW_FADD] = G_FADD,
        [G_ATOMICRMW_FSUB] = G_FSUB,         [G_ATOMICRMW_FMAX] = G_FMAXNUM,
        [G_ATOMICRMW_FMIN] = G_FMINNUM,      [G_ATOMICRMW_FMAXIMUM] = G_FMAXIMUM,
        [G_ATOMICRMW_FMINIMUM] = G_FMINIMUM, [G_ATOMICRMW_USUB_SAT] = G_USUBSAT};
    if (operations[opcode])
        return apply_binary(machine, operations[opcode], old, operand);
    Term is_less = term_less(old, operand, false);
    if (opcode == G_ATOMICRMW_NAND)
        return term_not(term_and(old, operand));
    if (opcode == G_ATOMICRMW_UINC_WRAP)
        return term_select(is_less, term_offset(old, 1), term_like(old, 0));
    if (opcode == G_ATOMICRMW_UDEC_WRAP)
        return term_select(term_or(term_is(old, 0), term_less(operand, old, false)), operand,
                           term_offset(old, -1));
    return term_select(is_less, old, term_sub(old, operand));
}

Value machine_atomic(Machine *machine, Opcode opcode, Access access, Value operand, unsigned bits)
{
    Value old = machine_load(machine, access, operand.bits->bits);
    for (unsigned at = 0; opcode != G_ATOMICRMW_XCHG && at < old.bits->bits; at += bits) {
        Value x = value_extract(old, at, bits);
        Value y = value_extract(operand, at, bits);
        Term poison = term_or(machine_is_poison(machine, x), machine_is_poison(machine, y));
        operand = value_insert(
            operand, value_poisoned(exact(updated(machine, opcode, x.bits, y.bits)), poison), at);
    }
    machine_store(machine, access, operand, machine->active);
    return old;
}

static void read_modify_write(Machine *machine, const Instr *instr)
{
    Access access;
    if (generic_access(machine, instr, 1, &access))
        machine_set(machine, instr, 0,
                    machine_atomic(machine, instr->opcode, access, machine_get(machine, instr, 2),
                                   type_element_bits(instr_type(instr, 0))));
}

static void forbid_overlap(Machine *machine, Access to, Access from, Term size)
{
    const Semantics *semantics = machine->world->semantics;
    if (semantics->locate(machine, to.address_space, &to.address) !=
        semantics->locate(machine, from.address_space, &from.address))
        return;
    Term ahead = term_sub(to.address, term_zext(from.address, to.address->bits));
    size = term_zext(size, ahead->bits);
    Term is_near = term_or(term_less(ahead, size, false),
                           term_less(term_sub(term_like(ahead, 0), ahead), size, false));
    machine_forbid(machine, term_and(term_any(ahead), is_near), "the two blocks of a copy overlap");
}

static Access access_at(Access access, unsigned offset)
{
    access.address = term_offset(access.address, offset);
    return access;
}

static void copy_or_set_memory(Machine *machine, const Instr *instr)
{
    Term size = term_zext(
        machine_require(machine, machine_get(machine, instr, 2), "a size is undefined"), 64);
    bool is_fixed = term_is_constant(size);
    unsigned count =
        is_fixed ? (unsigned)MIN(size->words[0], MAX_CONSTANT_BYTES) : MAX_VARIABLE_BYTES;
    bool copies = instr->opcode != G_MEMSET && instr->opcode != G_MEMSET_INLINE;
    Access to;
    Access from = {0};
    if (count == 0 || !get_pointer(machine, instr, 0, 0, count, &to) ||
        (copies && !get_pointer(machine, instr, 1, 1, count, &from)))
        return;
    machine->steps += count;
    machine->unfinished =
        term_or(machine->unfinished,
                term_and(machine->active, term_less(term_like(size, count), size, false)));
    if (copies && instr->opcode != G_MEMMOVE)
        forbid_overlap(machine, to, from, size);

    Value *bytes = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++)
        bytes[i] = copies ? machine_load(machine, access_at(from, i), 8)
                          : machine_resize(machine, G_ANYEXT, machine_get(machine, instr, 1), 8);
    for (unsigned i = 0; i < count; i++)
        machine_store(machine, access_at(to, i), bytes[i],
                      term_less(term_like(size, i), size, false));
}

static void frame_address(Machine *machine, const Instr *instr)
{
    if (instr->operands[1].kind == OPERAND_FRAME_INDEX)
        machine_set(machine, instr, 0,
                    exact(term_zext(machine_frame_address(machine, instr->operands[1].index),
                                    type_bits(instr_type(instr, 0)))));
    else
        machine_refuse(machine, "a stack object is not named");
}

const Meaning memory_meanings[] = {
    {G_LOAD, .whole = load},
    {G_SEXTLOAD, .whole = load},
    {G_ZEXTLOAD, .whole = load},
    {G_STORE, .whole = store},
    {G_ATOMIC_CMPXCHG, .whole = compare_exchange},
    {G_ATOMIC_CMPXCHG_WITH_SUCCESS, .whole = compare_exchange},
    {G_ATOMICRMW_XCHG, .whole = read_modify_write},
    {G_ATOMICRMW_ADD, .whole = read_modify_write},
    {G_ATOMICRMW_SUB, .whole = read_modify_write},
    {G_ATOMICRMW_AND, .whole = read_modify_write},
    {G_ATOMICRMW_NAND, .whole = read_modify_write},
    {G_ATOMICRMW_OR, .whole = read_modify_write},
    {G_ATOMICRMW_XOR, .whole = read_modify_write},
    {G_ATOMICRMW_MAX, .whole = read_modify_write},
    {G_ATOMICRMW_MIN, .whole = read_modify_write},
    {G_ATOMICRMW_UMAX, .whole = read_modify_write},
    {G_ATOMICRMW_UMIN, .whole = read_modify_write},
    {G_ATOMICRMW_FADD, .whole = read_modify_write},
    {G_ATOMICRMW_FSUB, .whole = read_modify_write},
    {G_ATOMICRMW_FMAX, .whole = read_modify_write},
    {G_ATOMICRMW_FMIN, .whole = read_modify_write},
    {G_ATOMICRMW_FMAXIMUM, .whole = read_modify_write},
    {G_ATOMICRMW_FMINIMUM, .whole = read_modify_write},
    {G_ATOMICRMW_UINC_WRAP, .whole = read_modify_write},
    {G_ATOMICRMW_UDEC_WRAP, .whole = read_modify_write},
    {G_ATOMICRMW_USUB_COND, .whole = read_modify_write},
    {G_ATOMICRMW_USUB_SAT, .whole = read_modify_write},
    {G_MEMCPY, .whole = copy_or_set_memory},
    {G_MEMCPY_INLINE, .whole = copy_or_set_memory},
    {G_MEMMOVE, .whole = copy_or_set_memory},
    {G_MEMSET_INLINE, .whole = copy_or_set_memory},
    {G_MEMSET, .whole = copy_or_set_memory},
    {G_FRAME_INDEX, .whole = frame_address},
    {0},
};
