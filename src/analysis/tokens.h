/* tokens.h: follows one run of a task along every path, through the values that stand for its end.
 * tasks.h answers at once where a token is awaited under its own name. This is for the rest: tokens
 * that pass through merges, groups and calls, and buffers that are made anew while the task runs.
 */
#ifndef TENURE_ANALYSIS_TOKENS_H
#define TENURE_ANALYSIS_TOKENS_H

#include "analysis/flow.h"

/* What a call does with a task that its argument `from` stands for, or that uses the buffer `from`.
 * A function's arguments are numbered first, and then its results. */
typedef struct {
    uint32_t from;
    Indices tokens; /* Awaiting any of these ends the task. With none, the call has ended it. */
} Handover;
typedef VEC(Handover) Handovers;

/* What a walk needs to know of other functions, and of buffers. */
typedef struct {
    const void *state;
    Handovers (*handovers)(const void *state, OpId call);
    ValueId (*viewed)(const void *state, ValueId value); /* Its root's value, or none. */
} TokenFacts;

typedef struct TokenWalk TokenWalk;
TokenWalk *tn_token_walk_start(Arena *arena, const Flow *flow, TokenFacts facts);

typedef struct {
    uint32_t start;
    ValueIds tokens; /* Awaiting any of these ends the task, */
    OpIds waits;     /* and so does the first of these that runs. */
    ValueId buffer;  /* The root's value of a buffer that the task uses, or none. */
} TaskRun;

typedef struct {
    uint32_t time;  /* when the wait is over */
    ValueId buffer; /* A value that holds the run's buffer there, or none. */
} TaskEnd;

/* The lists hold until the next walk. */
typedef struct {
    bool
        is_lost; /* On some path nothing stands for the task any more. Nothing else is filled in. */
    VEC(TaskEnd) ends;
    Indices merges; /* The times of those that carry its tokens. */

    /* The function may return first. These arguments and results then always stand for the task,
     * and always hold its buffer. */
    bool outlasts_function;
    Indices tokens, buffers;
} TaskFate;

const TaskFate *tn_follow_task(TokenWalk *w, TaskRun run);

/* The results that stand for the end of a task. */
ValueIds tn_tokens_of(Arena *arena, const Unit *u, OpId task);

/* The call's argument or result that has this number in a handover. */
ValueId tn_handed_value(const Unit *u, OpId call, uint32_t number);

static inline bool type_may_be_token(const Type *type)
{
    return type->kind >= TYPE_WRAPPER;
}

#endif
