/* ledger.c: keeps the running state's bytes. A buffer is held from its allocation to its free, and
 * needed from its first use to its last. An arena is held, and its tenants are needed. */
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
    const Life *whole = buffer->arena >= FACT_BUFFER
                            ? life_of(t, t->buffers.at[buffer->arena - FACT_BUFFER].site)
                            : life;
    uint64_t bytes = (uint64_t)(sign * life->size.bytes);
    if (!t->is_measuring || !whole->is_counted)
        return;
    t->site_bytes[buffer->site] += bytes;
    t->held += is_held(life) ? bytes : 0;
    t->needed += life->first_use <= t->time && t->time <= life->last_use ? bytes : 0;
}

static uint32_t cycle_at(const Tracer *t, uint32_t time)
{
    return t->survey->cycles.cycle[node_of_time(t->survey->flow, time)];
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
    if (!t->is_measuring)
        life->piles |= life->repetition.repeats &&
                       cycle_at(t, time) == cycle_at(t, t->survey->sites.at[site].time);
    else if (!life->piles)
        t->tally.lost = capped_sum(t->tally.lost, bytes);
}

Fact tn_ledger_make(Tracer *t, uint32_t site, Fact arena)
{
    Life *life = life_of(t, site);
    life->is_seen = true;
    if (is_held(life))
        tn_ledger_note(t, site, life->size.bytes);
    if (!t->is_coarse) {
        VEC_PUSH(t->arena, t->buffers, (Buffer){site, arena, false});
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
    fact = whole_of(t, fact);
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

void tn_ledger_advance(Tracer *t, uint32_t time)
{
    while (t->is_measuring && t->time < time) {
        t->time++;
        IndexList starting = list_of(&t->starting, t->time), ending = list_of(&t->ending, t->time);
        for (uint32_t i = 0; i < starting.count; i++)
            t->needed += t->site_bytes[starting.at[i]];
        for (uint32_t i = 0; i < ending.count; i++)
            t->needed -= t->site_bytes[ending.at[i]];
    }
    t->time = time;
}

static int64_t capped(uint64_t bytes)
{
    return bytes < (uint64_t)MOST_BYTES ? (int64_t)bytes : MOST_BYTES;
}

void tn_ledger_measure(Tracer *t, uint32_t call_site, const Trace *callee)
{
    if (!t->is_measuring)
        return;
    Trace *trace = t->trace;
    int64_t inner = callee ? callee->peak : 0;
    int64_t held = capped_sum(capped_sum(capped(t->held), t->tally.lost), inner);
    int64_t needed = capped_sum(capped(t->needed), callee ? callee->least : 0);
    bool is_vague = t->tally.is_vague || (callee && callee->caveats & TN_UPPER_BOUND);
    int64_t sure = is_vague ? -1 : held;
    Level *level = &trace->levels[t->time];
    needed = needed < held && !t->is_coarse ? needed : held;
    *level = (Level){
        held > level->held ? held : level->held, needed > level->needed ? needed : level->needed,
        level->is_reached && level->surely_held < sure ? level->surely_held : sure, true};
    trace->least = needed > trace->least ? needed : trace->least;
    if (held <= trace->peak && trace->peak_time)
        return;
    trace->peak = held;
    trace->peak_time = t->time;
    t->peak_history =
        arena_copy(t->arena, &(Change){call_site, inner, t->tally.history}, sizeof(Change));
}

static void pile_up(Tracer *t, uint32_t site)
{
    Life *life = life_of(t, site);
    int64_t bytes = tn_dynamic_multiply(life->size.bytes, life->repetition.runs);
    if (bytes == DYNAMIC || bytes > MOST_BYTES) {
        life->size.caveats |= TN_GROWS;
        bytes = life->size.bytes;
    } else if (tn_repetition(&t->survey->cycles, t->survey->sites.at[site].time,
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
    const uint32_t *cycle = t->survey->cycles.cycle;
    if (!t->is_measuring)
        return;
    for (const Change *slot = t->tally.slots;
         slot && life_of(t, slot->site)->repetition.frame == to; slot = slot->before) {
        t->tally.slots = slot->before;
        tn_ledger_give_back(t, slot->site);
    }
    IndexList piles = list_of(&t->piles, cycle[to] == cycle[from] ? 0 : cycle[to]);
    for (uint32_t i = 0; i < piles.count; i++)
        pile_up(t, piles.at[i]);
}
