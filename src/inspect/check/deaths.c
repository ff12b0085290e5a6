/* deaths.c: forgets each variable after its last use, which keeps the sets small. Once no pointer
 * holds the focus it has been freed or has leaked, and those states need not go on. A death costs a
 * step for each variable that is live there. */
#include "inspect/check/machine.h"

typedef struct {
    Machine *m;
    Lists deaths;  /* by time */
    Lists live_in; /* by node, with those that are defined at its start */
    Indices live;
    uint32_t *live_round;    /* by variable: the node, plus one, in which it is in `live` */
    uint32_t *assigned_time; /* by variable */
    uint32_t *last_move;     /* by variable: the last step that has copied it, plus one */
    uint32_t round;
} Sweep;

static void find_ranges(Sweep *s)
{
    Machine *m = s->m;
    Inquiry *q = m->q;
    Lists uses = tn_lists_forward(q->arena, m->variables.count, m->uses);
    VEC_DROP(q->arena, m->uses);
    Arcs deaths = {0}, live_in = {0};
    for (uint32_t i = STATE_COUNT; i < m->variables.count && !bdds_are_spent(m->sets); i++) {
        uint32_t time = m->variables.at[i].time;
        if (!time)
            continue;
        tn_live_range(&q->live, time, list_of(&uses, i));
        m->sets->work_left -= q->live.live_in.count;
        bdds_take_room(m->sets, (q->live.live_in.count + q->live.ends.count) * 2 * sizeof(Arc));
        VEC_EACH(const uint32_t, end, q->live.ends)
            VEC_PUSH(q->arena, deaths, (Arc){*end, i});
        VEC_EACH(const uint32_t, node, q->live.live_in)
            VEC_PUSH(q->arena, live_in, (Arc){*node, i});
        if (node_at_time(m->flow, time)->start == time)
            VEC_PUSH(q->arena, live_in, (Arc){node_of_time(m->flow, time), i});
    }
    s->deaths = tn_lists_forward(q->arena, m->flow->moments.count, deaths);
    s->live_in = tn_lists_forward(q->arena, m->flow->nodes.count, live_in);
    tn_lists_drop(q->arena, &uses);
    VEC_DROP(q->arena, deaths);
    VEC_DROP(q->arena, live_in);
}

static void make_live(Sweep *s, uint32_t variable)
{
    if (s->live_round[variable] != s->round)
        VEC_PUSH(s->m->q->arena, s->live, variable);
    s->live_round[variable] = s->round;
    if (s->live.count > MOST_LIVE_VARIABLES)
        s->m->sets->work_left = -1;
}

/* Whether any live variable of this sort refers to the focus. */
static Bdd any_live(const Sweep *s, Sort sort)
{
    Bdd any = BDD_FALSE;
    VEC_EACH(const uint32_t, variable, s->live)
        if (s->m->variables.at[*variable].sort == sort)
            any = either(s->m, now(s->m, *variable), any);
    s->m->sets->work_left -= s->live.count;
    return any;
}

static void drop_dead(Sweep *s)
{
    uint32_t kept = 0;
    VEC_EACH(const uint32_t, variable, s->live)
        if (s->live_round[*variable] == s->round)
            s->live.at[kept++] = *variable;
    s->live.count = kept;
}

/* A buffer that some path keeps cannot be freed on the others without a flag that says so. To leave
 * it is then a choice of a leak over a use after free, and no fault. */
static bool may_be_kept(const Sweep *s)
{
    const Machine *m = s->m;
    IndexList dying = list_of(&s->deaths, m->time);
    for (uint32_t i = 0; m->q->capturing_ops && i < dying.count; i++)
        if (m->q->capturing_ops[m->variables.at[dying.at[i]].root])
            return true;
    return false;
}

static void check_leak(Sweep *s, Step *step, Bdd dying, uint32_t root, IndexList suspects)
{
    Machine *m = s->m;
    Bdd own = but_not(m, but_not(m, now(m, STATE_BORN), now(m, STATE_GIVEN)), m->is_handed_over);
    Bdd lost = but_not(m, own, any_live(s, VARIABLE_POINTER));
    Bdd unfreed = but_not(m, tn_is_kind(m, KIND_POOL, KIND_LIMIT), now(m, STATE_FREED));
    /* A buffer that only a container still holds is reported once, and not as a sure leak. */
    Bdd stranded = both(m, lost, both(m, unfreed, m->is_stored));
    tn_raise_where(m, STATE_UNSURE, stranded);
    /* Nothing needs freeing on the way to an op that ends the program. A user's op may not. */
    OpId stop = tn_dead_end_of(m, node_of_time(m->flow, m->time));
    bool is_excused = may_be_kept(s);
    if (!EXISTS(stop) || op_def(m->unit, stop)->is_users)
        tn_add_check(
            m, (Check){{FAULT_LEAK, !EXISTS(stop) && !is_excused, tn_flow_op_near(m->flow, m->time),
                        root},
                       both(m, lost, but_not(m, unfreed, now(m, STATE_KEPT))),
                       .subject = dying,
                       .suspects = suspects,
                       .reason = is_excused ? "it may be kept, or be left to the program" : NULL});
    if (m->q->holdings && !EXISTS(stop))
        tn_check_drained(m, (Charge){.op = tn_flow_op_near(m->flow, m->time), .root = root},
                         both(m, lost, tn_is_kind(m, KIND_STACK, KIND_POOL)));
    tn_raise_where(m, STATE_KEPT, stranded);
    lost = but_not(m, lost, m->is_stored);
    Bdd is_over = but_not(m, tn_is_idle(m), any_live(s, VARIABLE_ADDRESS));
    tn_require(m, step, bdd_not(m->sets, both(m, lost, either(m, unfreed, is_over))));
}

/* A move that copies the variable at the time of its death can forget it at once. */
static Step *last_to_need(const Sweep *s, uint32_t variable, Step *otherwise)
{
    uint32_t move = s->last_move[variable];
    return move && s->m->steps.at[move - 1].time == s->m->time ? &s->m->steps.at[move - 1]
                                                               : otherwise;
}

/* A check outlasts the table of deaths. */
static IndexList copy_of(Arena *arena, IndexList list)
{
    return (IndexList){arena_copy(arena, list.at, list.count * sizeof *list.at), list.count};
}

/* A variable that the node's last step has just given a new value lives on in the next node. */
static void forget_dying(Sweep *s)
{
    Machine *m = s->m;
    IndexList dying = list_of(&s->deaths, m->time);
    Step step = tn_start_step(m);
    Bdd holders = BDD_FALSE;
    uint32_t root = 0;
    bool loses_hold = false, has_several_roots = false;
    bool is_gone = false; /* some variable no longer has the value that it died with */
    for (uint32_t i = 0; i < dying.count; i++) {
        const Variable *variable = &m->variables.at[dying.at[i]];
        bool lives_on = s->assigned_time[dying.at[i]] == m->time &&
                        m->time == node_at_time(m->flow, m->time)->end &&
                        node_at_time(m->flow, variable->time)->start == variable->time &&
                        variable->time != m->time;
        loses_hold |= variable->sort != VARIABLE_FLAG;
        has_several_roots |= root && variable->root && variable->root != root;
        root = variable->root ? variable->root : root;
        is_gone |= lives_on;
        if (lives_on)
            continue;
        s->live_round[dying.at[i]] = 0;
        Step *last = last_to_need(s, dying.at[i], &step);
        last->forgotten = both(m, last->forgotten, now(m, dying.at[i]));
        is_gone |= last != &step;
        if (variable->sort == VARIABLE_POINTER)
            holders = either(m, holders, now(m, dying.at[i]));
    }
    if (dying.count)
        drop_dead(s);
    if (loses_hold)
        check_leak(s, &step, is_gone ? BDD_FALSE : holders, has_several_roots ? 0 : root,
                   has_several_roots ? copy_of(m->q->arena, dying) : (IndexList){0});
    tn_add_step(m, step);
    if (loses_hold)
        tn_end_classes(m, dying, (IndexList){s->live.at, s->live.count});
}

/* `old` has the steps of all times in order, and `*taken` counts those that have been copied. */
static void sweep_node(Sweep *s, uint32_t index, Steps old, uint32_t *taken)
{
    Machine *m = s->m;
    const Node *node = node_at(m->flow, index);
    s->round = index + 1;
    s->live.count = 0;
    LIST_EACH(variable, list_of(&s->live_in, index))
        make_live(s, variable);
    m->node_steps[index].first = m->steps.count;
    for (m->time = node->start; m->time <= node->end; m->time++) {
        for (; *taken < old.count && old.at[*taken].time == m->time; ++*taken) {
            Span assigned = old.at[*taken].assigned;
            VEC_PUSH(m->q->arena, m->steps, old.at[*taken]);
            s->last_move[old.at[*taken].moved] = m->steps.count;
            for (uint32_t i = assigned.first; i < assigned.first + assigned.count; i++) {
                make_live(s, m->assigned.at[i]);
                s->assigned_time[m->assigned.at[i]] = m->time;
            }
        }
        forget_dying(s);
    }
    m->node_steps[index].count = m->steps.count - m->node_steps[index].first;
}

void tn_add_deaths(Machine *m)
{
    Arena *arena = m->q->arena;
    Sweep s = {m, .live_round = ARENA_ARRAY(arena, uint32_t, m->variables.count),
               .assigned_time = ARENA_ARRAY(arena, uint32_t, m->variables.count),
               .last_move = ARENA_ARRAY(arena, uint32_t, m->variables.count)};
    find_ranges(&s);
    Steps old = m->steps;
    m->steps = (Steps){0};
    m->node_steps = ARENA_ARRAY(arena, Span, m->flow->nodes.count);
    for (uint32_t i = 0, taken = 0; i < m->flow->tree.reached_count && !bdds_are_spent(m->sets);
         i++)
        sweep_node(&s, m->flow->tree.order[i], old, &taken);
    VEC_DROP(arena, old);
    tn_lists_drop(arena, &s.deaths);
    tn_lists_drop(arena, &s.live_in);
}
