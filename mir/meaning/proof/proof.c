// Each piece of each claim is a goal of its own: a condition that must never hold.
#include "mir/meaning/proof/proof.h"

#include "mir/support/tasks.h"

#include <math.h>

// Inputs of this many bits are tried in full, even where no proof is wanted.
enum { FEW_BITS = 16, MAX_FREE_GOALS = 64 };

static const double negligible_seconds = 0.05;
static const double solver_time_before_trying_all = 1;

typedef struct {
    Bench *bench;
    Arena *arena;
    const Solver *solver;
    Verdict *verdict;
    double deadline;
    Map proved; // by their scripts
    unsigned goal_count;
} Prover;

// Restricts the goal to active lanes. If it reads no other lane, exec is simply true.
static Term in_active_lane(const Prover *p, Term goal)
{
    Term exec = p->bench->refinement->world->exec;
    goal = term_plain(goal);
    return goal->flags & TERM_CROSSES ? term_and(goal, exec)
                                      : term_substitute(goal, exec, term_like(exec, 1));
}

// Does the solver's counterexample really fail? Inputs that it leaves out vary from trial to trial.
static bool replay(Prover *p, const Answer *answer)
{
    Bench *bench = p->bench;
    unsigned conclusive = 0;
    bench_load(bench, &(Inputs){1, 1, .bytes = answer->bytes});
    for (unsigned i = 0; i < answer->inputs.count; i++)
        for (unsigned k = 0; k < BATCH_SIZE; k++)
            batch_row(&bench->batch, answer->inputs.items[i].input)[k] =
                answer->inputs.items[i].value;
    unsigned trial = bench_run(bench, &conclusive);
    if (trial != NO_TRIAL)
        record_counterexample(bench, p->arena, trial, answer->bytes.count == 0, p->verdict);
    return trial != NO_TRIAL;
}

static Answer ask_solver(Prover *p, const SmtQuery *query, double seconds)
{
    const Machine *reference = &p->bench->refinement->reference;
    if (seconds <= 0)
        return (Answer){NOT_KNOWN, "the time limit was reached"};
    return read_answer(reference->arena, query,
                       p->solver->ask(p->solver, reference->arena, reference->function->name,
                                      query->script, seconds));
}

// Often both sides do the same arithmetic, which a solver would still work out bit by bit.
static bool is_refuted_without_floats(Prover *p, Term goal)
{
    SmtQuery query = write_query(goal, true);
    return ask_solver(p, &query,
                      fmin((p->deadline - seconds_now()) / 4, solver_time_before_trying_all))
               .outcome == NEVER_HOLDS;
}

// `goal` takes the promises about the inputs into account. `bare` does not, so it may read fewer.
static Answer decide(Prover *p, Term goal, Term bare, bool has_tolerance)
{
    Term small = extent_of(goal).bits <= 32 ? goal : bare;
    Extent extent = extent_of(small);
    if (!p->solver)
        return extent.bits <= FEW_BITS ? try_all_inputs(small, 1, INFINITY) : (Answer){NOT_KNOWN};
    if (extent.seconds < negligible_seconds) {
        Answer answer = try_all_inputs(small, 1, INFINITY);
        if (answer.outcome == NEVER_HOLDS || small == goal)
            return answer;
        extent.seconds = INFINITY;
    }
    Term split = with_split_products(goal);
    SmtQuery query = write_query(split, false);
    if (term_is_zero(split) || map_get(&p->proved, query.script))
        return (Answer){NEVER_HOLDS};
    if (split->flags & TERM_HAS_FLOAT && !has_tolerance && is_refuted_without_floats(p, split)) {
        map_put(goal->pool->arena, &p->proved, query.script, goal);
        return (Answer){NEVER_HOLDS};
    }
    double left = p->deadline - seconds_now();
    bool can_try_all = extent.seconds < left * p->solver->threads;
    Answer answer =
        has_tolerance
            ? (Answer){NOT_KNOWN,
                       "it is right within a tolerance, and not all inputs could be tried"}
            : ask_solver(p, &query,
                         can_try_all ? fmin(left / 4, solver_time_before_trying_all) : left);
    if (answer.outcome == HOLDS && replay(p, &answer))
        return (Answer){NOT_KNOWN};
    if (answer.outcome != NEVER_HOLDS && can_try_all)
        answer = try_all_inputs(small, p->solver->threads, p->deadline);
    if (answer.outcome == NEVER_HOLDS)
        map_put(goal->pool->arena, &p->proved, query.script, goal);
    return answer;
}

static Answer answer_for(Prover *p, Term condition, bool has_tolerance)
{
    Term goal = in_active_lane(p, term_and(condition, term_not(p->bench->refinement->excluded)));
    Answer answer = term_is_zero(goal)
                        ? (Answer){NEVER_HOLDS}
                        : decide(p, goal, in_active_lane(p, condition), has_tolerance);
    if (answer.outcome == HOLDS && !replay(p, &answer))
        answer.reason = "the two may differ where the first is not modelled exactly";
    return answer;
}

// `precondition` is added only if it is needed, since it ties a goal to other inputs. After one
// goal is left unproved, a counterexample may still be found in another.
static void refute(Prover *p, Term condition, Term precondition, bool has_tolerance)
{
    if (term_is_zero(condition) || p->verdict->kind == VERDICT_WRONG ||
        (!p->solver && ++p->goal_count > MAX_FREE_GOALS))
        return;
    Answer answer = answer_for(p, condition, has_tolerance);
    if (answer.outcome == HOLDS && answer.reason && term_and(condition, precondition) != condition)
        answer = answer_for(p, term_and(condition, precondition), has_tolerance);
    if (answer.outcome != NEVER_HOLDS && p->verdict->kind == VERDICT_PROVED) {
        p->verdict->kind = VERDICT_OK;
        p->verdict->reason = answer.reason;
    }
}

// A float and its sign stay together, and so do the bits of a word that were moved one by one.
static unsigned piece_end(Term x, unsigned low)
{
    unsigned end = term_piece_end(x, low);
    while (end < x->bits && end % 16 != 0)
        end = term_piece_end(x, end);
    return end;
}

static void prove_claim(Prover *p, const Claim *claim)
{
    if (!claim->expected.bits) {
        refute(p, claim->when, claim->when, false);
        return;
    }
    for (unsigned low = 0, end = 0; low < claim->expected.bits->bits; low = end) {
        end = piece_end(claim->expected.bits, low);
        Value expected = value_extract(claim->expected, low, end - low);
        Value actual = value_extract(claim->actual, low, end - low);
        Term differs =
            term_or(term_any(term_and(actual.poison, term_not(term_plain(expected.poison)))),
                    term_may_violate(expected.bits, actual.bits));
        Term counts = term_and(claim->when, term_is(term_plain(expected.poison), 0));
        refute(p, term_and(counts, differs), term_is(term_plain(claim->expected.poison), 0),
               expected.bits->flags & TERM_HAS_NEAR);
    }
}

static const char *obstacle_to_proof(const Refinement *r)
{
    if (!term_is_zero(term_or(r->reference.unfinished, r->candidate.unfinished)))
        return "a loop was cut short";
    return r->reference.is_lenient
               ? "it branches on, or forms an address from, bits that may be undefined"
               : NULL;
}

void prove_claims(Bench *bench, Arena *arena, const Solver *solver, Verdict *verdict)
{
    const Refinement *r = bench->refinement;
    Prover p = {bench, arena, solver, verdict, solver ? seconds_now() + solver->seconds : 0};
    verdict->reason = solver ? obstacle_to_proof(r) : NULL;
    verdict->kind = solver && !verdict->reason ? VERDICT_PROVED : VERDICT_OK;
    for (unsigned i = 0; i < r->claims.count && (solver || bench->width == 1); i++)
        prove_claim(&p, &r->claims.items[i]);
}
