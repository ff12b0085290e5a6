/* tenants.c: chooses the buffers that an arena could hold, and joins those that take one place. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* In a kernel, or in a space that only a dialect understands, each thread may be given the same
 * buffer, and to reuse its bytes would need a barrier. A declared pool is taken at its word. */
static bool may_be_shared(const Buffers *all, uint32_t root, Allocator allocator)
{
    return allocator.space && allocator.resource == heap_resource(all->unit->ctx) &&
           (allocator.space->kind == ATTR_OPAQUE || buffer_nest(all, root)->opaque != NO_NODE ||
            !tn_is_host_function(all->unit->parent, all->unit->owner));
}

bool tn_takes_alignment(const Planner *planner, uint32_t allocator)
{
    Registry *registry = context_registry(planner->run->ctx);
    Text allocate = allocator_at(planner, allocator).resource->allocate;
    return tn_def_find(tn_registry_op(registry, allocate), REF_ATTR, text_of("alignment")) >= 0;
}

static bool keeps_alignment(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    return !buffer_alignment_attr(all, root) ||
           (!buffer_has_odd_alignment(all, root) &&
            tn_takes_alignment(plan->planner, allocator_of(all, root)));
}

/* Sizes that are no dimensions may ask for any number of bytes. */
static Size bytes_of(const Buffers *all, uint32_t root)
{
    Span sizes = tn_allocation_sizes(all->unit, buffer_op(all, root));
    if (sizes.count != tn_dynamic_size_count(buffer_type(all, root)))
        return UNKNOWN_SIZE;
    Size bytes = tn_buffer_size(all->model, buffer_value(all, root), 0);
    return bytes.most < 0 ? UNKNOWN_SIZE : bytes;
}

static bool fits_an_arena(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    Context *ctx = all->unit->ctx;
    Allocator allocator = tn_buffer_allocator(all, root);
    if (memref_layout(buffer_type(all, root)))
        return tn_buffer_stays(all, root, "it has a layout");
    if (buffer_may_own_elements(all, root))
        return tn_buffer_stays(all, root, "it holds buffers, which could then not be freed");
    Size bytes = bytes_of(all, root);
    if (!size_is_known(bytes) || root_alignment(root_at(all->roots, root)) > LARGEST_BUFFER)
        return tn_buffer_stays(all, root, "its size is not known");
    if (may_be_shared(all, root, allocator))
        return tn_buffer_stays(all, root, "threads may share its memory space");
    if (!tn_can_duplicate(ctx, allocator, arena_type(ctx, allocator, bytes.count ? DYNAMIC : 1)))
        return tn_buffer_stays(all, root, "its pool cannot allocate bytes");
    return keeps_alignment(plan, root) ||
           tn_buffer_stays(all, root, "an arena could not keep its alignment");
}

static bool is_in_undeclared_op(const Buffers *all, uint32_t root)
{
    uint32_t opaque = buffer_nest(all, root)->opaque;
    return opaque != NO_NODE &&
           !op_has_trait(all->unit, node_at(all->flow, opaque)->op, TRAIT_DEFINED);
}

static bool choose(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    if (!fits_an_arena(plan, root) || !tn_buffer_is_local(all, root) ||
        !tn_buffer_is_replaceable(all, root))
        return false;
    if (is_in_undeclared_op(all, root))
        return tn_buffer_stays(all, root, "it is in the region of an undeclared op");
    return !tn_is_loop_carried(all->model, root) || plan->carried[root].restart ||
           tn_buffer_stays(all, root, "any later iteration may still use it");
}

/* The packer's sums must not overflow. */
void tn_choose_buffers(Plan *plan)
{
    Buffers *all = plan->all;
    int64_t room = TN_PACK_MAX_BYTES;
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!choose(plan, *root))
            continue;
        int64_t size = size_number(bytes_of(all, *root));
        size = size == DYNAMIC ? LARGEST_SAMPLE : size;
        room -= 4 * (size + root_alignment(root_at(all->roots, *root)) + 1);
        all->chosen[*root] =
            room > LARGEST_BUFFER || tn_buffer_stays(all, *root, "the arena would be too large");
        room = room > 0 ? room : 0;
    }
}

static int64_t alignment_of(const Buffers *all, uint32_t root, Size bytes)
{
    bool is_heap = tn_buffer_allocator(all, root).resource == heap_resource(all->unit->ctx);
    int64_t size = is_heap || bytes.count ? MALLOC_ALIGNMENT : bytes.number;
    return max_i64(tn_natural_alignment(all->model, buffer_type(all, root), size),
                   root_alignment(root_at(all->roots, root)));
}

/* The buffers of one tenant have static sizes, or equal ones. */
static void add_buffer(Plan *plan, Tenant *tenant, Occupant buffer)
{
    const Buffers *all = plan->all;
    Interval interval = tn_model_intervals(all->model)[buffer.root];
    Size bytes = bytes_of(all, buffer.root), *needed = &tenant->inner.room.bytes;
    if (!tenant->buffers.count || bytes.number > needed->number)
        *needed = bytes;
    VEC_PUSH(plan->arena, tenant->buffers, buffer);
    for (uint32_t place = 0; place < ALTERNATES; place++) {
        uint32_t *first = &tenant->firsts[place];
        if (buffer.place == place || buffer.place == ALTERNATES)
            *first = *first && *first < interval.first ? *first : interval.first;
    }
    tenant->place_count = buffer.place ? ALTERNATES : max_u32(tenant->place_count, 1);
    tenant->last = max_u32(tenant->last, interval.last);
    tenant->alignment = max_i64(tenant->alignment, alignment_of(all, buffer.root, bytes));
    if (buffer.place == ALTERNATES)
        tenant->restart = plan->carried[buffer.root].restart;
}

static bool shares_with_its_first(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    uint32_t first = plan->carried[root].first;
    if (!all->chosen[root] || !first || !all->chosen[first])
        return false;
    Size a = bytes_of(all, root), b = bytes_of(all, first);
    return tn_sizes_equal(a, b) || (!a.count && !b.count);
}

/* By root: one that stands for its tenant. */
static uint32_t *find_leaders(Plan *plan)
{
    Buffers *all = plan->all;
    bool *may_share = ARENA_ARRAY(plan->arena, bool, all->roots->all.count);
    VEC_EACH(const uint32_t, root, all->allocations)
        may_share[*root] = all->chosen[*root] && !plan->carried[*root].restart &&
                           !plan->carried[*root].next && !bytes_of(all, *root).count;
    uint32_t *leaders = tn_find_sharing(plan->arena, all->model, may_share);
    VEC_EACH(const uint32_t, root, all->allocations)
        if (shares_with_its_first(plan, *root))
            tn_set_unite(leaders, plan->carried[*root].first, *root);
    return leaders;
}

static void drop_tenants_without_anchor(Plan *plan)
{
    uint32_t kept = 0;
    VEC_EACH(Tenant *, tenant, plan->tenants) {
        tn_find_anchors(plan, *tenant);
        if ((*tenant)->outer.time) {
            plan->tenants.at[kept++] = *tenant;
            continue;
        }
        VEC_EACH(const Occupant, buffer, (*tenant)->buffers)
            plan->all->chosen[buffer->root] =
                tn_buffer_stays(plan->all, buffer->root,
                                "no place where its size is known comes before all its uses");
    }
    plan->tenants.count = kept;
}

void tn_find_tenants(Plan *plan)
{
    Buffers *all = plan->all;
    uint32_t *leaders = find_leaders(plan);
    Tenant **by_leader = ARENA_ARRAY(plan->arena, Tenant *, all->roots->all.count);
    plan->tenants = (Tenants){0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!all->chosen[*root])
            continue;
        Tenant **tenant = &by_leader[tn_set_find(leaders, *root)];
        if (!*tenant)
            VEC_PUSH(plan->arena, plan->tenants, *tenant = ARENA_NEW(plan->arena, Tenant));
        bool alternates = plan->carried[*root].restart;
        if (alternates && (*tenant)->buffers.count) {
            (*tenant)->buffers.at[0].place = 1;
            (*tenant)->firsts[1] = (*tenant)->firsts[0];
            (*tenant)->firsts[0] = 0;
        }
        add_buffer(plan, *tenant, (Occupant){*root, alternates ? ALTERNATES : 0});
    }
    drop_tenants_without_anchor(plan);
}
