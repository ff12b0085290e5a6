/* formulas.c: adds the buffers of run-time size to each step's numbers, as the model's formulas.
 *
 *     %a = memref.alloc() : memref<128xf32>             512
 *     %b = memref.alloc(%n) : memref<?x1024xf32>        4096*%n + 512
 *     memref.dealloc %b
 *     %c = memref.alloc(%m) : memref<?xf32>             4*%m + 512
 *
 * Each counts over one run of times, on whatever path. Two formulas need not be comparable, so the
 * peak takes the larger coefficient of each product, and is a bound unless one step reaches it. */
#include "base/order.h"
#include "inspect/report/trace.h"

/* There is no formula for a site of which several buffers may exist at once. The trace has counted
 * a callee's number already, so only the rest is added. */
static Size added_by(const Tracer *t, const Site *site, Life *life, Figure figure)
{
    if (site->kind != SITE_CALL) {
        uint32_t first_holder = tn_model_starts(t->survey->model)[site->root].first_holder;
        return life->repetition.repeats && (life->piles || first_holder < site->time)
                   ? UNKNOWN_SIZE
                   : life->formula;
    }
    const Trace *callee = &t->traces[site->callee];
    Size size = callee->formulas[figure] && !(life->repetition.repeats && callee->loses_unknown)
                    ? tn_size_at_call(t->survey->model, site->op, callee->bounds[figure])
                    : UNKNOWN_SIZE;
    life->formula = figure == HELD ? size : life->formula;
    return tn_size_add(t->program->arena, size,
                       size_of_number(figure == HELD ? -callee->peak : -callee->least));
}

/* The first and the last time at which the site counts. */
static Arc times_counted(const Tracer *t, const Site *site, const Life *life, Figure figure)
{
    uint32_t end = t->survey->flow->moments.count - 1;
    if (site->kind == SITE_CALL)
        return (Arc){site->time,
                     figure == HELD && t->traces[site->callee].loses_unknown ? end : site->time};
    if (figure == NEEDED)
        return (Arc){counted_from(t, site, t->survey->step_times[life->first_use]), life->last_use};
    /* A free in some other loop may wait for that loop's last iteration. */
    const Nesting *nesting = t->survey->model->nesting;
    uint32_t loop = nest_at(nesting, t->survey->flow, max_u32(life->end, 1))->loop;
    if (!life->is_lost && life->end >= site->time && !nesting->is_irreducible &&
        (loop == NO_NODE || loop == nest_at(nesting, t->survey->flow, site->time)->loop))
        end = life->end;
    return (Arc){counted_from(t, site, site->time), end};
}

/* Returns what the sites add at each time. Clears `*is_exact` if some run may hold less. */
static Size *find_changes(const Tracer *t, Figure figure, bool *is_exact)
{
    Arena *arena = t->program->arena;
    Size *changes = ARENA_ARRAY(arena, Size, t->survey->flow->moments.count + 1);
    for (uint32_t i = 1; i < t->survey->sites.count; i++) {
        const Site *site = &t->survey->sites.at[i];
        Life *life = life_of(t, i);
        bool counts =
            figure == HELD || site->kind == SITE_CALL ? life->is_counted : life->is_in_load;
        if (!counts || !life->is_seen || !(life->size.caveats & TN_UNKNOWN_SIZE))
            continue;
        Size size = added_by(t, site, life, figure);
        Arc times = times_counted(t, site, life, figure);
        changes[times.from] = tn_size_add(arena, changes[times.from], size);
        changes[times.to + 1] = tn_size_add(arena, changes[times.to + 1],
                                            tn_size_multiply(arena, size, size_of_number(-1)));
        *is_exact &= is_sure(t->survey, site->time) &&
                     (!life->end || (is_sure(t->survey, life->end) && times.to == life->end)) &&
                     (site->kind != SITE_CALL || times.from == times.to);
    }
    return changes;
}

void tn_find_formulas(const Tracer *t, Figure figure)
{
    Arena *arena = t->program->arena;
    Trace *trace = t->trace;
    bool is_exact = true, is_reached = false;
    Size *sizes = trace->formulas[figure] = find_changes(t, figure, &is_exact);
    Size added = size_of_number(0), *bound = &trace->bounds[figure];
    int64_t fixed = figure == HELD ? trace->peak : trace->least;
    *bound = size_of_number(trace->peak == MOST_BYTES ? DYNAMIC : fixed);
    for (uint32_t time = 1; time < t->survey->flow->moments.count; time++) {
        const Level *level = &trace->levels[time];
        added = size_number(sizes[time]) ? tn_size_add(arena, added, sizes[time]) : added;
        if (!level->is_reached)
            continue;
        sizes[time] =
            tn_size_add(arena, added, size_of_number(figure == HELD ? level->held : level->needed));
        *bound = tn_size_cover(arena, *bound, sizes[time]);
    }
    for (uint32_t time = t->survey->flow->moments.count; figure == HELD && time-- > 1;) {
        const Level *level = &trace->levels[time];
        bool is_peak = level->is_reached && tn_sizes_equal(sizes[time], *bound);
        is_reached |= is_peak && is_sure(t->survey, time) && level->surely_held == level->held;
        /* With no bytes of fixed size, the numbers cannot say where the peak is. */
        if (!trace->peak && level->is_reached &&
            (is_peak || (!is_reached && size_number(sizes[time]))))
            trace->peak_time = time;
    }
    if (figure == HELD && size_is_known(*bound) && !(is_exact && is_reached))
        trace->caveats |= TN_UPPER_BOUND;
}
