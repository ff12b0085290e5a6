/* frees.c: takes the frees of the input along when buffers move. A free of a merge serves every
 * buffer that may reach it, so those move together or not at all. */
#include "pass/place/buffers.h"

enum {
    HOLDS_OTHERS = 1 << 0, /* may hold a buffer that is not chosen; spreads forward */
    KEEPS_FREE = 1 << 1,   /* may reach a free that has to stay; spreads back */
};

typedef struct {
    Buffers *all;
    uint8_t *marks;
    Arcs work; /* from a root to its new mark */
} Settling;

static void mark(Settling *s, uint32_t root, uint8_t news)
{
    if (s->marks[root] & news)
        return;
    s->marks[root] |= news;
    VEC_PUSH(s->all->arena, s->work, (Arc){root, news});
}

static void follow_mark(Settling *s, uint32_t root, uint8_t news)
{
    Buffers *all = s->all;
    const Graph *feeds = &all->model->graph;
    IndexList next =
        list_of(news == HOLDS_OTHERS ? &feeds->successors : &feeds->predecessors, root);
    for (uint32_t i = 0; i < next.count; i++)
        mark(s, next.at[i], news);
    if (news == HOLDS_OTHERS && list_of(&all->frees, root).count)
        mark(s, root, KEEPS_FREE);
    if (news == KEEPS_FREE && all->chosen[root]) {
        all->chosen[root] = tn_buffer_stays(all, root, "it shares a free with a buffer that stays");
        mark(s, root, HOLDS_OTHERS);
    }
}

OpIds tn_settle_choice(Buffers *all)
{
    uint32_t count = all->roots->all.count;
    Settling s = {all, .marks = ARENA_ARRAY(all->arena, uint8_t, count)};
    for (uint32_t root = 1; root < count; root++) {
        const Escape *escape = &all->model->escapes[root];
        bool is_source = escape->source || escape->flags & HOLDS_FOREIGN ||
                         !list_of(&all->model->graph.predecessors, root).count;
        if (is_source && !all->chosen[root])
            mark(&s, root, HOLDS_OTHERS);
    }
    while (s.work.count) {
        Arc news = VEC_POP(s.work);
        follow_mark(&s, news.from, (uint8_t)news.to);
    }
    OpIds needless = {0};
    for (uint32_t root = 1; root < count; root++) {
        IndexList frees = list_of(&all->frees, root);
        for (uint32_t i = 0; i < frees.count && !(s.marks[root] & HOLDS_OTHERS); i++)
            VEC_PUSH(all->arena, needless, (OpId){frees.at[i]});
    }
    return needless;
}

/* What is allocated before a loop and used only within it dies on the ways out. All such buffers
 * share one search, which would otherwise cost the size of the loop for each. */
typedef struct LoopExit {
    uint32_t allocated;
    Indices deaths;
} LoopExit;

static LoopExit *exit_for(Buffers *all, uint32_t allocated, Indices uses)
{
    uint32_t header = tn_loop_between(&all->nesting, all->flow, allocated, uses.at[0]);
    for (uint32_t i = 1; i < uses.count && header != NO_NODE; i++)
        if (tn_loop_between(&all->nesting, all->flow, allocated, uses.at[i]) != header)
            header = NO_NODE;
    if (header == NO_NODE)
        return NULL;
    if (!all->exits)
        all->exits = ARENA_ARRAY(all->arena, LoopExit, all->flow->nodes.count);
    return &all->exits[header];
}

/* False if it `may_give_up` on a long range, and does. */
static bool deaths_after(Buffers *all, uint32_t allocated, Indices uses, bool may_give_up,
                         Indices *deaths)
{
    LoopExit *shared = exit_for(all, allocated, uses);
    if (shared && shared->allocated == allocated) {
        *deaths = shared->deaths;
        return true;
    }
    IndexList times = {uses.at, uses.count};
    *deaths = (Indices){0};
    if (!may_give_up)
        tn_live_outline(&all->live, allocated, times, allocated);
    else if (!tn_live_outline_briefly(&all->live, allocated, times, allocated))
        return false;
    VEC_EACH(const uint32_t, end, all->live.ends)
        VEC_PUSH(all->arena, *deaths, *end);
    if (shared)
        *shared = (LoopExit){allocated, *deaths};
    return true;
}

/* The allocation's own times come no earlier than it does. */
bool tn_add_times_held(const Buffers *all, uint32_t root, uint32_t allocated, Indices *times)
{
    Holders holders = tn_holders(all->model, root);
    bool can_be_named = holders.are_all;
    for (uint32_t i = 0; i < holders.count && can_be_named; i++) {
        IndexList uses = list_of(&all->uses, holders.at[i]);
        for (uint32_t k = 0; k <= uses.count; k++) {
            uint32_t time = k ? uses.at[k - 1] : buffer_time(all, holders.at[i]);
            VEC_PUSH(all->arena, *times, !i && time < allocated ? allocated : time);
            can_be_named &= tn_flow_is_visible(all->flow, allocated, VEC_LAST(*times));
        }
    }
    return can_be_named;
}

static bool all_have_room(const Flow *flow, Indices times)
{
    VEC_EACH(const uint32_t, time, times)
        if (!tn_flow_has_room(flow, *time))
            return false;
    return true;
}

bool tn_find_deaths_after(Buffers *all, uint32_t allocated, Indices times, Indices *deaths)
{
    return deaths_after(all, allocated, times, false, deaths) && all_have_room(all->flow, *deaths);
}

/* The input may share frees among many exits, and a free on each would square its size. */
bool tn_find_deaths(Buffers *all, uint32_t root, uint32_t allocated, const char *if_unnamed,
                    Indices *deaths)
{
    Indices times = {0};
    if (!tn_add_times_held(all, root, allocated, &times))
        return tn_buffer_stays(all, root, if_unnamed);
    if (!deaths_after(all, allocated, times, true, deaths))
        return tn_buffer_stays(all, root, "too many buffers are live across too many branches");
    return all_have_room(all->flow, *deaths) || tn_buffer_stays(all, root, if_unnamed);
}

/* A free of the allocation itself may have attributes, which its successors keep. */
static void free_at(Buffers *all, Emitter *emitter, uint32_t root, uint32_t time)
{
    Unit *u = all->unit;
    IndexList old = list_of(&all->frees, root);
    OpId cause = old.count ? (OpId){old.at[0]} : buffer_op(all, root);
    Builder b = tn_emit_at(emitter, time, cause);
    tn_build_free(&b, tn_buffer_allocator(all, root), buffer_value(all, root));
    OpId made =
        EXISTS(b.at.before) ? op_at(u, b.at.before)->previous : block_at(u, b.at.block)->last;
    if (old.count && op_extra(u, cause)->discardable)
        tn_op_set_discardable(u, made, op_extra(u, cause)->discardable);
}

Emitter tn_start_changes(const Buffers *all)
{
    Terms *terms = ARENA_NEW(all->arena, Terms);
    *terms = tn_terms(all->arena, all->flow);
    return tn_emit_terms(all->unit, terms, (TermIds){0}, (EmitStyle){0});
}

void tn_free_at_deaths(Buffers *all, Emitter *emitter, const Indices *deaths)
{
    VEC_EACH(const uint32_t, root, all->allocations) {
        Indices times = all->chosen[*root] ? deaths[*root] : (Indices){0};
        VEC_EACH(const uint32_t, time, times)
            free_at(all, emitter, *root, *time);
    }
}
