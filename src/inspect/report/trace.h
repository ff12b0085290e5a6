/* trace.h: follows every path through a function, and measures one memory along each.
 *
 * A state says which buffer each live handle holds, and what each live flag is. Paths that come to
 * one place in one state go on as one. A buffer that is held when its last handle dies is lost, and
 * only adds to a total. A site that loses buffers in a loop is a pile: all that it can ever lose is
 * counted on the way into the loop, so that the states stay finite.
 *
 *     %a = memref.alloc()                   %a holds a buffer
 *     scf.if %c { memref.dealloc %a }       two states: %c and nothing held, or not %c and %a
 *     scf.if %not_c { memref.dealloc %a }   each state takes one arm, and so nothing is lost
 *
 * The paths are followed twice: first to find the piles and the frees, then to measure. If there
 * are too many states, merges stand for what they hold. Failing that, a coarse trace takes over, in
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
    FACT_OUTSIDE,                 /* It is no buffer that this call holds. */
    FACT_ARGUMENT,                /* The argument's place is added to this. */
    FACT_BUFFER = (1 << 28) + 16, /* The buffer's index is added to this. */
};

static inline Fact fact_of_truth(bool truth)
{
    return truth ? FACT_TRUE : FACT_FALSE;
}

/* One way that a call may end. A FACT_BUFFER counts to the first result that holds the buffer. */
typedef struct {
    Fact *results;
    Bytes *sizes; /* These are by result. */
    uint32_t result_count;
    uint64_t freed_arguments; /* Each of the first 64 has a bit. */
    int64_t lost;
    bool is_vague;
} Outcome;
typedef VEC(Outcome) Outcomes;

/* This is what a trace learns of a site. */
typedef struct {
    Bytes size;
    Size formula;                           /* It gives the size, where that has no number. */
    bool is_counted;                        /* It takes up the memory being measured. */
    bool is_seen, is_freed, is_lost, piles; /* Each of these holds on some path. */
    bool is_in_load;                        /* It counts for the least possible. */
    bool is_carried; /* It may be held by a loop that carries one buffer while it makes the next. */
    Repetition repetition;
    uint32_t first_use, last_use; /* Its contents matter between these times, which may be 0. */
    uint32_t end;                 /* This is the last time that it may be freed. */
    int64_t at_peak;              /* It has this many bytes of the peak. */
} Life;

/* The two figures of a step: the bytes that are allocated, and those whose contents matter. */
typedef enum { HELD, NEEDED, FIGURE_COUNT } Figure;

typedef struct {
    int64_t held, needed; /* Each is the most on any path. */
    int64_t surely_held;  /* This is the least on any path, or -1. */
    bool is_reached;
} Level;

typedef struct {
    bool is_done;
    bool is_used;       /* The function, or a callee, has a buffer in this memory. */
    bool loses_unknown; /* A buffer of unknown size may be neither freed nor returned. */
    int64_t peak, least, allocations, copies;
    uint32_t peak_time;
    unsigned caveats;
    Outcomes outcomes;
    Life *lives;   /* These are by site. */
    Level *levels; /* These are by time. */

    /* With TN_UNKNOWN_SIZE, these are each figure by time, and its bound over all times. */
    Size *formulas[FIGURE_COUNT], bounds[FIGURE_COUNT];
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
    bool is_vague; /* Some run that comes here holds less than is counted. */
    const Change *history;
    const Change *slots; /* An op will give these stack slots back. */
} Tally;

typedef struct {
    uint32_t site;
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
    Arena *arena; /* It lasts only as long as this trace. */
    const Survey *survey;
    const Trace *traces;
    Trace *trace;
    uint32_t memory;
    bool is_stack, is_coarse, merges_adopt, is_measuring, is_abandoned;
    bool has_unsized_arena; /* Its tenants have bytes that `held` lacks, so more may be needed. */
    Arcs handovers;         /* Each leads from a site to a merge that has stood for its buffer. */
    int64_t work;

    /* These states wait to run. */
    TextMap seen;
    State **queues;   /* These are by position. */
    uint32_t *crowds; /* Each position has had this many states. */
    uint32_t cursor, waiting;
    Indices words, renumbered;

    /* This is the state that is running. */
    uint32_t time;
    Fact *facts;   /* These are by handle. */
    Indices known; /* The facts of these handles belong to the state. */
    VEC(Buffer) buffers;
    uint64_t freed_arguments;
    Tally tally;
    uint64_t held, carried; /* These two may wrap, once they are far past MOST_BYTES. */

    /* By time, the first has the load of the sites that are not carried. The second has that of the
     * others, with two buffers for each. */
    int64_t *loads[2];
    Lists piles; /* These are the sites that pile up, by cycle. */
    Change peak; /* This is the newest entry in the history of the peak. */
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

/* At the time of its call, a result is still part of the callee's own figures. */
static inline uint32_t counted_from(const Tracer *t, const Site *site, uint32_t first)
{
    return first + (site->kind == SITE_RESULT && site->callee != NO_NODE &&
                    t->traces[site->callee].is_done && first == site->time);
}

static inline uint32_t cycle_at(const Tracer *t, uint32_t time)
{
    return t->survey->cycles[node_of_time(t->survey->flow, time)];
}

static inline Fact fact_of(const Tracer *t, ValueId value)
{
    return t->facts[t->survey->handles[value.index].index];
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

/* load.c, between the two passes over the paths; and formulas.c, after them. */
void tn_find_loads(Tracer *t);
void tn_find_formulas(const Tracer *t, Figure figure);

/* ledger.c */
Fact tn_ledger_make(Tracer *t, uint32_t site);
void tn_ledger_free(Tracer *t, Fact fact);
void tn_ledger_give_back(Tracer *t, uint32_t site); /* Only a coarse trace does this. */
void tn_ledger_lose(Tracer *t, uint32_t site, int64_t bytes, uint32_t time);
void tn_ledger_hold(Tracer *t, const Buffer *buffer, int sign);
void tn_ledger_note(Tracer *t, uint32_t site, int64_t bytes);
void tn_ledger_measure(Tracer *t, uint32_t call_site, const Trace *callee);
void tn_ledger_cross(Tracer *t, uint32_t from, uint32_t to);

/* steps.c and calls.c: each is false if the state must stop, since others go on in its place. */
bool tn_step_op(Tracer *t, OpId op);
bool tn_step_call(Tracer *t, OpId op);
void tn_step_return(Tracer *t, OpId op);

#endif
