/* carried.c: finds the buffers that a loop carries for just one iteration, so that two places are
 * enough for all of their runs.
 *
 *     %first = memref.alloc()                          place 1
 *     scf.for ... iter_args(%state = %first) {
 *       %next = memref.alloc()                         place 0, then 1, then 0
 *       ... reads %state ...
 *       scf.yield %next
 *
 * When the allocation runs again, the last buffer is only in its carriers: here, in %state. If each
 * of those is defined anew before the run after that, and none can pass its buffer to a carrier,
 * then that buffer is dead by then. */
#include "pass/place/plan/plan.h"

enum { MOST_INPUTS = 8 };

static bool contains(Indices roots, uint32_t root)
{
    VEC_EACH(const uint32_t, other, roots)
        if (*other == root)
            return true;
    return false;
}

static Holders holders_live_at(Plan *plan, uint32_t root, uint32_t time)
{
    Buffers *all = plan->all;
    if (plan->effort <= 0)
        return (Holders){0};
    Holders found = tn_holders_live_at(all->model, &all->live, root, time);
    plan->effort -= (int64_t)found.count * all->live.live_in.count;
    return found;
}

static bool feeds_a_carrier(const Buffers *all, uint32_t carrier, Indices carriers)
{
    Holders holders = tn_holders(all->model, carrier);
    for (uint32_t i = 0; i < holders.count; i++)
        LIST_EACH(fed, list_of(&all->model->graph.successors, holders.at[i]))
            if (contains(carriers, fed))
                return true;
    return !holders.are_all;
}

/* A task, or code that Tenure cannot see, may hold a buffer for longer than any value does. */
static bool lasts_one_iteration(const Buffers *all, uint32_t root, Indices carriers)
{
    uint32_t loop = buffer_nest(all, root)->loop;
    bool does = loop != NO_NODE && !all->nesting.is_irreducible && !all->model->tasks.by_op &&
                !(all->model->escapes[root].flags & ESCAPE_EXPOSED);
    VEC_EACH(const uint32_t, carrier, carriers)
        does = does && buffer_nest(all, *carrier)->loop == loop &&
               !feeds_a_carrier(all, *carrier, carriers);
    return does;
}

/* No holder is live before the oldest is defined, so the turns can start again there. The walk has
 * a step for each loop that carries the buffer, and there are no more of those than holders. */
static uint32_t find_restart(const Buffers *all, uint32_t root)
{
    uint32_t time = buffer_time(all, root);
    while (time >= all->starts[root].first_holder) {
        uint32_t loop = nest_of(all, time)->loop;
        if (loop == NO_NODE)
            return 0;
        time = tn_way_in(all, loop);
    }
    return nest_of(all, time)->opaque == buffer_nest(all, root)->opaque ? time : 0;
}

/* Such a buffer behaves as if an iteration before the first had made it. */
static bool only_starts_off(Plan *plan, uint32_t first, uint32_t root)
{
    Buffers *all = plan->all;
    const Carried *carried = &plan->carried[root];
    uint32_t time = buffer_time(all, first);
    if (all->model->escapes[first].source != all->model->escapes[root].source ||
        time >= all->starts[root].first_holder || plan->carried[first].next ||
        all->starts[first].first_holder < time ||
        !tn_flow_is_visible(all->flow, time, buffer_time(all, root)))
        return false;
    Holders holders = holders_live_at(plan, first, buffer_time(all, root));
    for (uint32_t i = 0; i < holders.count; i++)
        if (!contains(carried->carriers, holders.at[i]))
            return false;
    return holders.are_all;
}

/* It may come through a few merges, as in a nest of loops or the two regions of a while loop. */
static void find_first(Plan *plan, uint32_t root)
{
    Carried *carried = &plan->carried[root];
    Holders merges = {{carried->carriers.at[0]}, .count = 1};
    for (uint32_t next = 0; next < merges.count; next++) {
        IndexList inputs = list_of(&plan->all->model->graph.predecessors, merges.at[next]);
        for (uint32_t i = 0; i < inputs.count && i < MOST_INPUTS && !carried->first; i++) {
            bool is_merge = root_at(plan->all->roots, inputs.at[i])->kind == ROOT_MERGE;
            if (is_merge && merges.count < MOST_INPUTS)
                merges.at[merges.count++] = inputs.at[i];
            else if (only_starts_off(plan, inputs.at[i], root))
                carried->first = inputs.at[i];
        }
    }
    if (carried->first)
        plan->carried[carried->first].next = root;
}

void tn_find_carried(Plan *plan)
{
    Buffers *all = plan->all;
    plan->carried = ARENA_ARRAY(plan->arena, Carried, all->roots->all.count);
    for (uint32_t root = 1; root < all->roots->all.count; root++) {
        if (!all->model->escapes[root].source || !tn_is_loop_carried(all->model, root))
            continue;
        Carried *carried = &plan->carried[root];
        Holders holders = holders_live_at(plan, root, buffer_time(all, root));
        for (uint32_t i = 0; i < holders.count; i++)
            VEC_PUSH(plan->arena, carried->carriers, holders.at[i]);
        if (!holders.count)
            continue;
        find_first(plan, root);
        if (lasts_one_iteration(all, root, carried->carriers))
            carried->restart = find_restart(all, root);
    }
}
