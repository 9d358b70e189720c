// Operations in which each lane reads another: DPP, permutes and swizzles.
#include "targets/amdgpu/meaning/instructions/lanes.h"

typedef struct {
    int64_t control;
    int64_t rows;
    int64_t banks;
    bool reads_zero; // from a lane that is out of reach
} Dpp;

static Term with_low_bits(Term x, Term low, unsigned bits)
{
    return term_insert(x, term_zext(low, bits), 0);
}

// Pieces of `bits` bits in `table` give, for each lane of a group, the lane of it to read.
static Term looked_up(Term lane, Term table, unsigned bits, unsigned stride)
{
    Term place =
        term_mul(term_zext(term_zext(lane, bits), 32), term_constant(lane->pool, 32, stride));
    return with_low_bits(lane, term_shift(TERM_LSHR, table, place), bits);
}

// Gives the lane to read, or a number that is no lane.
static Term dpp_lane(Machine *machine, int64_t control)
{
    Term lane = lane_id(machine);
    Term none = term_like(lane, -1);
    Term in_row = term_zext(term_zext(lane, 4), 32);
    int64_t count = control & 15;
    int64_t last = machine->pool->wave_size - 1;
    switch (control <= 0xff ? 0 : control >= 0x130 && control < 0x150 ? control : control - count) {
    case 0:
        return looked_up(lane, term_like(lane, control), 2, 2);
    case 0x100:
        return term_select(term_less(in_row, term_like(lane, 16 - count), false),
                           term_offset(lane, count), none);
    case 0x110:
        return term_select(term_less(in_row, term_like(lane, count), false), none,
                           term_offset(lane, -count));
    case 0x120:
        return with_low_bits(lane, term_offset(lane, -count), 4);
    case 0x130:
    case 0x138:
        return term_offset(lane, control == 0x130 ? 1 : -1);
    case 0x134:
    case 0x13c:
        return term_and(term_offset(lane, control == 0x134 ? 1 : -1), term_like(lane, last));
    case 0x140:
    case 0x141:
        return term_xor(lane, term_like(lane, control == 0x140 ? 15 : 7));
    case 0x142:
        return term_offset(term_sub(lane, in_row), -1);
    case 0x143:
        return term_select(term_bit(lane, 5), term_like(lane, 31), none);
    case 0x150:
        return with_low_bits(lane, term_like(lane, count), 4);
    default:
        return term_xor(lane, term_like(lane, count));
    }
}

static Term moved_by_dpp(Machine *machine, Term x, Dpp dpp, Term *writes)
{
    Term lane = lane_id(machine);
    Term from = dpp_lane(machine, dpp.control);
    Term is_there = term_and(term_less(from, term_like(from, machine->pool->wave_size), false),
                             is_active(machine, from));
    Term is_enabled = term_and(
        term_bit(term_shift(TERM_LSHR, term_like(lane, dpp.rows), term_extract(lane, 4, 2)), 0),
        term_bit(term_shift(TERM_LSHR, term_like(lane, dpp.banks), term_extract(lane, 2, 2)), 0));
    *writes = dpp.reads_zero ? is_enabled : term_and(is_enabled, is_there);
    return term_select(is_there, term_read_lane(x, from), term_like(x, 0));
}

static Term read_or_zero(Machine *machine, Term x, Term lane)
{
    return term_select(is_active(machine, lane), term_read_lane(x, lane), term_like(x, 0));
}

Term dpp_source(Machine *machine, const Operand *source, unsigned bits, Term *writes)
{
    const Instr *instr = source->parent;
    Term x = term_zext(whole_operand(machine, source), bits);
    if (isa_operand(instr, ROLE_DPP8)) {
        Term from = looked_up(lane_id(machine),
                              machine_number(machine, 32, role_immediate(instr, ROLE_DPP8)), 3, 3);
        return role_immediate(instr, ROLE_FI) == DPP8_FETCHES_INACTIVE
                   ? other_lane(machine, x, from)
                   : read_or_zero(machine, x, from);
    }
    return moved_by_dpp(
        machine, x,
        (Dpp){role_immediate(instr, ROLE_DPP_CTRL), role_immediate(instr, ROLE_ROW_MASK),
              role_immediate(instr, ROLE_BANK_MASK), role_immediate(instr, ROLE_BOUND_CTRL)},
        writes);
}

// Without an old value, a lane that is not written keeps its own.
static bool run_dpp(Machine *machine, const Instr *instr)
{
    unsigned first = instr_intrinsic(instr) == INTRINSIC_AMDGCN_UPDATE_DPP;
    Term x = whole_source(machine, instr, first);
    Dpp dpp = {
        source_immediate(machine, instr, first + 1), source_immediate(machine, instr, first + 2),
        source_immediate(machine, instr, first + 3), source_immediate(machine, instr, first + 4)};
    Term writes = NULL;
    Term moved = moved_by_dpp(machine, x, dpp, &writes);
    return set_result(
        machine, instr, 0,
        exact(term_select(writes, moved, term_zext(whole_source(machine, instr, 0), x->bits))));
}

static bool run_dpp8(Machine *machine, const Instr *instr)
{
    Term from = looked_up(lane_id(machine), source_word(machine, instr, 1), 3, 3);
    return set_result(machine, instr, 0,
                      exact(read_or_zero(machine, whole_source(machine, instr, 0), from)));
}

static bool permute_in_rows(Machine *machine, const Instr *instr)
{
    bool is_intrinsic = instr_intrinsic(instr);
    bool varies = instr_has_word(instr, "var");
    unsigned flags = is_intrinsic + (varies ? 2 : 3);
    Term x = whole_source(machine, instr, is_intrinsic);
    Term old = term_zext(whole_operand(machine, is_intrinsic ? source_operand(machine, instr, 0)
                                                             : isa_operand(instr, ROLE_VDST_IN)),
                         x->bits);
    bool fetches_inactive = is_intrinsic
                                ? source_immediate(machine, instr, flags)
                                : role_immediate(instr, ROLE_SRC0_MODIFIERS) & SOURCE_OP_SEL;
    bool reads_zero = is_intrinsic ? source_immediate(machine, instr, flags + 1)
                                   : role_immediate(instr, ROLE_SRC1_MODIFIERS) & SOURCE_OP_SEL;
    Term from = lane_id(machine);
    if (varies) {
        from = with_low_bits(from, source_word(machine, instr, is_intrinsic + 1), 4);
    } else {
        Term low = uniform_word(machine, instr, is_intrinsic + 1);
        from = looked_up(
            from, term_concat(TERMS(low, uniform_word(machine, instr, is_intrinsic + 2))), 4, 4);
    }
    if (instr_has_word(instr, "permlanex16"))
        from = term_xor(from, term_like(from, 16));
    return set_result(machine, instr, 0,
                      exact(fetches_inactive
                                ? other_lane(machine, x, from)
                                : term_select(is_active(machine, from), term_read_lane(x, from),
                                              reads_zero ? term_like(x, 0) : old)));
}

// In a wave of 32 it does nothing.
static bool swap_halves(Machine *machine, const Instr *instr)
{
    if (machine->pool->wave_size == 32)
        return result_bits(machine, instr, 0) &&
               (machine->obstacle ||
                set_result(machine, instr, 0, exact(old_result(machine, instr, instr->operands))));
    Term from = term_xor(lane_id(machine), machine_number(machine, 32, 32));
    return set_result(machine, instr, 0,
                      exact(other_lane(machine, whole_source(machine, instr, 0), from)));
}

// The odd rows of the first operand change places with the even rows of the second.
static bool swap_rows(Machine *machine, const Instr *instr)
{
    bool is_intrinsic = instr_intrinsic(instr);
    unsigned row = instr_has_word(instr, "permlane16") ? 16 : 32;
    Term x = term_zext(whole_operand(machine, is_intrinsic ? source_operand(machine, instr, 0)
                                                           : isa_operand(instr, ROLE_VDST_IN)),
                       32);
    Term y = term_zext(whole_source(machine, instr, is_intrinsic), 32);
    Term from = term_xor(lane_id(machine), machine_number(machine, 32, row));
    Term is_odd = term_bit(lane_id(machine), log2_floor(row));
    return set_result(machine, instr, 0,
                      exact(term_select(is_odd, other_lane(machine, y, from), x))) &&
           set_result(machine, instr, 1,
                      exact(term_select(is_odd, y, other_lane(machine, x, from))));
}

// From GFX10 to GFX11, these stay within each half of a wave of 64.
static Term addressed_lane(Machine *machine, const Instr *instr)
{
    Term lane = term_extract(
        term_offset(source_word(machine, instr, 0), role_immediate(instr, ROLE_OFFSET)), 2, 6);
    bool has_halves = is_since(machine, GENERATION_GFX10) && !is_since(machine, GENERATION_GFX12);
    return with_low_bits(lane_id(machine), lane,
                         has_halves ? 5 : log2_floor(machine->pool->wave_size));
}

static bool gather(Machine *machine, const Instr *instr)
{
    Term from = addressed_lane(machine, instr);
    return set_result(machine, instr, 0,
                      exact((instr_has_word(instr, "fi") ? other_lane : read_or_zero)(
                          machine, whole_source(machine, instr, 1), from)));
}

// Of several lanes that write to one, the highest wins.
static bool scatter(Machine *machine, const Instr *instr)
{
    Term to =
        term_select(machine->exec, addressed_lane(machine, instr), machine_number(machine, 32, -1));
    Term x = whole_source(machine, instr, 1);
    Term result = term_like(x, 0);
    for (unsigned i = 0; i < machine->pool->wave_size; i++) {
        Term sender = machine_number(machine, 32, i);
        result = term_select(term_equal(term_read_lane(to, sender), lane_id(machine)),
                             term_read_lane(x, sender), result);
    }
    return set_result(machine, instr, 0, exact(result));
}

static bool swizzle(Machine *machine, const Instr *instr)
{
    int64_t pattern = source_immediate(machine, instr, 1) & 0xffff;
    Term lane = lane_id(machine);
    if (pattern >= 0xc000)
        return false;
    Term masked = term_or(term_and(lane, term_like(lane, pattern)), term_like(lane, pattern >> 5));
    Term from = pattern >= 0x8000
                    ? looked_up(lane, term_like(lane, pattern), 2, 2)
                    : with_low_bits(lane, term_xor(masked, term_like(lane, pattern >> 10)), 5);
    return set_result(machine, instr, 0,
                      exact(read_or_zero(machine, whole_source(machine, instr, 0), from)));
}

static bool shuffle(Machine *machine, const Instr *instr)
{
    Term from = source_word(machine, instr, 1);
    Term is_there = term_and(term_less(from, term_like(from, machine->pool->wave_size), false),
                             is_active(machine, from));
    return set_result(
        machine, instr, 0,
        value_poisoned(value_read_lane(source_value(machine, instr, 0), from), term_not(is_there)));
}

const Handler permute_handlers[] = {
    {"amdgcn.{mov,update}.dpp", run_dpp},
    {"amdgcn.mov.dpp8", run_dpp8},
    {"V_PERMLANE{16,X16}{,_VAR}_B32 amdgcn.permlane{16,x16}{,.var}", permute_in_rows},
    {"V_PERMLANE64_B32 amdgcn.permlane64", swap_halves},
    {"V_PERMLANE{16,32}_SWAP_B32 amdgcn.permlane{16,32}.swap", swap_rows},
    {"DS_BPERMUTE{,_FI}_B32 amdgcn.ds.bpermute{,.fi.b32}", gather},
    {"DS_PERMUTE_B32 amdgcn.ds.permute", scatter},
    {"DS_SWIZZLE_B32 amdgcn.ds.swizzle", swizzle},
    {"amdgcn.wave.shuffle", shuffle},
    {0},
};
