// What all lane-wise operations share: poison, undefined bits, denormals, NaNs and tolerances.
#include "mir/meaning/meaning.h"

#include "mir/support/bits.h"

#include <math.h>

// For `afn` and `arcp`, which let an operation be approximated.
enum { FAST_MATH_ULPS = 8 };

typedef struct {
    Lane lane;
    const Meaning *meaning;
    unsigned result_count;
    unsigned source_count;
    const char *source_kinds;
    Value sources[MAX_LANE_SOURCES];
    Value results[2];
    bool has_undefined;
    bool is_open; // the reference allows any result
} Step;

static bool is_source(const Operand *operand)
{
    return (operand_is_use(operand) && !operand_is_implicit(operand)) ||
           operand->kind == OPERAND_IMM;
}

static bool is_float_size(unsigned bits)
{
    return bits == 16 || bits == 32 || bits == 64;
}

bool lanewise_fits(const Meaning *meaning, const Instr *instr)
{
    const char *kind = meaning->kinds;
    for (unsigned i = 0; i < instr_explicit_count(instr); i++) {
        const Operand *operand = &instr->operands[i];
        if (i == instr_result_count(instr) && *kind++ != '=')
            return false;
        if (!operand_is_def(operand) && !is_source(operand))
            continue;
        Type type = operand_is_reg(operand) ? instr_type(instr, i) : S64;
        if ((*kind != 'i' && (*kind != 'f' || !is_float_size(type_element_bits(type)))) ||
            !type_is_valid(type) ||
            (type_is_vector(type) && type_lanes(type) != type_lanes(instr_type(instr, 0))))
            return false;
        kind++;
    }
    return *kind == '\0';
}

static FloatFormat format_of(unsigned bits)
{
    return bits == 16 ? FLOAT_HALF : bits == 32 ? FLOAT_SINGLE : FLOAT_DOUBLE;
}

static DenormalMode mode_of(const Step *step, FloatFormat format)
{
    if (step->meaning->traits & IGNORES_MODE)
        return (DenormalMode){false, false};
    if (format != FLOAT_SINGLE)
        return step->lane.machine->denormals.other;
    return step->meaning->traits & FLUSHES_SINGLE ? (DenormalMode){true, true}
                                                  : step->lane.machine->denormals.single;
}

// The mode allows flushing but does not demand it, so the reference then leaves the result open.
static Float flushed(Step *step, Float x, bool flushes)
{
    if (!flushes)
        return x;
    uint64_t sign = float_negate((Float){x.format}).bits;
    if ((x.bits & ~sign) == 0 || (x.bits & ~sign) >= float_smallest_normal(x.format).bits)
        return x;
    step->is_open = true;
    return (Float){x.format, x.bits & sign};
}

static bool is_approximate(const Step *step)
{
    return (step->lane.flags & FLAG_AFN) ||
           ((step->lane.flags & FLAG_ARCP) && step->lane.opcode == G_FDIV);
}

static void check_real(Step *step, FloatFormat format, double x)
{
    InstrFlags flags = step->lane.flags;
    step->lane.is_poison |= ((flags & FLAG_NNAN) && isnan(x)) || ((flags & FLAG_NINF) && isinf(x));
    if ((is_approximate(step) && step->lane.opcode != G_FLOG10 && step->lane.opcode != G_FLOG &&
         step->lane.opcode != G_FLOG2) ||
        (step->meaning->traits & USUAL_RANGE)) {
        double limit = sqrt(float_to_double(float_largest(format)));
        step->is_open |= !(fabs(x) < limit && fabs(x) > 1 / limit);
    }
}

// Any NaN does for a float operand, where its bits would be open for another.
static bool holds_some_nan(const Value *value)
{
    const Tolerance *tolerance = value->tags ? value->tags[0].tolerance : NULL;
    return tolerance && float_is_nan(tolerance->expected) &&
           wide_equal(value->bits, (WideInt){float_format_bits(tolerance->expected.format),
                                             {tolerance->expected.bits}});
}

static void take_source(Step *step, unsigned index)
{
    Lane *lane = &step->lane;
    Value *value = &step->sources[index];
    bool is_float = step->source_kinds[index] == 'f';
    if (value->tags && !(is_float && holds_some_nan(value)))
        *value = value_without_tags(lane->arena, value);
    // Code that packs lanes into a word computes on words that are only in part poison.
    lane->is_poison |= lane->machine->mode == MODE_RESOLVED ? wide_is_all_ones(value->poison)
                                                            : !wide_is_zero(value->poison);
    step->has_undefined |= !wide_is_zero(value->undefined);
    lane->x[index] = value->bits;
    if (!is_float)
        return;
    Float x = {format_of(value_width(value)), value->bits.word};
    lane->real[index] = float_to_double(flushed(step, x, mode_of(step, x.format).flushes_inputs));
    if (wide_is_zero(value->undefined))
        check_real(step, x.format, lane->real[index]);
}

static double unit_in_last_place(FloatFormat format, double scale)
{
    Float at = float_from_double(format, scale);
    at.bits = MIN(at.bits, float_largest(format).bits - 1);
    return float_to_double((Float){format, at.bits + 1}) - float_to_double(at);
}

static Value real_result(Step *step)
{
    Lane *lane = &step->lane;
    Float result = isnan(lane->real_result) ? float_quiet_nan(lane->format)
                                            : float_from_double(lane->format, lane->real_result);
    result = flushed(step, result, mode_of(step, result.format).flushes_results);
    check_real(step, result.format, float_to_double(result));

    if ((lane->flags & FLAG_NSZ) && lane->machine->mode == MODE_REFERENCE &&
        (lane->real_result == 0 || (lane->opcode == G_FDIV && lane->real[1] == 0))) {
        Value value = exact_value(lane->arena, float_to_bits(lane->arena, result));
        value.undefined = wide_signed_min(lane->arena, value_width(&value));
        return value;
    }
    unsigned ulps = step->meaning->ulps + (is_approximate(step) ? FAST_MATH_ULPS : 0);
    if (lane->machine->mode != MODE_REFERENCE || (ulps == 0 && !float_is_nan(result)))
        return exact_value(lane->arena, float_to_bits(lane->arena, result));
    double scale = fmax(fabs(lane->real_result), lane->error_scale);
    return tolerant_value(lane->arena, result, ulps * unit_in_last_place(result.format, scale));
}

static KnownBits known_of(Arena *arena, const Value *value)
{
    WideInt defined = wide_not(arena, value->undefined);
    return (KnownBits){wide_and(arena, defined, wide_not(arena, value->bits)),
                       wide_and(arena, defined, value->bits)};
}

// The undefined bits of the first result.
static WideInt spread_undefined(Step *step)
{
    Arena *arena = step->lane.arena;
    const Meaning *meaning = step->meaning;
    unsigned last = step->source_count - 1;
    bool last_is_defined = wide_is_zero(step->sources[last].undefined);
    if (meaning->spread && (last_is_defined || step->lane.opcode < G_SHL)) {
        KnownBits known = meaning->spread(arena, known_of(arena, &step->sources[0]),
                                          known_of(arena, &step->sources[1]));
        return wide_not(arena, wide_or(arena, known.zeros, known.ones));
    }
    if (!(meaning->traits & MOVES_ALL_BITS) && !((meaning->traits & MOVES_BITS) && last_is_defined))
        return wide_all_ones(arena, step->lane.bits[0]);
    Lane masks = step->lane;
    for (unsigned i = 0; i < last + ((meaning->traits & MOVES_ALL_BITS) != 0); i++)
        masks.x[i] = step->sources[i].undefined;
    meaning->lane(&masks);
    return masks.result[0];
}

static bool may_divide(Step *step)
{
    const Value *divisor = &step->sources[1];
    if (wide_is_zero(divisor->poison) && !wide_is_zero(known_of(step->lane.arena, divisor).ones))
        return true;
    machine_stop(step->lane.machine, STOP_UNDEFINED_BEHAVIOUR, "it divides by zero");
    return false;
}

static void run_lane(Step *step)
{
    Lane *lane = &step->lane;
    const Meaning *meaning = step->meaning;
    lane->is_poison = lane->is_open[0] = lane->is_open[1] = step->is_open = step->has_undefined =
        false;
    lane->error_scale = 0;
    for (unsigned i = 0; i < step->source_count; i++)
        take_source(step, i);
    if ((meaning->traits & DIVIDES) && !may_divide(step))
        lane->is_poison = true;

    bool was_poison = lane->is_poison;
    if (!was_poison && meaning->lane)
        meaning->lane(lane);
    else if (!was_poison)
        lane->real_result = meaning->real_function(lane->real[0]);
    for (unsigned i = 0; i < step->result_count && !lane->is_poison; i++)
        step->results[i] = meaning->kinds[i] == 'f' ? real_result(step)
                                                    : exact_value(lane->arena, lane->result[i]);

    // With undefined operands the computation above saw only one of their values.
    bool is_guess = step->has_undefined && !was_poison;
    for (unsigned i = 0; i < step->result_count; i++) {
        if (lane->is_poison && !(is_guess && lane->machine->mode == MODE_PLAIN))
            step->results[i] = poison_value(lane->arena, lane->bits[i]);
        else if (lane->is_poison || (is_guess && i > 0) || (is_guess && meaning->kinds[i] == 'f') ||
                 ((lane->is_open[i] || step->is_open) && lane->machine->mode == MODE_REFERENCE))
            step->results[i] = machine_undefined(lane->machine, lane->bits[i]);
        else if (is_guess)
            step->results[i].undefined = spread_undefined(step);
    }
}

static void begin_step(Step *step, Machine *machine, const Meaning *meaning)
{
    step->meaning = meaning;
    step->result_count = meaning->kinds[1] == '=' ? 1 : 2;
    step->source_kinds = meaning->kinds + step->result_count + 1;
    step->source_count = 0;
    step->lane.machine = machine;
    step->lane.arena = machine->arena;
    step->lane.instr = machine->instr;
    step->lane.opcode = meaning->opcode;
}

void run_lanewise(Machine *machine, const Meaning *meaning, const Instr *instr)
{
    Step step;
    begin_step(&step, machine, meaning);
    step.lane.flags = instr->flags;
    unsigned count = type_lanes(instr_type(instr, 0));
    Value wholes[MAX_LANE_SOURCES];
    unsigned widths[MAX_LANE_SOURCES];
    for (unsigned i = step.result_count; i < instr->operand_count; i++) {
        if (!is_source(&instr->operands[i]))
            continue;
        wholes[step.source_count] = machine_get(machine, instr, i);
        widths[step.source_count++] =
            operand_is_reg(&instr->operands[i]) ? type_element_bits(instr_type(instr, i)) : 64;
    }
    for (unsigned r = 0; r < step.result_count; r++)
        step.lane.bits[r] = type_element_bits(instr_type(instr, r));
    step.lane.format = format_of(meaning->kinds[0] == 'f' ? step.lane.bits[0] : widths[0]);

    Value few[2];
    Value *lanes = count == 1 ? few : ARENA_ARRAY(machine->arena, Value, 2 * count);
    for (unsigned lane = 0; lane < count; lane++) {
        for (unsigned i = 0; i < step.source_count; i++)
            step.sources[i] =
                value_extract(machine->arena, &wholes[i], lane * widths[i], widths[i]);
        run_lane(&step);
        for (unsigned r = 0; r < step.result_count; r++)
            lanes[r * count + lane] = step.results[r];
    }
    for (unsigned r = 0; r < step.result_count; r++)
        machine_set(machine, instr, r, value_join(machine->arena, &lanes[r * count], count));
}

Value apply_binary(Machine *machine, Opcode opcode, Value x, Value y)
{
    Step step = {.lane = {.bits = {value_width(&x)}, .format = format_of(value_width(&x))},
                 .sources = {x, y}};
    begin_step(&step, machine, meaning_of_opcode(opcode));
    step.source_count = 2;
    if (step.meaning->kinds[0] == 'f' && !is_float_size(value_width(&x))) {
        machine_stop(machine, STOP_UNINTERPRETABLE, "a float has no known format");
        return x;
    }
    run_lane(&step);
    return step.results[0];
}
