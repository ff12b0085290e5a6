/* charges.c: what takes memory in a function, and from when until when: its own buffers, the copies
 * that deallocation will make, and what its callees hold. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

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

static const Interval *interval_of(const Plan *plan, uint32_t root)
{
    return &tn_model_intervals(plan->all->model)[root];
}

/* Whether only its loop's one argument, and then that loop's result, ever hold it. The buffer of
 * the last iteration is then alive just while that argument is. */
static bool is_simply_carried(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    Indices carriers = plan->carried[root].carriers;
    Holders holders = tn_holders(all->model, root);
    uint32_t loop = carriers.count == 1 ? buffer_nest(all, carriers.at[0])->loop : NO_NODE;
    if (loop == NO_NODE || holders.count > 3 ||
        interval_of(plan, root)->last_direct_use > plan->loop_ends[loop])
        return false;
    for (uint32_t i = 1; i < holders.count; i++)
        if (holders.at[i] != carriers.at[0] &&
            buffer_time(all, holders.at[i]) <= plan->loop_ends[loop])
            return false;
    return true;
}

/* A budget that is too large would let the peak rise, so the usual charges leave out what only may
 * be alive. A capacity is a promise, and counts that too. */
static bool counts_all_holders(const Plan *plan, uint32_t root)
{
    return plan->capacity != NOT_GIVEN && !is_simply_carried(plan, root);
}

/* Whether the charges of a carried buffer also cover the buffer that starts its loop off. */
static bool stands_in_for(Plan *plan, uint32_t root, uint32_t first)
{
    Holders own = tn_holders(plan->all->model, root), others = tn_holders(plan->all->model, first);
    uint32_t shared = 0;
    for (uint32_t i = 1; i < others.count; i++)
        for (uint32_t k = 1; k < own.count; k++)
            shared += own.at[k] == others.at[i];
    return shared + 1 == others.count &&
           tn_sample_root(plan, first).at[0] <= tn_sample_root(plan, root).at[0];
}

static bool is_kept(const Buffers *all, uint32_t root)
{
    return (all->model->escapes[root].flags & (ESCAPE_CAPTURED | ESCAPE_FREED | ESCAPE_RELEASED)) ==
           ESCAPE_CAPTURED;
}

/* A call's result is part of its callee's peak until the call is over. A buffer that starts a loop
 * off is charged as that loop's own from there on. */
static Charge charge_of(Plan *plan, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    uint32_t time = buffer_time(all, root), next = plan->carried[root].next;
    bool is_result = root_at(all->roots, root)->kind == ROOT_RESULT;
    Charge charge = {time + is_result, interval_of(plan, root)->last, buffer_op(all, root), bytes};
    if (all->starts[root].first_holder < time && counts_all_holders(plan, root))
        charge.first = all->starts[root].first_holder;
    if (next && (plan->capacity == NOT_GIVEN || stands_in_for(plan, next, root)))
        charge.last = interval_of(plan, root)->last_direct_use;
    if (is_kept(all, root))
        charge.last = all->flow->moments.count - 1;
    return charge;
}

Charge tn_own_charge(const Plan *plan, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    bool takes_over = root_at(all->roots, root)->kind != ROOT_ALLOCATION;
    uint32_t last = all->model->escapes[root].source && is_kept(all, root)
                        ? all->flow->moments.count - 1
                        : interval_of(plan, root)->last_direct_use;
    return (Charge){buffer_time(all, root) + takes_over, last, .bytes = bytes};
}

/* Each carrier has the buffer of an earlier iteration. */
static void add_carriers(Plan *plan, Charges *charges, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    const Carried *carried = &plan->carried[root];
    VEC_EACH(const uint32_t, carrier, carried->carriers) {
        Charge charge = {buffer_time(all, *carrier), interval_of(plan, *carrier)->last_direct_use,
                         buffer_op(all, root), bytes};
        if (counts_all_holders(plan, root)) {
            charge.first = all->starts[root].first_holder;
            charge.last = interval_of(plan, *carrier)->last;
        }
        VEC_PUSH(plan->arena, *charges, charge);
    }
}

static uint32_t last_free(const Buffers *all, uint32_t root)
{
    uint32_t time = 0;
    LIST_EACH(op, list_of(&all->frees, root))
        time = max_u32(time, all->flow->op_times[op]);
    return time;
}

/* A buffer that stays keeps the frees of the input, which may come long after its last use. A
 * holder that is older than the allocation frees the buffer of an earlier iteration. */
static void add_late_frees(Plan *plan, Charges *charges, uint32_t root, Samples bytes)
{
    const Buffers *all = plan->all;
    if (!(all->model->escapes[root].flags & ESCAPE_FREED))
        return;
    Holders holders = tn_holders(all->model, root);
    Charge newest = {interval_of(plan, root)->last + 1, 0, buffer_op(all, root), bytes};
    for (uint32_t i = 0; i < holders.count; i++) {
        uint32_t holder = holders.at[i], freed = last_free(all, holder);
        uint32_t unused = interval_of(plan, holder)->last_direct_use + 1;
        if (buffer_time(all, holder) >= buffer_time(all, root) || freed >= newest.first)
            newest.last = max_u32(newest.last, freed);
        if (buffer_time(all, holder) < buffer_time(all, root) && freed > unused)
            VEC_PUSH(plan->arena, *charges, (Charge){unused, freed - 1, newest.op, bytes});
    }
    newest.last = holders.are_all ? newest.last : all->flow->moments.count;
    if (newest.last-- > newest.first)
        VEC_PUSH(plan->arena, *charges, newest);
}

/* For buffers of which only one exists at a time. */
static void widen(Charge *charge, Charge other)
{
    charge->first = other.first < charge->first ? other.first : charge->first;
    charge->last = max_u32(charge->last, other.last);
    raise_samples(&charge->bytes, other.bytes);
}

void tn_charge_tenant(Plan *plan, Tenant *tenant)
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
    VEC_TRIM(plan->arena, tenant->charges);
    VEC_EACH(const Occupant, buffer, tenant->buffers)
        VEC_PUSH(plan->arena, tenant->own_charges, tn_own_charge(plan, buffer->root, bytes));
    VEC_TRIM(plan->arena, tenant->own_charges);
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
        Samples bytes =
            padded(plan, tn_sample_root(plan, root), root_alignment(root_at(all->roots, root)));
        uint32_t *place = &places[tn_set_find(leaders, root)];
        if (!*place) {
            VEC_PUSH(plan->arena, usage->others, charge_of(plan, root, bytes));
            *place = usage->others.count;
        }
        widen(&usage->others.at[*place - 1], charge_of(plan, root, bytes));
        add_carriers(plan, &usage->others, root, bytes);
        if (plan->capacity != NOT_GIVEN)
            add_late_frees(plan, &usage->others, root, bytes);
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
                         (Charge){time, time, *op, tn_sample_buffer(plan, result)});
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

/* A run of like calls is one charge, unless a message on the capacity may have to name each. */
static void add_call_charge(Plan *plan, Charges *charges, Charge call)
{
    Charge *latest = charges->count && plan->capacity == NOT_GIVEN ? &VEC_LAST(*charges) : NULL;
    if (latest && latest->first <= latest->last && latest->last + 1 == call.first &&
        memcmp(&latest->bytes, &call.bytes, sizeof call.bytes) == 0)
        latest->last = call.last;
    else
        VEC_PUSH(plan->arena, *charges, call);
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
            add_call_charge(plan, &usage->others, (Charge){time, time, op, bytes});
    }
}

void tn_charge_others(Plan *plan, Usage *usage)
{
    charge_other_buffers(plan, usage);
    charge_copies(plan, usage);
    charge_callees(plan, usage);
}

HolderCharges tn_charge_holders(Plan *plan, const Usage *usage)
{
    const Buffers *all = plan->all;
    Samples *bytes = ARENA_ARRAY(plan->arena, Samples, all->roots->all.count);
    for (uint32_t root = 1; root < all->roots->all.count; root++)
        if (all->model->escapes[root].source & allocator_bit(usage->allocator))
            bytes[root] =
                padded(plan, tn_sample_root(plan, root), root_alignment(root_at(all->roots, root)));
    VEC_EACH(Tenant *const, tenant, usage->tenants)
        VEC_EACH(const Occupant, buffer, (*tenant)->buffers)
            bytes[buffer->root] = (*tenant)->charges.at[0].bytes;
    tn_spread_to_holders(plan, bytes);
    Usage again = {.allocator = usage->allocator};
    charge_copies(plan, &again);
    charge_callees(plan, &again);
    return (HolderCharges){bytes, again.others};
}

Charges tn_charge_leftovers(Plan *plan, Tenants tenants)
{
    Charges charges = {0};
    VEC_EACH(Tenant *const, tenant, tenants) {
        Samples bytes = (*tenant)->charges.at[0].bytes;
        VEC_EACH(const Occupant, buffer, (*tenant)->buffers) {
            if (plan->all->chosen[buffer->root])
                continue;
            if ((*tenant)->is_planned) {
                VEC_PUSH(plan->arena, charges, charge_of(plan, buffer->root, bytes));
                add_carriers(plan, &charges, buffer->root, bytes);
            }
            add_late_frees(plan, &charges, buffer->root, bytes);
        }
    }
    return charges;
}
