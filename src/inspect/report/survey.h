/* survey.h: what can be said of a function's memory without following its paths. */
#ifndef TENURE_INSPECT_REPORT_SURVEY_H
#define TENURE_INSPECT_REPORT_SURVEY_H

#include "analysis/allocator.h"
#include "analysis/calls.h"
#include "analysis/nesting.h"
#include "memory/size.h"
#include "tenure.h"

/* Figures stop here, where every reader of JSON still holds them exactly. */
#define MOST_BYTES ((int64_t)1 << 53)

static inline int64_t capped_sum(int64_t a, int64_t b)
{
    return a + b < MOST_BYTES ? a + b : MOST_BYTES;
}

/* `caveats` are those of tn_usage. An unknown size has one, and no bytes. */
typedef struct {
    int64_t bytes;
    unsigned caveats;
} Bytes;

typedef enum {
    SITE_ALLOCATION,
    SITE_RESULT, /* of a call, or of an undeclared op */
    SITE_CALL,   /* what a callee holds at its peak */
    SITE_LEFT,   /* what a callee neither frees nor returns; it follows the SITE_CALL */
    SITE_TENANT, /* a byte view of an arena */
    SITE_GIVEN,  /* an arena that the function does not allocate */
    SITE_MERGE,  /* a merge or a choice, where it stands for what it holds */
} SiteKind;

/* A place in a function that buffers come from. Sites are numbered from 1. */
typedef struct {
    SiteKind kind;
    OpId op;
    ValueId value;
    uint32_t time;
    uint32_t memory; /* for a result, the one that the ABI assumes */
    Bytes size;      /* the same: as far as its type says */
    uint32_t callee; /* or NO_NODE */
    OpId free;       /* one in its own block, which so runs on every path; or none */
    uint32_t arena;  /* a tenant's */
    int64_t offset;  /* in the arena, or -1 */
} Site;

/* How often a site may run. */
typedef struct {
    bool repeats, is_concurrent;
    int64_t runs;   /* in one call, or DYNAMIC */
    uint32_t frame; /* for a stack slot: after the op that gives it back, or NO_NODE */
} Repetition;

typedef struct {
    const Flow *flow;
    Nesting nesting;
    uint32_t *cycle; /* by node: its largest cycle, from 1; or 0 */
    Span *cycles;    /* the times that each covers */
    Span *loops;     /* the same, by the header of a loop */
    bool *is_sure;   /* by node: every call that returns comes by it */
} Cycles;

typedef struct {
    const Unit *unit;
    const Flow *flow;
    const Roots *roots;
    Model *model;
    Cycles cycles;
    VEC(Site) sites;
    uint32_t *value_sites, *merge_sites; /* by value */
    uint32_t *call_sites;                /* by op */

    /* A value's handle is itself or, for a view, the nearest tenant or root behind it. Only values
     * that can bear on a free have one. */
    ValueId *handles;
    uint32_t *last_times; /* by handle: after this time it is not read again */
    bool *is_live;        /* by node and then handle: at some time in the node; NULL if too large */
    bool *is_busy;        /* by op: it, or something in it, must be followed */
    Lists uses;           /* by time: the handles whose contents are used */
    bool *is_step;        /* by time: it has a place on the timeline */
    int64_t copies;
    bool loads_flags; /* a flag that bears on a free comes from memory */
} Survey;

typedef struct {
    Arena *arena;
    Context *ctx;
    tn_assumptions assumed;
    CallGraph calls;
    Program *program;
    VEC(Allocator) memories;
    TextMap memory_numbers;
    bool *matters; /* by function: it may allocate, free or copy, or returns a buffer */
} Reporting;

/* survey.c. Callees come first. */
Survey *tn_survey_function(Reporting *program, uint32_t function);
bool tn_memory_is_stack(const Reporting *program, uint32_t memory);

/* handles.c: fills in the survey, from `last_times` on. */
void tn_survey_handles(Reporting *program, Survey *survey);

/* cycles.c */
Cycles tn_cycles_find(Arena *arena, const Flow *flow);
Repetition tn_repetition(const Cycles *cycles, uint32_t time, bool on_stack, int64_t assumed_trips);

/* The times over which a use keeps something that was made at `defined`: the use's own, or all of
 * each loop that comes back to it. */
Span tn_times_of_use(const Cycles *cycles, uint32_t defined, uint32_t used);

/* logic.c: the flags and addresses that decide frees. */
typedef enum { LOGIC_NONE, LOGIC_AND, LOGIC_OR, LOGIC_DIFFERS, LOGIC_EQUALS } Logic;
Logic tn_logic_of(const Unit *u, OpId op);

/* The flag that sends control from this op to the first of two places, or none. */
ValueId tn_deciding_flag(const Unit *u, OpId op);

static inline uint32_t last_of(Span times)
{
    return times.first + times.count - 1;
}

#endif
