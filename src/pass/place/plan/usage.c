/* usage.c: adds up the charges, to give the bytes of one allocator that a function has in use at
 * each time, and holds groups to the peak of those.
 *
 * Buffers that flow into one merge are each charged until it dies, though it holds only one. So the
 * bytes are counted again by holders, which errs elsewhere: where two hold one buffer. Neither
 * count is too low, so the budget, and what is held to it, take the lesser. A capacity does not, as
 * the second count knows nothing of late frees. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* Packings have gaps, and a small result is often made beside the last tenant. To cut an arena for
 * those would take many more allocations, so the budget has this much room for them. */
enum { SLACK = 100 /* parts of the peak, of which it is one */, LEAST_SLACK = 128 };

/* A global is there whether its function runs or not. Two callees may reach the same one, so sums
 * cannot be passed up the graph, and each entry point walks all that it reaches. */
static int64_t globals_of_callees(const Plan *plan, uint32_t allocator)
{
    const Planner *planner = plan->planner;
    const CallGraph *calls = &planner->program->calls;
    if (planner->run->options[PLAN_STORAGE] != STORAGE_GLOBAL ||
        plan->own->entry != plan->all->function)
        return 0;
    int64_t bytes = 0;
    IndexMap seen = {0};
    Indices work = {0};
    VEC_PUSH(plan->arena, work, plan->all->function);
    while (work.count) {
        uint32_t function = VEC_POP(work);
        VEC_EACH(const Request, global, planner->by_function[function].globals)
            if (global->allocator == allocator)
                bytes = min_i64(bytes + global->bytes.number, TN_PACK_MAX_BYTES);
        LIST_EACH(callee, list_of(&calls->graph.successors, function))
            if (!(*tn_index_map_slot(plan->arena, &seen, callee + 1))++)
                VEC_PUSH(plan->arena, work, callee);
    }
    return bytes;
}

Allocators tn_allocators_in_use(const Plan *plan)
{
    Allocators set = 0;
    for (uint32_t root = 1; root < plan->all->roots->all.count; root++)
        set |= plan->all->model->escapes[root].source;
    VEC_EACH(const Peak, peak, plan->own->peaks)
        set |= allocator_bit(peak->allocator);
    return set;
}

static bool any_varies(Charges charges)
{
    VEC_EACH(const Charge, charge, charges)
        for (uint32_t i = 1; i < SAMPLES; i++)
            if (charge->bytes.at[i] != charge->bytes.at[0])
                return true;
    return false;
}

/* `steps` has the change in the bytes at each time from `base` on. */
static void add_steps(int64_t *steps, uint32_t samples, uint32_t base, Charges charges)
{
    VEC_EACH(const Charge, charge, charges) {
        for (uint32_t i = 0; i < samples && charge->first <= charge->last; i++) {
            steps[(size_t)(charge->first - base) * samples + i] += charge->bytes.at[i];
            steps[(size_t)(charge->last + 1 - base) * samples + i] -= charge->bytes.at[i];
        }
    }
}

static void add_up(int64_t *steps, uint32_t samples, uint32_t count)
{
    for (size_t i = samples; i < (size_t)count * samples; i++)
        steps[i] += steps[i - samples];
}

static int64_t *add_charges(Plan *plan, uint32_t samples, Charges charges)
{
    uint32_t times = plan->all->flow->moments.count;
    int64_t *bytes = ARENA_ARRAY(plan->arena, int64_t, (size_t)(times + 1) * samples);
    add_steps(bytes, samples, 0, charges);
    add_up(bytes, samples, times);
    return bytes;
}

static int64_t *count_by_holders(Plan *plan, const Usage *usage)
{
    HolderCharges charges = tn_charge_holders(plan, usage);
    uint32_t times = plan->all->flow->moments.count, root_count = plan->all->roots->all.count;
    int64_t *bytes = ARENA_ARRAY(plan->arena, int64_t, (size_t)(times + 1) * usage->samples);
    for (uint32_t root = 1; root < root_count; root++) {
        Charge charge = tn_own_charge(plan, root, charges.by_root[root]);
        add_steps(bytes, usage->samples, 0, (Charges){&charge, .count = 1});
    }
    add_steps(bytes, usage->samples, 0, charges.others);
    add_up(bytes, usage->samples, times);
    ARENA_DROP(plan->arena, charges.by_root, root_count);
    return bytes;
}

Usage tn_measure_usage(Plan *plan, uint32_t allocator)
{
    Usage usage = {.allocator = allocator};
    if (plan->capacity != NOT_GIVEN)
        usage.capacity = plan->capacity - globals_of_callees(plan, allocator);
    tn_charge_others(plan, &usage);
    bool varies = any_varies(usage.others);
    VEC_EACH(Tenant *, tenant, plan->tenants) {
        if (allocator_of(plan->all, oldest_root(*tenant)) != allocator)
            continue;
        tn_charge_tenant(plan, *tenant);
        VEC_PUSH(plan->arena, usage.tenants, *tenant);
        varies = varies || any_varies((*tenant)->charges);
    }
    uint32_t times = plan->all->flow->moments.count;
    usage.samples = varies ? SAMPLES : 1;
    usage.bytes = ARENA_ARRAY(plan->arena, int64_t, (size_t)(times + 1) * usage.samples);
    add_steps(usage.bytes, usage.samples, 0, usage.others);
    VEC_EACH(Tenant *, tenant, usage.tenants)
        add_steps(usage.bytes, usage.samples, 0, (*tenant)->charges);
    add_up(usage.bytes, usage.samples, times);
    if (plan->all->model->feeds.count && plan->capacity == NOT_GIVEN)
        usage.by_holders = count_by_holders(plan, &usage);
    tn_set_budget(plan, &usage);
    return usage;
}

void tn_add_leftovers(Plan *plan, Usage *usage)
{
    Charges charges = tn_charge_leftovers(plan, usage->tenants);
    const int64_t *added = add_charges(plan, usage->samples, charges);
    for (size_t i = 0; i < (size_t)plan->all->flow->moments.count * usage->samples; i++)
        usage->bytes[i] += added[i];
    VEC_EACH(const Charge, charge, charges)
        VEC_PUSH(plan->arena, usage->others, *charge);
}

Samples tn_peak_usage(const Plan *plan, const Usage *usage)
{
    Samples peak = {0};
    const int64_t *recount = usage->by_holders ? usage->by_holders : usage->bytes;
    for (size_t i = 0; i < (size_t)plan->all->flow->moments.count * usage->samples; i++) {
        int64_t *most = &peak.at[i % usage->samples];
        *most = max_i64(*most, min_i64(usage->bytes[i], recount[i]));
    }
    return usage->samples == 1 ? all_the_same(peak.at[0]) : peak;
}

/* A capacity is exact. The depth of a recursion earns no slack. */
void tn_set_budget(const Plan *plan, Usage *usage)
{
    usage->budget = tn_peak_usage(plan, usage);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        int64_t *bytes = &usage->budget.at[i];
        *bytes +=
            max_i64((plan->own->cycle ? *bytes % LARGEST_SAMPLE : *bytes) / SLACK, LEAST_SLACK);
        *bytes = plan->capacity == NOT_GIVEN ? *bytes : min_i64(*bytes, usage->capacity);
    }
}

/* By time from the group's anchor on: the bytes in use if its members took none. */
static int64_t *usage_without(Arena *arena, const Usage *usage, const int64_t *used,
                              const Group *group)
{
    uint32_t count = group->end - group->anchor + 1;
    int64_t *bytes = ARENA_ARRAY(arena, int64_t, (size_t)(count + 1) * usage->samples);
    VEC_EACH(const Member, member, group->members)
        add_steps(bytes, usage->samples, group->anchor,
                  used == usage->bytes ? member->tenant->charges : member->tenant->own_charges);
    add_up(bytes, usage->samples, count);
    for (size_t i = 0; i < (size_t)count * usage->samples; i++)
        bytes[i] = used[(size_t)group->anchor * usage->samples + i] - bytes[i];
    return bytes;
}

Excess tn_find_excess(Plan *plan, const Usage *usage, const Group *group)
{
    ArenaMark mark = arena_mark(plan->arena);
    const int64_t *others = usage_without(plan->arena, usage, usage->bytes, group);
    const int64_t *recount =
        usage->by_holders ? usage_without(plan->arena, usage, usage->by_holders, group) : others;
    Excess excess = {0};
    for (uint32_t time = group->anchor + 1; time <= group->end; time++) {
        others += usage->samples;
        recount += usage->samples;
        for (uint32_t i = 0; i < usage->samples; i++)
            if (min_i64(others[i], recount[i]) + group->bytes.at[i] > usage->budget.at[i])
                excess = (Excess){excess.first ? excess.first : time, time};
    }
    arena_release(plan->arena, mark);
    return excess;
}

int64_t tn_most_beside(Plan *plan, const Usage *usage, const Group *group)
{
    const int64_t *others = usage_without(plan->arena, usage, usage->bytes, group);
    int64_t most = 0;
    for (uint32_t time = group->anchor; time <= group->end; time++, others += usage->samples)
        most = max_i64(most, *others);
    return most;
}

static void replace_in(Plan *plan, const Usage *usage, int64_t *bytes, const Group *group)
{
    ArenaMark mark = arena_mark(plan->arena);
    const int64_t *others = usage_without(plan->arena, usage, bytes, group);
    int64_t *used = &bytes[(size_t)group->anchor * usage->samples];
    for (size_t i = usage->samples; i < (size_t)(group->end - group->anchor + 1) * usage->samples;
         i++)
        used[i] = others[i] + group->bytes.at[i % usage->samples];
    arena_release(plan->arena, mark);
}

void tn_replace_charges(Plan *plan, Usage *usage, const Group *group)
{
    replace_in(plan, usage, usage->bytes, group);
    if (usage->by_holders)
        replace_in(plan, usage, usage->by_holders, group);
}
