/* plan.c: --plan-memory. For each function it chooses the buffers, groups them, and applies that.
 */
#include "pass/place/plan/plan.h"

#include "base/order.h"
#include "pass/place/passes.h"

/* The searches may cost this much for each time, and each buffer, of a function. */
enum { EFFORT_PER_TIME = 64, EFFORT_PER_BUFFER = 32 * EFFORT_OF_PACKING, LEAST_EFFORT = 1 << 20 };

/* A buffer that stays keeps its free, and so holds back those that share it. */
enum { MOST_ROUNDS = 3 };

static void raise_peak(Planner *planner, FunctionArenas *own, Peak other)
{
    VEC_EACH(Peak, peak, own->peaks) {
        if (peak->allocator == other.allocator) {
            raise_samples(&peak->bytes, other.bytes);
            return;
        }
    }
    VEC_PUSH(planner->run->scratch, own->peaks, other);
}

/* Until a function is found to have buffers of its own, it holds just what its callees do. */
static void inherit_peaks(Planner *planner, uint32_t function)
{
    LIST_EACH(callee, list_of(&planner->program->calls.graph.successors, function))
        for (uint32_t i = 0; callee != function && i < planner->by_function[callee].peaks.count;
             i++)
            raise_peak(planner, &planner->by_function[function],
                       planner->by_function[callee].peaks.at[i]);
}

/* What the function asks of its callers is charged to them, and its global is counted apart.
 * A recursion's depth is not passed on. */
static Peak peak_for_callers(Plan *plan, const Usage *usage)
{
    Peak peak = {usage->allocator, tn_peak_usage(plan, usage)};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        VEC_EACH(const Group, group, plan->groups)
            if (group->allocator == usage->allocator && group->storage != STORAGE_HEAP)
                peak.bytes.at[i] = max_i64(peak.bytes.at[i] - group->bytes.at[i], 0);
        if (plan->own->cycle)
            peak.bytes.at[i] %= LARGEST_SAMPLE;
    }
    return peak;
}

static uint32_t count_chosen(const Buffers *all)
{
    uint32_t count = 0;
    VEC_EACH(const uint32_t, root, all->allocations)
        count += all->chosen[*root];
    return count;
}

static void give_up_unplanned(Plan *plan)
{
    const char *reason = plan->effort > 0
                             ? "it has none to share with, or to share would raise the peak"
                             : "the search for arenas took too long";
    VEC_EACH(Tenant *const, tenant, plan->tenants)
        VEC_EACH(const Occupant, buffer, (*tenant)->buffers)
            if (!(*tenant)->is_planned)
                plan->all->chosen[buffer->root] = tn_buffer_stays(plan->all, buffer->root, reason);
}

/* With no heap, each buffer that is left is refused in its own place, and not in an arena's. */
static void find_groups(Plan *plan, Usage *usage)
{
    tn_plan_whole_call(plan, usage);
    if (!plan->all->run->options[PLAN_NO_HEAP])
        tn_search_for_groups(plan, usage);
}

typedef VEC(Usage) Usages;

static bool plan_once(Plan *plan, Usages *usages)
{
    Buffers *all = plan->all;
    plan->groups.count = usages->count = 0;
    tn_find_tenants(plan);
    bool is_bounded = true;
    for (Allocators left = tn_allocators_in_use(plan); left; left &= left - 1) {
        Usage usage = tn_measure_usage(plan, first_allocator(left));
        is_bounded &= plan->capacity == NOT_GIVEN || tn_check_bounded(plan, &usage);
        if (is_bounded && count_chosen(all))
            find_groups(plan, &usage);
        VEC_PUSH(plan->arena, *usages, usage);
    }
    return is_bounded;
}

static bool is_over_capacity(const Plan *plan, Usages usages)
{
    VEC_EACH(const Usage, usage, usages)
        if (plan->capacity != NOT_GIVEN && tn_peak_usage(plan, usage).at[0] > usage->capacity)
            return true;
    return false;
}

static bool decide(Plan *plan, OpIds *frees)
{
    Buffers *all = plan->all;
    Usages usages = {0};
    tn_find_carried(plan);
    tn_start_anchors(plan);
    tn_choose_buffers(plan);
    tn_settle_choice(all);
    for (uint32_t round = 0, planned = UINT32_MAX;
         round < MOST_ROUNDS && planned != count_chosen(all); round++) {
        if (!plan_once(plan, &usages))
            return false;
        if (plan->storage == STORAGE_HEAP && !plan->needs_one_block &&
            is_over_capacity(plan, usages)) {
            plan->needs_one_block = true;
            plan_once(plan, &usages);
        }
        give_up_unplanned(plan);
        planned = count_chosen(all);
        *frees = tn_settle_choice(all);
    }
    bool fits = true;
    if (plan->capacity != NOT_GIVEN)
        tn_measure_results(plan);
    VEC_EACH(Usage, usage, usages) {
        if (plan->capacity != NOT_GIVEN) {
            tn_add_leftovers(plan, usage);
            fits &= tn_check_capacity(plan, usage);
        }
        if (fits)
            raise_peak(plan->planner, plan->own, peak_for_callers(plan, usage));
    }
    return fits;
}

static bool plan_function(void *state, Buffers *all)
{
    Planner *shared = state, *planner = &(Planner){all->run, all->model->program,
                                                   shared->by_function, shared->has_failed};
    FunctionArenas *own = &planner->by_function[all->function];
    const int64_t *options = all->run->options;
    Plan plan = {planner,
                 all,
                 all->arena,
                 tn_scratch_open(all->unit->ctx),
                 own,
                 own->obstacle ? STORAGE_HEAP : (Storage)options[PLAN_STORAGE],
                 options[PLAN_CAPACITY],
                 .effort = LEAST_EFFORT + EFFORT_PER_TIME * (int64_t)all->flow->moments.count +
                           EFFORT_PER_BUFFER * (int64_t)all->allocations.count};
    own->may_be_reentered = all->frame && all->frame->may_be_reentered;
    OpIds frees = {0};
    if (!decide(&plan, &frees))
        shared->has_failed = planner->has_failed = true;
    tn_scratch_close(all->unit->ctx, plan.trials);
    if (planner->has_failed || !plan.groups.count)
        return !planner->has_failed;
    if (options[PLAN_NO_ALIAS])
        tn_find_reductions(&plan);
    tn_build_arenas(&plan);
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->chosen[*root])
            tn_op_erase(all->unit, buffer_op(all, *root));
    tn_erase_frees(all->model->unit, frees);
    return true;
}

static void prepare(void *state, const Visit *visit)
{
    Planner planner = {visit->run, visit->program, .by_function = ((Planner *)state)->by_function};
    inherit_peaks(&planner, visit->function);
    if (visit->unit)
        tn_supply_arenas(&planner, visit->function);
}

/* A global changes the module, and a capacity that has failed ends the search in later functions.
 */
static Start start(const PassRun *run, Program *program)
{
    Storage storage = (Storage)run->options[PLAN_STORAGE];
    bool has_capacity = run->options[PLAN_CAPACITY] != NOT_GIVEN;
    Planner *planner = ARENA_NEW(run->scratch, Planner);
    *planner = (Planner){
        run, program,
        .by_function = ARENA_ARRAY(run->scratch, FunctionArenas, program->calls.functions.count)};
    tn_survey_functions(planner, storage);
    Placer placer = {"stays out of the arena",
                     prepare,
                     plan_function,
                     planner,
                     .needs_frames = storage == STORAGE_GLOBAL,
                     .measures = true,
                     .visits_all = has_capacity,
                     .may_speculate = true};
    return (Start){tn_start_placing(run, program, placer).state,
                   .needs_one_thread = storage == STORAGE_GLOBAL || has_capacity,
                   .admits_only_placers = true};
}

static void finish(const PassRun *run, Program *program, void *state)
{
    (void)run, (void)program;
    Planner *planner = tn_placer_state(state);
    tn_outline_reductions(planner);
    tn_change_signatures(planner);
}

static const char *const STORAGES[] = {"heap", "global", "argument", NULL};
static const char *const HEAPS[] = {"allowed", "none", NULL};
static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};
static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};

const Pass tn_plan_memory = {
    .name = "plan-memory",
    .summary = "Put buffers into arenas, without raising the peak",
    .options = {{"arena", .choices = STORAGES},
                {"capacity", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"effort", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"report", .choices = TRUE_BY_DEFAULT},
                {"max-alloc-size-in-bytes", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"drop-private-originals", .choices = FALSE_BY_DEFAULT},
                {"heap", .choices = HEAPS},
                {"outline-reductions", .choices = FALSE_BY_DEFAULT, .fallback = true}},
    .by_function = &(const FunctionPass){start, tn_place, finish, .sees_all_functions = true},
    .prelude = "split-buffers",
    .statistics = {"buffers planned", "arenas", "bytes in arenas", "bytes of load"},
};
