/* sharing.c: finds the buffers whose intervals overlap although only one of them ever exists, in
 * one sweep over the roots. The planner gives them the same bytes, and a load counts them once. */
#include "base/order.h"
#include "memory/lifetime.h"

/* These buffers exclude one another, and nothing else holds them up to some root. */
typedef struct {
    uint32_t leader; /* It is the root of one of them, or 0. */
    uint32_t first, last;
} Group;

typedef struct {
    Model *model;
    const Interval *intervals;
    Group *groups;     /* These are by root. */
    uint32_t *leaders; /* This is a union-find of roots. */
} Sharing;

/*     %m = scf.if %c { yield %a } else { yield %b }
 * Both last as long as %m, yet only one of them exists. That holds where each input is dead before
 * the next is first used, and no holder of the merge is older than it. */
static void share_among_inputs(Sharing *s, uint32_t merge)
{
    Model *model = s->model;
    const Graph *feeds = &model->graph;
    uint32_t time = root_at(model->roots, merge)->time;
    IndexList inputs = list_of(&feeds->predecessors, merge);
    Group joined = {0};
    for (uint32_t i = 0; i < inputs.count && tn_model_starts(model)[merge].first_holder == time;
         i++) {
        Group input = s->groups[inputs.at[i]];
        if (!input.leader || input.last >= time ||
            list_of(&feeds->successors, inputs.at[i]).count != 1)
            continue;
        if (!joined.leader) {
            joined = input;
        } else if ((input.first > joined.last || input.last < joined.first) &&
                   model->escapes[input.leader].source == model->escapes[joined.leader].source) {
            tn_set_unite(s->leaders, joined.leader, input.leader);
            joined.first = input.first < joined.first ? input.first : joined.first;
            joined.last = input.last > joined.last ? input.last : joined.last;
        }
    }
    s->groups[merge] = (Group){joined.leader, joined.first, s->intervals[merge].last_direct_use};
}

uint32_t *tn_find_sharing(Arena *arena, Model *model, const bool *chosen)
{
    uint32_t count = model->roots->all.count;
    Sharing s = {model, tn_model_intervals(model), ARENA_ARRAY(arena, Group, count),
                 ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t root = 1; root < count; root++) {
        s.leaders[root] = root;
        if (chosen[root])
            s.groups[root] =
                (Group){root, s.intervals[root].first, s.intervals[root].last_direct_use};
        else if (root_at(model->roots, root)->kind == ROOT_MERGE)
            share_among_inputs(&s, root);
    }
    ARENA_DROP(arena, s.groups, count);
    return s.leaders;
}
