/* passes.c: runs the steps of optimise.h on each unit, with a fresh analysis for each. */
#include "pass/optimise/passes.h"

#include "analysis/loops.h"
#include "analysis/stack_use.h"
#include "pass/dead_ops.h"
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
static bool simplify(const PassRun *run, Improvement reuse)
{
    Program *program = tn_run_program(run);
    tn_summarize_accesses(program);
    VEC_EACH(Unit *const, unit, run->units) {
        bool doubts_writes = false;
        run->counts[REUSED] += improve(program, *unit, reuse, &doubts_writes);
        uint32_t dead = tn_remove_dead_ops(program, *unit);
        run->counts[DEAD_OPS] += dead;
        uint32_t writes =
            doubts_writes || dead ? improve(program, *unit, tn_remove_dead_writes, NULL) : 0;
        run->counts[DEAD_WRITES] += writes;
        run->counts[DEAD_OPS] += writes ? tn_remove_dead_ops(program, *unit) : 0;
    }
    return true;
}

static bool run_cse(const PassRun *run)
{
    return simplify(run, tn_reuse_values);
}

static bool run_scalrep(const PassRun *run)
{
    return simplify(run, tn_reuse_accesses);
}

static bool has_loop(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u)
        if (op_region_count(u, op) && tn_def_is_loop(op_def(u, op)))
            return true;
    return false;
}

static bool improve_loops(const PassRun *run, Improvement improvement)
{
    Program *program = tn_run_program(run);
    tn_summarize_accesses(program);
    VEC_EACH(Unit *const, unit, run->units)
        if (has_loop(*unit))
            run->counts[0] += improve(program, *unit, improvement, NULL);
    return true;
}

static bool run_code_motion(const PassRun *run)
{
    return improve_loops(run, tn_hoist_invariants);
}

static bool run_carrying(const PassRun *run)
{
    return improve_loops(run, tn_carry_accumulators);
}

const Pass tn_cse = {"cse",
                     "Merge equal ops, forward stores, and erase dead ops, writes and buffers",
                     .run = run_cse, .statistics = {"reused", "dead-writes", "dead-ops"}};

const Pass tn_affine_scalrep = {"affine-scalrep", "As --cse, but merge only loads and stores",
                                .run = run_scalrep,
                                .statistics = {"reused", "dead-writes", "dead-ops"}};

const Pass tn_code_motion = {"loop-invariant-code-motion",
                             "Move invariant ops, loads included, out of loops",
                             .run = run_code_motion, .statistics = {"hoisted"}};

const Pass tn_affine_code_motion = {"affine-loop-invariant-code-motion",
                                    "The same as --loop-invariant-code-motion",
                                    .run = run_code_motion, .statistics = {"hoisted"}};

const Pass tn_carrying = {"carry-accumulators",
                          "Carry as a value what a loop loads and stores at one place",
                          .run = run_carrying, .statistics = {"carried"}};
