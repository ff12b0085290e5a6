/* heirs.c: finds which roots may take over from which, and lists them where they are live.
 *
 * A root that dies as it is passed to a merge moves its buffer there, and leaves one holder as
 * before. Two live roots can hold one buffer only after some root has shared it, by feeding another
 * in any other way. So a group is a set of sharers with all that they feed, and a loop that only
 * moves its buffers about has no group and no heirs. */
#include "analysis/liveness.h"
#include "base/order.h"
#include "pass/dealloc/deaths.h"

/* `dying_at` holds, by root, the last time at which it was seen to be free to move. */
static void find_sharers_on_edge(const Ownership *o, uint32_t index, uint32_t *dying_at,
                                 bool *shares)
{
    const Flow *flow = o->model->flow;
    const Node *node = node_at(flow, index);
    LIST_EACH(root, list_of(&o->deaths, node->end))
        if (!tn_flow_has_room(flow, node->end) && !is_borrowed_in(o, index, root))
            dying_at[root] = node->end;
    for (uint32_t i = 0; i < node->passed.count; i++) {
        uint32_t root = root_of(o->model->roots, node_passed(flow, index, i));
        shares[root] |= dying_at[root] != node->end;
        dying_at[root] = 0;
    }
}

bool *tn_find_sharers(const Ownership *o, Arena *scratch)
{
    const Model *model = o->model;
    uint32_t count = model->roots->all.count;
    bool *shares = ARENA_ARRAY(scratch, bool, count);
    uint32_t *dying_at = ARENA_ARRAY(scratch, uint32_t, count);
    for (uint32_t rank = 0; rank < model->flow->tree.reached_count; rank++)
        if (node_at(model->flow, model->flow->tree.order[rank])->passed.count)
            find_sharers_on_edge(o, model->flow->tree.order[rank], dying_at, shares);
    VEC_EACH(const Arc, feed, model->feeds) {
        const Root *fed = root_at(model->roots, feed->to);
        shares[feed->from] |= fed->kind != ROOT_MERGE || fed->has_unknown_input || model->forks;
    }
    /* A hook may hand any buffer to any root. */
    for (uint32_t root = 1; model->has_hooks && root < count; root++)
        shares[root] = true;
    ARENA_DROP(scratch, dying_at, count);
    return shares;
}

static void join_group(Ownership *o, Arena *scratch, Indices *work, uint32_t root)
{
    if (!o->groups[root])
        VEC_PUSH(scratch, *work, o->groups[root] = root);
}

void tn_group_heirs(Ownership *o, Arena *scratch, const bool *shares, const bool *lends)
{
    const Model *model = o->model;
    uint32_t count = model->roots->all.count;
    Indices work = {0};
    memset(o->groups, 0, count * sizeof *o->groups);
    memset(o->is_heir, 0, count * sizeof *o->is_heir);
    for (uint32_t root = 1; root < count; root++) {
        if (shares[root] && model->escapes[root].allocators && !(lends && lends[root]))
            join_group(o, scratch, &work, root);
        while (work.count) {
            uint32_t from = VEC_POP(work);
            if (lends && lends[from])
                continue;
            LIST_EACH(fed, list_of(&model->graph.successors, from)) {
                join_group(o, scratch, &work, fed);
                tn_set_unite(o->groups, from, fed);
                o->is_heir[fed] = is_managed(o, fed) && root_is_derived(root_at(model->roots, fed));
            }
        }
    }
    for (uint32_t root = 1; root < count; root++)
        o->groups[root] = tn_set_find(o->groups, root);
}

/* By group: the ranks of the nodes in which its roots die, in order. */
static Lists find_deaths_by_group(const Ownership *o, Arena *scratch)
{
    const Flow *flow = o->model->flow;
    Arcs arcs = {0};
    for (uint32_t rank = 0; rank < flow->tree.reached_count; rank++) {
        const Node *node = node_at(flow, flow->tree.order[rank]);
        for (uint32_t time = node->start; time <= node->end; time++) {
            IndexList dying = list_of(&o->deaths, time);
            for (uint32_t i = 0; i < dying.count; i++)
                if (o->groups[dying.at[i]])
                    VEC_PUSH(scratch, arcs, (Arc){o->groups[dying.at[i]], rank});
        }
    }
    return tn_lists_forward(scratch, o->model->roots->all.count, arcs);
}

typedef struct {
    Arena *scratch;
    Arcs heirs;       /* from nodes */
    uint32_t *latest; /* by node: the last heir listed there */
    Lists deaths;     /* by group, once some heir leaps */
} Listing;

static void list_once(Listing *listing, uint32_t node, uint32_t root)
{
    if (listing->latest[node] != root)
        VEC_PUSH(listing->scratch, listing->heirs, (Arc){node, root});
    listing->latest[node] = root;
}

/* Listing an heir at every node that it leaps over would be quadratic, and it is asked for only
 * where a root of its group dies. */
static void list_in_leaps(Listing *listing, const Ownership *o, Arcs leaps, uint32_t root)
{
    if (!listing->deaths.starts)
        listing->deaths = find_deaths_by_group(o, listing->scratch);
    IndexList deaths = list_of(&listing->deaths, o->groups[root]);
    VEC_EACH(const Arc, leap, leaps) {
        uint32_t end = tn_count_below(deaths, leap->to);
        for (uint32_t i = tn_count_below(deaths, leap->from + 1); i < end; i++)
            list_once(listing, o->model->flow->tree.order[deaths.at[i]], root);
    }
}

void tn_list_live_heirs(Ownership *o, Arena *scratch)
{
    const Flow *flow = o->model->flow;
    Liveness live = {0};
    Listing listing = {.scratch = scratch};
    for (uint32_t root = 1; root < o->model->roots->all.count; root++) {
        if (!can_inherit(o, root))
            continue;
        if (!listing.latest) {
            live = tn_liveness(scratch, flow);
            listing.latest = ARENA_ARRAY(scratch, uint32_t, flow->nodes.count);
        }
        find_live_range(o->model, &live, root, root_at(o->model->roots, root)->time);
        VEC_EACH(const uint32_t, node, live.live_in)
            list_once(&listing, *node, root);
        if (live.leaps.count)
            list_in_leaps(&listing, o, live.leaps, root);
    }
    o->live_heirs = tn_lists_forward(o->planning, flow->nodes.count, listing.heirs);
}
