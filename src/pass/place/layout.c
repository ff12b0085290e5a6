/* layout.c: turns buffers into the packer's items, one plan for each allocator. */
#include "base/order.h"
#include "pass/place/plan.h"

/* Buffers that take turns in one item, and are held by nothing else up to some root. */
typedef struct {
    uint32_t leader; /* the root of one of them, or 0 */
    uint32_t first, last;
} Group;

typedef struct {
    Buffers *all;
    const Interval *intervals;
    Group *groups;     /* by root */
    uint32_t *leaders; /* a union-find of roots */
} Sharing;

/*     %m = scf.if %c { yield %a } else { yield %b }
 * Both last as long as %m, yet only one of them exists. That holds where each input is dead before
 * the next is first used, and no holder of the merge is older than it. */
static void share_among_inputs(Sharing *s, uint32_t merge)
{
    const Buffers *all = s->all;
    const Graph *feeds = &all->model->graph;
    uint32_t time = root_at(all->roots, merge)->time;
    IndexList inputs = list_of(&feeds->predecessors, merge);
    Group joined = {0};
    for (uint32_t i = 0; i < inputs.count && all->starts[merge].first_holder == time; i++) {
        Group input = s->groups[inputs.at[i]];
        if (!input.leader || input.last >= time ||
            list_of(&feeds->successors, inputs.at[i]).count != 1)
            continue;
        if (!joined.leader) {
            joined = input;
        } else if ((input.first > joined.last || input.last < joined.first) &&
                   all->model->escapes[input.leader].source ==
                       all->model->escapes[joined.leader].source) {
            tn_set_unite(s->leaders, joined.leader, input.leader);
            joined.first = input.first < joined.first ? input.first : joined.first;
            joined.last = input.last > joined.last ? input.last : joined.last;
        }
    }
    s->groups[merge] = (Group){joined.leader, joined.first, s->intervals[merge].last_direct_use};
}

static Sharing find_sharing(Buffers *all)
{
    uint32_t count = all->roots->all.count;
    Sharing s = {all, tn_model_intervals(all->model), ARENA_ARRAY(all->arena, Group, count),
                 ARENA_ARRAY(all->arena, uint32_t, count)};
    for (uint32_t root = 1; root < count; root++) {
        s.leaders[root] = root;
        if (all->chosen[root])
            s.groups[root] =
                (Group){root, s.intervals[root].first, s.intervals[root].last_direct_use};
        else if (root_at(all->roots, root)->kind == ROOT_MERGE)
            share_among_inputs(&s, root);
    }
    return s;
}

/* An empty buffer takes a byte, since a program may compare its address with another's. */
static PackItem item_for(const Sharing *s, uint32_t root)
{
    const Buffers *all = s->all;
    int64_t size = tn_buffer_bytes(all, root);
    bool is_heap = tn_buffer_allocator(all, root).resource == heap_resource(all->unit->ctx);
    int64_t natural =
        tn_natural_alignment(all->model, buffer_type(all, root), is_heap ? MALLOC_ALIGNMENT : size);
    return (PackItem){s->intervals[root].first, s->intervals[root].last + 1, max_i64(size, 1),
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
    Sharing s = find_sharing(all);
    uint32_t *places = ARENA_ARRAY(all->arena, uint32_t, all->roots->all.count); /* plus one */
    Plans plans = {0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!all->chosen[*root])
            continue;
        Plan *plan = plan_for(all->arena, &plans, tn_buffer_allocator(all, *root));
        PackItem item = item_for(&s, *root);
        uint32_t *place = &places[tn_set_find(s.leaders, *root)];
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
