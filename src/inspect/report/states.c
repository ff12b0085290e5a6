/* states.c: packs the running state into words that are equal for equal states, and queues those
 * that are new, earliest first. Packing costs the size of the state, which counts as work. */
#include "base/order.h"
#include "inspect/report/trace.h"

enum { MAX_PRECISE_STATES = 256, MAX_STATES = 2048 }; /* These count the states at one place. */
enum { WORK_OF_A_STATE = 32, HEADER_WORDS = 4 };

void tn_state_set(Tracer *t, ValueId value, Fact fact)
{
    Fact *slot = &t->facts[value.index];
    if (t->is_coarse || !SAME(t->survey->handles[value.index], value))
        return;
    if (*slot == FACT_UNKNOWN && fact != FACT_UNKNOWN)
        VEC_PUSH(t->arena, t->known, value.index);
    *slot = fact;
}

static bool is_live(const Survey *survey, ValueId handle, uint32_t time)
{
    size_t row = (size_t)node_of_time(survey->flow, time) * survey->unit->values.limit;
    return tn_flow_time_of(survey->flow, handle) <= time &&
           time <= survey->last_times[handle.index] &&
           (!survey->is_live || survey->is_live[row + handle.index]);
}

static void keep_live_handles(Tracer *t, uint32_t time)
{
    uint32_t kept = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < t->known.count; i++) {
        uint32_t handle = t->known.at[i];
        if (!is_live(t->survey, (ValueId){handle}, time))
            t->facts[handle] = FACT_UNKNOWN;
        if (t->facts[handle] == FACT_UNKNOWN)
            continue;
        is_sorted &= !kept || t->known.at[kept - 1] < handle;
        t->known.at[kept++] = handle;
    }
    t->known.count = kept;
    if (!is_sorted)
        tn_sort_indices(t->known);
}

/* Gives the buffer its number in the packed state, and writes it when it is first met. */
static Fact pack_fact(Tracer *t, Fact fact)
{
    if (fact < FACT_BUFFER)
        return fact;
    const Buffer *buffer = &t->buffers.at[fact - FACT_BUFFER];
    uint32_t *number = &t->renumbered.at[fact - FACT_BUFFER];
    if (!*number && !buffer->is_freed) {
        *number = FACT_BUFFER + t->words.count - HEADER_WORDS;
        VEC_PUSH(t->arena, t->words, buffer->site);
    }
    return buffer->is_freed ? FACT_OUTSIDE : *number;
}

static void lose_the_rest(Tracer *t, uint32_t time)
{
    for (uint32_t i = 0; i < t->buffers.count; i++) {
        const Buffer *buffer = &t->buffers.at[i];
        const Life *life = life_of(t, buffer->site);
        if (!t->renumbered.at[i] && !buffer->is_freed && life->is_counted)
            tn_ledger_lose(t, buffer->site, life->size.bytes, time);
    }
}

/* The words hold only until the next state is packed. */
static State pack(Tracer *t, uint32_t position)
{
    keep_live_handles(t, position / 2);
    if (t->merges_adopt)
        tn_merges_adopt(t, position / 2);
    t->words.count = t->renumbered.count = 0;
    for (uint32_t i = 0; i < t->buffers.count; i++)
        VEC_PUSH(t->arena, t->renumbered, 0);
    uint32_t header[HEADER_WORDS] = {position, t->known.count, (uint32_t)t->freed_arguments,
                                     (uint32_t)(t->freed_arguments >> 32)};
    for (uint32_t i = 0; i < HEADER_WORDS; i++)
        VEC_PUSH(t->arena, t->words, header[i]);
    VEC_EACH(const uint32_t, handle, t->known)
        pack_fact(t, t->facts[*handle]);
    uint32_t buffer_count = t->words.count - HEADER_WORDS;
    VEC_EACH(const uint32_t, handle, t->known) {
        Fact fact = pack_fact(t, t->facts[*handle]);
        VEC_PUSH(t->arena, t->words, *handle);
        VEC_PUSH(t->arena, t->words, fact);
    }
    lose_the_rest(t, position / 2);
    t->work -= WORK_OF_A_STATE + t->words.count;
    return (State){position,    buffer_count,       t->known.count,
                   t->words.at, t->freed_arguments, .tally = t->tally};
}

State tn_state_save(Tracer *t, uint32_t position)
{
    State state = pack(t, position);
    state.words = arena_copy(t->arena, state.words, t->words.count * sizeof(uint32_t));
    return state;
}

void tn_state_load(Tracer *t, const State *state)
{
    while (t->known.count)
        t->facts[VEC_POP(t->known)] = FACT_UNKNOWN;
    t->buffers.count = 0;
    t->held = t->carried = 0;
    t->time = state->position / 2;
    t->freed_arguments = state->freed_arguments;
    t->tally = state->tally;
    const uint32_t *word = state->words + HEADER_WORDS;
    for (uint32_t i = 0; i < state->buffer_count; i++, word++) {
        VEC_PUSH(t->arena, t->buffers, (Buffer){*word, false});
        tn_ledger_hold(t, &VEC_LAST(t->buffers), 1);
    }
    for (uint32_t i = 0; i < state->fact_count; i++, word += 2)
        tn_state_set(t, (ValueId){word[0]}, word[1]);
}

/* Whether the state must run again. A coarse trace cannot be abandoned, so once its work is spent
 * it only goes forwards. */
static bool absorb(const Tracer *t, State *state, Tally tally)
{
    bool grows = tally.lost > state->tally.lost;
    bool is_vague = tally.is_vague || state->tally.is_vague || tally.lost != state->tally.lost;
    if (t->work < 0 && state->position / 2 < t->time)
        return false;
    bool changes = grows || is_vague != state->tally.is_vague;
    if (grows)
        state->tally = tally;
    state->tally.is_vague = is_vague;
    return changes;
}

void tn_state_queue(Tracer *t, uint32_t position)
{
    State packed = pack(t, position);
    Text key = {(const char *)packed.words, t->words.count * sizeof(uint32_t)};
    State *state = (State *)tn_text_map_get(&t->seen, key);
    if (state && (!absorb(t, state, packed.tally) || state->is_queued))
        return;
    if (!state) {
        packed.words = arena_copy(t->arena, key.at, key.size);
        key.at = (const char *)packed.words;
        state = arena_copy(t->arena, &packed, sizeof packed);
        *tn_text_map_slot(t->arena, &t->seen, key) = state;
        t->is_abandoned |=
            ++t->crowds[position] > (t->merges_adopt ? MAX_STATES : MAX_PRECISE_STATES);
    }
    state->is_queued = true;
    state->next = t->queues[position];
    t->queues[position] = state;
    t->waiting++;
    t->cursor = position < t->cursor ? position : t->cursor;
}

State *tn_state_next(Tracer *t)
{
    t->is_abandoned |= t->work < 0 && !t->is_coarse;
    if (!t->waiting || t->is_abandoned)
        return NULL;
    while (!t->queues[t->cursor])
        t->cursor++;
    State *state = t->queues[t->cursor];
    t->queues[t->cursor] = state->next;
    t->waiting--;
    state->is_queued = false;
    return state;
}

bool tn_state_settle(Tracer *t, ValueId flag, uint32_t position)
{
    const Unit *u = t->survey->unit;
    if (t->is_coarse || !EXISTS(t->survey->handles[flag.index]) ||
        value_type(u, flag) != u->ctx->bool_type || fact_of(t, flag) != FACT_UNKNOWN)
        return true;
    State before = tn_state_save(t, position);
    for (int truth = 0; truth < 2; truth++) {
        tn_state_load(t, &before);
        tn_state_set(t, flag, fact_of_truth(truth));
        tn_state_queue(t, position);
    }
    return false;
}
