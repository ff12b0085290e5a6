/* cycles.c: finds which places repeat, and how often. A question about a place
 * costs its depth of nesting. */
#include "analysis/loops.h"
#include "analysis/waits.h"
#include "inspect/report/survey.h"

uint32_t *tn_find_cycles(Arena *arena, const Flow *flow)
{
    uint32_t *cycles = ARENA_ARRAY(arena, uint32_t, flow->nodes.count);
    Lists components = tn_components(arena, &flow->graph);
    for (uint32_t i = 0; i < components.node_count; i++) {
        IndexList nodes = list_of(&components, i), next = node_successors(flow, nodes.at[0]);
        bool is_cycle = nodes.count > 1 || (next.count == 1 && next.at[0] == nodes.at[0]);
        LIST_EACH(node, nodes)
            cycles[node] = is_cycle && is_reached(&flow->tree, node) ? i + 1 : 0;
    }
    return cycles;
}

static void repeat(Repetition *r, int64_t iterations, int64_t assumed)
{
    r->repeats = true;
    r->runs = tn_dynamic_multiply(r->runs, iterations == DYNAMIC && assumed ? assumed : iterations);
}

/* A loop does not count as a frame, since its lowering gives no stack back between iterations. */
Repetition tn_repetition(const Survey *s, uint32_t time, bool on_stack, int64_t assumed_iterations)
{
    const Flow *flow = s->flow;
    uint32_t node = node_of_time(flow, time), loops = s->model->nesting->of_node[node].depth;
    Repetition r = {.runs = 1, .frame = NO_NODE};
    for (uint32_t after = node_at(flow, node)->scope->after; after != NO_NODE && r.frame == NO_NODE;
         after = node_at(flow, after)->scope->after) {
        OpId op = node_at(flow, after)->op;
        const OpDef *def = op_def(flow->unit, op);
        bool is_later = tn_op_runs_later(def) || tn_op_spawns(flow->unit, op);
        r.is_concurrent |=
            is_later || (def->regions.count && def->regions.at[0].flags & REGION_PARALLEL);
        /* The graph knows if the flow is unknown; to ask the op would cost all its regions. */
        if (tn_def_is_loop(def) ||
            (node_at(flow, after)->meet == NO_NODE && node_predecessors(flow, after).count)) {
            repeat(&r, is_later ? 1 : tn_trip_count(flow->unit, op), assumed_iterations);
            loops -= loops > 0;
        } else if (on_stack && def->traits & TRAIT_STACK_SCOPE) {
            uint32_t outside = s->model->nesting->of_node[after].depth;
            loops -= loops < outside ? loops : outside;
            r.frame = after;
        }
    }
    /* The loops that remain are made of branches. */
    for (loops += s->model->nesting->is_irreducible && s->cycles[node]; loops; loops--)
        repeat(&r, DYNAMIC, assumed_iterations);
    r.repeats &= s->cycles[node] != 0;
    return r;
}
