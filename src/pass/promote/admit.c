/* admit.c: checks that the flow graph tells which write each read of a slot sees. It does not where
 * a region runs later: the graph has the region at its op, yet it may see any write up to the wait.
 *
 *     %t = async.execute { load %s }
 *     store %x, %s                         the load may or may not see this, so the slot stays
 *     async.await %t */
#include <stdlib.h>

#include "analysis/tasks.h"
#include "base/order.h"
#include "pass/promote/round.h"

static const char OVERLAPS[] = "reads it in a region that may still be running at a later write";

static uint32_t time_of(const Round *round, OpId op)
{
    return round->flow->op_times[op.index];
}

static int compare_uses(const void *a, const void *b)
{
    const AddressUse *first = a, *second = b;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    if (!SAME(first->op, second->op))
        return first->op.index < second->op.index ? -1 : 1;
    return (int)first->kind - (int)second->kind;
}

static void sort_uses(const Round *round, Slot *slot)
{
    VEC_EACH(AddressUse, use, slot->uses)
        use->time = time_of(round, use->op);
    if (slot->uses.count > 1)
        qsort(slot->uses.at, slot->uses.count, sizeof(AddressUse), compare_uses);
}

/* The region of an unknown op is taken in the order of its text, unless its values say otherwise.
 */
static bool check_order(const Round *round, Slot *slot)
{
    uint32_t made = time_of(round, slot->op);
    VEC_EACH(const AddressUse, use, slot->uses) {
        if (!use->time || (use->kind != USE_LOAD && use->kind != USE_STORE))
            continue;
        uint32_t defined = use->kind == USE_STORE ? tn_flow_time_of(round->flow, use->value) : made;
        if (!made || !defined || made >= use->time || defined >= use->time)
            return slot_refuse(slot, use->op, "is in a region whose ops have no order");
    }
    return true;
}

static uint32_t component_of(Round *round, uint32_t node)
{
    if (!round->components) {
        Arena *arena = round->scope->arena;
        Lists components = tn_components(arena, &round->flow->graph);
        round->components = ARENA_ARRAY(arena, uint32_t, round->flow->nodes.count);
        for (uint32_t i = 0; i < components.node_count; i++)
            for (uint32_t k = 0; k < list_of(&components, i).count; k++)
                round->components[list_of(&components, i).at[k]] = i;
    }
    return round->components[node];
}

/* Enough about a slot's writes to tell in O(1) that none comes after a place. */
typedef struct {
    uint32_t lowest;       /* component of any write outside the slot's own block */
    uint32_t latest_local; /* time of a write in that block, or 0 */
} Writes;

static Writes find_writes(Round *round, const Slot *slot)
{
    const Unit *u = round->scope->unit;
    Writes writes = {UINT32_MAX, 0};
    VEC_EACH(const AddressUse, use, slot->uses) {
        if (use->kind != USE_STORE || !use->time)
            continue;
        uint32_t component = component_of(round, node_of_time(round->flow, use->time));
        if (SAME(op_at(u, use->op)->block, op_at(u, slot->op)->block))
            writes.latest_local = use->time;
        else if (component < writes.lowest)
            writes.lowest = component;
    }
    return writes;
}

/* An earlier write in the slot's own block can come round again only for a fresh slot. */
static bool all_come_before(Round *round, Writes writes, OpId task)
{
    const Flow *flow = round->flow;
    return writes.lowest > component_of(round, node_after(flow, task)) &&
           (!writes.latest_local ||
            tn_flow_is_visible(flow, writes.latest_local, time_of(round, task)));
}

/* Costs the slot's reads and the deferred ops around them, so N slots under D such ops cost N × D.
 */
static bool raise_doubts(Round *round, uint32_t index)
{
    const SlotScope *scope = round->scope;
    const Slot *slot = &round->slots.at[index];
    OpId own = enclosure_of(scope, slot->op).deferred;
    uint32_t before = round->doubts.count;
    Writes writes = {0};
    bool know_writes = false;
    VEC_EACH(const AddressUse, use, slot->uses) {
        OpId task =
            use->kind == USE_LOAD && use->time ? enclosure_of(scope, use->op).deferred : own;
        for (; EXISTS(task) && !SAME(task, own) && round->seen_for[task.index] != index + 1;
             task = enclosure_of(scope, task).deferred) {
            round->seen_for[task.index] = index + 1;
            writes = know_writes ? writes : find_writes(round, slot);
            know_writes = true;
            if (!all_come_before(round, writes, task))
                VEC_PUSH(scope->arena, round->doubts, (Arc){node_after(round->flow, task), index});
        }
    }
    return round->doubts.count > before;
}

void tn_round_admit(Round *round, uint32_t index)
{
    Slot *slot = &round->slots.at[index];
    if (round->standings[index] != STANDING_OPEN || !slot_is_simple(slot))
        return;
    VEC_EACH(const AddressUse, use, slot_ahead(round->slots, slot)->uses)
        __builtin_prefetch(&round->flow->op_times[use->op.index]);
    sort_uses(round, slot);
    if (tn_slot_check_regions(round->scope, slot) && tn_slot_check_branches(round->scope, slot) &&
        (!slot->is_read || check_order(round, slot)))
        round->standings[index] = round->scope->has_deferred && raise_doubts(round, index)
                                      ? STANDING_DOUBTFUL
                                      : STANDING_ADMITTED;
}

/* A walk over all that can run while one task does. Marks are the task's node, plus one. */
typedef struct {
    Round *round;
    OpId task;
    uint32_t mark;
    uint32_t *read_by; /* by slot */
    uint32_t *ends_at; /* by op: a wait */
    uint32_t *written; /* by op: the doubtful slot that it writes, plus one */
    uint32_t *visited; /* by node: the number of the last walk */
    Arcs *writes;      /* by slot: the ranks of its writes, in order */
    uint32_t walks;
    Indices work; /* times */
} Window;

/* The place of a time in a preorder of the dominator tree, where what it dominates is an interval.
 */
static Arc rank_of(const Flow *flow, uint32_t time)
{
    return (Arc){flow->tree.enter[node_of_time(flow, time)], time};
}

static uint32_t count_dominated(const Flow *flow, Arcs ranks, uint32_t time)
{
    Arc own = rank_of(flow, time);
    uint32_t first = 0, end = 0;
    BISECT(first, ranks.count, i,
           pair_key(ranks.at[i].from, ranks.at[i].to) < pair_key(own.from, own.to));
    BISECT(end, ranks.count, i, ranks.at[i].from < flow->tree.leave[node_of_time(flow, time)]);
    return end - first;
}

/* An op with regions is over only at the start of the node after it. */
static OpId op_ending_at(const Flow *flow, uint32_t time)
{
    const Node *node = node_at_time(flow, time);
    OpId op = op_at_time(flow, time);
    if (node->kind == NODE_AFTER && time == node->start)
        return node->op;
    return node_after(flow, op) ? (OpId){0} : op;
}

/* False if the node's ops from this time on include the walk's end. */
static bool scan(Window *w, uint32_t from, OpId end)
{
    const Flow *flow = w->round->flow;
    for (uint32_t time = from; time <= node_at_time(flow, from)->end; time++) {
        OpId op = op_at_time(flow, time);
        OpId over = op_ending_at(flow, time);
        if (EXISTS(end) ? SAME(over, end) : w->ends_at[over.index] == w->mark)
            return false;
        uint32_t slot = w->written[op.index];
        if (slot && w->read_by[slot - 1] == w->mark)
            slot_refuse(&w->round->slots.at[slot - 1], w->task, OVERLAPS);
    }
    return true;
}

/* From just after one time, up to `end` or, if that is none, to the waits. */
static void walk(Window *w, uint32_t start, OpId end)
{
    const Flow *flow = w->round->flow;
    w->walks++;
    VEC_PUSH(w->round->scope->arena, w->work, start);
    while (w->work.count) {
        uint32_t time = VEC_POP(w->work);
        IndexList next =
            scan(w, time, end) ? node_successors(flow, node_of_time(flow, time)) : (IndexList){0};
        for (uint32_t i = 0; i < next.count; i++) {
            if (w->visited[next.at[i]] != w->walks)
                VEC_PUSH(w->round->scope->arena, w->work, node_at(flow, next.at[i])->start);
            w->visited[next.at[i]] = w->walks;
        }
    }
}

/* If its one wait is in its own block, what overlaps a task is dominated by it but not by the wait.
 * That needs no walk, however many tasks are pending. */
static bool check_within_block(Window *w, const Completion *completion, IndexList slots)
{
    const Flow *flow = w->round->flow;
    if (completion->waits.count != 1)
        return false;
    OpId wait = completion->waits.at[0];
    uint32_t start = tn_flow_end_of(flow, w->task), end = tn_flow_end_of(flow, wait);
    if (!SAME(op_at(flow->unit, wait)->block, op_at(flow->unit, w->task)->block) || end < start ||
        (EXISTS(completion->joined) && end < time_of(w->round, completion->joined)))
        return false;
    for (uint32_t i = 0; i < slots.count; i++) {
        Arcs writes = w->writes[slots.at[i]];
        if (count_dominated(flow, writes, start) > count_dominated(flow, writes, end))
            slot_refuse(&w->round->slots.at[slots.at[i]], w->task, OVERLAPS);
    }
    return true;
}

static void check_task(Window *w, const Tasks *tasks, uint32_t after, IndexList slots)
{
    const Flow *flow = w->round->flow;
    w->task = node_at(flow, after)->op;
    w->mark = after + 1;
    const Completion *completion = task_completion(tasks, w->task);
    for (uint32_t i = 0; i < slots.count; i++) {
        w->read_by[slots.at[i]] = w->mark;
        if (!completion || !completion->awaited)
            slot_refuse(&w->round->slots.at[slots.at[i]], w->task, OVERLAPS);
    }
    if (!completion || !completion->awaited || check_within_block(w, completion, slots))
        return;
    VEC_EACH(const OpId, wait, completion->waits)
        w->ends_at[wait->index] = w->mark;
    walk(w, node_at(flow, after)->start, completion->joined);
    if (EXISTS(completion->joined))
        walk(w, tn_flow_end_of(flow, completion->joined), (OpId){0});
}

static void note_writes(Window *w, uint32_t slot)
{
    Arcs *writes = &w->writes[slot];
    VEC_EACH(const AddressUse, use, w->round->slots.at[slot].uses) {
        if (use->kind != USE_STORE || !use->time)
            continue;
        w->written[use->op.index] = slot + 1;
        VEC_PUSH(w->round->scope->arena, *writes, rank_of(w->round->flow, use->time));
    }
    tn_sort_arcs(*writes);
}

/* A task that is awaited outside its own block costs the ops between it and its waits, once for all
 * the slots that it reads. */
void tn_round_settle_doubts(Round *round)
{
    if (!round->doubts.count)
        return;
    Arena *arena = round->scope->arena;
    const Flow *flow = round->flow;
    Window w = {round,
                .read_by = ARENA_ARRAY(arena, uint32_t, round->slots.count),
                .ends_at = ARENA_ARRAY(arena, uint32_t, flow->unit->ops.limit),
                .written = ARENA_ARRAY(arena, uint32_t, flow->unit->ops.limit),
                .visited = ARENA_ARRAY(arena, uint32_t, flow->nodes.count),
                .writes = ARENA_ARRAY(arena, Arcs, round->slots.count)};
    for (uint32_t i = 0; i < round->slots.count; i++)
        if (round->standings[i] == STANDING_DOUBTFUL)
            note_writes(&w, i);
    Tasks tasks = tn_tasks_find(arena, flow);
    Lists by_task = tn_lists_forward(arena, flow->nodes.count, round->doubts);
    for (uint32_t after = 0; after < flow->nodes.count; after++)
        if (list_of(&by_task, after).count)
            check_task(&w, &tasks, after, list_of(&by_task, after));
    VEC_EACH(const Arc, doubt, round->doubts)
        round->standings[doubt->to] =
            round->slots.at[doubt->to].obstacle.reason ? STANDING_OPEN : STANDING_ADMITTED;
}
