/* ledger.c: keeps the running state's bytes. A buffer is held from its allocation to its free. */
#include "base/order.h"
#include "inspect/report/trace.h"

void tn_ledger_note(Tracer *t, uint32_t site, int64_t bytes)
{
    if (!t->is_measuring || !bytes)
        return;
    Change change = {site, bytes, t->tally.history};
    t->tally.history = arena_copy(t->arena, &change, sizeof change);
    t->work -= sizeof change / sizeof(uint32_t);
}

static bool is_held(const Life *life)
{
    return life->is_counted && !life->piles;
}

void tn_ledger_hold(Tracer *t, const Buffer *buffer, int sign)
{
    const Life *life = life_of(t, buffer->site);
    uint64_t bytes = t->is_measuring ? (uint64_t)(sign * life->size.bytes) : 0;
    t->held += is_held(life) ? bytes : 0;
    t->carried += life->is_in_load && life->is_carried ? bytes : 0;
}

void tn_ledger_lose(Tracer *t, uint32_t site, int64_t bytes, uint32_t time)
{
    Life *life = life_of(t, site);
    if (t->is_measuring && life_is_trusted(t, life)) {
        life->size.caveats |= TN_FREES_TRUSTED | TN_UPPER_BOUND;
        tn_ledger_note(t, site, -bytes);
        return;
    }
    life->is_lost |= t->is_measuring;
    t->trace->loses_unknown |=
        t->is_measuring && life->size.caveats & TN_UNKNOWN_SIZE && !t->is_stack;
    if (!t->is_measuring)
        life->piles |= life->repetition.repeats &&
                       cycle_at(t, time) == cycle_at(t, t->survey->sites.at[site].time);
    else if (!life->piles)
        t->tally.lost = capped_sum(t->tally.lost, bytes);
}

Fact tn_ledger_make(Tracer *t, uint32_t site)
{
    Life *life = life_of(t, site);
    life->is_seen = true;
    if (is_held(life))
        tn_ledger_note(t, site, life->size.bytes);
    if (!t->is_coarse) {
        VEC_PUSH(t->arena, t->buffers, (Buffer){site, false});
        tn_ledger_hold(t, &VEC_LAST(t->buffers), 1);
        return FACT_BUFFER + t->buffers.count - 1;
    }
    if (life->is_counted && EXISTS(t->survey->sites.at[site].free))
        t->tally.lost = capped_sum(t->tally.lost, t->is_measuring ? life->size.bytes : 0);
    else if (life->is_counted)
        tn_ledger_lose(t, site, life->size.bytes, t->time);
    if (t->is_measuring && is_held(life) && life->repetition.frame != NO_NODE)
        t->tally.slots =
            arena_copy(t->arena, &(Change){site, life->size.bytes, t->tally.slots}, sizeof(Change));
    return FACT_UNKNOWN;
}

void tn_ledger_give_back(Tracer *t, uint32_t site)
{
    Life *life = life_of(t, site);
    if (!t->is_measuring || !is_held(life))
        return;
    t->tally.lost -= life->size.bytes < t->tally.lost ? life->size.bytes : t->tally.lost;
    life->end = t->time;
    life->is_lost = false;
    tn_ledger_note(t, site, -life->size.bytes);
}

void tn_ledger_free(Tracer *t, Fact fact)
{
    if (!t->is_coarse && fact >= FACT_ARGUMENT && fact < FACT_ARGUMENT + 64)
        t->freed_arguments |= (uint64_t)1 << (fact - FACT_ARGUMENT);
    if (fact < FACT_BUFFER) {
        /* It may be one that was taken for lost, here or in a caller. */
        t->tally.is_vague |= !t->is_coarse && (fact == FACT_UNKNOWN || fact >= FACT_ARGUMENT + 64);
        return;
    }
    Buffer *buffer = &t->buffers.at[fact - FACT_BUFFER];
    Life *life = life_of(t, buffer->site);
    if (buffer->is_freed)
        return;
    buffer->is_freed = life->is_freed = true;
    life->end = t->time > life->end ? t->time : life->end;
    tn_ledger_hold(t, buffer, -1);
    if (is_held(life))
        tn_ledger_note(t, buffer->site, -life->size.bytes);
}

void tn_ledger_measure(Tracer *t, uint32_t call_site, const Trace *callee)
{
    if (!t->is_measuring)
        return;
    Trace *trace = t->trace;
    int64_t inner = callee ? callee->peak : 0;
    int64_t held = capped_sum(capped_sum(capped(t->held), t->tally.lost), inner);
    int64_t carried = min_i64(t->loads[1][t->time], t->is_coarse ? held : capped(t->carried));
    int64_t needed =
        capped_sum(capped_sum(t->loads[0][t->time], carried), callee ? callee->least : 0);
    bool is_vague = t->tally.is_vague || (callee && callee->caveats & TN_UPPER_BOUND);
    int64_t sure = is_vague ? -1 : held;
    Level *level = &trace->levels[t->time];
    needed = t->is_stack ? held : needed;
    trace->least = max_i64(trace->least, needed);
    level->held = max_i64(level->held, held);
    level->needed = max_i64(level->needed, t->has_unsized_arena ? needed : min_i64(needed, held));
    level->surely_held = level->is_reached ? min_i64(level->surely_held, sure) : sure;
    level->is_reached = true;
    if (held <= trace->peak && trace->peak_time)
        return;
    trace->peak = held;
    trace->peak_time = t->time;
    t->peak = (Change){call_site, inner, t->tally.history};
}

static void pile_up(Tracer *t, uint32_t site)
{
    Life *life = life_of(t, site);
    int64_t bytes = tn_dynamic_multiply(life->size.bytes, life->repetition.runs);
    if (bytes == DYNAMIC || bytes > MOST_BYTES) {
        life->size.caveats |= TN_GROWS;
        bytes = life->size.bytes;
    } else if (tn_repetition(t->survey, t->survey->sites.at[site].time,
                             life->repetition.frame != NO_NODE, 0)
                   .runs == DYNAMIC) {
        life->size.caveats |= TN_ASSUMED;
    }
    tn_ledger_note(t, site, bytes);
    t->tally.lost = capped_sum(t->tally.lost, bytes);
    t->tally.is_vague = true;
}

void tn_ledger_cross(Tracer *t, uint32_t from, uint32_t to)
{
    const uint32_t *cycle = t->survey->cycles;
    if (!t->is_measuring)
        return;
    for (const Change *slot = t->tally.slots;
         slot && life_of(t, slot->site)->repetition.frame == to; slot = slot->before) {
        t->tally.slots = slot->before;
        tn_ledger_give_back(t, slot->site);
    }
    LIST_EACH(site, list_of(&t->piles, cycle[to] == cycle[from] ? 0 : cycle[to]))
        pile_up(t, site);
}
