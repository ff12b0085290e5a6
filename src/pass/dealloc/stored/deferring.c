/* deferring.c: frees a cluster's buffers all together, once nothing that may lead to one is live.
 *
 *     %list = memref.alloc()               call @list_open(%list)
 *     scf.for ... {
 *       %a = memref.alloc()                call @list_add(%true, %list, %a)
 *       store %a, %tape[%i]
 *     }
 *     use(load %tape[%j])                  call @list_close(%list)
 *
 * A buffer goes on a list once, where it is made or at a miss (final_frees.c), so it does not
 * matter where else it goes, nor how often. The lists are opened at a place that dominates every
 * member, so no member can be live there from an earlier iteration. A callee that makes such
 * buffers is given the lists.
 *
 * A cluster that can make only one buffer, such as a box that a helper fills, needs no array. It
 * *keeps* that buffer in a cell on the stack, and so asks the heap for nothing. */
#include "analysis/loops.h"
#include "base/order.h"
#include "pass/dealloc/stored/study.h"

/* A program that frees some of many buffers may be freeing nearly all. A list that took over from
 * it would then grow where the program did not. */
bool tn_can_defer(const Cluster *cluster)
{
    uint32_t traits = cluster->summary.traits;
    if (traits & CLUSTER_MAKES_MANY && traits & (CLUSTER_FREES_ELEMENTS | CLUSTER_PUTS_OFF_FREES))
        return false;
    return !(traits & (CLUSTER_IS_LOST | CLUSTER_IS_FREED_BY_HAND | CLUSTER_HAS_GLOBAL |
                       CLUSTER_CANNOT_DEFER | CLUSTER_GROWS_IN_PARALLEL));
}

/* The kind of list for a source, or MAX_LIST_KINDS if there can be none. */
static uint32_t kind_for(const Study *s, uint32_t root)
{
    Stored *stored = s->stored;
    Allocators source = s->model->escapes[root].source;
    Allocator allocator = stored->program->allocators->at[first_allocator(source)];
    if (has_several(source) ||
        !tn_spaces_may_agree(s->unit->ctx, memref_space(root_type(s, root)), allocator.space))
        return MAX_LIST_KINDS;
    ListKind wanted = {tn_base_type(s->unit->ctx, allocator, root_type(s, root)),
                       first_allocator(source)};
    uint32_t kind = 0;
    while (kind < stored->kinds.count && (stored->kinds.at[kind].element != wanted.element ||
                                          stored->kinds.at[kind].allocator != wanted.allocator))
        kind++;
    if (kind == stored->kinds.count && kind < MAX_LIST_KINDS)
        VEC_PUSH(stored->arena, stored->kinds, wanted);
    return kind;
}

/* Two results of unseen code may be one buffer, and only a hook knows whether its result is new. */
static void judge_source(const Study *s, Cluster *cluster, uint32_t index)
{
    const Model *model = s->model;
    const Root *root = root_at(model->roots, index);
    uint32_t kind = kind_for(s, index);
    bool may_repeat = root->kind == ROOT_RESULT &&
                      model_callee(model, root_op(model->roots, index))->is_unseen &&
                      list_of(&model->graph.predecessors, index).count;
    cluster->summary.lists |= (uint64_t)1 << kind % MAX_LIST_KINDS;
    if (kind == MAX_LIST_KINDS || may_repeat || model->escapes[index].flags & ROOT_IS_ADOPTED ||
        !tn_flow_has_room(model->flow, root->time))
        cluster->summary.traits |= CLUSTER_CANNOT_DEFER;
}

/* An argument, a global or a slot that is only stored keeps nothing on a list alive. */
static bool may_lead_to_list(const Study *s, uint32_t root)
{
    const Model *model = s->model;
    return root_is_container(model, root) || model->escapes[root].source ||
           list_of(&model->graph.predecessors, root).count || tn_loaded_from(model, root) ||
           tn_is_interface_result(model, root);
}

/* The last time in the block of this one at which an op can be put. */
static uint32_t end_of_block(const Flow *flow, uint32_t time)
{
    BlockId block = node_at_time(flow, time)->block;
    uint32_t last = EXISTS(block) ? flow->op_times[block_at(flow->unit, block)->last.index] : 0;
    return max_u32(time, last && !tn_flow_has_room(flow, last) ? last - 1 : last);
}

/* A returned member is copied just before. Unseen code may use an exposed one for as long as MLIR
 * would keep it, which is to the end of its block. */
static void add_need(const Study *s, const Cluster *cluster, Indices *needs, uint32_t time)
{
    const Flow *flow = s->model->flow;
    OpId op = op_at_time(flow, time);
    if (EXISTS(op) && ref_exists(op_def(s->unit, op)->returns))
        time--;
    VEC_PUSH(s->arena, *needs, time);
    if (cluster->summary.traits & CLUSTER_IS_EXPOSED)
        VEC_PUSH(s->arena, *needs, end_of_block(flow, time));
}

static Indices find_needs(Study *s, const Cluster *cluster)
{
    Indices needs = {0};
    VEC_EACH(const uint32_t, root, cluster->members) {
        if (!may_lead_to_list(s, *root))
            continue;
        add_need(s, cluster, &needs, root_at(s->model->roots, *root)->time);
        LIST_EACH(time, list_of(&tn_model_lifetimes(s->model)->uses, *root))
            add_need(s, cluster, &needs, time);
        LIST_EACH(time, list_of(&s->distant_uses, *root))
            add_need(s, cluster, &needs, time);
        VEC_EACH(const uint32_t, time, s->misses[*root])
            add_need(s, cluster, &needs, *time);
    }
    VEC_EACH(const OpId, call, cluster->calls)
        add_need(s, cluster, &needs, s->model->flow->op_times[call->index]);
    VEC_EACH(const OpId, spared, plan_of(s, cluster)->spared)
        if (cluster->summary.traits & CLUSTER_IS_EXPOSED)
            add_need(s, cluster, &needs, s->model->flow->op_times[spared->index]);
    tn_sort_indices(needs);
    return needs;
}

/* The nearest time in an earlier node whose values can be seen from this one. */
static uint32_t time_above(const Flow *flow, uint32_t below)
{
    for (uint32_t at = flow->tree.parent[node_of_time(flow, below)]; at != NO_NODE;
         at = flow->tree.parent[at]) {
        const Node *node = node_at(flow, at);
        uint32_t time = node->closed && node->end > node->start ? node->end - 1 : node->end;
        if (EXISTS(node->block) && tn_flow_has_room(flow, time) &&
            tn_flow_is_visible(flow, time, below))
            return time;
    }
    return node_at(flow, 0)->start;
}

/* The search only climbs, so it takes one walk up the dominator tree in all. */
static uint32_t find_opening(const Flow *flow, Indices needs)
{
    uint32_t first = needs.at[0], entry = node_at(flow, 0)->start;
    uint32_t time = first > node_at_time(flow, first)->start ? first - 1 : time_above(flow, first);
    VEC_EACH(const uint32_t, need, needs)
        while (time != entry && !tn_flow_is_visible(flow, time, *need))
            time = time_above(flow, time);
    return time;
}

/* The nearest op around this time that only borrows, and whose region another thread may run. */
static uint32_t thread_at(const Flow *flow, uint32_t time)
{
    uint32_t pinned = pinned_at(flow, time);
    while (pinned != NO_NODE && tn_region_runs_once(flow->unit, node_at(flow, pinned)->op, 0) &&
           !tn_op_has_timing(flow->unit, node_at(flow, pinned)->op))
        pinned = node_at(flow, pinned)->scope->pinned;
    return pinned;
}

static bool grows_in_parallel(const Study *s, const Cluster *cluster, uint32_t opening)
{
    const Flow *flow = s->model->flow;
    uint32_t own = thread_at(flow, opening);
    bool does = false;
    VEC_EACH(const uint32_t, root, cluster->members)
        does |=
            is_source(s, *root) && thread_at(flow, root_at(s->model->roots, *root)->time) != own;
    VEC_EACH(const OpId, call, cluster->calls)
        does |= model_callee(s->model, *call)->cluster.lists &&
                thread_at(flow, flow->op_times[call->index]) != own;
    return does;
}

static bool plan_closings(Study *s, ClusterPlan *plan, Indices needs)
{
    Indices ends = tn_find_ends(s, plan->opening, needs);
    VEC_EACH(const uint32_t, end, ends) {
        if (!tn_flow_has_room(s->model->flow, *end))
            return false;
        VEC_PUSH(s->arena, plan->closings, *end);
    }
    return true;
}

/* Dropping a container would free what it contains too. */
bool tn_can_keep(Study *s, const Cluster *cluster)
{
    const Type *element = s->stored->kinds.at[__builtin_ctzll(cluster->summary.lists)].element;
    return !(cluster->summary.traits & CLUSTER_MAKES_SEVERAL) && !type_is_container(element) &&
           tn_has_empty_mark(s->unit->ctx, element) && !s->restores_stack &&
           op_plays(s->unit->parent, s->unit->owner, "function") &&
           tn_runs_once_in_a_call(s, plan_of(s, cluster)->opening);
}

void tn_judge_deferring(Study *s, Cluster *cluster)
{
    ClusterPlan *plan = plan_of(s, cluster);
    VEC_EACH(const uint32_t, root, cluster->members)
        if (is_source(s, *root))
            judge_source(s, cluster, *root);
    if (!cluster->summary.lists || !tn_can_defer(cluster))
        return;
    tn_count_buffers(s, cluster);
    const Flow *flow = s->model->flow;
    Indices needs = find_needs(s, cluster);
    plan->opening = needs.count ? find_opening(flow, needs) : node_at(flow, 0)->start;
    if (grows_in_parallel(s, cluster,
                          cluster->is_interface ? node_at(flow, 0)->start : plan->opening))
        cluster->summary.traits |= CLUSTER_GROWS_IN_PARALLEL;
    if (s->model->forks || (!cluster->shares_containers && !plan_closings(s, plan, needs)))
        cluster->summary.traits |= CLUSTER_CANNOT_DEFER;
}

static OpId call_for_kind(Study *s, Builder *b, HelperKind helper, uint32_t kind,
                          ValueIds arguments)
{
    Stored *stored = s->stored;
    return tn_call_helper(&stored->helpers, b, helper,
                          stored->program->allocators->at[stored->kinds.at[kind].allocator],
                          arguments);
}

/* A slot at the function's start lasts for the whole call, whatever scopes follow. */
static ValueId new_list(Study *s, Builder *b, Way way, uint32_t kind)
{
    const Type *type = list_type_for(s, way, kind);
    if (way != WAY_KEEPING)
        return tn_build_allocation(b, tn_heap_allocator(s->unit->ctx, type), type, (ValueIds){0},
                                   0);
    Builder start = {s->unit, cursor_at_start(s->unit, node_at(s->model->flow, 0)->block),
                     b->cause};
    Resource stack = {.allocate = tn_role(b, "slot")->name};
    return tn_build_allocation(&start, (Allocator){.resource = &stack}, type, (ValueIds){0}, 0);
}

static void open_lists(Study *s, Builder b, Way way, uint64_t kinds, ValueId *lists)
{
    for (; kinds; kinds &= kinds - 1) {
        uint32_t kind = (uint32_t)__builtin_ctzll(kinds);
        lists[kind] = tn_named(&b, new_list(s, &b, way, kind), "list");
        call_for_kind(s, &b, way == WAY_KEEPING ? HELPER_CLEAR : HELPER_LIST_OPEN, kind,
                      one_value(&lists[kind]));
    }
}

static void close_lists(Study *s, Builder b, Way way, uint64_t kinds, ValueId *lists)
{
    for (; kinds; kinds &= kinds - 1) {
        uint32_t kind = (uint32_t)__builtin_ctzll(kinds);
        call_for_kind(s, &b, way == WAY_KEEPING ? HELPER_DRAIN : HELPER_LIST_CLOSE, kind,
                      one_value(&lists[kind]));
    }
}

static void add_to_list(Study *s, Emitter *e, Way way, uint32_t index, uint32_t time,
                        const ValueId *lists)
{
    Stored *stored = s->stored;
    const Root *root = root_at(s->model->roots, index);
    OpId made = root_op(s->model->roots, index);
    uint32_t kind = kind_for(s, index);
    Builder b = tn_emit_at(e, time, made);
    Allocator allocator = stored->program->allocators->at[stored->kinds.at[kind].allocator];
    ValueId flag = tn_build_constant(&b, s->unit->ctx->bool_type, true);
    ValueIds arguments = {(ValueId[]){flag, lists[kind], tn_build_base(&b, allocator, root->value)},
                          3, 3};
    OpId add =
        call_for_kind(s, &b, way == WAY_KEEPING ? HELPER_KEEP : HELPER_LIST_ADD, kind, arguments);
    if (root->kind == ROOT_RESULT)
        VEC_PUSH(stored->arena, stored->pending_flags,
                 (PendingFlag){s->unit, add, made, root->place});
}

/* The ABI would have these copied anyway, but only after the lists are closed. */
static void copy_results(Study *s, Emitter *e, const Cluster *cluster, OpId op)
{
    const Model *model = s->model;
    Span span = tn_op_group(s->unit, op, op_def(s->unit, op)->returns);
    for (uint32_t place = 0; place < span.count; place++) {
        ValueId value = op_operand(s->unit, op, span.first + place);
        if (cluster_of(&s->clusters, root_of(model->roots, value)) != cluster)
            continue;
        Builder b = tn_emit_at(e, model->flow->op_times[op.index] - 1, op);
        Allocator heap = tn_heap_allocator(s->unit->ctx, value_type(s->unit, value));
        int64_t alignment = tn_result_summary(model->summary, place)->alignment;
        tn_op_set_operand(s->unit, op, span.first + place,
                          tn_build_duplicate(&b, heap, value, alignment));
    }
}

void tn_emit_deferring(Study *s, Emitter *e, const Cluster *cluster, ValueId *lists, bool are_given)
{
    const ClusterPlan *plan = plan_of(s, cluster);
    if (!are_given)
        open_lists(s, tn_emit_at(e, plan->opening, (OpId){0}), plan->way, cluster->summary.lists,
                   lists);
    VEC_EACH(const uint32_t, root, cluster->members) {
        if (is_source(s, *root) && !s->misses[*root].count)
            add_to_list(s, e, plan->way, *root, root_at(s->model->roots, *root)->time, lists);
        VEC_EACH(const uint32_t, time, s->misses[*root])
            add_to_list(s, e, plan->way, *root, *time, lists);
    }
    if (are_given)
        return;
    for (uint32_t i = 0; cluster->is_interface && i < s->model->returns.count; i++)
        copy_results(s, e, cluster, s->model->returns.at[i]);
    VEC_EACH(const uint32_t, time, plan->closings)
        close_lists(s, tn_emit_at(e, *time, (OpId){0}), plan->way, cluster->summary.lists, lists);
}

/* The claim that says whether the caller owns a result. Under the ABI it always does. */
static Claim ownership_of(const Summary *callee, uint32_t place)
{
    const ResultSummary *result = tn_result_summary(callee, place);
    if (callee->keeps_abi)
        return (Claim){.truth = result->is_manual ? NEVER : ALWAYS};
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == CLAIM_OWNED)
            return *claim;
    return (Claim){.truth = NEVER};
}

void tn_settle_list_flags(const Stored *stored, Program *later)
{
    VEC_EACH(const PendingFlag, each, stored->pending_flags) {
        Unit *u = each->unit;
        Claim owned = ownership_of(tn_callee_summary(later, u, each->call), each->place);
        if (owned.truth == ALWAYS)
            continue;
        OpId assumed = value_defining_op(u, op_operand(u, each->add, 0));
        Builder b = {u, cursor_before(u, each->add), each->add};
        tn_op_set_operand(u, each->add, 0,
                          owned.truth == NEVER ? tn_build_constant(&b, u->ctx->bool_type, false)
                                               : op_result(u, each->call, owned.flag));
        tn_op_erase(u, assumed);
    }
}
