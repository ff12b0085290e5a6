/* groups.c: puts tenants into as few groups as the budget allows.
 *
 * It first tries one arena for the whole call, which need not be on the function's own heap. The
 * other tenants are gathered at their outer anchors, and a group that is over the budget is cut
 * around the times at which it is. Those still left over try once more at their inner anchors,
 * which gives an arena to one iteration or one branch.
 *
 * A try costs the times and the tenants that it covers. Cuts are seldom so uneven, or groups so
 * deeply nested, that all the tries together are not near-linear; `effort` ends them if they are.
 */
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* A tenant looks this far back for a group to join. */
enum { MOST_CANDIDATES = 6 };

enum { MOST_SEARCHES = 6, MOST_TO_SIFT = 24 };

/* This bounds the quadratic step of layout.c. */
enum { MOST_RUN_TIME_MEMBERS = 4096 };

/* An arena of small buffers up to this size can go on the stack, and need not come from a caller.
 */
enum { LARGEST_STACK_ARENA = 4096 };

typedef struct {
    Plan *plan;
    Usage *usage;
    bool uses_inner_anchors;
    bool defers_small_parts; /* What several cuts take off may do better together. */
    VEC(Tenants) pending;
} Search;

static PackGoal least_height(const Plan *plan)
{
    return (PackGoal){.effort = plan->all->run->options[PLAN_EFFORT]};
}

static void extend_over(Group *group, const Tenant *tenant)
{
    group->end = max_u32(group->end, tenant->last);
    VEC_EACH(const Charge, charge, tenant->charges)
        group->end = max_u32(group->end, charge->last);
}

static void add_member(Plan *plan, Group *group, Tenant *tenant, Room room)
{
    VEC_PUSH(plan->arena, group->members, (Member){.tenant = tenant, .room = room});
    extend_over(group, tenant);
}

static bool try_to_join(Plan *plan, Group *group, Tenant *tenant, const Anchor *anchor)
{
    Room room;
    bool is_full = group->sure_rooms.count && group->members.count >= MOST_RUN_TIME_MEMBERS;
    if (is_full || !tn_can_join(plan, group, anchor, &room))
        return false;
    add_member(plan, group, tenant, room);
    return true;
}

static void accept(Plan *plan, Usage *usage, const Group *group)
{
    tn_replace_charges(plan, usage, group);
    VEC_EACH(const Member, member, group->members)
        member->tenant->is_planned = true;
    VEC_PUSH(plan->arena, plan->groups, *group);
}

static uint32_t depth_at(const Plan *plan, uint32_t time)
{
    return nest_of(plan->all, time)->depth;
}

/* The recent groups are in order of age. The latest that lies in the fewest loops comes first. */
static bool join_recent(Search *s, Groups groups, Indices recent, Tenant *tenant,
                        const Anchor *anchor)
{
    for (uint32_t tried = 0; tried != (1U << recent.count) - 1;) {
        uint32_t best = 0, least = UINT32_MAX;
        for (uint32_t i = 0; i < recent.count; i++) {
            uint32_t depth = depth_at(s->plan, groups.at[recent.at[i]].anchor);
            if (!(tried >> i & 1) && depth <= least) {
                best = i;
                least = depth;
            }
        }
        if (s->uses_inner_anchors && least < depth_at(s->plan, anchor->time)) {
            tried |= 1U << best;
            continue;
        }
        if (try_to_join(s->plan, &groups.at[recent.at[best]], tenant, anchor))
            return true;
        tried |= 1U << best;
    }
    return false;
}

/* Groups in a loop or a branch that has ended make way first, so that an outer one stays in reach.
 */
static void make_recent(const Plan *plan, Groups groups, Indices *recent)
{
    uint32_t newest = groups.at[groups.count - 1].anchor, leaving = 0;
    for (uint32_t i = recent->count; i-- > 0;)
        if (!tn_flow_is_visible(plan->all->flow, groups.at[recent->at[i]].anchor, newest))
            leaving = i;
    if (recent->count == MOST_CANDIDATES)
        memmove(&recent->at[leaving], &recent->at[leaving + 1],
                (--recent->count - leaving) * sizeof *recent->at);
    VEC_PUSH(plan->arena, *recent, groups.count - 1);
}

static Groups gather(Search *s, Tenants tenants)
{
    Groups groups = {0};
    Indices recent = {0};
    VEC_EACH(Tenant *, tenant, tenants) {
        const Anchor *anchor = s->uses_inner_anchors ? &(*tenant)->inner : &(*tenant)->outer;
        if (!anchor->time || join_recent(s, groups, recent, *tenant, anchor))
            continue;
        Group group = {anchor->time, .allocator = s->usage->allocator};
        if (!try_to_join(s->plan, &group, *tenant, anchor))
            continue;
        VEC_PUSH(s->plan->arena, groups, group);
        make_recent(s->plan, groups, &recent);
    }
    return groups;
}

/* An arena for one buffer, which is allocated just as often, saves nothing. With another storage or
 * a capacity the user has asked for an arena, so a function's only buffer gets one. */
static bool is_worthwhile(const Search *s, const Group *group)
{
    const Plan *plan = s->plan;
    const Tenant *tenant = group->members.at[0].tenant;
    uint32_t time = buffer_time(plan->all, oldest_root(tenant));
    bool is_asked_for =
        plan->all->run->options[PLAN_STORAGE] != STORAGE_HEAP || plan->capacity != NOT_GIVEN;
    return group->members.count > 1 || tenant->buffers.count > 1 ||
           depth_at(plan, time) > depth_at(plan, group->anchor) ||
           (plan->all->nesting.is_irreducible && group->anchor + 1 < time) ||
           (is_asked_for && s->usage->tenants.count == 1 &&
            nest_of(plan->all, group->anchor)->opaque == NO_NODE);
}

/* A buffer with too many holders to list is held to the end of its interval, on every path. */
static bool find_deaths(Plan *plan, Group *group)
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

/* Makes parts of the members that end before the times, start after them, or do neither. False if
 * one part would have them all. */
static bool cut_around(Search *s, const Group *group, Excess times)
{
    Tenants parts[3] = {{0}};
    VEC_EACH(const Member, member, group->members) {
        Tenant *tenant = member->tenant;
        bool is_later = buffer_time(s->plan->all, oldest_root(tenant)) > times.last;
        uint32_t part = tenant->last < times.first ? 2 : is_later ? 0 : 1;
        VEC_PUSH(s->plan->arena, parts[part], tenant);
    }
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count == group->members.count)
            return false;
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count > (s->defers_small_parts ? group->members.count / 4 : 0))
            VEC_PUSH(s->plan->arena, s->pending, parts[i]);
    return true;
}

/* Members that all meet at one time may still be too much together, if they start far apart. */
static void cut_in_half(Search *s, const Group *group)
{
    Tenants halves[2] = {{0}};
    for (uint32_t i = 0; i < group->members.count; i++)
        VEC_PUSH(s->plan->arena, halves[i < group->members.count / 2], group->members.at[i].tenant);
    for (uint32_t i = 0; i < COUNT_OF(halves); i++)
        VEC_PUSH(s->plan->arena, s->pending, halves[i]);
}

static void cut(Search *s, const Group *group, Excess excess)
{
    uint32_t count = group->members.count;
    if (excess.first && cut_around(s, group, excess))
        return;
    uint32_t middle = buffer_time(s->plan->all, oldest_root(group->members.at[count / 2].tenant));
    if (!cut_around(s, group, (Excess){middle - 1, middle - 1}))
        cut_in_half(s, group);
}

static bool is_within_budget(Search *s, Group *group, Excess *excess)
{
    Plan *plan = s->plan;
    group->end = tn_held_until(plan, group->anchor, group->end);
    plan->effort -= group->end - group->anchor + EFFORT_OF_PACKING * (int64_t)group->members.count;
    return tn_lay_out(plan, group, least_height(plan)) &&
           !(*excess = tn_find_excess(plan, s->usage, group)).first;
}

/* Takes each member in turn, and keeps it if those kept so far are still within the budget. This is
 * quadratic, and so only for a few, but it finds sets that no cut in time would. */
static void sift(Search *s, const Group *group)
{
    Plan *plan = s->plan;
    Tenants kept = {0}, others = {0};
    Group best = {0};
    VEC_EACH(const Member, member, group->members) {
        VEC_PUSH(plan->arena, kept, member->tenant);
        Groups gathered = gather(s, kept);
        if (gathered.count == 1 && is_within_budget(s, gathered.at, &(Excess){0}))
            best = gathered.at[0];
        else
            VEC_PUSH(plan->arena, others, VEC_POP(kept));
    }
    if (kept.count && is_worthwhile(s, &best) && find_deaths(plan, &best))
        accept(plan, s->usage, &best);
    if (kept.count && others.count)
        VEC_PUSH(plan->arena, s->pending, others);
}

static void try_group(Search *s, Group *group)
{
    Plan *plan = s->plan;
    Excess excess = {0};
    if (!is_worthwhile(s, group) || plan->effort <= 0)
        return;
    if (is_within_budget(s, group, &excess) && find_deaths(plan, group))
        accept(plan, s->usage, group);
    else if (group->members.count > MOST_TO_SIFT)
        cut(s, group, excess);
    else if (group->members.count > 1)
        sift(s, group);
}

static void search_once(Search s)
{
    Plan *plan = s.plan;
    const Usage *usage = s.usage;
    Tenants left = {0};
    VEC_EACH(Tenant *, tenant, usage->tenants)
        if (!(*tenant)->is_planned)
            VEC_PUSH(plan->arena, left, *tenant);
    VEC_PUSH(plan->arena, s.pending, left);
    while (s.pending.count) {
        Groups groups = gather(&s, VEC_POP(s.pending));
        VEC_EACH(Group, group, groups)
            try_group(&s, group);
    }
}

static void search(Plan *plan, Usage *usage, bool uses_inner_anchors)
{
    Search s = {plan, usage, uses_inner_anchors, .defers_small_parts = true};
    for (uint32_t round = 0, found = UINT32_MAX;
         round < MOST_SEARCHES && found != plan->groups.count; round++) {
        found = plan->groups.count;
        search_once(s);
    }
    s.defers_small_parts = false;
    search_once(s);
}

/* The group of all that can be asked for when the function starts. */
static Group whole_call(Plan *plan, const Usage *usage, Storage storage)
{
    Buffers *all = plan->all;
    Group group = {1, all->flow->moments.count - 1, .storage = storage,
                   .allocator = usage->allocator};
    VEC_EACH(Tenant *, tenant, usage->tenants) {
        const Anchor *anchor = &(*tenant)->outer;
        if (plan->storage == STORAGE_HEAP && !plan->needs_one_block)
            try_to_join(plan, &group, *tenant, anchor);
        else if (room_is_static(&anchor->room) && nest_of(all, anchor->time)->opaque == NO_NODE)
            add_member(plan, &group, *tenant, anchor->room);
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
        accept(plan, usage, &group);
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
    int64_t room = plan->capacity - tn_most_beside(plan, usage, group);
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
        tn_op_report(u->parent, u->owner, SEVERITY_WARNING,
                     "this function allocates its arena, which cannot be %s because %s",
                     wanted == STORAGE_GLOBAL ? "a global" : "an argument", obstacle);
        return;
    }
    if (plan->capacity != NOT_GIVEN)
        pack_to_fit(plan, usage, &group);
    accept(plan, usage, &group);
    tn_set_budget(plan, usage);
}

/* Separate arenas are over the capacity, but one that is packed with more effort may not be. */
static void use_one_block(Plan *plan, Usage *usage)
{
    Group group = whole_call(plan, usage, STORAGE_HEAP);
    if (!group.members.count || !tn_lay_out(plan, &group, least_height(plan)))
        return;
    group.anchor = tn_first_anchor(&group);
    group.end = 0;
    VEC_EACH(const Member, member, group.members)
        extend_over(&group, member->tenant);
    group.end = tn_held_until(plan, group.anchor, group.end);
    pack_to_fit(plan, usage, &group);
    if (find_deaths(plan, &group))
        accept(plan, usage, &group);
}

void tn_find_groups(Plan *plan, Usage *usage)
{
    Storage wanted = (Storage)plan->all->run->options[PLAN_STORAGE];
    if (plan->needs_one_block)
        use_one_block(plan, usage);
    else if (wanted != STORAGE_HEAP)
        use_fixed_storage(plan, usage, wanted);
    else if (plan->own->can_ask)
        try_to_ask_callers(plan, usage);
    /* Each buffer that is left is then refused in its own place, and not as part of an arena. */
    if (plan->all->run->options[PLAN_NO_HEAP])
        return;
    search(plan, usage, false);
    search(plan, usage, true);
}
