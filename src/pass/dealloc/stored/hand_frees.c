/* hand_frees.c: takes over from a program that frees only some of a cluster's buffers itself.
 *
 *     %x = load %list[%i]                    scf.if %c { dealloc %a }
 *     scf.if %c { dealloc %x }               else { store %a, %list[%i] }
 *
 * Such frees are *spared*: the cluster is judged as if they were not there, and they are erased, in
 * callees' versions too, only once it has a way. The invariant is that the way then frees every
 * buffer that a spared free could have taken. So a *foreign* member, which no way frees, must be
 * out of their reach; and the free of an element that comes out of memory reaches every member. */
#include "memory/always_freed.h"
#include "pass/dead_ops.h"
#include "pass/dealloc/stored/study.h"

static bool comes_from_memory(const Model *model, uint32_t root)
{
    return tn_loaded_from(model, root) || tn_is_interface_result(model, root);
}

static void note_operand(Study *s, OpId op, uint32_t operand, uint32_t *other_frees)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    uint32_t root = root_of(s->model->roots, op_operand(u, op, operand));
    Cluster *cluster = cluster_of(&s->clusters, root);
    if (!cluster)
        return;
    bool is_manual = op_is_manual(u, op), may_free = def->deallocator || is_manual;
    if (ref_exists(def->callee)) {
        uint32_t place = operand - tn_op_group(u, op, def->arguments).first;
        uint32_t callee = tn_callee(&s->stored->program->calls, u, op);
        may_free |=
            tn_argument_summary(model_callee(s->model, op), place).escapes & ESCAPE_RELEASED;
        is_manual |=
            may_free && callee != NO_NODE && s->stored->by_function[callee].has_manual_free;
    }
    other_frees[root] += may_free || def->features & (FEATURE_FREES | FEATURE_TAKES_ADDRESS);
    if (is_manual)
        cluster->summary.traits |= CLUSTER_IS_MANUAL;
}

/* By member: how many of its uses may free it, other than by a plain free that could be erased. */
static const uint32_t *count_other_frees(Study *s)
{
    const Model *model = s->model;
    uint32_t *counts = ARENA_ARRAY(s->arena, uint32_t, model->roots->all.count);
    VEC_EACH(const Moment, moment, model->flow->moments)
        for (uint32_t i = 0; EXISTS(moment->op) && i < op_operand_count(s->unit, moment->op); i++)
            note_operand(s, moment->op, i, counts);
    VEC_EACH(const InputFree, found, model->frees)
        counts[found->root] -= !op_has_trait(s->unit, found->op, TRAIT_RESIZES);
    return counts;
}

/* A merge brings in nothing of its own, and no valid program frees a slot or a global. */
static bool is_foreign(const Study *s, uint32_t index, bool callers_answer)
{
    const Model *model = s->model;
    const Root *root = root_at(model->roots, index);
    const Escape *escape = &model->escapes[index];
    OpId op = root_op(model->roots, index);
    if (comes_from_memory(model, index))
        return false;
    if (root->kind == ROOT_ARGUMENT)
        return !callers_answer;
    if (!escape->source && root->kind != ROOT_RESULT && escape->flags & HOLDS_BORROWED &&
        !(escape->flags & HOLDS_UNMANAGED) && EXISTS(op) && !root->has_unknown_input)
        return escape->flags & ESCAPE_RELEASED;
    if (root->kind == ROOT_RESULT) {
        const ResultSummary *result = tn_result_summary(model_callee(model, op), root->place);
        if (result->outside || result->is_manual)
            return true;
    }
    return root_is_open(root) || (root->kind == ROOT_ALLOCATION && !escape->source) ||
           escape->flags & (ESCAPE_LOST | ROOT_IS_ADOPTED) ||
           (EXISTS(op) && op_is_manual(s->unit, op));
}

static bool callers_answer_for(const Study *s, const Cluster *cluster)
{
    return cluster->is_interface && s->model->summary->has_clusters;
}

/* A member that keeps some free of its own is foreign too, as is one that may be given a buffer
 * which is lost, and so is in no cluster. */
static bool is_left_alone(const Study *s, uint32_t root, bool callers_answer)
{
    LIST_EACH(feeder, list_of(&s->model->graph.predecessors, root))
        if (!cluster_of(&s->clusters, feeder))
            return true;
    return s->model->escapes[root].flags & ESCAPE_RELEASED || is_foreign(s, root, callers_answer);
}

bool tn_is_partly_freed(Study *s, uint32_t root)
{
    const Escape *escape = &s->model->escapes[root];
    OpId op = root_op(s->model->roots, root);
    return (escape->flags & ESCAPE_UNMANAGED) == ESCAPE_UNMANAGED &&
           (escape->reason == CAPTURED_BY_STORE || escape->reason == CAPTURED_BY_CALLEE) &&
           !(EXISTS(op) && op_is_manual(s->unit, op)) &&
           !tn_is_always_freed(s->model, &s->live, root);
}

static bool has_only_plain_frees(const Study *s, uint32_t root, const uint32_t *other_frees)
{
    const Model *model = s->model;
    return !other_frees[root] && !(model->escapes[root].flags & ESCAPE_RETURNED) &&
           !list_of(&model->graph.successors, root).count &&
           !list_of(&model->graph.predecessors, root).count;
}

/* Whether the root may be each of many buffers in turn, as far as this function can tell. */
static bool may_stand_for_many(Study *s, const Cluster *cluster, uint32_t root)
{
    return cluster->is_interface || !s->model->escapes[root].source ||
           tn_most_runs(s, root_at(s->model->roots, root)->time) == MANY_RUNS;
}

static void spare(Study *s, Cluster *cluster, uint32_t root)
{
    s->model->escapes[root].flags &= ~(Escapes)(ESCAPE_RELEASED | HOLDS_MANUAL);
    cluster->summary.traits |= CLUSTER_SPARES_FREES;
    if (tn_plan_final_frees(s, cluster, root))
        return;
    if (may_stand_for_many(s, cluster, root))
        cluster->summary.traits |= CLUSTER_PUTS_OFF_FREES;
    LIST_EACH(op, list_of(&tn_model_lifetimes(s->model)->frees, root))
        VEC_PUSH(s->arena, plan_of(s, cluster)->spared, (OpId){op});
}

/* False if a free of some element has to stay, here or in a callee. */
static bool can_spare_elements(const Study *s, const Cluster *cluster, const uint32_t *other_frees)
{
    VEC_EACH(const OpId, call, cluster->calls) {
        uint32_t traits = model_callee(s->model, *call)->cluster.traits;
        if (traits & CLUSTER_IS_FREED_BY_HAND ||
            (traits & CLUSTER_SPARES_FREES && op_is_manual(s->unit, *call)))
            return false;
    }
    VEC_EACH(const uint32_t, root, cluster->members)
        if (s->model->escapes[*root].flags & ESCAPE_RELEASED &&
            comes_from_memory(s->model, *root) && !has_only_plain_frees(s, *root, other_frees))
            return false;
    return true;
}

/* A buffer that is always freed is best left to the program, which frees it sooner. But a container
 * that is freed with its elements has to outlast them, to own them. */
static bool is_worth_sparing(Study *s, const Cluster *cluster, uint32_t root)
{
    return comes_from_memory(s->model, root) || tn_is_partly_freed(s, root) ||
           (root_is_container(s->model, root) && cluster->summary.traits & CLUSTER_FREES_ELEMENTS);
}

static void spare_members(Study *s, Cluster *cluster, const uint32_t *other_frees)
{
    VEC_EACH(const uint32_t, root, cluster->members)
        if (s->model->escapes[*root].flags & ESCAPE_RELEASED &&
            has_only_plain_frees(s, *root, other_frees) &&
            !is_foreign(s, *root, callers_answer_for(s, cluster)) &&
            is_worth_sparing(s, cluster, *root))
            spare(s, cluster, *root);
}

/* What a callee may free is ESCAPE_FREED, whether or not that free is spared. */
static bool callee_spares(const Study *s, const Cluster *cluster)
{
    VEC_EACH(const OpId, call, cluster->calls)
        if (model_callee(s->model, *call)->cluster.traits & CLUSTER_SPARES_FREES)
            return true;
    return false;
}

/* Sparing a root's frees has taken ESCAPE_RELEASED from it, and has left ESCAPE_FREED. */
static bool may_reach_spared_free(const Study *s, uint32_t root, bool some_callee_spares)
{
    Escapes flags = s->model->escapes[root].flags;
    return flags & ESCAPE_FREED && (some_callee_spares || !(flags & ESCAPE_RELEASED));
}

bool tn_may_spare_foreign(const Study *s, const Cluster *cluster, bool callers_answer)
{
    uint32_t traits = cluster->summary.traits;
    if (!(traits & CLUSTER_SPARES_FREES))
        return false;
    bool reaches_all = traits & CLUSTER_FREES_ELEMENTS, calls = callee_spares(s, cluster);
    VEC_EACH(const uint32_t, root, cluster->members) {
        bool is_stored = s->model->escapes[*root].flags & ESCAPE_CAPTURED;
        if ((may_reach_spared_free(s, *root, calls) || (reaches_all && is_stored)) &&
            is_left_alone(s, *root, callers_answer))
            return true;
    }
    return reaches_all && traits & CLUSTER_HOLDS_FOREIGN;
}

/* Whether an element, or a result that callers take for one, may be foreign on this root's account.
 */
static bool may_hand_out_foreign(const Study *s, uint32_t root, bool callers_answer)
{
    return s->model->escapes[root].flags & (ESCAPE_CAPTURED | ESCAPE_RETURNED) &&
           is_left_alone(s, root, callers_answer);
}

static void judge_cluster(Study *s, Cluster *cluster, const uint32_t *other_frees)
{
    uint32_t *traits = &cluster->summary.traits;
    Escapes freeing = callee_spares(s, cluster) ? ESCAPE_FREED : ESCAPE_RELEASED;
    VEC_EACH(const uint32_t, root, cluster->members)
        if (s->model->escapes[*root].flags & freeing && comes_from_memory(s->model, *root))
            *traits |= CLUSTER_FREES_ELEMENTS;
    if (*traits & (CLUSTER_IS_LOST | CLUSTER_HAS_GLOBAL))
        return;
    if (!can_spare_elements(s, cluster, other_frees)) {
        *traits |= CLUSTER_IS_FREED_BY_HAND;
        return;
    }
    *traits &= ~(uint32_t)CLUSTER_IS_FREED_BY_HAND;
    spare_members(s, cluster, other_frees);
    bool callers_answer = callers_answer_for(s, cluster);
    VEC_EACH(const uint32_t, root, cluster->members)
        if (may_hand_out_foreign(s, *root, callers_answer))
            *traits |= CLUSTER_HOLDS_FOREIGN;
    if (tn_may_spare_foreign(s, cluster, callers_answer))
        *traits |= CLUSTER_IS_FREED_BY_HAND;
}

void tn_judge_hand_frees(Study *s)
{
    const uint32_t *other_frees = count_other_frees(s);
    VEC_EACH(Cluster, cluster, s->clusters.all)
        judge_cluster(s, cluster, other_frees);
}

void tn_erase_spared_frees(const Study *s)
{
    OpIds frees = {0};
    VEC_EACH(const Cluster, cluster, s->clusters.all) {
        const ClusterPlan *plan = plan_of(s, cluster);
        for (uint32_t i = 0; plan->way < WAY_GLOBAL && i < plan->spared.count; i++)
            VEC_PUSH(s->arena, frees, plan->spared.at[i]);
        for (uint32_t i = 0; plan->way == WAY_OWNING && i < plan->final_frees.count; i++)
            VEC_PUSH(s->arena, frees, plan->final_frees.at[i]);
    }
    if (frees.count)
        tn_erase_frees(s->unit, frees);
}
