/* trace.c: runs states along the flow graph until none is new. */
#include "inspect/report/trace.h"

#include "analysis/loops.h"
#include "base/order.h"

/* Work is counted in words of state, which bounds both time and memory. */
enum { LEAST_WORK = 1 << 24, WORK_FOR_EACH_TIME = 256 };

/* Returns the only place that the op can lead to in this state, or UNDECIDED. */
static uint32_t choose(const Tracer *t, OpId op, uint32_t count)
{
    const Unit *u = t->survey->unit;
    const Call *picks = &op_def(u, op)->folding.picks;
    ValueId flag = deciding_flag(u, op);
    int64_t iterations = tn_trip_count(u, op);
    if (count == 2 && EXISTS(flag) && fact_of(t, flag) != FACT_UNKNOWN)
        return fact_of(t, flag) == FACT_FALSE;
    if (count == 2 && iterations != DYNAMIC && op_region_count(u, op) == 1)
        return iterations == 0;
    bool lists_all = count == op_region_count(u, op) + op_successor_count(u, op);
    return lists_all && picks->hook && picks->hook->pick ? picks->hook->pick(u, op, picks)
                                                         : UNDECIDED;
}

static void enter(Tracer *t, uint32_t from, uint32_t by, uint32_t to)
{
    const Flow *flow = t->survey->flow;
    const Node *target = node_at(flow, to);
    uint32_t count = target->params.count, passed = node_at(flow, from)->passed.count;
    /* All are read before any is written, since a loop may swap them. */
    t->words.count = 0;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(t->arena, t->words,
                 i < passed ? fact_of(t, node_passed(flow, from, i)) : FACT_UNKNOWN);
    for (uint32_t i = 0; i < count; i++)
        tn_state_set(t, node_param(flow, target, i), t->words.at[i]);
    if (by != from)
        tn_ledger_cross(t, from, by);
    tn_ledger_cross(t, by, to);
    tn_state_queue(t, 2 * target->start);
}

static bool settle_exit(Tracer *t, uint32_t from)
{
    const Flow *flow = t->survey->flow;
    const Node *node = node_at(flow, from);
    uint32_t position = 2 * t->time + 1;
    for (uint32_t i = 0; i < node->passed.count; i++)
        if (!tn_state_settle(t, node_passed(flow, from, i), position))
            return false;
    return !EXISTS(node->last) ||
           tn_state_settle(t, deciding_flag(flow->unit, node->last), position);
}

/* A state never stops in a junction, which has no values to keep its facts in. */
static void leave(Tracer *t, uint32_t from)
{
    const Flow *flow = t->survey->flow;
    IndexList next = node_successors(flow, from);
    OpId last = node_at(flow, from)->last;
    if (!next.count || !settle_exit(t, from))
        return;
    uint32_t by = node_at(flow, next.at[0])->kind == NODE_JUNCTION ? next.at[0] : from;
    next = node_successors(flow, by);
    uint32_t only = EXISTS(last) && next.count > 1 ? choose(t, last, next.count) : UNDECIDED;
    if (next.count == 1 || only < next.count) {
        enter(t, from, by, next.at[next.count == 1 ? 0 : only]);
        return;
    }
    State before = tn_state_save(t, 2 * t->time + 1);
    for (uint32_t i = 0; i < next.count; i++) {
        tn_state_load(t, &before);
        enter(t, from, by, next.at[i]);
    }
}

static void run(Tracer *t, const State *state)
{
    const Flow *flow = t->survey->flow;
    tn_state_load(t, state);
    for (bool is_due = state->position % 2 == 0;; is_due = true) {
        const Moment *moment = &flow->moments.at[t->time];
        uint32_t after = node_after(flow, moment->op);
        t->work--;
        if (is_due && EXISTS(moment->op) && !tn_step_op(t, moment->op))
            return;
        if (after && !t->survey->is_busy[moment->op.index]) {
            if (!node_at(flow, after)->start)
                return;
            t->time = node_at(flow, after)->start;
        } else if (t->time < node_at(flow, moment->node)->end) {
            t->time++;
        } else {
            leave(t, moment->node);
            return;
        }
    }
}

static void follow_paths(Tracer *t)
{
    uint32_t times = t->survey->flow->moments.count;
    t->seen = (TextMap){0};
    t->queues = ARENA_ARRAY(t->arena, State *, 2 * times);
    t->crowds = ARENA_ARRAY(t->arena, uint32_t, 2 * times);
    t->work = LEAST_WORK + (int64_t)WORK_FOR_EACH_TIME * times;
    static const uint32_t NO_WORDS[4] = {0};
    run(t, &(State){.position = 2, .words = NO_WORDS});
    for (const State *state = tn_state_next(t); state; state = tn_state_next(t))
        run(t, state);
}

/* Sets the facts that hold on every path. */
static void fix_facts(Tracer *t)
{
    const Survey *survey = t->survey;
    const Unit *u = survey->unit;
    for (ValueId value = {1}; value.index < u->values.limit; value.index++) {
        if (!SAME(survey->handles[value.index], value))
            continue;
        const Root *root = root_at(survey->roots, root_of(survey->roots, value));
        OpId op = value_defining_op(u, value);
        int64_t number = tn_value_number(u, value);
        if (number != DYNAMIC)
            t->facts[value.index] =
                value_type(u, value) == u->ctx->bool_type ? fact_of_truth(number) : FACT_OUTSIDE;
        else if (root->kind == ROOT_ARGUMENT && SAME(root->value, value))
            t->facts[value.index] = FACT_ARGUMENT + root->place;
        else if (EXISTS(op) && ref_exists(op_def(u, op)->pointee))
            t->facts[value.index] = FACT_OUTSIDE;
    }
}

static Bytes size_from_callee(const Tracer *t, const Site *site, const Trace *callee)
{
    if (site->kind == SITE_CALL)
        return (Bytes){callee->peak, callee->caveats & ~(unsigned)TN_UPPER_BOUND};
    Bytes most = {0};
    uint32_t place = EXISTS(site->value) ? value_at(t->survey->unit, site->value)->place : 0;
    VEC_EACH(const Outcome, outcome, callee->outcomes) {
        Bytes size = {site->kind == SITE_LEFT ? outcome->lost : 0, 0};
        if (site->kind == SITE_RESULT && place < outcome->result_count)
            size = outcome->sizes[place];
        most = larger_of(most, size);
    }
    return most;
}

static Life new_life(const Tracer *t, const Site *site)
{
    const Trace *callee = site->callee == NO_NODE ? NULL : &t->traces[site->callee];
    Life life = {site->size, site->formula,
                 .is_counted = site->memory == t->memory && site->kind < SITE_TENANT};
    if (callee && callee->is_done) {
        life.size = size_from_callee(t, site, callee);
        life.is_counted = life.size.bytes || life.size.caveats;
    }
    if (life.is_counted && (life.size.bytes || life.size.caveats != TN_UNDECLARED))
        life.repetition =
            tn_repetition(t->survey, site->time, t->is_stack, t->program->assumed.trips);
    return life;
}

static void index_piles(Tracer *t)
{
    const Survey *survey = t->survey;
    Arcs piles = {0};
    for (uint32_t site = 1; site < survey->sites.count; site++) {
        Life *life = life_of(t, site);
        life->piles &= !life_is_trusted(t, life);

        if (life->piles)
            VEC_PUSH(t->arena, piles, (Arc){cycle_at(t, survey->sites.at[site].time), site});
    }
    t->piles = tn_lists_forward(t->arena, survey->flow->nodes.count + 1, piles);
}

/* The peak is exact if every run is sure to hold it at one same place. */
static bool is_exact(const Tracer *t)
{
    const Flow *flow = t->survey->flow;
    for (uint32_t time = 1; time < flow->moments.count; time++)
        if (t->trace->levels[time].surely_held == t->trace->peak && is_sure(t->survey, time))
            return true;
    return false;
}

static void sum_up(const Tracer *t)
{
    Trace *trace = t->trace;
    for (const Change *change = &t->peak; change; change = change->before)
        life_of(t, change->site)->at_peak += change->bytes;
    trace->copies = t->survey->copies;
    for (uint32_t i = 1; i < t->survey->sites.count; i++) {
        const Site *site = &t->survey->sites.at[i];
        const Life *life = life_of(t, i);
        if (site->kind == SITE_CALL && site->callee != NO_NODE) {
            const Trace *callee = &t->traces[site->callee];
            trace->allocations = capped_sum(trace->allocations, callee->allocations);
            trace->copies = capped_sum(trace->copies, callee->copies);
            trace->is_used |= callee->is_used;
            trace->loses_unknown |= callee->loses_unknown;
        }
        trace->is_used |=
            life->is_counted || (site->kind == SITE_GIVEN && site->memory == t->memory);
        trace->allocations += site->kind == SITE_ALLOCATION && life->is_counted;
        if (life->is_counted && life->is_seen)
            trace->caveats |=
                life->size.caveats | (life->repetition.is_concurrent ? TN_CONCURRENT : 0);
    }
    VEC_EACH(const uint32_t, memory, t->survey->isolated_memories)
        trace->caveats |= *memory == t->memory ? TN_ISOLATED : 0;
    trace->is_used |= (trace->caveats & TN_ISOLATED) != 0;
    if (!t->has_unsized_arena)
        trace->least = min_i64(trace->least, trace->peak);
    trace->caveats |= is_exact(t) ? 0 : TN_UPPER_BOUND;
    trace->caveats |= trace->peak == MOST_BYTES ? TN_UNKNOWN_SIZE : 0;
    for (Figure i = HELD; i < FIGURE_COUNT && trace->caveats & TN_UNKNOWN_SIZE; i++)
        tn_find_formulas(t, i);
    trace->is_done = true;
}

static bool attempt(Tracer t)
{
    const Survey *survey = t.survey;
    Arena *lasting = t.program->arena;
    t.arena = tn_scratch_open(t.program->ctx);
    *t.trace = (Trace){.lives = ARENA_ARRAY(lasting, Life, survey->sites.count),
                       .levels = ARENA_ARRAY(lasting, Level, survey->flow->moments.count)};
    t.facts = ARENA_ARRAY(t.arena, Fact, survey->unit->values.limit);
    fix_facts(&t);
    for (uint32_t site = 1; site < survey->sites.count; site++)
        *life_of(&t, site) = new_life(&t, &survey->sites.at[site]);
    follow_paths(&t);
    tn_merges_size(&t);
    if (!t.is_abandoned) {
        index_piles(&t);
        tn_find_loads(&t);
        t.is_measuring = true;
        follow_paths(&t);
    }
    if (!t.is_abandoned)
        sum_up(&t);
    tn_scratch_close(t.program->ctx, t.arena);
    return !t.is_abandoned;
}

Trace tn_trace_function(Reporting *program, const Survey *survey, uint32_t memory,
                        const Trace *traces)
{
    Trace trace = {0};
    Tracer t = {program, .survey = survey, traces, &trace, memory};
    t.is_coarse = t.is_stack = tn_memory_is_stack(program, memory);
    if (attempt(t))
        return trace;
    t.merges_adopt = true;
    if (attempt(t))
        return trace;
    t.is_coarse = true;
    attempt(t);
    trace.caveats |= trace.is_used ? TN_FREES_IGNORED | TN_UPPER_BOUND : 0;
    return trace;
}
