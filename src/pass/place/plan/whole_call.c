/* whole_call.c: tries one arena for all that a function can ask for when it starts. Only such an
 * arena can lie outside the function's own heap: in a global, or in an argument. */
#include "pass/place/plan/plan.h"

/* An arena of small buffers up to this size can go on the stack, and need not come from a caller.
 */
enum { LARGEST_STACK_ARENA = 4096 };

/* The group of all that can be asked for when the function starts. */
static Group whole_call(Plan *plan, const Usage *usage, Storage storage)
{
    Buffers *all = plan->all;
    Group group = {1, all->flow->moments.count - 1, .storage = storage,
                   .allocator = usage->allocator};
    VEC_EACH(Tenant *, tenant, usage->tenants) {
        const Anchor *anchor = &(*tenant)->outer;
        if (plan->storage == STORAGE_HEAP && !plan->needs_one_block)
            tn_try_to_join(plan, &group, *tenant, anchor);
        else if (room_is_static(&anchor->room) && nest_of(all, anchor->time)->opaque == NO_NODE)
            tn_add_member(plan, &group, *tenant, anchor->room);
    }
    return group;
}

/* A caller learns an arena's alignment from the op that allocates it, or else from its size. */
static bool caller_can_align(const Plan *plan, const Group *group)
{
    int64_t size = group->units.count ? 1 : group->packing.height;
    Allocator allocator = allocator_at(plan->planner, group->allocator);
    const Type *type = arena_type(plan->all->unit->ctx, allocator, size);
    return tn_takes_alignment(plan->planner, group->allocator) ||
           group->alignment <= tn_natural_alignment(plan->all->model, type, size);
}

static bool suits_the_stack(const Plan *plan, const Group *group)
{
    VEC_EACH(const Member, member, group->members)
        if (member->room.bytes.number > plan->all->run->options[PLAN_SLOT_SIZE])
            return false;
    return !group->units.count && group->packing.height <= LARGEST_STACK_ARENA;
}

/* The arena is then held for the whole call, so it must be within the budget all that time. */
static void try_to_ask_callers(Plan *plan, Usage *usage)
{
    Group group = whole_call(plan, usage, STORAGE_ARGUMENT);
    if (!group.members.count || !tn_lay_out(plan, &group, least_height(plan)) ||
        suits_the_stack(plan, &group) || !caller_can_align(plan, &group))
        return;
    Size height = tn_height_formula(plan, &group);
    group.bytes = tn_sample(plan, height);
    if (size_is_known(height) && !tn_find_excess(plan, usage, &group).first)
        tn_accept_group(plan, usage, &group);
}

/* Only the heap's own buffers can be told to live in a global. */
static const char *obstacle_for(const Plan *plan, const Group *group, Storage wanted)
{
    const Resource *heap = heap_resource(plan->all->unit->ctx);
    if (wanted == STORAGE_GLOBAL && allocator_at(plan->planner, group->allocator).resource != heap)
        return "its buffers come from a pool";
    if (wanted == STORAGE_ARGUMENT && !caller_can_align(plan, group))
        return "its pool cannot be asked for its alignment";
    return plan->own->obstacle;
}

/* A capacity never makes an arena larger: only one that is over it is packed again. */
static void pack_to_fit(Plan *plan, const Usage *usage, Group *group)
{
    int64_t effort = plan->all->run->options[PLAN_EFFORT];
    int64_t room = usage->capacity - tn_most_beside(plan, usage, group);
    /* A long search cannot save a run that has failed already. */
    if (group->packing.height <= room || group->packing.bound > room || plan->planner->has_failed)
        return;
    Group harder = *group;
    tn_lay_out(plan, &harder,
               (PackGoal){room, .effort = effort == NOT_GIVEN ? TN_PACK_EFFORT_TO_FIT : effort});
    if (harder.packing.height < group->packing.height || harder.packing.bound > room)
        *group = harder;
}

/* The user has asked for one block, so no budget applies to it. */
static void use_fixed_storage(Plan *plan, Usage *usage, Storage wanted)
{
    const Unit *u = plan->all->unit;
    bool is_served = wanted == STORAGE_GLOBAL && plan->own->entry != plan->all->function;
    Group group = whole_call(plan, usage, is_served ? STORAGE_ARGUMENT : wanted);
    if (!group.members.count || !tn_lay_out(plan, &group, least_height(plan)))
        return;
    const char *obstacle = obstacle_for(plan, &group, wanted);
    if (obstacle) {
        tn_report_on_owner(u, SEVERITY_WARNING,
                           "this function allocates its arena, which cannot be %s because %s",
                           wanted == STORAGE_GLOBAL ? "a global" : "an argument", obstacle);
        return;
    }
    if (plan->capacity != NOT_GIVEN)
        pack_to_fit(plan, usage, &group);
    tn_accept_group(plan, usage, &group);
    tn_set_budget(plan, usage);
}

/* Separate arenas are over the capacity, but one that is packed with more effort may not be. */
static void use_one_block(Plan *plan, Usage *usage)
{
    Group group = whole_call(plan, usage, STORAGE_HEAP);
    if (!group.members.count || !tn_lay_out(plan, &group, least_height(plan)))
        return;
    group.anchor = tn_first_anchor(plan, &group);
    group.end = 0;
    VEC_EACH(const Member, member, group.members)
        tn_extend_group(&group, member->tenant);
    group.end = tn_held_until(plan, group.anchor, group.end);
    pack_to_fit(plan, usage, &group);
    if (tn_find_group_deaths(plan, &group))
        tn_accept_group(plan, usage, &group);
}

void tn_plan_whole_call(Plan *plan, Usage *usage)
{
    Storage wanted = (Storage)plan->all->run->options[PLAN_STORAGE];
    if (plan->needs_one_block)
        use_one_block(plan, usage);
    else if (wanted != STORAGE_HEAP)
        use_fixed_storage(plan, usage, wanted);
    else if (plan->own->can_ask)
        try_to_ask_callers(plan, usage);
}
