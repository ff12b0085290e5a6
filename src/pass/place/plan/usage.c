/* usage.c: how many bytes of one allocator a function has in use at each time, its callees' too.
 *
 * Formulas in several values have no order, so run-time sizes are compared by samples. Those have
 * all the values alike and small, middling or large, and then each value large while another is
 * small. Under a capacity each size counts at its bound instead. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

static const int64_t LARGEST_SAMPLE = (int64_t)1 << UNBOUNDED;

/* Packings have gaps, and a small result is often made beside the last tenant. To cut an arena for
 * those would take many more allocations, so the budget has this much room for them. */
enum { SLACK = 100 /* parts of the peak, of which it is one */, LEAST_SLACK = 128 };

static Samples all_the_same(int64_t bytes)
{
    Samples samples;
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples.at[i] = bytes;
    return samples;
}

static double guess(uint32_t factor, uint32_t sample)
{
    static const double ALIKE[] = {64, 1, 4096}, APART[] = {8, 1024};
    if (sample < COUNT_OF(ALIKE))
        return ALIKE[sample];
    uint32_t apart = sample - COUNT_OF(ALIKE);
    return APART[(factor >> apart / 2 ^ apart) & 1];
}

static double evaluate(Plan *plan, Size size, uint32_t sample, uint32_t depth);

static double clamp(double number, int64_t least, int64_t most)
{
    return number < (double)least ? (double)least : number > (double)most ? (double)most : number;
}

/* A counter counts at the end of its range where the sizes in its loop are largest. */
static double evaluate_factor(Plan *plan, Factor factor, uint32_t sample, uint32_t depth)
{
    Model *model = plan->all->model;
    Counter counter = depth < 2 ? tn_counter(model, factor.value) : (Counter){0};
    if (EXISTS(counter.loop) && plan->trends && plan->trends[factor.value.index] < 0)
        return evaluate(plan, counter.start, sample, depth + 1);
    if (EXISTS(counter.loop))
        return evaluate(plan, counter.limit, sample, depth + 1) - 1;
    uint32_t *number =
        tn_index_map_slot(plan->arena, &plan->factors, pair_key(factor.value.index, factor.dim));
    *number = *number ? *number : plan->factors.count;
    Size range = tn_dimension(model, factor.value, factor.dim);
    return clamp(guess(*number, sample), range.least, range.most);
}

static double evaluate(Plan *plan, Size size, uint32_t sample, uint32_t depth)
{
    double sum = size_is_known(size) ? (double)size.number : guess(0, sample);
    for (uint32_t i = 0; i < size.count; i++) {
        double term = (double)size.terms[i].coefficient;
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            term *= evaluate_factor(plan, size.terms[i].factors[k], sample, depth);
        sum += term;
    }
    return clamp(sum, -LARGEST_SAMPLE, LARGEST_SAMPLE);
}

Samples tn_sample(Plan *plan, Size size)
{
    if (size_number(size) != DYNAMIC)
        return all_the_same(size.number);
    if (plan->capacity != NOT_GIVEN)
        return all_the_same((int64_t)clamp((double)size.most, 0, LARGEST_SAMPLE));
    Samples samples;
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples.at[i] = (int64_t)clamp(evaluate(plan, size, i, 0), 0, LARGEST_SAMPLE);
    return samples;
}

static void raise_to(Samples *samples, Samples other)
{
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples->at[i] = max_i64(samples->at[i], other.at[i]);
}

/* An allocator pads a buffer to align it, and so may an arena. A capacity counts only what more
 * than the allocator's own alignment takes. */
static Samples padded(const Plan *plan, Samples bytes, int64_t alignment)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        if (plan->capacity == NOT_GIVEN)
            bytes.at[i] += max_i64(alignment, MALLOC_ALIGNMENT);
        else if (alignment > MALLOC_ALIGNMENT)
            bytes.at[i] += (alignment - bytes.at[i] % alignment) % alignment;
    }
    return bytes;
}

/* A call's result is part of its callee's peak until the call is over. */
static Charge charge_of(Plan *plan, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    Interval interval = tn_model_intervals(all->model)[root];
    bool is_result = root_at(all->roots, root)->kind == ROOT_RESULT;
    Charge charge = {buffer_time(all, root) + is_result, interval.last, buffer_op(all, root),
                     bytes};
    if (plan->carried[root].is_first)
        charge.last = interval.last_direct_use;
    if ((all->model->escapes[root].flags & (ESCAPE_CAPTURED | ESCAPE_FREED | ESCAPE_RELEASED)) ==
        ESCAPE_CAPTURED)
        charge.last = all->flow->moments.count - 1;
    return charge;
}

/* Each carrier has the buffer of an earlier iteration. */
static void add_carriers(Plan *plan, Charges *charges, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    const Interval *intervals = tn_model_intervals(all->model);
    VEC_EACH(const uint32_t, carrier, plan->carried[root].carriers)
        VEC_PUSH(plan->arena, *charges,
                 (Charge){buffer_time(all, *carrier), intervals[*carrier].last_direct_use,
                          buffer_op(all, root), bytes});
}

/* For buffers of which only one exists at a time. */
static void widen(Charge *charge, Charge other)
{
    charge->first = other.first < charge->first ? other.first : charge->first;
    charge->last = max_u32(charge->last, other.last);
    raise_to(&charge->bytes, other.bytes);
}

static void charge_tenant(Plan *plan, Tenant *tenant)
{
    Samples bytes = padded(plan, tn_sample(plan, tenant->inner.room.bytes), tenant->alignment);
    VEC_EACH(const Occupant, buffer, tenant->buffers) {
        Charge charge = charge_of(plan, buffer->root, bytes);
        if (tenant->charges.count && !buffer->place)
            widen(tenant->charges.at, charge);
        else
            VEC_PUSH(plan->arena, tenant->charges, charge);
        add_carriers(plan, &tenant->charges, buffer->root, bytes);
    }
}

static Samples sample_buffer(Plan *plan, ValueId buffer)
{
    Size size = tn_buffer_size(plan->all->model, buffer, 0);
    return tn_sample(plan, size.most > LARGEST_SAMPLE && !size.count ? UNKNOWN_SIZE : size);
}

static void charge_other_buffers(Plan *plan, Usage *usage)
{
    Buffers *all = plan->all;
    uint32_t count = all->roots->all.count;
    bool *is_other = ARENA_ARRAY(plan->arena, bool, count);
    for (uint32_t root = 1; root < count; root++)
        is_other[root] = all->model->escapes[root].source & allocator_bit(usage->allocator) &&
                         !all->chosen[root];
    uint32_t *leaders = tn_find_sharing(plan->arena, all->model, is_other);
    uint32_t *places = ARENA_ARRAY(plan->arena, uint32_t, count); /* plus one */
    for (uint32_t root = 1; root < count; root++) {
        if (!is_other[root])
            continue;
        Samples bytes = padded(plan, sample_buffer(plan, buffer_value(all, root)),
                               root_at(all->roots, root)->alignment);
        uint32_t *place = &places[tn_set_find(leaders, root)];
        if (!*place) {
            VEC_PUSH(plan->arena, usage->others, charge_of(plan, root, bytes));
            *place = usage->others.count;
        }
        widen(&usage->others.at[*place - 1], charge_of(plan, root, bytes));
        add_carriers(plan, &usage->others, root, bytes);
    }
}

/* Deallocation will copy a result that the function does not own. */
static void charge_copies(Plan *plan, Usage *usage)
{
    Buffers *all = plan->all;
    const Unit *u = all->unit;
    VEC_EACH(const OpId, op, all->model->returns) {
        Span results = tn_op_group(u, *op, op_def(u, *op)->returns);
        uint32_t time = all->flow->op_times[op->index];
        for (uint32_t i = 0; i < results.count; i++) {
            ValueId result = op_operand(u, *op, results.first + i);
            if (type_is_memref(value_type(u, result)) &&
                tn_result_summary(all->model->summary, i)->may_be_copied &&
                heap_for(all->model->program, value_type(u, result)) ==
                    allocator_bit(usage->allocator))
                VEC_PUSH(plan->arena, usage->others,
                         (Charge){time, time, *op, sample_buffer(plan, result)});
        }
    }
}

/* A call that may come back to this function may go to any depth, or none. */
static Samples peak_of_callee(const Plan *plan, uint32_t callee, uint32_t allocator)
{
    const FunctionArenas *arenas = &plan->planner->by_function[callee];
    Samples bytes = {0};
    VEC_EACH(const Peak, peak, arenas->peaks)
        if (peak->allocator == allocator)
            bytes = peak->bytes;
    for (uint32_t i = 1; plan->own->cycle && arenas->cycle == plan->own->cycle && i < SAMPLES; i++)
        bytes.at[i] = i % 2 ? LARGEST_SAMPLE : 0;
    return bytes;
}

static void charge_callees(Plan *plan, Usage *usage)
{
    const Buffers *all = plan->all;
    CallGraph *calls = &plan->planner->program->calls;
    if (!list_of(&calls->graph.successors, all->function).count)
        return;
    for (uint32_t time = 1; time < all->flow->moments.count; time++) {
        OpId op = op_at_time(all->flow, time);
        bool is_call = EXISTS(op) && ref_exists(op_def(all->unit, op)->callee);
        uint32_t callee = is_call ? tn_callee(calls, all->unit, op) : NO_NODE;
        Samples bytes =
            callee == NO_NODE ? (Samples){0} : peak_of_callee(plan, callee, usage->allocator);
        if (memcmp(&bytes, &(Samples){0}, sizeof bytes) != 0)
            VEC_PUSH(plan->arena, usage->others, (Charge){time, time, op, bytes});
    }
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

Usage tn_measure_usage(Plan *plan, uint32_t allocator)
{
    Usage usage = {.allocator = allocator};
    charge_other_buffers(plan, &usage);
    charge_copies(plan, &usage);
    charge_callees(plan, &usage);
    bool varies = any_varies(usage.others);
    VEC_EACH(Tenant *, tenant, plan->tenants) {
        if (allocator_of(plan->all, oldest_root(*tenant)) != allocator)
            continue;
        charge_tenant(plan, *tenant);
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
    tn_set_budget(plan, &usage);
    return usage;
}

Samples tn_peak_usage(const Plan *plan, const Usage *usage)
{
    Samples peak = {0};
    const int64_t *bytes = usage->bytes;
    for (uint32_t time = 0; time < plan->all->flow->moments.count; time++)
        for (uint32_t i = 0; i < usage->samples; i++)
            peak.at[i] = max_i64(peak.at[i], *bytes++);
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
        *bytes = plan->capacity == NOT_GIVEN ? *bytes : min_i64(*bytes, plan->capacity);
    }
}

/* By time from the group's anchor on: the bytes in use if its members took none. */
static int64_t *usage_without(Arena *arena, const Usage *usage, const Group *group)
{
    uint32_t count = group->end - group->anchor + 1;
    int64_t *bytes = ARENA_ARRAY(arena, int64_t, (size_t)(count + 1) * usage->samples);
    VEC_EACH(const Member, member, group->members)
        add_steps(bytes, usage->samples, group->anchor, member->tenant->charges);
    add_up(bytes, usage->samples, count);
    for (size_t i = 0; i < (size_t)count * usage->samples; i++)
        bytes[i] = usage->bytes[(size_t)group->anchor * usage->samples + i] - bytes[i];
    return bytes;
}

Excess tn_find_excess(Plan *plan, const Usage *usage, const Group *group)
{
    ArenaMark mark = arena_mark(plan->arena);
    const int64_t *others = usage_without(plan->arena, usage, group);
    Excess excess = {0};
    for (uint32_t time = group->anchor + 1; time <= group->end; time++) {
        others += usage->samples;
        for (uint32_t i = 0; i < usage->samples; i++)
            if (others[i] + group->bytes.at[i] > usage->budget.at[i])
                excess = (Excess){excess.first ? excess.first : time, time};
    }
    arena_release(plan->arena, mark);
    return excess;
}

int64_t tn_most_beside(Plan *plan, const Usage *usage, const Group *group)
{
    const int64_t *others = usage_without(plan->arena, usage, group);
    int64_t most = 0;
    for (uint32_t time = group->anchor; time <= group->end; time++, others += usage->samples)
        most = max_i64(most, *others);
    return most;
}

void tn_replace_charges(Plan *plan, Usage *usage, const Group *group)
{
    ArenaMark mark = arena_mark(plan->arena);
    const int64_t *others = usage_without(plan->arena, usage, group);
    int64_t *used = &usage->bytes[(size_t)group->anchor * usage->samples];
    for (size_t i = usage->samples; i < (size_t)(group->end - group->anchor + 1) * usage->samples;
         i++)
        used[i] = others[i] + group->bytes.at[i % usage->samples];
    arena_release(plan->arena, mark);
}
