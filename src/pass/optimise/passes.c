/* passes.c: runs the steps of optimise.h on each unit, with a fresh analysis for each. */
#include "pass/optimise/passes.h"

#include "analysis/loops.h"
#include "analysis/stack_use.h"
#include "pass/dead_ops.h"
#include "pass/function_pass.h"
#include "pass/optimise/optimise.h"

typedef uint32_t (*Improvement)(const Subject *subject);

/* If `doubts_writes` is given, it is set unless the writes are known to be needed afterwards. */
static uint32_t improve(Program *program, Unit *u, Improvement improvement, bool *doubts_writes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++) {
        if (!EXISTS(op_entry_block(u->parent, u->owner, i)))
            continue;
        Model *model = tn_model_open(program, u, op_region(u->parent, u->owner, i));
        Contents *contents = tn_model_contents(model);
        Subject subject = {tn_scratch_open(u->ctx),
                           u,
                           op_region(u->parent, u->owner, i),
                           program,
                           model->flow,
                           contents->aliasing,
                           contents,
                           unit_restores_stack(u)};
        count += improvement(&subject);
        if (doubts_writes && !*doubts_writes)
            *doubts_writes = tn_may_have_dead_writes(&subject);
        tn_scratch_close(u->ctx, subject.arena);
        tn_model_close(model);
    }
    return count;
}

enum { REUSED, DEAD_WRITES, DEAD_OPS };

/* Dead loads go before writes are judged, and then what the dead writes left unused. */
static bool simplify(const Visit *visit, Improvement reuse)
{
    Program *program = visit->program;
    Unit *u = visit->unit;
    uint64_t *counts = visit->run->counts;
    bool doubts_writes = false;
    counts[REUSED] += improve(program, u, reuse, &doubts_writes);
    uint32_t dead = tn_remove_dead_ops(program, u);
    counts[DEAD_OPS] += dead;
    uint32_t writes = doubts_writes || dead ? improve(program, u, tn_remove_dead_writes, NULL) : 0;
    counts[DEAD_WRITES] += writes;
    counts[DEAD_OPS] += writes ? tn_remove_dead_ops(program, u) : 0;
    return true;
}

static bool run_cse(const Visit *visit)
{
    return simplify(visit, tn_reuse_values);
}

static bool run_scalrep(const Visit *visit)
{
    return simplify(visit, tn_reuse_accesses);
}

static bool has_loop(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_HAS_REGIONS)
        if (op_region_count(u, op) && tn_def_is_loop(op_def(u, op)))
            return true;
    return false;
}

static bool improve_loops(const Visit *visit, Improvement improvement)
{
    if (has_loop(visit->unit))
        visit->run->counts[0] += improve(visit->program, visit->unit, improvement, NULL);
    return true;
}

static bool run_code_motion(const Visit *visit)
{
    return improve_loops(visit, tn_hoist_invariants);
}

static bool run_carrying(const Visit *visit)
{
    return improve_loops(visit, tn_carry_accumulators);
}

static const FunctionPass CSE = {.visit = run_cse, .needs_accesses = true};
static const FunctionPass SCALREP = {.visit = run_scalrep, .needs_accesses = true};
static const FunctionPass CODE_MOTION = {.visit = run_code_motion, .needs_accesses = true};
static const FunctionPass CARRYING = {.visit = run_carrying, .needs_accesses = true};

const Pass tn_cse = {"cse",
                     "Merge equal ops, forward stores, and erase dead ops, writes and buffers",
                     .by_function = &CSE, .statistics = {"reused", "dead-writes", "dead-ops"}};

const Pass tn_affine_scalrep = {"affine-scalrep", "As --cse, but merge only loads and stores",
                                .by_function = &SCALREP,
                                .statistics = {"reused", "dead-writes", "dead-ops"}};

const Pass tn_code_motion = {"loop-invariant-code-motion",
                             "Move invariant ops, loads included, out of loops",
                             .by_function = &CODE_MOTION, .statistics = {"hoisted"}};

const Pass tn_affine_code_motion = {"affine-loop-invariant-code-motion",
                                    "The same as --loop-invariant-code-motion",
                                    .by_function = &CODE_MOTION, .statistics = {"hoisted"}};

const Pass tn_carrying = {"carry-accumulators",
                          "Carry as a value what a loop loads and stores at one place",
                          .by_function = &CARRYING, .statistics = {"carried"}};
