/* tasks.c: walks forward from each task until every path has met a wait. A walk costs the nodes
 * between a task and its waits, so only many tasks pending across many branches cost their product.
 */
#include "analysis/tasks.h"

#include "analysis/effects.h"
#include "analysis/roots.h"

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    Tasks tasks;
    uint32_t round;
    uint32_t *visited;           /* by node: the last round that reached its start */
    uint32_t *wait_round, *wait; /* by node: its first wait in this round */
    Indices work;
} Finder;

static bool is_task(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return ref_exists(def->timing.signals) || tn_op_runs_later(def) ||
           (ref_exists(def->timing.token) && tn_op_group(u, op, def->timing.token).count);
}

static bool comes_after(const Unit *u, const Use *use)
{
    VEC_EACH(const Ref, group, op_def(u, use->user)->timing.after)
        if (group_holds(u, use->user, *group, operand_port(use_operand_index(u, use))))
            return true;
    return false;
}

static void add_waits(Finder *f, ValueId token, Indices *times)
{
    FOR_EACH_USE(use, f->unit, token)
        if (comes_after(f->unit, use) && !is_task(f->unit, use->user) &&
            f->flow->op_times[use->user.index])
            VEC_PUSH(f->arena, *times, f->flow->op_times[use->user.index]);
}

/* Goes on from the end of a node. False if the function, or the task around it, can end there. */
static bool step(Finder *f, uint32_t index)
{
    const Node *node = node_at(f->flow, index);
    IndexList next = node_successors(f->flow, index);
    uint32_t after = EXISTS(node->last) ? f->flow->after_nodes[node->last.index] : 0;
    if (after && node_at(f->flow, after)->meet == NO_NODE)
        next = (IndexList){&after, 1}; /* a wait in a region that may not run proves nothing */
    for (uint32_t i = 0; i < next.count; i++) {
        if (f->visited[next.at[i]] != f->round)
            VEC_PUSH(f->arena, f->work, next.at[i]);
        f->visited[next.at[i]] = f->round;
    }
    return next.count &&
           !(node->kind == NODE_JUNCTION && tn_op_runs_later(op_def(f->unit, node->op)));
}

static void add_wait(Finder *f, Completion *found, uint32_t time)
{
    VEC_PUSH(f->arena, found->waits, f->flow->moments.at[time].op);
}

/* Marks the first wait of each node, and returns the first one after `start` in its own, or 0. */
static uint32_t mark_waits(Finder *f, uint32_t start, Indices times)
{
    uint32_t nearest = 0;
    f->round++;
    VEC_EACH(uint32_t, time, times) {
        uint32_t node = node_of_time(f->flow, *time);
        if (f->wait_round[node] != f->round || *time < f->wait[node])
            f->wait[node] = *time;
        f->wait_round[node] = f->round;
        if (node == node_of_time(f->flow, start) && *time > start && (!nearest || *time < nearest))
            nearest = *time;
    }
    return nearest;
}

/* `renewed` is when what is awaited gets defined anew, after which a wait means something else. */
static Completion walk(Finder *f, uint32_t start, Indices times, uint32_t renewed)
{
    Completion found = {.awaited = times.count, .from = UINT32_MAX};
    uint32_t nearest = mark_waits(f, start, times);
    f->work.count = 0;
    if (nearest)
        add_wait(f, &found, nearest);
    else
        found.awaited = found.awaited && step(f, node_of_time(f->flow, start));
    while (found.awaited && f->work.count) {
        uint32_t index = VEC_POP(f->work);
        const Node *node = node_at(f->flow, index);
        bool waits = f->wait_round[index] == f->round;
        found.from = node->start < found.from ? node->start : found.from;
        if (node->start <= renewed && renewed <= (waits ? f->wait[index] : node->end))
            found.awaited = false;
        else if (waits)
            add_wait(f, &found, f->wait[index]);
        else
            found.awaited = step(f, index);
    }
    return found;
}

static uint32_t last_wait(const Finder *f, const Completion *completion)
{
    uint32_t last = 0;
    VEC_EACH(const OpId, wait, completion->waits)
        last = f->flow->op_times[wait->index] > last ? f->flow->op_times[wait->index] : last;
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
    if (comes_after(u, use) && task_completion(&f->tasks, user)) {
        keep_better(f, best, *task_completion(&f->tasks, user));
    } else if (group_holds(u, user, timing->member, operand_port(use_operand_index(u, use)))) {
        ValueId group = tn_op_group_value(u, user, timing->group);
        Indices times = {0};
        add_waits(f, group, &times);
        Completion with_group = walk(f, time, times, tn_flow_time_of(f->flow, group));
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
        if (!group_holds(u, task, op_def(u, task)->timing.token, result_port(i)) &&
            value_type(u, result)->kind != TYPE_WRAPPER)
            continue;
        add_waits(f, result, &times);
        FOR_EACH_USE(use, u, result)
            try_handing_on(f, task, use, &best);
    }
    keep_better(f, &best, walk(f, start, times, start));
    return best;
}

/* The place of the group's last buffer among the op's operands. */
static uint32_t tag_place(const Unit *u, OpId op, Ref group)
{
    Span span = tn_op_group(u, op, group);
    while (span.count && !type_is_memref(op_operand_type(u, op, span.first + span.count - 1)))
        span.count--;
    return span.count ? span.first + span.count - 1 : NO_NODE;
}

static bool same_index(const Unit *u, ValueId a, ValueId b)
{
    return SAME(a, b) ||
           (tn_value_constant(u, a) && tn_value_constant(u, a) == tn_value_constant(u, b));
}

/* A tag is one element of a buffer. This many operands after the buffer pick it. */
static uint32_t tag_index_count(const Unit *u, OpId task, uint32_t place)
{
    const Type *tags = op_operand_type(u, task, place);
    const Attr *map = tn_op_attr_named(u, task, "tag_map");
    if (type_is_ranked(tags) && tn_element_count(tags) == 1)
        return 0;
    return attr_is(map, ATTR_MAP) ? map_dim_count(map) + map_symbol_count(map) : type_rank(tags);
}

static bool awaits_same_tag(const Unit *u, OpId task, uint32_t place, const Use *use)
{
    OpId wait = use->user;
    uint32_t other = use_operand_index(u, use);
    const Type *tags = value_type(u, use->value);
    if (!group_holds(u, wait, op_def(u, wait)->timing.awaits, operand_port(other)))
        return false;
    if (type_is_ranked(tags) && tn_element_count(tags) == 1)
        return true;
    uint32_t count = tag_index_count(u, task, place);
    bool same = tn_op_attr_named(u, task, "tag_map") == tn_op_attr_named(u, wait, "tag_map") &&
                place + count < op_operand_count(u, task) &&
                other + count < op_operand_count(u, wait);
    for (uint32_t i = 1; same && i <= count; i++)
        same = same_index(u, op_operand(u, task, place + i), op_operand(u, wait, other + i));
    return same;
}

static Completion complete_by_tag(Finder *f, OpId task, uint32_t start)
{
    const Unit *u = f->unit;
    uint32_t place = tag_place(u, task, op_def(u, task)->timing.signals);
    Indices times = {0};
    if (place == NO_NODE)
        return (Completion){0};
    FOR_EACH_USE(use, u, op_operand(u, task, place))
        if (f->flow->op_times[use->user.index] && awaits_same_tag(u, task, place, use))
            VEC_PUSH(f->arena, times, f->flow->op_times[use->user.index]);
    Completion found = walk(f, start, times, start);
    /* If a loop defines the tag anew on the way, the same operands name another tag. */
    for (uint32_t i = 0; found.awaited && i <= tag_index_count(u, task, place); i++) {
        ValueId part = op_operand(u, task, place + i);
        found.awaited = tn_value_constant(u, part) || tn_flow_time_of(f->flow, part) < found.from;
    }
    return found;
}

static void start_finding(Finder *f)
{
    uint32_t count = f->flow->nodes.count;
    f->tasks.by_op = ARENA_ARRAY(f->arena, const Completion *, f->unit->ops.limit);
    f->visited = ARENA_ARRAY(f->arena, uint32_t, count);
    f->wait_round = ARENA_ARRAY(f->arena, uint32_t, count);
    f->wait = ARENA_ARRAY(f->arena, uint32_t, count);
}

/* Latest first, so that a task can share the answer for one that depends on it. */
Tasks tn_tasks_find(Arena *arena, const Flow *flow)
{
    Finder f = {.arena = arena, .flow = flow, .unit = flow->unit, .tasks.flow = flow};
    for (uint32_t time = flow->moments.count; time-- > 1;) {
        OpId op = flow->moments.at[time].op;
        if (!EXISTS(op) || !is_task(f.unit, op))
            continue;
        if (!f.tasks.by_op)
            start_finding(&f);
        uint32_t start = tn_flow_end_of(flow, op);
        Completion found = {0};
        if (start)
            found =
                (ref_exists(op_def(f.unit, op)->timing.signals) ? complete_by_tag
                                                                : complete_by_token)(&f, op, start);
        f.tasks.by_op[op.index] = arena_copy(arena, &found, sizeof found);
    }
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
