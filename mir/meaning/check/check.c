#include "mir/meaning/check/stimulus.h"
#include "mir/meaning/proof/proof.h"

enum {
    DEFAULT_TRIALS = 4096,
    WAVE_TRIALS_PER_TRIAL = 16, // a wave has more lanes than that, so it gets fewer trials
    COST_PER_TRIAL = 20000,     // past this, a function gets fewer trials
    MAX_STEPS = 100000,
    FIRST_ROUNDS = 4,
    MOST_ROUNDS = 256,
    ENOUGH_TRIALS = 8,
};

typedef struct {
    Arena *arena; // of the verdict
    const Function *before;
    const Function *after;
    const Semantics *semantics;
    CheckOptions options;
    unsigned rounds;
    bool is_literal;
    const Inputs *start; // if set, nothing else is tried
} Question;

static Verdict skipped(const char *reason, const Instr *instr)
{
    return (Verdict){VERDICT_SKIPPED, .reason = reason, .instr = instr};
}

static const Machine *stopped_machine(const Refinement *r)
{
    return r->reference.obstacle ? &r->reference : r->candidate.obstacle ? &r->candidate : NULL;
}

static bool is_allocated(const Function *function)
{
    bool has_machine_code = function->properties.selected;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block) {
            has_machine_code |=
                instr->opcode >= FIRST_TARGET_OPCODE && !instr_is(instr, OPCODE_RETURN);
        }
    }
    return has_machine_code && !has_virtual_regs(function);
}

static Refinement *run_both(Arena *arena, const Question *q)
{
    Refinement *r = ARENA_NEW(arena, Refinement);
    r->world = world_create(arena, q->semantics, q->before->subtarget, false);
    r->world->is_literal = q->is_literal;
    r->world->is_allocated = is_allocated(q->after);
    r->world->has_two_frames = r->world->is_allocated && has_virtual_regs(q->before);
    r->reference = (Machine){r->world, q->before, SIDE_REFERENCE, q->rounds, MAX_STEPS};
    r->candidate =
        (Machine){r->world, q->after, SIDE_CANDIDATE, q->rounds, UINT64_C(8) * MAX_STEPS};
    machine_run(&r->reference);
    if (!r->reference.obstacle)
        machine_run(&r->candidate);
    r->reference.instr = r->reference.obstacle ? r->reference.instr : NULL;
    if (!stopped_machine(r))
        state_claims(r);
    return r;
}

static Refinement *with_choices(Refinement *earlier, Term (*choose)(Machine *, unsigned, Term))
{
    const Machine *old = &earlier->reference;
    Refinement *r = ARENA_NEW(old->arena, Refinement);
    *r = (Refinement){earlier->world,
                      {earlier->world, old->function, SIDE_REFERENCE, old->max_rounds,
                       old->max_steps, choose, earlier},
                      earlier->candidate};
    machine_run(&r->reference);
    if (!stopped_machine(r))
        state_claims(r);
    return r;
}

static unsigned run_batch(Bench *bench, Verdict *verdict)
{
    unsigned trial = bench_run(bench, &verdict->conclusive);
    for (unsigned again = 0; again < 2 && trial == NO_TRIAL && bench_drop_excluded_lanes(bench);
         again++)
        trial = bench_run(bench, &verdict->conclusive);
    return trial;
}

// The first batch has edge values, which make a clear counterexample without shrinking.
static void run_trials(const Question *q, Bench *bench, Verdict *verdict)
{
    Stimulus stimulus = stimulus_for(bench, q->options.seed);
    uint64_t trials = q->options.trials ? q->options.trials : DEFAULT_TRIALS;
    uint64_t samples = trials * MAX(bench->width / WAVE_TRIALS_PER_TRIAL, 1);
    samples =
        MIN(samples, trials * COST_PER_TRIAL / (bench->tape.cost + 150 * bench->sources.count + 1));
    uint64_t batches = MAX(divide_ceil(samples, BATCH_SIZE), 2);
    for (uint64_t i = 0; i <= (verdict->conclusive ? batches : 4 * batches); i++) {
        (i == 0 ? stimulate_edges : stimulate)(&stimulus);
        unsigned trial = run_batch(bench, verdict);
        if (trial != NO_TRIAL)
            record_counterexample(bench, q->arena, trial, i > 0 || bench->width > 1, verdict);
        if (trial != NO_TRIAL || (verdict->conclusive && term_is_zero(bench->refinement->fails)))
            return;
    }
}

// Such as arithmetic on floats of no known format, which a pass may rewrite by its algebra.
static bool is_plain_operation(const Instr *instr)
{
    return instr->opcode < FIRST_TARGET_OPCODE && instr_is(instr, OPCODE_GENERIC) &&
           !instr_intrinsic(instr) &&
           !instr_is(instr, OPCODE_LOADS | OPCODE_STORES | OPCODE_SIDE_EFFECTS);
}

static const Instr *unmatched_opaque(const Machine *machine, const Machine *other)
{
    for (unsigned i = 0; i < machine->opaque_instrs.count; i++) {
        unsigned k = 0;
        while (k < other->opaque_instrs.count &&
               other->opaque_instrs.items[k].name != machine->opaque_instrs.items[i].name)
            k++;
        const Instr *instr = machine->opaque_instrs.items[i].instr;
        if (k == other->opaque_instrs.count || is_plain_operation(instr))
            return instr;
    }
    return NULL;
}

static bool shows_the_frame(const Refinement *r)
{
    for (unsigned i = 0; r->world->has_two_frames && i < r->claims.count; i++) {
        const Claim *claim = &r->claims.items[i];
        if (claim->expected.bits && claim->expected.bits->flags & TERM_IN_FRAME)
            return true;
    }
    return false;
}

// A difference proves nothing if only one function has some opaque instruction, or if it may come
// from the addresses of stack objects.
static Verdict skip_if_unmodelled(const Refinement *r, Verdict wrong)
{
    const Instr *opaque = unmatched_opaque(&r->reference, &r->candidate);
    opaque = opaque ? opaque : unmatched_opaque(&r->candidate, &r->reference);
    if (opaque)
        return skipped(no_meaning, opaque);
    return shows_the_frame(r)
               ? skipped("the address of a stack object gets out, and the two frames differ", NULL)
               : wrong;
}

static bool is_cut_short(const Refinement *r)
{
    return !stopped_machine(r) &&
           !term_is_zero(term_or(r->reference.unfinished, r->candidate.unfinished));
}

static Verdict inconclusive(const Refinement *r)
{
    if (is_cut_short(r))
        return skipped("it does not finish within the step limit", NULL);
    for (unsigned i = 0; i < r->reference.hazards.count; i++)
        if (r->reference.hazards.items[i].when == r->reference.undefined ||
            i + 1 == r->reference.hazards.count)
            return skipped(r->reference.hazards.items[i].reason,
                           r->reference.hazards.items[i].instr);
    return skipped("its results are poison on every input that was tried", NULL);
}

static Verdict judge(const Question *q, const Refinement *r)
{
    if (stopped_machine(r))
        return skipped(stopped_machine(r)->obstacle, stopped_machine(r)->instr);
    Bench bench;
    Verdict verdict = {VERDICT_OK};
    bench_prepare(&bench, r);
    if (q->start) {
        bench_load(&bench, q->start);
        verdict.kind =
            bench_run(&bench, &verdict.conclusive) == NO_TRIAL ? VERDICT_OK : VERDICT_WRONG;
    } else {
        run_trials(q, &bench, &verdict);
        if (verdict.kind == VERDICT_OK && verdict.conclusive == 0)
            return inconclusive(r);
        if (verdict.kind == VERDICT_OK)
            prove_claims(&bench, q->arena, q->options.solver, &verdict);
    }
    return verdict.kind == VERDICT_WRONG ? skip_if_unmodelled(r, verdict) : verdict;
}

static bool has_choices(const Refinement *r)
{
    for (unsigned i = 0; i < r->reference.frozen.count && !stopped_machine(r); i++)
        if (r->reference.frozen.items[i]->op == TERM_FROZEN)
            return true;
    return false;
}

// One choice of frozen values that explains the candidate is enough. It is wrong only if none
// could.
static Verdict judge_choices(const Question *q, Refinement *r)
{
    Verdict verdict = judge(q, with_choices(r, choose_guessed));
    if (verdict_holds(verdict.kind))
        return verdict;
    r = with_choices(r, choose_forced);
    verdict = judge(q, r);
    if (verdict.kind == VERDICT_OK && has_shared_frozen_value(r))
        return skipped("no frozen value was found that explains the results", NULL);
    return verdict;
}

// Loops get more rounds for as long as too few trials finish.
static Verdict answer(Question q)
{
    Arena scratch = {0};
    Verdict best = {0};
    bool is_undefined = false;
    for (q.rounds = FIRST_ROUNDS; q.rounds <= MOST_ROUNDS; q.rounds *= 8) {
        arena_reset(&scratch);
        Refinement *r = run_both(&scratch, &q);
        Verdict verdict = has_choices(r) ? judge_choices(&q, r) : judge(&q, r);
        if (q.rounds == FIRST_ROUNDS || verdict.kind != VERDICT_SKIPPED)
            best = verdict;
        is_undefined = verdict.kind == VERDICT_SKIPPED && !stopped_machine(r) &&
                       verdict.reason != no_meaning &&
                       (!is_cut_short(r) || term_is_ones(r->reference.undefined) ||
                        r->reference.undefined == r->world->exec);
        if (is_undefined || verdict.kind == VERDICT_WRONG || verdict.conclusive >= ENOUGH_TRIALS ||
            !is_cut_short(r) || verdict.reason == no_meaning)
            break;
    }
    arena_release(&scratch);
    if (!is_undefined || q.is_literal || q.start)
        return best;
    // The first function has undefined behaviour on every input, so any code refines it. It is
    // still worth knowing whether the two agree when they run as on the hardware.
    q.is_literal = true;
    Verdict literal = answer(q);
    return verdict_holds(literal.kind) ? literal : best;
}

Verdict check_refinement(Arena *arena, const Function *before, const Function *after,
                         const Semantics *semantics, CheckOptions options)
{
    return answer((Question){arena, before, after, semantics, options});
}

bool verdict_also_refutes(const Verdict *verdict, const Function *before, const Function *other,
                          const Semantics *semantics)
{
    return answer((Question){NULL, before, other, semantics, .start = &verdict->inputs}).kind ==
           VERDICT_WRONG;
}
