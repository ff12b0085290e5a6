/* plan.c: --plan-memory. Chooses the buffers, packs them, and applies the result. */
#include "pass/place/plan.h"

#include "pass/place/passes.h"
#include "tenure.h"

enum { NOT_GIVEN = -1 };

static const char *const STORAGES[] = {"heap", "global", "argument", NULL};
static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};

/* In a kernel, or in a space that only a dialect understands, each thread may be given the same
 * buffer, and to reuse its bytes would need a barrier. A declared pool is taken at its word. */
static bool may_be_shared(const Buffers *all, Allocator allocator)
{
    return allocator.space && allocator.resource == heap_resource(all->unit->ctx) &&
           (allocator.space->kind == ATTR_OPAQUE ||
            !tn_is_host_function(all->unit->parent, all->unit->owner));
}

static bool takes_alignment(const Buffers *all, Allocator allocator)
{
    Registry *registry = context_registry(all->unit->ctx);
    const OpDef *allocate = tn_registry_op(registry, allocator.resource->allocate);
    return tn_def_find(allocate, REF_ATTR, text_of("alignment")) >= 0;
}

/* A user's op may carry an alignment that its definition does not list, or check. */
static bool keeps_alignment(const Buffers *all, uint32_t root, Allocator allocator)
{
    const Attr *own = tn_op_attr_named(all->unit, buffer_op(all, root), "alignment");
    int64_t kept = root_at(all->roots, root)->alignment;
    return !own || (attr_is(own, ATTR_INTEGER) && own->number <= kept && !(kept & (kept - 1)) &&
                    takes_alignment(all, allocator));
}

static bool fits_an_arena(const Buffers *all, uint32_t root)
{
    Context *ctx = all->unit->ctx;
    Allocator allocator = tn_buffer_allocator(all, root);
    if (memref_layout(buffer_type(all, root)))
        return tn_buffer_stays(all, root, "it has a layout");
    if (buffer_may_own_elements(all, root))
        return tn_buffer_stays(all, root, "it holds buffers, which could then not be freed");
    if (tn_buffer_bytes(all, root) == DYNAMIC ||
        root_at(all->roots, root)->alignment > LARGEST_BUFFER)
        return tn_buffer_stays(all, root, "its size is not known");
    if (may_be_shared(all, allocator))
        return tn_buffer_stays(all, root, "threads may share its memory space");
    if (!tn_can_duplicate(ctx, allocator, arena_type(ctx, allocator, 1)))
        return tn_buffer_stays(all, root, "its pool cannot allocate bytes");
    return keeps_alignment(all, root, allocator) ||
           tn_buffer_stays(all, root, "an arena could not keep its alignment");
}

/* An arena on the heap is allocated on every call, whichever of its buffers are. With another
 * storage or a capacity, the user has asked for room for them all. */
static bool is_too_large_to_risk(Buffers *all, uint32_t root)
{
    const int64_t *options = all->run->options;
    return options[PLAN_STORAGE] == STORAGE_HEAP && options[PLAN_CAPACITY] == NOT_GIVEN &&
           tn_buffer_bytes(all, root) > LARGEST_SPECULATIVE_ALLOCATION &&
           !tn_must_reach(tn_buffers_must_execute(all), node_at(all->flow, 0)->start,
                          root_at(all->roots, root)->time);
}

static bool choose(Buffers *all, uint32_t root)
{
    if (!fits_an_arena(all, root) || !tn_buffer_is_local(all, root) ||
        !tn_buffer_is_replaceable(all, root))
        return false;
    if (buffer_nest(all, root)->opaque != NO_NODE)
        return tn_buffer_stays(all, root, "it is in a region that may run in parallel, or later");
    if (is_too_large_to_risk(all, root))
        return tn_buffer_stays(all, root, "it is very large, and some paths do not allocate it");
    return !tn_is_loop_carried(all->model, root) ||
           tn_buffer_stays(all, root, "the next iteration may still use it");
}

/* An arena on the heap for one buffer, which is allocated once, saves nothing. */
static void leave_lone_buffers(Buffers *all)
{
    uint32_t runs[MAX_ALLOCATORS] = {0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        bool repeats = buffer_nest(all, *root)->loop != NO_NODE || all->nesting.is_irreducible;
        if (all->chosen[*root])
            runs[first_allocator(all->model->escapes[*root].source)] += 1 + repeats;
    }
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->chosen[*root] && runs[first_allocator(all->model->escapes[*root].source)] == 1)
            all->chosen[*root] = tn_buffer_stays(all, *root, "it has none to share with");
}

static void choose_all(Buffers *all)
{
    int64_t room = TN_PACK_MAX_BYTES;
    VEC_EACH(const uint32_t, root, all->allocations) {
        if (!choose(all, *root))
            continue;
        int64_t size = tn_buffer_bytes(all, *root);
        room -= 2 * size + root_at(all->roots, *root)->alignment + 2;
        all->chosen[*root] =
            room > LARGEST_BUFFER || tn_buffer_stays(all, *root, "the arena would be too large");
        room = room > 0 ? room : 0;
    }
}

/* A caller learns an arena's alignment from the op that allocates it, or else from its size. */
static bool caller_can_align(const Buffers *all, const Plan *plan)
{
    int64_t size = plan->packing.height;
    const Type *type = arena_type(all->unit->ctx, plan->allocator, size);
    return takes_alignment(all, plan->allocator) ||
           plan->alignment <= tn_natural_alignment(all->model, type, size);
}

/* Only the heap's own buffers can be told to live in a global. */
static Storage storage_for(const Planner *planner, const Buffers *all, const Plan *plan)
{
    Storage wanted = (Storage)all->run->options[PLAN_STORAGE];
    const char *obstacle = planner->by_function[all->function].obstacle;
    const Resource *heap = heap_resource(all->unit->ctx);
    if (wanted == STORAGE_GLOBAL && plan->allocator.resource != heap)
        obstacle = "its buffers come from a pool";
    if (wanted == STORAGE_ARGUMENT && !caller_can_align(all, plan))
        obstacle = "its pool cannot be asked for its alignment";
    if (!obstacle)
        return wanted;
    tn_op_report(all->unit->parent, all->unit->owner, SEVERITY_WARNING,
                 "this function allocates its arena, which cannot be %s because %s",
                 wanted == STORAGE_GLOBAL ? "a global" : "an argument", obstacle);
    return STORAGE_HEAP;
}

/* A capacity never makes an arena larger: only one that is over it is packed again. */
static bool pack(const Planner *planner, const Buffers *all, Plan *plan)
{
    int64_t capacity = all->run->options[PLAN_CAPACITY], effort = all->run->options[PLAN_EFFORT];
    int64_t usual = (int64_t)plan->items.count * PACK_EFFORT_PER_ITEM;
    PackGoal least = {.effort = effort == NOT_GIVEN ? usual : effort};
    plan->packing = tn_pack(all->arena, plan->items, least);
    if (capacity == NOT_GIVEN || plan->packing.height <= capacity)
        return true;
    /* A long search cannot save a run that has failed already. */
    if (plan->packing.bound > capacity || planner->has_failed)
        return tn_refuse_plan(all, plan, capacity);
    PackGoal to_fit = {capacity, .effort = effort == NOT_GIVEN ? TN_PACK_EFFORT_TO_FIT : effort};
    Packing harder = tn_pack(all->arena, plan->items, to_fit);
    if (harder.height < plan->packing.height || harder.bound > capacity)
        plan->packing = harder;
    return harder.height <= capacity || tn_refuse_plan(all, plan, capacity);
}

static bool plan_function(void *state, Buffers *all)
{
    const int64_t *options = all->run->options;
    choose_all(all);
    OpIds frees = tn_settle_choice(all);
    if (options[PLAN_STORAGE] == STORAGE_HEAP && options[PLAN_CAPACITY] == NOT_GIVEN) {
        leave_lone_buffers(all);
        frees = tn_settle_choice(all);
    }
    Plans plans = tn_lay_out(all);
    Planner *planner = state;
    VEC_EACH(Plan, plan, plans)
        if (!pack(planner, all, plan))
            planner->has_failed = true;
    if (planner->has_failed)
        return false;
    VEC_EACH(const Plan, plan, plans) {
        tn_report_plan(all, plan);
        tn_build_arena(planner, all, plan, storage_for(planner, all, plan));
    }
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->chosen[*root])
            tn_op_erase(all->unit, buffer_op(all, *root));
    tn_erase_frees(all->model->unit, frees);
    return true;
}

static void prepare(void *state, uint32_t function)
{
    tn_supply_arenas(state, function);
}

static bool run(const PassRun *run)
{
    Planner planner = {.run = run};
    Storage storage = (Storage)run->options[PLAN_STORAGE];
    planner.program = tn_run_program(run);
    planner.by_function =
        ARENA_ARRAY(run->scratch, FunctionArenas, planner.program->calls.functions.count);
    tn_find_obstacles(&planner, storage);
    Placer placer = {"stays out of the arena", storage == STORAGE_ARGUMENT ? prepare : NULL,
                     plan_function, .state = &planner};
    return tn_place(run, planner.program, placer);
}

const Pass tn_plan_memory = {
    .name = "plan-memory",
    .summary = "Put each function's buffers of known size into one arena",
    .options = {{"arena", .choices = STORAGES},
                {"capacity", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"effort", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"report", .choices = TRUE_BY_DEFAULT}},
    .run = run,
    .statistics = {"buffers planned", "arenas", "bytes in arenas", "bytes of load"},
};
