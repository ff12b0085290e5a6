/* waits.c: tasks in the machine. Of those that may be using the focus, any one may be *watched*
 * until a wait ends it. Each task op has an even number for its latest run, which its token stands
 * for, and the next number for any run that a loop started before that. */
#include "analysis/effects.h"
#include "inspect/check/machine.h"

/* Searching for the tasks that a free waits for stops here. */
enum { MOST_DEPENDENCIES = 64 };

static Bdd watches(const Machine *m, uint32_t number)
{
    return tn_spells(m, STATE_TASK, m->task_bits, number, false);
}

/* A group's wait does not cover a task that has yet to join it. */
static void end_every_run(const Machine *m, OpId task, Arcs *endings)
{
    const Completion *completion = task_completion(&m->q->tasks, task);
    uint32_t start = m->flow->op_times[task.index], number = m->task_numbers[task.index];
    uint32_t joined =
        EXISTS(completion->joined) ? m->flow->op_times[completion->joined.index] : start;
    bdds_take_room(m->sets, completion->waits.count * 4 * sizeof(Arc));
    for (uint32_t i = 0; i < completion->waits.count && !bdds_are_spent(m->sets); i++) {
        uint32_t time = m->flow->op_times[completion->waits.at[i].index];
        if (completion->awaited && (time < start || time > joined)) {
            VEC_PUSH(m->q->arena, *endings, (Arc){time, number});
            VEC_PUSH(m->q->arena, *endings, (Arc){time, number + 1});
        }
    }
}

static uint32_t pinned_at(const Flow *flow, OpId op)
{
    return node_at_time(flow, flow->op_times[op.index])->scope->pinned;
}

/* A wait ends the latest run, unless it is in a region that may run at another time. False if the
 * use may end the task in some way that is not followed. */
static bool follow_token(const Machine *m, OpId task, const Use *use, Arcs *endings)
{
    const Unit *u = m->unit;
    const Completion *completion = task_completion(&m->q->tasks, task);
    uint32_t time = m->flow->op_times[use->user.index];
    if (!time || SAME(use->user, completion->joined))
        return true;
    if (!tn_op_waits_for(u, use->user, use_operand_index(u, use)))
        return false;
    if (task_completion(&m->q->tasks, use->user))
        return completion->awaited;
    if (pinned_at(m->flow, use->user) != pinned_at(m->flow, task))
        return false;
    VEC_PUSH(m->q->arena, *endings, (Arc){time, m->task_numbers[task.index]});
    return true;
}

static void make_vague(Machine *m, OpId task)
{
    m->vague_tasks = either(m, m->vague_tasks, tn_watches_any_run(m, task));
}

/* False if the task may end in ways that only the variables of tokens can follow. */
static bool find_endings(Machine *m, OpId task, Arcs *endings)
{
    const Unit *u = m->unit;
    const Timing *timing = &op_def(u, task)->timing;
    bool is_followed = !ref_exists(timing->signals) || task_completion(&m->q->tasks, task)->awaited;
    if (!ref_exists(timing->signals))
        end_every_run(m, task, endings);
    for (uint32_t i = 0; i < op_result_count(u, task); i++) {
        if (!tn_result_is_token(u, task, i))
            continue;
        FOR_EACH_USE(use, u, op_result(u, task, i))
            is_followed &= follow_token(m, task, use, endings);
    }
    if (!is_followed && ref_exists(timing->signals))
        make_vague(m, task);
    return is_followed || ref_exists(timing->signals);
}

static void add_task(Machine *m, OpIds *tasks, OpId task)
{
    if (m->task_numbers[task.index])
        return;
    VEC_PUSH(m->q->arena, *tasks, task);
    m->task_numbers[task.index] = 2 * tasks->count;
}

void tn_number_tasks(Machine *m)
{
    const Inquiry *q = m->q;
    OpIds tasks = {0}, by_token = {0};
    Arcs endings = {0};
    m->task_numbers = ARENA_ARRAY(q->arena, uint32_t, m->unit->ops.limit);
    VEC_EACH(const Event, event, q->events)
        if (event->kind == EVENT_TASK && q->tracked[event->root])
            add_task(m, &tasks, event->op);
    VEC_EACH(const Moment, moment, m->flow->moments)
        if (EXISTS(moment->op) && tn_call_leaves_tasks(m, moment->op))
            add_task(m, &tasks, moment->op);
    if (!q->tasks.by_op && !tasks.count)
        return;
    while (2 * tasks.count >> m->task_bits)
        m->task_bits++;
    VEC_EACH(const OpId, task, tasks) {
        if (tn_op_spawns(m->unit, *task))
            tn_note_spawned_task(m, *task);
        else if (tn_call_leaves_tasks(m, *task) || !find_endings(m, *task, &endings))
            VEC_PUSH(q->arena, by_token, *task);
    }
    if (by_token.count)
        tn_follow_tokens(m, by_token);
    tn_find_transfer_endings(m);
    bool has_hidden_waits = m->spawned.count && tn_has_hidden_waits(m);
    VEC_EACH(const OpId, task, tasks)
        if (has_hidden_waits && tn_op_spawns(m->unit, *task))
            make_vague(m, *task);
    m->tasks_ending = tn_lists_forward(q->arena, m->flow->moments.count, endings);
}

void tn_encode_waits(Machine *m)
{
    if (!m->task_bits)
        return;
    Bdd ends = either(m, tn_encode_syncs(m),
                      m->transfers_ending ? m->transfers_ending[m->time] : BDD_FALSE);
    LIST_EACH(task, list_of(&m->tasks_ending, m->time))
        ends = either(m, ends, watches(m, task));
    tn_end_watched(m, ends);
    OpId op = op_at_time(m->flow, m->time);
    if (m->task_numbers[op.index] && !tn_op_spawns(m->unit, op))
        tn_age_watched(m, op);
}

static bool add_dependency(OpId *found, uint32_t *count, OpId op)
{
    for (uint32_t i = 0; i < *count; i++)
        if (SAME(found[i], op))
            return true;
    if (*count == MOST_DEPENDENCIES)
        return false;
    found[(*count)++] = op;
    return true;
}

/* A free that is a task, or is inside one, comes after all that the task waits for. */
static Bdd tasks_before(Machine *m, OpId freeing, bool *are_all)
{
    const Unit *u = m->unit;
    OpId found[MOST_DEPENDENCIES] = {freeing};
    uint32_t count = 1;
    for (OpId outer = op_parent(u, freeing); EXISTS(outer); outer = op_parent(u, outer)) {
        *are_all &= !tn_op_spawns(u, outer);
        if (tn_op_runs_later(op_def(u, outer)))
            *are_all &= add_dependency(found, &count, outer);
    }
    Bdd any = BDD_FALSE;
    for (uint32_t i = 0, own = count; i < count; i++) {
        uint32_t number = m->task_numbers[found[i].index];
        if (i < own)
            any = either(m, any, tn_tokens_before(m, found[i]));
        if (number && (i >= own || !i))
            any = either(m, any, watches(m, number));
        VEC_EACH(const Ref, group, op_def(u, found[i])->timing.after) {
            Span span = tn_op_group(u, found[i], *group);
            for (uint32_t k = span.first; k < span.first + span.count; k++) {
                OpId source = value_defining_op(u, op_operand(u, found[i], k));
                *are_all &= EXISTS(source) && task_completion(&m->q->tasks, source) &&
                            add_dependency(found, &count, source);
            }
        }
    }
    return any;
}

void tn_check_tasks_have_ended(Machine *m, Charge charge, Bdd frees)
{
    if (!m->task_bits)
        return;
    charge.fault = FAULT_FREE_DURING_TASK;
    Bdd ended = either(m, tn_is_idle(m), tasks_before(m, charge.op, &charge.is_sure));
    tn_add_check(m, (Check){charge, .states = but_not(m, frees, ended)});
}
