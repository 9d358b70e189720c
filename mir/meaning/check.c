// The first function runs with undefined bits tracked, which says what it allows. The second runs
// with made-up values for its undefined bits, so that no imprecision of the tracking can count
// against it.
#include "mir/meaning/check.h"

#include "mir/meaning/stimulus.h"
#include "mir/support/bits.h"

enum {
    DEFAULT_TRIALS = 600,
    FEWEST_TRIALS = 24,
    EDGE_TRIALS = LEADING_EDGES * LEADING_EDGES,
    EXHAUSTIVE_BITS = 16,
    STEP_LIMIT = 20000,
    STEPS_PER_TRIAL = 400, // past this average, a function gets fewer trials
    MAX_SHRINKING_RUNS = 1500,
};

typedef struct {
    Program before;
    Program after;
    Arena scratch;
    Machine reference;
    Machine candidate;
    Difference difference;
    bool is_conclusive;
    uint64_t steps;
} Bench;

static bool judge_value(Bench *bench, Difference difference, Value expected, Value actual)
{
    bench->is_conclusive |= value_is_constraining(&expected);
    if (value_refines(bench->reference.arena, &actual, &expected))
        return true;
    bench->difference = difference;
    bench->difference.expected = expected;
    bench->difference.actual = actual;
    return false;
}

// What only the second function writes must keep its value.
static bool judge_regs(Bench *bench, const Machine *writer)
{
    for (unsigned i = 0; i < writer->written_regs.count; i++) {
        Reg reg = writer->written_regs.items[i].reg;
        if (writer == &bench->candidate && i < bench->reference.written_regs.count &&
            reg_equal(reg, bench->reference.written_regs.items[i].reg))
            continue;
        Value expected = machine_read_reg(&bench->reference, reg);
        if (!judge_value(bench, (Difference){IN_REG, .reg = reg}, expected,
                         machine_read_reg(&bench->candidate, reg)))
            return false;
    }
    return true;
}

static bool judge_observations(Bench *bench)
{
    if (bench->reference.observations.count != bench->candidate.observations.count) {
        bench->difference = (Difference){IN_STOP, .reason = "the two have different implicit uses"};
        return false;
    }
    for (unsigned i = 0; i < bench->reference.observations.count; i++) {
        const Observation *seen = &bench->reference.observations.items[i];
        if (!judge_value(bench, (Difference){IN_OBSERVATION, .instr = seen->instr}, seen->value,
                         bench->candidate.observations.items[i].value))
            return false;
    }
    return true;
}

// Neighbouring bytes are judged together, as a float may span them.
static bool judge_memory(Bench *bench, const Machine *writer)
{
    Arena *arena = bench->reference.arena;
    MemoryByte *const *bytes = writer->written_bytes.items;
    for (unsigned first = 0, count = 0; first < writer->written_bytes.count; first += count) {
        const MemoryByte *byte = bytes[first];
        count = count_adjacent_bytes(bytes, first, writer->written_bytes.count);
        if (byte->is_private)
            continue;
        Value *expected = ARENA_ARRAY(arena, Value, count);
        Value *actual = ARENA_ARRAY(arena, Value, count);
        for (unsigned i = 0; i < count; i++) {
            expected[i] =
                machine_read_byte(&bench->reference, byte->address_space, byte->address + i);
            actual[i] =
                machine_read_byte(&bench->candidate, byte->address_space, byte->address + i);
        }
        if (!judge_value(bench, (Difference){IN_MEMORY, .byte = byte},
                         value_join(arena, expected, count), value_join(arena, actual, count)))
            return false;
    }
    return true;
}

// False if these inputs show the second function to be wrong.
static bool try_inputs(Bench *bench, Arena *arena, Inputs *inputs, uint64_t garbage)
{
    Machine *reference = &bench->reference;
    Machine *candidate = &bench->candidate;
    *reference = (Machine){arena, &bench->before, inputs, MODE_REFERENCE, {0}, STEP_LIMIT};
    *candidate = (Machine){arena, &bench->after, inputs, MODE_RESOLVED, {garbage}};
    bench->is_conclusive = false;
    machine_run(reference);
    bench->steps += reference->steps;
    if (reference->stop != STOP_RETURNED)
        return true;

    // Legalizing makes code longer, but loops no longer.
    candidate->step_limit =
        1000 + reference->steps * 8 * (uint64_t)bench->after.function->instr_id_count;
    candidate->step_limit = MIN(candidate->step_limit, 1U << 22);
    machine_run(candidate);
    bench->steps += candidate->steps;
    if (candidate->stop == STOP_UNINTERPRETABLE)
        return true;
    if (candidate->stop != STOP_RETURNED) {
        bench->difference =
            (Difference){IN_STOP, .instr = candidate->instr, .reason = candidate->reason};
        return false;
    }
    bench->is_conclusive = reference->written_regs.count + reference->observations.count +
                               reference->written_bytes.count ==
                           0;
    reference->instr = candidate->instr = NULL;
    return judge_regs(bench, reference) && judge_regs(bench, candidate) &&
           judge_observations(bench) && judge_memory(bench, reference) &&
           judge_memory(bench, candidate);
}

static WideInt zeros(Inputs *inputs, const Instr *reader, unsigned bits)
{
    (void)reader;
    return wide_unsigned(inputs->arena, bits, 0);
}

static bool still_fails(Bench *bench, Verdict *verdict)
{
    arena_reset(&bench->scratch);
    return !try_inputs(bench, &bench->scratch, &verdict->inputs, verdict->garbage);
}

// Clears ever smaller groups of bits for as long as the fault stays.
static void shrink_value(Bench *bench, Verdict *verdict, Value *value, unsigned *runs)
{
    Arena *arena = verdict->inputs.arena;
    unsigned bits = value_width(value);
    for (unsigned size = (unsigned)pow2_ceil(bits); size > 0; size /= 2) {
        for (unsigned low = (bits - 1) / size * size; low < bits && *runs < MAX_SHRINKING_RUNS;
             low -= size) {
            WideInt old = value->bits;
            value->bits = wide_and(
                arena, old, wide_not(arena, wide_mask(arena, bits, low, MIN(low + size, bits))));
            if (wide_equal(old, value->bits))
                continue;
            ++*runs;
            if (!still_fails(bench, verdict))
                value->bits = old;
        }
    }
}

static void shrink_inputs(Bench *bench, Verdict *verdict)
{
    // Making up more inputs would move the lists that are being changed.
    Inputs *inputs = &verdict->inputs;
    inputs->invent = NULL;
    unsigned runs = bench->candidate.steps > STEP_LIMIT ? MAX_SHRINKING_RUNS - 20 : 0;
    // Another address would lead to other bytes.
    bool has_addresses = inputs->bytes.count + bench->reference.written_bytes.count > 0;
    for (unsigned i = 0; i < inputs->regs.count && !has_addresses; i++)
        shrink_value(bench, verdict, &inputs->regs.items[i].value, &runs);
    for (unsigned i = 0; i < inputs->bytes.count; i++)
        shrink_value(bench, verdict, &inputs->bytes.items[i]->value, &runs);
    inputs->invent = zeros;
}

static uint64_t garbage_for(uint64_t trial)
{
    return trial % 4 < 2 ? 1 - trial % 4 : hash_mix(2, trial) | 2;
}

// The trial is repeated in the lasting arena. Edge values say more as they are than shrunk.
static void record_fault(Bench *bench, Arena *arena, Stimulus *stimulus, uint64_t seed,
                         uint64_t trial, Verdict *verdict)
{
    verdict->kind = VERDICT_WRONG;
    verdict->garbage = garbage_for(trial);
    stimulus_restart(stimulus, arena, seed, trial);
    try_inputs(bench, arena, &stimulus->inputs, verdict->garbage);
    verdict->inputs = stimulus->inputs;
    verdict->inputs.invent = zeros;
    if (stimulus->plan != TRY_EDGES)
        shrink_inputs(bench, verdict);
    try_inputs(bench, arena, &verdict->inputs, verdict->garbage);
    verdict->difference = bench->difference;
}

// False once the verdict is settled.
static bool run_trial(Bench *bench, Arena *arena, Stimulus *stimulus, uint64_t seed, uint64_t trial,
                      Verdict *verdict)
{
    arena_reset(&bench->scratch);
    stimulus_restart(stimulus, &bench->scratch, seed, trial);
    if (!try_inputs(bench, &bench->scratch, &stimulus->inputs, garbage_for(trial))) {
        record_fault(bench, arena, stimulus, seed, trial, verdict);
        return false;
    }
    verdict->conclusive += bench->is_conclusive;
    const Machine *stopped =
        bench->reference.stop == STOP_RETURNED ? &bench->candidate : &bench->reference;
    if (stopped->stop != STOP_RETURNED) {
        verdict->reason = stopped->reason;
        verdict->instr = stopped->instr;
    }
    if (stopped->stop == STOP_UNINTERPRETABLE)
        verdict->kind = VERDICT_SKIPPED;
    return verdict->kind == VERDICT_OK;
}

static void run_trials(Bench *bench, Arena *arena, CheckOptions options, Verdict *verdict)
{
    Stimulus stimulus = stimulus_for(arena, bench->before.function);
    unsigned trials = options.trials ? options.trials : DEFAULT_TRIALS;
    uint64_t budget = (uint64_t)trials * STEPS_PER_TRIAL;
    uint64_t most_bits = 0;
    for (unsigned trial = 0; trial < EDGE_TRIALS + trials; trial++) {
        stimulus.plan = trial < EDGE_TRIALS ? TRY_EDGES : TRY_MIXED;
        if (stimulus.plan == TRY_EDGES
                ? bench->steps > budget / 2 || (trial > 0 && stimulus.counter > 0)
                : bench->steps > budget && trial >= EDGE_TRIALS + FEWEST_TRIALS)
            continue;
        if (!run_trial(bench, arena, &stimulus, options.seed, trial, verdict))
            return;
        most_bits = MAX(most_bits, stimulus.bits_drawn);
    }

    if (most_bits > EXHAUSTIVE_BITS || bench->steps > budget)
        return;
    stimulus.plan = TRY_ALL;
    for (uint64_t trial = 0; trial < UINT64_C(1) << most_bits; trial++)
        if (!run_trial(bench, arena, &stimulus, options.seed, trial, verdict))
            return;
    verdict->is_exhaustive = true;
}

Verdict check_refinement(Arena *arena, const Function *before, const Function *after,
                         const Semantics *semantics, CheckOptions options)
{
    Bench bench = {program_prepare(arena, before, semantics),
                   program_prepare(arena, after, semantics)};
    const Instr *obstacle = bench.before.obstacle ? bench.before.obstacle : bench.after.obstacle;
    if (obstacle)
        return (Verdict){VERDICT_SKIPPED,
                         .reason = "the interpreter has no meaning for an instruction",
                         .instr = obstacle};

    Verdict verdict = {VERDICT_OK,
                       .reason = "its results are poison on every input that was tried"};
    run_trials(&bench, arena, options, &verdict);
    arena_release(&bench.scratch);
    if (verdict.kind == VERDICT_OK && verdict.conclusive == 0)
        verdict.kind = VERDICT_SKIPPED;
    return verdict;
}

bool verdict_also_refutes(const Verdict *verdict, const Function *before, const Function *other,
                          const Semantics *semantics)
{
    Arena arena = {0};
    Bench bench = {program_prepare(&arena, before, semantics),
                   program_prepare(&arena, other, semantics)};
    Inputs inputs = verdict->inputs;
    inputs.invent = NULL;
    bool is_refuted = false;
    for (uint64_t attempt = 0; attempt < 4 && !is_refuted; attempt++)
        is_refuted = !try_inputs(&bench, &arena, &inputs,
                                 attempt < 3 ? garbage_for(attempt) : verdict->garbage);
    arena_release(&arena);
    return is_refuted;
}
