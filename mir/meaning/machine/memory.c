// Memory, byte by byte. A load chooses among the lane's own earlier stores and what was there at
// the start, so lanes never see each other's stores.
#include "mir/meaning/machine/machine.h"

// Stack objects lie this far apart. Addresses stay small, since passes know that they are.
enum { FRAME_GAP = 64, FRAME_BASE_BIT = 14, CONCRETE_FRAME_BASE = 1 << FRAME_BASE_BIT };

typedef struct {
    unsigned memory;
    Term base; // NULL for a constant address
    uint64_t offset;
    unsigned bits; // of an address
} Place;

struct StoredByte {
    Place place;
    Term when;
    Value value;
    StoredByte *earlier; // at the same place
};

static Place place_of(unsigned memory, Term address)
{
    Place place = {memory, .bits = address->bits};
    place.base = term_base(address, &place.offset);
    return place;
}

static Place next_place(Place place)
{
    place.offset = (place.offset + 1) & low_bits_mask(place.bits);
    return place;
}

static uint64_t key_of(Place place)
{
    return place.offset ^ hash_mix(hash_mix(1, place.memory), place.base ? place.base->id + 1 : 0);
}

static Term base_of(Terms *pool, Place place)
{
    return place.base ? place.base : term_constant(pool, place.bits, 0);
}

void world_set_byte(World *world, unsigned memory, uint64_t address, uint8_t byte)
{
    map_put_number(world->terms.arena, &world->bytes, key_of((Place){memory, NULL, address}),
                   term_constant(&world->terms, 8, byte));
}

static Term set_byte(Machine *machine, Place place)
{
    Terms *pool = machine->pool;
    Term byte = place.base ? term_undefined(pool, 8)
                           : map_get_number(&machine->world->bytes, key_of(place));
    for (unsigned i = 0; place.base && place.base->op == TERM_LANES && i < pool->wave_size; i++) {
        uint64_t address = (place.base->words[i] + place.offset) & low_bits_mask(place.bits);
        Term own = set_byte(machine, (Place){place.memory, NULL, address});
        byte = i ? term_select(term_is(term_lane_id(pool), i), own, byte) : own;
    }
    return byte ? byte : term_undefined(pool, 8);
}

static Value first_byte(Machine *machine, Place place)
{
    if (machine->pool->is_concrete)
        return exact(set_byte(machine, place));
    if (place.memory == FRAME_MEMORY)
        return exact(machine_undefined(machine, 8));
    Term address = term_offset(base_of(machine->pool, place), (int64_t)place.offset);
    return exact(term_node(machine->pool, TERM_MEMORY, 8, place.memory, &address, 1));
}

static Term is_same_place(Terms *pool, Place a, Place b)
{
    if (a.memory != b.memory || a.base == b.base)
        return term_constant(pool, 1, a.memory == b.memory && a.offset == b.offset);
    Term distance = term_sub(base_of(pool, a), term_zext(base_of(pool, b), a.bits));
    return term_is(distance, (int64_t)(b.offset - a.offset));
}

static Value read_byte(Machine *machine, Place place, Term assuming)
{
    Term few[8];
    Value few_values[8];
    TermList hits = {few, 0, COUNT_OF(few)};
    VEC(Value) values = {few_values, 0, COUNT_OF(few_values)};
    unsigned left = machine->bytes.count;
    bool scans =
        machine->has_mixed_bases || (left && machine->bytes.items[0]->place.base != place.base);
    const StoredByte *byte = scans ? NULL : map_get_number(&machine->bytes_by_place, key_of(place));
    Value value = {0};
    for (; !value.bits && (scans ? left > 0 : byte != NULL); byte = byte->earlier) {
        byte = scans ? machine->bytes.items[--left] : byte;
        Term hit = is_same_place(machine->pool, place, byte->place);
        if (!term_is_zero(hit) && !term_implies(assuming, byte->when))
            hit = term_and(hit, byte->when);
        if (term_is_ones(hit))
            value = byte->value;
        if (term_is_constant(hit))
            continue;
        VEC_PUSH(machine->arena, &hits, hit);
        VEC_PUSH(machine->arena, &values, byte->value);
    }
    value = value.bits ? value : first_byte(machine, place);
    for (unsigned i = hits.count; i-- > 0;)
        value = value_select(hits.items[i], values.items[i], value);
    return value;
}

static Value read_bytes(Machine *machine, Place place, unsigned count, Term assuming)
{
    Value *bytes = ARENA_ARRAY(machine->arena, Value, count);
    for (unsigned i = 0; i < count; i++, place = next_place(place))
        bytes[i] = assuming ? read_byte(machine, place, assuming) : first_byte(machine, place);
    return value_join(bytes, count);
}

Value machine_peek(Machine *machine, unsigned memory, Term address, unsigned bytes, Term assuming)
{
    return read_bytes(machine, place_of(memory, address), bytes, assuming);
}

Term machine_frame_base(Machine *machine)
{
    if (machine->pool->is_concrete)
        return machine_number(machine, 32, CONCRETE_FRAME_BASE);
    Term bit = machine_symbol(machine, TEXT("the frame"), 1, TERM_IN_FRAME);
    return term_insert(machine_number(machine, 32, 0), bit, FRAME_BASE_BIT);
}

static uint64_t next_object(uint64_t end, const StackObject *object)
{
    return round_up(end + FRAME_GAP, MAX(object->align, 1));
}

Term machine_frame_address(Machine *machine, int index)
{
    const Frame *frame = &machine->function->frame;
    if (index < 0)
        return term_offset(
            term_shift(TERM_SHL,
                       term_zext(machine_symbol(machine, TEXT("the caller's frame"), 6, 0), 32),
                       machine_number(machine, 32, 10)),
            frame_object(frame, index)->offset);
    uint64_t offset = 0;
    for (int i = 0; i <= index; i++)
        offset = next_object(offset + (i ? frame_object(frame, i - 1)->size : 0),
                             frame_object(frame, i));
    return term_offset(machine_frame_base(machine), (int64_t)offset);
}

static void keep_within_objects(Machine *machine, Term address, unsigned bytes)
{
    const Frame *frame = &machine->function->frame;
    Term offset = term_sub(address, machine_frame_base(machine));
    Term is_inside = machine_number(machine, 1, 0);
    uint64_t start = 0;
    for (unsigned i = 0; i < frame->objects.count; start += frame->objects.items[i++].size) {
        const StackObject *object = &frame->objects.items[i];
        start = next_object(start, object);
        if (object->size >= bytes)
            is_inside =
                term_or(is_inside,
                        term_less(term_offset(offset, -(int64_t)start),
                                  term_like(offset, (int64_t)(object->size - bytes + 1)), false));
    }
    machine_forbid(machine, term_not(is_inside), "an access leaves its stack object");
}

Access machine_access(Machine *machine, unsigned address_space, Value address, unsigned index)
{
    const Instr *instr = machine->instr;
    return (Access){address_space, machine_require(machine, address, "an address is undefined"),
                    index < instr->memory_count &&
                        (instr->memory[index]->flags & MEMORY_INVARIANT)};
}

static unsigned locate(Machine *machine, Access *access, unsigned bytes)
{
    unsigned memory =
        machine->world->semantics->locate(machine, access->address_space, &access->address);
    VEC_PUSH(machine->arena, &machine->world->addresses, access->address);
    if (!(access->address->flags & TERM_IN_FRAME))
        return memory;
    access->address = term_zext(access->address, 32);
    if (machine->side == SIDE_REFERENCE && machine->has_virtual_regs)
        keep_within_objects(machine, access->address, bytes);
    return FRAME_MEMORY;
}

// All lanes that load from one address must see one value, since a pass may rely on that.
static void note_race(Machine *machine, Term address, Value value)
{
    if (!(value.bits->flags & TERM_VARIES) || machine->side != SIDE_REFERENCE)
        return;
    Term first = machine_first_lane(machine);
    Term bits = term_plain(value.bits);
    Term differs = term_and(term_equal(address, term_read_lane(address, first)),
                            term_not(term_equal(bits, term_read_lane(bits, first))));
    machine_leave_out(machine, differs);
}

Value machine_load(Machine *machine, Access access, unsigned bits)
{
    Term known = map_get_number(&machine->world->contents, access.address->id);
    if (known)
        return exact(term_zext(known, bits));
    unsigned count = (unsigned)divide_ceil(bits, 8);
    unsigned memory = locate(machine, &access, count);
    bool is_invariant =
        access.is_invariant && memory != FRAME_MEMORY && !machine->pool->is_concrete;
    Value value = read_bytes(machine, place_of(memory, access.address), count,
                             is_invariant ? NULL : machine->active);
    if (is_invariant)
        VEC_PUSH(machine->arena, &machine->invariants,
                 (Store){machine->instr, access.address_space, memory, access.address,
                         machine->active, value});
    else if (machine->bytes.count > 0 && memory != FRAME_MEMORY &&
             memory != machine->function->target->stack_address_space)
        note_race(machine, access.address, value);
    return value_extract(value, 0, bits);
}

// What fills the last byte is not specified.
void machine_store(Machine *machine, Access access, Value value, Term condition)
{
    unsigned count = (unsigned)divide_ceil(value.bits->bits, 8);
    unsigned memory = locate(machine, &access, count);
    Term when = term_and(machine->active, condition);
    if (term_is_zero(when))
        return;
    value = machine_resize(machine, G_ANYEXT, value, 8 * count);
    VEC_PUSH(machine->arena, &machine->stores,
             (Store){machine->instr, access.address_space, memory, access.address, when, value});
    Place place = place_of(memory, access.address);
    machine->has_mixed_bases |=
        machine->bytes.count > 0 && machine->bytes.items[0]->place.base != place.base;
    for (unsigned i = 0; i < count; i++, place = next_place(place)) {
        StoredByte *byte = ARENA_NEW(machine->arena, StoredByte);
        *byte = (StoredByte){place, when, value_extract(value, 8 * i, 8),
                             map_get_number(&machine->bytes_by_place, key_of(place))};
        map_put_number(machine->arena, &machine->bytes_by_place, key_of(place), byte);
        VEC_PUSH(machine->arena, &machine->bytes, byte);
    }
}
