/* counts.c: tells whether one call of a function makes one of a cluster's buffers, a few, or many.
 */
#include "analysis/loops.h"
#include "base/order.h"
#include "pass/dealloc/stored/study.h"

/* Loops further out than this are not looked for, which keeps each question short. */
enum { LONGEST_CLIMB = 16 };

/* A loop of branches is in the nest's depth but is no op, and so is never accounted for. */
uint32_t tn_most_runs(Study *s, uint32_t time)
{
    const Flow *flow = s->model->flow;
    const Nesting *nesting = tn_model_nesting(s->model);
    const Nest *nest = nest_at(nesting, flow, time);
    if (nesting->is_irreducible || nest->opaque != NO_NODE)
        return MANY_RUNS;
    uint32_t loops_left = nest->depth;
    int64_t runs = 1;
    OpId op = op_at_time(flow, time);
    for (uint32_t i = 0; loops_left && i < LONGEST_CLIMB && EXISTS(op); i++) {
        op = op_parent(s->unit, op);
        if (!EXISTS(op) || !tn_def_is_loop(op_def(s->unit, op)))
            continue;
        int64_t trips = tn_trip_count(s->unit, op);
        runs = trips == DYNAMIC ? MANY_RUNS : min_i64(runs * min_i64(trips, MANY_RUNS), MANY_RUNS);
        loops_left--;
    }
    return loops_left ? MANY_RUNS : (uint32_t)runs;
}

bool tn_runs_once_in_a_call(Study *s, uint32_t time)
{
    const Nesting *nesting = tn_model_nesting(s->model);
    const Nest *nest = nest_at(nesting, s->model->flow, time);
    return !nesting->is_irreducible && !nest->depth && nest->opaque == NO_NODE;
}

/* `is_several` says that one run makes several buffers. */
static uint32_t traits_of_maker(Study *s, uint32_t time, bool is_several)
{
    if (tn_runs_once_in_a_call(s, time))
        return 0;
    bool is_many = is_several || tn_most_runs(s, time) == MANY_RUNS;
    return CLUSTER_MAKES_SEVERAL | (is_many ? CLUSTER_MAKES_MANY : 0);
}

/* A callee that makes several has said so in its own traits, which the cluster has too. */
void tn_count_buffers(Study *s, Cluster *cluster)
{
    uint32_t traits = 0, makers = 0;
    VEC_EACH(const uint32_t, root, cluster->members) {
        if (!is_source(s, *root))
            continue;
        traits |= traits_of_maker(s, root_at(s->model->roots, *root)->time, false);
        makers++;
    }
    VEC_EACH(const OpId, call, cluster->calls) {
        ClusterSummary callee = model_callee(s->model, *call)->cluster;
        if (!callee.lists)
            continue;
        traits |= traits_of_maker(s, s->model->flow->op_times[call->index],
                                  callee.traits & CLUSTER_MAKES_SEVERAL);
        makers++;
    }
    if (s->stored->by_function[s->model->function].is_recursive)
        traits |= CLUSTER_MAKES_SEVERAL | CLUSTER_MAKES_MANY;
    cluster->summary.traits |= traits | (makers != 1 ? CLUSTER_MAKES_SEVERAL : 0);
}
