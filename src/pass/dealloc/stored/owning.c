/* owning.c: containers that own their elements.
 *
 *     %list = memref.alloc()          call @clear(%list)
 *     %a = memref.alloc()             %old = load %list[%i]
 *     store %a, %list[%i]             call @drop(%old)
 *     use(load %list[%j])             call @drain(%list)
 *
 * The invariant is that each place holds either the mark of an empty one, or a heap buffer that no
 * other place has. So every stored value must be new and be stored once, and the containers form
 * trees. The top of a tree is drained when it and all that came out of it are dead. */
#include "pass/dealloc/stored/study.h"

bool tn_can_own(const Cluster *cluster)
{
    uint32_t traits = cluster->summary.traits;
    uint32_t racing = CLUSTER_IS_THREADED | CLUSTER_IS_HELD_ACROSS_WAIT;
    return (traits & racing) != racing &&
           !(traits & (CLUSTER_IS_LOST | CLUSTER_IS_FREED_BY_HAND | CLUSTER_IS_EXPOSED |
                       CLUSTER_HAS_GLOBAL | CLUSTER_MAY_SHARE));
}

/* Replacing a container frees the buffers in it too. */
static void add_hazard(Study *s, Cluster *cluster, uint32_t traits, OpId op, Indices *for_buffers,
                       Indices *for_containers)
{
    uint32_t time = s->model->flow->op_times[op.index];
    cluster->summary.traits |= traits & (CLUSTER_REPLACES_BUFFERS | CLUSTER_REPLACES_CONTAINERS);
    if (traits & (CLUSTER_REPLACES_BUFFERS | CLUSTER_REPLACES_CONTAINERS))
        VEC_PUSH(s->arena, *for_buffers, time);
    if (traits & CLUSTER_REPLACES_CONTAINERS)
        VEC_PUSH(s->arena, *for_containers, time);
}

static bool plan_replacements(Study *s, Cluster *cluster)
{
    Hazards for_buffers = {0}, for_containers = {0};
    VEC_EACH(const OpId, store, cluster->stores) {
        const Type *type = value_type(s->unit, tn_access_of(s->unit, *store).value);
        add_hazard(s, cluster,
                   type_is_container(type) ? CLUSTER_REPLACES_CONTAINERS : CLUSTER_REPLACES_BUFFERS,
                   *store, &for_buffers.stores, &for_containers.stores);
    }
    VEC_EACH(const OpId, call, cluster->calls)
        add_hazard(s, cluster, model_callee(s->model, *call)->cluster.traits, *call,
                   &for_buffers.calls, &for_containers.calls);
    return tn_plan_replacements(s, cluster, for_buffers, for_containers);
}

/* Whether the return at this time hands the whole container, once, to the caller. */
static bool is_handed_over(const Study *s, uint32_t root, uint32_t time)
{
    const Model *model = s->model;
    OpId op = op_at_time(model->flow, time);
    uint32_t count = 0;
    for (uint32_t i = 0; EXISTS(op) && i < op_operand_count(s->unit, op); i++) {
        ValueId value = op_operand(s->unit, op, i);
        if (root_of(model->roots, value) == root)
            count += tn_is_proper_view(model->roots, value) ? 2 : 1;
    }
    return count == 1 && ref_exists(op_def(s->unit, op)->returns) && model->escapes[root].source;
}

static bool plan_drains(Study *s, ClusterPlan *plan, uint32_t root)
{
    const Flow *flow = s->model->flow;
    uint32_t made = root_at(s->model->roots, root)->time;
    Indices ends = tn_find_ends(s, made, s->deep_uses[root]);
    VEC_EACH(const uint32_t, end, ends) {
        if (tn_flow_has_room(flow, *end))
            VEC_PUSH(s->arena, plan->drains, (Arc){root, *end});
        else if (!is_handed_over(s, root, *end))
            return false;
    }
    return true;
}

/* A drain may come after the container's own last use, so nothing else may end the container. */
static bool judge_top(Study *s, Cluster *cluster, uint32_t index)
{
    const Model *model = s->model;
    const Root *root = root_at(model->roots, index);
    const Escape *escape = &model->escapes[index];
    if (!root_is_container(model, index) || list_of(&model->graph.successors, index).count ||
        list_of(&s->distant_uses, index).count || escape->flags & ESCAPE_UNMANAGED)
        return false;
    if (root->kind == ROOT_ARGUMENT)
        return !(escape->flags & ESCAPE_RETURNED);
    bool is_made_here = root->kind == ROOT_ALLOCATION && (escape->source || !s->restores_stack);
    return (is_made_here || tn_is_interface_result(model, index)) &&
           plan_drains(s, plan_of(s, cluster), index);
}

static bool judge_member(Study *s, Cluster *cluster, uint32_t root)
{
    const Model *model = s->model;
    const Type *type = root_type(s, root);
    if (type_is_container(type) &&
        (type->kind != TYPE_MEMREF || memref_space(type) ||
         !tn_has_empty_mark(s->unit->ctx, type->type) ||
         !tn_flow_has_room(model->flow, root_at(model->roots, root)->time)))
        return false;
    return s->parents[root] ? !(model->escapes[root].flags & ESCAPE_RETURNED)
                            : judge_top(s, cluster, root);
}

static bool forms_trees(Study *s, Cluster *cluster)
{
    VEC_EACH(const OpId, store, cluster->stores)
        if (!tn_give_to_container(s, *store))
            return false;
    if (!tn_trace_holders(s, cluster))
        return false;
    VEC_EACH(const uint32_t, root, cluster->members)
        if (!judge_member(s, cluster, *root))
            return false;
    return true;
}

void tn_judge_owning(Study *s, Cluster *cluster)
{
    VEC_EACH(const uint32_t, root, cluster->members)
        if (s->model->escapes[*root].flags & ESCAPE_SHARED && root_is_container(s->model, *root))
            cluster->summary.traits |= CLUSTER_IS_THREADED;
    if (tn_can_own(cluster) &&
        (s->model->forks || !forms_trees(s, cluster) || !plan_replacements(s, cluster)))
        cluster->summary.traits |= CLUSTER_MAY_SHARE;
}

static void call_on(Study *s, Builder b, HelperKind kind, ValueId value)
{
    tn_call_helper(&s->stored->helpers, &b, kind,
                   tn_heap_allocator(s->unit->ctx, value_type(s->unit, value)), one_value(&value));
}

void tn_emit_owning(Study *s, Emitter *e, const Cluster *cluster)
{
    const Roots *roots = s->model->roots;
    const ClusterPlan *plan = plan_of(s, cluster);
    VEC_EACH(const uint32_t, member, cluster->members) {
        const Root *root = root_at(roots, *member);
        if (root->kind == ROOT_ALLOCATION && root_is_container(s->model, *member))
            call_on(s, tn_emit_at(e, root->time, root_op(roots, *member)), HELPER_CLEAR,
                    root->value);
    }
    VEC_EACH(const Replacement, each, plan->replacements) {
        Builder b = {s->unit, cursor_before(s->unit, each->store), each->store};
        ValueId old = tn_load_beside(&b, each->store, tn_access_of(s->unit, each->store).address);
        call_on(s, tn_emit_at(e, each->time, each->store), HELPER_DROP,
                tn_named(&b, old, "replaced"));
    }
    VEC_EACH(const Arc, drain, plan->drains)
        call_on(s, tn_emit_at(e, drain->to, root_op(roots, drain->from)), HELPER_DRAIN,
                root_at(roots, drain->from)->value);
}
