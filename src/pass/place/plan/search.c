/* search.c: puts the tenants that are left into as few groups as the budget allows.
 *
 * They are gathered at their outer anchors, and a group that is over the budget is cut around the
 * times at which it is. Those still left over try once more at their inner anchors, which gives an
 * arena to one iteration or one branch.
 *
 * A try costs the times and the tenants that it covers. Cuts are seldom so uneven, or groups so
 * deeply nested, that all the tries together are not near-linear; `effort` ends them if they are.
 */
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* A tenant looks this far back for a group to join. */
enum { MOST_CANDIDATES = 6 };

enum { MOST_SEARCHES = 6, MOST_TO_SIFT = 24 };

typedef struct {
    Plan *plan;
    Usage *usage;
    bool uses_inner_anchors;
    bool defers_small_parts; /* What several cuts take off may do better together. */
    VEC(Tenants) pending;
} Search;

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
        if (tn_try_to_join(s->plan, &groups.at[recent.at[best]], tenant, anchor))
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
    VEC_PUSH(plan->trials, *recent, groups.count - 1);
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
        if (!tn_try_to_join(s->plan, &group, *tenant, anchor))
            continue;
        VEC_PUSH(s->plan->trials, groups, group);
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
    if (kept.count && is_worthwhile(s, &best) && tn_find_group_deaths(plan, &best))
        tn_accept_group(plan, s->usage, &best);
    if (kept.count && others.count)
        VEC_PUSH(plan->arena, s->pending, others);
}

static void try_group(Search *s, Group *group)
{
    Plan *plan = s->plan;
    Excess excess = {0};
    if (!is_worthwhile(s, group) || plan->effort <= 0)
        return;
    if (is_within_budget(s, group, &excess) && tn_find_group_deaths(plan, group))
        tn_accept_group(plan, s->usage, group);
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
        Tenants tenants = VEC_POP(s.pending);
        Groups groups = gather(&s, tenants);
        VEC_DROP(plan->arena, tenants);
        VEC_EACH(Group, group, groups)
            try_group(&s, group);
        arena_reset(plan->trials);
    }
}

static void search_at(Plan *plan, Usage *usage, bool uses_inner_anchors)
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

void tn_search_for_groups(Plan *plan, Usage *usage)
{
    search_at(plan, usage, false);
    search_at(plan, usage, true);
}
