/* lenders.c: bounds the cost of a group in which many heirs are live at once. Each that dies would
 * offer its buffer to all the others, which takes their square in flags. So there a root that
 * shares its buffer only lends it, and lives until all that it feeds are dead:
 *
 *     %a = memref.alloc()
 *     %m = arith.select %c, %a, %x       %a is the oldest holder for as long as there is any,
 *     %n = arith.select %d, %a, %y       so neither %m nor %n can come to own its buffer
 *     use(%m)  use(%n)
 *     memref.dealloc %a
 *
 * A lender must be older than its holders, and in scope wherever they are needed. */
#include "pass/dealloc/deaths.h"

#include "base/order.h"

enum { MOST_OFFERS_EACH = 32, MOST_NEEDS = 64 };

/* What a root must outlast to outlast another, and all that the other feeds. */
typedef struct {
    bool is_known;
    uint32_t oldest; /* the earliest of their definitions */
    IndexList times;
} Needs;

typedef struct {
    Model *model;
    Arena *scratch;
    Liveness live;
    Needs *needs;  /* by root */
    Indices times; /* room for those of one cycle of roots */
    Arcs uses;     /* from each lender to its new ones */
} Lending;

static uint32_t last_use(const Model *model, uint32_t root)
{
    uint32_t last = root_at(model->roots, root)->time;
    LIST_EACH(use, list_of(&model->lifetimes->uses, root))
        last = max_u32(last, use);
    return last;
}

/* Each heir is charged for those that are defined while it is still to be used. */
static bool is_crowded(const Model *model, IndexList heirs)
{
    uint64_t offers = 0;
    for (uint32_t i = 0; i < heirs.count; i++) {
        uint32_t end = i + 1, last = last_use(model, heirs.at[i]);
        BISECT(end, heirs.count, k, root_at(model->roots, heirs.at[k])->time <= last);
        offers += end - i - 1;
    }
    return offers > (uint64_t)MOST_OFFERS_EACH * heirs.count;
}

/* By group; NULL if none is. */
static const bool *find_crowded(const Ownership *o, Arena *scratch)
{
    uint32_t count = o->model->roots->all.count;
    Arcs heirs = {0};
    for (uint32_t root = 1; root < count; root++)
        if (can_inherit(o, root))
            VEC_PUSH(scratch, heirs, (Arc){o->groups[root], root});
    if (heirs.count <= 2 * MOST_OFFERS_EACH)
        return NULL;
    Lists by_group = tn_lists_forward(scratch, count, heirs);
    bool *crowded = ARENA_ARRAY(scratch, bool, count), any = false;
    for (uint32_t group = 1; group < count; group++)
        any |= crowded[group] = is_crowded(o->model, list_of(&by_group, group));
    tn_lists_drop(scratch, &by_group);
    VEC_DROP(scratch, heirs);
    return any ? crowded : NULL;
}

/* A range has no end on a path that goes round for ever, so there its ends do not stand for it. */
static bool every_path_can_end(const Flow *flow, Arena *scratch)
{
    const uint32_t *can_end = tn_find_ending(scratch, &flow->graph);
    for (uint32_t rank = 0; rank < flow->tree.reached_count; rank++)
        if (!can_end[flow->tree.order[rank]])
            return false;
    return true;
}

static void keep_last_in_each_node(const Flow *flow, Indices *times)
{
    uint32_t kept = 0;
    tn_sort_indices(*times);
    for (uint32_t i = 0; i < times->count; i++)
        if (i + 1 == times->count ||
            node_of_time(flow, times->at[i]) != node_of_time(flow, times->at[i + 1]))
            times->at[kept++] = times->at[i];
    times->count = kept;
}

/* Gathers in `times` the needs of the cycle's roots, and of all that they feed. Its `oldest` is
 * that of the latter alone. The cycle's own roots count as known, and as needing nothing. */
static Needs gather_needs(Lending *l, IndexList cycle)
{
    const Model *model = l->model;
    Needs all = {true, .oldest = UINT32_MAX};
    l->times.count = 0;
    LIST_EACH(root, cycle)
        l->needs[root] = (Needs){true, .oldest = root_at(model->roots, root)->time};
    LIST_EACH(root, cycle) {
        VEC_PUSH(l->scratch, l->times, root_at(model->roots, root)->time);
        LIST_EACH(use, list_of(&model->lifetimes->uses, root))
            VEC_PUSH(l->scratch, l->times, use);
        LIST_EACH(fed, list_of(&model->graph.successors, root)) {
            const Needs *theirs = &l->needs[fed];
            all.is_known &= theirs->is_known;
            all.oldest = theirs->oldest < all.oldest ? theirs->oldest : all.oldest;
            LIST_EACH(time, theirs->times)
                VEC_PUSH(l->scratch, l->times, time);
        }
    }
    keep_last_in_each_node(model->flow, &l->times);
    return all;
}

/* If the root could last until all the gathered times, leaves that range in `live`. */
static bool can_outlast(Lending *l, uint32_t root, Needs needs)
{
    const Flow *flow = l->model->flow;
    uint32_t defined = root_at(l->model->roots, root)->time;
    if (!needs.is_known || needs.oldest <= defined)
        return false;
    VEC_EACH(const uint32_t, time, l->times)
        if (!tn_flow_is_visible(flow, defined, *time))
            return false;
    return tn_live_outline_briefly(&l->live, defined, (IndexList){l->times.at, l->times.count},
                                   defined);
}

/* A root that leaves the function must take the ownership with it. */
static bool can_be_freed_at_ends(const Lending *l, const Ownership *o, uint32_t root)
{
    const Flow *flow = l->model->flow;
    VEC_EACH(const uint32_t, end, l->live.ends)
        if (!tn_flow_has_room(flow, *end) || is_borrowed_in(o, node_of_time(flow, *end), root))
            return false;
    return is_managed(o, root) &&
           !(l->model->escapes[root].flags & (ESCAPE_RETURNED | ESCAPE_IN_FUTURE));
}

static void note_needs(Lending *l, IndexList cycle, Needs needs, Indices times)
{
    LIST_EACH(root, cycle)
        if (root_at(l->model->roots, root)->time < needs.oldest)
            needs.oldest = root_at(l->model->roots, root)->time;
    needs.is_known &= times.count <= MOST_NEEDS;
    if (needs.is_known)
        needs.times = (IndexList){arena_copy(l->scratch, times.at, times.count * sizeof *times.at),
                                  times.count};
    LIST_EACH(root, cycle)
        l->needs[root] = needs;
}

static void add_uses(Lending *l)
{
    Lists *uses = &l->model->lifetimes->uses;
    for (uint32_t root = 1; root < uses->node_count; root++)
        LIST_EACH(use, list_of(uses, root))
            VEC_PUSH(l->scratch, l->uses, (Arc){root, use});
    *uses = tn_lists_forward(l->model->arena, uses->node_count, l->uses);
}

const bool *tn_choose_lenders(Ownership *o, Arena *scratch, const bool *shares)
{
    Model *model = o->model;
    const bool *crowded = model->has_hooks ? NULL : find_crowded(o, scratch);
    if (!crowded || !every_path_can_end(model->flow, scratch))
        return NULL;
    uint32_t count = model->roots->all.count;
    Lending l = {model, scratch, tn_liveness(scratch, model->flow),
                 .needs = ARENA_ARRAY(scratch, Needs, count)};
    bool *lends = ARENA_ARRAY(scratch, bool, count);
    Lists cycles = tn_components(scratch, &model->graph);
    for (uint32_t i = 0; i < cycles.node_count; i++) {
        IndexList cycle = list_of(&cycles, i);
        uint32_t root = cycle.at[0];
        if (!crowded[o->groups[root]])
            continue;
        Needs needs = gather_needs(&l, cycle);
        bool is_long = l.times.count > MOST_NEEDS;
        bool outlasts =
            cycle.count == 1 && (shares[root] || is_long) && can_outlast(&l, root, needs);
        lends[root] = outlasts && shares[root] && can_be_freed_at_ends(&l, o, root);
        for (uint32_t k = 0; lends[root] && k < l.times.count; k++)
            VEC_PUSH(scratch, l.uses, (Arc){root, l.times.at[k]});
        note_needs(&l, cycle, needs,
                   outlasts && l.live.ends.count < l.times.count ? l.live.ends : l.times);
    }
    if (!l.uses.count)
        return NULL;
    add_uses(&l);
    return lends;
}
