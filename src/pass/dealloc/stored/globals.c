/* globals.c: a private global that holds buffers frees the one that it replaces.
 *
 *                                      %old = load %table[]      %owned = load %table_owned[]
 *     store %new, %table[]             store %true, %table_owned[]
 *                                      call @free_if(%owned, %old)
 *
 * A second global has a flag for each place, since no initial value can mark a place as empty. Any
 * frame or thread may hold an element, so every function that names the global must show that it
 * holds none across a call that may store there, or across an op that may wait for another thread.
 * One that cannot spoils the global for all. */
#include "analysis/references.h"
#include "base/order.h"
#include "pass/build_function.h"
#include "pass/dealloc/stored/study.h"

static GlobalCell *cell_of(Stored *stored, OpRef global)
{
    uint32_t *place = tn_index_map_slot(stored->arena, &stored->cell_places,
                                        pointer_key(op_at(global.unit, global.op)));
    if (!*place) {
        VEC_PUSH(stored->arena, stored->cells,
                 (GlobalCell){.is_spoiled = !tn_symbol_is_private(global.unit, global.op)});
        *place = stored->cells.count;
    }
    return &stored->cells.at[*place - 1];
}

static void spoil_global(Stored *stored, OpRef global)
{
    cell_of(stored, global)->is_spoiled = true;
}

static bool names_followed_container(const Stored *stored, const Unit *u, OpId op)
{
    uint32_t function = tn_function_at(&stored->program->calls, (OpRef){u->parent, u->owner});
    return function != NO_NODE && stored->by_function[function].is_selected &&
           ref_exists(op_def(u, op)->pointer) && op_gives(u, op, type_is_container);
}

static void spoil_named_by(Stored *stored, References *references, const Unit *u, OpId op)
{
    const OpShape *shape = op_shape(u, op);
    for (uint32_t i = 0; i < shape->def->attrs.count; i++)
        tn_find_references(references, u, op_attr(u, op, i));
    tn_find_references(references, u, op_extra(u, op)->discardable);
    tn_find_references(references, u, op_extra(u, op)->properties);
    while (references->found.count) {
        OpRef named =
            tn_symbol_resolve(&stored->program->calls.symbols, u, op, VEC_POP(references->found));
        if (EXISTS(named.op))
            spoil_global(stored, named);
    }
}

/* Any op that the clusters do not follow may read or write a global that it names. */
void tn_spoil_unseen_globals(Stored *stored)
{
    References references = {stored->run->ctx, .arena = stored->arena};
    VEC_EACH(Unit *const, unit, stored->run->module->units) {
        for (OpId op = {0}; EXISTS((*unit)->owner) && EXISTS(op = unit_next_op(*unit, op));)
            if (!names_followed_container(stored, *unit, op))
                spoil_named_by(stored, &references, *unit, op);
    }
}

/* The one global that all the cluster's containers are, or none. */
static OpRef sole_global(const Study *s, const Cluster *cluster)
{
    OpRef sole = {0};
    VEC_EACH(const uint32_t, root, cluster->members) {
        if (!root_is_container(s->model, *root))
            continue;
        OpRef global = tn_global_of(s->model, *root);
        if (!EXISTS(global.op) || list_of(&s->model->graph.successors, *root).count ||
            (EXISTS(sole.op) && (sole.unit != global.unit || !SAME(sole.op, global.op))))
            return (OpRef){0};
        sole = global;
    }
    return sole;
}

/* A value that the place cannot own is still safe to store, unless some place may own it. */
static bool judge_store(Study *s, OpId store)
{
    const Roots *roots = s->model->roots;
    OpAccess access = tn_access_of(s->unit, store);
    uint32_t value = root_of(roots, access.value);
    OpRef global = tn_global_of(s->model, root_of(roots, access.address));
    return SAME(root_at(roots, root_of(roots, access.address))->value, access.address) &&
           global.unit == tn_symbol_around(s->unit).unit && !tn_loaded_from(s->model, value);
}

static bool keeps_to_itself(Study *s, Cluster *cluster)
{
    uint32_t doubts =
        CLUSTER_IS_LOST | CLUSTER_IS_FREED_BY_HAND | CLUSTER_IS_EXPOSED | CLUSTER_MAY_SHARE;
    if (cluster->summary.traits & doubts || cluster->is_interface || cluster->calls.count ||
        s->model->forks)
        return false;
    Hazards hazards = {.calls = s->global_writes};
    VEC_EACH(const OpId, store, cluster->stores) {
        if (!judge_store(s, *store))
            return false;
        VEC_PUSH(s->arena, hazards.stores, s->model->flow->op_times[store->index]);
    }
    IndexMap seen = {0};
    VEC_EACH(const OpId, store, cluster->stores) {
        uint32_t value = root_of(s->model->roots, tn_access_of(s->unit, *store).value);
        ++*tn_index_map_slot(s->arena, &seen, value);
    }
    VEC_EACH(const OpId, store, cluster->stores)
        if (tn_index_map_get(&seen,
                             root_of(s->model->roots, tn_access_of(s->unit, *store).value)) == 1)
            tn_give_to_container(s, *store);
    return tn_trace_holders(s, cluster) && tn_plan_replacements(s, cluster, hazards, hazards) &&
           !(cluster->summary.traits & CLUSTER_IS_HELD_ACROSS_WAIT);
}

void tn_judge_global(Study *s, Cluster *cluster)
{
    ClusterPlan *plan = plan_of(s, cluster);
    plan->global = sole_global(s, cluster);
    if (EXISTS(plan->global.op) && keeps_to_itself(s, cluster)) {
        cell_of(s->stored, plan->global);
        return;
    }
    plan->global = (OpRef){0};
    VEC_EACH(const uint32_t, root, cluster->members)
        if (EXISTS(tn_global_of(s->model, *root).op))
            spoil_global(s->stored, tn_global_of(s->model, *root));
}

bool tn_global_can_own(Study *s, const Cluster *cluster)
{
    OpRef global = plan_of(s, cluster)->global;
    return EXISTS(global.op) && !cell_of(s->stored, global)->is_spoiled;
}

static ValueId build_flags(Study *s, Builder *b, OpRef global, const Type *container)
{
    Context *ctx = s->unit->ctx;
    GlobalCell *cell = cell_of(s->stored, global);
    uint32_t rank = type_rank(container);
    const Type *type = tn_memref_type(ctx, ctx->bool_type, container->ints, rank, NULL, NULL);
    if (!cell->flags) {
        Attr all_false = {.kind = ATTR_ELEMENTS, .text = text_of("dense<false>")};
        all_false.type = tn_shaped_type(ctx, TYPE_TENSOR, ctx->bool_type, container->ints, rank);
        cell->flags = tn_fresh_symbol(&s->stored->program->calls.symbols, global, "owned");
        tn_build_private_global(global, cell->flags, type, tn_intern(ctx, &all_false));
    }
    return tn_named(b, tn_build_global_address(b, cell->flags, type), "flags");
}

void tn_emit_global(Study *s, Emitter *e, const Cluster *cluster)
{
    Unit *u = s->unit;
    const ClusterPlan *plan = plan_of(s, cluster);
    VEC_EACH(const Replacement, each, plan->replacements) {
        ValueId container = tn_access_of(u, each->store).address;
        Builder b = {u, cursor_before(u, each->store), each->store};
        ValueId flags = build_flags(s, &b, plan->global, value_type(u, container));
        ValueId owned = tn_named(&b, tn_load_beside(&b, each->store, flags), "owned");
        ValueId old = tn_named(&b, tn_load_beside(&b, each->store, container), "replaced");
        tn_store_beside(&b, each->store, flags,
                        tn_build_constant(&b, u->ctx->bool_type, each->is_owned));
        b = tn_emit_at(e, each->time, each->store);
        tn_call_helper(&s->stored->helpers, &b, HELPER_FREE_IF,
                       tn_heap_allocator(u->ctx, value_type(u, old)),
                       (ValueIds){(ValueId[]){owned, old}, 2, 2});
    }
}
