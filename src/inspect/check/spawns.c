/* spawns.c: tasks that have no token, in the machine. Such a task is watched under its even number
 * while the code that spawned it goes on, and under the next once it has outlived that code: then
 * it is an *orphan*, which only a nested wait or an enclosing op can end.
 *
 * Each op has the set of the tasks inside it that a wait in there can reach. Making those costs
 * each task its depth of nesting, which counts as work. */
#include "analysis/opaque.h"
#include "inspect/check/machine.h"
#include "ir/hook.h"

static bool encloses(const Unit *u, OpId op, Text kind)
{
    return tn_op_has_task_role(u, op, &op_def(u, op)->timing.encloses, kind) &&
           !tn_op_is_task(u, op);
}

/* Whether the op's regions are run by the same task as the code around it. */
static bool runs_in_place(const Unit *u, OpId op)
{
    return !tn_op_is_task(u, op) && !def_has_region(op_def(u, op), REGION_PARALLEL) &&
           !tn_regions_may_outlast(u, op);
}

/* Whether the tasks that are spawned inside the op descend from the code around it. */
static bool passes_tasks_on(const Unit *u, OpId op, Text kind)
{
    const OpDef *def = op_def(u, op);
    return tn_op_is_task(u, op) ? tn_op_has_task_role(u, op, &def->timing.spawns, kind)
                                : def_has_region(def, REGION_PARALLEL) || runs_in_place(u, op);
}

/* The sets for one kind, by op. The function's own is under no op. */
static Bdd *slot_for(Machine *m, Text kind, OpId op)
{
    const void **sets = tn_text_map_slot(m->q->arena, &m->spawned, kind);
    if (!*sets)
        *sets = ARENA_NEW(m->q->arena, IndexMap);
    return tn_index_map_slot(m->q->arena, (IndexMap *)*sets, op.index + 1);
}

static Bdd spawned_in(const Machine *m, Text kind, OpId op)
{
    const IndexMap *sets = tn_text_map_get(&m->spawned, kind);
    return sets ? tn_index_map_get(sets, op.index + 1) : BDD_FALSE;
}

/* The last digit of a task's number tells the two states apart. */
static Bdd is_orphan(const Machine *m)
{
    return now(m, STATE_TASK + m->task_bits - 1);
}

void tn_note_spawned_task(Machine *m, OpId task)
{
    const Unit *u = m->unit;
    Text kind = op_def(u, task)->timing.spawns.kind;
    Bdd is_watched = tn_watches_any_run(m, task);
    for (OpId op = op_parent(u, task); --m->sets->work_left >= 0; op = op_parent(u, op)) {
        Bdd any = either(m, spawned_in(m, kind, op), is_watched);
        *slot_for(m, kind, op) = any;
        if (!EXISTS(op))
            break;
        Bdd *all = tn_index_map_slot(m->q->arena, &m->spawned_of_any_kind, op.index);
        *all = either(m, *all, is_watched);
        bdds_take_room(m->sets, 16 * sizeof(uint64_t));
        if (!passes_tasks_on(u, op, kind))
            break;
    }
}

/* An orphan may be left from an earlier run of an op around the wait, unless that op ended it. */
static bool reaches_orphans(Machine *m, OpId wait, Text kind)
{
    const Unit *u = m->unit;
    for (OpId op = op_parent(u, wait); EXISTS(op) && !encloses(u, op, kind); op = op_parent(u, op))
        if (--m->sets->work_left < 0 || !runs_in_place(u, op))
            return false;
    return op_def(u, wait)->timing.syncs_nested;
}

/* A region with no flow may be run by another thread, so a wait in it is only for its own tasks. */
static Bdd ended_by(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    const Timing *timing = &op_def(u, op)->timing;
    Bdd ended = BDD_FALSE;
    if (encloses(u, op, timing->encloses.kind))
        ended = spawned_in(m, timing->encloses.kind, op);
    if (!clause_holds(u, op, &timing->syncs.clause) || tn_op_is_task(u, op))
        return ended;
    uint32_t pinned = node_at_time(m->flow, m->time)->scope->pinned;
    Bdd synced = spawned_in(m, timing->syncs.kind,
                            pinned == NO_NODE ? (OpId){0} : node_at(m->flow, pinned)->op);
    if (!reaches_orphans(m, op, timing->syncs.kind))
        synced = but_not(m, synced, is_orphan(m));
    return either(m, ended, synced);
}

static void make_orphans(Machine *m, OpId parent)
{
    Bdd inside = tn_index_map_get(&m->spawned_of_any_kind, parent.index);
    if (inside == BDD_FALSE || runs_in_place(m->unit, parent))
        return;
    Step step = tn_start_step(m);
    tn_assign(m, &step, STATE_TASK + m->task_bits - 1, either(m, is_orphan(m), inside));
    tn_add_step(m, step);
}

Bdd tn_encode_syncs(Machine *m)
{
    const Moment *moment = &m->flow->moments.at[m->time];
    const Node *node = node_at(m->flow, moment->node);
    if (!m->spawned.count)
        return BDD_FALSE;
    if (node->kind == NODE_JUNCTION)
        make_orphans(m, node->op);
    if (node->kind == NODE_AFTER && m->time == node->start)
        return ended_by(m, node->op);
    bool is_over = EXISTS(moment->op) && !node_after(m->flow, moment->op);
    return is_over ? ended_by(m, moment->op) : BDD_FALSE;
}

bool tn_has_hidden_waits(const Machine *m)
{
    const Unit *u = m->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Timing *timing = &op_def(u, op)->timing;
        bool is_told = clause_holds(u, op, &timing->syncs.clause) ||
                       clause_holds(u, op, &timing->encloses.clause);
        if (!is_told && (timing->syncs.clause.is_given || tn_may_wait(m->q->checker, u, op)))
            return true;
    }
    return false;
}
