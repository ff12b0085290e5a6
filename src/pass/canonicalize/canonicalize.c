/* canonicalize.c: repeats rounds of simplification on each unit until one changes nothing.
 *
 * There are no rewrite patterns and no worklist of them. A round is a fixed list of steps, each of
 * which takes near-linear time and follows its own kind of change to the end (round.h):
 *
 *     %c = arith.cmpi eq, %x, %x           the walk folds this to true,
 *     %r = scf.if %c { A } else { B }      then puts A in the place of the conditional,
 *                                          and the sweep erases what only B needed
 *
 * The IR is valid after each step, so the limit on rounds can stop the pass anywhere. */
#include "pass/canonicalize/passes.h"
#include "pass/canonicalize/round.h"
#include "pass/dead_ops.h"
#include "pass/function_pass.h"

enum { MAX_ITERATIONS, MAX_REWRITES, REGION_SIMPLIFY, TEST_CONVERGENCE };
enum { NORMAL, DISABLED };

static bool has_many_blocks_somewhere(const Unit *u)
{
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++)
        if (region_has_many_blocks(u, region))
            return true;
    return false;
}

static bool is_always_needed(const Round *round)
{
    (void)round;
    return true;
}

static bool may_edit_blocks(const Round *round)
{
    return round->edits_blocks && has_many_blocks_somewhere(round->unit);
}

static bool may_allocate(const Round *round)
{
    return round->unit->features & FEATURE_ALLOCATES;
}

/* All else that is dead has gone in the step before. */
static void remove_unread_buffers(Round *round)
{
    round->changed |= tn_remove_dead_ops(round->program, round->unit) > 0;
}

static const struct {
    void (*run)(Round *round);
    bool (*is_needed)(const Round *round);
    bool finishes; /* It leaves nothing for another run of itself. */
} STEPS[] = {
    {tn_unnest_branches, may_edit_blocks, false}, {tn_simplify_ops, is_always_needed, false},
    {tn_resolve_merges, is_always_needed, false}, {tn_remove_dead_code, is_always_needed, true},
    {remove_unread_buffers, may_allocate, true},  {tn_simplify_blocks, may_edit_blocks, false},
};

/* By step: the unit's count of edits, plus one, when the step was last known to have no work. */
typedef uint64_t Idleness[COUNT_OF(STEPS)];

/* A step that is held back by the budget, or by limits that the round has outdated, still has work.
 */
static void run_step(Round *round, size_t step, Idleness idle_at)
{
    const Unit *u = round->unit;
    uint64_t before = u->edits;
    if (idle_at[step] == before + 1 || !STEPS[step].is_needed(round))
        return;
    ArenaMark mark = arena_mark(round->arena);
    round->block_nodes = NULL;
    STEPS[step].run(round);
    tn_arena_release(round->arena, mark);
    bool was_free = round->budget < 0 && !(u->features & FEATURE_APPLIES_MAP);
    if (STEPS[step].finishes || (was_free && u->edits == before))
        idle_at[step] = u->edits + 1;
}

/* True if anything changed. */
static bool run_round(const PassRun *run, Program *program, Unit *u, Idleness idle_at)
{
    Round round = {u, tn_scratch_open(run->ctx), program,
                   .edits_blocks = run->options[REGION_SIMPLIFY] != DISABLED,
                   .budget = run->options[MAX_REWRITES]};
    tn_find_limits(&round);
    for (size_t step = 0; step < COUNT_OF(STEPS); step++)
        run_step(&round, step, idle_at);
    tn_scratch_close(run->ctx, round.arena);
    return round.changed;
}

/* False if the rounds ran out first. */
static bool settle(const PassRun *run, Program *program, Unit *u)
{
    int64_t most = run->options[MAX_ITERATIONS];
    Idleness idle_at = {0};
    for (int64_t done = 0; most < 0 || done < most; done++) {
        run->counts[0]++;
        if (!run_round(run, program, u, idle_at))
            return true;
    }
    return false;
}

static bool canonicalize(const Visit *visit)
{
    const PassRun *run = visit->run;
    Unit *u = visit->unit;
    tn_drop_large_model(visit->program);
    if (settle(run, visit->program, u) || !run->options[TEST_CONVERGENCE])
        return true;
    tn_report_on_owner(u, SEVERITY_ERROR,
                       "this was still changing when max-iterations=%lld ran out",
                       (long long)run->options[MAX_ITERATIONS]);
    return false;
}

static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};
static const char *const LEVELS[] = {"normal", "disabled", "aggressive", NULL};

/* The last three steer MLIR's patterns, and have no effect here. */
const Pass tn_canonicalize = {
    .name = "canonicalize",
    .summary = "Fold constants and branches, and remove dead code",
    .options = {{"max-iterations", .kind = OPTION_NUMBER, .fallback = 10},
                {"max-num-rewrites", .kind = OPTION_NUMBER, .fallback = -1},
                {"region-simplify", .choices = LEVELS},
                {"test-convergence", .choices = FALSE_BY_DEFAULT},
                {"top-down", .choices = FALSE_BY_DEFAULT, .fallback = 1},
                {"disable-patterns", .kind = OPTION_TEXT},
                {"enable-patterns", .kind = OPTION_TEXT}},
    .by_function = &(const FunctionPass){.visit = canonicalize, .needs_accesses = true},
    .statistics = {"rounds"},
};
