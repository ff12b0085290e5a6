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

static void warn(const Study *s, const Cluster *cluster, OpId op, bool is_stored)
{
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

/* There is one warning for each op that takes buffers out of sight. */
void tn_warn_of_cluster(Study *s, const Cluster *cluster)
{
    const Model *model = s->model;
    bool is_global = plan_of(s, cluster)->way == WAY_GLOBAL;
    if (cluster->summary.traits & CLUSTER_IS_FREED_BY_HAND || is_left_to_callers(s, cluster))
        return;
    IndexMap warned = {0};
    VEC_EACH(const uint32_t, root, cluster->members) {
        const Escape *escape = &model->escapes[*root];
        if (!is_source(s, *root) || (is_global && s->stored_at[*root]) ||
            (*tn_index_map_slot(s->arena, &warned, escape->capturing_op.index))++)
            continue;
        warn(s, cluster, escape->capturing_op,
             escape->reason == CAPTURED_BY_STORE || escape->reason == CAPTURED_BY_CALLEE);
        tn_op_report(s->unit, root_op(model->roots, *root), SEVERITY_NOTE,
                     "the buffer comes from here");
    }
    VEC_EACH(const OpId, call, cluster->calls) {
        ClusterSummary callee = model_callee(model, *call)->cluster;
        if (callee.lists && !(callee.traits & (CLUSTER_IS_LOST | CLUSTER_HAS_GLOBAL)) &&
            !tn_index_map_get(&warned, call->index))
            warn(s, cluster, *call, true);
    }
}
