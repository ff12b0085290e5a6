/* merges.c: lets a merge stand for whichever buffer it holds, at the size of the largest.
 * Along a chain of N merges the last may hold any of N buffers, which would otherwise be N states.
 */
#include "inspect/report/trace.h"

static void hand_over(Tracer *t, Buffer *buffer, uint32_t merge, uint32_t time)
{
    Life *old = life_of(t, buffer->site), *heir = life_of(t, merge);
    if (!t->is_measuring)
        VEC_PUSH(t->arena, t->handovers, (Arc){buffer->site, merge});
    if (!heir->is_seen)
        heir->repetition = tn_repetition(t->survey, t->survey->sites.at[merge].time, false,
                                         t->program->assumed.trips);
    heir->is_seen = heir->is_counted = old->is_freed = true;
    old->end = time > old->end ? time : old->end;
    t->tally.is_vague |= t->is_measuring && old->size.bytes != heir->size.bytes;
    tn_ledger_note(t, buffer->site, old->piles ? 0 : -old->size.bytes);
    tn_ledger_hold(t, buffer, -1);
    buffer->site = merge;
    tn_ledger_hold(t, buffer, 1);
    tn_ledger_note(t, merge, heir->piles ? 0 : heir->size.bytes);
}

void tn_merges_adopt(Tracer *t, uint32_t time)
{
    VEC_EACH(const uint32_t, handle, t->known) {
        uint32_t merge = t->survey->merge_sites[*handle];
        Fact fact = t->facts[*handle];
        Buffer *buffer = merge && fact >= FACT_BUFFER ? &t->buffers.at[fact - FACT_BUFFER] : NULL;
        if (buffer && !buffer->is_freed && life_of(t, buffer->site)->is_counted &&
            fact_of(t, t->survey->sites.at[buffer->site].value) != fact)
            hand_over(t, buffer, merge, time);
    }
}

/* The handovers are nearly in the order of time, so only a loop asks for another sweep. */
void tn_merges_size(Tracer *t)
{
    for (bool changed = true; changed && t->work >= 0; t->work -= t->handovers.count) {
        changed = false;
        VEC_EACH(const Arc, handover, t->handovers) {
            Bytes from = life_of(t, handover->from)->size, *to = &life_of(t, handover->to)->size;
            changed |= from.bytes > to->bytes || from.caveats & ~to->caveats;
            *to = larger_of(*to, from);
        }
    }
    t->is_abandoned |= t->work < 0 && t->handovers.count;
}
