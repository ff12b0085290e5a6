/* survey.h: what can be said of a function's memory without following its paths. */
#ifndef TENURE_INSPECT_REPORT_SURVEY_H
#define TENURE_INSPECT_REPORT_SURVEY_H

#include "analysis/allocator.h"
#include "analysis/calls.h"
#include "analysis/must_execute.h"
#include "dialect/fold.h"
#include "memory/lifetime.h"
#include "memory/size.h"
#include "tenure.h"

/* Figures stop here, where every reader of JSON still holds them exactly. */
#define MOST_BYTES ((int64_t)1 << 53)

static inline int64_t capped(uint64_t bytes)
{
    return bytes < (uint64_t)MOST_BYTES ? (int64_t)bytes : MOST_BYTES;
}

static inline int64_t capped_sum(int64_t a, int64_t b)
{
    return a + b < MOST_BYTES ? a + b : MOST_BYTES;
}

/* `caveats` are those of tn_usage. An unknown size has one, and no bytes. */
typedef struct {
    int64_t bytes;
    unsigned caveats;
} Bytes;

static inline Bytes larger_of(Bytes a, Bytes b)
{
    return (Bytes){a.bytes > b.bytes ? a.bytes : b.bytes, a.caveats | b.caveats};
}

typedef enum {
    SITE_ALLOCATION,
    SITE_RESULT, /* It is the result of a call, or of an undeclared op. */
    SITE_CALL,   /* It stands for what a callee holds at its peak. */
    SITE_LEFT,   /* It follows the SITE_CALL, for what the callee neither frees nor returns. */
    SITE_TENANT, /* It is a byte view of an arena. */
    SITE_GIVEN,  /* It is an arena that the function does not allocate. */
    SITE_MERGE,  /* It is a merge or a choice, where that stands for what it holds. */
} SiteKind;

/* A site is a place in a function that buffers come from. Sites are numbered from 1. */
typedef struct {
    SiteKind kind;
    OpId op;
    ValueId value;
    uint32_t root, time;
    uint32_t memory; /* For a result, this is the one that the ABI assumes. */
    Bytes size;      /* A callee's trace may know a result's size better. */
    Size formula;    /* The model gives this size, with nothing assumed. */
    uint32_t callee; /* It is NO_NODE if there is none. */
    OpId free;       /* This free is in the site's own block, and so runs on every path. */
    uint32_t arena;  /* This is the site that a tenant lies in. */
    int64_t offset;  /* It is -1 unless the tenant's place in its arena is known. */
    bool has_tenants;
} Site;

/* This says how often a site may run. */
typedef struct {
    bool repeats, is_concurrent;
    int64_t runs;   /* It counts those in one call, and may be DYNAMIC. */
    uint32_t frame; /* A stack slot is given back before this node, unless it is NO_NODE. */
} Repetition;

typedef struct {
    const Unit *unit;
    const Flow *flow;
    const Roots *roots;
    Model *model;
    MustExecute must;
    uint32_t *cycles; /* Each node has the number of its largest cycle, from 1, or else 0. */
    VEC(Site) sites;
    uint32_t *value_sites, *merge_sites; /* These are by value. */
    uint32_t *call_sites;                /* These are by op. */
    Indices isolated_memories;           /* Its isolated ops may allocate in these. */
    int64_t copies;

    /* A trace keeps its facts by handle. A buffer's handle is its root, or its arena's, and a flag
     * or an address that can bear on a free is its own. No other value has one. */
    ValueId *handles;
    uint32_t *last_times; /* A handle is not read again after this time. */
    bool *is_live;        /* This is by node and then handle, or NULL if that is too large. */
    bool *is_accessed;    /* Some op uses the contents of the buffer through this root. */
    bool *is_busy;        /* A trace must follow this op, or something in it. */
    bool *is_step;        /* This time has a place on the timeline. */
    uint32_t *step_times; /* A time in an idle op maps to that op's, and any other to itself. */
    bool loads_flags;     /* A flag that bears on a free comes from memory. */
} Survey;

typedef struct {
    Arena *arena;
    Context *ctx;
    tn_assumptions assumed;
    CallGraph *calls;
    Program *program;
    VEC(Allocator) memories;
    bool *matters;            /* Such a function may allocate, free or copy, or returns a buffer. */
    Indices *arena_arguments; /* Each function uses these of its arguments as arenas. */
} Reporting;

/* survey.c. Callees come first. */
Survey *tn_survey_function(Reporting *program, uint32_t function);
bool tn_memory_is_stack(const Reporting *program, uint32_t memory);

/* arenas.c: gives each arena of run-time size its bytes. Callees come first. */
void tn_size_arenas(Reporting *program, Survey *survey, uint32_t function);

/* handles.c: fills in the survey, from `last_times` on. */
void tn_survey_handles(Reporting *program, Survey *survey);

/* cycles.c */
uint32_t *tn_find_cycles(Arena *arena, const Flow *flow);
Repetition tn_repetition(const Survey *s, uint32_t time, bool on_stack, int64_t assumed_iterations);

/* Whether every call that returns comes by this time. */
static inline bool is_sure(const Survey *survey, uint32_t time)
{
    return tn_must_reach(&survey->must, 1, time);
}

/* The truth table of an op that computes a flag from two values, or NO_TRUTH_TABLE. */
static inline int logic_of(const Unit *u, OpId op)
{
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->truth_table && op_maps(u, op, 2) &&
            op_result_type(u, op, 0) == u->ctx->bool_type)
            return fold->hook->truth_table(u, op, fold);
    return NO_TRUTH_TABLE;
}

/* The flag that sends control from this op to the first of two places, or none. */
static inline ValueId deciding_flag(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Call *picks = &def->folding.picks;
    ValueId flag = tn_op_group_value(
        u, op, picks->hook && picks->hook->is_by_truth ? picks->args.at[0] : def->entry_condition);
    return EXISTS(flag) && value_type(u, flag) == u->ctx->bool_type ? flag : (ValueId){0};
}

#endif
