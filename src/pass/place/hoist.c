/* hoist.c: moves allocations up, out of loops or above the merges that they flow into. Each takes
 * one step for each loop or merge that it passes. */
#include "pass/place/buffers.h"
#include "pass/place/passes.h"

enum { COUNT_HOISTED };

/* The time at which the buffer should be allocated, or 0. */
typedef uint32_t (*FindAnchor)(Buffers *all, uint32_t root);

static uint32_t time_before(const Buffers *all, OpId op)
{
    return all->flow->op_times[op.index] - 1;
}

static const Nest *nest_of(const Buffers *all, uint32_t time)
{
    return nest_at(&all->nesting, all->flow, time);
}

static bool is_ready(const Buffers *all, ValueId value, uint32_t anchor)
{
    uint32_t time = tn_flow_time_of(all->flow, value);
    return time && tn_flow_is_visible(all->flow, time, anchor);
}

static bool is_constant(const Buffers *all, ValueId value)
{
    return tn_value_number(all->unit, value) != DYNAMIC;
}

static bool has_dynamic_size(const Buffers *all, OpId op)
{
    for (uint32_t i = 0; i < op_operand_count(all->unit, op); i++)
        if (!is_constant(all, op_operand(all->unit, op, i)))
            return true;
    return false;
}

/* Why the buffer cannot be allocated at the anchor, or NULL. */
static const char *obstacle_at(const Buffers *all, uint32_t root, uint32_t anchor)
{
    OpId op = buffer_op(all, root);
    if (nest_of(all, anchor)->opaque != buffer_nest(all, root)->opaque)
        return "it is in a region that may run in parallel, or later";
    if (!tn_flow_is_visible(all->flow, anchor, root_at(all->roots, root)->time))
        return "no earlier place comes before all of its uses";
    for (uint32_t i = 0; i < op_operand_count(all->unit, op); i++) {
        ValueId size = op_operand(all->unit, op, i);
        if (!is_constant(all, size) && !is_ready(all, size, anchor))
            return "its size is not known any earlier";
    }
    return NULL;
}

static bool runs_on_every_trip(const Flow *flow, uint32_t node, uint32_t header)
{
    IndexList before = node_predecessors(flow, header);
    for (uint32_t i = 0; i < before.count; i++)
        if (is_reached(&flow->tree, before.at[i]) && dominates(&flow->tree, header, before.at[i]) &&
            !dominates(&flow->tree, node, before.at[i]))
            return false;
    return true;
}

/* A branch may guard the loop, or end another, so its edge into the loop is the better place. */
static uint32_t way_in(const Buffers *all, uint32_t header)
{
    const Node *above = node_at(all->flow, all->flow->tree.parent[header]);
    return above->kind == NODE_EDGE && EXISTS(above->sender)
               ? above->start
               : time_before(all, tn_op_before_meeting(all->flow, header));
}

static uint32_t unless_it_outlives(Buffers *all, uint32_t root, uint32_t anchor)
{
    if (!anchor || !tn_outlives_its_trip(all, root))
        return anchor;
    tn_buffer_stays(all, root, "the next trip may still use it");
    return 0;
}

/* A loop that is entered along several edges may be dominated from within another, so only a place
 * in fewer loops counts. */
static uint32_t before_loops(Buffers *all, uint32_t root)
{
    OpId op = buffer_op(all, root);
    const char *obstacle = NULL;
    bool is_dynamic = has_dynamic_size(all, op);
    uint32_t best = 0, depth = buffer_nest(all, root)->depth;
    /* A loop that takes no trip may have a size that would overrun the stack. */
    if (depth && is_dynamic && tn_buffer_is_slot(all, root))
        obstacle = "it is on the stack, and its size is not constant";
    for (uint32_t at = time_before(all, op); !obstacle && nest_of(all, at)->loop != NO_NODE;) {
        uint32_t header = nest_of(all, at)->loop, node = node_of_time(all->flow, at);
        at = way_in(all, header);
        obstacle = obstacle_at(all, root, at);
        if (!obstacle && is_dynamic && !runs_on_every_trip(all->flow, node, header))
            obstacle = "a condition may guard its size";
        if (!obstacle && nest_of(all, at)->depth < depth) {
            best = at;
            depth = nest_of(all, at)->depth;
        }
    }
    if (obstacle && !best)
        tn_buffer_stays(all, root, obstacle);
    return unless_it_outlives(all, root, best);
}

/* Within one trip of its loop, each run of the allocation still gets a buffer of its own. A cycle
 * with two ways in is no loop, and could be left unnoticed. */
static uint32_t before_merges(Buffers *all, uint32_t root)
{
    Holders holders = tn_holders(all, root);
    uint32_t at = time_before(all, buffer_op(all, root)), best = 0;
    const char *obstacle = NULL;
    for (uint32_t i = 1; i < holders.count; i++) {
        const Root *holder = root_at(all->roots, holders.at[i]);
        if (holder->kind != ROOT_MERGE || tn_flow_is_visible(all->flow, at, holder->time))
            continue;
        uint32_t anchor =
            time_before(all, tn_op_before_meeting(all->flow, root_node(all->roots, holders.at[i])));
        if (nest_of(all, anchor)->loop != buffer_nest(all, root)->loop || anchor > at)
            continue;
        const char *found = obstacle_at(all, root, anchor);
        obstacle = found ? found : obstacle;
        if (!found)
            best = at = anchor;
    }
    if (obstacle && !best)
        tn_buffer_stays(all, root, obstacle);
    return all->nesting.is_irreducible ? unless_it_outlives(all, root, best) : best;
}

/* A buffer that the input frees gets new frees, so they must be able to name it. */
static bool choose(Buffers *all, uint32_t root, uint32_t anchor, Indices *deaths)
{
    if (!anchor || !tn_buffer_is_local(all, root))
        return false;
    if (!(all->of_root[root].fates & FATE_FREED) || tn_find_deaths(all, root, anchor, deaths))
        return true;
    return tn_buffer_stays(all, root, "its free cannot move with it");
}

static void move_to(Buffers *all, Emitter *emitter, OpId op, uint32_t anchor)
{
    Unit *u = all->unit;
    Builder b = tn_emit_at(emitter, anchor, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId size = op_operand(u, op, i);
        if (is_constant(all, size) && !is_ready(all, size, anchor))
            tn_op_set_operand(u, op, i,
                              tn_build_constant(&b, value_type(u, size), tn_value_number(u, size)));
    }
    tn_op_move(u, op, b.at);
    all->run->counts[COUNT_HOISTED]++;
}

static void hoist(Buffers *all, FindAnchor find_anchor)
{
    uint32_t *anchors = ARENA_ARRAY(all->arena, uint32_t, all->roots->all.count);
    Indices *deaths = ARENA_ARRAY(all->arena, Indices, all->roots->all.count);
    VEC_EACH(const uint32_t, root, all->allocations) {
        anchors[*root] = find_anchor(all, *root);
        all->of_root[*root].chosen = choose(all, *root, anchors[*root], &deaths[*root]);
    }
    OpIds old_frees = tn_settle_choice(all);
    Emitter emitter = tn_start_changes(all);
    tn_free_at_deaths(all, &emitter, deaths);
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->of_root[*root].chosen)
            move_to(all, &emitter, buffer_op(all, *root), anchors[*root]);
    tn_emit_finish(&emitter);
    tn_erase_frees(all->body, old_frees);
}

static bool hoist_from_loops(void *state, Buffers *all)
{
    (void)state;
    hoist(all, before_loops);
    return true;
}

static bool hoist_above_merges(void *state, Buffers *all)
{
    (void)state;
    hoist(all, before_merges);
    return true;
}

static bool run_loop_hoisting(const PassRun *run)
{
    return tn_place(run,
                    (Placer){"stays in its loop", .place = hoist_from_loops, .takes_slots = true});
}

static bool run_hoisting(const PassRun *run)
{
    return tn_place(run, (Placer){"stays in its branch", .place = hoist_above_merges});
}

const Pass tn_buffer_hoisting = {
    .name = "buffer-hoisting",
    .summary = "Move allocations above the merges that they flow into",
    .run = run_hoisting,
    .statistics = {"allocations hoisted"},
};

const Pass tn_buffer_loop_hoisting = {
    .name = "buffer-loop-hoisting",
    .summary = "Move allocations, with their frees, out of loops",
    .run = run_loop_hoisting,
    .statistics = {"allocations hoisted"},
};
