/* plan.c: --plan-memory. Chooses the buffers, packs them, says what came of it, and applies it. */
#include "pass/place/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/sizes.h"
#include "pass/place/passes.h"

enum { COUNT_BUFFERS, COUNT_ARENAS, COUNT_BYTES, COUNT_LOAD };
enum { MOST_NOTES = 10 };

static const char *const HOMES[] = {"heap", "global", "argument", NULL};
static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};

/* In a kernel, or in a space that only a dialect understands, each thread may be given the same
 * buffer, and to reuse its bytes would need a barrier. A declared pool is taken at its word. */
static bool may_be_shared(const Buffers *all, Allocator allocator)
{
    Registry *registry = context_registry(all->unit->ctx);
    const OpDef *function = op_def(all->unit->parent, all->unit->owner);
    return allocator.space &&
           allocator.resource == tn_registry_resource(registry, text_of("heap")) &&
           (allocator.space->kind == ATTR_OPAQUE ||
            function != tn_registry_role(registry, "function"));
}

static bool fits_an_arena(const Buffers *all, uint32_t root)
{
    Context *ctx = all->unit->ctx;
    ValueId value = buffer_value(all, root);
    Allocator allocator = tn_buffer_allocator(all, root);
    if (memref_layout(value_type(all->unit, value)))
        return tn_buffer_stays(all, root, "it has a layout");
    if (tn_allocation_size(all->unit, value) == DYNAMIC ||
        root_at(all->roots, root)->alignment > LARGEST_BUFFER)
        return tn_buffer_stays(all, root, "its size is not known");
    if (may_be_shared(all, allocator))
        return tn_buffer_stays(all, root, "threads may share its memory space");
    return tn_can_duplicate(ctx, allocator, arena_type(ctx, allocator, 1)) ||
           tn_buffer_stays(all, root, "its pool cannot allocate bytes");
}

static bool choose(Buffers *all, uint32_t root)
{
    if (!fits_an_arena(all, root) || !tn_buffer_is_local(all, root) ||
        !tn_buffer_is_replaceable(all, root))
        return false;
    if (buffer_nest(all, root)->opaque != NO_NODE)
        return tn_buffer_stays(all, root, "it is in a region that may run in parallel, or later");
    return !tn_outlives_its_trip(all, root) ||
           tn_buffer_stays(all, root, "the next trip may still use it");
}

/* An arena on the heap for one buffer, which is allocated once, saves nothing. */
static void leave_lone_buffers(Buffers *all)
{
    uint32_t runs[MAX_ALLOCATORS] = {0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        bool repeats = buffer_nest(all, *root)->loop != NO_NODE || all->nesting.is_irreducible;
        if (all->of_root[*root].chosen)
            runs[first_allocator(all->body->custody[*root].source)] += 1 + repeats;
    }
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->of_root[*root].chosen &&
            runs[first_allocator(all->body->custody[*root].source)] == 1)
            all->of_root[*root].chosen = tn_buffer_stays(all, *root, "it has none to share with");
}

static void choose_all(Buffers *all)
{
    int64_t room = MAX_PACK_BYTES;
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!choose(all, *root))
            continue;
        int64_t size = tn_allocation_size(all->unit, buffer_value(all, *root));
        room -= 2 * size + root_at(all->roots, *root)->alignment + 2;
        all->of_root[*root].chosen =
            room > LARGEST_BUFFER || tn_buffer_stays(all, *root, "the arena would be too large");
        room = room > 0 ? room : 0;
    }
}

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
            VEC_PUSH(all->arena, alive,
                     (Sized){tn_allocation_size(all->unit, buffer_value(all, tenant->root)),
                             tenant->root});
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

static bool refuse(const Buffers *all, const Plan *plan, int64_t capacity)
{
    const Packing *packing = &plan->packing;
    if (packing->load > capacity)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_ERROR,
                     "the arena cannot fit in %" PRId64 " bytes: %" PRId64 " are alive at once",
                     capacity, packing->load);
    else
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_ERROR,
                     "no arena of %" PRId64 " bytes was found: the best has %" PRId64
                     " for a load of %" PRId64 "; a larger 'effort' may find one",
                     capacity, packing->height, packing->load);
    note_peak(all, plan);
    return false;
}

static void report(const Buffers *all, const Plan *plan)
{
    const PassRun *run = all->run;
    run->counts[COUNT_BUFFERS] += plan->tenants.count;
    run->counts[COUNT_ARENAS]++;
    run->counts[COUNT_BYTES] += (uint64_t)plan->packing.height;
    run->counts[COUNT_LOAD] += (uint64_t)plan->packing.load;
    if (run->options[PLAN_REPORT] == 0 || run->ctx->remarks)
        tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_REMARK,
                     "an arena of %" PRId64 " bytes, aligned to %" PRId64 ", holds %" PRIu32
                     " buffer%s; the load is %" PRId64,
                     plan->packing.height, plan->alignment, plan->tenants.count,
                     plan->tenants.count == 1 ? "" : "s", plan->packing.load);
}

/* Only the heap's own buffers can be told to live in a global. */
static Home home_for(const Planner *planner, const Buffers *all, const Plan *plan)
{
    Home wanted = (Home)all->run->options[PLAN_HOME];
    const char *obstacle = planner->by_function[all->function].obstacle;
    const Resource *heap = tn_registry_resource(context_registry(all->unit->ctx), text_of("heap"));
    if (wanted == HOME_GLOBAL && plan->allocator.resource != heap)
        obstacle = "its buffers come from a pool";
    if (!obstacle)
        return wanted;
    tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_WARNING,
                 "this function allocates its arena, which cannot be %s because %s",
                 wanted == HOME_GLOBAL ? "a global" : "an argument", obstacle);
    return HOME_HEAP;
}

static bool pack(const Buffers *all, Plans plans)
{
    const int64_t *options = all->run->options;
    bool fits = true;
    VEC_EACH(Plan, plan, plans) {
        PackGoal goal = {options[PLAN_CAPACITY], .effort = options[PLAN_EFFORT]};
        if (goal.effort < 0)
            goal.effort = (int64_t)plan->items.count * PACK_EFFORT_PER_ITEM;
        plan->packing = tn_pack(all->arena, plan->items, goal);
        if (goal.capacity && plan->packing.height > goal.capacity)
            fits = refuse(all, plan, goal.capacity);
    }
    return fits;
}

static bool plan_function(void *state, Buffers *all)
{
    const int64_t *options = all->run->options;
    choose_all(all);
    OpIds frees = tn_settle_choice(all);
    if (options[PLAN_HOME] == HOME_HEAP && !options[PLAN_CAPACITY]) {
        leave_lone_buffers(all);
        frees = tn_settle_choice(all);
    }
    Plans plans = tn_lay_out(all);
    if (!pack(all, plans))
        return false;
    VEC_EACH(const Plan, plan, plans) {
        report(all, plan);
        tn_build_arena(state, all, plan, home_for(state, all, plan));
    }
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->of_root[*root].chosen)
            tn_op_erase(all->unit, buffer_op(all, *root));
    tn_erase_frees(all->body, frees);
    return true;
}

static void prepare(void *state, uint32_t function)
{
    tn_supply_arenas(state, function);
}

static bool run(const PassRun *run)
{
    Planner planner = {.run = run};
    Home home = (Home)run->options[PLAN_HOME];
    tn_placement_start(&planner.conventions, run);
    planner.by_function =
        ARENA_ARRAY(run->scratch, Landlord, planner.conventions.calls.functions.count);
    tn_find_obstacles(&planner, home);
    Placer placer = {"stays out of the arena", home == HOME_ARGUMENT ? prepare : NULL,
                     plan_function, &planner};
    return tn_place_in_each_function(&planner.conventions, run, placer);
}

const Pass tn_plan_memory = {
    .name = "plan-memory",
    .summary = "Put each function's buffers of known size into one arena",
    .options = {{"arena", .choices = HOMES},
                {"capacity", .kind = OPTION_NUMBER},
                {"effort", .kind = OPTION_NUMBER, .fallback = -1},
                {"report", .choices = TRUE_BY_DEFAULT}},
    .run = run,
    .statistics = {"buffers planned", "arenas", "bytes in arenas", "bytes of load"},
};
