// The steps of formulas that move bits, or ask about the GPU and the instruction.
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/meaning/formula/formula.h"
#include "targets/amdgpu/subtarget/function_info.h"

static Term truth(const Step *step, bool value)
{
    return machine_number(step->scope->machine, 1, value);
}

// Pieces of `bits` bits are counted from 0.
static Term piece(const Step *step)
{
    Term x = step->x[0];
    Term index = term_zext(step->x[1], 32);
    x = term_zext(x, MAX(x->bits, step->bits));
    return term_zext(term_shift(TERM_LSHR, x, term_mul(index, term_like(index, step->bits))),
                     step->bits);
}

static Term join(const Step *step)
{
    return term_concat(step->x, step->count);
}

// Without a suffix, to the size of a second argument.
static Term extend(const Step *step, bool is_signed)
{
    return term_extend(step->x[0], is_signed, step->bits ? step->bits : step->x[1]->bits);
}

static Term zero_extend(const Step *step)
{
    return extend(step, false);
}

static Term sign_extended(const Step *step)
{
    return extend(step, true);
}

static Term inverse(const Step *step)
{
    return term_not(step->x[0]);
}

static Term any(const Step *step)
{
    return term_any(step->x[0]);
}

static Term choice(const Step *step)
{
    return step->x[1]->bits == step->x[2]->bits
               ? term_select(term_any(step->x[0]), step->x[1], step->x[2])
               : NULL;
}

static Term last(const Step *step)
{
    return step->x[step->count - 1];
}

static Term width(const Step *step)
{
    return term_like(step->x[0], step->x[0]->bits);
}

static Term flushed(const Step *step)
{
    Term x = step->x[0];
    if (x->bits != step->bits)
        return x;
    Term is_denormal = term_is_denormal(x);
    return term_select(is_denormal, term_with_sign(term_like(x, 0), term_sign(x)), x);
}

static Term by_mode(const Step *step)
{
    return is_float_size(step->x[0]->bits)
               ? flush_denormal(step->scope->machine, step->x[0], text_is(step->suffix, "out"))
               : NULL;
}

// What the reference may do otherwise where the first argument is not 0.
static Term open_if(const Step *step)
{
    return machine_open(step->scope->machine, step->x[1], term_any(step->x[0]));
}

static Term mode(const Step *step)
{
    const FloatMode *set = &amdgpu_function_info(step->scope->machine->function)->mode;
    return truth(step, text_is(step->suffix, "ieee") ? set->ieee : set->dx10_clamp);
}

static Term since(const Step *step)
{
    Generation first = step->bits == 8   ? GENERATION_GFX8
                       : step->bits == 9 ? GENERATION_GFX9
                                         : GENERATION_GFX12;
    return truth(step, isa_generation(step->scope->machine->function->subtarget) >= first);
}

static Term lane(const Step *step)
{
    return term_lane_id(step->scope->machine->pool);
}

static Term wave_size(const Step *step)
{
    return machine_number(step->scope->machine, 32, step->scope->machine->pool->wave_size);
}

static Term first(const Step *step)
{
    return term_read_lane(step->x[0], machine_first_lane(step->scope->machine));
}

static Term sources(const Step *step)
{
    return step->scope->source_count ? term_concat(step->scope->sources, step->scope->source_count)
                                     : NULL;
}

static Term old(const Step *step)
{
    return step->scope->old;
}

static Term m0(const Step *step)
{
    Machine *machine = step->scope->machine;
    return machine_read_reg(machine, (Reg){REG_M0}, machine->reached).bits;
}

static int64_t modifier_bit(const Instr *instr, Role role, unsigned mask)
{
    const Operand *operand = isa_operand(instr, role);
    return operand && operand->imm & mask;
}

// An immediate by its name, or 0. `op_sel` and `neg` have a bit for each source.
static Term operand(const Step *step)
{
    const Instr *instr = step->scope->instr;
    unsigned mask = text_is(step->suffix, "neg") ? SOURCE_NEG : SOURCE_OP_SEL;
    int64_t value = modifier_bit(instr, ROLE_SRC0_MODIFIERS, mask) |
                    modifier_bit(instr, ROLE_SRC1_MODIFIERS, mask) << 1 |
                    modifier_bit(instr, ROLE_SRC2_MODIFIERS, mask) << 2 |
                    modifier_bit(instr, ROLE_SRC0_MODIFIERS, RESULT_OP_SEL) << 3;
    for (unsigned role = 1; role < ROLE_COUNT; role++)
        if (role != ROLE_OP_SEL && text_is(step->suffix, isa_role_names[role]))
            value = isa_operand(instr, role) ? isa_operand(instr, role)->imm : 0;
    return machine_number(step->scope->machine, 32, value);
}

static Term truth_table(const Step *step)
{
    Term result = term_like(step->x[0], 0);
    if (step->x[1]->bits != result->bits || step->x[2]->bits != result->bits ||
        step->x[3]->bits < 8)
        return NULL;
    for (unsigned row = 0; row < 8; row++) {
        Term holds = term_repeat(term_bit(step->x[3], row), result->bits);
        for (unsigned i = 0; i < 3; i++)
            holds = term_and(holds, row >> (2 - i) & 1 ? step->x[i] : term_not(step->x[i]));
        result = term_or(result, holds);
    }
    return result;
}

// A selector picks a byte of the two sources, the sign of one of their halves, zeros or ones.
static Term permuted_byte(const Step *step)
{
    Term sources = term_zext(step->x[0], 64);
    Term selector = term_zext(step->x[1], 8);
    Term byte = term_repeat(term_not(term_is(selector, 12)), 8);
    for (unsigned i = 0; i < 12; i++)
        byte = term_select(term_is(selector, i),
                           i < 8 ? term_extract(sources, 8 * i, 8)
                                 : term_repeat(term_bit(sources, 16 * (i - 8) + 15), 8),
                           byte);
    return byte;
}

static Value operands_of(const Step *step)
{
    Term words[MAX_FORMULA_SOURCES + 1] = {machine_number(step->scope->machine, 32, 0)};
    for (unsigned i = 0; i < step->count; i++)
        words[i] = term_zext(step->x[i], (unsigned)round_up(step->x[i]->bits, 32));
    return exact(term_concat(words, MAX(step->count, 1)));
}

static uint64_t name_of(const Step *step)
{
    return hash_mix(hash_mix(2, step->row), step->scope->variant);
}

static Term unknown(const Step *step)
{
    return machine_outcome(machine_unknown(step->scope->machine, name_of(step), operands_of(step)),
                           0, step->bits);
}

static Term event(const Step *step)
{
    return machine_outcome(machine_event(step->scope->machine, name_of(step), operands_of(step)), 0,
                           MAX(step->bits, 1));
}

// Passes after selection add and remove these.
static Term hint(const Step *step)
{
    const Machine *machine = step->scope->machine;
    return machine->world->is_allocated || machine->pool->is_concrete ? truth(step, false)
                                                                      : event(step);
}

// Allocated code has changes of exec in its place.
static Term discard(const Step *step)
{
    Machine *machine = step->scope->machine;
    if (machine->world->has_two_frames)
        machine_refuse(machine, "kills and demotes are not followed into allocated code");
    return event(step);
}

const Primitive bit_primitives[] = {
    {"piece", 2, piece},
    {"join", -1, join},
    {"zext", -1, zero_extend},
    {"sext", -1, sign_extended},
    {"not", 1, inverse},
    {"any", 1, any},
    {"if", 3, choice},
    {"last", -1, last},
    {"width", 1, width},
    {"flush", 1, flushed},
    {"by_mode", 1, by_mode},
    {"open", 2, open_if},
    {"mode", 0, mode},
    {"since", 0, since},
    {"lane", 0, lane},
    {"wave_size", 0, wave_size},
    {"first", 1, first},
    {"old", 0, old},
    {"sources", 0, sources},
    {"m0", 0, m0},
    {"operand", 0, operand},
    {"truth_table", 4, truth_table},
    {"permuted_byte", 2, permuted_byte},
    {"unknown", -1, unknown},
    {"event", -1, event},
    {"hint", -1, hint},
    {"discard", -1, discard},
    {0},
};
