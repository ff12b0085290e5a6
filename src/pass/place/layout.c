/* layout.c: turns buffers into the packer's items, one plan for each allocator. */
#include "base/order.h"
#include "pass/place/plan.h"

/* An empty buffer takes a byte, since a program may compare its address with another's. */
static PackItem item_for(const Buffers *all, uint32_t root)
{
    Interval interval = tn_model_intervals(all->model)[root];
    int64_t size = tn_buffer_bytes(all, root);
    bool is_heap = tn_buffer_allocator(all, root).resource == heap_resource(all->unit->ctx);
    int64_t natural =
        tn_natural_alignment(all->model, buffer_type(all, root), is_heap ? MALLOC_ALIGNMENT : size);
    return (PackItem){interval.first, interval.last + 1, max_i64(size, 1),
                      .alignment = max_i64(natural, root_at(all->roots, root)->alignment)};
}

static void widen(PackItem *item, PackItem other)
{
    item->lower = other.lower < item->lower ? other.lower : item->lower;
    item->upper = max_i64(item->upper, other.upper);
    item->size = max_i64(item->size, other.size);
    item->alignment = max_i64(item->alignment, other.alignment);
}

/* There are at most MAX_ALLOCATORS plans. */
static Plan *plan_for(Arena *arena, Plans *plans, Allocator allocator)
{
    VEC_EACH(Plan, plan, *plans)
        if (allocator_equal(plan->allocator, allocator))
            return plan;
    VEC_PUSH(arena, *plans, (Plan){.allocator = allocator});
    return &VEC_LAST(*plans);
}

Plans tn_lay_out(Buffers *all)
{
    uint32_t *leaders = tn_find_sharing(all->arena, all->model, all->chosen);
    uint32_t *places = ARENA_ARRAY(all->arena, uint32_t, all->roots->all.count); /* plus one */
    Plans plans = {0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!all->chosen[*root])
            continue;
        Plan *plan = plan_for(all->arena, &plans, tn_buffer_allocator(all, *root));
        PackItem item = item_for(all, *root);
        uint32_t *place = &places[tn_set_find(leaders, *root)];
        if (!*place) {
            VEC_PUSH(all->arena, plan->items, item);
            *place = plan->items.count;
        }
        widen(&plan->items.at[*place - 1], item);
        VEC_PUSH(all->arena, plan->tenants, (Tenant){*root, *place - 1});
        plan->alignment = max_i64(plan->alignment, item.alignment);
        plan->last_time = (uint32_t)max_i64(plan->last_time, item.upper - 1);
    }
    return plans;
}
