/* transfers.c: tasks that signal a tag, as DMA does, in the machine. A wait on a tag ends one of
 * the transfers on it, and nothing says which. So the transfers whose tags may be the same form a
 * *channel*, and all of them end at a wait that leaves none of the channel's running on any path.
 *
 * Each channel costs the nodes in which it may be busy, which count as work. */
#include "analysis/tags.h"
#include "base/order.h"
#include "inspect/check/machine.h"

/* A count that gets this high, as in a loop that only starts transfers, never comes down. */
enum { MOST_RUNNING = 64 };

typedef struct {
    uint32_t time;
    ValueId buffer;
    int64_t element; /* or DYNAMIC */
    uint32_t group;  /* the root, if no other can hold that buffer; or 0 */
    uint32_t channel;
} Tag;
typedef VEC(Tag) Tags;

typedef struct {
    Machine *m;
    Lists times;       /* by channel: its starts, waits and calls, in order */
    uint32_t *rounds;  /* by node: the channel, plus one, that `running` is for */
    uint32_t *running; /* by node: the most transfers at its start */
    bool *leaves_some; /* by time of a wait */
    Indices work;
} Counter;

static int64_t element_of(const Unit *u, OpId op, uint32_t place)
{
    const Type *type = op_operand_type(u, op, place);
    const Attr *map = tn_op_attr_named(u, op, "tag_map");
    if (!type_is_ranked(type) || type_rank(type) > 1)
        return DYNAMIC;
    if (tn_element_count(type) == 1)
        return 0;
    if (attr_is(map, ATTR_MAP))
        return map->item_count == 1 && map->items[0]->kind == AFFINE_CONSTANT
                   ? map->items[0]->number
                   : DYNAMIC;
    return place + 1 < op_operand_count(u, op) ? tn_value_number(u, op_operand(u, op, place + 1))
                                               : DYNAMIC;
}

static bool signals(const Unit *u, OpId op)
{
    return ref_exists(op_def(u, op)->timing.signals);
}

static bool is_call(const Unit *u, OpId op)
{
    return ref_exists(op_def(u, op)->callee);
}

static Tag tag_at(const Inquiry *q, uint32_t time)
{
    const Unit *u = q->unit;
    OpId op = op_at_time(q->flow, time);
    uint32_t place = EXISTS(op) ? tn_tag_place(u, op) : NO_NODE;
    if (place == NO_NODE)
        return (Tag){0};
    return (Tag){time, op_operand(u, op, place), .element = element_of(u, op, place)};
}

/* A callee counts only its own transfers, so none may be running on a tag that it is given. */
static Tags find_tags(const Inquiry *q)
{
    const Unit *u = q->unit;
    bool *holds_tags = ARENA_ARRAY(q->arena, bool, q->roots->all.count);
    for (uint32_t time = 1; time < q->flow->moments.count; time++)
        holds_tags[root_of(q->roots, tag_at(q, time).buffer)] = true;
    Tags tags = {0};
    for (uint32_t time = 1; time < q->flow->moments.count; time++) {
        OpId op = op_at_time(q->flow, time);
        if (tag_at(q, time).time)
            VEC_PUSH(q->arena, tags, tag_at(q, time));
        for (uint32_t i = 0; EXISTS(op) && is_call(u, op) && i < op_operand_count(u, op); i++) {
            uint32_t root = root_of(q->roots, op_operand(u, op, i));
            if (root && holds_tags[root])
                VEC_PUSH(q->arena, tags, (Tag){time, op_operand(u, op, i), .element = DYNAMIC});
        }
    }
    return tags;
}

/* Arguments may be one buffer, and any other root that is no allocation may be any buffer. */
static void find_groups(const Inquiry *q, Tags tags)
{
    bool are_apart = true;
    VEC_EACH(Tag, tag, tags) {
        uint32_t root = root_of(q->roots, tag->buffer);
        RootKind kind = root_at(q->roots, root)->kind;
        tag->group = kind == ROOT_ALLOCATION ? root : 0;
        are_apart &= kind == ROOT_ALLOCATION || kind == ROOT_ARGUMENT;
    }
    VEC_EACH(Tag, tag, tags)
        tag->group = are_apart ? tag->group : 0;
}

/* A group has a channel for each element only if its tags are known elements of one value. */
static uint32_t find_channels(const Inquiry *q, Tags tags)
{
    ValueId *buffers = ARENA_ARRAY(q->arena, ValueId, q->roots->all.count);
    bool *is_mixed = ARENA_ARRAY(q->arena, bool, q->roots->all.count);
    VEC_EACH(const Tag, tag, tags) {
        ValueId seen = buffers[tag->group];
        is_mixed[tag->group] |=
            tag->element == DYNAMIC || (EXISTS(seen) && !SAME(seen, tag->buffer));
        buffers[tag->group] = tag->buffer;
    }
    IndexMap numbers = {0};
    VEC_EACH(Tag, tag, tags) {
        uint32_t element = is_mixed[tag->group] ? 0 : (uint32_t)tag->element;
        uint32_t *number = tn_index_map_slot(q->arena, &numbers, pair_key(tag->group + 1, element));
        *number = *number ? *number : numbers.count;
        tag->channel = *number - 1;
    }
    return numbers.count;
}

static void reach(Counter *c, uint32_t channel, uint32_t node, uint32_t running)
{
    if (c->rounds[node] == channel + 1 && running <= c->running[node])
        return;
    c->rounds[node] = channel + 1;
    c->running[node] = running;
    VEC_PUSH(c->m->q->arena, c->work, node);
}

static void count_through(Counter *c, uint32_t channel, uint32_t index)
{
    const Flow *flow = c->m->flow;
    const Node *node = node_at(flow, index);
    IndexList times = list_of(&c->times, channel), targets = node_successors(flow, index);
    uint32_t running = c->running[index];
    for (uint32_t i = tn_count_below(times, node->start);
         i < times.count && times.at[i] <= node->end; i++, c->m->sets->work_left--) {
        OpId op = flow->moments.at[times.at[i]].op;
        if (is_call(flow->unit, op) && running)
            tn_add_doubt(c->m->q, DOUBT_ESCAPE, op, 0);
        if (!is_call(flow->unit, op) && running < MOST_RUNNING)
            running = signals(flow->unit, op) ? running + 1 : running - (running > 0);
        c->leaves_some[times.at[i]] |= running > 0;
    }
    for (uint32_t i = 0; running && i < targets.count; i++, c->m->sets->work_left--)
        reach(c, channel, targets.at[i], running);
}

static const bool *find_waits_that_leave_some(Machine *m, Tags tags, uint32_t channels)
{
    Arena *arena = m->q->arena;
    Arcs times = {0};
    VEC_EACH(const Tag, tag, tags)
        VEC_PUSH(arena, times, (Arc){tag->channel, tag->time});
    Counter c = {m, tn_lists_forward(arena, channels, times),
                 ARENA_ARRAY(arena, uint32_t, m->flow->nodes.count),
                 ARENA_ARRAY(arena, uint32_t, m->flow->nodes.count),
                 .leaves_some = ARENA_ARRAY(arena, bool, m->flow->moments.count)};
    for (uint32_t channel = 0; channel < channels; channel++) {
        IndexList own = list_of(&c.times, channel);
        for (uint32_t i = own.count; i-- > 0;)
            reach(&c, channel, node_of_time(m->flow, own.at[i]), 0);
        while (c.work.count && !bdds_are_spent(m->sets))
            count_through(&c, channel, VEC_POP(c.work));
    }
    return c.leaves_some;
}

/* The nearest op around this one that may run it many times at once, or none. */
static OpId parallel_op_around(const Unit *u, OpId op)
{
    do
        op = op_parent(u, op);
    while (EXISTS(op) && !def_has_region(op_def(u, op), REGION_PARALLEL));
    return op;
}

/* A wait may end another iteration's transfer, unless each iteration allocates its own tag. */
static bool is_shared_by_iterations(const Inquiry *q, const Tag *tag)
{
    const Unit *u = q->unit;
    OpId loop = parallel_op_around(u, op_at_time(q->flow, tag->time));
    const Root *root = root_at(q->roots, root_of(q->roots, tag->buffer));
    OpId maker = root->kind == ROOT_ALLOCATION ? value_defining_op(u, root->value) : (OpId){0};
    return EXISTS(loop) && !(EXISTS(maker) && SAME(parallel_op_around(u, maker), loop));
}

/* A wait in a region that may run at another time ends no transfer from outside that region. */
static Bdd *transfers_of(Machine *m, IndexMap *sets, const Tag *tag)
{
    uint32_t pinned = node_at_time(m->flow, tag->time)->scope->pinned;
    return tn_index_map_slot(m->q->arena, sets, pair_key(tag->channel + 1, pinned));
}

void tn_find_transfer_endings(Machine *m)
{
    const Inquiry *q = m->q;
    Tags tags = find_tags(q);
    if (!tags.count)
        return;
    find_groups(q, tags);
    const bool *leaves_some = find_waits_that_leave_some(m, tags, find_channels(q, tags));
    IndexMap sets = {0};
    VEC_EACH(const Tag, tag, tags) {
        OpId op = op_at_time(m->flow, tag->time);
        Bdd *set = transfers_of(m, &sets, tag);
        if (signals(m->unit, op) && m->task_numbers[op.index])
            *set = either(m, *set, tn_watches_any_run(m, op));
    }
    m->transfers_ending = ARENA_ARRAY(q->arena, Bdd, m->flow->moments.count);
    VEC_EACH(const Tag, tag, tags) {
        OpId op = op_at_time(m->flow, tag->time);
        if (signals(m->unit, op) || is_call(m->unit, op))
            continue;
        if (leaves_some[tag->time] || is_shared_by_iterations(q, tag))
            m->vague_tasks = either(m, m->vague_tasks, *transfers_of(m, &sets, tag));
        else
            m->transfers_ending[tag->time] = *transfers_of(m, &sets, tag);
    }
}
