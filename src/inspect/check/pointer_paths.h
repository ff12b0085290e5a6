/* pointer_paths.h: the state of one allocation on one path; see pointer_paths.c. */
#ifndef TENURE_INSPECT_CHECK_POINTER_PATHS_H
#define TENURE_INSPECT_CHECK_POINTER_PATHS_H

#include "inspect/check/pointers.h"

/* What is known of a value, or of the contents of a cell. */
typedef enum {
    IS_UNKNOWN, /* It is not the focus. */
    IS_NULL,
    IS_OTHER, /* It is neither null nor the focus. */
    IS_FALSE,
    IS_TRUE,
    IS_STALE, /* It was the focus before a reallocation, which may have freed it. */
    IS_INSIDE,
    IS_FOCUS,
} Knowledge;

static inline bool is_truth(Knowledge knowledge)
{
    return knowledge == IS_FALSE || knowledge == IS_TRUE;
}

/* A key is a value, the name of a cell, KEY_WAY, or past the last value for what an edge carries.
 */
typedef struct {
    uint32_t key, knowledge;
} Fact;

/* The way that the last decision went. */
enum { KEY_WAY = 0 };

enum { MOST_FACTS = 128 };

enum {
    PATH_KEPT = 1,   /* The focus has escaped, and that has been reported. */
    PATH_UNSURE = 2, /* The path rests on a failed reallocation. */
    PATH_OVER = 4,   /* Nothing refers to the focus any more. */
    PATH_OLD = 8,    /* Its op has made a newer allocation, whose paths are walked already. */
};

/* It has no padding, so its bytes up to the last fact identify it. */
typedef struct {
    uint32_t time; /* of the next step */
    uint32_t flags;
    OpId freed_by;
    uint32_t count;
    Fact facts[MOST_FACTS]; /* in the order of their keys */
} PathState;

/* Where the focus is born. It may also be what a cell holds before its first store. */
typedef struct {
    OpId op;
    uint32_t key;
    Allocator allocator; /* with no resource for such contents */
} Site;

/* One step of one path. */
typedef struct {
    const PointerBody *b;
    const Unit *unit;
    const Site *site;
    PathState state;
    bool is_full;  /* A fact found no room. */
    Finding fault; /* It has a place if the step is at fault, or in doubt. */
    ValueId subject;
} PathStep;

Knowledge tn_path_knows(const PathStep *s, uint32_t key);
void tn_path_learn(PathStep *s, uint32_t key, Knowledge knowledge);

/* The same as tn_path_knows, but it also knows constants. */
Knowledge tn_path_value(const PathStep *s, ValueId value);

/* Whether the op can go two ways that matter, and the key of the truth value that decides. */
bool tn_path_must_decide(const PathStep *s, OpId op, uint32_t *key);

void tn_path_run_op(PathStep *s, OpId op);

#endif
