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

/* A buffer may have this many more misses than uses. Many buffers that are live across as many
 * early exits would otherwise need a call for each pair. */
enum { MOST_EXTRA_MISSES = 16 };

static Indices times_of_frees(const Study *s, uint32_t root)
{
    Indices times = {0};
    LIST_EACH(op, list_of(&tn_model_lifetimes(s->model)->frees, root))
        VEC_PUSH(s->arena, times, s->model->flow->op_times[op]);
    tn_sort_indices(times);
    return times;
}

static bool is_among(Indices sorted, uint32_t time)
{
    uint32_t place = tn_count_below((IndexList){sorted.at, sorted.count}, time);
    return place < sorted.count && sorted.at[place] == time;
}

/* False if some free is not final, or if the misses are too many or one has no room for a call. */
static bool find_misses(Study *s, uint32_t root, Indices frees, Indices *misses)
{
    Indices uses = frees;
    VEC_MOVE(s->arena, uses);
    LIST_EACH(time, list_of(&tn_model_lifetimes(s->model)->uses, root))
        VEC_PUSH(s->arena, uses, time);
    Indices ends = tn_find_ends(s, root_at(s->model->roots, root)->time, uses);
    if (ends.count > uses.count + MOST_EXTRA_MISSES)
        return false;
    VEC_EACH(const uint32_t, end, ends) {
        if (is_among(frees, *end))
            continue;
        if (!tn_flow_has_room(s->model->flow, *end))
            return false;
        VEC_PUSH(s->arena, *misses, *end);
    }
    return ends.count == misses->count + frees.count;
}

/* A final free may leave its buffer in a container, from where it may be loaded and returned. The
 * program need not use that result, but the ABI's copy would read it. So such frees go after all.
 */
bool tn_plan_final_frees(Study *s, const Cluster *cluster, uint32_t root)
{
    Indices frees = times_of_frees(s, root), misses = {0};
    if (!s->model->escapes[root].source || cluster->summary.traits & CLUSTER_FREES_ELEMENTS ||
        !frees.count || !find_misses(s, root, frees, &misses) || !misses.count)
        return false;
    bool may_be_copied =
        cluster->is_interface && s->stored->by_function[s->model->function].has_copied_elements;
    OpIds *planned =
        may_be_copied ? &plan_of(s, cluster)->spared : &plan_of(s, cluster)->final_frees;
    VEC_EACH(const uint32_t, time, frees)
        VEC_PUSH(s->arena, *planned, op_at_time(s->model->flow, *time));
    if (!may_be_copied)
        s->misses[root] = misses;
    return true;
}

static bool copies_an_element(const Program *program, uint32_t function)
{
    const Summary *summary = program->summaries[function];
    const Type *type = program->calls.functions.at[function].type;
    for (uint32_t i = 0; summary->keeps_abi && i < summary->result_count; i++)
        if (summary->results[i].joins_cluster &&
            (type->kind != TYPE_FUNCTION || !type_is_container(function_result(type, i))))
            return true;
    return false;
}

void tn_note_copied_elements(Stored *stored)
{
    const CallGraph *calls = &stored->program->calls;
    for (uint32_t i = calls->components.node_count; i-- > 0;) {
        IndexList component = list_of(&calls->components, i);
        bool are_copied = false;
        LIST_EACH(function, component) {
            are_copied |= copies_an_element(stored->program, function);
            LIST_EACH(caller, list_of(&calls->graph.predecessors, function))
                are_copied |= stored->by_function[caller].has_copied_elements;
        }
        LIST_EACH(function, component)
            stored->by_function[function].has_copied_elements = are_copied;
    }
}
