/* stored.c: takes the module callees first to learn what each does to its caller's containers, and
 * then callers first, to choose a way for each cluster and edit the functions. */
#include "analysis/stack_use.h"
#include "base/order.h"
#include "memory/always_freed.h"
#include "pass/dealloc/stored/study.h"

static bool may_outlive_its_name(const Unit *u, OpId op)
{
    return op_def(u, op)->features & FEATURE_TAKES_ADDRESS || tn_op_has_timing(u, op);
}

static bool may_store_buffers(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_TAKES_ADDRESS | FEATURE_HAS_TIMING)
        if (may_outlive_its_name(u, op))
            return true;
    return tn_has_containers(u);
}

bool tn_may_need_stored(const PassRun *run)
{
    return memchr(tn_test_selected(run, may_store_buffers), true, run->units.count);
}

static void find_waits(Study *s)
{
    Stored *stored = s->stored;
    Synchronization known = tn_synchronization(stored->program);
    for (uint32_t time = 1; time < s->model->flow->moments.count; time++) {
        OpId op = op_at_time(s->model->flow, time);
        uint32_t callee = EXISTS(op) ? tn_callee(known.calls, s->unit, op) : NO_NODE;
        if (EXISTS(op) && tn_op_may_synchronize(known, s->unit, op))
            VEC_PUSH(s->arena, s->waits, time);
        if (callee != NO_NODE && stored->by_function[callee].stores_to_global)
            VEC_PUSH(s->arena, s->global_writes, time);
    }
}

static void judge_clusters(Study *s)
{
    uint32_t count = s->model->roots->all.count;
    s->plans = ARENA_ARRAY(s->arena, ClusterPlan, s->clusters.all.count);
    s->distant_uses = tn_lists_forward(s->arena, count, s->model->distant_uses);
    s->restores_stack = unit_restores_stack(s->unit);
    s->parents = ARENA_ARRAY(s->arena, uint32_t, count);
    s->stored_at = ARENA_ARRAY(s->arena, uint32_t, count);
    s->deep_uses = ARENA_ARRAY(s->arena, Indices, count);
    s->misses = ARENA_ARRAY(s->arena, Indices, count);
    find_waits(s);
    tn_judge_hand_frees(s);
    VEC_EACH(Cluster, cluster, s->clusters.all) {
        if (cluster->summary.traits & CLUSTER_HAS_GLOBAL)
            tn_judge_global(s, cluster);
        tn_judge_owning(s, cluster);
        tn_judge_deferring(s, cluster);
    }
}

/* The study lives in a scratch arena, which the caller closes. */
static Study open_study(Stored *stored, Unit *u)
{
    Study s = {stored, .unit = u, .arena = tn_scratch_open(u->ctx)};
    s.model = tn_model_build(s.arena, stored->program, u, op_region(u->parent, u->owner, 0));
    s.clusters = tn_find_clusters(s.model);
    s.live = tn_liveness(s.arena, s.model->flow);
    if (s.clusters.all.count)
        judge_clusters(&s);
    return s;
}

/* Callees first */

/* An argument that only the function's own containers hold is no longer held once it returns. In a
 * cycle of calls, that could cease to be so while the summaries grow. */
static void note_local_stores(const Study *s, const Cluster *cluster)
{
    uint32_t traits = cluster->summary.traits;
    if (cluster->is_interface || s->stored->by_function[s->model->function].is_recursive ||
        traits & (CLUSTER_IS_LOST | CLUSTER_IS_FREED_BY_HAND | CLUSTER_HAS_GLOBAL))
        return;
    VEC_EACH(const uint32_t, member, cluster->members) {
        const Root *root = root_at(s->model->roots, *member);
        if (root->kind != ROOT_ARGUMENT)
            continue;
        ArgumentSummary *argument = &s->model->summary->arguments[root->place];
        argument->is_stored_locally = true;
        argument->escapes |= traits & CLUSTER_IS_EXPOSED ? ESCAPE_EXPOSED : 0;
    }
}

static void summarize_function(Program *program, uint32_t function)
{
    Stored *stored = program->user;
    Unit *body = program->calls.functions.at[function].body;
    if (!tn_has_roots(body, OF_BUFFERS)) {
        tn_summarize_function(program, function);
        return;
    }
    Study s = open_study(stored, body);
    /* A buffer that goes beside its token needs no list. A cycle of calls comes here many times. */
    if (stored->by_function[function].is_selected && !stored->by_function[function].is_recursive &&
        tn_carry_task_buffers(s.model)) {
        tn_scratch_close(body->ctx, s.arena);
        s = open_study(stored, body);
    }
    VEC_EACH(const Cluster, cluster, s.clusters.all)
        note_local_stores(&s, cluster);
    tn_note_missed_frees(s.model, &s.live);
    stored->summarize(s.model);
    tn_summarize_clusters(&s.clusters);
    tn_scratch_close(body->ctx, s.arena);
}

static bool stores_to_global(const Unit *u)
{
    bool names_one = false, stores = false;
    for (OpId op = {0}; u && EXISTS(op = unit_next_op(u, op));) {
        names_one |= ref_exists(op_def(u, op)->pointer) && op_gives(u, op, type_is_container);
        stores |= tn_def_effect(op_def(u, op), EFFECT_WRITE) && op_takes(u, op, type_is_container);
    }
    return names_one && stores;
}

static bool has_manual_free(const Unit *u)
{
    for (OpId op = {0}; u && EXISTS(op = unit_next_op_with(u, op, FEATURE_FREES));)
        if (op_is_manual(u, op))
            return true;
    return false;
}

/* A version is internal, so it may get another convention than its original, whose summary would
 * then not describe it. */
static bool can_have_versions(const Stored *stored, uint32_t function, bool all_keep_abi)
{
    const Function *code = &stored->program->calls.functions.at[function];
    return stored->by_function[function].is_selected && !code->is_replaceable &&
           !code->body->has_inner_units && op_plays(code->unit, code->op, "function") &&
           (all_keep_abi || !stored->program->summaries[function]->keeps_abi ||
            !function_returns_memref(code->type));
}

static void start_component(Stored *stored, IndexList component, const IndexMap *selected,
                            bool all_keep_abi)
{
    const CallGraph *calls = &stored->program->calls;
    bool is_recursive = tn_component_is_recursive(calls, component), stores = false, frees = false;
    LIST_EACH(function, component) {
        stores |= stores_to_global(calls->functions.at[function].body);
        frees |= has_manual_free(calls->functions.at[function].body);
        LIST_EACH(callee, list_of(&calls->graph.successors, function)) {
            stores |= stored->by_function[callee].stores_to_global;
            frees |= stored->by_function[callee].has_manual_free;
        }
    }
    LIST_EACH(function, component) {
        const Function *code = &calls->functions.at[function];
        stored->by_function[function] = (StoredFunction){
            .is_selected = code->body && tn_index_map_get(selected, pointer_key(code->body)) &&
                           tn_index_map_get(selected, pointer_key(code->unit)),
            .is_recursive = is_recursive,
            .is_called_as_it_is = is_recursive || code->address_taken,
            .stores_to_global = stores,
            .has_manual_free = frees};
        stored->program->summaries[function]->has_clusters =
            can_have_versions(stored, function, all_keep_abi);
    }
    /* Otherwise the answer could change while the summaries grow. */
    if (is_recursive)
        tn_assume_missed_frees(stored->program, component);
}

/* Callers first */

/* The caller may share a returned container, or rely on a result being one of its arguments. */
static bool can_return_copies(const Study *s, const Cluster *cluster)
{
    const Model *model = s->model;
    VEC_EACH(const uint32_t, root, cluster->members)
        if (model->escapes[*root].flags & HOLDS_MANUAL)
            return false;
    return !cluster->shares_containers &&
           (model->summary->keeps_abi ||
            !s->stored->by_function[model->function].is_called_as_it_is);
}

static Way choose_way(Study *s, const Cluster *cluster, Way callers)
{
    if (cluster->is_interface && callers != WAY_NONE)
        return callers;
    if (cluster->summary.traits & CLUSTER_HAS_GLOBAL)
        return tn_global_can_own(s, cluster) ? WAY_GLOBAL : WAY_NONE;
    if (!cluster->summary.lists || (cluster->is_interface && !can_return_copies(s, cluster)) ||
        tn_may_spare_foreign(s, cluster, false))
        return WAY_NONE;
    if (!cluster->is_interface && tn_can_own(cluster))
        return WAY_OWNING;
    if (!tn_can_defer(cluster))
        return WAY_NONE;
    return tn_can_keep(s, cluster) ? WAY_KEEPING : WAY_DEFERRING;
}

/* A version is copied from an original that is not edited yet. */
static void choose_ways(Study *s, Way callers)
{
    VEC_EACH(const Cluster, cluster, s->clusters.all) {
        Way way = plan_of(s, cluster)->way = choose_way(s, cluster, callers);
        VEC_EACH(const OpId, call, cluster->calls)
            if (tn_callee_to_specialize(s, *call, way) != NO_NODE)
                tn_version_name(s->stored, tn_callee_to_specialize(s, *call, way), way);
    }
}

static void emit_cluster(Study *s, Emitter *e, const Cluster *cluster, bool is_callers)
{
    ValueId lists[MAX_LIST_KINDS] = {0};
    Way way = plan_of(s, cluster)->way;
    if (way_has_lists(way) && is_callers)
        tn_take_lists(s, way, s->model->summary->cluster.lists, lists);
    if (way == WAY_OWNING)
        tn_emit_owning(s, e, cluster);
    else if (way_has_lists(way))
        tn_emit_deferring(s, e, cluster, lists, is_callers);
    else if (way == WAY_GLOBAL)
        tn_emit_global(s, e, cluster);
    VEC_EACH(const OpId, call, cluster->calls)
        tn_call_version(s, *call, way, lists);
}

static void note_remaining_calls(Stored *stored, const Unit *u)
{
    CallGraph *calls = &stored->program->calls;
    for (OpId op = {0}; u && EXISTS(op = unit_next_op(u, op));)
        if (tn_callee(calls, u, op) != NO_NODE)
            stored->by_function[tn_callee(calls, u, op)].is_called_as_it_is = true;
}

/* `callers` is the way of a version, and WAY_NONE for an original. */
static void edit_function(Stored *stored, Unit *u, Way callers)
{
    Study s = open_study(stored, u);
    choose_ways(&s, callers);
    VEC_EACH(const Cluster, cluster, s.clusters.all)
        if (callers == WAY_NONE)
            tn_warn_of_cluster(&s, cluster);
    Terms terms = tn_terms(s.arena, s.model->flow);
    tn_terms_simplify(&terms, (TermIds){0});
    Emitter e = tn_emit_terms(u, &terms, (TermIds){0}, (EmitStyle){0});
    VEC_EACH(const Cluster, cluster, s.clusters.all)
        emit_cluster(&s, &e, cluster, cluster->is_interface && callers != WAY_NONE);
    tn_emit_finish(&e);
    tn_erase_spared_frees(&s);
    tn_scratch_close(u->ctx, s.arena);
}

static void edit_versions(Stored *stored)
{
    while (stored->unedited.count) {
        Version version = VEC_POP(stored->unedited);
        const Unit *outside = stored->program->calls.functions.at[version.function].unit;
        Unit *u =
            op_extra(outside, stored->by_function[version.function].versions[version.way])->body;
        edit_function(stored, u, version.way);
        note_remaining_calls(stored, u);
    }
}

static Unit *body_to_edit(const Stored *stored, uint32_t function)
{
    Unit *body = stored->program->calls.functions.at[function].body;
    return stored->by_function[function].is_selected && tn_has_roots(body, OF_BUFFERS) ? body
                                                                                       : NULL;
}

/* The functions of a cycle may need versions of each other, so those are all made first. */
static void edit_component(Stored *stored, IndexList component)
{
    LIST_EACH(function, component) {
        if (!stored->by_function[function].is_recursive || !body_to_edit(stored, function))
            continue;
        Study s = open_study(stored, body_to_edit(stored, function));
        choose_ways(&s, WAY_NONE);
        tn_scratch_close(s.unit->ctx, s.arena);
    }
    edit_versions(stored);
    LIST_EACH(function, component) {
        if (body_to_edit(stored, function))
            edit_function(stored, body_to_edit(stored, function), WAY_NONE);
        note_remaining_calls(stored, stored->program->calls.functions.at[function].body);
    }
    edit_versions(stored);
}

Stored *tn_free_stored(PassRun *run, Program *program, void (*summarize)(Model *),
                       bool all_keep_abi)
{
    CallGraph *calls = &program->calls;
    Stored *stored = program->user = ARENA_NEW(run->scratch, Stored);
    *stored =
        (Stored){run,
                 run->scratch,
                 program,
                 summarize,
                 .helpers = {run->scratch, .symbols = &calls->symbols},
                 .by_function = ARENA_ARRAY(run->scratch, StoredFunction, calls->functions.count)};
    IndexMap selected = tn_selected_units(run);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        start_component(stored, list_of(&calls->components, i), &selected, all_keep_abi);
        tn_summarize_cycle(program, list_of(&calls->components, i), summarize_function);
    }
    if (stored->cells.count)
        tn_spoil_unseen_globals(stored);
    tn_note_copied_elements(stored);
    uint32_t first_message = run->ctx->diagnostics.messages.count;
    for (uint32_t i = calls->components.node_count; i-- > 0;) {
        run->ctx->diagnostics.rank = i;
        edit_component(stored, list_of(&calls->components, i));
    }
    tn_sort_messages(&run->ctx->diagnostics, first_message);
    return stored;
}

Standing tn_pass_on_findings(const Stored *stored, Program *later, uint32_t function)
{
    const Function *code = &later->calls.functions.at[function];
    uint32_t original = tn_function_at(&stored->program->calls, (OpRef){code->unit, code->op});
    if (original == NO_NODE || !stored->by_function[original].is_selected)
        return NOT_STUDIED;
    const Summary *found = stored->program->summaries[original];
    for (uint32_t i = 0; i < found->argument_count; i++) {
        ArgumentSummary *argument = &later->summaries[function]->arguments[i];
        argument->is_stored_locally = found->arguments[i].is_stored_locally;
        if (argument->is_stored_locally)
            argument->escapes |= found->arguments[i].escapes & ESCAPE_EXPOSED;
    }
    return SAME(stored->program->calls.functions.at[original].op, code->op) ? STUDIED
                                                                            : STUDIED_VERSION;
}
