/* flow.c: flattens a function's regions and branches into one graph, in O(ops), with no recursion.
 *
 * A block is cut into nodes at each op with regions. That op's declared flow gives its junctions,
 * and its regions wait on a stack until the enclosing region is done:
 *
 *     A; scf.if %c { B } else { C }; D       A -> entry junction -> B, C -> exit junction -> D
 *
 * Every arc is its source's only one or its target's, so whatever must happen on an arc has a node
 * to go in. Last, the reached nodes are given their times, in reverse postorder. */
#include "analysis/flow.h"

/* A region whose blocks are still to be read. */
typedef struct {
    Scope *scope;
    uint32_t junction; /* where control goes when it ends, or NO_NODE */
    bool carries;      /* whether values go along */
} PendingRegion;

typedef struct {
    Arena *arena;
    const Unit *unit;
    Flow *flow;
    Arcs arcs;
    VEC(Span) spans; /* for one branch at a time */
    VEC(PendingRegion) pending;
    uint32_t moment_count; /* beside those at which nodes start */
} Builder;

static uint32_t add_node(Builder *b, NodeKind kind, OpId op, const Scope *scope)
{
    VEC_PUSH(b->arena, b->flow->nodes,
             (Node){.kind = kind, .op = op, .scope = scope, .meet = NO_NODE});
    return b->flow->nodes.count - 1;
}

static Node *node(const Builder *b, uint32_t index)
{
    return &b->flow->nodes.at[index];
}

static void add_arc(Builder *b, uint32_t from, uint32_t to)
{
    VEC_PUSH(b->arena, b->arcs, (Arc){from, to});
}

static void set_passed(Builder *b, uint32_t from, Span passed)
{
    node(b, from)->has_sender = true;
    node(b, from)->passed = passed;
}

/* The block's last `count` arguments become the node's parameters. */
static void set_block_params(Builder *b, uint32_t target, uint32_t meet, uint32_t count)
{
    ValueIds arguments = block_at(b->unit, node(b, target)->block)->arguments;
    node(b, target)->meet = meet;
    node(b, target)->params = (Span){b->flow->params.count, count};
    for (uint32_t i = arguments.count - count; i < arguments.count; i++)
        VEC_PUSH(b->arena, b->flow->params, arguments.at[i]);
}

/* Makes a node for each block, and returns that of the entry. */
static uint32_t open_region(Builder *b, PendingRegion region, bool seals)
{
    uint32_t entry = b->flow->nodes.count;
    region.scope->sealed = seals ? entry : region.scope->sealed;
    FOR_EACH_BLOCK(block, b->unit, region.scope->region) {
        uint32_t head = add_node(b, NODE_BLOCK, (OpId){0}, region.scope);
        node(b, head)->block = block;
        b->flow->block_nodes[block.index] = head;
        if (head != entry)
            set_block_params(b, head, head, block_argument_count(b->unit, block));
    }
    VEC_PUSH(b->arena, b->pending, region);
    return entry;
}

bool tn_op_follows_its_flow(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; def->entry && i < op_region_count(u, op); i++) {
        const RegionDef *region = tn_op_region_def(def, i);
        if (region->flags & (REGION_PARALLEL | REGION_LATER | REGION_NO_TERMINATOR))
            return false;
        if (!EXISTS(op_entry_block(u, op, i)) &&
            (!region->terminator.size || region->next != FLOW_TO_EXIT || op_result_count(u, op) ||
             ref_exists(def->entry_operands)))
            return false;
        FOR_EACH_BLOCK(block, u, op_region(u, op, i)) {
            OpId last = block_at(u, block)->last;
            if ((!op_has_trait(u, last, TRAIT_DEFINED) || op_def(u, last)->is_rigid) &&
                !op_successor_count(u, last))
                return false;
        }
    }
    return def->entry && !def->is_rigid;
}

/* The targets of each junction of an op. Edges that share a target share a junction. */
typedef struct {
    FlowTargets targets[MAX_REGION_DEFS + 1];
    uint32_t widths[MAX_REGION_DEFS + 1]; /* how many values each carries */
    uint32_t count, first;
} Junctions;

static void add_targets(Junctions *all, FlowTargets targets)
{
    for (uint32_t i = all->count; i-- > 0;) {
        if (all->targets[i] & targets) {
            targets |= all->targets[i];
            all->targets[i] = all->targets[--all->count];
        }
    }
    if (targets)
        all->targets[all->count++] = targets;
}

static uint32_t junction_for(const Junctions *all, FlowTargets targets)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (all->targets[i] & targets)
            return all->first + i;
    return NO_NODE;
}

static void set_width(Junctions *all, FlowTargets targets, uint32_t width)
{
    if (targets)
        all->widths[junction_for(all, targets) - all->first] = width;
}

static Junctions declared_junctions(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    Junctions all = {0};
    add_targets(&all, def->entry);
    VEC_EACH(const RegionDef, region, def->regions)
        add_targets(&all, region->next);
    set_width(&all, def->entry, tn_op_group(u, op, def->entry_operands).count);
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i)) {
            OpId last = block_at(u, block)->last;
            if (ref_exists(op_def(u, last)->yields))
                set_width(&all, tn_op_region_def(def, i)->next,
                          tn_op_group(u, last, op_def(u, last)->yields).count);
        }
    }
    return all;
}

static void link_region(Builder *b, uint32_t after, uint32_t place, const Junctions *all,
                        bool carries)
{
    const Unit *u = b->unit;
    OpId op = node(b, after)->op;
    const OpDef *def = op_def(u, op);
    const RegionDef *region = tn_op_region_def(def, place);
    uint32_t from = carries ? junction_for(all, 2U << (region - def->regions.at)) : all->first;
    uint32_t to = carries ? junction_for(all, region->next) : all->first;

    Scope *scope = &b->flow->scopes[op_region(u, op, place).index];
    *scope = *node(b, after)->scope;
    scope->region = op_region(u, op, place);
    scope->depth++;
    scope->after = after;
    if (!carries || region->flags & REGION_STRAIGHT)
        scope->pinned = after;

    uint32_t entry = NO_NODE;
    if (EXISTS(op_entry_block(u, op, place))) {
        entry = open_region(b, (PendingRegion){scope, to, carries}, !(def->traits & TRAIT_DEFINED));
        if (carries && from != NO_NODE)
            set_block_params(b, entry, from, all->widths[from - all->first]);
    } else if (carries) {
        entry = add_node(b, NODE_EMPTY_REGION, op, scope);
        add_arc(b, entry, to);
    }
    if (entry != NO_NODE)
        node(b, entry)->place = place & (MAX_IDS - 1);
    if (entry != NO_NODE && from != NO_NODE)
        add_arc(b, from, entry);
}

/* Ends `before` at an op with regions, and returns the node that follows the op. */
static uint32_t add_region_op(Builder *b, uint32_t before, OpId op)
{
    const Unit *u = b->unit;
    const OpDef *def = op_def(u, op);
    bool carries = tn_op_follows_its_flow(u, op);
    Junctions all = carries ? declared_junctions(u, op) : (Junctions){{UINT32_MAX}, .count = 1};
    const Scope *scope = node(b, before)->scope;
    all.first = b->flow->nodes.count;
    for (uint32_t i = 0; i < all.count; i++)
        add_node(b, NODE_JUNCTION, op, scope);
    uint32_t after = add_node(b, NODE_AFTER, op, scope);
    b->flow->splits_block[op.index] = true;
    node(b, after)->block = node(b, before)->block;

    node(b, before)->closed = true;
    add_arc(b, before, carries ? junction_for(&all, def->entry) : all.first);
    if (carries)
        set_passed(b, before, tn_op_group(u, op, def->entry_operands));
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        link_region(b, after, i, &all, carries);
    uint32_t exit = junction_for(&all, FLOW_TO_EXIT);
    if (exit == NO_NODE)
        return after;
    add_arc(b, exit, after);
    node(b, after)->meet = carries ? exit : NO_NODE;
    node(b, after)->params = (Span){b->flow->params.count, carries ? op_result_count(u, op) : 0};
    for (uint32_t i = 0; i < node(b, after)->params.count; i++)
        VEC_PUSH(b->arena, b->flow->params, op_result(u, op, i));
    return after;
}

static void add_branches(Builder *b, uint32_t from, OpId branch)
{
    const Unit *u = b->unit;
    uint32_t count = op_successor_count(u, branch);
    while (b->spans.count < count)
        VEC_PUSH(b->arena, b->spans, (Span){0});
    Span *spans = b->spans.at;
    bool declared = tn_op_successor_operands(u, branch, spans);
    bool is_direct =
        declared && count == 1 && SAME(node(b, from)->last, branch) && !op_region_count(u, branch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = from;
        if (!is_direct) {
            edge = add_node(b, NODE_EDGE, branch, node(b, from)->scope);
            node(b, edge)->place = i & (MAX_IDS - 1);
            b->moment_count++;
            add_arc(b, from, edge);
        }
        if (declared)
            set_passed(b, edge, spans[i]);
        add_arc(b, edge, b->flow->block_nodes[op_successor(u, branch, i).index]);
    }
}

static void add_block(Builder *b, BlockId block, const PendingRegion *region)
{
    const Unit *u = b->unit;
    uint32_t current = b->flow->block_nodes[block.index];
    FOR_EACH_OP(op, u, block) {
        node(b, current)->last = op;
        b->moment_count++;
        if (op_region_count(u, op) && op_body(u, op) == u)
            current = add_region_op(b, current, op);
    }
    OpId last = block_at(u, block)->last;
    const OpDef *def = EXISTS(last) ? op_def(u, last) : NULL;
    node(b, current)->closed =
        def && (def->traits & TRAIT_TERMINATOR || !(def->traits & TRAIT_DEFINED));
    if (def && op_successor_count(u, last)) {
        add_branches(b, current, last);
    } else if (region->junction != NO_NODE && !region->carries) {
        add_arc(b, current, region->junction);
    } else if (region->junction != NO_NODE && def && ref_exists(def->yields)) {
        set_passed(b, current, tn_op_group(u, last, def->yields));
        add_arc(b, current, region->junction);
    }
}

/* Taking the newest first visits the regions in preorder. */
static void add_regions(Builder *b)
{
    VEC(const Scope *) visited = {0};
    while (b->pending.count) {
        PendingRegion region = VEC_POP(b->pending);
        region.scope->nest = (Span){visited.count, 1};
        VEC_PUSH(b->arena, visited, region.scope);
        FOR_EACH_BLOCK(block, b->unit, region.scope->region)
            add_block(b, block, &region);
    }
    while (visited.count > 1) {
        const Scope *scope = VEC_POP(visited);
        b->flow->scopes[node(b, scope->after)->scope->region.index].nest.count += scope->nest.count;
    }
    VEC_DROP(b->arena, visited);
    VEC_DROP(b->arena, b->pending);
}

static void add_moment(Builder *b, uint32_t index, OpId op)
{
    if (b->flow->moments.count == MAX_TIMES)
        tn_heap_exhausted(b->arena->heap);
    b->flow->op_times[op.index] = EXISTS(op) ? b->flow->moments.count : 0;
    VEC_PUSH(b->arena, b->flow->moments, (Moment){index, op});
}

static void number_moments(Builder *b)
{
    Flow *flow = b->flow;
    VEC_RESERVE(b->arena, flow->moments, b->moment_count + flow->nodes.count);
    add_moment(b, NO_NODE, (OpId){0});
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        uint32_t index = flow->tree.order[i];
        Node *run = node(b, index);
        OpId first = tn_node_first(flow, run);
        run->start = flow->moments.count;
        add_moment(b, index, (OpId){0});
        for (OpId op = first; EXISTS(op);) {
            add_moment(b, index, op);
            op = SAME(op, run->last) ? (OpId){0} : op_next(b->unit, op);
        }
        if (run->kind == NODE_EDGE) {
            add_moment(b, index, (OpId){0});
            run->closed = true;
        }
        run->end = flow->moments.count - 1;
    }
}

Flow *tn_flow_build(Arena *arena, const Unit *u, RegionId body)
{
    Flow *flow = ARENA_NEW(arena, Flow);
    flow->unit = u;
    flow->op_times = ARENA_ARRAY(arena, uint32_t, u->ops.limit);
    flow->splits_block = ARENA_ARRAY(arena, bool, u->ops.limit);
    flow->block_nodes = ARENA_ARRAY(arena, uint32_t, u->blocks.limit);
    Builder b = {.arena = arena, .unit = u, .flow = flow, .moment_count = 1};
    flow->scopes = ARENA_ARRAY(arena, Scope, u->regions.limit);
    flow->scopes[body.index] = (Scope){body, .after = NO_NODE, .pinned = NO_NODE};
    VEC_RESERVE(arena, flow->nodes,
                u->blocks.limit + 2 * u->regions.limit); /* and more for edges */
    open_region(&b, (PendingRegion){&flow->scopes[body.index], NO_NODE, false}, true);
    add_regions(&b);
    VEC_SHRINK(arena, flow->nodes);
    flow->graph = tn_graph(arena, flow->nodes.count, b.arcs);
    VEC_DROP(arena, b.arcs);
    for (uint32_t index = 0; index < flow->nodes.count; index++) {
        IndexList before = node_predecessors(flow, index);
        for (uint32_t i = 0; i < before.count; i++)
            node(&b, before.at[i])->slot = i;
    }
    flow->tree = tn_dominators(arena, &flow->graph);
    number_moments(&b);
    return flow;
}
