// States that the candidate's results, events and stores are among those that the reference allows.
// The reference marks the bits that may vary. The candidate gets arbitrary values for its undefined
// bits instead, since marks are imprecise and would cause false reports.
#include "mir/meaning/check/claims.h"

enum { MAX_CLAIM_TERMS = 1 << 20, MAX_EVENT_PAIRS = 1 << 16 };

static void add_claim(Refinement *r, Claim claim)
{
    if (term_is_zero(claim.when))
        return;
    claim.fails = claim.when;
    if (claim.expected.bits) {
        claim.expected = value_assuming(claim.expected, claim.when);
        claim.actual = value_assuming(claim.actual, claim.when);
        claim.actual = (Value){term_plain(claim.actual.bits), term_plain(claim.actual.poison)};
        Term poison = claim.expected.poison;
        Term counts =
            term_and(claim.when, term_is(term_or(term_plain(poison), term_loose_bits(poison)), 0));
        Term tainted =
            claim.actual.poison == term_plain(poison) ? term_like(poison, 0) : claim.actual.poison;
        if (!term_is_zero(tainted))
            tainted = term_and(tainted, term_not(term_loose_bits(claim.expected.bits)));
        claim.fails =
            term_and(counts, term_or(term_any(tainted),
                                     term_violates(claim.expected.bits, claim.actual.bits)));
        r->judged = term_or(r->judged, counts);
    }
    claim.fails = term_plain(claim.fails);
    r->fails = term_or(r->fails, claim.fails);
    VEC_PUSH(r->reference.arena, &r->claims, claim);
    if (r->reference.pool->count > MAX_CLAIM_TERMS)
        machine_refuse(&r->reference, "it is too large");
}

static void forbid(Refinement *r, Term when, const char *reason, const Instr *instr)
{
    add_claim(r, (Claim){{IN_STOP, .instr = instr, .reason = reason}, .when = when});
}

static bool is_claimed(const Refinement *r, Reg reg)
{
    for (unsigned i = 0; i < r->claims.count; i++)
        if (r->claims.items[i].where.place == IN_REG &&
            reg_equal(r->claims.items[i].where.reg, reg))
            return true;
    return false;
}

static void claim_regs(Refinement *r, RegList regs, bool are_returned)
{
    Term lanes = r->world->exec;
    for (unsigned i = 0; i < regs.count; i++) {
        Reg reg = regs.items[i];
        if (is_claimed(r, reg) || !(are_returned || r->world->semantics->holds_results(reg)))
            continue;
        Value expected = machine_read_reg(&r->reference, reg, lanes);
        add_claim(
            r,
            (Claim){
                {IN_REG, reg}, NULL, lanes, expected, machine_read_reg(&r->candidate, reg, lanes)});
    }
}

// Allocated code needs registers of its own, so there only results count. Elsewhere what only the
// candidate writes must keep its value.
static void claim_results(Refinement *r)
{
    bool is_allocated =
        r->world->has_two_frames || (!r->reference.has_virtual_regs && r->reference.has_return);
    if (!is_allocated || !r->reference.has_return)
        claim_regs(r, r->reference.written, false);
    claim_regs(r, r->reference.returns, true);
    if (!is_allocated)
        claim_regs(r, r->candidate.written, false);
}

// Printed machine code has no types, so only the reference shows that an SGPR holds a lane mask.
static Value operands_like(Refinement *r, const Event *event, const Event *other)
{
    Value value = other->operands;
    if (reg_is_valid(event->reg) && reg_is_valid(other->reg) &&
        machine_holding(&r->reference, event->reg) == HELD_AS_MASK &&
        machine_holding(&r->candidate, other->reg) == HELD_PER_WAVE &&
        value.bits->bits == r->candidate.pool->wave_size)
        return (Value){term_own_bit(value.bits), term_own_bit(value.poison)};
    return machine_resize(&r->candidate, G_ANYEXT, value, event->operands.bits->bits);
}

// The search starts at the event's own place, where its partner mostly is. Gives its length.
static unsigned claim_event(Refinement *r, unsigned place)
{
    const Event *event = &r->reference.events.items[place];
    unsigned count = r->candidate.events.count;
    unsigned tried = 0;
    Term found = term_like(event->when, 0);
    Value actual = {0};
    for (; tried < count && found != event->when; tried++) {
        const Event *other = &r->candidate.events.items[(place + tried) % count];
        if (other->name != event->name ||
            (event->name && other->operands.bits->bits != event->operands.bits->bits))
            continue;
        Term matches = term_and(other->when, term_equal(other->ordinal, event->ordinal));
        if (term_is_zero(matches))
            continue;
        Value operands = operands_like(r, event, other);
        actual = actual.bits ? value_select(matches, operands, actual) : operands;
        found = term_or(found, matches);
    }
    forbid(r, term_and(event->when, term_not(found)), "it lacks this, or has it at another time",
           event->instr);
    if (actual.bits)
        add_claim(
            r,
            (Claim){{IN_EVENT, .instr = event->instr}, NULL, event->when, event->operands, actual});
    return tried;
}

static void claim_events(Refinement *r)
{
    uint64_t pairs = 0;
    for (unsigned i = 0; i < r->reference.events.count && !r->reference.obstacle; i++) {
        pairs += claim_event(r, i);
        if (pairs > MAX_EVENT_PAIRS + i)
            machine_refuse(&r->reference, "it has too many implicit uses, calls or other effects");
    }
    for (unsigned i = 0; i < r->candidate.events.count; i++) {
        const Event *event = &r->candidate.events.items[i];
        Term count = term_assuming(r->reference.event_count, event->when);
        forbid(r, term_and(event->when, term_not(term_less(event->ordinal, count, false))),
               "it has more implicit uses, calls or other effects", event->instr);
    }
}

static unsigned size_of(const Store *store)
{
    return store->value.bits->bits / 8;
}

static bool is_covered(const Store *store, const StoreList *others)
{
    uint64_t offset = 0;
    uint64_t start = 0;
    Term base = term_base(store->address, &offset);
    for (unsigned i = 0; i < others->count; i++) {
        const Store *other = &others->items[i];
        if (other->memory == store->memory && term_base(other->address, &start) == base &&
            offset - start < size_of(other) && offset - start + size_of(store) <= size_of(other) &&
            term_implies(store->when, other->when))
            return true;
    }
    return false;
}

static void claim_stores(Refinement *r, const Machine *writer)
{
    for (unsigned i = 0; i < writer->stores.count && !r->reference.obstacle; i++) {
        const Store *store = &writer->stores.items[i];
        if (store->memory == FRAME_MEMORY ||
            (writer == &r->candidate && is_covered(store, &r->reference.stores)))
            continue;
        Value expected =
            machine_peek(&r->reference, store->memory, store->address, size_of(store), store->when);
        add_claim(r, (Claim){{IN_MEMORY, .address_space = store->address_space},
                             store->address,
                             store->when,
                             expected,
                             machine_peek(&r->candidate, store->memory, store->address,
                                          size_of(store), store->when)});
    }
}

// Do both make the same stores in the same order? Then memory agrees however they overlap.
static bool have_same_stores(Refinement *r)
{
    const StoreList *stores = &r->reference.stores;
    Term judged = r->judged;
    for (unsigned i = 0; i < stores->count && stores->count == r->candidate.stores.count; i++) {
        const Store *a = &stores->items[i];
        const Store *b = &r->candidate.stores.items[i];
        if (a->memory != b->memory || a->address != b->address || a->when != b->when ||
            size_of(a) != size_of(b) || a->value.bits->flags & TERM_HAS_FROZEN ||
            !term_is_zero(term_may_violate(a->value.bits, b->value.bits)) ||
            (!term_is_zero(b->value.poison) && a->value.poison != b->value.poison))
            return false;
        if (a->memory != FRAME_MEMORY)
            judged = term_or(judged, term_and(a->when, term_is(term_plain(a->value.poison), 0)));
    }
    if (stores->count == r->candidate.stores.count)
        r->judged = judged;
    return stores->count == r->candidate.stores.count;
}

static Term stores_to_invariant_memory(const Machine *machine)
{
    Term any = machine_number(machine, 1, 0);
    for (unsigned i = 0; i < machine->invariants.count; i++) {
        const Store *load = &machine->invariants.items[i];
        for (unsigned k = 0; k < machine->stores.count; k++) {
            const Store *store = &machine->stores.items[k];
            if (store->memory != load->memory)
                continue;
            Term gap =
                term_offset(term_sub(load->address, term_zext(store->address, load->address->bits)),
                            size_of(load) - 1);
            Term overlaps =
                term_less(gap, term_like(gap, size_of(load) + size_of(store) - 1), false);
            any = term_or(any, term_and(term_and(load->when, store->when), overlaps));
        }
    }
    return any;
}

static bool has_effects(const Refinement *r)
{
    for (unsigned i = 0; i < r->claims.count; i++)
        if (r->claims.items[i].expected.bits)
            return true;
    for (unsigned i = 0; i < r->reference.stores.count; i++)
        if (r->reference.stores.items[i].memory != FRAME_MEMORY)
            return true;
    return false;
}

void state_claims(Refinement *r)
{
    const Machine *reference = &r->reference;
    r->judged = r->fails = machine_number(reference, 1, 0);
    r->excluded = term_or(term_or(reference->undefined, stores_to_invariant_memory(reference)),
                          term_or(term_or(reference->unmodelled, r->candidate.unmodelled),
                                  term_or(reference->unfinished, r->candidate.unfinished)));
    for (unsigned i = 0; i < r->candidate.hazards.count; i++) {
        const Hazard *hazard = &r->candidate.hazards.items[i];
        forbid(r, hazard->when, hazard->reason, hazard->instr);
    }
    claim_results(r);
    claim_events(r);
    if (!have_same_stores(r)) {
        claim_stores(r, &r->reference);
        claim_stores(r, &r->candidate);
    }
    r->judged = term_plain(r->judged);
    r->excluded = term_plain(r->excluded);
    if (term_is_zero(r->judged) && !has_effects(r))
        r->judged = r->world->exec;
}
