/* trace.h: follows every path through a function, and measures one memory along each.
 *
 * A state says which buffer each live handle holds, and what each live flag is. Paths that come to
 * one place in one state go on as one. A buffer that is held when its last handle dies is lost, and
 * only adds to a total. A site that loses buffers in a loop is a pile: all that it can ever lose is
 * counted on the way into the loop, so that the states stay finite.
 *
 * The paths are followed twice: first to find the piles and the uses, then to measure. If there are
 * too many states, merges stand for what they hold. Failing that, a coarse trace takes over, in
 * which a buffer is lost as soon as it is made, unless its own block frees it. That is also just
 * what happens on a stack. */
#ifndef TENURE_INSPECT_REPORT_TRACE_H
#define TENURE_INSPECT_REPORT_TRACE_H

#include "inspect/report/survey.h"

/* What is known of a flag, or of the buffer behind a memref or an address. */
typedef uint32_t Fact;
enum {
    FACT_UNKNOWN,
    FACT_FALSE,
    FACT_TRUE,
    FACT_OUTSIDE,                 /* no buffer that this call holds */
    FACT_ARGUMENT,                /* plus its place */
    FACT_BUFFER = (1 << 28) + 16, /* plus its index */
};

static inline Fact fact_of_truth(bool truth)
{
    return truth ? FACT_TRUE : FACT_FALSE;
}

/* One way that a call may end. A FACT_BUFFER counts to the first result that holds the buffer. */
typedef struct {
    Fact *results;
    Bytes *sizes; /* by result */
    uint32_t result_count;
    uint64_t freed_arguments; /* a bit for each of the first 64 */
    int64_t lost;
    bool is_vague;
} Outcome;

/* What a trace learns of a site. */
typedef struct {
    Bytes size;
    bool is_counted;                        /* it takes up the memory being measured */
    bool is_seen, is_freed, is_lost, piles; /* each on some path */
    Repetition repetition;
    uint32_t first_use, last_use; /* 0 if it has none */
    uint32_t end;                 /* the last time that it may be freed */
    int64_t at_peak;              /* bytes */
} Life;

typedef struct {
    int64_t held, needed; /* the most on any path */
    int64_t surely_held;  /* the least, or -1 */
    bool is_reached;
} Level;

typedef struct {
    bool is_done;
    bool is_used; /* the function, or a callee, has a buffer in this memory */
    int64_t peak, least, allocations, copies;
    uint32_t peak_time;
    unsigned caveats;
    VEC(Outcome) outcomes;
    Life *lives;   /* by site */
    Level *levels; /* by time */
} Trace;

/* `traces` is by function, and those of the callees are done, but in a recursion. */
Trace tn_trace_function(Reporting *program, const Survey *survey, uint32_t memory,
                        const Trace *traces);

/* The rest is private to the trace. */

/* A path's history, newest first, from which the buffers at the peak are read. */
typedef struct Change {
    uint32_t site;
    int64_t bytes;
    const struct Change *before;
} Change;

/* The part of a state that does not tell paths apart: where they meet, the larger goes on. */
typedef struct {
    int64_t lost;
    bool is_vague; /* some run that comes here holds less than is counted */
    const Change *history;
    const Change *slots; /* the stack slots that an op will give back */
} Tally;

typedef struct {
    uint32_t site;
    Fact arena; /* of a tenant */
    bool is_freed;
} Buffer;

/* A position is twice a time before its op has run, and one more after. */
typedef struct State {
    uint32_t position, buffer_count, fact_count;
    const uint32_t *words;
    uint64_t freed_arguments;
    Tally tally;
    bool is_queued;
    struct State *next;
} State;

typedef struct {
    Reporting *program;
    Arena *arena; /* for this trace alone */
    const Survey *survey;
    const Trace *traces;
    Trace *trace;
    uint32_t memory;
    bool is_coarse, merges_adopt, is_measuring, is_abandoned;
    Arcs handovers; /* from a site to a merge that has stood for its buffer */
    int64_t work;

    /* The states that wait. */
    TextMap seen;
    State **queues;   /* by position */
    uint32_t *crowds; /* by position: how many states it has had */
    uint32_t cursor, waiting;
    Indices words, renumbered;

    /* The state that is running. */
    uint32_t time;
    Fact *facts;   /* by handle */
    Indices known; /* the handles whose facts belong to the state */
    VEC(Buffer) buffers;
    uint64_t freed_arguments;
    Tally tally;
    uint64_t held, needed; /* these two may wrap, once they are far past MOST_BYTES */
    uint64_t *site_bytes;  /* by site: in buffers that are not freed */

    Lists starting, ending; /* by time: the sites whose use starts there, or has just ended */
    Lists piles;            /* by cycle */
    const Change *peak_history;
} Tracer;

static inline Life *life_of(const Tracer *t, uint32_t site)
{
    return &t->trace->lives[site];
}

/* Flags in memory are not followed, so paths appear that skip every free of a buffer. If some path
 * frees it, it is taken to be freed on all, by the time that its last handle dies. */
static inline bool life_is_trusted(const Tracer *t, const Life *life)
{
    return t->survey->loads_flags && life->is_freed;
}

static inline Fact fact_of(const Tracer *t, ValueId value)
{
    return t->facts[t->survey->handles[value.index].index];
}

/* A tenant's arena, or else the fact itself. */
static inline Fact whole_of(const Tracer *t, Fact fact)
{
    const Buffer *buffer = fact >= FACT_BUFFER ? &t->buffers.at[fact - FACT_BUFFER] : NULL;
    return buffer && t->survey->sites.at[buffer->site].kind == SITE_TENANT ? buffer->arena : fact;
}

/* states.c */
void tn_state_set(Tracer *t, ValueId value, Fact fact);
State tn_state_save(Tracer *t, uint32_t position);
void tn_state_load(Tracer *t, const State *state);
void tn_state_queue(Tracer *t, uint32_t position);
State *tn_state_next(Tracer *t);

/* Whether the flag is known. If not, the state is queued once for each answer, and must stop. */
bool tn_state_settle(Tracer *t, ValueId flag, uint32_t position);

/* merges.c. A merge adopts a buffer once the value of its site is dead. */
void tn_merges_adopt(Tracer *t, uint32_t time);
void tn_merges_size(Tracer *t);

/* ledger.c */
Fact tn_ledger_make(Tracer *t, uint32_t site, Fact arena);
void tn_ledger_free(Tracer *t, Fact fact);
void tn_ledger_give_back(Tracer *t, uint32_t site); /* in a coarse trace */
void tn_ledger_lose(Tracer *t, uint32_t site, int64_t bytes, uint32_t time);
void tn_ledger_hold(Tracer *t, const Buffer *buffer, int sign);
void tn_ledger_note(Tracer *t, uint32_t site, int64_t bytes);
void tn_ledger_advance(Tracer *t, uint32_t time);
void tn_ledger_measure(Tracer *t, uint32_t call_site, const Trace *callee);
void tn_ledger_cross(Tracer *t, uint32_t from, uint32_t to);

/* steps.c and calls.c: each is false if the state must stop, since others go on in its place. */
bool tn_step_op(Tracer *t, OpId op);
bool tn_step_call(Tracer *t, OpId op);
void tn_step_return(Tracer *t, OpId op);

#endif
