/* heirs.c: lists the live heirs of a function in which some live long. Listing each at every node
 * of its range would be quadratic, and it is asked for only where a root of its class dies. */
#include "analysis/liveness.h"
#include "base/order.h"
#include "pass/dealloc/ownership.h"

/* By class: the ranks of the nodes in which its roots die, in order. */
static Lists find_deaths_by_class(const Ownership *o, Arena *scratch)
{
    const Flow *flow = o->model->flow;
    Arcs arcs = {0};
    for (uint32_t rank = 0; rank < flow->tree.reached_count; rank++) {
        const Node *node = node_at(flow, flow->tree.order[rank]);
        for (uint32_t time = node->start; time <= node->end; time++) {
            IndexList dying = list_of(&o->deaths, time);
            for (uint32_t i = 0; i < dying.count; i++)
                VEC_PUSH(scratch, arcs, (Arc){o->identities.classes[dying.at[i]], rank});
        }
    }
    return tn_lists_forward(scratch, o->model->roots->all.count, arcs);
}

typedef struct {
    Arena *scratch;
    Arcs heirs;       /* from nodes */
    uint32_t *latest; /* by node: the last heir listed there */
} Listing;

static void list_once(Listing *listing, uint32_t node, uint32_t root)
{
    if (listing->latest[node] != root)
        VEC_PUSH(listing->scratch, listing->heirs, (Arc){node, root});
    listing->latest[node] = root;
}

Arcs tn_list_lasting_heirs(const Ownership *o, Arena *scratch)
{
    const Flow *flow = o->model->flow;
    Lists by_class = find_deaths_by_class(o, scratch);
    Liveness live = tn_liveness(scratch, flow);
    Listing listing = {scratch, .latest = ARENA_ARRAY(scratch, uint32_t, flow->nodes.count)};
    for (uint32_t root = 1; root < o->model->roots->all.count; root++) {
        if (!can_inherit(o, root))
            continue;
        uint32_t defined = root_at(o->model->roots, root)->time;
        find_live_range(o->model, &live, root, defined);
        VEC_EACH(const uint32_t, node, live.live_in)
            list_once(&listing, *node, root);
        IndexList deaths = list_of(&by_class, o->identities.classes[root]);
        VEC_EACH(const Arc, leap, live.leaps) {
            uint32_t end = tn_count_below(deaths, leap->to);
            for (uint32_t i = tn_count_below(deaths, leap->from + 1); i < end; i++)
                list_once(&listing, flow->tree.order[deaths.at[i]], root);
        }
    }
    return listing.heirs;
}
