/* explore.c: pushes new states through the nodes until none is left, always taking the earliest
 * node, so that a loop settles before what follows it runs. Each visit is kept, for finding paths.
 */
#include "inspect/check/explore.h"

Bdd tn_after_step(const Machine *m, const Step *step, Bdd states)
{
    m->sets->work_left--;
    return tn_bdd_image(m->sets, states, step->relation, step->forgotten);
}

static Bdd through_node(const Machine *m, uint32_t node, Bdd states)
{
    Span steps = m->node_steps[node];
    for (uint32_t i = steps.first; i < steps.first + steps.count && states != BDD_FALSE; i++)
        if (!m->steps.at[i].check)
            states = tn_after_step(m, &m->steps.at[i], states);
    return states;
}

/* Returns the rank of the earliest node that has got new states. */
static uint32_t visit(Search *s, uint32_t node, Bdd *pending)
{
    const Machine *m = s->m;
    Visit made = {node, pending[node], through_node(m, node, pending[node]), s->last_visits[node]};
    pending[node] = BDD_FALSE;
    s->last_visits[node] = s->visits.count;
    VEC_PUSH(m->q->arena, s->visits, made);
    bdds_take_room(m->sets, 2 * sizeof made);
    uint32_t earliest = NO_NODE;
    LIST_EACH(successor, node_successors(m->flow, node)) {
        uint32_t target = successor;
        Bdd news = but_not(m, made.after, s->reached[target]);
        if (news == BDD_FALSE)
            continue;
        s->reached[target] = either(m, s->reached[target], news);
        pending[target] = either(m, pending[target], news);
        earliest = m->flow->tree.rank[target] < earliest ? m->flow->tree.rank[target] : earliest;
    }
    return earliest;
}

Search tn_explore(Machine *m)
{
    Arena *arena = m->q->arena;
    const Dominators *tree = &m->flow->tree;
    uint32_t count = m->flow->nodes.count;
    Search s = {m, ARENA_ARRAY(arena, Bdd, count),
                .last_visits = ARENA_ARRAY(arena, uint32_t, count)};
    Bdd *pending = ARENA_ARRAY(arena, Bdd, count);
    VEC_PUSH(arena, s.visits, (Visit){0});
    pending[0] = s.reached[0] = tn_entry_states(m);
    for (uint32_t rank = 0; rank < tree->reached_count && --m->sets->work_left >= 0;) {
        uint32_t node = tree->order[rank++];
        uint32_t earliest = pending[node] == BDD_FALSE ? NO_NODE : visit(&s, node, pending);
        rank = earliest < rank ? earliest : rank;
    }
    return s;
}

typedef struct {
    const Search *search;
    const Machine *m;
    Bdd focus_cube; /* of the variables that a path fixes at each step */
    Indices states; /* before each step of the visit at hand */
    Path backwards;
} Tracer;

/* With one value for each variable of the focus, a change to them shows. */
static Bdd settle(const Tracer *t, Bdd states)
{
    Bdd of_focus = tn_bdd_project(t->m->sets, states, t->focus_cube);
    return both(t->m, states, tn_bdd_pick(t->m->sets, of_focus, t->focus_cube));
}

static bool holds_in(const Machine *m, Bdd states, uint32_t variable)
{
    return both(m, states, now(m, variable)) != BDD_FALSE;
}

static bool depends_on_decision(Machine *m, const Step *step, Bdd states)
{
    ValueId flag = step->decision.flag;
    if (!EXISTS(flag) || !m->of_value[flag.index])
        return EXISTS(step->decision.op);
    return tn_bdd_and_forget(m->sets, states, BDD_TRUE, now(m, m->of_value[flag.index])) != states;
}

static Bdd step_back(Tracer *t, uint32_t node, const Step *step, Bdd before, Bdd wanted)
{
    Machine *m = t->search->m;
    Bdd primed = tn_bdd_swap_primed(m->sets, step->renewed, step->renewed);
    Stop stop = {node, step, .decides = depends_on_decision(m, step, wanted)};
    Bdd source = tn_bdd_and_forget(m->sets, tn_bdd_swap_primed(m->sets, wanted, step->renewed),
                                   step->relation, primed);
    /* The flag is unknown before its definition, and may have had another value on an earlier
     * iteration.
     */
    if (stop.decides && EXISTS(step->decision.flag))
        source = tn_bdd_and_forget(m->sets, source, BDD_TRUE,
                                   now(m, m->of_value[step->decision.flag.index]));
    source = settle(t, both(m, source, before));
    stop.gives_birth = holds_in(m, wanted, STATE_BORN) && !holds_in(m, source, STATE_BORN);
    stop.frees = holds_in(m, wanted, STATE_FREED) && !holds_in(m, source, STATE_FREED);
    stop.starts_task = m->task_bits && both(m, wanted, tn_is_idle(m)) == BDD_FALSE &&
                       both(m, source, tn_is_idle(m)) != BDD_FALSE;
    if (stop.gives_birth || stop.frees || stop.starts_task || stop.decides)
        VEC_PUSH(m->q->arena, t->backwards, stop);
    return source;
}

/* The states before each of the node's first `count` steps, and after them. */
static Bdd replay(Tracer *t, const Visit *visit, uint32_t count)
{
    const Step *steps = t->m->steps.at + t->m->node_steps[visit->node].first;
    Bdd states = visit->before;
    t->states.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(t->m->q->arena, t->states, states);
        states = tn_after_step(t->m, &steps[i], states);
    }
    return states;
}

static Bdd trace_visit(Tracer *t, const Visit *visit, uint32_t count, Bdd wanted)
{
    const Step *steps = t->m->steps.at + t->m->node_steps[visit->node].first;
    uint32_t stops = t->backwards.count;
    wanted = settle(t, both(t->m, wanted, replay(t, visit, count)));
    for (uint32_t i = count; i-- > 0;)
        if (!steps[i].check)
            wanted = step_back(t, visit->node, &steps[i], t->states.at[i], wanted);
    VEC_PUSH(t->m->q->arena, t->backwards, (Stop){.node = visit->node});
    bdds_take_room(t->m->sets, (t->backwards.count - stops) * 4 * sizeof(Stop));
    return wanted;
}

/* The first visit before `limit` that has sent the node any of the wanted states. */
static uint32_t find_sender(const Tracer *t, uint32_t limit, Bdd wanted)
{
    const Search *s = t->search;
    uint32_t first = limit;
    LIST_EACH(predecessor, node_predecessors(t->m->flow, s->visits.at[limit].node)) {
        for (uint32_t at = s->last_visits[predecessor]; at; at = s->visits.at[at].earlier) {
            t->m->sets->work_left--;
            if (at < first && both(t->m, s->visits.at[at].after, wanted) != BDD_FALSE)
                first = at;
        }
    }
    return first == limit ? 0 : first;
}

Path tn_find_path(const Search *search, const Step *step, Bdd wanted)
{
    const Machine *m = search->m;
    Tracer t = {search, m,
                .focus_cube = both(m, tn_cube_of(m, STATE_GIVEN, STATE_TASK),
                                   tn_cube_of(m, STATE_TASK, m->task_bits))};
    uint32_t node = node_of_time(m->flow, step->time), first = 0;
    uint32_t count = (uint32_t)(step - m->steps.at) - m->node_steps[node].first;
    for (uint32_t at = search->last_visits[node]; at; at = search->visits.at[at].earlier)
        if (both(m, wanted, replay(&t, &search->visits.at[at], count)) != BDD_FALSE)
            first = at;
    for (uint32_t at = first; at && !bdds_are_spent(m->sets);) {
        wanted = trace_visit(&t, &search->visits.at[at], count, wanted);
        at = find_sender(&t, at, wanted);
        count = m->node_steps[search->visits.at[at].node].count;
    }
    Path path = {0};
    while (t.backwards.count)
        VEC_PUSH(m->q->arena, path, VEC_POP(t.backwards));
    return path;
}
