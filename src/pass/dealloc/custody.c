/* custody.c: decides which buffers the pass manages, and which it leaves alone.
 * A buffer is left alone, from its allocation on, if it may be captured or may reach a free that
 * has to stay. A free has to stay if it may reach a buffer that is not managed. The two feed each
 * other, and each root's flags only grow, so one worklist settles them in linear time. */
#include "pass/dealloc/body.h"

void tn_body_capture(Body *body, uint32_t root, OpId captor, Keeper keeper)
{
    Custody *custody = &body->custody[root];
    if (!(custody->flags & CUSTODY_CAPTURED))
        *custody = (Custody){custody->source, 0, captor, keeper, custody->flags | CUSTODY_CAPTURED};
}

static void add_feed(Body *body, uint32_t from, uint32_t to)
{
    if (from)
        VEC_PUSH(body->arena, body->feeds, (Arc){from, to});
}

/* Two results that may be one buffer share their fate, so they feed each other. */
static void add_twin(Body *body, uint32_t root, OpId call, uint32_t place)
{
    uint32_t twin = root_of(body->roots, op_result(body->unit, call, place));
    add_feed(body, twin, root);
    if (twin)
        add_feed(body, root, twin);
}

static void add_argument(Body *body, uint32_t result, ValueId argument)
{
    add_feed(body, root_of(body->roots, argument), result);
    if (tn_is_proper_view(body->roots, argument))
        body->custody[result].flags |= CUSTODY_HOLDS_VIEW;
}

static void start_call_result(Body *body, uint32_t root)
{
    const Unit *u = body->unit;
    OpId call = root_op(body->roots, root);
    uint32_t place = root_at(body->roots, root)->place;
    const Convention *callee = body_callee(body, call);
    const ResultSummary *result = tn_result_summary(callee, place);
    Custody *custody = &body->custody[root];
    body->has_shifts |= callee->has_shifts;
    if (callee->keeps_abi && result->programs)
        custody->source = 0;
    else if (callee->is_unseen)
        custody->source = heap_for(body->conventions, op_result_type(u, call, place));
    else
        custody->source = result->allocators;
    /* Unseen code knows the buffers that it returns as well as those that it is given. */
    bool is_exposed = result->exposed || (callee->is_unseen && !u->ctx->unknown_ops_borrow);
    custody->flags |= (result->outside ? CUSTODY_UNMANAGED : 0) |
                      (result->programs ? CUSTODY_UNMANAGED | CUSTODY_PROGRAMS : 0) |
                      (is_exposed ? CUSTODY_EXPOSED : 0) |
                      (result->is_view || callee->is_unseen ? CUSTODY_HOLDS_VIEW : 0);
    for (uint32_t earlier = place; callee->is_unseen && earlier-- > 0;) {
        if (root_of(body->roots, op_result(u, call, earlier))) {
            add_twin(body, root, call, earlier);
            break;
        }
    }
    uint32_t first = tn_op_group(u, call, op_def(u, call)->arguments).first;
    VEC_EACH(const Claim, claim, result->claims) {
        if (claim->truth != NEVER && claim->kind == CLAIM_ARGUMENT)
            add_argument(body, root, op_operand(u, call, first + claim->other));
        else if (claim->truth != NEVER && claim->kind == CLAIM_RESULT)
            add_twin(body, root, call, claim->other);
    }
}

/* No free is due for such memory from this function, whatever becomes of it. */
static bool is_borrowed(const Body *body, uint32_t index)
{
    const Root *root = root_at(body->roots, index);
    OpId op = root_op(body->roots, index);
    if (root->kind == ROOT_OUTSIDE)
        return EXISTS(op) && ref_exists(op_def(body->unit, op)->pointer);
    return root->kind == ROOT_ARGUMENT ||
           (root->kind == ROOT_ALLOCATION && !root->resource->free.size);
}

/* Its ops have no order, so there is no last use. */
static bool is_in_graph_region(const Body *body, uint32_t root)
{
    const Scope *scope = node_at(body->flow, root_node(body->roots, root))->scope;
    const RegionDef *region = tn_region_def(body->unit, scope->region);
    return region && region->flags & REGION_GRAPH;
}

static void start_root(Body *body, uint32_t index)
{
    const Root *root = root_at(body->roots, index);
    Custody *custody = &body->custody[index];
    if (root->kind == ROOT_ALLOCATION)
        custody->source =
            tn_allocator_of(body->conventions,
                            tn_allocator_for(body->unit, root_op(body->roots, index),
                                             root->resource, value_type(body->unit, root->value)));
    if (root->kind == ROOT_RESULT)
        start_call_result(body, index);
    else if (is_borrowed(body, index))
        custody->flags |= CUSTODY_BORROWED;
    else if (root_is_open(root) || (root->kind == ROOT_ALLOCATION && !custody->source))
        custody->flags |= CUSTODY_UNMANAGED;
    if (root->takes_view)
        custody->flags |= CUSTODY_HOLDS_VIEW;
    if (custody->source && is_manual(body->unit, root_op(body->roots, index)))
        custody->flags |= CUSTODY_RELEASED | CUSTODY_ENDED;
    if (custody->source && !body->is_function && is_in_graph_region(body, index))
        tn_body_capture(body, index, root_op(body->roots, index), KEPT_BY_GRAPH);
}

/* A hook may say that a result of no declared origin is new. Its uses have been followed by now as
 * those of any such result, which may be a view of an operand. A task may not have made it yet. */
static void offer_for_adoption(Body *body)
{
    const Unit *u = body->unit;
    for (uint32_t index = 1; index < body->roots->all.count; index++) {
        Root *root = &body->roots->all.at[index];
        OpId op = root_op(body->roots, index);
        const Type *type = value_type(u, root->value);
        if (root->kind != ROOT_OUTSIDE || !EXISTS(op) || !op_def(u, op)->deallocator ||
            !type_is_memref(type) || tn_root_alias(body->roots, index) ||
            task_completion(&body->tasks, op))
            continue;
        root->kind = ROOT_ALLOCATION;
        root->resource = tn_heap_allocator(u->ctx, type).resource;
        body->custody[index].source = heap_for(body->conventions, type);
        body->custody[index].flags |= CUSTODY_ADOPTED;
    }
}

typedef struct {
    uint32_t future;    /* the one whose search has reached the root */
    Allocators sources; /* of a future: what its own search found */
} Making;

/* A future owns its buffer only if that is always made in the task, for it alone, and by one
 * allocator. Tasks mark disjoint roots, or stop where they meet, so all the searches together are
 * linear. */
static bool is_made_for(Body *body, uint32_t future, Making *making)
{
    uint32_t start = body->flow->op_times[root_op(body->roots, future).index];
    Allocators sources = 0;
    Indices work = {0};
    VEC_PUSH(body->arena, work, future);
    while (work.count) {
        IndexList feeders = list_of(&body->graph.predecessors, VEC_POP(work));
        for (uint32_t i = 0; i < feeders.count; i++) {
            uint32_t root = feeders.at[i];
            if (making[root].future == future)
                continue;
            sources |= body->custody[root].source | making[root].sources;
            if (making[root].future || root_at(body->roots, root)->time <= start ||
                has_several(sources))
                return false;
            making[root].future = future;
            if (root_at(body->roots, root)->kind != ROOT_FUTURE)
                VEC_PUSH(body->arena, work, root);
        }
    }
    making[future].sources = sources;
    return list_of(&body->graph.predecessors, future).count;
}

static void start_futures(Body *body)
{
    Making *making =
        body->tasks.by_op ? ARENA_ARRAY(body->arena, Making, body->roots->all.count) : NULL;
    for (uint32_t root = 1; making && root < body->roots->all.count; root++)
        if (root_at(body->roots, root)->kind == ROOT_FUTURE && !is_made_for(body, root, making))
            body->custody[root].flags |= CUSTODY_UNMANAGED;
}

static void draw_conclusions(Body *body, uint32_t root)
{
    Custody *custody = &body->custody[root];
    uint32_t flags = custody->flags;
    uint32_t keeps_resize = body->convention->expands_resizes ? CUSTODY_UNMANAGED : CUSTODY_FOREIGN;
    if ((flags & CUSTODY_FOREIGN && flags & CUSTODY_FREED) ||
        (flags & keeps_resize && flags & CUSTODY_RESIZED) ||
        (flags & CUSTODY_PROGRAMS && flags & CUSTODY_RETURNED))
        custody->flags |= CUSTODY_RELEASED;
    if (flags & CUSTODY_FOREIGN && root_at(body->roots, root)->kind == ROOT_FUTURE)
        tn_body_capture(body, root, root_op(body->roots, root), KEPT_BY_OP);
    if (custody->source && custody->flags & CUSTODY_LEFT)
        custody->flags |=
            CUSTODY_UNMANAGED | (custody->flags & CUSTODY_RELEASED ? CUSTODY_PROGRAMS : 0);
    if (root_at(body->roots, root)->kind == ROOT_ARGUMENT && custody->flags & CUSTODY_LEFT)
        custody->flags |= CUSTODY_UNMANAGED;
    if (flags & CUSTODY_EXPOSED)
        custody->flags |= CUSTODY_HOLDS_EXPOSED;
    if (custody->flags != flags)
        draw_conclusions(body, root);
}

static void spread(Body *body, Indices *work, uint32_t from, IndexList neighbours, uint32_t kinds)
{
    const Custody *source = &body->custody[from];
    for (uint32_t i = 0; i < neighbours.count; i++) {
        uint32_t to = neighbours.at[i], news = source->flags & kinds & ~body->custody[to].flags;
        if (news & CUSTODY_CAPTURED)
            tn_body_capture(body, to, source->captor, source->keeper);
        body->custody[to].flags |= news;
        if (news)
            VEC_PUSH(body->arena, *work, to);
    }
}

static void settle_flags(Body *body)
{
    Indices work = {0};
    for (uint32_t root = body->roots->all.count; root-- > 1;)
        if (body->custody[root].flags)
            VEC_PUSH(body->arena, work, root);
    while (work.count) {
        uint32_t root = VEC_POP(work);
        draw_conclusions(body, root);
        spread(body, &work, root, list_of(&body->graph.predecessors, root), CUSTODY_BACKWARD);
        spread(body, &work, root, list_of(&body->graph.successors, root), CUSTODY_FORWARD);
    }
}

static void settle_allocators(Body *body)
{
    Indices work = {0};
    for (uint32_t root = body->roots->all.count; root-- > 1;) {
        Custody *custody = &body->custody[root];
        custody->allocators = custody->flags & CUSTODY_LEFT ? 0 : custody->source;
        if (custody->allocators && list_of(&body->graph.successors, root).count)
            VEC_PUSH(body->arena, work, root);
    }
    while (work.count) {
        uint32_t root = VEC_POP(work);
        IndexList fed = list_of(&body->graph.successors, root);
        for (uint32_t i = 0; i < fed.count; i++) {
            Allocators *set = &body->custody[fed.at[i]].allocators;
            if (body->custody[root].allocators & ~*set)
                VEC_PUSH(body->arena, work, fed.at[i]);
            *set |= body->custody[root].allocators;
        }
    }
}

static Body *study(Body start, RegionId region)
{
    Arena *arena = start.arena;
    Body *body = arena_copy(arena, &start, sizeof start);
    body->flow = tn_flow_build(arena, body->unit, region);
    body->roots = tn_roots_find(arena, body->flow);
    body->tasks = tn_tasks_find(arena, body->flow);
    body->has_shifts = body->roots->has_shifts;
    uint32_t count = body->roots->all.count;
    body->custody = ARENA_ARRAY(arena, Custody, count);
    VEC_EACH(const Arc, feed, body->roots->feeds)
        add_feed(body, feed->from, feed->to);
    VEC_DROP(arena, body->roots->feeds);
    for (uint32_t root = 1; root < count; root++)
        start_root(body, root);
    tn_body_find_uses(body);
    if (body->has_hooks)
        offer_for_adoption(body);
    body->graph = tn_graph(arena, count, body->feeds);
    start_futures(body);
    settle_flags(body);
    settle_allocators(body);
    tn_body_hold_exposed(body);
    return body;
}

Body *tn_body_study(Arena *arena, Conventions *conventions, uint32_t function)
{
    const Function *code = &conventions->calls.functions.at[function];
    Body start = {arena, conventions, &conventions->by_function[function], .is_function = true,
                  .unit = code->body};
    return study(start, op_region(code->unit, code->op, 0));
}

Body *tn_region_study(Arena *arena, Conventions *conventions, Unit *u, RegionId region)
{
    return study((Body){arena, conventions, ARENA_NEW(arena, Convention), .unit = u}, region);
}
