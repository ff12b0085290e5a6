/* groups.c: gives a group its members, and makes it a part of the plan. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* This bounds the quadratic step of layout.c. */
enum { MOST_RUN_TIME_MEMBERS = 4096 };

void tn_extend_group(Group *group, const Tenant *tenant)
{
    group->end = max_u32(group->end, tenant->last);
    VEC_EACH(const Charge, charge, tenant->charges)
        group->end = max_u32(group->end, charge->last);
}

void tn_add_member(Plan *plan, Group *group, Tenant *tenant, Room room)
{
    VEC_PUSH(plan->trials, group->members, (Member){.tenant = tenant, .room = room});
    tn_extend_group(group, tenant);
}

bool tn_try_to_join(Plan *plan, Group *group, Tenant *tenant, const Anchor *anchor)
{
    Room room;
    bool is_full = group->sure_rooms.count && group->members.count >= MOST_RUN_TIME_MEMBERS;
    if (is_full || !tn_can_join(plan, group, anchor, &room))
        return false;
    tn_add_member(plan, group, tenant, room);
    return true;
}

void tn_accept_group(Plan *plan, Usage *usage, const Group *group)
{
    tn_replace_charges(plan, usage, group);
    VEC_EACH(const Member, member, group->members)
        member->tenant->is_planned = true;
    Group kept = *group;
    VEC_MOVE(plan->arena, kept.members);
    VEC_MOVE(plan->arena, kept.items);
    VEC_PUSH(plan->arena, plan->groups, kept);
}

/* A buffer with too many holders to list is held to the end of its interval, on every path. */
bool tn_find_group_deaths(Plan *plan, Group *group)
{
    Buffers *all = plan->all;
    Indices times = {0};
    bool are_all = true;
    VEC_EACH(const Member, member, group->members)
        VEC_EACH(const Occupant, buffer, member->tenant->buffers)
            are_all &= tn_add_times_held(all, buffer->root, group->anchor, &times);
    for (uint32_t time = group->anchor; !are_all && time <= group->end; time++)
        if (!node_at_time(all->flow, time)->closed || time != node_at_time(all->flow, time)->end ||
            !EXISTS(op_at_time(all->flow, time)))
            VEC_PUSH(plan->arena, times, time);
    plan->effort -= times.count;
    return tn_find_deaths_after(all, group->anchor, times, &group->deaths);
}
