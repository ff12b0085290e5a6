/* capacity.c: holds all that a function and its callees have at once to `capacity`, or says why
 * that cannot be done. */
#include <inttypes.h>
#include <stdlib.h>

#include "pass/place/plan/plan.h"

enum { MOST_NOTES = 10 };

static bool is_call(const Buffers *all, OpId op)
{
    return ref_exists(op_def(all->unit, op)->callee);
}

/* A captured buffer may outlive each iteration, and each call of its function. */
static bool may_pile_up(const Plan *plan, OpId op)
{
    const Buffers *all = plan->all;
    bool repeats = nest_of(all, all->flow->op_times[op.index])->loop != NO_NODE ||
                   all->nesting.is_irreducible ||
                   function_is_called(all->model->program, all->function);
    for (uint32_t i = 0; repeats && i < op_result_count(all->unit, op); i++) {
        uint32_t root = root_of(all->roots, op_result(all->unit, op, i));
        if (root && all->model->escapes[root].source &&
            (all->model->escapes[root].flags & ESCAPE_CAPTURED ||
             (tn_is_loop_carried(all->model, root) && !plan->carried[root].carriers.count)))
            return true;
    }
    return false;
}

static const char *reason_for_no_bound(const Plan *plan, const Charge *charge)
{
    const Buffers *all = plan->all;
    if (nest_of(all, all->flow->op_times[charge->op.index])->opaque != NO_NODE)
        return "any number of threads or tasks may hold this memory at once";
    if (charge->bytes.at[0] >= LARGEST_SAMPLE)
        return "this buffer's size has no known bound";
    return may_pile_up(plan, charge->op) ? "any number of these buffers may be kept" : NULL;
}

static bool are_bounded(const Plan *plan, const Usage *usage, Charges charges)
{
    bool are = true;
    for (uint32_t i = 0; i < charges.count; i++) {
        const Charge *charge = &charges.at[i];
        const char *reason = reason_for_no_bound(plan, charge);
        if (reason && (!i || !SAME(charge->op, charge[-1].op)))
            tn_op_report(plan->all->unit, charge->op, SEVERITY_ERROR,
                         "a capacity of %" PRId64 " bytes%s cannot be promised: %s", plan->capacity,
                         tn_whereabouts(plan, usage->allocator), reason);
        are &= !reason;
    }
    return are;
}

/* Sample 1 is the one in which recursion goes deep; see charges.c. */
static bool holds_nothing_across_recursion(const Plan *plan, const Usage *usage)
{
    VEC_EACH(const Charge, charge, usage->others) {
        if (!is_call(plan->all, charge->op) || charge->bytes.at[1] == charge->bytes.at[0] ||
            usage->bytes[(size_t)charge->first * usage->samples + 1] == charge->bytes.at[1])
            continue;
        tn_op_report(plan->all->unit, charge->op, SEVERITY_ERROR,
                     "a capacity of %" PRId64 " bytes%s cannot be promised: each level of this "
                     "recursion holds memory",
                     plan->capacity, tn_whereabouts(plan, usage->allocator));
        return false;
    }
    return true;
}

static int largest_first(const void *a, const void *b)
{
    const Charge *left = a, *right = b;
    if (left->bytes.at[0] != right->bytes.at[0])
        return left->bytes.at[0] < right->bytes.at[0] ? 1 : -1;
    return left->first < right->first ? -1 : left->first > right->first;
}

static void add_alive(Plan *plan, Charges *alive, Charges charges, uint32_t time)
{
    VEC_EACH(const Charge, charge, charges)
        if (charge->first <= time && time <= charge->last)
            VEC_PUSH(plan->arena, *alive, *charge);
}

static void note_alive(const Plan *plan, Charges alive)
{
    const Unit *u = plan->all->unit;
    if (alive.count)
        qsort(alive.at, alive.count, sizeof(Charge), largest_first);
    for (uint32_t i = 0; i < alive.count && i < MOST_NOTES; i++)
        tn_op_report(u, alive.at[i].op, SEVERITY_NOTE, "%" PRId64 " bytes are alive at the peak",
                     alive.at[i].bytes.at[0]);
    if (alive.count > MOST_NOTES)
        tn_report_on_owner(u, SEVERITY_NOTE, "and %" PRIu32 " more buffers, none of them larger",
                           alive.count - MOST_NOTES);
}

static void refuse_arena(Plan *plan, const Group *group)
{
    const Unit *u = plan->all->unit;
    const Packing *packing = &group->packing;
    const char *where = tn_whereabouts(plan, group->allocator);
    if (packing->load > plan->capacity)
        tn_report_on_owner(u, SEVERITY_ERROR,
                           "the arena%s cannot fit in %" PRId64 " bytes: %" PRId64
                           " are alive at once",
                           where, plan->capacity, packing->load);
    else if (packing->bound > plan->capacity)
        tn_report_on_owner(u, SEVERITY_ERROR,
                           "the arena%s cannot fit in %" PRId64 " bytes: at most %" PRId64
                           " are alive at once, but every packing leaves gaps",
                           where, plan->capacity, packing->load);
    else
        tn_report_on_owner(u, SEVERITY_ERROR,
                           "no arena of %" PRId64 " bytes was found%s: the best has %" PRId64
                           " for a load of %" PRId64 "; a larger 'effort' may find one",
                           plan->capacity, where, packing->height, packing->load);
    Charges alive = {0};
    VEC_EACH(const Member, member, group->members) {
        for (uint32_t place = 0; place < member->tenant->place_count; place++) {
            const PackItem *item = &group->items.at[member->item + place];
            if (item->lower <= packing->busiest && packing->busiest < item->upper)
                VEC_PUSH(plan->arena, alive,
                         (Charge){(uint32_t)item->lower, .op = member->tenant->charges.at[0].op,
                                  .bytes = {{item->size}}});
        }
    }
    note_alive(plan, alive);
}

static uint32_t busiest_time(const Usage *usage, int64_t peak)
{
    uint32_t time = 1;
    while (usage->bytes[(size_t)time * usage->samples] < peak)
        time++;
    return time;
}

/* An arena counts as a whole, at the first of its buffers. */
static void refuse_function(Plan *plan, const Usage *usage, int64_t peak)
{
    const Unit *u = plan->all->unit;
    uint32_t time = busiest_time(usage, peak);
    int64_t in_globals = plan->capacity - usage->capacity;
    tn_report_on_owner(u, SEVERITY_ERROR,
                       "this function cannot fit in %" PRId64 " bytes%s: %" PRId64
                       " are alive at once",
                       plan->capacity, tn_whereabouts(plan, usage->allocator), peak + in_globals);
    if (in_globals)
        tn_report_on_owner(u, SEVERITY_NOTE,
                           "%" PRId64 " bytes are in the global arenas of its callees", in_globals);
    Charges alive = {0};
    add_alive(plan, &alive, usage->others, time);
    VEC_EACH(Tenant *const, tenant, usage->tenants)
        if (!(*tenant)->is_planned)
            add_alive(plan, &alive, (*tenant)->charges, time);
    VEC_EACH(const Group, group, plan->groups)
        if (group->allocator == usage->allocator && group->anchor < time && time <= group->end)
            VEC_PUSH(plan->arena, alive,
                     (Charge){group->anchor, group->end,
                              group->members.at[0].tenant->charges.at[0].op, group->bytes});
    note_alive(plan, alive);
}

bool tn_check_bounded(Plan *plan, const Usage *usage)
{
    bool is_bounded = are_bounded(plan, usage, usage->others);
    VEC_EACH(Tenant *const, tenant, usage->tenants)
        is_bounded &= are_bounded(plan, usage, (*tenant)->charges);
    return is_bounded && holds_nothing_across_recursion(plan, usage);
}

bool tn_check_capacity(Plan *plan, const Usage *usage)
{
    int64_t peak = tn_peak_usage(plan, usage).at[0];
    if (peak <= usage->capacity)
        return true;
    VEC_EACH(const Group, group, plan->groups) {
        if (group->allocator == usage->allocator && group->bytes.at[0] > plan->capacity) {
            refuse_arena(plan, group);
            return false;
        }
    }
    refuse_function(plan, usage, peak);
    return false;
}
