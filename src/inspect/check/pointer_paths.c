/* pointer_paths.c: shows that each pointer which a function allocates is freed once, after its last
 * use. One allocation at a time is the *focus*, and every path from it is walked:
 *
 *     %p = allocate                 %p is the focus
 *     store %p to %cell             so is the cell; %p dies
 *     %q = load %cell               so is %q
 *     if %q != null { free %q }     the focus is not null, so only one way is walked
 *
 * The invariant is that a state lists every live value and cell that refers to the focus. When none
 * does, the focus has been freed or has leaked, and the path is over. Equal states at one place are
 * walked once. The cost is the sum of the allocations' live ranges, times the states that reach
 * each place, and is rationed.
 *
 * A condition that is not known goes both ways, so a path may be one that no run takes. A fault is
 * an error only if no path from the allocation ends well, or if the op is reached only with the
 * allocation made and every path is at fault there. A second walk finds that out. */
#include "inspect/check/pointer_paths.h"

#include "inspect/check/machine.h"

enum { LEAST_WORK = 4000000, WORK_FOR_EACH_OP = 400 };

/* The branch that ends a node, or the one that leads to it. */
typedef struct {
    ValueId decided, guard;
    Knowledge way; /* that the decision must have gone, to come here */
} Branching;

typedef struct {
    const PointerBody *b;
    const Unit *unit;
    const Flow *flow;
    Machine control;       /* It has only the flow, for the questions of control.c. */
    Branching *branchings; /* by node */
    Lists uses;            /* by key: times */
    Liveness live;
    bool *has_range;   /* by key */
    IndexMap deaths;   /* pairs of a key and a time */
    IndexMap reported; /* from an op and a fault to 1, or 2 if it is sure */
    int64_t work_left;
} Paths;

/* A fault that some path has at one time. */
typedef struct {
    Finding finding;
    ValueId subject;
    OpId freed_by;
    uint32_t time, sure_count;
} Suspicion;

typedef struct {
    Paths *paths;
    Arena *arena;
    PathStep step;
    TextMap seen;
    VEC(Text) pending;
    VEC(Suspicion) suspicions;
    IndexMap suspected; /* from a time and a fault to its place in `suspicions`, plus one */
    uint32_t *visits;   /* by time, in the second walk, where paths go on once they are over */
    IndexMap tests;     /* from a comparison of the focus with null to its answer */
    IndexMap guarded;   /* the nodes, plus one, that such an answer leads to */
    bool may_end_well;
} Walk;

static void find_uses(Paths *p)
{
    const PointerBody *b = p->b;
    Arcs uses = {0};
    for (uint32_t time = 1; time < p->flow->moments.count; time++) {
        OpId op = op_at_time(p->flow, time);
        for (uint32_t i = 0; EXISTS(op) && i < op_operand_count(p->unit, op); i++) {
            uint32_t value = op_operand(p->unit, op, i).index;
            VEC_PUSH(b->arena, uses, (Arc){b->cell_of[value] ? b->cell_of[value] : value, time});
        }
        const Node *node = node_at_time(p->flow, time);
        for (uint32_t i = 0; time == node->end && i < node->passed.count; i++)
            VEC_PUSH(b->arena, uses,
                     (Arc){node_passed(p->flow, node_of_time(p->flow, time), i).index, time});
    }
    p->uses = tn_lists_forward(b->arena, p->unit->values.limit, uses);
}

static void find_branchings(Paths *p)
{
    for (uint32_t i = 0; i < p->flow->nodes.count; i++) {
        bool truth = false;
        ValueId guard =
            is_reached(&p->flow->tree, i) ? tn_guard_of(&p->control, i, &truth) : (ValueId){0};
        if (!EXISTS(guard))
            continue;
        uint32_t source = node_predecessors(p->flow, i).at[0];
        if (node_at(p->flow, source)->kind == NODE_JUNCTION)
            source = node_predecessors(p->flow, source).at[0];
        p->branchings[source].decided = p->branchings[i].guard = guard;
        p->branchings[i].way = truth ? IS_TRUE : IS_FALSE;
    }
}

/* A global outlives the function. A use before its definition, in a graph region, ends the proof.
 */
static bool dies_at(Paths *p, uint32_t key, uint32_t time)
{
    if (key == KEY_WAY || key >= p->unit->values.limit || EXISTS(p->b->cells[key].global.op))
        return false;
    if (!p->has_range[key]) {
        p->has_range[key] = true;
        LIST_EACH(use, list_of(&p->uses, key))
            if (!is_defined_by(p->flow, (ValueId){key}, use))
                p->work_left = -1;
        if (p->work_left < 0)
            return false;
        tn_live_range(&p->live, tn_flow_time_of(p->flow, (ValueId){key}), list_of(&p->uses, key));
        p->work_left -= p->live.live_in.count;
        VEC_EACH(const uint32_t, end, p->live.ends)
            *tn_index_map_slot(p->b->arena, &p->deaths, pair_key(key, *end)) = true;
    }
    return tn_index_map_get(&p->deaths, pair_key(key, time));
}

static void schedule(Walk *w, uint32_t time)
{
    PathState *state = &w->step.state;
    state->time = time;
    Text bytes = {(const char *)state, offsetof(PathState, facts) + state->count * sizeof(Fact)};
    w->paths->work_left -= (int64_t)bytes.size / 4;
    if (tn_text_map_get(&w->seen, bytes))
        return;
    bytes.at = arena_copy(w->arena, bytes.at, bytes.size);
    *tn_text_map_slot(w->arena, &w->seen, bytes) = bytes.at;
    VEC_PUSH(w->arena, w->pending, bytes);
}

/* Notes the step's finding, if it has one. False if the path ends with it. */
static bool note_finding(Walk *w, uint32_t time)
{
    PathStep *s = &w->step;
    Finding found = s->fault;
    s->fault = (Finding){0};
    if (!found.at.unit)
        return true;
    uint32_t *place = tn_index_map_slot(w->arena, &w->suspected, pair_key(time, found.fault));
    if (!*place) {
        VEC_PUSH(w->arena, w->suspicions,
                 (Suspicion){found, s->subject, s->state.freed_by, .time = time});
        *place = w->suspicions.count;
    }
    bool is_sure = found.is_sure && !(s->state.flags & PATH_UNSURE);
    w->suspicions.at[*place - 1].sure_count += is_sure;
    w->may_end_well |= !is_sure && found.fault != DOUBT_ESCAPE;
    return found.fault == DOUBT_ESCAPE;
}

/* Takes what the edge carries. A junction holds it for the node that follows. */
static void enter_node(Walk *w, const Node *node)
{
    PathStep *s = &w->step;
    uint32_t carried = s->unit->values.limit;
    if (node->kind == NODE_JUNCTION)
        return;
    tn_path_learn(s, KEY_WAY, IS_UNKNOWN);
    while (s->state.count && s->state.facts[s->state.count - 1].key >= carried) {
        Fact fact = s->state.facts[--s->state.count];
        if (fact.key - carried < node->params.count)
            tn_path_learn(s, node_param(w->paths->flow, node, fact.key - carried).index,
                          (Knowledge)fact.knowledge);
    }
}

static void leave_node(Walk *w, uint32_t index)
{
    PathStep *s = &w->step;
    const Paths *p = w->paths;
    const Node *node = node_at(p->flow, index);
    if (EXISTS(p->branchings[index].decided))
        tn_path_learn(s, KEY_WAY, tn_path_value(s, p->branchings[index].decided));
    for (uint32_t i = 0; i < node->passed.count; i++)
        tn_path_learn(s, s->unit->values.limit + i,
                      tn_path_value(s, node_passed(p->flow, index, i)));
    w->paths->work_left -= node->passed.count;
    /* The graph takes a return in a region with no flow for the end of that region. */
    bool may_return = EXISTS(node->last) && ref_exists(op_def(s->unit, node->last)->returns) &&
                      node_successors(p->flow, index).count;
    if (may_return || (EXISTS(node->last) && tn_op_may_fork(s->unit, node->last)))
        s->fault = (Finding){DOUBT_FORK, .at = {s->unit, node->last}};
}

/* Forgets what dies, and returns whether anything still refers to the focus: as it is, or at all.
 */
static Knowledge forget_dead(Walk *w, uint32_t time)
{
    PathState *state = &w->step.state;
    uint32_t kept = 0, most = IS_UNKNOWN;
    for (uint32_t i = 0; i < state->count; i++) {
        Fact fact = state->facts[i];
        if (dies_at(w->paths, fact.key, time))
            continue;
        state->facts[kept++] = fact;
        most = fact.knowledge > most ? fact.knowledge : most;
    }
    w->paths->work_left -= 1 + state->count;
    state->count = kept;
    return (Knowledge)most;
}

/* Nothing needs freeing on the way to an op that ends the program. A user's op must say that it
 * does. A pool with no op that frees one allocation may never need it. */
static void check_loss(Walk *w, uint32_t time, Fault fault)
{
    PathStep *s = &w->step;
    const Paths *p = w->paths;
    OpId stop = tn_dead_end_of(&p->control, node_of_time(p->flow, time));
    const Resource *resource = s->site->allocator.resource;
    bool ends_program = EXISTS(stop) && (!op_def(s->unit, stop)->is_users ||
                                         op_has_trait(s->unit, stop, TRAIT_UNREACHABLE));
    s->subject = (ValueId){0};
    if (resource && !ends_program)
        s->fault = (Finding){fault, fault == FAULT_LEAK && !EXISTS(stop) && resource->free.size,
                             .at = {s->unit, tn_flow_op_near(p->flow, time)}};
}

/* False if the path ends here. */
static bool end_step(Walk *w, uint32_t time)
{
    PathState *state = &w->step.state;
    uint32_t index = node_of_time(w->paths->flow, time);
    bool is_last = time == node_at(w->paths->flow, index)->end;
    if (is_last)
        leave_node(w, index);
    Knowledge most = forget_dead(w, time);
    if (state->flags & PATH_OVER)
        return true;
    bool is_settled = EXISTS(state->freed_by) || state->flags & PATH_KEPT;
    if (most <= IS_STALE && !is_settled) {
        if (!w->step.fault.at.unit)
            check_loss(w, time, FAULT_LEAK);
        note_finding(w, time);
        return false;
    }
    if (most >= IS_STALE && is_last && !node_successors(w->paths->flow, index).count) {
        w->may_end_well = true;
        check_loss(w, time, DOUBT_ESCAPE);
    }
    if (!note_finding(w, time))
        return false;
    if (most >= IS_STALE)
        return true;
    w->may_end_well = true;
    bool goes_on = w->visits && !(state->flags & PATH_OLD);
    state->flags = PATH_OVER;
    state->freed_by = (OpId){0};
    return goes_on;
}

/* A condition that has another use is remembered, so that two branches on it agree. */
static bool must_decide(const Walk *w, uint32_t time, uint32_t *key)
{
    const Paths *p = w->paths;
    ValueId decided = time == node_at_time(p->flow, time)->end
                          ? p->branchings[node_of_time(p->flow, time)].decided
                          : (ValueId){0};
    *key = decided.index;
    if (EXISTS(decided) && list_of(&p->uses, *key).count > 1 && !tn_path_value(&w->step, decided))
        return true;
    return tn_path_must_decide(&w->step, op_at_time(p->flow, time), key);
}

static void go_on(Walk *w, uint32_t time)
{
    const Paths *p = w->paths;
    Knowledge way = tn_path_knows(&w->step, KEY_WAY);
    if (time < node_at_time(p->flow, time)->end) {
        schedule(w, time + 1);
        return;
    }
    LIST_EACH(next, node_successors(p->flow, node_of_time(p->flow, time))) {
        Knowledge wanted = p->branchings[next].way;
        if (wanted && wanted == tn_index_map_get(&w->tests, p->branchings[next].guard.index))
            *tn_index_map_slot(w->arena, &w->guarded, next + 1) = true;
        if (!wanted || !is_truth(way) || way == wanted)
            schedule(w, node_at(p->flow, next)->start);
    }
}

static void run_op(Walk *w, OpId op)
{
    PathStep *s = &w->step;
    const Unit *u = s->unit;
    tn_path_run_op(s, op);
    if (!op_has_trait(u, op, TRAIT_COMPARES) || op_result_count(u, op) != 1)
        return;
    uint32_t result = op_result(u, op, 0).index;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (tn_path_value(s, op_operand(u, op, i)) == IS_FOCUS && tn_path_knows(s, result))
            *tn_index_map_slot(w->arena, &w->tests, result) = tn_path_knows(s, result);
}

/* Takes the state to the end of its node, or to a decision. */
static void walk_node(Walk *w)
{
    PathStep *s = &w->step;
    const Flow *flow = w->paths->flow;
    const Node *node = node_at_time(flow, s->state.time);
    for (uint32_t time = s->state.time, key = 0; time <= node->end; time++) {
        OpId op = op_at_time(flow, time);
        if (SAME(op, s->site->op) && s->state.flags & PATH_OVER)
            return;
        s->state.flags |= w->visits && SAME(op, s->site->op) ? PATH_OLD : 0;
        if (EXISTS(op) && must_decide(w, time, &key)) {
            for (Knowledge way = IS_FALSE; way <= IS_TRUE; way++) {
                tn_path_learn(s, key, way);
                schedule(w, time);
            }
            return;
        }
        if (w->visits)
            w->visits[time]++;
        if (EXISTS(op))
            run_op(w, op);
        else if (time == node->start)
            enter_node(w, node);
        if (!note_finding(w, time) || !end_step(w, time))
            return;
    }
    go_on(w, node->end);
}

/* False if there are too many states. */
static bool walk_from(Walk *w, const Site *site)
{
    Paths *p = w->paths;
    uint32_t time = p->flow->op_times[site->op.index];
    w->step = (PathStep){p->b, p->unit, .site = site};
    tn_path_learn(&w->step, site->key, IS_FOCUS);
    if (w->visits)
        w->visits[time]++;
    if (end_step(w, time))
        go_on(w, time);
    while (w->pending.count && p->work_left >= 0 && !w->step.is_full) {
        Text bytes = VEC_POP(w->pending);
        memcpy(&w->step.state, bytes.at, bytes.size);
        w->step.fault = (Finding){0};
        walk_node(w);
    }
    return p->work_left >= 0 && !w->step.is_full;
}

/* Whether each path to the time makes the allocation, or finds that the pointer is not null. */
static bool follows_birth(const Walk *w, uint32_t time)
{
    const Flow *flow = w->paths->flow;
    uint32_t birth = flow->op_times[w->step.site->op.index], node = node_of_time(flow, time);
    if (birth <= time && dominates(&flow->tree, node_of_time(flow, birth), node))
        return true;
    while (node != NO_NODE && !tn_index_map_get(&w->guarded, node + 1) && w->paths->work_left-- > 0)
        node = flow->tree.parent[node];
    return node != NO_NODE && tn_index_map_get(&w->guarded, node + 1);
}

static bool is_sure(const Walk *w, const Suspicion *suspicion)
{
    if (!w->visits || !suspicion->sure_count)
        return false;
    return !w->may_end_well || (suspicion->sure_count == w->visits[suspicion->time] &&
                                follows_birth(w, suspicion->time));
}

/* What a reallocation leaves may be an allocation that has been reported already. */
static void report(const Walk *w, const Suspicion *suspicion)
{
    Paths *p = w->paths;
    const Site *site = w->step.site;
    Finding finding = suspicion->finding;
    finding.is_sure = is_sure(w, suspicion);
    uint32_t *grade =
        tn_index_map_slot(p->b->arena, &p->reported, pair_key(finding.at.op.index, finding.fault));
    bool is_cell = p->b->cell_of[site->key];
    if (is_cell && *grade > finding.is_sure)
        return;
    *grade = *grade > finding.is_sure ? *grade : 1U + finding.is_sure;
    Arena *arena = p->b->checker->arena;
    if (!SAME(site->op, finding.at.op))
        VEC_PUSH(arena, finding.notes,
                 (Note){{p->unit, site->op},
                        site->allocator.resource ? "the buffer is allocated here"
                                                 : "nothing may have been stored in this slot"});
    if (EXISTS(suspicion->freed_by))
        VEC_PUSH(arena, finding.notes, (Note){{p->unit, suspicion->freed_by}, "it is freed here"});
    bool is_named = EXISTS(suspicion->subject) || is_cell;
    tn_add_pointer_finding(p->b->checker, finding,
                           is_named ? suspicion->subject : (ValueId){site->key});
}

/* An allocation has one finding of each kind: the first that is sure, or else the first. */
static void report_suspicions(const Walk *w)
{
    const Suspicion *chosen[FAULT_COUNT] = {0};
    VEC_EACH(const Suspicion, suspicion, w->suspicions) {
        const Suspicion **best = &chosen[suspicion->finding.fault];
        if (!*best || (!is_sure(w, *best) && is_sure(w, suspicion)))
            *best = suspicion;
    }
    for (uint32_t fault = 0; fault < FAULT_COUNT; fault++)
        if (chosen[fault])
            report(w, chosen[fault]);
}

static bool check_site(Paths *p, Site site)
{
    Arena *arena = tn_scratch_open(p->unit->ctx);
    Walk first = {p, .arena = arena}, second = first;
    bool is_complete = walk_from(&first, &site), has_second = false;
    VEC_EACH(const Suspicion, suspicion, first.suspicions)
        has_second |= is_complete && suspicion->sure_count;
    if (has_second) {
        second.visits = ARENA_ARRAY(arena, uint32_t, p->flow->moments.count);
        p->work_left -= p->flow->moments.count / 16;
        has_second = walk_from(&second, &site);
    }
    report_suspicions(has_second ? &second : &first);
    tn_scratch_close(p->unit->ctx, arena);
    return is_complete;
}

static bool check_allocations(Paths *p, OpId op)
{
    bool is_complete = true;
    for (uint32_t i = 0; i < op_result_count(p->unit, op); i++) {
        Site site = {op, op_result(p->unit, op, i).index,
                     tn_pointer_allocator(p->b->checker, p->unit, op, result_port(i))};
        const Cell *cell = &p->b->cells[site.key];
        p->b->checker->verdict.allocation_count += site.allocator.resource != NULL;
        /* The advice to run deallocation is for memrefs. */
        p->b->checker->verdict.has_frees |= site.allocator.resource != NULL;
        if (site.allocator.resource ||
            (cell->content && !EXISTS(cell->global.op) && p->b->may_be_freed[site.key]))
            is_complete &= check_site(p, site);
    }
    return is_complete;
}

void tn_check_pointer_paths(const PointerBody *b)
{
    const Flow *flow = b->flow;
    Paths p = {b,
               b->unit,
               flow,
               {&(Inquiry){0}, b->unit, .flow = flow},
               ARENA_ARRAY(b->arena, Branching, flow->nodes.count),
               .live = tn_liveness(b->arena, flow),
               .has_range = ARENA_ARRAY(b->arena, bool, b->unit->values.limit),
               .work_left = LEAST_WORK + (int64_t)WORK_FOR_EACH_OP * flow->moments.count};
    find_uses(&p);
    find_branchings(&p);
    bool is_complete = true;
    VEC_EACH(const Moment, moment, flow->moments)
        is_complete &= !EXISTS(moment->op) || check_allocations(&p, moment->op);
    VEC_EACH(const Moment, moment, flow->moments) {
        Site site = {.op = moment->op};
        site.key = EXISTS(site.op) ? tn_renewed_cell(b, site.op, &site.allocator) : 0;
        is_complete &= !site.key || check_site(&p, site);
    }
    if (!is_complete)
        tn_add_plain_doubt(b->checker, DOUBT_TOO_HARD, (OpRef){b->unit->parent, b->unit->owner},
                           "a pointer cannot be followed: the function has too many states");
}
