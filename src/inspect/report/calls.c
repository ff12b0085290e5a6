/* calls.c: writes down each way that a function ends, and replays those at its calls. */
#include "inspect/report/trace.h"

enum { MAX_OUTCOMES = 256 };

static bool is_same_outcome(const Outcome *a, const Outcome *b)
{
    return a->freed_arguments == b->freed_arguments && a->result_count == b->result_count &&
           memcmp(a->results, b->results, a->result_count * sizeof(Fact)) == 0;
}

static void add_outcome(Tracer *t, Outcome outcome)
{
    VEC_EACH(Outcome, old, t->trace->outcomes) {
        if (!is_same_outcome(old, &outcome))
            continue;
        old->is_vague |= outcome.is_vague || old->lost != outcome.lost;
        old->lost = old->lost > outcome.lost ? old->lost : outcome.lost;
        for (uint32_t i = 0; i < outcome.result_count; i++) {
            old->is_vague |= old->sizes[i].bytes != outcome.sizes[i].bytes;
            old->sizes[i] = larger_of(old->sizes[i], outcome.sizes[i]);
        }
        return;
    }
    VEC_PUSH(t->program->arena, t->trace->outcomes, outcome);
    t->is_abandoned |= t->trace->outcomes.count > MAX_OUTCOMES;
}

/* Tells callers what the running state returns, has freed and has lost. */
static void note_outcome(Tracer *t, OpId op, Span results)
{
    const Unit *u = t->survey->unit;
    Arena *arena = t->program->arena;
    Outcome outcome = {ARENA_ARRAY(arena, Fact, results.count + 1),
                       ARENA_ARRAY(arena, Bytes, results.count + 1), results.count,
                       t->freed_arguments, .is_vague = t->tally.is_vague};
    Fact *returned = ARENA_ARRAY(t->arena, Fact, t->buffers.count + 1);
    uint64_t kept = t->held;
    for (uint32_t i = 0; !t->is_coarse && i < results.count; i++) {
        Fact fact = fact_of(t, op_operand(u, op, results.first + i));
        uint32_t index = fact - FACT_BUFFER;
        if (fact >= FACT_BUFFER && !returned[index]) {
            const Life *life = life_of(t, t->buffers.at[index].site);
            returned[index] = FACT_BUFFER + i;
            if (life->is_counted && !t->buffers.at[index].is_freed)
                outcome.sizes[i] = life->size;
            kept -= life->piles ? 0 : (uint64_t)outcome.sizes[i].bytes;
        }
        outcome.results[i] = fact >= FACT_BUFFER ? returned[index] : fact;
    }
    VEC_EACH(const Buffer, buffer, t->buffers)
        life_of(t, buffer->site)->is_lost |= !buffer->is_freed;
    outcome.lost = capped_sum(t->tally.lost, capped(kept));
    outcome.lost = t->is_stack ? 0 : outcome.lost;
    t->work -= 8 * (int64_t)results.count + t->buffers.count;
    add_outcome(t, outcome);
}

void tn_step_return(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    Span results = tn_op_group(u, op, op_def(u, op)->returns);
    /* To return a buffer is to have it freed. Saving the state loses all the others. */
    for (uint32_t i = 0; !t->is_coarse && i < results.count; i++) {
        Fact fact = fact_of(t, op_operand(u, op, results.first + i));
        if (fact >= FACT_BUFFER)
            life_of(t, t->buffers.at[fact - FACT_BUFFER].site)->is_freed = true;
    }
    State last = tn_state_save(t, 2 * t->time);
    tn_state_load(t, &last);
    if (t->is_measuring)
        note_outcome(t, op, results);
}

static Fact argument_of(const Tracer *t, OpId op, uint32_t place)
{
    const Unit *u = t->survey->unit;
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    return place < arguments.count ? fact_of(t, op_operand(u, op, arguments.first + place))
                                   : FACT_UNKNOWN;
}

static void take_result(Tracer *t, OpId op, const Outcome *outcome, uint32_t place)
{
    ValueId result = op_result(t->survey->unit, op, place);
    uint32_t site = t->survey->value_sites[result.index];
    Fact fact = outcome->results[place];
    if (fact == FACT_BUFFER + place && site) {
        t->tally.is_vague |= outcome->sizes[place].bytes != life_of(t, site)->size.bytes;
        fact = tn_ledger_make(t, site);
    } else if (fact == FACT_BUFFER + place) {
        fact = FACT_UNKNOWN;
    } else if (fact >= FACT_BUFFER) {
        fact = fact_of(t, op_result(t->survey->unit, op, fact - FACT_BUFFER));
    } else if (fact >= FACT_ARGUMENT) {
        fact = argument_of(t, op, fact - FACT_ARGUMENT);
    }
    tn_state_set(t, result, fact);
}

static void take_outcome(Tracer *t, OpId op, const Outcome *outcome)
{
    uint32_t left = t->survey->call_sites[op.index] + 1;
    for (uint32_t place = 0; place < 64; place++)
        if (outcome->freed_arguments >> place & 1)
            tn_ledger_free(t, argument_of(t, op, place));
    for (uint32_t i = 0; i < outcome->result_count && i < op_result_count(t->survey->unit, op); i++)
        take_result(t, op, outcome, i);
    t->tally.is_vague |= outcome->is_vague;
    if (!outcome->lost)
        return;
    life_of(t, left)->is_seen = true;
    tn_ledger_lose(t, left, outcome->lost, t->time);
    tn_ledger_note(t, left, life_of(t, left)->piles ? 0 : outcome->lost);
}

/* With no body to follow, the ABI says that each result is new. */
static void call_unseen(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        ValueId result = op_result(u, op, i);
        uint32_t site = t->survey->value_sites[result.index];
        if (site && t->survey->sites.at[site].kind == SITE_RESULT)
            tn_state_set(t, result, tn_ledger_make(t, site));
    }
    tn_ledger_measure(t, 0, NULL);
}

bool tn_step_call(Tracer *t, OpId op)
{
    uint32_t site = t->survey->call_sites[op.index], function = t->survey->sites.at[site].callee;
    const Trace *callee = function == NO_NODE ? NULL : &t->traces[function];
    if (!callee || !callee->is_done) {
        call_unseen(t, op);
        return true;
    }
    /* A callee may free an argument before its own peak. */
    VEC_EACH(const Outcome, outcome, callee->outcomes)
        t->tally.is_vague |= outcome->freed_arguments && !t->is_coarse;
    life_of(t, site)->is_seen = true;
    tn_ledger_measure(t, site, callee);
    if (callee->outcomes.count == 1) {
        take_outcome(t, op, callee->outcomes.at);
        return true;
    }
    State before = tn_state_save(t, 2 * t->time);
    VEC_EACH(const Outcome, outcome, callee->outcomes) {
        tn_state_load(t, &before);
        take_outcome(t, op, outcome);
        tn_state_queue(t, 2 * t->time + 1);
    }
    return false;
}
