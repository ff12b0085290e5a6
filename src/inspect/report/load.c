/* load.c: adds up, for each time, the buffers whose intervals cover it. The intervals and the sets
 * that share their bytes are the model's, so the largest sum is the load that the planner packs.
 *
 * An interval cannot say how many buffers a loop carries at once, and the planner leaves those
 * alone. They have a load of their own, which the paths then bound. */
#include "base/order.h"
#include "inspect/report/trace.h"
#include "pack/pack.h"

/* An arena's tenants stand for it, unless the program also uses it as a whole. */
static bool is_in_load(const Tracer *t, const Site *site, const Life *life)
{
    const Survey *survey = t->survey;
    if (site->kind == SITE_TENANT)
        return life_of(t, site->arena)->is_counted && !life_of(t, site->arena)->is_in_load;
    return life->is_counted && (!site->has_tenants || survey->is_accessed[site->root]);
}

/* A callee has written its result by the time that it returns. A buffer that something may keep is
 * needed until it is freed. */
static void find_interval(const Tracer *t, const Site *site, Life *life)
{
    Model *model = t->survey->model;
    Interval interval = tn_model_intervals(model)[site->root];
    life->first_use = interval.first;
    life->last_use = interval.last;
    if (site->kind == SITE_RESULT && interval.first >= site->time)
        life->first_use = site->time;
    if (model->escapes[site->root].flags & ESCAPE_CAPTURED && site->kind != SITE_TENANT)
        life->last_use =
            max_u32(interval.last, life->is_freed ? life->end : model->flow->moments.count - 1);
}

/* Marks each root that may hold a loop-carried buffer. */
static const bool *find_carriers(const Tracer *t)
{
    Model *model = t->survey->model;
    bool *carries = ARENA_ARRAY(t->arena, bool, model->roots->all.count);
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        Holders holders = tn_is_loop_carried(model, root) ? tn_holders(model, root) : (Holders){0};
        for (uint32_t i = 0; i < holders.count; i++)
            carries[holders.at[i]] = true;
    }
    return carries;
}

/* One item stands for each set of buffers that exclude one another. An idle op is one step, which
 * gets the largest load of any time inside it. */
static int64_t *add_up(const Tracer *t, const bool *chosen, bool of_carried)
{
    const Survey *survey = t->survey;
    uint32_t times = survey->flow->moments.count, roots = survey->roots->all.count;
    uint32_t *leaders = tn_find_sharing(t->arena, survey->model, chosen);
    PackItem *items = ARENA_ARRAY(t->arena, PackItem, roots);
    for (uint32_t i = 1; i < survey->sites.count; i++) {
        const Site *site = &survey->sites.at[i];
        const Life *life = life_of(t, i);
        if (life->is_carried != of_carried || !life->is_in_load || site->kind == SITE_MERGE)
            continue;
        PackItem *item = &items[tn_set_find(leaders, site->root)];
        item->lower =
            min_i64(item->lower ? item->lower : times, counted_from(t, site, life->first_use));
        item->upper = max_i64(item->upper, life->last_use + 1);
        item->size = max_i64(item->size, life->size.bytes);
    }
    uint64_t *changes = ARENA_ARRAY(t->arena, uint64_t, times + 1), load = 0;
    for (uint32_t root = 1; root < roots; root++) {
        changes[items[root].lower] += (uint64_t)items[root].size << of_carried;
        changes[items[root].upper] -= (uint64_t)items[root].size << of_carried;
    }
    int64_t *loads = ARENA_ARRAY(t->arena, int64_t, times);
    for (uint32_t time = 1; time < times; time++) {
        load += changes[time];
        loads[survey->step_times[time]] = max_i64(loads[survey->step_times[time]], capped(load));
    }
    return loads;
}

void tn_find_loads(Tracer *t)
{
    const Survey *survey = t->survey;
    const bool *carries = find_carriers(t);
    bool *chosen = ARENA_ARRAY(t->arena, bool, survey->roots->all.count);
    for (uint32_t i = 1; i < survey->sites.count; i++) {
        const Site *site = &survey->sites.at[i];
        Life *life = life_of(t, i);
        if (site->kind == SITE_CALL && site->callee != NO_NODE)
            t->has_unsized_arena |= t->traces[site->callee].least > t->traces[site->callee].peak;
        if (!site->root)
            continue;
        t->has_unsized_arena |=
            site->has_tenants && life->is_counted && life->size.caveats & TN_UNKNOWN_SIZE;
        find_interval(t, site, life);
        life->is_in_load = life->first_use && is_in_load(t, site, life);
        Holders holders = tn_holders(survey->model, site->root);
        for (uint32_t k = 0; site->kind != SITE_TENANT && k < holders.count; k++)
            life->is_carried |= carries[holders.at[k]];
        chosen[site->root] |= life->is_in_load && !life->is_carried && site->kind != SITE_MERGE;
    }
    t->loads[0] = add_up(t, chosen, false);
    t->loads[1] = add_up(t, chosen, true);
    for (uint32_t time = 1; time < survey->flow->moments.count; time++)
        t->trace->least = max_i64(t->trace->least, t->loads[0][time]);
}
