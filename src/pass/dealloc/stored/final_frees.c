/* final_frees.c: keeps a list from holding the buffers that the program frees as it goes.
 *
 *     %a = memref.alloc()
 *     scf.if %c { dealloc %a }             This free stays,
 *     else { store %a, %tape[%i] }         and %a goes on the list only here.
 *
 * A free is *final* if no path leads from it to another use of its buffer's name. Where all of a
 * source's frees are, each path has one of them or else a *miss*: a place where the name dies
 * without one. So the buffer is freed once, whether by the program or by the list. */
#include "base/order.h"
#include "pass/dealloc/stored/study.h"

static Indices times_of_frees(const Study *s, uint32_t root)
{
    Indices times = {0};
    LIST_EACH(op, list_of(&tn_model_lifetimes(s->model)->frees, root))
        VEC_PUSH(s->arena, times, s->model->flow->op_times[op]);
    tn_sort_indices(times);
    return times;
}

static void find_range_with_frees(Study *s, uint32_t root, Indices frees)
{
    Indices times = frees;
    VEC_MOVE(s->arena, times);
    LIST_EACH(time, list_of(&tn_model_lifetimes(s->model)->uses, root))
        VEC_PUSH(s->arena, times, time);
    tn_find_range(s, root_at(s->model->roots, root)->time, times);
}

static bool is_among(Indices sorted, uint32_t time)
{
    uint32_t place = tn_count_below((IndexList){sorted.at, sorted.count}, time);
    return place < sorted.count && sorted.at[place] == time;
}

/* False if some free is not final, or some miss has no room for a call. */
static bool find_misses(Study *s, uint32_t root, Indices frees, Indices *misses)
{
    const Flow *flow = s->model->flow;
    uint32_t own = pinned_at(flow, root_at(s->model->roots, root)->time), final_count = 0;
    find_range_with_frees(s, root, frees);
    VEC_EACH(const uint32_t, end, s->live.ends) {
        if (pinned_at(flow, *end) != own)
            continue;
        if (is_among(frees, *end))
            final_count++;
        else if (tn_flow_has_room(flow, *end))
            VEC_PUSH(s->arena, *misses, *end);
        else
            return false;
    }
    return final_count == frees.count;
}

bool tn_plan_final_frees(Study *s, const Cluster *cluster, uint32_t root)
{
    Indices frees = times_of_frees(s, root), misses = {0};
    if (!s->model->escapes[root].source || cluster->summary.traits & CLUSTER_FREES_ELEMENTS ||
        !frees.count || !find_misses(s, root, frees, &misses) || !misses.count)
        return false;
    s->misses[root] = misses;
    VEC_EACH(const uint32_t, time, frees)
        VEC_PUSH(s->arena, plan_of(s, cluster)->final_frees, op_at_time(s->model->flow, *time));
    return true;
}
