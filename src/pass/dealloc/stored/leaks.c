/* leaks.c: says where the buffers of a cluster went, if no way can free them. */
#include "pass/dealloc/stored/study.h"

static const char *obstacle_of(const Study *s, const Cluster *cluster)
{
    uint32_t traits = cluster->summary.traits;
    if (traits & CLUSTER_IS_LOST)
        return "from there it may leave for code that Tenure cannot see";
    if (plan_of(s, cluster)->way == WAY_GLOBAL)
        return "that is a global, which owns only a new buffer that is stored once";
    if (traits & CLUSTER_HAS_GLOBAL)
        return "that is a global, whose elements other code may still hold";
    if (cluster->is_interface)
        return "from there it leaves for the function's caller";
    return traits & CLUSTER_GROWS_IN_PARALLEL ? "threads would have to share a list of such buffers"
                                              : "no list can be kept of such buffers here";
}

static bool has_hand_frees(const Cluster *cluster)
{
    return cluster->summary.traits & (CLUSTER_IS_FREED_BY_HAND | CLUSTER_SPARES_FREES);
}

static void warn_of_stored_buffer(const Study *s, OpId op)
{
    tn_op_report(s->unit, op, SEVERITY_WARNING,
                 "a buffer may never be freed, because '%.*s' puts it in a container, and Tenure "
                 "can neither follow nor replace the program's own frees of it; if those free it "
                 "on every path, mark its allocation with '" MANUAL_ATTR "'",
                 TEXT_ARG(op_def(s->unit, op)->name));
}

static void warn(const Study *s, const Cluster *cluster, OpId op, bool is_stored)
{
    if (has_hand_frees(cluster)) {
        warn_of_stored_buffer(s, op);
        return;
    }
    tn_op_report(s->unit, op, SEVERITY_WARNING,
                 "a buffer is never freed, because '%.*s' %s, and %s; free it by hand, or mark its "
                 "allocation with '" MANUAL_ATTR "'",
                 TEXT_ARG(op_def(s->unit, op)->name),
                 is_stored ? "puts it in a container" : "needs it after its name is gone",
                 obstacle_of(s, cluster));
    if (EXISTS(cluster->culprit) && !SAME(cluster->culprit, op))
        tn_op_report(s->unit, cluster->culprit, SEVERITY_NOTE, "Tenure loses sight of it here");
}

/* Each caller of a private function is told of the buffers that it leaves unfreed. */
static bool is_left_to_callers(const Study *s, const Cluster *cluster)
{
    const Program *program = s->stored->program;
    const Function *code = &program->calls.functions.at[s->model->function];
    return cluster->is_interface && s->model->summary->has_clusters && !code->address_taken &&
           !tn_function_is_exported(code) && function_is_called(program, s->model->function) &&
           !(cluster->summary.traits & (CLUSTER_IS_LOST | CLUSTER_HAS_GLOBAL));
}

/* The callers do not learn that an argument is stored, if that ends with the call. */
static bool is_ours_and_partly_freed(Study *s, const Cluster *cluster, uint32_t index)
{
    const Root *root = root_at(s->model->roots, index);
    bool is_ours = root->kind == ROOT_ARGUMENT
                       ? s->model->summary->arguments[root->place].is_stored_locally
                       : s->model->escapes[index].source != 0;
    return is_ours && !(cluster->summary.traits & CLUSTER_IS_MANUAL) &&
           tn_is_partly_freed(s, index);
}

static bool leaves_sources(const Study *s, const Cluster *cluster)
{
    return plan_of(s, cluster)->way >= WAY_GLOBAL && !is_left_to_callers(s, cluster) &&
           !(has_hand_frees(cluster) && cluster->summary.traits & CLUSTER_IS_MANUAL);
}

/* There is one warning for each op that takes buffers out of sight. */
void tn_warn_of_cluster(Study *s, const Cluster *cluster)
{
    const Model *model = s->model;
    bool is_global = plan_of(s, cluster)->way == WAY_GLOBAL, leaves = leaves_sources(s, cluster);
    IndexMap warned = {0};
    VEC_EACH(const uint32_t, root, cluster->members) {
        const Escape *escape = &model->escapes[*root];
        bool is_left = leaves && is_source(s, *root) && !(is_global && s->stored_at[*root]);
        if ((!is_left && !is_ours_and_partly_freed(s, cluster, *root)) ||
            (*tn_index_map_slot(s->arena, &warned, escape->capturing_op.index))++)
            continue;
        if (is_left)
            warn(s, cluster, escape->capturing_op,
                 escape->reason == CAPTURED_BY_STORE || escape->reason == CAPTURED_BY_CALLEE);
        else
            warn_of_stored_buffer(s, escape->capturing_op);
        if (EXISTS(root_op(model->roots, *root)))
            tn_op_report(s->unit, root_op(model->roots, *root), SEVERITY_NOTE,
                         "the buffer comes from here");
    }
    VEC_EACH(const OpId, call, cluster->calls) {
        ClusterSummary callee = model_callee(model, *call)->cluster;
        if (leaves && callee.lists && !(callee.traits & (CLUSTER_IS_LOST | CLUSTER_HAS_GLOBAL)) &&
            !tn_index_map_get(&warned, call->index))
            warn(s, cluster, *call, true);
    }
}
