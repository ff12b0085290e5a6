/* cycles.c: which places repeat, how often, and which are sure to run. A question about a place
 * costs its depth of nesting. */
#include "analysis/loops.h"
#include "analysis/waits.h"
#include "inspect/report/survey.h"

static void cover(Span *span, Span more)
{
    uint32_t first = span->count && span->first < more.first ? span->first : more.first;
    uint32_t last = span->count && last_of(*span) > last_of(more) ? last_of(*span) : last_of(more);
    *span = (Span){first, last - first + 1};
}

static Span times_of(const Flow *flow, uint32_t node)
{
    const Node *run = node_at(flow, node);
    return (Span){run->start, run->end - run->start + 1};
}

static bool leads_to_itself(const Flow *flow, uint32_t node)
{
    IndexList next = node_successors(flow, node);
    return next.count == 1 && next.at[0] == node;
}

static void find_largest(Arena *arena, Cycles *c)
{
    Lists components = tn_components(arena, &c->flow->graph);
    c->cycles = ARENA_ARRAY(arena, Span, components.node_count + 1);
    for (uint32_t i = 0; i < components.node_count; i++) {
        IndexList nodes = list_of(&components, i);
        if (!is_reached(&c->flow->tree, nodes.at[0]) ||
            (nodes.count == 1 && !leads_to_itself(c->flow, nodes.at[0])))
            continue;
        for (uint32_t k = 0; k < nodes.count; k++) {
            c->cycle[nodes.at[k]] = i + 1;
            cover(&c->cycles[i + 1], times_of(c->flow, nodes.at[k]));
        }
    }
}

/* Going backwards, a loop is whole by the time that its header comes. */
static void find_loops(Cycles *c)
{
    for (uint32_t i = c->flow->tree.reached_count; i-- > 0;) {
        uint32_t node = c->flow->tree.order[i], outer = c->nesting.outer[node];
        cover(&c->loops[node], times_of(c->flow, node));
        if (outer != NO_NODE)
            cover(&c->loops[outer], c->loops[node]);
    }
}

/* The last node that every way out of the function comes by. */
static uint32_t node_before_exits(const Flow *flow)
{
    uint32_t common = NO_NODE;
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        uint32_t node = flow->tree.order[i];
        if (node_successors(flow, node).count)
            continue;
        while (common != NO_NODE && !dominates(&flow->tree, common, node))
            common = flow->tree.parent[common];
        common = common == NO_NODE ? node : common;
    }
    return common == NO_NODE ? 0 : common;
}

/* What dominates a sure node is sure, and so is the end of a sure loop that takes a trip. */
static void find_sure(Cycles *c)
{
    const Flow *flow = c->flow;
    for (uint32_t node = node_before_exits(flow); node != NO_NODE; node = flow->tree.parent[node])
        c->is_sure[node] = true;
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        uint32_t junction = flow->tree.order[i];
        const Node *node = node_at(flow, junction);
        IndexList before = node_predecessors(flow, junction);
        if (node->kind != NODE_JUNCTION || !c->is_sure[junction] || before.count != 2 ||
            !is_reached(&flow->tree, before.at[1]) || tn_trip_count(flow->unit, node->op) < 1)
            continue;
        for (uint32_t end = before.at[1]; !c->is_sure[end]; end = flow->tree.parent[end])
            c->is_sure[end] = true;
    }
}

Cycles tn_cycles_find(Arena *arena, const Flow *flow)
{
    uint32_t count = flow->nodes.count;
    Cycles c = {flow, tn_nesting(arena, flow), .cycle = ARENA_ARRAY(arena, uint32_t, count),
                .loops = ARENA_ARRAY(arena, Span, count),
                .is_sure = ARENA_ARRAY(arena, bool, count)};
    find_largest(arena, &c);
    find_loops(&c);
    find_sure(&c);
    return c;
}

Span tn_times_of_use(const Cycles *c, uint32_t defined, uint32_t used)
{
    uint32_t node = node_of_time(c->flow, used);
    Span times = {used, 1};
    if (c->nesting.is_irreducible && c->cycle[node])
        return c->cycles[c->cycle[node]];
    for (uint32_t loop = c->nesting.of_node[node].loop;
         loop != NO_NODE && node_at(c->flow, loop)->start > defined; loop = c->nesting.outer[loop])
        times = c->loops[loop];
    return times;
}

static void repeat(Repetition *r, int64_t trips, int64_t assumed)
{
    r->repeats = true;
    r->runs = tn_dynamic_multiply(r->runs, trips == DYNAMIC && assumed ? assumed : trips);
}

/* Asks the graph, since asking the op would cost all its regions for each buffer inside them. */
static bool has_unknown_flow(const Flow *flow, uint32_t after)
{
    return node_at(flow, after)->meet == NO_NODE && node_predecessors(flow, after).count;
}

/* A loop does not count as a frame, since its lowering gives no stack back between trips. */
Repetition tn_repetition(const Cycles *c, uint32_t time, bool on_stack, int64_t assumed_trips)
{
    const Flow *flow = c->flow;
    uint32_t node = node_of_time(flow, time), loops = c->nesting.of_node[node].depth;
    Repetition r = {.runs = 1, .frame = NO_NODE};
    for (uint32_t after = node_at(flow, node)->scope->after; after != NO_NODE && r.frame == NO_NODE;
         after = node_at(flow, after)->scope->after) {
        OpId op = node_at(flow, after)->op;
        const OpDef *def = op_def(flow->unit, op);
        bool is_later = tn_op_runs_later(def) || tn_op_spawns(flow->unit, op);
        r.is_concurrent |=
            is_later || (def->regions.count && def->regions.at[0].flags & REGION_PARALLEL);
        if (tn_def_is_loop(def) || has_unknown_flow(flow, after)) {
            repeat(&r, is_later ? 1 : tn_trip_count(flow->unit, op), assumed_trips);
            loops -= loops > 0;
        } else if (on_stack && def->traits & TRAIT_STACK_SCOPE) {
            uint32_t outside = c->nesting.of_node[after].depth;
            loops -= loops < outside ? loops : outside;
            r.frame = after;
        }
    }
    /* The loops that remain are made of branches. */
    for (loops += c->nesting.is_irreducible && c->cycle[node]; loops; loops--)
        repeat(&r, DYNAMIC, assumed_trips);
    r.repeats &= c->cycle[node] != 0;
    return r;
}
