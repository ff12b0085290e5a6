/* pass.c: what every pass may ask of its run. */
#include "pass/pass.h"

#include "ir/team.h"
#include "memory/summary.h"

Program *tn_run_program(const PassRun *run)
{
    return tn_program(run->scratch, run->module, FOR_READING);
}

IndexMap tn_selected_units(const PassRun *run)
{
    IndexMap selected = {0};
    VEC_EACH(Unit *const, unit, run->units)
        *tn_index_map_slot(run->scratch, &selected, pointer_key(*unit)) = true;
    return selected;
}

const bool *tn_test_selected(const PassRun *run, UnitPredicate test)
{
    return tn_test_units(run->scratch, run->module, run->units.at, run->units.count, test);
}

PassRun tn_pass_for_helper(const PassRun *run, Context *helper, uint64_t *counts)
{
    PassRun own = *run;
    own.ctx = helper;
    own.scratch = tn_helper_arena(helper);
    own.counts = counts;
    return own;
}

void tn_pass_add_counts(const PassRun *run, const uint64_t *counts)
{
    for (size_t i = 0; i < MAX_PASS_STATISTICS; i++)
        if (counts[i])
            __atomic_fetch_add(&run->counts[i], counts[i], __ATOMIC_RELAXED);
}

typedef struct {
    const PassRun *run;
    Unit *const *units;
    UnitTask task;
    void *data;
} Leaves;

static uint32_t weigh_leaf(void *data, uint32_t item)
{
    return ((const Leaves *)data)->units[item]->ops.limit;
}

static void run_on_leaves(Context *helper, void *data, Span items)
{
    const Leaves *leaves = data;
    uint64_t counts[MAX_PASS_STATISTICS] = {0};
    PassRun run = tn_pass_for_helper(leaves->run, helper, counts);
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        unit_bind(leaves->units[i], helper);
        leaves->task(&run, leaves->units[i], leaves->data);
        unit_bind(leaves->units[i], leaves->run->ctx);
    }
    tn_pass_add_counts(leaves->run, counts);
}

/* A unit that holds others is taken alone, since their tasks read it. */
void tn_for_each_unit(const PassRun *run, UnitTask task, void *data)
{
    Unit *const *units = run->units.at;
    for (uint32_t first = 0, end = 1; first < run->units.count; first = end++) {
        while (end < run->units.count && !units[first]->has_inner_units &&
               !units[end]->has_inner_units)
            end++;
        Leaves leaves = {run, units + first, task, data};
        if (tn_share(run->ctx,
                     (Workload){run->module, end - first, weigh_leaf, run_on_leaves, &leaves}))
            continue;
        for (uint32_t i = first; i < end; i++)
            task(run, units[i], data);
    }
}
