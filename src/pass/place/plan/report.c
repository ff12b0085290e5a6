/* report.c: says how large an arena is. */
#include <inttypes.h>

#include "pass/place/plan/plan.h"
#include "text/printer.h"

enum { COUNT_BUFFERS, COUNT_ARENAS, COUNT_BYTES, COUNT_LOAD }; /* the pass's statistics */

static const char *brief(const Buffers *all, const Attr *attr)
{
    if (attr->kind == ATTR_INTEGER)
        return tn_text_format(all->arena, "%" PRId64, attr->number).at;
    if (attr->kind == ATTR_STRING)
        return tn_text_format(all->arena, "\"%.*s\"", TEXT_ARG(attr->text)).at;
    return tn_spell(all->unit->ctx, all->arena, attr);
}

const char *tn_whereabouts(const Plan *plan, uint32_t place)
{
    const Buffers *all = plan->all;
    Allocator allocator = allocator_at(plan->planner, place);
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

void tn_report_group(const Plan *plan, const Group *group)
{
    const PassRun *run = plan->all->run;
    const Unit *u = plan->all->unit;
    const Packing *packing = &group->packing;
    uint32_t count = 0;
    VEC_EACH(const Member, member, group->members)
        count += member->tenant->buffers.count;
    run->counts[COUNT_BUFFERS] += count;
    run->counts[COUNT_ARENAS]++;
    run->counts[COUNT_BYTES] += group->units.count ? 0 : (uint64_t)packing->height;
    run->counts[COUNT_LOAD] += group->units.count ? 0 : (uint64_t)packing->load;
    if (run->options[PLAN_REPORT] != 0 && !run->ctx->remarks)
        return;
    const char *where = tn_whereabouts(plan, group->allocator), *plural = count == 1 ? "" : "s";
    if (group->units.count)
        tn_report_on_owner(u, SEVERITY_REMARK,
                           "an arena of run-time size%s, aligned to %" PRId64 ", holds %" PRIu32
                           " buffer%s",
                           where, group->alignment, count, plural);
    else
        tn_report_on_owner(u, SEVERITY_REMARK,
                           "an arena of %" PRId64 " bytes%s, aligned to %" PRId64 ", holds %" PRIu32
                           " buffer%s; the load is %" PRId64,
                           packing->height, where, group->alignment, count, plural, packing->load);
}
