/* tasks.c: finds the waits that can end each task, by its token or its kind, and walks to them.
 *
 *     %t = async.execute { ... }           ends at the await, since the next task depends on it
 *     %u = async.execute [%t] { ... }      ends at the await
 *     async.await %u
 *
 * A task counts as awaited only if every path from it meets a wait before the function ends, and
 * before its token is defined anew. Where several sets of waits would do, the earliest is kept. */
#include "analysis/tasks.h"

#include "analysis/effects.h"
#include "analysis/transfers.h"
#include "base/order.h"

/* How the tasks of one kind end that were spawned in an op's regions, and outlast them. */
typedef struct {
    Text kind;
    Completion completion;
} Descendants;

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    Tasks tasks;
    TaskWalk walk;
    bool has_transfers;
    const Descendants **descendants; /* by op */
} Finder;

static uint32_t last_wait(const Finder *f, const Completion *completion)
{
    uint32_t last = 0;
    VEC_EACH(const OpId, wait, completion->waits)
        last = max_u32(last, f->flow->op_times[wait->index]);
    return last;
}

static void keep_better(const Finder *f, Completion *best, Completion other)
{
    if (other.awaited && (!best->awaited || last_wait(f, &other) < last_wait(f, best)))
        *best = other;
}

/* A use later in the same block always runs, so it can take over the task's token. */
static void try_handing_on(Finder *f, OpId task, const Use *use, Completion *best)
{
    const Unit *u = f->unit;
    OpId user = use->user;
    const Timing *timing = &op_def(u, user)->timing;
    uint32_t time = tn_flow_end_of(f->flow, user);
    if (!SAME(op_at(u, user)->block, op_at(u, task)->block) ||
        time <= tn_flow_end_of(f->flow, task))
        return;
    if (tn_op_waits_for(u, user, use_operand_index(u, use)) && task_completion(&f->tasks, user)) {
        keep_better(f, best, *task_completion(&f->tasks, user));
    } else if (group_holds(u, user, timing->member, operand_port(use_operand_index(u, use)))) {
        ValueId group = tn_op_group_value(u, user, timing->group);
        Indices times = tn_waits_for_value(&f->walk.waits, group);
        Completion with_group =
            tn_walk_to_waits(&f->walk, time, times, tn_flow_time_of(f->flow, group));
        with_group.joined = user;
        keep_better(f, best, with_group);
    }
}

static Completion complete_by_token(Finder *f, OpId task, uint32_t start)
{
    const Unit *u = f->unit;
    Completion best = {0};
    Indices times = {0};
    for (uint32_t i = 0; i < op_result_count(u, task); i++) {
        ValueId result = op_result(u, task, i);
        if (!tn_result_is_token(u, task, i))
            continue;
        Indices own = tn_waits_for_value(&f->walk.waits, result);
        VEC_EACH(const uint32_t, time, own)
            VEC_PUSH(f->arena, times, *time);
        FOR_EACH_USE(use, u, result)
            try_handing_on(f, task, use, &best);
    }
    tn_sort_indices(times);
    keep_better(f, &best, tn_walk_to_waits(&f->walk, start, times, start));
    return best;
}

static Completion walk_to_syncs(Finder *f, OpId from, bool nested)
{
    uint32_t start = tn_flow_end_of(f->flow, from);
    f->walk.parent = (OpId){0};
    return start ? tn_walk_to_waits(&f->walk, start,
                                    tn_waits_for_kind(&f->walk.waits, f->walk.kind, nested), 0)
                 : (Completion){0};
}

/* A task that may outlast its parent's region is followed on from the end of that op, where only
 * nested waits count. Every task in there has the same answer, so each op is left once. */
static Completion complete_by_kind(Finder *f, OpId task)
{
    Completion found = walk_to_syncs(f, task, false);
    Descendants *shared = EXISTS(f->walk.parent) ? ARENA_NEW(f->arena, Descendants) : NULL;
    while (EXISTS(f->walk.parent)) {
        const Descendants **known = &f->descendants[f->walk.parent.index];
        if (*known && text_equal((*known)->kind, f->walk.kind)) {
            found = (*known)->completion;
            break;
        }
        *known = shared;
        found = walk_to_syncs(f, f->walk.parent, true);
    }
    if (shared)
        *shared = (Descendants){f->walk.kind, found};
    return found;
}

static Completion complete(Finder *f, OpId task)
{
    const Timing *timing = &op_def(f->unit, task)->timing;
    uint32_t start = tn_flow_end_of(f->flow, task);
    f->walk.kind = timing->spawns.kind;
    if (!start || ref_exists(timing->signals))
        return (Completion){0};
    return f->walk.kind.size ? complete_by_kind(f, task) : complete_by_token(f, task, start);
}

static void start_finding(Finder *f)
{
    f->tasks.by_op = ARENA_ARRAY(f->arena, const Completion *, f->unit->ops.limit);
    f->descendants = ARENA_ARRAY(f->arena, const Descendants *, f->unit->ops.limit);
    f->walk = tn_task_walk_start(f->arena, f->flow);
}

/* Latest first, so that a task can share the answer for one that depends on it. */
Tasks tn_tasks_find(Arena *arena, const Flow *flow)
{
    Finder f = {.arena = arena, .flow = flow, .unit = flow->unit, .tasks.flow = flow};
    if (!(f.unit->features & FEATURE_HAS_TIMING))
        return f.tasks;
    for (uint32_t time = flow->moments.count; time-- > 1;) {
        OpId op = op_at_time(flow, time);
        if (!EXISTS(op) || !tn_op_is_task(f.unit, op))
            continue;
        if (!f.tasks.by_op)
            start_finding(&f);
        Completion found = complete(&f, op);
        f.has_transfers |= ref_exists(op_def(f.unit, op)->timing.signals);
        f.tasks.by_op[op.index] = arena_copy(arena, &found, sizeof found);
    }
    if (f.has_transfers)
        tn_complete_transfers(&f.walk, f.tasks.by_op);
    return f.tasks;
}

bool tn_task_ends_within(const Tasks *tasks, const Completion *completion, uint32_t defined)
{
    bool within = completion->awaited && defined < completion->from;
    VEC_EACH(const OpId, wait, completion->waits)
        within =
            within && tn_flow_is_visible(tasks->flow, defined, tasks->flow->op_times[wait->index]);
    return within;
}
