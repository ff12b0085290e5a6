/* tasks.c: walks forward from each task until every path has met a wait. A walk leaps over the
 * loops and branches that hold none of the task's waits. */
#include "analysis/tasks.h"

#include "analysis/effects.h"
#include "analysis/roots.h"
#include "analysis/stretches.h"
#include "analysis/waits.h"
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
    Waits waits;
    Stretches stretches;
    uint32_t round;
    uint32_t *visited; /* by node: the last round that reached its start */
    Indices work;
    Text kind;   /* of the task that is being followed, if it has neither a token nor a tag */
    OpId parent; /* the op that the last walk failed to leave, if nested waits can end the task */
    const Descendants **descendants; /* by op */
} Finder;

static bool comes_after(const Unit *u, const Use *use)
{
    VEC_EACH(const Ref, group, op_def(u, use->user)->timing.after)
        if (group_holds(u, use->user, *group, operand_port(use_operand_index(u, use))))
            return true;
    return false;
}

static void visit(Finder *f, uint32_t node)
{
    if (f->visited[node] != f->round)
        VEC_PUSH(f->arena, f->work, node);
    f->visited[node] = f->round;
}

/* Goes on from the end of a node. False if the function can end there. */
static bool step(Finder *f, uint32_t index)
{
    const Node *node = node_at(f->flow, index);
    IndexList next = node_successors(f->flow, index);
    uint32_t after = EXISTS(node->last) ? f->flow->after_nodes[node->last.index] : 0;
    if (after && node_at(f->flow, after)->meet == NO_NODE)
        next = (IndexList){&after, 1}; /* a wait in a region that may not run proves nothing */
    for (uint32_t i = 0; i < next.count; i++)
        visit(f, next.at[i]);
    return next.count;
}

static bool has_parallel_region(const OpDef *def)
{
    VEC_EACH(const RegionDef, region, def->regions)
        if (region->flags & REGION_PARALLEL)
            return true;
    return false;
}

/* Whether the definition says that the op's regions have run when it is over. */
static bool runs_regions_in_place(const OpDef *def)
{
    return def->entry || def->traits & (TRAIT_RECURSIVE | TRAIT_LOOP);
}

/* A walk has come to the end of a region around its task. False if it stops there. */
static bool leave_region(Finder *f, Completion *found, OpId op)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    bool is_task = tn_op_is_task(u, op);
    if (!f->kind.size)
        return found->awaited = !is_task;
    if (!is_task && tn_op_has_task_role(u, op, &def->timing.encloses, f->kind)) {
        VEC_PUSH(f->arena, found->waits, op);
        return false;
    }
    if (is_task ? tn_op_has_task_role(u, op, &def->timing.spawns, f->kind)
                : has_parallel_region(def))
        f->parent = op;
    return found->awaited = !is_task && !EXISTS(f->parent) && runs_regions_in_place(def);
}

static void add_wait(Finder *f, Completion *found, uint32_t time)
{
    VEC_PUSH(f->arena, found->waits, f->flow->moments.at[time].op);
}

/* The first of the times that is after this one, or else the function's last time, plus one. */
static uint32_t next_wait(const Finder *f, Indices times, uint32_t time)
{
    uint32_t place = tn_count_below((IndexList){times.at, times.count}, time + 1);
    return place < times.count ? times.at[place] : f->flow->moments.count;
}

/* Goes on from the end of a node, as far towards a later time as one stretch reaches. False if none
 * does. */
static bool leap(Finder *f, uint32_t index, uint32_t towards)
{
    const Dominators *tree = &f->flow->tree;
    if (!is_reached(tree, index))
        return false;
    towards -= towards == f->flow->moments.count;
    uint32_t first = tree->rank[index];
    uint32_t last =
        tn_stretch_end(&f->stretches, first, tree->rank[node_of_time(f->flow, towards)]);
    /* One step is left to `step`, which knows the regions that may not run. */
    if (last <= first + 1)
        return false;
    visit(f, tree->order[last]);
    return true;
}

/* `renewed` is when what is awaited gets defined anew, after which a wait means something else. */
static Completion walk(Finder *f, uint32_t start, Indices times, uint32_t renewed)
{
    Completion found = {.awaited = times.count || f->kind.size, .from = UINT32_MAX};
    uint32_t home = node_of_time(f->flow, start), nearest = next_wait(f, times, start);
    f->round++;
    f->work.count = 0;
    f->parent = (OpId){0};
    if (nearest <= node_at(f->flow, home)->end)
        add_wait(f, &found, nearest);
    else
        found.awaited = found.awaited && step(f, home);
    while (found.awaited && f->work.count) {
        uint32_t index = VEC_POP(f->work);
        const Node *node = node_at(f->flow, index);
        uint32_t wait = next_wait(f, times, node->start);
        bool waits = wait <= node->end;
        found.from = node->start < found.from ? node->start : found.from;
        if (node->start <= renewed && renewed <= (waits ? wait : node->end))
            found.awaited = false;
        else if (waits)
            add_wait(f, &found, wait);
        else if (node->kind == NODE_JUNCTION && !leave_region(f, &found, node->op))
            continue;
        else if (!leap(f, index, node->end < renewed && renewed < wait ? renewed : wait))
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
        Indices times = tn_waits_for_value(&f->waits, group);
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
        Indices own = tn_waits_for_value(&f->waits, result);
        VEC_EACH(const uint32_t, time, own)
            VEC_PUSH(f->arena, times, *time);
        FOR_EACH_USE(use, u, result)
            try_handing_on(f, task, use, &best);
    }
    tn_sort_indices(times);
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

static Completion complete_by_tag(Finder *f, OpId task, uint32_t start)
{
    const Unit *u = f->unit;
    uint32_t place = tag_place(u, task, op_def(u, task)->timing.signals);
    if (place == NO_NODE)
        return (Completion){0};
    Completion found = walk(f, start, tn_waits_for_tag(&f->waits, task, place), start);
    /* If a loop defines the tag anew on the way, the same operands name another tag. */
    for (uint32_t i = 0; found.awaited && i <= tn_tag_index_count(u, task, place); i++) {
        ValueId part = op_operand(u, task, place + i);
        found.awaited = tn_value_constant(u, part) || tn_flow_time_of(f->flow, part) < found.from;
    }
    return found;
}

static Completion walk_to_syncs(Finder *f, OpId from, bool nested)
{
    uint32_t start = tn_flow_end_of(f->flow, from);
    f->parent = (OpId){0};
    return start ? walk(f, start, tn_waits_for_kind(&f->waits, f->kind, nested), 0)
                 : (Completion){0};
}

/* A task that may outlast its parent's region is followed on from the end of that op, where only
 * nested waits count. Every task in there has the same answer, so each op is left once. */
static Completion complete_by_kind(Finder *f, OpId task)
{
    Completion found = walk_to_syncs(f, task, false);
    Descendants *shared = EXISTS(f->parent) ? ARENA_NEW(f->arena, Descendants) : NULL;
    while (EXISTS(f->parent)) {
        const Descendants **known = &f->descendants[f->parent.index];
        if (*known && text_equal((*known)->kind, f->kind)) {
            found = (*known)->completion;
            break;
        }
        *known = shared;
        found = walk_to_syncs(f, f->parent, true);
    }
    if (shared)
        *shared = (Descendants){f->kind, found};
    return found;
}

static Completion complete(Finder *f, OpId task)
{
    const Timing *timing = &op_def(f->unit, task)->timing;
    uint32_t start = tn_flow_end_of(f->flow, task);
    f->kind = timing->spawns.kind;
    if (!start)
        return (Completion){0};
    if (f->kind.size)
        return complete_by_kind(f, task);
    return ref_exists(timing->signals) ? complete_by_tag(f, task, start)
                                       : complete_by_token(f, task, start);
}

static void start_finding(Finder *f)
{
    uint32_t count = f->flow->nodes.count;
    f->tasks.by_op = ARENA_ARRAY(f->arena, const Completion *, f->unit->ops.limit);
    f->descendants = ARENA_ARRAY(f->arena, const Descendants *, f->unit->ops.limit);
    f->visited = ARENA_ARRAY(f->arena, uint32_t, count);
    f->waits = tn_waits_find(f->arena, f->flow);
    f->stretches = tn_stretches(f->arena, &f->flow->graph, &f->flow->tree);
}

/* Latest first, so that a task can share the answer for one that depends on it. */
Tasks tn_tasks_find(Arena *arena, const Flow *flow)
{
    Finder f = {.arena = arena, .flow = flow, .unit = flow->unit, .tasks.flow = flow};
    for (uint32_t time = flow->moments.count; time-- > 1;) {
        OpId op = flow->moments.at[time].op;
        if (!EXISTS(op) || !tn_op_is_task(f.unit, op))
            continue;
        if (!f.tasks.by_op)
            start_finding(&f);
        Completion found = complete(&f, op);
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
