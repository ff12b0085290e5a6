/* report.c: says how large an arena is, or why it is too large. */
#include <inttypes.h>
#include <stdlib.h>

#include "pass/place/plan.h"
#include "text/printer.h"

enum { COUNT_BUFFERS, COUNT_ARENAS, COUNT_BYTES, COUNT_LOAD }; /* the pass's statistics */
enum { MOST_NOTES = 10 };

typedef struct {
    int64_t size;
    uint32_t root;
} Sized;

static int largest_first(const void *a, const void *b)
{
    const Sized *left = a, *right = b;
    if (left->size != right->size)
        return left->size < right->size ? 1 : -1;
    return left->root < right->root ? -1 : left->root > right->root;
}

static void note_peak(const Buffers *all, const Plan *plan)
{
    VEC(Sized) alive = {0};
    VEC_EACH(const Tenant, tenant, plan->tenants) {
        const PackItem *item = &plan->items.at[tenant->item];
        if (item->lower <= plan->packing.busiest && plan->packing.busiest < item->upper)
            VEC_PUSH(all->arena, alive, (Sized){tn_buffer_bytes(all, tenant->root), tenant->root});
    }
    if (alive.count)
        qsort(alive.at, alive.count, sizeof(Sized), largest_first);
    for (uint32_t i = 0; i < alive.count && i < MOST_NOTES; i++)
        tn_op_report(all->unit, buffer_op(all, alive.at[i].root), SEVERITY_NOTE,
                     "%" PRId64 " bytes are alive at the peak", alive.at[i].size);
    if (alive.count > MOST_NOTES)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_NOTE,
                     "and %" PRIu32 " more buffers, none of them larger", alive.count - MOST_NOTES);
}

static const char *brief(const Buffers *all, const Attr *attr)
{
    if (attr->kind == ATTR_INTEGER)
        return tn_text_format(all->arena, "%" PRId64, attr->number).at;
    if (attr->kind == ATTR_STRING)
        return tn_text_format(all->arena, "\"%.*s\"", TEXT_ARG(attr->text)).at;
    return tn_spell(all->unit->ctx, all->arena, attr);
}

/* Tells the arenas of one function apart. Empty for the heap's own memory. */
static const char *whereabouts(const Buffers *all, Allocator allocator)
{
    Context *ctx = all->unit->ctx;
    const char *words = "";
    if (allocator.resource != heap_resource(ctx))
        words =
            tn_text_format(all->arena, " in the pool '%.*s'", TEXT_ARG(allocator.resource->name))
                .at;
    if (allocator.instance)
        words = tn_text_format(all->arena, "%s (%s)", words, brief(all, allocator.instance)).at;
    if (allocator.space)
        words =
            tn_text_format(all->arena, "%s in memory space %s", words, brief(all, allocator.space))
                .at;
    return words;
}

bool tn_refuse_plan(const Buffers *all, const Plan *plan, int64_t capacity)
{
    const Packing *packing = &plan->packing;
    if (packing->load > capacity)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_ERROR,
                     "the arena%s cannot fit in %" PRId64 " bytes: %" PRId64 " are alive at once",
                     whereabouts(all, plan->allocator), capacity, packing->load);
    else if (packing->bound > capacity)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_ERROR,
                     "the arena%s cannot fit in %" PRId64 " bytes: at most %" PRId64
                     " are alive at once, but every packing leaves gaps",
                     whereabouts(all, plan->allocator), capacity, packing->load);
    else
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_ERROR,
                     "no arena of %" PRId64 " bytes was found%s: the best has %" PRId64
                     " for a load of %" PRId64 "; a larger 'effort' may find one",
                     capacity, whereabouts(all, plan->allocator), packing->height, packing->load);
    note_peak(all, plan);
    return false;
}

void tn_report_plan(const Buffers *all, const Plan *plan)
{
    const PassRun *run = all->run;
    run->counts[COUNT_BUFFERS] += plan->tenants.count;
    run->counts[COUNT_ARENAS]++;
    run->counts[COUNT_BYTES] += (uint64_t)plan->packing.height;
    run->counts[COUNT_LOAD] += (uint64_t)plan->packing.load;
    if (run->options[PLAN_REPORT] == 0 || run->ctx->remarks)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_REMARK,
                     "an arena of %" PRId64 " bytes%s, aligned to %" PRId64 ", holds %" PRIu32
                     " buffer%s; the load is %" PRId64,
                     plan->packing.height, whereabouts(all, plan->allocator), plan->alignment,
                     plan->tenants.count, plan->tenants.count == 1 ? "" : "s", plan->packing.load);
}
