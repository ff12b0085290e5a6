/* escape.c: starts each root's flags from its origin and its uses, and spreads them along the
 * graph. A buffer is unmanaged, from its allocation on, if it may be captured or may reach a free
 * that has to stay. A free has to stay if it may reach a buffer that is not managed. The two feed
 * each other, and each root's flags only grow, so one worklist settles them in linear time. */
#include "memory/uses.h"

static void add_feed(Model *model, uint32_t from, uint32_t to)
{
    if (from)
        VEC_PUSH(model->arena, model->feeds, (Arc){from, to});
}

/* Two results that may be one buffer escape together, so they feed each other. */
static void add_same_result(Model *model, uint32_t root, OpId call, uint32_t place)
{
    uint32_t other = root_of(model->roots, op_result(model->unit, call, place));
    add_feed(model, other, root);
    if (other)
        add_feed(model, root, other);
}

static void add_argument(Model *model, uint32_t result, ValueId argument)
{
    add_feed(model, root_of(model->roots, argument), result);
    if (tn_is_proper_view(model->roots, argument))
        model->escapes[result].flags |= HOLDS_VIEW;
}

static void start_call_result(Model *model, uint32_t root)
{
    const Unit *u = model->unit;
    OpId call = root_op(model->roots, root);
    uint32_t place = root_at(model->roots, root)->place;
    const Summary *callee = model_callee(model, call);
    const ResultSummary *result = tn_result_summary(callee, place);
    Escape *escape = &model->escapes[root];
    model->has_shifts |= callee->has_shifts;
    if (!type_is_memref(op_result_type(u, call, place)) || (callee->keeps_abi && result->is_manual))
        escape->source = 0;
    else if (callee->is_unseen)
        escape->source = heap_for(model->program, op_result_type(u, call, place));
    else
        escape->source = result->allocators;
    /* Unseen code knows the buffers that it returns as well as those that it is given. */
    bool is_exposed = result->exposed || (callee->is_unseen && !u->ctx->unknown_ops_borrow);
    escape->flags |= (result->outside ? HOLDS_UNMANAGED : 0) |
                     (result->is_manual ? HOLDS_UNMANAGED | HOLDS_MANUAL : 0) |
                     (is_exposed ? ESCAPE_EXPOSED : 0) | (result->is_shared ? ESCAPE_SHARED : 0) |
                     (result->is_view || callee->is_unseen ? HOLDS_VIEW : 0);
    for (uint32_t earlier = place;
         callee->is_unseen && type_is_memref(op_result_type(u, call, place)) && earlier-- > 0;) {
        if (type_is_buffer(op_result_type(u, call, earlier))) {
            add_same_result(model, root, call, earlier);
            break;
        }
    }
    uint32_t first = tn_op_group(u, call, op_def(u, call)->arguments).first;
    VEC_EACH(const Claim, claim, result->claims) {
        if (claim->truth != NEVER && claim->kind == CLAIM_ARGUMENT)
            add_argument(model, root, op_operand(u, call, first + claim->other));
        else if (claim->truth != NEVER && claim->kind == CLAIM_RESULT)
            add_same_result(model, root, call, claim->other);
    }
}

/* No free is due for such memory from this function, whatever becomes of it. */
static bool is_borrowed(const Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    OpId op = root_op(model->roots, index);
    if (root->kind == ROOT_OUTSIDE)
        return EXISTS(op) && ref_exists(op_def(model->unit, op)->pointer);
    return root->kind == ROOT_ARGUMENT ||
           (root->kind == ROOT_ALLOCATION && !root->resource->free.size);
}

/* No valid program frees a slot or a global, so a free of a merge is not meant for those. Only
 * deallocation can act on that, since it alone places conditional frees. */
static bool is_lent(const Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    if (model->program->purpose != FOR_DEALLOCATION)
        return true;
    if (root->kind == ROOT_ARGUMENT)
        return !model->summary->spares_arguments;
    return root->kind == ROOT_ALLOCATION && !text_is(root->resource->name, "stack");
}

/* Its ops have no order, so there is no last use. */
static bool is_in_graph_region(const Model *model, uint32_t root)
{
    const Scope *scope = node_at(model->flow, root_node(model->roots, root))->scope;
    const RegionDef *region = tn_region_def(model->unit, scope->region);
    return region && region->flags & REGION_GRAPH;
}

static void start_root(Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    Escape *escape = &model->escapes[index];
    const Type *type = value_type(model->unit, root->value);
    if (root->kind == ROOT_ALLOCATION && type_is_memref(type))
        escape->source = allocator_set(
            model->program,
            tn_allocator_for(model->unit, root_op(model->roots, index), root->resource, type));
    if (root->kind == ROOT_ALLOCATION &&
        tn_op_exposes_new_buffers(model->unit, root_op(model->roots, index)))
        escape->flags |= ESCAPE_EXPOSED;
    if (root->kind == ROOT_RESULT)
        start_call_result(model, index);
    else if (is_borrowed(model, index))
        escape->flags |= HOLDS_BORROWED | (is_lent(model, index) ? HOLDS_LENT : 0);
    else if (root_is_open(root) || (root->kind == ROOT_ALLOCATION && !escape->source))
        escape->flags |= HOLDS_UNMANAGED;
    if (root->kind == ROOT_ALLOCATION &&
        tn_resource_is_swept(context_registry(model->unit->ctx), root->resource))
        escape->flags |= ESCAPE_UNTRACKED;
    /* Memory in another space may be one buffer for many threads, though each allocates it. */
    if ((root->kind == ROOT_ALLOCATION || root->kind == ROOT_RESULT) && type_is_memref(type) &&
        memref_space(type))
        escape->flags |= ESCAPE_SHARED;
    if (root->takes_view)
        escape->flags |= HOLDS_VIEW;
    if (escape->source && op_is_manual(model->unit, root_op(model->roots, index)))
        escape->flags |= ESCAPE_BY_HAND;
    if (escape->source && !model_is_function(model) && is_in_graph_region(model, index))
        tn_capture(model, index, root_op(model->roots, index), CAPTURED_BY_GRAPH);
}

/* A hook may say that a result of no declared origin is new. Its uses have been followed by now as
 * those of any such result, which may be a view of an operand. A task may not have made it yet. */
static void offer_for_adoption(Model *model)
{
    const Unit *u = model->unit;
    for (uint32_t index = 1; index < model->roots->all.count; index++) {
        Root *root = &model->roots->all.at[index];
        OpId op = root_op(model->roots, index);
        const Type *type = value_type(u, root->value);
        if (root->kind != ROOT_OUTSIDE || !EXISTS(op) || !op_def(u, op)->deallocator ||
            !type_is_memref(type) || tn_root_alias(model->roots, index) ||
            task_completion(&model->tasks, op))
            continue;
        root->kind = ROOT_ALLOCATION;
        root->resource = tn_heap_allocator(u->ctx, type).resource;
        model->escapes[index].source = heap_for(model->program, type);
        model->escapes[index].flags |= ROOT_IS_ADOPTED;
    }
}

typedef struct {
    uint32_t future;    /* the one whose search has reached the root */
    Allocators sources; /* of a future: what its own search found */
} Making;

/* A future owns its buffer only if that is always made in the task, for it alone, and by one
 * allocator. Tasks mark disjoint roots, or stop where they meet, so all the searches together are
 * linear. */
static bool is_made_for(Model *model, uint32_t future, Making *making)
{
    uint32_t start = model->flow->op_times[root_op(model->roots, future).index];
    Allocators sources = 0;
    Indices work = {0};
    VEC_PUSH(model->arena, work, future);
    while (work.count) {
        IndexList feeders = list_of(&model->graph.predecessors, VEC_POP(work));
        for (uint32_t i = 0; i < feeders.count; i++) {
            uint32_t root = feeders.at[i];
            if (making[root].future == future)
                continue;
            sources |= model->escapes[root].source | making[root].sources;
            if (making[root].future || root_at(model->roots, root)->time <= start ||
                has_several(sources))
                return false;
            making[root].future = future;
            if (root_at(model->roots, root)->kind != ROOT_FUTURE)
                VEC_PUSH(model->arena, work, root);
        }
    }
    making[future].sources = sources;
    return list_of(&model->graph.predecessors, future).count;
}

static void start_futures(Model *model)
{
    Making *making =
        model->tasks.by_op ? ARENA_ARRAY(model->arena, Making, model->roots->all.count) : NULL;
    for (uint32_t root = 1; making && root < model->roots->all.count; root++)
        if (root_at(model->roots, root)->kind == ROOT_FUTURE && !is_made_for(model, root, making))
            model->escapes[root].flags |= HOLDS_UNMANAGED;
}

static void draw_conclusions(Model *model, uint32_t root)
{
    Escape *escape = &model->escapes[root];
    uint32_t flags = escape->flags;
    uint32_t keeps_resize = model->summary->expands_resizes ? HOLDS_UNMANAGED : HOLDS_FOREIGN;
    if ((flags & HOLDS_UNMANAGED && flags & ROOT_IS_FREED) ||
        (flags & keeps_resize && flags & ESCAPE_RESIZED) ||
        (flags & HOLDS_MANUAL && flags & ROOT_MUST_BE_OWNED))
        escape->flags |= ESCAPE_RELEASED;
    if (flags & HOLDS_FOREIGN && root_at(model->roots, root)->kind == ROOT_FUTURE)
        tn_capture(model, root, root_op(model->roots, root), CAPTURED_BY_OP);
    if (escape->source && escape->flags & ESCAPE_UNMANAGED)
        escape->flags |= HOLDS_UNMANAGED | (escape->flags & ESCAPE_RELEASED ? HOLDS_MANUAL : 0);
    if (root_at(model->roots, root)->kind == ROOT_ARGUMENT && escape->flags & ESCAPE_UNMANAGED)
        escape->flags |= HOLDS_UNMANAGED;
    if (flags & ESCAPE_EXPOSED)
        escape->flags |= HOLDS_EXPOSED;
    if (escape->flags != flags)
        draw_conclusions(model, root);
}

static void spread(Model *model, Indices *work, uint32_t from, IndexList neighbours, uint32_t kinds)
{
    const Escape *source = &model->escapes[from];
    for (uint32_t i = 0; i < neighbours.count; i++) {
        uint32_t to = neighbours.at[i], news = source->flags & kinds & ~model->escapes[to].flags;
        if (news & ESCAPE_LOST)
            tn_capture(model, to, source->capturing_op, source->reason);
        else if (news & ESCAPE_CAPTURED)
            tn_capture_in_sight(model, to, source->capturing_op, source->reason);
        model->escapes[to].flags |= news;
        if (news)
            VEC_PUSH(model->arena, *work, to);
    }
}

static void settle_flags(Model *model)
{
    Indices work = {0};
    for (uint32_t root = model->roots->all.count; root-- > 1;)
        if (model->escapes[root].flags)
            VEC_PUSH(model->arena, work, root);
    while (work.count) {
        uint32_t root = VEC_POP(work);
        draw_conclusions(model, root);
        spread(model, &work, root, list_of(&model->graph.predecessors, root), ESCAPE_BACKWARD);
        spread(model, &work, root, list_of(&model->graph.successors, root), HOLDS_FORWARD);
    }
}

/* A free of a slot or a global by its own name is a fault, which is not to be hidden. */
static bool has_to_stay(const Model *model, const InputFree *found, bool trusts_guards)
{
    if (!(model->escapes[found->root].flags & HOLDS_UNOWNED))
        return is_borrowed(model, found->root) &&
               root_at(model->roots, found->root)->kind != ROOT_ARGUMENT;
    return !trusts_guards || !tn_free_is_guarded(model, found);
}

/* True if the flags have news. A free that no guard can save is left to the worklist. */
static bool judge_free(Model *model, InputFree *found, bool trusts_guards)
{
    Escape *escape = &model->escapes[found->root];
    if (found->stays || op_has_trait(model->unit, found->op, TRAIT_RESIZES))
        return false;
    trusts_guards &= EXISTS(op_parent(model->unit, found->op));
    found->stays = has_to_stay(model, found, trusts_guards);
    bool has_news = found->stays && !(escape->flags & ESCAPE_RELEASED);
    escape->flags |= (found->stays ? ESCAPE_RELEASED : 0) | (trusts_guards ? 0 : ROOT_IS_FREED);
    return has_news;
}

/* One free that stays may spoil the guard of another. After a few rounds none is trusted, which
 * keeps the cost linear. */
static void settle_frees(Model *model)
{
    enum { MOST_ROUNDS = 4 };
    bool has_news = true, places_frees = model->program->purpose == FOR_DEALLOCATION;
    for (uint32_t round = 0; has_news; round++) {
        has_news = false;
        VEC_EACH(InputFree, found, model->frees)
            has_news |= judge_free(model, found, places_frees && round < MOST_ROUNDS);
        if (has_news)
            settle_flags(model);
    }
}

static void settle_allocators(Model *model)
{
    Indices work = {0};
    for (uint32_t root = model->roots->all.count; root-- > 1;) {
        Escape *escape = &model->escapes[root];
        escape->allocators = escape->flags & ESCAPE_UNMANAGED ? 0 : escape->source;
        if (escape->allocators && list_of(&model->graph.successors, root).count)
            VEC_PUSH(model->arena, work, root);
    }
    while (work.count) {
        uint32_t root = VEC_POP(work);
        IndexList fed = list_of(&model->graph.successors, root);
        for (uint32_t i = 0; i < fed.count; i++) {
            Allocators *set = &model->escapes[fed.at[i]].allocators;
            if (model->escapes[root].allocators & ~*set)
                VEC_PUSH(model->arena, work, fed.at[i]);
            *set |= model->escapes[root].allocators;
        }
    }
}

void tn_find_escapes(Model *model)
{
    Arena *arena = model->arena;
    model->has_shifts = model->roots->has_shifts;
    uint32_t count = model->roots->all.count;
    model->escapes = ARENA_ARRAY(arena, Escape, count);
    VEC_EACH(const Arc, feed, model->roots->feeds)
        add_feed(model, feed->from, feed->to);
    VEC_DROP(arena, model->roots->feeds);
    for (uint32_t root = 1; root < count; root++)
        start_root(model, root);
    tn_find_uses(model);
    if (model->has_hooks)
        offer_for_adoption(model);
    model->graph = tn_graph(arena, count, model->feeds);
    start_futures(model);
    settle_flags(model);
    settle_frees(model);
    settle_allocators(model);
}
